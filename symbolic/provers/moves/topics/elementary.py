"""The bounds on numbers that turn one sum or product into another: by tangents of `exp` and `log`, and by sizes."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.terms import ZERO, Term, eq, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, exp, reals
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Step, consequence, estimate

x, y, z = reals("x y z")


def _less_one(term: Term) -> Term | None:
    """For a term that is written as 1 plus or minus another."""
    return Algebra().tidy(term - 1) if term.op in ("+", "-") and num(1) in term.args else None


def _step(place: Place, term: Term, new: Term, up: bool) -> Step:
    """It is a fact about numbers, which the scalar prover shows."""
    return Step(new, "<=", partial(place.require, term <= new if up else new <= term), 0.9)


@estimate("log")
def tangent_of_log(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """Only under a binder or around a sum, since the scalar prover knows it elsewhere."""
    if not term.free.isdisjoint(place.points) and (small := _less_one(term.args[0])) is not None:
        yield _step(place, term, small if up else small / term.args[0], up)
    elif up and term.args[0].op == "series":
        yield _step(place, term, term.args[0] - 1, up)


@estimate("^")
def power_below_exp(place: Place, term: Term, up: bool) -> Iterator[Step]:
    base, exponent = term.args
    if up and exponent.free and (small := _less_one(base)) is not None:
        rule = scalar_rule(x**y <= exp(z * y), ZERO <= x, ZERO <= y, x - 1 <= z)
        yield Step(exp(small * exponent), "<=", partial(applied, place, rule, x=base, y=exponent, z=small), 0.8)


@estimate("^")
def square_of_a_bound(place: Place, term: Term, up: bool) -> Iterator[Step]:
    base, exponent = term.args
    for fact in facts_on(place, [base]) if up and exponent is num(2) and base.op != "var" else ():
        if fact.conclusion.op == "<=" and fact.conclusion.args[0] is absolute(base):
            rule, bound = scalar_rule(x**2 <= y**2, absolute(x) <= y), fact.conclusion.args[1]
            yield Step(bound**2, "<=", partial(cited, place, rule, fact, x=base, y=bound), 0.7)


@estimate("^")
def to_a_low_power(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """All but one or two factors of a power give way to a bound on its base."""
    base, exponent = term.args
    facts = facts_on(place, [base]) if up and exponent.free and not base.free.isdisjoint(place.points) else []
    for fact in (fact for fact in facts if fact.conclusion.op == "<=" and fact.conclusion.args[0] is base):
        for j in (j for j in (1, 2) if place.prove(num(j) <= exponent)):
            rule = scalar_rule(x**y <= z ** (y - j) * x**j, ZERO <= x, x <= z, num(j) <= y)
            bound = fact.conclusion.args[1]
            prove = partial(cited, place, rule, fact, x=base, y=exponent, z=bound)
            yield Step(bound ** (exponent - j) * base**j, "<=", prove)


@consequence("=")
def square_of_a_size(place: Place, fact: Theorem) -> Iterator[Theorem]:
    size, value = fact.conclusion.args
    if size.op == "abs" and value.op == "num":
        rule = scalar_rule(eq(x**2, y**2), eq(absolute(x), y))
        yield cited(place, rule, fact, x=size.args[0], y=value)
