"""Monte Carlo cross-checks of the SGLD claims: the kernel evaluates a side as it is stated, and the simulator runs it.

The root of a mean over chains is biased, so no check takes one. Either the sum under the root is fixed by the outer
draw, as it is after one step, or its mean is the same in every outer draw, and the square of the bound is compared.
"""

import math
from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from fractions import Fraction

import numpy as np

from symbolic.kernel.claims import Claim
from symbolic.language.writer import Document
from symbolic.theorems.crosschecks.check import Draws, bounded, cross_check
from symbolic.theorems.crosschecks.source import Source
from symbolic.theorems.evidence import Record
from symbolic.theorems.subset.sgld_instances import HIGH, LOW, Problem, sides
from symbolic.training.sgld.config import Config, config_from
from symbolic.training.sgld.model import Examples, Floats
from symbolic.training.sgld.simulate import Block, make_plan, simulate

DRAWS = 50_000
_WIDTH = HIGH - LOW
_SIGNS = (Fraction(-1), Fraction(1))
_MINIBATCH = Problem(3, 2, _SIGNS, (Fraction(3, 2),), (Fraction(1, 2),))
_EITHER = Problem(2, 2, (Fraction(-1), Fraction(1, 3), Fraction(1)), (Fraction(3, 2),), (Fraction(1, 2),))
"""Some pairs are far enough apart for g to be chosen, and others are not."""
_ALONE = Problem(2, 1, _SIGNS, (Fraction(1, 2),), (Fraction(3, 4),))
"""With a batch of one, the sign of theta tells as much about U_J as theta does."""
_SCHEDULED = Problem(2, 2, _SIGNS, (Fraction(1, 2), Fraction(1, 4)), (Fraction(3, 4), Fraction(1, 2)))
"""The gradients do not depend on theta, so rounding does not change (39) or (40) at any number of steps."""


@dataclass(frozen=True)
class _Signs:
    """A `Problem` as a model for the simulator, with real iterates."""

    values: Floats
    dimension: int = 1

    def draw(self, rng: np.random.Generator, count: int) -> Examples:
        return self.values[rng.integers(len(self.values), size=count)]

    def initial(self, rng: np.random.Generator, count: int) -> Floats:
        return np.zeros((count, 1))

    def losses(self, theta: Floats, examples: Examples) -> Floats:
        return np.where(theta * examples[:, None] > 0, float(LOW), float(HIGH))

    def gradients(self, theta: Floats, examples: Examples) -> Floats:
        return (np.zeros_like(theta) - examples[:, None])[..., None]

    def population_risk(self, theta: Floats) -> Floats:
        return np.asarray(self.losses(theta[None], self.values[None])[0].mean(axis=1))


def _config(problem: Problem) -> Config:
    eta, sigma, values = (np.array(row, dtype=float) for row in (problem.eta, problem.sigma, problem.values))
    lipschitz = float(problem.lipschitz)
    return Config(problem.n, problem.k, len(eta), eta, sigma, (LOW, HIGH), lipschitz, DRAWS, 1, _Signs(values))


def _check(name: str, exact: Fraction, config: Config, read: Callable[[Block], Draws]) -> Record:
    def experiment(source: Source, count: int) -> Draws:
        """All draws are one block, so that tuning the size of blocks changes no record."""
        plan = make_plan(replace(config, runs=count), int(source.uniform(1)[0] * 2**52))
        return read(simulate(replace(config, runs=count), replace(plan, block_size=count, blocks=1), 0))

    return cross_check(name, exact, experiment, draws=config.runs)


def _general(claim: Claim, problem: Problem, read: Callable[[Block], Draws], power: int = 1) -> Document:
    def listed(numbers: tuple[Fraction, ...]) -> str:
        return str(numbers[0]) if len(numbers) == 1 else f"({', '.join(map(str, numbers))})"

    config, (gap, bound) = _config(problem), sides(claim, problem)
    at = (
        f"N = {config.N}, K = {config.K}, eta = {listed(problem.eta)}, sigma = {listed(problem.sigma)}, "
        f"z uniform on {listed(problem.values)}, grad = -z, loss {LOW} if z theta > 0 and else {HIGH}"
    )
    records = [_check(f"{'the square of ' * (power == 2)}the bound, at {at}", bound**power, config, read)]
    if config.T == 1:
        name = "the gap, on the same problem"
        records.append(_check(name, gap, config, lambda block: bounded(block.gap[:, 0], -_WIDTH, _WIDTH)))
    return {"monte_carlo": records}


def _rate(problem: Problem) -> float:
    """The sum of (eta/sigma)^2."""
    return float(sum((eta / sigma) ** 2 for eta, sigma in zip(problem.eta, problem.sigma, strict=True)))


def _scaled(constant: float, values: Floats, most: float) -> Draws:
    return bounded(constant * values[:, -1], 0, constant * most)


def _by_prior(claim: Claim, problem: Problem, summand: str) -> Document:
    """At the first step r = 1/2, so f is x/4 and g is below log 2."""
    most = max(_rate(problem) * float(problem.lipschitz / problem.k) ** 2 / 2, math.log(2))
    return _general(claim, problem, lambda block: _scaled(math.sqrt(2) * _WIDTH, block.root[summand], math.sqrt(most)))


def gaussian_prior(claim: Claim) -> Document:
    return _by_prior(claim, _MINIBATCH, "f")


def mixture_prior(claim: Claim) -> Document:
    return _by_prior(claim, _MINIBATCH, "g")


def chosen_prior(claim: Claim) -> Document:
    return _by_prior(claim, _EITHER, "c")


def lipschitz_prior(claim: Claim) -> Document:
    constant, most = 2 * float(_MINIBATCH.lipschitz) * _WIDTH / _MINIBATCH.k, math.sqrt(_rate(_MINIBATCH))
    return _general(claim, _MINIBATCH, lambda block: _scaled(constant, block.root["weighted_r2"], most))


def total_variation(claim: Claim) -> Document:
    return _general(claim, _ALONE, lambda block: _scaled(_WIDTH, block.total_variation, 1))


def incoherence(claim: Claim) -> Document:
    """By symmetry, the mean over Z_J under the root is the same whatever the other example is."""
    most = _rate(_SCHEDULED) * float(2 * _SCHEDULED.lipschitz / _SCHEDULED.k) ** 2
    return _general(claim, _SCHEDULED, lambda block: _scaled((_WIDTH / 2) ** 2, block.mean["xi"], most), power=2)


def batches_only(claim: Claim) -> Document:
    problem = replace(_SCHEDULED, n=3)
    constant = float(problem.lipschitz) * _WIDTH / (math.sqrt(2) * problem.k)
    return _general(claim, problem, lambda block: _scaled(constant, block.batch_root, math.sqrt(_rate(problem))))


Point = Mapping[str, Fraction]
"""The `slope`, `eta` and `sigma` of a problem in `sgld_witnesses`."""


def _witness(name: str, exact: Fraction, at: Point, n: int, length: int, read: Callable[[Block], Draws]) -> Record:
    config = {"N": n, "T": length, "eta": str(at["eta"]), "sigma": str(at["sigma"]), "theta0": 0, "chains": 1}
    config |= {"data": {"values": [-1, 1], "p": ["1/2", "1/2"]}, "runs": 4 * DRAWS}
    config |= {"loss": f"min(1, max(0, 1/2 - ({at['slope']})*z*theta))"}
    place = ", ".join(f"{key} = {value}" for key, value in at.items())
    return _check(f"{name}, at {place}", exact, config_from(config), read)


def clipped_gap(exact: Fraction, at: Point, n: int) -> Record:
    """The population risk is 1/2."""
    return _witness("the gap", exact, at, n, 1, lambda block: bounded(block.gap[:, 0], -0.5, 0.5))


def printed_incoherence(exact: Fraction, at: Point) -> Record:
    """With one chain a draw, Z_J is averaged outside the root, as (39) prints it."""
    most = float(at["eta"] * at["slope"] / at["sigma"])
    return _witness("the bound", exact, at, 2, 1, lambda block: _scaled(1 / math.sqrt(8), block.root["xi"], most))


def looking_ahead(exact: Fraction, at: Point) -> Record:
    """The estimate that has seen the first step is wrong if r > 1/2 before the second.

    Half of the pairs are unequal, so the mean of f over all draws is the square of the bound.
    """
    x = float(2 * (at["eta"] * at["slope"] / at["sigma"]) ** 2)

    def summands(block: Block) -> Draws:
        return _scaled(x, np.where(block.r2 > 0.25, 1.0, 0.0), 1)

    return _witness("the square of the bound", exact**2, at, 1, 2, summands)
