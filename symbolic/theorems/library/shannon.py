"""Shannon's inequalities for any random things, in the form in which a linear program joins them."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies
from symbolic.language.functions import indicator, log
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, E, G, I, Pr, X, Y, given, mu, o, pairing, v, x
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.entropy import (
    U,
    chance,
    conditional,
    conditional_as_entropy,
    determined,
    entropy,
    information_as_entropy,
)
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(uses=[])
XY, XG, YG = pairing(X, Y), pairing(X, G), pairing(Y, G)
HERE = given(mu, G, G(o))


def H(variable: Term, weight: Term = mu) -> Term:
    """As the language writes an entropy."""
    return I(weight, variable, variable)


def surely_determines(first: Term, second: Term) -> Term:
    """The second is a function of the first, on the outcomes of positive weight."""
    return forall(o, forall(v, implies(possible, ZERO < mu(v), eq(first(o), first(v)), eq(second(o), second(v)))))


@ENTRIES.state(
    "library/entropy/surprise", "Entropy", "it is the mean surprise", eq(H(X), -MU.E(log(chance(X)))), [dist(mu)]
)
def as_surprise(P: Argument) -> None:
    twice = P.show(eq(entropy(mu, pairing(X, X)), entropy(mu, X)), unfold=[entropy, Pr])
    P.calc(H(X)).eq(entropy(mu, X), by=[information_as_entropy, twice]).eq(P.claim.conclusion.args[1], unfold=entropy)


@ENTRIES.state("library/entropy/constant", "Entropy", "a constant has none", eq(H(fn(o, x)), 0), [dist(mu)])
def of_constant(P: Argument) -> None:
    sure = P.show(eq(Pr(mu, fn(o, x), x), 1), unfold=Pr)
    P.calc(H(fn(o, x))).eq(-MU.E(log(chance(fn(o, x)))), by=as_surprise).eq(-MU.E(log(ZERO + 1)), by=sure).eq(0)


@ENTRIES.state(
    "library/entropy/of-function",
    "Entropy",
    "what is almost surely a function of a variable has no more",
    H(Y) <= H(X),
    [dist(mu), surely_determines(X, Y)],
)
def of_function(P: Argument) -> None:
    same = P.given(surely_determines(X, Y), "o", "v")
    with P.assuming(possible):
        with P.assuming(ZERO < mu(v)):
            each = P.show(
                indicator(eq(X(v), X(o))) <= indicator(eq(Y(v), Y(o))), by=same(o=v, v=o), cases=[eq(X(v), X(o))]
            )
        likelier = P.show(chance(X) <= chance(Y), by=each, unfold=Pr)
    logs = P.show(MU.E(log(chance(X))) <= MU.E(log(chance(Y))), by=likelier)
    P.show(P.claim.conclusion, by=[logs, as_surprise])


def _same(P: Argument, variable: Term) -> Lemma:
    return P.show(eq(H(variable), entropy(mu, variable)), by=as_surprise, unfold=entropy)


@ENTRIES.state(
    "library/entropy/information",
    "Mutual information",
    "it is what two entropies exceed the joint entropy by",
    eq(I(mu, X, Y), H(X) + H(Y) - H(XY)),
    [dist(mu)],
)
def information(P: Argument) -> None:
    P.show(P.claim.conclusion, by=[information_as_entropy(mu=mu, X=X, Y=Y), *(_same(P, part) for part in (X, Y, XY))])


@ENTRIES.state(
    "library/entropy/conditional-information",
    "Conditional mutual information",
    "in terms of joint entropies",
    eq(conditional(X, Y, G), H(XG) + H(YG) - H(pairing(XY, G)) - H(G)),
    [dist(mu)],
)
def conditional_information(P: Argument) -> None:
    same = [_same(P, part) for part in (XG, YG, pairing(XY, G), G)]
    P.show(P.claim.conclusion, by=[conditional_as_entropy(mu=mu, X=X, Y=Y, G=G), *same])


@ENTRIES.state(
    "library/entropy/conditional",
    "Chain rule",
    "the conditional entropy is a difference of joint entropies",
    eq(conditional(X, X, G), H(XG) - H(G)),
    [dist(mu)],
)
def conditional_entropy(P: Argument) -> None:
    twice = P.show(eq(H(pairing(pairing(X, X), G)), H(XG)), unfold=[I, "KL", Pr])
    P.show(P.claim.conclusion, by=[conditional_information(mu=mu, X=X, Y=X, G=G), twice])


UG = pairing(U, G)
WITHIN = E(HERE, fn(v, I(given(HERE, U, U(v)), X, Y)))


@ENTRIES.state(
    "library/entropy/conditioned-twice",
    "Conditional mutual information",
    "conditioning on one variable and then on another is conditioning on both",
    eq(MU.E(WITHIN), conditional(X, Y, UG)),
    [dist(mu)],
)
def conditioned_twice(P: Argument) -> None:
    parts = [pairing(X, U), pairing(Y, U), pairing(XY, U), U]
    a, b, c, d = (H(part, HERE) for part in parts)
    rules = [conditional_entropy(mu=mu, X=part, G=G) for part in parts]
    regrouped = [
        P.show(eq(H(pairing(pairing(part, U), G)), H(pairing(part, UG))), unfold=[I, "KL", Pr]) for part in (X, Y, XY)
    ]
    (
        P.calc(MU.E(WITHIN))
        .eq(MU.E(a + b - c - d), by=conditional_information)
        .eq(conditional(X, Y, UG), by=[*rules, *regrouped, conditional_information(mu=mu, X=X, Y=Y, G=UG)])
    )


@ENTRIES.state(
    "library/entropy/submodular",
    "Submodularity of entropy",
    "G is almost surely known from X and from Y, and U from both together",
    H(U) + H(G) <= H(X) + H(Y),
    [dist(mu), surely_determines(X, G), surely_determines(Y, G), surely_determines(XY, U)],
)
def submodular(P: Argument) -> None:
    signed = P.calc(0).le(conditional(X, Y, G)).eq(H(XG) + H(YG) - H(pairing(XY, G)) - H(G), by=conditional_information)
    smaller = []
    for first, second, premise in zip((X, Y, pairing(XY, G)), (XG, YG, U), P.claim.hypotheses[1:], strict=True):
        with P.assuming(possible, ZERO < mu(v)):
            determined(P, first, second, P.given(premise), at=(o, v))
        smaller.append(P.apply(of_function(mu=mu, X=first, Y=second)))
    P.show(P.claim.conclusion, by=[signed, *smaller])
