"""Conditional independence: a condition that adds nothing may be dropped, and the semi-graphoid rules."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, var
from symbolic.language.functions import indicator, pair
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E, G, Pr, X, Y, f, given, mu, o, pairing, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditional_means import K, at, mean_given, on_support, twice, w
from symbolic.theorems.library.entropy import U, determines
from symbolic.theorems.library.independent_things import (
    V,
    apart,
    by_iterated_means,
    criterion,
    functions,
    indep,
    no_condition,
    show_determines,
    split,
    test_function,
)
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(uses=[])


def indep_given(first: Term, second: Term, known: Term) -> Term:
    return forall(o, implies(possible, indep(first, second, at(known))))


@ENTRIES.state(
    "library/conditioning/own-outcome",
    "Conditioning",
    "on the value at a possible outcome, it keeps that outcome",
    ZERO < at(G)(o),
    [dist(mu), possible],
)
def own_outcome(P: Argument) -> None:
    P.calc(0).lt(mu(o) / Pr(mu, G, G(o))).eq(at(G)(o), unfold=given)


@ENTRIES.state(
    "library/independence/given-functions",
    "Conditional independence",
    "it passes to functions of the two things and the condition",
    indep(U, V, at(G)),
    [dist(mu), possible, indep(X, Y, at(G)), determines(pairing(X, G), U), determines(pairing(Y, G), V)],
)
def given_functions(P: Argument) -> None:
    first, second = pairing(X, G), pairing(Y, G)
    test, here = test_function(first, second), at(G)

    def body(a: Term, b: Term, c: Term, d: Term) -> Term:
        return test(pair(pair(X(a), G(c)), pair(Y(b), G(d))))

    with P.assuming(ZERO < here(w)):
        constant = P.show(eq(G(w), G(o)), by=on_support(P, G))
    chain = P.calc(E(here, fn(w, body(w, w, w, w)))).eq(E(here, fn(w, body(w, w, o, o))), by=constant)
    chain.eq(
        apart(body(w, v, o, o), here), by=P.apply(split(X, Y, test(pair(pair(x, G(o)), pair(y, G(o)))), x, y, here))
    )
    with P.assuming(ZERO < here(w)), P.assuming(ZERO < here(v)):
        ends = [P.show(eq(G(each), G(o)), by=constant) for each in (w, v)]
        back = P.show(eq(body(w, v, o, o), body(w, v, w, v)), by=ends)
    chain.eq(apart(body(w, v, w, v), here), by=back)
    by_iterated_means(P, first, second, chain, here)
    P.apply(functions(mu=here, X=first, Y=second, U=U, V=V))


@ENTRIES.state(
    "library/independence/given-condition",
    "Conditional mean",
    "a finer condition that is conditionally independent of the quantity gives the same one",
    eq(mean_given(K, f(w)), mean_given(G, f(w))),
    [dist(mu), possible, indep(f, K, at(G)), determines(K, G)],
)
def dropped(P: Argument) -> None:
    P.apply(own_outcome(mu=mu, G=G, o=o))
    both = P.apply(twice(mu=mu, G=G, K=K, o=o, v=o))
    chain = P.calc(mean_given(K, f(w))).eq(E(given(at(G), K, K(o)), f), by=both)
    chain.eq(mean_given(G, f(w)), by=P.apply(no_condition(mu=at(G), Y=K, f=f, o=o)))


def _unmoved(P: Argument, thing: Term, fact: tuple[Term, Term, Term], finer: Term) -> Lemma:
    """At a possible `v`, the finer condition leaves the thing with the law that it has given the fact's condition."""
    first, second, known = fact
    value = var("x", thing.type.parts[1])
    flag = fn(w, indicator(eq(thing(w), value)))
    show_determines(P, pairing(first, known), flag)
    show_determines(P, pairing(second, known), finer)
    show_determines(P, finer, known)
    P.apply(given_functions(mu=mu, o=v, G=known, X=first, Y=second, U=flag, V=finer))
    means = P.apply(dropped(mu=mu, o=v, K=finer, G=known, f=flag))
    return P.show(eq(Pr(at(finer, v), thing, value), Pr(at(known, v), thing, value)), by=means, unfold=Pr)


def _by_criterion(P: Argument, second: Term, known: Term, steps: list[tuple[tuple[Term, Term, Term], Term]]) -> None:
    """X is independent of `second` given `known`, if the steps show that the one adds nothing to the other."""
    finer = pairing(second, known)
    show_determines(P, finer, known)
    with P.assuming(ZERO < at(known)(v)):
        support = on_support(P, known, v)
        laws = [_unmoved(P, X, *step) for step in steps]
        here = P.show(eq(at(known, v), at(known)), by=P.show(eq(known(v), known(o)), by=support))
        both = P.apply(twice(mu=mu, G=known, K=finer, o=o, v=v))
        chain = P.calc(Pr(given(at(known), finer, finer(v)), X, x)).eq(Pr(at(finer, v), X, x), by=both)
        chain.eq(Pr(at(known, v), X, x), by=laws).eq(Pr(at(known), X, x), by=here)
    P.apply(criterion(mu=at(known), X=X, Y=finer))
    show_determines(P, finer, second)
    P.apply(functions(mu=at(known), X=X, Y=finer, U=X, V=second))


@ENTRIES.state(
    "library/independence/weak-union",
    "Weak union",
    "a part of one of two conditionally independent things may join the condition",
    indep(X, Y, at(pairing(V, G))),
    [dist(mu), possible, indep_given(X, pairing(Y, V), G)],
)
def weak_union(P: Argument) -> None:
    fact, known = (X, pairing(Y, V), G), pairing(V, G)
    _by_criterion(P, Y, known, [(fact, pairing(Y, known)), (fact, known)])


@ENTRIES.state(
    "library/independence/contraction",
    "Contraction",
    "what is conditionally independent of one thing, and given that of another, is so of both",
    indep(X, pairing(Y, V), at(G)),
    [dist(mu), possible, indep_given(X, V, G), indep_given(X, Y, pairing(V, G))],
)
def contraction(P: Argument) -> None:
    between = pairing(V, G)
    _by_criterion(P, pairing(Y, V), G, [((X, Y, between), pairing(pairing(Y, V), G)), ((X, V, G), between)])
