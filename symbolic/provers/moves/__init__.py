"""The search that joins lemmas: it takes a claim about sums, means and laws apart, down to numbers."""
