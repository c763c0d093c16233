"""The settings of a learning problem: their laws, and the bounds that are known in them."""

from symbolic.provers.moves.topics.settings import bounds, fast_rates, informations, means, spellings

__all__ = ["bounds", "fast_rates", "informations", "means", "spellings"]
