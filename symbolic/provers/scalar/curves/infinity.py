"""Writes a term so that the kernel can take its limit at infinity, which it does only for determinate forms."""

from contextlib import suppress

from flint import fmpq

from symbolic.kernel import analysis
from symbolic.kernel.limits import Rejected
from symbolic.kernel.normal_form import Ratio
from symbolic.kernel.terms import Term, make, num, rebuild
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import Algebra, Monomial, Poly, coefficients, monomials, over, plus, times
from symbolic.provers.context import Context
from symbolic.provers.scalar.curves.pieces import PRECISION
from symbolic.provers.scalar.simplify import simplified
from symbolic.system.budget import Stuck

FAR = fmpq(2) ** 64


def limit_of(term: Term, n: Term) -> Term | None:
    """The limit, if the kernel finds a finite one."""
    with suppress(Rejected):
        found = analysis.limit(term, n, {}, {})
        return found if isinstance(found, Term) else None
    return None


class _Rewriter:
    def __init__(self, context: Context, n: Term) -> None:
        self.context, self.n = context, n
        self.algebra: Algebra = context.algebra
        self.far = Point({n: FAR}, PRECISION)

    def _growing(self, monomial: Monomial) -> Monomial:
        """Without the atoms that have a limit."""
        return tuple((i, e) for i, e in monomial if limit_of(self.algebra.field.atoms[i], self.n) is None)

    def _dominant(self, poly: Poly) -> Monomial:
        words = [self._growing(monomial) for monomial in monomials(poly)]
        return max(words, key=lambda word: abs(self.far.of(self.algebra.monomial(word))).mid())

    def _relative(self, poly: Poly, unit: Monomial) -> Term:
        """The polynomial over the monomial, term by term."""
        parts = []
        for monomial, c in monomials(poly).items():
            net = {i: dict(monomial).get(i, 0) - dict(unit).get(i, 0) for i, _ in (*monomial, *unit)}
            top, bottom = (
                self.algebra.monomial(tuple((i, e * s) for i, e in net.items() if e * s > 0)) for s in (1, -1)
            )
            parts.append(times([num(c), over(top, bottom)]))
        return plus(parts)

    def quotient(self, ratio: Ratio) -> Term:
        unit = self._dominant(ratio.bottom)
        return over(self._relative(ratio.top, unit), self._relative(ratio.bottom, unit))

    def separated(self, term: Term) -> Term:
        """With the growth taken out of each logarithm and root of a sum, so that growths can cancel."""
        if self.n not in term.free or term is self.n:
            return term
        term = rebuild(term, [self.separated(arg) for arg in term.args])
        if term.op not in ("log", "sqrt", "exp"):
            return term
        ratio = self.algebra.of(term.args[0])
        if term.op == "exp" or ratio.top.is_zero() or not ratio.bottom.is_one():
            return make(term.op, self.quotient(ratio))
        unit = self._dominant(ratio.top)
        if not unit or len(ratio.top) == 1:
            return term
        growth = simplified(self.context, make(term.op, self.algebra.monomial(unit)))[1].conclusion.args[0]
        rest = make(term.op, self._relative(ratio.top, unit))
        return growth + rest if term.op == "log" else growth * rest

    def summed(self, term: Term) -> Term:
        """Each summand and factor in a form of its own, where that has a limit."""
        if limit_of(term, self.n) is not None:
            return term
        if term.op in ("+", "-", "neg", "*", "/"):
            parts = rebuild(term, [self.summed(arg) for arg in term.args])
            if limit_of(parts, self.n) is not None:
                return parts
        whole = self.quotient(self.algebra.of(term))
        return term if limit_of(whole, self.n) is None else whole

    def conjugated(self, term: Term) -> Term:
        """The summands that have no limit, together, as `(a^2 - b^2) / (a - b)` where b holds a root."""
        parts = [self.summed(part) for part in _summands(term)]
        settled = [part for part in parts if limit_of(part, self.n) is not None]
        ratio = self.algebra.of(plus([part for part in parts if part not in settled]))
        for index, atom in self.algebra.atoms(ratio.top).items():
            sides = [self.algebra.term(side) for side in coefficients(ratio.top, index)]
            if atom.op == "sqrt" and atom.free and len(sides) == 2:
                a, b = sides
                direction = 1 if self.far.sign(a) > 0 else -1
                top = self.algebra.tidy(direction * (a**2 - b**2 * atom.args[0]))
                bottom = self.algebra.tidy(direction * (a - b * atom)) * self.algebra.term(ratio.bottom)
                return plus([*settled, top / bottom])
        return term


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op == "+" else [term]


def determinate(context: Context, term: Term, n: Term) -> Term:
    """An equal term with a finite limit as n grows."""
    if limit_of(term, n) is not None:
        return term
    inner, equation = simplified(context, term)
    rewriter = _Rewriter(inner, n)
    for start in (term, equation.conclusion.args[0]):
        for form in (start, rewriter.separated(start)):
            if limit_of(found := rewriter.summed(form), n) is not None:
                return found
    if limit_of(found := rewriter.summed(rewriter.conjugated(term)), n) is not None:
        return found
    raise Stuck(f"{term} has no evident limit")
