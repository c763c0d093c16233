"""Squares are put plainly, in goals and in facts: that of a root is what is under it, and `a*a` is `a^2`."""

from functools import lru_cache

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import law, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, num
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.normal import within
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import plainer, rewrite
from symbolic.provers.steps import rewriting

_TWO = num(2)


def _is_square(term: Term) -> bool:
    if term.op == "*":
        return term.args[0] is term.args[1]
    return term.op == "^" and term.args[1] is _TWO and term.args[0].op == "sqrt"


@lru_cache(maxsize=2**14)
def _has_square(term: Term) -> bool:
    return _is_square(term) or any(map(_has_square, term.args))


@rewrite("^", rank=10)
def squared_root(place: Place, term: Term) -> Theorem | None:
    if not _is_square(term):
        return None
    (under,) = term.args[0].args
    return use(law("sqrt-square"), [under], [place.require(ZERO <= under)])


def _plainly(place: Place, term: Term) -> Theorem | None:
    if not _has_square(term) or term.type.parts:
        return None
    first = place.attempt(lambda: within(place, term, _plainly))
    current = first.conclusion.args[1] if first else term
    if current.op == "*" and _is_square(current):
        step = algebra(eq(current, current.args[0] ** 2))
        first, current = rewriting.transitive(first, step) if first else step, step.conclusion.args[1]
    last = place.attempt(lambda: squared_root(place, current)) if current.op == "^" else None
    return rewriting.transitive(first, last) if first and last else first or last


@plainer("< <= =")
def in_a_comparison(place: Place, formula: Term) -> Theorem | None:
    return _plainly(place, formula) if is_comparison(formula) else None


@plainer("integrable")
def in_a_function(place: Place, formula: Term) -> Theorem | None:
    if not _has_square(formula):
        return None
    x, inner = place.point(formula.args[0].type.parts[0])
    found = _plainly(inner, formula.args[0](x))
    return found and rewriting.congruent(formula, {0: rewriting.extensional(x, found)})
