"""One way to settle a claim, and those for a claim about numbers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass
from functools import partial

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import FALSE, Term, conjunction
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof
from symbolic.provers.building import supported
from symbolic.provers.context import Context
from symbolic.provers.scalar import quantified
from symbolic.provers.scalar.auto import DEPTH, solve
from symbolic.provers.trimming import trimmed
from symbolic.refuters import points as witnesses
from symbolic.settling.certifying import Offer
from symbolic.system import libraries
from symbolic.system.budget import Stuck, limited, remaining

_SHALLOW, _DEEPEST = 3, DEPTH + 4
_TRIM_SECONDS = 0.3


class Needless(Stuck):
    """What this attempt looks for has been found, or ruled out."""


@dataclass(frozen=True)
class Attempt:
    name: str
    share: float
    """Of the time that is left when it starts."""
    run: Callable[[], Proof | Iterable[Offer] | None]
    """Gives None if it found only a part of a proof. Of several, the first that the kernel accepts counts."""


def _solve(context: Context, formula: Term, depth: int) -> Theorem:
    is_quantified = any(fact.op == "forall" for fact in context.facts)
    return quantified.solve(context, formula) if is_quantified else solve(context, formula, depth)


class Search:
    """For a claim about numbers and entropies. Keeps the parts of a proof from one attempt to the next."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._example: Instance | None = None if claim.hypotheses else Instance()
        self._domain: Theorem | None = None
        self._derivation: Theorem | None = None
        self._exhausted = False
        """Did the last search for a proof end in its time? If not, a deeper one is of no use."""

    def attempts(self, others: Sequence[Attempt] = ()) -> list[Attempt]:
        """The others come after the first search for a proof."""
        if self.claim.random:
            return [Attempt("information inequalities and distributions", 1, self._information)]
        if self.claim.large is not None:
            return [Attempt("thresholds and growth rates", 1, self._eventually)]

        def counterexample(effort: int, share: float) -> Attempt:
            return Attempt("a search for a counterexample", share, partial(self._counterexample, effort))

        def example(effort: int, share: float) -> Attempt:
            return Attempt("a search for a point that meets the givens", share, partial(self._find_example, effort))

        def contradiction(depth: int, share: float) -> Attempt:
            return Attempt("a contradiction in the givens", share, partial(self._contradiction, depth))

        def proof(depth: int, share: float) -> Attempt:
            return Attempt(f"a proof of depth {depth}", share, partial(self._prove, depth))

        return [
            counterexample(0, 0.05),
            example(0, 0.05),
            contradiction(_SHALLOW, 0.05),
            proof(_SHALLOW, 0.15),
            *others,
            counterexample(1, 0.12),
            example(1, 0.15),
            contradiction(DEPTH, 0.25),
            proof(DEPTH, 0.8),
            example(2, 0.5),
            proof(_DEEPEST, 0.6),
            counterexample(2, 1),
            contradiction(_DEEPEST, 0.5),
            example(2, 1),
        ]

    def open_parts(self) -> list[str]:
        if self.claim.random or self.claim.large is not None:
            return ["the relation"]
        missing = {
            "that both sides have a value": bool(self.claim.domain) and self._domain is None,
            "the relation": self._derivation is None,
            "that some point meets the givens": self._example is None,
        }
        return [part for part, is_open in missing.items() if is_open]

    def _information(self) -> Proof:
        libraries.load("symbolic.settling.information")
        from symbolic.settling import information

        return information.settle(self.claim)

    def _eventually(self) -> Proof:
        libraries.load("symbolic.settling.eventually")
        from symbolic.settling import eventually

        return eventually.settle(self.claim)

    def _givens(self) -> Context:
        return Context().assuming(*self.claim.hypotheses)

    def _counterexample(self, effort: int) -> Proof:
        if self._derivation is not None:
            raise Needless
        return witnesses.counterexample(self.claim, effort)

    def _find_example(self, effort: int) -> Proof | None:
        if self._example is not None:
            raise Needless
        self._example = witnesses.example(self.claim, effort)
        return self._whole()

    def _contradiction(self, depth: int) -> Proof:
        if self._example is not None:
            raise Needless
        result = _solve(self._givens(), FALSE, depth)
        with limited(_TRIM_SECONDS):
            return Proof("contradiction", trimmed([result]))

    def _prove(self, depth: int) -> Proof | None:
        if self._derivation is not None or (depth > DEPTH and not self._exhausted):
            raise Needless
        try:
            context = self._givens()
            self._domain = self._domain or _solve(context, conjunction(self.claim.domain), depth)
            self._derivation = _solve(context.add(self._domain), self.claim.goal, depth)
        finally:
            self._exhausted = remaining() > 0
        return self._whole()

    def _whole(self) -> Proof | None:
        if self._derivation is None or self._example is None:
            return None
        with limited(_TRIM_SECONDS):
            steps = trimmed([self._derivation])
        example, self._example = self._example, None  # if the kernel cannot confirm this point, look for another
        proof = supported(self.claim, Proof("derivation", [], example))
        self._example = example
        return Proof("derivation", [*proof.steps, *steps], example if self.claim.hypotheses else None)
