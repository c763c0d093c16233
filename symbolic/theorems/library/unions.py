"""The union bound over a range, and its counterpart for the exponential of a maximum."""

from symbolic.kernel.logic import assume, logic
from symbolic.kernel.terms import ONE, eq, fn, forall, implies, make, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import between, both, exp, indicator, integer, reals, series
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import Draw, cite
from symbolic.provers.moves.topics.existence import obtained, some
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import tails
from symbolic.theorems.library.any_means import named
from symbolic.theorems.library.series import along_the_range, induction, nonnegative, term_below
from symbolic.theorems.library.sub_gamma import Either
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[tails.ENTRIES])
i, j, k, m, n, t = reals("i j k m n t")
A, B = var("A", BOOL), var("B", arrow(REAL, BOOL))
f = var("f", arrow(REAL, REAL))
_COUNT = series(indicator(B(i)), i, m, n)
_NONE = forall(i, implies(integer(i), between(m, i, n), negation(B(i))))


@ENTRIES.state("library/series/indicators", "Sum over a range", "that of indicators is at least 1 if a condition holds")
def indicators(P: Argument) -> None:
    """for all Boolean A, B[i]; integer m, n
    given (forall i in Integer: m <= i <= n => not B[i]) => not A
    ind(A) <= sum(ind(B[i]), i, m, n)
    """
    flags = fn(i, indicator(B(i)))
    P.apply(nonnegative(a=flags, m=m, n=n))
    with P.assuming(_COUNT < 1):
        with P.assuming(integer(j), between(m, j, n)):
            with P.assuming(B(j)):
                P.calc(ONE).eq(flags(j), cases=[B(j)]).le(_COUNT, by=term_below(a=flags, j=j, m=m, n=n))
            P.show(negation(B(j)), cases=[B(j)])
        P.show(negation(A), by=P.show(_NONE))
    P.show(P.claim.conclusion, cases=[_COUNT < 1, A])


@ENTRIES.state("library/series/product-vanishing", "Product over a range", "it is 0 if a factor is")
def vanishing(P: Argument) -> None:
    """for all real a[i]; integer j, m, n
    given m <= j <= n
    given a[j] = 0
    prod(a[i], i, m, n) = 0
    """
    a = var("a", f.type)
    holds = fn(n, P.claim.conclusion)
    P.show(holds(j), by=law("product-last")(f=a, m=m, n=j))
    with P.assuming(integer(k), j <= k, k + 1 <= n, holds(k)) as before:
        P.show(holds(k + 1), by=[before, law("product-last")(f=a, m=m, n=k + 1)])
    P.apply(induction(C=holds, m=j, n=n))


_ALL = forall(i, implies(integer(i), between(m, i, n), B(i)))


@ENTRIES.state("library/series/product-of-indicators", "Product over a range", "that of indicators is an indicator")
def product_of_indicators(P: Argument) -> None:
    """for all Boolean B[i]; integer m, n
    ind(forall i in Integer: m <= i <= n => B[i]) = prod(ind(B[i]), i, m, n)
    """
    flag, whole = P.claim.conclusion.args
    with P.assuming(_ALL):
        with P.assuming(integer(k), m <= k, k <= n):
            P.show(eq(indicator(B(k)), 1), by=P.show(B(k)))
        ones = along_the_range(P, formula=eq(whole, 1))
        P.calc(flag).eq(1, by=P.keep(branch(flag, assume(_ALL)))).eq(whole, by=ones)
    with P.assuming(negation(eq(whole, 0))):
        with P.assuming(integer(j), between(m, j, n)):
            with P.assuming(negation(B(j))):
                P.apply(vanishing(a=whole.args[0], j=j, m=m, n=n), by=P.show(eq(indicator(B(j)), 0), cases=[B(j)]))
            P.show(B(j), cases=[B(j)])
        P.show(_ALL)
    with P.assuming(negation(_ALL)):
        P.calc(flag).eq(0, by=P.keep(branch(flag, assume(negation(_ALL))))).eq(whole, cases=[eq(whole, 0)])
    P.show(P.claim.conclusion, cases=[_ALL])


@twins(ENTRIES, "library/tail/union", "Union bound", "for events that cover another", transferred=False)
def union(P: Argument) -> None:
    """for all type 'O; integer m, n; event A, B[i]
    given ((forall i in Integer: m <= i <= n => not B[i]) => not A) almost surely
    Pr(A) <= sum(Pr(B[i]), i, m, n)
    """
    space = Either(P, "A")
    event, members = space.X, named(P, "B")[0](space.o)
    count = series(indicator(members(i)), i, m, n)
    if not space.is_finite:
        P.keep(cite(place_of(P), "mean/series", X=fn(space.o, count.args[0]), m=m, n=n))
    draw = Draw.at(place_of(P), mean_of(space.mean(count)))
    pointwise = cited(
        draw.inside, indicators, A=fn(space.o, event)(draw.outcome), B=fn(space.o, members)(draw.outcome), m=m, n=n
    )
    each = P.keep(draw.law.compared(draw.place, draw.law.inside(draw.place), pointwise))
    P.show(P.claim.conclusion, by=[each, settle(P, eq(space.mean(count), P.claim.conclusion.args[1]), effort=DIRECT)])


_MEETS = fn(i, both(integer(i), between(m, i, n)))
_SUP = make("sup", f, _MEETS)


@ENTRIES.state(
    "library/sup/soft", "Soft maximum", "the exponential of a maximum is at most the sum of the exponentials"
)
def soft_maximum(P: Argument) -> None:
    """for all real t, f[i]; integer m, n
    given m <= n
    exp(t*sup(f[i], i in Integer: m <= i <= n)) <= sum(exp(t*f[i]), i, m, n)
    """
    there = both(_MEETS(j), eq(_SUP, f(j)))
    attained = cite(place_of(P), "sup/attained", f=f, C=_MEETS, a=m, b=n)
    exists = logic(some(fn(j, there)), [attained, place_of(P).require(some(_MEETS))])
    with P.assuming(there):
        P.show(both(integer(j), between(m, j, n)))
        bound = P.calc(exp(t * _SUP)).eq(exp(t * f(j)), by=P.show(eq(_SUP, f(j))))
        found = bound.le(P.claim.conclusion.args[1], by=term_below(a=fn(i, exp(t * f(i))), j=j, m=m, n=n)).theorem
    P.keep(obtained(exists, j, found))
