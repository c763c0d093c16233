"""The terms that a binder stands for, and the positions that a subset holds."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from itertools import combinations, permutations
from math import comb, inf
from typing import TypeAlias

from flint import arb

from symbolic.kernel.terms import FALSE, TRUE, Term, negation, num, opened
from symbolic.kernel.types import BOOL, Type
from symbolic.language.probability import SUBSET, N, literal, number, position
from symbolic.learning.engines.shapes import EVERYWHERE, Shape, constant, value_of
from symbolic.learning.engines.work import MAX_TERMS
from symbolic.learning.values import Skipped

Whole: TypeAlias = Callable[[Term, str], int]
"""Evaluates a limit, a size or a condition, and is told what to call it."""
FOLDS = {"prod": ("*", 1), "product": ("*", 1), "forall": ("min", 1), "sup": ("max", 0)}
"""The operator that joins the terms of each binder that is not a sum, and the value if there are none.

A `sup` always has some.
"""
SUM = ("+", 0)
_Values: TypeAlias = tuple[int, ...]


def brief(whole: int) -> str:
    return str(whole) if abs(whole) < 10**18 else arb(whole).str(3, radius=False)


@dataclass(frozen=True)
class Terms:
    """The terms of a binder. `count` is infinite when it is too large to matter."""

    count: float
    _function: Term
    _ends: Sequence[_Values]
    _each: Callable[[], Iterable[_Values]]

    def ends(self) -> Iterator[Term]:
        """The first and the last, which stand for all in an estimate."""
        return (_at(self._function, values) for values in self._ends)

    def __iter__(self) -> Iterator[Term]:
        if self.count > MAX_TERMS:
            raise Skipped(f"a sum has more than {MAX_TERMS:,} terms")
        return (_at(self._function, values) for values in self._each())


def terms(binder: Shape, sizes: Mapping[Type, int], whole: Whole) -> Terms:
    op, (function, *rest), n = binder.op, binder.args, sizes[N]
    domain = function.type.parts[0]
    each: Callable[[], Iterable[_Values]]
    ends: list[_Values]
    if op == "pairs":
        count, ends, each = n * (n - 1), [(1, 2), (n, n - 1)], lambda: permutations(range(1, n + 1), 2)
    elif op == "subsets":
        m = whole(rest[0], "the size of a subset")
        if not 0 <= m <= n:
            raise Skipped(f"there is no subset of size {brief(m)}, since n is {n}")
        count, low = comb(n, m) if min(m, n - m) < 64 else 2**64, (1 << m) - 1
        ends, each = [(low,), (low << n - m,)], lambda: ((sum(1 << i for i in u),) for u in combinations(range(n), m))
    else:
        if op in ("series", "product"):
            first, last = (whole(limit, "a limit") for limit in rest)
        else:
            first = int(domain == N)
            last = first + (2 if domain == BOOL else sizes[domain]) - 1
        count, ends, each = max(0, last - first + 1), [(first,), (last,)], lambda: zip(range(first, last + 1))
    if op == "sup" and opened(rest[0])[1] is not TRUE and count <= MAX_TERMS:
        met = [values for values in each() if whole(_at(rest[0], values), "the condition of `sup` or `inf`")]
        if not met:
            raise Skipped("undefined: no value meets the condition of `sup` or `inf`")
        count, ends, each = len(met), [met[0], met[-1]], lambda: met
    return Terms(count if count < 2**64 else inf, function, ends[:count], each)


@lru_cache(maxsize=2**12)
def _at(function: Term, values: _Values) -> Term:
    return function(*(_member(function.type.parts[0], value) for value in values))


def _member(domain: Type, value: int) -> Term:
    return (TRUE if value else FALSE) if domain == BOOL else constant(domain, value) if domain.finite else num(value)


def is_symmetric(binder: Shape) -> bool:
    """Whether this is a sum over positions, whose terms differ only by a permutation of the examples.

    A term cannot tell positions apart, unless it names one or reads one as a number.
    """
    function = binder.args[0]
    if binder.op not in ("sum", "pairs", "subsets") or function.type.parts[0] not in (N, SUBSET):
        return False
    return not any(x in (number, position) or x.type in (N, SUBSET) for x in function.free)


def bits_of(where: Term, n: int, whole: Whole) -> int:
    """A bit for each position that a position or a subset stands for."""
    if where.type == N:
        return 1 << place(whole(where, "an index"), n)
    if where is EVERYWHERE:
        return (1 << n) - 1
    if (bits := value_of(where)) is not None:
        return bits
    i, member = opened(where)
    if member.op == "not" and member.args[0].op == "@" and member is negation((inner := member.args[0].args[0])(i)):
        return bits_of(inner, n, whole) ^ (1 << n) - 1
    if n > MAX_TERMS:
        raise Skipped(f"a list has more than {MAX_TERMS:,} positions to choose from")
    return sum(whole(where(literal(k + 1)), "a list of positions") << k for k in range(n))


def place(index: int, n: int) -> int:
    """From 0."""
    if not 1 <= index <= n:
        raise Skipped(f"the index {brief(index)} is outside 1 to n, since n is {n}")
    return index - 1
