"""Estimates of work, as named pieces, so that a piece which is needed twice is counted once."""

from collections.abc import Hashable, Sequence
from math import inf
from typing import TypeAlias

SLOW_STEPS = {"optimum": 0.1, "kl_inverse": 0.005}
"""Seconds for one value."""
MAX_TERMS = 200_000
Work: TypeAlias = dict[Hashable, tuple[float, str]]
"""The seconds and the method of each piece. `|` joins two estimates."""


def seconds(work: Work) -> float:
    return sum(piece for piece, _ in work.values())


def repeated(key: Hashable, count: float, ends: Sequence[Work]) -> Work:
    """The work for `count` terms, from that for the first and the last. What both need, all are taken to share."""
    if count <= len(ends):
        return {name: piece for end in ends for name, piece in end.items()}
    work = {name: piece for name, piece in ends[0].items() if name in ends[-1]}
    own = max(({name: piece for name, piece in end.items() if name not in work} for end in ends), key=seconds)
    for method in {method for _, method in own.values()}:
        each = sum(piece for piece, used in own.values() if used == method)
        work[key, method] = (count * each if count <= MAX_TERMS else inf, method)
    return work
