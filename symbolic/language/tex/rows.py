"""Cuts a display into rows, and takes out what is only layout. What may bear on the meaning stays or is refused."""

import re
from dataclasses import dataclass, field

from symbolic.language.syntax.remarks import (
    cites_a_fact,
    is_citation,
    is_label,
    is_no_quantity,
    is_plain_reason,
    is_reason,
    printed,
)
from symbolic.language.syntax.vocabulary import ADVICE, TOKENS
from symbolic.language.tex.tokens import Refused, Stream, Token, braced, quoted, spell

RELATIONS = {spelling for spelling, (kind, _) in TOKENS.items() if kind == "RELATION"}
GAP = r"\quad"
"""Stands for any space that is wide enough to part two formulas."""

_INNER = re.compile(r"split|aligned|alignedat|gathered|multlined")
_WITH_COLUMNS = re.compile(r"x*alignat\*?|alignedat|IEEEeqnarray\*?")
_NOTHING = re.compile(
    r"\\(?:nonumber|notag|qedhere|(?:display|text)style|allowbreak|relax|protect|(?:math)?strut|xspace|!|par)"
)
_LAYOUT = re.compile(r"\\(?:vphantom|vspace|color)")
_WIDE = re.compile(r"\\(?:q?quad|hfill?|enspace|hspace|h?phantom|mspace)")
_NARROW = ("~", r"\ ", r"\;", r"\:", r"\>", r"\,")
_WRAPPER = re.compile(r"\\(?:ensuremath|lefteqn|shoveleft|shoveright|boxed|textcolor|mathrel|mathbin|smash)")
_TEXT = re.compile(r"\\(?:text(?:rm|it|normal|up)?|mbox)")
_PUNCTUATION = (".", ",", ";")


@dataclass
class Row:
    tokens: list[Token] = field(default_factory=list)
    label: str = ""
    closed: bool = False
    """Whether it ends in punctuation."""
    broken: bool = False
    """Whether it follows a break in an environment that is meant for one long formula."""
    ignored: list[str] = field(default_factory=list)
    """The words that were taken out, unless they only name a well-known result."""


def read_rows(body: list[Token], environment: str, any_words: bool) -> list[Row]:
    """With `any_words`, the author has said that no remark in the display changes its meaning."""
    stream = Stream(body)
    if environment == "empheq":
        raise Refused("an empheq environment is not read; use a plain one")
    if _WITH_COLUMNS.fullmatch(environment):
        stream.argument()
    rows, depth = [Row()], 0
    inner_ended, long = False, environment.startswith("multline")
    for token in stream:
        text, row = token.text, rows[-1]
        if text.endswith("intertext") and all(map(is_space, row.tokens)):
            rows.insert(-1, Row(closed=True))  # Prose ends a formula, as punctuation does.
        if text in (r"\\", r"\cr") and not depth:
            stream.take("*", spaces=False)
            if (skip := stream.optional(spaces=False)) and not re.fullmatch(
                r"[-+\d. ]*(?:[a-z]{2}|\\\w+)", spell(skip)
            ):
                raise Refused(r"TeX takes a `[` after `\\` for a length; put `{}` before it", token)
            rows.append(Row(broken=long))
            inner_ended = False
        elif text == r"\label":
            row.label = spell(stream.argument())
        elif text in (r"\begin", r"\end"):
            name = spell(stream.argument())
            if not _INNER.fullmatch(name) or depth or (text == r"\begin" and inner_ended):
                cause = "is not read here; write each case or formula as a display of its own, with its givens"
                raise Refused(f"{quoted(name)} {cause}", token)
            inner_ended = text == r"\end"
            long = name == "multlined" and not inner_ended
            if not inner_ended:
                _skip_options(name, stream, token)
        elif not _remove(token, stream, row, any_words):
            for part in _plain(token, stream):
                if inner_ended and part.text not in (" ", GAP, "&", *_NARROW, *_PUNCTUATION):
                    raise Refused("this stands beside a block of rows, and may be about all of them", part)
                depth += (part.text == "{") - (part.text == "}")
                row.tokens.append(part)
    return _filled(rows, any_words)


def _skip_options(name: str, stream: Stream, at: Token) -> None:
    position = stream.optional()
    if position is not None and spell(position) not in ("t", "b", "c"):
        stream.push([at._replace(text="["), *position, at._replace(text="]")])
    if _WITH_COLUMNS.fullmatch(name):
        stream.argument()


def _remove(token: Token, stream: Stream, row: Row, any_words: bool) -> bool:
    """Take out a command that says nothing, or put back the part of it that does. False of any other token."""
    text = token.text
    if text in (r"\tag", r"\intertext", r"\shortintertext", r"\eqno", r"\leqno"):
        stream.take("*")
        remark = spell(stream if text.endswith("eqno") else stream.argument())
        if "text" in text or not is_label(remark):
            _drop(remark, token, row, any_words)
    elif text in (r"\overset", r"\stackrel", r"\underset"):
        remark, base = spell(stream.argument()), stream.argument()
        _drop(re.sub(r"\\math[cl]lap|\$", "", remark), token, row, any_words)
        if spell(base) not in RELATIONS:
            raise Refused(f"{quoted(spell(base))} is not one of < <= = >= > !=", token)
        stream.push(base)
    elif _WRAPPER.fullmatch(text):
        if text == r"\textcolor":
            stream.optional()
            stream.argument()
        inside = stream.argument()
        loose = text in (r"\ensuremath", r"\lefteqn", r"\shoveleft", r"\shoveright", r"\mathbin")
        stream.push(inside if loose or any(t.text in RELATIONS for t in inside) else braced(inside, token))
    elif _LAYOUT.fullmatch(text):
        stream.take("*")
        stream.optional()
        stream.argument()
    elif text in (r"\stepcounter", r"\refstepcounter", r"\addtocounter"):
        for _ in range(1 + (text == r"\addtocounter")):
            stream.argument()
    elif text in (r"\displaybreak", r"\MoveEqLeft"):
        stream.optional(spaces=False)
    elif text in (r"\left", r"\right"):
        return stream.take(".")
    else:
        return bool(_NOTHING.fullmatch(text))
    return True


def _plain(token: Token, stream: Stream) -> list[Token]:
    text = token.text
    if _WIDE.fullmatch(text):
        if text.endswith(("hspace", "mspace", "phantom")):
            stream.take("*")
            stream.argument()
        return [token._replace(text=GAP)]
    if _TEXT.fullmatch(text):
        words = spell(stream.argument())
        return [token._replace(text=words if words in _PUNCTUATION else rf"\text{{{words}}}" if words else GAP)]
    if text == r"\not" and stream.take("="):
        return [token._replace(text=r"\ne")]
    if text == "{" and stream.take("}"):
        return [token._replace(text="{}")]
    if text == "{" and (sign := stream.next()):
        if sign.text in RELATIONS and stream.take("}"):
            return [sign]
        stream.push([sign])
    if "exact meaning" in ADVICE.get(text, "") and text not in TOKENS:
        raise Refused(f"{quoted(text)}: {ADVICE[text]}", token)
    return [token]


def _drop(remark: str, at: Token, row: Row, any_words: bool, sure: bool = True) -> None:
    """`sure` says that the remark is no part of the formula."""
    if sure and is_plain_reason(remark) and not cites_a_fact(remark):
        return
    if not any_words and not (sure and is_reason(remark)):
        cause = "may change the meaning; put in the mark any condition that this states, and the clause `ignore words`"
        raise Refused(f"{quoted(printed(remark))} {cause}", at)
    row.ignored.append(printed(remark))


def _filled(rows: list[Row], any_words: bool) -> list[Row]:
    """The rows that hold mathematics. The label of an empty row goes to the one above."""
    filled: list[Row] = []
    above: list[str] = []
    for row in rows:
        row.tokens = _spaced(row.tokens)
        _trim(row, any_words)
        if row.tokens:
            filled.append(row)
        elif filled:
            filled[-1].ignored += row.ignored
            filled[-1].label = filled[-1].label or row.label
            filled[-1].closed |= row.closed
        else:
            above += row.ignored
    if filled:
        filled[0].ignored[:0] = above
    return filled


def _spaced(tokens: list[Token]) -> list[Token]:
    """Several narrow spaces make a wide one."""
    result: list[Token] = []
    run: list[Token] = []
    for token in tokens:
        if token.text == " " or token.text in _NARROW:
            run.append(token)
            continue
        narrow = [space for space in run if space.text != " "]
        result += [narrow[0]._replace(text=GAP)] if len(narrow) > 1 else narrow or run[:1]
        result.append(token)
        run = []
    return result


def is_space(token: Token) -> bool:
    return token.text in (" ", "&", "{}", GAP, *_NARROW)


def _starts_remark(tokens: list[Token], at: int) -> bool:
    """One word, as in `2\\,\\text{gap}`, is a name unless it stands apart after a formula."""
    if not tokens[at].text.startswith(r"\text{"):
        return False
    if not re.fullmatch(r"\\text\{\w+\}", tokens[at].text):
        return True
    return _stands_apart(tokens, at - (at > 0 and tokens[at - 1].text == "("))


def _stands_apart(tokens: list[Token], start: int) -> bool:
    last = next((k for k in reversed(range(start)) if not is_space(tokens[k])), None)
    if last is None or TOKENS.get(tokens[last].text, ("",))[0] in ("RELATION", "SIGN", "TIMES"):
        return False
    return any(token.text in ("&", GAP) for token in tokens[last:start])


def _may_go_on(tokens: list[Token], start: int) -> bool:
    """Whether the formula may go on after the words that start here, as in `2 \\text{ bits} + x`."""
    rest = [token.text for token in tokens[start:] if not is_space(token) and not token.text.startswith(r"\text{")]
    return TOKENS.get(rest[0], ("",))[0] in ("RELATION", "SIGN", "TIMES")


def _trim(row: Row, any_words: bool) -> None:
    """Take off a reason and one sign of punctuation at the end."""
    tokens = row.tokens
    if (at := next((k for k in range(len(tokens)) if _starts_remark(tokens, k)), None)) is not None:
        start = at - (at > 0 and tokens[at - 1].text == "(")
        remark = spell(token._replace(text=" ") if is_space(token) else token for token in tokens[start:])
        mathematics = spell(t for t in tokens[start:] if not is_space(t) and not t.text.startswith(r"\text{"))
        if not is_citation(mathematics) and _may_go_on(tokens, start):
            cause = "may change the meaning, or be more of the formula; move the words to the end of the row"
            raise Refused(f"{quoted(printed(remark))} {cause}", tokens[at])
        apart = all(map(is_space, tokens[:start])) or _stands_apart(tokens, start) or is_no_quantity(remark)
        _drop(remark, tokens[at], row, any_words, sure=apart and is_citation(mathematics))
        row.closed = remark.rstrip("} ").endswith(_PUNCTUATION)
        del tokens[start:]
    for last_pass in (False, True):
        while tokens and is_space(tokens[-1]):
            tokens.pop()
        if not last_pass and tokens and tokens[-1].text in _PUNCTUATION:
            row.closed = bool(tokens.pop())
