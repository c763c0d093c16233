"""The SGLD statements, against a floating-point run of the algorithm that shares nothing with their terms."""

from dataclasses import replace
from itertools import pairwise, product
from math import exp, log, sqrt

import numpy as np
import pytest
from flint import fmpq
from scipy.integrate import quad
from scipy.special import ndtr, rel_entr

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import FALSE, TRUE, fn, num
from symbolic.kernel.verdicts import judge
from symbolic.language.functions import total
from symbolic.provers.steps.statements import counterexample
from symbolic.theorems.subset import sgld, sgld_bounds, sgld_earlier, sgld_estimate, sgld_steps, sgld_witnesses
from symbolic.theorems.subset.iterative import J, function_of, pairs
from tests.theorems.sides import value_of

P, POINTS, ETA, SIGMA = (1 / 4, 3 / 4), (-1, 1), (2, 5), (1, 1 / 2)
GRAD, LOSS, L = ((1 / 2, -1 / 4), (1 / 4, -1 / 2)), ((0, 1), (2, 1 / 2)), 1 / 2
WIDTH, N, T = 2, 2, 2
VARYING = {((0, 1), (1,)): 1 / 4, ((0,), (0, 1)): 3 / 4}
CONSTANT = {((0,), (1,)): 1 / 4, ((0,), (0,)): 3 / 4}
PATHS = list(product(range(2), repeat=T))


def table(values):
    return tuple(map(table, values)) if isinstance(values, tuple) else num(fmpq(*float(values).as_integer_ratio()))


def instance(schedules):
    """The library's example, with every number changed, and the estimate of Remark 4."""
    values = {
        sgld.p: table(P),
        sgld.loss: table(LOSS),
        sgld.b: table(WIDTH),
        sgld.BATCH: table(1),
        sgld.rho: table(tuple(schedules.values())),
        sgld.V: tuple(tuple(tuple(TRUE if i in v else FALSE for i in range(N)) for v in vs) for vs in schedules),
        sgld.start: (0, 0),
        sgld.grad: table(tuple(tuple((g,) for g in row) for row in GRAD)),
        sgld.eta: table(ETA),
        sgld.sigma: table(SIGMA),
    }
    base = sgld.example(values | sgld_estimate.EXAMPLE_ESTIMATE, n=N, length=T)
    return Instance(base.values, base.sizes | {"Aux": len(schedules)})


def centre(sample, batches, t, path):
    h = path[t - 1] if t else 0
    return POINTS[h] - ETA[t] * np.mean([GRAD[h][sample[i]] for i in batches[t]])


def weight(sample, batches, path):
    return np.prod([ndtr(POINTS[path[t]] * centre(sample, batches, t, path) / SIGMA[t]) for t in range(T)])


def put(sample, j, z):
    return (*sample[:j], z, *sample[j + 1 :])


def draws(schedules):
    """A sample, an index, a second example for that index, and the batches."""
    for sample, j, z, batches in product(product(range(2), repeat=N), range(N), range(2), schedules):
        yield np.prod([P[k] for k in sample]) * P[z] * schedules[batches] / N, sample, j, z, batches


def gap(schedules):
    return sum(
        mass * weight(sample, batches, path) * (LOSS[path[-1]][z] - LOSS[path[-1]][sample[j]])
        for mass, sample, j, z, batches in draws(schedules)
        for path in PATHS
    )


def by_steps(schedules, summand):
    """The mean root of the summed means of `summand(x, bit, pi, t)`."""
    result = 0
    for (mass, sample, j, z, batches), bit in product(draws(schedules), range(2)):
        pair, inside = (z, sample[j]) if bit else (sample[j], z), 0
        for path in PATHS:
            odds = 0
            for t in (t for t in range(T) if j in batches[t]):
                means = [centre(put(sample, j, candidate), batches, t, path) for candidate in pair]
                x, pi = (means[0] - means[1]) ** 2 / (2 * SIGMA[t] ** 2), (1 + odds) ** 2 / (2 * (1 + odds**2))
                inside += weight(sample, batches, path) * summand(x, bit, pi, t)
                odds += ((POINTS[path[t]] - means[0]) ** 2 - (POINTS[path[t]] - means[1]) ** 2) / (2 * SIGMA[t] ** 2)
        result += mass / 2 * sqrt(max(inside, 0))
    return result


def f(x, bit, pi, _=None):
    return x * (bit - pi) ** 2


def g(x, bit, pi, _=None):
    return -log(1 - abs(bit - pi) + abs(bit - pi) * exp(-x))


def chosen(x, bit, pi, _):
    return (g if (1 - pi) * g(x, 0, pi) + pi * g(x, 1, pi) < x * pi * (1 - pi) else f)(x, bit, pi)


def total_variation(schedules):
    return sum(
        mass * abs(weight(sample, batches, path) - weight(put(sample, j, z), batches, path)) / 2
        for mass, sample, j, z, batches in draws(schedules)
        for path in PATHS
    )


def incoherence(schedules):
    inside = {}
    for (mass, sample, j, _, batches), path, t in product(draws(schedules), PATHS, range(T)):
        row, other = GRAD[path[t - 1] if t else 0], sample[1 - j]
        xi = (j in batches[t]) * (row[sample[j]] - row[other]) / len(batches[t])
        term = mass * weight(sample, batches, path) * (ETA[t] / SIGMA[t] * xi) ** 2
        inside[j, other, batches] = inside.get((j, other, batches), 0) + term
    return sum(sqrt(P[other] * schedules[batches] / N * value) for (_, other, batches), value in inside.items())


def uses(schedules):
    return sum(
        mass * sqrt(sum((ETA[t] / SIGMA[t]) ** 2 for t in range(T) if j in batches[t]))
        for mass, _, j, _, batches in draws(schedules)
    )


def weighted_error(_, bit, pi, t):
    return (ETA[t] / SIGMA[t] * (bit - pi)) ** 2


@pytest.mark.parametrize(
    ("statement", "schedules", "bound"),
    [
        (sgld_bounds.prop_6, VARYING, lambda v: sqrt(2) * by_steps(v, f)),
        (sgld_bounds.prop_7, VARYING, lambda v: sqrt(2) * by_steps(v, g)),
        (sgld_bounds.cor_2_repaired, VARYING, lambda v: sqrt(2) * by_steps(v, chosen)),
        (sgld_bounds.cor_1, CONSTANT, lambda v: 2 * L * by_steps(v, weighted_error)),
        (sgld_bounds.total_variation, VARYING, total_variation),
        (sgld_earlier.repaired, VARYING, lambda v: incoherence(v) / 2),
        (sgld_earlier.lipschitz_bound, CONSTANT, lambda v: L / sqrt(2) * uses(v)),
    ],
    ids=lambda value: getattr(value, "id", ""),
)
def test_both_sides_are_those_of_the_algorithm(statement, schedules, bound):
    left, right = (value_of(side, instance(schedules)) for side in statement.claim.conclusion.args)
    assert left == pytest.approx(gap(schedules), abs=1e-9)
    assert right == pytest.approx(WIDTH * bound(schedules), abs=1e-7)
    assert 0 < left < right


def test_the_repaired_corollary_takes_both_summands_on_that_problem():
    assert by_steps(VARYING, chosen) not in (by_steps(VARYING, f), by_steps(VARYING, g))


_SEEN = total(
    sgld.d,
    sgld.point(sgld.x(sgld.t), sgld.d)
    * (sgld.grad(sgld.THETA, pairs(J, FALSE), sgld.d) - sgld.grad(sgld.THETA, pairs(J, TRUE), sgld.d)),
)


@pytest.mark.parametrize("statement", [sgld_bounds.prop_6, sgld_bounds.prop_7], ids=repr)
@pytest.mark.parametrize(("dropped", "estimate"), [(1, sgld_steps.BIT), (2, (1 + _SEEN) / 2)], ids=["U_J", "theta_t"])
def test_an_estimate_that_sees_too_much_breaks_the_bound(statement, dropped, estimate):
    given = tuple(formula for formula in statement.claim.given if formula is not sgld_steps.ESTIMATE[dropped])
    values = {sgld.eta: fn(sgld.t, 12), sgld_steps.estimate: function_of(sgld_steps.AT_STEP, estimate)}
    built = counterexample(replace(statement.claim, given=given), sgld.example(values, length=1))
    assert judge(built.claim, built.proof) == "refuted"


@pytest.mark.parametrize("seed", range(20))
def test_the_gaussian_facts_hold_after_rounding_to_a_grid(seed):
    rng = np.random.default_rng(seed)
    edges, scale = [-np.inf, *np.sort(rng.uniform(-2, 2, 1 + seed)), np.inf], rng.uniform(1, 2)
    means = rng.uniform(-1, 1, (2, 2))
    first, second = (np.outer(*(np.diff(ndtr((np.array(edges) - m) / scale)) for m in mean)) for mean in means)
    assert first.min() > 0 and first.sum() == pytest.approx(1)
    divergence, bound = rel_entr(first, second).sum(), ((means[0] - means[1]) ** 2).sum() / (2 * scale**2)
    assert bound / 10 < divergence < bound


def gaussian_mean(function, mean, scale, kinks):
    points = sorted([-12, 12, *((kink - mean) / scale for kink in kinks)])
    pieces = (quad(lambda e: function(mean + scale * e) * exp(-(e**2) / 2), *ends)[0] for ends in pairwise(points))
    return sum(pieces) / sqrt(2 * np.pi)


def one_step_gap(n, slope, eta, sigma):
    def on(sample):
        def gap_at(theta):
            losses = {z: np.clip(1 / 2 - slope * z * theta, 0, 1) for z in (-1, 1)}
            return (losses[-1] + losses[1]) / 2 - np.mean([losses[z] for z in sample])

        return gaussian_mean(gap_at, eta * slope * np.mean(sample), sigma, (-1 / (2 * slope), 1 / (2 * slope)))

    return np.mean([on(sample) for sample in product((-1, 1), repeat=n)])


def closed_forms(built):
    return [value_of(side, built.proof.witness) for side in built.claim.conclusion.args]


def test_the_closed_forms_of_39_are_the_gap_and_the_bound():
    norms = [abs(10 * (z - other) / 2) for z, other in product((-1, 1), repeat=2)]
    expected = [one_step_gap(2, 10, 1 / 50, 1), np.mean(norms) / 50 / (2 * sqrt(2))]
    assert closed_forms(sgld_witnesses.earlier_bound.build()) == pytest.approx(expected)


@pytest.mark.parametrize("summand", [f, g])
def test_the_closed_forms_of_the_literal_remark_are_the_gap_and_the_bound(summand):
    eta, sigma = 1 / 4, 1 / 12

    def root(pair, bit):
        def at(theta):
            odds = (theta - eta * pair[0]) ** 2 - (theta - eta * pair[1]) ** 2
            return summand((eta * (pair[0] - pair[1]) / sigma) ** 2 / 2, bit, float(odds > 0))

        return sqrt(gaussian_mean(at, eta * pair[bit], sigma, [0]))

    bound = sqrt(2) * np.mean([root(pair, bit) for pair in product((-1, 1), repeat=2) for bit in range(2)])
    assert closed_forms(sgld_witnesses.literal_estimate.build()) == pytest.approx(
        [one_step_gap(1, 1, eta, sigma), bound]
    )
