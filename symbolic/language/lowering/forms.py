"""What to type instead, where a word has the wrong arguments or a part is of the wrong kind."""

from typing import NoReturn

from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.lowering.inference import described, points_of
from symbolic.language.lowering.symbols import FUNCTIONS, Symbol
from symbolic.language.syntax.phrases import Phrase

_FORMS = {
    "sum": "sum(term, k, first, last)` or `sum(term, k: CONDITION)",
    "prod": "prod(term, k, first, last)",
    "sup": "sup(x, w)` or `sup(x, t: t > 0)",
    "inf": "inf(x, w)` or `inf(x, t: t > 0)",
    "E": "E(x)`, `E(x | A)` or `E(f(x), x ~ P)",
    "Var": "Var(x)`, `Var(x | A)` or `Var(f(x), x ~ P)",
    "Cov": "Cov(x, y)` or `Cov(x, y | A)",
    "Pr": "Pr(C)`, `Pr(C | A)` or `Pr(C, x ~ P)",
    "ind": "ind(x > 0)",
    "law": "law(X, Y)` or `law(X | Y)",
    "product": "product(P, Q)",
    "Bernoulli": "Bernoulli(p)",
    "Normal": "Normal(mean, variance)",
    "KL": "KL(P || Q)`, or for two probabilities `kl(p, q)",
    "chi2": "chi2(P || Q)",
    "renyi": "renyi(a, P || Q)",
    "TV": "TV(P, Q)",
    "hellinger2": "hellinger2(P, Q)",
    "density": "density(P, Q, x)",
    "H": "H(X)`, `H(X,Y|Z)`, or for the binary entropy `h(p)",
    "I": "I(X;Y)` or `I(X;Y,Z|W)",
    "indep": "indep(X, Y, (Z,W))`, `indep(X, Y | Z)` or `indep(X[i])",
    "iid": "iid(X[i])`, `iid(X[1..n])` or `iid(X, Y)",
    "markov": "markov(X, Y, (Z,W))",
    "subgaussian": "subgaussian(x, s)",
    "norm": "norm(u)",
    "dot": "dot(u, v)",
    "lipschitz": "lipschitz(f, L)",
    "mean": "mean(x, t in TYPE)",
    "size": "size(TYPE)",
    **{word: f"{word}(f)" for word in ("convex", "concave", "increasing")},
}


def misused(call: Phrase) -> NoReturn:
    word = call.value.rstrip("~")
    call.refuse(f"type `{_FORMS.get(word, f'{word}(x)')}`")


def arguments(call: Phrase, count: int) -> tuple[Phrase, ...]:
    """Those of a word that takes so many, with commas between."""
    if len(call.parts) != count or set(call.marks) - {","}:
        misused(call)
    return call.parts


def misfit(symbol: Symbol | None, found: Type, wanted: Type) -> str:
    """`symbol` is that of the part, if it is a name or a member of a family."""
    if wanted == BOOL:
        return "this is not a relation; type one of < <= = >= > != between two sides"
    advice = "type one in its place"
    if symbol is not None and symbol.kind in ("plain", "random", "drawn", "summed") and VECTOR in (found, wanted):
        found, wanted = REAL, VECTOR
        advice = f"type the given `{'random ' * (symbol.kind == 'random')}vector {symbol.name}`"
    elif (found, wanted) == (REAL, VECTOR):
        advice = "type a given such as `vector u` or `vector function g`, or `abs(x)` and `x*y` for numbers"
    elif wanted == REAL and found in (BOOL, VECTOR):
        advice = "type `Pr(C)` or `ind(C)`" if found == BOOL else "type `norm(u)` or `dot(u, v)`"
    elif wanted == REAL and points_of(found):
        advice = "type a mean such as `E(f(x), x ~ P)`"
    elif symbol is not None and symbol.kind in FUNCTIONS:
        advice = f"type its value, as in `{symbol.name}(x)`"
    return f"this is {described(found)}, and {described(wanted)} is needed here; {advice}"
