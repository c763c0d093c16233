"""Bounds from the wider literature."""

from symbolic.learning.catalogue.later.marginals import Marginals

__all__ = ["Marginals"]
