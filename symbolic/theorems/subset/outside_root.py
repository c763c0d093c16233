"""(11), with every mean outside the root: with twice its constant for any prior, and as printed for the true one."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall
from symbolic.language.functions import between, sqrt
from symbolic.language.probability import (
    STANDARD,
    Q,
    average,
    divergence,
    i,
    iid,
    loss,
    over_subsets,
    p,
    risk,
    s,
    u,
    w,
    z,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, a, b, c
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import over_samples, resample_subset
from symbolic.theorems.library.marginals import sample_law
from symbolic.theorems.library.settings import risk_range
from symbolic.theorems.subset.averaging import from_members
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.individual import GAP_AT_I, SPELLED, gap_by_examples
from symbolic.theorems.subset.priors import MIXED, TRUE_PRIOR, d, held_out, pinsker, prior, true_prior
from symbolic.theorems.subset.random_subset import ABOUT_PRIOR
from symbolic.theorems.subset.setting import (
    ABOUT_R,
    EXPECTED_GAP,
    OF_SIZE_M,
    M,
    aux,
    given_R,
    given_the_rest,
    learner,
    over_R,
    redrawn,
    rho,
    sample_prior,
)

ENTRIES = Theorems()
S = STANDARD.S


def _root(table: Term) -> Term:
    return sqrt(divergence(Q(s), table(s)))


@ENTRIES.state(
    "subset/prop-5/one-position",
    "Proposition 5, proof",
    "a centred function in [-c, c] of W and an example that the prior does not look at",
    note="The repaired (11) applies it to the examples, and Proposition 5 to the bits.",
)
def one_position(P: Argument) -> None:
    """
    for all finite H, N, Z; distribution p on Z; table Q, prior in (N -> Z) -> H -> Real; table u in N -> Bool;
        element i in N; table d in H -> Z -> Real; real c
    given forall s in (N -> Z): dist(Q[s])
    given forall s in (N -> Z): dist(prior[s])
    given forall s in (N -> Z): forall s1 in (N -> Z): (forall k in N: u[k] or s[k] = s1[k]) => prior[s] = prior[s1]
    given forall s in (N -> Z): 0 < iid(p, s) => (forall w in H: 0 < Q[s, w] => 0 < prior[s, w])
    given u[i]
    given forall w in H: E(d[w, z], z ~ p) = 0
    given forall w in H: forall z in Z: -c <= d[w, z] <= c
    E(E(d[w, s[i]], w ~ Q[s]), s ~ (s in (N -> Z) -> iid(p, s)))
        <= sqrt(2)*c*E(sqrt(D(Q[s], prior[s])), s ~ (s in (N -> Z) -> iid(p, s)))
    """
    at_i = fn(w, d(w, s(i)))
    centred = (
        P.calc(over_samples(s, E(prior(s), at_i)))
        .eq(over_samples(s, E(prior(s), fn(w, E(p, d(w))))), by=held_out(p=p, prior=prior, u=u, i=i, d=d))
        .eq(0, by=P.given(forall(w, eq(E(p, d(w)), 0))))
    )
    with P.assuming(ZERO < iid(p, s)):
        P.apply(pinsker(posterior=Q(s), q=prior(s), h=at_i, a=-c, b=c))
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(over_samples(s, E(Q(s), at_i) - E(prior(s), at_i)), by=centred)
        .le(over_samples(s, (c - -c) / sqrt(2) * _root(prior)))
        .eq((c - -c) / sqrt(2) * over_samples(s, _root(prior)))
        .eq(P.claim.conclusion.args[1])
    )


def _mean_root(table: Term) -> Term:
    return STANDARD.E(sqrt(divergence(Q(S), table(S))))


def _bound(constant: Term, table: Term) -> Term:
    return EXPECTED_GAP <= constant * over_subsets(M, over_R(_mean_root(table)))


def _averaged(P: Argument, constant: Term, table: Term) -> None:
    """From the bound at each position of each subset, which is already shown."""
    each = given_R(constant * over_samples(s, _root(table)))
    gaps = fn(aux, fn(i, given_R(GAP_AT_I)))
    (
        P.calc(EXPECTED_GAP)
        .eq(over_R(average(i, GAP_AT_I)), by=gap_by_examples)
        .le(over_subsets(M, over_R(each)), by=from_members(rho=rho, M=M, g=gaps, bound=fn(aux, fn(u, each))))
        .eq(constant * over_subsets(M, over_R(over_samples(s, _root(table)))))
        .eq(_bound(constant, table).args[1], by=sample_law)
    )


_prior, _DOUBLED, _PRINTED = sample_prior(aux, u), sqrt(2) * (b - a), (b - a) / sqrt(2)


@ENTRIES.state(
    "subset/eq-11/repaired",
    "(11), repaired",
    "the gap is at most sqrt(2) (b - a) times the mean root of the KL to any prior",
    worked_as=_bound(_DOUBLED, _prior),
    example=example(_bound(_DOUBLED, _prior)),
    note=f"The constant is twice the printed one. {ABOUT_R} {ABOUT_PRIOR}",
)
def repaired(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; real a, b; integer M
    given setting standard_with_R
    given setting prior_on_other_examples
    given setting absolutely_continuous
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given M <= n
    where n = size(N)
    expected_gen <= sqrt(2)*(b - a)*E(E(sqrt(D(learner[x, s], prior[x, u, s])),
        (s, w) ~ standard(p, learner[x])), (u, x) ~ P_JR)
    """
    gap = fn(w, fn(z, risk(p, loss, w) - loss(w, z)))
    P.show(eq(E(p, gap(w)), 0), unfold=risk)
    P.show(between(-(b - a), gap(w, z), b - a), by=risk_range(p=p, loss=loss, w=w, a=a, b=b))
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M), P.assuming(u(i)):
        bound = one_position(p=p, Q=learner(aux), prior=_prior, u=u, i=i, d=gap, c=b - a)
        P.show(given_R(GAP_AT_I <= _DOUBLED * over_samples(s, _root(_prior))), by=P.apply(bound), unfold=SPELLED)
    _averaged(P, _DOUBLED, _prior)


@ENTRIES.state(
    "subset/eq-11/true-prior/one-position",
    "(11), for the true prior, at one position",
    "the population risk cancels, and leaves a loss in [a, b]",
)
def true_at_one_position(P: Argument) -> None:
    """
    for all real a, b; table u in N -> Bool; element i in N
    given setting standard with any loss
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given u[i]
    E(R - loss(W, Z[i])) <= (b - a)/sqrt(2)*E(sqrt(D(Q[s], P_W_given_rest(s))), s ~ (s in (N -> Z) -> iid(p, s)))
    """
    P.apply(true_prior(p=p, Q=Q, u=u))
    risks, at_i = fn(w, E(p, loss(w))), fn(w, loss(w, s(i)))
    population = (
        P.calc(over_samples(s, E(TRUE_PRIOR(s), at_i)))
        .eq(over_samples(s, E(TRUE_PRIOR(s), risks)), by=held_out(p=p, prior=TRUE_PRIOR, u=u, i=i, d=loss))
        .eq(over_samples(s, over_samples(redrawn, E(Q(MIXED), risks))), unfold=given_the_rest)
        .eq(over_samples(s, E(Q(s), risks)), by=resample_subset(p=p, u=u, f=fn(s, E(Q(s), risks))))
    )
    moved = E(TRUE_PRIOR(s), at_i) - E(Q(s), at_i)
    with P.assuming(ZERO < iid(p, s)):
        negated = pinsker(posterior=Q(s), q=TRUE_PRIOR(s), h=fn(w, -at_i(w)), a=-b, b=-a)
        P.show(moved <= _PRINTED * _root(TRUE_PRIOR), by=P.apply(negated))
    (
        P.calc(GAP_AT_I)
        .eq(over_samples(s, E(Q(s), risks) - E(Q(s), at_i)), unfold=SPELLED)
        .eq(over_samples(s, moved), by=population)
        .le(over_samples(s, _PRINTED * _root(TRUE_PRIOR)))
        .eq(P.claim.conclusion.args[1])
    )


@ENTRIES.state(
    "subset/eq-11/true-prior",
    "(11), for the true prior",
    "the printed constant is right if the prior is the law of W given R and the examples outside J",
    worked_as=_bound(_PRINTED, TRUE_PRIOR),
    example=example(_bound(_PRINTED, TRUE_PRIOR)),
    note=ABOUT_R,
)
def with_true_prior(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; real a, b; integer M
    given setting standard_with_R
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given M <= n
    where n = size(N)
    expected_gen <= (b - a)/sqrt(2)*E(E(sqrt(D(learner[x, s], P_W_given_rest(learner[x], u, s))),
        (s, w) ~ standard(p, learner[x])), (u, x) ~ P_JR)
    """
    with P.assuming(u(i)):
        P.apply(true_at_one_position(p=p, Q=learner(aux), loss=loss, u=u, i=i, a=a, b=b))
    _averaged(P, _PRINTED, TRUE_PRIOR)
