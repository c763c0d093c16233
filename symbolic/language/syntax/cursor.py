"""Where a scan is: the tokens so far, the open brackets, and the arguments that a TeX command still takes."""

from symbolic.language.syntax import vocabulary as known
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.source import (
    MAX_NESTING,
    Source,
    Token,
)


class Cursor:
    def __init__(self, source: Source, context: Context, text: str, at: int) -> None:
        self.source, self.context, self.latex, self.text, self.at = source, context, source.latex, text, at
        self.tokens: list[Token] = []
        self._wanted = 0
        """How many arguments the last TeX command still takes."""
        self._open: list[tuple[int, bool]] = []
        """For each open bracket: the arguments wanted after it, and whether it holds random variables."""

    @property
    def _last(self) -> Token:
        return self.tokens[-1] if self.tokens else Token("", "", 0, 0)

    def _emit(self, type_: str, value: str, end: int) -> None:
        self._add(Token(type_, value, self.at, end))

    def _add(self, token: Token) -> None:
        if token.type in ("OPEN", "FENCE"):
            called = self._last.type == "FUNCTION" and self._last.value in known.RANDOM
            self._open.append((self._wanted, called or self._random))
            self._wanted = 0
            if len(self._open) > MAX_NESTING:
                self.source.refuse(token.start, token.end, f"the limit is {MAX_NESTING} nested brackets; type fewer")
        elif token.type == "CLOSE" and self._open:
            self._wanted = self._open.pop()[0]
        elif token.type in ("STACK", "NTH_ROOT"):
            self._wanted = 2
        elif self.latex and token.type in ("ROOT", "POWER", "SUB", "INDICATOR"):
            self._wanted = int(self.text[token.start : token.end] != "**")
        self.tokens.append(token)
        self.at = token.end

    @property
    def _random(self) -> bool:
        return bool(self._open) and self._open[-1][1]
