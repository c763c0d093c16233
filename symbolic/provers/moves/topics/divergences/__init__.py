"""Laws of finite support and their divergences. A law is its mean, a function from functions to numbers."""

from symbolic.provers.moves.topics.divergences import (
    binary,
    coins,
    comparisons,
    identities,
    joining,
    laws,
    pointwise,
    risks,
    samples,
    shifts,
    structure,
    support,
    tilts,
    variational,
)

__all__ = [
    "binary",
    "coins",
    "comparisons",
    "identities",
    "joining",
    "laws",
    "pointwise",
    "risks",
    "samples",
    "shifts",
    "structure",
    "support",
    "tilts",
    "variational",
]
