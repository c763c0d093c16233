"""Two independent things: their means split, and so do those of their functions."""

from symbolic.kernel.logic import unfold
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, eq, fn, forall, fresh, implies, make, var
from symbolic.kernel.types import REAL, Type, arrow, product
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import fst, indicator, pair, snd
from symbolic.language.probability import dist
from symbolic.provers.moves.topics.determination import determination
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import (
    MU,
    VX,
    VY,
    E,
    O,
    Pr,
    X,
    Y,
    f,
    g,
    given,
    independent,
    mu,
    o,
    pairing,
    v,
    x,
    y,
)
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditional_means import at, mean_given, w
from symbolic.theorems.library.conditioning import tower_pulled
from symbolic.theorems.library.entropy import U, determines
from symbolic.theorems.library.equal_laws import (
    by_masses,
    coupled,
    law_under,
    mean_under,
    product_means,
    restated,
    same,
    same_means,
)
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(uses=[])
V, W = var("V", arrow(O, Type("'V"))), var("W", arrow(O, Type("'W")))
_h, _two = var("h", arrow(product(VX, VY), REAL)), var("u", product(O, O))


def indep(first: Term, second: Term, weight: Term = mu) -> Term:
    return WORDS["finite_indep"](mean_under(weight), first, second)


def apart(body: Term, weight: Term = mu) -> Term:
    """The mean over `v`, and then over `w`."""
    return E(weight, fn(w, E(weight, fn(v, body))))


def show_determines(P: Argument, known: Term, thing: Term) -> Lemma:
    return P.keep(determination(place_of(P, known, thing), known, thing))


def test_function(first: Term, second: Term) -> Term:
    """Any function of the two."""
    return var("test", arrow(product(first.type.parts[1], second.type.parts[1]), REAL))


def by_iterated_means(P: Argument, first: Term, second: Term, split: Lemma, weight: Term = mu) -> Lemma:
    """That the two are independent, if the mean of their `test_function` is the iterated one."""
    test, point = test_function(first, second), fresh("x", pairing(first, second).type.parts[1], [first, second])
    mass = fn(point, Pr(weight, pairing(first, second), point))
    mass_apart = fn(point, apart(indicator(eq(pair(first(w), second(v)), point)), weight))
    tested = P.apply(split(**{test.data: fn(point, mass(point) - mass_apart(point))}))
    return restated(P, indep(first, second, weight), tested, "finite_indep")


@ENTRIES.state(
    "library/independence/iterated",
    "Fubini's theorem",
    "the mean of a function of two independent things is the iterated mean",
    eq(MU.E(_h(pair(X(o), Y(o)))), apart(_h(pair(X(w), Y(v))))),
    [indep(X, Y)],
)
def iterated(P: Argument) -> None:
    restated(P, unfold(indep(X, Y)).conclusion.args[1], P.given(indep(X, Y)), "finite_indep")
    P.apply(product_means(mu=mu, X=pairing(X, Y), nu=mu, Y=X, xi=mu, Z=Y, h=_h))


def split(first: Term, second: Term, body: Term, a: Term, b: Term, weight: Term = mu) -> Lemma:
    """`iterated`, for a body in which the variables a and b stand for the values of the two."""
    both = fresh("u", product(a.type, b.type), [body])
    return iterated(mu=weight, X=first, Y=second, h=fn(both, fn(a, fn(b, body))(fst(both), snd(both))))


_F = var("F", arrow(O, O, REAL))
_AGREE = implies(eq(pair(X(o), Y(o)), pair(X(w), Y(v))), eq(f(o), _F(w, v)))


@ENTRIES.state(
    "library/independence/freezing",
    "Freezing",
    "one of two independent things may be held fixed while the mean is taken over the other",
    eq(E(mu, f), apart(_F(w, v))),
    [dist(mu), indep(X, Y), forall(o, forall(w, forall(v, _AGREE)))],
)
def freezing(P: Argument) -> None:
    both, drawn = independent(mu, mu), fn(_two, pair(X(fst(_two)), Y(snd(_two))))
    restated(
        P, same(law_under(mu, pairing(X, Y)), law_under(both, drawn)), P.given(indep(X, Y)), "finite_indep", "joint"
    )
    found = coupled(mu=mu, nu=both, X=pairing(X, Y), Y=drawn, f=f, g=fn(_two, _F(fst(_two), snd(_two))))
    P.show(P.claim.conclusion, by=P.apply(found), unfold="joint")


@ENTRIES.state(
    "library/independence/symmetric", "Independence", "it is symmetric", indep(Y, X), [dist(mu), indep(X, Y)]
)
def symmetric(P: Argument) -> None:
    test = test_function(Y, X)
    means = P.apply(split(X, Y, test(pair(y, x)), x, y))
    by_iterated_means(P, Y, X, means)


@ENTRIES.state(
    "library/independence/functions",
    "Independence",
    "functions of independent things are independent",
    indep(U, V),
    [dist(mu), indep(X, Y), determines(X, U), determines(Y, V)],
)
def functions(P: Argument) -> None:
    test = test_function(U, V)
    with P.assuming(_AGREE.args[0]) as both:
        P.show(eq(X(o), X(w)), by=P.keep(algebra(make("and", eq(X(o), X(w)), eq(Y(o), Y(v))), both.theorem)))
        first, second = (
            P.show(eq(U(o), U(w)), by=P.given(determines(X, U))),
            P.show(eq(V(o), V(v)), by=P.given(determines(Y, V))),
        )
        P.show(eq(test(pair(U(o), V(o))), test(pair(U(w), V(v)))), by=[first, second])
    frozen = freezing(mu=mu, X=X, Y=Y, f=fn(o, test(pair(U(o), V(o)))), F=fn(w, fn(v, test(pair(U(w), V(v))))))
    by_iterated_means(P, U, V, P.apply(frozen))


@ENTRIES.state(
    "library/independence/constant",
    "Independence",
    "a constant is independent of everything",
    indep(X, fn(o, y)),
    [dist(mu)],
)
def constant(P: Argument) -> None:
    test = test_function(X, Y)
    by_iterated_means(P, X, fn(o, y), P.show(eq(MU.E(test(pair(X(o), y))), apart(test(pair(X(w), y))))))


@ENTRIES.state(
    "library/independence/product",
    "Independence",
    "the mean of a product is the product of the means",
    eq(MU.E(f(o) * g(o)), E(mu, f) * E(mu, g)),
    [dist(mu), indep(f, g)],
)
def product_of_two(P: Argument) -> None:
    a, b = var("a"), var("b")
    P.show(P.claim.conclusion, by=P.apply(split(f, g, a * b, a, b)))


@ENTRIES.state(
    "library/independence/condition",
    "Conditional mean",
    "given something independent, it is the mean",
    eq(mean_given(Y, f(w)), E(mu, f)),
    [dist(mu), possible, indep(f, Y)],
)
def no_condition(P: Argument) -> None:
    a, chance = var("a"), Pr(mu, Y, Y(o))
    means = P.apply(split(f, Y, a * indicator(eq(y, Y(o))), a, y))
    chain = P.calc(mean_given(Y, f(w))).eq(E(mu, fn(w, f(w) * indicator(eq(Y(w), Y(o))))) / chance, unfold=given)
    chain.rewrite(means).eq(E(mu, f) * chance / chance, unfold=Pr).eq(E(mu, f))


_UNMOVED = forall(o, implies(possible, forall(x, eq(Pr(at(Y), X, x), Pr(mu, X, x)))))


@ENTRIES.state(
    "library/independence/criterion",
    "Independence",
    "it is enough that conditioning on one leaves the law of the other as it is",
    indep(X, Y),
    [dist(mu), _UNMOVED],
)
def criterion(P: Argument) -> None:
    test = test_function(X, Y)
    with P.assuming(possible):
        P.apply(by_masses(mu=at(Y), X=X, nu=mu, Y=X))
        each = P.apply(same_means(mu=at(Y), X=X, nu=mu, Y=X, h=fn(x, test(pair(x, Y(o))))))
    towered = tower_pulled(mu=mu, G=Y, F=fn(y, fn(w, test(pair(X(w), y)))))
    chain = P.calc(MU.E(test(pair(X(o), Y(o))))).eq(MU.E(mean_given(Y, test(pair(X(w), Y(o))))), by=towered)
    chain.eq(MU.E(E(mu, fn(w, test(pair(X(w), Y(o)))))), by=each)
    by_iterated_means(P, X, Y, chain)


@ENTRIES.state(
    "library/independence/regrouped",
    "Independence",
    "three things that are independent in turn may be grouped otherwise",
    indep(X, pairing(Y, W)),
    [dist(mu), indep(X, Y), indep(pairing(X, Y), W)],
)
def regrouped(P: Argument) -> None:
    test, z, xy = test_function(X, pairing(Y, W)), var("z", W.type.parts[1]), var("t", product(VX, VY))
    show_determines(P, pairing(X, Y), Y)
    P.apply(functions(mu=mu, X=pairing(X, Y), Y=W, U=Y, V=W))
    last = P.apply(split(pairing(X, Y), W, test(pair(fst(xy), pair(snd(xy), z))), xy, z))
    first = P.apply(split(X, Y, MU.E(test(pair(x, pair(y, W(o))))), x, y))
    inner = P.apply(split(Y, W, MU.E(test(pair(X(o), pair(y, z)))), y, z))
    whole = eq(MU.E(test(pair(X(o), pair(Y(o), W(o))))), apart(test(pair(X(w), pair(Y(v), W(v))))))
    by_iterated_means(P, X, pairing(Y, W), P.show(whole, by=[each(test=test) for each in (last, first, inner)]))
