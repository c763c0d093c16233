"""Lengths and angles of vectors, and the shapes of functions."""

from symbolic.kernel.terms import TRUE, Term
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.language.lowering.core import Lowering
from symbolic.language.lowering.forms import arguments
from symbolic.language.syntax.phrases import Phrase

_KINDS = {arrow(REAL, REAL): "rr", arrow(VECTOR, REAL): "vr", arrow(REAL, VECTOR): "us", arrow(VECTOR, VECTOR): "vv"}
_OF = {
    "increasing": "from numbers to numbers",
    "lipschitz": "of one number or one vector",
    **dict.fromkeys(("convex", "concave"), "from numbers or vectors to numbers"),
}


def norm(lower: Lowering, phrase: Phrase) -> Term:
    return lower.use("length", lower.vector(*arguments(phrase, 1)))


def dot(lower: Lowering, phrase: Phrase) -> Term:
    return lower.use("inner_product", *map(lower.vector, arguments(phrase, 2)))


def shape(lower: Lowering, phrase: Phrase) -> Term:
    """`convex(f)`, `concave(f)`, `increasing(f)` and `lipschitz(f, L)`."""
    word = phrase.value
    subject, *rest = arguments(phrase, 2 if word == "lipschitz" else 1)
    function, constants = lower.term(subject), [*map(lower.number, rest)]
    if function.type.name != "->" or function.type == VECTOR:
        subject.refuse("this is no function; type the name of one, with a given such as `function f`")
    lower.types.prefer_number(function.type.parts[0])
    if not lower.final:
        return TRUE
    kind = _KINDS.get(function.type)
    name = "is_increasing" if (word, kind) == ("increasing", "rr") else f"{word}_{kind}"
    if name not in WORDS:
        subject.refuse(f"`{word}` is said of a function {_OF[word]}; type the inequality that you mean, with `forall`")
    return lower.use(name, function, *constants)
