"""The meaning of terms over finite types, by plain enumeration. It shares no code with the kernel's evaluator.

An element of a type variable is a number. A pair is a tuple, and so is a function of a finite type. Any other function
is a Python function. A quantifier over an infinite type is taken over a few values. A type that starts with `'` has
random weights, and its measurable sets are the unions of random cells, so that some functions have no mean.
"""

import itertools
from fractions import Fraction
from functools import cache
from math import prod

from symbolic.kernel.terms import Term
from symbolic.kernel.types import BOOL, REAL
from tests.kernel import oracle
from tests.kernel.oracle import NoValue, OutOfReach, real

NUMBERS = [*map(Fraction, range(-8, 9)), *(Fraction(sign, k) for k in (2, 5, 1000) for sign in (1, -1))]
STYLES = ("distribution", "distribution", "unit", "bits", "positive", "any")
_MOST_ELEMENTS = 5000


def _alike(values):
    return values if all(type(v) in (Fraction, bool) for v in values) else [real(v) for v in values]


def _snapped(value):
    """What cancels to 80 digits is 0, so that rounding does not carry it across the edge of a domain."""
    return Fraction(0) if type(value) is not Fraction and abs(value) < oracle.TINY else value


class Model:
    """Sizes for the type variables, `values` for the variables, and one choice of all that is undefined."""

    def __init__(self, sizes, rng, fuel=300_000):
        self.sizes, self.rng, self.fuel = sizes, rng, fuel
        self.values, self._known, self._junk = {}, {}, oracle.arbitrary(rng)
        self.elements, self._samples = cache(self._elements), cache(self._some)
        self._positions = cache(lambda type_: {x: k for k, x in enumerate(self.elements(type_))})
        self._function = cache(lambda term: term.data.function(term.args))
        self.listed, self.space = cache(self._listed), cache(self._space)

    def _space(self, name):
        """The weight and the cell of each element of a type variable."""
        size, rng, free = self.sizes.get(name, 2), self.rng, name.startswith("'")
        counts, coarse = [rng.randint(1, 3) if free else 1 for _ in range(size)], free and rng.random() < 0.5
        return [(Fraction(c, sum(counts)), rng.randrange(2) if coarse else k) for k, c in enumerate(counts)]

    def _atom(self, value, type_):
        """The weight of a value, and what measurable functions can tell of it."""
        if not type_.parts:
            return (0, self._name(value, type_)) if type_ == REAL else self.space(type_.name)[value]
        if type_.name == "*":
            parts = list(map(self._atom, value, type_.parts))
        else:
            parts = [self._atom(self._call(value, type_, x), type_.parts[1]) for x in self._samples(type_.parts[0])]
        return prod(weight for weight, _ in parts), tuple(cell for _, cell in parts)

    def _measure(self, term, env):
        domain, result = term.args[0].type.parts
        if not self.listed(domain):
            raise OutOfReach
        if term.op == "sup":
            met = [self._at(term.args[0], env, x) for x in self.elements(domain) if self._at(term.args[1], env, x)]
            return max(_alike(met)) if met else self._junk("mean", [])
        rows = [(*self._atom(x, domain), self._at(term.args[0], env, x)) for x in self.elements(domain)]
        measurable = len({(cell, self._atom(y, result)[1]) for _, cell, y in rows}) == len({row[1] for row in rows})
        if term.op != "mean" or not measurable:
            return self._junk("mean", []) if term.op == "mean" else measurable
        return sum(_alike([self._operate("*", [weight, y]) for weight, _, y in rows]))

    def _list(self, type_, function, first, last):
        length, filler = max(Fraction(0), last - first + 1), self._samples(type_)[0]
        if length > max(NUMBERS):
            raise OutOfReach
        return length, lambda j: function(first + j - 1) if j == int(j) and 1 <= j <= length else filler

    def _listed(self, type_):
        return all(map(self.listed, type_.parts)) if type_.parts else type_ != REAL

    def _elements(self, type_):
        if not type_.parts:
            return [False, True] if type_ == BOOL else list(range(self.sizes[type_.name]))
        first, second = map(self.elements, type_.parts)
        if (len(first) * len(second) if type_.name == "*" else len(second) ** len(first)) > _MOST_ELEMENTS:
            raise OutOfReach
        return list(itertools.product(*([first, second] if type_.name == "*" else [second] * len(first))))

    def _some(self, type_):
        if self.listed(type_):
            return self.elements(type_)
        return NUMBERS if type_ == REAL else [self.draw(type_, style) for style in STYLES]

    def draw(self, type_, style):
        """A random value. Zeros are common, and in the style `distribution` each table of numbers sums to 1."""
        rng = self.rng
        if type_ == REAL:
            unit, bit = Fraction(rng.randint(0, 4), 4), Fraction(rng.randint(0, 1))
            ranges = {"unit": unit, "bits": bit, "positive": Fraction(rng.randint(1, 6), rng.choice([1, 1, 4]))}
            return ranges.get(style, oracle.random_number(rng))
        if not type_.parts:
            return rng.choice(self.elements(type_))
        first, second = type_.parts
        if type_.name == "*":
            return self.draw(first, style), self.draw(second, style)
        if self.listed(type_):
            return tuple(self.draw(second, style) for _ in self.elements(first))
        if second == REAL and self.listed(first) and style == "distribution":
            weights = [rng.choice([0, 1, 1, 2, 5]) for _ in self.elements(first)]
            weights[rng.randrange(len(weights))] += 1
            return dict(zip(self.elements(first), (Fraction(w, sum(weights)) for w in weights), strict=True)).get
        table = cache(lambda _: self.draw(second, style))
        return lambda x: table(self._name(x, first))

    def _name(self, value, type_):
        """The same for equal values."""
        if self.listed(type_):
            return value
        if type_ == REAL:
            return oracle.mp.nstr(real(value), 60)
        if type_.name == "*":
            return tuple(map(self._name, value, type_.parts))
        return tuple(self._name(value(x), type_.parts[1]) for x in self._samples(type_.parts[0]))

    def read(self, table, type_):
        """A value as a certificate's witness gives it."""
        if isinstance(table, Term | int):
            return self(table) if isinstance(table, Term) else self.elements(type_)[table]
        entries = tuple(self.read(entry, type_.parts[1]) for entry in table)
        return entries if self.listed(type_) else dict(zip(self.elements(type_.parts[0]), entries, strict=True)).get

    def assign(self, variable, value):
        self.values[variable] = value
        self._known = {term: known for term, known in self._known.items() if variable not in term.free}

    def __call__(self, term, env=()):
        op = term.op
        if op == "bound":
            return env[term.data]
        if op == "var":
            return self.values[term]
        known = self._known.setdefault(term, {})
        key = tuple(x for k, x in enumerate(env) if term.loose >> k & 1)
        if key not in known:
            self.fuel -= 1
            if self.fuel < 0:
                raise OutOfReach
            known[key] = self._value(term, env)
        return known[key]

    def _call(self, function, type_, x):
        return function[self._positions(type_.parts[0])[x]] if type(function) is tuple else function(x)

    def _at(self, function, env, *arguments):
        while arguments and function.op == "fn":
            function, env, arguments = function.args[0], (arguments[0], *env), arguments[1:]
        value, type_ = self(function, env), function.type
        for x in arguments:
            value, type_ = self._call(value, type_, x), type_.parts[1]
        return value

    def _value(self, term, env):
        op, args = term.op, term.args
        if op == "num":
            return Fraction(int(term.data.p), int(term.data.q))
        if op == "fn":
            if self.listed(term.type):
                return tuple(self._at(term, env, x) for x in self.elements(term.type.parts[0]))
            return lambda x: self._at(term, env, x)
        if op == "forall":
            return all(self._at(args[0], env, x) for x in self._samples(args[0].type.parts[0]))
        if op in ("sum", "prod", "series", "product"):
            return self._fold(term, env)
        if op in ("mean", "integrable", "measurable", "sup"):
            return self._measure(term, env)
        if op in ("if", "=>", "and", "or"):
            if self(args[0], env):
                return op == "or" or self(args[1], env)
            return self(args[-1], env) if op in ("if", "or") else op == "=>"
        values = [self(arg, env) for arg in args]
        if op == "def":
            return self._at(self._function(term), (), *values)
        if op == "list":
            return self._list(args[0].type.parts[1], *values)
        if op == "@":
            return self._call(values[0], args[0].type, values[1])
        if op in ("pair", "fst", "snd"):
            return tuple(values) if op == "pair" else values[0][op == "snd"]
        if op in ("=", "!=") and args[0].type != REAL:
            return (self._name(values[0], args[0].type) == self._name(values[1], args[0].type)) == (op == "=")
        return self._operate(op, values)

    def _fold(self, term, env):
        try:
            ends = [oracle.integer(self(arg, env)) for arg in term.args[1:]]
        except NoValue:
            raise OutOfReach from None
        points = map(Fraction, range(ends[0], ends[1] + 1)) if ends else self.elements(term.args[0].type.parts[0])
        op = "+" if term.op in ("sum", "series") else "*"
        result = Fraction(op == "*")
        for x in points:
            self.fuel -= 1
            result = self._operate(op, [result, self._at(term.args[0], env, x)])
        return result

    def _operate(self, op, values):
        if op not in oracle.OPERATIONS:
            raise OutOfReach
        if op == "*" and 0 in values:
            return Fraction(0)
        try:
            result = oracle.OPERATIONS[op](*_alike(values))
        except NoValue:
            return self._operate("*", [values[0], self._junk(op, [])]) if op == "/" else self._junk(op, values)
        return _snapped(result) if op in ("+", "-", "log") else result
