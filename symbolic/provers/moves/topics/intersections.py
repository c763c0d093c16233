"""The probability that all of a range of independent events hold, or that one of them does, as a product."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import between, indicator, integer
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.normal import normal
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import SHORT, Step, head, rewrite
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, converted, deduced, opposite
from symbolic.provers.moves.topics.events import complement, proved
from symbolic.provers.moves.topics.existence import witnessed
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.independent_means import mean_of_product
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.tails import rule
from symbolic.provers.moves.topics.told import speaks_of
from symbolic.provers.moves.topics.unions import at_any_outcome, covering, members_of
from symbolic.provers.steps import rewriting

MAX_FURTHER = 4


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


def _all_vanish(draw: Draw, event: Term, series: Series, every: Term, split: Theorem) -> Theorem:
    (k, inner), total = series.inside(draw.inside.assuming(event)), draw.random_atoms(event)[0]
    below = series.cite(inner, "series/term-below", a=series.body(total), j=k)
    term = below.conclusion.args[0]
    each = series.everywhere(k, deduced(inner, eq(term, 0), below, inner.require(ZERO <= term)))
    flags = indicator(event), indicator(every)
    goal, denied = flags[0] <= flags[1], negation(event)
    holds = converted(draw.inside.assuming(event), goal, branch(flags[0], assume(event)), branch(flags[1], each))
    fails = converted(
        draw.inside.assuming(denied), goal, branch(flags[0], assume(denied)), draw.inside.require(ZERO <= flags[1])
    )
    within = logic(goal, [discharge(event, holds), discharge(denied, fails)])
    return rewriting.transitive(draw.law.compared(draw.place, draw.law.inside(draw.place), within), split)


@rule("= <=", rank=18)
def of_a_vanishing_sum(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """If a sum of nonnegative terms is 0, so is each of them."""
    if not is_comparison(event) or not isinstance(draw.law, Weighted) or not speaks_of(draw.place, "indep", "iid"):
        return
    constant, scale, total = draw.affine(event.args[0] - event.args[1])
    if constant is ZERO and total.op == "series" and (event.op == "=" or draw.place.prove(ZERO < scale)):
        series = Series(*total.args[1:])
        k = series.inside(draw.inside).x
        every = forall(k, implies(integer(k), between(series.first, k, series.last), eq(total.args[0](k), 0)))
        if split := normal(draw.place, draw.chance(every)):
            yield (
                first := Step(split.conclusion.args[1], "<=", partial(_all_vanish, draw, event, series, every, split))
            )
            for step in islice(steps(draw.place, first.new, True), MAX_FURTHER):
                yield Step(step.new, "<=", partial(_joined, first, step))


def _joined(first: Step, second: Step) -> Theorem:
    return rewriting.chained(proved(first), proved(second))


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
