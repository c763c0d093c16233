"""Countably many certain events are certain together."""

from symbolic.kernel.logic import assume, logic
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import FALSE, ONE, ZERO, Term, eq, fn, forall, implies, make, negation
from symbolic.language.functions import absolute, floor, indicator, integer, reals
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.transfer import transfer
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.any_means import by_domination, mean, named, vanishing, w
from symbolic.theorems.library.integrable import certainly

ENTRIES = Theorems(uses=[])
i, k, n = reals("i k n")


def _up_to(A: Term, last: Term) -> Term:
    return forall(i, implies(integer(i), -last < i, i < last, A(w, i)))


def _is_certain(formula: Term) -> Term:
    return eq(mean(indicator(formula)), 1)


def _finitely_many(P: Argument, A: Term) -> Lemma:
    """For each n, the events between -n and n are certain together."""
    with P.assuming(integer(i), -ZERO < i, i < 0):
        P.keep(logic(A(w, i), [sign(FALSE, facts=[assume(ZERO < i), assume(i < 0)])]))
    certainly(P, P.show(_up_to(A, ZERO)))
    with P.assuming(integer(k), ZERO <= k, _is_certain(_up_to(A, k))):
        for end in (k, -k):
            P.show(_is_certain(A(w, end)))
        with P.assuming(_up_to(A, k), A(w, k), A(w, -k)):
            with P.assuming(integer(i), -(k + 1) < i, i < k + 1):
                gaps = [P.apply(law("integer-gap")(m=a, n=b)) for a, b in ((-(k + 1), i), (i, k + 1))]
                for end, outside in ((k, k <= i), (-k, i <= -k)):
                    with P.assuming(outside):
                        P.show(A(w, i), by=P.show(eq(i, end), by=gaps))
                P.show(A(w, i), cases=[k <= i, i <= -k])
            each = P.show(_up_to(A, k + 1))
        certainly(P, each)
    return Lemma(law("integer-induction").theorem, ["P", "m", "n"])(P=fn(k, _is_certain(_up_to(A, k))), m=0, n=n)


@ENTRIES.state("library/surely/countable", "Almost surely", "countably many certain events are certain together")
def countable(P: Argument) -> None:
    """for all type 'O; event A[i]
    given forall i in Integer: A[i] almost surely
    (forall i in Integer: A[i]) almost surely
    """
    (A,) = named(P, "A")
    together = _finitely_many(P, A)
    miss, integers = fn(i, (1 - indicator(A(w, i))) / (1 + absolute(i))), fn(i, integer(i))
    worst = make("sup", miss, integers)  # It is small if the first event that fails is late, and 0 if none does.
    upper, least = (law(name)(p=miss, R=integers) for name in ("sup-upper", "sup-least"))
    P.show(miss(i) <= 1, cases=[A(w, i)])
    P.calc(0).le(miss(0), cases=[A(w, 0)]).le(worst, by=upper(u=0, x=1))
    P.apply(least(u=0, x=1))
    by_domination(P, worst, ONE)
    with P.assuming(integer(n), ZERO <= n):
        P.apply(together)
        with P.assuming(_up_to(A, n)):
            with P.assuming(integer(i)):
                with P.assuming(-n < i, i < n):
                    P.show(miss(i) <= 1 / (1 + n), by=P.show(eq(indicator(A(w, i)), 1), by=P.show(A(w, i))))
                P.show(miss(i) <= 1 / (1 + n), cases=[-n < i, i < n, A(w, i)])
            each = P.apply(least(u=0, x=1 / (1 + n)))
        certainly(P, each)
        small = transfer(P, mean(worst) <= 1 / (1 + n))
    with P.assuming(ZERO < mean(worst)):
        late = floor(1 / mean(worst))
        P.show(ZERO <= late)
        P.show(mean(worst) <= 1 / (1 + late), by=small(n=late))
        P.apply(law("floor-above")(x=1 / mean(worst)))
        P.apply(scalar_rule(k <= 0, ZERO <= n, 1 / k < n + 1, k <= 1 / (1 + n), ZERO < k)(k=mean(worst), n=late))
    P.show(mean(worst) <= 0, cases=[ZERO < mean(worst)])
    certainly(P, P.show(ZERO <= worst))
    P.keep(cited(place_of(P), vanishing.universal, X=fn(w, worst)))
    with P.assuming(eq(worst, 0)):
        with P.assuming(integer(i)):
            none = P.calc(miss(i)).le(worst, by=upper(u=i, x=1)).eq(0)
            with P.assuming(negation(A(w, i))):
                P.show(A(w, i), by=P.calc(1 / (1 + absolute(i))).eq(miss(i), cases=[A(w, i)]).le(0, by=none))
            P.show(A(w, i), cases=[A(w, i)])
        each = P.show(forall(i, implies(integer(i), A(w, i))))
    certainly(P, each)
