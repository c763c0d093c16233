"""The classical inequalities between sums and products over a range of integers."""

from symbolic.kernel.terms import ZERO, eq, var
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


@ENTRIES.state("library/series/hoelder-two-terms", "Hoelder's inequality", "a weighted geometric mean is superadditive")
def superadditive(P: Argument) -> None:
    """for all real x, y, u, v, s, t
    given 0 < s
    given 0 < t
    given s + t = 1
    given 0 <= x and 0 <= y and 0 <= u and 0 <= v
    x^s*y^t + u^s*v^t <= (x + u)^s*(y + v)^t
    """
    x, y, u, v, s, t, p, q, r = reals("x y u v s t p q r")
    goal, top = P.term(P.claim.conclusion), (x + u) ** s * (y + v) ** t
    for first, second, weight in ((x, u, s), (y, v, t)):
        with P.assuming(first + second <= 0):
            zeros = [P.show(eq(z**weight, 0), by=P.show(eq(z, 0))) for z in (first, second, first + second)]
            P.show(goal, by=zeros)
    with P.assuming(ZERO <= p, ZERO <= q):
        means = P.show(p**s * q**t <= s * p + t * q)
    with P.assuming(ZERO <= p, ZERO < q, ZERO < r):
        scaled = P.show(eq(p**r, q**r * (p / q) ** r))
    with P.assuming(ZERO < x + u, ZERO < y + v):
        bounds = []
        for first, second in ((x, y), (u, v)):
            shares = first / (x + u), second / (y + v)
            parts = [P.apply(scaled(p=first, q=x + u, r=s)), P.apply(scaled(p=second, q=y + v, r=t))]
            each = P.calc(first**s * second**t).eq(top * (shares[0] ** s * shares[1] ** t), by=parts)
            bounds.append(each.le(top * (s * shares[0] + t * shares[1]), by=P.apply(means(p=shares[0], q=shares[1]))))
        P.calc(goal.args[0]).le(top * (s + t), by=bounds).eq(top, by=P.given(eq(s + t, 1)))
    P.show(goal, cases=[x + u <= 0, y + v <= 0])


@ENTRIES.state("library/series/hoelder-termwise", "Hoelder's inequality", "for terms below a weighted geometric mean")
def hoelder(P: Argument) -> None:
    """for all real a[i], b[i], c[i], s, t; integer m, n
    given 0 < s
    given 0 < t
    given s + t = 1
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    given forall i in Integer: m <= i <= n => 0 <= b[i]
    given forall i in Integer: m <= i <= n => c[i] <= a[i]^s*b[i]^t
    sum(c[i], i, m, n) <= sum(a[i], i, m, n)^s*sum(b[i], i, m, n)^t
    """
    s, t = reals("s t")
    with P.assuming(integer(k), m <= k, k <= n):
        P.show(k - 1 <= n)
        x, y = (series(f(i), i, m, k - 1) for f in (a, b))
        for total in (x, y):
            P.show(ZERO <= total, by=nonnegative)
        step = P.apply(superadditive(x=x, y=y, u=a(k), v=b(k), s=s, t=t))
    along_the_range(P, step(k=k))
