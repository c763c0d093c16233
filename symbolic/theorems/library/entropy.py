"""Entropy, and that it is submodular. The laws of information are linear consequences of these."""

from collections.abc import Sequence

from symbolic.kernel.reduction import Reducer
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Definition, Term, eq, fn, forall, fresh, implies, var
from symbolic.kernel.types import Type, arrow
from symbolic.language.functions import indicator, log
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import KL, MU, VG, E, G, I, O, Pr, X, Y, given, mu, o, pairing, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import tower_pulled

ENTRIES = Theorems()
U = var("U", arrow(O, Type("'U")))
"""A fourth random variable."""


def chance(variable: Term) -> Term:
    """The probability of the value that a variable has at `o`."""
    return Pr(mu, variable, variable(o))


entropy = Definition("Ent", (mu, X), -MU.E(log(chance(X))))


def determines(first: Term, second: Term) -> Term:
    """The second random variable is a function of the first."""
    a, b = (fresh(name, first.type.parts[0], [first, second]) for name in "ov")
    return forall(a, forall(b, implies(eq(first(a), first(b)), eq(second(a), second(b)))))


def determined(P: Argument, first: Term, second: Term, *by: Lemma, at: Sequence[Term] = ()) -> Lemma:
    """Show `determines(first, second)` by taking equations between tuples apart, at two outcomes."""
    a, b = at or (var(name, first.type.parts[0]) for name in ("left", "right"))
    premise, goal, apart = eq(first(a), first(b)), eq(second(a), second(b)), Reducer(())
    with P.assuming(premise) as same:
        parts = Lemma(algebra(apart(premise), same.theorem))
        P.know(parts)
        return P.show(goal, by=Lemma(algebra(goal, P.show(apart(goal), by=[parts, *by]).theorem)))


def conditional(first: Term, second: Term, known: Term) -> Term:
    """The conditional information under `mu`."""
    return MU.E(I(given(mu, known, known(o)), first, second))


def _h(variable: Term) -> Term:
    return entropy(mu, variable)


@ENTRIES.state(
    "library/entropy-processing",
    "Entropy",
    "a function of a variable has no more",
    _h(Y) <= _h(X),
    [dist(mu), determines(X, Y)],
)
def entropy_processing(P: Argument) -> None:
    same = P.given(determines(X, Y), "o", "v")
    each = P.show(indicator(eq(X(v), X(o))) <= indicator(eq(Y(v), Y(o))), by=same(o=v, v=o), cases=[eq(X(v), X(o))])
    likelier = P.show(chance(X) <= chance(Y), by=each, unfold=Pr)
    P.show(_h(Y) <= _h(X), by=P.show(MU.E(log(chance(X))) <= MU.E(log(chance(Y))), by=likelier), unfold=entropy)


_XY = pairing(X, Y)


@ENTRIES.state(
    "library/information-as-entropy",
    "Information",
    "in terms of entropy",
    eq(I(mu, X, Y), _h(X) + _h(Y) - _h(_XY)),
    [dist(mu)],
)
def information_as_entropy(P: Argument) -> None:
    (
        P.calc(I(mu, X, Y))
        .eq(MU.E(log(chance(_XY) / (chance(X) * chance(Y)))), unfold=[I, KL])
        .eq(MU.E(log(chance(_XY)) - log(chance(X)) - log(chance(Y))))
        .eq(_h(X) + _h(Y) - _h(_XY), unfold=entropy)
    )


_XG, _YG, _here = pairing(X, G), pairing(Y, G), given(mu, G, G(o))


@ENTRIES.state(
    "library/entropy-chain-rule", "Entropy", "the chain rule", eq(MU.E(entropy(_here, X)), _h(_XG) - _h(G)), [dist(mu)]
)
def entropy_chain_rule(P: Argument) -> None:
    value = var("x", VG)
    surprise = fn(value, fn(v, log(Pr(given(mu, G, value), X, X(v)))))
    logs = (
        P.calc(MU.E(E(_here, surprise(G(o)))))
        .eq(MU.E(surprise(G(o), o)), by=tower_pulled(mu=mu, G=G, F=surprise))
        .eq(MU.E(log(chance(_XG) / chance(G))), unfold=[Pr, given])
        .eq(MU.E(log(chance(_XG)) - log(chance(G))))
    )
    P.show(P.claim.conclusion, by=logs, unfold=entropy)


_four = _h(_XG) + _h(_YG) - _h(pairing(_XY, G)) - _h(G)


@ENTRIES.state(
    "library/conditional-information-as-entropy",
    "Conditional information",
    "in terms of entropy",
    eq(conditional(X, Y, G), _four),
    [dist(mu)],
)
def conditional_as_entropy(P: Argument) -> None:
    (
        P.calc(conditional(X, Y, G))
        .eq(MU.E(entropy(_here, X) + entropy(_here, Y) - entropy(_here, _XY)), by=information_as_entropy)
        .eq(_four, by=[entropy_chain_rule(mu=mu, X=part, G=G) for part in (X, Y, _XY)])
    )


_nested = (determines(X, G), determines(Y, G), determines(_XY, U))


@ENTRIES.state(
    "library/entropy-submodular",
    "Entropy",
    "it is submodular: G is known from X and from Y, and U from both together",
    _h(U) + _h(G) <= _h(X) + _h(Y),
    [dist(mu), *_nested],
)
def entropy_submodular(P: Argument) -> None:
    signed = P.calc(0).le(conditional(X, Y, G)).eq(_four, by=conditional_as_entropy)
    smaller = [
        P.apply(entropy_processing(mu=mu, X=first, Y=second), by=determined(P, first, second, P.given(premise)))
        for first, second, premise in zip((X, Y, pairing(_XY, G)), (_XG, _YG, U), _nested, strict=True)
    ]
    P.show(P.claim.conclusion, by=[signed, *smaller])
