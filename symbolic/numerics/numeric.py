"""Values of expanded terms at a point, in balls. They steer the search, and never decide anything."""

from collections.abc import Iterable, Mapping

from flint import arb, fmpq

from symbolic.kernel import limits
from symbolic.kernel.terms import Term, opened
from symbolic.numerics.balls import NAN, OPERATORS

PRECISION = 160
MAX_SUMMED = 400


def rational(ball: arb) -> fmpq | None:
    """The middle of a ball, unless it is absurdly large or small."""
    middle = ball.mid()
    return middle.fmpq() if ball.is_finite() and abs(middle.man_exp()[1]) < 20_000 else None


class Point:
    def __init__(self, values: Mapping[Term, fmpq], precision: int = PRECISION) -> None:
        self.values, self.precision = dict(values), precision
        self._balls: dict[Term, arb] = {}

    def moved(self, x: Term, value: fmpq) -> "Point":
        return Point({**self.values, x: value}, self.precision)

    def of(self, term: Term) -> arb:
        """NaN where the term has no value, or is not arithmetic."""
        if (ball := self._balls.get(term)) is not None:
            return ball
        with limits.precision(self.precision):
            return self._of(term)

    def sign(self, term: Term) -> int:
        """0 unless it is certain."""
        ball = self.of(term)
        return 1 if ball > 0 else -1 if ball < 0 else 0

    def truth(self, formula: Term) -> bool | None:
        """None if it is too close to call, or not arithmetic."""
        with limits.precision(self.precision):
            return self._truth(formula)

    def allows(self, formulas: Iterable[Term]) -> bool:
        """Whether none of them is certainly false."""
        with limits.precision(self.precision):
            return all(self._truth(formula) is not False for formula in formulas)

    def _truth(self, formula: Term) -> bool | None:
        op, args = formula.op, formula.args
        if op in ("<", "<=", "=") and args[0].type.name == "Real":
            ball = OPERATORS["-"](self._of(args[1]), self._of(args[0]))
            return op != "<" if ball.is_zero() else op != "=" if ball > 0 else False if ball < 0 else None
        if op == "integer":
            ball = self._of(args[0])
            return True if ball.is_integer() else None if ball.contains_integer() else False
        if op not in ("not", "and", "or", "=>"):
            return {"true": True, "false": False}.get(op)
        parts = [self._truth(arg) for arg in args]
        if op in ("not", "=>") and parts[0] is not None:
            parts[0] = not parts[0]
        decisive = op != "and"
        return decisive if decisive in parts else None if None in parts else not decisive

    def _of(self, term: Term) -> arb:
        ball = self._balls.get(term)
        if ball is None:
            op = term.op
            if op in OPERATORS:
                ball = OPERATORS[op](*[self._of(arg) for arg in term.args])
            elif op in ("series", "product"):
                ball = self._range(term)
            else:
                ball = arb(term.data) if op == "num" else arb(self.values[term]) if term in self.values else NAN
            self._balls[term] = ball
        return ball

    def _range(self, term: Term) -> arb:
        first, last = self._of(term.args[1]), self._of(term.args[2])
        if not (first.is_integer() and last.is_integer() and last - first < MAX_SUMMED):
            return NAN
        (k, body), result = opened(term.args[0]), arb(int(term.op == "product"))
        for index in range(int(first.unique_fmpz()), int(last.unique_fmpz()) + 1):
            value = self.moved(k, fmpq(index))._of(body)
            result = result + value if term.op == "series" else result * value
        return result
