"""The id by which a certificate is shown. A file may give itself any id; only a shipped claim keeps a shipped one."""

from functools import cache

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.documents import load
from symbolic.kernel.replay import shipped_path
from symbolic.kernel.verdicts import Checked

PAPERS = {
    "samplewise": "Formal limitations of sample-wise information-theoretic generalization bounds",
    "subset": "On Random Subset Generalization Error Bounds and the Stochastic Gradient Langevin Dynamics Algorithm",
}
TITLES = PAPERS | {"library": "shared lemmas"}


@cache
def _shipped_hash(id_: str) -> str | None:
    path = shipped_path(id_)
    return claim_hash(load(path)["claim"]) if path else None


def shown_id(checked: Checked) -> str:
    """With `user:` before it, if it is a shipped id or lies under a paper, and no such claim ships under it."""
    id_, shipped = checked.id, _shipped_hash(checked.id)
    is_reserved = shipped is not None or id_.strip().lower().startswith(tuple(f"{paper}/" for paper in PAPERS))
    return f"user:{id_}" if is_reserved and shipped != checked.hash else id_
