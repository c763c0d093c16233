"""Condition (ii) of Propositions 1 and 2: what the proofs infer from it, and that (i) does not imply it."""

import math
from collections.abc import Callable
from fractions import Fraction

import numpy as np
from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, conjunction, eq, fn, forall, implies, num, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof, obligations
from symbolic.language.functions import above, exp, indicator, reals, sqrt, total
from symbolic.language.probability import (
    LAWS,
    PROBLEM,
    SAMPLE,
    Q,
    Row,
    Tables,
    count,
    i,
    iid,
    loss,
    marginal,
    p,
    risk,
    s,
    subgaussian,
    u,
    w,
    z,
)
from symbolic.provers.entries import Built, Entries
from symbolic.provers.steps.examples import decided
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks.check import Draws, Experiment, bounded
from symbolic.theorems.crosschecks.source import Floats
from symbolic.theorems.measurements import Simulated, measure
from symbolic.theorems.subset.setting import condition_ii, drawn_apart, given_the_rest

ENTRIES = Entries()
sigma, t, M = reals("sigma t M")

_GIVEN = (*LAWS, forall(w, forall(z, ZERO <= loss(w, z))), ZERO < sigma)


def _ignoring_data(examples: int, law: Row, hypothesis: Row, losses: list[Row]) -> Tables:
    """With this learner, a run of the problem draws from the product of the laws."""
    return Tables(examples, law, losses, [hypothesis] * len(law) ** examples)


def _exponential(tables: Tables, exponent: Callable[[Floats, Floats], Floats], largest: float) -> Experiment:
    """The exponential of a function of the population risk and the empirical risk, which is at most `largest`."""
    top = max(map(max, tables.loss))
    scaled = tables._replace(loss=[[Fraction(entry) / top for entry in row] for row in tables.loss])

    def statistic(runs: finite.Runs) -> Draws:
        risks = (float(top) * half(runs).values for half in (finite.population_risk, finite.empirical_risk))
        return bounded(np.exp(exponent(*risks)), 0, math.exp(largest))

    return finite.experiment(finite.from_tables(*scaled), statistic)


def _built(claim: Claim, method: str, instance: Instance, generating: Simulated, allowed: Term) -> Built:
    """Evaluation leaves each subgaussian condition as an inequality for all real t, which is then proved."""
    steps: list[Theorem] = []
    for formula in obligations(claim, method):
        decided(instance, formula, steps)
    quantities: dict[str, Term | Simulated] = {"moment generating function": generating, "subgaussian bound": allowed}
    proof = Proof(method, steps, None if claim.instance else instance)
    return Built(claim, proof, measure(instance, "the instance" if claim.instance else "the witness", quantities))


_STEP_NOTE = (
    "Centring the loss for each hypothesis need not keep the constant. The conclusion is the subgaussian inequality "
    "at one t. This is one step of the proof, and does not refute the proposition."
)
_HALF = Fraction(1, 2)
_RATE = 3
# In both witnesses the loss is 0, 1 and 2 with probabilities 1/6, 2/3 and 1/6.
_WITNESS_VALUES: dict[Term, Table] = {sigma: sqrt(fmpq(1, 3)), t: num(_RATE)}


@ENTRIES.add(
    "subset/prop-1-ii/step",
    "before (24)",
    "under (ii), gen_i is sigma-subgaussian under the product law",
    of="subset/prop-1-ii",
    note=_STEP_NOTE,
)
def single_example() -> Built:
    space, W, Z = drawn_apart(marginal(p, Q), p)
    generating, allowed = space.generating(risk(p, loss, W) - loss(W, Z), t), exp(t**2 * sigma**2 / 2)
    claim = Claim(generating <= allowed, (*PROBLEM, sigma, t), (*_GIVEN, condition_ii(marginal(p, Q))))
    hypothesis = [Fraction(2, 9), Fraction(1, 9), Fraction(2, 3)]
    tables = _ignoring_data(1, [Fraction(1, 4), Fraction(3, 4)], hypothesis, [[0, 2], [0, 0], [1, 1]])
    run = _exponential(tables, lambda R, r: _RATE * (R - r), _RATE * 3 / 2)
    return _built(claim, "counterexample", tables.instance(_WITNESS_VALUES), Simulated(generating, run), allowed)


@ENTRIES.add(
    "subset/prop-2-ii/step",
    "before (26)",
    "under (ii), gen_J is sigma/sqrt(M)-subgaussian under the product law",
    of="subset/prop-2-ii",
    note=f"{_STEP_NOTE} The auxiliary variable R is constant, and `rest` holds the examples outside J.",
)
def subset() -> Built:
    J, rest = var("J", u.type), var("rest", SAMPLE)
    space, W, S = drawn_apart(given_the_rest(p, Q, J, rest), fn(s, iid(p, s)))
    gen = risk(p, loss, W) - total(i, indicator(J(i)) * loss(W, S(i))) / M
    generating, allowed = space.generating(gen, t), exp(t**2 * sigma**2 / (2 * M))
    condition = forall(u, forall(s, implies(eq(count(i, u(i)), M), condition_ii(given_the_rest(p, Q, u, s)))))
    given = (*_GIVEN, ONE <= M, eq(count(i, J(i)), M), ZERO < iid(p, rest), condition)
    claim = Claim(generating <= allowed, (*PROBLEM, J, rest, sigma, t, M), given, integers=(M,))
    tables = _ignoring_data(2, [_HALF, _HALF], [Fraction(2, 3), Fraction(1, 3)], [[1, 1], [0, 2]])
    witness = tables.instance({J: fn(i, TRUE), rest: (0, 0), **_WITNESS_VALUES, M: num(2)})
    run = _exponential(tables, lambda R, r: _RATE * (R - r), _RATE)
    return _built(claim, "counterexample", witness, Simulated(generating, run), allowed)


@ENTRIES.add(
    "subset/remark-1/not-implied",
    "Remark 1, one instance",
    "on one problem, condition (i) holds and condition (ii) fails, for the same sigma",
    of="subset/remark-1",
    note="This confirms the remark. There is one example and R is constant, so the law of W in (ii) is its marginal. "
    "The second part is the subgaussian inequality of (ii), failing at one t.",
)
def not_implied() -> Built:
    space, W, Z = drawn_apart(marginal(p, Q), p)
    generating, allowed = space.generating(loss(W, Z), t), exp(t**2 * sigma**2 / 2)
    tables = _ignoring_data(1, [_HALF, _HALF], [_HALF, _HALF], [[0, 0], [4, 4]])
    instance = tables.instance({sigma: ONE, t: ONE})
    conclusion = conjunction([forall(w, subgaussian(p, loss(w), sigma)), above(generating, allowed)])
    claim = Claim(conclusion, (*PROBLEM, sigma, t), _GIVEN, instance=instance)
    run = _exponential(tables, lambda _, r: r - 2, 2)
    return _built(claim, "derivation", instance, Simulated(generating, run), allowed)
