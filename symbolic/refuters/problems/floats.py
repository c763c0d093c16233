"""Evaluates a relation in floats on many problems at once. This guides the search, and decides nothing.

A problem counts as undefined if any part of the relation is undefined or infinite at an outcome of positive
probability.
"""

from dataclasses import fields
from functools import cache, cached_property
from math import inf, log2

import numpy as np

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import ZERO, Term, implies, replace, subterms
from symbolic.language.probability import H, N, Z, prior
from symbolic.learning.engines.shapes import BINDERS, OVER_REALS, walk
from symbolic.learning.values import Skipped
from symbolic.refuters.problems.batch import Batch, Sides, Sparse
from symbolic.refuters.problems.program import Needs, Program, Shared
from symbolic.refuters.problems.steps import OutOfReach, Overflow, premise_and_conclusion

MAX_BYTES = 700 * 2**20
"""The most that one evaluation may need."""
_KEPT_BYTES = 64 * 2**20
"""How much is remembered about the shapes other than the latest."""
_CHUNK_ENTRIES, _CHUNK_BYTES = 2**16, 64 * 2**20
"""Problems are taken together until the largest array or the memory reaches this."""
_STEP_WORK = 1500
_MOST_N, _MOST_LOSSES = 256, 400
"""The greatest `least_n`, and the largest table of losses for a relation that goes through its rows or columns."""
_INFORMATIONS = (DEFINITIONS["I"], DEFINITIONS["KL"])


def _informations(term: Term) -> list[Term]:
    return [part for part in subterms([term]) if part.op == "def" and part.data in _INFORMATIONS]


@cache
def _keep_freed_memory() -> None:
    """Once it has freed a block this large, glibc reuses smaller ones instead of asking the system for fresh pages."""
    np.empty(31 * 2**20, dtype=np.uint8)


class Compiled:
    """`relation` names no quantity, and may be `givens => conclusion`. Raises `Skipped` if it cannot be evaluated."""

    def __init__(self, relation: Term) -> None:
        _keep_freed_memory()
        self.relation = relation
        self.uses_prior = prior in relation.free
        self.uses_information = bool(_informations(premise_and_conclusion(relation)[1]))
        if any(found.op in OVER_REALS for found in walk(relation)):
            raise Skipped(
                "the kernel cannot check a `sup` or `inf` over the reals, or kl_inverse; "
                "make the parameter free, with a given such as `lam > 0`, or type `kl(p, q) <= c`"
            )
        domains = {found.args[0].type.parts[0] for found in walk(relation) if found.op in BINDERS}
        self._uses_sizes = not domains.isdisjoint((Z, H))
        self.overflows: set[int] = set()
        """Each n that was asked for, and at which floats cannot hold a constant."""
        self._programs: dict[tuple[int, ...], Program | Skipped] = {}
        self._known_needs: dict[tuple[int, int, int, int | None], Needs] = {}
        self._shared: dict[tuple[int, int, int], Shared] = {}

    @cached_property
    def without_information(self) -> "Compiled":
        """With every information and divergence set to 0."""
        premise, conclusion = premise_and_conclusion(self.relation)
        return Compiled(implies(premise, replace(conclusion, dict.fromkeys(_informations(conclusion), ZERO))))

    @cached_property
    def least_n(self) -> int:
        """The fewest examples with which it has a meaning: 2 for `Z[2]`, `Z[n - 1]` or the given `n > 1`."""
        for n in range(1, _MOST_N + 1):
            if isinstance(self._compiled(n, 2, 2), Program | OutOfReach):
                return n
        return 1

    def cost(self, n: int, symbols: int, hypotheses: int, outcomes: int | None = None) -> float:
        """The work for one problem, in units of roughly 10 ns. It is infinite if `sides` would refuse.

        For a sparse problem, `outcomes` is the length of its lists.
        """
        try:
            return self._needs(n, symbols, hypotheses, outcomes).effort
        except Skipped:
            return inf

    def overhead(self, n: int, symbols: int, hypotheses: int) -> float:
        """The work of a call of `sides` that does not grow with the problems. Raises `Skipped` as `memory` does."""
        return _STEP_WORK * len(self._program(n, symbols, hypotheses))

    def memory(self, n: int, symbols: int, hypotheses: int, outcomes: int | None = None) -> int:
        """Bytes at the peak of `sides`, beside the problems themselves. Raises `Skipped` if the cost is infinite."""
        needed = self._needs(n, symbols, hypotheses, outcomes).memory
        return max(needed, _CHUNK_BYTES) if outcomes is None else needed

    def sides(self, problems: Batch | Sparse) -> Sides:
        """Raises `Skipped` if the problems are too large, or the relation has no meaning at their n."""
        if isinstance(problems, Sparse):
            self._needs(*problems.shape, len(problems.sample))
            return self._program(*problems.shape).sides(problems, None)
        needs, program = self._needs(*problems.shape, None), self._program(*problems.shape)
        if not len(problems):
            none, no = np.zeros(0), np.zeros(0, dtype=np.bool_)
            return Sides(none, none, none, none, no, no, none)
        shared = self._shared_by(problems)
        size = max(1, min(max(16, _CHUNK_ENTRIES // needs.largest), _CHUNK_BYTES // needs.memory))
        parts = [program.sides(problems[start : start + size], shared) for start in range(0, len(problems), size)]
        if len(parts) == 1:
            return parts[0]
        return Sides(*(np.concatenate([getattr(part, field.name) for part in parts]) for field in fields(Sides)))

    def _compiled(self, n: int, symbols: int, hypotheses: int) -> Program | Skipped:
        key = (n, symbols, hypotheses) if self._uses_sizes else (n,)
        if key not in self._programs:
            try:
                if self._uses_sizes and symbols * hypotheses > _MOST_LOSSES:
                    raise OutOfReach("too large: it goes through too many hypotheses or examples")
                self._programs[key] = Program(self.relation, {N: n, Z: symbols, H: hypotheses})
            except Skipped as reason:
                self._programs[key] = type(reason)(reason.reason)  # without the traceback, which holds the steps
                self.overflows |= {n} if isinstance(reason, Overflow) else set()
        return self._programs[key]

    def _program(self, n: int, symbols: int, hypotheses: int) -> Program:
        if isinstance(program := self._compiled(n, symbols, hypotheses), Skipped):
            raise Skipped(program.reason)
        return program

    def _needs(self, n: int, symbols: int, hypotheses: int, outcomes: int | None) -> Needs:
        key = n, symbols, hypotheses, outcomes
        if n * log2(max(symbols, 2)) > 62:
            raise Skipped("too large: there are too many samples to number")
        if key not in self._known_needs:
            self._known_needs[key] = self._program(n, symbols, hypotheses).needs(symbols, hypotheses, outcomes)
        if self._known_needs[key].memory > MAX_BYTES:
            raise Skipped(f"too large: one such problem needs more than {MAX_BYTES >> 20} MB")
        return self._known_needs[key]

    def _shared_by(self, batch: Batch) -> Shared:
        found = self._shared.pop(batch.shape, None)
        if found is None:
            while sum(self._needs(*shape, None).memory for shape in self._shared) > _KEPT_BYTES:
                del self._shared[next(iter(self._shared))]
            found = self._program(*batch.shape).shared(batch)
        self._shared[batch.shape] = found
        return found
