"""Means, informations and laws within each group of a space's outcomes. Each function gives one result a group."""

from collections import Counter
from collections.abc import Callable, Hashable, Iterable, Iterator, Sequence
from typing import Any, TypeVar

from flint import fmpq

from symbolic.learning.engines.arithmetic import Arithmetic, checked
from symbolic.learning.engines.laws import Law, relative_entropy
from symbolic.learning.engines.listing.columns import Codes, Column, Groups, runs
from symbolic.learning.engines.listing.outcomes import Space
from symbolic.learning.engines.logarithms import sum_of_logs
from symbolic.learning.values import ZERO, Number, Value

_Result = TypeVar("_Result")


def _ratio(a: Any, b: Any) -> Number:
    return fmpq(a, b) if isinstance(a, int) and isinstance(b, int) else a / b


def _once(function: Callable[[Any], _Result], keys: Iterable[Hashable], exact: bool) -> list[_Result]:
    """Equal keys share one result. Keys that hold balls cannot be compared."""
    if not exact:
        return [function(key) for key in keys]
    known: dict[Hashable, _Result] = {}
    return [known[key] if key in known else known.setdefault(key, function(key)) for key in keys]


def _cells(space: Space, given: Groups, codes: Codes) -> Iterator[tuple[tuple[int, ...], tuple[Any, ...]]]:
    cells = Groups.by([given.codes, codes], space.size)
    outcomes, masses = codes[cells.members].tolist(), cells.sums(space.masses).tolist()
    return ((tuple(outcomes[run]), tuple(masses[run])) for run in runs(given.codes[cells.members]))


def _law(cell: tuple[Sequence[int], Sequence[Any]]) -> Law:
    outcomes, masses = cell
    whole = sum(masses)
    return {x: _ratio(mass, whole) if len(masses) > 1 else fmpq(1) for x, mass in zip(outcomes, masses, strict=True)}


def laws(space: Space, given: Groups, codes: Codes) -> list[Law]:
    return _once(_law, _cells(space, given, codes), space.exact)


def means(space: Space, given: Groups, column: Column, arithmetic: Arithmetic) -> list[Value]:
    def mean(cell: tuple[Sequence[int], Sequence[Any]]) -> Value:
        values: list[Value] = [column.values[code] for code in cell[0]]
        return values[0] if len(values) == 1 else arithmetic.weighted(list(_law(cell).values()), values)

    return _once(mean, _cells(space, given, column.codes), space.exact)


def divergence(masses: Sequence[tuple[Number, Number]], arithmetic: Arithmetic) -> Value:
    """The sum of p log(p/q) over pairs of masses, where p is positive."""
    if arithmetic.cancels and all(isinstance(p, fmpq) and isinstance(q, fmpq) and q for p, q in masses):
        return sum_of_logs((p, p / q) for p, q in masses)
    return checked(relative_entropy(masses))


def informations(space: Space, given: Groups, a: Codes, b: Codes, arithmetic: Arithmetic) -> list[Value]:
    cells = Groups.by([given.codes, a, b], space.size)
    group, joint = given.codes[cells.members], cells.sums(space.masses)
    first, second = (Groups.by([group, side[cells.members]], len(group)) for side in (a, b))
    products = (first.sums(joint)[first.codes] * second.sums(joint)[second.codes]).tolist()
    masses = joint.tolist()

    def summary(run: slice) -> Hashable:
        if any(side.codes[run].min() == side.codes[run].max() for side in (first, second)):
            return ()
        pairs = zip(masses[run], products[run], strict=True)
        return frozenset(Counter(pairs).items()) if space.exact else tuple((pair, 1) for pair in pairs)

    def information(counted: Iterable[tuple[tuple[Any, Any], int]]) -> Value:
        if not counted:
            return ZERO
        whole = sum(p * count for (p, _), count in counted)
        pairs = [(_ratio(p * count, whole), _ratio(q * count, whole * whole)) for (p, q), count in counted]
        return divergence(pairs, arithmetic)

    return _once(information, map(summary, runs(group)), space.exact)
