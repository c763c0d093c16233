"""What the size of a term is at most: a constant, or the sizes of two simpler terms."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ONE, ZERO, Term, is_whole, make, rebuild, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, exp, log, reals, sqrt
from symbolic.provers.moves.binders import Inside
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.table import DIRECT

a, b, c, d = reals("a b c d")


class _Rule(NamedTuple):
    """For an operator at a and b. A rule for constants has c and d for what bounds their sizes."""

    bounds: tuple[Term, ...]
    conditions: tuple[Term, ...] = ()


_CONSTANTS = {
    **dict.fromkeys(("+", "-", "min", "max"), _Rule((c + d,))),
    **dict.fromkeys(("neg", "abs"), _Rule((c,))),
    "*": _Rule((c * d,)),
    "exp": _Rule((exp(c),)),
    "sqrt": _Rule((1 + c,), (ZERO <= a,)),
}
_PAIRS = {
    "abs": [_Rule((a, ZERO))],
    "min": [_Rule((b, ZERO), (ZERO <= a,)), _Rule((a, ZERO), (ZERO <= b,)), _Rule((a, b))],
    "max": [_Rule((a, b))],
    "sqrt": [_Rule((ONE, a), (ZERO <= a,))],
    "exp": [_Rule((ONE, ZERO), (a <= 0,))],
    "^": [_Rule((ONE, a), (ZERO <= a, ZERO <= b, b <= 1))],
    "log": [_Rule((a, log(c)), (c <= a, ZERO < c)), _Rule((a, 1 / a), (ZERO < a,))],
    "/": [_Rule((a / c, ZERO), (c <= b, ZERO < c))],
}
"""Here c is a constant below the last argument."""


def _comparisons(inside: Inside, term: Term) -> list[Theorem]:
    return [fact for fact in facts_on(inside.place, [term]) if is_comparison(fact.conclusion)]


def _constants_beside(inside: Inside, term: Term, above: bool) -> list[Term]:
    formulas = (fact.conclusion for fact in _comparisons(inside, term))
    pairs = (f.args[::way] for f in formulas for way in ((1, -1) if f.op == "=" else (1 if above else -1,)))
    return [other for own, other in pairs if own is term and inside.x not in other.free]


def constant_bound(inside: Inside, term: Term) -> Theorem | None:
    """`abs(term) <= c`, where c does not vary."""
    place = inside.place
    return place.remembered(("size", term), lambda: place.attempt(lambda: _constant_bound(inside, term)))


def _constant_bound(inside: Inside, term: Term) -> Theorem | None:
    place = inside.place
    if inside.x not in term.free:
        return place.prove(absolute(term) <= absolute(term))
    for top in _constants_beside(inside, absolute(term), True):
        return place.prove(absolute(term) <= top)
    for top in _constants_beside(inside, term, True):
        for low in _constants_beside(inside, term, False):
            rule = scalar_rule(absolute(a) <= absolute(c) + absolute(d), c <= a, a <= d)
            return cited(place, rule, a=term, c=low, d=top)
    if term.op == "/" and inside.x not in term.args[1].free:
        return _by_rule(inside, term, _Rule((c * absolute(1 / b),)), a / b, term.args[:1])
    if term.op == "^" and is_whole(n := term.args[1]) and 0 < n.data <= 8:
        return _by_rule(inside, term, _Rule((c**n,)), a**n, term.args[:1])
    if term.op in _CONSTANTS:
        return _by_rule(inside, term, _CONSTANTS[term.op], rebuild(term, [a, b][: len(term.args)]), term.args)
    return None


def _by_rule(inside: Inside, term: Term, rule: _Rule, shape: Term, sized: tuple[Term, ...]) -> Theorem | None:
    facts = [*filter(None, (constant_bound(inside, arg) for arg in sized))]
    if len(facts) < len(sized):
        return None
    premises = (absolute(a) <= c, absolute(b) <= d)[: len(sized)]
    values = dict(zip("ab", term.args, strict=False))
    values |= {name: fact.conclusion.args[1] for name, fact in zip("cd", facts, strict=False)}
    general = scalar_rule(absolute(shape) <= rule.bounds[0], *premises, *rule.conditions)
    return cited(inside.place, general, *facts, **values)


class Majorant(NamedTuple):
    """The size of a term is at most the sum of the sizes of the two parts."""

    parts: tuple[Term, ...]
    rule: tuple[Term, ...]
    """The conclusion and the premises of a fact about numbers that says so."""
    values: dict[Term, Term]

    def proof(self, inside: Inside) -> Theorem:
        return cited(inside.place, scalar_rule(*self.rule), **{x.data: value for x, value in self.values.items()})


def majorant(shape: Term, parts: tuple[Term, ...], values: dict[Term, Term], *conditions: Term) -> Majorant:
    formula = absolute(shape) <= absolute(parts[0]) + absolute(parts[1])
    return Majorant(tuple(replace(part, values) for part in parts), (formula, *conditions), values)


def _exponents(inside: Inside, term: Term) -> list[Term]:
    """Each c for which `exp(c)` is a part of the term, and no larger."""
    powers = (part for part in subterms([term]) if part.op == "exp" and not part.loose)
    return [part.args[0] for part in powers if inside.place.prove(part <= term, DIRECT)]


def majorants(inside: Inside, term: Term) -> Iterator[Majorant]:
    """Those whose conditions are routine."""
    if fact := constant_bound(inside, term):
        inside.place.shared.proved.setdefault(fact.conclusion, []).append(fact)
        yield majorant(a, (c, ZERO), {a: term, c: fact.conclusion.args[1]}, absolute(a) <= c)
        return
    for inner in _exponents(inside, term.args[0]) if term.op == "log" else ():
        yield majorant(log(a), (a, c), {a: term.args[0], c: inner}, exp(c) <= a)
    if term.op == "sqrt" and term.args[0].op == "*":
        values = dict(zip((a, b), term.args[0].args, strict=True))
        if all(inside.place.prove(ZERO <= value) for value in values.values()):
            yield majorant(sqrt(a * b), (a, b), values, ZERO <= a, ZERO <= b)
    for rule in _PAIRS.get(term.op, ()):
        needs_floor = any(c in condition.free for condition in rule.conditions)
        for floor in [*_constants_beside(inside, term.args[-1], False), ONE] if needs_floor else [ONE]:
            values = {**dict(zip((a, b), term.args, strict=False)), c: floor}
            if all(inside.place.prove(replace(condition, values)) for condition in rule.conditions):
                yield majorant(make(term.op, *(a, b)[: len(term.args)]), rule.bounds, values, *rule.conditions)
