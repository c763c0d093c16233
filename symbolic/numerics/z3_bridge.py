"""Asks Z3 about formulas on numbers. Its answers are evidence or hints, never verdicts.

Z3's operators are total, so it is given only polynomials over the reals: a reciprocal or a root is a new variable,
and a transcendental constant is a variable confined to a rational enclosure. Call this inside `engines.run`, since
Z3 can overrun its own limits.
"""

import operator
from collections.abc import Callable, Iterable
from contextlib import suppress
from enum import StrEnum
from functools import reduce
from typing import Any

import z3
from flint import fmpq

from symbolic.kernel.domains import conditions
from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, as_term, conjunction, is_whole, joined, make, num, opened
from symbolic.kernel.types import REAL

RLIMIT = 500_000
"""Z3's own count of work in one query. Unlike a time limit, it is the same on every machine."""
PRECISION = 192
_MAX_DEGREE = 64
_MAX_TERMS = 256
_MAX_FACTORED_BITS = 64
_OPERATORS: dict[str, Callable[..., Any]] = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "neg": operator.neg,
    "<": operator.lt,
    "<=": operator.le,
    "=": operator.eq,
    "abs": lambda a: z3.If(a < 0, -a, a),
    "min": lambda a, b: z3.If(a < b, a, b),
    "max": lambda a, b: z3.If(a < b, b, a),
    "floor": lambda a: z3.ToReal(z3.ToInt(a)),
    "integer": z3.IsInt,
    "if": z3.If,
    "not": z3.Not,
    "and": z3.And,
    "or": z3.Or,
    "=>": z3.Implies,
}


class NotPolynomial(ValueError):
    """Z3 cannot be asked about this term until more of its variables have values."""


class Answer(StrEnum):
    """Whether some point meets the givens and breaks the conclusion."""

    HOLDS = "unsat: the claim holds"
    FAILS = "sat: the claim fails"
    TIE = "undecided: the enclosures of the constants allow both answers"
    UNKNOWN = "unknown: past the resource limit"


class Translation:
    """Expanded terms as Z3 terms. `constraints` say what the new variables are, wherever they have a value."""

    def __init__(self, context: z3.Context) -> None:
        self.context = context
        self.constraints: list[Any] = []
        self.variables: list[Any] = []
        self.exact = True
        """False once a constant has been replaced by an enclosure."""
        self._evaluator = Evaluator({})
        self._done: dict[Term, Any] = {}
        self._count = 0

    def of(self, term: Term) -> Any:
        term = self._folded(term)
        if term not in self._done:
            self._done[term] = self._build(term)
        return self._done[term]

    def _folded(self, term: Term) -> Term:
        if term.type == REAL and term.args and not term.free:
            with suppress(Rejected):
                return as_term(self._evaluator.value(term))
        return term

    def _new(self) -> Any:
        self._count += 1
        return z3.Real(f"#{self._count}", self.context)

    def _build(self, term: Term) -> Any:
        op, args = term.op, term.args
        if op == "num":
            return z3.RealVal(str(term.data), self.context)
        if op in ("true", "false"):
            return z3.BoolVal(term is TRUE, self.context)
        if op == "var" and term.type == REAL:
            self.variables.append(z3.Real(term.data, self.context))
            return self.variables[-1]
        if op == "def":
            return self.of(expand(unfolded(term)))
        if op in ("series", "product"):
            parts = [args[0](k) for k in self._range(*args[1:])]
            return self.of(joined("+", parts, ZERO) if op == "series" else joined("*", parts, ONE))
        if op == "forall":
            return self.of(self._each(args[0]))
        if op == "/":
            return self.of(args[0]) * self._reciprocal(self._folded(args[1]))
        if op in ("^", "sqrt"):
            exponent = self._folded(args[1]) if op == "^" else num(fmpq(1, 2))
            if exponent.op == "num" and max(abs(exponent.data.p), exponent.data.q) <= _MAX_DEGREE:
                return self._power(self._folded(args[0]), exponent.data)
        if op in _OPERATORS:
            return _OPERATORS[op](*map(self.of, args))
        if term.free or term.type != REAL:
            raise NotPolynomial(f"{term} is not polynomial")
        return self._constant(term)

    def _range(self, first: Term, last: Term) -> range:
        first, last = self._folded(first), self._folded(last)
        if not (is_whole(first) and is_whole(last)) or last.data - first.data >= _MAX_TERMS:
            raise NotPolynomial(f"the range from {first} to {last} cannot be written out")
        return range(int(first.data.p), int(last.data.p) + 1)

    def _each(self, function: Term) -> Term:
        """A statement about all integers in a range, as a conjunction."""
        k, body = opened(function)
        guards: list[Term] = []
        while body.op == "=>" and len(guards) < 3:
            guards, body = [*guards, body.args[0]], body.args[1]
        if [guard.op for guard in guards] != ["integer", "<=", "<="] or not (
            k is guards[0].args[0] is guards[1].args[1] is guards[2].args[0]
        ):
            raise NotPolynomial("a statement about all real numbers has no finite instance")
        return conjunction(function(i) for i in self._range(guards[1].args[0], guards[2].args[1]))

    def _reciprocal(self, term: Term) -> Any:
        if term.op == "num" and term.data != 0:
            return self.of(num(1 / term.data))
        key = make("^", term, -1)
        if key not in self._done:
            value, self._done[key] = self.of(term), self._new()
            self.constraints.append(z3.Implies(value != 0, value * self._done[key] == 1))
        return self._done[key]

    def _power(self, base: Term, exponent: fmpq) -> Any:
        if exponent.q == 1:
            factor = self._reciprocal(base) if exponent < 0 else self.of(base)
            return self._repeated(factor, abs(int(exponent.p)))
        if exponent.p != 1:
            return self._power(base ** num(fmpq(1, exponent.q)), fmpq(exponent.p))
        value, root = self.of(base), self._new()
        self.constraints.append(
            z3.Implies(value >= 0, z3.And(root >= 0, self._repeated(root, int(exponent.q)) == value))
        )
        return root

    def _repeated(self, factor: Any, times: int) -> Any:
        return reduce(operator.mul, [factor] * times, self.of(ONE))

    def _constant(self, term: Term) -> Any:
        """The logarithm of a small rational is split over its primes, which makes most ties exact."""
        inner = term.args[0].data if term.op == "log" and term.args[0].op == "num" else fmpq(0)
        if inner > 0 and inner.height_bits() <= _MAX_FACTORED_BITS:
            powers = [*inner.p.factor(), *((prime, -power) for prime, power in inner.q.factor())]
            if powers != [(inner.p, 1)]:
                return self.of(joined("+", [int(power) * make("log", int(prime)) for prime, power in powers], ZERO))
        value, self.exact = self._new(), False
        for (infinite, end, _), holds in zip(
            Enclosure(precision=PRECISION).of(term), (operator.le, operator.ge), strict=True
        ):
            if not infinite:
                self.constraints.append(holds(self.of(num(end)), value))
        return value

    def solve(self, *formulas: Any) -> tuple[Any, Any]:
        """Z3's answer, and its model if there is one. The tactics have no time limits of their own."""
        solver = z3.Then("simplify", "solve-eqs", "qfnra-nlsat", ctx=self.context).solver()
        solver.set("rlimit", RLIMIT)
        solver.add(*self.constraints, *formulas)
        answer = solver.check()
        return answer, solver.model() if answer == z3.sat else None


def with_domain(formula: Term) -> Term:
    """The formula as written has a value, and holds."""
    return conjunction([*conditions(formula), expand(formula)])


def satisfiable(given: Iterable[Term], context: z3.Context) -> bool:
    """Does Z3 find a point that meets the formulas, for some values of the constants within their enclosures?"""
    translation = Translation(context)
    return bool(translation.solve(translation.of(conjunction(map(with_domain, given))))[0] == z3.sat)


def ask(given: Iterable[Term], conclusion: Term, context: z3.Context) -> Answer:
    """The formulas are as a claim writes them. A conclusion fails where it has no value."""
    translation = Translation(context)
    premise = translation.of(conjunction(map(with_domain, given)))
    broken = z3.And(premise, z3.Not(translation.of(with_domain(conclusion))))
    answer, model = translation.solve(broken)
    if answer != z3.sat:
        return Answer.HOLDS if answer == z3.unsat else Answer.UNKNOWN
    if translation.exact:
        return Answer.FAILS
    # The model chose the constants too. Its point counts only if it breaks the claim whatever they are.
    point = [x == model.eval(x, model_completion=True) for x in translation.variables]
    return Answer.FAILS if translation.solve(*point, z3.Not(broken))[0] == z3.unsat else Answer.TIE
