"""Each algebraic method proves the claims that it is for, and stops at their false neighbours."""

import pytest

from symbolic.kernel.logic import assume
from symbolic.kernel.terms import FALSE
from symbolic.language.reading import read_claim
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar.auto import DEPTH, solve
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import circles, corners, ends, orderings, products, roots
from symbolic.provers.scalar.polynomial_facts import knowing
from symbolic.provers.scalar.simplify import simplified
from symbolic.system.budget import Stuck

POSITIVE = ["a >= 0", "b >= 0", "c >= 0"]
UNIT = ["0 <= p <= 1", "0 < q < 1"]
CASES = {
    # The method, a claim with a gap for a constant, the best constant, a constant that is too good, and the givens.
    "singular quadratic form": (products.few_squares, "(x+2*y-3*z)^2 <= {}*(x^2+y^2+z^2)", 14, 13.999, []),
    "Lagrange": (products.few_squares, "(a*x+b*y)^2 <= {}*(a^2+b^2)*(x^2+y^2)", 1, 0.999, []),
    "irrational zeros": (products.few_squares, "(a^2+b^2+c^2)^2 >= {}*(a^3*b+b^3*c+c^3*a)", 3, 3.001, []),
    "on a sphere": (products.few_squares, "x+2*y+2*z <= {}", 3, 2.999, ["x^2+y^2+z^2 = 1"]),
    "constant root": (products.few_products, "c <= {}", 0.125, 0.124, ["2*sqrt(c) <= 1/sqrt(2)"]),
    "Hellinger": (products.few_squares, "{}*(p-q)^2 <= 1-sqrt(p*q)-sqrt((1-p)*(1-q))", 0.5, 0.501, UNIT),
    "three means": (orderings.by_differences, "{}*a*b*c <= (a+b+c)^3", 27, 27.001, POSITIVE),
    "symbolic ends": (ends.by_ends, "{}*p*(1-p)*(x-y) <= b-a", 4, 4.1, ["0 <= p <= 1", "a <= x <= b", "a <= y <= b"]),
    "narrow peak": (corners.by_intervals_of_one_variable, "x*(1-x)^30 <= 1/{}", 82, 83, ["0 <= x <= 1"]),
    "half angle": (circles.by_half_angle, "3*sqrt(p)+4*sqrt(1-p) <= {}", 5, 4.9, ["0 <= p <= 1"]),
    "third moment": (roots.among_polynomials, "p*(1-p)*(1-2*p)*sqrt(3) <= 1/{}", 6, 6.5, ["0 <= p <= 1"]),
}


def goal_of(text, given):
    claim = read_claim(text, given, [])
    formula = claim.goal
    while formula.op == "and":
        formula = formula.args[1]
    context, equation = simplified(Context().assuming(*claim.hypotheses), gap(formula))
    return Goal(context, context.algebra.tidy(equation.conclusion.args[0]), False, DEPTH, solve), claim


@pytest.mark.parametrize("name", CASES)
def test_the_best_constant_is_proved_from_the_givens_alone(name):
    method, text, best, _, given = CASES[name]
    goal, claim = goal_of(text.format(best), given)
    theorem = method(goal)
    assert theorem.conclusion is goal.formula
    assert theorem.hypotheses <= set(claim.hypotheses)


@pytest.mark.parametrize("name", CASES)
def test_a_better_constant_is_not(name):
    method, text, _, better, given = CASES[name]
    with pytest.raises(Stuck):
        method(goal_of(text.format(better), given)[0])


def test_nonlinear_facts_are_refuted_only_if_they_conflict():
    def context(level):
        return Context().assuming(*read_claim("x <= x", ["x^2+2*y^2 <= 1", f"3*x+4*y >= {level}"], []).hypotheses)

    assert products.refute(context(4.124)).conclusion is FALSE
    with pytest.raises(Stuck):
        products.refute(context(4.123))


def test_a_fact_loses_its_positive_factors():
    positive, fact, wanted = read_claim("x <= x", ["0 < s", "0 <= (x*s - s)/(1+s)", "1 <= x"], []).given
    context = knowing(Context().assuming(positive), assume(fact))
    assert wanted in context.facts
