"""Steps between a mean and an exponential moment, and from one such moment to another."""

from collections.abc import Iterator, Sequence
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, eq, fn
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, reals
from symbolic.numerics.polynomials import Algebra, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_scalars
from symbolic.provers.moves.linearity import term_by_term
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate
from symbolic.provers.moves.topics.means import is_mean
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.topics.survey import factors_of
from symbolic.provers.steps.arithmetic import atoms

x, y = reals("x y")


def _exponents(place: Place, term: Term, among: Sequence[Term]) -> dict[Term, Term]:
    """By moment, for those under the same law as this mean."""
    mean = mean_of(term)
    own = (atom for atom in atoms(*among) if is_mean(atom) and mean_of(atom) == mean)
    bodies = {atom: mean.body(atom)(mean.inside(place).x) for atom in own}
    return {atom: body.args[0] for atom, body in bodies.items() if body.op == "exp"}


def _below_the_logarithm(place: Place, mean: Term, moment: Term) -> Theorem:
    return cited(place, scalar_rule(x <= log(y), exp(x) <= y), place.require(exp(mean) <= moment), x=mean, y=moment)


@estimate("log")
def to_the_exponent(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The logarithm of an exponential moment is at least the mean of the exponent."""
    (moment,) = term.args
    for exponent in _exponents(place, moment, [moment]).values() if not up and is_mean(moment) else ():
        new = mean_of(moment).of(fn(mean_of(moment).inside(place).x, exponent))
        yield Step(new, "<=", partial(_below_the_logarithm, place, new, moment), 0.6)


@estimate("mean E")
def to_a_given_moment(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The same from the other side, where the exponent is a multiple of this mean's body."""
    mean = mean_of(term)
    point = mean.inside(place).x

    def prove(moment: Term, c: Term, exponent: Term) -> Theorem | None:
        scaled, bound = mean.of(fn(point, exponent)), log(moment) / c
        facts = [_below_the_logarithm(place, scaled, moment), place.require(eq(scaled, c * term))]
        sign = place.require(ZERO < c if up else c < ZERO)
        return by_scalars(place, term <= bound if up else bound <= term, [*facts, sign], DIRECT)

    for moment, exponent in _exponents(place, term, [*filter(is_comparison, place.facts)]).items():
        own, c = (times(f for f in factors_of(exponent) if (point in f.free) == varies) for varies in (True, False))
        if own is mean.body(term)(point) and place.prove(ZERO < c if up else c < ZERO):
            yield Step(log(moment) / c, "<=", partial(prove, moment, c, exponent), 0.8)


@estimate("mean E")
def to_another_moment(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """An exponential moment is a multiple of one in the goal whose exponent differs by a constant."""
    exponents = _exponents(place, term, [term, *place.targets])
    for other in exponents if term in exponents else ():
        shift = Algebra().tidy(exponents[term] - exponents[other])
        if other is not term and mean_of(term).inside(place).x not in shift.free:
            yield Step(new := exp(shift) * other, "=", partial(term_by_term, place, eq(term, new), DIRECT))
