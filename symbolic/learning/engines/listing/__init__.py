"""Means, informations and divergences from their meaning, by listing outcomes."""
