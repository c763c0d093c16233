"""Sums and extremes over the integers that meet a condition, by way of sums over a range."""

from symbolic.kernel.logic import logic
from symbolic.kernel.measure import bounds, evident
from symbolic.kernel.terms import TRUE, ZERO, Term, conjunction, conjuncts, eq, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import indicator, integer
from symbolic.numerics.polynomials import order
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import within
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move, plainer
from symbolic.provers.moves.topics.cases import coefficient
from symbolic.provers.moves.topics.members import recurrences, restated, tidy
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.summands import following, multiple_of
from symbolic.provers.moves.topics.suprema import value_below
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck


def _range_of(place: Place, condition: Term) -> Series:
    """The narrowest that is evident. Raises `Stuck` if there is none."""
    k, there = place.point(REAL)
    inner, ends = there.assuming(condition(k)), []
    for side, step in zip(bounds(k, evident(condition(k), True)), (1, -1), strict=True):
        whole = sorted((end for end in side if place.prove(integer(end))), key=order)
        if not whole:
            raise Stuck("the condition leaves no evident range")
        is_strict = inner.prove(make("<", *(whole[0], k)[::step]))
        ends.append(tidy(whole[0] + step) if is_strict else whole[0])
    return Series(*ends)


def _over_a_range(place: Place, term: Term) -> Theorem:
    a, condition = term.args
    series = _range_of(place, condition)
    found = series.cite(place, "series/where", a=a, K=condition)
    inside = k, inner = series.inside(place)
    kept, parts = series.body(found.conclusion.args[1])(k), conjuncts(condition(k))
    facts = {part: fact for part in parts if (fact := inner.prove(part))}
    rest = conjunction(part for part in parts if part not in facts)
    same = rewriting.equivalent(
        *(logic(make("=>", *pair), [*facts.values()]) for pair in _both_ways(condition(k), rest))
    )
    simpler = rewriting.congruent(kept, {0: same})
    pointwise = restated(eq(kept, a(k) if rest is TRUE else indicator(rest) * a(k)), simpler)
    return rewriting.transitive(found, series.compared(place, inside, pointwise))


def _both_ways(first: Term, second: Term) -> list[tuple[Term, Term]]:
    return [(first, second), (second, first)]


@plainer("< <= = not")
def with_ranges(place: Place, term: Term) -> Theorem | None:
    if term.type.parts or not any(head(part) == "sum_where" for part in subterms([term])):
        return None
    if head(term) != "sum_where":
        return within(place, term, with_ranges)
    first = _over_a_range(place, term)
    rest = with_ranges(place, first.conclusion.args[1])
    return rewriting.transitive(first, rest) if rest else first


@move("integer", rank=4)
def is_an_end(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Such a sum has a value only if the least and the greatest value that meet its condition are integers."""
    end = goal.args[0]
    if (top := end.args[0] if end.op == "neg" else end).op != "sup" or top.args[1].type.parts[0] != REAL:
        return None
    condition = top.args[1]
    return logic(goal, [_range_of(place, condition).cite(place, "series/ends", K=condition)])


@move("<=", rank=57, effort=DIRECT)
def below_the_average(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A minimum over a range gives way to the average, if something may be known of that."""
    for term in (atom for atom in atoms(goal) if atom.op == "sup" and atom.args[0].type.parts[0] == REAL):
        c, rest = coefficient(goal, term) or (ZERO, ZERO)
        is_told = recurrences(place) or any(part.op == "series" for part in subterms([*place.facts, goal]))
        if is_told and place.prove(c < ZERO):
            series = _range_of(place, term.args[1])
            new = c * series.of(term.args[0]) / series.count <= rest
            if not (found := deepening(place, new, effort)):
                return None
            inside = series.inside(place)
            each = series.compared(place, inside, value_below(inside.place, term, inside.x))
            total = rewriting.congruent(each.conclusion, {1: series.of_constant(place, term)})
            share = multiple_of(place, -c / series.count, rewriting.transported(each, rewriting.symmetric(total)))
            return share and following(place, goal, found, share)
    return None
