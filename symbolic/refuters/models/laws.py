"""The words about weights and laws, computed from masses rather than from their definitions."""

import math
from collections import defaultdict
from collections.abc import Callable, Hashable
from functools import partial
from typing import TypeAlias

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import Term
from symbolic.kernel.types import Type
from symbolic.kernel.vocabulary import WORDS
from symbolic.refuters.models.elements import Mixture, Unclear, Value, Weights, is_tie
from symbolic.refuters.models.worlds import World

Masses: TypeAlias = dict[Hashable, float]
Pairs: TypeAlias = list[tuple[float, float]]
"""The masses that two laws give to each point."""


def support(world: World, weight: Value, type_: Type) -> Weights:
    if isinstance(weight, Weights):
        return weight
    if (found := world.base.memory.get(weight)) is None:
        found = world.base.memory[weight] = Weights({x: mass for x in world.elements(type_) if (mass := weight(x))})
    return found


def _cells(world: World, weight: Value, X: Value, type_: Type) -> dict[Hashable, Weights]:
    """The outcomes at which X takes each value."""
    if (cells := world.base.memory.get((weight, X))) is None:
        cells = defaultdict(Weights)
        for outcome, mass in support(world, weight, type_.parts[0]).items():
            cells[world.key(X(outcome), type_.parts[1])][outcome] = mass
        cells = world.base.memory[weight, X] = dict(cells)
    return cells


def points_of(law: Value) -> list[tuple[Value, float]]:
    try:
        found = law(Mixture.point)
    except TypeError:  # it is not linear
        raise Unclear from None
    if not isinstance(found, Mixture):
        raise Unclear
    return [(x, weight) for x, weight in found.parts if weight]


def _masses(world: World, law: Value, type_: Type) -> Masses:
    masses: Masses = defaultdict(float)
    for x, weight in points_of(law):
        masses[world.key(x, type_)] += weight
    return masses


def _is_distribution(types: list[Type], world: World, weight: Value) -> bool:
    masses = support(world, weight, types[0].parts[0]).values()
    return is_tie(sum(masses), 1) and min(masses) > -1e-12


def _mean(types: list[Type], world: World, weight: Value, f: Value) -> Value:
    return sum([mass * f(x) for x, mass in support(world, weight, types[0].parts[0]).items()], 0.0)


def _probability(types: list[Type], world: World, weight: Value, X: Value, x: Value) -> float:
    return sum(_cells(world, weight, X, types[1]).get(world.key(x, types[2]), {}).values(), 0.0)


def _given(types: list[Type], world: World, weight: Value, X: Value, x: Value) -> Weights:
    place = (weight, X, world.key(x, types[2]))
    if place not in world.base.memory:
        cell = _cells(world, weight, X, types[1]).get(place[2], Weights())
        share = 1 / sum(cell.values())
        world.base.memory[place] = Weights({outcome: mass * share for outcome, mass in cell.items()})
    return world.base.memory[place]  # type: ignore[no-any-return]


def _divergence(types: list[Type], world: World, weight: Value, X: Value, q: Value) -> float:
    cells = _cells(world, weight, X, types[1]).values()
    return _kl([(sum(cell.values()), q(X(next(iter(cell))))) for cell in cells])


def _joint(types: list[Type], world: World, weight: Value, kernel: Value) -> Weights:
    first, second = types[0].parts[0], types[1].parts[1].parts[0]
    rows = ((a, mass, support(world, kernel(a), second)) for a, mass in support(world, weight, first).items())
    return Weights({(a, b): mass * share for a, mass, row in rows for b, share in row.items()})


def _against_product(types: list[Type], world: World, law: Value, X: Value, Y: Value) -> Pairs:
    """The joint law and the product of its marginals, on the support of the first."""
    joint, left, right = (defaultdict[Hashable, float](float) for _ in range(3))
    outcomes = points_of(law) if types[0].parts[0].parts[:1] == types[1].parts[:1] else None
    for outcome, mass in outcomes or support(world, law, types[0].parts[0]).items():
        x, y = world.key(X(outcome), types[1].parts[1]), world.key(Y(outcome), types[2].parts[1])
        joint[x, y] += mass
        left[x] += mass
        right[y] += mass
    return [(mass, left[x] * right[y]) for (x, y), mass in joint.items()]  # type: ignore[misc, has-type]


def _side_by_side(types: list[Type], world: World, first: Value, second: Value) -> Pairs:
    p, q = (_masses(world, law, types[-1].parts[0].parts[0]) for law in (first, second))
    return [(p[x], q[x]) for x in p | q]


def _kl(pairs: Pairs) -> float:
    return sum([p * math.log(p / q) for p, q in pairs if p], 0.0)


def _are_equal(pairs: Pairs) -> bool:
    return all(is_tie(p, q) for p, q in pairs)


def _is_dominated(pairs: Pairs) -> bool:
    return all(q or not p for p, q in pairs)


def _renyi(types: list[Type], world: World, a: float, first: Value, second: Value) -> float:
    pairs = _side_by_side(types, world, first, second)
    return math.log(sum([math.pow(p, a) * math.pow(q, 1 - a) for p, q in pairs])) / (a - 1)


_OF_WEIGHTS: dict[str, Callable[..., Value]] = {
    "dist": _is_distribution,
    "E": _mean,
    "Pr": _probability,
    "given": _given,
    "KL": _divergence,
    "joint": _joint,
}
_OF_TWO_LAWS: dict[str, Callable[[Pairs], Value]] = {
    "same": _are_equal,
    "KL": _kl,
    "chi2": lambda pairs: sum([(p - q) ** 2 / q for p, q in pairs]),
    "TV": lambda pairs: sum([max(p - q, 0.0) for p, q in pairs]),
    "hellinger2": lambda pairs: sum([(math.sqrt(p) - math.sqrt(q)) ** 2 for p, q in pairs]),
    **dict.fromkeys(("dominated", "has_KL", "has_chi2"), _is_dominated),
}
_OF_TWO_VARIABLES: dict[str, Callable[[Pairs], Value]] = {"I": _kl, "indep": _are_equal, "has_I": _is_dominated}


def native(word: str, term: Term) -> Callable[..., Value] | None:
    """A function of the world and the values of the term's arguments, if there is one for this word."""
    types = [arg.type for arg in term.args]
    if term.data not in (DEFINITIONS.get(term.data.name), WORDS.get(term.data.name)):
        return None
    if term.data.name in _OF_WEIGHTS:
        return partial(_OF_WEIGHTS[word], types)
    if word in _OF_TWO_LAWS:
        return lambda *values: _OF_TWO_LAWS[word](_side_by_side(types, *values))
    if word in _OF_TWO_VARIABLES:
        return lambda *values: _OF_TWO_VARIABLES[word](_against_product(types, *values))
    if word == "has_renyi":
        return lambda *values: _renyi(types, *values) < math.inf
    return partial(_renyi, types) if word == "renyi" else None
