"""Forms that combine those of the tables: several draws or binders, mixed conditioning, tuples and sums of laws."""

import math
import operator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tests.language.direct import forms, names, values
from tests.language.direct.expressions import PRODUCT, RELATION, SUM, Grammar, applied, built, name, together
from tests.language.direct.forms import infix
from tests.language.direct.models import GRID

EXTENDED = Grammar(names.DECLARED)
form = partial(EXTENDED.form, weight=0.4)
UNEVEN = applied("x*y^2", [name("x"), name("y")], lambda x, y: x * y * y, PRODUCT)
SHIFTED = applied("Bernoulli(1/(2 + x^2))", [name("x")], lambda x: values.bernoulli(1 / (2 + x * x)))


@form("number", "E(f, x ~ P, y ~ Q)")
def two_draws(draw):
    """The second law may depend on the first draw."""
    inner = draw.within(x="number")
    P, Q = draw("law of number"), draw.pick(inner("law of number"), SHIFTED)
    body = infix(inner.within(y="number")("number"), " + ", UNEVEN, SUM, operator.add)
    whole = forms.over_draw("E", forms.over_draw("E", body, "y", Q, values.mean), "x", P, values.mean)
    return replace(whole, text=f"E({body}, x ~ {P}, y ~ {Q})")


@form("number", "E(f, x ~ P | C)")
def conditioned_draw(draw):
    inner, P = draw.within(x="number"), draw("law of number")
    body = inner.such("number", lambda body: "x" in body.names())
    C = inner.simply.such("condition", lambda C: "x" in C.names() and not C.random)

    def evaluate(at):
        if (law := P(at)) is None:
            return None
        places = [(at.where(x=x), mass) for x, mass in law.items()]
        found = values.law((body(place.unless(not C(place))), mass * bool(C(place))) for place, mass in places)
        return found and values.mean(found) if all(C(place) is not None for place, _ in places) else None

    return built(f"E({body}, x ~ {P} | {C})", [body.binding("x"), C.binding("x"), P], evaluate).inside("mean")


@form("number", "I(A; B | C)", exact=False)
def information_given_a_condition(draw):
    return forms.informational(forms.given_condition, "I", 2, values.information, draw)


@form("number", "H(A | C)", exact=False)
def entropy_given_a_condition(draw):
    return forms.informational(forms.given_condition, "H", 1, values.entropy, draw)


@form("condition", "indep(A, B | C)")
def independent_given_a_condition(draw):
    return forms.given_condition(draw, "indep", forms.several(draw, 2), values.independent)


@form("number", "I(A; B | G @ K)", exact=False)
def partly_averaged(draw):
    sides, things = forms.lists(draw, 2), draw("things")
    body = replace(together([sides, things]), text=f"{sides} | {things}")

    def statistic(P):
        return forms.weighted((mass, values.information(cell)) for mass, cell in values.cells(P).values())

    return forms.given_things(draw, "I", body, statistic, "@").inside("entropy")


@form("condition", "iid(X, Y)")
def alike(draw):
    members = draw.pick(together([draw.exactly.random("number") for _ in range(draw.pick(2, 3))]), names.listed(draw))

    def statistic(P):
        laws = [values.marginal(P, k) for k in range(len(next(iter(P))))]
        return values.independent(P) and all(law == laws[0] for law in laws)

    return forms.over_all(draw, "iid", members, statistic)


@form("condition", "tuples are equal")
def equal_tuples(draw):
    left, right = (together([draw.exactly("number"), draw("point")], "({})") for _ in range(2))
    return infix(left, " = ", right, RELATION, operator.eq)


@form("number", "TV(law(X, Y, Z), product(P, Q, R))")
def three_factors(draw):
    kinds = [draw.pick("number", "point") for _ in range(3)]
    joint = forms.over_all(draw, "law", together([draw.simply.random(kind) for kind in kinds]), dict)
    product = forms.call("product", [draw.simply(f"law of {kind}") for kind in kinds], values.product)
    return forms.call("TV", [joint, product], values.total_variation)


@form("law of number", "sum(P, i, 1, n)/n")
def average_of_laws(draw):
    P = draw.within(i="integer").such("law of number", lambda P: "i" in P.names())

    def evaluate(at):
        laws = [P(at.where(i=Fraction(i))) for i in range(1, int(at["n"]) + 1)]
        return values.mixture([1 / at["n"]] * len(laws), laws) if laws else None

    return built(f"sum({P}, i, 1, n)/n", [P.binding("i"), name("n").used_as("index")], evaluate, PRODUCT)


form("number", "prod(x, i: C)")(partial(forms.folded, "prod", partial(math.prod, start=Fraction(1))))


@form("number", "sup(x, w, z)")
def two_binders(draw):
    word, fold = draw.pick(("sup", max), ("inf", min))
    body = draw.within(w="point", z="point").simply.such("number", lambda x: {"w", "z"} <= x.names("argument"))

    def evaluate(at):
        found = [body(at.where(w=w, z=z)) for w in GRID for z in GRID]
        return None if None in found else fold(found)

    return built(f"{word}({body}, w, z)", [body], evaluate).binding("w", "z")
