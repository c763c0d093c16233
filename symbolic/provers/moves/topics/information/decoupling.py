"""Decoupling: an information bounds how far a mean moves when its two things are drawn independently."""

from collections.abc import Iterator
from functools import partial
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, generalize
from symbolic.kernel.reduction import Reducer
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, opened, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.language.functions import indicator
from symbolic.language.probability import subgaussian
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.chances import Draw, cite, means_in
from symbolic.provers.moves.topics.determination import is_determined, moved, together
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.information.bits import by_cases, unselected
from symbolic.provers.moves.topics.information.comparing import by_known_numbers
from symbolic.provers.moves.topics.information.quantities import (
    I,
    Quantity,
    components,
    conditioned_on,
    quantities,
)
from symbolic.provers.moves.topics.series import tidy
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms


class Split(NamedTuple):
    """A quantity on two outcomes, which sees the first only through X and the second only through Y."""

    first: Draw
    second: Draw
    """Inside the first."""
    X: Term
    Y: Term

    @staticmethod
    def of(place: Place, weight: Term, X: Term, Y: Term) -> "Split":
        first = Draw.at(place, Weighted(weight))
        return Split(first, Draw.at(first.inside, first.law), X, Y)

    @property
    def weight(self) -> Term:
        return self.first.mean(ZERO).args[0]

    def separated(self, body: Term) -> Term | None:
        """From a body at the second outcome."""
        place, v = self.second.inside, self.second.outcome
        found = moved(place, self.X, body, v, self.first.outcome)
        return found if is_determined(place, self.Y, fn(v, found)) else None

    def is_mixed(self, term: Term) -> bool:
        return self.first.varies(term) and self.second.varies(term)

    def cite(self, name: str, quantity: Term, *facts: Theorem, **values: Term) -> Theorem:
        F = self.first.function(self.second.function(quantity))
        return cite(self.first.place, f"decoupled/{name}", *facts, mu=self.weight, X=self.X, Y=self.Y, F=F, **values)


def _multiple(term: Term, of: list[Term]) -> Term:
    """The term as a multiple of one of the things, if it is one."""
    ring = Algebra()
    for thing in (thing for thing in of if thing.type == REAL):
        c = ring.of(term).top.leading_coefficient() / ring.of(thing).top.leading_coefficient() if term.free else 0
        if ring.tidy(term - c * thing) is ZERO:
            return c * thing
    return term


def _spellings(split: Split, body: Term) -> Iterator[Term]:
    """As it is; with the selected examples spelled out; and by the two values of a bit."""
    yield from dict.fromkeys([body, plain := unselected(body)])
    if (bit := split.Y(split.second.outcome)).type == BOOL:
        known = components(split.X(split.second.outcome))
        no, yes = (_multiple(Reducer(())(replace(plain, {bit: value})), known) for value in (FALSE, TRUE))
        yield no + indicator(bit) * (yes - no)


def _widths(place: Place) -> Iterator[Term]:
    """The parameters that the givens call something subgaussian with."""
    found = (part.args[2] for part in subterms(place.facts) if head(part) == "subgaussian")
    return iter(dict.fromkeys(width for width in found if not width.loose))


def _by_bit(split: Split, quantity: Term, bit: Term) -> Theorem | None:
    """Its two values are a bounded distance apart."""
    place = split.first.inside
    no, yes = (Reducer(())(replace(quantity, {bit: value})) for value in (FALSE, TRUE))
    low, high = extent(split.first, half := tidy((yes - no) / 2))
    if low is None or high is None or split.second.varies(half):
        return None
    size = high if split.first.place.prove(-low <= high) else tidy(-low)
    within = [by_known_numbers(place, goal) for goal in (-size <= half, half <= size)]
    values = {"B": split.Y, "a": (no + yes) / 2, "d": half, "sigma": size}
    found = cite(place, "decoupled/bit", *filter(None, within), mu=split.weight, **values)
    same = rewriting.extensional(split.second.outcome, by_cases(eq(split.second.body(found.conclusion), quantity), bit))
    return rewriting.transported(found, rewriting.symmetric(rewriting.congruent(found.conclusion, {1: same})))


def _by_range(split: Split, quantity: Term) -> Theorem | None:
    """The range over the second outcome may move with the first."""
    low, high = extent(split.second, quantity)
    size = None if low is None or high is None else extent(split.first, tidy((high - low) / 2)).high
    if low is None or size is None:
        return None
    row = split.second.function(quantity)
    return cite(split.first.inside, "hoeffding", mu=split.weight, f=row, a=low, b=low + 2 * size, sigma=size)


def _subgaussian(split: Split, quantity: Term) -> Iterator[Theorem]:
    """That it is subgaussian over the second outcome, at the first."""
    place, row, bit = split.first.inside, split.second.function(quantity), split.Y(split.second.outcome)
    for width in _widths(split.first.place):
        if found := place.prove(subgaussian(split.weight, row, width), DIRECT):
            yield found
    bounded = partial(_by_bit, split, quantity, bit) if bit.type == BOOL else partial(_by_range, split, quantity)
    if found := place.attempt(bounded):
        yield found


def _deviations(split: Split, mean: Term) -> Iterator[list[Theorem]]:
    """Facts that bound how far this mean is from the iterated one."""
    first, second = split.first, split.second
    body = second.body(mean)
    for spelling in _spellings(split, body):
        if (quantity := split.separated(spelling)) is None or not split.is_mixed(quantity):
            continue
        same = [] if spelling is body else [_same_mean(split, body, spelling)]
        for fact in _subgaussian(split, quantity):
            each = generalize(first.outcome, discharge(ZERO < split.weight(first.outcome), fact))
            yield [split.cite("each", quantity, each, sigma=fact.conclusion.args[2]), *same]
        return


def _same_mean(split: Split, body: Term, spelling: Term) -> Theorem:
    v = split.second.outcome
    same = rewriting.extensional(v, by_cases(eq(body, spelling), split.Y(v)))
    return rewriting.congruent(split.second.mean(body), {1: same})


def _moments(split: Split, goal: Term) -> Iterator[list[Theorem]]:
    """From an exponential moment on independent copies that the goal or a given has."""
    place, t = split.first.place, split.second.inside.point(REAL)[0]
    general = [f.args[0](t) for f in place.facts if f.op == "forall" and f.args[0].type.parts[0] == REAL]
    for formula in filter(is_comparison, (goal, *place.facts, *general)):
        for mean in means_in(split.first.law, formula):
            inner = split.first.body(mean)
            power = split.second.body(inner) if means_in(split.first.law, inner) == [inner] else ZERO
            if power.op != "exp" or not split.is_mixed(power):
                continue
            if t not in power.free:
                yield from ([f] for f in [place.attempt(partial(split.cite, "donsker-varadhan", power.args[0]))] if f)
            for width in (x for x in formula.args[1].free - {t} if t in power.free):
                product = partial(split.cite, "product", tidy(replace(power.args[0], {t: ZERO + 1})), sigma=width)
                yield from ([f] for f in [place.attempt(product)] if f)


def _splits(place: Place, target: Quantity) -> Iterator[Split]:
    """What is known goes with the thing that is held fixed."""
    condition = condition_of(target.weight)
    known = [*target.parts[2:], *([] if condition.o is None else [condition.known])]
    for X, Y in ((target.first, target.second), (target.second, target.first)):
        split = Split.of(place, target.weight, together([X, *known], condition.outcomes), Y)
        if not known or place.plausible(I(target.weight, split.X, Y) <= target.term):
            yield split


def _bodies(split: Split, goal: Term) -> list[Term]:
    """The goal's means, and the mean of each difference of two that it has."""
    means = [mean for mean in means_in(split.first.law, goal) if not _has_information(mean)]
    differences = [t for t in subterms([goal]) if t.op == "-" and all(arg in means for arg in t.args)]
    return [*means, *(split.first.mean(split.first.body(t.args[0]) - split.first.body(t.args[1])) for t in differences)]


def _has_information(term: Term) -> bool:
    return any(head(part) == "I" for part in subterms([term]))


def _toward(place: Place, fact: Theorem, own: Term, target: Term) -> Theorem:
    """The bound, with the target for the information that it has."""
    if own is target:
        return fact
    bound = fact.conclusion.args[1]
    more = place.knowing(place.require(own <= target)).require(bound <= replace(bound, {own: target}))
    return rewriting.chained(fact, more)


@move("< <=", rank=47, effort=DIRECT)
def by_decoupling(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not any(head(atom) == "E" and not _has_information(atom) for atom in atoms(goal)):
        return None
    told = quantities(goal) or quantities(*filter(is_comparison, place.facts))
    if not told:
        return None
    for target in (each for each in told if each.first is not each.second):
        for split in _splits(place, target):
            found = (facts for mean in _bodies(split, goal) for facts in _deviations(split, mean))
            for bound, *same in (*found, *_moments(split, goal)):
                fact = place.attempt(partial(_toward, place, bound, I(split.weight, split.X, split.Y), target.term))
                if fact and (result := by_known_numbers(place.knowing(fact, *same), goal)):
                    return result
    return None


@move("< <=", rank=49, effort=DIRECT)
def at_each_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Against the mean of a function of a disintegrated information, the other means are taken given its condition."""
    means = [atom for atom in atoms(goal) if head(atom) == "E"]
    plain = [mean for mean in means if all(head(part) not in ("I", "given") for part in subterms([mean]))]
    for mean in (mean for mean in means if plain and not quantities(mean)):
        weight, (o, body) = mean.args[0], opened(mean.args[1], "o")
        for each in quantities(body):
            if (known := conditioned_on(each.weight, weight, o)) is not None and plain[0].args[0] is weight:
                tower = cited(place, "tower", mu=weight, G=known, f=plain[0].args[1])
                return after(place, goal, rewriting.symmetric(tower), DIRECT)
    return None
