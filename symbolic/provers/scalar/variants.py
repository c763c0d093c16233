"""Terms with the same sign as a goal's, whose derivatives may be simpler."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.kernel.terms import ONE, Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Algebra, Poly, coefficients, monomials, power, times
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.signs import factored
from symbolic.provers.scalar.slopes import slope, with_x_log_x


@dataclass(frozen=True)
class Variant:
    """The goal's term is `term * scale`, and in `context` intervals show that the scale is positive."""

    context: Context
    term: Term
    scale: Term

    def conclude(self, goal: Goal, theorem: Theorem) -> Theorem:
        return self.context.sign(goal.formula, times([self.term, self.scale]), [theorem])


def transcendental(atom: Term, x: Term) -> bool:
    return x in atom.free and atom is not x


def _scales(goal: Goal, x: Term) -> Iterator[Term]:
    """Dividing by the coefficient of a logarithm lets the derivative remove it. An exponential is divided out."""
    algebra = goal.context.algebra
    for index, atom in reversed(goal.atoms.items()):
        if x in atom.free:
            parts = coefficients(goal.poly, index)
            top = algebra.term(parts[-1])
            yield top
            if atom.op == "exp":
                yield power(atom, len(parts) - 1)
                yield top * power(atom, len(parts) - 1)
                yield algebra.term(parts[0])


def difficulty(context: Context, term: Term, x: Term) -> tuple[int, int]:
    """How hard the sign of the derivative is to find, by the functions of x in it, and how long it is."""
    algebra = context.algebra
    tops = [poly for poly, exponent in algebra.factors(algebra.of(slope(term, x)))[1] if exponent > 0 and len(poly) > 1]
    return sum(_hardness(algebra, poly, x) for poly in tops), sum(map(len, tops))


def _hardness(algebra: Algebra, poly: Poly, x: Term) -> int:
    """0 for a polynomial in x or in one function of it, and 1 if logarithms or exponentials would make it one."""
    atoms = {i: atom for i, atom in algebra.atoms(poly).items() if x in atom.free}
    functions = {t for t in subterms(atoms.values()) if x in t.free and t.op in ("exp", "log", "erfc", "sqrt")}
    if len(atoms) <= 1 and len(functions) <= 1:
        return 0
    words = {tuple(pair for pair in m if pair[0] in atoms and atoms[pair[0]] is not x) for m in monomials(poly)}
    kinds = {atom.op for atom in atoms.values()}
    if (kinds == {"log"} and all(len(word) <= 1 for word in words)) or (
        "exp" in kinds <= {"exp", "var"} and len(words) <= 2 and any(t.op == "log" for t in functions)
    ):
        return 1
    return 1 + sum(1 if t.op == "sqrt" else 2 for t in functions)


def unscaled(goal: Goal) -> Variant:
    return Variant(goal.context, with_x_log_x(goal.context, goal.term), ONE)


def variants(goal: Goal, x: Term) -> list[Variant]:
    """Those with the simplest derivatives first."""
    context = goal.context
    found = {ONE: unscaled(goal)}
    for scale in _scales(goal, x) if any(transcendental(atom, x) for atom in goal.atoms.values()) else ():
        parts = factored(context, scale)
        if not parts.unknown and not parts.weak and x in parts.known.free and parts.known not in found:
            inner = context.add(*parts.facts)
            found[parts.known] = Variant(inner, divided_by(inner, goal.term, parts.known, x), parts.known)
    return sorted(found.values(), key=lambda variant: difficulty(variant.context, variant.term, x))


def divided_by(context: Context, term: Term, scale: Term, x: Term) -> Term:
    """The quotient, as a sum over the products of transcendental atoms, so that each keeps only its own poles."""
    algebra = context.algebra
    pieces = [(algebra.of(term).top, ONE)]
    for index, atom in algebra.atoms(pieces[0][0]).items():
        if transcendental(atom, x):
            pieces = [
                (part, times([word, power(atom, k) if k else ONE]))
                for poly, word in pieces
                for k, part in enumerate(coefficients(poly, index))
                if not part.is_zero()
            ]
    terms = [with_x_log_x(context, algebra.tidy(algebra.term(poly) * word / scale)) for poly, word in pieces]
    return sum(terms[1:], start=terms[0])
