"""Exact nonnegative combinations. A linear program in floats picks the columns, and exact algebra finds the weights."""

from collections.abc import Mapping, Sequence
from itertools import accumulate
from typing import Any

from flint import fmpq, fmpq_mat

from symbolic.system import libraries
from symbolic.system.budget import Stuck, overdue, tick

Column = Mapping[Any, fmpq]


def cheapest(
    costs: list[float],
    limits: Sequence[tuple[float, float]],
    lines: Sequence[Mapping[Any, float]],
    by_rows: bool,
    options: Mapping[str, Any],
) -> list[float] | None:
    """The cheapest nonnegative x with each entry of A x between its limits. `lines` are the rows or columns of A."""
    libraries.load("highspy")
    import highspy

    tick()
    program = highspy.HighsLp()
    program.num_col_, program.num_row_, program.col_cost_ = len(costs), len(limits), costs
    program.col_lower_, program.col_upper_ = [0.0] * len(costs), [highspy.kHighsInf] * len(costs)
    program.row_lower_, program.row_upper_ = [lo for lo, _ in limits], [hi for _, hi in limits]
    matrix = program.a_matrix_
    matrix.format_ = highspy.MatrixFormat.kRowwise if by_rows else highspy.MatrixFormat.kColwise
    matrix.start_ = [0, *accumulate(map(len, lines))]
    matrix.index_ = [index for line in lines for index in line]
    matrix.value_ = [value for line in lines for value in line.values()]
    solver = highspy.Highs()  # type: ignore[no-untyped-call]
    for option, value in {"output_flag": False, "threads": 1, **options}.items():
        solver.setOptionValue(option, value)
    solver.cbSimplexInterrupt.subscribe(_stop_if_overdue)
    solver.cbIpmInterrupt.subscribe(_stop_if_overdue)
    solver.passModel(program)
    if solver.run() == highspy.HighsStatus.kError:
        # HiGHS refuses to run if this thread has used it with another number of threads. 0 accepts that number.
        solver.setOptionValue("threads", 0)
        if solver.run() == highspy.HighsStatus.kError:
            raise Stuck("the solver of linear programs failed")
    if solver.getModelStatus() == highspy.HighsModelStatus.kInterrupt:
        tick()
    is_solved = solver.getModelStatus() == highspy.HighsModelStatus.kOptimal
    return list(solver.getSolution().col_value) if is_solved else None


def _stop_if_overdue(event: Any) -> None:
    event.data_in.user_interrupt = overdue()


def combination(columns: Sequence[Column], target: Column, free: int = 0) -> dict[int, fmpq]:
    """Weights, by column, that give the target. They are nonnegative, except for the first `free` columns."""
    rows = {key: row for row, key in enumerate(dict.fromkeys(k for column in (target, *columns) for k in column))}
    if not columns:
        raise Stuck("there is nothing to combine")
    signed = [*((j, 1) for j in range(len(columns))), *((j, -1) for j in range(free))]
    scales = [max(map(abs, column.values()), default=fmpq(1)) for column in columns]
    lines = [{rows[key]: sign * float(c / scales[j]) for key, c in columns[j].items()} for j, sign in signed]
    size = max(map(abs, target.values()), default=fmpq(1))
    values = [float(target.get(key, fmpq(0)) / size) for key in rows]
    solution = cheapest([1.0] * len(signed), [(value, value) for value in values], lines, False, {})
    if solution is None:
        raise Stuck("no combination gives the target")
    used = sorted({j for (j, _), weight in zip(signed, solution, strict=True) if weight > 1e-12})
    weights = exactly([columns[j] for j in used], target)
    if any(weight < 0 and j >= free for j, weight in zip(used, weights, strict=True)):
        raise Stuck("the combination is not nonnegative when it is made exact")
    return {j: weight for j, weight in zip(used, weights, strict=True) if weight}


def exactly(columns: Sequence[Column], target: Column) -> list[fmpq]:
    keys = list(dict.fromkeys(key for column in (target, *columns) for key in column))
    entries = [column.get(key, 0) for key in keys for column in (*columns, target)]
    reduced, rank = fmpq_mat(len(keys), len(columns) + 1, entries).rref()
    weights, pivot = [fmpq(0)] * len(columns), 0
    for row in range(rank):
        while reduced[row, pivot] == 0:
            pivot += 1
        if pivot == len(columns):
            raise Stuck("the combination is not exact")
        weights[pivot] = reduced[row, len(columns)]
    return weights
