import random
from itertools import permutations

import mpmath
import pytest
from flint import arb, fmpq

from symbolic.learning.catalogue.later.scalar_maps import binary_kl_gap, linear_gap
from symbolic.learning.catalogue.later.transport import distance
from symbolic.learning.values import Value, working_precision

MAPS = [binary_kl_gap, linear_gap]


def at(function, risk, information):
    return function(Value.of(fmpq(risk)), Value.of(fmpq(information)))


@pytest.mark.parametrize("function", MAPS)
@pytest.mark.parametrize("risk", ["0", f"1/{10**60}", "1/3", "999/1000", "1"])
def test_the_maps_are_tight_at_the_edges(function, risk):
    assert at(function, risk, 0).exact == 0
    for information in (f"1/{10**70}", "1/1000", "2/3"):
        assert at(function, risk, information).ball.rad() < 1e-25


def test_the_binary_divergence_stops_at_a_risk_of_one():
    assert at(binary_kl_gap, "3/4", "1/2").exact == fmpq(1, 4)


def test_the_maps_have_closed_forms_with_no_training_loss():
    with working_precision(), mpmath.workdps(60):
        assert at(binary_kl_gap, 0, "1/2").ball.contains(2 - 2 * arb(-0.5).exp())
        widest = mpmath.findroot(lambda x: mpmath.expm1(x) / x - (1 + mpmath.sqrt(2)) / 2, 0.36)
        assert at(linear_gap, 0, "1/2").ball.contains(arb(str(0.5 / widest)))


@pytest.mark.parametrize("function", MAPS)
@pytest.mark.parametrize(("low", "high"), [(0, 1), (fmpq(1, 10), fmpq(1, 5)), (fmpq(7, 10), fmpq(19, 20))])
def test_a_box_gives_the_range_over_it(function, low, high):
    least, most = fmpq(1, 100), fmpq(1, 20)
    box = function(Value(arb(low).union(arb(high))), Value(arb(least).union(arb(most)))).ball
    inside = [at(function, low + (high - low) * fmpq(k, 10), a).ball for k in range(11) for a in (least, most)]
    assert all(box.overlaps(point) for point in inside)
    assert min(map(float, inside)) - 1e-6 < float(box.lower())
    assert float(box.upper()) < max(map(float, inside)) + 1e-2


@pytest.mark.parametrize("seed", range(20))
def test_transport_agrees_with_the_best_matching(seed):
    rng = random.Random(seed)
    points = [[rng.randrange(9) for _ in range(3)] for _ in range(7)]
    metric = [[max(abs(x - y) for x, y in zip(a, b, strict=True)) for b in points] for a in points]
    here, there = rng.choices(range(7), k=5), rng.choices(range(7), k=5)
    unit = fmpq(1, 5) if seed % 2 else fmpq(3**900, 5**700)
    best = unit * min(sum(metric[a][b] for a, b in zip(here, order, strict=True)) for order in permutations(there))
    surplus = [unit * (here.count(x) - there.count(x)) for x in range(7)]
    assert distance(surplus, metric).exact == best
    with working_precision():
        rounded = distance([arb(mass) for mass in surplus], metric).ball
        assert rounded.overlaps(arb(best))
        assert rounded.rad() < 1e-50
