"""The attempts on a claim about sums, means and laws. Each is made for all spaces first, and then for finite ones."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import cached_property
from itertools import chain

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof
from symbolic.provers.moves.proving import Open, Prover
from symbolic.provers.moves.table import DIRECT, SHORT
from symbolic.provers.moves.words import plain
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.trimming import trimmed
from symbolic.refuters.models import Models
from symbolic.settling import finite_spaces, hints
from symbolic.settling.certifying import Narrowed, Offer, first_certified
from symbolic.settling.contradictions import by_denial
from symbolic.settling.reading import Reading, read
from symbolic.system.budget import Stuck, limited, remaining, tick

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

    def open_parts(self) -> list[str]:
        if self.left and self.left.goal in self.claim.domain:
            return [f"that both sides have a value, which needs {hints.goal_text(self.claim, self.left.goal)}"]
        nearest = self.prover.place.shared.nearest()
        return [hints.goal_text(self.claim, goal, place) for place, goal in nearest] or ["the relation"]

    def proofs(self, effort: int) -> Iterator[Proof]:
        if self.result and not self.claim.hypotheses:
            yield Proof("derivation", [self.result])
        if self.result:
            yield from (replace(p, steps=[*p.steps, self.result]) for p in self.models.examples(effort))


class General:
    def __init__(self, reading: Reading, lemmas: Sequence[Lemma] = ()) -> None:
        self._reading, self._lemmas = reading, lemmas
        self.own = _Form(reading.claim, lemmas)
        self.suffices: list[str] = []

    @cached_property
    def finite(self) -> _Form | None:
        narrowed = self._reading.on_finite_spaces
        return _Form(narrowed.claim, self._lemmas) if narrowed else None

    @property
    def is_derived(self) -> bool:
        return bool(self.own.result or (self.finite and self.finite.result))

    def counterexamples(self, effort: int) -> Iterator[Offer]:
        """A divergence on all spaces is a supremum, which the kernel cannot evaluate."""
        if self.is_derived:
            return
        if not finite_spaces.evaluates_better(self.own.claim):
            yield from self.own.models.counterexamples(effort)
        elif self.finite:
            yield from map(Narrowed, self.finite.models.counterexamples(effort))

    def proofs(self, effort: int) -> Iterator[Offer]:
        """A proof for finite spaces waits for one more effort on all spaces, if there is hope of that."""
        own, finite = self.own, self.finite
        if finite and finite_spaces.objection(finite.claim, "derivation"):
            finite = None
        hope = not finite or not finite_spaces.evaluates_better(own.claim)
        if hope:
            share = 1 if not finite else 2 / 3 if finite.result else 1 / 2  # a finite proof still needs its witness
            with suppress(Stuck), limited(share * remaining()):
                own.derive(effort)
            yield from own.proofs(min(effort - 1, 2))
        if finite:
            waited = finite.result or own.result or not hope
            finite.derive(effort)
            yield from map(Narrowed, finite.proofs(min(effort - 1, 2)) if waited else ())

    def contradiction(self, effort: int) -> Proof:
        """No instance of all the givens may guide this search, since one meets a `forall` only where it was tried."""
        try:
            result = Prover(self.own.claim, None, self._lemmas).contradiction(effort)
        except Open:
            result = by_denial(self.own.claim, effort)
        with limited(_TRIM_SECONDS):
            return Proof("contradiction", trimmed([result]))

    @property
    def seems_vacuous(self) -> bool:
        """Whether no small instance of the givens has been found."""
        on_finite_spaces = self.finite if finite_spaces.evaluates_better(self.own.claim) else None
        return not (on_finite_spaces or self.own).models.has_instances

    def open_parts(self) -> list[str]:
        if self.is_derived:
            return ["that some instance meets the givens"]
        forms = [form for form in (self.own, self.finite) if form and form.left]
        return forms[0].open_parts() if forms else ["the relation"]

    def try_more_givens(self) -> None:
        """Fills `suffices`, with at most one."""
        question = self._reading.question
        givens = [] if self.is_derived else [*hints.standard_givens(self.own.claim)]
        for done, given in enumerate(givens):
            tick()
            with suppress(ValueError, Stuck, Rejected), limited(remaining() / min(len(givens) - done, 3)):
                reading = read(replace(question, given=(*question.given, given)))
                if _is_new(self.own, reading.claim):
                    other = General(reading, self._lemmas)
                    checked = first_certified(reading, chain(other.proofs(DIRECT), other.proofs(SHORT))).checked
                    if checked.verdict == "proved":
                        self.suffices.append(given + ", for finite spaces" * (checked.claim.scope == "general"))
                        return


def _is_new(form: _Form, stronger: Claim) -> bool:
    """Whether the stronger claim has a hypothesis that does not routinely follow."""
    return not all(form.prover.place.prove(plain(formula)) for formula in stronger.hypotheses)
