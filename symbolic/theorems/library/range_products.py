"""Products over a range of integers."""

from symbolic.kernel.terms import fn
from symbolic.language.functions import exp, integer, log, product, series
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.series import a, along_the_range, induction, k, m, n

ENTRIES = Theorems(uses=[])
_NAME = "Product over a range"


@ENTRIES.state("library/series/product-congruent", _NAME, "it depends only on the factors in the range")
def congruent(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    given forall i in Integer: m <= i <= n => a[i] = b[i]
    prod(a[i], i, m, n) = prod(b[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/product-nonnegative", _NAME, "that of nonnegative factors is nonnegative")
def nonnegative(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    0 <= prod(a[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/product-positive", _NAME, "that of positive factors is positive")
def positive(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 < a[i]
    0 < prod(a[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/product-monotone", _NAME, "it grows with its nonnegative factors")
def monotone(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    given forall i in Integer: m <= i <= n => a[i] <= b[i]
    prod(a[i], i, m, n) <= prod(b[i], i, m, n)
    """
    with P.assuming(k <= n):
        P.show(k - 1 <= n)
    along_the_range(P, nonnegative(a=a, m=m, n=k - 1))


@ENTRIES.state("library/series/product-of-products", _NAME, "it may be taken factor by factor")
def of_products(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    prod(a[i]*b[i], i, m, n) = prod(a[i], i, m, n)*prod(b[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/product-constant", _NAME, "that of a constant is a power")
def constant(P: Argument) -> None:
    """for all real c; integer m, n
    given m <= n + 1
    prod(c, i, m, n) = c^(n - m + 1)
    """
    holds = fn(n, P.term(P.claim.conclusion))
    P.show(holds(m - 1), by=law("product-empty"))
    with P.assuming(integer(k), m - 1 <= k, k + 1 <= n, holds(k)) as before:
        power = law("power-next")(x="c", k=k - m + 1)
        P.show(holds(k + 1), by=[before, law("product-last")(m=m, n=k + 1), P.apply(power)])
    P.apply(induction(C=holds, m=m - 1, n=n))


@ENTRIES.state("library/series/exp-of-sum", _NAME, "the exponential of a sum is the product of the exponentials")
def exp_of_sum(P: Argument) -> None:
    """for all real a[i]; integer m, n
    exp(sum(a[i], i, m, n)) = prod(exp(a[i]), i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/product-as-exp", _NAME, "it is the exponential of the sum of the logarithms")
def as_exp(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 < a[i]
    prod(a[i], i, m, n) = exp(sum(log(a[i]), i, m, n))
    """
    chain = P.calc(product(a(k), k, m, n)).eq(product(exp(log(a(k))), k, m, n), by=congruent)
    chain.eq(exp(series(log(a(k)), k, m, n)), by=exp_of_sum)


@ENTRIES.state("library/series/log-of-product", _NAME, "its logarithm is the sum of the logarithms")
def log_of_product(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 < a[i]
    log(prod(a[i], i, m, n)) = sum(log(a[i]), i, m, n)
    """
    P.show(P.claim.conclusion, by=as_exp)


@ENTRIES.state("library/series/product-at-most-one", "Product over a range", "that of factors in [0, 1] is at most 1")
def at_most_one(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    given forall i in Integer: m <= i <= n => a[i] <= 1
    prod(a[i], i, m, n) <= 1
    """
    with P.assuming(integer(k), m <= k, k <= n, P.term("prod(a[i], i, m, k - 1) <= 1")):
        step = P.show("prod(a[i], i, m, k - 1)*a[k] <= 1", by=[P.show(0 <= a(k)), P.show(a(k) <= 1)])
    along_the_range(P, step)
