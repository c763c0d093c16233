"""Tells the provers which formulas are not worth an attempt."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from itertools import islice

from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import Term, conjuncts, subterms
from symbolic.kernel.types import REAL
from symbolic.refuters.models.conditions import parts
from symbolic.refuters.models.elements import FAILURES, Value, is_discrete
from symbolic.refuters.models.floats import value, word_of
from symbolic.refuters.models.kinds import Kinds
from symbolic.refuters.models.repair import repaired
from symbolic.refuters.models.spaces import new_world
from symbolic.refuters.models.tightening import tightened
from symbolic.refuters.models.worlds import Style, World

_STYLES = (Style("uneven", 3, 2), Style("simple", 2, 2), Style("uneven", 2, 3), Style("simple", 3, 3))
_WIDE = (Style("uneven", 6, 2), Style("simple", 2, 2), Style("uneven", 5, 3), Style("simple", 5, 3))
"""Given a condition, two or three outcomes leave little to vary."""
_WORLDS, _DRAWS, _SCENES, _TRIES = 14, 60, 28, 250
_OUTCOMES = 200
"""In all the worlds together."""
_WORK = 6000
"""No further world is asked about a formula after this many means and comparisons, each counted by its outcomes."""
_REALS = (1.0, 2.0, 0.0, 3.0, 0.375, -1.0, 4.0, -0.625, 1.75)


class Oracle:
    def __init__(self, kinds: Kinds) -> None:
        self._known = set(kinds.claim.variables)
        found, conclusion = [*islice(_worlds(kinds), _WORLDS)], expand(kinds.claim.conclusion)
        self.has_instances = bool(found)
        self._worlds = [world for world in found if not _fails(world, conclusion)]
        """If the claim is true, any other meets a given about all real numbers only at the points that were tried."""
        self._scenes: dict[tuple[tuple[Term, ...], tuple[Term, ...]], list[World]] = {}

    def plausible(self, points: Sequence[Term], assumed: Sequence[Term], formula: Term) -> bool:
        used = formula.free.union(*(fact.free for fact in assumed))
        if not used <= self._known.union(points):
            return True
        place = tuple(x for x in points if x in used), tuple(assumed)
        if place not in self._scenes:
            self._scenes[place] = self._find_scenes(*place)
        work, formula = 0, expand(formula)
        for scene in self._scenes[place]:
            before = scene.base.work
            if _fails(scene, formula):
                return False
            if (work := work + (scene.base.work - before) * _weight(scene)) > _WORK:
                break
        return True

    def _find_scenes(self, points: Sequence[Term], assumed: Sequence[Term]) -> list[World]:
        """Worlds with values for the points that meet the assumptions: a few from each."""
        facts = [part for fact in assumed for part in conjuncts(expand(fact))]
        each = _SCENES // max(len(self._worlds), 1) + (len(points) > 1)
        scenes: list[World] = []
        work = 0
        for world in self._worlds:
            before = world.work
            scenes += islice(_extended(world, points, facts, world.work + _TRIES), each)
            if (work := work + (world.work - before) * _weight(world)) > 4 * _WORK and scenes:
                break
        return scenes


def _worlds(kinds: Kinds) -> Iterator[World]:
    outcomes = found = 0
    words = {word_of(term) for term in subterms([*kinds.givens, expand(kinds.claim.conclusion)])}
    is_built = "N" in kinds.claim.types or any(word.startswith(("indep", "iid", "same")) for word in words)
    styles = _WIDE if "given" in words and not is_built else _STYLES
    for seed in range(_DRAWS):
        drawn = new_world(kinds, styles[(seed + seed // 4) % len(styles)], seed)
        if seed > _DRAWS // 2 and found > 3:
            return
        if world := repaired(drawn):
            with suppress(*FAILURES):
                world = tightened(world) if seed % 3 < 2 else world
                found += 1
                outcomes += _weight(world)
                yield world
            if outcomes > _OUTCOMES:
                return


def _weight(world: World) -> int:
    """About how many outcomes it has."""
    if "N" in world.kinds.claim.types:
        return int(5 ** world.size("N"))
    return len(world.space.weights) if world.kinds.outcome else 1


def _fails(world: World, formula: Term) -> bool:
    try:
        return any(part.fails_clearly(world, env) for part, env in islice(parts(formula)(world, ()), _WORK // 8))
    except FAILURES:
        return False


def _extended(world: World, points: Sequence[Term], facts: list[Term], limit: int) -> Iterator[World]:
    """No more values are tried once the world's work reaches the limit."""
    ready = [fact for fact in facts if fact.free.isdisjoint(points)]
    try:
        if not all(condition.holds(world, env) for fact in ready for condition, env in parts(fact, True)(world, ())):
            return
        if not points:
            yield world
            return
        (x, *later), rest = points, [fact for fact in facts if not fact.free.isdisjoint(points)]
        for candidate in _candidates(world, x, later, rest):
            world.spend()
            if world.base.work > limit:
                return
            scene = world if candidate is None else world.at(x, candidate)
            yield from islice(_extended(scene, later, rest, limit), 2)
    except FAILURES:
        return


def _candidates(world: World, x: Term, later: Sequence[Term], facts: list[Term]) -> list[Value]:
    """None stands for a value that the world draws."""
    if x.type != REAL and not is_discrete(x.type):
        return [None]
    found = [*(_REALS if x.type == REAL else world.elements(x.type))]
    world.random(x).shuffle(found)
    for fact in facts:
        if fact.op == "=" and x in fact.args and x.type == REAL:
            other = fact.args[fact.args[0] is x]
            found = [value(other, world)] if other.free.isdisjoint([x, *later]) else found
    return found
