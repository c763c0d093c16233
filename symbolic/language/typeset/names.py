"""Names and signs as symbols: Greek letters, subscripts, primes, and script letters for types."""

import re
import unicodedata
from collections import Counter
from collections.abc import Collection

from symbolic.language.typeset.boxes import (
    ACCENTS,
    ANYWHERE,
    AT_A_CLAUSE,
    AT_A_RELATION,
    AT_A_SUM,
    Box,
    accented,
    fenced,
    leaf,
    may_break,
    row,
    scripted,
)
from symbolic.system.text import latex_words, plain

_LOWER = "alpha beta gamma delta epsilon zeta eta theta iota kappa lambda mu nu xi pi rho sigma tau phi chi psi omega"
_UPPER = "Gamma Delta Theta Lambda Xi Pi Sigma Phi Psi Omega"
_LETTERS = dict(zip(f"{_LOWER} {_UPPER} ell".split(), "αβγδεζηθικλμνξπρστφχψωΓΔΘΛΞΠΣΦΨΩℓ", strict=True))
_PARTS = re.compile(r"([A-Za-z]+)(?:_([A-Za-z0-9]+)|([0-9]+))?('*)")
_INFIX = {  # its symbol, its LaTeX, and how readily a line breaks before it
    "=>": ("⟹", r"\implies", AT_A_CLAUSE),
    "<=>": ("⟺", r"\iff", AT_A_CLAUSE),
    **{sign: (sign, sign, AT_A_RELATION) for sign in "<=>"},
    "<=": ("≤", r"\le", AT_A_RELATION),
    ">=": ("≥", r"\ge", AT_A_RELATION),
    "!=": ("≠", r"\ne", AT_A_RELATION),
    "<<": ("≪", r"\ll", AT_A_RELATION),
    "+": ("+", "+", AT_A_SUM),
    "-": ("−", "-", AT_A_SUM),
    "*": ("⋅", r"\cdot", ANYWHERE),
    "×": ("×", r"\times", ANYWHERE),
    "->": ("↦", r"\mapsto", ANYWHERE),
    "→": ("→", r"\to", ANYWHERE),
    "~": ("∼", r"\sim", ANYWHERE),
    "in": ("∈", r"\in", None),
    "|": ("|", r"\mid", ANYWHERE),
    "||": ("‖", r"\,\Vert\,", ANYWHERE),
}
_PREFIX = {"forall": ("∀", r"\forall "), "exists": ("∃", r"\exists "), "-": ("−", "-"), "infinity": ("∞", r"\infty ")}
_AFTER = {",": (0.2, AT_A_CLAUSE), ";": (0.3, AT_A_CLAUSE), ":": (0.4, AT_A_CLAUSE), "..": (0, ANYWHERE)}
_SETS = {"Real": ("ℝ", r"\mathbb{R}"), "Integer": ("ℤ", r"\mathbb{Z}")}


def upright(text: str, tex: str = "") -> Box:
    tex = tex or (rf"\mathrm{{{text}}}" if text.isascii() and text.isalnum() else rf"\text{{{latex_words(text)}}}")
    return leaf("mi", plain(text), tex, 'mathvariant="normal"' * (len(text) == 1))


def words(text: str) -> Box:
    parts = (
        leaf("mtext", plain(word).replace(" ", "\N{NO-BREAK SPACE}"), "") for word in re.findall(r" ?[^ ]+ ?| ", text)
    )
    box = row(*(box for part in parts for box in (may_break(), part)))
    return box._replace(tex=rf"\text{{{latex_words(text)}}}")


def sign(text: str, first: bool = False) -> Box | None:
    """`first` says that no operand stands before it."""
    if text in _PREFIX and (first or text != "-"):
        return leaf("mo", *_PREFIX[text], 'lspace="0" rspace="0"')
    if text in _AFTER:
        space, kind = _AFTER[text]
        return row(
            leaf("mo", text, f"{text} ", f'lspace="0" rspace="{space}em"' * (text != ","), space), may_break(kind)
        )
    if text not in _INFIX:
        return None
    symbol, tex, breaks = _INFIX[text]
    attributes = (
        'form="infix"' + ' stretchy="false"' * (symbol in "|‖⟹⟺↦→") + ' lspace=".2em" rspace=".2em"' * ("|" in text)
    )
    box = leaf("mo", symbol, f" {tex} ", attributes, 1.3 if symbol in "⟹⟺" else 0.6)
    return box if breaks is None else row(may_break(breaks), box)


def type_box(text: str) -> Box:
    """A type that is any set keeps the mark that tells it from a finite one."""
    boxes = []
    for token in re.findall(r"->|[()*]|[^ ()*]+", text):
        if token in ("(", ")"):
            boxes.append(leaf("mo", token, token, 'stretchy="false"'))
        elif found := re.fullmatch(r"('?)([A-Z])([0-9]*)", token):
            mark, letter, number = found.groups()
            script = unicodedata.lookup(f"{'' if letter in 'BEFHILMR' else 'MATHEMATICAL '}SCRIPT CAPITAL {letter}")
            box = upright(mark + script, rf"{mark and '{}'}{mark}\mathcal{{{letter}}}")
            boxes.append(scripted(box, symbol(number)) if number else box)
        else:
            boxes.append(sign({"->": "→", "*": "×"}.get(token, "")) or upright(*_SETS.get(token, (token,))))
    return row(*boxes)


def _parts(name: str) -> tuple[str, str, str]:
    """The stem, the subscript and the primes. Only a letter takes a subscript, so `block_of` stays one word."""
    found = _PARTS.fullmatch(name)
    if not found or (len(found[1]) > 1 and found[1] not in _LETTERS):
        return name, "", ""
    return found[1], found[2] or found[3] or "", found[4]


def symbol(text: str) -> Box:
    if text in _LETTERS:
        return leaf("mi", _LETTERS[text], rf"\{'varepsilon' if text == 'epsilon' else text} ")
    if text.isascii() and (text.isdigit() or (len(text) == 1 and text.isalpha())):
        return leaf("mn" if text.isdigit() else "mi", text, text)
    return upright(text)


class Names:
    """Different names in one text never look alike: `x1` and `x_1`, or `S_i` and `S[i]`, are then left as typed.

    Beside a family `s[i]`, the name `s1` has its number above it, in brackets.
    """

    def __init__(self, names: Collection[str], indexed: Collection[str]) -> None:
        parts = {name: _parts(name) for name in names}
        looks = Counter(parts.values())
        beside = {name for name, (stem, below, _) in parts.items() if below not in ("", *ACCENTS) and stem in indexed}
        self._raised = {name for name in beside if looks[parts[name]] == 1 and name[-1].isdigit() and "_" not in name}
        self._as_typed = beside - self._raised | {name for name, p in parts.items() if p[1] and looks[p] > 1}
        self._loss = "loss" if "ell" in names else "ell"

    def _split(self, name: str) -> tuple[str, str, str]:
        return (name, "", "") if name in self._as_typed else _parts(self._loss if name == "loss" else name)

    def is_word(self, name: str) -> bool:
        stem = self._split(name)[0]
        return len(stem) > 1 and stem not in _LETTERS

    def takes_subscript(self, name: str) -> bool:
        return name in self._raised or self._split(name)[1] in ("", *ACCENTS)

    def box(self, name: str) -> Box:
        stem, subscript, primes = self._split(name)
        if name in self._raised:
            return scripted(symbol(stem), above=fenced(symbol(subscript)))
        if subscript in ACCENTS and not primes:
            return accented(symbol(stem), subscript)
        below = symbol(subscript) if subscript else None
        above = leaf("mo", "′" * len(primes), r"\prime" * len(primes)) if primes else None
        return symbol(stem) if below is None and above is None else scripted(symbol(stem), below, above)
