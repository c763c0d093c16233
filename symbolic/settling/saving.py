"""The folder of `prove --file --out`. A certificate in it stands for its line of the file, or is deleted."""

import json
import re
from collections.abc import Sequence
from contextlib import suppress
from functools import partial
from pathlib import Path

from symbolic.kernel.certificate import claim_hash
from symbolic.kernel.documents import load
from symbolic.kernel.limits import Rejected
from symbolic.settling.outcome import Outcome
from symbolic.settling.questions import MAX_FILE_BYTES, Question, file_names
from symbolic.settling.reading import question_hashes
from symbolic.system import kinds
from symbolic.system.files import read_text
from symbolic.system.outputs import Outputs, folded

_ID = re.compile(r"""(?im)^\s*(?:#|//).*|["'“]?\bid["'”]?\s*:\s*("(?:[^"\\\n]|\\.)*"|'[^'\n]*'|“[^”\n]*”|[\w.+-]+)""")
"""A comment, or an id in text that need not be JSON."""


class Certificates:
    """Raises `Refused` at once if any of them could not be written."""

    def __init__(self, source: Path, questions: Sequence[Question], folder: Path, force: bool) -> None:
        self._source, self._questions, self._folder = source, questions, folder
        self._outputs = Outputs([source], force)
        self.paths = [folder / name for name in file_names(list(questions))]
        self.deleted: list[Path] = []
        self._outputs.reserve_folder(folder)
        for question, path in zip(questions, self.paths, strict=True):
            if not question.error:
                self._outputs.reserve(path, _kind(path))

    def save(self, index: int, found: Outcome) -> None:
        """A claim that has only run out of time keeps the certificate that it had."""
        path = self.paths[index]
        if found.certificate:
            self._outputs.write({path: found.certificate})
        elif path.is_file() and (found.verdict == "error" or not _is_about(path, self._questions[index])):
            self._delete(path)

    def drop_unread(self) -> None:
        """A line that cannot be read has no id, so its old one is sought in the text."""
        if any(question.error for question in self._questions) and self._source.is_file():
            typed = filter(None, _ID.findall(read_text(self._source, MAX_FILE_BYTES, "replace")))
            taken = {folded(path.name) for path in self.paths}
            for name in {_name(_unquoted(id_)) for id_ in typed}:
                if folded(name) not in taken:
                    self._delete(self._folder / name)

    def _delete(self, path: Path) -> None:
        if self._outputs.remove(path, _kind(path)):
            self.deleted.append(path)


def _unquoted(text: str) -> str:
    with suppress(ValueError):
        return str(json.loads(text)) if text.startswith('"') else text.strip("'“”")
    return text.strip('"')


def _name(id_: str) -> str:
    return file_names([Question(id_)])[0]


def _kind(path: Path) -> kinds.Kind:
    return kinds.Kind("a certificate that `prove` wrote under this name", partial(_was_written_as, path.name))


def _was_written_as(name: str, data: bytes) -> bool:
    """A copy under another name is the user's. So is one with more in `about` than `prove` writes."""
    if not kinds.CERTIFICATE.test(data):
        return False
    found = json.loads(data)
    if "about" in found and (not isinstance(found["about"], dict) or found["about"].keys() - {"problem", "copy_of"}):
        return False
    if "\\" in found["id"] or len(found["id"]) > 190:  # It may have been escaped or shortened since it gave the name.
        return True
    return folded(_name(found["id"])) == folded(re.sub(r"~\d+(?=\.json$)", "", name))


def _is_about(path: Path, question: Question) -> bool:
    with suppress(Rejected):
        found = load(path)
        return isinstance(found, dict) and claim_hash(found.get("claim")) in question_hashes(question)
    return False
