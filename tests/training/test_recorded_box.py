import numpy as np
import pytest
from flint import arb
from scipy.special import entr

from symbolic.learning.catalogue.later import scalar_maps
from symbolic.learning.values import Value
from symbolic.training.recorded import formulas
from symbolic.training.recorded.box import RANGES, Box, enclose, value


def h(p):
    p = np.clip(p, 0, 1)
    return entr(p) + entr(1 - p)


def binary_kl(r, A):
    low, high = r.copy(), np.ones_like(r)
    for _ in range(45):
        x = (low + high) / 2
        q = np.clip((r + x) / 2, 1e-300, 1 - 1e-16)
        fits = -h(r) - r * np.log(q) - (1 - r) * np.log1p(-q) <= A
        low, high = np.where(fits, x, low), np.where(fits, high, x)
    return low - r


def linear(r, A):
    def at(x):
        k = (np.expm1(x) - x) / x
        y = 2 * (1 + k) / (1 + np.sqrt(1 - 4 * k * (1 + k)))
        return (y - 1) * r + A / x

    low, high = np.full_like(r, 1e-9), np.full_like(r, 0.36534)
    for _ in range(40):
        left, right = low + 0.45 * (high - low), low + 0.55 * (high - low)
        falls = at(left) > at(right)
        low, high = np.where(falls, left, low), np.where(falls, high, right)
    return at(high)


def as_defined(g, s, r):
    t = np.divide(g, s, out=np.zeros_like(g), where=s > 0)
    A = np.maximum(s * (np.log(2) - h((1 + t) / 2)), 0)
    K = np.maximum(s * (2 - np.sqrt(1 + t) - np.sqrt(1 - t)), 0)
    C = np.maximum(h(r + g / 2) - (h(r) + h(r + g)) / 2, 0)
    return {
        "gap": g,
        "empirical_risk": r,
        "population_risk": r + g,
        "samplewise/eq-19": np.sqrt(2 * A),
        "loss-difference": np.sqrt(2 * A),
        "loss-difference-fast": A + np.sqrt(A**2 + 2 * s * A),
        "hellinger": K + np.sqrt(K**2 + 4 * s * K),
        "single-loss": 2 * np.sqrt(2 * C),
        "single-loss-fast": 4 * C + 4 * np.sqrt(C * r),
        "ecmi-binary-kl": binary_kl(r, A),
        "ecmi-linear": linear(r, A),
    }


def random_box(seed):
    random = np.random.default_rng(seed)
    _, up, down, both = random.dirichlet([0.5] * 4)

    def around(x, least):
        below, above = random.choice([0.003, 0.05, 0.3, 1]) * random.random(2)
        return max(least, x - below), min(1, x + above)

    return Box(around(up - down, -1), around(up + down, 0), around(down + both, 0))


def points_of(box):
    """A grid, whose points outside the cut are moved onto its faces, with every g at which two faces meet."""
    turns = [0, *box.s, *np.negative(box.s), *np.negative(box.r), *np.subtract(1, box.r)]
    gaps = np.append(np.linspace(*box.g, 15), np.clip(turns, *box.g))
    g, s, r = map(np.ravel, np.meshgrid(gaps, np.linspace(*box.s, 5), np.linspace(*box.r, 21)))
    s, r = np.maximum(s, abs(g)), np.clip(r, -g, 1 - g)
    inside = (s <= box.s[1]) & (box.r[0] - 1e-15 <= r) & (r <= box.r[1] + 1e-15)
    return np.unique([g[inside], s[inside], r[inside]], axis=1)


@pytest.mark.parametrize("box", [Box((-1, 1), (0, 1), (0, 1)), *map(random_box, range(30))])
def test_ranges_enclose_a_dense_grid_and_little_more(box):
    grid = as_defined(*points_of(box))
    assert grid.keys() == RANGES.keys()
    for name, values in grid.items():
        low, high = enclose(name, box)
        slack = 1e-4 if name == "ecmi-linear" else 1e-6  # Here x stops just short of its greatest value.
        assert low - 1e-6 <= values.min() and values.max() <= high + slack, name
        if not name.startswith("ecmi"):
            assert high <= values.max() + 0.02 * (high - low) + 1e-6, name


def test_values_at_a_point_are_the_formulas():
    point = 0.1, 0.3, 0.15
    for name, expected in as_defined(*np.array([point]).T).items():
        assert value(name, *point) == pytest.approx(expected[0], rel=1e-4 if name == "ecmi-linear" else 1e-9)


@pytest.mark.parametrize(("r", "A"), [(0, 0.1), (0.3, 1e-12), (0.9, 0.5), (1e-9, 0.01), (1, 0.2)])
def test_the_binary_divergence_in_floats_is_that_of_the_catalogue(r, A):
    exact = scalar_maps.binary_kl_gap(Value.of(arb(r)), Value.of(arb(A)))
    assert formulas.binary_kl_gap(r, A) == pytest.approx(float(exact.ball), rel=1e-8, abs=1e-15)
