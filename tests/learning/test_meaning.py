"""Formulas that no engine knows, against values worked out directly."""

import math
from fractions import Fraction
from itertools import product

import pytest

from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped

XOR = {"n": 2, "p": ["1/2", "1/2"], "loss": [[0, 1], [0, 0]], "learner": [[1, 0], [0, 1], [0, 1], [1, 0]]}
SKEWED = {**XOR, "p": ["1/3", "2/3"], "learner": [[1, 0], ["1/4", "3/4"], ["3/5", "2/5"], [0, 1]]}
ERM = {"n": 3, "p": ["1/3", "2/3", 0], "loss": [[0, 1, 1], [1, "1/2", 0]], "learner": "erm"}
GIBBS = {**ERM, "learner": {"kind": "gibbs", "beta": 2}}


def planned(text, problem=XOR):
    return Planner(problem_from(problem), engines=False).formula(text)


@pytest.mark.parametrize(
    ("text", "problem", "expected"),
    [
        ("I(W; S)/log(2)", XOR, "1"),
        ("floor(I(W; S)/log(2))", XOR, "1"),
        ("exp(I(W; S))", XOR, "2"),
        ("I(W; S) - I(W; Z[1]) - I(W; Z[2] | Z[1])", SKEWED, "0"),
        ("sqrt(E(KL(W @ S || W)) - I(W; S))", SKEWED, "0"),
        ("Pr(I(W; Z[1] @ Z[2]) <= log(2))", XOR, "1"),
        ("I(W; S) - [mi]", GIBBS, "0"),
        ("I(W; J) + I(Z[1]; Z[2] | J)", GIBBS, "0"),
        ("E(loss(W, T[1, 1 - J[1]])) - E(R)", SKEWED, "0"),
        ("E(avg(loss(W, Z[i]), i) - r_S)", ERM, "0"),
        ("E(E(r_S | W, T[1])) - E(r_S)", SKEWED, "0"),
        ("E(E(R - r_S | S)^2)", XOR, "1/8"),
        ("Pr(T[1, 0] = T[1, 1])", SKEWED, "5/9"),
        ("E(prod(J[i], i, 1, n))", ERM, "1/8"),
        ("E(1/(loss(W, Z[1]) + R))", {**ERM, "loss": [[1, 1, 0], [1, 1, 0]]}, "1/2"),
        ("sum(sum(k, k, 1, i), i, 1, n) + sum(1/0, i, 2, 1)", ERM, "10"),
        ("avg(i*E(J[i]), i) + pairs(i - k + 1, i, k)", ERM, "7"),
        ("avg(Pr(Z[i] = Z[1]), i)", ERM, "19/27"),
        ("subsets(I(Z[u]; Z[1]), u, 2)/H(Z[1])", ERM, "2/3"),
        ("floor(pi) + ceil(e) + log2(1/8) + binomial(5, 2) + factorial(3) + 8^(2/3) + 0^0", XOR, "24"),
        ("h(1/2)/log(2) + kl(1/3, 1/3) + kl(0, 0) + h(1) + max(1, log(2)) + min(0, pi)", XOR, "2"),
        ("min(1, E(KL(W || W @ S))) + exp(-E(KL(W || W @ S)))", XOR, "1"),
        ("Pr((2*J[1] - 1)*KL(W || W @ S) > 0)", XOR, "1/2"),
        ("H((2*J[1] - 1)*KL(W || W @ S))/log(2)", XOR, "1"),
    ],
)
def test_rational_values_are_exact(text, problem, expected):
    assert str(planned(text, problem).run().exact) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (
            "tanh(1) + sinh(1)*cosh(2) - erf(1)/erfc(2)",
            math.tanh(1) + math.sinh(1) * math.cosh(2) - math.erf(1) / math.erfc(2),
        ),
        ("(-pi)^3 + (-pi)^(-2) + 2^pi + log2(3)", -(math.pi**3) + math.pi**-2 + 2**math.pi + math.log2(3)),
        ("kl(1/4, 1/2) + h(1/4)", math.log(2)),
        ("(sqrt(2)*sqrt(3) - sqrt(6))^2 + abs(sqrt(2)*sqrt(3) - sqrt(6))^(1/2) + e", math.e),
        ("log(2) + 1/10^40 - I(W; S)", 1e-40),
    ],
)
def test_functions(text, expected):
    value = planned(text).run()
    assert float(value) == pytest.approx(expected, rel=1e-13, abs=0)
    assert value.ball.rad() < 1e-30


def test_a_nested_mean_agrees_with_a_loop_over_the_whole_supersample():
    p, loss, expected = [Fraction(1, 3), Fraction(2, 3)], SKEWED["loss"], 0
    for t in product(range(2), repeat=4):
        inner = 0
        for j, k, w in product(range(2), repeat=3):
            mass = Fraction(SKEWED["learner"][2 * t[j] + t[2 + k]][w]) / 4
            inner += mass * (loss[w][t[0]] - 2 * loss[w][t[3 - k]] + j)
        expected += math.prod(p[z] for z in t) * inner**3
    text = "E(E(loss(W, T[1, 0]) - 2*loss(W, T[2, 1 - J[2]]) + J[1] | T)^3)"
    assert str(planned(text, SKEWED).run().exact) == str(expected)


def test_a_divergence_can_be_infinite():
    value = planned("1 + sqrt(E(KL(W || W @ S)))").run()
    assert (value.lo, value.hi) == ("inf", "inf")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("1/I(W; Z[1])", "division by 0"),
        ("1/(I(W; S) - log(2))", "division by 0"),
        ("0*E(1/R)", "division by 0"),
        ("E(log(r_S))", "logarithm of 0"),
        ("sqrt(-I(W; S))", "negative"),
        ("I(W; Z[3])", "index 3 is outside"),
        ("sum(E(loss(W, Z[i + 1])), i, 1, 2)", "index 3 is outside"),
        ("I(W; Z[n/3])", "not an integer"),
        ("E(loss(W, T[1, floor(4*R)]))", "a side"),
        ("subsets(I(W; Z[u]), u, 3)", "no subset of size 3"),
        ("E(KL(W || W @ S)) - E(KL(W || W @ S))", "infinity minus infinity"),
        ("E((2*J[1] - 1)*KL(W || W @ S))", "infinity minus infinity"),
        ("kl(1/2, 0)", "infinite"),
        ("h(n)", "outside"),
        ("factorial(1/n)", "not an integer"),
        ("Pr(R + sqrt(2)*sqrt(3) <= sqrt(6))", "cannot decide"),
        ("sqrt(sqrt(2)*sqrt(3) - sqrt(6))", "cannot decide"),
        ("I(W; sqrt(2 + J[1])*sqrt(3 - J[1]))", "cannot decide"),
        ("exp(exp(exp(100)))", "too large"),
    ],
)
def test_what_has_no_value_is_skipped_with_the_reason(text, reason):
    with pytest.raises(Skipped, match=reason):
        planned(text).run()


@pytest.mark.parametrize("text", ["I(W; J | T)", "subsets(I(W; Z[u]), u, n/2)", "E(sum(i*J[i], i, 1, n))"])
def test_a_huge_space_is_refused_from_the_estimate(text):
    plan = planned(text, {**ERM, "n": 100_000})
    assert plan.seconds == math.inf
    with pytest.raises(Skipped, match="too many"):
        plan.run()


def test_examples_that_are_not_mentioned_are_summed_by_types():
    guess = {"n": 61, "p": ["1/2", "1/2"], "loss": [[0, 1], [1, 0]], "learner": "erm"}
    expected = Fraction(sum(math.comb(61, k) * min(k, 61 - k) for k in range(62)), 61 * 2**61)
    for text in ("E(r_S)", "avg(E(loss(W, Z[i])), i)"):
        assert str(planned(text, guess).run().exact) == str(expected)


@pytest.mark.parametrize(
    "text",
    [
        "pairs(sqrt(I(W; Z[i] | Z[k])) + E(r_S*loss(W, T[k, 0])), i, k)",
        "subsets(E(r_S*I(W; Z[u] @ Z[~u])), u, 2)",
        "subsets(I(W, Z[1]; Z[u]), u, 1)",
        "avg(avg(I(W, Z[k]; Z[i]), k), i)",
        "avg(sum(I(W, Z[k]; Z[i]), k, 1, 2), i)",
        "avg(sum(I(W; Z[i]), k, 1, i), i)",
        "avg(E(sum(k*loss(W, Z[k])*loss(W, Z[i]), k, 1, n)), i)",
        "avg(I(W, Z[i]; Z[n + 1 - i]), i)",
        "E(KL(W @ r_S || W @ Z[2], R))",
    ],
)
def test_knowing_that_a_learner_ignores_order_changes_no_value(text):
    learner = problem_from(ERM).learner
    opaque = {**ERM, "learner": lambda sample: [str(mass) for mass in learner.row(sample)]}
    quick, slow = planned(text, ERM).run(), planned(text, opaque).run()
    assert quick.ball.overlaps(slow.ball)
    assert (quick.exact, quick.infinite) == (slow.exact, slow.infinite)
