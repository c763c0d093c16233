"""The forms of the language that any space has. `names.py` and `settings.py` add the names to build them from.

The kinds are `number`, `integer`, `point`, `vector`, `condition`, `law of` a number, a point or a pair, `thing` for
anything random, and `things` for a list of those.
"""

import math
import operator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tests.language.direct import values
from tests.language.direct.expressions import (
    AND,
    ATOM,
    IFF,
    IMPLIES,
    MINUS,
    NOT,
    OR,
    POWER,
    PRODUCT,
    QUANTIFIER,
    RELATION,
    SUM,
    Grammar,
    applied,
    built,
    constant,
    together,
)

COMMON = Grammar()
form = COMMON.form
LAWS = "law of number", "law of point", "law of pair"
RELATIONS = {"<": (-1,), "<=": (-1, 0), "=": (0,), ">=": (0, 1), ">": (1,), "!=": (-1, 1)}


def infix(left, symbol, right, level, function):
    return applied(f"{left:{level}}{symbol}{right:{level + 1}}", [left, right], function, level)


def call(word, parts, function, separator=", "):
    return applied(f"{word}({separator.join(part.text for part in parts)})", parts, function)


# Numbers.


@form("number", "literal", leaf=True)
def literal(draw):
    text = draw.pick("0", "1", "2", "3", "0.5", "1/3")
    return constant(text, Fraction(text), PRODUCT if "/" in text else ATOM)


def arithmetic(symbol, level, function, draw):
    return infix(draw("number"), symbol, draw("number"), level, function)


def function_of_numbers(word, count, function, draw):
    return call(word, [draw("number") for _ in range(count)], function)


for row in (" + ", SUM, operator.add), (" - ", SUM, operator.sub), ("*", PRODUCT, operator.mul):
    form("number", f"x{row[0]}y", weight=3)(partial(arithmetic, *row))
form("number", "x/y", weight=2)(partial(arithmetic, "/", PRODUCT, values.quotient))
for row in ("abs", 1, abs), ("min", 2, min), ("max", 2, max):
    form("number", row[0], weight=0.5)(partial(function_of_numbers, *row))
for row in ("log", 1, values.log), ("sqrt", 1, values.sqrt), ("exp", 1, values.exp), ("kl", 2, values.binary_kl):
    form("number", row[0], exact=False, weight=0.5)(partial(function_of_numbers, *row))


@form("number", "-x")
def negative(draw):
    x = draw("number")
    return applied(f"-{x:{POWER}}", [x], operator.neg, MINUS)


@form("number", "x^2", weight=2)
def square(draw):
    x = draw("number")
    return applied(f"{x:{ATOM}}^2", [x], lambda value: value * value, POWER)


@form("number", "ind")
def indicator(draw):
    return call("ind", [draw("condition")], Fraction)


# Conditions.


def compared(symbol, x, y):
    return values.sign(x - y) in RELATIONS[symbol]


@form("condition", "x < y", leaf=True, weight=4)
@form("condition", "x < y, nested", weight=6)
def relation(draw):
    symbol = draw.pick(*RELATIONS)
    return infix(draw("number"), f" {symbol} ", draw("number"), RELATION, partial(compared, symbol))


@form("condition", "x < y <= z")
def chain(draw):
    x, y, z = (draw("number") for _ in range(3))
    first, second = (draw.pick(*symbols) for symbols in [draw.pick(("<", "<=", "="), (">", ">=", "="))] * 2)
    links = applied("", [x, y], partial(compared, first)), applied("", [y, z], partial(compared, second))
    return built(f"{x} {first} {y} {second} {z}", links, lambda at: values.both(link(at) for link in links), RELATION)


def equality(kind, draw):
    symbol, function = draw.pick((" = ", operator.eq), (" != ", operator.ne))
    return infix(draw.exactly(kind), symbol, draw.exactly(kind), RELATION, function)


form("condition", "points are equal", leaf=True)(partial(equality, "point"))


@form("condition", "not", weight=2)
def negation(draw):
    C = draw("condition")
    return applied(f"not {C:{NOT}}", [C], operator.not_, NOT)


def connective(word, level, function, draw):
    """A part is irrelevant where the other decides the whole. Only the second can be so in an implication."""
    C, D = draw("condition"), draw("condition")

    def evaluate(at):
        first, second = (part(at.unless(True)) for part in (C, D))
        if level == IFF or function([first, None]) is None:
            D(at)
        if level in (IFF, IMPLIES) or function([None, second]) is None:
            C(at)
        return function([first, second])

    left, right = {IMPLIES: (level + 1, level), IFF: (level + 1, level + 1)}.get(level, (level, level))
    return built(f"{C:{left}} {word} {D:{right}}", [C, D], evaluate, level)


for row in (
    ("and", AND, values.both),
    ("or", OR, values.either),
    ("=>", IMPLIES, lambda truths: values.either([values.negated(truths[0]), truths[1]])),
    ("<=>", IFF, lambda truths: None if None in truths else truths[0] == truths[1]),
):
    form("condition", row[0], weight=2)(partial(connective, *row))


# Means: over the whole space, given a list, given a condition, or over a draw.


def over_all(draw, head, body, statistic):
    return built(f"{head}({body})", [body], lambda at: (P := at.law(body)) and statistic(P), random=False)


def given_things(draw, head, body, statistic, mark="|"):
    things = draw("things") if draw.rng.random() < 0.6 else more_things(draw)

    def in_each_cell(at):
        if at.law(things) is None:
            return None
        found = {}
        for place, mass in at.outcomes():
            found.setdefault(things(place), []).append((body(place), mass))
        return {key: (P := values.law(rows)) and statistic(P) for key, rows in found.items()}

    table = built("", [], in_each_cell)

    def evaluate(at):
        return (found := table(at)) and found[things(at)]

    return built(f"{head}({body} {mark} {things})", [body, things], evaluate, random=True)


def given_condition(draw, head, body, statistic):
    C = draw.random("condition")

    def evaluate(at):
        rows = [(body(place.unless(not C(place))), mass * bool(C(place))) for place, mass in at.outcomes()]
        return at.law(C) and (P := values.law(rows)) and statistic(P)

    return built(f"{head}({body} | {C})", [body, C], evaluate, random=False)


STATISTICS = {
    "E": (["number"], values.mean),
    "Var": (["number"], values.variance),
    "Cov": (["number", "number"], values.covariance),
    "Pr": (["condition"], values.probability),
}


def averaged(how, head, kinds, statistic, draw):
    parts = [draw.random(kinds[0]), *map(draw, kinds[1:])]
    draw.rng.shuffle(parts)
    return how(draw, head, together(parts) if parts[1:] else parts[0], statistic).inside("mean")


def drawn(head, kinds, statistic, draw):
    kind, x = draw.pick(("number", "x"), ("number", "y"), ("number", "t"), ("point", "x"), ("point", "y"))
    P, inner = draw(f"law of {kind}"), draw.within(**{x: kind})
    parts = [inner.such(kinds[0], lambda body: x in body.names()), *map(inner, kinds[1:])]
    return over_draw(head, together(parts) if parts[1:] else parts[0], x, P, statistic)


def over_draw(head, body, x, P, statistic):
    def evaluate(at):
        found = (law := P(at)) and values.image(law, lambda value: body(at.where(**{x: value})))
        return found and statistic(found)

    return built(f"{head}({body}, {x} ~ {P})", [body.binding(x), P], evaluate).inside("mean")


WAYS = {"(x)": over_all, "(x | A)": given_things, "(x | C)": given_condition}


def add_means(grammar, kind, head, kinds, statistic, weight=1):
    for title, how in WAYS.items():
        grammar.form(kind, head + title, weight=weight)(partial(averaged, how, head, kinds, statistic))
    grammar.form(kind, f"{head}(x, x ~ P)", weight=weight)(partial(drawn, head, kinds, statistic))


for head, row in STATISTICS.items():
    add_means(COMMON, "number", head, *row, weight=2 if head == "E" else 0.7)


@form("number", "E[x]")
def square_brackets(draw):
    x = draw.random("number")
    return replace(over_all(draw, "E", x, values.mean), text=f"E[{x}]").inside("mean")


@form("number", "E(x, (x, y) ~ P)")
def drawn_pair(draw):
    P = draw("law of pair")
    body = draw.within(x="number", y="point").such("number", lambda body: {"x", "y"} & body.names())

    def evaluate(at):
        found = (law := P(at)) and values.image(law, lambda pair: body(at.where(x=pair[0], y=pair[1])))
        return found and values.mean(found)

    return built(f"E({body}, (x, y) ~ {P})", [body.binding("x", "y"), P], evaluate).inside("mean")


# Lists of random things. The value of one is a flat tuple.


@form("thing", "a number as a thing", weight=3)
def number_as_thing(draw):
    return draw.exactly.random("number")


@form("thing", "a name as a thing", leaf=True, weight=3)
def name_as_thing(draw):
    return draw.simply.random(draw.pick("number", "point"))


@form("thing", "(A, B)")
def tuple_as_thing(draw):
    return together([draw("thing"), draw("thing")], "({})")


@form("things", "A", leaf=True, weight=3)
@form("things", "A, nested", weight=3)
def one_thing(draw):
    return together([replace(draw, depth=draw.depth + 1)("thing")])


@form("things", "A, B", weight=2)
def more_things(draw):
    first, second = draw("things"), draw("things")
    return applied(f"{first}, {second}", [first, second], operator.add)


# Laws.


def law_of(how, draw, kind):
    kinds = {"law of pair": ["number", "point"]}.get(kind, [kind.split()[-1]])
    parts = [draw.exactly.random(part) for part in kinds]
    return how(draw, "law", together(parts) if parts[1:] else parts[0], dict)


for title, how in WAYS.items():
    form(", ".join(LAWS), f"law{title}", leaf=how is over_all)(partial(law_of, how))


@form("law of pair", "product", leaf=True, weight=2)
@form("law of pair", "product, nested", weight=2)
def product(draw):
    return call("product", [draw("law of number"), draw("law of point")], values.product)


def weight(draw):
    """A number that is often between 0 and 1."""
    if draw.rng.random() < 0.5:
        return constant(text := draw.pick("0.5", "0.25", "0.3", "0", "1"), Fraction(text))
    return draw.exactly("number")


@form(", ".join(LAWS), "t*P + (1 - t)*Q")
def mixture(draw, kind):
    t, P, Q = weight(draw), draw(kind), draw(kind)
    rest = weight(draw) if draw.rng.random() < 0.2 else infix(constant("1", 1), " - ", t, SUM, operator.sub)
    text = f"{t:{PRODUCT}}*{P:{ATOM}} + {rest:{PRODUCT}}*{Q:{ATOM}}"
    return built(text, [t, rest, P, Q], lambda at: values.mixture([t(at), rest(at)], [P(at), Q(at)]), SUM)


@form("law of number", "(P + Q)/2")
def even_mixture(draw):
    P, Q = draw("law of number"), draw("law of number")
    text = f"({P:{ATOM}} + {Q:{ATOM}})/2"
    return applied(text, [P, Q], lambda *laws: values.mixture([Fraction(1, 2)] * 2, laws), PRODUCT)


@form("law of number", "Bernoulli", leaf=True)
@form("law of number", "Bernoulli, nested")
def bernoulli(draw):
    return call("Bernoulli", [weight(draw)], values.bernoulli)


@form("law of number", "Rademacher", leaf=True, weight=0.5)
def rademacher(draw):
    return constant("Rademacher", {Fraction(-1): Fraction(1, 2), Fraction(1): Fraction(1, 2)})


def two_laws(draw):
    kind = draw.pick(*LAWS, *LAWS[:2])
    return [draw(kind), draw(kind)]


def between_laws(word, function, separator, draw):
    return call(word, two_laws(draw), function, separator)


form("number", "KL", exact=False, weight=2)(partial(between_laws, "KL", values.kl, " || "))
form("number", "chi2")(partial(between_laws, "chi2", values.chi2, " || "))
form("number", "TV")(partial(between_laws, "TV", values.total_variation, ", "))
form("number", "hellinger2", exact=False)(partial(between_laws, "hellinger2", values.hellinger2, ", "))


@form("number", "renyi", exact=False)
def renyi(draw):
    order = draw.pick("2", "3", "0.5", "1/3", "-1", "1", None)
    a, (P, Q) = constant(order, Fraction(order)) if order else draw.simply("number"), two_laws(draw)
    return applied(f"renyi({a}, {P} || {Q})", [a, P, Q], values.renyi)


@form("number", "density")
def density(draw):
    kind = draw.pick("number", "point")
    return call("density", [draw(f"law of {kind}"), draw(f"law of {kind}"), draw.exactly(kind)], values.density)


@form("condition", "P = Q")
def same_law(draw):
    P, Q = two_laws(draw)
    return infix(P, " = ", Q, RELATION, operator.eq)


@form("condition", "P << Q")
def dominated(draw):
    P, Q = two_laws(draw)
    return infix(P, " << ", Q, RELATION, values.dominated)


@form("condition", "X ~ P")
def distributed(draw):
    kind = draw.pick("number", "point")
    x, P = draw.simply.random(kind), draw.such(f"law of {kind}", lambda law: not law.random)
    return infix(replace(over_all(draw, "", x, dict), text=x.text), " ~ ", P, RELATION, operator.eq)


# Information and independence.


def lists(draw, count):
    parts = [draw("things") for _ in range(count)]
    return replace(together(parts), text="; ".join(part.text for part in parts))


def on_average(head, body, things, statistic, combine):
    """`combine` takes the mass and the statistic of each value of the things."""
    pair = together([body, things])

    def evaluate(at):
        return (P := at.law(pair)) and combine([(mass, statistic(cell)) for mass, cell in values.cells(P).values()])

    return built(f"{head}({body} | {things})", [pair], evaluate, random=False)


def weighted(rows):
    return values.total(mass * value for mass, value in rows)


def informational(how, head, count, statistic, draw):
    return how(draw, head, lists(draw, count), statistic).inside("entropy")


def conditional(draw, head, body, statistic):
    return on_average(head, body, draw("things"), statistic, weighted)


for row in ("I", 2, values.information), ("H", 1, values.entropy):
    for title, how in {"(A)": over_all, "(A | G)": conditional, "(A @ G)": partial(given_things, mark="@")}.items():
        form("number", row[0] + title, exact=False)(partial(informational, how, *row))


@form("number", "I(A; B; C)", exact=False, weight=0.5)
def three_way(draw):
    def statistic(P):
        H = {k: values.entropy(values.marginal(P, *k)) for k in [(0,), (1,), (2,), (0, 1), (0, 2), (1, 2), (0, 1, 2)]}
        return math.fsum(value if len(k) % 2 else -value for k, value in H.items())

    return informational(over_all, "I", 3, statistic, draw)


def several(draw, least):
    return together([draw("thing") for _ in range(least + (draw.rng.random() < 0.3))])


@form("condition", "indep")
def independent(draw):
    return over_all(draw, "indep", several(draw, 2), values.independent)


@form("condition", "indep(A, B | G)")
def independent_given(draw):
    return on_average(
        "indep", several(draw, 2), draw("things"), values.independent, lambda rows: all(x for _, x in rows)
    )


@form("condition", "markov")
def markov(draw):
    return over_all(draw, "markov", several(draw, 3), values.markov)


# Binders. A range is a bound name, its kind, the values that it can take, and perhaps a condition on them.


def ranging(draw, kind):
    """A range, and a body of this kind in which the bound name has the role that fixes its kind."""
    x, its, role, candidates, limits = draw.pick(*draw.forms["range"]).make(draw)
    inner = draw.within(**{x: its})
    body = inner.such(kind, lambda body: x in body.names(role))
    if draw.rng.random() < 0.35:
        more = inner.simply("condition")
        parts = [more] if limits is None else [limits, more]
        text = " and ".join(f"{part:{AND}}" for part in parts)
        limits = built(text, parts, lambda at: values.both(part(at) for part in parts), AND)
    return x, candidates, limits, body


def members(at, x, candidates, limits, body):
    """For each candidate: whether it meets the condition, and the value of the body there."""
    places = [at.where(**{x: value}) for value in candidates(at)]
    truths = [True if limits is None else limits(place) for place in places]
    return [(truth, body(place.unless(not truth))) for truth, place in zip(truths, places, strict=True)]


def folded(word, fold, draw, kind="number"):
    x, candidates, limits, body = ranging(draw, kind)

    def evaluate(at):
        rows = members(at, x, candidates, limits, body)
        found = [value for truth, value in rows if truth]
        return None if None in found or any(truth is None for truth, _ in rows) else fold(found)

    text = f"{word}({body}, {x})" if limits is None else f"{word}({body}, {x}: {limits})"
    return built(text, [body, limits or body], evaluate).binding(x)


form("number", "sup", weight=1.5)(partial(folded, "sup", partial(max, default=values.INFINITE)))
form("number", "inf", weight=1.5)(partial(folded, "inf", partial(min, default=values.INFINITE)))
form("number", "sum(x, i: C)", weight=1.5)(partial(folded, "sum", values.total))


def quantified(word, draw):
    x, candidates, limits, body = ranging(draw, "condition")

    def evaluate(at):
        rows = members(at, x, candidates, limits, body)
        if word == "exists":
            return values.either(values.both(row) for row in rows)
        return values.both(values.either([values.negated(truth), value]) for truth, value in rows)

    link, level = ("and", AND) if word == "exists" else ("=>", IMPLIES)
    text = f"{limits:{AND}} {link} {body:{level}}" if limits else body.text
    return built(f"{word} {x}: {text}", [body, limits or body], evaluate, QUANTIFIER).binding(x)


for word in "forall", "exists":
    form("condition", word, weight=2)(partial(quantified, word))
