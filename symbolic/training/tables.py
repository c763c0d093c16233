"""Reads a CSV table as spreadsheets save it. Errors are `BadProblem`, with the path, the line and the cause."""

import csv
import io
import re
import unicodedata
from collections import Counter
from collections.abc import Iterator, Sequence
from itertools import chain, islice
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from symbolic.system.fields import BadProblem, refuse, shown, text_of
from symbolic.training.columns import SEPARATOR, Table, folded, is_number

MAX_BYTES = 100_000_000
_HEAD = 60
"""The rows in which the delimiter and the header are looked for."""
_DELIMITERS = "\t;,| "
_TOTAL = re.compile(r"(grand |sub)?totals?:?|sum:?|average:?|mean:?", re.IGNORECASE)
_BLOCK_CHARACTERS, _BLOCK_CELLS = 200_000, 30_000
_REST_OF_LINE = re.compile(r"[^\r\n]*\r?\n?")
_PLAIN = {
    **{code: code - 0xFEE0 for code in range(0xFF01, 0xFF5F)},  # full-width forms
    **str.maketrans("\xa0\u202f\u2009−", "   -", "\ufeff\u200b\0"),
}

Row = tuple[int, list[str]]


def read_table(path: Path, needs: Sequence[str] = ()) -> Table:
    """The header is the first row with all the columns in `needs`, or else the first that is as wide as the table.

    Title rows, blank rows, comment lines, empty columns and repeats of the header are left out.
    """
    text = text_of(path, MAX_BYTES)
    declared = re.match(r'"?sep=(.)"?\n', next(_lines(text), ""))
    delimiter = declared[1] if declared else max(_DELIMITERS, key=lambda mark: _fit(path, text, mark, needs))
    rows = _rows(path, text, delimiter)
    head = list(islice(rows, bool(declared), _HEAD))
    if not head:
        refuse(str(path), "the file holds no table")
    head = head[_start(path, head, needs) :]
    first = head[0][1]
    named = bool(needs) or _is_header(first, [cells for _, cells in head[1:]])
    body = (row for row in chain(head, rows) if not named or row[1] != first)
    columns, lines = _columns(path, body, len(first), delimiter)
    used = [k for k, name in enumerate(first) if name or any(block.strip(SEPARATOR) for block in columns[k])]
    header = [first[k] if named else str(position + 1) for position, k in enumerate(used)]
    table = Table(path, header, named, [columns[k] for k in used], lines, delimiter)
    total = next(cell for column in table.columns if (cell := column[-1].rpartition(SEPARATOR)[2]))
    if _TOTAL.fullmatch(total) and sum(cell == total for k in range(len(used)) for cell in table.cells(k)) == 1:
        refuse(f"{path}, line {lines[-1]}", f"the row {shown(total)} is a summary of the others; delete it")
    return table


def _columns(path: Path, body: Iterator[Row], width: int, delimiter: str) -> tuple[list[list[str]], NDArray[np.int32]]:
    """Only a block of rows at a time has an object for each cell."""
    columns: list[list[str]] = [[] for _ in range(width)]
    lines = []
    while rows := list(islice(body, max(16, _BLOCK_CELLS // width))):
        for line, cells in (row for row in rows if len(row[1]) != width):
            if len(cells) > width:
                hint = "; put numbers with a decimal comma in quotes" if delimiter == "," else ""
                refuse(f"{path}, line {line}", f"this row has {len(cells)} cells, and the table {width} columns{hint}")
            cells += [""] * (width - len(cells))
        lines.append(np.array([line for line, _ in rows], dtype=np.int32))
        for column, block in zip(columns, zip(*(cells for _, cells in rows), strict=True), strict=True):
            column.append(SEPARATOR.join(block))
    if not lines:
        refuse(str(path), "there are no rows below the header")
    return columns, np.concatenate(lines)


def _lines(text: str) -> Iterator[str]:
    start = 0
    while start < len(text) and (rest := _REST_OF_LINE.match(text, start + _BLOCK_CHARACTERS)):
        block = re.sub(r"\r\n?", "\n", unicodedata.normalize("NFC", text[start : rest.end()]))
        yield from io.StringIO(re.sub(r"(?m)^```\w*$", "", block).translate(_PLAIN))
        start = rest.end()


def _rows(path: Path, text: str, delimiter: str) -> Iterator[Row]:
    """The rows that hold something, without their empty last cells."""
    reader = csv.reader(_lines(text), delimiter=delimiter, skipinitialspace=True)
    line = 1
    try:
        for record in reader:
            cells = list(map(str.strip, record))
            while cells and not cells[-1]:
                cells.pop()
            if cells and not (len(cells) == 1 and re.match(r"#(?![A-Z/]+0?[!?]?$)", cells[0])):
                yield line, cells
            line = reader.line_num + 1
    except csv.Error as error:
        refuse(f"{path}, line {line}", f"{error}; is a quote left open?")


def _fit(path: Path, text: str, delimiter: str, needs: Sequence[str]) -> tuple[bool, bool, int]:
    """How well a delimiter splits the first rows. On a tie the comma loses, since it may be a decimal mark."""
    try:
        rows = [cells for _, cells in islice(_rows(path, text[:1_000_000], delimiter), _HEAD)]
    except BadProblem:
        return False, False, 0
    count = max(Counter(len(cells) for cells in rows if len(cells) > 1).values(), default=0)
    named = bool(needs) and any(not _missing(cells, needs) for cells in rows)
    return named, delimiter != " " and 2 * count >= len(rows), count


def _start(path: Path, rows: list[Row], needs: Sequence[str]) -> int:
    if needs:
        start = min(range(len(rows)), key=lambda k: len(_missing(rows[k][1], needs)))
        line, cells = rows[start]
        if missing := _missing(cells, needs):
            found = ", ".join(map(shown, cells[:8])) + (", ..." if len(cells) > 8 else "")
            refuse(f"{path}, line {line}", f"the column {shown(missing[0])} is missing; this row has {found}")
        return start
    widths = Counter(len(cells) for _, cells in rows)
    width = max(widths, key=lambda found: (widths[found], found))
    # A short row of numbers is a damaged row of the table, not a title.
    return next(k for k, (_, cells) in enumerate(rows) if len(cells) >= width or all(map(is_number, cells)))


def _is_header(first: list[str], others: list[list[str]]) -> bool:
    """Names alone, the column numbers 0, 1, ... of a data frame, or a name above a column of numbers."""
    numbers = [cell for cell in first if is_number(cell)]
    if not numbers or (len(numbers) > 2 and numbers == [str(k) for k in range(len(numbers))]):
        return True
    return any(
        cell and not is_number(cell) and cell.lower() not in ("nan", "inf", "-inf", "na", "n/a", "#n/a")
        for k, cell in enumerate(first)
        if all(is_number(cells[k]) for cells in others if k < len(cells))
    )


def _missing(cells: list[str], needs: Sequence[str]) -> list[str]:
    names = set(map(folded, cells))
    return [name for name in needs if folded(name) not in names]
