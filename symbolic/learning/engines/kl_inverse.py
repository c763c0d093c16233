"""The inverse of the binary relative entropy in its second argument, by bisection on balls."""

from collections.abc import Callable

from flint import arb

from symbolic.learning.values import Skipped, Value

HALVINGS = 128


def kl_inverse(p: Value, most: Value) -> Value:
    """The greatest q with kl(p, q) <= most. The caller has shown that p is in [0, 1] and `most` not negative."""
    if most.infinite:
        raise Skipped("infinite: the second argument of kl_inverse")
    if most.exact == 0 or p.exact == 1:
        return p
    (p0, p1), (c0, c1) = ends(p, arb(1)), ends(most, arb.pos_inf())
    least = inverse_at(p0, c0)
    return Value(least if (p0, c0) == (p1, c1) else least.union(inverse_at(p1, c1)))  # It rises with both.


def ends(value: Value, top: arb) -> tuple[arb, arb]:
    """Exact ends of the ball, cut to [0, top]."""
    low, high = value.ball.lower(), value.ball.upper()
    return (low if low > 0 else arb(0)), (high if high < top else top)


def bisect(below: Callable[[arb], bool], low: arb, high: arb) -> tuple[arb, arb]:
    """Close exact points: `below` held at the first and failed at the second, unless that is the end given."""
    for _ in range(HALVINGS):
        middle = ((low + high) / 2).mid()
        low, high = (middle, high) if below(middle) else (low, middle)
    return low, high


def kl(p: arb, q: arb) -> arb:
    return sum((a * (a / b).log() for a, b in ((p, q), (1 - p, 1 - q)) if not a.is_zero()), arb(0))


def inverse_at(p: arb, most: arb) -> arb:
    """`kl_inverse` at exact points."""
    low, _ = bisect(lambda q: kl(p, q) <= most, p, arb(1))
    _, high = bisect(lambda q: not kl(p, q) > most, p, arb(1))
    return low.union(high)
