"""The two unnumbered displays in the proof of Proposition 6."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import FALSE, TRUE, eq, fn, negation, num
from symbolic.language.functions import log, total
from symbolic.language.probability import divergence as D
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import KL, E, Pr
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.divergence import table_law
from symbolic.theorems.library.information import divergence_processing
from symbolic.theorems.library.positive_tables import POSITIVE, divergence_same
from symbolic.theorems.library.trajectories import (
    CLOCK,
    CLOCKS,
    K,
    L,
    chain_rule,
    h,
    last,
    path,
    path_positive,
    process,
    t,
    time,
    x,
    y,
)
from symbolic.theorems.subset.iterative import J, S, over_paths, pairs
from symbolic.theorems.subset.setting import aux
from symbolic.theorems.subset.sgld import IN_BATCH, P_2, ROUNDED, THETA, V, cited, d, shift
from symbolic.theorems.subset.sgld_steps import BLENDED_STEP, EXAMPLE, MEAN, OWN_STEP, PI, blend

ENTRIES = Theorems()
_LAST = fn(x, x(last))
_TILTED = ((num(1) / 4, num(3) / 4),) * 4


@ENTRIES.state(
    "subset/prop-6/chain-rule",
    "Appendix F",
    "the divergence between the last iterates is at most the sum of the mean divergences of the steps",
    KL(path(K), _LAST, fn(h, Pr(path(L), _LAST, h))) <= total(t, over_paths(K, D(K(t, x), L(t, x)))),
    [*CLOCK, *process(K), *process(L)],
    example=Instance({**CLOCKS, K: (_TILTED, _TILTED)}, {"T": 2, "H": 2}),
    of="subset/prop-6",
    note="K and L are the steps of the paper's P and Q: any two causal processes with positive steps, on a finite set.",
)
def last_iterate(P: Argument) -> None:
    P.know(*POSITIVE)
    for kernel in (K, L):
        P.apply(path_positive(K=kernel, time=time, last=last))
    whole = fn(x, x)
    P.calc(0).lt(path(L)(x)).eq(Pr(path(L), whole, x), by=table_law)
    processed = P.apply(divergence_processing(mu=path(K), nu=path(L), X=whole, Y=whole, phi=_LAST))
    chain = P.calc(P.claim.conclusion.args[0]).le(KL(path(K), whole, fn(y, Pr(path(L), whole, y))), by=processed)
    chain.eq(E(path(K), fn(x, log(Pr(path(K), whole, x) / Pr(path(L), whole, x)))), unfold=KL).rewrite(table_law)
    chain.eq(D(path(K), path(L)), unfold=D).rewrite(chain_rule(time=time, last=last))


_STEP = E(P_2, fn(x, D(OWN_STEP, BLENDED_STEP)))


@ENTRIES.state(
    "subset/prop-6/restrict",
    "Appendix F, for rounded iterates",
    "only the steps whose batch holds J count",
    example=Instance({**EXAMPLE.values, J: 0, pairs: ((0, 1),)}, EXAMPLE.sizes),
    of="subset/prop-6",
    note=f"The prior is (33). {ROUNDED}",
)
def restrict(P: Argument) -> None:
    """
    for all table step in (Axis -> Real) -> Real -> H -> Real; table sigma in T -> Real;
        table before in Aux -> T -> (T -> H) -> H; table pairs in N -> Bool -> Z; table U in N -> Bool;
        element aux in Aux; table estimate in N -> (N -> Bool -> Z) -> (N -> Bool) -> Aux -> T -> (T -> H) -> Real;
        element J in N
    given setting gradient_step
    assuming gaussian-step: steps_positive
    sum(E(D(step[true_mean(pairs, U, aux, t, theta), sigma[t]], step[prior_mean(pairs, U, aux, t, theta), sigma[t]]),
        theta ~ P_2(pairs, U, aux)), t in T) = sum(ind(V[aux, t, J])
        *E(D(step[true_mean(pairs, U, aux, t, theta), sigma[t]], step[prior_mean(pairs, U, aux, t, theta), sigma[t]]),
        theta ~ P_2(pairs, U, aux)), t in T)
    """
    moved = [cited(P, shift, s=S, z=pairs(J, bit), h=THETA) for bit in (FALSE, TRUE)]
    with P.assuming(negation(V(aux, t, J))) as unused:
        coordinate = P.calc(blend(PI)(d)).rewrite(*moved).eq(MEAN(d), by=unused)
        same = P.show(eq(blend(PI), MEAN), by=coordinate)
        nothing = P.calc(_STEP).rewrite(same).rewrite(divergence_same).eq(0)
    each = P.show(eq(_STEP, IN_BATCH * _STEP), by=nothing, cases=[V(aux, t, J)])
    P.show(P.claim.conclusion, by=each)
