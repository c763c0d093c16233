"""The positions of a sample are numbered from 1 to n, which orders them for the chain rule."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.domains import over_range
from symbolic.kernel.logic import use
from symbolic.kernel.terms import FALSE, ONE, ZERO, Operand, Term, conjunction, eq, fn, implies, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import between, indicator, integer, series, total
from symbolic.language.probability import N, count, dist, i, k, n, number, restricted
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, I, X, empty, mu, o, with_member
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import ranges
from symbolic.theorems.library.entropy import conditional, determines
from symbolic.theorems.library.information import data_processing
from symbolic.theorems.library.series import congruent, upward
from symbolic.theorems.library.series import count as count_of_range
from symbolic.theorems.library.subset_counts import size_integer
from symbolic.theorems.library.subset_information import V, information_gain, information_of_nothing, restricted_member
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
j, x, a = var("j"), var("x"), var("a", arrow(REAL, REAL))
NUMBERED = over_range(j, ONE, n, eq(count(i, eq(number(i), j)), 1))
_ONE = Instance({number: fn(i, 1)}, {"N": 1})


def _counts(value: Term) -> Term:
    return conjunction([integer(value), ONE <= value, value <= n])


def _up_to_n(body: Term) -> Term:
    return series(body, j, 1, n)


def _flag(P: Argument, condition: Term, holds: bool = True) -> Lemma:
    """The value of its indicator."""
    fact = P.show(condition if holds else negation(condition)).theorem
    return P.keep(branch(indicator(condition), use(fact, [i]) if fact.conclusion.op == "forall" else fact))


def up_to(last: Operand) -> Term:
    return fn(k, between(1, number(k), last))


@ENTRIES.state(
    "library/positions/picked",
    "Positions",
    "a sum from 1 to n has each term at the position with that number",
    eq(total(i, indicator(_counts(number(i))) * a(number(i))), _up_to_n(a(j))),
    [NUMBERED],
    example=_ONE,
)
def picked(P: Argument) -> None:
    P.apply(size_integer)
    at_x = _up_to_n(indicator(eq(j, x)) * a(j))
    with P.assuming(_counts(x)):
        P.calc(indicator(_counts(x)) * a(x)).rewrite(_flag(P, _counts(x))).eq(a(x)).eq(
            at_x, by=P.apply(ranges.single(a=a, j=x, m=1, n=n))
        )
    with P.assuming(negation(_counts(x))) as outside:
        with P.assuming(integer(j), ONE <= j, j <= n):
            with P.assuming(eq(j, x)) as same:
                P.apply(law("substitute")(R=fn(x, _counts(x)), u=j, v=x), by=same)
            P.show(eq(indicator(eq(j, x)) * a(j), 0), by=P.show(negation(eq(j, x)), by=outside))
        none = P.apply(ranges.vanishing(a=at_x.args[0], m=1, n=n))
        P.calc(indicator(_counts(x)) * a(x)).rewrite(_flag(P, _counts(x), False)).eq(0).eq(at_x, by=none)
    each = P.show(eq(indicator(_counts(x)) * a(x), at_x), cases=[_counts(x)])
    hit = indicator(eq(j, number(i))) * a(j)
    with P.assuming(integer(j), ONE <= j, j <= n):
        once = P.apply(P.given(NUMBERED, "j")(j=j))
        P.calc(total(i, hit)).eq(count(i, eq(number(i), j)) * a(j)).eq(1 * a(j), by=once).eq(a(j))
    chain = P.calc(P.claim.conclusion.args[0]).eq(total(i, _up_to_n(hit)), by=each)
    chain.eq(_up_to_n(total(i, hit)), by=P.apply(ranges.swap_finite(f=fn(j, fn(i, hit)), m=1, n=n)))
    chain.eq(_up_to_n(a(j)), by=P.apply(congruent(a=fn(j, total(i, hit)), b=a, m=1, n=n)))


@ENTRIES.state(
    "library/positions/number",
    "Positions",
    "each has a whole number from 1 to n",
    _counts(number(k)),
    [NUMBERED],
    example=_ONE,
)
def numbered(P: Argument) -> None:
    P.apply(size_integer)
    missing = 1 - indicator(_counts(number(i)))
    ones = [P.apply(picked(a=fn(j, 1), number=number)), P.apply(count_of_range(m=1, n=n))]
    none = P.show(eq(total(i, missing), 0), by=ones)
    below = P.apply(term_below_sum(f=fn(i, missing), v=k))
    with P.assuming(negation(_counts(number(k)))):
        P.show(FALSE, by=P.show(ONE <= 0, by=[below, none, _flag(P, _counts(number(k)), False)]))
    P.show(P.claim.conclusion, cases=[_counts(number(k))])


@ENTRIES.state(
    "library/positions/distinct",
    "Positions",
    "no two have the same number",
    eq(i, k),
    [NUMBERED, eq(number(i), number(k))],
    example=_ONE,
)
def distinct(P: Argument) -> None:
    v = var("v", N)
    P.apply(numbered(number=number, k=k))
    once = P.apply(P.given(NUMBERED, "j")(j=number(k)))
    others = indicator(eq(number(v), number(k))) - indicator(eq(v, k))
    with P.assuming(eq(v, k)) as same:
        P.show(ZERO <= others, by=[same, P.show(eq(number(v), number(k)), by=same)])
    P.show(ZERO <= others, cases=[eq(v, k)])
    below = P.apply(term_below_sum(f=fn(v, others), v=i))
    none = P.show(fn(v, others)(i) <= 0, by=[below, once])
    with P.assuming(negation(eq(i, k))):
        flags = [_flag(P, eq(number(i), number(k))), _flag(P, eq(i, k), False)]
        P.show(FALSE, by=P.show(ONE <= 0, by=[none, *flags]))
    P.show(P.claim.conclusion, cases=[eq(i, k)])


@ENTRIES.state("library/series/telescope-rising", "Telescoping", "a sum of increments")
def telescope_up(P: Argument) -> None:
    """for all real a[i]; integer n
    given 0 <= n
    sum(a[i] - a[i - 1], i, 1, n) = a[n] - a[0]
    """
    upward(P, ZERO, [law("series-empty")], [law("series-last")(m=1, n=var("k") + 1)])


def _told(last: Operand) -> Term:
    return MU.I(X(o), restricted(V(o), up_to(last)))


_GAIN = conditional(X, fn(o, V(o, i)), fn(o, restricted(V(o), up_to(number(i) - 1))))


def _one_more(P: Argument) -> Lemma:
    """The positions up to one are it and those before it."""
    larger, so_far = with_member(up_to(number(i) - 1), i), up_to(number(i))
    P.apply(numbered(number=number, k=i))
    with P.assuming(eq(k, i)) as same:
        P.show(so_far(k), by=P.show(eq(number(k), number(i)), by=same))
    with P.assuming(up_to(number(i) - 1)(k)):
        P.show(so_far(k))
    P.show(implies(larger(k), so_far(k)), cases=[eq(k, i)])
    P.apply(numbered(number=number, k=k))
    with P.assuming(so_far(k)):
        with P.assuming(negation(number(k) <= number(i) - 1)):
            before = P.show(number(i) - 1 < number(k))
            P.show(eq(number(k), number(i)), by=P.show(number(i) <= number(k), by=before))
            P.apply(distinct(number=number, i=k, k=i))
        P.show(larger(k), cases=[number(k) <= number(i) - 1])
    P.apply(law("equivalent")(c=larger(k), d=so_far(k)))
    return P.apply(law("extensional")(F=larger, G=so_far))


@ENTRIES.state(
    "library/positions/chain-rule",
    "Chain rule",
    "each member of a sample adds what it tells given those before it",
    eq(total(i, _GAIN), I(mu, X, V)),
    [dist(mu), NUMBERED],
    example=_ONE,
)
def chain_rule(P: Argument) -> None:
    P.apply(size_integer)
    gain = P.calc(_told(number(i) - 1) + _GAIN)
    gain.eq(
        MU.I(X(o), restricted(V(o), with_member(up_to(number(i) - 1), i))),
        by=P.apply(information_gain(mu=mu, X=X, V=V, u=up_to(number(i) - 1), k=i)),
    ).rewrite(_one_more(P))
    added = fn(j, _told(j) - _told(j - 1))
    P.apply(numbered(number=number, k=i))
    each = P.calc(_GAIN).eq(1 * added(number(i)), by=gain)
    each.eq(indicator(_counts(number(i))) * added(number(i)), by=_flag(P, _counts(number(i))))
    chain = P.calc(total(i, _GAIN)).eq(total(i, indicator(_counts(number(i))) * added(number(i))), by=each)
    chain.eq(_up_to_n(added(j)), by=P.apply(picked(number=number, a=added)))
    steps = P.apply(telescope_up(a=fn(j, _told(j)), n=n))
    none = P.calc(_told(0)).rewrite(settle(P, eq(up_to(0), empty(N)))).eq(0, by=information_of_nothing)
    P.show(determines(fn(o, restricted(V(o), up_to(n))), V), by=_whole(P))
    sides = [P.show(goal, by=data_processing) for goal in (_told(n) <= I(mu, X, V), I(mu, X, V) <= _told(n))]
    P.show(P.claim.conclusion, by=[chain, steps, none, *sides])


def _whole(P: Argument) -> Lemma:
    first, second = (var(name, V(o).type) for name in "st")
    with P.assuming(eq(restricted(first, up_to(n)), restricted(second, up_to(n)))):
        P.apply(numbered(number=number, k=k))
        return P.show(eq(first, second), by=P.apply(restricted_member(x=first, y=second, u=up_to(n), k=k)))
