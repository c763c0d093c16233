"""In plain text `xy` is one name. This finds the names that the rest of the claim gives a second reading."""

import re
from collections.abc import Set
from functools import cache

from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.shapes import mentions
from symbolic.language.syntax.vocabulary import ARITY, CONSTANTS, LETTER_NAMES

_WORDS = {
    *(name for name in LETTER_NAMES if len(name) > 2),
    *re.findall(
        r"\w+",
        "eps lam lmb sig del gap gen err ent est mse loss risk rate len var std dim num den avg tol acc cmi lhs rhs "
        "min max sum prod cost size mean step time base case rest test true sine sing tank expo logs logit logic "
        "emp eff exc ext eig mae ece pre ave",
    ),
}
"""Nobody who types one of these means the product of its letters."""
_SHORT_WORDS = {"mu", "nu", "xi", "mi", "kl", "lr", "tv", "sd", "se", "lo", "hi", "lb", "ub", "dt", "dx"}
"""These are products only if both of their letters are variables."""
_ONE_ARGUMENT = sorted((name for name, count in ARITY.items() if count == 1 and name not in ("h", "log2")), key=len)
_FUNCTION = re.compile(rf"(?i:({'|'.join(_ONE_ARGUMENT[::-1])}))(?:_([0-9]+)(?=[A-Za-z]))?|(sin|cos|tan|lg)")
_LETTER = re.compile(rf"(?:{'|'.join(sorted(LETTER_NAMES))}|eps|lam|[A-Za-z])[0-9]*(?:_\w+)?'*")
_CAPITAL = r"[A-Z][0-9]*(?:_[a-z0-9]+)?'*"
_LONGEST_CALL = 24
_DIGITS = re.compile("[0-9]+")


def _factors(text: str, names: Set[str], whole: str) -> list[str]:
    """The names and numbers that spell the text, if any do. `whole` is the name that is being taken apart."""

    @cache
    def after(at: int) -> tuple[str, ...] | None:
        if at == len(text):
            return ()
        number = _DIGITS.match(text, at)
        for end in range(len(text), at, -1):
            part = text[at:end]
            if ((part in names and part != whole) or (number and part == number[0])) and (
                rest := after(end)
            ) is not None:
                return (part, *rest)
        return None

    return list(after(0) or ())


def as_product(name: str, names: Set[str], raised: bool) -> str | None:
    """The product of other names that this one spells. `raised` says that a power with a name in it follows."""
    if name in _WORDS:
        return None
    factors = _factors(name, names | set(CONSTANTS), name)
    if raised and not factors and re.fullmatch("[A-Za-z]e", name):
        factors = list(name)
    if len(factors) == 2 and factors[1].isdigit():  # `x1` is a name, also beside x, but `n2^n` may be none.
        siblings = [other for other in names if other != name and other.rstrip("0123456789") == factors[0] != other]
        return "*".join(factors) if raised and not siblings and int(factors[1]) > 1 else None
    if factors[-1:] and factors[-1].isdigit() and len(factors[-2]) == 1:  # The number is part of a name, as in `se2`.
        return None
    if "e" in factors[1:-1] or (name in _SHORT_WORDS and "e" in factors):
        return None
    return "*".join(factors) or None


def as_letters(name: str, names: Set[str], idle: Set[str], raised: bool) -> str | None:
    """The product of its letters, of which some stand nowhere alone, if the claim suggests one all the same.

    `idle` are the variables that the givens are about, and that have no bearing on the conclusion.
    """
    if not _is_short(name):
        return None
    others = [other for other in names if other != name and not set(name).isdisjoint(other) and _is_short(other)]
    known = {letter for letter in name if letter in names}
    reordered = any(sorted(other) == sorted(name) for other in others)
    # As x is in `ax + bx`, where a and b are variables.
    shared = any(set(name) - known == {letter for letter in other if letter not in names} for other in others)
    if reordered or (len(set(name) - known) == 1 and known and (shared or known & idle or (raised and len(name) == 2))):
        return "*".join(name)
    return None


def _is_short(name: str) -> bool:
    return 1 < len(name) < 4 and name.isalpha() and name not in _WORDS and name not in _SHORT_WORDS


def holds_index(name: str, index: str, body: Node) -> bool:
    """Whether a name in the term of a sum may be `a_i` or `a*i`. `pi` and `mi` are words if i is there as well."""
    if len(name) != 2 or not name.isalpha() or index not in tuple(name):
        return False
    return name not in (*_SHORT_WORDS, *CONSTANTS) or not mentions(body, index)


def as_call(name: str, names: Set[str]) -> str | None:
    """The function with its argument that the name spells, perhaps after a factor: `lnx`, `ln2`, `nlogn`."""
    return None if name in _WORDS or len(name) > _LONGEST_CALL else _call(name, names | set(CONSTANTS), name, 0)


def _call(text: str, names: Set[str], whole: str, depth: int) -> str | None:
    for at in range(len(text) if depth < 3 else 0):
        if not (found := _FUNCTION.match(text, at)) or not (rest := text[found.end() :]):
            continue
        before = _factors(text[:at], names, whole)
        argument = "*".join(_factors(rest, names, whole))
        if found[1]:
            argument = argument or (rest if _LETTER.fullmatch(rest) else _call(rest, names, whole, depth + 1) or "")
            if not argument and found[1] in ("sqrt", "ln", "log") and re.fullmatch("[a-z]{2}", rest):
                argument = "*".join(rest)
            before = before or ([rest] if text[:at] == rest else [])
        elif rest in ("x", "theta"):
            argument = rest
        if argument and (before or not at):
            function = (found[1] or found[3]).lower() + (f"_{found[2]}" if found[2] else "")
            return "*".join([*before, f"{function}({argument})"])
    return None


def as_tuple(name: str, names: Set[str]) -> list[str]:
    """The random variables that the name of one may list, if the claim has one of them elsewhere.

    Otherwise the tuple is as good as one variable, and both readings say the same.
    """
    if (parts := _factors(name, names, name)) and not any(map(str.isdigit, parts)):
        return parts
    parts = _listed(name)
    others = (other for other in names if other != name)
    return parts if len(parts) > 1 and any(not set(parts).isdisjoint(_listed(other)) for other in others) else []


def _listed(name: str) -> list[str]:
    pattern = _CAPITAL if name[0].isupper() or len(name) > 2 or name in _SHORT_WORDS else "[a-z]"
    return re.findall(pattern, name) if re.fullmatch(f"(?:{pattern})+", name) else [name]
