"""The proved steps that the kernel needs at an instance, where evaluation leaves a statement about all real numbers."""

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.values import Undecided
from symbolic.kernel.verdicts import Proof, at_witness, evaluator_at, obligations
from symbolic.provers.trimming import trimmed
from symbolic.refuters.models import closing
from symbolic.system.budget import Stuck, limited, tick

_SECONDS = 1.5
_WORK = 4_000_000


def supported(claim: Claim, method: str, instance: Instance) -> Proof | None:
    """None unless all that the method asks for holds there."""
    proof, steps = Proof(method, [], instance), list[Theorem]()
    try:
        required = claim.hypotheses if method == "derivation" else obligations(claim, method)
        left = [at_witness(claim, proof, formula) for formula in dict.fromkeys(required)]
        while left := _undecided(claim, instance, left, steps):
            with limited(_SECONDS):
                steps.append(closing.proved(left[0]))
            left = left[1:]
    except (Rejected, Stuck):
        tick()
        return None
    return Proof(method, trimmed(steps), instance)


def _undecided(claim: Claim, instance: Instance, formulas: list[Term], steps: list[Theorem]) -> list[Term]:
    """What is to be proved next, and the formulas that are then still open. Raises `Rejected` if one is false."""
    proved = [step.conclusion for step in steps]
    evaluator = evaluator_at(claim, instance, proved) if claim.types else Evaluator({}, proved)
    needed, left = list[Term](), list[Term]()
    for formula in (formula for formula in formulas if formula not in proved):
        try:
            with metered(_WORK):
                holds = evaluator.holds(formula)
        except Undecided as error:
            if (error.formula is None and claim.types) or error.formula in proved:
                raise
            needed.append(formula if error.formula is None else error.formula)
            left.append(formula)
        else:
            if not holds:
                raise Rejected("a formula is false at the instance")
    return [*needed[:1], *left]
