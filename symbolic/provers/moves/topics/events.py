"""Linear relations among the probabilities of events: complements, inclusions, unions and intersections.

The events' indicators take a few patterns of values. Each face of the hull of these is an inequality that holds at
every outcome, and so in the mean. Only the faces that close the goal are proved.
"""

from collections.abc import Iterator, Sequence
from functools import partial
from itertools import product
from operator import mul

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, follows, logic
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import FALSE, ONE, ZERO, Term, conjunction, eq, is_whole, negation, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import indicator
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, move
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, converted, law_of, means_in, opposite, without
from symbolic.provers.moves.topics.overlaps import Case, Overlaps
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck

MAX_EVENTS = 6
Face = tuple[int, ...]
"""A constant, and a coefficient for each event. The combination is nonnegative."""


def _choices(body: Term) -> list[Term]:
    """The `if`s of a product of indicators, innermost first. There are none in any other term."""
    if body.op not in ("if", "*") or not all(is_whole(arg) or _choices(arg) for arg in body.args[-2:]):
        return []
    return [*_choices(body.args[-2]), *_choices(body.args[-1]), *[body] * (body.op == "if")]


def _value(body: Term, case: Case) -> int:
    if body.op == "if":
        return _value(body.args[1 if follows(body.args[0], case) else 2], case)
    return _value(body.args[0], case) * _value(body.args[1], case) if body.op == "*" else int(body.data)


def faces(patterns: Sequence[tuple[int, ...]]) -> list[Face]:
    """Those with coefficients 0, 1 and -1. A face is known by the patterns on it, and none lies within another."""
    touching: dict[frozenset[int], Face] = {}
    flat: list[Face] = []
    for weights in sorted(product((0, 1, -1), repeat=len(patterns[0])), key=lambda w: sum(map(abs, w)))[1:]:
        values = [sum(map(mul, weights, pattern)) for pattern in patterns]
        least = min(values)
        if least != max(values):
            touching.setdefault(frozenset(k for k, value in enumerate(values) if value == least), (-least, *weights))
        elif not any(all(w in (0, v) for w, v in zip(face[1:], weights, strict=True)) for face in flat):
            flat.append((-least, *weights))
    return [*flat, *(face for on, face in touching.items() if not any(on < other for other in touching))]


def _pointwise(overlaps: Overlaps, choices: Sequence[Term], goal: Term, case: Case = ()) -> Theorem:
    """By cases on the conditions, until each `if` is decided."""
    facts = [*map(assume, case)]
    if follows(FALSE, [*case, *(reason.conclusion for reason in overlaps.reasons)]):
        return logic(goal, [*facts, *overlaps.reasons])
    taken = [[side for side in (c.args[0], negation(c.args[0])) if follows(side, case)] for c in choices]
    if all(taken):
        equations = [branch(c, logic(sides[0], facts)) for c, sides in zip(choices, taken, strict=True)]
        return sign(goal, facts=equations)
    sides = (condition := overlaps.conditions[len(case)], opposite(condition))
    return logic(goal, [discharge(side, _pointwise(overlaps, choices, goal, (*case, side))) for side in sides])


def relations(draw: Draw, means: Sequence[Term]) -> dict[Term, partial[Theorem]]:
    """Inequalities among these probabilities, each with the way to prove it. May raise `Stuck`."""
    bodies = [*map(draw.body, means)]
    overlaps = Overlaps(draw.inside, [choice.args[0] for body in bodies for choice in _choices(body)])
    patterns = sorted({tuple(_value(body, case) for body in bodies) for case in overlaps.cases()})
    found = {}
    for face in faces(patterns) if patterns else ():
        parts = [(num(c), body, mean) for c, body, mean in zip(face, (ONE, *bodies), (ONE, *means), strict=True) if c]
        prove = partial(_combination, draw, overlaps, [part[:2] for part in parts])
        found[ZERO <= plus([times([c, mean]) for c, _, mean in parts])] = prove
    return found


def union_bound(draw: Draw, event: Term, covers: Sequence[Term]) -> Theorem:
    """Its probability is at most the sum of theirs, since it lies in their union. May raise `Stuck`."""

    def compute() -> Theorem:
        overlaps = Overlaps(draw.inside, [*covers, event])
        overlaps.exclude(conjunction([event, *map(negation, covers)]))
        return _combination(draw, overlaps, [(-ONE, indicator(event)), *((ONE, indicator(cover)) for cover in covers)])

    if found := draw.place.remembered(("union", draw.law, event, *covers), lambda: draw.place.attempt(compute)):
        return found
    raise Stuck("the event is not covered")


def proved(step: Step) -> Theorem:
    if found := step.prove():
        return found
    raise Stuck("a bound has no proof")


def covered(draw: Draw, event: Term, *parts: tuple[Term, Step]) -> Step:
    """From bounds for events in whose union this one lies."""
    if len(parts) == 1 and parts[0][0] is event:
        return parts[0][1]
    value = plus([step.new for _, step in parts])

    def prove() -> Theorem:
        facts = [union_bound(draw, event, [cover for cover, _ in parts]), *(proved(step) for _, step in parts)]
        return converted(draw.place, draw.chance(event) <= value, *facts)

    return Step(value, "<=", prove)


def complement(draw: Draw, event: Term) -> Theorem:
    """The probabilities of the event and of its opposite add up to 1."""
    overlaps, sides = Overlaps(draw.inside, [event]), [indicator(event), indicator(opposite(event))]
    facts = [_combination(draw, overlaps, [(-c, ONE), *((c, side) for side in sides)]) for c in (ONE, -ONE)]
    a, b = ONE, plus([*map(draw.mean, sides)])
    return logic(
        eq(a, b), [converted(draw.place, goal, fact) for goal, fact in zip((a <= b, b <= a), facts, strict=True)]
    )


def _combination(draw: Draw, overlaps: Overlaps, parts: Sequence[tuple[Term, Term]]) -> Theorem:
    choices = [choice for _, body in parts for choice in _choices(body)]
    return draw.averaged(parts, partial(_pointwise, overlaps, choices))


def _draws(place: Place, goal: Term) -> Iterator[Draw]:
    laws = (law for atom in atoms(goal) if (law := law_of(atom)) and _is_chance(law.body(atom)))
    return (Draw.at(place, law) for law in dict.fromkeys(laws))


def _is_chance(function: Term) -> bool:
    return function.op == "fn" and bool(_choices(function.args[0]))


def _chances(draw: Draw, goal: Term) -> list[Term]:
    """Those of the goal, and those of the facts that share a random quantity with them. None is certain."""
    place, law = draw.place, draw.law
    facts = [f for f in place.facts if is_comparison(f) and not (f.op == "=" and f.args[1] is ONE)]
    own, others = ([m for m in means_in(law, *group) if _is_chance(law.body(m))] for group in ([goal], facts))

    def quantities(mean: Term) -> set[Term]:
        return {*draw.random_atoms(*(choice.args[0] for choice in _choices(draw.body(mean))))}

    while near := [m for m in others if m not in own and any(quantities(m) & quantities(known) for known in own)]:
        own += near
    return own[:MAX_EVENTS]


@move("< <= =", rank=34, effort=DIRECT)
def by_events(place: Place, goal: Term, effort: int) -> Theorem | None:
    for draw in _draws(place, goal) if is_comparison(goal) else ():
        means = _chances(draw, goal)
        known = place.remembered(("events", *means), partial(relations, draw, means))
        facts = facts_on(place, [goal, *means], [*map(assume, known)], reach=1)
        found = _closed(place, goal, facts, effort if len(means) > 1 else 0)
        if found:
            return without(found, *(known[relation]() for relation in known if relation in found.hypotheses))
    return None


def _closed(place: Place, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    if goal.op == "=":
        a, b = goal.args
        first = _closed(place, a <= b, facts, effort)
        second = first and _closed(place, b <= a, facts, effort)
        return logic(goal, [first, second]) if first and second else None
    found = rearranged(place, goal, *(fact for fact in facts if is_comparison(fact.conclusion)))
    return found or (by_scalars(place, goal, facts, effort) if effort else None)
