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

_ACCENT = re.compile(rf"\\({'|'.join(filter(str.isascii, ACCENTS))})(?![A-Za-z])\s*(\{{\s*)?")
_LETTER = re.compile(r"\\([A-Za-z]+)|.", re.DOTALL)
_BRACED = r"\{(?:[^{}]|\{[^{}]*\})*\}"
_SUBSCRIPT = re.compile(rf"\s*_\s*({_BRACED}|{UPRIGHT.pattern}|\\[A-Za-z]+|[A-Za-z0-9]+|[{''.join(LETTERS)}])")
_LOWERED = re.compile(f"[{''.join(SUBSCRIPTS)}]+")
_POWER = re.compile(rf"(?:\^\s*(?:[0-9]|{_BRACED})(?=_)|[{''.join(SUPERSCRIPTS)}]+(?={_LOWERED.pattern}))")
_PRIMES = re.compile(r"'+|″|\^\s*\\prime(?![A-Za-z])|\^\s*\{(?:\s*\\prime)+\s*\}")
_STAR = re.compile(r"\^\s*(?:\*|\\star\b|\\ast\b|\{\s*(?:\*|\\star|\\ast)\s*\})")
_CLOSING = re.compile(r"\s*\}")
_PARTS = re.compile(r"\\?[A-Za-z]+|[0-9]+|\S")
_JOINTS = {"+": "_plus_", "-": "_minus_", ",": "_"}


class Names:
    """`text` is the source after the replacements of single characters."""

    def __init__(self, source: Source, text: str, splits: bool) -> None:
        self.source, self.text, self.splits = source, text, splits
        self.taken: dict[int, int] = {}
        """Subscripts that come after a power, as in `x^2_i`, and are already part of a name: start to end."""
        self.shapes: list[tuple[Token, str]] = []
        """Each Greek letter that has two shapes, and how it was typed."""

    def letter(self, at: int) -> Token | None:
        """The name that starts here with one letter, in any alphabet and under any accent."""
        accent = _ACCENT.match(self.text, at)
        found = _LETTER.match(self.text, accent.end() if accent else at)
        base, *marks = list(unicodedata.normalize("NFD", found[0]) if found and not found[1] else " ")
        stem = found[1] if found and found[1] in LETTER_NAMES else LETTERS.get(base, base)
        if not found or not (stem.isascii() and stem.isalpha()) or not set(marks) <= set(ACCENTS):
            if accent:
                self.source.refuse(at, accent.end(), r"an accent goes on one letter, as in `\hat{p}`")
            return None
        token = Token("NAME", VARIANTS.get(stem, stem), at, found.end())
        if token.value in VARIANTS.values():
            self.shapes.append((Token("NAME", token.value, at, found.end()), found[0]))
        token.value += "".join(f"_{ACCENTS[mark]}" for mark in [*marks, *([accent[1]] if accent else [])])
        self.decorate(token)
        if accent and accent[2]:
            if not (closing := _CLOSING.match(self.text, token.end)):
                self.source.refuse(at, token.end + 1, r"an accent goes on one letter, as in `\hat{p}`")
            token.end = closing.end()
            self.decorate(token)
        return token

    def word(self, word: str, start: int, end: int) -> Token:
        """The name that starts with a whole word, such as `gap` or `sigma_t`."""
        stem, bar, subscript = word.partition("_")
        token = Token("NAME", VARIANTS.get(stem, stem) + bar + subscript, start, end, _indices(subscript.split("_")))
        self.decorate(token)
        return token

    def decorate(self, token: Token) -> None:
        """Extend a name over what follows it, in any order: `x'_1` and `x_1'` are one name."""
        name, subscript, star = token.value.rstrip("'"), "", ""
        primes = token.value[len(name) :]
        while True:
            if self.text[token.end : token.end + 1] in ACCENTS:
                name, token.end = f"{name}_{ACCENTS[self.text[token.end]]}", token.end + 1
            elif found := _PRIMES.match(self.text, token.end):
                primes += "'" * (found[0].count("'") + found[0].count("prime") or 2)
                token.end = found.end()
            elif not star and (found := _STAR.match(self.text, token.end)):
                star, token.end = "_star", found.end()
            elif not subscript and (lowered := self._subscript(token, token.end)):
                subscript, token.end = lowered
            else:
                break
        power = None if subscript or not self.splits else _POWER.match(self.text, token.end)
        if power and (lowered := self._subscript(token, power.end())):
            subscript, self.taken[power.end()] = lowered
        token.value = name + subscript + star + primes

    def _subscript(self, token: Token, at: int) -> tuple[str, int] | None:
        if found := _LOWERED.match(self.text, at):
            text, end = "".join(SUBSCRIPTS[c] for c in found[0]), found.end()
        elif found := _SUBSCRIPT.match(self.text, at):
            text, end = found[1], found.end()
            if text.isalnum() and len(text) > 1 and (self.source.latex or not text.isdigit()):
                # TeX lowers one character. That is surely meant only in the likes of `x_1y` and `a_ib_i`.
                if not re.match(r"[0-9][A-Za-z]|[A-Za-z]{2}_", self.text[found.start(1) : end + 1]):
                    name = self.source.excerpt(token.start, at)
                    readings = f"{name}_{{{text}}}", f"{name}_{text[0]} \\cdot {text[1:]}"
                    self.source.refuse(token.start, end, two_ways(*readings))
                text, end = text[0], found.start(1) + 1
        else:
            return None
        parts = _PARTS.findall(UPRIGHT.sub(lambda upright: f" {upright[1] or upright[2]} ", text))
        parts = [LETTERS.get(part, part.removeprefix("\\")) for part in parts if part not in "{}"]
        parts = [VARIANTS.get(part, part) for part in parts]
        if not parts or not all(part in _JOINTS or (part.isascii() and part.isalnum()) for part in parts):
            self.source.refuse(
                at, end, "a subscript holds only letters, digits, `+`, `-` and commas; type a simpler name"
            )
        token.indices |= _indices(parts)
        return "_" + "".join(_JOINTS.get(part, part) for part in parts), end


def _indices(parts: list[str]) -> frozenset[str]:
    """`ij` may be the indices i and j, but `max` and `train` are labels."""
    words = [word for part in parts for word in re.findall("[A-Za-z]+", part)]
    letters = [c for word in words if len(word) <= 3 and word not in WORDS and word not in ACCENTS for c in word]
    return frozenset([*parts, *words, *letters])
