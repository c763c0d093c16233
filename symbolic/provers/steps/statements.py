"""A general claim with its proof. It can be cited before it is built, since only a replay gives it a verdict."""

from __future__ import annotations

from collections.abc import Callable, Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property

from symbolic.kernel import terms
from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import Definition, Term, eq, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof, obligations
from symbolic.language.probability import PROBLEM
from symbolic.language.statements import read_statement
from symbolic.language.writer import Document, certificate
from symbolic.provers.entries import Built, Entries, Explained
from symbolic.provers.steps.abbreviations import closed, for_proofs, opened, restated
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.examples import decided, example
from symbolic.provers.steps.foundations import FOUNDATIONS, argument_for, promised
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import Stuck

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


def stated(text: str) -> Claim:
    """A claim as the kernel prints it, less the lines that explain notation. With types it is total."""
    claim = read_statement(text, total=True)
    return claim_of(claim.conclusion, claim.given, claim.assumes, claim.integers)


@dataclass(eq=False, repr=False)
class Statement(Lemma):
    """As a lemma it has its abbreviations spelled out."""

    id: str
    source: Claim | str
    """A text is read when it is first needed."""
    steps: Steps
    start: Instance | None = None
    evidence: Evidence | None = None
    worked_as: Term | None = None
    """The conclusion in the form that the proof reaches, if spelling out the abbreviations does not give that."""
    foundations: Container[str] = tuple(FOUNDATIONS)
    library: Sequence[tuple[Lemma, str]] | None = None

    def __post_init__(self) -> None:
        self.label, self.values = self.id, {}
        self._cited = cache(lambda: for_proofs(promised(self.id, self.hash, self.stated), self.stated, self.claim))

    @cached_property
    def stated(self) -> Claim:
        """A text of the library is total also without types, so that it can be used wherever it matches."""
        if not isinstance(self.source, str):
            return self.source
        claim = stated(self.source)
        return replace(claim, defined=False) if self.id.startswith("library/") and not claim.types else claim

    @cached_property
    def names(self) -> tuple[str, ...]:  # type: ignore[override]
        return tuple(variable.data for variable in self.stated.variables)

    @cached_property
    def claim(self) -> Claim:
        """What the proof works with."""
        return opened(self.stated if self.worked_as is None else replace(self.stated, conclusion=self.worked_as))

    @property
    def hash(self) -> str:
        return claim_hash(certificate(self.id, self.stated, Proof("derivation"))["claim"])

    @property
    def theorem(self) -> Theorem:
        return self._cited()

    def build(self) -> Built:
        claim = self.claim
        records = self.evidence(claim) if self.evidence else {}
        argument = argument_for(claim, self.foundations)
        argument.library = self.library
        self.steps(argument)
        result = argument.finish()
        if claim != self.stated:
            result = restated(closed(result, claim), claim, self.stated)
        witness, support = example(claim, self.start or Instance())
        if not claim.types:
            witness = Instance({x: value for x, value in witness.values.items() if x in claim.variables})
        return Built(self.stated, Proof("derivation", trimmed([*support, result]), witness), records)


def counterexample(claim: Claim, instance: Instance) -> Built:
    """The instance meets the givens and breaks the conclusion."""
    steps: list[Theorem] = []
    for formula in obligations(claim, "counterexample"):
        if not decided(instance, formula, steps):
            raise Stuck(f"at the instance, {formula} is false")
    return Built(claim, Proof("counterexample", steps, instance))


class Theorems(Entries):
    """The entries of a module of general claims."""

    def __init__(self, before: str | None = None, uses: Iterable[Theorems] | None = None) -> None:
        """With `before`, a proof uses only the foundations before that one, and those that this module has stated.

        With `uses`, the search knows only the lemmas with a role that those modules know, and this one's so far.
        """
        super().__init__()
        self._library: dict[Lemma, str] | None
        self._library = None if uses is None else {k: v for other in uses for k, v in (other._library or {}).items()}
        self._foundations = FOUNDATIONS[: FOUNDATIONS.index(before) if before else None]

    def state(
        self,
        id_: str,
        name: str,
        summary: str,
        conclusion: Term | None = None,
        given: Iterable[Term] = (),
        *,
        assumes: Mapping[str, Term] | None = None,
        integers: Iterable[Term] = (),
        worked_as: Term | None = None,
        example: Instance | None = None,
        of: str = "",
        note: str = "",
        role: str = "",
        total: bool = False,
        evidence: Evidence | None = None,
    ) -> Callable[[Steps], Statement]:
        """Decorates the function that writes the proof. Without a conclusion, its docstring is the statement.

        A `total` conclusion holds whatever a term without a value stands for, as it does in any claim with types.
        """

        def register(steps: Steps) -> Statement:
            claim = (steps.__doc__ or "") if conclusion is None else claim_of(conclusion, given, assumes, integers)
            if total and not isinstance(claim, str) and not claim.types:
                claim = replace(claim, defined=False)
            usable = {*self._foundations, *(e.id for e in self)}
            library = None if self._library is None else [*self._library.items()]
            statement = Statement(id_, claim, steps, example, evidence, worked_as, usable, library)
            if role and self._library is not None:
                self._library[statement] = role
            self.add(id_, name, summary, of, note, role)(statement.build)
            return statement

        return register

    def abbreviate(self, name: str, about: str, body: Term, *last: Term, **renamed: Term) -> Term:
        """Ships a name for the term, and gives its use. Its parameters are the free variables, with these last.

        A statement calls a bound variable by the name of the parameter that it stands for, which `renamed` may set.
        """
        used = (*(x for x in claim_of(eq(body, body)).variables if x not in last), *last)
        new = {x: var(key, x.type) for key, x in renamed.items()}
        definition = Definition(name, tuple(new.get(x, x) for x in used), terms.replace(body, new))
        self.explained[definition] = Explained(about, abbreviation=True)
        return definition(*used)
