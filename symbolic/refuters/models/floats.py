"""Terms as closures that compute in floats. They steer the search, and never decide anything."""

import math
import operator
from collections.abc import Callable, Iterable
from functools import lru_cache
from typing import TypeAlias

from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.measure import bounds, evident
from symbolic.kernel.terms import BINDERS, Term, make, opened
from symbolic.kernel.types import REAL
from symbolic.refuters.models import laws, reals
from symbolic.refuters.models.elements import FAILURES, Entries, Unclear, Value, element, is_discrete, is_tie
from symbolic.refuters.models.worlds import World

Env: TypeAlias = tuple[Value, ...]
"""The values of the bound variables, innermost first."""
Code: TypeAlias = Callable[[World, Env], Value]
MAX_RANGE = 64
_TRUE = ("measurable", "integrable", "has_mean", "test_function")


def value(term: Term, world: World) -> Value:
    return compiled(expand(term))(world, ())


@lru_cache(maxsize=2**16)
def compiled(term: Term) -> Code:
    """The term is expanded."""
    code = _build(term)
    if term.op in BINDERS or term.op == "def" or (term.op == "fn" and not term.loose):
        return _remembering(term, code)
    return code


def word_of(term: Term) -> str:
    """Its operator or definition. On a finite instance the `any_` and `finite_` forms of a word agree."""
    return str(term.data.name).removeprefix("any_").removeprefix("finite_") if term.op == "def" else term.op


def _remembering(term: Term, code: Code) -> Code:
    used = [k for k in range(term.loose.bit_length()) if term.loose >> k & 1]
    inputs = operator.itemgetter(*used) if used else len

    def run(world: World, env: Env) -> Value:
        place = (term, inputs(env)) if used else term
        if world.points and term.free.isdisjoint(world.points):
            world = world.base
        result = world.memory.get(place)
        if result is None:
            world.spend()
            result = world.memory[place] = code(world, env)
        return result

    return run


def _unclear(*_: object) -> Value:
    raise Unclear


def _build(term: Term) -> Code:
    op = term.op
    if op == "bound":
        index = term.data
        return lambda _, env: env[index]
    if op == "var":
        return lambda world, _: world.value(term)
    if op in ("num", "pi", "true", "false"):
        if op == "num" and term.data.height_bits() > 1000:
            return _unclear
        constant = float(term.data) if op == "num" else math.pi if op == "pi" else op == "true"
        return lambda *_: constant
    if word_of(term) in _TRUE:
        return lambda *_: True
    if word_of(term) in ("KL", "has_KL") and all(word_of(law) == "normal_law" for law in term.args):
        return _between_normal_laws(term) if word_of(term) == "KL" else lambda *_: True
    if op == "fn":
        body = compiled(term.args[0])
        return lambda world, env: lambda x: body(world, (x, *env))
    if op == "def":
        return _definition(term)
    if op in BINDERS or op == "list":
        return _binder(term)
    return _operator(term) if term.args else _unclear


def _between_normal_laws(term: Term) -> Code:
    parameters = [compiled(arg) for law in term.args for arg in law.args]

    def run(world: World, env: Env) -> Value:
        a, u, b, v = (code(world, env) for code in parameters)
        if min(u, v) <= 0:
            raise Unclear
        return (math.log(v / u) + (u + (a - b) ** 2) / v - 1) / 2

    return run


def _operator(term: Term) -> Code:
    op, type_ = term.op, term.args[0].type
    a, b = compiled(term.args[0]), compiled(term.args[-1])
    if op == "@" and term.args[1].type.parts and is_discrete(domain := term.args[1].type):
        return lambda w, env: a(w, env)(element(b(w, env), domain, w.size))
    if op == "=" and type_.parts:
        return lambda w, env: w.key(a(w, env), type_) == w.key(b(w, env), type_)
    if op == "if":
        then = compiled(term.args[1])
        return lambda w, env: then(w, env) if a(w, env) else b(w, env)
    if op in ("and", "or", "=>"):
        return _connective(a, b, op == "or", op != "and")
    direct: dict[str, Code] = {
        "@": lambda w, env: a(w, env)(b(w, env)),
        "+": lambda w, env: a(w, env) + b(w, env),
        "-": lambda w, env: a(w, env) - b(w, env),
        "*": lambda w, env: (left := a(w, env)) and left * b(w, env),
        "pair": lambda w, env: (a(w, env), b(w, env)),
        "exp": lambda w, env: _exp(w, a(w, env)),
    }
    if op in direct:
        return direct[op]
    function = reals.OPERATORS.get(op, _unclear)
    if len(term.args) == 1:
        return lambda w, env: function(a(w, env))
    return lambda w, env: function(a(w, env), b(w, env))


def _exp(world: World, x: float) -> float:
    if x < -20:
        world.base.is_rough = True
    return math.exp(x)


def _connective(a: Code, b: Code, deciding: bool, result: bool) -> Code:
    """It is `result` if `a` is `deciding`, and else `b`."""

    def run(world: World, env: Env) -> Value:
        try:
            if a(world, env) == deciding:
                return result
        except FAILURES:
            if b(world, env) == result:
                return result
            raise
        return b(world, env)

    return run


def _definition(term: Term) -> Code:
    word = word_of(term)
    if word == "bounded_above":
        if term.args[0].type.parts[0] != REAL or Points(term.args[1], True).is_complete:
            return lambda *_: True  # over vectors, only the kernel's check will tell
        top = compiled(make("sup", *term.args))
        return lambda world, env: top(world, env) < math.inf
    if (native := laws.native(word, term)) is None:
        return compiled(expand(unfolded(term)))
    codes = [compiled(arg) for arg in term.args]
    return lambda world, env: native(world, *[code(world, env) for code in codes])


def body_of(function: Term) -> Code:
    """Code for the function's value at one more bound variable."""
    if function.op == "fn":
        return compiled(function.args[0])
    code = compiled(function)
    return lambda world, env: code(world, env[1:])(env[0])


def integers(first: float, last: float) -> Iterable[float]:
    if not (is_tie(first, round(first)) and is_tie(last, round(last))) or last - first > MAX_RANGE:
        raise Unclear
    return map(float, range(round(first), round(last) + 1))


class Points:
    """The points at which a condition may have a truth value. Unless `is_complete`, they are only a sample."""

    def __init__(self, condition: Term, truth: bool) -> None:
        self.type = condition.type.parts[0]
        self._below, self._above = list[Code](), list[Code]()
        self.is_integer = False
        if self.type == REAL:
            x, body = opened(condition)
            facts = evident(body, truth)
            self.is_integer = make("integer", x) in facts
            self._below, self._above = ([*map(compiled, side)] for side in bounds(x, facts))
        self.is_complete = is_discrete(self.type) or bool(self.is_integer and self._below and self._above)

    def __call__(self, world: World, env: Env, depth: int = 0) -> Iterable[Value]:
        if is_discrete(self.type):
            return world.elements(self.type)
        if not self.is_integer:
            return [*reals.probes(self.type, world.size, depth), *self._near_the_ends(world, env, depth)]
        first = max([math.ceil(end(world, env) - 1e-9) for end in self._below], default=world.span[0] - 2)
        last = min([math.floor(end(world, env) + 1e-9) for end in self._above], default=world.span[1] + 2)
        return integers(first, last)

    def _near_the_ends(self, world: World, env: Env, depth: int) -> list[float]:
        low, high = ([end(world, env) for end in side] for side in (self._below, self._above))
        if depth > 1 or not (low and high):
            return [] if depth > 1 else [*low, *high]
        return [max(low) + share * (min(high) - max(low)) for share in (0.25, 0.5, 0.99, 1)]


def _binder(term: Term) -> Code:
    op, domain, body = term.op, term.args[0].type.parts[0], body_of(term.args[0])
    if op == "forall" and term.args[0].op == "fn" and not term.args[0].args[0].loose & 1:
        return lambda w, env: body(w, (None, *env))
    if op == "forall":
        return _forall(Points(term.args[0], False), body)
    if op == "sup":
        return _supremum(Points(term.args[1], True), body, body_of(term.args[1]))
    if op == "mean" and domain == REAL:
        function = compiled(term.args[0])
        return (lambda w, env: reals.normal_mean(w, function(w, env))) if reals.is_smooth(term) else _unclear
    if op == "mean":
        return lambda w, env: sum([weight * body(w, (x, *env)) for x, weight in w.measure(domain).items()])
    fold = _FOLDS[op]
    if op in ("sum", "prod"):
        return lambda w, env: fold([body(w, (x, *env)) for x in w.elements(domain)])
    first, last = map(compiled, term.args[1:])
    return lambda w, env: fold([body(w, (k, *env)) for k in integers(first(w, env), last(w, env))])


_FOLDS: dict[str, Callable[[list[Value]], Value]] = {
    **dict.fromkeys(("sum", "series"), lambda values: sum(values, 0.0)),
    **dict.fromkeys(("prod", "product"), lambda values: math.prod(values, start=1.0)),
    "list": lambda values: (float(len(values)), Entries(values)),
}


def _forall(points: Points, body: Code) -> Code:
    def run(world: World, env: Env) -> Value:
        holds = all(body(world, (x, *env)) for x in points(world, env))
        return _unclear() if holds and not points.is_complete else holds

    return run


def _supremum(points: Points, body: Code, meets: Code) -> Code:
    def on_points(world: World, env: Env) -> Value:
        return max([body(world, (x, *env)) for x in points(world, env) if meets(world, (x, *env))])

    def on_reals(world: World, env: Env) -> Value:
        world.base.is_rough = True
        return reals.peak(lambda x: body(world, (x, *env)) if meets(world, (x, *env)) else -math.inf)[1]

    return on_points if points.is_complete else on_reals if points.type == REAL and not points.is_integer else _unclear
