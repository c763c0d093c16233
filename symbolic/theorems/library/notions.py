"""What a reader is told of the definitions in which the library is written."""

from symbolic.language.probability import divergence, kl_inverse, marginal, restricted
from symbolic.provers.entries import Entries
from symbolic.theorems.library.positive_tables import positive
from symbolic.theorems.library.trajectories import causal, path

ENTRIES = Entries()
ENTRIES.explain(divergence, "The KL divergence of the table of probabilities P from the table q.")
ENTRIES.explain(kl_inverse, "The greatest t with kl(observed, t) <= allowed.")
ENTRIES.explain(marginal, "The law of the hypothesis, averaged over the sample.")
ENTRIES.explain(restricted, "The entries of x at the positions in u, as a relation between positions and values.")
ENTRIES.explain(positive, "The table is a distribution, and gives every point a positive probability.")
ENTRIES.explain(path, "The law of a whole trajectory x, whose step t has the law K[t, x].")
ENTRIES.explain(causal, "The law of each step depends only on the steps before it.")
