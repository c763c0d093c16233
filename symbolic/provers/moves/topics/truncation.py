"""The mean of a bounded quantity from a tail: it is bounded apart on an event and off it."""

from collections.abc import Callable, Iterator
from functools import partial

from symbolic.kernel.terms import ONE, Term, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import indicator
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.chances import Draw, deduced, law_of, opposite
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.told import told
from symbolic.provers.moves.topics.unions import at_any_outcome
from symbolic.provers.steps.arithmetic import atoms

MOST = 3


def _events(draw: Draw, body: Term) -> list[Term]:
    """Those about the body's quantities of whose probabilities a fact speaks."""
    facts = (fact for fact in told(draw, body) if fact.parameter is None and fact.formula is not fact.subject)
    return [*dict.fromkeys(event for fact in facts if (event := draw.event(fact.subject)) is not None)]


def _end(draw: Draw, body: Term, event: Term, up: bool) -> Term | None:
    """The body's bound where the event holds. The event's own word on it comes first."""
    places = (at_any_outcome(draw).assuming(event), draw.inside.assuming(event))
    ends = (extent(draw._replace(place=place, inside=place), body)[up] for place in places)
    return next((end for end in ends if end is not None), None)


def _bounds(draw: Draw, body: Term, up: bool) -> Iterator[tuple[Term, Callable[[], Theorem]]]:
    """On the mean of the body, each with the way to prove it up to algebra."""
    sign = ONE if up else -ONE
    for event in _events(draw, body)[:MOST]:
        on, off = (_end(draw, body, side, up) for side in (event, opposite(event)))
        if on is not None and off is not None and on is not off:
            parts = [(sign * off, ONE), (sign * (on - off), indicator(event)), (-sign, body)]
            yield off + (on - off) * draw.chance(event), partial(draw.averaged, parts, draw.inside.require)


@move("< <=", rank=39, effort=DIRECT)
def on_and_off_an_event(place: Place, goal: Term, effort: int) -> Theorem | None:
    for mean in atoms(goal):
        if (law := law_of(mean)) is None or (draw := Draw.at(place, law)).event(mean) is not None:
            continue
        for value, prove in _bounds(draw, draw.body(mean), mean in atoms(goal.args[0])):
            if place.plausible(replace(goal, {mean: value})):
                return deduced(place, goal, prove())
    return None
