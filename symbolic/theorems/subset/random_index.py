"""Proposition 5, the supersample bound with every mean outside the root."""

from symbolic.kernel.terms import ZERO, Term, fn, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import between, sqrt
from symbolic.language.probability import SUPERSAMPLE, H, Q, average, divergence, i, iid, loss, over_subsets, p, u, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, a, b
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.supersample import PAIRS_WEIGHT, pairs_and_bits, selected
from symbolic.theorems.library.supersample_gap import gap_by_differences
from symbolic.theorems.subset.averaging import from_members
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.outside_root import one_position
from symbolic.theorems.subset.setting import (
    ABOUT_R,
    EXPECTED_GAP,
    OF_SIZE_M,
    M,
    aux,
    bits,
    bits_prior,
    given_R,
    learner,
    over_R,
    pairs,
    rho,
)

ENTRIES = Theorems()
_CONSTANT, _GAP_AT_I = sqrt(2) * (b - a), SUPERSAMPLE.E(-SUPERSAMPLE.difference(i))
_prior = var("prior", arrow(pairs.type, bits.type, H, REAL))


def _mean_root(table: Term) -> Term:
    return SUPERSAMPLE.E(sqrt(divergence(Q(SUPERSAMPLE.S), table(SUPERSAMPLE.T, SUPERSAMPLE.J))))


@ENTRIES.state(
    "subset/prop-5/one-pair",
    "Proposition 5, proof",
    "the bound for the difference of losses on one pair whose bit the prior does not look at",
)
def one_pair(P: Argument) -> None:
    """
    for all real a, b; table prior in (N -> Bool -> Z) -> (N -> Bool) -> H -> Real; table u in N -> Bool; element i in N
    given setting supersample with any loss
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given forall s in (N -> Bool -> Z): forall u1 in (N -> Bool): dist(prior[s, u1])
    given forall s in (N -> Bool -> Z): forall u1 in (N -> Bool): forall s1 in (N -> Bool): (forall k in N: u[k]
        or u1[k] = s1[k]) => prior[s, u1] = prior[s, s1]
    given forall s in (N -> Bool -> Z): 0 < prod(iid(p, s[k]), k, 1, n) => (forall u1 in (N -> Bool): forall w in H: 0
        < Q[selected(s, u1), w] => 0 < prior[s, u1, w])
    given u[i]
    E(-(loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))) <= sqrt(2)*(b - a)*E(sqrt(D(Q[S], prior[T, J])))
    """
    bit = var("bit", BOOL)
    coin, trained = fn(bit, num(1) / 2), fn(bits, Q(selected(pairs, bits)))
    difference = fn(w, fn(bit, loss(w, pairs(i, negation(bit))) - loss(w, pairs(i, bit))))
    root = sqrt(divergence(trained(bits), _prior(pairs, bits)))

    def over_bits(body: Term) -> Term:
        return E(fn(bits, iid(coin, bits)), fn(bits, body))

    gap = over_bits(E(trained(bits), fn(w, difference(w, bits(i)))))
    P.show(between(-(b - a), difference(w, bit), b - a))
    with P.assuming(ZERO < PAIRS_WEIGHT(pairs)):
        P.apply(one_position(p=coin, Q=trained, prior=_prior(pairs), u=u, i=i, d=difference, c=b - a))
    roots = P.apply(pairs_and_bits(p=p, Q=Q, F=fn(pairs, fn(bits, root))))
    (
        P.calc(_GAP_AT_I)
        .eq(E(PAIRS_WEIGHT, fn(pairs, gap)), unfold=["supersample", "joint", "iid"])
        .le(E(PAIRS_WEIGHT, fn(pairs, _CONSTANT * over_bits(root))))
        .eq(_CONSTANT * _mean_root(_prior), by=roots, unfold=iid)
    )


_BOUND = EXPECTED_GAP <= _CONSTANT * over_subsets(M, over_R(_mean_root(bits_prior(aux, u))))
ENTRIES.abbreviate(
    "KL_from_prior",
    "The divergence of the law of W, given R, the supersample and all the bits, from the prior.",
    given_R(divergence(Q(selected(pairs, bits)), bits_prior(aux, u, pairs, bits))),
    *(aux, u, pairs, bits),
    J=u,
    S_tilde=pairs,
    U=bits,
)


@ENTRIES.state(
    "subset/prop-5",
    "Proposition 5",
    "the gap is at most sqrt(2) (b - a) times the mean root of the KL to a prior that ignores the bits in J",
    worked_as=_BOUND,
    example=example(_BOUND),
    note=f"The plus sign after the constant in (12) is read as a product, as in (16). {ABOUT_R} The prior is the "
    "paper's Q, as a function of R, J, the supersample and the bits U.",
)
def prop_5(P: Argument) -> None:
    """
    for all table loss in H -> Z -> Real; real a, b; integer M
    given setting standard_with_R
    given setting prior_on_other_bits
    given setting absolutely_continuous_given_bits
    given forall w in H: forall z in Z: a <= loss[w, z] <= b
    given 1 <= M
    given M <= n
    where n = size(N)
    expected_gen <= sqrt(2)*(b - a)*E(E(sqrt(KL_from_prior(aux, J, S_tilde, U)),
        ((S_tilde, U), w) ~ supersample(p, learner[aux])), (J, aux) ~ P_JR)
    """
    table = bits_prior(aux, u)
    each = given_R(_CONSTANT * _mean_root(table))
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M), P.assuming(u(i)):
        P.apply(one_pair(p=p, Q=learner(aux), loss=loss, prior=table, u=u, i=i, a=a, b=b))
    gaps = fn(aux, fn(i, given_R(_GAP_AT_I)))
    (
        P.calc(EXPECTED_GAP)
        .eq(over_R(average(i, _GAP_AT_I)), by=gap_by_differences)
        .le(over_subsets(M, over_R(each)), by=from_members(rho=rho, M=M, g=gaps, bound=fn(aux, fn(u, each))))
        .eq(_BOUND.args[1])
    )
