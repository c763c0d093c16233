"""How many subsets have m members, and how many of them hold a position."""

from symbolic.kernel.logic import logic, use
from symbolic.kernel.terms import FALSE, ONE, ZERO, Operand, Term, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import binomial, both, choose, factorial, indicator, integer, total
from symbolic.language.probability import SUBSET, N, count, i, k, n, u
from symbolic.provers import citing
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import a, empty
from symbolic.provers.steps.scope import split
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.products import EVERYTHING, LARGER, by_induction, sum_insert, sum_involution
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems()
m, f, _chosen = var("m"), var("f", arrow(SUBSET, REAL)), var("U", SUBSET)
members = count(i, u(i))
SIZE = (ZERO <= m, m <= n)
INDUCTION = Lemma(law("integer-induction").theorem, ["P", "m", "n"])
"""From the base `m` up to `n`."""


def summed(size: Operand, body: Operand) -> Term:
    """The sum over the subsets `u` that have this many members."""
    return total(u, indicator(eq(members, size)) * body)


@ENTRIES.state(
    "library/members-integer", "Subsets", "each has a whole number of members", integer(count(i, _chosen(i)))
)
def members_integer(P: Argument) -> None:
    P.show(integer(count(i, FALSE)), by=P.show(integer(ZERO)))
    with P.assuming(negation(u(k)), integer(members)):
        more = P.show(eq(count(i, LARGER(i)), members + 1), by=sum_insert(u=u, k=k, phi=fn(i, 1)))
        P.show(integer(count(i, LARGER(i))), by=[more, P.show(integer(members + 1))])
    by_induction(P, integer(members), _chosen)


@ENTRIES.state("library/size-integer", "Size", "it is a whole number", integer(n))
def size_integer(P: Argument) -> None:
    P.apply(law("substitute")(R=fn(a, integer(a)), u=count(i, EVERYTHING(i)), v=n), by=members_integer(U=EVERYTHING))


@ENTRIES.state(
    "library/no-members", "Subsets", "only the empty one has no members", eq(eq(members, 0), eq(u, empty(N)))
)
def no_members(P: Argument) -> None:
    with P.assuming(eq(members, 0)) as none:
        with P.assuming(u(k)) as member:
            one = P.calc(1).eq(indicator(u(k)), by=member).le(members, by=term_below_sum(f=fn(i, indicator(u(i))), v=k))
            P.show(FALSE, by=[one, none])
        P.show(eq(u, empty(N)), by=P.show(eq(u(k), FALSE), by=P.show(negation(u(k)))))
    with P.assuming(eq(u, empty(N))) as nothing:
        P.show(eq(members, 0), by=nothing)
    P.show(P.claim.conclusion, by=law("equivalent"))


@ENTRIES.state(
    "library/subsets-step",
    "Subsets",
    "those that hold a position are the smaller ones without it, with it added",
    eq(summed(m + 1, indicator(u(k)) * f(u)), summed(m, (1 - indicator(u(k))) * f(LARGER))),
)
def subsets_step(P: Argument) -> None:
    flip = fn(u, fn(i, choose(eq(i, k), negation(u(i)), u(i))))
    term, smaller = (side.args[0] for side in P.claim.conclusion.args)
    P.show(eq(flip(flip(u)), u), by=P.show(eq(flip(flip(u))(i), u(i)), cases=[eq(i, k)]))
    with P.assuming(negation(u(k))) as outside:
        same = P.show(eq(flip(u)(i), LARGER(i)), by=outside, cases=[eq(i, k)])
        more = P.calc(count(i, flip(u)(i))).eq(count(i, LARGER(i)), by=same)
        more.eq(members + 1, by=sum_insert(u=u, k=k, phi=fn(i, 1)))
        added = P.show(eq(f(flip(u)), f(LARGER)), by=P.show(eq(flip(u), LARGER), by=same))
        chain = P.calc(term(flip(u))).eq(
            indicator(eq(members + 1, m + 1)) * (indicator(flip(u)(k)) * f(LARGER)), by=[more, added]
        )
        chain.eq(smaller(u))
    with P.assuming(u(k)) as inside:
        P.show(eq(term(flip(u)), smaller(u)), by=inside)
    each = P.show(eq(term(flip(u)), smaller(u)), cases=[u(k)])
    chain = P.calc(total(u, term(u))).eq(total(u, term(flip(u))), by=sum_involution(h=term, swap=flip))
    chain.eq(total(u, smaller(u)), by=each)


def _by_factorials(P: Argument, size: Term) -> Lemma:
    positive = Lemma(citing.library("factorial-positive"), ["n"])
    for number in (a, size, a - size):
        P.show(ONE <= factorial(number), by=positive)
    return P.apply(law("binomial-factorial")(n=a, k=size))


@ENTRIES.state(
    "library/binomial-positive",
    "Binomial coefficients",
    "they are positive",
    ZERO < binomial(a, m),
    [ZERO <= m, m <= a],
    integers=[a, m],
)
def binomial_positive(P: Argument) -> None:
    P.calc(0).le(m).le(a)
    spelled = _by_factorials(P, m)
    P.calc(0).lt(factorial(a) / (factorial(m) * factorial(a - m))).eq(binomial(a, m), by=spelled)


@ENTRIES.state(
    "library/binomial-next",
    "Binomial coefficients",
    "from one to the next",
    eq((m + 1) * binomial(a, m + 1), (a - m) * binomial(a, m)),
    [ZERO <= m, m + 1 <= a],
    integers=[a, m],
)
def binomial_next(P: Argument) -> None:
    rest, bound = a - (m + 1), P.given(m + 1 <= a)
    for side in (ZERO <= a, m <= a, ZERO <= a - m, ZERO <= rest):
        P.show(side, by=[bound, P.given(ZERO <= m)])
    this, following = _by_factorials(P, m), _by_factorials(P, m + 1)
    up = P.apply(law("factorial-next")(n=m))
    down = P.show(eq(factorial(a - m), (rest + 1) * factorial(rest)), by=law("factorial-next")(n=rest))
    (
        P.calc((m + 1) * binomial(a, m + 1))
        .rewrite(following)
        .rewrite(up)
        .eq((a - m) * (factorial(a) / (factorial(m) * ((rest + 1) * factorial(rest)))))
        .rewrite(down.reversed)
        .rewrite(this.reversed)
    )


def _counts(size: Term, position: Term = k) -> tuple[Term, Term]:
    return eq(summed(size, 1), binomial(n, size)), eq(
        summed(size, indicator(u(position))), size * binomial(n, size) / n
    )


@ENTRIES.state(
    "library/subsets-counts",
    "Subsets",
    "their number is the binomial coefficient, and the share m/n of them holds a position",
    both(*_counts(m)),
    SIZE,
    integers=[m],
)
def subsets_counts(P: Argument) -> None:
    j, position = var("j"), var("l", N)
    number, holding = _counts(j, position)
    claim = fn(j, implies(j <= n, both(number, forall(position, holding))))
    P.show(integer(n), by=size_integer)
    P.show(ONE <= factorial(n), by=Lemma(citing.library("factorial-positive")))
    one = P.show(eq(binomial(n, 0), 1), by=[law("binomial-factorial")(n=n, k=0), P.show(eq(factorial(0), 1))])
    P.calc(summed(0, 1)).rewrite(no_members).eq(binomial(n, 0), by=one)
    P.calc(summed(0, indicator(u(position)))).rewrite(no_members).eq(0 * binomial(n, 0) / n)
    with P.assuming(integer(j), ZERO <= j, claim(j), j + 1 <= n) as step:
        within = P.show(j <= n, by=step)
        every_position = Lemma(logic(forall(position, holding), [step.theorem, within.theorem]))
        before = [P.show(number), every_position]
        ratio = P.apply(binomial_next(a=n, m=j))
        each = (
            P.calc(summed(j + 1, indicator(u(position))))
            .eq(summed(j, 1) - summed(j, indicator(u(position))), by=subsets_step(m=j, k=position, f=fn(u, 1)))
            .eq((n - j) * binomial(n, j) / n, by=before)
            .eq((j + 1) * binomial(n, j + 1) / n, by=ratio)
        )
        (
            P.calc(summed(j + 1, 1))
            .eq(summed(j + 1, j + 1) / (j + 1))
            .eq(summed(j + 1, members) / (j + 1))
            .eq(total(position, summed(j + 1, indicator(u(position)))) / (j + 1))
            .eq(binomial(n, j + 1), by=each)
        )
    reached = P.apply(INDUCTION(P=claim, m=0, n=m))
    counted, shares = split(use(reached.theorem, facts=[P.given(m <= n).theorem]))
    P.show(P.claim.conclusion, by=[Lemma(counted), Lemma(use(shares, [k]))])
