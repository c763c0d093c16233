"""The attempts to settle a claim, cheapest first, and the share of the time that each gets."""

from collections.abc import Callable, Iterable
from functools import partial
from typing import TYPE_CHECKING, Any

from symbolic.kernel.claims import Claim, words_of
from symbolic.kernel.terms import subterms
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof
from symbolic.language.statements import is_statement
from symbolic.settling.attempts import Attempt, Needless, Search
from symbolic.settling.certifying import Offer
from symbolic.settling.reading import LIBRARY, MOVES, WITNESSES, Reading
from symbolic.settling.shipped import copies
from symbolic.system import libraries

if TYPE_CHECKING:
    from symbolic.settling.lemmas import ByLemmas

_STEPS = "one step from the lemmas and the givens"
_EFFORTS = ("a direct proof", "a short chain of lemmas", "a long chain of lemmas", "the longest chain of lemmas")
_PLAINEST, _SMALL = 12, 300
"""How many small problems go to the kernel before the search in floats, and in all."""
Plan = tuple[list[Attempt], Callable[[], dict[str, Any]]]
"""The attempts, and what gives the fields of an `unknown` as they stand."""


def plan(reading: Reading) -> Plan:
    claim, shipped = reading.claim, [Attempt("the claims that ship", 0.5, partial(copies, reading))]
    guided = bool(reading.question.by or reading.question.facts)
    if _is_about_numbers(claim):
        search = Search(claim)
        steps = [Attempt(_STEPS, 0.3, _by_lemmas(reading).proof)] if guided and not claim.random else []
        has_sums = any(part.op in ("series", "product") for part in subterms([claim.goal]))
        own = search.attempts([Attempt(_EFFORTS[1], 0.5, partial(_by_moves, reading))] * has_sums)
        return shipped * is_statement(reading.question.claim) + steps + own, lambda: {"open": search.open_parts()}
    if claim.instance is not None:
        methods = ("derivation", "counterexample", "no-value")
        evaluation = Attempt("an evaluation on the problem", 1, lambda: map(Proof, methods))
        return [*shipped * (reading.question.problem is None), evaluation], dict
    return _in_general(reading, shipped, guided)


def _in_general(reading: Reading, shipped: list[Attempt], guided: bool) -> Plan:
    lemmas, against = _by_lemmas(reading), _on_problems(reading.claim) if reading.of_problems else []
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


def _by_moves(reading: Reading) -> Iterable[Offer]:
    """For a sum of formulas that the scalar prover's own methods leave open."""
    libraries.load(MOVES)
    from symbolic.settling.general import General

    return General(reading).proofs(2)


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
