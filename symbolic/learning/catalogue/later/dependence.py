"""How much the hypothesis depends on one example, by several measures. Each is for the loss rescaled to [0, 1]."""

from math import lcm

from flint import fmpq

from symbolic.learning.catalogue.later import transport
from symbolic.learning.catalogue.later.example_laws import ExampleLaw
from symbolic.learning.engines.laws import Law, image, independent, information, relative_entropy
from symbolic.learning.values import Value, total


def total_variation(law: ExampleLaw) -> Value:
    return total(abs(joint - apart) for joint, apart in law.cells) / 2


def wasserstein(law: ExampleLaw) -> Value:
    """Two hypotheses are as far apart as the greatest difference of their losses."""
    unit = lcm(*(int(loss.q) for row in law.loss for loss in row))
    points = [tuple(int((loss * unit).p) for loss in row) for row in law.loss]
    distinct = list(dict.fromkeys(points))
    metric = [[max(abs(x - y) for x, y in zip(a, b, strict=True)) for b in distinct] for a in distinct]
    costs = []
    for z, chance in enumerate(law.p):
        surplus = {w: row[z] - law.marginal[w] * chance for w, row in enumerate(law.joint)}
        merged = image(surplus, points.__getitem__)
        costs.append(transport.distance([merged[point] for point in distinct], metric))
    return total(costs) / unit


def lautum(law: ExampleLaw) -> Value:
    return (relative_entropy((apart, joint) for joint, apart in law.cells) / 2).sqrt()


def jensen_shannon(law: ExampleLaw) -> Value:
    return relative_entropy((mass, sum(cell) / 2) for cell in law.cells for mass in cell).sqrt()


def chi_squared(law: ExampleLaw) -> Value:
    variance = total(mass * _variance(law, w) for w, mass in enumerate(law.marginal))
    return (variance * total((joint - apart) * (joint - apart) / apart for joint, apart in law.cells)).sqrt()


def pair_information(law: ExampleLaw) -> Value:
    return information(law.with_bit(lambda first, second: (first, second)))


def single_information(law: ExampleLaw) -> Value:
    return information(law.with_bit(lambda first, _: first))


def single_loss(law: ExampleLaw) -> Value:
    return (2 * single_information(law)).sqrt()


def loss_difference(law: ExampleLaw) -> Value:
    return (2 * information(_difference(law))).sqrt()


def loss_difference_fast(law: ExampleLaw) -> Value:
    return _fast_rate(information(_difference(law)), 2, law)


def hellinger(law: ExampleLaw) -> Value:
    joint = _difference(law)
    masses = ((Value.of(joint.get(cell, fmpq(0))), Value.of(apart)) for cell, apart in independent(joint).items())
    return _fast_rate(total(a + b - 2 * (a * b).sqrt() for a, b in masses), 4, law)


def risk(law: ExampleLaw) -> Value:
    """The expected loss on the example."""
    rows = zip(law.joint, law.loss, strict=True)
    return total(mass * loss for row, losses in rows for mass, loss in zip(row, losses, strict=True))


def fresh_loss_chance(law: ExampleLaw) -> Value:
    """The probability that a fresh example has a positive loss."""
    return total(mass for (_, fresh), mass in law.losses.items() if fresh)


def _variance(law: ExampleLaw, w: int) -> fmpq:
    first, second = (sum((p * loss**k for p, loss in zip(law.p, law.loss[w], strict=True)), fmpq(0)) for k in (1, 2))
    return second - first**2


def _difference(law: ExampleLaw) -> Law:
    return law.with_bit(lambda first, second: second - first)


def _fast_rate(divergence: Value, factor: int, law: ExampleLaw) -> Value:
    moment = total(mass * (fresh - trained) ** 2 for (trained, fresh), mass in law.losses.items())
    return divergence + (divergence * divergence + factor * moment * divergence).sqrt() if moment.exact != 0 else moment
