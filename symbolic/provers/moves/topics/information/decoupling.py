"""Decoupling: an information bounds how far a mean moves when its two things are drawn independently."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, generalize
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.reduction import Reducer
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, eq, opened, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.language.functions import between, exp
from symbolic.language.probability import N, subgaussian
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.context import gap, is_unequal
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.closing import about
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.chances import cite, means_in
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.information.bits import by_cases
from symbolic.provers.moves.topics.information.comparing import (
    bounded_informations,
    by_bounds,
    by_known_numbers,
    is_flat,
)
from symbolic.provers.moves.topics.information.quantities import (
    I,
    conditioned_on,
    outcome_for,
    quantities,
)
from symbolic.provers.moves.topics.information.splitting import (
    Separated,
    Split,
    bodies,
    has_information,
    separated,
    splits,
)
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.moves.topics.moment_bounds import given_moments
from symbolic.provers.moves.topics.moments import moments
from symbolic.provers.moves.topics.solving import cancelled, factored
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms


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


def _ranges(split: Split, quantity: Term) -> Iterator[tuple[Term, Term]]:
    """Lower ends and half widths: over the second outcome, which may move with the first; and over both."""
    diagonal = replace(quantity, {split.second.outcome: split.first.outcome})
    for low, high in (extent(split.second, quantity), extent(split.first, diagonal)):
        size = None if low is None or high is None else extent(split.first, tidy((high - low) / 2)).high
        if low is not None and size is not None:
            yield low, size


def _by_range(split: Split, quantity: Term) -> Theorem | None:
    found, place = [*_ranges(split, quantity)], split.second.inside
    if len(found) > 1 and place.prove(found[1][1] < found[0][1]):
        found.reverse()
    for low, size in found:
        if place.plausible(between(low, quantity, low + 2 * size)):
            row = split.second.function(quantity)
            return cite(split.first.inside, "hoeffding", mu=split.weight, f=row, a=low, b=low + 2 * size, sigma=size)
    return None


def _subgaussian(split: Split, quantity: Term) -> Iterator[Theorem]:
    """That it is subgaussian over the second outcome, at the first."""
    place, row, bit = split.first.inside, split.second.function(quantity), split.Y(split.second.outcome)
    for width in _widths(split.first.place):
        if found := place.prove(subgaussian(split.weight, row, width), DIRECT):
            yield found
    bounded = partial(_by_bit, split, quantity, bit) if bit.type == BOOL else partial(_by_range, split, quantity)
    if found := place.attempt(bounded):
        yield found


def _inner_mean(split: Split, quantity: Term) -> list[Theorem]:
    """What is known of the mean over the second outcome at each first one, for the iterated mean."""
    first, inner = split.first, split.second.mean(quantity)
    facts = [fact for fact in about(first.inside, inner) if inner in fact.conclusion.args]
    if not any(fact.conclusion.op == "=" for fact in facts) and any(part.op == "series" for part in atoms(quantity)):
        facts += filter(None, [first.inside.prove(eq(inner, 0), DIRECT)])
    constant = [f for f in facts if f.conclusion.op != "<" and not all(map(first.varies, f.conclusion.args))]
    return [first.law.compared(first.place, first.law.inside(first.place), fact) for fact in constant]


def _deviations(split: Split, body: Separated) -> Iterator[list[Theorem]]:
    """Facts that bound how far the mean is from the iterated one."""
    for fact in _subgaussian(split, body.quantity):
        bound = split.cite("each", body.quantity, split.at_each(fact), sigma=fact.conclusion.args[2])
        yield [bound, *body.same(split), *_inner_mean(split, body.quantity)]


def _is_built(split: Split, quantity: Term) -> bool:
    """Whether it is a size or has a sum over a sample, whose moments are better than its range says."""
    sums = (atom for atom in split.second.random_atoms(quantity) if atom.op == "sum")
    return quantity.op == "abs" or any(atom.args[0].type.parts[0] == N for atom in sums)


def _at_best_tilt(split: Split, quantity: Term) -> Theorem | None:
    """From a bound `k + t*m + t^2*u/2` on the logarithm of its moment at every t. Only m may vary."""
    t, place = split.first.place.point(REAL)
    tilted = Split.of(place.assuming(ZERO < t), split.weight, split.X, split.Y)
    _, scale, own = tilted.second.affine(t * quantity)
    told = (moment.restated(t * quantity) for moment in given_moments(tilted.second, scale, own))
    is_whole = _is_built(split, quantity) or any(atom.op == "series" for atom in atoms(quantity))
    for moment in moments(tilted.second, t * quantity) if is_whole else told:
        parts = tidied(polynomial(moment.value, lambda part: t in part.free))
        k, m, u = (factored(tilted.first.inside, parts.get(key, ZERO)) for key in ((), (t,), (t, t)))
        if parts.keys() <= {(), (t,), (t, t)} and not split.first.varies(k + u) and not moment.needs:
            centred = quantity if m is ZERO else quantity - m
            each = moment.restated(t * centred).weakened(k + t**2 * (2 * u) / 2).prove(tilted.second)
            return split.cite(
                "all-moments", centred, generalize(t, discharge(ZERO < t, split.at_each(each))), k=k, u=2 * u
            )
    return None


def _tilted(split: Split, body: Separated) -> Iterator[list[Theorem]]:
    """Facts that bound the mean from above, and from below."""
    sides = [body.quantity] if body.quantity.op == "abs" else [body.quantity, -body.quantity]
    if found := [*filter(None, (split.first.place.attempt(partial(_at_best_tilt, split, side)) for side in sides))]:
        yield [*found, *body.same(split)]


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


def _linear(split: Split, goal: Term, target: Term, effort: int) -> Iterator[list[Theorem]]:
    """If the goal is linear in the information and in some means, they give the exponent and its bound."""
    place = split.first.place
    found = {mean: separated(split, mean) for mean in means_in(split.first.law, goal) if not has_information(mean)}
    own = {mean: body for mean, body in found.items() if body}
    parts = tidied(polynomial(gap(goal), lambda part: any(atom is target or atom in own for atom in atoms(part))))
    scale, rest = parts.pop((target,), ZERO), parts.pop((), ZERO)
    if scale is ZERO or not parts or any(len(key) > 1 or key[0] not in own for key in parts):
        return
    terms = [(cancelled(-c / scale), own[mean]) for (mean,), c in parts.items()]
    t, quantity = terms[0][0], terms[0][1].quantity
    if len(terms) > 1:
        t, quantity = ONE, plus([times([c, body.quantity]) for c, body in terms])
    room, inside = cancelled(rest / scale), split.first.inside
    if is_indicator(quantity):
        small = split.second.mean(quantity) <= exp(-t)
        name, values = "event", {"C": split.function(quantity.args[0])}
    else:
        small = split.second.mean(exp(t * quantity)) <= exp(room)
        name, values = "moment", {"F": split.function(quantity), "k": room}
    if each := deepening(inside, small, effort) if inside.plausible(small) else None:
        bound = cite(
            place, f"decoupled/{name}", split.at_each(each), mu=split.weight, X=split.X, Y=split.Y, t=t, **values
        )
        yield [bound, *(same for _, body in terms for same in body.same(split))]


def _bounds(split: Split, goal: Term, target: Term, effort: int) -> Iterator[list[Theorem]]:
    if is_linear := is_flat(gap(goal)) and target in atoms(goal):
        yield from _linear(split, goal, target, effort)
    for body in filter(None, (separated(split, mean) for mean in bodies(split, goal))):
        if is_linear and is_indicator(body.quantity):
            continue
        for way in (_tilted,) if _is_built(split, body.quantity) else (_deviations, _tilted):
            yield from way(split, body)
    yield from _moments(split, goal)


def _toward(place: Place, fact: Theorem, own: Term, target: Term) -> Theorem:
    """The fact, with the target for the information if its bound has that."""
    bound = fact.conclusion.args[1]
    if own is target or own not in atoms(bound):
        return fact
    more = place.knowing(place.require(own <= target)).require(bound <= replace(bound, {own: target}))
    return rewriting.chained(fact, more)


def _is_error(mean: Term) -> bool:
    """The probability that two things differ is a matter for Fano's inequality."""
    body = mean.args[1](outcome_for(*mean.args))
    return is_indicator(body) and is_unequal(body.args[0])


@move("< <=", rank=35, effort=DIRECT)
def by_decoupling(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not any(head(atom) == "E" and not has_information(atom) and not _is_error(atom) for atom in atoms(goal)):
        return None
    for target in quantities(tidy(gap(goal))) if quantities(goal) else bounded_informations(place):
        for split in splits(place, target):
            own = I(split.weight, split.X, split.Y)
            for found in _bounds(split, goal, target.term, effort):
                facts = place.attempt(lambda: [_toward(place, fact, own, target.term) for fact in found])  # noqa: B023
                if facts and (result := by_bounds(place, goal, facts)):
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
