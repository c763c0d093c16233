"""Patterns for printed formulas. `_` stands for any term, and a variable for any other, with or without indices."""

import re
from collections.abc import Iterator, Sequence

_TOKEN = re.compile(r"[^\W\d]\w*|\d+(?:\.\d+)?|<=|>=|!=|\|\||<<|\S")
_RELATIONS = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "=": "="}
_OPENING, _CLOSING = "([", ")]"
_FUNCTIONS = ("E", "H", "I", "h")
_DRAW = re.compile(r", \w+ (?:~|in) [\w']+(?=\))")
"""In `E(f[x], x ~ mu)`, which a person writes as `E(f)`."""
MAX_TOKENS = 60


def is_pattern(text: str) -> bool:
    return bool(re.search(r"[()<>=^*|]|(?<!\w)_(?!\w)", text))


def _tokens(text: str) -> list[str]:
    return _TOKEN.findall(re.sub(r"\bmean\(", "E(", _DRAW.sub("", text)).replace("**", "^"))


class Pattern:
    """It matches a formula that holds it as a part. Raises `ValueError` if its brackets do not pair."""

    def __init__(self, text: str) -> None:
        tokens = _tokens(text)
        if len(tokens) > MAX_TOKENS:
            raise ValueError(f"a pattern has at most {MAX_TOKENS} symbols")
        if len(tokens) not in _term_ends(tokens, 0, stops=()):
            raise ValueError(f"the brackets of the pattern {text!r} do not pair")
        self._forms = [tokens]
        for k, token in enumerate(tokens):
            if token in _RELATIONS and k in _term_ends(tokens, 0):
                self._forms.append([*tokens[k + 1 :], _RELATIONS[token], *tokens[:k]])

    def matches(self, formula: str) -> bool:
        tokens = _tokens(formula)
        return any(_reaches(form, tokens) for form in self._forms)


def _reaches(pattern: Sequence[str], tokens: Sequence[str]) -> bool:
    """Follows all the places at once where the pattern so far may end."""
    places = set(range(len(tokens)))
    for k, wanted in enumerate(pattern):
        is_called = pattern[k + 1 : k + 2] == ["("]
        if wanted == "_":
            places = {end for start in places for end in _term_ends(tokens, start)}
        elif _is_variable(wanted, is_called):
            places = {end for start in places for end in _variable_ends(tokens, start)}
        else:
            alike = {"(": _OPENING, ")": _CLOSING, "[": _OPENING, "]": _CLOSING}.get(wanted, [wanted])
            places = {start + 1 for start in places if start < len(tokens) and tokens[start] in alike}
        if not places:
            return False
    return True


def _is_variable(token: str, is_called: bool) -> bool:
    if is_called:
        return len(token) == 1 and token.isalpha() and token not in _FUNCTIONS
    return token.isidentifier() and token not in ("and", "or", "not", "forall", "exists", "in", "pi", "infinity")


def _variable_ends(tokens: Sequence[str], start: int) -> Iterator[int]:
    if start < len(tokens) and _is_variable(tokens[start], tokens[start + 1 : start + 2] == ["("]):
        yield start + 1
        if tokens[start + 1 : start + 2] == ["["]:
            yield next(_term_ends(tokens, start + 1), start + 1)


def _term_ends(tokens: Sequence[str], start: int, stops: Sequence[str] = tuple(_RELATIONS)) -> Iterator[int]:
    """Where a run of tokens with paired brackets may end."""
    depth = 0
    for k in range(start, len(tokens)):
        depth += (tokens[k] in _OPENING) - (tokens[k] in _CLOSING)
        if depth < 0 or (depth == 0 and tokens[k] in stops):
            return
        if depth == 0:
            yield k + 1
