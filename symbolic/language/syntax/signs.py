"""The tokens that are neither one word nor one symbol, or that depend on the token before them."""

import re

from symbolic.language.syntax.context import Context
from symbolic.language.syntax.source import Token
from symbolic.language.syntax.vocabulary import CONSTANTS, ENDS_OPERAND, LAWS, SECOND, SETTING, TOKENS

PHRASES = [
    (re.compile(r"for\s+(?:all|every|any|each)\b"), "QUANTIFIER", "forall"),
    (re.compile(r"there\s+(?:exists|is)\b"), "QUANTIFIER", "exists"),
    (re.compile(r"such\s+that\b|s\.t\."), "COLON", ":"),
    (re.compile(r"almost\s+surely\b|a\.s\."), "SURELY", "surely"),
    (re.compile(r"\\perp(?:\s*\\!)*\s*\\perp(?![A-Za-z])|⊥⊥"), "LAW", "indep"),
]
_SET = re.compile(r"\\mathcal\s*(?:\{[A-Z]\}|[A-Z])|[A-Z](?![A-Za-z])")
_BRACED_SIGN = re.compile(r"\{\s*(\\[A-Za-z]+|\\\||[-+<=>|;/≤≥−])\s*\}")
_TRANSPOSE = re.compile(r"\^\s*(\{)?\s*(?:\\top|\\intercal|⊤|(T|\\math(?:sf|rm)\s*\{?T\}?))\s*(?(1)\})|ᵀ")
_QUOTED = re.compile(r'"[^"\s]+"')
_TYPE = re.compile(r"'[A-Za-z][A-Za-z0-9_']*")
_SECOND = re.compile(rf"(?:{'|'.join(SECOND)})~(?=\()")
_NAMED = re.compile(r"\[\s*(([^\W\d]\w*)[\w/=.-]*)\s*\]")
_COMPLEMENT = re.compile(r"(~)\s*(?=[^\W\d]\w*\s*\])")
_LAW = re.compile(r"\s+(~)\s+(?:\\mathcal|(?:\\mathrm\{|\\)?([A-Za-z]+[0-9]*))")


def tilde(text: str, at: int, last: Token, context: Context, latex: bool) -> Token | None:
    """In LaTeX a tilde is a space, unless it evidently stands before a subset or a law."""
    if last.value == "[" and (context.setting or context.printed) and (found := _COMPLEMENT.match(text, at)):
        return Token("COMPLEMENT", "~", *found.span(1))
    found = _LAW.match(text, at) if latex else None
    if found and (not found[2] or found[2] in LAWS or context.kind(found[2]) == "distribution"):
        return Token("LAW", "~", *found.span(1))
    return None


def compound(text: str, at: int, last: Token, context: Context, latex: bool, argument: bool) -> Token | None:
    """`argument` says that a TeX command takes what starts here."""
    for pattern, type_, value in PHRASES:
        if found := pattern.match(text, at):
            return Token(type_, value, at, found.end())
    if last.type == "IN" and latex and (found := _SET.match(text, at)):
        return Token("SET", f"{found[0]}_set", at, found.end())
    starts = last.type not in ENDS_OPERAND or last.value == "on"
    if found := _QUOTED.match(text, at) or (_TYPE.match(text, at) if starts else None):
        return Token("NAME", found[0], at, found.end())
    if not latex and (found := _SECOND.match(text, at)):
        return Token("FUNCTION", found[0], at, found.end())
    if (found := _NAMED.match(text, at)) and _is_named(found, last, context):
        return Token("NAMED", found[1], at, found.end())
    if not argument and (found := _BRACED_SIGN.match(text, at)) and found[1] in TOKENS:
        return Token(*TOKENS[found[1]], at, found.end())
    if (found := _TRANSPOSE.match(text, at)) and (not found[2] or "vector" in context.kind(last.value, last.stem)):
        return Token("TRANSPOSE", "dot", at, found.end())
    return None


def _is_named(found: re.Match[str], last: Token, context: Context) -> bool:
    """Whether square brackets name a quantity of the setting. After an operand they may hold an index or a term."""
    if not (context.setting or context.printed) or last.type in ("FUNCTION", "BIG", "IN"):
        return False
    if last.type not in ("NAME", "CLOSE", "NUMBER"):
        return True
    if context.printed or found[2] in SETTING:
        return False
    if last.type == "NAME" and not last.argument and last.value not in ("n", "L", *CONSTANTS):
        return last.end < found.start() or bool(re.match("[a-z]{3,}/", found[1]))
    return last.value != "[" or len(found[2]) > 1 or last.end < found.start()
