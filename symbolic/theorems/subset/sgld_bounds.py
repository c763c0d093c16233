"""Propositions 6 and 7, Corollary 1, Corollary 2 repaired, and a bound by total variation that is not in the paper."""

from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, eq, fn, negation, replace, var
from symbolic.kernel.types import BOOL, arrow
from symbolic.language.functions import absolute, both, choose, minimum, reals, sqrt, total
from symbolic.language.probability import divergence as D
from symbolic.language.probability import loss, s, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import a, b
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.positive_tables import POSITIVE, mixture_positive, positive
from symbolic.theorems.library.trajectories import last, path_positive, same_past, t, time, x, y
from symbolic.theorems.subset import sgld_checks
from symbolic.theorems.subset.iterative import (
    DRAW,
    DRAWS,
    FLIPPED,
    GAP,
    J,
    S,
    U,
    any_prior,
    any_variation,
    averaged,
    function_of,
    other_bits,
    over_draws,
    over_paths,
    pairs,
    quantity,
    variation_bound,
    with_bit,
)
from symbolic.theorems.subset.sgld import (
    AS_PROCESS,
    BATCH,
    IN_BATCH,
    LIPSCHITZ,
    ROUNDED,
    THETA,
    L,
    cited,
    d,
    eta,
    example,
    grad,
    is_causal,
    noisy,
    norm_squared,
    same_iterate,
    sigma,
    steps,
    trajectory,
)
from symbolic.theorems.subset.sgld_steps import (
    AT_STEP,
    BIT,
    EXAMPLE,
    EXPONENT,
    GAUSSIAN_PRIOR,
    MEAN,
    MIXTURE_PRIOR,
    PI,
    SMALL,
    TWO_STEPS,
    F,
    G,
    X,
    centre,
    estimate,
    f,
    f_below_g,
    from_gaussian,
    from_mixture,
    g,
    separation,
    unaware,
)

ENTRIES = Theorems()
mixed = var("mixed", arrow(*(variable.type for variable in AT_STEP), BOOL))
CHOICE = mixed(*AT_STEP)
ENTRIES.abbreviate(
    "blind_choice",
    "The choice of a summand, called mixed, reads neither the bit U[J] nor the iterates from step t on.",
    both(*unaware(CHOICE)),
)
_ESTIMATED = f"estimate is the paper's pi: it may not read U_J, nor the iterates from step t on. {ROUNDED}"
_PRODUCT = "Our copy has a plus sign after the constant; we read a product."


def accumulated(summand: Term) -> Term:
    """The mean of the summand over the trajectory, added up over the steps whose batch holds J."""
    return total(t, IN_BATCH * over_paths(steps(S), summand))


def bound(summand: Term) -> Term:
    return sqrt(2) * (b - a) * over_draws(sqrt(accumulated(summand)))


def unawareness(P: Argument, quantity: Term) -> tuple[Lemma, Lemma]:
    """The two givens of `unaware`, as lemmas: the second is at the current step and paths."""
    blind, past = unaware(quantity)
    at = {variable.data: variable for variable in (*AT_STEP, y)}
    return P.given(blind), P.given(past, *at)(**at)


@ENTRIES.state(
    "subset/cor-2/any-choice",
    "Corollary 2 with a choice made without U_J, for rounded iterates",
    "each step may take f or g, if the choice reads only what the estimate may read",
    worked_as=GAP <= bound(choose(CHOICE, G, F)),
    example=EXAMPLE,
    of="subset/cor-2",
    note=_ESTIMATED,
)
def any_choice(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given setting bit_estimate
    given setting blind_choice
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= sqrt(2)*(b - a)*E(sqrt(sum(ind(V[aux, t, J])*E((if mixed[J, S_tilde, U, aux, t, theta]
        then g_Jt(J, S_tilde, U, aux, t, theta) else f_Jt(J, S_tilde, U, aux, t, theta)), theta ~ P_2(S_tilde, U, aux)),
        t in T)), ((J, S_tilde), (U, aux)) ~ P_1)
    """
    table = choose(CHOICE, MIXTURE_PRIOR, GAUSSIAN_PRIOR)
    prior, cost = function_of((t, x), table), IN_BATCH * choose(CHOICE, G, F)
    (blind_estimate, past_estimate), (blind_choice, past_choice) = (unawareness(P, q) for q in (PI, CHOICE))
    is_causal(P, steps(s))
    is_causal(P, prior, past_estimate, past_choice)
    blind = P.calc(fn(U, table(w))(FLIPPED)).rewrite(blind_estimate, blind_choice, other_bits)
    P.apply(mixture_positive(c=PI, nu=noisy(centre(FALSE)), other=noisy(centre(TRUE))))
    divergences, positives = [], []
    for case, chosen, lemma in (
        (CHOICE, MIXTURE_PRIOR, from_mixture),
        (negation(CHOICE), GAUSSIAN_PRIOR, from_gaussian),
    ):
        with P.assuming(case) as holds:
            same = P.show(eq(table, chosen), by=holds)
            positives.append(P.show(positive(table), by=[same, P.show(positive(chosen))]))
            chain = P.calc(D(noisy(MEAN), table)).rewrite(same).le(lemma.claim.conclusion.args[1], by=cited(P, lemma))
            divergences.append(chain.eq(cost, by=holds))
    P.show(positive(table), by=positives, cases=[CHOICE])
    each = P.show(D(noisy(MEAN), table) <= cost, by=divergences, cases=[CHOICE])
    general = any_prior(**AS_PROCESS, prior=function_of(DRAW, prior), cost=function_of(AT_STEP, cost))
    P.show(P.claim.conclusion, by=P.apply(general, by=[blind, each]))


@ENTRIES.state(
    "subset/prop-6",
    "Proposition 6, for rounded iterates",
    "(14): the SGLD bound from a Gaussian prior",
    worked_as=GAP <= bound(F),
    example=TWO_STEPS,
    note=f"{_PRODUCT} {_ESTIMATED}",
    evidence=sgld_checks.gaussian_prior,
)
def prop_6(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given setting bit_estimate
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= sqrt(2)*(b - a)*E(sqrt(sum(ind(V[aux, t, J])
        *E(eta[t]^2*squared_norm(zeta(J, S_tilde, aux, t, theta))/(2*sigma[t]^2*batch_size(aux, t)^2)
        *(ind(U[J]) - estimate[J, S_tilde, U, aux, t, theta])^2, theta ~ P_2(S_tilde, U, aux)), t in T)),
        ((J, S_tilde), (U, aux)) ~ P_1)
    """
    P.show(P.claim.conclusion, by=cited(P, any_choice, mixed=function_of(AT_STEP, FALSE)))


@ENTRIES.state(
    "subset/prop-7",
    "Proposition 7, for rounded iterates",
    "(16): the SGLD bound from a mixture prior",
    worked_as=GAP <= bound(G),
    example=EXAMPLE,
    note=_ESTIMATED,
    evidence=sgld_checks.mixture_prior,
)
def prop_7(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given setting bit_estimate
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= sqrt(2)*(b - a)*E(sqrt(sum(ind(V[aux, t, J])*E(-log(abs(ind(U[J])
        - estimate[J, S_tilde, U, aux, t, theta])*exp(-(eta[t]^2*squared_norm(zeta(J, S_tilde, aux, t, theta))/(2
        *sigma[t]^2*batch_size(aux, t)^2))) + abs(1 - estimate[J, S_tilde, U, aux, t, theta] - ind(U[J]))),
        theta ~ P_2(S_tilde, U, aux)), t in T)), ((J, S_tilde), (U, aux)) ~ P_1)
    """
    P.show(P.claim.conclusion, by=cited(P, any_choice, mixed=function_of(AT_STEP, TRUE)))


_MIXTURE_IS_BETTER = (1 - PI) * g(X, 0, PI) + PI * g(X, 1, PI) < X * PI * (1 - PI)
quantity(
    ENTRIES,
    "g_is_smaller",
    "On average under the estimate of U[J], the summand g is smaller than the summand f.",
    (1 - PI) * unfolded(g(EXPONENT, 0, PI)) + PI * unfolded(g(EXPONENT, 1, PI)) < EXPONENT * PI * (1 - PI),
)


@ENTRIES.state(
    "subset/cor-2/repaired",
    "Corollary 2, repaired, for rounded iterates",
    "each step takes whichever of f and g is smaller on average, under the estimate of U_J",
    worked_as=GAP <= bound(choose(_MIXTURE_IS_BETTER, G, F)),
    example=EXAMPLE,
    of="subset/cor-2",
    note=f"Which of f and g is smaller can depend on U_J, which the prior may not read. This choice does not. "
    f"{_ESTIMATED}",
    evidence=sgld_checks.chosen_prior,
)
def cor_2_repaired(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given setting bit_estimate
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= sqrt(2)*(b - a)*E(sqrt(sum(ind(V[aux, t, J])*E((if g_is_smaller(J, S_tilde, U, aux, t, theta)
        then g_Jt(J, S_tilde, U, aux, t, theta) else f_Jt(J, S_tilde, U, aux, t, theta)), theta ~ P_2(S_tilde, U, aux)),
        t in T)), ((J, S_tilde), (U, aux)) ~ P_1)
    """
    blind_estimate, past_estimate = unawareness(P, PI)
    blind = P.calc(fn(U, _MIXTURE_IS_BETTER)(FLIPPED)).rewrite(blind_estimate)
    with P.assuming(same_past(t)):
        past = P.calc(_MIXTURE_IS_BETTER).rewrite(same_iterate(P), P.apply(past_estimate))
    P.show(P.claim.conclusion, by=cited(P, any_choice, blind, past, mixed=function_of(AT_STEP, _MIXTURE_IS_BETTER)))


@ENTRIES.state(
    "subset/cor-2/small-steps",
    "Corollary 2 with small steps, for rounded iterates",
    "the printed choice of f or g is sound if eta^2 |zeta|^2 / (2 sigma^2 |V|^2) is never above 5/4, "
    "since it is then f",
    worked_as=GAP <= bound(minimum(F, G)),
    example=example({eta: fn(t, 1), estimate: EXAMPLE.values[estimate]}, length=1),
    of="subset/cor-2",
    note=_ESTIMATED,
)
def cor_2_small(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given setting bit_estimate
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given forall J in N: forall S_tilde in (N -> Bool -> Z): forall aux in Aux: forall t in T: forall theta in (T -> H):
        eta[t]^2*squared_norm(zeta(J, S_tilde, aux, t, theta))/(2*sigma[t]^2*batch_size(aux, t)^2) <= 5/4
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= sqrt(2)*(b - a)*E(sqrt(sum(ind(V[aux, t, J])*E(min(f_Jt(J, S_tilde, U, aux, t, theta),
        g_Jt(J, S_tilde, U, aux, t, theta)), theta ~ P_2(S_tilde, U, aux)), t in T)), ((J, S_tilde), (U, aux)) ~ P_1)
    """
    spelled = P.calc(X).eq(expand(unfolded(X)), unfold=separation)
    P.calc(0).le(spelled.last).eq(X, by=spelled)
    P.calc(X).rewrite(spelled).le(SMALL)
    least = P.apply(law("min-left")(x=F, y=G), by=cited(P, f_below_g, x=X, weight=PI))
    same = P.calc(bound(minimum(F, G))).rewrite(least)
    P.calc(GAP).le(bound(F), by=cited(P, prop_6)).eq(bound(minimum(F, G)), by=same)


_WEIGHTED_ERROR = eta(t) ** 2 / sigma(t) ** 2 * (BIT - PI) ** 2


@ENTRIES.state(
    "subset/cor-1",
    "Corollary 1, for rounded iterates",
    "(15): the SGLD bound for a Lipschitz loss and batches of one size",
    worked_as=GAP <= 2 * L / BATCH * (b - a) * over_draws(sqrt(accumulated(_WEIGHTED_ERROR))),
    example=EXAMPLE,
    note=f"{_PRODUCT} L bounds the norm of the gradient. {_ESTIMATED}",
    evidence=sgld_checks.lipschitz_prior,
)
def cor_1(P: Argument) -> None:
    """
    for all real a, b, L, K
    given setting standard with any loss
    given setting sgld
    given setting bit_estimate
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given 0 <= L
    given forall w in H: forall z in Z: squared_norm(grad[w, z]) <= L^2
    given 0 < K
    given forall aux in Aux: forall t in T: batch_size(aux, t) = K
    assuming gaussian-kl: kl_between_samples and kl_from_prior
    assuming gaussian-step: steps_positive and prior_positive
    E(R - r_S) <= 2*L/K*(b - a)*E(sqrt(sum(ind(V[aux, x, i])*E(eta[x]^2/sigma[x]^2*(ind(U[i])
        - estimate[i, S_tilde, U, aux, x, s])^2, s ~ P_2(S_tilde, U, aux)), x in T)), ((i, S_tilde), (U, aux)) ~ P_1)
    """
    P.know(*POSITIVE)
    is_causal(P, steps(s))
    P.apply(path_positive(K=steps(S), time=time, last=last))
    g0, g1 = (grad(THETA, pairs(J, bit), d) for bit in (FALSE, TRUE))
    u, v = reals("u v")
    square = P.show((u - v) ** 2 <= 2 * u**2 + 2 * v**2)
    zeta = P.calc(norm_squared(g0 - g1)).le(total(d, 2 * g0**2 + 2 * g1**2), by=square)
    zeta.eq(2 * norm_squared(g0) + 2 * norm_squared(g1)).le(2 * L**2 + 2 * L**2)
    scale, factor = 2 * L**2 / BATCH**2, _WEIGHTED_ERROR / (2 * BATCH**2)
    P.show(ZERO <= _WEIGHTED_ERROR)
    P.show(ZERO <= factor)
    spelled = P.calc(F).rewrite(P.given(LIPSCHITZ[-1])).eq(factor * norm_squared(g0 - g1), unfold=[f, separation])
    P.show(ZERO <= norm_squared(g0 - g1))
    P.calc(0).le(spelled.last).eq(F, by=spelled)
    each = P.calc(F).rewrite(spelled).le(factor * zeta.last, by=zeta).eq(scale * _WEIGHTED_ERROR)
    for summand in (F, _WEIGHTED_ERROR):
        P.show(ZERO <= over_paths(steps(S), summand))
        P.show(ZERO <= accumulated(summand))
    inside = P.calc(accumulated(F)).le(accumulated(scale * _WEIGHTED_ERROR), by=each)
    inside.eq(scale * accumulated(_WEIGHTED_ERROR))
    with P.assuming(ZERO <= u):
        root = P.show(eq(sqrt(scale * u), sqrt(2) * L / BATCH * sqrt(u)))
    one = P.calc(sqrt(accumulated(F))).le(sqrt(inside.last), by=inside).rewrite(root)
    P.calc(a).le(loss(w, z)).le(b)
    P.show(ZERO <= sqrt(2) * (b - a))
    means = averaged(P, sqrt(accumulated(F)), one.last, DRAWS, one)
    with P.assuming(u <= v):
        scaled = P.show(sqrt(2) * (b - a) * u <= sqrt(2) * (b - a) * v)
    chain = P.calc(GAP).le(bound(F), by=cited(P, prop_6))
    chain.le(sqrt(2) * (b - a) * over_draws(one.last), by=[scaled, means])
    rest = over_draws(sqrt(accumulated(_WEIGHTED_ERROR)))
    constant = P.show(eq(sqrt(2) * sqrt(2) * u, 2 * u))
    chain.eq(sqrt(2) * sqrt(2) * (L / BATCH * (b - a) * rest)).rewrite(constant).eq(P.claim.conclusion.args[1])


_LIKELIHOODS = [replace(trajectory, {s: with_bit(bit)})(x) for bit in (FALSE, TRUE)]
quantity(
    ENTRIES,
    "posterior_of_bit",
    "The probability that U[J] is 1, given the whole trajectory and all the other draws.",
    _LIKELIHOODS[1] / (_LIKELIHOODS[0] + _LIKELIHOODS[1]),
)


@ENTRIES.state(
    "subset/total-variation",
    "Not in the paper: a bound by total variation, for rounded iterates",
    "the size of the gap is at most (b - a) E|2 pi - 1|, for the posterior pi of U_J = 1 given the whole trajectory",
    worked_as=absolute(GAP) <= variation_bound(fn(s, steps(s))),
    example=EXAMPLE,
    of="subset/prop-6",
    note=f"This bound is not in the paper. Of the noise it needs only that each step is a positive distribution. "
    f"{ROUNDED}",
    evidence=sgld_checks.total_variation,
)
def total_variation(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-step: steps_positive
    abs(E(R - r_S)) <= (b - a)*E(E(abs(2*posterior_of_bit(J, S_tilde, U, aux, theta) - 1),
        theta ~ P_2(S_tilde, U, aux)), ((J, S_tilde), (U, aux)) ~ P_1)
    """
    is_causal(P, steps(s))
    P.apply(any_variation(**AS_PROCESS))
