"""Reads the marked displays of a LaTeX manuscript as claims. docs/check.md is the manual."""

import re
from dataclasses import dataclass
from pathlib import Path
from typing import Literal

from symbolic.language.reading import read_claim
from symbolic.language.syntax import Unreadable, check_layout, parse_claim
from symbolic.language.syntax.numerals import power_or_product
from symbolic.language.syntax.parsing import is_declaration
from symbolic.language.syntax.source import MAX_LENGTH
from symbolic.language.tex.chains import Step, read_steps
from symbolic.language.tex.document import Display, Document
from symbolic.language.tex.marks import Mark, read_marks
from symbolic.language.tex.rows import read_rows
from symbolic.language.tex.symbols import Symbols, is_defined, outlines, substituted, with_definitions
from symbolic.language.tex.tokens import Refused, Token, quoted, spell
from symbolic.learning import formulas

MAX_LINKS = 5_000
SEARCHED = "setting supersample"
_EXPONENT = re.compile(r"(?<![0-9.^_])([0-9.]++)[eE]([-+−])([0-9]+)")


@dataclass(frozen=True)
class Link:
    """One relation of a marked display, with its macros and symbols written out."""

    file: Path
    line: int
    label: str
    claim: str
    given: tuple[str, ...]
    integers: tuple[str, ...]
    kind: Literal["prove", "search"]
    display: int
    """Counted from 1, among all displays."""
    expect: str | None = None
    """`survives` if a search that finds nothing is to pass."""
    ignored: tuple[str, ...] = ()
    """The words beside it that were not read, unless they only name a well-known result."""


@dataclass(frozen=True)
class Unread:
    """A display that gives no links, a faulty mark, or a file that was not read."""

    file: Path
    line: int
    label: str
    reason: str


@dataclass(frozen=True)
class Manuscript:
    links: tuple[Link, ...]
    unreadable: tuple[Unread, ...]
    displays: int
    marked: int
    files: tuple[Path, ...]
    """Every file that was read: the main one, its inputs, and the classes and packages beside it."""
    missing: tuple[str, ...]
    """The names of the files that it asks for and that were not read. They may hold more displays."""
    unmarked: tuple[Unread, ...]
    """The displays with no mark. With those in `unreadable`, they are all that give no links."""


def read_manuscript(path: Path) -> Manuscript:
    """Raises `OSError`, or `ValueError` with the place and the cause, if TeX would fail too or a limit is passed."""
    document = Document(path)
    links: list[Link] = []
    unreadable: list[Unread] = []
    unmarked: list[Unread] = []
    symbols: Symbols = {}
    broken: Token | None = None
    displays = marked = 0
    for item in document:
        start = item.start if isinstance(item, Display) else item if isinstance(item, Token) else item.at
        try:
            if isinstance(item, Refused):
                raise item
            if isinstance(item, Token):
                symbols = with_definitions(symbols, read_marks([item], document.macros).definitions)
                continue
            displays += 1
            if item.marks:
                marked += 1
                if broken:
                    raise Refused(f"the definitions at {broken.place} could not be read, and this may use them")
                links += _links(item, read_marks(item.marks, document.macros), symbols, displays)
            else:
                unmarked.append(Unread(item.start.file, item.start.line, _label(item), "it has no mark"))
        except Refused as refusal:
            at = refusal.at or start or Token("", path, 1)
            unreadable.append(Unread(at.file, at.line, _label(item) if isinstance(item, Display) else "", str(refusal)))
            broken = item if isinstance(item, Token) else broken
        if len(links) > MAX_LINKS:
            raise ValueError(f"{links[-1].file}, line {links[-1].line}: the limit is {MAX_LINKS:,} links")
    files, missing = tuple(dict.fromkeys(document.sources.files)), tuple(dict.fromkeys(document.sources.missing))
    return Manuscript(tuple(links), tuple(unreadable), displays, marked, files, missing, tuple(unmarked))


def _label(display: Display) -> str:
    found = re.search(r"\\label\s*\{([^{}]*)\}", spell(display.body))
    return found[1] if found else ""


def _links(display: Display, mark: Mark, symbols: Symbols, number: int) -> list[Link]:
    """All or none: what spoils one link, such as a condition at the end, may be about the others too."""
    if display.fault:
        raise display.fault
    if len(display.body) > MAX_LENGTH:
        raise Refused(f"the limit is {MAX_LENGTH:,} tokens in a marked display")
    if mark.search and (mark.given or mark.integers):
        raise Refused("a bound to search against is about every finite problem, and takes no givens")
    if mark.expect and not mark.search:
        raise Refused("only a bound to search against can survive; add `search` to the mark")
    symbols = with_definitions(symbols, mark.definitions)
    for name in mark.integers:
        if is_defined(name, symbols):
            raise Refused(rf"{quoted(name)} is defined, so it is no variable; type the given `{name} \in \mathbb{{Z}}`")
    one_number = not re.search("align|gather|eqnarray", display.environment)
    steps = read_steps(read_rows(display.body, display.environment, mark.any_words), one_number)
    return [_link(step, mark, symbols, number) for step in steps]


def _link(step: Step, mark: Mark, symbols: Symbols, number: int) -> Link:
    try:
        if found := _EXPONENT.search(step.text):
            raise Refused(f"TeX prints {quoted(found[0])} with the constant e, so {power_or_product(*found.groups())}")
        claim = _as_latex(substituted(step.text, symbols))
        given = [text if is_declaration(text) else _as_latex(substituted(text, symbols)) for text in mark.given]
        if mark.search:
            formulas.relation(claim)
        else:
            read_claim(claim, given, mark.integers, scope=formulas.CATALOGUE)
            for name in parse_claim(claim, given, mark.integers).names if symbols else ():
                if is_defined(name, symbols):
                    raise Refused(f"the value of {name} cannot be put in here; put the symbol in braces")
        if symbols:
            _check_outlines([step.text, *mark.given], symbols, mark.search)
    except (Unreadable, Refused) as error:
        cause = re.sub(r", column \d+", "", str(error), count=1)
        for name, typed in (("e", "e"), ("pi", r"\pi")):
            cause = cause.replace(f"another name, such as `{name}_0`", f"the clause `define {typed} = {typed}_0`")
        raise Refused(cause, step.at) from None
    kind: Literal["prove", "search"] = "search" if mark.search else "prove"
    place = step.at.file, step.at.line, step.label
    return Link(*place, claim, tuple(given), tuple(mark.integers), kind, number, mark.expect, step.ignored)


def _check_outlines(texts: list[str], symbols: Symbols, search: bool) -> None:
    """Refuse what has two readings as it is printed, although the brackets around a value would pick one."""
    declarations = [SEARCHED] if search else [*filter(is_declaration, texts)]
    for text in (text for text in texts if text not in declarations):
        for k, outline in enumerate(outlines(text, symbols, "L" if search else r"\Xi_{0}")):
            relation = _as_latex(f"{outline} = 0" if k else outline)
            try:
                check_layout(relation, declarations)
            except Unreadable as error:
                if "two ways" in str(error):
                    raise Refused(f"{quoted(text)} can be read in two ways around a symbol; add brackets") from None


def _as_latex(text: str) -> str:
    """Without a sign of LaTeX, `xy` would be one name."""
    return text if re.search(r"[\\{]", text) or not re.search(r"[A-Za-z]\w|[\^_]", text) else f"${text}$"
