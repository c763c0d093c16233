"""What a method is asked to prove, and how it asks for help with a part."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass, replace

from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Poly, variables
from symbolic.provers.context import Context, at_least_zero
from symbolic.system.budget import Stuck


@dataclass(frozen=True)
class Goal:
    """`0 <= term`, or `0 < term`. The term is simplified, and is a polynomial in its atoms."""

    context: Context
    term: Term
    strict: bool
    depth: int
    """How many more times methods may call one another."""
    solver: Callable[[Context, Term, int], Theorem]
    written: Term | None = None
    """The same number before it was multiplied out, which is often better for intervals."""

    @property
    def formula(self) -> Term:
        return at_least_zero(self.term, self.strict)

    @property
    def poly(self) -> Poly:
        return self.context.algebra.of(self.term).top

    @property
    def atoms(self) -> dict[int, Term]:
        return self.context.algebra.atoms(self.poly)

    @property
    def variables(self) -> list[Term]:
        return variables(self.term)

    def prove(self, context: Context, formula: Term) -> Theorem:
        """Prove any formula, one level down."""
        if self.depth <= 0:
            raise Stuck(f"no depth is left for {formula}")
        return self.solver(context, formula, self.depth - 1)

    def within(self, context: Context) -> Goal:
        return replace(self, context=context)
