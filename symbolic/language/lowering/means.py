"""Means, variances and probabilities: on the space, given something, or over fresh draws."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, contextmanager
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, TRUE, Term, conjunction, eq, fn, fresh, make, opened, subterms
from symbolic.kernel.types import REAL, arrow, product
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.functions import fst, indicator, pair, snd
from symbolic.language.lowering import evidence, laws
from symbolic.language.lowering.binders import in_sight
from symbolic.language.lowering.conditioning import CONDITIONED, conditioning, presume_random, something_random
from symbolic.language.lowering.core import Lowering
from symbolic.language.lowering.forms import arguments, misused
from symbolic.language.lowering.inference import described
from symbolic.language.lowering.logic import both
from symbolic.language.lowering.scopes import weight_of
from symbolic.language.syntax.phrases import Phrase


class Average(NamedTuple):
    """A law, and the arguments of a word as functions of what is drawn from it."""

    law: Term
    functions: list[Term]

    def integrable(self, lower: Lowering, function: Term) -> Term:
        whole = lower.space.weight is None and self.law is lower.space.law
        return make("integrable", function) if whole else lower.use("has_mean", self.law, function)

    def needs(self, lower: Lowering, *functions: Term) -> list[Term]:
        """That these have means, unless the law has finitely many points."""
        if not lower.final or _is_finite(self.law):
            return []
        return [self.integrable(lower, function) for function in functions]


def _is_finite(law: Term) -> bool:
    if weight_of(law) is not None or uses(law, "coin_law", "sign_law"):
        return True
    if uses(law, "law_of", "conditioned"):
        return _is_finite(law.args[0])
    if uses(law, "product_law", "added_laws", "mixed_law"):
        return all(map(_is_finite, law.args))
    if uses(law, "scaled_law"):
        return _is_finite(law.args[1])
    return not any(part.op == "mean" for part in subterms([law])) and not evidence.has_normal(law)


def _domain(law: Term) -> Term:
    """A term that has a value exactly where the law has one."""
    if uses(law, "coin_law"):
        return make("h", *law.args)
    if uses(law, "normal_law", "vector_normal_law"):
        mean, variance = law.args
        spread = ONE if variance.op == "num" and variance.data >= 0 else make("sqrt", variance)
        return pair(mean, spread)
    return law(fn(fresh("#x", law.type.parts[0].parts[0], [law]), ONE))


@contextmanager
def _draw(lower: Lowering, draw: Phrase) -> Iterator[tuple[Term, Term]]:
    """The variable and the law of `x ~ P`. What is needed of the variable is needed almost surely."""
    law = laws.law(lower, draw.parts[1])
    points = law.type.parts[0].parts[0]
    with in_sight(lower, draw.parts[0], kind="drawn") as binder:
        first = binder.symbols[0]
        first.take_indices(draw, 0)
        if not lower.types.unify(binder.variable.type, points):
            found = (described(lower.types.resolved(type_)) for type_ in (binder.variable.type, law.type))
            draw.refuse("this draws {} from {}; type a law on its space".format(*found))
        if points.name == "->" and points != VECTOR:
            first.kind = "element"
        x = binder.variable

        def surely(need: Term) -> Term:
            if x not in need.free:
                return need
            return lower.if_defined(_domain(law), eq(law(fn(x, indicator(need))), 1))

        with lower.wrapping(surely):
            lower.need(*binder.guards)
            yield x, law


def _jointly(lower: Lowering, draws: Sequence[tuple[Term, Term]], bodies: list[Term]) -> Average:
    """Each law may depend on the draws before it."""
    (x, law), rest = draws[0], draws[1:]
    if not rest:
        return Average(law, [fn(x, body) for body in bodies])
    second, functions = _jointly(lower, rest, bodies)
    y = fresh("#y", functions[0].type.parts[0], [second])
    v = fresh("#v", product(x.type, y.type), functions)
    if x in second.free:
        g = fresh("#g", arrow(v.type, REAL), [law, second])
        law = fn(g, lower.use("@", law, fn(x, lower.use("@", second, fn(y, g(pair(x, y)))))))
    else:
        law = lower.use("product_law", law, second)
    return Average(law, [fn(v, fn(x, function)(fst(v), snd(v))) for function in functions])


def average(lower: Lowering, call: Phrase, read: Callable[[list[Phrase]], list[Term]]) -> Average:
    """`read` lowers the arguments that come before any draw, `|` or `@`."""
    lists, marks = call.lists()
    draws = [part for phrases in lists for part in phrases[1:] if part.op == "~"]
    lists = [[phrases[0], *(part for part in phrases[1:] if part.op != "~")] for phrases in lists if phrases]
    if marks not in CONDITIONED or not lists:
        misused(call)
    if not draws:
        with (
            lower.averaging(call, "mean") as space,
            something_random(lower, call, ", or a draw such as `E(f(x), x ~ P)`", averaged=True),
        ):
            bodies = read(lists[0])
            law = conditioning(lower, call, lists[1:], marks).law(lower, space)
        return Average(law, [space.function(body) for body in bodies])
    with lower.inside("mean"), ExitStack() as stack:
        drawn = [stack.enter_context(_draw(lower, draw)) for draw in draws]
        given = [lower.term(phrase) for phrases in lists[1:] for phrase in phrases]
        if marks[1:] or "@" in marks or any(c.type != TRUE.type or lower.space.outcome in c.free for c in given):
            call.refuse("a draw can be conditioned only on a condition about it; type one mean inside the other")
        with lower.guarded(conjunction(given)):
            bodies = read(lists[0])
    law, (*functions, event) = _jointly(lower, drawn, [*bodies, conjunction(given)])
    return Average(lower.use("conditioned", law, event) if given else law, functions)


def _numbers(lower: Lowering, call: Phrase, count: int) -> Average:
    def read(phrases: list[Phrase]) -> list[Term]:
        return [*map(lower.number, phrases)] if len(phrases) == count else misused(call)

    return average(lower, call, read)


def mean(lower: Lowering, phrase: Phrase) -> Term:
    def read(phrases: list[Phrase]) -> list[Term]:
        body = lower.operand(*phrases) if len(phrases) == 1 else misused(phrase)
        return [body if body.type == VECTOR else lower.fit(phrases[0], body, REAL)]

    found = average(lower, phrase, read)
    (function,) = found.functions
    if function.type.parts[1] == REAL:
        return lower.finite_value(lower.use("@", found.law, function), *found.needs(lower, function))
    x, body = opened(function, "#x")
    lower.need(*found.needs(lower, fn(x, lower.use("length", body))))
    return lower.use("vector_mean", found.law, function)


def covariance(lower: Lowering, phrase: Phrase) -> Term:
    """And the variance."""
    word, count = ("variance", 1) if phrase.value.startswith("Var") else ("covariance", 2)
    found = _numbers(lower, phrase, count)
    first, last = found.functions[0], found.functions[-1]
    x = fresh("#x", first.type.parts[0], found.functions)
    second_moment = fn(x, first(x) ** 2 if first is last else first(x) * last(x))
    value = lower.use(word, found.law, *found.functions)
    return lower.finite_value(value, *found.needs(lower, *found.functions, second_moment))


def _chance(lower: Lowering, found: Average) -> Term:
    (function,) = found.functions
    if (needs := found.needs(lower, function)) and not lower.is_measurable(function):
        lower.need(*needs)
    return lower.use("@", found.law, function)


def probability(lower: Lowering, phrase: Phrase) -> Term:
    def read(phrases: list[Phrase]) -> list[Term]:
        whole = Phrase("and", tuple(phrases), None, phrase.place)
        return [indicator(both(lower, whole) if phrases[1:] else lower.condition(phrases[0]))]

    return _chance(lower, average(lower, phrase, read))


def almost_surely(lower: Lowering, phrase: Phrase) -> Term:
    with lower.averaging(phrase, lower.within) as space:
        function = space.function(indicator(lower.condition(phrase.parts[0])))
    return eq(_chance(lower, Average(space.law, [function])), 1)


def integrable(lower: Lowering, phrase: Phrase) -> Term:
    found = _numbers(lower, phrase, 1)
    return found.integrable(lower, *found.functions)


def subgaussian(lower: Lowering, phrase: Phrase) -> Term:
    subject, scale = arguments(phrase, 2)
    presume_random(lower, [subject])
    with lower.averaging(phrase) as space, something_random(lower, subject):
        function = space.function(lower.number(subject))
    if space.weight is None:
        return lower.use("any_subgaussian", function, lower.number(scale))
    return DEFINITIONS["subgaussian"](space.weight, function, lower.number(scale))
