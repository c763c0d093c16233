"""Rough estimates of the kernel's work on a formula that names no quantity."""

from functools import lru_cache
from math import comb

from symbolic.kernel.terms import Term
from symbolic.language.probability import SUBSET, H, Z, uses_supersample
from symbolic.learning.engines.shapes import BINDERS, EVERYWHERE, PLACED, Shape, inside, shape
from symbolic.learning.problems.learners import Gibbs
from symbolic.learning.problems.problem import Problem


def estimate(problem: Problem, term: Term) -> int:
    """Some units an outcome, each time that the kernel goes through them."""
    n, symbols = problem.n, len(problem.p)
    draws = int((2 * symbols**2 if uses_supersample(term) else symbols) ** n)
    per_outcome = 20 if isinstance(problem.learner, Gibbs) else 1
    return draws * problem.hypothesis_count * per_outcome * (4 + _passes(term, n, symbols, problem.hypothesis_count))


@lru_cache(maxsize=2**12)
def _passes(term: Term, n: int, symbols: int, hypotheses: int) -> int:
    found = shape(term)
    inner = sum(_passes(part, n, symbols, hypotheses) for part in inside(found))
    if found.op not in BINDERS:
        return inner + {"E": 1, "I": 4, "KL": 4}.get(found.op, 0)
    if found.op in ("subsets", "pairs"):
        return inner * (_subsets(found, n) if found.op == "subsets" else n * (n - 1))
    return inner * {Z: symbols, H: hypotheses}.get(found.args[0].type.parts[0], n)


@lru_cache(maxsize=2**12)
def restrictions(term: Term, n: int) -> int:
    """How often a sample is cut down to a subset of its positions, each of which the kernel writes out as a table."""
    found = shape(term)
    own = found.op in PLACED and found.args[0].type == SUBSET and found.args[0] is not EVERYWHERE
    inner = own + sum(restrictions(part, n) for part in inside(found))
    return inner * _subsets(found, n) if found.op == "subsets" else inner


def _subsets(binder: Shape, n: int) -> int:
    size = binder.args[1]
    return comb(n, int(size.data.floor()) if size.op == "num" and size.data >= 0 else n // 2)
