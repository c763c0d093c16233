"""A general claim with its proof. It can be cited before it is built, since only a replay gives it a verdict."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import cache
from importlib import import_module
from typing import Literal

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Checked, Proof, cite, obligations
from symbolic.language.probability import PROBLEM
from symbolic.language.writer import Document, certificate
from symbolic.provers.entries import Built, Entries
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.examples import decided, example
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import Stuck

FOUNDATIONS = ("order", "sums", "means", "products", "conditioning", "settings", "divergence")
"""The library modules whose theorems may have a role, in order. A proof sees only those that come before it."""
Role = Literal["", "routine", "monotone"]
Steps = Callable[[Argument], object]
Evidence = Callable[[Claim], Document]
"""Runs the cross-checks of a claim and gives their records. It raises if one disagrees."""


def claim_of(
    conclusion: Term,
    given: Iterable[Term] = (),
    assumes: Mapping[str, Term] | None = None,
    integers: Iterable[Term] = (),
) -> Claim:
    """The variables are those of a learning problem, and then the others as they occur."""
    given, assumes = tuple(given), dict(sorted((assumes or {}).items()))
    found = [term for term in subterms([*given, *assumes.values(), conclusion]) if term.op == "var"]
    variables = dict.fromkeys([*(x for x in PROBLEM if x in found), *found])
    return Claim(conclusion, tuple(variables), given, tuple(integers), assumes)


class Statement(Lemma):
    def __init__(
        self,
        id_: str,
        claim: Claim,
        steps: Steps,
        start: Instance | None = None,
        role: Role = "",
        evidence: Evidence | None = None,
    ) -> None:
        self._evidence = evidence
        self.id, self.claim, self.role, self._steps, self._start = id_, claim, role, steps, start or Instance()
        self.hash = claim_hash(certificate(id_, claim, Proof("derivation"))["claim"])
        promised = cite(Checked(id_, self.hash, claim, Proof("derivation"), "proved", ""))
        super().__init__(promised, [variable.data for variable in claim.variables], id_)

    def build(self) -> Built:
        records = self._evidence(self.claim) if self._evidence else {}
        standing = _foundations()
        ids = [statement.id for statement in standing]
        standing = standing[: ids.index(self.id)] if self.id in ids else standing
        monotone = [statement for statement in standing if statement.role == "monotone"]
        argument = Argument(self.claim, [s for s in standing if s.role == "routine"], [*monotone, law("sum-mono")])
        self._steps(argument)
        result = argument.finish()
        witness, support = example(self.claim, self._start)
        if not self.claim.types:
            witness = Instance({x: value for x, value in witness.values.items() if x in self.claim.variables})
        return Built(self.claim, Proof("derivation", trimmed([*support, result]), witness), records)


def counterexample(claim: Claim, instance: Instance) -> Built:
    """The instance meets the givens and breaks the conclusion."""
    steps: list[Theorem] = []
    for formula in obligations(claim, "counterexample"):
        if not decided(instance, formula, steps):
            raise Stuck(f"at the instance, {formula} is false")
    return Built(claim, Proof("counterexample", steps, instance))


class Theorems(Entries):
    """The entries of a module of general claims."""

    def __init__(self) -> None:
        super().__init__()
        self.statements: list[Statement] = []

    def state(
        self,
        id_: str,
        name: str,
        summary: str,
        conclusion: Term,
        given: Iterable[Term] = (),
        *,
        assumes: Mapping[str, Term] | None = None,
        integers: Iterable[Term] = (),
        example: Instance | None = None,
        role: Role = "",
        of: str = "",
        note: str = "",
        evidence: Evidence | None = None,
    ) -> Callable[[Steps], Statement]:
        """Decorates the function that writes the proof."""

        def register(steps: Steps) -> Statement:
            statement = Statement(id_, claim_of(conclusion, given, assumes, integers), steps, example, role, evidence)
            self.add(id_, name, summary, of, note)(statement.build)
            self.statements.append(statement)
            return statement

        return register


@cache
def _foundations() -> Sequence[Statement]:
    modules = (import_module(f"symbolic.theorems.library.{name}") for name in FOUNDATIONS)
    return [statement for module in modules for statement in module.ENTRIES.statements]
