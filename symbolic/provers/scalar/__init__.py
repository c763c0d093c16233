"""The automatic prover for claims about numbers."""
