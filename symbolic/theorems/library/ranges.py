"""Changing the range of a sum or a product, and the order of two sums."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import Term, eq, fn, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import indicator, integer, reals, series
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import A
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.series import (
    a,
    along_the_range,
    congruent,
    count,
    k,
    linear,
    m,
    monotone,
    n,
    scaled,
    upward,
)

ENTRIES = Theorems(uses=[])
_SUM, _PRODUCT = "Sum over a range", "Product over a range"
i, j, c, s = reals("i j c s")
ZEROS = Instance({var("f", arrow(REAL, A, REAL)): fn(i, fn(var("x", A), 0))})
table = var("a", arrow(REAL, REAL, REAL))


def _last(first: Term, last: Term) -> list[Lemma]:
    return [law(f"{op}-last")(m=first, n=last) for op in ("series", "product")]


def _empty(first: Term, last: Term) -> list[Lemma]:
    return [law(f"{op}-empty")(m=first, n=last) for op in ("series", "product")]


def _split(P: Argument) -> None:
    upward(P, j, _empty(j + 1, j), [*_last(m, k + 1), *_last(j + 1, k + 1)])


@ENTRIES.state("library/series/split", _SUM, "it may be split in two")
def split(P: Argument) -> None:
    """for all real a[i]; integer j, m, n
    given m <= j + 1
    given j <= n
    sum(a[i], i, m, n) = sum(a[i], i, m, j) + sum(a[i], i, j + 1, n)
    """
    _split(P)


@ENTRIES.state("library/series/product-split", _PRODUCT, "it may be split in two")
def product_split(P: Argument) -> None:
    """for all real a[i]; integer j, m, n
    given m <= j + 1
    given j <= n
    prod(a[i], i, m, n) = prod(a[i], i, m, j)*prod(a[i], i, j + 1, n)
    """
    _split(P)


@ENTRIES.state("library/series/shift", _SUM, "its index may be shifted")
def shift(P: Argument) -> None:
    """for all real a[i]; integer c, m, n
    sum(a[i + c], i, m, n) = sum(a[i], i, m + c, n + c)
    """
    along_the_range(P, law("series-last")(f=a, m=m + c, n=k + c), law("series-empty")(f=a, m=m + c, n=k + c))


@ENTRIES.state("library/series/product-shift", _PRODUCT, "its index may be shifted")
def product_shift(P: Argument) -> None:
    """for all real a[i]; integer c, m, n
    prod(a[i + c], i, m, n) = prod(a[i], i, m + c, n + c)
    """
    along_the_range(P, law("product-last")(f=a, m=m + c, n=k + c), law("product-empty")(f=a, m=m + c, n=k + c))


@ENTRIES.state("library/series/reverse", _SUM, "it may be read backwards")
def reverse(P: Argument) -> None:
    """for all real a[i]; integer c, m, n
    sum(a[c - i], i, m, n) = sum(a[i], i, c - n, c - m)
    """
    start, empty = c - k, law("series-empty")(f=a)
    first = [split(a=a, m=start, j=start, n=c - m), law("series-last")(f=a, m=start, n=start)]
    along_the_range(P, *first, empty(m=start, n=start - 1), empty(m=start, n=c - m))


@ENTRIES.state("library/series/telescope", "Telescoping", "a sum of differences of neighbours")
def telescope(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given m <= n + 1
    sum(a[i] - a[i + 1], i, m, n) = a[m] - a[n + 1]
    """
    upward(P, m - 1, _empty(m, m - 1), _last(m, k + 1))


@ENTRIES.state("library/series/vanishing", _SUM, "it is 0 if each term is")
def vanishing(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => a[i] = 0
    sum(a[i], i, m, n) = 0
    """
    along_the_range(P)


@ENTRIES.state("library/series/support", _SUM, "terms that are 0 may be left out at both ends")
def support(P: Argument) -> None:
    """for all real a[i]; integer j, s, m, n
    given m <= j
    given j <= s + 1
    given s <= n
    given forall i in Integer: m <= i and i + 1 <= j => a[i] = 0
    given forall i in Integer: s + 1 <= i and i <= n => a[i] = 0
    sum(a[i], i, m, n) = sum(a[i], i, j, s)
    """
    ends = [P.apply(vanishing(a=a, m=m, n=j - 1)), P.apply(vanishing(a=a, m=s + 1, n=n))]
    parts = [P.apply(split(a=a, m=m, j=s, n=n)), P.apply(split(a=a, m=m, j=j - 1, n=s))]
    P.show(P.claim.conclusion, by=[*ends, *parts])


@ENTRIES.state("library/series/single", _SUM, "an indicator of one index picks out its term")
def single(P: Argument) -> None:
    """for all real a[i]; integer j, m, n
    given m <= j <= n
    sum(ind(i = j)*a[i], i, m, n) = a[j]
    """
    picked = fn(i, indicator(eq(i, j)) * a(i))
    for apart in (k + 1 <= j, j + 1 <= k):
        with P.assuming(apart):
            P.show(eq(picked(k), 0), by=P.show(negation(eq(k, j))))
    one = P.apply(support(a=picked, m=m, j=j, s=j, n=n))
    ends = [law("series-last")(f=picked, m=j, n=j), law("series-empty")(f=picked, m=j, n=j - 1)]
    P.show(P.claim.conclusion, by=[one, *map(P.apply, ends)])


@ENTRIES.state("library/series/one-apart", _SUM, "a bound on all terms but one")
def one_apart(P: Argument) -> None:
    """for all real a[i], c; integer j, m, n
    given m <= j <= n
    given forall i in Integer: m <= i <= n and i != j => a[i] <= c
    sum(a[i], i, m, n) <= a[j] + (n - m)*c
    """
    sides = []
    for first, last in ((m, j - 1), (j + 1, n)):
        with P.assuming(integer(k), first <= k, k <= last):
            each = P.show(a(k) <= c * 1, by=P.show(negation(eq(k, j))))
        side = P.calc(series(a(i), i, first, last)).le(series(c * 1, i, first, last), by=[monotone, each])
        sides.append(side.eq(c * series(1, i, first, last), by=scaled).eq(c * (last - first + 1), by=count))
    parts = [P.apply(split(a=a, m=m, j=j, n=n)), P.apply(law("series-last")(f=a, m=m, n=j))]
    P.show(P.claim.conclusion, by=[*parts, *sides])


@ENTRIES.state("library/series/swap", "Fubini", "two sums over ranges may change places")
def swap(P: Argument) -> None:
    """for all real a[i, k]; integer j, s, m, n
    sum(sum(a[i, k], k, j, s), i, m, n) = sum(sum(a[i, k], i, m, n), k, j, s)
    """
    column = fn(c, series(table(i, c), i, m, k))
    before = fn(c, series(table(i, c), i, m, k - 1))
    with P.assuming(integer(k), k < m):
        P.show(eq(column(c), 0), by=law("series-empty"))
        none = P.apply(vanishing(a=column, m=j, n=s))
    with P.assuming(integer(k), m <= k):
        P.show(eq(column(c), 1 * table(k, c) + before(c)), by=law("series-last")(m=m, n=k))
        more = P.calc(series(column(c), c, j, s)).eq(series(1 * table(k, c) + before(c), c, j, s), by=congruent)
        more.rewrite(linear)
    along_the_range(P, none, more)


@ENTRIES.state("library/series/swap-triangle", "Fubini", "a sum over a triangle, by rows and by columns")
def swap_triangle(P: Argument) -> None:
    """for all real a[i, k]; integer m, n
    sum(sum(a[i, k], k, m, i), i, m, n) = sum(sum(a[i, k], i, k, n), k, m, n)
    """
    column = fn(c, series(table(i, c), i, c, k))
    before = fn(c, series(table(i, c), i, c, k - 1))
    with P.assuming(integer(k), m <= k):
        with P.assuming(integer(c), c <= k):
            P.show(eq(column(c), 1 * table(k, c) + before(c)), by=law("series-last")(m=c, n=k))
        more = P.calc(series(column(c), c, m, k)).eq(series(1 * table(k, c) + before(c), c, m, k), by=congruent)
        more.rewrite(linear)
        corner = [P.apply(law("series-last")(f=before, m=m, n=k)), P.show(eq(before(k), 0), by=law("series-empty"))]
        rows = series(table(k, c), c, m, k) + series(before(c), c, m, k - 1)
        step = P.show(eq(series(column(c), c, m, k), rows), by=[more, *corner])
    along_the_range(P, step)


@ENTRIES.state("library/series/swap-pairs", "Fubini", "a sum over the pairs k < i, by rows and by columns")
def swap_pairs(P: Argument) -> None:
    """for all real a[i, k]; integer m, n
    sum(sum(a[i, k], k, m, i - 1), i, m, n) = sum(sum(a[i, k], i, k + 1, n), k, m, n)
    """
    column = fn(c, series(table(i, c), i, c + 1, k))
    before = fn(c, series(table(i, c), i, c + 1, k - 1))
    with P.assuming(integer(k), m <= k):
        with P.assuming(integer(c), c <= k - 1):
            P.show(eq(column(c), 1 * table(k, c) + before(c)), by=law("series-last")(m=c + 1, n=k))
        more = P.calc(series(column(c), c, m, k - 1))
        more.eq(series(1 * table(k, c) + before(c), c, m, k - 1), by=congruent).rewrite(linear)
        corner = [P.apply(law("series-last")(f=column, m=m, n=k)), P.show(eq(column(k), 0), by=law("series-empty"))]
        rows = series(table(k, c), c, m, k - 1) + series(before(c), c, m, k - 1)
        step = P.show(eq(series(column(c), c, m, k), rows), by=[more, *corner])
    along_the_range(P, step(k=k))


@ENTRIES.state("library/series/swap-finite", "Fubini", "a sum over a finite type and one over a range", example=ZEROS)
def swap_finite(P: Argument) -> None:
    """for all finite A; table f in Real -> A -> Real; integer m, n
    sum(sum(f[i, x], i, m, n), x in A) = sum(sum(f[i, x], x in A), i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/swap-weighted", "Fubini", "a finite mean and a sum over a range", example=ZEROS)
def swap_weighted(P: Argument) -> None:
    """for all finite A; table mu in A -> Real; table f in Real -> A -> Real; integer m, n
    E(sum(f[i, x], i, m, n), x ~ mu) = sum(E(f[i, x], x ~ mu), i, m, n)
    """
    along_the_range(P)
