"""Rewrites a term so that its atoms are as few and as independent as the laws allow.

Logarithms and roots split over factors of known sign, exponentials split over sums, powers become exponentials, and
factorials and sums that differ by a few steps share one atom.
"""

from collections.abc import Callable
from contextlib import suppress

from flint import fmpq

from symbolic.kernel.logic import law, use
from symbolic.kernel.normal_form import Ratio
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, is_whole, make, negation, num, rebuild, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log, sqrt
from symbolic.numerics.polynomials import Algebra, divided, monomials, over, plus, power, times
from symbolic.provers.citing import library
from symbolic.provers.context import Context
from symbolic.provers.scalar import radicals
from symbolic.provers.scalar.signs import evident, nonnegative, require, signed
from symbolic.provers.tactics import instance, substituted
from symbolic.system.budget import Stuck

MAX_STEPS = 12
"""The largest power of an exponential, and the longest shift of a factorial or a sum, that is written out."""


class Simplifier:
    """`context` grows by the side conditions that were proved, and `equations` justify the rewriting."""

    def __init__(self, context: Context, *terms: Term) -> None:
        self._units: dict[Term, fmpq] = {}
        self._lowest: dict[tuple[Term, ...], fmpq] = {}
        for _ in range(4):  # a later atom can show that an earlier one should have been written otherwise
            self.context, self._settled = context, True
            self.equations: list[Theorem] = []
            self._done: dict[Term, Term] = {}
            for term in terms:
                self.rewrite(term)
            if self._settled:
                break

    def rewrite(self, term: Term) -> Term:
        if term.op == "fn" or not term.args or term.op in ("forall", "if"):
            return term
        if term not in self._done:
            new = rebuild(term, [self.rewrite(arg) for arg in term.args])
            self._carry_domain(term, new)
            self._done[term] = self._done[new] = new
            if term.type == REAL and new.op in _RULES:
                with suppress(Stuck):
                    result = self._without_powers_of_roots(new)
                    result = _RULES[new.op](self, *new.args) if result is None else result
                    self._done[term] = self._done[new] = new if result is None else result
        return self._done[term]

    def fact(self, theorem: Theorem) -> Theorem:
        return self.context.convert(self.rewrite(theorem.conclusion), theorem, self.equations)

    def _without_powers_of_roots(self, term: Term) -> Term | None:
        if term.op not in ("exp", "log", "sqrt") or not any(map(radicals.root_of, subterms(term.args))):
            return None
        less, form, relations = radicals.reduced(self.context, term.args[0])
        if not relations:
            return None
        same, t = self.context.sign(eq(term.args[0], less), -form, relations), fresh("t", REAL, [term])
        self._carry_sign(same)
        return self._by(substituted(self.context.sign(eq(term, term), ZERO), same, fn(t, eq(term, make(term.op, t)))))

    def _carry_sign(self, same: Theorem) -> None:
        old, new = same.conclusion.args
        for op in ("<", "<="):
            if known := self.context.facts.get(make(op, 0, old)):
                self._learn(self.context.sign(make(op, 0, new), new - old + old, [known, same]))

    def _carry_domain(self, old: Term, new: Term) -> None:
        """What is known about the sign of an argument is known about its new form too."""
        for before, after in zip(old.args, new.args, strict=False):
            if before is not after and before.type == REAL and old.op in ("/", "^", "log", "sqrt"):
                shapes = ((ZERO < t, ZERO <= t, negation(eq(t, 0))) for t in (before, after))
                for known, wanted in zip(*shapes, strict=True):
                    if known in self.context.facts:
                        self._learn(self.context.convert(wanted, self.context.facts[known], self.equations))
                if old.op == "/" and before is old.args[1]:  # the old form of the divisor is nonzero too
                    self._learn_sign(after)

    def _learn(self, *theorems: Theorem) -> None:
        self.context = self.context.add(*theorems)

    def _by(self, equation: Theorem) -> Term:
        """Rewrite by an equation, whose right side is simplified first."""
        result = self.rewrite(equation.conclusion.args[1])
        self.equations.append(equation)
        return result

    def _law(self, name: str, *terms: Term) -> Term:
        return self._by(instance(self.context, name, *terms))

    def _signed_factors(self, term: Term, strict: bool) -> tuple[fmpq, list[tuple[Term, int]]]:
        algebra = self.context.algebra
        unit, factors = algebra.factors(algebra.of(term))
        signs = [(signed(self.context, poly), exponent) for poly, exponent in factors]
        known = [(sign, e) for sign, e in signs if sign and (sign.strict or (e > 0 and not strict))]
        if len(known) < len(signs):
            raise Stuck("a factor has no evident sign")
        self._learn(*(sign.fact for sign, _ in known))
        for sign, exponent in known:
            unit *= sign.direction ** (exponent % 2)
        if not unit > 0:
            raise Stuck("the term is not positive")
        return unit, [(sign.term, exponent) for sign, exponent in known]

    def _divide(self, _: Term, bottom: Term) -> None:
        if not self.context.enclosure.of(bottom).nonzero:
            self._learn_sign(bottom)

    def _learn_sign(self, term: Term) -> None:
        found = nonnegative(self.context, term, strict=True) or nonnegative(self.context, -term, strict=True)
        self._learn(*([found] if found else []))

    def _power(self, base: Term, exponent: Term) -> Term | None:
        value = self.context.algebra.of(exponent).constant
        if value is not None and value.q == 1:
            if value < 0:
                self._divide(ONE, base)
            return None
        if evident(self.context, ZERO < base):
            return self._law("power-exp", base, exponent)
        if self.context.algebra.of(base).constant == 0:
            return self._by(instance(self.context, "power-zero", exponent))
        if self._steps_down(exponent, base):
            either = make("or", ZERO <= exponent - 1, negation(eq(base, 0)))
            facts = [require(self.context, make("integer", exponent - 1)), radicals.one_of(self.context, either)]
            return self._by(use(law("power-next"), [base, exponent - 1], facts))
        return None

    def _exp(self, argument: Term) -> Term | None:
        parts = _summands(self.context.algebra, argument)
        if len(parts) > 1:
            first, *rest = (times([num(c), m]) for c, m in parts)
            return self._law("exp-add", first, plus(rest))
        if not parts:
            return ONE
        (c, m), plain = parts[0], times([num(parts[0][0]), parts[0][1]])
        if m.op == "log" and c.q <= MAX_STEPS and abs(c.p) <= 4 * MAX_STEPS:
            if c == 1:
                return self._law("exp-log", m.args[0])
            if c == fmpq(1, 2):
                return self._by(radicals.half_power(self.context, m.args[0]))
            unit = fmpq(1, c.q)
        else:
            unit = self._unit(m, abs(c))
        if c != unit:
            return self._law("exp-times", num(c / unit), times([num(unit), m]))
        return exp(plain)

    def _unit(self, monomial: Term, c: fmpq) -> fmpq:
        """The multiple of the monomial whose exponential the others are powers of."""
        old = self._units.setdefault(monomial, c)
        unit = old.gcd(c)
        if max(old, c) > MAX_STEPS * unit:
            return c
        self._units[monomial], self._settled = unit, self._settled and unit == old
        return unit

    def _log(self, argument: Term) -> Term | None:
        if self.context.algebra.of(argument).constant is not None:
            return self.context.algebra.tidy(log(argument))
        unit, factors = self._signed_factors(argument, strict=True)
        (base, exponent), rest = factors[0], times([num(unit), *(power(b, e) for b, e in factors[1:])])
        if rest is not ONE:
            return self._law("log-mul", power(base, exponent), rest)
        if exponent != 1:
            return self._law("log-power", base, num(exponent))
        if base.op == "exp":
            return self._law("log-exp", base.args[0])
        return self._by(radicals.log_of_root(self.context, base.args[0])) if base.op == "sqrt" else log(base)

    def _sqrt(self, argument: Term) -> Term | None:
        if self.context.algebra.of(argument).constant == 0:
            return ZERO
        unit, factors = self._signed_factors(argument, strict=False)
        primes = (unit.p * unit.q).factor_smooth(15)
        factors += [(num(fmpq(prime)), int(count)) for prime, count in primes]
        outside = [num(fmpq(1, unit.q)), *(power(base, e // 2) for base, e in factors if e // 2)]
        result = times([*outside, *(sqrt(base) for base, e in factors if e % 2)])
        if result.op == "sqrt" and result.args[0].op == "exp":
            return self._by(radicals.root_of_exp(self.context, result.args[0].args[0]))
        if result.op == "sqrt":
            return result
        square = radicals.equal(self.context, eq(result**2, argument))
        return self._by(use(law("sqrt-unique"), [argument, result], [require(self.context, ZERO <= result), square]))

    def _piecewise(self, laws: tuple[str, str], *arguments: Term) -> Term | None:
        for name in laws:
            with suppress(Stuck):
                return self._law(name, *arguments)
        return None

    def _steps_down(self, index: Term, *family: Term) -> bool:
        """Is there an atom of the same family whose index is lower by a few whole steps?"""
        ratio = self.context.algebra.of(index)
        offset = monomials(ratio.top).get((), fmpq(0))
        key = (self.context.algebra.tidy(index - offset), *family)
        if offset < self._lowest.setdefault(key, offset):
            self._lowest[key], self._settled = offset, False
        return ratio.constant is None and 1 <= offset - self._lowest[key] <= MAX_STEPS

    def _factorial(self, n: Term) -> Term | None:
        if self._steps_down(n):
            with suppress(Stuck):
                return self._law("factorial-next", self.context.algebra.tidy(n - 1))
        atom = self.context.algebra.tidy(make("factorial", self.context.algebra.tidy(n)))
        if atom.op == "factorial":
            self._learn(instance(self.context, library("factorial-positive"), atom.args[0]))
            self._learn(self.context.sign(ZERO < atom))
        return atom

    def _floor(self, x: Term) -> None:
        self._learn(*(instance(self.context, name, x) for name in ("floor-below", "floor-above")))

    def _binomial(self, n: Term, k: Term) -> Term | None:
        if not n.free and not k.free:
            return None
        with suppress(Stuck):
            return self._law("binomial-factorial", n, k)
        facts = [require(self.context, f) for f in (make("integer", n), make("integer", k), ZERO <= n)]
        outside = radicals.one_of(self.context, make("or", k < 0, n < k))
        return self._by(use(law("binomial-outside"), [n, k], [*facts, outside]))

    def _range(self, op: str, function: Term, first: Term, last: Term) -> Term | None:
        length = self.context.algebra.of(last - first).constant
        if self._steps_down(last, function, first) or (length is not None and 0 <= length < MAX_STEPS):
            with suppress(Stuck):
                return self._law(f"{op}-last", function, first, last)
        return self._law(f"{op}-empty", function, first, last)


def _summands(algebra: Algebra, term: Term) -> list[tuple[fmpq, Term]]:
    """A term as rational multiples of monomials, the last of them over its denominator."""
    ratio = algebra.of(term)
    whole, rest = divided(ratio.top, ratio.bottom)
    parts = [(c, algebra.monomial(m)) for m, c in monomials(whole).items()]
    for m, c in monomials(rest).items():
        piece = algebra.of(algebra.monomial(m)) * Ratio(ratio.bottom**0, ratio.bottom)
        parts.append((c, over(algebra.term(piece.top), algebra.term(piece.bottom))))
    return parts


_RULES: dict[str, Callable[..., Term | None]] = {
    "/": Simplifier._divide,
    "^": Simplifier._power,
    "exp": Simplifier._exp,
    "log": Simplifier._log,
    "sqrt": Simplifier._sqrt,
    "floor": Simplifier._floor,
    "factorial": Simplifier._factorial,
    "binomial": Simplifier._binomial,
    "abs": lambda s, x: s._piecewise(("abs-positive", "abs-negative"), x),
    "min": lambda s, x, y: s._piecewise(("min-left", "min-right"), x, y),
    "max": lambda s, x, y: s._piecewise(("max-left", "max-right"), x, y),
    "series": lambda s, *args: s._range("series", *args),
    "product": lambda s, *args: s._range("product", *args),
}


def simplified(context: Context, term: Term) -> tuple[Context, Theorem]:
    """`simpler = term`, and the context with its facts in the same atoms."""
    stale = [
        fact
        for fact in context.numeric
        if (fact.conclusion.free & term.free or not term.free) and _has_atoms(fact.conclusion)
    ]
    simplifier = Simplifier(context, term, *(fact.conclusion for fact in stale))
    context = simplifier.context.add(*map(simplifier.fact, stale))
    new = simplifier.rewrite(term)
    reduced, form, relations = radicals.reduced(context, new)
    return context, context.sign(eq(reduced, term), form, relations, equations=simplifier.equations)


def _has_atoms(term: Term) -> bool:
    plain = term.op not in _RULES or term.op == "/" or (term.op == "^" and is_whole(term.args[1]))
    return not plain or (term.op != "fn" and any(map(_has_atoms, term.args)))
