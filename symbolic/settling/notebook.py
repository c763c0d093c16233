"""An answer in Jupyter."""

import re
from collections.abc import Iterator
from typing import Any

from symbolic.language.typeset.cells import folded, items, markup, maths, output, statement, table, tag, verdict
from symbolic.settling.answer import Answer
from symbolic.system.text import SIDES

_LINE_END = re.compile(r"; (?!(?:real|integer|Boolean|finite-valued random) [A-Za-z])")
"""`read_as` joins the lines of a statement with the sign that also parts its kinds of variables."""


def _point(title: str, point: dict[str, Any] | None, context: str) -> str:
    def rows() -> Iterator[tuple[str, str]]:
        for name, value in (point or {}).items():
            if isinstance(value, dict):
                yield from ((f"Pr({name} = {row})", maths(str(chance))) for row, chance in value.items())
            else:
                yield maths(name, context=context), maths(str(value), context=context)

    return table((title, "Value"), rows())


def answer_html(found: Answer) -> str:
    claim = found.read_as or ""
    sides = (
        (
            SIDES.get(side.get("label", ""), ""),
            maths(side["side"], context=claim),
            maths(side.get("exact", ""), context=claim),
            side.get("decimal", ""),
        )
        for side in found.sides
    )
    return output(
        tag("p", verdict(found.verdict), f", in {found.seconds:.2f} s"),
        statement(_LINE_END.sub("\n", claim)) if claim else "",
        tag("p", found.message) if found.message else "",
        tag("p", markup("Large means at least ", maths(found.threshold, context=claim))) if found.threshold else "",
        _point("Counterexample" if found.verdict == "refuted" else "A point with no value", found.witness, claim),
        table(("Side", "Term", "Exactly", "About"), sides),
        folded("Proof" if found.witness is None else "Why", items("ol", found.steps)),
        folded("The givens can be met", _point("Variable", found.example, claim)),
        folded("Still open", items("ul", found.open)),
        folded("Tried", items("ul", found.tried)),
    )
