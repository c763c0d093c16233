"""Bounds that are a supremum or an infimum, as maps of the risk r in [0, 1] and the information A >= 0.

Each result encloses the map at every point of the two balls, however wide they are.
"""

from collections.abc import Callable

from flint import arb

from symbolic.learning.engines.kl_inverse import HALVINGS, bisect, ends, inverse_at, kl
from symbolic.learning.values import ZERO, Value, working_precision

_NARROW = 2.0**-30


def binary_kl_gap(risk: Value, information: Value) -> Value:
    """max{x in [r, 1]: kl(r, (r + x)/2) <= A} - r. It rises with A and is concave in r."""
    if information.exact == 0 or risk.exact == 1:
        return ZERO
    with working_precision():
        (r0, r1), (a0, a1) = ends(risk, arb(1)), ends(information, arb.pos_inf())
        least = _kl_gap(r0, a0).min(_kl_gap(r1, a0))
        if risk.exact is not None and kl(risk.ball, (1 + risk.ball) / 2) <= a0:
            return 1 - risk
        r0, r1 = _around_peak(lambda r: _kl_gap(r, a1), r0, r1)
        most = (1 - r0).min(2 * (inverse_at(r1, a1) - r0))  # The inverse rises with r.
        return Value(least.lower().union(most.upper()))


def linear_gap(risk: Value, information: Value) -> Value:
    """The infimum of (y - 1) r + A/x over x, y > 0 with x(1 - y) + (e^x - 1 - x)(1 + y^2) <= 0. It rises with both."""
    if information.exact == 0:
        return ZERO
    with working_precision():
        (r0, r1), (a0, a1) = ends(risk, arb(1)), ends(information, arb.pos_inf())
        # With the least y, the first term rises with x and the second falls, and their sum is convex.
        before, _ = bisect(lambda x: _slope(x, r0, a0) < 0, arb(0), arb(1))
        _, after = bisect(lambda x: not _slope(x, r0, a0) > 0, arb(0), arb(1))
        least = (_least_y(before) - 1) * r0 + a0 / after
        feasible, _ = bisect(lambda x: _slope(x, r1, a1) < 0, arb(2) ** -HALVINGS, arb(1))
        most = (_least_y(feasible) - 1) * r1 + a1 / feasible
        return Value(least.lower().union(most.upper()))


def _kl_gap(r: arb, most: arb) -> arb:
    return (1 - r).min(2 * (inverse_at(r, most) - r))


def _around_peak(concave: Callable[[arb], arb], low: arb, high: arb) -> tuple[arb, arb]:
    """A part of the interval on which the function takes its greatest value."""
    while high - low > _NARROW:
        # The points are not symmetric, so that a symmetric function does not tie.
        left, right = ((low + (high - low) * share).mid() for share in (0.4375, 0.5))
        rise = concave(right) - concave(left)
        if rise > 0:
            low = left
        elif rise < 0:
            high = right
        else:
            break
    return low, high


def _quadratic(x: arb) -> tuple[arb, arb]:
    """The constraint is k y^2 - y + 1 + k <= 0. Gives k, which rises with x, and the discriminant."""
    k = arb(0) if x.is_zero() else x.expm1() / x - 1
    return k, 1 - 4 * k * (1 + k)


def _least_y(x: arb) -> arb:
    k, discriminant = _quadratic(x)
    return 2 * (1 + k) / (1 + discriminant.sqrt())


def _slope(x: arb, r: arb, information: arb) -> arb:
    """Has the sign of the derivative in x. It is positive where no y is feasible, and NaN where that is in doubt."""
    k, discriminant = _quadratic(x)
    if discriminant < 0:
        return arb(1)
    return r * x * (x.expm1() - k) * (1 + _least_y(x) ** 2) - information * discriminant.sqrt()
