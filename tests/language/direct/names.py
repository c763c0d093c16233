"""The forms that use the names of `models.Model`: declared things, families, lists and vectors."""

import math
import operator
from dataclasses import replace
from fractions import Fraction
from functools import partial

from tests.language.direct import forms, values
from tests.language.direct.expressions import (
    ATOM,
    MINUS,
    PRODUCT,
    QUANTIFIER,
    RELATION,
    SUM,
    Grammar,
    applied,
    built,
    commas,
    constant,
    name,
    together,
)
from tests.language.direct.forms import COMMON, call, infix
from tests.language.direct.models import DIMENSION, GRID

DECLARED = Grammar(COMMON)
form = DECLARED.form


def free(texts, indices, random, draw):
    """One of these names, unless a binder has taken it for another kind."""
    text = draw.pick(*([text for text in texts.split() if text not in draw.bound] or texts.split()))
    return name(text, *(draw("integer") for _ in range(indices)), random=random)


for kind, texts, indices, random, weight in [
    ("number", "s t", 0, False, 2),
    ("number", "a", 1, False, 1.5),
    ("number", "b", 2, False, 0.5),
    ("number", "X Y", 0, True, 4),
    ("number", "Z", 1, True, 2),
    ("point", "z", 0, False, 1),
    ("point", "U V", 0, True, 3),
    ("point", "C", 1, True, 1),
    ("condition", "A", 0, True, 1),
    ("condition", "B", 1, True, 1),
    ("vector", "u v", 0, False, 2),
    ("vector", "d", 1, False, 1),
    ("vector", "G", 0, True, 2),
    ("law of number", "M N", 0, False, 3),
    ("law of number", "L", 1, False, 0.7),
    ("law of point", "P Q", 0, False, 3),
    ("law of point", "K", 1, False, 0.7),
]:
    title = texts[0] + "[i]" * indices
    form(kind, title, leaf=True, weight=weight)(partial(free, texts, indices, random))


@form("integer", "an index", leaf=True)
def index(draw):
    if draw.rng.random() < 0.4:
        return constant(text := draw.pick("0", "1", "2"), Fraction(text))
    base = name(draw.pick(*draw.bound_to("integer"), "k", "n"))
    if draw.rng.random() < 0.7:
        return base
    symbol, function = draw.pick((" + ", operator.add), (" - ", operator.sub))
    return infix(base, symbol, draw.pick(constant("1", 1), name("n")), SUM, function)


# Unknown functions.


def application(text, arguments, indices=(), vector=False):
    head = f"{text}[{commas(indices)}]" if indices else text

    def value(function, *xs):
        return tuple(function(*xs, j) for j in range(DIMENSION)) if vector else function(*xs)

    parts = [x.used_as("argument") if x.text in x.names() else x for x in arguments]
    return applied(f"{head}({commas(arguments)})", [name(text), *(i.used_as("index") for i in indices), *parts], value)


@form("number", "f(x)", weight=2)
def real_function(draw):
    return application("f", [draw("number")])


@form("number", "g(w)", leaf=True, weight=2)
def point_function(draw):
    return application("g", [draw("point")])


@form("number", "loss(w, z)", leaf=True)
def two_arguments(draw):
    return application("loss", [draw("point"), draw("point")])


@form("number", "phi[i](w, x)", leaf=True, weight=0.5)
def family_of_functions(draw):
    return application("phi", [draw("point"), draw("number")], [draw("integer")])


@form("vector", "field(w)", leaf=True)
def vector_function(draw):
    return application("field", [draw("point")], vector=True)


# Ranges.


@form("range", "integers")
@form("range", "integers, again")
def integers(draw):
    i = draw.pick("i", "i", "j", "k")
    low, high = draw.pick("0", "1", "0.5"), draw.pick("2", "n", "n + 1", "s")
    top = infix(name("n"), " + ", constant("1", 1), SUM, operator.add) if "+" in high else name(high)
    top = constant(high, 2) if high == "2" else top
    first, second = draw.pick("<", "<="), draw.pick("<", "<=", "<=")

    def within(value, last):
        return forms.compared(first, Fraction(low), value) and forms.compared(second, value, last)

    limits = applied(f"{low} {first} {i} {second} {high}", [name(i), top], within, RELATION)
    return i, "integer", "index", lambda _: map(Fraction, range(-1, 5)), limits


@form("range", "points")
def points(draw):
    return draw.pick("w", "w", "x"), "point", "argument", lambda _: GRID, None


@form("condition", "forall w, z")
def two_names(draw):
    body = draw.within(w="point", z="point").such("condition", lambda C: {"w", "z"} <= C.names("argument"))

    def evaluate(at):
        return values.both(body(at.where(w=w, z=z)) for w in GRID for z in GRID)

    return built(f"forall w, z: {body}", [body], evaluate, QUANTIFIER).binding("w", "z")


def between(word, kind, fold, draw):
    i, first, last = draw.pick("i", "j", "k"), constant(*draw.pick(("1", 1), ("0", 0))), draw("integer")
    if i in last.names():
        last = name("n")
    body = draw.within(**{i: "integer"}).such(kind, lambda body: i in body.names())

    def evaluate(at):
        found = [body(at.where(**{i: Fraction(k)})) for k in range(first(at), int(last(at)) + 1)]
        return None if None in found else fold(found)

    return built(f"{word}({body}, {i}, {first}, {last})", [body.binding(i), last.used_as("index")], evaluate)


def vector_total(vectors):
    return tuple(values.total(vector[j] for vector in vectors) for j in range(DIMENSION))


form("number", "sum(x, i, a, b)", weight=1.5)(partial(between, "sum", "number", values.total))
form("number", "prod(x, i, a, b)")(partial(between, "prod", "number", partial(math.prod, start=Fraction(1))))
form("vector", "sum(u, i, a, b)")(partial(between, "sum", "vector", vector_total))
form("vector", "sum(u, i: C)")(partial(forms.folded, "sum", vector_total, kind="vector"))


# Lists.


@form("things", "X[1..k]", leaf=True)
def listed(draw):
    family, first, last = draw.pick("Z", "C"), draw.pick(1, 1, 0), draw("integer")
    member = name(family, name("#"), random=True)

    def evaluate(at):
        return tuple(member(at.where(**{"#": k})) for k in range(first, int(last(at)) + 1))

    return built(f"{family}[{first}..{last}]", [member.binding("#"), last.used_as("index")], evaluate)


@form("thing", "(X[1..k])", leaf=True, weight=0.7)
def list_as_tuple(draw):
    return replace(members := listed(draw), text=f"({members})")


@form("condition", "indep(X[1..k], Y)")
def independent_members(draw):
    members = listed(draw)
    if draw.rng.random() < 0.6:
        members = applied(f"{members}, {(other := draw('thing'))}", [members, together([other])], operator.add)
    return forms.over_all(draw, "indep", members, values.independent)


@form("thing", "a vector as a thing", weight=0.5)
def vector_as_thing(draw):
    return draw.exactly.random("vector")


# Vectors.


@form("vector", "u + v", weight=2)
def vector_sum(draw):
    symbol, function = draw.pick((" + ", operator.add), (" - ", operator.sub))
    return infix(draw("vector"), symbol, draw("vector"), SUM, lambda u, v: tuple(map(function, u, v)))


@form("vector", "t*u", weight=2)
def multiple(draw):
    t, u = draw("number"), draw("vector")
    text = draw.pick(f"{t:{PRODUCT}}*{u:{ATOM}}", f"{u:{PRODUCT}}*{t:{ATOM}}")
    return applied(text, [t, u], lambda t, u: tuple(t * x for x in u), PRODUCT)


@form("vector", "u/t")
def vector_quotient(draw):
    def divided(u, t):
        return tuple(x / t for x in u) if values.sign(t) else None

    return infix(draw("vector"), "/", draw("number"), PRODUCT, divided)


@form("vector", "-u")
def vector_negative(draw):
    u = draw("vector")
    return applied(f"-{u:{ATOM}}", [u], lambda u: tuple(-x for x in u), MINUS)


forms.add_means(DECLARED, "vector", "E", ["vector"], values.vector_mean, weight=0.7)
form("condition", "vectors are equal")(partial(forms.equality, "vector"))


@form("condition", "u = 0", weight=0.5)
def zero_vector(draw):
    return infix(draw.exactly("vector"), " = ", constant("0", (0,) * DIMENSION), RELATION, operator.eq)


@form("number", "dot", weight=1.5)
def dot(draw):
    return call("dot", [draw("vector"), draw("vector")], values.dot)


@form("number", "norm", exact=False, weight=1.5)
def norm(draw):
    return call("norm", [draw("vector")], lambda u: values.sqrt(values.dot(u, u)))
