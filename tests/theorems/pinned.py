"""The text of every general statement that ships. Run this module to write it again."""

from pathlib import Path

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.documents import load
from symbolic.kernel.replay import shipped_path
from symbolic.kernel.statements import statement
from symbolic.settling.replaying import shipped_ids

PINNED = Path(__file__).parents[1] / "cases/general-statements.txt"


def statements():
    claims = {id_: read_claim(load(shipped_path(id_))["claim"])[0] for id_ in sorted(shipped_ids())}
    return "\n".join(f"{id_}\n{statement(claim)}\n" for id_, claim in claims.items() if claim.scope == "general")


if __name__ == "__main__":
    PINNED.write_text(statements(), "utf-8")
