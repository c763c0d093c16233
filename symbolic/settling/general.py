"""The attempts on a claim about sums, means and laws. Each is made for all spaces first, and then for finite ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property

from symbolic.kernel.claims import Claim
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof
from symbolic.provers.moves.proving import Open, Prover
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.trimming import trimmed
from symbolic.refuters.models import Models
from symbolic.settling import finite_spaces
from symbolic.settling.certifying import Narrowed, Offer
from symbolic.settling.reading import Reading
from symbolic.system.budget import Stuck, limited, remaining

_TRIM_SECONDS = 0.3


class _Form:
    """One reading of the claim, and what has been found about it."""

    def __init__(self, claim: Claim, lemmas: Sequence[Lemma]) -> None:
        self.claim, self._lemmas = claim, lemmas
        self.result: Theorem | None = None
        self.left: Open | None = None

    @cached_property
    def models(self) -> Models:
        return Models(self.claim)

    @cached_property
    def prover(self) -> Prover:
        return Prover(self.claim, self.models.plausible, self._lemmas)

    def derive(self, effort: int) -> None:
        try:
            result = self.result or self.prover.derivation(effort)
        except Open as error:
            self.left = error
        else:
            with limited(_TRIM_SECONDS):
                (self.result,) = [self.result] if self.result else trimmed([result])

    def proofs(self, effort: int) -> Iterator[Proof]:
        if self.result and not self.claim.hypotheses:
            yield Proof("derivation", [self.result])
        elif self.result:
            yield from (replace(p, steps=[*p.steps, self.result]) for p in self.models.examples(effort))


class General:
    def __init__(self, reading: Reading, lemmas: Sequence[Lemma] = ()) -> None:
        self._reading, self._lemmas = reading, lemmas
        self.own = _Form(reading.claim, lemmas)

    @cached_property
    def finite(self) -> _Form | None:
        return (narrowed := self._reading.on_finite_spaces) and _Form(narrowed.claim, self._lemmas)

    @property
    def is_derived(self) -> bool:
        return bool(self.own.result or (self.finite and self.finite.result))

    def counterexamples(self, effort: int) -> Iterator[Offer]:
        """A divergence on all spaces is a supremum, which the kernel cannot evaluate."""
        if self.is_derived:
            return
        if not finite_spaces.evaluates_better(self.own.claim):
            with suppress(Stuck), limited(remaining() / (2 if self.finite and effort else 1)):
                yield from self.own.models.counterexamples(effort)
            if not effort:
                return
        if self.finite:
            yield from map(Narrowed, self.finite.models.counterexamples(effort))

    def proofs(self, effort: int) -> Iterator[Offer]:
        """A proof for finite spaces waits for one more effort on all spaces, if there is hope of that."""
        own, finite = self.own, self.finite
        if finite and finite_spaces.objection(finite.claim, "derivation"):
            finite = None
        hope = not finite or not finite_spaces.evaluates_better(own.claim)
        if hope:
            with suppress(Stuck), limited(remaining() / (2 if finite and not finite.result else 1)):
                own.derive(effort)
            yield from own.proofs(min(effort - 1, 2))
        if finite:
            waited = finite.result or own.result or not hope
            finite.derive(effort)
            yield from map(Narrowed, finite.proofs(min(effort - 1, 2)) if waited else ())

    def contradiction(self, effort: int) -> Proof:
        result = self.own.prover.contradiction(effort)
        with limited(_TRIM_SECONDS):
            return Proof("contradiction", trimmed([result]))

    def open_parts(self) -> list[str]:
        return ["that some instance meets the givens"] if self.own.result else ["the relation"]
