"""Where the value of a term lies, given some facts."""

from collections.abc import Iterable

from symbolic.kernel import intervals, limits
from symbolic.kernel.exact import fold
from symbolic.kernel.intervals import BOTTOM, EVERYTHING, NONNEGATIVE, OPERATIONS, POSITIVE, TOP, Interval, meet, point
from symbolic.kernel.limits import MAX_PRECISION, Rejected, spend
from symbolic.kernel.terms import Term
from symbolic.kernel.types import REAL

DEFAULT_PRECISION = 64
SIGNS = {"<": POSITIVE, "<=": NONNEGATIVE, "=": point(0)}
"""Where `b - a` lies if `a op b`."""


def is_comparison(formula: Term) -> bool:
    return formula.op in SIGNS and formula.args[0].type == REAL


def is_x_log_x(term: Term) -> bool:
    return term.op == "*" and term.args[1].op == "log" and term.args[1].args[0] is term.args[0]


def within(inner: Interval, outer: Interval) -> bool:
    return outer.lo <= inner.lo and inner.hi <= outer.hi


class Enclosure:
    """Each fact `a <= b`, `a < b` or `a = b` bounds the terms `b - a`, `a` and `b`, in the order given.

    Other facts are ignored. If two bounds exclude each other, `empty` is set: the facts cannot all hold.
    """

    def __init__(self, facts: Iterable[Term] = (), precision: int = DEFAULT_PRECISION) -> None:
        if not 16 <= precision <= MAX_PRECISION:
            raise Rejected(f"the precision must be from 16 to {MAX_PRECISION} bits")
        self.precision = precision
        self.empty = False
        self._known: dict[Term, Interval] = {}
        self._found: dict[Term, Interval] = {}
        for fact in facts:
            self.learn(fact)

    def learn(self, fact: Term) -> None:
        spend(1)
        if is_comparison(fact):
            a, b = fact.args
            strict = int(fact.op == "<")
            left, right = self.of(a), self.of(b)
            self.bound(b - a, SIGNS[fact.op])
            self.bound(a, Interval(right.lo if fact.op == "=" else BOTTOM, (*right.hi[:2], right.hi[2] or -strict)))
            self.bound(b, Interval((*left.lo[:2], left.lo[2] or strict), left.hi if fact.op == "=" else TOP))
            self.empty |= max(left.lo, self._known[a].lo) > min(left.hi, self._known[a].hi)

    def bound(self, term: Term, interval: Interval) -> None:
        self._known[term] = self._meet(self._known.get(term, EVERYTHING), interval)
        self._found = {}

    def of(self, term: Term) -> Interval:
        with limits.precision(self.precision):
            return self._of(term)

    def _meet(self, a: Interval, b: Interval) -> Interval:
        both = meet(a, b)
        self.empty |= both.lo > both.hi
        return a if both.lo > both.hi else both

    def _of(self, term: Term) -> Interval:
        if (found := self._found.get(term)) is None:
            found = self._compute(term)
            spend(8 + (found.lo[1].height_bits() + found.hi[1].height_bits() >> 8))
            if term in self._known:
                found = self._meet(found, self._known[term])
            self._found[term] = found
        return found

    def _compute(self, term: Term) -> Interval:
        if term.op == "num":
            return point(term.data)
        if is_x_log_x(term):
            x = self._of(term.args[0])
            return self._meet(intervals.x_log_x(x), intervals.mul(x, self._of(term.args[1])))
        if term.op not in OPERATIONS and term.op not in ("factorial", "binomial"):
            return EVERYTHING
        args = [self._of(arg) for arg in term.args]
        values = [arg.lo[1] for arg in args if arg.lo == arg.hi]
        if args and len(values) == len(args) and (exact := fold(term.op, *values)) is not None:
            return point(exact)
        return OPERATIONS[term.op](*args) if term.op in OPERATIONS else EVERYTHING
