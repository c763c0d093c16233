"""Fails unless certificates/ is what `boundcert generate` writes.

Usage: uv run python scripts/check_certificates.py [--every K]

Floating-point linear programs pick the facts that some steps use, so another machine may find another proof. The
files, ids, claims, descriptions, evidence and witnesses must be the same. Steps that differ must replay to the same
verdict. With `--every K`, only each Kth claim is built, and the others are compared as far as that needs no proof.
"""

import argparse
import json
import sys
import tempfile
from pathlib import Path
from typing import Any

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.provers.entries import Entry
from symbolic.provers.steps.abbreviations import DEFINITIONS_FILE
from symbolic.settling.lookup import INDEX_FILE, index_text
from symbolic.settling.replaying import SUPERSEDED, find, replay
from symbolic.theorems import ledger
from symbolic.theorems.generate import generate
from symbolic.theorems.registry import all_entries, definitions_text


def _portable(path: Path) -> Any:
    document = json.loads(path.read_bytes())
    proof = {key: value for key, value in document["proof"].items() if key not in ("steps", "terms")}
    return {**document, "proof": proof, "verdict": Verifier().file(path).verdict}


def _unbuilt(entries: list[Entry]) -> list[str]:
    """What can be compared without building: the files, ledger, lists, descriptions and general claims."""
    paths = {SHIPPED / f"{entry.id}.json": entry for entry in entries}
    found = [f"{path.relative_to(SHIPPED)}: no longer generated" for path in {*find([SHIPPED])[0]} - paths.keys()]
    texts = {"ledger.toml": ledger.text(entries), DEFINITIONS_FILE: definitions_text()}
    texts[INDEX_FILE] = index_text(json.loads(path.read_bytes()) for path in paths if path.is_file())
    found += [f"{name}: differs" for name, text in texts.items() if (SHIPPED / name).read_text("utf-8") != text]
    for path, entry in paths.items():
        document = json.loads(path.read_bytes()) if path.is_file() else {}
        statement = getattr(entry.build, "__self__", None)
        if document.get("about") != entry.about or (statement and claim_hash(document["claim"]) != statement.hash):
            found.append(f"{entry.id}.json: {'differs' if document else 'missing'}")
    return found


def _built(entries: list[Entry]) -> list[str]:
    with tempfile.TemporaryDirectory() as folder:
        names = [f"{checked.id}.json" for checked in generate([entry.id for entry in entries], Path(folder))]
        pairs = {name: (SHIPPED / name, Path(folder) / name) for name in names}
        changed = (name for name, (old, new) in pairs.items() if old.read_bytes() != new.read_bytes())
        return [f"{name}: differs" for name in changed if _portable(pairs[name][0]) != _portable(pairs[name][1])]


def _superseded(every: int) -> list[str]:
    """They are data, so they only have to replay."""
    return [result.message for result in replay(find([SUPERSEDED])[0][::every]) if result.checked is None]


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--every", type=int, default=1, metavar="K")
    entries = all_entries()
    count = len(entries)
    every = parser.parse_args().every
    differences = sorted(_unbuilt(entries) or _superseded(every) or _built(entries[::every]))
    for difference in differences:
        print(f"certificates/{difference}", file=sys.stderr)
    print("Run 'uv run boundcert generate'." if differences else f"All {count} certificates are up to date.")
    return int(bool(differences))


if __name__ == "__main__":
    sys.exit(main())
