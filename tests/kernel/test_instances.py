"""The laws, and a seeded share of the shipped general claims and `algebra` steps, hold on random instances."""

import random

import pytest

from symbolic.kernel.laws import LAWS, statement
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.terms import fn, make, opened, var
from symbolic.kernel.types import BOOL, REAL, arrow
from tests.kernel.oracle import read
from tests.kernel.random_checks import check_algebra, check_claim, check_formula, is_general


def parts(formula):
    """The premises and the conclusion. A predicate on numbers is a half-line, so a few integers decide a `forall`."""
    premises = []
    while formula.op == "forall":
        x, body = opened(formula.args[0], "law")
        half_line = fn(var("t"), var("start") <= make("floor", var("t")))
        formula = formula.args[0](half_line) if x.type == arrow(REAL, BOOL) else body
    while formula.op == "=>":
        premises, formula = [*premises, formula.args[0]], formula.args[1]
    return premises, formula


ON_FINITE_SPACES = [name for name in LAWS if name != "mean-atoms" and not name.startswith("normal-")]
"""The others need all weights, or the normal law: see test_measure_laws.py."""


@pytest.mark.parametrize("name", ON_FINITE_SPACES)
def test_a_law_holds_on_random_instances(name):
    assert check_formula(*parts(statement(name)), random.Random(name), 25) >= 10


@pytest.mark.parametrize(
    "text",
    [
        "(<= 2 (sum a A 1))",
        "(=> (= (sum a A (@ (: f (-> A Real)) a)) 1) (< 0 (prod a A (abs (@ (: f (-> A Real)) a)))))",
        "(= (sum a A (/ x x)) (sum a A 1))",
        "(= (log 0) 0)",
        "(= (sqrt (^ x 2)) x)",
    ],
)
def test_the_check_meets_one_element_types_zero_weights_and_undefined_values(text):
    with pytest.raises(AssertionError):
        check_formula(*parts(read(text)), random.Random(0), 60)


def test_a_share_of_the_library_holds_on_random_instances():
    """`scripts/check_on_instances.py` checks every certificate."""
    rng, verifier = random.Random(0), Verifier()
    paths = [path for path in sorted((SHIPPED / "library").rglob("*.json")) if '"algebra"' in path.read_text("utf-8")]
    chosen = [verifier.file(path) for path in rng.sample(paths, 12)]
    steps = [step for checked in chosen for step in checked.proof.steps if step.rule == "algebra"]
    assert sum(check_algebra(step, rng, 2, fuel=3000) > 0 for step in rng.sample(steps, min(40, len(steps)))) >= 10
    assert sum(check_claim(checked, rng, 3, fuel=5000) > 0 for checked in chosen if is_general(checked)) >= 6
