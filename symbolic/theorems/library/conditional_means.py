"""Conditional means: pulling out what is known, and the tower property."""

from symbolic.kernel.terms import ZERO, Operand, Term, eq, fn, forall, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.language.functions import indicator
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, E, G, O, Pr, f, given, mu, o, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import given_support, tower
from symbolic.theorems.library.entropy import determines
from symbolic.theorems.library.means import possible

ENTRIES = Theorems(uses=[])
K, h, w = var("K", arrow(O, Type("'K"))), var("h", arrow(O, REAL)), var("w", O)


def at(known: Term, outcome: Term = o) -> Term:
    """The weight, given the value at the outcome."""
    return given(mu, known, known(outcome))


def mean_given(known: Term, body: Operand, outcome: Term = o) -> Term:
    """The body has `w` for its own outcome."""
    return E(at(known, outcome), fn(w, body))


def on_support(P: Argument, known: Term, outcome: Term = w) -> Lemma:
    """Where the outcome has a positive weight given the value at `o`, it is possible and has that value."""
    return P.apply(given_support(mu=mu, X=known, x=known(o), o=outcome))


@ENTRIES.state(
    "library/conditioning/pull-out",
    "Pulling out what is known",
    "a factor that the condition determines leaves a conditional mean",
    eq(mean_given(G, h(w) * f(w)), h(o) * mean_given(G, f(w))),
    [dist(mu), possible, determines(G, h)],
)
def pull_out(P: Argument) -> None:
    with P.assuming(ZERO < at(G)(w)):
        on_support(P, G)
        same = P.show(eq(h(w), h(o)), by=P.given(determines(G, h)))
        each = P.show(eq(h(w) * f(w), h(o) * f(w)), by=same)
    P.calc(mean_given(G, h(w) * f(w))).eq(mean_given(G, h(o) * f(w)), by=each).eq(h(o) * mean_given(G, f(w)))


@ENTRIES.state(
    "library/conditioning/known",
    "Pulling out what is known",
    "what the condition determines is its own conditional mean",
    eq(mean_given(G, h(w)), h(o)),
    [dist(mu), possible, determines(G, h)],
)
def known_mean(P: Argument) -> None:
    P.show(P.claim.conclusion, by=P.apply(pull_out(mu=mu, G=G, o=o, h=h, f=fn(w, 1))))


@ENTRIES.state(
    "library/conditioning/equivalent",
    "Conditioning",
    "on either of two things that determine each other, it gives the same weight",
    eq(at(G), at(K)),
    [determines(G, K), determines(K, G)],
)
def equivalent(P: Argument) -> None:
    same = P.show(eq(eq(G(w), G(o)), eq(K(w), K(o))), by=law("equivalent"))
    P.show(eq(at(G), at(K)), by=same, unfold=[given, Pr])


@ENTRIES.state(
    "library/conditioning/constant",
    "Conditioning",
    "on a constant, it changes nothing",
    eq(at(G), mu),
    [dist(mu), forall(v, eq(G(v), G(o)))],
)
def constant(P: Argument) -> None:
    sure = P.show(eq(indicator(eq(G(w), G(o))), 1), by=P.given(forall(v, eq(G(v), G(o)))))
    whole = P.calc(Pr(mu, G, G(o))).eq(MU.E(1), by=sure, unfold=Pr).eq(1)
    P.show(eq(at(G), mu), by=P.show(eq(at(G)(w), mu(w)), by=[sure, whole], unfold=given))


@ENTRIES.state(
    "library/conditioning/twice",
    "Conditioning",
    "on one thing and then on another that determines it, it is conditioning on the second",
    eq(given(at(G), K, K(v)), at(K, v)),
    [dist(mu), possible, ZERO < at(G)(v), determines(K, G)],
)
def twice(P: Argument) -> None:
    on_support(P, G, v)
    coarse, fine = indicator(eq(G(w), G(o))), indicator(eq(K(w), K(v)))
    with P.assuming(eq(K(w), K(v))):
        agree = P.calc(G(w)).eq(G(v), by=P.given(determines(K, G))).eq(G(o))
    within = P.show(eq(coarse * fine, fine), by=agree, cases=[eq(K(w), K(v))])
    share = Pr(mu, K, K(v)) / Pr(mu, G, G(o))
    chance = P.calc(Pr(at(G), K, K(v))).eq(E(mu, fn(w, coarse * fine)) / Pr(mu, G, G(o)), unfold=[given, Pr])
    chance.eq(E(mu, fn(w, fine)) / Pr(mu, G, G(o)), by=within).eq(share, unfold=Pr)
    each = P.calc(given(at(G), K, K(v))(w)).eq(
        mu(w) * (coarse * fine) / Pr(mu, G, G(o)) / Pr(at(G), K, K(v)), unfold=given
    )
    each.rewrite(within, chance).eq(mu(w) * fine / Pr(mu, K, K(v))).eq(at(K, v)(w), unfold=given)
    P.show(P.claim.conclusion, by=each)


@ENTRIES.state(
    "library/conditioning/tower",
    "Tower property",
    "beside a factor that the condition determines, a conditional mean has the same mean",
    eq(MU.E(h(o) * mean_given(K, f(w))), MU.E(h(o) * f(o))),
    [dist(mu), determines(K, h)],
)
def tower_with_factor(P: Argument) -> None:
    with P.assuming(possible):
        each = P.show(
            eq(h(o) * mean_given(K, f(w)), mean_given(K, h(w) * f(w))), by=pull_out(mu=mu, G=K, o=o, h=h, f=f)
        )
    P.calc(P.claim.conclusion.args[0]).eq(MU.E(mean_given(K, h(w) * f(w))), by=each).eq(MU.E(h(o) * f(o)), by=tower)


@ENTRIES.state(
    "library/conditioning/tower-nested",
    "Tower property",
    "the same under a conditional mean, whose condition the inner one determines",
    eq(E(at(G), fn(v, h(v) * mean_given(K, f(w), v))), mean_given(G, h(w) * f(w))),
    [dist(mu), possible, determines(K, G), determines(K, h)],
)
def tower_nested(P: Argument) -> None:
    inner = E(given(at(G), K, K(v)), f)
    with P.assuming(ZERO < at(G)(v)):
        each = P.show(eq(h(v) * mean_given(K, f(w), v), h(v) * inner), by=P.apply(twice(mu=mu, G=G, K=K, o=o, v=v)))
    chain = P.calc(P.claim.conclusion.args[0]).eq(E(at(G), fn(v, h(v) * inner)), by=each)
    chain.eq(P.claim.conclusion.args[1], by=tower_with_factor(mu=at(G), K=K, h=h, f=f))
