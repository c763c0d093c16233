"""Proposition 5, the supersample bound with every mean outside the root."""

from symbolic.kernel.terms import ZERO, Term, fn, forall, implies, negation, num, replace, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import between, sqrt
from symbolic.language.probability import (
    LAWS,
    SUPERSAMPLE,
    H,
    Q,
    average,
    divergence,
    i,
    iid,
    loss,
    loss_in,
    over_subsets,
    p,
    u,
    w,
)
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, a, b
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.supersample import PAIRS_WEIGHT, pairs_and_bits, selected
from symbolic.theorems.library.supersample_gap import gap_by_differences
from symbolic.theorems.subset.averaging import SIZES, from_members
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.outside_root import one_position
from symbolic.theorems.subset.setting import (
    ABOUT_R,
    EXPECTED_GAP,
    OF_SIZE_M,
    WITH_R,
    M,
    aux,
    bits,
    bits_prior,
    dominates,
    given_R,
    is_prior,
    learner,
    over_J_and_R,
    over_R,
    pairs,
    rho,
)
from symbolic.theorems.subset.subsets_of_bits import BITS_PRIOR

ENTRIES = Theorems()
_CONSTANT, _GAP_AT_I = sqrt(2) * (b - a), SUPERSAMPLE.E(-SUPERSAMPLE.difference(i))
_prior = var("prior", arrow(pairs.type, bits.type, H, REAL))


def _about(table: Term) -> list[Term]:
    continuous = forall(bits, dominates(table(pairs, bits), Q(selected(pairs, bits))))
    return [
        *(forall(pairs, formula) for formula in is_prior(table(pairs), bits)),
        forall(pairs, implies(ZERO < PAIRS_WEIGHT(pairs), continuous)),
    ]


def _mean_root(table: Term) -> Term:
    return SUPERSAMPLE.E(sqrt(divergence(Q(SUPERSAMPLE.S), table(SUPERSAMPLE.T, SUPERSAMPLE.J))))


@ENTRIES.state(
    "subset/prop-5/one-pair",
    "Proposition 5, proof",
    "the bound for the difference of losses on one pair whose bit the prior does not look at",
    _GAP_AT_I <= _CONSTANT * _mean_root(_prior),
    [*LAWS, loss_in(a, b), *_about(_prior), u(i)],
)
def one_pair(P: Argument) -> None:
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
_KL = ENTRIES.abbreviate(
    "KL_from_prior",
    "The divergence of the law of W, given R, the supersample and all the bits, from the prior.",
    given_R(divergence(Q(selected(pairs, bits)), bits_prior(aux, u, pairs, bits))),
    *(aux, u, pairs, bits),
    J=u,
    S_tilde=pairs,
    U=bits,
)
_DRAWN = {pairs: SUPERSAMPLE.T, bits: SUPERSAMPLE.J}


@ENTRIES.state(
    "subset/prop-5",
    "Proposition 5",
    "the gap is at most sqrt(2) (b - a) times the mean root of the KL to a prior that ignores the bits in J",
    EXPECTED_GAP <= _CONSTANT * over_J_and_R(SUPERSAMPLE.E(sqrt(replace(_KL, _DRAWN)))),
    [WITH_R, loss_in(a, b), *SIZES, *BITS_PRIOR],
    worked_as=_BOUND,
    integers=[M],
    example=example(_BOUND),
    note=f"The plus sign after the constant in (12) is read as a product, as in (16). {ABOUT_R} The prior is the "
    "paper's Q, as a function of R, J, the supersample and the bits U.",
)
def prop_5(P: Argument) -> None:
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
