"""Encloses the supremum of a curve over one real parameter, by splitting its range into boxes.

The lower end is a value at a point that certainly meets the condition. The upper end is the greatest of the bounds on
the boxes, which cover all other such points. So both are right however early the splitting ends.
"""

from collections.abc import Sequence
from functools import reduce
from heapq import heappop, heappush

from flint import arb, fmpq

from symbolic.kernel.analysis import derivative, differentiable
from symbolic.kernel.domains import conditions
from symbolic.kernel.enclosure import SIGNS, Enclosure, is_comparison, within
from symbolic.kernel.intervals import (
    BOTTOM,
    EVERYTHING,
    POSITIVE,
    TOP,
    End,
    Interval,
    add,
    around,
    meet,
    mul,
    neg,
    point,
)
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import ONE, Term, conjunction, conjuncts, make, replace, var
from symbolic.learning.engines.curves import constants_of, curve_of
from symbolic.learning.values import Skipped, Value

_PRECISION = 128
_TOLERANCE = fmpq(1, 2**52)
_MOST_SPLITS = 300
_FURTHEST = fmpq(2**200)
"""A box is not split beyond this, nor nearer to 0 than its inverse."""
_LARGE = Interval(point(1).lo, TOP)
_SLACK = var("slack")
"""Some number in [0, 1], and another at each place."""


def supremum(t: Term, relations: Sequence[str], body: Value, *sides: Value) -> Value:
    """Over the values of `t` at which each relation holds between its two sides."""
    curves = [*map(curve_of, (body, *sides))]
    terms, constants = [curve.term for curve in curves], constants_of(curves)
    if any(term.free - {t, *constants} for term in terms):
        raise Skipped("a `sup` or `inf` over the reals may have only one parameter, counting those around it")
    links = [make(op, *terms[1 + 2 * k : 3 + 2 * k]) for k, op in enumerate(relations)]
    known = {constant: around(ball) for constant, ball in constants.items()}
    return _Search(t, terms[0], links, known).run()


def _decided(formula: Term, at: Enclosure) -> bool | None:
    """None unless it is the same at all points."""
    if is_comparison(formula):
        gap, wanted = at.of(formula.args[1] - formula.args[0]), SIGNS[formula.op]
        common = meet(gap, wanted)
        return True if within(gap, wanted) else False if common.lo > common.hi else None
    if formula.op == "not":
        return None if (inner := _decided(formula.args[0], at)) is None else not inner
    if formula.op not in ("and", "or"):
        return True if formula.op == "true" else None
    parts, deciding = [_decided(part, at) for part in formula.args], formula.op == "or"
    return deciding if deciding in parts else None if None in parts else not deciding


class _ForLarge:
    """Rewrites a term for t > 0, so that its enclosure stays narrow however large t is."""

    def __init__(self, t: Term, at: Enclosure) -> None:
        self._t, self._at = t, at

    def forms(self, term: Term) -> tuple[Term, Term]:
        return self._quotients(term), self._t * self._rate(term)

    def _quotients(self, term: Term) -> Term:
        """Each quotient of two growing parts becomes one of their rates."""
        if self._t not in term.free or not term.args:
            return term
        if term.op == "/" and all(self._t in arg.free for arg in term.args):
            return self._rate(term.args[0]) / self._rate(term.args[1])
        return make(term.op, *map(self._quotients, term.args))

    def _rate(self, term: Term) -> Term:
        """`term/t`."""
        op, args, t = term.op, term.args, self._t
        if term is t or t not in term.free:
            return ONE if term is t else term / t
        if op in ("+", "-", "neg", "min", "max", "abs"):
            return make(op, *map(self._rate, args))
        if op in ("*", "/") and t not in args[1].free:
            return make(op, self._rate(args[0]), args[1])
        if op == "*":
            return args[0] * self._rate(args[1])
        return self._log_rate(args[0]) if op == "log" else term / t

    def _log_rate(self, term: Term) -> Term:
        """`log(term)/t`. The logarithm of a sum of two positive terms is less than 1 above that of the larger."""
        if term.op == "exp":
            return self._rate(term.args[0])
        if term.op in ("+", "*") and self._t in term.free and all(self._at.of(arg).positive for arg in term.args):
            first, second = map(self._log_rate, term.args)
            return first + second if term.op == "*" else make("max", first, second) + _SLACK / self._t
        return make("log", term) / self._t


def _cut(box: Interval) -> fmpq | None:
    """A point inside. Toward 0 and infinity the steps are ever larger."""
    low, high = (end[0] * _FURTHEST if end[0] else end[1] for end in box)
    if low < 0 < high:
        return fmpq(0)
    sign, (low, high) = (1, (low, high)) if low >= 0 else (-1, (-high, -low))
    if high > 8 * low and low < 1 < high:
        middle = fmpq(1)
    elif high > 8 * low:
        middle = min(max(2 * low, low * low), high / 2) if low >= 1 else max(min(high / 2, high * high), 2 * low)
    else:
        middle = (low + high) / 2
    return sign * middle if low < middle < high and 1 / _FURTHEST < middle < _FURTHEST else None


class _Search:
    def __init__(self, t: Term, body: Term, links: Sequence[Term], known: dict[Term, Interval]) -> None:
        self._t, self._body, self._known = t, expand(body), known | {_SLACK: Interval(point(0).lo, point(1).hi)}
        self._allowed = conjunction(part for link in links for part in (*conditions(link), expand(link)))
        self._has_value, rewriting = conjunction(conditions(body)), _ForLarge(t, self._at(POSITIVE))
        self._right, self._left = rewriting.forms(self._body), rewriting.forms(replace(self._body, {t: -t}))
        """The body for large t, and as a function of -t for large -t."""
        self._derivative = derivative(self._body, t) if differentiable(self._body, t) else None
        self._best: End = BOTTOM
        self._boxes: list[tuple[tuple[int, fmpq], Interval, End]] = []

    def run(self) -> Value:
        whole = self._range()
        for end in whole:
            if not end[0]:
                self._try(end[1])
        self._keep(whole)
        for _ in range(_MOST_SPLITS):
            if not self._boxes or self._is_close(self._boxes[0][2]) or (middle := _cut(self._boxes[0][1])) is None:
                break
            box = heappop(self._boxes)[1]
            self._try(middle)
            self._keep(Interval(box.lo, point(middle).hi))
            self._keep(Interval(point(middle).lo, box.hi))
        return self._result()

    def _result(self) -> Value:
        if self._best[0] and not self._boxes:
            raise Skipped("undefined: no value meets the condition of `sup` or `inf`")
        top = max([self._best, *(bound for *_, bound in self._boxes[:1])])
        if self._best[0] or top[0]:
            raise Skipped("a `sup` or `inf` over the reals has no finite enclosure: it may be infinite or undefined")
        return Value.of(top[1]) if top[1] == self._best[1] else Value(arb(self._best[1]).union(arb(top[1])))

    def _range(self) -> Interval:
        at = self._at(EVERYTHING)
        for part in conjuncts(self._allowed):
            needed = part.args[0] if part.op == "or" and _decided(part.args[1], at) is False else part
            if self._t in needed.args:
                at.learn(needed)
        return at.of(self._t)

    def _at(self, box: Interval) -> Enclosure:
        at = Enclosure(precision=_PRECISION)
        for variable, interval in (*self._known.items(), (self._t, box)):
            at.bound(variable, interval)
        return at

    def _values(self, at: Enclosure) -> Interval:
        plain, box = at.of(self._body), at.of(self._t)
        if within(box, _LARGE):
            return reduce(meet, map(at.of, self._right), plain)
        return reduce(meet, map(self._at(neg(box)).of, self._left), plain) if within(neg(box), _LARGE) else plain

    def _try(self, value: fmpq) -> None:
        at = self._at(point(value))
        if _decided(self._allowed, at):
            if (has_value := _decided(self._has_value, at)) is False:
                raise Skipped(f"undefined: the term of a `sup` or `inf` has no value where its parameter is {value}")
            self._best = max(self._best, self._values(at).lo if has_value else BOTTOM)

    def _keep(self, box: Interval) -> None:
        at = self._at(box)
        if _decided(self._allowed, at) is not False:
            bound = min(self._values(at).hi, self._by_slope(box, at)) if _decided(self._has_value, at) else TOP
            heappush(self._boxes, ((-bound[0], -bound[1]), box, bound))

    def _by_slope(self, box: Interval, at: Enclosure) -> End:
        """By the mean value theorem, from the end at which the curve is greatest if it is monotone."""
        if not self._derivative or box.lo[0] or box.hi[0] or not _decided(conjunction(self._derivative.smooth), at):
            return TOP
        slope, low, high = at.of(self._derivative.slope), box.lo[1], box.hi[1]
        start = (high if slope.positive else low) if slope.nonzero else (low + high) / 2
        if not within(point(start), box):
            start = (low + high) / 2
        return add(self._at(point(start)).of(self._body), mul(slope, add(box, point(-start)))).hi

    def _is_close(self, bound: End) -> bool:
        return (
            not bound[0]
            and not self._best[0]
            and bound[1] - self._best[1] <= _TOLERANCE * (abs(self._best[1]) + _TOLERANCE)
        )
