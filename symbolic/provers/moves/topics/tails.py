"""Bounds on the probability of an event, by its structure: from the givens, by union bounds, and from moments."""

from collections.abc import Callable, Iterator, Sequence
from functools import cache, partial
from itertools import islice, permutations, product, zip_longest

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, conjunction, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import both, sqrt
from symbolic.provers.moves.closing import facts_on, rearranged
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, Table, estimate, head, move
from symbolic.provers.moves.topics.chances import TWO, Draw, converted, law_of, means_in, opposite, tidy, until_stuck
from symbolic.provers.moves.topics.chebyshev import second_moment_method, variance_bounds
from symbolic.provers.moves.topics.chernoff import chernoff_bounds
from symbolic.provers.moves.topics.events import MAX_EVENTS, complement, covered, proved, union_bound
from symbolic.provers.moves.topics.markov import is_exponential, markov_bounds
from symbolic.provers.moves.topics.overlaps import conditions_of
from symbolic.provers.moves.topics.solving import root, solved_for
from symbolic.provers.moves.topics.told import Told, quantities, told
from symbolic.provers.steps.arithmetic import atoms

rule: Table[Callable[[Draw, Term, Term | None], Iterator[Step]]] = Table()
"""Takes an event, and perhaps the bound that is wanted, and gives upper bounds on its probability."""
MOST = 10


def upper_bounds(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    for each in rule.of(event):
        for step in islice(until_stuck(draw.place, each(draw, event, wanted)), 2 * MOST):
            yield Step(step.new, "<=", cache(partial(draw.place.attempt, step.prove)))


def _instances(draw: Draw, fact: Told, event: Term, wanted: Term | None) -> Iterator[Told]:
    """A parameter is set so that the fact's threshold is the event's, or so that its bound is the one wanted."""
    if (x := fact.parameter) is None:
        yield fact
        return
    own, bound = draw.event(fact.subject), solved_for(fact.formula, fact.subject)
    if own is None or bound is None:
        return
    levels = [[level for c in conditions_of(e) if is_comparison(c) for level in _levels(draw, c)] for e in (own, event)]
    equations = [a - sign * b for a, b in product(*levels) for sign in (1, -1)]
    equations += [(bound[1] if bound[0] else 1 - bound[1]) - wanted] if wanted is not None else []
    for value in dict.fromkeys(value for equation in equations if (value := root(equation, x)) is not None):
        if all(map(draw.place.plausible, (at := fact.at(value)).premises)):
            yield at


def _levels(draw: Draw, comparison: Term) -> list[Term]:
    constant, scale, _ = draw.affine(comparison.args[1] - comparison.args[0])
    return [constant / scale] * (scale is not ZERO)


def _known(draw: Draw, event: Term, wanted: Term | None) -> Iterator[tuple[Term, Step]]:
    """Events with a bound: those of the facts, and those whose probability is in the bound that is wanted."""
    for mean in means_in(draw.law, wanted) if wanted is not None else ():
        if (own := draw.event(mean)) is not None:
            yield own, Step(mean, "<=", partial(draw.place.require, mean <= mean))
    for general in told(draw, event):
        is_chance = general.formula is not general.subject and draw.event(general.subject) is not None
        for fact in _instances(draw, general, event, wanted) if is_chance else ():
            own, (a, b) = draw.body(fact.subject).args[0], fact.formula.args
            for formula in (a <= b, b <= a)[: 1 + (fact.formula.op == "=")]:
                if bound := solved_for(formula, fact.subject):
                    other, value = (own, bound[1]) if bound[0] else (opposite(own), tidy(1 - bound[1]))
                    yield other, Step(value, "<=", partial(_from_fact, draw, fact, other, value))


def _from_fact(draw: Draw, fact: Told, event: Term, value: Term) -> Theorem:
    link = [] if draw.chance(event) is fact.subject else [complement(draw, draw.body(fact.subject).args[0])]
    return converted(draw.place, draw.chance(event) <= value, fact.prove(draw.place), *link)


def _lies_in(draw: Draw, event: Term, *covers: Term) -> bool:
    if covers == (event,):
        return True
    found = draw.place.attempt(lambda: union_bound(draw, event, covers))
    return found is not None


@rule(rank=10)
def within_a_known_event(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    yield from (covered(draw, event, pair) for pair in _known(draw, event, wanted) if _lies_in(draw, event, pair[0]))


@rule(rank=15)
def within_the_known_events(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """All of them at once, with those about the quantities that an equation or a bound ties to this one's."""
    linked = [fact.conclusion for fact in facts_on(draw.inside, [event], reach=1)]
    parts = dict(_known(draw, conjunction([event, *filter(is_comparison, linked)]), None))
    if 1 < len(parts) < MAX_EVENTS and _lies_in(draw, event, *parts):
        yield covered(draw, event, *parts.items())


@rule(rank=70)
def outside_a_known_event(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """The known event takes its part of the bound, and what is left of this one takes the rest."""
    share = None if wanted is None else tidy(wanted / 2)
    for other, step in islice(_known(draw, event, share), 3) if len(conditions_of(event)) < 3 else ():
        if not {*conditions_of(other)} <= {*conditions_of(event)} and not _lies_in(draw, event, other):
            rest, left = both(event, opposite(other)), None if wanted is None else tidy(wanted - step.new)
            if left is None or draw.place.plausible(draw.chance(rest) <= left):
                for more in islice(upper_bounds(draw, rest, left), 4):
                    yield covered(draw, event, (other, step), (rest, more))


@rule("and", rank=30)
def of_an_intersection(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """It lies in either part, and in the event that the sum of two inequalities holds."""
    larger = [*event.args]
    if all(part.op in ("<", "<=") for part in event.args):
        (a, b), (c, d) = (part.args for part in event.args)
        total = make("<" if any(part.op == "<" for part in event.args) else "<=", 0, tidy(b - a + d - c))
        larger = [total] * (0 < len(quantities(draw, total)) < len(quantities(draw, event))) + larger
    for other in larger:
        yield from (covered(draw, event, (other, step)) for step in islice(upper_bounds(draw, other, wanted), 3))


@rule("=", rank=30)
def of_an_equation(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    a, b = event.args
    for other, method in product((a <= b, b <= a) if is_comparison(event) else (), (markov_bounds, variance_bounds)):
        for step in islice(until_stuck(draw.place, method(draw, other, wanted)), 3):
            if draw.place.plausible(draw.chance(other) <= step.new):
                yield covered(draw, event, (other, step))


def _split(draw: Draw, event: Term, parts: Sequence[Term], wanted: Term | None) -> Iterator[Step]:
    """Bounds of one kind are paired first."""
    first, second = parts
    half = None if wanted is None else tidy(wanted / 2)
    shares = wanted.args if wanted is not None and wanted.op == "+" else (half, half)
    sides = (islice(upper_bounds(draw, *pair), MOST) for pair in zip(parts, shares, strict=True))
    pairs = []
    for left, right in zip_longest(*sides):
        pairs.append((left, right))
        if left and right:
            yield covered(draw, event, (first, left), (second, right))
        elif len(pairs) == 1:
            return
    for (left, _), (_, right) in permutations(pairs, 2):
        if left and right:
            yield covered(draw, event, (first, left), (second, right))


@rule("or =>", rank=30)
def of_a_union(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    first, second = event.args
    yield from _split(draw, event, [first if event.op == "or" else opposite(first), second], wanted)


@rule("not", rank=30)
def of_a_complement(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    if (plain := opposite(event.args[0])) is not event:
        yield from (covered(draw, event, (plain, step)) for step in upper_bounds(draw, plain, wanted))


@rule("< <=", rank=40)
def of_either_side(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """A size, a square or a maximum that is large, or a minimum that is small."""
    constant, scale, quantity = draw.affine(event.args[1] - event.args[0])
    op, args, level = quantity.op, quantity.args, tidy(-constant / scale)
    if op == "min" and draw.place.prove(scale < 0):
        yield from _split(draw, event, [make(event.op, side, level) for side in args], wanted)
    elif (op in ("abs", "max") or (op == "^" and args[1] is TWO)) and draw.place.prove(ZERO < scale):
        sides, level = args if op == "max" else (args[0], -args[0]), sqrt(level) if op == "^" else level
        yield from _split(draw, event, [make(event.op, level, side) for side in sides], wanted)


def _beyond(draw: Draw, atom: Term, up: bool) -> Iterator[Term]:
    """What a fact puts on that side of the atom. Facts that lead back to it would have no end."""
    formulas = [fact.conclusion for fact in facts_on(draw.inside, [atom], reach=1)]
    for formula in filter(is_comparison, formulas):
        near, far = formula.args if up or formula.op == "=" else formula.args[::-1]
        if near is atom and not any(f is not formula and {*f.args} == {near, far} for f in formulas):
            yield far


@rule("< <=", rank=45)
def by_a_majorant(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """A random variable gives way to what it almost surely equals, or to what is further into the tail."""
    for atom in draw.random_atoms(event):
        if not (side := solved_for(event, atom)):
            continue
        for other in _beyond(draw, atom, not side[0]):
            if draw.varies(other) and not {*draw.random_atoms(other)} & {*draw.random_atoms(event)}:
                larger = replace(event, {atom: other})
                yield from (covered(draw, event, (larger, step)) for step in upper_bounds(draw, larger, wanted))


@rule(rank=20)
def by_moments(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """Their premises may be false, so instances are asked. The other rules only pass bounds on."""
    methods = (
        (_by_chernoff, markov_bounds)
        if is_exponential(event, wanted)
        else (markov_bounds, variance_bounds, _by_chernoff)
    )
    for method in methods if event.op in ("<", "<=") else [markov_bounds]:
        steps = until_stuck(draw.place, method(draw, event, wanted))
        yield from islice((step for step in steps if draw.place.plausible(draw.chance(event) <= step.new)), MOST)


def _by_chernoff(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    constant, scale, quantity = draw.affine(event.args[1] - event.args[0])
    if quantity.op not in ("abs", "max", "sup") and scale is not ZERO:
        X, a = quantity if scale is ONE else scale * quantity, tidy(-constant)
        for strict, step in chernoff_bounds(draw, X, a, event.op == "<", wanted):
            yield covered(draw, event, (a < X if strict else a <= X, step))


def lower_bounds(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    chance = draw.chance(event)

    def prove(value: Term, step: Step) -> Theorem:
        return converted(draw.place, value <= chance, proved(step), complement(draw, event))

    def inner(value: Term, smaller: Term, step: Step) -> Theorem:
        return converted(draw.place, value <= chance, proved(step), union_bound(draw, smaller, [event]))

    for smaller, step in second_moment_method(draw, event):
        yield Step(step.new, "<=", partial(inner, step.new, smaller, step))
    for step in upper_bounds(draw, opposite(event), None if wanted is None else tidy(1 - wanted)):
        yield Step(1 - step.new, "<=", partial(prove, 1 - step.new, step))


def _bounds(place: Place, term: Term, up: bool, wanted: Term | None) -> Iterator[Step]:
    law = law_of(term)
    if law is not None and (body := law.body(term)).op == "fn" and body.args[0].op == "if":
        draw = Draw.at(place, law)
        if (event := draw.event(term)) is not None and draw.varies(event):
            yield from (upper_bounds if up else lower_bounds)(draw, event, wanted)


@estimate("E mean")
def to_a_tail_bound(place: Place, term: Term, up: bool) -> Iterator[Step]:
    return islice(_bounds(place, term, up, None), MOST // 2)


@move("< <=", rank=37, effort=DIRECT)
def by_a_tail_bound(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The goal is solved for a probability, which tells what bound is wanted."""
    solved = [(atom, bound) for atom in atoms(goal) if law_of(atom) and (bound := solved_for(goal, atom))]
    for atom, (up, wanted) in sorted(solved, key=lambda pair: not pair[1][0])[:2]:
        if effort == DIRECT and wanted is ONE and any(head(part) == "given" for part in subterms([atom])):
            continue  # A statement about conditional laws that is certain is shown at each outcome.
        for step in islice(_bounds(place, atom, up, wanted), 2 * MOST):
            rest = make(goal.op, *(step.new, wanted)[:: 1 if up else -1])
            closed = place.plausible(rest) and (place.prove(rest) or place.prove(rest, effort))
            if closed and (found := place.attempt(step.prove)):
                return rearranged(place, goal, found, closed)
    return None
