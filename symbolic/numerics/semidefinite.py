"""Exact sums of squares. A semidefinite program in floats is rounded, and projected onto the exact equations.

Where the inequality is tight, every solution is singular and rounding breaks it. Then the squares are restricted to
the range of the solution, which is a rational subspace in the usual cases, and the program is solved again.
"""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from fractions import Fraction
from typing import Any

from flint import fmpq, fmpq_mat

from symbolic.numerics.linear import Column, exactly
from symbolic.numerics.polynomials import Poly
from symbolic.system import libraries
from symbolic.system.budget import Stuck, overdue, tick

MAX_PROGRAMS = 8
NEGLIGIBLE = (1e-3, 1e-6)
"""Eigenvalues below these may stand for zero. The last is tried first."""
_TOTAL = "total"


@dataclass(frozen=True)
class Block:
    """`factor` times a sum of squares of combinations of `basis`. The weights of the `counted` blocks add up to 1."""

    label: int
    factor: Poly
    basis: tuple[Poly, ...]
    counted: bool = False

    @property
    def places(self) -> list[tuple[int, int]]:
        return [(i, j) for j in range(len(self.basis)) for i in range(j + 1)]

    def columns(self) -> Iterator[Column]:
        for i, j in self.places:
            column = _column(self.factor * self.basis[i] * self.basis[j] * (1 if i == j else 2))
            yield {**column, _TOTAL: fmpq(1)} if self.counted else column


Square = tuple[int, fmpq, Poly]
"""A block's label, a positive weight, and what is squared."""


def _column(poly: Poly) -> Column:
    return dict(poly.terms())


def vanishing(blocks: Sequence[Block], free: Sequence[Poly], most: int) -> tuple[list[Square], list[fmpq]]:
    """Squares, and weights for the free polynomials, that add up to zero. The program has at most `most` unknowns."""
    loose = [_column(poly) for poly in free]
    todo = [blocks]
    for _ in range(MAX_PROGRAMS):
        if not todo:
            break
        blocks, columns = _pruned(todo.pop(), loose)
        if len(columns) > most or not any(block.counted for block in blocks):
            continue
        columns += loose
        with suppress(Stuck):
            matrix, values = _solved(blocks, columns)
            pairs = list(zip(blocks, _matrices(blocks, values), strict=True))
            faces = [[_restricted(block, gram, small) for block, gram in pairs] for small in NEGLIGIBLE]
            todo += [face for face, finer in zip(faces, [*faces[1:], blocks], strict=True) if face != finer]
            for exact in _rounded(columns, matrix, values, (8, 18, 34) if faces[-1] == blocks else (30,)):
                parts = [_squares(block, gram) for block, gram in zip(blocks, _matrices(blocks, exact), strict=True)]
                if all(part is not None for part in parts):
                    return [square for part in parts for square in part or ()], exact[len(columns) - len(loose) :]
    raise Stuck("no exact sum of squares was found")


def _pruned(blocks: Sequence[Block], loose: list[Column]) -> tuple[list[Block], list[Column]]:
    """A monomial that only squares give, all with one sign, shows that those squares are absent."""
    entries = [
        (b, *place, column)
        for b, block in enumerate(blocks)
        for place, column in zip(block.places, block.columns(), strict=True)
    ]
    anyhow = {_TOTAL, *(key for column in loose for key in column)}
    while True:
        tick()
        signs: dict[Any, set[int]] = {}
        for _, i, j, column in entries:
            for key, c in column.items():
                signs.setdefault(key, set()).add(0 if i != j or key in anyhow else 1 if c > 0 else -1)
        forced = {key for key, found in signs.items() if len(found) == 1 and 0 not in found}
        absent = {(b, i) for b, i, _, column in entries if not forced.isdisjoint(column)}
        if not absent:
            break
        entries = [entry for entry in entries if not {(entry[0], entry[1]), (entry[0], entry[2])} & absent]
    left = {(b, i) for b, i, _, _ in entries}
    kept = [replace(k, basis=tuple(p for i, p in enumerate(k.basis) if (b, i) in left)) for b, k in enumerate(blocks)]
    return [block for block in kept if block.basis], [column for *_, column in entries]


def _solved(blocks: Sequence[Block], columns: list[Column]) -> tuple[Any, Any]:
    """The equations in floats, and a solution of them from the relative interior."""
    libraries.load("clarabel", "scipy.sparse")
    import clarabel
    import numpy as np
    from scipy import sparse

    tick()
    rows = {key: row for row, key in enumerate(dict.fromkeys([_TOTAL, *(k for column in columns for k in column)]))}
    matrix = np.zeros((len(rows), len(columns)))
    for j, column in enumerate(columns):
        matrix[[rows[key] for key in column], j] = [float(c) for c in column.values()]
    if not np.isfinite(matrix).all():
        raise Stuck("a coefficient is too large for floats")
    scales = [-1.0 if i == j else -(2**0.5) for block in blocks for i, j in block.places]
    cones = [clarabel.PSDTriangleConeT(len(b.basis)) if b.basis[1:] else clarabel.NonnegativeConeT(1) for b in blocks]
    constraints = sparse.vstack([sparse.csc_matrix(matrix), sparse.diags(scales, shape=(len(scales), len(columns)))])
    settings = clarabel.DefaultSettings()
    settings.verbose, settings.max_iter, settings.max_threads = False, 60, 1
    settings.tol_feas = settings.tol_gap_abs = settings.tol_gap_rel = 1e-11
    settings.chordal_decomposition_enable = False
    solver = clarabel.DefaultSolver(
        sparse.csc_matrix((len(columns), len(columns))),
        np.zeros(len(columns)),
        constraints.tocsc(),
        np.eye(1, constraints.shape[0])[0],
        [clarabel.ZeroConeT(len(rows)), *cones],
        settings,
    )
    solver.set_termination_callback(lambda _: overdue())
    solution = solver.solve()
    values = np.array(solution.x)
    if "Infeasible" in str(solution.status) or not abs(matrix @ values - np.eye(1, len(rows))[0]).max() < 1e-6:
        raise Stuck("the semidefinite program has no solution")
    return matrix, values


def _matrices(blocks: Sequence[Block], values: Sequence[Any]) -> Iterator[list[list[Any]]]:
    stream = iter(values)
    for block in blocks:
        entries, size = {place: next(stream) for place in block.places}, len(block.basis)
        yield [[entries[min(i, j), max(i, j)] for j in range(size)] for i in range(size)]


def _rounded(columns: list[Column], matrix: Any, values: Any, precisions: Sequence[int]) -> Iterator[list[fmpq]]:
    """Exact solutions near the floats: a well-conditioned set of columns makes up for the rounding."""
    libraries.load("scipy.linalg")
    from scipy.linalg import qr

    triangle, order = qr(matrix, mode="r", pivoting=True)
    chosen = [int(j) for j, size in zip(order, abs(triangle.diagonal()), strict=False) if size > 1e-11]
    for bits in precisions:
        tick()
        exact = [fmpq(round(float(value) * 2**bits), 2**bits) for value in values]
        for j in chosen:
            exact[j] = fmpq(0)
        target: dict[Any, fmpq] = {_TOTAL: fmpq(1)}
        for weight, column in zip(exact, columns, strict=True):
            for key, c in column.items() if weight else ():
                target[key] = target.get(key, 0) - weight * c
        for j, weight in zip(chosen, exactly([columns[j] for j in chosen], target), strict=True):
            exact[j] = weight
        yield exact


def _squares(block: Block, gram: list[list[fmpq]]) -> list[Square] | None:
    """By symmetric elimination. None if the matrix is not positive semidefinite."""
    size, found = len(gram), []
    rest = fmpq_mat(gram)
    for k in range(size):
        pivot, row = rest[k, k], [rest[k, j] for j in range(size)]
        if pivot < 0 or (pivot == 0 and any(row)):
            return None
        if pivot > 0:
            root = sum((c / pivot * poly for c, poly in zip(row, block.basis, strict=True)), start=0 * block.factor)
            found.append((block.label, pivot, root))
            rest -= fmpq_mat(size, 1, row) * fmpq_mat(1, size, row) / pivot
    return found


def _simplest(value: float, error: float) -> fmpq:
    near = (Fraction(value).limit_denominator(2**bits) for bits in range(40))
    found = next(fraction for fraction in near if abs(fraction - value) <= error)
    return fmpq(found.numerator, found.denominator)


def _restricted(block: Block, gram: list[list[float]], negligible: float) -> Block:
    """The block with a rational basis for the range of the matrix."""
    libraries.load("scipy.linalg")
    import numpy as np
    from scipy.linalg import qr

    sizes, vectors = np.linalg.eigh(np.array(gram))
    large = sizes > negligible * max(1.0, sizes[-1] / 100)
    if large.all():
        return block
    if not large.any():
        return replace(block, basis=())
    span = vectors[:, large].T
    pivots = qr(span, mode="r", pivoting=True)[1][: len(span)]
    error = min(2 * negligible**0.5, max(1e-6, 10 * (abs(sizes[~large]).max() / sizes[large][0]) ** 0.5))
    rows = np.linalg.solve(span[:, pivots], span)
    combined = ((_simplest(float(c), error) * p for c, p in zip(row, block.basis, strict=True)) for row in rows)
    return replace(block, basis=tuple(sum(parts, start=0 * block.factor) for parts in combined))
