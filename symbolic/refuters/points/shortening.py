"""Makes a witness as simple as it can be, and writes its values as short terms."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from itertools import islice
from typing import TypeAlias

from flint import fmpq, fmpz

from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected
from symbolic.kernel.printer import brief
from symbolic.kernel.terms import ONE, Term, as_term, make, num, rebuild, replace
from symbolic.numerics.numeric import rational
from symbolic.refuters.points.places import Between, Place, Spot
from symbolic.refuters.points.problem import Problem, Reading
from symbolic.refuters.points.simple import SIMPLE

Accepts: TypeAlias = Callable[[Spot], bool]
_TEN = fmpq(10)
_DIGITS = (1, 2, 3, 4, 5, 6, 8, 10, 13, 16, 24, 32, 48, 64)
_SHORT_BITS = 24
_SEARCHED = 10**5
"""Below this the least integer is wanted, and above it the roundest."""


def convergents(value: fmpq) -> Iterator[fmpq]:
    p, q, old_p, old_q = fmpz(1), fmpz(0), fmpz(0), fmpz(1)
    while True:
        whole = value.floor()
        p, q, old_p, old_q = whole * p + old_p, whole * q + old_q, p, q
        yield fmpq(p, q)
        if value == whole:
            return
        value = 1 / (value - whole)


def _exponent(value: fmpq) -> int:
    """The power of ten of the leading digit."""
    k = (value.p.bit_length() - value.q.bit_length()) * 30103 // 100000 + 2
    while _TEN**k > abs(value):
        k -= 1
    return int(k)


def rounded(value: fmpq, digits: int) -> list[fmpq]:
    """Both ways, the nearer first."""
    if value == 0:
        return [value]
    unit = _TEN ** (_exponent(value) + 1 - digits)
    return sorted({(value / unit).floor() * unit, (value / unit).ceil() * unit}, key=lambda near: abs(near - value))


def _anchor(value: fmpq) -> fmpq:
    """The simple number that the value is a small step from, or else 0."""
    near = (c for c in islice(convergents(value), 8) if c.height_bits() < 11 and abs(c - value) * c.q**2 * 500 < 1)
    return next(near, fmpq(0))


def _decimal(value: fmpq) -> Term | None:
    if value.height_bits() <= _SHORT_BITS:
        return num(value)
    k = _exponent(value)
    for shift in range(k, k - 7, -1):
        if (digits := value / _TEN**shift).q == 1 and abs(k) > 5:
            power = make("^", 10, shift)
            return power if digits == 1 else -power if digits == -1 else num(digits) * power
    return None


def written(value: fmpq) -> Term | None:
    """A short term for the value, if there is one: `3/7`, `10^-22`, `1 - 10^-9`, `10^5000 + 1`."""
    if (short := _decimal(value)) is not None:
        return short
    for anchor in (_anchor(value), rounded(value, 3)[0]):
        first, second = _decimal(anchor), _decimal(abs(value - anchor))
        if first is not None and second is not None and abs(value - anchor) * 10**7 < abs(value):
            return first + second if value > anchor else first - second
    return None


def _folded(term: Term) -> Term:
    """A closed term with its rational parts worked out."""
    with suppress(Rejected):
        if not isinstance(value := Evaluator({}).value(term), Term):
            short = written(fmpq(value))
            return short if short is not None else as_term(value) if fmpq(value).height_bits() < 200 else term
    if term.op in ("series", "product"):
        return term
    term = rebuild(term, [_folded(arg) for arg in term.args])
    return make("e") if term is make("exp", ONE) else term


def terms(spot: Spot) -> dict[Term, Term]:
    """The values of a spot that has no place `Between`, as closed terms."""
    values: dict[Term, Term] = {}
    for x, place in spot.items():
        if isinstance(place, Term):
            values[x] = _folded(replace(place, values))
        else:
            values[x] = num(place) if (short := written(place)) is None else short
    return values


def fixed(spot: Spot, reading: Reading) -> Spot | None:
    """With rationals for the places that are `Between`, unless they are too long to write."""
    result = {x: rational(reading.balls.of(x)) if isinstance(p, Between) else p for x, p in spot.items()}
    return None if any(place is None for place in result.values()) else result


def _nearest(works: Callable[[int], bool], good: int, wanted: int) -> int:
    """By doubling steps from `wanted` and then by bisection, an integer near it that works."""
    step, bad = 1 if good > wanted else -1, wanted
    if good == wanted or works(wanted):
        return wanted
    while abs(step) < abs(good - wanted) and not works(wanted + step):
        bad, step = wanted + step, 2 * step
    good = wanted + step if abs(step) < abs(good - wanted) else good
    while abs(good - bad) > 1:
        middle = (good + bad) // 2
        good, bad = (middle, bad) if works(middle) else (good, middle)
    return good


def _simpler(place: Place, value: fmpq | None, whole: bool, works: Callable[[fmpq], bool]) -> Place:
    for simple in SIMPLE:
        if (simple.q == 1 or not whole) and (simple is place or works(simple)):
            value = place = simple
            if not whole:
                return place
            break
    if value is None or value == 0:
        return place
    if whole and (value.q == 1 or works(value := fmpq(value.round()))):
        least = fmpq(_nearest(lambda n: works(fmpq(n)), int(value.p), 0)) if value.height_bits() < 64 else value
        if abs(least) < _SEARCHED:
            return least
        value = least
    anchor = _anchor(value)
    if anchor != 0 and works(anchor):
        return anchor
    if anchor == value:
        return place
    sign, k = 1 if value > anchor else -1, _exponent(value - anchor)
    for start in (k, k + 1):
        if works(anchor + sign * _TEN**start):
            return anchor + sign * _TEN ** _nearest(lambda j: works(anchor + sign * _TEN**j), start, 0)
    fractions = [c for c in islice(convergents(value), 12) if c.height_bits() < _SHORT_BITS]
    for digits in _DIGITS if isinstance(place, fmpq) else _DIGITS[:6]:
        near = [anchor + step for step in rounded(value - anchor, digits)]
        near += [c for c in fractions if 10 ** (digits - 1) <= c.q**3 < 10**digits]
        if (found := next(filter(works, near), None)) is not None:
            return found
    return place


def _together(spot: Spot, accepts: Accepts) -> Spot:
    """All the rationals are rounded at once, if possible after a scaling that makes one of them 1."""
    numbers = {x: place for x, place in spot.items() if isinstance(place, fmpq)}
    sizes = sorted(abs(value) for value in numbers.values() if value != 0)
    units = [sizes[0], sizes[-1], fmpq(1)] if sizes[1:] else []
    for digits in _DIGITS:
        for unit in (sign * unit for unit in units for sign in (1, -1)[:: 1 if sum(numbers.values()) > 0 else -1]):
            if accepts(moved := spot | {x: rounded(value / unit, digits)[0] for x, value in numbers.items()}):
                return moved
    return spot


def _in_turn(problem: Problem, spot: Spot, accepts: Accepts) -> Spot:
    """While one variable changes, those after it keep their places relative to it."""
    for _ in range(3 if len(spot) > 1 else 1):
        before = spot
        for x, place in before.items():

            def works(value: fmpq, x: Term = x, rest: Spot = spot) -> bool:
                return accepts(rest | {x: value})

            value = place if isinstance(place, fmpq) else rational(problem.read(spot, ties=True).balls.of(x))
            if isinstance(place, Between):
                place = fmpq(0) if value is None else value
            spot = spot | {x: _simpler(place, value, x in problem.integers, works)}
        if all(type(place) is type(spot[x]) and place == spot[x] for x, place in before.items()):
            break
    return spot


def length(spot: Spot) -> int:
    """How much there is to read."""
    return sum(len(brief(value)) for value in terms(spot).values())


def shortened(problem: Problem, spot: Spot, exact: Spot, accepts: Accepts) -> Spot:
    """`exact` is the same point, as `fixed` gives it."""
    first = _in_turn(problem, spot, accepts)
    if len(spot) == 1 or length(first) <= 3 * len(spot):
        return first
    return min(first, _in_turn(problem, _together(exact, accepts), accepts), key=length)
