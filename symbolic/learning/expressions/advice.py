"""What to type instead, when a name is unknown or a part is of the wrong kind."""

import re
from collections.abc import Container, Iterable
from difflib import get_close_matches

from symbolic.language.syntax.vocabulary import ARITY

FORMS = {
    "E": "`E(x)`, or `E(x | A, B)` for the mean given A and B",
    "Pr": "`Pr(RELATION)` or `Pr(RELATION | A, B)`",
    "I": "`I(A; B)`, `I(A, B; C)`, `I(A; B | C)`, `I(A; B @ G)` or `I(A; B | C @ G)`",
    "H": "`H(A)`, `H(A | C)` or `H(A @ G)`, or `h(p)` for the binary entropy",
    "KL": "`KL(W @ S || W)`, `KL(W @ S || W @ Z[1])` or `KL(W @ S || prior)`, or `kl(p, q)` for two numbers",
    "loss": "`loss(W, Z[i])` or `loss(W, T[i,0])`",
    "avg": "`avg(x, i)` for the mean over i from 1 to n",
    "pairs": "`pairs(x, i, k)` for the sum over all i != k",
    "subsets": "`subsets(x, u, m)` for the mean over the subsets u of size m",
    "Z": "`Z[i]` for one example, or `S` for all",
    "T": "`T`, `T[i]`, `T[i,0]` or `T[i,1]`",
    "J": "`J` or `J[i]`",
    "Lambda": "`Lambda[i]` for the two losses on a pair",
    "prior": "`KL(W @ S || prior)`, the one place where the prior stands",
}
NOT_A_NUMBER = {
    "hypothesis": "a hypothesis is not a number; type `R`, `r_S` or `loss(W, Z[1])`",
    "example": "an example is not a number; type its loss, as in `loss(W, Z[1])`, or compare two, as in `Z[1] = Z[2]`",
    "pair": "a pair of examples is not a number; type the loss on one, as in `loss(W, T[1,0])`",
    "list": "this is several variables, not a number; type one, such as `J[1]` or `loss(W, Z[1])`",
    "subset": "a subset is not a number; type `Z[u]`, `T[u]` or `J[u]`, with `~u` for the other positions",
}
_WORDS = ("n", "L", "W", "S", "T", "J", "R", "r_S", "pi")
_FUNCTIONS = (*ARITY, "min", "max", *FORMS)
_OTHER_NAMES = {"P": "Pr", "Prob": "Pr", "D": "KL", "MI": "I", "mean": "avg", "l": "loss", "ell": "loss"}


def _nearest(word: str, known: Iterable[str]) -> str | None:
    known = list(known)
    ends = [name for name in known if name.lower() == word.lower()] or [k for k in known if k.endswith(f"/{word}")]
    return next(iter(ends or get_close_matches(word[:100], known, 1)), None)


def _quantities(name: str, names: Container[str]) -> list[str]:
    """The names to choose from. A container need not list its own, so it is asked about the catalogue's."""
    from symbolic.learning.catalogue import entries as catalogue
    from symbolic.learning.catalogue.later.entries import ENTRIES

    size = re.search(r"/m=[1-9][0-9]*$", name)
    listed = [entry.name for entry in (*catalogue.FIXED, *ENTRIES)]
    listed += [family + (size[0] if size else "/m=1") for family in catalogue.FAMILIES]
    return sorted({*(names if isinstance(names, Iterable) else ()), *(known for known in listed if known in names)})


def unknown_quantity(name: str, names: Container[str]) -> str:
    nearest = f"{name}/m=1" if f"{name}/m=1" in names else _nearest(name, _quantities(name, names))
    instead = f"the nearest is `[{nearest}]`" if nearest else "type one that `bounds` lists, or `( )` to group"
    return f"no quantity has this name; {instead}"


def unknown_word(word: str, called: bool, bound: list[str], names: Container[str] | None) -> str:
    """`called` says that a bracket follows the word."""
    if word in FORMS:
        return f"type {FORMS[word]}"
    if word in _FUNCTIONS:
        return f"this is a function; type `{word}(...)`"
    if word.startswith("~"):
        return f"the subset {word[1:]} is free; type `subsets(..., {word[1:]}, m)` around its uses"
    if names is not None and word in names:
        return f"a named quantity stands in square brackets; type `[{word}]`"
    if found := re.fullmatch(r"(Z|T|J|Lambda)(?:_(\w+)|([0-9]+|[ijk]))", word):
        return f"an index stands in square brackets; type `{found[1]}[{found[2] or found[3]}]`"
    if called:
        nearest = _OTHER_NAMES.get(word) or _nearest(word, _FUNCTIONS)
        listed = "type a function of claims, or one of E, Pr, I, H, KL, loss, avg, pairs, subsets"
        return f"no function has this name; {f'the nearest is `{nearest}`' if nearest else listed}"
    if word in ("i", "j", "k") or (len(word) == 1 and word.islower() and word.upper() not in _WORDS):
        return (
            f"the index {word} is free; type a number such as `1`, "
            f"or `avg(..., {word})` or `sum(..., {word}, 1, n)` around its uses"
        )
    if nearest := _nearest(word, (*_WORDS, *bound)):
        return f"this name is not known; the nearest is `{nearest}`"
    if names is not None and (nearest := _nearest(word, _quantities(word, names))):
        return f"this name is not known; the nearest is `[{nearest}]`"
    return "this name is not known; type one of n, L, W, S, Z[i], T, J, R, r_S, or a quantity such as `[gap]`"
