"""Takes the slack out of a world. Where a given bound is loose, many a false step would look true."""

from collections.abc import Sequence

from symbolic.kernel.terms import Term
from symbolic.kernel.types import REAL
from symbolic.refuters.models.conditions import parts
from symbolic.refuters.models.elements import FAILURES
from symbolic.refuters.models.worlds import World

_HALVINGS = 7


def tightened(world: World) -> World:
    """A copy in which each constant that bounds something other than a number is nearly as sharp as it can be."""
    kinds, tight = world.kinds, world.copy()
    for x in kinds.claim.variables:
        givens = [given for given in kinds.givens if x in given.free]
        bounds = [given for given in givens if any(y.type != REAL for y in given.free)]
        if x.type == REAL and x not in kinds.integers and bounds:
            _tighten(tight, x, givens, bounds)
    return world if tight.is_rough else tight


def _tighten(world: World, x: Term, givens: Sequence[Term], bounds: Sequence[Term]) -> None:
    good = world.read((x,))
    ends = (0.0, 4 * good + 4) if _allows(world, x, good, givens) else ()
    bad = next((end for end in ends if not _allows(world, x, end, bounds)), None)
    for _ in range(0 if bad is None else _HALVINGS):
        middle = (good + bad) / 2
        good, bad = (middle, bad) if _allows(world, x, middle, givens) else (good, middle)
    world.write((x,), good)


def _allows(world: World, x: Term, value: float, givens: Sequence[Term]) -> bool:
    """A given about all real numbers is only sampled, so it allows no change."""
    world.write((x,), value)
    conditions = (each for given in givens for each in parts(given, True)(world, ()))
    try:
        return all(not condition.is_probe and condition.holds(world, env) for condition, env in conditions)
    except FAILURES:
        return False
