"""The binary relative entropy of the two expected risks is at most the information in one example, on average."""

from functools import reduce

from symbolic.kernel.terms import Term, conjunction, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow, product
from symbolic.language.functions import between, fst, kl, snd
from symbolic.language.probability import (
    LAWS,
    STANDARD,
    Q,
    average,
    dist,
    empirical_risk,
    i,
    kl_conditions,
    loss,
    loss_in,
    n,
    p,
    risk,
    w,
)
from symbolic.provers.moves.topics.divergences.offers import as_written, offers, rewritten
from symbolic.provers.moves.topics.divergences.reading import divergence
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, A, B, E, I, O, mu, o, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import kl_means
from symbolic.theorems.library.marginals import example_law

ENTRIES = Theorems(uses=[])
X, Y, F = var("X", arrow(O, A)), var("Y", arrow(O, B)), var("F", arrow(A, B, REAL))
x, y = var("x", A), var("y", B)
_together, _apart = MU.E(F(X(o), Y(o))), MU.E(E(mu, fn(v, F(X(o), Y(v)))))


def below_information(P: Argument, information: Term, function: Term) -> list[Lemma]:
    """The relative entropy of the function's joint and decoupled means has a value, and is at most the information."""
    place, own = place_of(P), divergence(information)
    assert own is not None
    both = var("u", product(*(side.type.parts[1] for side in information.args[1:])))
    found = offers(place, "kl-of-means", P=own.laws[0], Q=own.laws[1], f=fn(both, function(fst(both), snd(both))))
    return [P.keep(as_written(place, offer, [own]).prove()) for offer in found]


@ENTRIES.state(
    "library/laws/kl-below-information",
    "Data processing",
    "the information bounds the relative entropy of the joint and the decoupled mean of a function in [0, 1]",
    conjunction([*kl_conditions(_together, _apart)[-2:], kl(_together, _apart) <= I(mu, X, Y)]),
    [dist(mu), forall(x, forall(y, between(0, F(x, y), 1)))],
)
def kl_below_information(P: Argument) -> None:
    below_information(P, I(mu, X, Y), F)


_X = STANDARD
_PROBLEM, _one, _told = (*LAWS, loss_in(0, 1)), _X.E(loss(_X.W, _X.S(i))), _X.I(_X.W, _X.S(i))
_fitted, _true = _X.E(_X.r), _X.E(_X.R)


@ENTRIES.state(
    "library/laws/kl-of-one-example",
    "Individual-sample kl bound",
    "the loss on one example and the population risk, by what the hypothesis tells about that example",
    conjunction([*kl_conditions(_one, _true)[-2:], kl(_one, _true) <= _told]),
    _PROBLEM,
    role="estimate",
)
def kl_of_one_example(P: Argument) -> None:
    general = P.apply(kl_below_information(mu=_X.weight, X=_X.function(_X.W), Y=_X.function(_X.S(i)), F=loss))
    other = var("v", _X.outcome.type)
    fresh = P.calc(_X.E(loss(w, _X.S(i)))).eq(E(p, loss(w)), by=example_law).eq(risk(p, loss, w), unfold=risk)
    same = P.show(eq(_X.E(E(_X.weight, fn(other, loss(_X.W, fst(other)(i))))), _true), by=fresh)
    P.keep(rewritten(general.theorem, same.theorem))


@ENTRIES.state(
    "library/laws/kl-of-risks",
    "Individual-sample kl bound",
    "the two expected risks, by what the hypothesis tells about each example",
    conjunction([*kl_conditions(_fitted, _true)[-2:], kl(_fitted, _true) <= average(i, _told)]),
    _PROBLEM,
    role="estimate",
)
def kl_of_risks(P: Argument) -> None:
    uniform, each = fn(i, 1 / n), P.apply(kl_of_one_example(p=p, Q=Q, loss=loss, i=i))
    P.show(dist(uniform), unfold=dist)
    P.show(conjunction(kl_conditions(_one, _true)), by=each)
    values = {"mu": uniform, "f": fn(i, _one), "g": fn(i, _true)}
    means = [
        P.show(eq(E(uniform, fn(i, _one)), _fitted), unfold=empirical_risk),
        P.show(eq(E(uniform, fn(i, _true)), _true)),
    ]
    for general in (kl_means.finite_at_means, kl_means.kl_of_means):
        convex = P.keep(reduce(rewritten, (mean.theorem for mean in means), P.apply(general(**values)).theorem))
    chain = P.calc(kl(_fitted, _true)).le(E(uniform, fn(i, kl(_one, _true))), by=convex)
    chain.le(E(uniform, fn(i, _told)), by=each).eq(average(i, _told))
