"""The probability that all of a range of independent events hold, or that one of them does, as a product."""

from symbolic.kernel.logic import assume, discharge, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import Term, eq, fn, implies, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import between, indicator, integer
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import SHORT, head, rewrite
from symbolic.provers.moves.topics.chances import Draw, converted, opposite
from symbolic.provers.moves.topics.events import complement
from symbolic.provers.moves.topics.existence import witnessed
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.independent_means import mean_of_product
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.told import speaks_of
from symbolic.provers.moves.topics.unions import at_any_outcome, covering, members_of
from symbolic.provers.steps import rewriting


def _each_holds(draw: Draw, event: Term, series: Series, member: Term) -> Theorem:
    """Where the event holds, no member of the union that is its opposite does."""
    other, place = opposite(event), at_any_outcome(draw)
    if uses(other, "some"):
        k, inner = series.inside(place)
        found = witnessed(other.args[0], k, inner.assuming(member).require(other.args[0](k)))
        return series.everywhere(k, logic(opposite(member), [discharge(member, found), assume(event)]))
    k, inner = series.inside(place.assuming(event))
    return series.everywhere(k, inner.require(opposite(member), SHORT))


def _is_all(draw: Draw, event: Term, series: Series, member: Term) -> Theorem:
    """`event = forall ...`"""
    k, each = series.inside(draw.inside).x, _each_holds(draw, event, series, member)
    guards = [assume(integer(k)), assume(between(series.first, k, series.last))]
    at_k = logic(negation(member), [use(assume(each.conclusion), [k], guards)])
    none = series.everywhere(k, logic(at_k.conclusion, [_unguarded(at_k, series, k)]))
    enough = logic(event, [covering(draw, opposite(event), series, fn(k, member)), none])
    return rewriting.equivalent(
        logic(implies(event, each.conclusion), [discharge(event, each)]), discharge(each.conclusion, enough)
    )


def _unguarded(fact: Theorem, series: Series, k: Term) -> Theorem:
    """It assumes each end of the range by itself."""
    within = between(series.first, k, series.last)
    return logic(fact.conclusion, [discharge(within, fact), *map(assume, series.guards(k)[1:])])


def _of_all(draw: Draw, event: Term) -> Theorem | None:
    k = draw.inside.point(REAL)[0]
    if not (found := members_of(draw, opposite(event), k)):
        return None
    series, member = found
    flags = series.cite(draw.inside, "series/product-of-indicators", B=fn(k, opposite(member)))
    if not (split := mean_of_product(draw.place, draw.mean(flags.conclusion.args[1]))):
        return None
    same = rewriting.congruent(indicator(event), {0: _is_all(draw, event, series, member)})
    means = draw.law.compared(draw.place, draw.law.inside(draw.place), rewriting.transitive(same, flags))
    return rewriting.transitive(means, split)


@rewrite("E", rank=63)
def of_independent_events(place: Place, term: Term) -> Theorem | None:
    function = term.args[1]
    if function.op != "fn" or function.args[0].op != "if" or not speaks_of(place, "indep", "iid"):
        return None
    draw = Draw.at(place, Weighted(term.args[0]))
    if (event := draw.event(term)) is None or not {*map(head, subterms([event]))} & {"forall", "some", "sup"}:
        return None
    if found := _of_all(draw, event):
        return found
    found = _of_all(draw, opposite(event))
    return found and converted(place, eq(term, 1 - found.conclusion.args[1]), found, complement(draw, event))
