"""The attempts to settle a claim, cheapest first, and the share of the time that each gets."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Any

from symbolic.kernel.claims import Claim, Instance, words_of
from symbolic.kernel.terms import FALSE, Term, conjunction
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof
from symbolic.language.statements import is_statement
from symbolic.provers.building import supported
from symbolic.provers.context import Context
from symbolic.provers.scalar import quantified
from symbolic.provers.scalar.auto import DEPTH, solve
from symbolic.provers.trimming import trimmed
from symbolic.refuters import points as witnesses
from symbolic.settling.certifying import Offer
from symbolic.settling.reading import LIBRARY, MOVES, WITNESSES, Reading
from symbolic.settling.shipped import copies
from symbolic.system import libraries
from symbolic.system.budget import Stuck, limited, remaining

if TYPE_CHECKING:
    from symbolic.settling.lemmas import ByLemmas

_SHALLOW, _DEEPEST = 3, DEPTH + 4
_TRIM_SECONDS = 0.3
_STEPS = "one step from the lemmas and the givens"
_EFFORTS = ("a direct proof", "a short chain of lemmas", "a long chain of lemmas", "the longest chain of lemmas")
_PLAINEST, _SMALL = 12, 300
"""How many small problems go to the kernel before the search in floats, and in all."""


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


def plan(reading: Reading) -> tuple[list[Attempt], Callable[[], dict[str, Any]]]:
    """The attempts that suit the claim, and what gives the fields of an `unknown` as they stand."""
    claim, shipped = reading.claim, [Attempt("the claims that ship", 0.5, partial(copies, reading))]
    guided = bool(reading.question.by or reading.question.facts)
    if _is_about_numbers(claim):
        search = Search(claim)
        steps = [Attempt(_STEPS, 0.3, _by_lemmas(reading).proof)] if guided and not claim.random else []
        return shipped * is_statement(reading.question.claim) + steps + search.attempts(), lambda: {
            "open": search.open_parts()
        }
    if claim.instance is not None:
        methods = ("derivation", "counterexample", "no-value")
        evaluation = Attempt("an evaluation on the problem", 1, lambda: map(Proof, methods))
        return [*shipped * (reading.question.problem is None), evaluation], dict
    lemmas, against = _by_lemmas(reading), _on_problems(claim) if reading.of_problems else []
    libraries.load(MOVES)
    from symbolic.settling.general import General

    general = General(reading, lemmas.usable)

    def counterexample(effort: int, share: float) -> Attempt:
        return Attempt("a search for a counterexample", share, partial(general.counterexamples, effort))

    def proof(effort: int, share: float) -> Attempt:
        return Attempt(_EFFORTS[effort - 1], share, partial(general.proofs, effort))

    def contradiction(effort: int, share: float) -> Attempt:
        return Attempt("a contradiction in the givens", share, partial(general.contradiction, effort))

    def early_contradiction() -> Proof:
        if not general.seems_vacuous:
            raise Needless
        return general.contradiction(2)

    first = [Attempt(_STEPS, 0.6, lemmas.proof)] * guided + shipped * (is_statement(reading.question.claim) or guided)
    attempts = [
        *first,
        *(against[:1] or [counterexample(0, 0.1)]),
        Attempt("a contradiction in the givens", 0.15, early_contradiction),
        proof(1, 0.25),
        proof(2, 0.4),
        *(against[1:2] or [counterexample(1, 0.2)]),
        *shipped * (not first),
        contradiction(2, 0.1),
        proof(3, 0.6),
        *against[2:],
        counterexample(1, 0.2) if against else counterexample(2, 0.4),
        proof(4, 0.6),
        Attempt("a proof with one more standard given", 1, general.try_more_givens),
    ]
    return attempts, lambda: {"open": (lemmas if guided else general).open_parts(), "suffices": general.suffices}


def _is_about_numbers(claim: Claim) -> bool:
    """Or about entropies of named things, and with no word that the scalar prover cannot read."""
    is_plain = words_of(claim.goal, *claim.hypotheses).isdisjoint(("sup", "mean"))
    return is_plain and claim.scope != "universal" and not claim.types and all(x.type == REAL for x in claim.variables)


def _by_lemmas(reading: Reading) -> "ByLemmas":
    libraries.load(LIBRARY, "symbolic.settling.lemmas")
    from symbolic.settling.lemmas import ByLemmas

    return ByLemmas(reading)


def _on_problems(claim: Claim) -> list[Attempt]:
    libraries.load(WITNESSES)
    from symbolic.learning.questions import question_of
    from symbolic.settling.problem_witnesses import among_small, by_plan

    if (question := question_of(claim)) is None:
        return []
    return [
        Attempt("the smallest learning problems", 0.15, partial(among_small, question, 0, _PLAINEST)),
        Attempt("a search for a learning problem", 0.4, partial(by_plan, question)),
        Attempt("more small learning problems", 0.4, partial(among_small, question, _PLAINEST, _SMALL)),
    ]


class Search:
    """For a claim about numbers and entropies. Keeps the parts of a proof from one attempt to the next."""

    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._example: Instance | None = None if claim.hypotheses else Instance()
        self._domain: Theorem | None = None
        self._derivation: Theorem | None = None
        self._exhausted = False
        """Did the last search for a proof end in its time? If not, a deeper one is of no use."""

    def attempts(self) -> list[Attempt]:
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
