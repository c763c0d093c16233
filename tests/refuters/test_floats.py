"""The float evaluator against the exact planner, and on the cases where rounding could mislead."""

import random
from functools import cache
from math import inf

import numpy as np
import pytest

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later import entries as later
from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.questions import typed
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import floats
from symbolic.refuters.problems.batch import Batch, Sparse
from symbolic.refuters.problems.floats import Compiled
from symbolic.refuters.problems.groups import Labels, compact

FORMULAS = [entry.formula for entry in (*catalogue.FIXED, *later.ENTRIES) if entry.formula] + [
    catalogue.member(family, m).formula for family in catalogue.FAMILIES.values() for m in (1, 2)
]
OTHERS = [
    "I(R - r_S; S)",
    "I(r_S; R | Z[1])",
    "H(R - r_S) + H(W | r_S)",
    "E(H(W @ r_S)^2)",
    "I(loss(W, T[1,0]) - loss(W, T[1,1]); J[1])",
    "I(Lambda[1]; Lambda[n] | J[1])",
    "I(E(R | Z[1]); W)",
    "I(I(W; J[1] @ T[1]); T[1,0])",
    "I(W; J[1]) + I(T[1,0]; T[1,1]) + H(J)",
    "E(E(R - r_S | W)^2) + E(abs(E(r_S | R, J[1]) - 1/3))",
    "E(E(loss(W, T[1,0])*(-1)^J[1] | T)^2)",
    "E(loss(W, T[1, J[n]]) * loss(W, T[n, 1 - J[n]]))",
    "E(loss(W, T[1, ceil(r_S)]))",
    "E(KL(W @ Z[1] || W)^2)",
    "E(KL(W @ Z[1] || W @ Z[n]))",
    "E(KL(W || W @ T[1]))",
    "E(KL(W @ r_S || W @ R))",
    "E(KL(W @ r_S || prior)) + KL(W || prior)",
    "E(sqrt(KL(W @ S, r_S || W @ r_S)))",
    "Pr(R - r_S >= 1/6) + 2*Pr(R = r_S) + 4*Pr(0 < r_S <= 1/2) + 8*Pr(R > r_S)",
    "E(Pr(Z[1] != T[n,0] | W)^3) + Pr(Z[1] = Z[n])",
    "E(exp(n*(R - r_S))) + E(cosh(R)*tanh(r_S) - sinh(R)) + E(erf(R) + 2*erfc(r_S))",
    "E(floor(6*r_S) + ceil(3*R)) + pi*e",
    "E(h(r_S)) + h(E(R))",
    "E(kl(r_S, R))",
    "E(log(R)) + log2(n + 1)",
    "E(r_S/R)",
    "E(sqrt(R - r_S))",
    "E(R^r_S + R^(1/3) + (1 + R)^(-2))",
    "E(max(R, r_S) - 2*min(R, 1/2))",
    "E(binomial(n, sum(J[i], i, 1, n)) + factorial(floor(3*R)) + binomial(2, 3*J[1]))",
    "E(prod(1 + i*loss(W, Z[i]), i, 1, n)) + sum(I(W; Z[i] | Z[i - 1]), i, 2, n)",
    "subsets(I(W; T[u] | J[~u]), u, n - 1) + subsets(I(W; Z[u]), u, 0)",
    "[gap]/[mi]",
]
SHAPES = [(1, 3, 2), (2, 2, 3), (3, 2, 2)]


def compiled(text):
    return Compiled(typed(text).searched)


@cache
def problems(n, symbols, hypotheses):
    rng = random.Random(n + 10 * symbols)

    def law(size, choices):
        weights = [rng.choice(choices) for _ in range(size)]
        weights[rng.randrange(size)] += 1
        return [f"{weight}/{sum(weights)}" for weight in weights]

    def problem(choices, rows):
        loss = [[rng.choice([0, 1, "1/3", "2/3", "1/2"]) for _ in range(symbols)] for _ in range(hypotheses)]
        learner = [law(hypotheses, rows) for _ in range(symbols**n)]
        data = {"p": law(symbols, choices), "prior": law(hypotheses, choices), "loss": loss, "learner": learner}
        return problem_from({"n": n, **data})

    return [problem([1, 2, 5], [1, 3]), problem([1, 2], [0]), problem([0, 0, 2], [0, 1, 4])]


def stacked(found):
    each = [Batch.of(problem) for problem in found]
    tables = (np.concatenate([getattr(one, name) for one in each]) for name in ("p", "loss", "learner", "prior"))
    return Batch(each[0].n, *tables)


def sparse(batch, k):
    sample, hypothesis = np.nonzero(batch.learner[k])
    listed = sample, hypothesis, batch.learner[k][sample, hypothesis]
    return Sparse(batch.n, batch.p[k], batch.loss[k], batch.prior[k], *listed)


def exact(problem, formula):
    try:
        value = Planner(problem, engines=False).formula(formula).run()
    except Skipped:
        return None
    return None if value.infinite else float(value.ball.mid())


@pytest.mark.parametrize("formula", FORMULAS + OTHERS)
def test_floats_agree_with_the_planner_within_their_tolerance(formula):
    relation, compared = compiled(f"{formula} <= 0"), 0
    for shape in SHAPES:
        found = problems(*shape)
        expected = [exact(problem, formula) for problem in found]
        if relation.cost(*shape) == inf:
            assert expected == [None] * len(found)
            continue
        batch = stacked(found)
        together = relation.sides(batch)
        for k, value in enumerate(expected):
            for sides, row in ((together, k), (relation.sides(batch[[k]]), 0), (relation.sides(sparse(batch, k)), 0)):
                assert sides.defined[row] == (value is not None), (shape, k)
                if value is not None:
                    assert abs(sides.left[row] - value) <= sides.tolerance[row] + 1e-30 < 1e-5, (shape, k)
                    compared += 1
    assert compared


def random_batch(size, n=2, symbols=3, hypotheses=3, spread=1.0):
    """With a small spread, the learner nearly ignores the data."""
    rng = np.random.default_rng(0)
    rows = rng.dirichlet(np.ones(hypotheses), (size, symbols**n))
    learner = (1 - spread) * rows[:, :1] + spread * rows
    p, prior = (rng.dirichlet(np.ones(count), size) for count in (symbols, hypotheses))
    return Batch(n, p, rng.random((size, hypotheses, symbols)), learner, prior)


@pytest.mark.parametrize("spread", [0, 1e-12, 1e-9, 1e-7, 1e-4, 1])
@pytest.mark.parametrize(
    "text",
    [
        "abs([gap]) <= [xu-raginsky]",
        "abs([gap]) <= [samplewise/eq-21]",
        "[samplewise/eq-17] <= [samplewise/eq-18]",
        "sqrt(I(W; S)) = sqrt(I(W; Z[1]) + I(W; Z[2] | Z[1]))",
        "sqrt(H(W) - H(W | S)) = sqrt(E(KL(W @ S || W)))",
        "H(R + r_S - R) = H(r_S)",
    ],
)
def test_rounding_breaks_no_true_relation(text, spread):
    sides = compiled(text).sides(random_batch(100, spread=spread))
    assert sides.defined.all()
    assert not sides.broken.any()


def test_a_small_violation_is_not_lost_in_the_tolerance():
    assert compiled("sqrt(I(W; S)) <= 0.99*sqrt(I(W; S))").sides(random_batch(50, spread=1e-3)).broken.all()


COPY = Batch(
    1, np.array([[0.25, 0.75, 0]]), np.array([[[0, 1, 0.5], [1, 0, 0.5], [1, 1, 1]]]), np.eye(3)[None], np.eye(3)[:1]
)
"""W is Z[1], so r_S is 0 and R is 3/4 or 1/4. The outcome with R = 1 has probability 0."""


@pytest.mark.parametrize(
    ("text", "left", "right", "margin", "broken", "factor"),
    [
        ("R <= 1/2", 0.75, 0.5, 0.25, True, 1.5),
        ("R <= 3/4", 0.75, 0.75, 0, False, 1),
        ("R < 3/4", 0.75, 0.75, 0, True, 1),
        ("R >= 1/8", 0.25, 0.125, -0.125, False, 0.5),
        ("r_S > 0", 0, 0, 0, True, -inf),
        ("R <= r_S", 0.75, 0, 0.75, True, inf),
        ("E(R) = 1/2", 0.375, 0.5, 0.125, True, np.nan),
        ("E(R) = 3/8", 0.375, 0.375, 0, False, np.nan),
        ("R != 1/4", 0.25, 0.25, 0, True, np.nan),
        ("R != 1", 0.75, 1, -0.25, False, np.nan),
        ("0 <= E(R) <= 1/4 <= 1", 0.375, 0.25, 0.125, True, 1.5),
        ("1/(1 - R) <= 5", 4, 5, -1, False, 0.8),
        ("n <= 2", 1, 2, -1, False, 0.5),
    ],
)
def test_sides_are_taken_at_the_worst_possible_outcome(text, left, right, margin, broken, factor):
    for sides in (compiled(text).sides(COPY[[0, 0]]), compiled(text).sides(sparse(COPY, 0))):
        found = sides.left[0], sides.right[0], sides.margin[0], sides.factor[0]
        assert found == pytest.approx((left, right, margin, factor), nan_ok=True)
        assert sides.broken[0] == broken


@pytest.mark.parametrize("text", ["KL(W @ S || prior) <= 0", "1 <= 0*log(r_S)", "2 <= E(1/J[1])", "1 <= 0 <= 1/r_S"])
def test_an_undefined_side_is_no_counterexample(text):
    sides = compiled(text).sides(COPY)
    assert (sides.defined[0], sides.broken[0], sides.margin[0]) == (False, False, -inf)


def test_chunks_and_forgotten_shapes_change_nothing(monkeypatch):
    text, batch = "[samplewise/eq-53] <= [samplewise/eq-54]", random_batch(40)
    expected = compiled(text).sides(batch).margin
    monkeypatch.setattr(floats, "_CHUNK_ENTRIES", 1)
    monkeypatch.setattr(floats, "_KEPT_BYTES", 0)
    relation = compiled(text)
    for problems_ in (batch, random_batch(2, symbols=2), batch[:0]):
        assert len(relation.sides(problems_).margin) == len(problems_)
    assert relation.sides(batch).margin == pytest.approx(expected)


def test_what_is_too_large_or_has_no_meaning_is_refused():
    relation = compiled("I(W; J[2] | T) <= 1")
    assert (relation.least_n, relation.uses_prior) == (2, False)
    assert relation.cost(2, 2, 2) < relation.cost(3, 3, 3) < inf
    assert relation.cost(1, 2, 2) == relation.cost(6, 9, 9) == relation.cost(10**9, 2, 2) == inf
    assert compiled("sum(i*R, i, 1, 10^9) <= 1").cost(1, 2, 2) == inf
    with pytest.raises(Skipped, match="when n is 1"):
        relation.sides(COPY)


def test_informations_can_be_set_to_zero():
    relation = compiled("[gap] <= 1/8 + [subset/eq-11] + [cmi]").without_information
    assert not relation.uses_information
    assert relation.sides(COPY).margin == pytest.approx([0.25])


@pytest.mark.parametrize("bound", [8, 2**20, 2**40, 2**62])
def test_labels_are_renumbered_in_order(bound):
    codes = np.array([[bound - 1, 0], [3, 0], [bound - 1, 5]])
    assert compact(Labels(codes, bound)).codes.tolist() == [[1, 0], [0, 0], [1, 1]]
