"""Proposition 4. The paper's U is the supersample's bits, and its random subset J is `u`."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, forall, implies, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import absolute, between, both, either, exp, sqrt, total
from symbolic.language.probability import (
    SUBSET,
    SUPERSAMPLE,
    H,
    Q,
    average,
    dist,
    divergence,
    i,
    iid,
    joint,
    loss,
    over_subsets,
    p,
    u,
    w,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, a, b, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.bits import sign_of, signed_sum
from symbolic.theorems.library.independence import resample_subset, spliced
from symbolic.theorems.library.means import mean_constant, mean_monotone, weight_total
from symbolic.theorems.library.products import product_positive
from symbolic.theorems.library.sums import term_below_sum
from symbolic.theorems.library.supersample import BITS_WEIGHT, PAIRS_WEIGHT, J, T, pairs_and_bits, selected
from symbolic.theorems.library.supersample_gap import GAP, gap_by_differences, spread
from symbolic.theorems.library.two_draws import two_draws_decoupling
from symbolic.theorems.subset.averaging import from_subsets, within_subset
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.individual_bits import ERROR
from symbolic.theorems.subset.setting import (
    EXPECTED_GAP,
    OF_SIZE_M,
    M,
    aux,
    bits,
    bits_prior,
    dominates,
    for_each_R_and_J,
    given_R,
    is_prior,
    learner,
    over_R,
    pairs,
    rho,
)

ENTRIES = Theorems()
fresh = var("fresh", SUBSET)
_OF = "subset/prop-4"
_MIXED = spliced(u, fresh, bits)
_POSTERIOR = Q(selected(pairs, _MIXED))
"""The law of W when the bits in `u` are `fresh`, and the others are `bits`."""


def _redrawn(body: Term) -> Term:
    """The mean over the bits in `u`."""
    return E(BITS_WEIGHT, fn(fresh, body))


def _error(these: Term) -> Term:
    """The empirical error of `w` on the pairs in `u`, at these bits."""
    return within_subset(loss(w, pairs(i, negation(these(i)))) - loss(w, pairs(i, these(i))))


def _root(prior: Term) -> Term:
    """The divergence of the law of W and the bits in `u` from a product is the mean one of W's law given the bits."""
    return sqrt(2 * (b - a) ** 2 / M * _redrawn(divergence(_POSTERIOR, prior)))


def _mean_root(prior: Term) -> Term:
    return SUPERSAMPLE.E(fn(pairs, fn(bits, _root(prior)))(T, J))


_CONDITIONAL_ERROR = _redrawn(E(_POSTERIOR, fn(w, _error(fresh))))
TRUE_PRIOR = fn(w, _redrawn(_POSTERIOR(w)))
"""The law of W given the pairs and the bits outside `u`."""
_q, _prior = var("q", arrow(H, REAL)), var("prior", arrow(pairs.type, SUBSET, H, REAL))
_POSSIBLE = ZERO < PAIRS_WEIGHT(pairs)
_PROBLEM = example(_CONDITIONAL_ERROR, a, b)
_AT_DATA = Instance({**_PROBLEM.values, pairs: ((0, 1), (0, 1))}, _PROBLEM.sizes)


@ENTRIES.state(
    "subset/prop-4/conditional",
    "Proposition 4, proof",
    "the bound given the pairs and the bits outside J, against any distribution of W",
    example=_AT_DATA,
    of=_OF,
)
def conditional(P: Argument) -> None:
    """
    for all finite H, N, Z; table Q in (N -> Z) -> H -> Real; table loss in H -> Z -> Real; real a, b, M;
        table u, bits in N -> Bool; table q in H -> Real; table pairs in N -> Bool -> Z
    given forall s in (N -> Z): dist(Q[s])
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given sum(ind(u[i]), i in N) = M
    given dist(q)
    given forall s in (N -> Bool): forall w in H: 0 < Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i])), w]
        => 0 < q[w]
    abs(E(E(sum(ind(u[i])*(loss[w, pairs[i, not s[i]]] - loss[w, pairs[i, s[i]]]), i in N)/M,
        w ~ Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i]))]),
        s ~ (s in (N -> Bool) -> prod(1/2, i in N))))
        <= sqrt(2*(b - a)^2/M*E(D(Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i]))], q),
        s ~ (s in (N -> Bool) -> prod(1/2, i in N))))
    """
    sigma, step = (b - a) / sqrt(M), -spread(w, pairs(i))
    P.show(between(-(b - a), step, b - a))
    signed = P.show(
        eq(loss(w, pairs(i, negation(fresh(i)))) - loss(w, pairs(i, fresh(i))), sign_of(fresh(i)) * step),
        cases=[fresh(i)],
    )
    proxy = P.show(eq(sigma**2, (b - a) ** 2 / M))
    (
        P.calc(_redrawn(exp(t * _error(fresh))))
        .eq(_redrawn(exp(t * within_subset(sign_of(fresh(i)) * step))), by=signed)
        .le(
            exp(OF_SIZE_M.args[0] * (t / M) ** 2 * (b - a) ** 2 / 2),
            by=signed_sum(d=fn(i, step), u=u, t=t / M, c=b - a),
        )
        .eq(exp(M * (t / M) ** 2 * (b - a) ** 2 / 2), by=P.given(OF_SIZE_M))
        .eq(exp(t**2 * ((b - a) ** 2 / M) / 2))
        .eq(exp(t**2 * sigma**2 / 2), by=proxy)
    )
    lemma = two_draws_decoupling(
        mu=BITS_WEIGHT, K=fn(fresh, _POSTERIOR), q=_q, F=fn(fresh, fn(w, _error(fresh))), sigma=sigma
    )
    divergences = _redrawn(divergence(_POSTERIOR, _q))
    (
        P.calc(absolute(_CONDITIONAL_ERROR))
        .le(sqrt(2 * sigma**2 * divergences), by=lemma)
        .eq(sqrt(2 * ((b - a) ** 2 / M) * divergences), by=proxy)
        .eq(_root(_q))
    )


@ENTRIES.state(
    "subset/prop-4/true-prior",
    "Proposition 4, proof",
    "the law of W given the pairs and the bits outside J is a distribution",
    of=_OF,
)
def true_prior(P: Argument) -> None:
    """
    for all finite H, N, Z; table Q in (N -> Z) -> H -> Real; table pairs in N -> Bool -> Z; table u, bits in N -> Bool
    given forall s in (N -> Z): dist(Q[s])
    dist((w in H -> E(Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i])), w],
        s ~ (s in (N -> Bool) -> prod(1/2, i in N)))))
    """
    signs = P.show(ZERO <= TRUE_PRIOR(w))
    mass = P.calc(total(w, TRUE_PRIOR(w))).eq(_redrawn(total(w, _POSTERIOR(w)))).eq(_redrawn(ONE), by=weight_total)
    mass.eq(1, by=mean_constant)
    P.show(dist(TRUE_PRIOR), by=[signs, mass], unfold=dist)


@ENTRIES.state(
    "subset/prop-4/true-prior-positive",
    "Proposition 4, proof",
    "that law is positive wherever the learner's is",
    of=_OF,
)
def true_prior_positive(P: Argument) -> None:
    """
    for all finite H, N, Z; table Q in (N -> Z) -> H -> Real; table pairs in N -> Bool -> Z;
        table u, fresh, bits in N -> Bool; element w in H
    given forall s in (N -> Z): dist(Q[s])
    given 0 < Q[selected(pairs, (i in N -> if u[i] then fresh[i] else bits[i])), w]
    0 < E(Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i])), w],
        s ~ (s in (N -> Bool) -> prod(1/2, i in N)))
    """
    P.show(ZERO < BITS_WEIGHT(fresh), by=product_positive)
    term = BITS_WEIGHT(fresh) * _POSTERIOR(w)
    P.calc(0).lt(term).le(TRUE_PRIOR(w), by=term_below_sum(f=fn(fresh, term), v=fresh))


def _true_prior_facts(P: Argument, learns: Term) -> None:
    values = {"Q": learns, "pairs": pairs, "bits": bits, "u": u}
    P.apply(true_prior(**values))
    with P.assuming(ZERO < learns(selected(pairs, _MIXED), w)):
        P.apply(true_prior_positive(**values, fresh=fresh, w=w))


@ENTRIES.state(
    "subset/eq-30",
    "(30)",
    "the bound given the pairs and the bits outside J, against the true law of W",
    example=_AT_DATA,
    of=_OF,
    note="It is stated at any values of the pairs and of the bits outside J = u. Q is the learner at one value of R. "
    "The sketch of the proof has the same display, without a number.",
)
def eq_30(P: Argument) -> None:
    """
    for all finite H, N, Z; table Q in (N -> Z) -> H -> Real; table loss in H -> Z -> Real; real a, b, M;
        table u, bits in N -> Bool; table pairs in N -> Bool -> Z
    given forall s in (N -> Z): dist(Q[s])
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given sum(ind(u[i]), i in N) = M
    abs(E(E(sum(ind(u[i])*(loss[w, pairs[i, not s[i]]] - loss[w, pairs[i, s[i]]]), i in N)/M,
        w ~ Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i]))]),
        s ~ (s in (N -> Bool) -> prod(1/2, i in N))))
        <= sqrt(2*(b - a)^2/M*E(D(Q[selected(pairs, (i in N -> if u[i] then s[i] else bits[i]))],
        (w in H -> E(Q[selected(pairs, (i in N -> if u[i] then u1[i] else bits[i])), w],
        u1 ~ (u1 in (N -> Bool) -> prod(1/2, i in N))))), s ~ (s in (N -> Bool) -> prod(1/2, i in N))))
    """
    _true_prior_facts(P, Q)
    P.apply(conditional(a=a, b=b, M=M, u=u, pairs=pairs, bits=bits, q=TRUE_PRIOR))


@ENTRIES.state(
    "subset/prop-4/one-subset",
    "Proposition 4, proof",
    "the mean over the pairs and the bits outside J",
    example=example(GAP, a, b, M, u, _prior),
    of=_OF,
)
def one_subset(P: Argument) -> None:
    """
    for all real a, b, M; table u in N -> Bool; table prior in (N -> Bool -> Z) -> (N -> Bool) -> H -> Real
    given setting supersample with any loss
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given 1 <= M
    given sum(ind(u[i]), i, 1, n) = M
    given forall s in (N -> Bool -> Z): forall u1 in (N -> Bool): dist(prior[s, u1])
    given forall s in (N -> Bool -> Z): forall u1 in (N -> Bool): forall s1 in (N -> Bool): 0 < prod(iid(p, s[i]), i, 1,
        n) => (forall w in H: 0 < Q[selected(s, (i in N -> if u[i] then s1[i] else u1[i])), w] => 0 < prior[s, u1, w])
    sum(ind(u[i])*E(loss(W, T[i, not J[i]]) - loss(W, T[i, J[i]])), i, 1, n)/M
        <= E(sqrt(2*(b - a)^2/M*E(D(Q[selected(T, (i in N -> if u[i] then s[i] else J[i]))], prior[T, J]),
        s ~ (s in (N -> Bool) -> prod(1/2, i, 1, n)))))
    """

    def over_data(body: Term) -> Term:
        return E(PAIRS_WEIGHT, fn(pairs, E(BITS_WEIGHT, fn(bits, body))))

    error, prior = fn(bits, E(Q(selected(pairs, bits)), fn(w, _error(bits)))), _prior(pairs, bits)
    with P.assuming(u(i)) as member:
        P.show(eq(_MIXED(i), fresh(i)), by=member)
    inside = P.show(eq(_error(_MIXED), _error(fresh)))
    resampling = P.apply(resample_subset(p=fn(var("x", BOOL), num(1) / 2), u=u, f=error))
    redrawn = (
        P.calc(E(BITS_WEIGHT, error))
        .eq(E(BITS_WEIGHT, fn(bits, _redrawn(error(_MIXED)))), by=resampling(pairs=pairs), unfold=iid)
        .eq(E(BITS_WEIGHT, fn(bits, _CONDITIONAL_ERROR)), by=inside)
    )
    with P.assuming(_POSSIBLE):
        each = P.calc(_CONDITIONAL_ERROR).le(absolute(_CONDITIONAL_ERROR))
        each.le(_root(prior), by=conditional(a=a, b=b, M=M, u=u, pairs=pairs, bits=bits, q=prior))
        monotone = mean_monotone(mu=BITS_WEIGHT, f=fn(bits, _CONDITIONAL_ERROR), g=fn(bits, _root(prior)))
        P.apply(monotone)
    errors, roots = (fn(pairs, E(BITS_WEIGHT, fn(bits, body))) for body in (_CONDITIONAL_ERROR, _root(prior)))
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(over_data(error(bits)), unfold=["supersample", joint])
        .eq(over_data(_CONDITIONAL_ERROR), by=redrawn)
        .le(over_data(_root(prior)), by=mean_monotone(mu=PAIRS_WEIGHT, f=errors, g=roots))
        .eq(_mean_root(prior), by=pairs_and_bits(F=fn(pairs, fn(bits, _root(prior)))))
    )


def _bound(prior: Term) -> Term:
    return EXPECTED_GAP <= over_subsets(M, over_R(_mean_root(prior)))


ENTRIES.abbreviate(
    "KL_given_other_bits",
    "Given R, the supersample and the bits outside J, the divergence of the law of W and U_J from q times that of U_J.",
    given_R(_redrawn(divergence(_POSTERIOR, _q))),
    *(aux, u, pairs, bits, _q),
    J=u,
    S_tilde=pairs,
    U=bits,
)


def _averaged(P: Argument, prior: Term) -> None:
    """The bound for a prior that is known to be admissible."""
    at_R = {"p": p, "Q": learner(aux), "loss": loss}
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M):
        P.apply(one_subset(**at_R, a=a, b=b, M=M, u=u, prior=given_R(fn(pairs, fn(bits, prior)))))
    errors, bounds = given_R(fn(i, SUPERSAMPLE.E(ERROR))), given_R(fn(u, _mean_root(prior)))
    gap = P.show(given_R(eq(GAP, average(i, SUPERSAMPLE.E(ERROR)))), by=gap_by_differences(**at_R))
    (
        P.calc(EXPECTED_GAP)
        .eq(over_R(average(i, errors(i))), by=gap)
        .le(_bound(prior).args[1], by=from_subsets(rho=rho, M=M, g=fn(aux, errors), bound=fn(aux, bounds)))
    )


_NOTE = (
    "R takes the value aux with probability rho[aux], and the learner is then learner[aux]. The divergence of the law "
    "of (W, U_J) from the product is written as the mean, over fresh bits in J, of the divergence of the learner's law."
)


@ENTRIES.state(
    "subset/eq-31",
    "(31)",
    "the bound of Proposition 4, against the true law of W",
    worked_as=_bound(TRUE_PRIOR),
    example=example(_bound(TRUE_PRIOR)),
    of=_OF,
    note=_NOTE,
)
def eq_31(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; real a, b; integer M
    given setting standard_with_R
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given M <= n
    where n = size(N)
    expected_gen <= E(E(sqrt(2*(b - a)^2/M*KL_given_other_bits(aux, J, S_tilde, U,
        (v in H -> E(learner[aux, selected(S_tilde, (i in N -> if J[i] then u[i] else U[i])), v],
        u ~ (u in (N -> Bool) -> prod(1/2, i in N)))))), ((S_tilde, U), w) ~ supersample(p, learner[aux])),
        (J, aux) ~ P_JR)
    """
    _true_prior_facts(P, learner(aux))
    _averaged(P, TRUE_PRIOR)


_PRIOR = bits_prior(aux, u, pairs, bits)
_A_LAW, _BLIND = (for_each_R_and_J(forall(pairs, given)) for given in is_prior(bits_prior(aux, u, pairs), bits))
_FINITE = for_each_R_and_J(forall(pairs, forall(bits, implies(_POSSIBLE, dominates(_PRIOR, Q(selected(pairs, bits)))))))
ENTRIES.abbreviate(
    "prior_on_other_bits",
    "The paper's Q is prior[aux, J, S_tilde, U]: a distribution of W that does not look at the bits in J.",
    both(_A_LAW, _BLIND),
)
ENTRIES.abbreviate(
    "absolutely_continuous_given_bits",
    "At each possible R, J, supersample and bits, the prior is positive wherever the learner is.",
    _FINITE,
)


@ENTRIES.state(
    _OF,
    "Proposition 4",
    "the expected error, by the divergence from any prior that does not see the bits in a random subset",
    worked_as=_bound(_PRIOR),
    example=example(_bound(_PRIOR)),
    note=f"{_NOTE} The paper's Q is prior[aux, u, pairs, bits].",
)
def prop_4(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; real a, b; integer M
    given setting standard_with_R
    given setting prior_on_other_bits
    given setting absolutely_continuous_given_bits
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given M <= n
    where n = size(N)
    expected_gen <= E(E(sqrt(2*(b - a)^2/M*KL_given_other_bits(aux, J, S_tilde, U, prior[aux, J, S_tilde, U])),
        ((S_tilde, U), w) ~ supersample(p, learner[aux])), (J, aux) ~ P_JR)
    """
    P.show(either(u(i), eq(bits(i), _MIXED(i))), cases=[u(i)])
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M):
        blind = P.given(_BLIND, "aux", "u", "pairs", "bits", "other")
        same = P.apply(blind(aux=aux, u=u, pairs=pairs, bits=bits, other=_MIXED))
        with P.assuming(_POSSIBLE), P.assuming(given_R(ZERO < _POSTERIOR(w))):
            P.calc(0).lt(bits_prior(aux, u, pairs, _MIXED, w)).eq(
                _PRIOR(w), by=same(pairs=pairs, bits=bits, fresh=fresh)
            )
    _averaged(P, _PRIOR)
