"""Plans for the later bounds that the expression syntax cannot say, or cannot find to be rational."""

from collections.abc import Callable
from typing import TYPE_CHECKING, TypeAlias

from symbolic.learning.catalogue.later import dependence, marginals, whole_sample
from symbolic.learning.catalogue.later.example_laws import ExampleLaw, loss_pairs_cost, mean_plan
from symbolic.learning.engines import samples
from symbolic.learning.engines.engine import Plan
from symbolic.learning.problems.learners import Gibbs, Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Skipped, Value

if TYPE_CHECKING:
    from symbolic.learning.engines.planner import Planner

Compute: TypeAlias = "Callable[[Planner], Plan]"

_NOT_INTERPOLATING = "the empirical risk is not always at the low end of the range"
_NOT_GIBBS = "the learner is not gibbs with beta != 0"
_QUICK_SECONDS = 0.5


def of_examples(measure: Callable[[ExampleLaw], Value]) -> Compute:
    """L times the mean of a measure over the positions."""
    return lambda planner: _scaled(planner.problem, mean_plan(planner.problem, measure))


def of_risk_and(information: str, formula: Callable[[Value, Value], Value]) -> Compute:
    """L times a function of the rescaled empirical risk and an information."""

    def compute(planner: "Planner") -> Plan:
        problem, risk, part = planner.problem, planner.formula(marginals.RISK), planner.formula(information)

        def run() -> Value:
            return formula((risk.run() - problem.range[0]) / problem.width, part.run())

        return _scaled(problem, Plan(risk.seconds + part.seconds, run, part.method))

    return compute


def wasserstein(planner: "Planner") -> Plan:
    problem = planner.problem
    points = 0 if isinstance(problem.learner, Partition) else len(set(map(tuple, problem.loss)))
    seconds = len(problem.p) * points**2 * (2e-6 + 2e-7 * points)
    return _scaled(problem, mean_plan(problem, dependence.wasserstein, seconds))


def maximal_leakage(planner: "Planner") -> Plan:
    problem = planner.problem
    plan = whole_sample.maximal_leakage(problem)
    return _scaled(problem, _then(plan, lambda leakage: (leakage / (2 * problem.n)).sqrt()))


def leave_one_out(planner: "Planner") -> Plan:
    problem, n = planner.problem, planner.problem.n
    plan = whole_sample.leave_one_out_information(problem)
    return _scaled(problem, _then(plan, lambda information: (information / 2).sqrt() * (n + 1) / n))


def not_gibbs(problem: Problem) -> str | None:
    return None if isinstance(problem.learner, Gibbs) and problem.learner.beta else _NOT_GIBBS


def gibbs_exact(planner: "Planner") -> Plan:
    learner = planner.problem.learner
    if not isinstance(learner, Gibbs) or not learner.beta:
        raise Skipped(_NOT_GIBBS)
    return _then(planner.formula(f"I(W; S) + {marginals.LAUTUM_INFORMATION}"), lambda both: both / learner.beta)


def not_interpolating(problem: Problem) -> str | None:
    """Answers only where that is quick. The plan checks the other problems when it runs."""
    quick = isinstance(problem.learner, Partition) or samples.cost(problem) < _QUICK_SECONDS
    return _NOT_INTERPOLATING if quick and not whole_sample.interpolates(problem) else None


def interpolating(planner: "Planner") -> Plan:
    """With no training loss, a pair's losses reveal the bit if one is positive, and else tell nothing.

    So the information is log 2 times a probability, and the bound is rational if the learner is.
    """
    problem = planner.problem
    return _if_interpolating(problem, mean_plan(problem, dependence.fresh_loss_chance, loss_pairs_cost(problem)))


def interpolating_given_supersample(planner: "Planner") -> Plan:
    problem, plan = planner.problem, planner.formula(f"{marginals.PAIR_INFORMATION_GIVEN_SUPERSAMPLE}/log(2)")
    return _if_interpolating(problem, Plan(plan.seconds + samples.cost(problem), plan.run, plan.method))


def _if_interpolating(problem: Problem, plan: Plan) -> Plan:
    def run() -> Value:
        if not whole_sample.interpolates(problem):
            raise Skipped(_NOT_INTERPOLATING)
        return plan.run()

    return _scaled(problem, Plan(plan.seconds, run, plan.method))


def _then(plan: Plan, function: Callable[[Value], Value]) -> Plan:
    return Plan(plan.seconds, lambda: function(plan.run()), plan.method)


def _scaled(problem: Problem, plan: Plan) -> Plan:
    return _then(plan, lambda value: value * problem.width)
