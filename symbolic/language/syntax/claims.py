"""A claim about numbers and named random variables, from its phrases."""

from collections.abc import Sequence

from symbolic.kernel.claims import Claim
from symbolic.kernel.statements import statement
from symbolic.kernel.terms import Term, conjunction, fn, forall, implies, make, num, shannon, var
from symbolic.language.syntax.parsing import parse_claim, within_limits
from symbolic.language.syntax.phrases import RELATIONS, Phrase
from symbolic.language.syntax.vocabulary import FUNCTIONS, RANDOM

_FORMS = {"H": "H(X,Y|Z)", "I": "I(X;Y)` or `I(X;Y,Z|W)", "indep": "indep(X, Y)", "markov": "markov(X, Y, (Z,W))"}


def _names(phrase: Phrase) -> list[str]:
    if phrase.op not in ("name", "tuple"):
        phrase.refuse("type the names of random variables with commas between")
    return [phrase.value] if phrase.op == "name" else [name for part in phrase.parts for name in _names(part)]


def _shannon(phrase: Phrase) -> Term:
    lists, marks = phrase.lists()
    if phrase.value in ("H", "I") and marks in (((), ("|",)) if phrase.value == "H" else ((";",), (";", "|"))):
        groups = [[name for part in listed for name in _names(part)] for listed in lists]
        return shannon("entropy" if phrase.value == "H" else "information", *groups)
    if marks or len(phrase.parts) < {"indep": 2, "markov": 3}.get(phrase.value, 99):
        phrase.refuse(f"type `{_FORMS[phrase.value]}`")
    return shannon(phrase.value, *map(_names, phrase.parts))


def _term(phrase: Phrase) -> Term:
    op, word = phrase.op, phrase.value if phrase.op == "call" else ""
    if op in ("num", "name"):
        return num(phrase.value) if op == "num" else var(phrase.value)
    if word in RANDOM:
        return _shannon(phrase)
    parts = [_term(part) for part in phrase.parts]
    if word in ("sum", "prod") and len(parts) == 4:
        return make("series" if word == "sum" else "product", fn(parts[1], parts[0]), *parts[2:])
    if op == "and":
        return conjunction(parts)
    if op in ("forall", "=>"):
        return (forall if op == "forall" else implies)(*parts)
    if op in (*RELATIONS, *"+-*/^", "neg", "pi", "e", "true") or word in (*FUNCTIONS, "integer"):
        return make(word or op, *parts)
    return phrase.refuse("this is not about numbers; name it with a variable")


def read_claim(claim: str, given: Sequence[str] = (), integers: Sequence[str] = (), printed: bool = False) -> Claim:
    text = parse_claim(claim, given, integers, printed=printed)
    if text.declarations or text.setting or text.finite:
        text.claim.refuse("this is not about numbers; name it with a variable")
    formulas = []
    for phrase in (text.claim, *text.givens):
        with within_limits(phrase.place.source):
            formulas.append(_term(phrase))
    with within_limits(text.claim.place.source):
        result = Claim(
            formulas[0],
            variables=tuple(map(var, text.names)),
            given=tuple(formulas[1:]),
            integers=tuple(var(name) for name in text.names if name in text.integers),
            large=text.large and var(text.large.value),
        )
        read_as(result)  # a claim that cannot be echoed is refused here
    return result


def read_as(claim: Claim) -> str:
    """The kernel's statement of the claim, with its variables and givens, on one line."""
    return statement(claim).replace("\n", "; ")
