"""Entropies and informations as the language writes them, and sums of their multiples."""

from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import ONE, Term, eq, fn, fresh
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import indicator, pair
from symbolic.numerics.polynomials import Algebra, plus, times
from symbolic.provers.moves.normal import polynomial, product_of, tidied
from symbolic.provers.moves.table import head
from symbolic.provers.steps.arithmetic import atoms

E, I, GIVEN = (DEFINITIONS[name] for name in ("E", "I", "given"))


class Quantity(NamedTuple):
    """`I(first; second | known)` under a weight. Each part is a function of the outcome."""

    weight: Term
    first: Term
    second: Term
    known: Term | None = None

    @property
    def parts(self) -> list[Term]:
        return [self.first, self.second, *([] if self.known is None else [self.known])]

    @property
    def term(self) -> Term:
        if self.known is None:
            return I(self.weight, self.first, self.second)
        o = outcome_for(self.weight, *self.parts)
        return E(self.weight, fn(o, I(GIVEN(self.weight, self.known, self.known(o)), self.first, self.second)))

    @property
    def independence(self) -> Term:
        """That it is 0, as `indep` is written."""
        o = outcome_for(self.weight, *self.parts)
        weight = self.weight if self.known is None else GIVEN(self.weight, self.known, self.known(o))
        apart = WORDS["finite_indep"](law_under(weight), self.first, self.second)
        return apart if self.known is None else eq(E(self.weight, fn(o, indicator(apart))), 1)


def outcome_for(weight: Term, *beside: Term) -> Term:
    return fresh("v", weight.type.parts[0], [weight, *beside])


def law_under(weight: Term) -> Term:
    f = fresh("f", weight.type, [weight])
    return fn(f, E(weight, f))


def conditioned_on(weight: Term, outer: Term, o: Term) -> Term | None:
    """G, if the weight is the outer one given the value of G at this outcome."""
    if head(weight) != "given" or weight.args[0] is not outer or weight.args[1](o) is not weight.args[2]:
        return None
    return None if o in weight.args[1].free else weight.args[1]


def quantity(term: Term) -> Quantity | None:
    if head(term) == "I":
        return Quantity(*term.args)
    if head(term) != "E" or term.args[1].op != "fn" or head(term.args[1].args[0]) != "I":
        return None
    weight, o = term.args[0], outcome_for(*term.args)
    inner, first, second = term.args[1](o).args
    known = conditioned_on(inner, weight, o)
    return None if known is None or o in first.free | second.free else Quantity(weight, first, second, known)


def quantities(*terms: Term) -> list[Quantity]:
    """Those that are atoms of the terms."""
    return [found for atom in atoms(*terms) if (found := quantity(atom))]


def entropy(weight: Term, variable: Term) -> Term:
    return I(weight, variable, variable)


def components(term: Term) -> list[Term]:
    return [part for arg in term.args for part in components(arg)] if term.op == "pair" else [term]


def paired(first: Term, second: Term) -> Term:
    o = fresh("v", first.type.parts[0], [first, second])
    return fn(o, pair(first(o), second(o)))


class Linear(NamedTuple):
    """A term as the sum of rational multiples of some atoms, times a common factor, and a rest."""

    multiples: dict[Term, fmpq]
    factor: Term
    rest: Term

    @property
    def core(self) -> Term:
        return plus([c * atom for atom, c in self.multiples.items()])


def linear(term: Term, own: list[Term]) -> Linear:
    """The multiples that do not share the first atom's factor stay in the rest. May raise `Stuck`."""
    ring, rest = Algebra(), []
    groups: dict[Term, dict[Term, fmpq]] = {}
    for monomial, c in tidied(polynomial(term, lambda part: any(atom in own for atom in atoms(part)))).items():
        if len(monomial) == 1 and monomial[0] in own:
            unit = ring.of(c).top.leading_coefficient()
            groups.setdefault(ring.tidy(c * (1 / unit)), {})[monomial[0]] = unit
        else:
            rest.append(times([c, product_of(monomial)]))
    factor = ONE if ONE in groups else next(iter(groups), ONE)
    rest += [other * Linear(group, other, ONE).core for other, group in groups.items() if other is not factor]
    return Linear(groups.get(factor, {}), factor, plus(rest))
