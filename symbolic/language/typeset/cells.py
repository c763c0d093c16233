"""The parts of a cell's output. A plain `str` is always escaped, and only `Html` is not."""

from collections.abc import Iterable, Sequence
from html import escape

from symbolic.kernel.statements import Line
from symbolic.language import typeset
from symbolic.system.text import MEANINGS, plain

_STYLE = """
.boundcert table { margin: 0.6em 0; border-collapse: collapse; table-layout: auto; }
.boundcert.boundcert :is(th, td) { text-align: left; padding: 0.2em 0.7em; max-width: 48em; }
.boundcert :is(p, li, td) { overflow-wrap: break-word; }
.boundcert p { margin: 0.5em 0; }
.boundcert .ts-formula { font-size: 1.15em; }
"""


class Html(str):
    """Markup that this package wrote."""


def markup(*parts: str) -> Html:
    return Html("".join(part if isinstance(part, Html) else escape(plain(part)) for part in parts))


def tag(name: str, *parts: str) -> Html:
    return Html(f"<{name}>{markup(*parts)}</{name}>")


def statement(lines: Sequence[Line]) -> Html:
    return Html(typeset.statement(lines))


def verdict(name: str) -> Html:
    return markup(tag("strong", name), f" ({MEANINGS[name]})" if name in MEANINGS else "")


def table(head: Sequence[str], rows: Iterable[Sequence[str]]) -> Html:
    """Nothing, if there are no rows."""
    body = [tag("tr", *(tag("td", cell) for cell in row)) for row in rows]
    top = tag("thead", tag("tr", *(tag("th", cell) for cell in head)))
    return tag("table", top, tag("tbody", *body)) if body else Html()


def folded(title: str, *parts: str) -> Html:
    return tag("details", tag("summary", title), *parts) if any(parts) else Html()


def items(kind: str, entries: Iterable[str]) -> Html:
    body = [tag("li", entry) for entry in entries]
    return tag(kind, *body) if body else Html()


def output(*parts: str) -> str:
    """The classes stop MathJax from reading a user's dollar signs as TeX."""
    classes = "boundcert tex2jax_ignore mathjax_ignore"
    return f'<div class="{classes}"><style>{typeset.STYLE}{_STYLE}</style>{markup(*parts)}</div>'


def blocks_html(blocks: Iterable[str | Sequence[Sequence[str]]]) -> str:
    """Each block is lines of text, or a table whose first row is its head."""
    parts: list[str] = []
    for block in filter(None, blocks):
        parts += [tag("p", x) for x in block.split("\n")] if isinstance(block, str) else [table(block[0], block[1:])]
    return output(*parts)
