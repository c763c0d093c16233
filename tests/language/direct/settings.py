"""A small learning problem, and the forms of the two settings. Here a `point` is a hypothesis."""

import itertools
import math
import operator
import random
from dataclasses import replace
from fractions import Fraction
from functools import cached_property, partial

from tests.language.direct import forms, names, values
from tests.language.direct.expressions import (
    RELATION,
    SUM,
    Expression,
    Grammar,
    applied,
    built,
    constant,
    name,
)
from tests.language.direct.forms import COMMON, infix
from tests.language.direct.models import GRID, Model, Polynomial, Sampled, weights


class Problem:
    """An outcome is the output `W`, the sample `S`, and in a supersample the pairs `T` and the bits `J`."""

    meaning = Model.meaning

    def __init__(self, rng, setting):
        small = setting == "supersample"
        self.n = rng.choice([1, 2, 2, 2, 2] if small else [1, 2, 2, 3])
        self.examples = range(2 if small or self.n == 3 else rng.choice([2, 3]))
        self.points = tuple(map(Fraction, range(rng.choice([2, 3]))))
        self.p = weights(rng, len(self.examples), 0.05)
        self.samples = list(itertools.product(self.examples, repeat=self.n))
        self.learner = {S: weights(rng, len(self.points), 0.3) for S in self.samples}
        losses = [*map(Fraction, (0, 1, "1/2", "1/3"))] * 14 + [Fraction(-1), Fraction(2)]
        self.loss = {w: [rng.choice(losses) for _ in self.examples] for w in self.points}
        self.seeds = weights(rng, 4, 0.1)
        self.names = {text: Sampled(tuple(rng.choices(self.points, k=4))) for text in ("prior", "P", "Q")}
        self.names |= {"n": Fraction(self.n), "k": Fraction(rng.randint(1, self.n)), "L": Fraction(1)}
        self.names |= {"t": rng.choice(GRID), "v": rng.choice(self.points), "g": Polynomial((1, 2, -3))}
        self.weights = self.outcomes(small)

    def outcomes(self, supersample):
        if supersample:
            pairs = itertools.product(itertools.product(self.examples, repeat=2), repeat=self.n)
            data = itertools.product(pairs, itertools.product((0, 1), repeat=self.n))
            rows = [(tuple(map(operator.getitem, T, J)), T, J, self.chance(sum(T, ())) / 2**self.n) for T, J in data]
        else:
            rows = [(S, None, None, self.chance(S)) for S in self.samples]
        return {(w, S, T, J): mass * self.learner[S][int(w)] for S, T, J, mass in rows for w in self.points if mass}

    def chance(self, examples):
        return math.prod(self.p[z] for z in examples)

    def is_within(self, low, high):
        return all(low <= x <= high for row in self.loss.values() for x in row)

    def risk(self, w):
        return values.dot(self.p, self.loss[w])

    def empirical_risk(self, w, S):
        return sum(self.loss[w][z] for z in S) / self.n

    @cached_property
    def quantities(self):
        """Some named quantities, by their formulas."""
        rows = self.outcomes(True)

        def law(function):
            return values.law((function(*outcome), mass) for outcome, mass in rows.items())

        def given(function, of):
            return sum(mass * of(values.information(cell)) for mass, cell in values.cells(law(function)).values())

        gap = law(lambda w, S, T, J: self.risk(w) - self.empirical_risk(w, S))
        positions = range(self.n)
        return {
            "gap": values.mean(gap),
            "gap_abs": values.mean(values.image(gap, abs)),
            "gap_squared": values.mean(values.image(gap, lambda x: x * x)),
            "mi": values.information(law(lambda w, S, T, J: (w, S))),
            "mi_individual": sum(values.information(law(lambda w, S, *_, i=i: (w, S[i]))) for i in positions) / self.n,
            "cmi": given(lambda w, S, T, J: ((w, J), T), lambda x: x),
            "samplewise/eq-17": sum(
                given(lambda w, S, T, J, i=i: ((w, J[i]), T[i]), lambda x: values.sqrt(2 * x)) for i in positions
            )
            / self.n,
        }


def problem_of_two():
    """One with two examples in its sample, and a loss in [0, 1]."""
    problems = (Problem(random.Random(seed), "standard") for seed in itertools.count())
    return next(problem for problem in problems if problem.n == 2 and problem.is_within(0, 1))


STANDARD = Grammar(COMMON)
form = STANDARD.form
W, S, T, J = (Expression(text, lambda at, k=k: at.outcome[k], random=True) for k, text in enumerate("WSTJ"))
PROBLEM = Expression("", lambda at: at.model)


def fixed(grammar, kind, expression, weight=1):
    grammar.form(kind, expression.text, leaf=True, weight=weight)(lambda _: expression)


fixed(STANDARD, "point", W, 4)
fixed(STANDARD, "things", S)
fixed(STANDARD, "number", applied("R", [PROBLEM, W], Problem.risk), 2)
fixed(STANDARD, "number", applied("r_S", [PROBLEM, W, S], Problem.empirical_risk), 2)
for kind, text in ("number", "n"), ("number", "t"), ("number", "L"), ("point", "v"):
    fixed(STANDARD, kind, name(text), 0.5)
for text in "prior", "P", "Q":
    fixed(STANDARD, "law of point", name(text))
form("number", "g(w)", leaf=True, weight=0.5)(names.point_function)


def argument(draw, kind):
    x = draw(kind)
    return x.used_as("argument") if x.text in x.names() else x


@form("number", "R(w)", leaf=True)
def risk(draw):
    return applied(f"R({(w := argument(draw, 'point'))})", [PROBLEM, w], Problem.risk)


@form("number", "r_S(w)", leaf=True)
def empirical_risk(draw):
    return applied(f"r_S({(w := argument(draw, 'point'))})", [PROBLEM, w, S], Problem.empirical_risk)


@form("number", "loss(w, z)", leaf=True, weight=5)
def loss(draw):
    w, z = argument(draw, "point"), argument(draw, "example")
    return applied(f"loss({w}, {z})", [PROBLEM, w, z], lambda problem, w, z: problem.loss[w][z])


@form("number", "[name]", leaf=True, exact=False)
def named(draw):
    text = draw.pick("gap", "gap_abs", "gap_squared", "mi", "mi_individual", "cmi", "samplewise/eq-17")
    width = name("L") if "/" in text else constant("1", 1)
    return applied(f"[{text}]", [PROBLEM, width], lambda problem, L: L * problem.quantities[text])


@form("number", "KL(W @ A || W @ B)", exact=False)
def divergence_of_outputs(draw):
    def output_law(text):
        if "@" not in text:
            return replace(forms.over_all(draw, "", W, dict), text="W") if text == "W" else name(text)
        law = forms.given_things(draw, "", W, dict, "@")
        return replace(law, text=law.text[1:-1])

    first = output_law(draw.pick("W @", "W @", "W"))
    second = output_law(draw.pick("W @", "prior", "W" if first.random else "W @"))
    return forms.call("KL", [first, second], values.kl, " || ")


# Positions. A claim is about the problems that have those which it names.


@form("position", "a position", leaf=True)
def position(draw):
    if (bound := draw.bound_to("position")) and draw.rng.random() < 0.3:
        i = name(draw.pick(*bound))
        return applied(f"n + 1 - {i}", [name("n"), i], lambda n, i: n + 1 - i, SUM)
    text = draw.pick(*bound, "1", "1", "2", "n", "k")
    return replace(constant(text, int(text)), uses=frozenset([(text, "index")])) if text.isdigit() else name(text)


def member(text, whole, draw):
    i = draw("position").used_as("index")
    return applied(f"{text}[{i}]", [whole, i], lambda xs, i: xs[int(i) - 1] if i <= len(xs) else None)


def some_members(text, whole, draw):
    """`Z[u]`, `Z[~u]` or `Z[1..k]`."""
    if subsets := draw.bound_to("subset"):
        u, mark = name(draw.pick(*subsets)), draw.pick("", "~")
        return applied(
            f"{text}[{mark}{u}]", [whole, u], lambda xs, u: tuple(x for i, x in enumerate(xs) if (i in u) != bool(mark))
        )
    last = draw("position").used_as("index")
    if last.text.isalpha() and draw.rng.random() < 0.5:
        last = infix(last, " - ", constant("1", 1), SUM, operator.sub)
    return applied(f"{text}[1..{last}]", [whole, last], lambda xs, k: xs[: int(k)])


form("example", "Z[i]", leaf=True, weight=2)(partial(member, "Z", S))
form("things", "Z[1..k], Z[u]", leaf=True, weight=2)(partial(some_members, "Z", S))
form("condition", "examples are equal", leaf=True)(partial(forms.equality, "example"))


@form("thing", "an example as a thing", leaf=True, weight=3)
def example_as_thing(draw):
    return draw.random("example")


@form("number", "a position as a number", leaf=True, weight=0.5)
def position_as_number(draw):
    return name(draw.pick(*draw.bound_to("position") or ["n"]))


@form("number", "E(x, z ~ law(Z[i]))")
def fresh_example(draw):
    P = forms.over_all(draw, "law", member("Z", S, draw), dict)
    body = draw.within(z="example").such("number", lambda body: "z" in body.names())
    return forms.over_draw("E", body, "z", P, values.mean)


def everywhere(at):
    return [Fraction(i) for i in range(1, at.model.n + 1)]


@form("range", "positions")
def positions(draw):
    i = draw.pick("i", "j")
    first, second = (draw.pick("<=", "<=", "<") for _ in range(2))

    def within(i, n):
        return forms.compared(first, 1, i) and forms.compared(second, i, n)

    limits = applied(f"1 {first} {i} {second} n", [name(i), name("n")], within, RELATION)
    return i, "position", "index", everywhere, limits


@form("range", "hypotheses")
def hypotheses(draw):
    return "w", "point", "argument", lambda at: at.model.points, None


def over_positions(template, count, fold, draw):
    bound = draw.rng.sample(["i", "j"], count)
    inner = draw.within(**dict.fromkeys(bound, "position"))
    body = inner.such("number", lambda body: body.names("index") & {*bound})

    def evaluate(at):
        rows = itertools.permutations(everywhere(at), count)
        found = [body(at.where(**dict(zip(bound, row, strict=True)))) for row in rows]
        return None if None in found else fold(found)

    return built(template.format(body, *bound), [body], evaluate).binding(*bound)


def average(xs):
    return values.total(xs) / len(xs)


for template, count, fold in [
    ("avg({}, {})", 1, average),
    ("sum({}, {}, 1, n)", 1, values.total),
    ("prod({}, {}, 1, n)", 1, math.prod),
    ("pairs({}, {}, {})", 2, values.total),
]:
    form("number", template.format("x", "i", "j"), weight=2)(partial(over_positions, template, count, fold))


@form("number", "sum(x, i, 2, n)")
def later_positions(draw):
    body = draw.within(i="position").such("number", lambda body: "i" in body.names("index"))

    def evaluate(at):
        found = [body(at.where(i=i)) for i in everywhere(at)[1:]]
        return None if None in found else values.total(found)

    return built(f"sum({body}, i, 2, n)", [body], evaluate).binding("i")


@form("number", "subsets(x, u, m)")
def subsets(draw):
    size = draw.pick("1", "2", "n", "n")
    body = replace(draw, depth=max(draw.depth, 1)).within(u="subset").such("number", lambda body: "u" in body.names())

    def evaluate(at):
        count = at.model.n if size == "n" else int(size)
        found = [body(at.where(u=u)) for u in itertools.combinations(range(at.model.n), count)]
        return None if None in found or not found else average(found)

    return built(f"subsets({body}, u, {size})", [body, name(size).used_as("index")], evaluate).binding("u")


SUPERSAMPLE = Grammar(STANDARD)
form = SUPERSAMPLE.form
fixed(SUPERSAMPLE, "things", T)
fixed(SUPERSAMPLE, "things", J)
form("thing", "T[i]", leaf=True, weight=2)(partial(member, "T", T))
form("things", "T[1..k], T[u]", leaf=True)(partial(some_members, "T", T))
form("things", "J[1..k], J[u]", leaf=True)(partial(some_members, "J", J))


@form("number", "J[i]", leaf=True, weight=2)
def bit(draw):
    return applied((j := member("J", J, draw)).text, [j], Fraction)


@form("example", "T[i, side]", leaf=True, weight=3)
def side_of_a_pair(draw):
    pair, j = member("T", T, draw), member("J", J, draw)
    other = infix(constant("1", 1), " - ", j, SUM, operator.sub)
    side = draw.pick(constant("0", 0), constant("1", 1), j, other)
    return applied(f"{pair.text[:-1]}, {side}]", [pair, side], operator.getitem)


@form("things", "Lambda[i]", leaf=True)
def losses_of_a_pair(draw):
    pair = member("Lambda", T, draw)
    return applied(pair.text, [PROBLEM, W, pair], lambda problem, w, zs: tuple(problem.loss[w][z] for z in zs))


def setting_givens(indices, wider):
    """What the setting says of the loss, and that the positions exist. Those without a text are implied."""
    low, high = (-1, 2) if wider else (0, 1)
    text = f"forall w, z: {low} <= loss(w, z) <= {high}" if wider else ""

    givens = [applied(text, [PROBLEM], lambda problem: problem.is_within(low, high))]
    givens += [applied("", [name("n")], partial(operator.le, int(i))) for i in indices if i.isdigit()]
    return givens + [applied("1 <= k <= n", [name("k"), name("n")], operator.le)] * ("k" in indices)


MARK = applied(
    "1 + R + 3*r_S", [PROBLEM, W, S], lambda problem, w, S: 1 + problem.risk(w) + 3 * problem.empirical_risk(w, S), SUM
)
"""A random term is compared by its mean with this factor, which tells outcomes apart."""
