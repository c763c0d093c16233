"""The bounds for a 0-1 loss, as functions of three means, in floats.

With X the loss on the trained example of a pair and Y that on the other, g = E(Y - X), s = Pr(X != Y) and r = E(X).
"""

import math

from flint import arb

from symbolic.learning.catalogue.later import scalar_maps
from symbolic.learning.values import Value

_HALVINGS = 56


def information(g: float, s: float) -> float:
    """I(Lambda; J) = I(D; J) = s (log 2 - h((1 + t)/2)), with t = g/s."""
    t = _tilt(g, s)
    if t == 1:
        return s * math.log(2)
    return s * max(0.0, (1 + t) * math.log1p(t) + (1 - t) * math.log1p(-t)) / 2


def hellinger_distance(g: float, s: float) -> float:
    """K = s (2 - sqrt(1 + t) - sqrt(1 - t)), in a form that does not cancel."""
    t = _tilt(g, s)
    up, down = math.sqrt(1 + t), math.sqrt(1 - t)
    return 2 * s * t * t / ((1 + up * down) * (2 + up + down))


def single_information(g: float, r: float) -> float:
    """C = h(r + g/2) - (h(r) + h(r + g))/2, in a form that does not cancel."""
    middle = min(1.0, max(0.0, r + g / 2))
    return information(g / 2, middle) + information(g / 2, 1 - middle)


def fast_rate(divergence: float, scale: float) -> float:
    return divergence + math.sqrt(divergence * (divergence + scale))


def single_loss_fast(single: float, r: float) -> float:
    return 4 * single + 4 * math.sqrt(single * r)


def binary_kl_gap(r: float, most: float) -> float:
    """max{x in [r, 1]: kl(r, (r + x)/2) <= most} - r. On balls, the search for its peak takes 100 times as long."""
    if most <= 0 or r >= 1:
        return 0.0
    low, high = 0.0, 1 - r
    for _ in range(_HALVINGS):
        gap = (low + high) / 2
        kl = -(1 - r) * math.log1p(-gap / (2 * (1 - r))) - (r * math.log1p(gap / (2 * r)) if r > 1e-300 else 0)
        low, high = (gap, high) if kl <= most else (low, gap)
    return high


def linear_gap(r: float, most: float) -> float:
    return float(scalar_maps.linear_gap(Value.of(arb(r)), Value.of(arb(most))).ball.upper())


def _tilt(g: float, s: float) -> float:
    return min(1.0, abs(g) / s) if s > 0 else 0.0
