"""Prove a bound of your own, for every n and all finite alphabets. docs/proofs.md is the manual.

Only the names in `__all__` are public.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from contextlib import suppress
from dataclasses import replace
from fractions import Fraction
from functools import partial
from os import PathLike
from pathlib import Path
from typing import cast

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.documents import parse
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.kernel.terms import TRUE, Operand, Term, eq, fn, forall, implies, make, num, var
from symbolic.kernel.text import read_name
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Checked
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute, between, differs, exp, fst, indicator, kl, log, pair, snd, sqrt, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    SUPERSAMPLE,
    Q,
    average,
    dist,
    i,
    k,
    kl_inverse,
    loss,
    loss_in,
    n,
    over_pairs,
    p,
    prior,
    risk,
    w,
    z,
)
from symbolic.language.proofs import bound_names
from symbolic.language.reading import Unreadable, read_claim
from symbolic.language.writer import certificate, dumps
from symbolic.provers.entries import Built
from symbolic.provers.moves import written
from symbolic.provers.moves.proving import Open, shown
from symbolic.provers.moves.table import SHORT
from symbolic.provers.steps.argument import Argument, By, Unproved
from symbolic.provers.steps.foundations import argument_for
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.messages import readable
from symbolic.provers.steps.notation import E, prod
from symbolic.provers.steps.scope import split
from symbolic.provers.steps.statements import Statement, claim_of
from symbolic.provers.steps.unfolding import with_indicators
from symbolic.provers.steps.written import cited, leading
from symbolic.provers.trimming import trimmed
from symbolic.refuters.models import Models
from symbolic.settling import finite_spaces
from symbolic.settling.guided import settled
from symbolic.settling.questions import Question
from symbolic.settling.reading import Reading
from symbolic.settling.replaying import shipped_ids
from symbolic.system import kinds
from symbolic.system.budget import Stuck, limited
from symbolic.system.outputs import Outputs
from symbolic.system.text import suggestion

__all__ = [
    "LAWS",
    "STANDARD",
    "SUPERSAMPLE",
    "Argument",
    "E",
    "Lemma",
    "Proved",
    "Q",
    "Unproved",
    "Unreadable",
    "absolute",
    "average",
    "between",
    "differs",
    "dist",
    "eq",
    "exp",
    "fn",
    "forall",
    "fst",
    "i",
    "implies",
    "indicator",
    "inf",
    "k",
    "kl",
    "kl_inverse",
    "law",
    "lemma",
    "log",
    "loss",
    "loss_in",
    "n",
    "number",
    "over_pairs",
    "p",
    "pair",
    "prior",
    "prod",
    "real",
    "risk",
    "settle",
    "snd",
    "sqrt",
    "sup",
    "theorem",
    "total",
    "w",
    "z",
]

_LAST_SECONDS = 20
"""For the values of a claim's parts, and for an instance of its givens."""
_VERIFIER = Verifier()
"""It remembers what it has replayed, so that one theorem may cite another before either is saved."""


def real(name: str) -> Term:
    """A real variable."""
    try:
        return var(read_name(name))
    except Rejected as error:
        raise ValueError(str(error)) from None


def number(value: int | str | Fraction) -> Term:
    """An exact number, such as `number("1/2")`. A Python float cannot stand in a term."""
    return num(fmpq(*Fraction(value).as_integer_ratio()))


def sup(variable: Term, body: Operand, where: Term = TRUE) -> Term:
    """Over the values of the variable that meet the condition."""
    return make("sup", fn(variable, body), fn(variable, where))


def inf(variable: Term, body: Operand, where: Term = TRUE) -> Term:
    """Over the values of the variable that meet the condition."""
    return WORDS["infimum"](fn(variable, body), fn(variable, where))


def settle(proof: Argument, goal: Term | str, by: By = (), timeout: float = 20) -> Lemma:
    """As `proof.show`, by the search of `prove`. It uses the facts so far, the library, and the lemmas named.

    A random formula is shown almost surely. Raises `Unproved` if it finds no proof within these processor seconds.
    """
    try:
        with limited(timeout):
            return proof.keep(settled(proof, proof.term(goal), by))
    except Stuck as error:
        late = "" if isinstance(error, Open) else f" in {timeout:g} s"
        raise Unproved(f"cannot show {goal if isinstance(goal, str) else readable(goal)}{late}") from None


class Proved(Lemma):
    """A theorem that the kernel has replayed. `verdict` is `proved`, or `conditional` if it has named assumptions."""

    def __init__(self, checked: Checked, text: str, bound: Sequence[str] = ()) -> None:
        as_cited = cited(checked.id, parse(text)["claim"], bound)
        super().__init__(as_cited.theorem, as_cited.names, checked.id)
        self.id, self.verdict, self.statement, self._text = checked.id, checked.verdict, checked.statement, text
        self._checked = checked

    def _repr_html_(self) -> str:
        from symbolic.report.records import theorem_html

        return theorem_html(self._checked)

    def save(self, path: str | PathLike[str], force: bool = False) -> None:
        """Write the certificate. Without `force`, a file there that is no certificate raises `OSError`."""
        Outputs(force=force, remedy="force=True").write({Path(path): self._text}, kinds.CERTIFICATE)


def lemma(id_: str) -> Proved:
    """A theorem that ships, such as `library/hoeffding` or `samplewise/eq-1`."""
    if (path := shipped_path(id_)) is None:
        raise ValueError(f"no certificate has the id {id_!r}.{suggestion(id_, shipped_ids())}")
    checked = _VERIFIER.file(path)
    if checked.verdict not in ("proved", "conditional") or checked.claim.instance or checked.claim.large is not None:
        raise ValueError(f"{id_} cannot be cited: it is not proved for all values of its variables")
    return Proved(checked, path.read_text("utf-8"))


def _claim(
    conclusion: Term | str, given: Sequence[Term | str], assumes: Mapping[str, Term | str], integers: Sequence[str]
) -> Claim:
    texts, terms = [g for g in given if isinstance(g, str)], [g for g in given if isinstance(g, Term)]
    if any(isinstance(part, str) != isinstance(conclusion, str) for part in (*given, *assumes.values())):
        raise TypeError("write the conclusion, the givens and the assumptions all as text, or all as terms")
    if isinstance(conclusion, Term):
        return claim_of(conclusion, terms, cast("Mapping[str, Term]", assumes), map(real, integers))
    claim = read_claim(conclusion, texts, integers)
    if claim.large is not None or claim.instance is not None:
        raise ValueError("the tactics prove a claim for all values: give a threshold for `large`, and no instance")
    assumed = {name: read_claim(str(text), texts, integers) for name, text in sorted(assumes.items())}
    variables = dict.fromkeys(x for each in (claim, *assumed.values()) for x in each.variables)
    formulas = {**claim.assumes, **{name: each.conclusion for name, each in assumed.items()}}
    reading = Reading(Question("claim", conclusion, tuple(texts), tuple(integers)), claim, "")
    if reading.narrowed and (cause := finite_spaces.objection(claim, "derivation")):
        raise ValueError(f"the tactics work on finite spaces, and {cause}")
    stated = reading.settled("derivation").assumes
    return replace(claim, variables=tuple(variables), assumes=dict(sorted({**formulas, **stated}.items())))


def _for_fixed(names: Sequence[str], steps: Callable[[Argument], object], outer: Argument) -> None:
    """The names that the conclusion starts by binding stay fixed throughout the proof."""
    variables, body = leading(outer.claim, names)
    inner = argument_for(replace(outer.claim, variables=(*outer.claim.variables, *variables.values()), conclusion=body))
    steps(inner)
    for part in split(_finished(inner)):
        outer.show(part.conclusion, by=Lemma(part))


def _finished(proof: Argument) -> Theorem:
    """Where the facts do not show that the claim's parts have values, the search is asked."""
    with suppress(Unproved):
        return proof.finish()
    with suppress(Stuck), limited(_LAST_SECONDS):
        for condition in map(with_indicators, proof.claim.domain if proof.claim.defined else ()):
            with suppress(Open):
                proof.scope.proved[condition] = shown(written.place_of(proof, condition), condition, SHORT)
    return proof.finish()


def _built(id_: str, claim: Claim, steps: Callable[[Argument], object]) -> Built:
    """If no constant tables meet the givens, an instance is sought as `prove` seeks one."""
    results: list[Theorem] = []

    def whole(proof: Argument) -> None:
        steps(proof)
        results.append(_finished(proof))

    try:
        return Statement(id_, claim, whole).build()
    except Stuck:
        if not results:
            raise
    with suppress(Stuck), limited(_LAST_SECONDS):
        for met in Models(claim).examples(2):
            return Built(claim, replace(met, steps=trimmed([*met.steps, *results])))
    raise Unproved("no instance was found that meets the givens")


def theorem(
    id_: str,
    conclusion: Term | str,
    given: str | Iterable[Term | str] = (),
    assumes: Mapping[str, Term | str] | None = None,
    integers: Sequence[str] = (),
) -> Callable[[Callable[[Argument], object]], Proved]:
    """Decorates the function that writes the proof. Raises `Unproved` at the first step that fails.

    Text is read as `prove` reads it, and raises `Unreadable` unless it has exactly one reading.
    """
    givens = [given] if isinstance(given, str) else [*given]
    claim = _claim(conclusion, givens, assumes or {}, integers)
    bound = bound_names(conclusion, [*map(str, givens)]) if isinstance(conclusion, str) else []

    def prove(steps: Callable[[Argument], object]) -> Proved:
        built = _built(id_, claim, partial(_for_fixed, bound, steps) if bound else steps)
        text = dumps(certificate(id_, built.claim, built.proof))
        return Proved(_VERIFIER.document(parse(text)), text, bound)

    return prove
