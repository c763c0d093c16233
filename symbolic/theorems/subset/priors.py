"""Facts about priors: two bounds by the divergence from one, and the true law of W given the other examples."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, either, sqrt, total
from symbolic.language.probability import SAMPLE, H, Q, Z, dist, divergence, i, iid, k, p, s, u, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import KL, E, a, b, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.divergence import divergence_table_nonnegative
from symbolic.theorems.library.independence import over_samples, resample_one, spliced, updated
from symbolic.theorems.library.means import weight_nonnegative, weight_total
from symbolic.theorems.library.subgaussian import decoupling_table, hoeffding
from symbolic.theorems.library.sums import term_below_sum
from symbolic.theorems.subset.setting import dominates, given_the_rest, is_prior, redrawn

ENTRIES = Theorems()
posterior, q, h = (var(name, arrow(H, REAL)) for name in ("posterior", "q", "h"))
_D, _ITSELF = (divergence(posterior, q), fn(w, w))
_AS_KL = eq(_D, KL(posterior, _ITSELF, q))


def dominating(table: Term) -> Term:
    """Absolute continuity of `Q[s]` with respect to a table, in which `s` may be free, at each possible sample."""
    return forall(s, implies(ZERO < iid(p, s), dominates(table, Q(s))))


@ENTRIES.state("subset/prop-2/nonnegative", "Divergence", "it is nonnegative")
def nonnegative(P: Argument) -> None:
    """
    for all finite H; distribution posterior, q on H
    given forall w in H: 0 < posterior[w] => 0 < q[w]
    0 <= D(posterior, q)
    """
    sign = P.apply(divergence_table_nonnegative(mu=posterior, V=_ITSELF, q=q))
    P.show(ZERO <= _D, by=[sign, P.show(_AS_KL, unfold=["D", "KL", "Pr"])])


@ENTRIES.state(
    "subset/prop-5/pinsker", "Pinsker", "the mean of a quantity in [a, b] moves by at most (b - a) sqrt(KL / 2)"
)
def pinsker(P: Argument) -> None:
    """
    for all finite H; distribution posterior, q on H; real a, b; table h in H -> Real
    given forall w in H: 0 < posterior[w] => 0 < q[w]
    given forall w in H: a <= h[w] <= b
    E(h[w], w ~ posterior) - E(h[w], w ~ q) <= (b - a)/sqrt(2)*sqrt(D(posterior, q))
    """
    half = (b - a) / 2
    P.show(a <= b, by=P.show(between(a, h(w), b))(w=w))
    P.apply(nonnegative(posterior=posterior, q=q))
    P.apply(hoeffding(mu=q, f=h, a=a, b=b, sigma=half))
    (
        P.calc(E(posterior, h) - E(q, h))
        .le(absolute(E(posterior, h) - E(q, h)))
        .le(sqrt(2 * half**2 * _AS_KL.args[1]), by=decoupling_table(mu=posterior, V=_ITSELF, q=q, h=h, sigma=half))
        .eq(sqrt(2 * half**2 * _D), unfold=["D", "KL", "Pr"])
        .le((b - a) / sqrt(2) * sqrt(_D))
    )


prior, d = var("prior", Q.type), var("d", arrow(H, Z, REAL))
_BLIND = is_prior(prior, s)[1]


@ENTRIES.state(
    "subset/prop-5/held-out",
    "Proposition 5, proof",
    "under a prior that does not look at an example, that example is as good as new",
)
def held_out(P: Argument) -> None:
    """
    for all finite H, N, Z; distribution p on Z; table u in N -> Bool; table prior in (N -> Z) -> H -> Real;
        element i in N; table d in H -> Z -> Real
    given forall s in (N -> Z): forall s1 in (N -> Z): (forall k in N: u[k] or s[k] = s1[k]) => prior[s] = prior[s1]
    given u[i]
    E(E(d[w, s[i]], w ~ prior[s]), s ~ (s in (N -> Z) -> iid(p, s)))
        = E(E(E(d[w, z], z ~ p), w ~ prior[s]), s ~ (s in (N -> Z) -> iid(p, s)))
    """
    changed, at_i = updated(s, i, z), fn(s, E(prior(s), fn(w, d(w, s(i)))))
    with P.assuming(eq(k, i)) as same:
        P.show(u(k), by=same)
    P.show(either(u(k), eq(s(k), changed(k))), cases=[eq(k, i)])
    unchanged = P.apply(P.given(_BLIND, "s", "other")(s=s, other=changed))
    (
        P.calc(over_samples(s, at_i(s)))
        .eq(over_samples(s, E(p, fn(z, at_i(changed)))), by=resample_one(p=p, f=at_i, k=i))
        .eq(over_samples(s, E(p, fn(z, E(prior(changed), fn(w, d(w, z)))))))
        .eq(over_samples(s, E(p, fn(z, E(prior(s), fn(w, d(w, z)))))), by=unchanged.reversed)
        .eq(P.claim.conclusion.args[1])
    )


MIXED = spliced(u, redrawn, s)
"""The sample `s`, with the examples in `u` drawn afresh."""


@ENTRIES.state("subset/prop-2/mixed", "Proposition 2, proof", "a mixture of two possible samples is possible")
def mixed_possible(P: Argument) -> None:
    """
    for all finite N, Z; distribution p on Z; table s, fresh in N -> Z; table u in N -> Bool
    given 0 < iid(p, s)
    given 0 < iid(p, fresh)
    0 < iid(p, (i in N -> if u[i] then fresh[i] else s[i]))
    """
    opposite = spliced(u, s, redrawn)
    each = P.show(eq(p(MIXED(i)) * p(opposite(i)), p(s(i)) * p(redrawn(i))), cases=[u(i)])
    together = (
        P.calc(iid(p, MIXED) * iid(p, opposite))
        .eq(
            prod(i, p(MIXED(i)) * p(opposite(i))),
            by=law("prod-mul")(phi=fn(i, p(MIXED(i))), psi=fn(i, p(opposite(i)))),
            unfold=iid,
        )
        .eq(prod(i, p(s(i)) * p(redrawn(i))), by=each)
        .eq(iid(p, s) * iid(p, redrawn), by=law("prod-mul")(phi=fn(i, p(s(i))), psi=fn(i, p(redrawn(i)))), unfold=iid)
    )
    sign = P.apply(weight_nonnegative(mu=fn(s, iid(p, s)), o=opposite))
    P.show(P.claim.conclusion, by=[together, sign])


TRUE_PRIOR = fn(s, given_the_rest(p, Q, u, s))
GIVEN_THE_REST = fn(redrawn, Q(MIXED))
"""The learner as a function of the examples in `u`, when the others are those of `s`."""


@ENTRIES.state(
    "subset/prop-2/true-prior",
    "Proposition 2, proof",
    "the law of W given the examples outside J meets the conditions on a prior",
)
def true_prior(P: Argument) -> None:
    """
    for all finite H, N, Z; distribution p on Z; table Q in (N -> Z) -> H -> Real; table u in N -> Bool
    given forall s in (N -> Z): dist(Q[s])
    (forall s in (N -> Z): dist(P_W_given_rest(s))) and (forall s in (N -> Z): forall s1 in (N -> Z):
        (forall i in N: u[i] or s[i] = s1[i]) => P_W_given_rest(s) = P_W_given_rest(s1))
        and (forall s in (N -> Z): 0 < iid(p, s) => (forall w in H: 0 < Q[s, w] => 0 < P_W_given_rest(s)[w]))
    """
    other, here = var("other", SAMPLE), TRUE_PRIOR(s, w)
    signs = P.calc(0).le(over_samples(redrawn, Q(MIXED, w))).eq(here, unfold=given_the_rest)
    mass = (
        P.calc(total(w, here))
        .eq(over_samples(redrawn, total(w, Q(MIXED, w))), unfold=given_the_rest)
        .eq(over_samples(redrawn, 1), by=weight_total)
        .eq(1)
    )
    P.show(dist(TRUE_PRIOR(s)), by=[signs, mass], unfold=dist)
    with P.assuming(forall(i, either(u(i), eq(s(i), other(i))))) as agree:
        one = P.show(either(u(i), eq(s(i), other(i))), by=agree)
        with P.assuming(negation(u(i))):
            outside = P.show(eq(s(i), other(i)), by=one(i=i))
            P.show(eq(MIXED(i), spliced(u, redrawn, other)(i)), by=outside, cases=[u(i)])
        P.show(eq(MIXED(i), spliced(u, redrawn, other)(i)), cases=[u(i)])
        mixes = P.show(eq(MIXED, spliced(u, redrawn, other)))
        P.show(eq(TRUE_PRIOR(s), TRUE_PRIOR(other)), by=mixes, unfold=given_the_rest)
    P.apply(weight_nonnegative(mu=fn(s, iid(p, s)), o=s))
    terms = fn(redrawn, iid(p, redrawn) * Q(MIXED, w))
    with P.assuming(ZERO < iid(p, s)), P.assuming(ZERO < Q(s, w)):
        (
            P.calc(0)
            .lt(iid(p, s) * Q(s, w))
            .eq(terms(s))
            .le(total(redrawn, terms(redrawn)), by=term_below_sum(f=terms, v=s))
            .eq(here, unfold=given_the_rest)
        )
    P.show(P.claim.conclusion)
