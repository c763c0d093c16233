"""What the kernel's printer made, typeset as native MathML or as LaTeX. A page that shows it needs `STYLE` once.

The printer's own tree is laid out, so the lines, the short forms and the bound names are its own. No text is parsed.
A formula lies under its text and its LaTeX, which are transparent: one of those is what a reader selects and copies.
"""

from collections.abc import Iterable, Mapping, Sequence
from contextlib import suppress
from html import escape
from importlib.resources import files

from symbolic.kernel.printed import Printed, form
from symbolic.kernel.statements import Line
from symbolic.language.typeset.boxes import html
from symbolic.language.typeset.forms import Layout, TooDeep
from symbolic.system.text import plain

STYLE = files(__name__).joinpath("style.css").read_text("utf-8")
_LONGEST, _LONG_VALUE = 20_000, 240
"""A longer formula stays text, and a longer value is folded away."""


def as_text(text: str) -> str:
    return f'<code class="ts-text">{escape(plain(text))}</code>'


def _span(kind: str, inside: str) -> str:
    return f'<span class="ts-{kind}">{inside}</span>'


class Typesetter:
    """For formulas that are shown together, so that different names in them look different."""

    def __init__(self, context: Iterable[str] = ()) -> None:
        self._layout = Layout(text for text in context if isinstance(text, Printed) and len(text) <= _LONGEST)

    def formula(self, text: str, after: str = "") -> str:
        """Text that is not the printer's is shown as it stands. The punctuation `after` it stays on its last line."""
        if isinstance(text, Printed) and len(text) <= _LONGEST:
            with suppress(TooDeep, RecursionError):
                box = self._layout(text)
                copies = _span("plain", escape(plain(text))) + _span("latex", escape(" ".join(box.tex.split())))
                shown = html(box, after and _span("after", escape(after)))
                return _span("formula", f'<span class="ts-copy" aria-hidden="true">{copies}</span>{shown}')
        return as_text(text) + escape(after)

    def lines(self, lines: Iterable[Line]) -> str:
        return f'<div class="ts-statement">{"".join(map(self._line, lines))}</div>'

    def values(self, point: Mapping[str, str]) -> str:
        """Names with their values, side by side where there is room."""
        pairs = (
            form("{} = {}", x, value) if isinstance(x, Printed) and isinstance(value, Printed) else f"{x} = {value}"
            for x, value in point.items()
        )
        return "".join(f'<div class="ts-value">{self._value(pair)}</div>' for pair in pairs)

    def _value(self, equation: str) -> str:
        if not isinstance(equation, Printed) or len(equation) <= _LONG_VALUE:
            return self.formula(equation)
        name, value, *_ = equation.parts
        whole = as_text(equation) if value.form == "[{}]" else self.formula(equation)
        return f"<details><summary>{self.formula(name)} (a long value)</summary>{whole}</details>"

    def _line(self, line: Line) -> str:
        keyword, body = line
        if not isinstance(body, Printed) or body.parts or " " not in body.form:
            shown = self._value(body) if keyword == "with" else self.formula(body)
        else:
            shown = escape(plain(body))
        label = keyword and _span("label", f"{keyword} ")
        return f'<div class="ts-line">{label}<div class="ts-body">{shown}</div></div>'


def parted(lines: Sequence[Line]) -> tuple[list[Line], list[Line]]:
    """The lines before the conclusion, and those of the conclusion."""
    start = [line.keyword for line in lines].index("")
    return [*lines[:start]], [*lines[start:]]


def statement(lines: Sequence[Line]) -> str:
    before, (first, *rest) = parted(lines)
    return Typesetter(line.body for line in lines).lines([*before, Line("then" * bool(before), first.body), *rest])
