"""The files of a manuscript: its inputs, and the classes and packages that lie beside it."""

from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NamedTuple

from symbolic.language.tex.tokens import END_OF_FILE, Refused, Stream, Token, quoted, tokenize
from symbolic.system.files import read_text

MAX_BYTES = 5_000_000
"""Of all files together."""
MAX_FILES = 1_000
MAX_DEPTH = 15
"""Files within files."""

_TEX_OWN = ("glyphtounicode", "xy", "xypic", "epsf", "amssym", "amssym.def", "pdfcolor")


class _Open(NamedTuple):
    path: Path
    at_end: Callable[[], None] | None


class Sources:
    def __init__(self, folder: Path, stream: Stream) -> None:
        self.files: list[Path] = []
        self.missing: list[str] = []
        self.packages: set[Path] = set()
        """The classes and packages, and the files that they read. They hold code, and no text."""
        self._folder, self._stream = folder, stream
        self._open: list[_Open] = []
        self._bytes = 0

    def _read(self, path: Path) -> str:
        text = read_text(path, MAX_BYTES, errors="replace")
        self._bytes += len(text)
        if self._bytes > MAX_BYTES or len(self.files) >= MAX_FILES:
            raise ValueError(f"{path}: the manuscript is past the limit of {MAX_BYTES:,} bytes or {MAX_FILES:,} files")
        self.files.append(path)
        return text

    def code(self, name: str) -> list[Token]:
        """The tokens of a file that is not followed, if it is there."""
        path = self._find([f"{name}.tex", name], ())
        return list(tokenize(self._read(path), path)) if path else []

    def enter(self, path: Path, package: bool = False, at_end: Callable[[], None] | None = None) -> None:
        text = self._read(path)
        if package:
            self.packages.add(path)
        self._open.append(_Open(path.resolve(), at_end))
        self._stream.push([Token(END_OF_FILE, path, 0)])
        self._stream.push(tokenize(text, path, verbatim=not package))

    def leave(self) -> None:
        if at_end := self._open.pop().at_end:
            at_end()

    def _find(self, names: Sequence[str], folders: Sequence[str]) -> Path | None:
        paths = (self._folder / folder / name for name in names for folder in ("", *folders))
        return next(filter(_is_file, paths), None)

    def package(self, name: str, folders: Sequence[str]) -> Path | None:
        """None if it is read already, or is not beside the manuscript and so an installed one."""
        path = self._find([name], folders)
        return None if path in self.files else path

    def input(self, at: Token, name: str, folders: Sequence[str], needed: bool) -> Path | None:
        """As in TeX, a path starts from the main file's folder, or else from one of `folders`."""
        path = self._find([f"{name}.tex", name], folders)
        in_package = at.file in self.packages
        if path is None:
            if not needed or in_package or name.removesuffix(".tex") in _TEX_OWN:
                return None
            self.missing.append(name)
            raise Refused(f"the file {quoted(name)} is not found, so its displays and macros are not read")
        if any(path.resolve() == file.path for file in self._open):
            if in_package:
                return None
            raise ValueError(f"{at.place}: {quoted(name)} is already being read; the files input each other")
        if len(self._open) > MAX_DEPTH and not in_package:
            raise ValueError(f"{at.place}: the limit is {MAX_DEPTH} files within files")
        return path


def _is_file(path: Path) -> bool:
    try:
        return path.is_file()
    except OSError:
        return False
