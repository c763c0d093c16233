"""Replays certificates, and those that they cite."""

import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

from symbolic.kernel.certificate import FORMAT, claim_hash, read_claim, read_proof
from symbolic.kernel.documents import at, expect, load, record
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.shipped import SHIPPED as SHIPPED
from symbolic.kernel.statements import statement
from symbolic.kernel.text import quoted
from symbolic.kernel.verdicts import Checked, judge

MAX_CITATION_DEPTH = 40
_PATH_LIKE = re.compile(r"[A-Za-z0-9][\w.=-]{0,63}(/[A-Za-z0-9][\w.=-]{0,63}){0,7}", re.ASCII)


def shipped_path(id_: str) -> Path | None:
    path = SHIPPED / f"{id_}.json"
    return path if _PATH_LIKE.fullmatch(id_) and path.is_file() else None


def superseded_path(id_: str, hash_: str) -> Path | None:
    """A released certificate whose result has since been restated. It ships only to be cited."""
    return shipped_path(f"superseded/{id_}/{hash_[:16]}")


class Verifier:
    """A citation is looked up among what has been replayed, then `paths`, then the certificates that ship."""

    def __init__(self, paths: Iterable[Path] = ()) -> None:
        self._unread = list(paths)
        self._by_id: dict[str, list[Path]] = {}
        self._results: dict[Path, Checked | Rejected] = {}
        self._open: list[Path] = []
        self._checked: dict[tuple[str, str], Checked] = {}

    def file(self, path: Path) -> Checked:
        """Raises `Rejected` if the certificate does not check."""
        if path in self._open:
            raise Rejected("the citations form a cycle")
        if len(self._open) > MAX_CITATION_DEPTH:
            raise Rejected(f"the citations are more than {MAX_CITATION_DEPTH} deep")
        if path not in self._results:
            self._open.append(path)
            try:
                self._results[path] = self.document(load(path))
            except Rejected as error:
                self._results[path] = Rejected(str(error))
            finally:
                self._open.pop()
        if isinstance(result := self._results[path], Rejected):
            raise Rejected(str(result))
        return result

    def document(self, data: Any) -> Checked:
        with at("format"):
            if (version := expect(int, expect(dict, data).get("format", FORMAT))) != FORMAT:
                raise Rejected(f"this is format {version}, and this release of boundcert reads format {FORMAT}")
        record(data, "format id claim proof", "evidence about")
        with at("id"):
            if not 0 < len(expect(str, data["id"])) <= 200 or not data["id"].isprintable():
                raise Rejected("it must be 1 to 200 printable characters")
        with metered():
            with at("claim"):
                claim, reader = read_claim(data["claim"])
            with at("proof"):
                proof = read_proof(data["proof"], reader, self.cited)
                verdict = judge(claim, proof)
            checked = Checked(data["id"], claim_hash(data["claim"]), claim, proof, verdict, statement(claim, proof))
        if verdict in ("proved", "conditional"):
            self._checked[checked.id, checked.hash] = checked
        return checked

    def cited(self, id_: str, hash_: str) -> Checked:
        if (id_, hash_) in self._checked:
            return self._checked[id_, hash_]
        failure = "there is no such certificate"
        for path in self._candidates(id_, hash_):
            try:
                checked = self.file(path)
            except Rejected as error:
                failure = f"it does not check: {str(error)[-300:]}"
                continue
            if checked.id == id_ and checked.hash == hash_:
                return checked
            failure = "its claim is not the one that was cited"
        raise Rejected(f"cannot cite {quoted(id_)}: {failure}")

    def _candidates(self, id_: str, hash_: str) -> Iterator[Path]:
        while self._unread:
            path = self._unread.pop(0)
            with suppress(Rejected):
                self._by_id.setdefault(expect(str, expect(dict, load(path)).get("id")), []).append(path)
        yield from self._by_id.get(id_, [])
        if shipped := superseded_path(id_, hash_) or shipped_path(id_):
            yield shipped
