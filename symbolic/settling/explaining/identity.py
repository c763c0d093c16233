"""The id and the name by which a certificate is shown. A file may give itself any; only a shipped claim keeps them."""

import re
from functools import cache
from pathlib import Path
from typing import NamedTuple

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.documents import load
from symbolic.kernel.replay import shipped_path, superseded_path
from symbolic.kernel.verdicts import Checked
from symbolic.settling.explaining.sentences import Citation

PAPERS = {
    "samplewise": "Formal limitations of sample-wise information-theoretic generalization bounds",
    "subset": "On Random Subset Generalization Error Bounds and the Stochastic Gradient Langevin Dynamics Algorithm",
}
TITLES = PAPERS | {"library": "shared lemmas"}
_SHORT_TITLES = {"samplewise": "the sample-wise paper", "subset": "the random-subset paper"}
_RESULT = re.compile(r"(Theorem|Lemma|Proposition|Corollary|Remark) [^ ,]+(, repaired)?(?=$|, for )")
_DISPLAY = re.compile(r"\(\d+\)(, repaired)?(?=$|, for )")


class _Shipped(NamedTuple):
    hash: str = ""
    name: str = ""
    summary: str = ""


@cache
def _read(path: Path | None) -> _Shipped:
    if path is None:
        return _Shipped()
    data = load(path)
    return _Shipped(claim_hash(data["claim"]), data["about"]["name"], data["about"]["summary"])


@cache
def _shipped(id_: str, hash_: str) -> _Shipped:
    """A statement of an earlier release keeps its name too."""
    found = (_read(path) for path in (shipped_path(id_), superseded_path(id_, hash_)))
    return next((one for one in found if one.hash == hash_), _Shipped())


def _labels(checked: Checked) -> _Shipped:
    return _shipped(checked.id, checked.hash)


def shown_id(checked: Checked) -> str:
    """With `user:` before it, if it is a shipped id or lies under a paper, and no such claim ships under it."""
    id_ = checked.id
    is_reserved = shipped_path(id_) or id_.strip().lower().startswith(tuple(f"{paper}/" for paper in PAPERS))
    return f"user:{id_}" if is_reserved and not _labels(checked).hash else id_


def library_topic(checked: Checked) -> str:
    """Such as `Jensen`. Empty if it is not one of the library's lemmas."""
    return _labels(checked).name if checked.id.startswith("library/") else ""


def is_result(checked: Checked) -> bool:
    """Is it a paper's numbered theorem, lemma, proposition, corollary or remark?"""
    return bool(_RESULT.match(_labels(checked).name))


def citation(cited: Checked, within: Checked) -> Citation:
    """A paper's printed name if it has one, with the paper if that is another, and else what the lemma says."""
    _, name, summary = _labels(cited)
    paper = cited.id.partition("/")[0]
    if not name:
        text = f"the lemma {shown_id(cited)}"
    elif paper not in PAPERS:
        text = f'the lemma "{name}: {summary}"'
    elif printed := _RESULT.match(name) or _DISPLAY.match(name):
        text = printed[0].replace(", repaired", " as repaired")
        text += "" if shown_id(within).startswith(f"{paper}/") else f" of {_SHORT_TITLES[paper]}"
    else:
        text = f'the step "{summary}"'
    made = Citation(text)
    made.key, made.id = (cited.id, cited.hash), shown_id(cited)
    return made
