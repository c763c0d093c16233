"""Union bounds over a range: for `exists`, for a failed `forall`, and for a maximum or a sum that is large."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from symbolic.kernel.logic import assume, discharge, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import FALSE, ZERO, Term, conjuncts, fn, forall, implies, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import between, integer
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import multiplied_out
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import SHORT, Step
from symbolic.provers.moves.topics.chances import Draw, opposite, tidy
from symbolic.provers.moves.topics.events import proved
from symbolic.provers.moves.topics.existence import obtained
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.solving import without_inverses
from symbolic.provers.moves.topics.tails import rule, upper_bounds
from symbolic.provers.moves.topics.tallies import confined, count
from symbolic.provers.steps import rewriting
from symbolic.system.budget import Stuck


def _random_index(draw: Draw, event: Term) -> Term | None:
    """At which a family is read, as the hypothesis that a learner chose."""
    arguments = (part.args[1] for part in subterms([event]) if part.op == "@" and not part.args[1].loose)
    indices = (x for x in arguments if x.op == "@" and x.type == REAL and draw.varies(x))
    return next((x for x in indices if draw.inside.prove(integer(x))), None)


def members_of(draw: Draw, event: Term, k: Term) -> tuple[Series, Term] | None:
    """A range, and the k-th of some events that cover this one."""
    if uses(event, "some") and event.args[0].type.parts[0] == REAL:
        return confined(k, conjuncts(event.args[0](k)))
    if event.op == "not" and event.args[0].op == "forall" and event.args[0].args[0].type.parts[0] == REAL:
        body, guards = event.args[0].args[0](k), list[Term]()
        while body.op == "=>":
            body, guards = body.args[1], [*guards, *conjuncts(body.args[0])]
        return confined(k, [*guards, opposite(body)])
    if event.op not in ("<", "<="):
        return None
    if (index := _random_index(draw, event)) is not None:
        first, last = extent(draw, index)
        return None if first is None or last is None else (Series(first, last), replace(event, {index: k}))
    constant, scale, quantity = draw.affine(event.args[1] - event.args[0])
    if quantity.op == "series":
        series = Series(*quantity.args[1:])
        return series, make(event.op, tidy(-constant / count(series)), scale * quantity.args[0](k))
    if quantity.op == "sup" and quantity.args[0].type.parts[0] == REAL and draw.place.prove(ZERO < scale):
        large = make(event.op, tidy(-constant / scale), quantity.args[0](k))
        return confined(k, [*conjuncts(quantity.args[1](k)), large])
    return None


def at_any_outcome(draw: Draw) -> Place:
    return draw.place.point(draw.outcome.type)[1]


def covering(draw: Draw, event: Term, series: Series, members: Term) -> Theorem:
    """If none of the members holds, the event does not."""
    k = series.inside(draw.inside).x
    guards = (integer(k), between(series.first, k, series.last))
    none = forall(k, implies(*guards, negation(members(k))))
    place = at_any_outcome(draw).assuming(none)
    if (index := _random_index(draw, event)) is not None and members(index) is event:
        within = (integer(index), between(series.first, index, series.last))
        found: Theorem | None = use(assume(none), [index], [*map(draw.inside.require, within)])
    elif uses(event, "some"):
        there = place.point(REAL)[1].assuming(met := event.args[0](k))
        absurd = logic(FALSE, [use(assume(none), [k], [*map(there.require, guards)]), assume(met)])
        found = discharge(event, obtained(assume(event), k, absurd))
    else:
        found = deepening(place, opposite(event), SHORT)
    if found is None:
        raise Stuck("the members do not cover the event")
    return discharge(none, logic(negation(event), [found]))


def _summed(draw: Draw, event: Term, series: Series, members: Term, step: Step, total: Theorem | None) -> Theorem:
    reason = draw.surely(covering(draw, event, series, members))
    found = draw.cite("tail/union", reason, A=event, B=members, m=series.first, n=series.last)
    found = rewriting.chained(found, series.keeps(draw.place, series.inside(draw.place), proved(step)))
    return rewriting.transitive(found, total) if total else found


def _plainly(place: Place, step: Step) -> Step:
    """A bound that depends on the index must be simple before it is summed."""
    value = without_inverses(step.new)
    if value is step.new:
        return step
    return Step(value, "<=", lambda: rewriting.chained(proved(step), place.require(step.new <= value)))


@rule("some not < <=", rank=35)
def over_a_range(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    k = draw.place.point(REAL)[0]
    if k is draw.outcome or not (found := members_of(draw, event, k)):
        return
    series, member = found
    if event.op in ("<", "<=") and not draw.varies(member):
        return
    share = None
    if wanted is not None:
        parts = gathered(wanted, series)
        share = tidy(parts.at(k) + parts.rest / count(series))
    inner = series.inside(draw.place).place
    for step in map(partial(_plainly, inner), islice(upper_bounds(Draw.at(inner, draw.law), member, share), 4)):
        value = series.of(fn(k, step.new))
        total = draw.place.attempt(partial(multiplied_out, draw.place, value, series))
        prove = partial(_summed, draw, event, series, fn(k, member), step, total)
        yield Step(total.conclusion.args[1] if total else value, "<=", prove)
