"""The parts of a certificate that the kernel does not read, which may be any JSON value, as bounded tables."""

from dataclasses import dataclass
from typing import Any

from symbolic.system.text import plain, shortened

_MOST_ROWS, _MOST_COLUMNS, _LONGEST_CELL = 60, 10, 1500
_EVIDENCE = {"derivation": "SymPy", "values": "mpmath", "z3": "Z3", "monte_carlo": "Monte Carlo"}


@dataclass(frozen=True)
class Table:
    head: list[str]
    rows: list[list[str]]
    left_out: int


def table(value: Any) -> Table:
    head: list[str] = []
    if isinstance(value, dict):
        rows = [[key, entry] for key, entry in value.items()]
    elif not isinstance(value, list):
        rows = [[value]]
    else:
        rows = [[entry] for entry in value]
        if all(isinstance(entry, dict) for entry in value):
            keys = list(dict.fromkeys(key for entry in value for key in entry))
            if len(keys) <= _MOST_COLUMNS:
                head, rows = keys, [[entry.get(key, "") for key in keys] for entry in value]
    head, *cells = ([shortened(plain(cell), _LONGEST_CELL) for cell in row] for row in [head, *rows[:_MOST_ROWS]])
    return Table(head, cells, len(rows) - len(cells))


def evidence(value: Any) -> dict[str, Table]:
    """By the tool that is said to have given it."""
    if isinstance(value, dict) and value.keys() <= _EVIDENCE.keys():
        return {_EVIDENCE[key]: table(part) for key, part in value.items()}
    return {} if value is None else {"other": table(value)}
