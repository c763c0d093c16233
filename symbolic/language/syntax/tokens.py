"""Turns one string into tokens. Everything that differs between plain text, LaTeX and Unicode is settled here."""

import re
import unicodedata
from contextlib import suppress

from symbolic.language.syntax import vocabulary as known
from symbolic.language.syntax.context import Context
from symbolic.language.syntax.names import FONT, Names
from symbolic.language.syntax.numerals import Numerals
from symbolic.language.syntax.remarks import is_tag
from symbolic.language.syntax.signs import PHRASES, compound, tilde
from symbolic.language.syntax.source import (
    INVISIBLE,
    MAX_LENGTH,
    Source,
    Token,
    Unreadable,
    two_ways,
)
from symbolic.language.syntax.spellings import bracketed, is_call, spelled

_SYMBOLS = sorted((s for s in (*known.TOKENS, *known.ADVICE) if len(s) > 1 and not s[-1].isalpha()), key=len)
_SYMBOL = re.compile("|".join([*map(re.escape, _SYMBOLS[::-1]), r"\\[A-Za-z]+|\\?."]), re.DOTALL)
_NUMBER = re.compile(r"([0-9]+(?:\.[0-9]+)?|\.[0-9]+)(?:[eE]([-+]?)([0-9]+))?")
_WORD = re.compile(r"[A-Za-z][A-Za-z0-9]*(?:_[A-Za-z0-9]+)*")
_RUN = re.compile(r"(?:log|chi|hellinger)2(?=\s*\()|[A-Za-z]+")
_WHOLE = re.compile("[A-Za-z]+[0-9]*")
_KEYWORDS = ("and", "or", "not", "if", "then", "else", "forall", "exists")
_NUMBERED = re.compile(r"[A-Za-z][0-9]+")
_INVERSE = re.compile(r"\s*(?:\^\s*(?:\{\s*[-−]\s*1\s*\}|\(-1\)|-1)|⁻¹)")
_PARENTHESIS = re.compile(rf"(?:\s|\\[,;:! ]|[{INVISIBLE}]|\{{|{known.SIZE.pattern})*\(")
_SET = re.compile(r"\\mathbb\s*(?:\{([RZN])\}|([RZN]))")
_ANNOTATED = re.compile(
    r"\\(?:overset|stackrel)\s*\{(?:\\[a-z]+\s*\{)?(?P<words>\(\w+\))\}?\}\s*\{\s*(?P<sign>\\[a-z]+|[<=>])\s*\}"
)
_TAG = re.compile(r"\\tag\*?\s*\{(?P<words>(?:[^{}]|\{[^{}]*\})*)\}")
_PRINTED = re.compile(r"[A-Za-z][A-Za-z0-9_']*")
_LOWERED = str.maketrans(known.SUBSCRIPTS)


class Scanner(Numerals):
    """Scans the whole string, or the `span` of it. In a `subscript` each letter is a name, also in plain text."""

    def __init__(
        self,
        source: Source,
        context: Context | None = None,
        whole_words: bool = False,
        span: tuple[int, int] = (0, MAX_LENGTH),
        subscript: bool = False,
    ) -> None:
        if len(source.text) > MAX_LENGTH:
            source.refuse(MAX_LENGTH, MAX_LENGTH, f"the limit is {MAX_LENGTH} characters; type something shorter")
        context = context or Context()
        part = source.text[span[0] : span[1]].translate(known.SAME_CHARACTER)
        super().__init__(source, context, " " * span[0] + (part.translate(_LOWERED) if subscript else part), span[0])
        self.splits = subscript or self.latex or (source.unicode and not (whole_words or context.setting))
        """Whether `xy` is a product."""
        self.names = Names(source, self.text, self.splits)
        self.runs: list[Token] = []
        """The runs of letters that were split."""
        self._run_end = span[0]
        self._scan()

    def _scan(self) -> None:
        gaps: dict[int, Token] = {}
        while self.at < len(self.text):
            if self.at in self.names.taken:
                self.at = self.names.taken[self.at]
            elif found := _TAG.match(self.text, self.at):
                self._check_remark(found)
                self.at = found.end()
            elif token := tilde(self.text, self.at, self._last, self.context, self.latex):
                self._add(token)
            elif not self.text.startswith("~=", self.at) and (found := known.SPACE.match(self.text, self.at)):
                self._invisible(found)
            elif found := known.GAP.match(self.text, self.at):
                if not (self.latex and found[0] == "\n"):
                    gaps[len(self.tokens)] = Token("GAP", found[0], self.at, found.end())
                self.at = found.end()
            else:
                self._token()
        self._check_gaps(gaps)
        if self.tokens and self.tokens[-1].value in (".", ",", ";"):
            self.tokens.pop()

    def _check_remark(self, found: re.Match[str]) -> None:
        if not is_tag(found["words"]):
            cause = "these words may change the meaning; leave them out, and type each condition as a given"
            self.source.refuse(found.start(), found.end(), cause)

    def _invisible(self, space: re.Match[str]) -> None:
        around = self.text[max(self.at - 1, 0) : self.at] + self.text[space.end() : space.end() + 1]
        if not space[0].strip(INVISIBLE) and len(around) == 2 and around.isascii() and around.isalnum():
            self.source.refuse(self.at - 1, space.end() + 1, "an invisible character parts this; type it afresh")
        if "~" in space[0] and not self.latex:
            self.at += space[0].index("~")
            self._symbol()
        else:
            self.at = space.end()

    def _check_gaps(self, gaps: dict[int, Token]) -> None:
        """Two formulas side by side must not run together into one chain."""
        places = [k for k in gaps if 0 < k < len(self.tokens)]
        for k, stop in zip(places, [*places[1:], len(self.tokens)], strict=False):
            before, after = self.tokens[k - 1], self.tokens[k]
            new_row = after.type == "SIGN" and all(
                any(token.type == "RELATION" for token in part) for part in (self.tokens[:k], self.tokens[k:stop])
            )
            if before.type in (*known.ENDS_OPERAND, "BAR") and (
                after.type in (*known.STARTS_OPERAND, "BAR") or new_row
            ):
                cause = "a wide space parts two formulas here; type one relation a string, or an operator between them"
                self.source.refuse(before.start, after.end, cause)

    def _token(self) -> None:
        argument, self._wanted = self._wanted > 0, max(self._wanted - 1, 0)
        text, at = self.text, self.at
        letter = text[at].isascii() and text[at].isalpha()
        if found := _NUMBER.match(text, at):
            self._digit(found) if argument else self._number(found)
        elif argument and letter and self.tokens[-1].type == "SUB" and (name := self.names.letter(at)):
            self._add(name)
        elif special := self._special(argument):
            self._add(special)
        elif letter:
            self._letters() if self.splits and not self.context.declaring else self._plain_word()
        elif found := known.UPRIGHT.match(text, at):
            self._upright(found)
        elif not self._script() and not self._fraction():
            name = None if FONT.match(text, at) else self.names.letter(at)
            self._name(name) if name else self._symbol()
        last = self.tokens[-1]
        last.argument = argument or [token.type for token in self.tokens[-2:-1]] == ["SUB"]
        if argument and (last.type == "SIGN" or (last.type == "NAME" and "_" in text[at : last.end])):
            self.source.refuse(at, last.end, "TeX takes only one character here; put braces around all that is meant")

    def _special(self, argument: bool) -> Token | None:
        text, at, context = self.text, self.at, self.context
        if token := compound(text, at, self._last, context, self.latex, argument):
            return token
        if FONT.match(text, at) and (context.kinds or context.declaring) and (name := self._styled()):
            return name
        word = spelled(text, at, context) if at >= self._run_end else None
        if word and word.value == "E" and self._last.type == "POWER":
            word.type = "FUNCTION"  # An exponent cannot reach on like a sum.
        return word

    def _styled(self) -> Token | None:
        """A letter in a font is a name if it is declared."""
        with suppress(Unreadable):
            name = self.names.letter(self.at)
            if name and (self.context.declaring or self.context.kind(name.value, name.stem)):
                return name
        return None

    def _name(self, name: Token) -> None:
        if name.value == "ell" and self.context.setting and not self.context.kind("ell"):
            name.value = "loss" if bracketed(self.text, name.end)[0] else name.value
        self._add(name)

    def _is_function(self, word: str, end: int) -> bool:
        if self.context.declaring or (self.context.is_function(word) and not self.context.printed):
            return False
        named = word in self.context.kinds or self.context.printed
        if word in known.ONLY_CALLED or (word in known.FUNCTIONS and named):
            return bool(_PARENTHESIS.match(self.text, end))
        letters = self.splits and self.text[self.at] != "\\"
        return word in known.FUNCTIONS or is_call(word, self.text, end, self.context, letters)

    def _keyword(self, word: str, end: int) -> bool:
        if word in known.PROSE and word not in self.context.kinds:
            self.source.refuse(self.at, end, "words are not read; type one relation, and each condition as a given")
        if word in known.TOKENS:
            self._emit(*known.TOKENS[word], end)
        return word in known.TOKENS

    def _word(self, word: str, end: int) -> None:
        inverse = _INVERSE.match(self.text, end) if word == "kl" and word not in self.context.kinds else None
        if inverse and _PARENTHESIS.match(self.text, inverse.end()):
            self._emit("FUNCTION", "kl_inverse", inverse.end())
        elif self._is_function(word, end):
            self._emit("FUNCTION", word, end)
        elif not self._keyword(word, end):
            self._add(self.names.word(word, self.at, end))

    def _plain_word(self) -> None:
        word = self.text[self.at : _end(_WORD, self.text, self.at)]
        if self.context.printed:
            word = self.text[self.at : _end(_PRINTED, self.text, self.at)]
            type_ = "FUNCTION" if self._is_function(word, self.at + len(word)) else "NAME"
            keyword = word in (*_KEYWORDS, "in", "infinity")
            self._emit(*(known.TOKENS[word] if keyword else (type_, word)), self.at + len(word))
            return
        if word == "log10" and _PARENTHESIS.match(self.text, self.at + len(word)):
            self._emit("FUNCTION", "log", self.at + 3)
            self._emit("SUB", "_", self.at)
            self._emit("NUMBER", "10", self.at + 2)
            return
        if word.startswith("log_") and (word[4:].isdigit() or _PARENTHESIS.match(self.text, self.at + len(word))):
            word = "log"
        self._word(word, self.at + len(word))

    def _upright(self, found: re.Match[str]) -> None:
        inside = found[1] if found[1] is not None else found[2]
        word = inside.strip()
        if phrase := next((token for pattern, *token in PHRASES if pattern.fullmatch(word)), None):
            self._emit(phrase[0], phrase[1], found.end())
        elif word in ("and", "or", "not") or (
            inside == word and word.isascii() and word.isalnum() and word[0].isalpha()
        ):
            self._word(word, found.end())
        else:
            self.source.refuse(
                self.at, found.end(), "text is not read; type one relation, and each condition as a given"
            )

    def _letters(self) -> None:
        """In LaTeX and Unicode each letter is a factor, unless the run is a function or a keyword."""
        start = self.at
        if start >= self._run_end:
            end = _end(_RUN, self.text, start)
            run = self.text[start:end]
            if self._is_function(run, end) and (not self.latex or _PARENTHESIS.match(self.text, end)):
                self._emit("FUNCTION", run, end)
                return
            if (not self.latex or run in known.PROSE or run in _KEYWORDS) and self._keyword(run, end):
                return
            for word in (self.text[start : _end(_WHOLE, self.text, start)], run):
                if word[1:] and (word in self.context.kinds or word == "Rademacher"):
                    self._word(word, start + len(word))
                    return
            if self._random and (numbered := _NUMBERED.match(self.text, start)):
                self._word(numbered[0], numbered.end())
                return
            self._check_run(run, end)
        if self._is_function(self.text[start], start + 1):
            self._emit("FUNCTION", self.text[start], start + 1)
        elif name := self.names.letter(start):
            self._add(name)

    def _check_run(self, run: str, end: int) -> None:
        spelled = [word for word in known.WORDS if word in run] if len(run) > 1 else []
        if spelled or (len(run) > 2 and len(set(run)) < len(run)):
            word = max(sorted(spelled), key=len, default=run)
            is_command = word in known.LETTER_NAMES or word in known.FUNCTIONS
            typed = f"\\{word}" if is_command else f"\\mathrm{{{word}}}"
            cause = f"in LaTeX and Unicode each letter is a factor, but this spells {word}; "
            self.source.refuse(self.at, end, f"{cause}type `{typed}`, or `{'*'.join(word[:12])}` for the product")
        digits = re.match("[0-9]+", self.text[end : end + 20])
        if (
            digits
            and not self._wanted
            and not (self.latex and re.match(r"[2-9]\^\{?-?[A-Za-z\\]", self.text[end : end + 5]))
        ):
            name, number = run[-1], digits[0]
            cause = f"type `{name}_{{{number}}}` for a name, `{name}^{{{number}}}` for a power, or `{name}*{number}`"
            self.source.refuse(end - 1, end + len(number), f"this can be read in several ways; {cause}")
        self._run_end = end
        self.runs.append(Token("NAME", run + (digits[0] if digits else ""), self.at, end))

    def _symbol(self) -> None:
        text, start = self.text, self.at
        if found := _SET.match(text, start):
            self._emit("SET", found[1] or found[2], found.end())
            return
        size, annotated = known.SIZE.match(text, start), _ANNOTATED.match(text, start)
        at = size.end() if size else start
        end = annotated.end() if annotated else _end(_SYMBOL, text, at)
        if annotated:
            self._check_remark(annotated)
        symbol = annotated["sign"] if annotated else text[at:end]
        type_, value = known.TOKENS.get(symbol, ("", ""))
        if type_ == "BAR" and size and (side := size[1] or size[2]):
            type_, value = "FENCE" if side[0] == "l" else "CLOSE", "abs" if value == "|" else "norm"
        elif type_ == "ROOT" and text[end:].lstrip().startswith("["):
            type_ = "NTH_ROOT"
        elif symbol == "!=":
            self._check_unequal()
        elif symbol == "." and not size:
            type_, value = "PERIOD", "."
        elif symbol[:1] == "\\" and symbol[1:] in known.FUNCTIONS and self._is_function(symbol[1:], end):
            type_, value = type_ or "FUNCTION", value or symbol[1:]
        if not type_:
            self.source.refuse(start, end, known.ADVICE.get(symbol) or _unknown(symbol))
        self._emit(type_, value, end)

    def _check_unequal(self) -> None:
        if self.tokens and self.tokens[-1].end == self.at and self.tokens[-1].value != "[":
            last, integers = self.tokens[-1], self.context.integers
            whole = last.type == "NUMBER" or self.context.is_integer(last.value) or (last.type == "CLOSE" and integers)
            if self.splits or whole or re.search("!(?!=)|!= ", self.text):
                self.source.refuse(self.at, self.at + 2, two_ways("a != b", "a! = b"))


def _end(pattern: re.Pattern[str], text: str, at: int) -> int:
    found = pattern.match(text, at)
    return found.end() if found else at


def _unknown(symbol: str) -> str:
    if len(symbol) == 1:
        name = unicodedata.name(symbol, f"U+{ord(symbol):04X}").lower()
        return f"this character ({name}) is not read here; type names in Latin or Greek letters, and + - * / ^"
    return f"this command is not read; type out what it stands for (the functions are {known.KNOWN})"
