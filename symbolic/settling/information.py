"""The order in which the methods are tried: cheap ones first, proofs and counterexamples in turn."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import logic
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, Term, conjuncts, num, random_variables, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof, judge
from symbolic.provers.building import supported
from symbolic.provers.context import Context
from symbolic.provers.entropy import copying, nonlinear, shannon
from symbolic.provers.entropy.forms import Space
from symbolic.provers.scalar.auto import solve
from symbolic.provers.scalar.growth import with_growth
from symbolic.refuters.tables.search import Search
from symbolic.refuters.tables.target import Target
from symbolic.system.budget import Stuck, limited, remaining, tick

Method = Callable[[Space, Sequence[Theorem], Term], Theorem]
THRESHOLDS = (1, 10, 100, 1000, 10**6, 10**12)
FEW = 6
"""With more random variables than this, the linear program costs more than a first search."""


def settle(claim: Claim) -> Proof:
    """A proof that the kernel accepts, of whichever verdict is found first."""
    if claim.large is not None:
        return _from_threshold(claim, claim.large)
    try:
        attempt = _Attempt(claim)
    except Rejected as error:
        raise Stuck(str(error)) from error
    for share, step in attempt.steps():
        with suppress(Stuck, Rejected), limited(share * remaining()):
            if (proof := step()) is not None:
                return proof
        if not attempt.open:
            return attempt.witnessed()
        tick()
    raise Stuck(f"no distribution was found that breaks the claim, and no proof of {attempt.open[0]}")


def _from_threshold(claim: Claim, n: Term) -> Proof:
    """A counterexample counts only if the same distribution breaks the claim at every n beyond the threshold."""
    for threshold in map(num, THRESHOLDS):
        with suppress(Stuck, Rejected), limited(remaining() / 2):
            proof = settle(replace(claim, given=(*claim.given, threshold <= n), large=None))
            proof = replace(proof, threshold=threshold)
            if proof.witness is not None and proof.method != "derivation":
                others = {x: value for x, value in proof.witness.values.items() if x is not n}
                proof = supported(claim, replace(proof, steps=(), witness=replace(proof.witness, values=others)))
            if proof.method == "derivation":
                proof = with_growth(claim, proof)
            judge(claim, proof)
            return proof
    raise Stuck(f"no threshold for {n} was found")


class _Attempt:
    def __init__(self, claim: Claim) -> None:
        self.claim, self.search = claim, Search(Target(claim))
        self.space = self.search.target.space
        self.given = Context().assuming(*claim.hypotheses)
        self.open = conjuncts(claim.goal)
        self.proved: list[Theorem] = []
        written = [expand(term) for term in subterms(claim.formulas) if term.op in ("entropy", "information")]
        self.nonlinear = partial(nonlinear.prove, written=written)

    def steps(self) -> Iterator[tuple[float, Callable[[], Proof | None]]]:
        """Each with the share of the remaining time that it may take."""
        yield 1, partial(self.search.run, 0)
        if len(self.space.names) <= FEW:
            yield 1, partial(self.derive, shannon.prove)
            yield 1, partial(self.search.run, 1)
        else:
            yield 1, partial(self.derive, partial(shannon.prove, complete=False))
            yield 0.2, partial(self.search.run, 1)
            yield 0.9, partial(self.derive, shannon.prove)
        homogeneous = self.search.target.homogeneous
        if not homogeneous:
            yield 0.6, partial(self.derive, self.nonlinear)
            yield 0.5, self.search.over_reals
        yield 0.5, partial(self.derive, partial(copying.prove, copies=1))
        yield 0.2, self.search.near_ties
        yield 0.3, partial(self.search.run, 2)
        yield 0.8, partial(self.derive, partial(copying.prove, copies=2))
        if homogeneous:  # the coefficients may be too far apart for a program in floats
            yield 0.3, partial(self.derive, self.nonlinear)
        yield 1, partial(self.search.run, 3)

    def derive(self, method: Method) -> None:
        facts = list(self.given.facts.values())
        for part in list(self.open):
            with suppress(Stuck, Rejected):
                self.proved.append(
                    method(self.space, facts, part) if random_variables([part]) else self._scalar(part, method)
                )
                self.open.remove(part)

    def _scalar(self, part: Term, method: Method) -> Theorem:
        facts = list(self.given.facts.values())
        with suppress(Stuck):
            return solve(Context().add(*(fact for fact in facts if not random_variables([fact.conclusion]))), part)
        return method(self.space, facts, part)

    def witnessed(self) -> Proof:
        """The goal follows from the givens. Now either some distribution meets them, or they are contradictory."""
        goal = self.claim.goal
        result = self.proved[0] if self.proved[0].conclusion is goal else logic(goal, self.proved)
        search, facts = Search(Target(self.claim, [result])), list(self.given.facts.values())

        def vacuous(method: Method) -> Proof:
            return Proof("contradiction", [method(self.space, facts, FALSE)])

        steps: list[tuple[float, Callable[[], Proof]]] = [
            (1, partial(search.run, 0)),
            (0.5, partial(vacuous, shannon.prove)),
            (0.5, partial(search.run, 1)),
            (0.4, partial(vacuous, self.nonlinear)),
            (0.5, search.over_reals),
            (0.5, partial(search.run, 2)),
            (1, partial(search.run, 3)),
        ]
        for share, step in steps:
            with suppress(Stuck, Rejected), limited(share * remaining()):
                return step()
        raise Stuck(
            "the claim follows from its givens, but no distribution with rational weights was found to meet them"
        )
