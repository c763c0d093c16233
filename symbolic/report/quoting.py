"""Fills the numbers of an erratum in from the certificate that it rests on.

| In `<<` and `>>` | Is |
|---|---|
| `left`, `right`, `left2` | that side of the first or the second comparison, exactly; after `~`, to four digits |
| `n`, `symbols`, `d` | the size of N, that of Z, and its logarithm to base 2 |
| `p`, `Q[0]`, `sigma^2` | a variable's value, a row of it, or its square |
| `T` | a random variable at the outcome that breaks the claim |
"""

import re
from collections.abc import Mapping
from decimal import Decimal
from typing import Any

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import Term
from symbolic.kernel.verdicts import Checked
from symbolic.settling.explaining.numbers import tidy

PLACE = re.compile(r"<<(~?)([A-Za-z]+)(\d?)(?:\[(\d+)\])?(\^2)?>>")


def _written(table: Table) -> str:
    """The rows of a table are listed, each in its own brackets."""
    if isinstance(table, tuple):
        inside = ", ".join(map(_written, table))
        return inside if isinstance(table[0], tuple) else f"({inside})"
    if isinstance(table, Term) and (value := tidy(table)).op == "num":
        return str(value.data)
    raise ValueError(f"an erratum quotes only rational values, and not {table}")


def quoted(text: str, checked: Checked, evaluated: Mapping[str, Any]) -> str:
    """`evaluated` is what `values.evaluated` gives."""
    instance = checked.claim.instance or checked.proof.witness or Instance()
    values = {variable.data: table for variable, table in instance.values.items()}

    def number(place: re.Match[str]) -> str:
        rounded, name, comparison, row, squared = place.groups()
        if name in ("left", "right"):
            side = [side for side in evaluated["sides"] if side["label"] == name][int(comparison or 1) - 1]
            return f"{Decimal(side['decimal']):.4g}" if rounded else str(side["exact"])
        if name in ("n", "symbols", "d"):
            size = instance.sizes["N" if name == "n" else "Z"]
            return str(size.bit_length() - 1 if name == "d" else size)
        if name in evaluated["outcome"]:
            return str(evaluated["outcome"][name])[1:-1].replace("[", "(").replace("]", ")")
        table = values[name]
        table = table[int(row)] if row and isinstance(table, tuple) else table
        return _written(table**2 if squared and isinstance(table, Term) else table)

    return PLACE.sub(number, text)
