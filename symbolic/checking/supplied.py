"""Certificates that the author made, with the tactics or otherwise. They are replayed; no code of theirs is run."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from pathlib import Path

from symbolic.checking.entries import Entry
from symbolic.checking.pins import matches
from symbolic.kernel.documents import load
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.verdicts import Checked
from symbolic.language.writer import dumps
from symbolic.settling.explaining import values
from symbolic.settling.outcome import Outcome


class _Tracing(Verifier):
    """Remembers the file of each certificate that it has replayed."""

    def __init__(self, paths: Sequence[Path]) -> None:
        super().__init__(paths)
        self.paths: dict[Checked, Path] = {}

    def file(self, path: Path) -> Checked:
        checked = super().file(path)
        self.paths[checked] = path
        return checked

    def cited_by(self, checked: Checked) -> list[Path]:
        """At any depth, apart from those that ship."""
        found, waiting = {checked: None}, [checked]
        while waiting:
            for step in waiting.pop().proof.steps:
                cited = step.arguments.get("cited")
                if isinstance(cited, Checked) and cited not in found and not self.paths[cited].is_relative_to(SHIPPED):
                    found[cited] = None
                    waiting.append(cited)
        return [self.paths[cited] for cited in found][1:]


def settle(entries: Sequence[Entry]) -> Generator[tuple[Entry, Outcome], None, None]:
    """A certificate may cite those in the list, those beside any of them, and those that ship."""
    paths = {entry.id: entry.path for entry in entries if entry.path is not None}
    beside = (
        file for folder in dict.fromkeys(p.parent for p in paths.values()) for file in sorted(folder.glob("*.json"))
    )
    verifier = _Tracing([*dict.fromkeys([*paths.values(), *beside])])
    for entry in entries:
        yield entry, _replayed(paths[entry.id], entry.claim, verifier)


def _replayed(path: Path, pinned: str, verifier: _Tracing) -> Outcome:
    if not path.is_file():
        return Outcome(verdict="error", message=f"{path}: there is no such file")
    try:
        checked = verifier.file(path)
        text, *cited = (dumps(load(file)) for file in (path, *verifier.cited_by(checked)))
    except Rejected as error:
        return Outcome(verdict="invalid", message=f"{path}: {error}")
    if pinned and not matches(pinned, checked, verifier):
        message = f"{path} checks, but its statement is not the pinned one. If this is what you mean, paste it:\n"
        message += f'statement = """\n{checked.statement}\n"""'
        return Outcome(verdict="invalid", read_as=checked.statement, message=message)
    witness = values.witness(checked) if checked.verdict in ("refuted", "undefined") else None
    found = Outcome(checked.id, checked.verdict, checked.statement, witness=witness or None, replayed=True)
    claim = checked.claim
    return replace(found, scope=claim.scope, assumes=list(claim.assumes), certificate=text, cited=tuple(cited))
