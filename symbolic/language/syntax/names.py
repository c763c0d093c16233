"""Scans the name of a variable, with its accent, subscript and primes, to the one spelling that the kernel holds."""

import re
import unicodedata

from symbolic.language.syntax.source import Source, Token, two_ways
from symbolic.language.syntax.vocabulary import (
    ACCENTS,
    LETTER_NAMES,
    LETTERS,
    SUBSCRIPTS,
    SUPERSCRIPTS,
    UPRIGHT,
    VARIANTS,
    WORDS,
)

NO_NAME = "_?"
"""Stands for a subscript that can be an index, but no part of a name."""
_ACCENT = re.compile(rf"\\({'|'.join(filter(str.isascii, ACCENTS))})(?![A-Za-z])\s*(\{{\s*)?")
_FONTS = {"mathbf": "bf", "boldsymbol": "bf", "bm": "bf", "vec": "vec", "mathcal": "cal", "mathscr": "scr"}
_FONTS |= {"mathbb": "bb", "mathfrak": "frak"}
FONT = re.compile(rf"\\({'|'.join(_FONTS)})(?![A-Za-z])\s*(\{{\s*)?")
_LETTER = re.compile(r"\\([A-Za-z]+)|.", re.DOTALL)
BRACED = r"\{(?:[^{}]|\{(?:[^{}]|\{[^{}]*\})*\})*\}"
SUBSCRIPT = re.compile(
    rf"\s*_\s*({BRACED}|{UPRIGHT.pattern}|\\mathcal\s*{BRACED}|\\[A-Za-z]+|[A-Za-z0-9]+|[{''.join(LETTERS)}])"
)
_LOWERED = re.compile(f"[{''.join(SUBSCRIPTS)}]+")
_POWER = re.compile(rf"(?:\^\s*(?:[0-9]|{BRACED})(?=_)|[{''.join(SUPERSCRIPTS)}]+(?={_LOWERED.pattern}))")
_PRIMES = re.compile(r"'+|″|\^\s*\\prime(?![A-Za-z])|\^\s*\{(?:\s*\\prime)+\s*\}")
_STAR = re.compile(r"\^\s*(?:\*|\\star\b|\\ast\b|\{\s*(?:\*|\\star|\\ast)\s*\})")
SIGNED = re.compile(r"\^(?:\{([-+])\}|(\+)(?!\s*[\w(]|\\[A-Za-z]*frac))")
"""As in `W^{+}`."""
_CLOSING = re.compile(r"\s*\}")
_PARTS = re.compile(r"\\?[A-Za-z]+|[0-9]+|\S")
_JOINTS = {"+": "_plus_", "-": "_minus_", ",": "_"}
_PLAIN = re.compile(r"([^_]+(?:_(?:hat|bar|tilde|bf|vec|cal)(?![^_]))*)(?:_(?!star$)(.+?))?(_star)?")


class Names:
    """`text` is the source after the replacements of single characters."""

    def __init__(self, source: Source, text: str, splits: bool) -> None:
        self.source, self.text, self.splits = source, text, splits
        self.taken: dict[int, int] = {}
        """Subscripts that come after a power, as in `x^2_i`, and are already part of a name: start to end."""
        self.shapes: list[tuple[Token, str]] = []
        """Each Greek letter that has two shapes, and how it was typed."""

    def letter(self, at: int) -> Token | None:
        """The name that starts here with one letter, in any alphabet and font, and under any accent."""
        accent = _ACCENT.match(self.text, at)
        font = FONT.match(self.text, accent.end() if accent else at)
        wrappers = [wrapper for wrapper in (font, accent) if wrapper]
        found = _LETTER.match(self.text, wrappers[0].end() if wrappers else at)
        base, *marks = list(unicodedata.normalize("NFD", found[0]) if found and not found[1] else " ")
        stem = found[1] if found and found[1] in LETTER_NAMES else LETTERS.get(base, base)
        if not found or not (stem.isascii() and stem.isalpha()) or not set(marks) <= set(ACCENTS):
            if accent:
                self.source.refuse(at, accent.end(), r"an accent goes on one letter, as in `\hat{p}`")
            return None
        token = Token("NAME", VARIANTS.get(stem, stem), at, found.end())
        if token.value in VARIANTS.values():
            self.shapes.append((Token("NAME", token.value, at, found.end()), found[0]))
        token.value += f"_{_FONTS[font[1]]}" if font else ""
        token.value += "".join(f"_{ACCENTS[mark]}" for mark in [*marks, *([accent[1]] if accent else [])])
        self.decorate(token)
        for wrapper in (wrapper for wrapper in wrappers if wrapper[2]):
            if not (closing := _CLOSING.match(self.text, token.end)):
                what = "an accent" if wrapper is accent else "this font"
                self.source.refuse(at, token.end + 1, rf"{what} goes on one letter, as in `\{wrapper[1]}{{p}}`")
            token.end = closing.end()
            self.decorate(token)
        return token

    def word(self, word: str, start: int, end: int) -> Token:
        """The name that starts with a whole word, such as `gap` or `sigma_t`."""
        first, bar, subscript = word.partition("_")
        first, typed = VARIANTS.get(first, first), first
        token = Token("NAME", first + bar + subscript, start, end, _indices(subscript.split("_")))
        if (parts := _PLAIN.fullmatch(word)) and parts[2]:
            token.stem = first + parts[1].removeprefix(typed) + (parts[3] or "")
            token.lowered = start + parts.start(2), start + parts.end(2)
        self.decorate(token)
        return token

    def decorate(self, token: Token) -> None:
        """Extend a name over what follows it, in any order: `x'_1` and `x_1'` are one name."""
        name, subscript, star = token.value.rstrip("'"), "", ""
        primes, stem = token.value[len(name) :], token.stem.rstrip("'") or name
        while True:
            if accent := ACCENTS.get(self.text[token.end : token.end + 1]):
                name, stem, token.end = f"{name}_{accent}", f"{stem}_{accent}", token.end + 1
            elif found := _PRIMES.match(self.text, token.end):
                primes += "'" * (found[0].count("'") + found[0].count("prime") or 2)
                token.end = found.end()
            elif not star and (found := _STAR.match(self.text, token.end)):
                star, token.end = "_star", found.end()
            elif not star and self.source.latex and (found := SIGNED.match(self.text, token.end)):
                star, token.end = _JOINTS[found[1] or found[2]].rstrip("_"), found.end()
            elif not subscript and (lowered := self._subscript(token, token.end)):
                subscript, token.end = lowered
            else:
                break
        power = None if subscript or not self.splits else _POWER.match(self.text, token.end)
        if power and (lowered := self._subscript(token, power.end())):
            subscript, self.taken[power.end()] = lowered
        token.value = name + subscript + star + primes
        token.stem = stem + star + primes if token.lowered[1] else ""

    def _subscript(self, token: Token, at: int) -> tuple[str, int] | None:
        if found := _LOWERED.match(self.text, at):
            text, start, end = "".join(SUBSCRIPTS[c] for c in found[0]), *found.span()
        elif found := SUBSCRIPT.match(self.text, at):
            text, start, end = found[1], *found.span(1)
            if text.isalnum() and len(text) > 1 and (self.source.latex or not text.isdigit()):
                # TeX lowers one character. That is surely meant only in the likes of `x_1y` and `a_ib_i`.
                if not re.match(r"[0-9][A-Za-z]|[A-Za-z]{2}_", self.text[start : end + 1]):
                    name = self.source.excerpt(token.start, at)
                    readings = f"{name}_{{{text}}}", f"{name}_{text[0]} \\cdot {text[1:]}"
                    self.source.refuse(token.start, end, two_ways(*readings))
                text, end = text[0], start + 1
        else:
            return None
        parts = _PARTS.findall(UPRIGHT.sub(lambda upright: f" {upright[1] or upright[2]} ", text))
        parts = [LETTERS.get(part, part.removeprefix("\\")) for part in parts if part not in "{}"]
        parts = [VARIANTS.get(part, part) for part in parts]
        token.indices |= _indices(parts) | set(re.findall("[A-Za-z]+'+", text))
        token.lowered = token.start if token.lowered[1] else start, end  # Two subscripts are no index.
        if not parts or not all(part in _JOINTS or (part.isascii() and part.isalnum()) for part in parts):
            return NO_NAME, end
        return "_" + "".join(_JOINTS.get(part, part) for part in parts), end


def _indices(parts: list[str]) -> frozenset[str]:
    """`ij` may be the indices i and j, but `max` and `train` are labels."""
    words = [word for part in parts for word in re.findall("[A-Za-z]+", part)]
    letters = [c for word in words if len(word) <= 3 and word not in WORDS and word not in ACCENTS for c in word]
    return frozenset([*parts, *words, *letters])
