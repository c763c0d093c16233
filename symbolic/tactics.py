"""Prove a bound of your own, for every n and all finite alphabets. docs/tactics.md is the tutorial and the reference.

Only the names in `__all__` are public.
"""

from collections.abc import Callable, Iterable, Mapping
from fractions import Fraction
from os import PathLike
from pathlib import Path

from flint import fmpq

from symbolic.kernel.documents import parse
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.kernel.terms import Term, eq, fn, forall, implies, num, var
from symbolic.kernel.text import read_name
from symbolic.kernel.verdicts import Checked, cite
from symbolic.language.functions import absolute, between, differs, exp, fst, indicator, log, pair, snd, sqrt, total
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    SUPERSAMPLE,
    Q,
    average,
    i,
    k,
    loss,
    loss_in,
    n,
    over_pairs,
    p,
    risk,
    w,
    z,
)
from symbolic.language.writer import certificate, dumps
from symbolic.provers.steps.abbreviations import for_proofs, opened
from symbolic.provers.steps.argument import Argument, Unproved
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Statement, claim_of
from symbolic.settling.replaying import shipped_ids
from symbolic.system import kinds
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
    "absolute",
    "average",
    "between",
    "differs",
    "eq",
    "exp",
    "fn",
    "forall",
    "fst",
    "i",
    "implies",
    "indicator",
    "k",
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
    "real",
    "risk",
    "snd",
    "sqrt",
    "theorem",
    "total",
    "w",
    "z",
]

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


class Proved(Lemma):
    """A theorem that the kernel has replayed. `verdict` is `proved`, or `conditional` if it has named assumptions."""

    def __init__(self, checked: Checked, text: str) -> None:
        claim = checked.claim
        super().__init__(for_proofs(cite(checked), claim, opened(claim)), [x.data for x in claim.variables], checked.id)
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


def theorem(
    id_: str, conclusion: Term, given: Iterable[Term] = (), assumes: Mapping[str, Term] | None = None
) -> Callable[[Callable[[Argument], object]], Proved]:
    """Decorates the function that writes the proof. Raises `Unproved` at the first step that fails."""

    def prove(steps: Callable[[Argument], object]) -> Proved:
        built = Statement(id_, claim_of(conclusion, given, assumes), steps).build()
        text = dumps(certificate(id_, built.claim, built.proof))
        return Proved(_VERIFIER.document(parse(text)), text)

    return prove
