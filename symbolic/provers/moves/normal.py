"""The normal form: sums and means multiplied out, with their constants outside, and the library's rewrites made."""

from collections.abc import Callable, Iterable

from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, is_whole, make
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.numerics import polynomials
from symbolic.numerics.polynomials import order, plus, power, times
from symbolic.provers.moves import table
from symbolic.provers.moves.binders import Average, binder_of
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.place import Place
from symbolic.provers.steps import rewriting
from symbolic.system.budget import Stuck

MAX_MONOMIALS = 40
Polynomial = dict[tuple[Term, ...], Term]
"""The coefficient of each product of factors."""


def polynomial(term: Term, varies: Callable[[Term], bool]) -> Polynomial:
    """The term, multiplied out as far as its parts vary. No coefficient varies."""
    op, args = term.op, term.args
    if not varies(term):
        return {(): term}
    if op in ("+", "-", "neg"):
        last = polynomial(args[-1], varies).items()
        first = polynomial(args[0], varies).items() if op != "neg" else ()
        return _collected([*first, *((m, c if op == "+" else -c) for m, c in last)])
    if op == "/" and args[0] is not ONE:
        return polynomial(args[0] * (1 / args[1]), varies)
    if op == "*" or (op == "^" and is_whole(args[1]) and 1 <= args[1].data <= 6):
        result: Polynomial = {(): ONE}
        for factor in args if op == "*" else [args[0]] * int(args[1].data):
            pairs = ((a, b) for a in result.items() for b in polynomial(factor, varies).items())
            result = _collected((tuple(sorted(m + n, key=order)), times([c, d])) for (m, c), (n, d) in pairs)
        return result
    if op == "if" and args[1:] != (ONE, ZERO):
        flag = make("if", args[0], 1, 0)
        return polynomial(flag * args[1] if args[2] is ZERO else flag * args[1] + (1 - flag) * args[2], varies)
    return {(term,): ONE}


def _collected(pairs: Iterable[tuple[tuple[Term, ...], Term]]) -> Polynomial:
    result: Polynomial = {}
    for monomial, c in pairs:
        result[monomial] = result[monomial] + c if monomial in result else c
    if len(result) > MAX_MONOMIALS:
        raise Stuck("there are too many monomials")
    return result


def product_of(factors: tuple[Term, ...]) -> Term:
    return times(power(factor, factors.count(factor)) for factor in dict.fromkeys(factors))


def tidied(coefficients: Polynomial) -> Polynomial:
    ring = polynomials.Algebra()
    return {m: tidy for m, c in coefficients.items() if (tidy := ring.tidy(c)) is not ZERO}


def multiplied_out(place: Place, term: Term, average: Average) -> Theorem | None:
    """`term = c1*of(f1) + ...`, where each f is a product. May raise `Stuck`."""
    function = average.body(term)
    x = average.inside(place).x
    written = polynomial(function(x), lambda part: x in part.free)
    if [*written.values()] == [ONE] and () not in written:
        return None
    parts = tidied(written)
    pairs = [(c, fn(x, product_of(m))) for m, c in parts.items()]
    found = average.combined(place, function, pairs)
    value = plus([times([c, average.of(f)]) for c, f in pairs])
    if () not in parts:
        return algebra(eq(term, value), found)
    total = average.total(place)
    one, size = total.conclusion.args
    value = plus([times([c, size if average.of(f) is one else average.of(f)]) for c, f in pairs])
    return algebra(eq(term, value), found, equations=[total] * (Sums().key(one) != Sums().key(size)))


def normal(place: Place, term: Term) -> Theorem | None:
    """`term = its normal form`, or None if it is in normal form."""
    if not term.args or term.type not in (REAL, BOOL):
        return None
    return place.guarded(("normal", term), None, lambda: _normal(place, term))


def _normal(place: Place, term: Term) -> Theorem | None:
    first = place.attempt(lambda: within(place, term, normal))
    current = first.conclusion.args[1] if first else term
    if not (step := _at_root(place, current)):
        return first
    for later in (step, normal(place, step.conclusion.args[1])):
        first = rewriting.transitive(first, later) if first and later else first or later
    return first


def within(place: Place, term: Term, rule: Callable[[Place, Term], Theorem | None]) -> Theorem | None:
    """`term = other`, with the rule applied to its body or to each argument. May raise `Stuck`."""
    if binder := binder_of(term):
        inside = binder.inside(place)
        found = rule(inside.place, binder.body(term)(inside.x))
        return found and binder.compared(place, inside, found)
    equations = {k: found for k, arg in enumerate(term.args) if (found := rule(place, arg))}
    return rewriting.congruent(term, equations) if equations else None


def _at_root(place: Place, term: Term) -> Theorem | None:
    average = binder_of(term)
    if isinstance(average, Average) and (found := place.attempt(lambda: multiplied_out(place, term, average))):
        return found
    for rule in table.rewrite.of(term):
        if found := place.attempt(lambda: rule(place, term)):  # noqa: B023
            return found
    for pattern in place.index.find("rewrite", term):
        for match in matches(place, pattern, term):
            if found := instance(place, match, table.ROUTINE, pattern.part):
                return found
    return None


def normal_fact(place: Place, fact: Theorem) -> Theorem:
    found = normal(place, fact.conclusion)
    if not found:
        return fact
    return place.remembered(("normal fact", fact), lambda: rewriting.transported(fact, rewriting.symmetric(found)))


def normal_goal(place: Place, goal: Term) -> tuple[Term, Callable[[Theorem], Theorem]]:
    """The goal in normal form, and what takes a proof of that to a proof of the goal."""
    found = normal(place, goal)
    return (
        (found.conclusion.args[1], lambda proof: rewriting.transported(proof, found)) if found else (goal, lambda p: p)
    )
