"""How papers spell the words of the language: `\\mathbb{E}`, `D_{\\mathrm{KL}}`, `\\mathcal{N}`, `\\mathbf{1}`."""

import re

from symbolic.language.syntax.context import Context
from symbolic.language.syntax.names import SUBSCRIPT
from symbolic.language.syntax.source import INVISIBLE, Token
from symbolic.language.syntax.vocabulary import CALLS, DEFINITIONS, MEANS, SIZE, TOKENS

_UPRIGHT = r"operatorname\*?|math(?:rm|sf|it|op)|text(?:rm|sf|it|normal|sc)?"


def _font(fonts: str, letters: str) -> str:
    command = rf"\\(?:{fonts})"
    return rf"{command}\s*\{{\s*(?:{letters})\s*\}}|{command}(?:\s+|(?=[0-9]))(?:{letters})"


def _upright(words: str) -> str:
    return rf"{_font(_UPRIGHT, words)}|\{{\\(?:rm|sf)\s+(?:{words})\}}"


def _labelled(words: str) -> str:
    label = rf"\{{\s*(?:(?:\\rm\s+)?(?:{words})|{_upright(words)})\s*\}}|{_upright(words)}"
    return rf"(?:[Dd]|{_upright('[Dd]')}|{_font('mathcal|mathbb', 'D')})_\s*(?:{label})"


def _operator(pattern: str) -> re.Pattern[str]:
    return re.compile(rf"\\(?:mathop|operatorname\*?)\s*\{{\s*(?:\{{\}})?(?:{pattern})\s*\}}|{pattern}")


_BOLD = "mathbb|mathbbm|mathds|mathbf|boldsymbol|bm"
_SIGNS = {
    ("BIG", "E"): _operator(rf"{_font(_BOLD, 'E')}|𝔼|𝐄"),
    ("FUNCTION", "Pr"): _operator(rf"{_font(_BOLD, 'P|Pr')}|ℙ|\\Pr(?![A-Za-z])"),
    ("FUNCTION", "Var"): _operator(rf"{_font(_BOLD, 'V|Var')}|𝕍"),
    ("FUNCTION", "ind"): _operator(rf"{_font(_BOLD, '1|I')}|𝟙|𝕀|𝟏"),
    ("NAME", "Rademacher"): re.compile(_upright("Rademacher|Rad")),
}
"""These mean nothing else, unless they are declared."""
_SPACE = rf"(?:\s|\\[,;:! ]|[{INVISIBLE}]|\\(?:no)?limits|{SIZE.pattern})*"
_BRACKET = re.compile(rf"{_SPACE}(?P<sign>\(|\[|\\\{{|\\lbrace|\\lbrack)")
_LIMITS = re.compile(r"\s*\\(?:no)?limits")
_INSIDE = re.compile(r"\\[{}]|\\[lr]brac[ek]|\\.|[][()]", re.DOTALL)
_AGAINST = re.compile(r"\\\||\|\s*\||[‖∥]|\\(?:[lr]?Vert|parallel)")
_LIST = re.compile(rf"{_AGAINST.pattern}|(?<!\\)[,;]")
_CONDITION = re.compile(r"[<>=≤≥≠∈]|\\(?:[lg]e(?:q(?:slant)?)?|neq?|[lg]t|in)(?![A-Za-z])")
_AFTER_EVENT = re.compile(r"[∪∩|]|\\(?:cup|cap|mid)(?![A-Za-z])|\^\{?c")
_DRAW = re.compile(r"\\sim(?![A-Za-z])|∼")
_ANYTHING = re.compile("")
_BEFORE_BRACKETS = [
    ("KL", re.compile(_labelled("KL") + r"|D_KL\b"), _LIST),
    ("TV", re.compile(_labelled("TV") + r"|[Dd]_TV\b"), _LIST),
    ("KL", re.compile(rf"KL|D|{_upright('KL|D')}"), _AGAINST),
    ("chi2", re.compile(r"(?:\\chi|χ)\s*(?:\^\s*(?:2|\{2\})|²)|D_\{\\chi\^(?:2|\{2\})\}"), _LIST),
    ("Normal", re.compile(rf"{_font('mathcal|mathscr|mathsf', 'N')}|𝒩|N"), _LIST),
    ("Bernoulli", re.compile(_upright("Bern?")), _ANYTHING),
    ("Var", re.compile(_upright("var")), _ANYTHING),
    ("Cov", re.compile(_upright("cov") + "|cov"), _LIST),
    ("Pr", re.compile(rf"P|Prob|{_upright('P|Prob')}"), _CONDITION),
]
"""Each word, a spelling that could be a name too, and what its brackets must hold."""
_RENYI = re.compile(r"D(?=_\s*\{?\s*(?:\\(?:alpha|beta|lambda)|[0-9α]|\\[dt]?frac))")
_MEAN = re.compile("|".join(f"(?P<{word}>{word}|{_upright(word)})" for word in MEANS))
_EXTREME = re.compile(rf"(?:\\(max|min)|\\operatorname\*?\{{(max|min|sup|inf)\}})(?={_SPACE}_)")
_DISINTEGRATED = re.compile(r"I(?=\^\s*(?:\{[^{}]*\}|[A-Z])\s*(?:\\left|\\[Bb]igg?l?)?\([^()]*;)")
_OPERAND = re.compile(rf"{_SPACE}(?P<sign>\\[A-Za-z]+|\\?.)")


def bracketed(text: str, at: int) -> tuple[str, str]:
    """The bracket that opens next, and what it holds. Both are empty if none does."""
    if not (opening := _BRACKET.match(text, at)):
        return "", ""
    depth = 1
    for found in _INSIDE.finditer(text, opening.end()):
        kind = TOKENS.get(found[0], ("",))[0]
        depth += (kind == "OPEN") - (kind == "CLOSE")
        if not depth:
            return TOKENS[opening["sign"]][1], text[opening.end() : found.start()]
    return TOKENS[opening["sign"]][1], text[opening.end() :]


def is_call(word: str, text: str, end: int, context: Context, letters: bool) -> bool:
    """Whether a word of the language has its bracket. `letters` says that it could also be a product of letters."""
    if word not in CALLS and word not in DEFINITIONS:
        return False
    opening, inside = bracketed(text, end)
    if opening != "(" and not (opening and word in MEANS and not context.printed and word not in context.kinds):
        return False
    evident = word in (*MEANS, "sup") or context.kinds or _LIST.search(inside) or _CONDITION.search(inside)
    return bool(evident) or not letters


def is_indicator(text: str, end: int, context: Context) -> bool:
    """Whether the brackets after a 1 hold a condition."""
    opening, inside = bracketed(text, end)
    condition = context.printed or _CONDITION.search(inside) or context.kind(inside.partition("[")[0]) == "event"
    return opening in ("[", "\\{") and bool(condition)


def _is_event(text: str, context: Context) -> bool:
    """Whether it is a declared event, or starts with one and a union, an intersection or a bar."""
    return context.kind(_AFTER_EVENT.split(text)[0].strip()) == "event"


def spelled(text: str, at: int, context: Context) -> Token | None:
    """The word that starts here in another spelling than its plain one."""
    if context.printed or context.declaring:
        return None
    for (type_, word), pattern in _SIGNS.items():
        if found := pattern.match(text, at):
            if word == "ind" and text.startswith("_", found.end()):
                return Token("INDICATOR", word, at, found.end() + 1)
            return Token(type_, word, at, found.end())
    if found := _EXTREME.match(text, at):
        return Token("BIG", "sup" if (found[1] or found[2]) in ("max", "sup") else "inf", at, found.end())
    for word, pattern, inside in _BEFORE_BRACKETS:
        if (found := pattern.match(text, at)) and not context.kind(found[0]):
            opening, held = bracketed(text, found.end())
            if opening and (inside.search(held) or (word == "Pr" and _is_event(held, context))):
                return Token("FUNCTION", word, at, found.end())
    if _DISINTEGRATED.match(text, at):
        return Token("FUNCTION", "I", at, at + 1)
    if _RENYI.match(text, at) and (order := SUBSCRIPT.match(text, at + 1)):
        return Token("FUNCTION", "renyi", at, at + 1) if _AGAINST.search(bracketed(text, order.end())[1]) else None
    return _mean(text, at, context)


def _mean(text: str, at: int, context: Context) -> Token | None:
    """`E_{x \\sim P}` and `\\operatorname{E} X` are means, but `E_1` and `\\mathrm{E}` alone are names."""
    if not (found := _MEAN.match(text, at)) or found[0] in context.kinds:
        return None
    word, limits = found.lastgroup or "", _LIMITS.match(text, found.end())
    token = Token("BIG" if word == "E" else "FUNCTION", word, at, found.end())
    if below := SUBSCRIPT.match(text, (limits or found).end()):
        names = re.findall("[A-Za-z]+", below[1])
        over = any(context.is_random(name) or context.kind(name) == "distribution" for name in names)
        return (
            token
            if _DRAW.search(below[1]) or (over and (found[0] != word or bracketed(text, below.end())[0]))
            else None
        )
    if found[0] == word or bracketed(text, found.end())[0] or not (after := _OPERAND.match(text, found.end())):
        return None
    operand = TOKENS.get(after["sign"], ("NAME",))[0] in ("NAME", "BAR", "FENCE", "STACK", "ROOT", "BIG")
    capital = "operatorname" in found[0] and after["sign"].isupper()
    return token if capital or (operand and context.kinds and after["sign"] not in "$.") else None
