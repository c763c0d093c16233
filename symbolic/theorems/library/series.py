"""Induction, and the order and linearity of sums over a range of integers."""

from collections.abc import Sequence

from symbolic.kernel.terms import Term, fn, implies, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import integer, reals
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems(uses=[])
m, n, k = reals("m n k")
a, b = (var(name, arrow(REAL, REAL)) for name in "ab")


@ENTRIES.state("library/series/induction", "Induction", "from a first integer up to a last one")
def induction(P: Argument) -> None:
    """for all Boolean C[i]; integer m, n
    given m <= n
    given C[m]
    given forall i in Integer: m <= i and i + 1 <= n and C[i] => C[i + 1]
    C[n]
    """
    holds = fn(n, P.term("C[n]"))
    so_far = fn(k, implies(k <= n, holds(k)))
    P.show(so_far(m))
    with P.assuming(integer(k), m <= k, so_far(k)), P.assuming(k + 1 <= n):
        P.show(k <= n)
        P.show(holds(k))
        P.show(holds(k + 1))
    P.apply(Lemma(law("integer-induction").theorem, ["P", "m", "n"])(P=so_far, m=m, n=n))


@ENTRIES.state("library/series/range-induction", "Induction", "on the end of a range, which may be empty")
def range_induction(P: Argument) -> None:
    """for all Boolean C[i]; integer m, n
    given forall i in Integer: i < m => C[i]
    given forall i in Integer: m <= i <= n and C[i - 1] => C[i]
    C[n]
    """
    holds = fn(n, P.term("C[n]"))
    with P.assuming(m <= n):
        P.show(m - 1 < m)
        P.show(holds(m - 1))
        with P.assuming(integer(k), m - 1 <= k, k + 1 <= n, holds(k)) as before:
            P.show(holds(k + 1 - 1), by=before)
            P.show(holds(k + 1))
        P.apply(induction(C=holds, m=m - 1, n=n))
    P.show(holds(n), cases=[m <= n])


def along_the_range(P: Argument, *by: Lemma, formula: Term | str | None = None) -> Lemma:
    """A formula about ranges from m to n, by induction on n. It is the conclusion, unless one is given."""
    holds = fn(n, P.term(P.claim.conclusion if formula is None else formula))
    empty, last = ([law(f"{op}-{part}")(m=m, n=k) for op in ("series", "product")] for part in ("empty", "last"))
    with P.assuming(integer(k), k < m):
        P.show(holds(k), by=[*empty, *by])
    with P.assuming(integer(k), m <= k, k <= n, holds(k - 1)) as before:
        P.show(holds(k), by=[*last, before, *by])
    return P.apply(range_induction(C=holds, m=m, n=n))


def upward(P: Argument, start: Term, base: Sequence[Lemma], step: Sequence[Lemma]) -> Lemma:
    """The conclusion, by induction on n from the start. The step goes from k to k + 1."""
    holds = fn(n, P.term(P.claim.conclusion))
    P.show(holds(start), by=base)
    with P.assuming(integer(k), start <= k, k + 1 <= n, holds(k)) as before:
        P.show(holds(k + 1), by=[before, *step])
    return P.apply(induction(C=holds, m=start, n=n))


@ENTRIES.state("library/series/monotone", "Sum over a range", "it grows with its terms")
def monotone(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    given forall i in Integer: m <= i <= n => a[i] <= b[i]
    sum(a[i], i, m, n) <= sum(b[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/congruent", "Sum over a range", "it depends only on the terms in the range")
def congruent(P: Argument) -> None:
    """for all real a[i], b[i]; integer m, n
    given forall i in Integer: m <= i <= n => a[i] = b[i]
    sum(a[i], i, m, n) = sum(b[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/linear", "Linearity", "of a sum over a range")
def linear(P: Argument) -> None:
    """for all real c, a[i], b[i]; integer m, n
    sum(c*a[i] + b[i], i, m, n) = c*sum(a[i], i, m, n) + sum(b[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/scaled", "Linearity", "a constant factor leaves a sum over a range")
def scaled(P: Argument) -> None:
    """for all real c, a[i]; integer m, n
    sum(c*a[i], i, m, n) = c*sum(a[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/zero", "Sum over a range", "that of zeros")
def zero(P: Argument) -> None:
    """for all integer m, n
    sum(0, i, m, n) = 0
    """
    along_the_range(P)


@ENTRIES.state("library/series/count", "Sum over a range", "that of ones is the number of terms")
def count(P: Argument) -> None:
    """for all integer m, n
    given m <= n + 1
    sum(1, i, m, n) = n - m + 1
    """
    upward(P, m - 1, [law("series-empty")], [law("series-last")(m=m, n=k + 1)])


@ENTRIES.state("library/series/nonnegative", "Sum over a range", "that of nonnegative terms is nonnegative")
def nonnegative(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    0 <= sum(a[i], i, m, n)
    """
    along_the_range(P)


@ENTRIES.state("library/series/term-below", "Sum over a range", "that of nonnegative terms is at least each of them")
def term_below(P: Argument) -> None:
    """for all real a[i]; integer j, m, n
    given m <= j <= n
    given forall i in Integer: m <= i <= n => 0 <= a[i]
    a[j] <= sum(a[i], i, m, n)
    """
    holds, j = fn(n, P.term(P.claim.conclusion)), P.term("j")
    with P.assuming(integer(k), m <= k, k <= j - 1):
        P.show(k <= n)
    P.show(holds(j), by=[law("series-last")(m=m, n=j), nonnegative])
    with P.assuming(integer(k), j <= k, k + 1 <= n, holds(k)) as before:
        P.show(holds(k + 1), by=[before, law("series-last")(m=m, n=k + 1), P.show(0 <= a(k + 1))])
    P.apply(induction(C=holds, m=j, n=n))


@ENTRIES.state("library/series/positive", "Sum over a range", "that of one or more positive terms is positive")
def positive(P: Argument) -> None:
    """for all real a[i]; integer m, n
    given m <= n
    given forall i in Integer: m <= i <= n => 0 < a[i]
    0 < sum(a[i], i, m, n)
    """
    P.calc(0).lt("a[m]").le("sum(a[i], i, m, n)", by=term_below)
