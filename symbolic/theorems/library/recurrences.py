"""Unrolling a linear recurrence, and summation by parts."""

from symbolic.kernel.terms import ZERO, eq, fn, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import integer, product, reals, series
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.ranges import telescope
from symbolic.theorems.library.series import a, b, congruent, k, m, monotone, n, scaled, upward

ENTRIES = Theorems(uses=[])
i, j, c, r = reals("i j c r")
w = var("w", arrow(REAL, REAL))
_DIFFERENCES = fn(i, w(i) * (a(i) - a(i + 1)))
_ONE_TERM = [law("series-last")(f=_DIFFERENCES, m=m, n=m), law("series-empty")(f=_DIFFERENCES, m=m, n=m - 1)]
_NEXT = law("series-last")(f=_DIFFERENCES, m=m, n=k + 1)


@ENTRIES.state("library/series/by-parts-rising", "Summation by parts", "with weights that rise")
def by_parts_rising(P: Argument) -> None:
    """for all real a[i], w[i], c; integer m, n
    given m <= n
    given 0 <= w[m]
    given forall i in Integer: m <= i and i + 1 <= n => w[i] <= w[i + 1]
    given forall i in Integer: m <= i <= n => a[i] <= c
    sum(w[i]*(a[i] - a[i + 1]), i, m, n) <= w[n]*(c - a[n + 1])
    """
    with P.assuming(integer(k), m <= k, k + 1 <= n):
        gain = P.show(ZERO <= (w(k + 1) - w(k)) * (c - a(k + 1)))
    start = P.show(ZERO <= w(m) * (c - a(m)))
    upward(P, m, [start, *_ONE_TERM], [gain, _NEXT])


@ENTRIES.state("library/series/by-parts-falling", "Summation by parts", "with weights that fall")
def by_parts_falling(P: Argument) -> None:
    """for all real a[i], w[i], c; integer m, n
    given m <= n
    given forall i in Integer: m <= i and i + 1 <= n => w[i + 1] <= w[i]
    given forall i in Integer: m <= i <= n => c <= a[i]
    sum(w[i]*(a[i] - a[i + 1]), i, m, n) <= w[m]*(a[m] - c) - w[n]*(a[n + 1] - c)
    """
    with P.assuming(integer(k), m <= k, k + 1 <= n):
        gain = P.show(ZERO <= (w(k) - w(k + 1)) * (a(k + 1) - c))
    upward(P, m, _ONE_TERM, [gain, _NEXT])


@ENTRIES.state("library/series/unroll", "Linear recurrence", "unrolled, as in the discrete Gronwall inequality")
def unroll(P: Argument) -> None:
    """for all real a[i], w[i], b[i]; integer m, n
    given m <= n
    given forall i in Integer: m <= i and i + 1 <= n => 0 <= w[i]
    given forall i in Integer: m <= i and i + 1 <= n => a[i + 1] <= w[i]*a[i] + b[i]
    a[n] <= prod(w[i], i, m, n - 1)*a[m] + sum(b[i]*prod(w[k], k, i + 1, n - 1), i, m, n - 1)
    """
    now, before = (fn(i, b(i) * product(w(j), j, i + 1, last)) for last in (k, k - 1))
    total = series(before(i), i, m, k - 1)
    with P.assuming(integer(k), m <= k):
        with P.assuming(integer(i), i <= k - 1):
            P.show(eq(now(i), w(k) * before(i)), by=law("product-last")(f=w, m=i + 1, n=k))
        earlier = P.calc(series(now(i), i, m, k - 1)).eq(series(w(k) * before(i), i, m, k - 1), by=congruent)
        earlier.eq(w(k) * total, by=scaled)
        last = [law("series-last")(f=now, m=m, n=k), law("product-empty")(f=w, m=k + 1, n=k)]
        sums = P.show(eq(series(now(i), i, m, k), w(k) * total + b(k)), by=[earlier, *last])
        products = P.apply(law("product-last")(f=w, m=m, n=k))
    empty = [law("series-empty")(m=m, n=m - 1), law("product-empty")(m=m, n=m - 1)]
    upward(P, m, empty, [sums(k=k), products(k=k)])


@ENTRIES.state("library/series/unroll-constant", "Linear recurrence", "with constant coefficients, unrolled")
def unroll_constant(P: Argument) -> None:
    """for all real a[i], r, c; integer m, n
    given m <= n
    given 0 <= r
    given forall i in Integer: m <= i and i + 1 <= n => a[i + 1] <= r*a[i] + (1 - r)*c
    a[n] <= r^(n - m)*(a[m] - c) + c
    """
    upward(P, m, [], [law("power-next")(x=r, k=k - m)])


@ENTRIES.state("library/series/accumulate", "Telescoping", "bounds on the increments add up")
def accumulate(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    given m <= n
    given forall i in Integer: m <= i and i + 1 <= n => a[i + 1] <= a[i] + b[i]
    a[n] <= a[m] + sum(b[i], i, m, n - 1)
    """
    upward(P, m, [law("series-empty")(m=m, n=m - 1)], [law("series-last")(f=b, m=m, n=k)])


@ENTRIES.state("library/series/power-tail", "Integral test", "for terms that fall faster than 1/i")
def power_tail(P: Argument) -> None:
    """for all real a[i], c, s; integer m, n
    given 0 <= c
    given 0 < s
    given 1 < m
    given m <= n + 1
    given forall i in Integer: m <= i <= n => a[i] <= c*i^(-1 - s)
    sum(a[i], i, m, n) <= c*((m - 1)^(-s)/s)
    """
    s = P.term("s")
    powers, rest = fn(i, i ** (-1 - s)), fn(i, (i - 1) ** -s / s)
    with P.assuming(integer(k), m <= k):
        ratio = P.show(1 + s / k <= (k / (k - 1)) ** s)
        scaled_up = P.show(k**-s * (1 + s / k) <= k**-s * (k / (k - 1)) ** s, by=ratio)
        sides = [P.show(eq(k**-s * (k / (k - 1)) ** s, (k - 1) ** -s)), P.show(eq(k**-s / k, powers(k)))]
        each = P.show(powers(k) <= rest(k) - rest(k + 1), by=[scaled_up, *sides])
    total = P.calc(series(powers(i), i, m, n)).le(series(rest(i) - rest(i + 1), i, m, n), by=[monotone, each])
    total.eq(rest(m) - rest(n + 1), by=telescope(a=rest, m=m, n=n)).le(rest(m), by=P.show(ZERO <= rest(n + 1)))
    whole = P.calc(series(a(i), i, m, n)).le(series(c * powers(i), i, m, n), by=monotone)
    whole.eq(c * series(powers(i), i, m, n), by=scaled).le(c * rest(m), by=total)
