"""Means on any probability space: they are linear, and keep an order that holds almost surely."""

from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, implies, make, negation, var
from symbolic.kernel.types import BOOL, Type, arrow
from symbolic.language.functions import absolute, indicator, total
from symbolic.language.probability import dist
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.transfer import transfer
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, O, mu, o, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.means import mean_above, possible
from symbolic.theorems.library.sums import term_below_sum
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[])
_A = var("A", arrow(O, BOOL))
w = var("w", Type("'O"))
"""An outcome of any space."""


def named(P: Argument, *names: str) -> list[Term]:
    """The claim's variables of these names. A random one is a function of the outcome."""
    return [next(x for x in P.claim.variables if x.data == name) for name in names]


def integrable(body: Term) -> Term:
    return make("integrable", fn(w, body))


def mean(body: Term) -> Term:
    return make("mean", fn(w, body))


def by_domination(P: Argument, body: Term, bound: Term, *cases: Term) -> Lemma:
    """The body is integrable, since its size is everywhere at most the bound, which is known to be."""
    each = P.show(absolute(body) <= bound, cases=cases).theorem
    return P.keep(cited(place_of(P), law("integrable-dominated"), each, p=fn(w, body), q=fn(w, bound)))


@ENTRIES.state("library/integrable/indicator", "Integrability", "the indicator of an event is integrable")
def indicator_integrable(P: Argument) -> None:
    """for all type 'O; event A
    integrable(ind(A))
    """
    (A,) = named(P, "A")
    by_domination(P, indicator(A(w)), ONE, A(w))


@ENTRIES.state("library/mean/constant", "Mean", "that of a constant, on any space", eq(mean(var("a")), var("a")))
def constant(P: Argument) -> None:
    transfer(P)


@ENTRIES.state("library/mean/linear", "Linearity", "of the mean, on any space")
def linear(P: Argument) -> None:
    """for all type 'O; real a, b; random X, Y
    given integrable(X)
    given integrable(Y)
    E(a*X + b*Y) = a*E(X) + b*E(Y)
    """
    transfer(P)


@ENTRIES.state(
    "library/surely/finite",
    "Almost surely",
    "on a finite space, an event of probability 1 holds at each outcome of positive weight",
    _A(o),
    [dist(mu), eq(MU.E(indicator(_A(o))), 1), possible],
)
def surely_finite(P: Argument) -> None:
    missed = fn(v, mu(v) * (1 - indicator(_A(v))))
    P.show(ZERO <= missed(v))
    P.calc(missed(o)).le(total(v, missed(v)), by=term_below_sum(f=missed)).eq(1 - MU.E(indicator(_A(o)))).eq(0)
    with P.assuming(negation(_A(o))):
        P.calc(mu(o)).eq(missed(o), cases=[_A(o)]).le(0)
    P.show(_A(o), cases=[_A(o)])


@ENTRIES.state("library/surely/implied", "Almost surely", "what almost surely follows from a certain event is certain")
def implied(P: Argument) -> None:
    """for all type 'O; event A, B
    given A almost surely
    given (A => B) almost surely
    B almost surely
    """
    transfer(P)


@ENTRIES.state("library/surely/guarded", "Almost surely", "a condition that is not random may go into the event")
def guarded(P: Argument) -> None:
    """for all type 'O; Boolean b; event A
    given b => A almost surely
    (b => A) almost surely
    """
    b, A = named(P, "b", "A")
    with P.assuming(b):
        P.show("A almost surely")
        transfer(P)
    with P.assuming(negation(b)):
        always = P.show(eq(indicator(implies(b, A(w))), 1), cases=[b])
        P.show(P.claim.conclusion, by=[always, constant])
    P.show(P.claim.conclusion, cases=[b])


@ENTRIES.state("library/mean/monotone", "Monotonicity", "the mean keeps an order that holds almost surely")
def monotone(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(X)
    given integrable(Y)
    given X <= Y almost surely
    E(X) <= E(Y)
    """
    transfer(P)


@ENTRIES.state("library/integrable/dominated", "Integrability", "it follows from an almost sure integrable bound")
def dominated(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(Y)
    given abs(X) <= Y almost surely
    integrable(X)
    """
    X, Y = named(P, "X", "Y")
    k, size = var("k"), absolute(X(w))
    cut = make("min", size, k)
    with P.assuming(ZERO <= k):
        by_domination(P, cut, k)
        transfer(P, mean(cut) <= mean(Y(w)))
    settle(P, make("measurable", fn(w, size)))
    P.show(ZERO <= size)
    P.apply(law("mean-limit")(p=fn(w, size), x=mean(Y(w))))
    by_domination(P, X(w), size)


@ENTRIES.state("library/mean/congruent", "Mean", "quantities that are almost surely equal have the same mean")
def congruent(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(X)
    given X = Y almost surely
    integrable(Y) and E(X) = E(Y)
    """
    X, Y = named(P, "X", "Y")
    transfer(P, "abs(Y - X) <= 0 almost surely")
    P.keep(cited(place_of(P), dominated, X=fn(w, Y(w) - X(w)), Y=fn(w, 0)))
    P.show(integrable(Y(w)), by=P.apply(law("integrable-linear")(p=X, q=fn(w, Y(w) - X(w)), x=1, y=1)))
    P.show(P.claim.conclusion, by=transfer(P, "E(X) = E(Y)"))


@twins(ENTRIES, "library/mean/vanishing", "Mean", "a nonnegative quantity of mean 0 is almost surely 0")
def vanishing(P: Argument) -> None:
    """for all type 'O; random X
    given integrable(X)
    given X >= 0 almost surely
    given E(X) <= 0
    X = 0 almost surely
    """
    (X,) = named(P, "X")
    with P.assuming(ZERO < mu(v)):
        P.apply(surely_finite(A=fn(o, ZERO <= X(o)), o=v))
    P.show(ZERO <= mu(v) * X(v), cases=[ZERO < mu(v)])
    with P.assuming(possible):
        none = P.calc(mu(o) * X(o)).le(MU.E(X(o)), by=term_below_sum(f=fn(v, mu(v) * X(v)))).le(0)
        P.show(eq(X(o), 0), by=[none, P.show(ZERO <= X(o))])
    settle(P, P.claim.conclusion)


@twins(ENTRIES, "library/mean/above", "Mean", "a quantity that is above a number has its mean above it")
def above(P: Argument) -> None:
    """for all type 'O; real a; random X
    given integrable(X)
    given a < X almost surely
    a < E(X)
    """
    X, a = named(P, "X", "a")
    with P.assuming(MU.E(X(o)) <= a):
        settle(P, "0 <= X - a almost surely")
        P.calc(MU.E(X(o) - a)).eq(MU.E(X(o)) - a).le(0)
        P.apply(vanishing.finite(mu=mu, X=fn(o, X(o) - a)))
        with P.assuming(possible):
            facts = [P.apply(surely_finite(A=fn(o, event), o=o)) for event in (a < X(o), eq(X(o) - a, 0))]
            P.show(ONE <= 0, by=facts)
        P.show(P.claim.conclusion, by=P.calc(1).le(MU.E(0), by=mean_above).eq(0))
    P.show(P.claim.conclusion, cases=[MU.E(X(o)) <= a])


@twins(ENTRIES, "library/mean/below", "Mean", "a quantity that is below a number has its mean below it")
def below(P: Argument) -> None:
    """for all type 'O; real a; random X
    given integrable(X)
    given X < a almost surely
    E(X) < a
    """
    X, a = named(P, "X", "a")
    settle(P, "-a < -X almost surely")
    P.show(P.claim.conclusion, by=P.apply(above.finite(mu=mu, X=fn(o, -X(o)), a=-a)))
