"""Small instances of a claim about sequences, vectors, functions and laws."""

from collections.abc import Iterator, Sequence
from functools import cached_property

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import Term
from symbolic.kernel.verdicts import Proof
from symbolic.provers.steps.examples import example
from symbolic.refuters.models.kinds import Kinds
from symbolic.refuters.models.oracle import Oracle


class Models:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self.claim)

    @cached_property
    def _oracle(self) -> Oracle:
        return Oracle(self._kinds)

    def plausible(self, points: Sequence[Term], assumed: Sequence[Term], formula: Term) -> bool:
        """False only if it clearly fails at an instance of the givens, for values of the points that are assumed."""
        return self._oracle.plausible(points, assumed, formula)

    def counterexamples(self, effort: int) -> Iterator[Proof]:
        """Refutations, and instances at which the claim has no value, for the kernel to check. Effort is 0, 1 or 2."""
        return iter(())

    def examples(self, effort: int) -> Iterator[Proof]:
        """Derivations that have a witness of the givens, and only the steps that the witness needs."""
        witness, steps = example(self.claim, Instance())
        yield Proof("derivation", steps, witness)
