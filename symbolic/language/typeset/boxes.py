"""Pieces of MathML with the places where a line may break.

Chromium never breaks a line inside `<math>`, so a formula is a run of `<math>` elements.
"""

import re
from collections.abc import Iterable
from html import escape
from itertools import groupby
from typing import NamedTuple

_BREAK, _FIRST_BREAK = "\n", "\n\n"
_UNBROKEN = 16
"""Brackets around more characters than this may be broken over lines."""


class Box(NamedTuple):
    pieces: tuple[str, ...] = ()
    width: float = 0
    """Roughly, in characters."""
    tall: bool = False

    @property
    def start(self) -> str:
        """The first character."""
        found = re.search(r">([^<])", "".join(self.pieces))
        return found[1] if found else ""

    @property
    def whole(self) -> str:
        """As one element, which does not break."""
        pieces = [piece for piece in self.pieces if piece not in (_BREAK, _FIRST_BREAK)]
        return pieces[0] if len(pieces) == 1 else f"<mrow>{''.join(pieces)}</mrow>"


BREAK = Box((_BREAK,))
FIRST_BREAK = Box((_FIRST_BREAK,))
"""A narrow line breaks at these before it breaks at any other place."""
THIN = Box(('<mspace width="0.17em"></mspace>',))


def leaf(tag: str, text: str, attributes: str = "") -> Box:
    return Box((f"<{tag}{attributes and ' '}{attributes}>{escape(text, quote=False)}</{tag}>",), len(text))


def upright(text: str) -> Box:
    return leaf("mi", text, 'mathvariant="normal"' if len(text) == 1 else "")


def infix(sign: str) -> Box:
    return leaf("mo", sign, 'form="infix" stretchy="false"')._replace(width=2)


def word(text: str) -> Box:
    return leaf("mtext", text.replace(" ", "\N{NO-BREAK SPACE}"))


def row(boxes: Iterable[Box]) -> Box:
    parts = list(boxes)
    pieces = tuple(piece for box in parts for piece in box.pieces)
    return Box(pieces, sum(box.width for box in parts), any(box.tall for box in parts))


def element(tag: str, *parts: Box, attributes: str = "") -> Box:
    stacked = tag in ("mfrac", "munder", "munderover")
    markup = f"<{tag}{attributes and ' '}{attributes}>{''.join(part.whole for part in parts)}</{tag}>"
    widths = [part.width for part in parts]
    return Box((markup,), max(widths) if stacked else sum(widths), stacked or tag == "msqrt" or parts[0].tall)


def fenced(inside: Box, left: str = "(", right: str = ")", power: Box | None = None) -> Box:
    breaks = inside.width > _UNBROKEN and any(piece in (_BREAK, _FIRST_BREAK) for piece in inside.pieces)
    size = ' stretchy="false"' if not inside.tall else ' minsize="2em"' if breaks else ""
    size += ' lspace="0" rspace="0"' if left == "|" else ""
    opener, closer = leaf("mo", left, f'form="prefix"{size}'), leaf("mo", right, f'form="postfix"{size}')
    if not breaks:
        box = element("mrow", opener, inside, closer)._replace(tall=inside.tall)
        return element("msup", box, power) if power else box
    # Each has a row of its own, so that both have one size on whatever lines they fall.
    opener, closer = element("mrow", opener), element("mrow", closer)
    inside = inside._replace(pieces=tuple(_BREAK if piece == _FIRST_BREAK else piece for piece in inside.pieces))
    return row([opener, inside, element("msup", closer, power) if power else closer])


def _runs(pieces: Iterable[str], separator: str) -> list[list[str]]:
    return [list(run) for is_break, run in groupby(pieces, separator.__eq__) if not is_break]


def html(box: Box) -> str:
    parts = (
        "<wbr>".join(f'<math displaystyle="true">{"".join(run)}</math>' for run in _runs(part, _BREAK))
        for part in _runs(box.pieces, _FIRST_BREAK)
    )
    return "".join(f'<span class="ts-part">{part}</span>' for part in parts)
