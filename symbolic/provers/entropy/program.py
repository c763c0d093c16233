"""The linear program: a combination of linear facts and basic inequalities that says `0 < 0`."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any, NamedTuple

from flint import fmpq

from symbolic.numerics.linear import cheapest, combination
from symbolic.provers.entropy.basic import Basic, selections, shortened
from symbolic.provers.entropy.forms import Form, sets_of
from symbolic.system.budget import Stuck

INTERIOR = 5000
"""With more columns than this, the interior point method is faster than the simplex method."""
_STRICT = "strict"


class Row(NamedTuple):
    """`0 op form`."""

    op: str
    form: Form


class Contradiction(NamedTuple):
    rows: dict[int, fmpq]
    basics: dict[Basic, fmpq]


def contradiction(rows: Sequence[Row], offers: Iterable[list[Basic]] | None = None) -> Contradiction:
    """Exact weights under which everything cancels, with a positive one on some strict row."""
    if not any(row.op == "<" for row in rows):
        raise Stuck("no fact is strict")
    sizes = [max(map(abs, row.form.values()), default=fmpq(1)) for row in rows]
    own: list[Mapping[Any, Any]] = [
        {key: c / size for key, c in row.form.items()} | ({_STRICT: 1} if row.op == "<" else {})
        for row, size in zip(rows, sizes, strict=True)
    ]
    equations = [j for j, row in enumerate(rows) if row.op == "=" and row.form]
    for basics in selections(sets_of(row.form for row in rows)) if offers is None else offers:
        columns = [*own, *(basic.form for basic in basics)]
        if used := _support(columns, equations):
            free = [j for j in equations if j in used]
            order = [*free, *sorted(used.difference(free))]
            exact = [{key: fmpq(c) for key, c in columns[j].items()} for j in order]
            weights = {order[k]: w for k, w in combination(exact, {_STRICT: fmpq(1)}, len(free)).items()}
            return Contradiction(
                {j: w / sizes[j] for j, w in weights.items() if j < len(rows)},
                shortened({basics[j - len(rows)]: w for j, w in weights.items() if j >= len(rows)}),
            )
    raise Stuck("Shannon's inequalities do not give it")


def _support(columns: Sequence[Mapping[Any, Any]], free: Sequence[int]) -> set[int]:
    """The columns that a solution of least weight uses, found in floats. Empty if there is none."""
    signed = [*((j, 1.0) for j in range(len(columns))), *((j, -1.0) for j in free)]
    places: dict[Any, int] = {_STRICT: 0}
    lines = [{places.setdefault(key, len(places)): s * float(c) for key, c in columns[j].items()} for j, s in signed]
    costs = [1.0 + j * 0.618034 % 1 / 8 for j, _ in signed]  # uneven, since ties stall the solver
    solution = minimised(costs, [(1.0, 1.0), *[(0.0, 0.0)] * (len(places) - 1)], lines, False)
    return {signed[k][0] for k, weight in enumerate(solution or ()) if weight > 1e-11}


def minimised(
    costs: list[float], limits: Sequence[tuple[float, float]], lines: Sequence[Mapping[Any, float]], by_rows: bool
) -> list[float] | None:
    """`cheapest`, with the solver's options that suit programs about entropies."""
    options = {"presolve": "off", "solver": "ipm" if len(costs) > INTERIOR else "simplex"}
    return cheapest(costs, limits, lines, by_rows, options)
