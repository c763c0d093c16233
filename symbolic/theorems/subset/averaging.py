"""The means over the subset J and over R, which are the last step of Propositions 2 and 5 and of (11). Remark 3."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ZERO, Term, fn, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import indicator, total
from symbolic.language.probability import SUBSET, N, average, i, numbers, over_subsets, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.subsets import subsets_average, subsets_monotone, subsets_single
from symbolic.theorems.subset.setting import AUX, OF_SIZE_M, M, aux, rho

ENTRIES = Theorems()
_g, _bound = var("g", arrow(AUX, N, REAL)), var("bound", arrow(AUX, SUBSET, REAL))
_AVERAGED = E(rho, fn(aux, average(i, _g(aux, i)))) <= over_subsets(M, E(rho, fn(aux, _bound(aux, u))))


def within_subset(term: Term) -> Term:
    """The average over the M positions `i` in `u`."""
    return total(i, indicator(u(i)) * term) / M


@ENTRIES.state(
    "subset/prop-2/averaging",
    "Proposition 2, proof",
    "bounds on the averages over each subset, at each value of R, bound the average over all positions",
)
def from_subsets(P: Argument) -> None:
    """
    for all finite Aux, N; distribution rho on Aux; integer M; table g in Aux -> N -> Real;
        table bound in Aux -> (N -> Bool) -> Real
    given 1 <= M
    given M <= n
    given forall x in Aux: forall u in (N -> Bool): 0 < rho[x] => sum(ind(u[i]), i in N) = M
        => sum(ind(u[i])*g[x, i], i in N)/M <= bound[x, u]
    where n = size(N)
    E(sum(g[x, i], i in N)/n, x ~ rho) <= sum(ind(sum(ind(u[i]), i in N) = M)*E(bound[x, u], x ~ rho),
        u in (N -> Bool))/binomial(n, M)
    """
    mean = fn(i, E(rho, fn(aux, _g(aux, i))))
    with P.assuming(OF_SIZE_M):
        P.calc(within_subset(mean(i))).eq(E(rho, fn(aux, within_subset(_g(aux, i))))).le(
            E(rho, fn(aux, _bound(aux, u)))
        )
    (
        P.calc(_AVERAGED.args[0])
        .eq(average(i, mean(i)))
        .eq(over_subsets(M, within_subset(mean(i))), by=subsets_average(m=M, phi=mean))
        .le(_AVERAGED.args[1], by=subsets_monotone)
    )


@ENTRIES.state("subset/prop-5/averaging", "Proposition 5, proof", "so do bounds at each position of each subset")
def from_members(P: Argument) -> None:
    """
    for all finite Aux, N; distribution rho on Aux; integer M; table g in Aux -> N -> Real;
        table bound in Aux -> (N -> Bool) -> Real
    given 1 <= M
    given M <= n
    given forall x in Aux: forall u in (N -> Bool): 0 < rho[x] => sum(ind(u[i]), i in N) = M
        => (forall i in N: u[i] => g[x, i] <= bound[x, u])
    where n = size(N)
    E(sum(g[x, i], i in N)/n, x ~ rho) <= sum(ind(sum(ind(u[i]), i in N) = M)*E(bound[x, u], x ~ rho),
        u in (N -> Bool))/binomial(n, M)
    """
    with P.assuming(ZERO < rho(aux)), P.assuming(OF_SIZE_M) as size:
        (
            P.calc(within_subset(_g(aux, i)))
            .le(within_subset(_bound(aux, u)))
            .eq(OF_SIZE_M.args[0] * _bound(aux, u) / M)
            .eq(_bound(aux, u), by=size)
        )
    P.apply(from_subsets(rho=rho, M=M, g=_g, bound=_bound))


_f = var("f", arrow(SUBSET, REAL))


@ENTRIES.state(
    "subset/remark-3",
    "Remark 3",
    "the mean over the subsets of size 1 is the mean over the positions",
    example=Instance({_f: numbers([0, 1, 2, 5])}, {"N": 2}),
)
def remark_3(P: Argument) -> None:
    """
    for all finite N; table f in (N -> Bool) -> Real
    where n = size(N)
    sum(ind(sum(ind(u[i]), i in N) = 1)*f[u], u in (N -> Bool))/binomial(n, 1) = sum(f[(k in N -> k = i)], i in N)/n
    """
    P.apply(subsets_single(f=_f))
