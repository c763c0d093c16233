"""A formula as the comparisons that must all hold in a world, each with a measure of how nearly it does."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import lru_cache
from typing import TypeAlias

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import ONE, ZERO, Term, make
from symbolic.kernel.types import REAL, Type
from symbolic.refuters.models import laws
from symbolic.refuters.models.elements import FAILURES, is_discrete
from symbolic.refuters.models.floats import Code, Env, Points, compiled, word_of
from symbolic.refuters.models.reals import OPERATORS
from symbolic.refuters.models.shapes import Shape
from symbolic.refuters.models.worlds import World

_EXCESS: dict[str, Callable[[Shape], float]] = {
    "convex": lambda shape: -min(shape.curvatures()),
    "concave": lambda shape: max(shape.curvatures()),
    "is_increasing": lambda shape: -min(shape.slopes()),
    "lipschitz": Shape.steepness,
}
"""A closed form has the property if this is at most 0, or at most the word's constant."""
_OPENED = (*_EXCESS, "subgaussian", "indep_", "iid_")
"""How the words start whose definitions are split further."""


@dataclass(frozen=True, eq=False)
class Condition:
    """A comparison of numbers. Any other formula is `0 <= 1` where it is true, and `0 <= -1` where it is false."""

    formula: Term
    relation: str
    left: Code
    right: Code
    is_probe: bool = False
    """Whether it is under a quantifier over the reals, whose far points may overflow."""

    def holds(self, world: World, env: Env) -> bool:
        try:
            return bool(OPERATORS[self.relation](self.left(world, env), self.right(world, env)))
        except FAILURES as error:
            return self.is_probe and isinstance(error, OverflowError)

    def fails_clearly(self, world: World, env: Env) -> bool:
        world.spend()
        a, b = self.left(world, env), self.right(world, env)
        if self.relation == "<" and a == b:
            return not world.base.is_rough
        excess = abs(a - b) if self.relation == "=" else a - b
        return bool(excess > (1e-3 if world.base.is_rough else 1e-6) * (1 + abs(a) + abs(b)))


Parts: TypeAlias = Callable[[World, Env], Iterator[tuple[Condition, Env]]]


def event_of(term: Term) -> Term | None:
    """The condition in `Pr(C)`, with the outcome as one more bound variable."""
    if word_of(term) not in ("mean", "E") or term.args[-1].op != "fn" or not is_discrete(_domain(term)):
        return None
    body = term.args[-1].args[0]
    return body.args[0] if is_indicator(body) else None


def _domain(mean: Term) -> Type:
    return mean.args[-1].type.parts[0]


@lru_cache(maxsize=2**14)
def parts(formula: Term, given: bool = False, depth: int = 0) -> Parts:
    """Of an expanded formula. `depth` counts the quantifiers above it whose points are only a sample.

    A formula that is `given` may be replaced by a stronger one, which is easier to prove of an instance.
    """
    op, args, word = formula.op, formula.args, word_of(formula)
    if op == "and":
        return _both(parts(args[0], given, depth), parts(args[1], given, depth))
    if op == "=>":
        is_shared = args[0].loose & ~args[1].loose & 1 and args[1].op in ("forall", "and")
        guard, rest = compiled(args[0]), _as_a_whole(args[1]) if is_shared else parts(args[1], given, depth)
        guard = _true_if_unclear(guard) if given else guard
        return lambda world, env: rest(world, env) if guard(world, env) else iter(())
    if op == "forall" and args[0].op == "fn":
        points = Points(args[0], False)
        inner = parts(args[0].args[0], given, depth + (not points.is_complete and not points.is_integer))
        return _at_each(lambda world, env: points(world, env, depth), inner)
    if op == "=" and args[1] is ONE and (event := event_of(args[0])) is not None:
        return _at_each(outcomes_of(args[0]), parts(event, given, depth))
    if given and word == "subgaussian":
        return _single(_by_its_range(formula))
    if op == "def" and word.startswith(_OPENED):
        spelled = parts(expand(unfolded(formula)), given, depth)
        return _by_its_shape(formula, spelled) if word.startswith(tuple(_EXCESS)) else spelled
    if op == "=" and args[0].type.parts[1:] == (REAL,) and args[0].type.name == "->":
        return _coordinates(formula)
    if op == "not" and args[0].op in ("<", "<="):
        return parts(make("<" if args[0].op == "<=" else "<=", *args[0].args[::-1]), given, depth)
    if op in ("<", "<=", "=") and args[0].type == REAL:
        return _single(Condition(formula, op, compiled(args[0]), compiled(args[1]), depth > 0))
    return _as_a_whole(formula)


def _true_if_unclear(guard: Code) -> Code:
    def run(world: World, env: Env) -> bool:
        try:
            return bool(guard(world, env))
        except FAILURES:
            return True

    return run


def _as_a_whole(formula: Term) -> Parts:
    truth = compiled(formula)
    return _single(Condition(formula, "<=", lambda *_: 0.0, lambda world, env: 1.0 if truth(world, env) else -1.0))


def _single(condition: Condition) -> Parts:
    return lambda _, env: iter([(condition, env)])


def _both(first: Parts, second: Parts) -> Parts:
    def run(world: World, env: Env) -> Iterator[tuple[Condition, Env]]:
        yield from first(world, env)
        yield from second(world, env)

    return run


def _at_each(points: Code, inner: Parts) -> Parts:
    return lambda world, env: (part for x in points(world, env) for part in inner(world, (x, *env)))


def outcomes_of(mean: Term) -> Code:
    """Code for the weights under which a mean is taken."""
    type_ = _domain(mean)
    if mean.op == "mean":
        return lambda world, _: world.measure(type_)
    weight = compiled(mean.args[0])
    return lambda world, env: laws.support(world, weight(world, env), type_)


def _coordinates(formula: Term) -> Parts:
    """Of an equation between vectors."""
    (u, v), axes = map(compiled, formula.args), formula.args[0].type.parts[0]
    equal = Condition(formula, "=", lambda w, env: u(w, env[1:])(env[0]), lambda w, env: v(w, env[1:])(env[0]))
    return _at_each(lambda world, _: world.elements(axes), _single(equal))


def _by_its_shape(formula: Term, otherwise: Parts) -> Parts:
    function, limit = map(compiled, (*formula.args, ZERO)[:2])
    excess = next(_EXCESS[word] for word in _EXCESS if word_of(formula).startswith(word))
    exactly = _single(Condition(formula, "<=", lambda world, env: excess(function(world, env)), limit))
    return lambda world, env: (exactly if isinstance(function(world, env), Shape) else otherwise)(world, env)


def _by_its_range(formula: Term) -> Condition:
    """By Hoeffding's lemma, half the range of a variable is a subgaussian constant."""
    *weight, function, constant = formula.args
    outcomes = outcomes_of(DEFINITIONS["E"](*weight, function) if weight else make("mean", function))
    f, s = compiled(function), compiled(constant)

    def half_range(world: World, env: Env) -> float:
        values = [*map(f(world, env), outcomes(world, env))]
        return float(max(values) - min(values)) / 2

    return Condition(formula, "<=", half_range, lambda world, env: abs(s(world, env)))
