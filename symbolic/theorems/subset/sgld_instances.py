"""Small SGLD problems on which the kernel evaluates the two sides of a general claim.

theta is one number and starts at 0. The gradient at the example z is -z, and the loss reads only the sign of theta. So
rounding the positive iterates to 1 and the others to 0 changes neither side of a claim about one step.
"""

from collections.abc import Mapping
from dataclasses import dataclass
from fractions import Fraction
from itertools import combinations, product

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.evaluator import Evaluator, Table
from symbolic.kernel.limits import metered
from symbolic.kernel.terms import FALSE, TRUE, Term, as_term, eq, num, var
from symbolic.kernel.verdicts import evaluator_at
from symbolic.language.functions import choose, erfc, sqrt, total
from symbolic.language.probability import loss, p
from symbolic.provers.steps.notation import a, b
from symbolic.theorems.library.trajectories import h
from symbolic.theorems.subset import sgld
from symbolic.theorems.subset.iterative import function_of
from symbolic.theorems.subset.setting import rho
from symbolic.theorems.subset.sgld_steps import AT_STEP, estimate

LOW, HIGH = 1, 3
"""The range of the loss. It starts above 0 and is wider than 1, so that a formula must get b - a right."""


@dataclass(frozen=True)
class Problem:
    """The values of z are equally likely. The loss is `LOW` if z and theta have the same sign, and `HIGH` if not."""

    n: int
    k: int
    values: tuple[Fraction, ...]
    eta: tuple[Fraction, ...]
    sigma: tuple[Fraction, ...]

    @property
    def lipschitz(self) -> Fraction:
        return max(map(abs, self.values))

    def instance(self) -> Instance:
        length, size, indices = len(self.eta), len(self.values), range(self.n)
        masks = [tuple(TRUE if i in batch else FALSE for i in indices) for batch in combinations(indices, self.k)]
        batches = tuple(product(masks, repeat=length))
        centre, scale = var("centre", sgld.VECTOR), var("scale")
        below = erfc(total(sgld.d, centre(sgld.d)) / (scale * sqrt(2))) / 2
        tables: dict[Term, Table] = {
            p: (num(1) / size,) * size,
            loss: tuple(tuple(num(LOW if z * sign > 0 else HIGH) for z in self.values) for sign in (-1, 1)),
            a: num(LOW),
            b: num(HIGH),
            sgld.L: rational(self.lipschitz),
            sgld.BATCH: num(self.k),
            rho: (num(1) / len(batches),) * len(batches),
            sgld.V: batches,
            sgld.point: ((num(0),), (num(1),)),
            sgld.step: function_of(
                (centre, scale, h), choose(eq(total(sgld.d, sgld.point(h, sgld.d)), 0), below, 1 - below)
            ),
            sgld.start: (0,) * len(batches),
            sgld.grad: (tuple((rational(-z),) for z in self.values),) * 2,
            sgld.eta: tuple(map(rational, self.eta)),
            sgld.sigma: tuple(map(rational, self.sigma)),
            estimate: function_of(AT_STEP, num(1) / 2),
        }
        found = sgld.example(tables, self.n, length)
        return Instance(found.values, {**found.sizes, "Z": size, "Aux": len(batches)})


def rational(value: Fraction) -> Term:
    return num(value.numerator) / value.denominator


def sides(claim: Claim, problem: Problem) -> list[Fraction]:
    """The sides of the conclusion on the problem, to far more digits than a simulation can tell."""
    whole = problem.instance()
    values = {x: table for x, table in whole.values.items() if x.type.variables <= set(claim.types)}
    with metered():
        evaluator = evaluator_at(claim, Instance(values, {name: whole.sizes[name] for name in claim.types}))
        return [_number(as_term(evaluator.value(side))) for side in claim.conclusion.args]


def value_at(term: Term, point: Mapping[str, Fraction]) -> Fraction:
    """A term about numbers, to as many digits as `sides` gives."""
    evaluator = Evaluator({})
    with metered():
        for name, value in point.items():
            evaluator.assign(var(name), rational(value))
        return _number(as_term(evaluator.value(term)))


def _number(constant: Term) -> Fraction:
    low, high = Enclosure(precision=128).of(constant)
    if low[0] or high[0] or high[1] - low[1] > fmpq(1, 10**12):
        raise ValueError(f"{constant} has no narrow enclosure")
    return Fraction(int(low[1].p), int(low[1].q))
