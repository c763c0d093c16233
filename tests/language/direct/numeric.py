"""Kernel terms in floating point, for those that the kernel cannot evaluate.

A mean over the reals is a quadrature. A `forall` or a `sup` over an infinite type goes through samples. The samples of
functions hold multiples of the known optimiser of a variational formula, cut off at some height, and arbitrary ones.
"""

import itertools
import math
import operator
from functools import cache, reduce

from symbolic.kernel.meaning import expand
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import VECTOR, WORDS
from tests.language.direct.kernel_side import UNDECIDED, Tables
from tests.language.direct.models import DIMENSION

REALS = [-3, -2, -1, -0.5, -0.125, 0, 0.25, 0.5, 1, 2, 3, 4]
VECTORS = [(0, 0), (1, 0), (-1, 0.5), (0, 2), (3, -4), (1, 1)]
ROUNDING = 1e-9


def close(x, y):
    return x == y if isinstance(x, tuple) else abs(x - y) <= ROUNDING


OPERATIONS = {
    "+": operator.add,
    "-": operator.sub,
    "*": lambda x, y: x and x * y,
    "/": lambda x, y: x / y if y else math.nan,
    "^": operator.pow,
    "neg": operator.neg,
    "exp": math.exp,
    "log": lambda x: math.log(x) if x > 0 else math.nan,
    "sqrt": lambda x: math.sqrt(x) if x >= 0 else math.nan,
    "abs": abs,
    "min": min,
    "max": max,
    "=": close,
    "<": lambda x, y: x < y * (1 - math.copysign(ROUNDING, y)),
    "<=": lambda x, y: x <= y + ROUNDING,
    "not": operator.not_,
    "true": lambda: True,
    "false": lambda: False,
    "integer": lambda x: x == round(x),
    "pair": lambda x, y: (x, y),
    "fst": operator.itemgetter(0),
    "snd": operator.itemgetter(1),
    "@": operator.call,
    "measurable": lambda _: True,
    "list": lambda f, a, b: (max(0, b - a + 1), tuple(f(k) for k in range(int(a), int(b) + 1))),
}


@cache
def normal_nodes(step, reach):
    nodes = [(k + 0.5) * step for k in range(-int(reach / step), int(reach / step))]
    whole = sum(math.exp(-x * x / 2) for x in nodes)
    return [(x, math.exp(-x * x / 2) / whole) for x in nodes]


def has_light_tails(f, nodes):
    return not any(abs(f(x)) * mass > 1e-4 for x, mass in (nodes[0], nodes[-1]))


class Numeric:
    def __init__(self, claim, model, optimiser=lambda _: 0, reals=REALS):
        self.claim, self.tables, self.optimiser, self.reals = claim, Tables(claim, model), optimiser, reals
        self.variables = {v: self.value(v.type, self.tables.value_of(v)) for v in claim.variables}
        self.code = cache(self.code)

    def value(self, type_, value):
        if callable(value):
            return value
        if type_.name != "->":
            return float(value)
        domain, rest = type_.parts
        return cache(lambda x: self.value(rest, self.tables.entry(value, domain, x)))

    def says(self):
        """As `kernel_side.says`."""
        for formulas, answer in (self.claim.hypotheses, (False, UNDECIDED)), (self.claim.domain, (True, None)):
            if not all(self.code(expand(formula))(()) for formula in formulas):
                return answer
        return True, bool(self.code(expand(self.claim.conclusion))(()))

    def weights(self, type_):
        if type_ == REAL:
            return normal_nodes(0.25, 9)
        if type_ == VECTOR:
            rows = itertools.product(normal_nodes(0.75, 6), repeat=DIMENSION)
            return [([x for x, _ in row].__getitem__, math.prod(mass for _, mass in row)) for row in rows]
        return [(x, float(mass)) for x, mass in self.tables.weights[type_.name].items()]

    def samples(self, type_, height):
        """A greater height adds samples that are further out. A set is bounded if those do not raise its top."""
        if type_ == REAL:
            return [*self.reals, *(sign * 1e3**height for sign in (-1, 1) if height)]
        if type_ == VECTOR:
            return [vector.__getitem__ for vector in VECTORS]
        if not type_.parts:
            return self.tables.elements[type_.name]
        top = 50 * max(height, 1)

        def clipped(x):
            return max(-top, min(top, self.optimiser(x)))

        if type_.parts[0].finite:
            points = self.samples(type_.parts[0], 0)
            tables = [lambda x, point=point: float(x == point) for point in points]
            return [*tables, lambda _: 1 / len(points), lambda _: 2.0, lambda _: -1.0]
        found = [lambda x, c=c: c * clipped(x) for c in (-1, -0.5, 0, 0.5, 0.9, 1, 1.1)]
        found += [lambda x: float(clipped(x) == top)]
        return found + [lambda x, k=k: hash((k, x)) % 101 / 50 - 1 for k in range(3) if type_.parts[0] != VECTOR]

    def top(self, function, meets, type_, height):
        return max((function(x) for x in self.samples(type_, height) if meets(x)), default=-math.inf)

    def code(self, term):
        op, args = term.op, term.args
        if op in ("num", "var"):
            value = float(term.data) if op == "num" else self.variables[term]
            return lambda _: value
        if op == "bound":
            return operator.itemgetter(term.data)
        parts = [self.code(arg) for arg in args]
        if op == "fn":
            return lambda env: lambda x: parts[0]((x, *env))
        lazy = {
            "if": lambda env: parts[1 if parts[0](env) else 2](env),
            "and": lambda env: parts[0](env) and parts[1](env),
            "or": lambda env: parts[0](env) or parts[1](env),
            "=>": lambda env: not parts[0](env) or parts[1](env),
        }
        if op in lazy:
            return lazy[op]
        function = OPERATIONS.get(op) or self.binder(term)
        return lambda env: function(*[part(env) for part in parts])

    def binder(self, term):
        if term.data == WORDS["test_function"]:
            return lambda _: True  # each sample is bounded
        if term.op == "def" and term.data != WORDS["bounded_above"]:
            body = self.code(expand(term.data.function(term.args)))
            return lambda *values: reduce(operator.call, values, body(()))
        domain = term.args[0].type.parts[0]
        return {
            "def": lambda f, meets: not self.top(f, meets, domain, 2) > self.top(f, meets, domain, 1) + 0.1,
            "sup": lambda f, meets: self.top(f, meets, domain, 1),
            "forall": lambda f: all(map(f, self.samples(domain, 0))),
            "integrable": lambda f: (
                domain.name != "'O" or len(nodes := self.weights(domain)) < 20 or has_light_tails(f, nodes)
            ),
            "sum": lambda f: sum(map(f, self.samples(domain, 0))),
            "mean": lambda f: sum(mass * f(x) for x, mass in self.weights(domain)),
        }[term.op]
