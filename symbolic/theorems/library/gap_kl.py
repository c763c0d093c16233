"""In a supersample, the relative entropy of the empirical risk from the mean of the two risks."""

from functools import reduce

from symbolic.kernel.terms import FALSE, TRUE, Term, conjunction, eq, fn, make, negation, var
from symbolic.kernel.types import BOOL, REAL, product
from symbolic.language.functions import between, choose, fst, kl, snd
from symbolic.language.probability import (
    LAWS,
    SUPERSAMPLE,
    Q,
    average,
    dist,
    empirical_risk,
    i,
    kl_conditions,
    loss,
    loss_in,
    n,
    p,
    risk,
    s,
)
from symbolic.provers.moves.topics.divergences.offers import rewritten
from symbolic.provers.steps import notation
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import kl_means
from symbolic.theorems.library.laws.risks import below_information
from symbolic.theorems.library.setting_means import ghost
from symbolic.theorems.library.supersample import J, S, T, W, fair_bit, pairs

ENTRIES = Theorems(uses=[])
E, o = SUPERSAMPLE.E, SUPERSAMPLE.outcome
_PROBLEM, _LOSSES = (*LAWS, loss_in(0, 1)), SUPERSAMPLE.losses(i)
_told, _one, _fitted, _true = SUPERSAMPLE.I(_LOSSES, J(i)), E(loss(W, S(i))), E(SUPERSAMPLE.r), E(SUPERSAMPLE.R)


def _with_a_value(risk_: Term, bound: Term) -> Term:
    halfway = (risk_ + _true) / 2
    return conjunction([*kl_conditions(risk_, halfway)[-2:], kl(risk_, halfway) <= bound])


@ENTRIES.state(
    "library/gap/kl-of-one-pair",
    "Evaluated kl bound",
    "the loss on one example and its mean with the population risk, by what its pair's losses tell about the bit",
    _with_a_value(_one, _told),
    _PROBLEM,
    role="estimate",
)
def kl_of_one_pair(P: Argument) -> None:
    two, bit, x, other = var("u", product(REAL, REAL)), var("b", BOOL), var("x"), var("v", o.type)
    clipped = fn(x, make("min", make("max", x, 0), 1))
    F = fn(two, fn(bit, clipped(choose(bit, snd(two), fst(two)))))
    P.show(between(0, clipped(x), 1))
    P.show(dist(SUPERSAMPLE.weight))
    general = below_information(P, _told, F)
    kept = [P.show(eq(clipped(part), part)) for part in (fst(_LOSSES), snd(_LOSSES))]
    used, unused = loss(W, S(i)), loss(W, T(i, negation(J(i))))
    each = P.show(eq(F(_LOSSES, J(i)), used), by=kept, cases=[J(i)], unfold="selected")
    together = P.show(eq(E(F(_LOSSES, J(i))), _one), by=each)
    fair = P.calc(E(F(two, J(i))))
    fair.eq(E((F(two, FALSE) + F(two, TRUE)) / 2), by=fair_bit(p=p, Q=Q, i=i, F=fn(pairs, F(two))))
    fair.eq((clipped(fst(two)) + clipped(snd(two))) / 2)
    inner = notation.E(SUPERSAMPLE.weight, fn(other, F(_LOSSES, fn(o, J(i))(other))))
    both = P.calc(inner).eq((clipped(fst(_LOSSES)) + clipped(snd(_LOSSES))) / 2, by=P.apply(fair(u=_LOSSES)))
    both.eq((fst(_LOSSES) + snd(_LOSSES)) / 2, by=kept)
    both.eq(
        (used + unused) / 2, by=P.show(eq(fst(_LOSSES) + snd(_LOSSES), used + unused), cases=[J(i)], unfold="selected")
    )
    fresh = P.show(eq(E(unused), _true), by=P.apply(ghost(p=p, Q=Q, F=fn(s, loss), i=i)), unfold=risk)
    apart = P.calc(E(inner)).eq(E((used + unused) / 2), by=both).eq((_one + E(unused)) / 2).rewrite(fresh)
    for part in general:
        P.keep(reduce(rewritten, (apart.theorem, together.theorem), part.theorem))


@ENTRIES.state(
    "library/gap/kl-of-risks",
    "Evaluated kl bound",
    "the empirical risk and its mean with the population risk, by what each pair's losses tell about its bit",
    _with_a_value(_fitted, average(i, _told)),
    _PROBLEM,
    role="estimate",
)
def kl_of_risks(P: Argument) -> None:
    uniform, each = fn(i, 1 / n), P.apply(kl_of_one_pair(p=p, Q=Q, loss=loss, i=i))
    halfway, mean = (_one + _true) / 2, notation.E
    P.show(dist(uniform), unfold=dist)
    P.show(between(0, _one, 1))
    P.show(between(0, _true, 1))
    P.show(conjunction(kl_conditions(_one, halfway)), by=each)
    values = {"mu": uniform, "f": fn(i, _one), "g": fn(i, halfway)}
    means = [
        P.show(eq(mean(uniform, fn(i, halfway)), (_fitted + _true) / 2), unfold=empirical_risk),
        P.show(eq(mean(uniform, fn(i, _one)), _fitted), unfold=empirical_risk),
    ]
    for general in (kl_means.finite_at_means, kl_means.kl_of_means):
        convex = P.keep(reduce(rewritten, (mean.theorem for mean in means), P.apply(general(**values)).theorem))
    chain = P.calc(kl(_fitted, (_fitted + _true) / 2)).le(mean(uniform, fn(i, kl(_one, halfway))), by=convex)
    chain.le(mean(uniform, fn(i, _told)), by=each).eq(average(i, _told))
