"""PAC-Bayes bounds in a setting, and the exponential moments of a fixed hypothesis that they rest on."""

from symbolic.provers.moves.topics.priors import in_probability, in_the_mean, moments, single_draw, values

__all__ = ["in_probability", "in_the_mean", "moments", "single_draw", "values"]
