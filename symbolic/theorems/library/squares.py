"""The exponential moments of a squared sum of independent terms in [0, 1], centred.

The usual proof integrates against a Gaussian. Here the terms are taken off one at a time, which gives the same bound.
"""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, negation, num
from symbolic.language.functions import between, exp, indicator, log, total
from symbolic.language.probability import N, count, dist, i, k, n, p, s, u, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import E, a, b, c, empty
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import g, over_samples, resample_one, updated
from symbolic.theorems.library.products import EVERYTHING, LARGER, by_induction, sum_insert
from symbolic.theorems.library.subgaussian import hoeffding_unit
from symbolic.theorems.library.subset_counts import members

ENTRIES = Theorems()
HALF, MEAN = num(1) / 2, E(p, g)
UNIT = (dist(p), forall(z, between(0, g(z), 1)))


def _mean(body: Term) -> Term:
    return E(p, fn(z, body))


@ENTRIES.state(
    "library/square-below-line",
    "Squares",
    "on [0, 1], a square lies below its chord",
    (c + a) ** 2 <= c**2 + a * (2 * c + 1),
    [between(0, a, 1)],
)
def square_below_line(_: Argument) -> None:
    """The scalar prover needs no help."""


@ENTRIES.state(
    "library/square-moment-step",
    "Squares",
    "the mean over one term",
    _mean(exp((c + g(z) - MEAN) ** 2 / b)) <= exp(1 / (4 * b) + c**2 / (b - HALF)),
    [*UNIT, HALF < b],
)
def square_moment_step(P: Argument) -> None:
    base, tilt = (c**2 + MEAN * (1 - MEAN)) / b, (2 * c + 1 - 2 * MEAN) / b
    exponent = 1 / (4 * b) + c**2 / (b - HALF)
    above = c**2 + MEAN * (1 - MEAN) + (2 * c + 1 - 2 * MEAN) * (g(z) - MEAN)
    chord = P.show((c + g(z) - MEAN) ** 2 <= above, by=square_below_line(c=c - MEAN, a=g(z)))
    line = P.calc((c + g(z) - MEAN) ** 2 / b).le(above / b, by=chord).eq(base + tilt * (g(z) - MEAN))
    slack = ((1 - 2 * MEAN) * (b - HALF) - c) ** 2 / (4 * b**2 * (b - HALF))
    room = P.calc(base + tilt**2 / 8).eq(exponent - slack).le(exponent, by=P.show(ZERO <= slack))
    (
        P.calc(P.claim.conclusion.args[0])
        .le(_mean(exp(base + tilt * (g(z) - MEAN))), by=line)
        .rewrite(law("exp-add")(x=base))
        .eq(exp(base) * _mean(exp(tilt * (g(z) - MEAN))))
        .le(exp(base) * exp(tilt**2 / 8), by=hoeffding_unit(mu=p, f=g, t=tilt))
        .rewrite(law("exp-add").reversed)
        .le(exp(exponent), by=room)
    )


def _centred(subset: Term, sample: Term = s) -> Term:
    return total(i, indicator(subset(i)) * (g(sample(i)) - MEAN))


def _moment(subset: Term, scale: Term) -> Term:
    return over_samples(s, exp(_centred(subset) ** 2 / scale))


def _cost(size: Term, scale: Term) -> Term:
    return (log(scale) - log(scale - size / 2)) / 2


@ENTRIES.state(
    "library/square-moment",
    "Squares",
    "the mean of exp(X^2/b), for a sum X of n terms",
    over_samples(s, exp(total(i, g(s(i)) - MEAN) ** 2 / b)) <= exp(_cost(n, b)),
    [*UNIT, n / 2 < b],
)
def square_moment(P: Argument) -> None:
    def claim(subset: Term) -> Term:
        size = count(i, subset(i))
        return forall(a, implies(size / 2 < a, _moment(subset, a) <= exp(_cost(size, a))))

    P.calc(_moment(empty(N), a)).eq(over_samples(s, exp(0))).eq(exp(0)).le(exp(_cost(count(i, empty(N)(i)), a)))
    P.show(claim(empty(N)))
    with P.assuming(HALF < a):
        tangent = P.show(1 / (4 * a) <= (log(a) - log(a - HALF)) / 2)
    larger, less = count(i, LARGER(i)), a - HALF
    with P.assuming(negation(u(k)), claim(u)) as step:
        more = P.show(eq(larger, members + 1), by=sum_insert(u=u, k=k, phi=fn(i, 1)))
        kept = P.show(
            eq(indicator(u(i)) * (g(updated(s, k, z)(i)) - MEAN), indicator(u(i)) * (g(s(i)) - MEAN)),
            by=step,
            cases=[eq(i, k)],
        )
        split = P.calc(_centred(LARGER, updated(s, k, z)))
        split.eq(
            g(z) - MEAN + _centred(u, updated(s, k, z)),
            by=sum_insert(u=u, k=k, phi=fn(i, g(updated(s, k, z)(i)) - MEAN)),
        )
        split.eq(g(z) - MEAN + _centred(u), by=kept).eq(_centred(u) + g(z) - MEAN)
        with P.assuming(larger / 2 < a) as large:
            room = P.show(members / 2 < less, by=[large, more])
            P.show(HALF < a, by=[room, P.show(ZERO <= members)])
            (
                P.calc(_moment(LARGER, a))
                .eq(
                    over_samples(s, _mean(exp(_centred(LARGER, updated(s, k, z)) ** 2 / a))),
                    by=resample_one(p=p, k=k, f=fn(s, exp(_centred(LARGER) ** 2 / a))),
                )
                .eq(over_samples(s, _mean(exp((_centred(u) + g(z) - MEAN) ** 2 / a))), by=split)
                .le(over_samples(s, exp(1 / (4 * a) + _centred(u) ** 2 / less)), by=square_moment_step)
                .rewrite(law("exp-add"))
                .eq(exp(1 / (4 * a)) * _moment(u, less))
                .le(exp(1 / (4 * a)) * exp(_cost(members, less)))
                .rewrite(law("exp-add").reversed)
                .le(exp(_cost(members + 1, a)), by=tangent)
                .eq(exp(_cost(larger, a)), by=more)
            )
        P.show(claim(LARGER))
    whole = by_induction(P, claim(u))
    P.show(count(i, EVERYTHING(i)) / 2 < b, by=P.given(n / 2 < b))
    P.show(_moment(EVERYTHING, b) <= exp(_cost(count(i, EVERYTHING(i)), b)), by=whole)
