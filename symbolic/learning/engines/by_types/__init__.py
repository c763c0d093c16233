"""Quantities of a learner that ignores order, from the counts of symbols and of pairs."""

from symbolic.learning.engines.by_types.engine import ByTypes

__all__ = ["ByTypes"]
