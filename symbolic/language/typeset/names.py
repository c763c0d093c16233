"""Names as symbols: Greek letters, subscripts, primes, and script letters for types."""

import re
import unicodedata
from collections import Counter

from symbolic.language.typeset.boxes import Box, element, infix, leaf, row, upright
from symbolic.language.typeset.reading import NAME, Node

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_LETTERS = dict(zip(f"{_LOWER} {_UPPER} ell".split(), "αβγδεζηθικλμνξπρστφχψωΓΔΘΛΞΠΣΦΨΩℓ", strict=True))
_PARTS = re.compile(r"([A-Za-z]+)(?:_([A-Za-z0-9]+)|([0-9]+))?('*)")
_FUNCTIONS = {"h", "H", "I", "E", "Pr", "KL", "kl", "log", "exp", "min", "max", "sinh", "cosh", "tanh", "erf", "erfc"}


def _parts(name: str) -> tuple[str, str, str]:
    """The stem, the subscript and the primes. Only a letter takes a subscript, so `block_of` stays one word."""
    found = _PARTS.fullmatch(name)
    if not found or (len(found[1]) > 1 and found[1] not in _LETTERS):
        return name, "", ""
    return found[1], found[2] or found[3] or "", found[4]


def _symbol(text: str) -> Box:
    return leaf("mn" if text.isdigit() else "mi", _LETTERS.get(text, text))


class Names:
    """Different names in one text never look alike: `x1` and `x_1`, or `S_i` and `S[i]`, are then left as typed."""

    def __init__(self, text: str) -> None:
        uses = set(re.findall(rf"({NAME})([(\[]?)", text))
        indexed = {name for name, bracket in uses if bracket == "["}
        parts = {name: _parts(name) for name, _ in uses}
        looks = Counter(parts.values())
        self._as_typed = {name for name, p in parts.items() if p[1] and (looks[p] > 1 or p[0] in indexed)}
        self.called = _FUNCTIONS | {name for name, bracket in uses if bracket == "("}

    def _split(self, name: str) -> tuple[str, str, str]:
        return (name, "", "") if name in self._as_typed else _parts(name)

    def is_letter(self, name: str) -> bool:
        return len(name) == 1 or name in _LETTERS

    def is_word(self, name: str) -> bool:
        return not self.is_letter(self._split(name)[0])

    def box(self, name: str) -> Box:
        stem, subscript, primes = self._split(name)
        box = upright(stem) if name == "e" else _symbol(stem)
        box = element("msub", box, _symbol(subscript)) if subscript else box
        return element("msup", box, leaf("mo", "′" * len(primes))) if primes else box


def _type_token(token: str) -> Box:
    if token in ("->", "*"):
        return infix("→" if token == "->" else "×")
    if token in ("(", ")"):
        return leaf("mo", token, f'form="{"prefix" if token == "(" else "postfix"}" stretchy="false"')
    if found := re.fullmatch(r"('?)([A-Z])", token):
        prefix = "" if found[2] in "BEFHILMR" else "MATHEMATICAL "
        return upright(found[1] + unicodedata.lookup(f"{prefix}SCRIPT CAPITAL {found[2]}"))
    return upright("ℝ" if token == "Real" else token)


def type_box(node: Node) -> Box:
    return row(_type_token(part.text) for part in node.parts)
