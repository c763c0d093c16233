"""The normal form of conditional means, and of means of products of them.

A condition is as small as independence lets it be, and what it determines stands outside. Within a mean, a lone
conditional mean gives way to its body. Otherwise the other factors are conditioned in the same way.
"""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from symbolic.kernel.notation import uses
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import order
from symbolic.provers.moves.binders import Inside
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, rewrite
from symbolic.provers.moves.topics.determination import Agreement, components, is_determined, moved, together
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import Condition, condition_of, same_weight, weight_given
from symbolic.provers.moves.topics.independence import has_independence, independence
from symbolic.provers.moves.topics.indices import is_decided
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.steps.arithmetic import atoms, is_atom
from symbolic.provers.steps.rewriting import congruent, reflexive, symmetric, transitive
from symbolic.system.budget import Stuck

Factors = tuple[Term, ...]


class Mean(NamedTuple):
    """A mean under a table of weights, seen from inside."""

    term: Term
    place: Place
    condition: Condition
    inside: Inside
    factors: Factors
    """Of the body. They hold the outcome `inside.x`."""

    def thing(self, *parts: Term) -> Term:
        return together([fn(self.inside.x, part) for part in parts], self.inside.x.type)

    def product(self, factors: Sequence[Term]) -> Term:
        return fn(self.inside.x, product_of(tuple(factors)))

    def of(self, body: Term) -> Term:
        return Weighted(self.term.args[0]).of(fn(self.inside.x, body))

    def given(self, known: Term, function: Term) -> Term:
        """A conditional mean, at the outcome inside."""
        return Weighted(weight_given(self.condition.mu, known, self.inside.x)).of(function)

    def is_coarser(self, known: Term) -> bool:
        return is_determined(self.place, known, self.condition.known)

    def divided(self, known: Term) -> tuple[Factors, Factors]:
        """The factors that something determines, and the others."""
        own = tuple(x for x in self.factors if is_determined(self.place, known, self.thing(x)))
        return own, tuple(x for x in self.factors if x not in own)

    def tower(self, known: Term, h: Term, f: Term) -> Theorem:
        """The mean of h times the conditional mean of f is that of their product. May raise `Stuck`."""
        mu, coarse, o = self.condition
        if o is None:
            return cited(self.place, "conditioning/tower", mu=mu, K=known, h=h, f=f)
        return cited(self.place, "conditioning/tower-nested", mu=mu, G=coarse, o=o, K=known, h=h, f=f)

    def conditioned(self, known: Term, kept: Factors, others: Factors) -> Theorem:
        """This mean equals that of the factors kept, times the conditional mean of the others."""
        return self.starting(symmetric(self.tower(known, self.product(kept), self.product(others))))

    def _replaced(self, known: Term, kept: Factors, f: Term, value: Theorem) -> Theorem:
        """The mean of the factors kept times f is that of them times what the conditional mean of f equals."""
        each = congruent(product_of(kept) * value.conclusion.args[0], {1: value})
        replaced = Weighted(self.term.args[0]).compared(self.place, self.inside, each)
        return transitive(symmetric(self.tower(known, self.product(kept), f)), replaced)

    def through(self, known: Term, kept: Factors, f: Term, value: Theorem) -> Theorem:
        """The other factors are f. They give way to what an equation inside gives for their conditional mean."""
        return self.starting(self._replaced(known, kept, f, value))

    def through_back(self, known: Term, kept: Factors, f: Term, value: Theorem) -> Theorem:
        """The other factor is what an equation inside gives for the conditional mean of f. It gives way to f."""
        return self.starting(symmetric(self._replaced(known, kept, f, value)))

    def starting(self, equation: Theorem) -> Theorem:
        """The equation, with this term for its left side, which is the same up to the order of factors."""
        old, new = equation.conclusion.args
        found = equation if old is self.term else transitive(self.regrouped(self.term, old), equation)
        if not uses(new, "E") or new.args[0] is not old.args[0]:
            return found
        plain = self.of(product_of(factors_of(new.args[1](self.inside.x), self.inside.x)))
        return found if plain is new else transitive(found, self.regrouped(new, plain))

    def regrouped(self, first: Term, second: Term) -> Theorem:
        """Two means of one product. The means in it are not looked into."""
        v = self.inside.x
        return Weighted(first.args[0]).compared(
            self.place, self.inside, identity(eq(first.args[1](v), second.args[1](v)))
        )


def identity(equation: Term) -> Theorem:
    """By ring arithmetic on its atoms."""
    return sign(equation, ZERO)


def factors_of(body: Term, o: Term) -> Factors:
    """A body that is no product of random factors is one factor."""
    try:
        parts = polynomial(body, lambda part: o in part.free)
    except Stuck:
        return (body,)
    is_product = [*parts.values()] == [ONE] and not any(
        atom.op == "if" and atom.args[1:] != (ONE, ZERO) for atom in atoms(body)
    )
    return next(iter(parts)) if is_product else (body,)


def opened_mean(place: Place, term: Term) -> Mean:
    def collect() -> Mean:
        inside = Weighted(term.args[0]).inside(place)
        return Mean(term, place, condition_of(term.args[0]), inside, factors_of(term.args[1](inside.x), inside.x))

    return place.remembered(("opened mean", term), collect)


def conditions_in(term: Term, mu: Term, o: Term) -> list[Term]:
    """What the term's conditional means at this outcome are given."""
    weights = (condition_of(part) for part in subterms([term]) if uses(part, "given") and not part.loose)
    return [each.known for each in weights if each.mu is mu and each.o is o]


def in_atoms(term: Term, equations: Mapping[Term, Theorem]) -> Theorem | None:
    """`term = other`, by equations for some of its atoms."""
    if term in equations or is_atom(term):
        return equations.get(term)
    changed = {k: found for k, arg in enumerate(term.args) if (found := in_atoms(arg, equations))}
    return congruent(term, changed) if changed else None


def _tidied(part: Term, o: Term) -> Term:
    """A list of one member is that member."""
    if part.op != "list" or o in part.args[1].free | part.args[2].free:
        return part
    first, last = map(tidy, part.args[1:])
    return part.args[0](first) if first is last else make("list", part.args[0], first, last)


def _joined(place: Place, parts: list[Term], o: Term) -> list[Term]:
    """A list takes in the member after its end, and the list that goes on from there."""
    for whole in (part for part in parts if part.op == "list"):
        family, first, last = whole.args
        after = tidy(last + 1)
        for part in (part for part in parts if part is not whole):
            end = after if part is family(after) else part.args[2] if part.args[:2] == (family, after) else None
            if end is not None and is_decided(place, make("and", first <= after, last <= end)):
                return _joined(
                    place, [make("list", family, first, end), *(x for x in parts if x not in (whole, part))], o
                )
    return parts


def simplest(place: Place, known: Term, o: Term) -> Term:
    """An equivalent condition, without repetition and in a fixed order."""
    parts = _joined(place, [_tidied(each(o), o) for each in components(known)], o)
    things = sorted({fn(o, part) for part in parts}, key=order)
    for thing in reversed([*things]):
        others = [other for other in things if other is not thing]
        things = others if is_determined(place, together(others, o.type), thing) else things
    return together(things, o.type)


@rewrite("E", rank=20)
def with_simplest_condition(place: Place, term: Term) -> Theorem | None:
    mu, known, o = condition_of(term.args[0])
    if o is None or (new := place.remembered(("simplest", known), lambda: simplest(place, known, o))) is known:
        return None
    return congruent(term, {0: same_weight(place, mu, known, new, o)})


def _with_outcome(place: Place, term: Term, function: Term) -> Theorem:
    """A conditional mean equals that of a function that has the outer outcome in some of what is known."""
    mean, (_, known, value) = Weighted(term.args[0]), term.args[0].args
    v, inner = inside = mean.inside(place)
    agreement = Agreement(known, v, inner.require(eq(known(v), value), ROUTINE))
    return mean.compared(place, inside, agreement.equal(inner, term.args[1](v), function(v)))


@rewrite("E", rank=21)
def pulled_out(place: Place, term: Term) -> Theorem | None:
    """What the condition determines has the value that it has outside."""
    _, known, o = condition_of(term.args[0])
    if o is None:
        return None
    v = place.point(o.type)[0]
    new = fn(v, moved(place, known, term.args[1](v), v, o))
    return None if new is term.args[1] else _with_outcome(place, term, new)


def _smaller(place: Place, known: Term, o: Term) -> Iterator[Term]:
    """Conditions without one component, with only the last member of a list, or without that member."""
    parts = components(known)
    for part in parts:
        yield together([other for other in parts if other is not part], o.type)
    for part in parts:
        if (whole := part(o)).op == "list" and is_decided(place, whole.args[1] <= whole.args[2]):
            family, first, last = whole.args
            for new in (family(last), make("list", family, first, tidy(last - 1))):
                yield together([fn(o, new) if other is part else other for other in parts], o.type)


def dropping(place: Place, term: Term, smaller: Term) -> Callable[[], Theorem] | None:
    """What proves a conditional mean equal to that given less, if the rest of the condition is independent."""
    mu, known, o = condition_of(term.args[0])
    assert o is not None
    coarse, f = Condition(mu, smaller, o if components(smaller) else None), term.args[1]
    if not (apart := independence(place, coarse, f, known)):
        return None
    if coarse.o is None:
        return lambda: cited(place, "independence/condition", apart(), mu=mu, Y=known, f=f, o=o)
    return lambda: cited(place, "independence/given-condition", apart(), mu=mu, K=known, G=smaller, f=f, o=o)


@rewrite("E", rank=60)
def without_independent_condition(place: Place, term: Term) -> Theorem | None:
    """What the body uses of the condition stays in it, so that the term is still a projection of one quantity."""
    _, known, o = condition_of(term.args[0])
    if o is None or not has_independence(place):
        return None
    used = fn(o, term.args[1])
    for smaller in _smaller(place, known, o):
        stays = is_determined(place, smaller, used) or not is_determined(place, known, used)
        if stays and (prove := dropping(place, term, smaller)):
            return prove()
    return None


def _absorbed(mean: Mean, known: Term, lone: Term) -> Theorem | None:
    """A conditional mean gives way to its body, if the condition determines the other factors."""
    v, inner = mean.inside
    if not uses(lone, "E") or lone is not mean.given(known, lone.args[1]):
        return None
    f = fn(v, lone.args[1](v))
    pulled = reflexive(lone) if f is lone.args[1] else _with_outcome(inner, mean.given(known, f), lone.args[1])
    return mean.through_back(known, tuple(x for x in mean.factors if x is not lone), f, pulled)


@rewrite("E", rank=61)
def by_the_tower(place: Place, term: Term) -> Theorem | None:
    if not any(uses(part, "given") for part in subterms(term.args[1:])):
        return None
    mean = opened_mean(place, term)
    v, mu = mean.inside.x, mean.condition.mu
    inner = [(known, factor) for factor in mean.factors for known in conditions_in(factor, mu, v)]
    counts = Counter(known for known, _ in inner)
    finer = [known for known in counts if mean.is_coarser(known)]
    for known in sorted(finer, key=lambda one: (-sum(is_determined(place, one, other) for other in finer), order(one))):
        kept, others = mean.divided(known)
        lone = next((factor for each, factor in inner if each is known and factor in kept), None)
        if lone is not None and others:
            return mean.conditioned(known, kept, others)
        if lone is not None and counts[known] == 1 and (found := _absorbed(mean, known, lone)):
            return found
    return None
