"""Tells the claims that need no more than relations between numbers and entropies.

A certificate of such a claim leaves `defined` out. Its hash depends on that, and others cite it by its hash.
"""

from itertools import pairwise

from symbolic.kernel.terms import RELATIONS
from symbolic.language.syntax.phrases import Phrase, Text

NUMERIC = {"exp", "log", "log2", "sqrt", "abs", "sinh", "cosh", "tanh", "erf", "erfc", "factorial", "floor", "ceil"}
NUMERIC |= {"h", "kl", "binomial", "min", "max"}
"""The words that are the kernel's operators of the same names."""
_ARITHMETIC = ("num", "pi", "e", "name", "+", "-", "*", "/", "^", "neg")
_ENTROPIES = {"H": ((), ("|",)), "I": ((";",), (";", "|")), "indep": ((),), "markov": ((),)}


def _of_names(phrase: Phrase, *words: str) -> bool:
    known = phrase.op == "call" and phrase.value in words and phrase.lists()[1] in _ENTROPIES[phrase.value]
    return known and all(part.op in ("name", "tuple") for argument in phrase.parts for part in argument.walk())


def _number(root: Phrase) -> bool:
    todo = [root]
    for phrase in todo:
        counted = phrase.value in ("sum", "prod") and phrase.marks == (",",) * 3
        if phrase.op in _ARITHMETIC or (phrase.op == "call" and (phrase.value in NUMERIC or counted)):
            todo += phrase.parts
        elif not _of_names(phrase, "H", "I"):
            return False
    return True


def _facts(phrase: Phrase) -> bool:
    if phrase.op == "and":
        return all(map(_facts, phrase.parts))
    related = phrase.op in (*RELATIONS, "true") or (phrase.op, phrase.value) == ("call", "integer")
    return related and all(map(_number, phrase.parts))


def _quantified(phrase: Phrase) -> bool:
    if phrase.op == "forall":
        return phrase.parts[0].op == "name" and _quantified(phrase.parts[1])
    return _facts(phrase.parts[0]) and _quantified(phrase.parts[1]) if phrase.op == "=>" else _facts(phrase)


def is_scalar(text: Text) -> bool:
    links = text.claim.parts if text.claim.op == "and" else (text.claim,)
    if text.declarations or text.setting or not all(link.op in (*RELATIONS, "true") and _facts(link) for link in links):
        return False
    chained = all(first.parts[1:] == second.parts[:1] for first, second in pairwise(links))
    return chained and all(
        _facts(given) or _of_names(given, "indep", "markov") or (given.op == "forall" and _quantified(given))
        for given in text.givens
    )
