"""Finite products, and sums taken in another order."""

from symbolic.kernel.terms import TRUE, ZERO, Term, eq, fn, forall, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import choose, exp, indicator, log, sqrt, total
from symbolic.language.probability import N, i, k, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import A, B, empty, prod, with_member
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems(before="library/probability-nonnegative")
phi, psi = var("phi", arrow(N, REAL)), var("psi", arrow(N, REAL))
x, y, h = var("x", A), var("y", B), var("h", arrow(A, REAL))
to, back, swap = var("to", arrow(B, A)), var("back", arrow(A, B)), var("swap", arrow(A, A))

EVERYTHING, LARGER = fn(i, TRUE), with_member(u, k)


def _over(subset: Term, factors: Term) -> Term:
    return prod(i, choose(subset(i), factors(i), 1))


def by_induction(P: Argument, claim: Term, subset: Term = EVERYTHING) -> Lemma:
    """A formula about `u` at a subset. The facts must have it for the empty set, and from `u` to `LARGER`."""
    return P.apply(law("subset-induction")(C=fn(u, claim), U=subset))


@ENTRIES.state("library/product-of-ones", "Product", "that of ones is 1", eq(prod(i, 1), 1))
def product_of_ones(P: Argument) -> None:
    P.calc(prod(i, 1)).eq(prod(i, choose(eq(i, k), 1, 1))).eq(1, by=law("prod-point")(a=k, x=1))


@ENTRIES.state(
    "library/product-split",
    "Product",
    "one factor may be taken out",
    eq(prod(i, phi(i)), phi(k) * prod(i, choose(eq(i, k), 1, phi(i)))),
)
def product_split(P: Argument) -> None:
    one, rest = fn(i, choose(eq(i, k), phi(k), 1)), fn(i, choose(eq(i, k), 1, phi(i)))
    each = P.show(eq(phi(i), one(i) * rest(i)), cases=[eq(i, k)])
    chain = P.calc(prod(i, phi(i))).eq(prod(i, one(i) * rest(i)), by=each)
    chain.rewrite(law("prod-mul")(phi=one, psi=rest)).rewrite(law("prod-point"))


@ENTRIES.state(
    "library/product-insert",
    "Product",
    "a new member of a subset brings one more factor",
    eq(_over(LARGER, phi), phi(k) * _over(u, phi)),
    [negation(u(k))],
)
def product_insert(P: Argument) -> None:
    one, rest = fn(i, choose(eq(i, k), phi(k), 1)), fn(i, choose(u(i), phi(i), 1))
    each = P.show(eq(choose(LARGER(i), phi(i), 1), one(i) * rest(i)), by=P.given(negation(u(k))), cases=[eq(i, k)])
    chain = P.calc(_over(LARGER, phi)).eq(prod(i, one(i) * rest(i)), by=each)
    chain.rewrite(law("prod-mul")(phi=one, psi=rest)).rewrite(law("prod-point"))


@ENTRIES.state(
    "library/product-nonnegative",
    "Product",
    "that of nonnegative factors is nonnegative",
    ZERO <= prod(i, phi(i)),
    [forall(i, ZERO <= phi(i))],
)
def product_nonnegative(P: Argument) -> None:
    each, root = P.show(eq(phi(i), sqrt(phi(i)) * sqrt(phi(i)))), prod(i, sqrt(phi(i)))
    square = P.calc(prod(i, phi(i))).eq(prod(i, sqrt(phi(i)) * sqrt(phi(i))), by=each).eq(root**2, by=law("prod-mul"))
    P.calc(0).le(root**2).eq(prod(i, phi(i)), by=square)


@ENTRIES.state(
    "library/product-monotone",
    "Product",
    "it grows with its nonnegative factors",
    prod(i, phi(i)) <= prod(i, psi(i)),
    [forall(i, ZERO <= phi(i)), forall(i, phi(i) <= psi(i))],
)
def product_monotone(P: Argument) -> None:
    left, right = _over(u, phi), _over(u, psi)
    P.show(_over(empty(N), phi) <= _over(empty(N), psi))
    P.show(ZERO <= choose(u(i), phi(i), 1), cases=[u(i)])
    P.show(ZERO <= left, by=product_nonnegative)
    P.calc(0).le(phi(i)).le(psi(i))
    with P.assuming(negation(u(k)), left <= right):
        chain = P.calc(_over(LARGER, phi)).eq(phi(k) * left, by=product_insert).le(psi(k) * left).le(psi(k) * right)
        chain.eq(_over(LARGER, psi), by=product_insert)
    by_induction(P, left <= right)


@ENTRIES.state(
    "library/sum-with-member",
    "Sum",
    "a new member of a subset brings one more term",
    eq(total(i, indicator(LARGER(i)) * phi(i)), phi(k) + total(i, indicator(u(i)) * phi(i))),
    [negation(u(k))],
)
def sum_insert(P: Argument) -> None:
    P.show(P.claim.conclusion, by=P.show(eq(indicator(u(k)) * phi(k), 0), by=P.given(negation(u(k)))))


@ENTRIES.state(
    "library/exp-of-sum",
    "Product",
    "the exponential of a sum is the product of the exponentials",
    eq(exp(total(i, phi(i))), prod(i, exp(phi(i)))),
)
def exp_of_sum(P: Argument) -> None:
    def left(subset: Term) -> Term:
        return exp(total(i, indicator(subset(i)) * phi(i)))

    powers = fn(i, exp(phi(i)))
    P.calc(left(empty(N))).eq(1).eq(prod(i, 1), by=product_of_ones).eq(_over(empty(N), powers))
    with P.assuming(negation(u(k)), eq(left(u), _over(u, powers))) as known:
        (
            P.calc(left(LARGER))
            .eq(exp(phi(k) + total(i, indicator(u(i)) * phi(i))), by=sum_insert)
            .eq(exp(phi(k)) * left(u), by=law("exp-add"))
            .eq(exp(phi(k)) * _over(u, powers), by=known)
            .eq(_over(LARGER, powers), by=product_insert(phi=powers, u=u, k=k))
        )
    by_induction(P, eq(left(u), _over(u, powers)))


@ENTRIES.state(
    "library/product-positive",
    "Product",
    "that of positive factors is positive",
    ZERO < prod(i, phi(i)),
    [forall(i, ZERO < phi(i))],
)
def product_positive(P: Argument) -> None:
    logs = P.calc(0).lt(exp(total(i, log(phi(i))))).rewrite(exp_of_sum)
    logs.eq(prod(i, phi(i)), by=law("exp-log"))


@ENTRIES.state(
    "library/sum-bijection",
    "Sum",
    "it may be reindexed by a bijection",
    eq(total(y, h(to(y))), total(x, h(x))),
    [forall(y, eq(back(to(y)), y)), forall(x, eq(to(back(x)), x))],
)
def sum_bijection(P: Argument) -> None:
    there, home = (P.given(given) for given in P.claim.hypotheses)
    with P.assuming(eq(x, to(y))) as image:
        P.calc(y).eq(back(to(y)), by=there).eq(back(x), by=image)
    with P.assuming(eq(y, back(x))) as image:
        P.calc(x).eq(to(back(x)), by=home).eq(to(y), by=image)
    same = P.show(eq(eq(x, to(y)), eq(y, back(x))), by=law("equivalent"))
    chain = P.calc(total(y, h(to(y)))).eq(total(y, total(x, indicator(eq(x, to(y))) * h(x))))
    chain.eq(total(y, total(x, indicator(eq(y, back(x))) * h(x))), by=same).eq(total(x, h(x)))


@ENTRIES.state(
    "library/sum-involution",
    "Sum",
    "it may be reindexed by a map that is its own inverse",
    eq(total(x, h(swap(x))), total(x, h(x))),
    [forall(x, eq(swap(swap(x)), x))],
)
def sum_involution(P: Argument) -> None:
    P.apply(sum_bijection(h=h, to=swap, back=swap))
