"""The union bound over a range, and its counterpart for the exponential of a maximum."""

from symbolic.kernel.logic import logic
from symbolic.kernel.terms import ONE, eq, fn, forall, implies, make, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import between, both, exp, indicator, integer, reals, series
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.chances import Draw, cite
from symbolic.provers.moves.topics.existence import obtained, some
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import tails
from symbolic.theorems.library.any_means import named
from symbolic.theorems.library.series import nonnegative, term_below
from symbolic.theorems.library.sub_gamma import Either
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[tails.ENTRIES])
c, i, j, m, n, s, t, x, y = reals("c i j m n s t x y")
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
