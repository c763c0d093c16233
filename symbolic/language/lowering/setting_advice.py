"""What to type instead, when a name of a learning problem is unknown or a part is of the wrong kind."""

from __future__ import annotations

import re
from collections.abc import Iterable
from difflib import get_close_matches
from typing import TYPE_CHECKING, NoReturn

from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.language.lowering.core import Lowering
from symbolic.language.lowering.scalar import NUMERIC
from symbolic.language.probability import SUBSET, H, N, Z
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.language.lowering.setting import Quantities

_FORMS = {
    "I": "`I(A; B)`, `I(A, B; C)`, `I(A; B | C)`, `I(A; B @ G)` or `I(A; B | C @ G)`",
    "KL": "`KL(W @ S || W)`, `KL(W @ S || W @ Z[1])` or `KL(W @ S || prior)`, or `kl(p, q)` for two numbers",
    "loss": "`loss(W, Z[i])` or `loss(W, T[i,0])`",
    "avg": "`avg(x, i)` for the mean over i from 1 to n",
    "pairs": "`pairs(x, i, k)` for the sum over all i != k",
    "subsets": "`subsets(x, u, m)` for the mean over the subsets u of size m",
    "R": "`R`, or `R(w)` for the population risk of any w",
    "r_S": "`r_S`, or `r_S(w)` for the empirical risk of any w",
    **dict.fromkeys("ZS", "`Z[i]` for one example, or `S` for all"),
    "T": "`T`, `T[i]`, `T[i,0]` or `T[i,1]`",
    "J": "`J` or `J[i]`",
    "Lambda": "`Lambda[i]` for the two losses on a pair",
}
SEVERAL = "this is several variables, not a number; type one, such as `J[1]` or `loss(W, Z[1])`"
_NOT_A_NUMBER = {
    H: "a hypothesis is not a number; type `R`, `r_S` or `loss(W, Z[1])`",
    Z: "an example is not a number; type its loss, as in `loss(W, Z[1])`, or compare two, as in `Z[1] = Z[2]`",
    arrow(BOOL, Z): "a pair of examples is not a number; type the loss on one, as in `loss(W, T[1,0])`",
    arrow(H, Z, REAL): f"type {_FORMS['loss']}",
}
_WORDS = ("n", "L", "W", "S", "T", "J", "R", "r_S", "pi", "prior")
_FUNCTIONS = (*NUMERIC, "E", "Pr", "I", "H", "KL", "loss", "avg", "pairs", "subsets", "sum", "prod")
_OTHER_NAMES = {"P": "Pr", "Prob": "Pr", "D": "KL", "MI": "I", "mean": "avg", "l": "loss", "ell": "loss"}


def misused(phrase: Phrase, word: str) -> NoReturn:
    phrase.refuse(f"type {_FORMS[word]}")


def check_number(phrase: Phrase, found: Type) -> None:
    """Refuses a part of a learning problem that stands where a number must."""
    if found == SUBSET and phrase.value != "J":
        phrase.refuse("a subset is not a number; type `Z[u]`, `T[u]` or `J[u]`, with `~u` for the other positions")
    if found in _NOT_A_NUMBER or found.name == "*" or found.parts[:1] == (N,):
        phrase.refuse(_NOT_A_NUMBER.get(found, SEVERAL))


def random_number(lower: Lowering, phrase: Phrase, instead: str) -> NoReturn:
    """Points at the first part that is random by itself."""
    if phrase.op in ("+", "-", "*", "/", "^", "neg") or (phrase.op == "call" and phrase.value in NUMERIC):
        for part in phrase.parts:
            if lower.space.outcome in lower.term(part).free:
                random_number(lower, part, instead)
    phrase.refuse(f"this is random, and one number is needed here; {instead}")


def nearest(word: str, known: Iterable[str]) -> str | None:
    known = list(known)
    ends = [name for name in known if name.lower() == word.lower()] or [k for k in known if k.endswith(f"/{word}")]
    return next(iter(ends or get_close_matches(word[:100], known, 1)), None)


def check_unknown(lower: Lowering, name: Phrase, outer: Quantities) -> None:
    """A name without a declaration is a number, unless the text may have none or a name of the setting is meant."""
    word, called = name.value, name.place.source.text[name.place.end :].lstrip().startswith(("(", "["))
    otherwise = "" if outer.closed else f", or the given `real {word}` for a number"
    if found := re.fullmatch(r"(Z|T|J|Lambda)(?:_(\w+)|([0-9]+|[ijk]))", word):
        name.refuse(f"an index stands in square brackets; type `{found[1]}[{found[2] or found[3]}]`{otherwise}")
    if word.lower() == "r_s":
        name.refuse(f"this name is not known; the nearest is `r_S`{otherwise}")
    quantity = outer.nearest(word) if len(word) > 1 else None
    if quantity == word:
        name.refuse(f"a named quantity stands in square brackets; type `[{word}]`{otherwise}")
    if not outer.closed:
        return
    if word in _FUNCTIONS:
        name.refuse(f"this is a function; type `{word}(...)`")
    if called:
        meant = _OTHER_NAMES.get(word) or nearest(word, _FUNCTIONS)
        listed = "type a function of claims, or one of E, Pr, I, H, KL, loss, avg, pairs, subsets"
        name.refuse(f"no function has this name; {f'the nearest is `{meant}`' if meant else listed}")
    parameter = f". For a parameter, `search` takes `--given 'real {word}'`" if outer.width is None else ""
    if word in ("i", "j", "k") or (len(word) == 1 and word.islower() and word.upper() not in _WORDS):
        name.refuse(
            f"{word} is free, and here each name needs a value; type a number such as `1`, "
            f"or for an index `avg(..., {word})` or `sum(..., {word}, 1, n)` around its uses{parameter}"
        )
    meant = nearest(word, (*_WORDS, *(symbol.name for symbol in lower.bound))) or (quantity and f"[{quantity}]")
    listed = "type one of n, L, W, S, Z[i], T, J, R, r_S, or a quantity such as `[gap]`"
    advice = f"the nearest is `{meant}`" if meant else listed
    name.refuse(f"this name is not known; {advice}{parameter}")
