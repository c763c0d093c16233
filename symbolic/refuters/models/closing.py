"""Proofs of what evaluation leaves at an instance: closed formulas about all real numbers."""

import math
from collections.abc import Iterator
from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, at_types, discharge, follows, generalize, law, logic, use
from symbolic.kernel.scalar import compute, convert
from symbolic.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    conjuncts,
    fn,
    forall,
    fresh,
    implies,
    make,
    num,
    opened,
    subterms,
)
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import between
from symbolic.provers.citing import library
from symbolic.provers.context import Context
from symbolic.provers.moves import words
from symbolic.provers.moves.proving import Prover
from symbolic.provers.moves.table import SHORT
from symbolic.provers.scalar.auto import prove, solve
from symbolic.provers.tactics import last_conjunct
from symbolic.refuters.models import reals
from symbolic.refuters.models.elements import FAILURES
from symbolic.refuters.models.exact import rational
from symbolic.refuters.models.floats import compiled
from symbolic.refuters.models.kinds import Kinds
from symbolic.refuters.models.spaces import new_world
from symbolic.refuters.models.worlds import Style
from symbolic.system.budget import Stuck, tick

_OF_SUPREMA = ("some", "bounded_above", "bounded_below", "infimum")
_NOWHERE = new_world(Kinds(Claim(make("true"))), Style("zero", 1, 1), 0)


@lru_cache(maxsize=256)
def proved(formula: Term) -> Theorem:
    """Raises `Stuck` if there is no proof."""
    plain = words.plain(formula, _OF_SUPREMA)
    if any(term.op in ("def", "mean", "integrable", "if") or _is_squared_root(term) for term in subterms([plain])):
        return Prover(Claim(formula, defined=False)).derivation(SHORT)
    return words.folded(formula, _by_scalars(plain), _OF_SUPREMA)


def _is_squared_root(term: Term) -> bool:
    """As a squared norm is. The search puts it plainly, and the scalar prover alone is slow."""
    return term.op == "^" and term.args[0].op == "sqrt" and bool(term.loose)


def _by_scalars(formula: Term) -> Theorem:
    if formula.op in ("and", "true"):
        return logic(formula, [*map(_by_scalars, formula.args)])
    with suppress(Rejected, Stuck, *FAILURES):
        return _by_hoeffding(formula)
    if formula.op == "forall" and (found := _for_all(formula)):
        return found
    tick()
    facts = [*_about_suprema(formula), *_about_instances(formula)]
    with suppress(Rejected):
        return logic(formula, facts)
    return solve(Context().add(*facts), formula)


def _simplified(formula: Term, facts: list[Theorem]) -> Term:
    """Without the comparisons of constants, whose truth is added to the facts. `A or not B` becomes `B => A`."""
    op = formula.op
    if is_comparison(formula) and not formula.free:
        for value, fact in ((TRUE, formula), (FALSE, make("not", formula))):
            with suppress(Rejected):
                facts.append(compute(fact))
                return value
    if op not in ("not", "and", "or", "=>"):
        return formula
    parts = [_simplified(part, facts) for part in formula.args]
    rebuilt = make(op, *parts)
    if TRUE in parts or FALSE in parts:
        return next((x for x in (TRUE, FALSE, *parts) if follows(x, [rebuilt]) and follows(rebuilt, [x])), rebuilt)
    return implies(parts[1].args[0], parts[0]) if op == "or" and parts[1].op == "not" else rebuilt


def _for_all(formula: Term) -> Theorem | None:
    """Evaluation leaves constants in it. If all the members of a family are alike, only guards hold the variable."""
    (t, body), facts = opened(formula.args[0]), list[Theorem]()
    rest = last = _simplified(body, facts)
    while last.op == "=>" and t in last.free:
        last = last.args[1]
    if t not in last.free and last is not FALSE:
        found = _by_scalars(last)
    elif rest is not body:
        found = use(_by_scalars(forall(t, rest)), [t])
    else:
        return None
    return generalize(t, logic(body, [*facts, found]))


def _at(function: Term, x: float) -> float:
    return compiled(function)(_NOWHERE, ())(x)  # type: ignore[no-any-return]


def _by_hoeffding(formula: Term) -> Theorem:
    """A bound on the moment generating function of a variable with two values. The search for it would take longer."""
    if formula.op != "forall":
        raise Stuck
    t, body = opened(formula.args[0])
    mean = conjuncts(body)[-1].args[:1]
    mean = mean[0].args if mean and mean[0].op == "log" else mean
    if not mean or mean[0].op != "+" or any(part.op != "*" or part.args[1].op != "exp" for part in mean[0].args):
        raise Stuck
    (_, low), (share, high) = ((part.args[0], _at(fn(t, part.args[1].args[0]), 1)) for part in mean[0].args)
    coin = use(library("hoeffding-coin"), [share, rational(high - low) * t], [compute(between(0, share, 1))])
    bound = last_conjunct(coin)
    fact = convert(mean[0] <= bound.conclusion.args[1], bound)
    return generalize(t, solve(Context().add(fact), body))


def _short(x: float, direction: int = 0) -> Term:
    """A short fraction near x, or a little beyond it in one direction."""
    exact = reals.fraction(round(x, 6), 100)
    if exact is not None and not direction:
        return num(fmpq(exact.numerator, exact.denominator))
    scale = 10 ** max(0, 2 - math.floor(math.log10(abs(x) + 1e-3)))
    return num(fmpq(round(x * scale) + direction, scale))


@lru_cache(maxsize=16)
def _bounded(function: Term, condition: Term) -> tuple[Term, Term, Theorem]:
    """A point at which the function is nearly greatest, a number just above its values, and the proof of that."""
    try:
        place, height = reals.peak(lambda x: _at(function, x) if _at(condition, x) else -math.inf)
        y, top = opened(function)[0], _short(height, int(reals.fraction(height, 100) is None))
        inside = (_short(place + step) for step in (0, 1e-3, -1e-3))
        point = next((point for point in inside if _at(condition, float(point.data))), ZERO)
    except FAILURES:
        raise Stuck("a supremum is out of reach") from None
    return point, top, prove(forall(y, implies(condition(y), function(y) <= top)))


def _about_suprema(formula: Term) -> Iterator[Theorem]:
    """Each lies between one of its values and a bound on them all."""
    for term in subterms([formula]):
        if term.op == "sup" and not term.loose:
            point, top, bound = _bounded(*term.args)
            for name in ("sup-upper", "sup-least"):
                rule = at_types(law(name), {"'A": REAL})
                yield use(rule, [*term.args, point, top], [prove(term.args[1](point)), bound])


def _about_instances(formula: Term) -> Iterator[Theorem]:
    """The denial of each closed `forall` in it that is false at a point which is found."""
    for term in subterms([formula]):
        if term.op == "forall" and not term.loose and (found := _failure(term.args[0])):
            yield logic(make("not", term), [found[1], discharge(term, use(assume(term), [found[0]]))])


def _failure(body: Term) -> tuple[Term, Theorem] | None:
    c, at = opened(body)
    if at.op == "not" and at.args[0].op == "forall":  # no c bounds a function
        y = fresh("y", REAL, [c])
        rest = at.args[0].args[0](y)
        if rest.op == "=>" and rest.args[1].op == "<=" and rest.args[1].args[1] is c:
            _, top, bound = _bounded(fn(y, rest.args[1].args[0]), fn(y, rest.args[0]))
            return top, bound
    for x in reals.probes(REAL, _NOWHERE.size, 0):
        with suppress(*FAILURES):
            if not _at(body, x):
                point = num(rational(x))
                return point, _by_scalars(make("not", body(point)))
    return None
