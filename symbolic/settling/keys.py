"""The keys of a line of claims. Others are ignored, unless a claim would be settled without what they hold."""

import re
from difflib import get_close_matches

KEYS = ("id", "claim", "given", "integers")
_SPELLINGS = {"givens": "given", "integer": "integers"}


def _each(table: dict[str, str]) -> dict[str, str]:
    return {word: key for key, words in table.items() for word in words.split()}


_SYNONYMS = _each(
    {
        "given": "given givens assume assumes assuming assumed assumption assumptions assms hyp hyps hypothesis "
        "hypotheses premise premises condition conditions cond conds precondition preconditions constraint "
        "constraints restrictions suppose supposing provided where suchthat subjectto st if forall",
        "integers": "integer integers int ints intvars naturals nats nat wholenumbers",
    }
)
_VAGUE = _each(
    {
        "given": "when whenever with for let pre requires require requirements facts context domain domains range "
        "ranges bounds side define definitions defs params parameters positive nonnegative nonzero large indep "
        "independent markov",
        "integers": "whole natural discrete variables vars types type",
        "claim": "statement goal conclusion inequality formula expression expr relation equation prove",
    }
)
"""These may also be notes, so their values decide."""
_OTHER_WORDS = (
    "proved",
    "provider",
    "gives",
    "integral",
    "interest",
    "consumption",
    "contains",
    "promise",
    "constants",
)
"""These are spelt much like a synonym."""
_CONDITION = re.compile(r"[<>=≤≥≠∈]|\\(?:[lg]eq?|neq?|in)\b|\b(?:large|indep|markov)\(|^[(\[].+,.+[)\]]$")
_NAMES = re.compile(r"\\?\w[0-9']*(?:_[^,\s]++)?(?:[,\s]+\\?\w[0-9']*(?:_[^,\s]++)?)*|\\[a-z]+")
_OF_NAMES = ("positive", "nonnegative", "nonzero", "large", "indep", "independent", "markov", "whole", "natural")


def known_key(spelling: str) -> str | None:
    key = spelling.strip().lower()
    return key if (key := _SPELLINGS.get(key, key)) in KEYS else None


def meant_key(spelling: str, value: object, has_claim: bool) -> str | None:
    """The key of ours that an unknown one seems to stand for."""
    words = re.findall("[a-z]+", re.sub("(?<=[a-z])(?=[A-Z])", " ", spelling[:100]).lower())
    whole = "".join(words)
    if whole in _SYNONYMS:
        return _SYNONYMS[whole]
    if len(words) == 1 and (near := _near(whole)):
        return near
    if get_close_matches(whole, ["claim"], 1, 0.8):
        return "claim" if not has_claim or _holds(value, _CONDITION) else None
    if _VAGUE.get(whole) == "claim":
        return None if has_claim else "claim"
    if words[:1] == ["same"]:  # `same_given` goes with `same_as`, which restates a claim.
        return None
    for word in words:
        key = _SYNONYMS.get(word) or _near(word) or (_VAGUE.get(word) if len(words) == 1 else None)
        names = word in (*_OF_NAMES, "discrete") or (key == "integers" and word not in _VAGUE)
        if key and (_holds(value, _CONDITION) or (names and _holds(value, _NAMES, whole=True)) or _declares(value)):
            return key
    return None


def _near(word: str) -> str | None:
    """Only long words have misspellings that are not other words."""
    long = [known for known in _SYNONYMS if len(known) > 6 or known == "given"]
    swapped = [known for known in long if sorted(known) == sorted(word)]
    near = swapped or get_close_matches(word, long, 1, 0.8)
    return _SYNONYMS[near[0]] if near and word not in _OTHER_WORDS and abs(len(near[0]) - len(word)) < 3 else None


def _texts(value: object, depth: int = 3) -> list[str]:
    if isinstance(value, list | tuple):
        return [text for part in value for text in _texts(part, depth - 1)] if depth else []
    return [value.strip()[:1000]] if isinstance(value, str) else []


def _holds(value: object, pattern: re.Pattern[str], whole: bool = False) -> bool:
    return any(map(pattern.fullmatch if whole else pattern.search, _texts(value)))


def _declares(value: object) -> bool:
    """As `{"n": "integer"}` and `{"x": [0, 1]}` do. An object is a list of its pairs."""
    pairs = [pair for pair in value if isinstance(pair, tuple)] if isinstance(value, list) else []
    return any(_NAMES.fullmatch(name[:100]) and kind != "real" for name, kind in pairs)
