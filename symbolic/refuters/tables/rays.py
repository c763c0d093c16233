"""Linear codes made to order: the linear program gives ranks that break the claim, and vectors are chosen to fit."""

from collections.abc import Iterator, Mapping, Sequence
from fractions import Fraction
from math import lcm
from typing import Any

import numpy as np
from numpy.random import Generator

from symbolic.provers.entropy.basic import elemental
from symbolic.provers.entropy.program import Row, minimised
from symbolic.refuters.tables.families import digits
from symbolic.refuters.tables.tables import Array, Tables
from symbolic.system.budget import tick

MAX_VARIABLES = 9
MAX_VECTORS = 4096
TRIES = 6


def fitted(rng: Generator, variables: int, rows: Sequence[Row]) -> Iterator[Tables]:
    """Codes whose entropies are a multiple of a vertex that meets these homogeneous rows."""
    ranks = _vertex(rng, variables, rows) if variables <= MAX_VARIABLES else None
    if ranks is None:
        return
    for prime in (2, 3, 5, 7):
        for _ in range(TRIES if prime ** int(ranks[-1]) <= MAX_VECTORS else 0):
            if (values := _represented(rng, ranks, prime)) is not None:
                yield Tables.uniform(values[None])
                return


def _vertex(rng: Generator, variables: int, rows: Sequence[Row]) -> Array | None:
    """Whole numbers, by set."""
    basics = elemental(tuple(1 << v for v in range(variables)))
    forms: list[Mapping[Any, Any]] = [*(row.form for row in rows), *(basic.form for basic in basics)]
    ops = [*(row.op for row in rows), *["<="] * len(basics)]
    size = 2**variables
    costs = rng.random(size) ** 4 / size
    costs[-1] = 1
    limits = [(float(op == "<"), 0 if op == "=" else np.inf) for op in ops]
    solution = minimised(costs.tolist(), limits, [{key: float(c) for key, c in form.items()} for form in forms], True)
    if solution is None or solution[-1] <= 0:
        return None
    shares = [Fraction(value / solution[-1]).limit_denominator(16) for value in solution]
    scale = lcm(*(share.denominator for share in shares))
    return np.array([int(share * scale) for share in shares]) if scale <= 16 else None


def _represented(rng: Generator, ranks: Array, prime: int) -> Array | None:
    """Vector by vector, each within as many spans of earlier variables as the ranks allow."""
    variables, vectors = len(ranks).bit_length() - 1, digits(prime, int(ranks[-1]))
    places = prime ** np.arange(len(vectors))
    values = np.zeros((variables, vectors.shape[1]), np.int64)
    sets, spans = np.zeros(1, np.int64), np.eye(1, vectors.shape[1], dtype=bool)
    for v in sorted(range(variables), key=lambda v: rng.random()):
        grown, missing = spans.copy(), ranks[sets | 1 << v] - ranks[sets]
        for left in range(ranks[1 << v], 0, -1):
            tick()
            allowed = grown[missing == 0].all(0) & ~grown[missing == left].any(0)
            if not allowed.any():
                return None
            chosen = np.argmax(np.where(allowed, grown.sum(0) + rng.random(len(allowed)), -1))
            missing = missing - ~grown[:, chosen]
            shifted = places @ ((vectors + vectors[:, [chosen]]) % prime)
            for _ in range(prime - 1):
                grown |= grown[:, shifted]
            values[v] = values[v] * prime + vectors[:, chosen] @ vectors % prime
        sets, spans = np.concatenate([sets, sets | 1 << v]), np.vstack([spans, grown])
    return values
