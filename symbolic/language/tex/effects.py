"""Code that TeX may run and that is not followed here. Whatever it could define is no longer known."""

import re
from collections import defaultdict
from collections.abc import Sequence
from contextlib import suppress
from itertools import pairwise

from symbolic.language.tex.conditions import Conditions
from symbolic.language.tex.definitions import is_definer, read_definition
from symbolic.language.tex.macros import Macros
from symbolic.language.tex.tokens import Refused, Stream, Token, quoted, spell

_HOOKS = {
    "options": re.compile(r"\\(?:Declare\w*Option\w*|define@\w*key)"),
    "package": re.compile(r"\\(?:AtEndOf|AfterPackage)\w*"),
    "display": re.compile(r"\\(?:(?:At|Before|After)(?:Begin|End)Environment|AddToHook\w*|every(?:display|math|par))"),
    "title": re.compile(r"\\(?:title|author|date)"),
    "document": re.compile(r"\\(?:AtBeginDocument|AtEndPreamble|After(?:End)?Preamble)"),
}
"""The commands that keep code for later, by when it runs."""


class Effects:
    def __init__(self, stream: Stream, macros: Macros, conditions: Conditions) -> None:
        self._stream, self._macros, self._conditions = stream, macros, conditions
        self._kept: dict[str, list[tuple[Token, Sequence[Token]]]] = defaultdict(list)
        self._done: dict[str, int] = {}
        """For a package's macro: `Macros.sure` when it last ran. Its doubts outlast groups."""

    def keep(self, event: str, at: Token, code: Sequence[Token]) -> None:
        self._kept[event].append((at, code))

    def keeps(self, event: str) -> bool:
        return event in self._kept

    def keep_hook(self, token: Token) -> None:
        for event, command in _HOOKS.items():
            if command.fullmatch(token.text):
                self._stream.take("=")
                self.keep(event, token, self._stream.peek_arguments())

    def fire(self, event: str, cause: str = "its definition depends on a condition") -> None:
        for at, code in self._kept.get(event, ()):
            self.run(code, f"{cause} ({at.place})")
        if event in ("options", "package"):
            self._kept.pop(event, None)

    def call(self, token: Token, everywhere: bool = False) -> None:
        """Run a macro. If it defines its first argument, that is doubted too."""
        doubt = f"{quoted(token.text)} may define it ({token.place})"
        macro = self._macros.known.get(token.text)
        if macro and any(map(_defines_parameter, macro.bodies)):
            first = spell(self._stream.peek_arguments(1)).strip("{}")
            if re.fullmatch(r"\\?[A-Za-z]+", first):
                self._macros.doubt("\\" + first.lstrip("\\"), doubt)
        self.run([token], doubt, everywhere)

    def run(self, code: Sequence[Token], doubt: str, everywhere: bool = False) -> None:
        pending, seen = [(code, everywhere)], set[str]()
        while pending:
            body, lasting = pending.pop()
            stream, depth = Stream(body), 0
            for token in stream:
                self._stream.spend(1, token)
                depth += (token.text == r"\begingroup") - (token.text == r"\endgroup")
                with suppress(Refused):
                    if definition := read_definition(token, stream, self._macros.known):
                        if depth <= 0 or definition.everywhere:
                            self._macros.define(definition, doubt, lasting)
                        continue
                self._conditions.doubt_switch(token.text)
                if token.text not in seen and (macro := self._macros.known.get(token.text)):
                    seen.add(token.text)
                    if self._done.get(token.text) != self._macros.sure:
                        pending += [(part, lasting or macro.packaged) for part in macro.bodies]
                    if macro.packaged:
                        self._done[token.text] = self._macros.sure


def _defines_parameter(body: Sequence[Token]) -> bool:
    texts = [token.text for token in body if token.text not in ("{", " ", "*", r"\csname", r"\expandafter")]
    return any(second == "#" and is_definer(first) for first, second in pairwise(texts))
