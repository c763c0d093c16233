"""The inverse of the binary relative entropy in its second argument."""

from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import ONE, ZERO, Term, eq, negation
from symbolic.language.functions import between, kl, reals, sqrt
from symbolic.language.probability import kl_inverse
from symbolic.provers import citing
from symbolic.provers.moves.topics.existence import witnessed
from symbolic.provers.moves.words import folded, opened
from symbolic.provers.scalar.methods.divergence import KL_BOUNDS
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.suprema import above, bounded_by, least

ENTRIES = Theorems(uses=[])
a, b, c, d, t = reals("a b c d t")
_inverse = kl_inverse(a, c)
_itself, _within = expand(unfolded(_inverse)).args


def _folded(P: Argument, goal: Term, fact: Lemma) -> Lemma:
    return P.keep(folded(goal, opened(fact.theorem, [kl_inverse.name]), [kl_inverse.name]))


def _at_most(P: Argument, bound: Term) -> Lemma:
    """The facts must have it for each t that meets the condition."""
    P.apply(exists(a=a, c=c))
    return _folded(P, _inverse <= bound, P.apply(least(f=_itself, C=_within, c=bound)))


def _by_lower_bound(P: Argument, name: str, room: Term) -> None:
    """`library/name` bounds kl(a, t) from below, and so t by `a + room`."""
    P.show(ZERO <= room)
    with P.assuming(_within(t)):
        with P.assuming(ZERO < t, t < 1):
            P.show(between(0, a, 1))
            P.apply(Lemma(citing.library(name), ["p", "q"])(p=a, q=t))
            small = P.calc(KL_BOUNDS[name](a, t)).le(kl(a, t)).le(c)
            P.show(t <= a + room, by=small, cases=[t <= a])
        with P.assuming(negation(t < 1)):
            P.show(t <= a + room, by=P.show(eq(a, 1)))
        P.show(t <= a + room, cases=[t < 1, ZERO < t])
    _at_most(P, a + room)


@ENTRIES.state("library/kl/inverse-exists", "Inverse of kl", "it has a value", role="routine")
def exists(P: Argument) -> None:
    """
    for all real a, c
    given 0 <= a <= 1
    given 0 <= c
    (exists t in Real: 0 <= t <= 1 and (0 < t or a = 0) and (t < 1 or a = 1) and kl(a, t) <= c)
        and sup(t, t in Real: 0 <= t <= 1 and (0 < t or a = 0) and (t < 1 or a = 1) and kl(a, t) <= c) < infinity
    """
    met = P.keep(witnessed(_within, a, P.show(_within(a), cases=[ZERO < a, a < 1]).theorem))
    P.show(P.claim.conclusion, by=[met, P.apply(bounded_by(f=_itself, C=_within, c=1))])


@ENTRIES.state("library/kl/inverse-above", "Inverse of kl", "it is at least every b with kl(a, b) <= c", role="goal")
def at_least(P: Argument) -> None:
    """
    for all real a, b, c
    given 0 <= b <= 1
    given 0 < b or a = 0
    given b < 1 or a = 1
    given kl(a, b) <= c
    b <= kl_inverse(a, c)
    """
    P.apply(bounded_by(f=_itself, C=_within, c=1))
    P.show(_within(b))
    _folded(P, b <= _inverse, P.apply(above(f=_itself, C=_within, x=b)))


@ENTRIES.state("library/kl/inverse-range", "Inverse of kl", "it lies between a and 1", role="routine")
def in_range(P: Argument) -> None:
    """
    for all real a, c
    given 0 <= a <= 1
    given 0 <= c
    a <= kl_inverse(a, c) <= 1
    """
    P.show(_within(a), cases=[ZERO < a, a < 1])
    P.show(P.claim.conclusion, by=[P.apply(at_least(a=a, b=a, c=c)), _at_most(P, ONE)])


@ENTRIES.state("library/kl/inverse-pinsker", "Inverse of kl", "by Pinsker's inequality", role="estimate")
def by_pinsker(P: Argument) -> None:
    """
    for all real a, c
    given 0 <= a <= 1
    given 0 <= c
    kl_inverse(a, c) <= a + sqrt(c/2)
    """
    _by_lower_bound(P, "pinsker", sqrt(c / 2))


@ENTRIES.state("library/kl/inverse-fast-rate", "Inverse of kl", "it is linear in c where a is 0", role="estimate")
def fast_rate(P: Argument) -> None:
    """
    for all real a, c
    given 0 <= a <= 1
    given 0 <= c
    kl_inverse(a, c) <= a + sqrt(2*a*c) + 2*c
    """
    _by_lower_bound(P, "pinsker-relative", sqrt(2 * a * c) + 2 * c)


@ENTRIES.state("library/kl/inverse-monotone", "Inverse of kl", "it grows with c", role="goal")
def monotone(P: Argument) -> None:
    """
    for all real a, c, d
    given 0 <= a <= 1
    given 0 <= c
    given c <= d
    kl_inverse(a, c) <= kl_inverse(a, d)
    """
    with P.assuming(_within(t)):
        P.calc(kl(a, t)).le(c).le(d)
        P.apply(at_least(a=a, b=t, c=d))
    _at_most(P, kl_inverse(a, d))
