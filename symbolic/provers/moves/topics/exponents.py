"""The mean of an exponential splits, where the terms of its exponent are independent or known."""

from symbolic.kernel.logic import law, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ZERO, Term, eq, fn
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.linearity import averages_in, gathered
from symbolic.provers.moves.normal import polynomial, product_of
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move, rewrite
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.conditional_means import Mean, identity, opened_mean
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.independence import has_independence, independence
from symbolic.provers.moves.topics.independent_means import halves, mean_of_product
from symbolic.provers.moves.topics.members import restated
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.sources import indices_in
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import congruent, symmetric, transitive


def _terms(exponent: Term) -> list[Term]:
    """Multiplied out as far as the sums go."""
    parts = polynomial(exponent, lambda part: any(atom.op != "var" for atom in atoms(part)))
    return [times([c, product_of(factors)]) for factors, c in parts.items()]


def _as_product(mean: Mean, first: Term, second: Term) -> Theorem:
    """The mean of `exp(first + second)` is that of the product of the two exponentials."""
    (body,) = mean.factors
    apart = congruent(body, {0: identity(eq(body.args[0], first + second))})
    each = transitive(apart, use(law("exp-add"), [first, second]))
    return Weighted(mean.term.args[0]).compared(mean.place, mean.inside, each)


def _known_part(mean: Mean, terms: list[Term]) -> Theorem | None:
    """A term that is known stays only if it is a mean, which may be there to centre the others."""
    v, o = mean.inside.x, mean.condition.o
    known = [x for x in terms if o in x.free and v not in x.free and not any(uses(atom, "E") for atom in atoms(x))]
    return _as_product(mean, plus(known), plus([x for x in terms if x not in known])) if known else None


def _independent_parts(mean: Mean, terms: list[Term]) -> Theorem | None:
    """A constant term goes with the first part if it speaks only of its things, as their mean does."""
    v, weight = mean.inside.x, mean.term.args[0]
    for first, second in halves([x for x in terms if v in x.free]):
        if independence(mean.place, mean.condition, mean.thing(*first), mean.thing(*second)):
            own = weight.free.union(*(x.free for x in first))
            things = [x for x in terms if v not in x.free and all(y in own or y.type == REAL for y in x.free)]
            first += tuple(x for x in things if {*indices_in(x)} <= {*indices_in(*first)})
            return _as_product(mean, plus(first), plus([x for x in terms if x not in first]))
    return None


@rewrite("E", rank=65)
def exponent_split(place: Place, term: Term) -> Theorem | None:
    body = term.args[1].args[0] if term.args[1].op == "fn" else term
    if body.op != "exp" or not (has_independence(place) or uses(term.args[0], "given")):
        return None
    mean = opened_mean(place, term)
    terms = _terms(mean.factors[0].args[0])
    return _known_part(mean, terms) or (_independent_parts(mean, terms) if has_independence(place) else None)


def exponential_of_sum(place: Place, term: Term) -> Theorem | None:
    """`term = a product of means`, for the mean of the exponential of a sum of independent terms. May raise `Stuck`."""
    mean = opened_mean(place, term)
    inner, body = mean.inside.place, mean.term.args[1](mean.inside.x)
    total = next((x for x in averages_in(body.args[0]) if isinstance(x, Series)), None) if body.op == "exp" else None
    if total is None or (parts := gathered(body.args[0], total)).rest is not ZERO:
        return None
    k = total.inside(inner).x
    summand = fn(k, parts.at(k))
    one_sum = restated(eq(body.args[0], total.of(summand)), symmetric(total.combined(inner, summand, parts.parts)))
    each = transitive(congruent(body, {0: one_sum}), total.cite(inner, "series/exp-of-sum", a=summand))
    first = Weighted(term.args[0]).compared(place, mean.inside, each)
    last = mean_of_product(place, first.conclusion.args[1])
    return last and transitive(first, last)


@move("< <= =", rank=53, effort=DIRECT)
def as_a_product_of_means(place: Place, goal: Term, effort: int) -> Theorem | None:
    means = [atom for atom in atoms(goal) if uses(atom, "E")] if has_independence(place) else []
    for term in (term for term in means if term.args[1].op == "fn" and term.args[1].args[0].op == "exp"):
        if equation := exponential_of_sum(place, term):
            return after(place, goal, equation, effort)
    return None
