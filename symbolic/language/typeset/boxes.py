"""Mathematics laid out twice, as markup that fits any page and as LaTeX.

Chromium never breaks a line inside `<math>`, so a formula is a run of `<math>` elements, none wider than a phone.
A fraction, a root or a script that would be wider is drawn by the style sheet instead, and its inside breaks too.
"""

from collections.abc import Iterable, Iterator, Sequence
from html import escape
from itertools import groupby
from typing import NamedTuple

WIDEST, _UNBROKEN, _SCRIPT = 13, 9, 0.75
"""In ems: the widest `<math>`, and the widest brackets that stay on one line. Then the scale of a script."""
_MATH, _DRAWN, ANYWHERE, AT_A_SUM, AT_A_RELATION, AT_A_CLAUSE = range(6)
"""The kinds of piece. The last four are places to break a line, and a later one is tried first."""
_BESIDE = "<mi></mi>"
"""Firefox neither spaces nor stretches a sign that has nothing beside it."""
_RADICAL = '<svg viewBox="0 0 9 20" preserveAspectRatio="none"><path d="M0 13l2-1 3 8 4-20"></path></svg>'


class Piece(NamedTuple):
    kind: int
    markup: str = ""
    width: float = 0


class Box(NamedTuple):
    pieces: tuple[Piece, ...] = ()
    tex: str = ""
    tall: bool = False
    is_open: bool = False
    """It ends in an operator, such as a sum, that would take a further factor in."""
    start: str = ""
    """Its first character, or `/` for a fraction."""

    @property
    def width(self) -> float:
        return sum(piece.width for piece in self.pieces)

    @property
    def whole(self) -> str:
        """As one element. Only for a box that is no wider than `WIDEST`."""
        parts = [piece.markup for piece in self.pieces if piece.markup]
        return parts[0] if len(parts) == 1 else f"<mrow>{''.join(parts)}</mrow>"


def may_break(kind: int = ANYWHERE) -> Box:
    return Box((Piece(kind),))


def drawn(markup: str, tex: str = "", tall: bool = False, start: str = "") -> Box:
    return Box((Piece(_DRAWN, markup, WIDEST + 1),), tex, tall, False, start)


def leaf(tag: str, text: str, tex: str, attributes: str = "", margin: float = 0) -> Box:
    width = margin + sum(0.85 if c in "mw" or c.isupper() or not c.isascii() else 0.55 for c in text)
    if width > WIDEST:
        return drawn(f'<span class="ts-long">{escape(text)}</span>', tex, start=text[:1])
    markup = f"<{tag}{attributes and ' '}{attributes}>{escape(text, quote=False)}</{tag}>"
    return Box((Piece(_MATH, markup, width),), tex, start=text[:1])


def space(ems: float, tex: str) -> Box:
    return Box((Piece(_MATH, f'<mspace width="{ems}em"></mspace>', ems),), tex)


THIN = space(0.17, " ")


def row(*boxes: Box) -> Box:
    pieces, shown = tuple(piece for box in boxes for piece in box.pieces), [box for box in boxes if box.start]
    tex, tall = "".join(box.tex for box in boxes), any(box.tall for box in boxes)
    return Box(pieces, tex, tall, bool(shown) and shown[-1].is_open, shown[0].start if shown else "")


def _element(tag: str, parts: Sequence[Box], width: float, attributes: str = "") -> tuple[Piece, ...]:
    return (Piece(_MATH, f"<{tag}{attributes}>{''.join(part.whole for part in parts)}</{tag}>", width),)


def fraction(top: Box, bottom: Box, bar: bool = True) -> Box:
    tex, width = rf"\{'frac' if bar else 'binom'}{{{top.tex}}}{{{bottom.tex}}}", max(top.width, bottom.width) + 0.3
    if width <= WIDEST:
        return Box(_element("mfrac", (top, bottom), width, ' linethickness="0"' * (not bar)), tex, True, False, "/")
    inside = f"{html(top)}<span>&#8203;</span>{html(bottom)}"
    return drawn(f'<span><span class="ts-stack{" ts-fraction" * bar}">{inside}</span></span>', tex, True, "/")


def root(inside: Box) -> Box:
    tex = rf"\sqrt{{{inside.tex}}}"
    if inside.width + 1.1 <= WIDEST:
        return Box(_element("msqrt", [inside], inside.width + 1.1), tex, True, False, "√")
    return drawn(f'<span class="ts-root">{_RADICAL}{html(inside)}</span>', tex, True, "√")


def scripted(base: Box, below: Box | None = None, above: Box | None = None, limits: bool = False) -> Box:
    """`limits` go under and over the base. On a wide base, a script goes on the last piece, which is its bracket."""
    scripts = {name: box for name, box in (("sub", below), ("sup", above)) if box is not None}
    tex = f"{{{base.tex}}}" if base.whole.startswith(("<msub", "<msup")) else base.tex
    tex += "".join(f"{'_' if name == 'sub' else '^'}{{{box.tex}}}" for name, box in scripts.items())
    widest = max(box.width for box in scripts.values())
    kept = base.pieces[:-1] if base.width + _SCRIPT * widest > WIDEST else ()
    last = Box(base.pieces[len(kept) :])
    width = max(last.width, _SCRIPT * widest) if limits else last.width + _SCRIPT * widest
    if max(width, widest) > WIDEST:
        after = "".join(f'<span><{name} class="ts-script">{html(box)}</{name}></span>' for name, box in scripts.items())
        return row(base, drawn(after))._replace(tex=tex)
    tag = "m" + "".join({"sub": "under", "sup": "over"}[name] if limits else name for name in scripts)
    pieces = (*kept, *_element(tag, [last, *scripts.values()], width))
    return Box(pieces, tex, base.tall or limits, False, base.start)


ACCENTS = {"tilde": ("∼", "widetilde"), "hat": ("^", "hat"), "bar": ("‾", "bar")}


def accented(base: Box, name: str) -> Box:
    mark, command = ACCENTS[name]
    parts = (base, leaf("mo", mark, "", 'stretchy="false"'))
    return base._replace(pieces=_element("mover", parts, base.width + 0.2), tex=rf"\{command}{{{base.tex}}}")


_FENCES = {"|": (r"\lvert ", r"\rvert "), "‖": (r"\lVert ", r"\rVert "), "⌊": (r"\lfloor ", r"\rfloor ")}
_FENCES |= {"⌈": (r"\lceil ", r"\rceil "), "⟨": (r"\langle ", r"\rangle ")}


def fenced(inside: Box, fences: str = "()") -> Box:
    breaks = inside.width > (_UNBROKEN if any(p.kind != _MATH for p in inside.pieces) else WIDEST - 2)
    size = ' stretchy="false"' if not inside.tall else ' minsize="2.2em"' if breaks else ""
    bars = fences[0] in "|‖"
    left, right = (
        leaf("mo", sign, "", (f'form="{form}" lspace="0" rspace="0"' * bars + size).strip(), 0.2 * inside.tall)
        for sign, form in zip(fences, ("prefix", "postfix"), strict=True)
    )
    opener, closer = _FENCES.get(fences[0], (fences[0], fences[1]))
    tex = rf"\left{opener}{inside.tex}\right{closer}" if inside.tall else opener + inside.tex + closer
    if not breaks:
        whole = row(left, inside, right)
        return Box((Piece(_MATH, whole.whole, whole.width),), tex, inside.tall, False, fences[0])
    first, last = left.pieces[0], right.pieces[0]
    if inside.tall:  # each has a row of its own, so that both have one size on whatever lines they fall
        first, last = (sign._replace(markup=f"<mrow>{sign.markup}{_BESIDE}</mrow>") for sign in (first, last))
    within = (piece._replace(kind=min(piece.kind, ANYWHERE)) for piece in inside.pieces)
    return Box((first, *within, last), tex, inside.tall, False, fences[0])


def _math(run: Sequence[Piece]) -> str:
    alone = len(run) == 1 and run[0].markup.startswith("<mo")
    return f"<math>{''.join(piece.markup for piece in run)}{_BESIDE * alone}</math>"


def _unbroken(pieces: Iterable[Piece]) -> Iterator[str]:
    """Pieces that have no good place to break between them are still parted, where they are too wide."""
    run: list[Piece] = []
    for piece in pieces:
        if run and sum(other.width for other in run) + piece.width > WIDEST:
            yield _math(run)
            run = []
        if piece.kind == _DRAWN:
            yield piece.markup
        else:
            run.append(piece)
    if run:
        yield _math(run)


def _run(parts: Iterable[str]) -> str:
    """A box whose parts wrap. They are flex items, since Firefox misjudges the width of a line of `<math>`."""
    return f'<span class="ts-run">{"".join(parts)}</span>'


def _parts(pieces: Sequence[Piece], kind: int, after: str) -> list[str]:
    if sum(piece.width for piece in pieces) <= _UNBROKEN:
        return [_math(pieces), *filter(None, [after])]
    runs = [list(run) for is_break, run in groupby(pieces, lambda piece: piece.kind == kind) if not is_break]
    if kind == ANYWHERE:
        return [*(part for run in _joined(runs) for part in _unbroken(run)), *filter(None, [after])]
    groups = [_parts(run, kind - 1, after * (run is runs[-1])) for run in runs]
    return groups[0] if len(groups) == 1 else [_run(group) if group[1:] else group[0] for group in groups]


def _joined(runs: Iterable[list[Piece]]) -> list[list[Piece]]:
    """Short neighbours stay on one line."""
    found: list[list[Piece]] = []
    for run in runs:
        if found and sum(piece.width for piece in (*found[-1], *run)) <= _UNBROKEN - 2:
            found[-1] += run
        else:
            found.append(run)
    return found


def html(box: Box, after: str = "") -> str:
    """`after` is markup for the end of the last line."""
    return _run(_parts(box.pieces, AT_A_CLAUSE, after))
