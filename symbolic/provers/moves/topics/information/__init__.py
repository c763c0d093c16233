"""Entropy and mutual information on finite spaces."""

from symbolic.provers.moves.topics.information import (
    comparing,
    decoupling,
    families,
    independent,
    posteriors,
    telescoping,
    values,
)

__all__ = ["comparing", "decoupling", "families", "independent", "posteriors", "telescoping", "values"]
