"""The proof of Proposition 2 for one subset and one value of R, up to (26)."""

from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, forall, replace, var
from symbolic.language.functions import absolute, either, exp, fst, indicator, log, pair, snd, sqrt, total
from symbolic.language.probability import LAWS, STANDARD, Q, dist, divergence, i, iid, loss, marginal, p, s, u, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, prod, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import independent_product, over_samples
from symbolic.theorems.library.products import exp_of_sum, product_monotone, product_of_ones
from symbolic.theorems.library.subgaussian import GAUSSIAN, best_tilt
from symbolic.theorems.library.two_draws import young_tables
from symbolic.theorems.subset.averaging import within_subset
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.individual import (
    BY_CONSTANT,
    BY_HYPOTHESIS,
    CONDITION_II,
    SPELLED,
    g,
    moment,
    moment_i,
    moment_ii,
)
from symbolic.theorems.subset.priors import (
    GIVEN_THE_REST,
    MIXED,
    TRUE_PRIOR,
    dominating,
    mixed_possible,
    prior,
    q,
    true_prior,
)
from symbolic.theorems.subset.setting import CONDITION_I, OF_SIZE_M, M, condition_ii, given_the_rest, is_prior, redrawn

ENTRIES = Theorems()
S, W, R = STANDARD.S, STANDARD.W, STANDARD.R
_SIZE = (ONE <= M, OF_SIZE_M)
_PRIOR, _DIVERGENCE = (dist(q), dominating(q)), over_samples(s, divergence(Q(s), q))


_sample_and_w = var("x", STANDARD.outcome.type)
_JOINT_FORM = eq(
    STANDARD.KL(pair(S, W), fn(_sample_and_w, iid(p, fst(_sample_and_w)) * q(snd(_sample_and_w)))), _DIVERGENCE
)


@ENTRIES.state(
    "subset/sec-III-B/divergence",
    "Section III-B",
    "the divergence of the joint law from a product is the mean divergence of the conditional law",
    _JOINT_FORM,
    [*LAWS, *_PRIOR],
    example=example(_JOINT_FORM),
    note="Proposition 2 is stated with the right side, for the learner given the examples outside J.",
)
def joint_form(P: Argument) -> None:
    with P.assuming(ZERO < iid(p, s)), P.assuming(ZERO < Q(s, w)):
        P.show(ZERO < q(w))
        cancelled = P.show(eq(iid(p, s) * Q(s, w) / (iid(p, s) * q(w)), Q(s, w) / q(w)))
    (
        P.calc(_JOINT_FORM.args[0])
        .eq(
            over_samples(s, E(Q(s), fn(w, log(iid(p, s) * Q(s, w) / (iid(p, s) * q(w)))))),
            unfold=["KL", "Pr", *SPELLED],
        )
        .eq(over_samples(s, E(Q(s), fn(w, log(Q(s, w) / q(w))))), by=cancelled)
        .eq(_DIVERGENCE, unfold=divergence)
    )


def _in_subset(term: Term) -> Term:
    return total(i, indicator(u(i)) * term)


@ENTRIES.state(
    "subset/prop-2/product",
    "Proposition 2, proof",
    "a sum over the subset of terms whose exponentials have mean at most 1 has a mean of at most the divergence",
    note="The product over the examples is taken at a fixed hypothesis, where they are independent.",
)
def normalised(P: Argument) -> None:
    """
    for all table q in H -> Real; table g in H -> Z -> Real; table u in N -> Bool
    given setting standard with any loss
    given dist(q)
    given forall s in (N -> Z): 0 < iid(p, s) => (forall w in H: 0 < Q[s, w] => 0 < q[w])
    given forall w in H: E(exp(g[w, z]), z ~ p) <= 1
    E(sum(ind(u[i])*g[W, Z[i]], i, 1, n)) <= E(D(Q[s], q), s ~ (s in (N -> Z) -> iid(p, s)))
    """
    factor, summed = fn(i, fn(z, exp(indicator(u(i)) * g(w, z)))), fn(w, _in_subset(g(w, s(i))))
    with P.assuming(u(i)) as member:
        P.calc(E(p, factor(i))).eq(E(p, fn(z, exp(g(w, z)))), by=member).le(1)
    P.show(E(p, factor(i)) <= 1, cases=[u(i)])
    each = (
        P.calc(over_samples(s, exp(summed(w))))
        .eq(over_samples(s, prod(i, factor(i, s(i)))), by=exp_of_sum)
        .eq(prod(i, E(p, factor(i))), by=independent_product(p=p, F=factor))
        .le(prod(i, 1), by=product_monotone)
        .eq(1, by=product_of_ones)
    )
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(over_samples(s, E(Q(s), summed)), unfold=SPELLED)
        .le(over_samples(s, divergence(Q(s), q) + E(q, fn(w, exp(summed(w)))) - 1), by=young_tables)
        .eq(_DIVERGENCE + E(q, fn(w, over_samples(s, exp(summed(w))))) - 1)
        .le(_DIVERGENCE + E(q, fn(w, 1)) - 1, by=each)
        .eq(_DIVERGENCE)
    )


_ROOT = sqrt(2 * sigma**2 / M * _DIVERGENCE)


@ENTRIES.state(
    "subset/prop-2-ii/step/repaired",
    "before (26), repaired",
    "if g is subgaussian at one independent example, its average over the subset obeys the bound of (26)",
    note="The average need not be subgaussian. Each hypothesis is charged its own log moment, and only the mean of "
    "those under the law of W has to be small.",
)
def one_subset(P: Argument) -> None:
    """
    for all table q in H -> Real; real M, sigma; table u in N -> Bool; table g in H -> Z -> Real
    given setting standard with any loss
    given dist(q)
    given forall s in (N -> Z): 0 < iid(p, s) => (forall w in H: 0 < Q[s, w] => 0 < q[w])
    given 1 <= M
    given sum(ind(u[i]), i, 1, n) = M
    given forall t in Real: E(E(exp(t*g[W, z]), z ~ p)) <= exp(t^2*sigma^2/2)
    abs(E(sum(ind(u[i])*g[W, Z[i]], i, 1, n)/M)) <= sqrt(2*sigma^2/M*E(D(Q[s], q), s ~ (s in (N -> Z) -> iid(p, s))))
    """
    mean, own = STANDARD.E(within_subset(g(W, S(i)))), fn(w, E(p, fn(z, exp(t * g(w, z)))))
    charge = fn(w, t**2 * sigma**2 / 2 + own(w) / GAUSSIAN - 1)
    x, y = var("x"), var("y")
    tangent = P.show(x / exp(y + x / exp(y) - 1) <= 1, by=P.show(x / exp(y) <= exp(x / exp(y) - 1)))
    (
        P.calc(E(p, fn(z, exp(t * g(w, z) - charge(w)))))
        .eq(E(p, fn(z, exp(t * g(w, z)) / exp(charge(w)))), by=P.show(eq(exp(x - y), exp(x) / exp(y))))
        .eq(own(w) / exp(charge(w)))
        .le(1, by=tangent(x=own(w), y=t**2 * sigma**2 / 2))
    )
    charged = fn(w, fn(z, t * g(w, z) - charge(w)))
    small = (
        P.calc(STANDARD.E(charge(W)))
        .eq(t**2 * sigma**2 / 2 + moment(g) / GAUSSIAN - 1)
        .le(t**2 * sigma**2 / 2, by=P.given(forall(t, moment(g) <= GAUSSIAN), "t")(t=t))
    )
    left = STANDARD.E(_in_subset(charged(W, S(i))))
    (
        P.calc(t * mean)
        .eq(left / M + OF_SIZE_M.args[0] * STANDARD.E(charge(W)) / M)
        .eq(left / M + STANDARD.E(charge(W)), by=P.given(OF_SIZE_M))
        .le(_DIVERGENCE / M + t**2 * sigma**2 / 2, by=[normalised(p=p, Q=Q, q=q, u=u, g=charged), small])
    )
    P.show(P.claim.conclusion, by=P.apply(best_tilt(a=mean, b=_DIVERGENCE / M, sigma=sigma)))


GAP_ON_SUBSET = STANDARD.E(within_subset(R - loss(W, S(i))))
"""The mean of the paper's gen_J."""
_BOUND = absolute(GAP_ON_SUBSET) <= _ROOT


@ENTRIES.state(
    "subset/eq-26/fixed-prior",
    "(26), for a prior that ignores the sample",
    "under (i) or (ii), the gap on a subset is at most sqrt(2 sigma^2 KL / M)",
)
def fixed_prior(P: Argument) -> None:
    """
    for all real sigma, M; table q in H -> Real; table u in N -> Bool
    given setting standard with any loss
    given (forall w in H: subgaussian(p, loss[w], sigma))
        or subgaussian(joint(P_W, (w in H -> p)), ((w, z) in (H * Z) -> loss(w, z)), sigma)
    given dist(q)
    given forall s in (N -> Z): 0 < iid(p, s) => (forall w in H: 0 < Q[s, w] => 0 < q[w])
    given 1 <= M
    given sum(ind(u[i]), i, 1, n) = M
    abs(E(sum(ind(u[i])*(R - loss(W, Z[i])), i, 1, n)/M))
        <= sqrt(2*sigma^2/M*E(D(Q[s], q), s ~ (s in (N -> Z) -> iid(p, s))))
    """
    cases = []
    for condition, centred, bounded in ((CONDITION_I, BY_HYPOTHESIS, moment_i), (CONDITION_II, BY_CONSTANT, moment_ii)):
        with P.assuming(condition):
            P.show(moment(centred) <= GAUSSIAN, by=bounded)
            cases.append(P.show(_BOUND, by=P.apply(one_subset(p=p, Q=Q, q=q, u=u, M=M, g=centred, sigma=sigma))))
    P.show(_BOUND, by=cases, cases=[CONDITION_I])


GAP_GIVEN_THE_REST = replace(GAP_ON_SUBSET, {Q: GIVEN_THE_REST})
CONDITION_II_AT_S = condition_ii(given_the_rest(p, Q, u, s))


def root_given_the_rest(table: Term) -> Term:
    """The divergence of the law of (W, S_J) from `table` times the law of S_J, as a mean over S_J, under its root."""
    return sqrt(2 * sigma**2 / M * over_samples(redrawn, divergence(Q(MIXED), table)))


_AT_S = (*LAWS, *_SIZE, ZERO < iid(p, s), either(CONDITION_I, CONDITION_II_AT_S))
_ANY_PRIOR = absolute(GAP_GIVEN_THE_REST) <= root_given_the_rest(prior(s))


@ENTRIES.state(
    "subset/eq-26/any-prior",
    "(26), for any prior",
    "the same given the examples outside the subset, for a prior that may depend on those",
    _ANY_PRIOR,
    [*_AT_S, *is_prior(prior, s), dominating(prior(s))],
)
def any_prior(P: Argument) -> None:
    P.show(either(u(i), eq(s(i), MIXED(i))), cases=[u(i)])
    same = P.apply(P.given(is_prior(prior, s)[1], "s", "other")(s=s, other=MIXED))
    with P.assuming(ZERO < iid(p, redrawn)), P.assuming(ZERO < Q(MIXED, w)):
        P.apply(mixed_possible(p=p, u=u, s=s, fresh=redrawn))
        P.calc(0).lt(prior(MIXED, w)).eq(prior(s, w), by=same(fresh=redrawn))
    second = condition_ii(marginal(p, GIVEN_THE_REST))
    P.show(either(CONDITION_I, second), by=P.given(_AT_S[-1]), unfold=[marginal, given_the_rest])
    P.apply(fixed_prior(p=p, Q=GIVEN_THE_REST, loss=loss, q=prior(s), u=u, M=M, sigma=sigma))


_EQ_26 = absolute(GAP_GIVEN_THE_REST) <= root_given_the_rest(TRUE_PRIOR(s))


@ENTRIES.state(
    "subset/eq-26",
    "(26)",
    "given the examples outside J, the gap on J is at most sqrt(2 sigma^2 KL / M)",
    _EQ_26,
    _AT_S,
    example=example(_EQ_26),
    of="subset/prop-2",
    note="J is u, the examples outside it are those of s, and Q is the learner at one value of R. Under (ii), this "
    "proof does not use the printed step that gen_J is subgaussian.",
)
def eq_26(P: Argument) -> None:
    P.apply(true_prior(p=p, Q=Q, u=u))
    P.apply(any_prior(p=p, Q=Q, loss=loss, prior=TRUE_PRIOR, u=u, s=s, M=M, sigma=sigma))
