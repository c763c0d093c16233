"""Compares both sides of a general statement with what `boundcert bounds` computes from formulas of its own."""

import random
from fractions import Fraction

from flint import fmpq

import symbolic
from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.terms import Term, conjuncts, num
from symbolic.language.probability import Tables


def random_tables(seed, sizes=(2, 3)):
    """A loss in [0, 1], with some zero probabilities."""
    rng = random.Random(seed)
    n = sizes[seed % len(sizes)]
    symbols, hypotheses = 3 if n == 1 else 2, rng.choice([2, 3])

    def law(size, weights):
        drawn = [rng.choice(weights) for _ in range(size)]
        drawn[rng.randrange(size)] += 1
        return [Fraction(weight, sum(drawn)) for weight in drawn]

    loss = [[Fraction(rng.choice([0, 1, 3]), 3) for _ in range(symbols)] for _ in range(hypotheses)]
    loss[0][:2] = Fraction(0), Fraction(1)
    return Tables(n, law(symbols, [1, 2]), loss, [law(hypotheses, [0, 0, 1, 3]) for _ in range(symbols**n)])


def value_of(term, instance):
    """A float, from the kernel's evaluator."""
    evaluator = Evaluator(instance.sizes)
    for variable, table in instance.values.items():
        evaluator.assign(variable, table)
    value = evaluator.value(term)
    if not isinstance(value, Term):
        return float(fmpq(value))
    lo, hi = Enclosure(precision=200).of(value)
    assert not lo[0] and not hi[0] and hi[1] - lo[1] < fmpq(1, 10**12)
    return float(lo[1])


def assert_sides(statement, left, right, values=None, sizes=(2, 3), seeds=2, part=None, extra_sizes=None):
    """`left` and `right` are formulas about a learning problem. `part` picks one conjunct of the conclusion.

    `values` gives the claim's other variables, or is a function from the `Tables` to them.
    """
    conclusion = statement.claim.conclusion
    relation = conclusion if part is None else conjuncts(conclusion)[part]
    for seed in range(seeds):
        tables = random_tables(seed, sizes)
        others = values(tables) if callable(values) else values or {}
        instance = tables.instance(
            {x: num(fmpq(v.numerator, v.denominator)) if isinstance(v, Fraction) else v for x, v in others.items()}
        )
        instance.sizes.update(extra_sizes or {})
        problem = {"n": tables.n, "p": tables.p, "loss": tables.loss, "learner": tables.learner}
        table = symbolic.bounds(problem, only=["gap"], define={"left": left, "right": right})
        for side, name in zip(relation.args, ("left", "right"), strict=True):
            assert abs(value_of(side, instance) - float(table[name])) < 1e-10, (name, seed)
