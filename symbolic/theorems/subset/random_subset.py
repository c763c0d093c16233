"""Proposition 2, the bound by the divergence on a random subset of the sample."""

from symbolic.kernel.terms import ZERO, Term, conjunction, eq, fn, forall, implies
from symbolic.language.functions import absolute, either, indicator
from symbolic.language.probability import Q, average, dist, divergence, i, iid, loss, over_subsets, p, risk, s, u, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, sigma
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import over_samples, resample_subset
from symbolic.theorems.subset.averaging import from_subsets, within_subset
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.individual import GAP_AT_I, SPELLED, gap_by_examples
from symbolic.theorems.subset.priors import MIXED, TRUE_PRIOR, dominating, q, true_prior
from symbolic.theorems.subset.setting import (
    ABOUT_R,
    CONDITION_I,
    EXPECTED_GAP,
    OF_SIZE_M,
    M,
    aux,
    for_each_R_and_J,
    given_R,
    is_prior,
    learner,
    over_R,
    redrawn,
    rho,
    sample_prior,
)
from symbolic.theorems.subset.subset_steps import CONDITION_II_AT_S, GAP_GIVEN_THE_REST, any_prior, root_given_the_rest

ENTRIES = Theorems()


@ENTRIES.state(
    "subset/eq-27/tower",
    "(26) to (27)",
    "the gap on a subset is the mean of that gap given the other examples",
    eq(within_subset(GAP_AT_I), over_samples(s, GAP_GIVEN_THE_REST)),
    [dist(p)],
)
def tower(P: Argument) -> None:
    def gap(trained: Term, tested: Term) -> Term:
        return within_subset(E(Q(trained), fn(w, risk(p, loss, w) - loss(w, tested(i)))))

    def one(tested: Term) -> Term:
        return indicator(u(i)) * E(Q(MIXED), fn(w, risk(p, loss, w) - loss(w, tested(i))))

    inside = P.show(eq(one(MIXED), one(redrawn)), cases=[u(i)])
    (
        P.calc(within_subset(GAP_AT_I))
        .eq(over_samples(s, gap(s, s)), unfold=SPELLED)
        .eq(over_samples(s, over_samples(redrawn, gap(MIXED, MIXED))), by=resample_subset(p=p, u=u, f=fn(s, gap(s, s))))
        .eq(over_samples(s, over_samples(redrawn, gap(MIXED, redrawn))), by=inside)
        .eq(over_samples(s, GAP_GIVEN_THE_REST), unfold=SPELLED)
    )


_CONDITION_II = ENTRIES.abbreviate(
    "subgaussian_given_rest",
    "Condition (ii): given R and the examples outside J, the loss is subgaussian when the example is independent of W.",
    for_each_R_and_J(forall(s, implies(ZERO < iid(p, s), CONDITION_II_AT_S))),
)
_prior = sample_prior(aux, u)
ENTRIES.abbreviate(
    "prior_on_other_examples",
    "The paper's Q is prior[aux, J, S]: a distribution of W that does not look at the examples in J.",
    conjunction(map(for_each_R_and_J, is_prior(_prior, s))),
)
ENTRIES.abbreviate(
    "absolutely_continuous",
    "At each possible R, J and sample, the prior is positive wherever the learner is.",
    for_each_R_and_J(dominating(_prior(s))),
)
ENTRIES.abbreviate(
    "KL_given_rest",
    "Given R and the examples outside J, the divergence of the law of W and S_J from q times the law of S_J.",
    given_R(over_samples(redrawn, divergence(Q(MIXED), q))),
    *(aux, u, s, q),
    J=u,
    S=s,
)


def _bound(table: Term) -> Term:
    return EXPECTED_GAP <= over_subsets(M, over_R(over_samples(s, root_given_the_rest(table(s)))))


_BOUND = _bound(_prior)
ABOUT_PRIOR = "The prior is the paper's Q, as a function of R, J and the sample."
_NOTE = (
    f"{ABOUT_R} {ABOUT_PRIOR} The divergence is written as Section III-B writes it: the mean, over the examples in J, "
    "of the divergence of the learner from the prior. The loss may be negative."
)


@ENTRIES.state(
    "subset/prop-2",
    "Proposition 2",
    "under (i) or (ii), the gap is at most the mean of sqrt(2 sigma^2 KL / M) on a random subset, for any prior",
    worked_as=_BOUND,
    example=example(_BOUND),
    note=_NOTE,
)
def prop_2(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; integer M; real sigma
    given setting standard_with_R
    given setting prior_on_other_examples
    given setting absolutely_continuous
    given 1 <= M
    given M <= n
    given (forall w in H: subgaussian(p, loss[w], sigma)) or subgaussian_given_rest
    where n = size(N)
    expected_gen <= E(E(sqrt(2*sigma^2/M*KL_given_rest(aux, J, S, prior[aux, J, S])), S ~ P_S), (J, aux) ~ P_JR)
    """
    gap, root = given_R(GAP_GIVEN_THE_REST), given_R(root_given_the_rest(_prior(s)))
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M):
        with P.assuming(ZERO < iid(p, s)):
            with P.assuming(_CONDITION_II):
                P.show(given_R(CONDITION_II_AT_S))
            P.show(either(CONDITION_I, given_R(CONDITION_II_AT_S)), cases=[CONDITION_I, _CONDITION_II])
            bound = any_prior(p=p, Q=learner(aux), loss=loss, prior=_prior, u=u, s=s, M=M, sigma=sigma)
            P.calc(gap).le(absolute(gap)).le(root, by=bound)
        P.calc(given_R(within_subset(GAP_AT_I))).eq(over_samples(s, gap), by=tower).le(over_samples(s, root))
    bounds = fn(aux, fn(u, over_samples(s, root)))
    (
        P.calc(EXPECTED_GAP)
        .eq(over_R(average(i, GAP_AT_I)), by=gap_by_examples)
        .le(_BOUND.args[1], by=from_subsets(rho=rho, M=M, g=fn(aux, fn(i, given_R(GAP_AT_I))), bound=bounds))
    )


@ENTRIES.state(
    "subset/prop-2-i",
    "Proposition 2(i)",
    "the bound of Proposition 2 under condition (i)",
    worked_as=_BOUND,
    example=example(_BOUND),
    note=_NOTE,
)
def prop_2_i(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; integer M; real sigma
    given setting standard_with_R
    given setting prior_on_other_examples
    given setting absolutely_continuous
    given 1 <= M
    given M <= n
    given forall w in H: subgaussian(p, loss[w], sigma)
    where n = size(N)
    expected_gen <= E(E(sqrt(2*sigma^2/M*KL_given_rest(aux, J, S, prior[aux, J, S])), S ~ P_S), (J, aux) ~ P_JR)
    """
    P.apply(prop_2(p=p, learner=learner, loss=loss, rho=rho, prior=sample_prior, M=M, sigma=sigma))


@ENTRIES.state(
    "subset/prop-2-ii",
    "Proposition 2(ii)",
    "the bound of Proposition 2 under condition (ii)",
    worked_as=_BOUND,
    example=example(_BOUND),
    note=_NOTE,
)
def prop_2_ii(P: Argument) -> None:
    """
    for all integer M
    given setting standard_with_R
    given setting prior_on_other_examples
    given setting absolutely_continuous
    given setting subgaussian_given_rest
    given 1 <= M
    given M <= n
    where n = size(N)
    expected_gen <= E(E(sqrt(2*sigma^2/M*KL_given_rest(aux, J, S, prior[aux, J, S])), S ~ P_S), (J, aux) ~ P_JR)
    """
    P.apply(prop_2(p=p, learner=learner, loss=loss, rho=rho, prior=sample_prior, M=M, sigma=sigma))


@ENTRIES.state(
    "subset/eq-27",
    "(27)",
    "the bound of Proposition 2, with the true law of W given R and the other examples as the prior",
    worked_as=_bound(TRUE_PRIOR),
    example=example(_bound(TRUE_PRIOR)),
    of="subset/prop-2",
    note=ABOUT_R,
)
def eq_27(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; integer M; real sigma
    given setting standard_with_R
    given 1 <= M
    given M <= n
    given (forall w in H: subgaussian(p, loss[w], sigma)) or subgaussian_given_rest
    where n = size(N)
    expected_gen <= E(E(sqrt(2*sigma^2/M*KL_given_rest(aux, J, S, P_W_given_rest(learner[aux], J, S))), S ~ P_S),
        (J, aux) ~ P_JR)
    """
    table = given_R(TRUE_PRIOR)
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M):
        P.apply(true_prior(p=p, Q=learner(aux), u=u))
        for formula in (*is_prior(table, s), given_R(dominating(table(s)))):
            P.show(formula)
    P.apply(prop_2(p=p, learner=learner, loss=loss, rho=rho, prior=fn(aux, fn(u, table)), M=M, sigma=sigma))
