"""Sentences that keep their formulas and their citations apart from their words, so that a page can typeset them."""

from collections.abc import Iterable, Iterator
from typing import Self


class Sentence(str):
    """Its text. Each of its `pieces` is a formula as the kernel printed it, a `Citation`, or words."""

    pieces: tuple[str, ...]

    @classmethod
    def of(cls, pieces: Iterable[str]) -> Self:
        flat = tuple(_flat(pieces))
        made = cls("".join(flat))
        made.pieces = flat
        return made


class Citation(str):
    """The name of a cited certificate. `key` is its id and its claim's hash, and `id` is the id that it is shown by."""

    key: tuple[str, str]
    id: str


def _flat(pieces: Iterable[str]) -> Iterator[str]:
    for piece in filter(None, pieces):
        yield from piece.pieces if isinstance(piece, Sentence) else [piece]


def say(template: str, *parts: str) -> Sentence:
    """Each `{}` takes the next part."""
    words = template.split("{}")
    return Sentence.of(piece for pair in zip(words, [*parts, ""], strict=True) for piece in pair)


def capitalized(text: str) -> Sentence:
    """Unless it starts with a formula."""
    first, *rest = Sentence.of([text]).pieces
    return Sentence.of([first[0].upper() + first[1:] if first.startswith(("a ", "the ")) else first, *rest])


def series(parts: Iterable[str], last: str = " and ", between: str = ", ") -> Sentence:
    """`a, b and c`."""
    items = list(parts)
    signs = [*[between] * (len(items) - 2), last, ""][-len(items) :] if items else []
    return Sentence.of(piece for pair in zip(items, signs, strict=True) for piece in pair)
