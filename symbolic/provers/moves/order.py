"""Carries a comparison of two arguments to one of the values of an operation on numbers."""

from collections.abc import Iterator
from functools import cache

from symbolic.kernel.logic import assume, generalize, use
from symbolic.kernel.terms import ONE, ZERO, Term, make, rebuild, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import reals
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import Slope, monotone
from symbolic.provers.scalar.auto import prove
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import unlimited

_low, _high, _other = reals("a b c")
_UP, _DOWN = (True, ()), (False, ())
_Ways = list[tuple[bool, tuple[Term, ...]]]
_FACTOR: _Ways = [(True, (ZERO <= _other,)), (False, (_other <= ZERO,))]
_RULES: dict[tuple[str, int], _Ways] = {
    **{(op, k): [_UP] for op in ("+", "min", "max") for k in (0, 1)},
    ("-", 0): [_UP],
    ("-", 1): [_DOWN],
    ("neg", 0): [_DOWN],
    ("exp", 0): [_UP],
    ("*", 0): _FACTOR,
    ("*", 1): _FACTOR,
    ("/", 0): [(True, (ZERO < _other,)), (False, (_other < ZERO,))],
    ("/", 1): [(False, (ZERO <= _other, ZERO < _low)), (True, (_other <= ZERO, ZERO < _low))],
    ("sqrt", 0): [(True, (ZERO <= _low,))],
    ("log", 0): [(True, (ZERO < _low,))],
    ("abs", 0): [(True, (ZERO <= _low,)), (False, (_high <= ZERO,))],
    ("^", 0): [(True, (ZERO < _other, ZERO <= _low)), (False, (_other < ZERO, ZERO < _low))],
    ("^", 1): [(True, (ONE <= _other,)), (False, (ZERO < _other, _other <= ONE))],
}
"""For each operator and argument: whether the value rises with it, and on what conditions."""


@cache
def _rule(op: str, k: int, arity: int, rises: bool, conditions: tuple[Term, ...]) -> Theorem:
    values = [make(op, *(x if j == k else _other for j in range(arity))) for x in (_low, _high)]
    premises = (_low <= _high, *conditions)
    with unlimited():
        (theorem,) = trimmed([prove(make("<=", *values[:: 1 if rises else -1]), map(assume, premises))])
    return generalize(_low, generalize(_high, generalize(_other, discharged(theorem, *premises))))


def slopes(place: Place, term: Term, k: int) -> Iterator[Slope]:
    """The way that the term moves with this argument, if the sign of its other argument is routine."""
    yield from filter(None, (rule(place, term, k) for rule in monotone.of(term)))
    other = term.args[1 - k] if len(term.args) == 2 else ZERO
    for rises, conditions in _RULES.get((term.op, k), ()):
        at_once = [c for c in conditions if c.free == {_other}]
        later = [c for c in conditions if c not in at_once]
        if all(place.prove(_at(c, term.args[k], term.args[k], other)) for c in at_once) and all(
            place.plausible(_at(c, term.args[k], term.args[k], other)) for c in later
        ):

            def carry(fact: Theorem, rises: bool = rises, conditions: tuple[Term, ...] = conditions) -> Theorem:
                values = (*fact.conclusion.args, other)
                facts = [
                    place.prove(goal) or place.knowing(fact).require(goal)
                    for goal in (_at(c, *values) for c in conditions)
                ]
                return use(_rule(term.op, k, len(term.args), rises, conditions), values, [fact, *facts])

            yield Slope(rises, carry)
            return


def _at(condition: Term, *values: Term) -> Term:
    return replace(condition, dict(zip((_low, _high, _other), values, strict=True)))


def with_argument(term: Term, k: int, new: Term) -> Term:
    return rebuild(term, [*term.args[:k], new, *term.args[k + 1 :]])
