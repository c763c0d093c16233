"""The console, and the pieces that all terminal output shares."""

import re
import textwrap
from collections import Counter
from collections.abc import Iterable, Iterator
from typing import Any

from rich import box
from rich.cells import cell_len
from rich.console import Console, ConsoleOptions, RenderResult
from rich.padding import Padding
from rich.segment import Segment
from rich.table import Table
from rich.text import Text

from symbolic.system.text import plain

_STYLES = {"proved": "green", "refuted": "red", "invalid": "bold red", "a definition": "dim"}
_NUMBER = re.compile(r"(?<![\w.])(?<![A-Za-z]{2}-)-?\d+(?:[.,/]\d+)*(?:e[+-]?\d+)?")
"""Not the digits in a name such as `eq-17`."""


def _wrapped(line: str, width: int, first: str, rest: str) -> Iterator[Segment]:
    """Only at spaces. A word that is too long runs over, and the terminal deals with it."""
    wrapper = textwrap.TextWrapper(width, first, rest, break_long_words=False, break_on_hyphens=False)
    for part in wrapper.wrap(line):
        yield Segment(part + "\n")


class _Unfolded:
    """Text that holds a number longer than the line."""

    def __init__(self, value: str, indent: int) -> None:
        self._value, self._indent = value, " " * indent

    def __rich_console__(self, _: Console, options: ConsoleOptions) -> RenderResult:
        for line in self._value.split("\n"):
            yield from _wrapped(line, options.max_width, self._indent, self._indent)


class WholeTable(Table):
    """Never crops a cell or splits a number. If the columns have no room for that, it prints a paragraph a row."""

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        segments = list(console.render(_Columns(self), options))
        shown = "".join(segment.text for segment in segments)
        headers, rows = [str(c.header) for c in self.columns], [*zip(*(c.cells for c in self.columns), strict=True)]
        meant = " ".join([*headers, *(str(cell) for row in rows for cell in row)])
        whole = Counter(_NUMBER.findall(meant)) <= Counter(_NUMBER.findall(shown))
        complete = Counter("".join(meant.split())) <= Counter(shown)
        if whole and complete and max(map(cell_len, shown.split("\n"))) <= options.max_width:
            yield from segments
        else:
            yield from _paragraphs([header.replace("/\n", "/") for header in headers], rows, options.max_width)


class _Columns:
    def __init__(self, table: Table) -> None:
        self._table = table

    def __rich_console__(self, console: Console, options: ConsoleOptions) -> RenderResult:
        return Table.__rich_console__(self._table, console, options)


def _paragraphs(headers: list[str], rows: Iterable[Iterable[object]], width: int) -> Iterator[Segment]:
    yield from _wrapped(headers[0], width, "", "")
    for first, *cells in rows:
        for line in str(first).split("\n"):
            yield from _wrapped(line, width, "  ", "  ")
        for header, cell in zip(headers[1:], map(str, cells), strict=True):
            for line in (f"{' '.join(header.split())}: {cell}" if header and cell else cell).split("\n"):
                yield from _wrapped(line, width, "    ", "      ")


class _Console(Console):
    def print(self, *objects: Any, **options: Any) -> None:
        """Crops nothing, and splits no number."""
        whole = objects if options.get("soft_wrap") else map(self._unfolded, objects)
        options["crop"] = False
        super().print(*whole, **options)

    def _unfolded(self, shown: object) -> object:
        inner, indent = (shown.renderable, shown.left) if isinstance(shown, Padding) else (shown, 0)
        words = str(inner).split() if isinstance(inner, str | Text) else ()
        too_long = any(cell_len(word) > self.width - indent and _NUMBER.search(word) for word in words)
        return _Unfolded(str(inner), indent) if too_long else shown

    def on_broken_pipe(self) -> None:
        """Rich would exit with status 1, which here means that something is false."""
        raise BrokenPipeError


def console() -> Console:
    return _Console(markup=False, emoji=False, highlight=False)


def text(value: object, style: str = "") -> Text:
    return Text(plain(value), style, overflow="fold")


def lines(value: str) -> Text:
    """For the kernel's own text, in which a line break is meant."""
    return Text("\n", overflow="fold").join(map(text, value.split("\n")))


def verdict(name: str) -> Text:
    return text(name, _STYLES.get(name, "yellow"))


def table(*headers: str, wide: str) -> Table:
    """The column `wide` takes the width that the others leave."""
    made = WholeTable(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False, padding=(0, 1, 0, 0), expand=True)
    for header in headers:
        if header == wide:
            made.add_column(header, ratio=1, overflow="fold")
        else:
            made.add_column(header, max_width=24, overflow="fold")
    return made
