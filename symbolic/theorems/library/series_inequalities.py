"""The classical inequalities between sums and products over a range of integers."""

from symbolic.kernel.terms import ZERO, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import exp, integer, product, reals, series
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import range_products
from symbolic.theorems.library.series import a, along_the_range, b, k, m, n, nonnegative

ENTRIES = Theorems(uses=[])
i, c = var("i"), var("c", arrow(REAL, REAL))


@ENTRIES.state("library/series/triangle", "Triangle inequality", "for a sum over a range")
def triangle(P: Argument) -> None:
    """for all real a[i]; integer m, n
    abs(sum(a[i], i, m, n)) <= sum(abs(a[i]), i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/product-below-exp", "Product over a range", "it is at most the exponential of a sum")
def product_below_exp(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    prod(a[i], i, m, n) <= exp(sum(a[i] - 1, i, m, n))
    """
    P.show(a(k) <= exp(a(k) - 1))
    chain = P.calc(product(a(i), i, m, n)).le(product(exp(a(i) - 1), i, m, n), by=range_products.monotone)
    chain.eq(exp(series(a(i) - 1, i, m, n)), by=range_products.exp_of_sum)


@ENTRIES.state("library/series/cauchy-schwarz-termwise", "Cauchy-Schwarz", "from the same inequality between the terms")
def termwise(P: Argument) -> None:
    """for all real a[i], b[i], c[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    given forall i in Integer: m <= i <= n => 0 <= b[i]
    given forall i in Integer: m <= i <= n => c[i]^2 <= a[i]*b[i]
    sum(c[i], i, m, n)^2 <= sum(a[i], i, m, n)*sum(b[i], i, m, n)
    """
    x, y, z, u, v, w = reals("x y z u v w")
    with P.assuming(*(ZERO <= t for t in (x, y, u, v)), z**2 <= x * y, w**2 <= u * v):
        squares = P.calc((2 * z * w) ** 2).le(4 * (x * y) * w**2).le(4 * (x * y) * (u * v)).le((x * v + u * y) ** 2)
        added = P.show((z + w) ** 2 <= (x + u) * (y + v), by=P.show(2 * z * w <= x * v + u * y, by=squares))
    with P.assuming(integer(k), m <= k, k <= n):
        P.show(k - 1 <= n)
        x, y, z = (series(f(i), i, m, k - 1) for f in (a, b, c))
        signs = [P.show(ZERO <= total, by=nonnegative) for total in (x, y)]
    along_the_range(P, added(x=x, y=y, z=z, u=a(k), v=b(k), w=c(k)), *signs)


@ENTRIES.state("library/series/cauchy-schwarz", "Cauchy-Schwarz", "for sums over a range")
def cauchy_schwarz(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    sum(a[i]*b[i], i, m, n)^2 <= sum(a[i]^2, i, m, n)*sum(b[i]^2, i, m, n)
    """
    P.show(P.claim.conclusion, by=termwise)
