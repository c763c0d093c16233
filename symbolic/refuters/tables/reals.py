"""With the distribution fixed, what is left is a claim about numbers, which has its own search."""

from dataclasses import replace as with_fields

from symbolic.kernel.claims import Claim, Distribution, Instance
from symbolic.kernel.entropy import entropies
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import SHANNON, replace, subterms
from symbolic.refuters import points as witnesses


def point(claim: Claim, distribution: Distribution, breaking: bool) -> Instance:
    """Values of the real variables that meet the givens, and if asked, break the claim."""
    values = entropies([*map(expand, claim.formulas)], *distribution)
    numbers = {term: replace(expand(term), values) for term in subterms(claim.formulas) if term.op in SHANNON}
    given = tuple(replace(formula, numbers) for formula in claim.given if formula.free)
    scalar = Claim(replace(claim.conclusion, numbers), claim.variables, given, claim.integers)
    found = witnesses.counterexample(scalar, 1).witness if breaking else witnesses.example(scalar, 1)
    return with_fields(found or Instance(), distribution=distribution)
