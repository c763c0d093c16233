"""Walks through a manuscript in TeX's order, and finds its displays and the comments that mark them."""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

from symbolic.language.tex.commands import Commands
from symbolic.language.tex.marks import is_mark, is_shared
from symbolic.language.tex.tokens import PARAGRAPH, Refused, Stream, Token, spell, tokenize

_DISPLAY = re.compile(
    r"(?:equation|align|gather|multline|eqnarray|flalign|x{0,2}alignat|displaymath|IEEEeqnarray|dmath|empheq)\*?"
)


@dataclass
class Display:
    start: Token
    environment: str
    marks: list[Token]
    body: list[Token] = field(default_factory=list)
    """With the macros expanded, and no comments."""
    fault: Refused | None = None


class Document:
    """Iterating gives each display, each mark for the whole file, and a `Refused` for whatever else is amiss."""

    def __init__(self, path: Path) -> None:
        self._stream = Stream()
        self._commands = Commands(path, self._stream)
        self.macros, self.sources = self._commands.macros, self._commands.sources

    def __iter__(self) -> Iterator[Display | Token | Refused]:
        marks: list[Token] = []
        ended, commands = None, self._commands
        for token in self._stream:
            text, prose = token.text, token.file not in self.sources.packages
            if token.ends_file:
                self.sources.leave()
            elif text[0] == "%" and is_mark(token):
                if is_shared(token):
                    yield token
                elif token[1:] == ended:
                    yield Refused("this mark comes after its display; move it before or inside", token)
                else:
                    marks.append(token)
                continue
            elif token.blank or text == PARAGRAPH:
                if text == PARAGRAPH:
                    commands.end_paragraph()
                continue
            try:
                if commands.expand(token):
                    continue
                name = spell(self._stream.argument()) if text in (r"\begin", r"\end", r"\label") else ""
                if not prose:
                    commands.obey(token, name)
                elif text == "$" and (commands.in_formula or not self._stream.take("$", spaces=False)):
                    commands.in_formula = not commands.in_formula
                elif text in (r"\(", r"\)"):
                    commands.in_formula = text == r"\("
                elif text in ("$", r"\[") or (text == r"\begin" and _DISPLAY.fullmatch(name)):
                    yield from map(_loose, self._passed())
                    with commands.display(token, name):
                        display, last = self._display(Display(token, name or text, marks))
                    display.marks += self._passed()
                    marks, ended = [], last[1:]
                    yield from filter(is_shared, display.marks)
                    display.marks = [mark for mark in display.marks if not is_shared(mark)]
                    yield display
                elif (text, name) == (r"\end", "document") and commands.documents <= 1:
                    break
                else:
                    commands.obey(token, name)
                if text == r"\label" or (text, name) == (r"\begin", "subequations"):
                    continue
            except Refused as refusal:
                if prose:
                    yield Refused(str(refusal), token)
            yield from map(_stray, marks)
            marks = []
        yield from map(_loose, [*marks, *self._passed()])

    def _passed(self) -> list[Token]:
        """The marks that stood between a command and its argument."""
        marks = list(filter(is_mark, self._stream.passed))
        self._stream.passed.clear()
        return marks

    def _display(self, display: Display) -> tuple[Display, Token]:
        """Fill in the body. Also gives the last token."""
        depth = 0
        while True:
            try:
                for token in self.macros.expanded(self._stream):
                    if token.ends_file:
                        break
                    if token.text[0] == "%":
                        display.marks += [token] if is_mark(token) else []
                    elif self._closes(display, token, depth):
                        return display, token
                    elif not self._commands.obey_in_display(token):
                        depth += (token.text == "{") - (token.text == "}")
                        display.body.append(token)
                raise ValueError(f"{display.start.place}: this display never ends")
            except Refused as refusal:
                display.fault = display.fault or refusal
                if refusal.at:
                    self._commands.effects.call(refusal.at)

    def _closes(self, display: Display, token: Token, depth: int) -> bool:
        if display.environment == "$":
            return token.text == "$" and depth <= 0 and self._stream.take("$", spaces=False)
        if display.environment == r"\[":
            return token.text == r"\]"
        if token.text != r"\end":
            return False
        name = spell(self._stream.argument())
        if name != display.environment:
            self._stream.push(tokenize(f"{{{name}}}", token.file, token.line))
        return name == display.environment


def _loose(mark: Token) -> Token | Refused:
    return mark if is_shared(mark) else _stray(mark)


def _stray(mark: Token) -> Refused:
    return Refused("no display follows this mark; put it just before a display, or inside one", mark)
