"""Signs that take no search: by intervals, by a few facts, and factor by factor."""

from collections.abc import Iterator
from itertools import islice
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.enclosure import SIGNS, is_comparison, within
from symbolic.kernel.intervals import AT_ZERO
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import logic
from symbolic.kernel.normal_form import together
from symbolic.kernel.scalar import whole
from symbolic.kernel.terms import ONE, ZERO, Term, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Poly, monomials, plus, power, times
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.system.budget import Stuck, tick

MAX_CHAIN = 3


class Signed(NamedTuple):
    """`term` is a polynomial or its negative, as `direction` says, and `fact` shows that it is nonnegative."""

    term: Term
    direction: int
    fact: Theorem

    @property
    def strict(self) -> bool:
        return self.fact.conclusion.op == "<"


def _shows(context: Context, form: Term, strict: bool) -> bool:
    return within(context.enclosure.of(form), SIGNS["<" if strict else "<="])


def _direct(context: Context, term: Term, strict: bool) -> Theorem | None:
    key = ("sign", term, strict)
    if key not in context.cache:
        context.cache[key] = _search(context, term, strict)
    return context.cache[key]  # type: ignore[no-any-return]


def _search(context: Context, term: Term, strict: bool) -> Theorem | None:
    """The term, or what is left of it after taking away multiples of a few facts, has the sign by intervals."""
    goal = at_least_zero(term, strict)
    if goal in context.facts or _shows(context, term, strict):
        return context.sign(goal)
    if context.enclosure.of(term).hi < AT_ZERO:
        return None
    algebra = context.algebra
    ratio = algebra.of(term)
    if not ratio.bottom.is_one():
        return None
    if _shows(context, tidy := algebra.term(ratio.top), strict):
        return context.sign(goal, tidy)
    usable = [
        (fact, form.top)
        for fact in context.numeric
        if is_comparison(fact.conclusion) and (form := algebra.of(gap(fact.conclusion))).bottom.is_one()
    ]
    linear = [(fact, poly) for fact, poly in usable if poly.total_degree() == 1 and len(algebra.atoms(poly)) > 1]
    for used, rest in _reductions(ratio.top, usable, linear, MAX_CHAIN):
        parts = [times([num(scale), gap(fact.conclusion)]) for scale, fact in used]
        if _shows(context, form_ := plus([*parts, algebra.term(rest)]), strict):
            return context.sign(goal, form_, [fact for _, fact in used])
    return None


_Facts = list[tuple[Theorem, Poly]]


def _reductions(poly: Poly, now: _Facts, later: _Facts, most: int) -> Iterator[tuple[list[tuple[fmpq, Theorem]], Poly]]:
    """What is left when multiples of facts cancel monomials. Only linear terms and facts are chained."""
    own = monomials(poly)
    for fact, other in now:
        for scale in dict.fromkeys(own[m] / c for m, c in monomials(other).items() if m and m in own):
            if scale > 0 or fact.conclusion.op == "=":
                a, b = together(poly, other)
                rest = a - scale * b
                yield [(scale, fact)], rest
                if most > 1 and poly.total_degree() == rest.total_degree() == 1 and len(rest) <= len(poly) + 1:
                    others = [pair for pair in later if pair[0] is not fact]
                    for used, last in islice(_reductions(rest, others, others, most - 1), 12):
                        yield [(scale, fact), *used], last


def signed(context: Context, poly: Poly) -> Signed | None:
    """The sign of one polynomial of `context.algebra`, strict if possible."""
    terms = {1: context.algebra.term(poly), -1: context.algebra.term(-poly)}
    tick()
    attempts = ((d, _direct(context, terms[d], strict)) for strict in (True, False) for d in (1, -1))
    return next((Signed(terms[d], d, fact) for d, fact in attempts if fact), None)


class Factored(NamedTuple):
    """A term is `known` times the `unknown` factors. Given `facts`, intervals show that `known` is nonnegative.

    `direction` is a further factor, 1 or -1. `weak` lists the factors of `known` that might be zero.
    """

    direction: int
    known: Term
    facts: list[Theorem]
    weak: list[Term]
    unknown: list[Term]


def factored(context: Context, term: Term) -> Factored:
    unit, factors = context.algebra.factors(context.algebra.of(term))
    direction = -1 if unit < 0 else 1
    known, facts, weak, unknown = [num(abs(unit))], [], [ZERO] if unit == 0 else [], []
    for poly, exponent in factors:
        sign = signed(context, poly)
        base = sign.term if sign else context.algebra.term(poly)
        if sign:
            facts.append(sign.fact)
            direction *= sign.direction ** (exponent % 2)
        if sign and (sign.strict or exponent > 0):
            known.append(power(base, exponent))
        elif exponent // 2:
            known.append((base if exponent > 0 else 1 / base) ** abs(exponent - exponent % 2))
            known.append(base if sign and exponent % 2 else ONE)
        if not sign and exponent % 2:
            unknown.append(base)
        if not (sign and sign.strict) and (sign or exponent // 2):
            weak.append(base)
    return Factored(direction, times(known), facts, weak, unknown)


def cancelled(context: Context, fact: Theorem) -> Theorem:
    """The fact without its positive factors."""
    term = gap(fact.conclusion)
    parts = factored(context.dropping(fact.conclusion), term)
    if parts.weak or not parts.known.free:
        return fact
    inner = context.add(*parts.facts)
    rest = inner.algebra.tidy(term / parts.known)
    return inner.sign(at_least_zero(rest, fact.conclusion.op == "<"), term / parts.known, [fact])


def nonnegative(context: Context, term: Term, strict: bool = False) -> Theorem | None:
    """`0 <= term`, or `0 < term`."""
    direct = _direct(context, term, strict)
    if direct:
        return direct
    parts = factored(context, term)
    if parts.unknown or parts.direction < 0 or (strict and parts.weak):
        return None
    return context.sign(at_least_zero(term, strict), parts.known, parts.facts)


def from_gap(context: Context, goal: Term, theorem: Theorem) -> Theorem:
    """A comparison, from the sign of a term that is identically its gap."""
    return theorem if theorem.conclusion is goal else context.sign(goal, gap(theorem.conclusion), [theorem])


def evident(context: Context, goal: Term) -> Theorem | None:
    """A fact, `integer(...)`, `<`, `<=` or a conjunction of them, if that takes no search."""
    if goal in context.facts:
        return context.facts[goal]
    if goal.op == "and":
        parts = [part for arg in goal.args if (part := evident(context, arg))]
        return logic(goal, parts) if len(parts) == 2 else None
    if goal.op == "integer":
        return _integer(context, goal.args[0])
    found = nonnegative(context, gap(goal), goal.op == "<") if goal.op in ("<", "<=") else None
    return found and from_gap(context, goal, found)


def require(context: Context, goal: Term) -> Theorem:
    found = evident(context, goal)
    if found is None:
        raise Stuck(f"{goal} is not evident")
    return found


def _integer(context: Context, term: Term) -> Theorem | None:
    for form in (term, context.algebra.tidy(term)):
        try:
            known = [fact for fact in context.integers if fact.conclusion.free <= form.free]
            return context.convert(make("integer", term), whole(form, known))
        except Rejected:
            continue
    return None
