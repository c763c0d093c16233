"""Moment generating functions from bounded differences: Hoeffding's lemma, and McDiarmid's for a few arguments."""

from collections.abc import Callable, Iterator
from functools import partial
from itertools import islice

from symbolic.kernel.terms import Term, forall
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.chances import Draw, cite
from symbolic.provers.moves.topics.conditional_means import in_atoms
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.independent_means import freezings
from symbolic.provers.moves.topics.members import stated
from symbolic.provers.moves.topics.moment_bounds import Moment
from symbolic.provers.moves.topics.moments import composite, moments
from symbolic.provers.moves.topics.told import speaks_of
from symbolic.provers.steps.matching import spine
from symbolic.provers.steps.rewriting import chained, symmetric


def _widths(draw: Draw, quantity: Term) -> list[Term]:
    """The constants that are given to bound the difference of two values of a function in the quantity."""
    found = []
    for formula in draw.place.facts if isinstance(draw.law, Weighted) else ():
        if formula.op == "forall" and (body := stated(formula)).op == "<=" and not body.args[1].loose:
            change = body.args[0].args[0] if body.args[0].op == "abs" else body.args[0]
            functions = {spine(side)[0] for side in change.args} if change.op == "-" else set()
            found += [body.args[1]] * (len(functions) == 1 and functions <= quantity.free)
    return [*dict.fromkeys(found)]


@composite("@ E", rank=45)
def by_its_diameter(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    g, other = draw.function(quantity), draw.inside.point(draw.outcome.type)[0]

    def prove(near: Theorem, d: Term, there: Draw) -> Theorem:
        assert isinstance(there.law, Weighted)
        return cite(there.place, "mgf/finite-diameter", near, p=there.law.weight, g=g, t=scale, d=d)

    for d in _widths(draw, quantity):
        if near := draw.place.prove(forall(draw.outcome, forall(other, quantity - g(other) <= d)), DIRECT):
            value = scale * draw.mean(quantity) + scale**2 * d**2 / 8
            yield Moment(scale * quantity, value, partial(prove, near, d))


@composite("@", rank=44)
def one_argument_at_a_time(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """The bound for the later arguments, with the first held fixed, is a quantity with bounded differences too."""
    if not _widths(draw, quantity) or not speaks_of(draw.place, "indep", "iid"):
        return
    inner = Draw.at(draw.inside, draw.law)
    ways = (freezings(draw.place, mean) for mean in (draw.mean(exp(scale * quantity)), draw.mean(quantity)))
    for (frozen, same), (centre, same_centre) in islice(zip(*ways, strict=False), 1):
        for later in islice(moments(inner, inner.body(draw.body(frozen)).args[0]), 1):
            for first in islice(moments(draw, later.value), 1):
                found = Moment(scale * quantity, first.value, partial(_iterated, same, first, later), first.needs)
                yield found.rewritten(in_atoms(found.value, {centre: symmetric(same_centre())}))


def _iterated(same: Callable[[], Theorem], first: Moment, later: Moment, draw: Draw) -> Theorem:
    each = later.prove(Draw.at(draw.inside, draw.law))
    averaged = draw.law.compared(draw.place, draw.law.inside(draw.place), each)
    return chained(chained(same(), averaged), first.prove(draw))
