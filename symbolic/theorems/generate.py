"""Builds the shipped claims, has the kernel replay each as it will be written, and only then writes the files."""

from collections.abc import Callable, Sequence
from contextlib import suppress
from pathlib import Path

from symbolic.kernel.documents import parse
from symbolic.kernel.limits import MAX_FILE_BYTES, Rejected
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.verdicts import Checked
from symbolic.language.writer import dumps
from symbolic.provers.entries import Entry
from symbolic.provers.steps.abbreviations import DEFINITIONS_FILE
from symbolic.settling.lookup import INDEX_FILE, index_text
from symbolic.settling.replaying import SUPERSEDED
from symbolic.system import kinds
from symbolic.system.outputs import Outputs
from symbolic.theorems import ledger
from symbolic.theorems.crosschecks.spot_checks import spot_checks
from symbolic.theorems.registry import UnknownId, all_entries, definitions_text, select

__all__ = ["GenerationFailed", "Progress", "UnknownId", "generate"]

Progress = Callable[[str, int, int], None]
"""Called before each claim is built, with its id, the number that are done, and the number in all."""


class GenerationFailed(Exception):
    """A claim could not be built, did not replay, or disagreed with a cross-check. Nothing was written."""


class _Run:
    """The certificates made so far, each after those that it cites."""

    def __init__(self, entries: Sequence[Entry], chosen: Sequence[Entry], out: Path, progress: Progress) -> None:
        self.texts: dict[str, str] = {}
        self.checked: dict[str, Checked] = {}
        self._entries = {entry.id: entry for entry in entries}
        self._wanted = {entry.id for entry in chosen}
        self._progress = progress
        kept = (_path(out, entry.id) for entry in entries if entry.id not in self._wanted)
        self._verifier = Verifier(path for path in kept if path.is_file())

    def make(self, entry: Entry) -> None:
        if entry.id in self.checked:
            return
        self._wanted.add(entry.id)
        self._progress(entry.id, len(self.checked), len(self._wanted))
        try:
            document = entry.document(entry.build())
            for step in document["proof"].get("steps", []):
                if "cited" in step:
                    self._supply(step["cited"]["id"], step["cited"]["hash"])
            checked = self._verifier.document(parse(dumps(document)))
            if records := spot_checks(checked.claim, checked.proof):
                document["evidence"] = document.get("evidence", {}) | {"z3": records}
            text = dumps(document)
            if len(text) > MAX_FILE_BYTES:
                raise Rejected(f"the file would be larger than the limit of {MAX_FILE_BYTES:,} bytes")
        except GenerationFailed:
            raise
        except Exception as error:
            raise GenerationFailed(f"{entry.id}: {str(error) or type(error).__name__}") from error
        self.texts[entry.id], self.checked[entry.id] = text, checked

    def _supply(self, id_: str, hash_: str) -> None:
        """A cited claim that was not asked for is made only if `verify` would not find it."""
        if id_ not in self._wanted:
            with suppress(Rejected):
                self._verifier.cited(id_, hash_)
                return
        if id_ in self._entries:
            self.make(self._entries[id_])


def _path(out: Path, id_: str) -> Path:
    return out / f"{id_}.json"


def generate(ids: Sequence[str], out: Path, progress: Progress = lambda *_: None, force: bool = False) -> list[Checked]:
    """Write the certificates that the ids or their prefixes name, or `library/definitions`, or `library/index`.

    With no ids, write all of those, the ledger, and the superseded certificates as they were released.
    """
    entries = all_entries()
    lists = {name for name in (DEFINITIONS_FILE, INDEX_FILE) if not ids or name.removesuffix(".jsonl") in ids}
    claims = [id_ for id_ in ids if f"{id_}.jsonl" not in lists]
    chosen = select(entries, claims) if claims or not ids else []
    outputs, files = Outputs(force=force), dict[Path, str]()
    outputs.reserve_folder(out)
    for entry in chosen:
        outputs.reserve(_path(out, entry.id), kinds.CERTIFICATE)
    if INDEX_FILE in lists:
        outputs.reserve(out / INDEX_FILE, kinds.INDEX)
    if DEFINITIONS_FILE in lists:
        outputs.reserve(out / DEFINITIONS_FILE, kinds.DEFINITIONS)
        files[out / DEFINITIONS_FILE] = definitions_text()
    if not ids:
        outputs.reserve(out / "ledger.toml", kinds.LEDGER)
        files[out / "ledger.toml"] = ledger.text(entries)
        released = (path for entry in entries for path in (SUPERSEDED / entry.id).glob("*.json"))
        files |= {out / path.relative_to(SHIPPED): path.read_text("utf-8") for path in released}
    run = _Run(entries, chosen, out, progress)
    for entry in chosen:
        run.make(entry)
    if INDEX_FILE in lists:
        texts = (run.texts.get(entry.id) or _path(SHIPPED, entry.id).read_text("utf-8") for entry in entries)
        files[out / INDEX_FILE] = index_text(map(parse, texts))
    outputs.write(files | {_path(out, id_): text for id_, text in run.texts.items()}, kinds.CERTIFICATE)
    return list(run.checked.values())
