"""Short ways to state and prove a step that is about real numbers only."""

from collections.abc import Mapping, Sequence

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.logic import logic
from symbolic.kernel.terms import Operand, Term, implies, num, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import both
from symbolic.language.reading import read_claim
from symbolic.language.writer import Document
from symbolic.provers.building import derived, supported
from symbolic.provers.entries import Built
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import Prover, abstracted


def step(
    conclusion: Term,
    given: Sequence[Term],
    values: Mapping[Term, Operand],
    prover: Prover = solve,
    evidence: Document | None = None,
) -> Built:
    """The claim's variables are the keys of `values`, which meet the givens."""
    return derived(Claim(conclusion, tuple(values), tuple(given)), values, prover=prover, evidence=evidence)


def plain_step(conclusion: str, given: Sequence[str], **values: int | str) -> Built:
    """A claim as `prove` reads it, for the prover to settle. Its variables are the keys of `values`."""
    claim, point = read_claim(conclusion, given), {var(name): num(fmpq(value)) for name, value in values.items()}
    return step(claim.conclusion, claim.given, point)


def concluded(
    claim: Claim,
    values: Mapping[Term, Term],
    parts: Sequence[Theorem],
    evidence: Document,
    at_witness: Sequence[Theorem] = (),
) -> Built:
    """`parts` prove the domain and the conclusion. If `at_witness` is given, evaluation must show the rest there."""
    proof = Proof("derivation", [*at_witness, logic(claim.goal, parts)], Instance(values))
    return Built(claim, proof if at_witness else supported(claim, proof), evidence)


def exactly_when(left: Term, right: Term) -> Term:
    return both(implies(left, right), implies(right, left))


def regardless(facts: Sequence[Theorem], goal: Term, *hidden: Term) -> Theorem:
    """Prove the goal from these facts alone, whatever numbers the hidden terms stand for."""
    return abstracted(facts, goal, {term: var(f"hidden{k}") for k, term in enumerate(hidden)}, solve)
