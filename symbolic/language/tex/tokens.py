"""TeX's tokens, each with its place, and a stream of them that takes arguments as TeX does."""

import re
from collections.abc import Iterable, Iterator, Sequence
from pathlib import Path
from typing import NamedTuple

MAX_TOKENS = 3_000_000
"""Read in all, from files and from macros."""

_VERBATIM = r"[vV]erbatim\*?|BVerbatim|lstlisting|minted|comment|alltt|filecontents\*?"
_CODE = r"%[^\n]*\n?[ \t]*|\\(?:cs|tl|exp)_\w\w+:[A-Za-z]*|\\[lgc]_\w+_\w+|\\[A-Za-z@]+|\\.|[A-Za-z]+|\s+|."
_TOKEN = re.compile(
    rf"(?P<skip>\\begin\s*\{{(?P<name>{_VERBATIM})\}}.*?(?:\\end\s*\{{(?P=name)\}}|(?P<open>\Z))"
    r"|\\(?:verb\*?|lstinline)(?P<fence>[^A-Za-z\s\[{])[^\n]*?(?:(?P=fence)|$)"
    r"|\\(?:url|href|lstinline)\{[^{}\n]*\})"
    f"|{_CODE}",
    re.DOTALL | re.MULTILINE,
)
_CODE_TOKEN = re.compile(_CODE, re.DOTALL)
PARAGRAPH = r"\par"
END_OF_FILE = "%end of file"
"""On line 0, where no comment can stand."""


class Token(NamedTuple):
    """A command, a comment, a run of letters, a space or one other character."""

    text: str
    file: Path
    line: int

    @property
    def place(self) -> str:
        return f"{self.file}, line {self.line}"

    @property
    def ends_file(self) -> bool:
        return not self.line and self.text == END_OF_FILE

    @property
    def blank(self) -> bool:
        return self.text == " " or self.text[0] == "%"


class Refused(Exception):
    """A display or a mark cannot be read with certainty. `at` is the place, if it is known more exactly."""

    def __init__(self, reason: str, at: Token | None = None) -> None:
        super().__init__(reason)
        self.at = at


def tokenize(text: str, file: Path, line: int = 1, verbatim: bool = True) -> Iterator[Token]:
    """Verbatim text becomes one `\\verb`, and a blank line a `\\par`. A package has no verbatim text."""
    for found in (_TOKEN if verbatim else _CODE_TOKEN).finditer(re.sub(r"\r\n?", "\n", text)):
        word = found[0]
        breaks = word.count("\n")
        if verbatim and found["open"] is not None:
            raise ValueError(f"{file}, line {line}: this {found['name']} environment never ends")
        if verbatim and found["skip"]:
            word = " " if found["name"] == "comment" else r"\verb"
        elif word.isspace():
            word = PARAGRAPH if breaks > 1 else " "
        elif word[0] == "\\" and word[1:].isspace():
            word = "\\ "
        yield Token(word, file, line)
        line += breaks


def spell(tokens: Iterable[Token]) -> str:
    """The text, with a space wherever a command would run into a letter."""
    parts = [""]
    for token in tokens:
        if token.text[0].isalpha() and parts[-1][:1] == "\\" and parts[-1][-1].isalpha():
            parts.append(" ")
        if token.text[0] != "%" and not token.text == parts[-1] == " ":
            parts.append(token.text)
    return "".join(parts).strip()


def quoted(text: str) -> str:
    """Short and safe to print."""
    text = " ".join(text.split())
    text = text if len(text) <= 60 else f"{text[:28]} ... {text[-27:]}"
    return "`" + "".join(c if c.isprintable() else ascii(c)[1:-1] for c in text) + "`"


class Stream:
    """Tokens, in front of which more can be put."""

    def __init__(self, tokens: Iterable[Token] = ()) -> None:
        self._sources: list[Iterator[Token]] = [iter(tokens)]
        self._count = 0
        self.passed: list[Token] = []
        """The comments that stood before an argument."""

    def __iter__(self) -> Iterator[Token]:
        return iter(self.next, None)

    def next(self) -> Token | None:
        while self._sources:
            if token := next(self._sources[-1], None):
                self.spend(1, token)
                return token
            self._sources.pop()
        return None

    def spend(self, tokens: int, at: Token) -> None:
        self._count += tokens
        if self._count > MAX_TOKENS:
            raise ValueError(f"{at.place}: the manuscript is past the limit of {MAX_TOKENS:,} tokens")

    def push(self, tokens: Iterable[Token]) -> None:
        self._sources.append(iter(tokens))

    def take(self, text: str, spaces: bool = True) -> bool:
        """Whether `text` comes next, perhaps after spaces. If not, nothing is taken."""
        seen: list[Token] = []
        for token in self:
            if token.text == text:
                self.passed += [blank for blank in seen if blank.text != " "]
                return True
            seen.append(token)
            if not (spaces and token.blank) or token.ends_file:
                break
        self.push(seen)
        return False

    def until(self, *closers: str) -> list[Token]:
        """The tokens before the first closer outside braces, which is taken too."""
        found: list[Token] = []
        depth = 0
        for token in self:
            if not depth and token.text in closers:
                return found
            depth += (token.text == "{") - (token.text == "}")
            found.append(token)
            if token.ends_file:
                self.push(found)
                break
        raise Refused(f"a closing {quoted(closers[0])} is missing", found[0] if found else None)

    def argument(self) -> list[Token]:
        """What is in the next braces, or else one character or command."""
        for token in self:
            if token.ends_file:
                self.push([token])
                break
            if token.text == "{":
                return self.until("}")
            if len(token.text) > 1 and token.text[0].isalpha():
                self.push([token._replace(text=token.text[1:])])
                return [token._replace(text=token.text[0])]
            if not token.blank:
                return [token]
            self.passed += [token] if token.text != " " else []
        raise Refused("an argument is missing")

    def operand(self) -> None:
        """Pass over one token, unless it is a brace or the end of a file."""
        self.take(" ")
        if (token := self.next()) and (token.ends_file or token.text in ("{", "}")):
            self.push([token])

    def optional(self, spaces: bool = True) -> list[Token] | None:
        return self.delimited("]") if self.take("[", spaces) else None

    def delimited(self, closer: str) -> list[Token]:
        """An argument that ends at `closer`. TeX takes off braces that are around the whole."""
        found = self.until(closer)
        inner = Stream(found)
        braces = inner.take("{", spaces=False) and len(inner.until("}")) == len(found) - 2
        return found[1:-1] if braces else found

    def peek_arguments(self, count: int | None = None) -> list[Token]:
        """The next arguments with their options and braces, which stay in the stream. By default, all in braces."""
        seen: list[Token] = []
        depth, option, left, end = 0, False, count, 0
        while left != 0 and (token := self.next()):
            seen.append(token)
            if token.ends_file or (not depth and token.text in ("}", PARAGRAPH)):
                break
            depth += (token.text == "{") - (token.text == "}")
            if depth or token.blank:
                continue
            if option or token.text in ("[", "*"):
                option = token.text == "[" or (option and token.text != "]")
            elif left or token.text == "}":
                left, end = left and left - 1, len(seen)
            else:
                break
        self.push(seen)
        return seen[:end]


def braced(tokens: Sequence[Token], at: Token) -> list[Token]:
    return [at._replace(text="{"), *tokens, at._replace(text="}")]
