"""Proofs about the entropies of named random variables."""
