"""Noisy channels, wired so that the givens about independence and functional dependence hold by construction."""

from collections.abc import Sequence

import numpy as np
from numpy.random import Generator

from symbolic.provers.entropy.forms import Form, sets_of
from symbolic.refuters.tables.families import biased, digits
from symbolic.refuters.tables.tables import Array, Tables

MAX_NOISES = 6


def _vanish(equations: Sequence[Form], edges: Array) -> bool:
    """A Gaussian network with generic coefficients has just the independences that its graph forces."""
    mixing = np.linalg.inv(np.eye(len(edges)) - edges)
    sets = sets_of(equations)
    inside = (np.array(sets, np.int64)[:, None] >> np.arange(len(edges)) & 1).astype(bool)
    minors = np.where(inside[:, :, None] & inside[:, None, :], mixing @ mixing.T, np.eye(len(edges)))
    entropy: dict[object, float] = dict(zip(sets, np.linalg.slogdet(minors)[1], strict=True))
    return all(abs(sum(float(c) * entropy[s] for s, c in form.items())) < 1e-9 for form in equations)


def networks(rng: Generator, count: int, variables: int, equations: Sequence[Form]) -> Tables:
    """One graph with as many edges as the equations allow. Each variable is a function of its parents and a bit."""
    edges = np.zeros((variables, variables))
    independences = [form for form in equations if _vanish([form], edges)]
    arguments: dict[int, int] = {}
    for sets in (sets_of([form]) for form in equations if len(form) == 2):
        if sets[0] & sets[1] == sets[0]:
            arguments |= {v: sets[0] for v in range(variables) if (sets[1] - sets[0]) >> v & 1}
    order = sorted(range(variables), key=lambda v: rng.random() + 0.7 * (v in arguments))
    pairs = [(child, parent) for k, child in enumerate(order) for parent in order[:k]]
    for child, parent in (pairs[k] for k in rng.permutation(len(pairs))):
        if arguments.get(child, -1) >> parent & 1:
            edges[child, parent] = rng.uniform(0.5, 1)
            edges[child, parent] *= _vanish(independences, edges)
    noisy = sorted((v for v in order if v not in arguments), key=lambda v: edges[v].any())[:MAX_NOISES]
    noises = dict(zip(noisy, digits(2, len(noisy)), strict=True))
    values = np.zeros((count, variables, 2 ** len(noisy)), np.int64)
    for v in order:
        inputs = [values[:, parent] for parent in np.flatnonzero(edges[v])] + ([noises[v]] if v in noises else [])
        code, total = np.zeros_like(values[:, v]), np.zeros_like(values[:, v])
        for source in inputs:
            used = source * (rng.random((count, 1)) < 0.7)
            code, total = (code * 4 + used) % 61, total + used
        table = np.take_along_axis(rng.integers(0, 2, (count, 61)), code, 1)
        values[:, v] = np.choose(rng.integers(0, 4, (count, 1)), [total % 2, total % 2, table, code])
    weights = biased(rng, count, len(noisy))
    weights[: count // 3] = 1
    return Tables(values, weights)
