"""Corollary 1, which bounds the squared gap by subsets of m examples, and the lemma that its proof cites."""

from symbolic.kernel.terms import ONE, ZERO, Operand, Term, fn, implies, num, var
from symbolic.language.functions import binomial, integer, sqrt
from symbolic.language.probability import STANDARD, Tables, i, k, n, over_pairs, over_subsets, restricted, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.entropy import determined
from symbolic.theorems.library.information import data_processing
from symbolic.theorems.library.sample_information import examples_independent
from symbolic.theorems.library.subset_information import information_roots, restricted_member
from symbolic.theorems.library.subsets import m, subsets_exist
from symbolic.theorems.library.supermodular import mean_root, pairs_below_subsets
from symbolic.theorems.samplewise.pairs import BOUND, G2, PAIR, XOR, S, W, theorem_v_1

ENTRIES = Theorems()
_INFORMATION = STANDARD.I(W, restricted(S, u))
_AND = Tables(2, XOR.p, XOR.loss, [[1, 0], [1, 0], [1, 0], [0, 1]])
"""W is the product of two fair bits."""


def _bound(size: Operand) -> Term:
    return 1 / n + 2 * mean_root(size, _INFORMATION)


@ENTRIES.state(
    "samplewise/cor-1/monotone",
    "Corollary 1, proof",
    "the mean root of the information for each example does not decrease with m",
    example=_AND.instance({m: ONE}),
    of="samplewise/cor-1",
    note="The paper cites this from Harutyunyan et al. It is proved here from Han's and Jensen's inequalities.",
)
def monotone(P: Argument) -> None:
    """
    for all integer m
    given setting standard with any loss
    given 1 <= m
    given m + 1 <= n
    sum(ind(sum(ind(u[i]), i, 1, n) = m)*sqrt(I(W; restricted(S, u))/m), u in (N -> Bool))/binomial(n, m)
        <= sum(ind(sum(ind(u[i]), i, 1, n) = m + 1)*sqrt(I(W; restricted(S, u))/(m + 1)),
        u in (N -> Bool))/binomial(n, m + 1)
    """
    P.apply(information_roots(mu=STANDARD.weight, X=W, V=S, m=m), by=examples_independent)


@ENTRIES.state(
    "samplewise/cor-1/chain",
    "Corollary 1, proof",
    "from pairs of examples to subsets of two, and on to subsets of m",
    example=XOR.instance({m: num(2)}),
    of="samplewise/cor-1",
)
def chain(P: Argument) -> None:
    """
    for all integer m
    given setting standard with any loss
    given 2 <= m
    given m <= n
    1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2 <= 1/n + 2
        *(sum(ind(sum(ind(u[i]), i, 1, n) = 2)*sqrt(I(W; restricted(S, u))/2), u in (N -> Bool))/binomial(n, 2)) <= 1/n
        + 2*(sum(ind(sum(ind(u[i]), i, 1, n) = m)*sqrt(I(W; restricted(S, u))/m), u in (N -> Bool))/binomial(n, m))
    """
    root, two, j = sqrt(2 * STANDARD.I(W, PAIR)), mean_root(2, _INFORMATION), var("j")
    P.calc(2).le(m).le(n)
    with P.assuming(u(i), u(k)):
        determined(P, STANDARD.function(restricted(S, u)), STANDARD.function(PAIR), restricted_member(u=u))
        less = P.show(STANDARD.I(W, PAIR) <= _INFORMATION, by=data_processing)
        each = P.calc(root).le(sqrt(2 * _INFORMATION), by=less).eq(2 * sqrt(_INFORMATION / 2))
    P.show(ZERO < binomial(n, 2), by=subsets_exist)
    P.show(ZERO <= two)
    pairs = (
        P.calc(over_pairs(root))
        .le(
            n * (n - 1) * over_subsets(2, 2 * sqrt(_INFORMATION / 2)),
            by=[pairs_below_subsets(a=fn(i, fn(k, root))), each],
        )
        .eq(2 * n * (n - 1) * two)
        .le(2 * n**2 * two)
    )
    first = P.calc(BOUND).le(1 / n + 2 * n**2 * two / n**2, by=pairs).eq(_bound(2))
    grows = fn(j, implies(j <= n, two <= mean_root(j, _INFORMATION)))
    with P.assuming(integer(j), 2 <= j, grows(j), j + 1 <= n) as step:
        P.show(j <= n, by=step)
        P.calc(two).le(mean_root(j, _INFORMATION)).le(mean_root(j + 1, _INFORMATION), by=monotone(m=j))
    every = P.apply(law("integer-induction")(P=grows, m=2))
    P.show(P.claim.conclusion, by=[first, P.show(two <= mean_root(m, _INFORMATION), by=every)])


@ENTRIES.state(
    "samplewise/cor-1",
    "Corollary 1, for m >= 2",
    "for m >= 2, the squared gap is bounded by the information about subsets of m examples",
    example=XOR.instance({m: num(2)}),
    note="The printed statement leaves out m >= 2, which its proof and the text after it have. It is false at m = 1.",
)
def corollary_1(P: Argument) -> None:
    """
    for all integer m
    given setting standard
    given 2 <= m
    given m <= n
    E((R - r_S)^2) <= 1/n + 2*(sum(ind(sum(ind(u[i]), i, 1, n) = m)*sqrt(I(W; restricted(S, u))/m),
        u in (N -> Bool))/binomial(n, m))
    """
    P.apply(chain(m=m))
    P.calc(G2).le(BOUND, by=theorem_v_1).le(_bound(2)).le(_bound(m))
