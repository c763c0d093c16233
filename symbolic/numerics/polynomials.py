"""The kernel's normal forms as something to compute with: factors, coefficients, and the way back to terms."""

from collections.abc import Iterable, Sequence
from functools import lru_cache
from typing import TypeAlias

from flint import fmpq, fmpq_mpoly

from symbolic.kernel.normal_form import Field, Ratio, together
from symbolic.kernel.printer import brief
from symbolic.kernel.terms import ONE, ZERO, Term, joined, num

Poly: TypeAlias = fmpq_mpoly
Monomial: TypeAlias = tuple[tuple[int, int], ...]
"""Pairs of an atom's index and its exponent."""


@lru_cache(maxsize=2**14)
def order(term: Term) -> tuple[int, str]:
    """A sort key that is the same in every run."""
    return term.depth, brief(term)


def variables(*terms: Term) -> list[Term]:
    return sorted({x for term in terms for x in term.free}, key=order)


def power(base: Term, exponent: int) -> Term:
    return base if exponent == 1 else base**exponent


def times(factors: Iterable[Term]) -> Term:
    return joined("*", [factor for factor in factors if factor is not ONE], ONE)


def plus(terms: Sequence[Term]) -> Term:
    return joined("+", [term for term in terms if term is not ZERO], ZERO)


def over(top: Term, bottom: Term) -> Term:
    return top if bottom is ONE or top is ZERO else top / bottom


def monomials(poly: Poly) -> dict[Monomial, fmpq]:
    return {tuple((i, int(e)) for i, e in enumerate(exponents) if e): c for exponents, c in poly.terms()}


def coefficients(poly: Poly, index: int) -> list[Poly]:
    """As a polynomial in one atom, from the constant term up."""
    ring = poly.context()
    if index >= ring.nvars() or poly.is_zero():
        return [poly]
    parts: list[dict[tuple[int, ...], fmpq]] = [{} for _ in range(int(poly.degrees()[index]) + 1)]
    for exponents, c in poly.terms():
        parts[int(exponents[index])][(*exponents[:index], 0, *exponents[index + 1 :])] = c
    return [ring.from_dict(part) for part in parts]


def divided(a: Poly, b: Poly) -> tuple[Poly, Poly]:
    a, b = together(a, b)
    return a // b, a % b


def quotient(a: Poly, b: Poly) -> Poly | None:
    whole, rest = divided(a, b)
    return whole if rest.is_zero() else None


class Algebra:
    """Polynomials in the atoms of one `Field`."""

    def __init__(self, facts: Iterable[Term] = (), equations: Iterable[Term] = ()) -> None:
        self.field = Field(facts, equations)

    def of(self, term: Term) -> Ratio:
        return self.field.of(term)

    def atoms(self, *polys: Poly) -> dict[int, Term]:
        used = {i for poly in polys for i, degree in enumerate(poly.degrees()) if degree > 0}
        return {i: self.field.atoms[i] for i in sorted(used, key=lambda i: order(self.field.atoms[i]))}

    def monomial(self, monomial: Monomial) -> Term:
        atoms = self.field.atoms
        return times(power(atoms[i], e) for i, e in sorted(monomial, key=lambda pair: order(atoms[pair[0]])))

    def term(self, poly: Poly) -> Term:
        """What is added, minus what is taken away."""
        parts = sorted(((self.monomial(m), c) for m, c in monomials(poly).items()), key=lambda part: order(part[0]))
        added, taken = ([times([num(abs(c)), m]) for m, c in parts if (c > 0) == side] for side in (True, False))
        return plus(added) if not taken else plus(added) - plus(taken) if added else -plus(taken)

    def fraction(self, ratio: Ratio) -> Term:
        """With the denominator in factors."""
        unit, factors = self.factors(Ratio(ratio.bottom, ratio.bottom**0))
        return over(self.term(ratio.top / unit), times(power(self.term(f), e) for f, e in factors))

    def tidy(self, term: Term) -> Term:
        return self.fraction(self.of(term))

    def factors(self, ratio: Ratio) -> tuple[fmpq, list[tuple[Poly, int]]]:
        """A constant, and irreducible factors. Those of the denominator have negative exponents."""
        (a, top), (b, bottom) = ratio.top.factor(), ratio.bottom.factor()
        found = [*((f, int(e)) for f, e in top), *((f, -int(e)) for f, e in bottom)]
        return a / b, sorted(found, key=lambda pair: (len(pair[0]), order(self.term(pair[0]))))


@lru_cache(maxsize=2**14)
def solved(difference: Term, x: Term) -> tuple[fmpq, Term] | None:
    """(c, root) if the term is `c * (x - root)` for a rational c, with no x in the root."""
    algebra = Algebra()
    index, ratio = next(iter(algebra.atoms(algebra.of(x).top))), algebra.of(difference)
    parts = coefficients(ratio.top, index)
    if len(parts) != 2 or not parts[1].is_constant() or not ratio.bottom.is_one():
        return None
    slope = parts[1].leading_coefficient()
    root = algebra.term(-parts[0] / slope)
    return None if x in root.free else (slope, root)
