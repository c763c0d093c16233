"""Copies each certificate of a release whose claim has since been restated to certificates/superseded/.

Usage: uv run python scripts/keep_superseded.py REVISION

It also adds the release's ids and hashes to the list against which the tests hold that every one can still be found.
"""

import argparse
import json
import subprocess
from pathlib import Path

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.replay import shipped_path
from symbolic.settling.replaying import SUPERSEDED

ROOT = Path(__file__).parents[1]
RELEASED = ROOT / "tests/released/claims.txt"


def _git(*arguments: str) -> bytes:
    return subprocess.run(["git", *arguments], cwd=ROOT, check=True, stdout=subprocess.PIPE).stdout


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("revision")
    revision = parser.parse_args().revision
    lines = {*RELEASED.read_text("utf-8").splitlines()} if RELEASED.exists() else set()
    for name in _git("ls-tree", "-r", "--name-only", revision, "certificates").decode().splitlines():
        if name.endswith(".json"):
            released = json.loads(data := _git("show", f"{revision}:{name}"))
            id_, hash_ = released["id"], claim_hash(released["claim"])
            lines.add(f"{id_} {hash_}")
            if not (path := shipped_path(id_)) or claim_hash(json.loads(path.read_bytes())["claim"]) != hash_:
                (SUPERSEDED / id_).mkdir(parents=True, exist_ok=True)
                (SUPERSEDED / id_ / f"{hash_[:16]}.json").write_bytes(data)
    RELEASED.write_text("".join(f"{line}\n" for line in sorted(lines)), "utf-8")


if __name__ == "__main__":
    main()
