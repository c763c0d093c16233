"""The one form of all laws: each is a table on a finite type, with a map from there to its points."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import assume, generalize, logic, unfold
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, conjuncts, eq, fn, fresh, joined, make, rebuild, replace, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL
from symbolic.language.functions import choose, fst, indicator, snd
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import (
    at_argument,
    drawn,
    factors,
    image,
    law_from,
    linear_form,
    points,
    probe,
    recalled,
    table_of,
)
from symbolic.provers.moves.topics.existence import obtained
from symbolic.provers.moves.words import folded, plain
from symbolic.provers.steps.rewriting import congruent, extensional, reflexive, symmetric, transitive, transported
from symbolic.provers.tactics import substituted
from symbolic.system.budget import Stuck

dist, Pr = DEFINITIONS["dist"], DEFINITIONS["Pr"]


class Sampler(NamedTuple):
    weight: Term
    value: Term
    """A random variable under the weight."""
    is_law: Theorem
    """`dist(weight)`."""
    equation: Theorem
    """From the law that it stands for to that of the random variable."""


def mass_at(form: Term, x: Term) -> Term:
    """The mass at a point, of a law in linear form."""
    if (table := table_of(form)) is not None:
        return table(x)
    if sampled := drawn(form):
        return Pr(*sampled, x)
    if parts := factors(form):
        return mass_at(parts[0], fst(x)) * mass_at(parts[1], snd(x))
    body, y = form(g := probe(form)), fresh("#y", x.type, [form, x])
    if body.op in ("+", "*", "/"):
        return rebuild(body, [mass_at(fn(g, arg), x) if g in arg.free else arg for arg in body.args])
    if body.op == "series":
        k = fresh("#k", body.args[1].type, [body, x])
        return make("series", fn(k, mass_at(fn(g, body.args[0](k)), x)), *body.args[1:])
    return form(fn(y, indicator(eq(y, x))))


def _sampling(place: Place, law: Term, weight: Term, value: Term | None) -> Sampler:
    """Proves that the law is that of the value under the weight, or of the weight itself. May raise `Stuck`."""
    other, (x, there) = law_from(weight, value), place.point(weight.type.parts[0])

    def same() -> Theorem:
        first, (g, inner) = linear_form(place, law), place.point(law.type.parts[0])
        goal = eq(first.conclusion.args[1](g), other(g))
        spelled = plain(goal, ["Pr"])
        found = rearranged(inner, spelled) or inner.require(spelled)
        return transitive(first, extensional(g, folded(goal, found, ["Pr"])))

    def is_law() -> Theorem:
        one = fn(fresh("#y", points(law), []), 1)
        total = algebra(
            eq(make("sum", weight), 1),
            transitive(symmetric(at_argument(equation, one)), place.require(eq(law(one), 1))),
        )
        meaning = unfold(dist(weight))
        return transported(
            logic(meaning.conclusion.args[1], [generalize(x, there.require(ZERO <= weight(x))), total]), meaning
        )

    equation = reflexive(law) if other is law else recalled(place, eq(law, other), same)
    proper = place.require(dist(weight)) if other is law else recalled(place, dist(weight), is_law)
    return Sampler(weight, fn(x, x) if value is None else value, proper, equation)


def tabled(place: Place, law: Term) -> Sampler:
    """A law on a finite type, as the table of its masses. May raise `Stuck`."""
    x = fresh("#x", points(law), [law])
    return _sampling(place, law, fn(x, mass_at(linear_form(place, law).conclusion.args[1], x)), None)


class _Summand(NamedTuple):
    """The sum, over the variables, of the weight times the value of a function at the point."""

    variables: tuple[Term, ...]
    weight: Term
    point: Term


def _summands(body: Term, g: Term, variables: tuple[Term, ...] = (), weight: Term = ONE) -> Iterator[_Summand]:
    """Of the mean of g. Summands share their variables as far as the types allow."""
    op, args = body.op, body.args
    if op == "@" and args[0] is g:
        yield _Summand(variables, weight, args[1])
    elif op == "+":
        yield from (summand for arg in args for summand in _summands(arg, g, variables, weight))
    elif op in ("*", "/") and g not in args[op == "/"].free:
        scaled = weight / args[1] if op == "/" else times([weight, args[0]])
        yield from _summands(args[op == "*"], g, variables, scaled)
    elif op == "if" and args[2] is ZERO:
        yield from _summands(args[1], g, variables, times([weight, indicator(args[0])]))
    elif uses(body, "E"):
        type_ = args[0].type.parts[0]
        o = var(f"#{type_}{sum(x.type == type_ for x in variables)}", type_)
        yield from _summands(args[1](o), g, (*variables, o), times([weight, args[0](o)]))
    else:
        raise Stuck("this law has no finite sampler")


def _components(whole: Term, variables: Sequence[Term]) -> dict[Term, Term]:
    if len(variables) == 1:
        return {variables[0]: whole}
    half = (len(variables) + 1) // 2
    return _components(fst(whole), variables[:half]) | _components(snd(whole), variables[half:])


def samplers(place: Place, laws: Sequence[Term]) -> list[Sampler]:
    """Weights on one finite type, under which one random variable has these laws. May raise `Stuck`.

    An outcome holds each draw, and bits that say which point to take. A weight is spread evenly over what it ignores.
    """
    forms = [linear_form(place, law).conclusion.args[1] for law in laws]
    g = fresh("#g", laws[0].type.parts[0], forms)
    groups = [[*_summands(form(g), g)] for form in forms]
    choices = [*dict.fromkeys(summand.point for group in groups for summand in group)]
    bits = [var(f"#bit{k}", BOOL) for k in range(max(len(choices) - 1, 1))]
    draws = [*dict.fromkeys(o for group in groups for summand in group for o in summand.variables)]
    bits = bits if choices[1:] or not draws else []

    def share(summand: _Summand) -> Term:
        k = choices.index(summand.point)
        taken = [*(1 - indicator(bit) for bit in bits[:k]), *(indicator(bit) for bit in bits[k : k + 1])]
        sizes = [make("sum", fn(o, 1)) for o in (*bits[k + 1 :], *draws) if o not in summand.variables]
        return times([summand.weight, *taken, *(1 / size for size in sizes)])

    point = choices[-1]
    for bit, choice in reversed([*zip(bits, choices[:-1], strict=False)]):
        point = choose(bit, choice, point)
    whole = fresh("#c", joined("pair", [*bits, *draws], ZERO).type, forms)
    parts = _components(whole, [*bits, *draws])
    weights = (fn(whole, replace(plus([*map(share, group)]), parts)) for group in groups)
    value = fn(whole, replace(point, parts))
    return [_sampling(place, law, weight, value) for law, weight in zip(laws, weights, strict=True)]


def sampler(place: Place, law: Term) -> Sampler:
    """The plainest one. May raise `Stuck`."""
    if sampled := drawn(law):
        return _sampling(place, law, *sampled)
    return tabled(place, law) if points(law).finite else samplers(place, [law])[0]


class Chart:
    """Some laws on one type of points, as tables on a finite type. Making it may raise `Stuck`."""

    def __init__(self, place: Place, laws: Sequence[Term]) -> None:
        self.place = place
        self.tables = {law: tabled(place, law) for law in laws}

    def pulled(self, function: Term) -> Term:
        """A function of the points, as one on the finite type."""
        return function

    def means(self, law: Term) -> Theorem:
        """`law = (g -> E(table, pulled(g)))`."""
        return self.tables[law].equation

    def word(self, term: Term) -> Theorem:
        """A word about two of the laws equals the same word about their tables."""
        return congruent(term, {k: self.tables[arg].equation for k, arg in enumerate(term.args) if arg in self.tables})

    def closed(self, result: Theorem) -> Theorem:
        """What was proved with the tables, and does not speak of them."""
        return result


class _Relabelled(Chart):
    """For points of any type. Each point that a law takes is stood for by one outcome that gives it."""

    def __init__(self, place: Place, laws: Sequence[Term]) -> None:
        self._samplers = dict(zip(laws, samplers(place, laws), strict=True))
        self._value = self._samplers[laws[0]].value
        self._exists = cite(place, "laws/representatives", X=self._value)
        condition = self._exists.conclusion.args[0]
        self._choice, self.place = place.point(condition.type.parts[0])
        met = condition(self._choice)
        self._keeps, self._labels = (logic(part, [assume(met)]) for part in met.args)
        self.tables = {law: tabled(self.place, law_from(s.weight, self._choice)) for law, s in self._samplers.items()}

    def pulled(self, function: Term) -> Term:
        o = fresh("#o", self._value.type.parts[0], [function, self._value])
        return fn(o, function(self._value(o)))

    def means(self, law: Term) -> Theorem:
        own, table = self._samplers[law], self.tables[law]
        other = fresh("#v", self._value.type, [law, own.weight])
        through = substituted(own.equation, symmetric(self._keeps), fn(other, eq(law, law_from(own.weight, other))))
        chosen = fresh("#m", table.equation.conclusion.args[0].type, [law, self._value])
        return substituted(through, table.equation, fn(chosen, eq(law, image(chosen, self._value))))

    def word(self, term: Term) -> Theorem:
        laws = {k: arg for k, arg in enumerate(term.args) if arg in self.tables}
        mu, nu = (self._samplers[law].weight for law in laws.values())
        order = term.args[0] if len(term.args) == 3 else ONE
        renamed = cite(
            self.place, "laws/relabelling", self._labels, mu=mu, nu=nu, X=self._value, Y=self._choice, a=order
        )
        step = logic(next(e for e in conjuncts(renamed.conclusion) if e.args[0].data == term.data), [renamed])
        first = congruent(term, {k: self._samplers[law].equation for k, law in laws.items()})
        last = congruent(step.conclusion.args[1], {k: self.tables[law].equation for k, law in laws.items()})
        return transitive(transitive(first, step), last)

    def closed(self, result: Theorem) -> Theorem:
        return obtained(self._exists, self._choice, result)


def chart(place: Place, laws: Sequence[Term]) -> Chart:
    distinct = tuple(dict.fromkeys(laws))
    kind = Chart if points(laws[0]).finite else _Relabelled
    return place.remembered(("chart", distinct), lambda: kind(place, distinct))
