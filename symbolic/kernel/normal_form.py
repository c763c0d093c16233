"""Real terms as quotients of polynomials in atoms. Terms with the same normal form have the same value.

An atom is any term that is not ring arithmetic, known by the normal forms of its arguments. A denominator is never
zero: a quotient by a term that is not shown to be nonzero keeps `1 / term` as an atom, so `x / x` is not 1.
"""

from __future__ import annotations

from collections.abc import Hashable, Iterable
from functools import cache, reduce
from math import comb, prod

from flint import fmpq, fmpq_mpoly, fmpq_mpoly_ctx, fmpz

from symbolic.kernel.enclosure import DEFAULT_PRECISION, Enclosure, is_comparison
from symbolic.kernel.exact import Rational, fold, whole
from symbolic.kernel.limits import MAX_BITS, Rejected, TooLarge, spend
from symbolic.kernel.terms import ONE, Term, make, num, var
from symbolic.kernel.types import REAL

MAX_DEGREE = 2000
MAX_MONOMIALS = 1_000_000
MAX_ATOMS = 2048
MAX_UNROLLED = 500
"""A sum or product over more integers than this stays an atom."""


@cache
def _ring(atoms: int) -> fmpq_mpoly_ctx:
    return fmpq_mpoly_ctx.get(("x", atoms), "lex")


def together(*polynomials: fmpq_mpoly) -> list[fmpq_mpoly]:
    """The polynomials in one ring. Rings grow as atoms appear."""
    ring = _ring(max(p.context().nvars() for p in polynomials))
    return [p if p.context() is ring else p.project_to_context(ring) for p in polynomials]


def _times(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    if a.is_one() or b.is_one():
        return b if a.is_one() else a
    size = sum(max((c.height_bits() for c in p.coeffs()), default=0) for p in (a, b))
    cost = len(a) * len(b) * (1 + (size >> 9) + (a.context().nvars() >> 7))
    if cost > MAX_MONOMIALS or a.total_degree() + b.total_degree() > MAX_DEGREE or size > 2 * MAX_BITS:
        raise TooLarge("a polynomial is too large to multiply out")
    spend(cost)
    return a * b


def _plus(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    """A polynomial is held over one common denominator, so a sum can lengthen every coefficient."""
    result = a + b
    size = reduce(fmpz.lcm, (c.q for c in result.coeffs()), fmpz(1)).bit_length()
    if size > 2 * MAX_BITS:
        raise TooLarge("the coefficients of a polynomial are too long")
    spend((len(a) + len(b)) * (1 + (size >> 7) + (a.context().nvars() >> 8)))
    return result


def _common_factor(a: fmpq_mpoly, b: fmpq_mpoly) -> fmpq_mpoly:
    """The greatest, or 1 if dividing by it might be too costly: (x^1000 - 1) / (x - 1) has 1000 terms."""
    spend(len(a) + len(b))
    if len(a) > 1 and len(b) > 1:
        degrees = [int(max(pair)) for pair in zip(a.degrees(), b.degrees(), strict=True) if min(pair) > 0]
        degree = int(max(a.total_degree(), b.total_degree()))
        dense = min(prod(d + 1 for d in degrees), comb(degree + len(degrees), degree))
        if dense > MAX_MONOMIALS:
            return a.context().constant(1)
        spend(dense >> 6)
    return a.gcd(b)


class Ratio:
    """With a monic denominator, and in lowest terms unless it is very large."""

    def __init__(self, top: fmpq_mpoly, bottom: fmpq_mpoly) -> None:
        if not bottom.is_one():
            spend(7 * (len(top) + len(bottom)))
            common = _common_factor(top, bottom)
            common *= (bottom / common).leading_coefficient()
            top, bottom = top / common, bottom / common
        self.top, self.bottom = top, bottom

    @staticmethod
    def of(value: Rational) -> Ratio:
        return Ratio(_ring(8).constant(value), _ring(8).constant(1))

    @property
    def constant(self) -> fmpq | None:
        if self.bottom.is_one() and self.top.is_constant():
            return fmpq(0) if self.top.is_zero() else self.top.leading_coefficient()
        return None

    @property
    def key(self) -> Hashable:
        top, bottom = str(self.top), str(self.bottom)
        spend(2 + (len(top) + len(bottom) >> 4))
        return (top, bottom)

    def __neg__(self) -> Ratio:
        spend(len(self.top))
        return Ratio(-self.top, self.bottom)

    def __add__(self, other: Ratio) -> Ratio:
        a, b, c, d = together(self.top, self.bottom, other.top, other.bottom)
        return Ratio(_plus(a, c), b) if b == d else Ratio(_plus(_times(a, d), _times(c, b)), _times(b, d))

    def __mul__(self, other: Ratio) -> Ratio:
        a, b, c, d = together(self.top, self.bottom, other.top, other.bottom)
        return Ratio(_times(a, c), _times(b, d))

    def __pow__(self, k: int) -> Ratio:
        half = self ** (k // 2) if k > 1 else Ratio.of(1)
        return half * half * self if k % 2 else half * half


class Field:
    """Normal forms under some facts, which show denominators nonzero, and equations, which rewrite atoms."""

    def __init__(
        self, facts: Iterable[Term] = (), equations: Iterable[Term] = (), precision: int = DEFAULT_PRECISION
    ) -> None:
        self.facts = list(facts)
        self.enclosure = Enclosure(self.facts, precision)
        self.atoms: list[Term] = []
        """The term that each variable of the polynomials stands for."""
        self._values: dict[Hashable, Ratio] = {}
        self._forms: dict[Term, Ratio] = {}
        self._nonzero: list[fmpq_mpoly] = []
        self._facts_read = False
        self._binders = 0
        for equation in equations:
            self.equate(equation)

    def equate(self, equation: Term) -> None:
        """From now on, read the atom on the left as the term on the right."""
        if equation.op != "=" or not is_comparison(equation):
            raise Rejected(f"{equation} is not an equation between numbers")
        key, value = self._head(equation.args[0]), self.of(equation.args[1])
        if key in self._values:
            self._forms, self._facts_read = {}, False
        self._values[key] = value

    def key(self, term: Term) -> Hashable:
        """For terms of any type: equal keys mean equal values."""
        if term.type == REAL:
            return self.of(term).key
        if is_comparison(term):
            return (term.op, self.key(term.args[1] - term.args[0]))
        return self._head(term)

    def of(self, term: Term) -> Ratio:
        if (form := self._forms.get(term)) is None:
            spend(8)
            form = self._forms[term] = self._compute(term)
        return form

    def _head(self, term: Term) -> Hashable:
        spend(8)
        if term.op != "fn":
            return (term.op, term.data, term.type, *(self.key(arg) for arg in term.args))
        self._binders += 1  # no certificate can spell this name, so no fact is about it
        try:
            return (term.type, self._binders, self.key(term(var(f"#{self._binders}", term.type.parts[0]))))
        finally:
            self._binders -= 1

    def _compute(self, term: Term) -> Ratio:
        op, args = term.op, term.args
        if op == "num":
            return Ratio.of(term.data)
        forms = [self.of(arg) for arg in args if arg.type == REAL]
        values = [form.constant for form in forms]
        if op in ("+", "-"):
            return forms[0] + (forms[1] if op == "+" else -forms[1])
        if op in ("*", "neg"):
            return forms[0] * forms[1] if op == "*" else -forms[0]
        if op == "/":
            return forms[0] * (self._inverse(args[1]) or self._atom(ONE / args[1]))
        exact = fold(op, *values) if values and None not in values else None
        if exact is not None:
            return Ratio.of(exact)
        integers = [None if value is None else whole(value) for value in values]
        if op == "^" and integers[1] is not None and abs(integers[1]) <= MAX_DEGREE // 2:
            base = forms[0] if integers[1] >= 0 else self._inverse(args[0])
            return base ** abs(integers[1]) if base else self._atom(term)
        if op == "log" and values[0] is not None and values[0] > 0:
            return self._logarithm(values[0])
        if op in ("series", "product"):
            first, last = integers
            if first is not None and last is not None and last - first < MAX_UNROLLED:
                result = Ratio.of(int(op == "product"))
                for k in range(first, last + 1):
                    result = result + self.of(args[0](k)) if op == "series" else result * self.of(args[0](k))
                return result
        return self._atom(term)

    def _logarithm(self, value: fmpq) -> Ratio:
        """As a combination of logarithms of primes, as far as small primes go."""
        result = Ratio.of(0)
        for part, sign in ((value.p, 1), (value.q, -1)):
            size = part.bit_length()
            spend(size)
            # `factor_smooth` tests what is left for primality, which takes minutes on a long number.
            factors = part.factor(trial_limit=3512) if size > 1024 else part.factor_smooth(15 if size > 64 else 32)
            for prime, count in factors:
                result = result + Ratio.of(sign * count) * self._atom(make("log", num(fmpq(prime))))
        return result

    def _atom(self, term: Term) -> Ratio:
        key = self._head(term)
        if key not in self._values:
            index = len(self.atoms)
            if index >= MAX_ATOMS:
                raise TooLarge(f"an identity has more than {MAX_ATOMS} different atoms")
            ring = _ring(max(8, 1 << index.bit_length()))
            self.atoms.append(term)
            self._values[key] = Ratio(ring.gen(index), ring.constant(1))
            if self.enclosure.of(term).nonzero:
                self._nonzero.append(ring.gen(index))
        return self._values[key]

    def _inverse(self, term: Term) -> Ratio | None:
        form = self.of(term)
        if form.top.is_zero():
            return None
        if self.enclosure.of(term).nonzero:
            self._nonzero.append(form.top)
        elif not self._divides_nonzero(form.top):
            if self._facts_read:
                return None
            self._read_facts()
            return self._inverse(term)
        return Ratio(form.bottom, form.top)

    def _divides_nonzero(self, polynomial: fmpq_mpoly) -> bool:
        for known in self._nonzero:
            while not polynomial.is_constant():
                polynomial, known = together(polynomial, known)
                known = _common_factor(polynomial, known)
                if known.is_constant():
                    break
                polynomial /= known
        return bool(polynomial.is_constant())

    def _read_facts(self) -> None:
        self._facts_read = True
        for fact in self.facts:
            inner = fact.args[0] if fact.op == "not" else fact
            if is_comparison(inner) and inner.op == ("=" if fact.op == "not" else "<"):
                top = self.of(inner.args[1] - inner.args[0]).top
                self._nonzero += [] if top.is_zero() else [top]
        self._forms = {}
