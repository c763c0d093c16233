"""Text, LaTeX and manuscripts to claims and proofs; terms to MathML and certificates."""
