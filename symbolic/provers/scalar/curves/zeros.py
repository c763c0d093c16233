"""Finds where a term vanishes, and guesses those places exactly."""

from collections.abc import Callable, Iterator

from flint import arb, fmpq

from symbolic.kernel import limits
from symbolic.kernel.terms import ONE, Term, num, replace
from symbolic.language.functions import PI, exp, log, sqrt
from symbolic.numerics.numeric import rational
from symbolic.numerics.polynomials import times
from symbolic.provers.scalar.curves.pieces import PRECISION, Piece, value
from symbolic.provers.scalar.slopes import slope

BISECTIONS = 56
MAX_BITS = 24
"""The size of a rational number in a guess."""

_SHAPES: list[tuple[Callable[[arb], arb], Callable[[Term], Term]]] = [
    (lambda v: v, lambda r: r),
    (arb.log, exp),
    (arb.exp, log),
    (lambda v: v * v, sqrt),
    (lambda v: v * v, lambda r: -sqrt(r)),
    *(
        (lambda v, unit=unit: v / value(unit), lambda r, unit=unit: times([r, unit]))
        for unit in (exp(ONE), exp(-ONE), log(2), 1 / log(2), PI, sqrt(PI), 1 / sqrt(PI), exp(2), exp(-2))
    ),
    (lambda v: v.log1p(), lambda r: exp(r) - 1),
    (lambda v: (-v).log1p(), lambda r: 1 - exp(r)),
    (lambda v: (1 / v - 1).log(), lambda r: 1 / (1 + exp(r))),
    (lambda v: v * v * v, lambda r: r ** fmpq(1, 3)),
]
"""Each takes a number to one that may be rational, and takes that back."""


def vanishes(constant: Term) -> bool:
    ball = value(constant)
    return bool(ball.contains(0) and abs(ball) < arb(2) ** -100)


def _simplest(low: fmpq, high: fmpq) -> fmpq:
    """The fraction with the least denominator between two others."""
    if low.ceil() <= high:
        return fmpq(0 if low <= 0 <= high else low.ceil() if low > 0 else high.floor())
    whole = low.floor()
    return whole + 1 / _simplest(1 / (high - whole), 1 / (low - whole))


def narrowed(piece: Piece, term: Term, low: fmpq, high: fmpq) -> tuple[fmpq, fmpq]:
    """A short interval in which the term changes its sign, within one where it does."""
    rising = piece.at(term, low) < 0
    for _ in range(BISECTIONS):
        middle = (low + high) / 2
        ball = piece.at(term, middle)
        if not (ball > 0 or ball < 0):
            low, high = (3 * low + high) / 4, (low + 3 * high) / 4
        else:
            low, high = (middle, high) if (ball < 0) == rising else (low, middle)
    return low, high


def _guesses(low: fmpq, high: fmpq) -> Iterator[Term]:
    for forward, back in _SHAPES:
        with limits.precision(PRECISION):
            a, b = (rational(forward(arb(end))) for end in (low, high))
        if a is not None and b is not None and abs(a - b) > fmpq(2) ** -PRECISION:
            guess = _simplest(min(a, b), max(a, b))
            place = rational(value(back(num(guess)))) if guess.height_bits() <= MAX_BITS else None
            if place is not None and low <= place <= high:
                yield back(num(guess))


def exact_zero(term: Term, x: Term, low: fmpq, high: fmpq) -> Term | None:
    return next((guess for guess in _guesses(low, high) if vanishes(replace(term, {x: guess}))), None)


def touches(piece: Piece, term: Term) -> Iterator[Term]:
    """The turning points at which the term is zero."""
    derived = slope(term, piece.x)
    for low, high in piece.changes(derived):
        if (zero := exact_zero(term, piece.x, *narrowed(piece, derived, low, high))) is not None:
            yield zero


def crossings(piece: Piece, term: Term) -> Iterator[Term]:
    """Where the term changes its sign. A place that is not recognised is fenced in by two rational ones."""
    for before, after in piece.changes(term):
        low, high = narrowed(piece, term, before, after)
        zero = exact_zero(term, piece.x, low, high)
        left, right = (low - before) / 2**20, (after - high) / 2**20
        fence = _simplest(low - 2 * left, low - left), _simplest(high + right, high + 2 * right)
        yield from map(num, fence) if zero is None else [zero]
