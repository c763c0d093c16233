"""Take one noisy gradient step, and score the log-ratio of its density to a prior's.

Each score is a Lipschitz function of the standard normal noise, so it is subgaussian with its Lipschitz constant.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.special import logsumexp

from symbolic.theorems.crosschecks.check import Draws, Experiment
from symbolic.theorems.crosschecks.source import Floats, Source


@dataclass(frozen=True)
class Step:
    """One step from `theta`. The batch has the gradients `others`, and one of the two `candidates`, picked by `bit`."""

    theta: Sequence[float]
    candidates: tuple[Sequence[float], Sequence[float]]
    others: Sequence[Sequence[float]]
    eta: float
    sigma: float
    bit: int

    def __post_init__(self) -> None:
        if not self.sigma > 0 or self.bit not in (0, 1):
            raise ValueError("a step needs a positive sigma and a bit that is 0 or 1")
        if any(len(gradient) != len(self.theta) for gradient in (*self.candidates, *self.others)):
            raise ValueError(f"each gradient needs {len(self.theta)} coordinates, as theta has")

    def mean(self, estimate: float) -> Floats:
        """The noiseless update when the second candidate has this weight."""
        gradient = np.average(self.candidates, axis=0, weights=_weights(estimate))
        return np.asarray(np.asarray(self.theta) - self.eta * np.array([gradient, *self.others]).mean(axis=0))


def _weights(estimate: float) -> list[float]:
    if not 0 <= estimate <= 1:
        raise ValueError(f"the estimate must lie in [0, 1], not {estimate}")
    return [1 - estimate, estimate]


def _log_ratio(step: Step, means: list[Floats], weights: list[float]) -> Experiment:
    """Score the step against a mixture of Gaussians.

    The score's gradient in the noise is a convex combination of the (centre - mean)/sigma, which bounds its norm.
    """
    centre = step.mean(step.bit)
    lipschitz = max(float(np.linalg.norm(centre - mean)) for mean in means) / step.sigma

    def simulate(source: Source, count: int) -> Draws:
        points = centre + step.sigma * source.normal(count, len(centre))
        own, *prior = (-np.square((points - mean) / step.sigma).sum(axis=1) / 2 for mean in (centre, *means))
        scores = own - logsumexp(prior, axis=0, b=np.array(weights)[:, None])
        return Draws(scores, lipschitz, "Gaussian concentration")

    return simulate


def gaussian_prior(step: Step, estimate: float) -> Experiment:
    """The log-ratio to the Gaussian whose mean weighs the two candidates. Its mean is the KL (34)."""
    return _log_ratio(step, [step.mean(estimate)], [1.0])


def mixture_prior(step: Step, estimate: float) -> Experiment:
    """The log-ratio to the mixture of the two possible steps. Its mean is the left side of (37)."""
    return _log_ratio(step, [step.mean(0), step.mean(1)], _weights(estimate))
