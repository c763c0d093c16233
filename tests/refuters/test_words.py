"""Terms that the engines know only by unfolding them, against the kernel's evaluator."""

import random

import pytest
from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.domains import defined
from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.terms import ONE, TRUE, as_term, eq, fn, forall, implies, make, negation, num, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.verdicts import evaluator_at
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import both, choose, either, exp, indicator, log, pair, total
from symbolic.language.probability import SUPERSAMPLE as X
from symbolic.language.probability import (
    empirical_risk,
    i,
    literal,
    loss,
    n,
    number,
    own_variables,
    p,
    position,
    prior,
    restricted,
    risk,
    w,
    z,
)
from symbolic.learning.engines.planner import Planner
from symbolic.learning.kernel_claims import instance_of
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped
from symbolic.refuters.problems.batch import Batch
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.plan import planned
from symbolic.refuters.problems.restrictions import Restrictions

E, W, S, R, r = DEFINITIONS["E"], X.W, X.S, X.R, X.r
Z1, Z2, J1, HALF = S(literal(1)), S(literal(2)), X.J(literal(1)), num(fmpq(1, 2))


def mean(weight):
    f = var("f", arrow(weight.type.parts[0], REAL))
    return fn(f, E(weight, f))


def law(variable, given=None):
    return WORDS["law_of"](mean(X.weight if given is None else X.at(given, given).weight), X.function(variable))


def given_event(x, event):
    return WORDS["conditioned"](mean(X.weight), X.function(event))(X.function(x))


TERMS = {
    "variance": WORDS["variance"](mean(X.weight), X.function(R - r)),
    "conditional variance": X.E(WORDS["variance"](mean(X.at(W, W).weight), X.function(r)) ** 2),
    "covariance": WORDS["covariance"](mean(X.weight), X.function(R), X.function(loss(W, Z1))),
    "given an event": given_event(R / r, r > 0) + given_event(r, J1),
    "given a value": X.at(J1, TRUE).I(W, X.T(literal(1), TRUE)),
    "connectives": X.Pr(either(implies(r > 0, R / r > 1), both(negation(J1), eq(Z1, Z2)))),
    "choice": X.E(choose(r > 0, log(r), 7) + loss(W, choose(R < HALF, Z1, Z2))),
    "choice by position": total(i, choose(number(i) < n, X.I(W, S(position(number(i) + 1))), 5)),
    "total variation": X.E(WORDS["finite_TV"](law(W, S), law(W))),
    "chi-squared": X.E(WORDS["finite_chi2"](law(W, Z1), mean(prior))),
    "hellinger": WORDS["finite_hellinger2"](law(pair(W, Z1)), WORDS["product_law"](law(W), law(Z1))),
    "renyi": X.E(WORDS["finite_renyi"](2, law(W, S), law(W))),
    "divergence of an example": X.E(X.KL(Z1, p, given=W)),
    "divergence of the risk": X.E(WORDS["finite_KL"](law(R, Z1), law(R))),
    "draw from the prior": X.E(E(prior, fn(w, exp(risk(p, loss, w) - empirical_risk(loss, S, w))))),
    "draw from a law": X.E(law(W)(fn(w, empirical_risk(loss, S, w) * R))),
    "draw from the posterior": X.E(law(W, S)(fn(w, (empirical_risk(loss, S, w) - r) ** 2))),
    "fresh example": X.E(E(p, fn(z, (loss(W, z) - r) ** 2))),
    "supremum": X.E(make("sup", fn(w, risk(p, loss, w) - empirical_risk(loss, S, w)), fn(w, TRUE))),
    "infimum": WORDS["infimum"](fn(i, X.I(W, S(i))), fn(i, number(i) > 1)),
    "for all": X.Pr(forall(w, r <= empirical_risk(loss, S, w))) + X.Pr(forall(i, eq(S(i), Z1))),
    "first examples": X.I(W, restricted(S, fn(i, number(i) < n))),
    "equal lists": X.Pr(eq(X.T(literal(1)), X.T(literal(2)))) + X.Pr(eq(pair(J1, Z1), pair(TRUE, Z2))),
    "no value": X.E(choose(J1, 1 / r, 0)),
}


def problem(seed):
    rng = random.Random(seed)

    def masses(choices):
        weights = [rng.choice(choices), rng.choice(choices) + 1]
        return [f"{weight}/{sum(weights)}" for weight in rng.sample(weights, 2)]

    losses = [[rng.choice([0, 0, 1, "1/3"]) if seed else f"1/{2 + z + 2 * w}" for z in (0, 1)] for w in (0, 1)]
    rows = [masses([0, 1, 3]) for _ in range(4)]
    return problem_from(
        {"n": 2, "p": masses([1, 2]), "prior": masses([0, 2] if seed else [1]), "loss": losses, "learner": rows}
    )


def in_kernel(term, at):
    claim = Claim(TRUE, *own_variables([term]))
    evaluator = evaluator_at(claim, instance_of(at, claim))
    if not evaluator.holds(defined(term, guarded=True)):
        return None
    return float(Enclosure(precision=80).of(as_term(evaluator.value(term))).lo[1])


@pytest.mark.parametrize("name", TERMS)
def test_both_engines_agree_with_the_kernel(name):
    term, floats = TERMS[name], Compiled(TERMS[name] <= 0)
    for seed in range(3):
        at = problem(seed)
        expected, sides = in_kernel(term, at), floats.sides(Batch.of(at))
        assert sides.defined[0] == (expected is not None)
        if expected is None:
            assert seed
            with pytest.raises(Skipped, match="undefined"):
                Planner(at).expression(term).run()
        else:
            assert float(Planner(at).expression(term).run()) == pytest.approx(expected, abs=1e-12)
            assert sides.left[0] == pytest.approx(expected, abs=1e-7)


@pytest.mark.parametrize(
    ("term", "cause"),
    [
        (X.Pr(make("forall", fn(var("t"), var("t") * R < 1))), "every value of the type Real"),
        (X.E(WORDS["finite_TV"](law(r, W), law(r))), "only for hypotheses, single examples and bits"),
        (var("lam") * X.E(R), "lam has no value"),
    ],
)
def test_what_cannot_be_evaluated_is_refused_with_the_cause(term, cause):
    with pytest.raises(Skipped, match=cause):
        Planner(problem(0)).expression(term).run()
    with pytest.raises(ValueError, match=cause):
        planned(term <= 1, Restrictions())


def test_a_problem_that_misses_a_given_is_no_counterexample():
    at = Batch.of(problem(0))
    assert Compiled(implies(X.E(r) > 0, R <= 0)).sides(at).broken[0]
    assert not Compiled(implies(X.E(r) > HALF, R <= 0)).sides(at).broken[0]
    assert Compiled(implies(n >= 20, indicator(J1) < ONE)).least_n == 20
