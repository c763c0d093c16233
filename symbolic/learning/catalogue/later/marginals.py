"""The costly parts of the later bounds' formulas. Most need only the laws of (W, Z_i)."""

from symbolic.learning.catalogue.later import dependence, whole_sample
from symbolic.learning.catalogue.later.example_laws import loss_pairs_cost, mean_plan
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.problems.learners import Partition

_D = "loss(W, T[i,1]) - loss(W, T[i,0])"
_B = f"I({_D}; J[i])"
_C = "I(loss(W, T[i,0]); J[i])"
_V = f"E(({_D})^2)/L^2"
# The squared Hellinger distance is 2 - 2 E sqrt(product/joint), and joint/product is twice the chance of J[i] given D.
# The abs changes nothing, but shows an evaluator that the root below is defined.
_K = f"abs(2 - E(sqrt(2/(1 - abs(J[i] - E(J[i] | {_D}))))))"

RISK = "E(r_S)"
PAIR_INFORMATION = "avg(I(Lambda[i]; J[i]), i)"
PAIR_INFORMATION_GIVEN_SUPERSAMPLE = "avg(I(Lambda[i]; J[i] | T), i)"
SINGLE_INFORMATION = f"avg({_C}, i)"
LAUTUM_INFORMATION = "E(KL(W || W @ S))"
LAUTUM = "avg(sqrt(E(KL(W || W @ Z[i]))/2), i)"
LOSS_DIFFERENCE = f"avg(sqrt(2*{_B}), i)"
SINGLE_LOSS = f"avg(sqrt(2*{_C}), i)"
LOSS_DIFFERENCE_FAST = f"avg({_B} + sqrt({_B}^2 + 2*{_B}*{_V}), i)"
HELLINGER = f"avg({_K} + sqrt({_K}^2 + 4*{_K}*{_V}), i)"

_OF_LOSSES = {
    PAIR_INFORMATION: dependence.pair_information,
    SINGLE_INFORMATION: dependence.single_information,
    LOSS_DIFFERENCE: dependence.loss_difference,
    SINGLE_LOSS: dependence.single_loss,
    LOSS_DIFFERENCE_FAST: dependence.loss_difference_fast,
    HELLINGER: dependence.hellinger,
}


class Marginals(Engine):
    PARTS = (*_OF_LOSSES, LAUTUM, LAUTUM_INFORMATION, RISK)

    def plan(self, part: str, m: int) -> Plan | None:
        problem = self.problem
        if part == LAUTUM_INFORMATION:
            return whole_sample.lautum_information(problem)
        if part == RISK:
            if isinstance(problem.learner, Partition):
                return None
            return mean_plan(problem, lambda law: dependence.risk(law) * problem.width + problem.range[0])
        if part == LAUTUM:
            return mean_plan(problem, dependence.lautum)
        return mean_plan(problem, _OF_LOSSES[part], loss_pairs_cost(problem))
