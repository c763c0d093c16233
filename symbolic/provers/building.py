"""Proofs of whole claims about numbers, for those who know where the claim holds and which way its proof goes."""

from collections.abc import Mapping
from dataclasses import replace

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import Operand, Term, as_term, conjunction
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof, at_witness, obligations
from symbolic.language.writer import Document
from symbolic.provers.context import Context
from symbolic.provers.entries import Built
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import Prover
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import Stuck


def supported(claim: Claim, proof: Proof) -> Proof:
    """The proof, trimmed, with steps for whatever evaluation alone cannot show at its witness."""
    required = claim.hypotheses if proof.method == "derivation" else obligations(claim, proof.method)
    steps: list[Theorem] = []
    for formula in (at_witness(claim, proof, formula) for formula in required):
        try:
            holds = Evaluator({}).holds(formula)
        except Rejected:
            steps.append(solve(Context(), formula))
        else:
            if not holds:
                raise Stuck(f"at the witness, {formula} is false")
    return replace(proof, steps=trimmed([*steps, *proof.steps]))


def _witness(values: Mapping[Term, Operand]) -> Instance:
    return Instance({x: as_term(value) for x, value in values.items()})


def derived(
    claim: Claim, values: Mapping[Term, Operand], *hints: Term, prover: Prover = solve, evidence: Document | None = None
) -> Built:
    """`values` meet the givens. The hints are proved in turn, then the claim's domain, and then its conclusion."""
    context = Context().assuming(*claim.hypotheses)
    for formula in (*map(expand, hints), conjunction(claim.domain)):
        context = context.add(solve(context, formula))
    context = context.add(prover(context, expand(claim.conclusion)))
    proof = Proof("derivation", [solve(context, claim.goal)], _witness(values))
    return Built(claim, supported(claim, proof), evidence or {})


def refuted(claim: Claim, values: Mapping[Term, Operand], evidence: Document | None = None) -> Built:
    return Built(claim, supported(claim, Proof("counterexample", [], _witness(values))), evidence or {})
