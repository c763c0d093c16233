"""Text as Markdown and as LaTeX. Only `Prose`, which is ours, can hold mathematics: any other string stays text."""

import re
from collections.abc import Callable

from symbolic.system.text import latex_words, plain


class Prose(str):
    """Our own words, with TeX between dollar signs."""


class Text(tuple[str, ...]):
    """Pieces to be joined as they are. One that is not `Prose` comes from a certificate, and is set as code."""

    def __str__(self) -> str:
        """As plain text, with our formulas in Unicode."""
        return "".join(_in_unicode(piece) if isinstance(piece, Prose) else piece for piece in self)


_SIGNS = {
    "ge": "≥", "ne": "≠", "sigma": "σ", "theta": "θ", "eta": "η", "zeta": "ζ", "phi": "φ", "sum": "Σ",
    "Vert": "‖", "sqrt": "√", "mathrm": "",
}  # fmt: skip


def _in_unicode(text: Prose) -> str:
    def grouped(tex: str) -> str:
        return tex if len(tex) == 1 else f"({tex})"

    def formula(match: re.Match[str]) -> str:
        tex = re.sub(r"\\frac\{(\w+)\}\{(\w+)\}", lambda m: f"({m[1]}/{grouped(m[2])})", match[1])
        tex = re.sub(r"\\tilde (\w)", "\\1\u0303", tex)
        tex = re.sub(r"\\([A-Za-z]+)", lambda m: _SIGNS[m[1]], tex).replace("^2", "²")
        while (inner := re.sub(r"\{([^{}]*)\}", lambda m: grouped(m[1]), tex)) != tex:
            tex = inner
        return tex

    return re.sub(r"\$([^$]*)\$", formula, text)


def _outside_mathematics(text: Prose, escape: Callable[[str], str]) -> str:
    return "$".join(part if place % 2 else escape(part) for place, part in enumerate(text.split("$")))


def markdown_code(text: str) -> str:
    """A code span, in which no renderer finds links, mentions, tags or formulas."""
    text = plain(text).strip() or " "
    fence = "`" * (1 + max(map(len, re.findall("`+", text)), default=0))
    return f"{fence} {text} {fence}" if "`" in text else f"`{text}`"


def markdown_text(text: str) -> str:
    if not isinstance(text, Prose):
        return markdown_code(text)
    return _outside_mathematics(text, lambda words: re.sub(r"[\\`*_\[\]<>&#|~]", r"\\\g<0>", words))


def latex_code(text: str) -> str:
    """Lines may break after a slash, and within a long run without spaces."""
    pieces = re.findall(r"[^/ ]{0,24}[/ ]|[^/ ]{1,24}", text)
    body = "".join(latex_words(piece) + ("" if piece.endswith(" ") else r"\allowbreak{}") for piece in pieces)
    return r"\texttt{" + body.removesuffix(r"\allowbreak{}") + "}"


def latex_text(text: str) -> str:
    return _outside_mathematics(text, latex_words) if isinstance(text, Prose) else latex_code(text)
