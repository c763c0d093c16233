"""Remark 4 and (44): the estimate of U_J from the likelihood ratio of the steps before t."""

from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, conjunction, eq, fn, forall, negation, replace, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import between, both, choose, exp, indicator, log, total
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.products import exp_of_sum, product_positive
from symbolic.theorems.library.trajectories import STEP, same_past, t, t1, time, x, y
from symbolic.theorems.subset.iterative import FLIPPED, GAP, J, S, U, for_all, function_of, other_bits, pairs
from symbolic.theorems.subset.setting import aux
from symbolic.theorems.subset.sgld import (
    ROUNDED,
    THETA,
    V,
    cited,
    d,
    example,
    norm_squared,
    past_iterate,
    point,
    shift,
    sigma,
)
from symbolic.theorems.subset.sgld_bounds import bound, prop_6, prop_7
from symbolic.theorems.subset.sgld_steps import AT_STEP, PI, F, G, centre, estimate

ENTRIES = Theorems()
phi, v, k = var("phi", arrow(REAL, REAL)), var("v"), var("k", STEP)
scale = var("scale", arrow(STEP, REAL))


def _energy(bit: Term) -> Term:
    """(45), at the step `k`."""
    return fn(t, norm_squared(point(x(t), d) - centre(bit)(d)) / (2 * sigma(t) ** 2))(k)


_EARLIER, _USED = time(k) < time(t), V(aux, k, J)
_SUMMAND = indicator(_EARLIER) * (indicator(_USED) * (_energy(FALSE) - _energy(TRUE)))
_ODDS = total(k, _SUMMAND)
_IS_ESTIMATE = for_all(AT_STEP, eq(PI, phi(_ODDS)))
EXAMPLE_ESTIMATE = {phi: fn(v, (1 + v) ** 2 / (2 * (1 + v**2))), estimate: function_of(AT_STEP, phi(_ODDS))}
_bit = var("bit", TRUE.type)
_Y = ENTRIES.abbreviate(
    "Y_Jt",
    "(45): the squared distance of iterate t from the mean that it has if U[J] is this bit, over 2 sigma[t]^2.",
    fn(k, _energy(_bit))(t),
    *AT_STEP,
    _bit,
    S_tilde=pairs,
    theta=x,
)
_Y_0, _Y_1 = (replace(_Y, {t: k, _bit: bit}) for bit in (FALSE, TRUE))
_PRINTED_ODDS = total(k, indicator(_EARLIER) * (indicator(_USED) * (_Y_0 - _Y_1)))
ENTRIES.abbreviate(
    "likelihood_estimate",
    "The paper's pi, called estimate, is a function phi, with values in [0, 1], of the sum of Y_0 - Y_1 over the steps "
    "before t whose batch holds J.",
    conjunction([forall(v, ZERO <= phi(v)), forall(v, phi(v) <= 1), for_all(AT_STEP, eq(PI, phi(_PRINTED_ODDS)))]),
)
_READING = "The sum is over the steps before t, as (41) says; our copy's range includes t."


@ENTRIES.state(
    "subset/remark-4",
    "Remark 4 up to step t - 1, for rounded iterates",
    "(14) and (16) hold with the estimate from the likelihood ratio of the steps before t",
    worked_as=both(GAP <= bound(F), GAP <= bound(G)),
    example=example(EXAMPLE_ESTIMATE),
    note=f"{_READING} With t included the bounds fail: see subset/remark-4/literal. {ROUNDED}",
)
def remark_4(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given setting likelihood_estimate
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= sqrt(2)*(b - a)*E(sqrt(sum(ind(V[aux, t, J])*E(f_Jt(J, S_tilde, U, aux, t, theta),
        theta ~ P_2(S_tilde, U, aux)), t in T)), ((J, S_tilde), (U, aux)) ~ P_1) and E(R - r_S) <= sqrt(2)*(b - a)
        *E(sqrt(sum(ind(V[aux, t, J])*E(g_Jt(J, S_tilde, U, aux, t, theta), theta ~ P_2(S_tilde, U, aux)), t in T)),
        ((J, S_tilde), (U, aux)) ~ P_1)
    """
    spelled = P.given(_IS_ESTIMATE)
    ranged = P.show(between(0, PI, 1), by=spelled)
    blind = P.calc(fn(U, PI)(FLIPPED)).rewrite(spelled).rewrite(other_bits).eq(PI, by=spelled)
    with P.assuming(same_past(t)):
        with P.assuming(_EARLIER):
            with P.assuming(time(t1) < time(k)):
                P.calc(time(t1)).lt(time(k)).lt(time(t))
                agree = P.show(eq(x(t1), y(t1)))
            reads = [cited(P, past_iterate, agree, t=k), P.show(eq(x(k), y(k)))]
            term = P.calc(_SUMMAND.args[1]).rewrite(*reads)
        each = P.show(eq(_SUMMAND, fn(x, _SUMMAND)(y)), by=term, cases=[_EARLIER])
        past = P.calc(PI).rewrite(spelled).rewrite(each).eq(fn(x, PI)(y), by=spelled)
    P.show(P.claim.conclusion, by=[cited(P, statement, ranged, blind, past) for statement in (prop_6, prop_7)])


_DENSITIES = [choose(_EARLIER, scale(k) * exp(-energy), 1) for energy in (_Y_0, _Y_1)]
"""One factor of (43), for each value of the bit."""


@ENTRIES.state(
    "subset/eq-44",
    "(44), up to step t - 1",
    "the log of the ratio of the densities (43) is the sum of Y_0 - Y_1 over the steps that use the example",
    example=example({scale: fn(k, 1), J: 0, pairs: ((0, 1),), U: (0,), aux: 0, t: 1, x: (1, 1)}),
    of="subset/remark-4",
    note=f"{_READING} scale is the normaliser of a step's density. The points may be any, so nothing is rounded here.",
)
def log_odds(P: Argument) -> None:
    """
    for all table scale, time, sigma in T -> Real; element t in T; table before in Aux -> T -> (T -> H) -> H;
        element J in N; table pairs in N -> Bool -> Z; table U in N -> Bool; element aux in Aux; table x in T -> H
    given setting gradient_step
    given forall y in T: 0 < scale[y]
    log(prod(if time[y] < time[t] then scale[y]*exp(-Y_Jt(pairs, U, aux, y, x, true)) else 1, y in T)/prod(if time[y]
        < time[t] then scale[y]*exp(-Y_Jt(pairs, U, aux, y, x, false)) else 1, y in T)) = sum(ind(time[y]
        < time[t])*(ind(V[aux, y, J])*(Y_Jt(pairs, U, aux, y, x, false) - Y_Jt(pairs, U, aux, y, x, true))), y in T)
    """
    first, second = _DENSITIES
    iterate = fn(t, THETA)(k)
    moved = [cited(P, shift, s=S, z=pairs(J, bit), t=k, h=iterate) for bit in (FALSE, TRUE)]
    with P.assuming(negation(_USED)) as unused:
        chains = [P.calc(_energy(bit)).rewrite(*moved).rewrite(unused) for bit in (FALSE, TRUE)]
        same = P.show(eq(_energy(TRUE), _energy(FALSE)), by=chains)
    kept = P.show(eq(_SUMMAND.args[1], _energy(FALSE) - _energy(TRUE)), by=same, cases=[_USED])
    y0, y1, earlier = var("y0"), var("y1"), var("earlier", TRUE.type)
    before, after = (choose(earlier, v * exp(-energy), 1) for energy in (y0, y1))
    ratio = P.show(eq(after, exp(indicator(earlier) * (y0 - y1)) * before), cases=[earlier])
    one = P.calc(second).rewrite(P.apply(ratio(earlier=_EARLIER, v=scale(k), y0=_energy(FALSE), y1=_energy(TRUE))))
    one.eq(exp(_SUMMAND) * first, by=kept)
    P.show(ZERO < first, cases=[_EARLIER])
    P.apply(product_positive(phi=fn(k, first)))
    product = P.calc(prod(k, second)).rewrite(one).rewrite(law("prod-mul"))
    product.eq(exp(_ODDS) * prod(k, first), by=exp_of_sum(phi=fn(k, _SUMMAND)))
    P.calc(P.claim.conclusion.args[0]).rewrite(product).eq(log(exp(_ODDS))).rewrite(law("log-exp"))
