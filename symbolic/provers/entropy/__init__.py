"""Claims about the entropies of named random variables."""

from symbolic.provers.entropy.settling import settle

__all__ = ["settle"]
