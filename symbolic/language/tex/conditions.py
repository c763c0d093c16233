"""Which branches of TeX's conditionals are taken, as far as the manuscript itself says."""

import re
from collections.abc import Callable

from symbolic.language.tex.macros import Macros
from symbolic.language.tex.tokens import Stream, Token, quoted, spell

BRANCHING = re.compile(
    r"\\(?:ifthenelse|iftoggle|ifbool(?:expr?)?|If\w+|@if\w+|ifblank|ifinlist|iflanguage"
    r"|At(?:Begin|End)\w+|After\w+|AddToHook|DeclareOption"
    r"|if(?:def|cs|undef|str|num|dim)(?:def|undef|macro|empty|void|equal|string|comp|greater|less|odd)?)"
)
"""Commands whose arguments are code that may run later, or never."""
_CONDITIONAL = re.compile(
    r"\\if(?:x|num|dim|odd|case|cat|[vhm]mode|inner|void|[hv]box|eof|defined|csname|pdf|(?:pdf|xe|lua)tex|@\w+|CLASS\w+)?"
)
_OPERANDS = {r"\ifx": 2, r"\ifdefined": 1, r"\unless": 1}
_SETTERS = (r"\setboolean", r"\setbool", r"\booltrue", r"\boolfalse")
_SWITCH = re.compile(r"\\(.+)(true|false)")


class Conditions:
    """Follows `\\iffalse`, `\\iftrue` and the switches of `\\newif`. Of any other test, both branches are read."""

    def __init__(self, stream: Stream, macros: Macros) -> None:
        self._stream, self._macros = stream, macros
        self._flags = {r"\iftrue": True, r"\iffalse": False}
        self._unsure: set[str] = set()
        self._local: list[tuple[int, str]] = []
        """The switches set in open groups, each with its depth."""
        self._branches: list[bool] = []
        """For each open conditional: whether it is known to be taken."""

    @property
    def certain(self) -> bool:
        return all(self._branches)

    def follow(self, token: Token, depth: int | None) -> bool:
        """Obey `token` if it is about conditionals. `depth` counts the open groups; None if a setting may not last."""
        text = token.text
        if text == r"\newif":
            name = spell(self._stream.argument())
            if self._flags.get(name) and not self.certain:
                self._unsure.add(name)
            self._flags[name] = False
        elif text in _SETTERS:
            self._unsure.add(r"\if" + spell(self._stream.argument()))
        elif text in self._flags and text not in self._unsure and text not in self._macros.known:
            if self._flags[text]:
                self._branches.append(True)
            else:
                self._skip(token)
        elif self._opens(text) or text == r"\unless":
            self._branches.append(False)
            for _ in range(_OPERANDS.get(text, 0)):
                self._stream.operand()
        elif flag := self.flag_set_by(text):
            self._flags[flag] = text.endswith("true")
            if flag in self._macros.known:
                self._macros.doubt(flag, f"it is both defined and set as a switch ({token.place})")
            if depth is None or not self.certain:
                self._unsure.add(flag)
            else:
                self._unsure.discard(flag)
                self._macros.sure += 1
                self._local.append((depth, flag))
        elif text == r"\else" and self._branches and self._branches[-1]:
            self._branches.pop()
            self._skip(token)
        elif text == r"\fi" and self._branches:
            self._branches.pop()
        else:
            return False
        return True

    def close_group(self, depth: int) -> None:
        """A group undoes a setting and a command's argument does not, and braces may be either."""
        while self._local and self._local[-1][0] > depth:
            self._unsure.add(self._local.pop()[1])

    def doubt_switch(self, text: str) -> None:
        if flag := self.flag_set_by(text):
            self._unsure.add(flag)

    def restorer(self) -> Callable[[], None]:
        """A function that closes the conditionals that are opened from now on."""
        branches = list(self._branches)

        def restore() -> None:
            self._branches[:] = branches

        return restore

    def flag_set_by(self, text: str) -> str | None:
        switch = _SWITCH.fullmatch(text)
        return flag if switch and (flag := rf"\if{switch[1]}") in self._flags else None

    def is_unknown_test(self, text: str) -> bool:
        """In a display it stays, and is refused: it may be a command such as `\\ifft`."""
        return text == r"\unless" or text in self._unsure or (text not in self._flags and self._opens(text))

    def _opens(self, text: str) -> bool:
        """Whether a `\\fi` ends it. An unknown `\\if...` is taken for a switch of the class or of a package."""
        if text in self._flags or _CONDITIONAL.fullmatch(text):
            return True
        if macro := self._macros.known.get(text):
            return macro.primitive and spell(macro.body) in self._flags
        return text.startswith(r"\if") and text != r"\iff" and not BRANCHING.fullmatch(text)

    def _skip(self, start: Token) -> None:
        """Pass over a branch, and open the one after its `\\else`."""
        depth, passed = 0, []
        for token in self._stream:
            passed.append(token)
            if token.ends_file:
                break
            if not depth and token.text in (r"\else", r"\fi"):
                self._branches += [True] * (token.text == r"\else")
                return
            depth += self._opens(token.text) - (token.text == r"\fi")
        if start.file not in self._macros.packages:
            raise ValueError(rf"{start.place}: this {quoted(start.text)} has no `\fi`")
        self._stream.push(passed)  # A command of the package was taken for a test, so the end is not known.
        self._branches.append(False)
