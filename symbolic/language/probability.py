"""The settings of a learning problem as kernel terms, so that a statement can be written as a paper writes it.

A random quantity is a term in which its setting's outcome is free. `E`, `Pr`, `I` and `KL` bind the outcome, and
give a number. With `given=`, they give a random quantity again: their value given the value of that variable.

    with_root_inside = sqrt(SUPERSAMPLE.E(SUPERSAMPLE.I(W, J(i), given=T)))
"""

import re
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from functools import cache
from itertools import combinations
from typing import NamedTuple, Self

from flint import fmpq

from symbolic.kernel.claims import Instance
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.domains import conditions, over_range
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    Definition,
    Operand,
    Term,
    conjunction,
    eq,
    fn,
    forall,
    fresh,
    make,
    negation,
    num,
    opened,
    rebuild,
    subterms,
    var,
)
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import between, binomial, both, differs, exp, fst, indicator, kl, log, pair, snd, total

N, Z, H = Type("N"), Type("Z"), Type("H")
"""The positions in a sample, the examples and the hypotheses."""
SAMPLE, SUBSET = arrow(N, Z), arrow(N, BOOL)

p, Q, loss = var("p", arrow(Z, REAL)), var("Q", arrow(SAMPLE, H, REAL)), var("loss", arrow(H, Z, REAL))
"""The law of an example, the learner, and the loss."""
i, k, z, w, s, u = var("i", N), var("k", N), var("z", Z), var("w", H), var("s", SAMPLE), var("u", SUBSET)
prior, width = var("prior", arrow(H, REAL)), var("L")
"""The problem's prior, and the width of the loss's range."""
number, position = var("number", arrow(N, REAL)), var("position", arrow(REAL, N))
"""The numbers from 1 to n of the positions, and the inverse."""

dist, iid, joint, subgaussian = (DEFINITIONS[name] for name in ("dist", "iid", "joint", "subgaussian"))

PROBLEM = (p, Q, loss)
LAWS = (dist(p), forall(s, dist(Q(s))))
"""The givens of every statement about a learning problem."""


def size(type_: Type) -> Term:
    return total(var("x", type_), 1)


def count(variable: Term, formula: Term) -> Term:
    """How many values of the variable make the formula true."""
    return total(variable, indicator(formula))


n = size(N)


def literal(index: int) -> Term:
    """The variable for the position that a claim calls by this number."""
    return var(f"i{index}", N)


def index_of(term: Term) -> int | None:
    """The inverse of `literal`. A prime keeps the name apart from a user's own."""
    found = term.op == "var" and term.type == N and re.fullmatch(r"i([1-9][0-9]*)'*", term.data)
    return int(found[1]) if found else None


def loss_in(low: Operand, high: Operand) -> Term:
    return forall(w, forall(z, between(low, loss(w, z), high)))


def own_variables(terms: Iterable[Term]) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The variables of this file that the terms need, and the givens that say what they are, but for the loss."""
    used = {x for term in terms for x in term.free}
    variables, given = [*PROBLEM], [*LAWS]
    if prior in used:
        variables.append(prior)
        given.append(dist(prior))
    literals = sorted(index for x in used if (index := index_of(x)))
    variables += map(literal, literals)
    if used & {number, position}:
        j = var("j")
        variables += [number, position] if position in used else [number]
        numbered = eq(number(position(j)), j) if position in used else eq(count(i, eq(number(i), j)), 1)
        given += [over_range(j, ONE, n, numbered), *(eq(number(literal(index)), index) for index in literals)]
    else:
        given += [differs(*two) for two in combinations(map(literal, literals), 2)]
        given += [num(literals[-1]) <= n] if literals and literals[-1] > len(literals) else []
    return tuple(variables), tuple(given)


def average(variable: Term, body: Operand) -> Term:
    return total(variable, body) / size(variable.type)


def over_pairs(body: Term) -> Term:
    """The sum over ordered pairs of different positions `i` and `k`."""
    return total(i, total(k, indicator(differs(i, k)) * body))


def over_subsets(members: Operand, body: Term) -> Term:
    """The mean over the subsets `u` of positions that have this many members."""
    return total(u, indicator(eq(count(i, u(i)), members)) * body) / binomial(n, members)


_entries, _v = var("x", arrow(N, Type("A"))), var("v", Type("A"))
restricted = Definition("restricted", (_entries, u), fn(i, fn(_v, both(u(i), eq(_entries(i), _v)))))
"""The entries of x at the positions in u, as a relation between positions and values."""

_P, _q, _x = var("P", arrow(Type("A"), REAL)), var("q", arrow(Type("A"), REAL)), var("x", Type("A"))
risk, empirical_risk = WORDS["R"], WORDS["r"]
marginal = Definition("P_W", (p, Q), fn(w, total(s, iid(p, s) * Q(s, w))))
divergence = Definition("D", (_P, _q), total(_x, _P(_x) * log(_P(_x) / _q(_x))))
"""The KL divergence between two tables of probabilities."""
_f, _t = var("f", _P.type), var("t")
_centred = _f(_x) - DEFINITIONS["E"](_P, _f)
_generating = Definition("centred_mgf", (_P, _f, _t), DEFINITIONS["E"](_P, fn(_x, exp(_t * _centred))))


def kl_conditions(first: Term, second: Term) -> list[Term]:
    """Under these, `kl(first, second)` has a value if its arguments do."""
    a, b = var("a"), var("b")
    return [fn(a, fn(b, condition))(first, second) for condition in conditions(kl(a, b))]


_a, _c = var("observed"), var("allowed")
_within = conjunction([*kl_conditions(_a, _t)[2:], kl(_a, _t) <= _c])
kl_inverse = Definition("kl_inverse", (_a, _c), make("sup", fn(_t, _t), fn(_t, _within)))
"""The greatest t with kl(observed, t) <= allowed."""


@dataclass(frozen=True)
class Space:
    """A weight on a finite type of outcomes."""

    weight: Term

    @property
    def outcome(self) -> Term:
        return var("o", self.weight.type.parts[0])

    def function(self, quantity: Operand) -> Term:
        """A random quantity as the kernel's definitions take it: a function of the outcome."""
        return fn(self.outcome, quantity)

    def at(self, variable: Term, value: Term) -> Self:
        """The same space, given that a random variable has this value."""
        return replace(self, weight=DEFINITIONS["given"](self.weight, self.function(variable), value))

    def _weight(self, given: Term | None) -> Term:
        return self.weight if given is None else self.at(given, given).weight

    def E(self, quantity: Operand, given: Term | None = None) -> Term:
        return DEFINITIONS["E"](self._weight(given), self.function(quantity))

    def Pr(self, event: Term, given: Term | None = None) -> Term:
        return self.E(indicator(event), given)

    def I(self, first: Term, second: Term, given: Term | None = None) -> Term:  # noqa: E743
        """With `given`, the disintegrated information. Its mean is the conditional information."""
        return DEFINITIONS["I"](self._weight(given), self.function(first), self.function(second))

    def KL(self, variable: Term, against: Term, given: Term | None = None) -> Term:
        """The divergence of the variable's law from a table of probabilities."""
        return DEFINITIONS["KL"](self._weight(given), self.function(variable), against)

    def law(self, variable: Term, given: Term | None = None) -> Term:
        """The variable's table of probabilities."""
        weight = self._weight(given)
        x = fresh("x", variable.type, [weight, variable])
        return fn(x, DEFINITIONS["Pr"](weight, self.function(variable), x))

    def surely(self, event: Term) -> Term:
        """The event holds at every outcome of positive weight."""
        return eq(self.Pr(event), 1)

    def subgaussian(self, quantity: Term, sigma: Operand) -> Term:
        return subgaussian(self.weight, self.function(quantity), sigma)

    def generating(self, quantity: Term, t: Operand) -> Term:
        """The moment generating function of the centred quantity, which `subgaussian` bounds."""
        return _generating(self.weight, self.function(quantity), t)


class Standard(Space):
    """Draw a sample `S` from `p`, and a hypothesis `W` from `Q[S]`."""

    @property
    def S(self) -> Term:
        return fst(self.outcome)

    @property
    def W(self) -> Term:
        return snd(self.outcome)

    @property
    def R(self) -> Term:
        return risk(p, loss, self.W)

    @property
    def r(self) -> Term:
        return empirical_risk(loss, self.S, self.W)

    @property
    def gap(self) -> Term:
        return self.R - self.r

    @property
    def no_error(self) -> Term:
        return eq(self.E(self.r), 0)


class Supersample(Standard):
    """Draw n pairs `T` and n fair bits `J`. The sample is the half of `T` that `J` picks."""

    @property
    def T(self) -> Term:
        return fst(fst(self.outcome))

    @property
    def J(self) -> Term:
        return snd(fst(self.outcome))

    @property
    def S(self) -> Term:
        return DEFINITIONS["selected"](self.T, self.J)

    def losses(self, position: Term) -> Term:
        """The ordered pair of losses on one pair of examples."""
        return pair(loss(self.W, self.T(position, FALSE)), loss(self.W, self.T(position, TRUE)))

    def difference(self, position: Term) -> Term:
        """The loss on the example of a pair that was trained on, less that on the other."""
        examples, bit = self.T(position), self.J(position)
        return loss(self.W, examples(bit)) - loss(self.W, examples(negation(bit)))


STANDARD = Standard(DEFINITIONS["standard"](p, Q))
SUPERSAMPLE = Supersample(DEFINITIONS["supersample"](p, Q))


def uses_supersample(term: Term) -> bool:
    """Whether the pairs or the bits are named, other than to select the sample."""
    seen, todo, drawn = {term}, [term], fst(SUPERSAMPLE.outcome).type
    while todo:
        part = todo.pop()
        if part.op in ("fst", "snd") and part.args[0].type == drawn:
            return True
        if part.op != "def" or part.data != DEFINITIONS["selected"] or part.args[0].args != part.args[1].args:
            todo += set(part.args) - seen
            seen.update(part.args)
    return False


def on_supersample(term: Term) -> Term:
    """An equal term, in which the supersample's weight and outcome take the place of the standard ones."""
    old, new = STANDARD.outcome.type, SUPERSAMPLE.outcome.type

    def moved(type_: Type) -> Type:
        return new if type_ == old else Type(type_.name, tuple(map(moved, type_.parts)))

    @cache
    def visit(part: Term) -> Term:
        if part is STANDARD.weight:
            return SUPERSAMPLE.weight
        if part.op == "var":
            return var(part.data, moved(part.type))
        if part.op == "fn":
            variable, body = opened(part, "#")
            return fn(visit(variable), visit(body))
        if part.op == "fst" and part.args[0].type == old:
            return SUPERSAMPLE.function(SUPERSAMPLE.S)(visit(part.args[0]))
        return rebuild(part, [visit(arg) for arg in part.args])

    return visit(term) if any(part.type == old or part is STANDARD.weight for part in subterms([term])) else term


Row = Sequence[Fraction | int]


def numbers(row: Row) -> Table:
    return tuple(num(fmpq(entry.numerator, entry.denominator)) for entry in row)


class Tables(NamedTuple):
    """A learning problem: `p[z]`, `loss[w][z]` and `learner[s][w]`, with the samples in lexicographic order."""

    n: int
    p: Row
    loss: Sequence[Row]
    learner: Sequence[Row]

    def instance(self, others: Mapping[Term, Table] | None = None) -> Instance:
        """The problem's sizes and values, and after them the values of any other variables."""
        values = {p: numbers(self.p), Q: tuple(map(numbers, self.learner)), loss: tuple(map(numbers, self.loss))}
        return Instance({**values, **(others or {})}, {"N": self.n, "Z": len(self.p), "H": len(self.loss)})
