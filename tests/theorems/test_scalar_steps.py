import json
from pathlib import Path

import pytest
import sympy as sp

from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.system.budget import Stuck
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.samplewise import construction_steps, squared_gap_steps
from symbolic.theorems.subset import crossover, decoupling_steps, estimate, gaussian_prior, lipschitz, mixture_prior

CASES = json.loads((Path(__file__).parents[1] / "cases/scalar-steps.json").read_text())
MODULES = [construction_steps, squared_gap_steps]
MODULES += [crossover, decoupling_steps, estimate, gaussian_prior, lipschitz, mixture_prior]


def evidence(id_):
    return json.loads(shipped_path(id_).read_text())["evidence"]


def test_every_step_is_pinned():
    assert {entry.id for module in MODULES for entry in module.ENTRIES} == set(CASES)


@pytest.mark.parametrize("id_", CASES)
def test_verdict_and_statement(id_):
    checked = Verifier().file(shipped_path(id_))
    assert {"verdict": checked.verdict, "statement": checked.statement.splitlines()} == CASES[id_]


def test_the_kl_names_its_assumptions_and_is_simulated():
    assert list(Verifier().file(shipped_path("subset/eq-34")).claim.assumes) == ["gaussian-density", "gaussian-moments"]
    (simulation,) = evidence("subset/eq-34")["monte_carlo"]
    assert float(simulation["low"]) < 81 / 128 < float(simulation["high"])


def test_the_crossover_to_forty_digits():
    values = {record["name"]: record["value"] for record in evidence("subset/crossover")["values"]}
    assert values["threshold"].startswith("2.207945404100393477909644028258860738556")
    assert values["f there"] == values["g there"]


def test_the_bound_at_two_examples_is_above_the_exact_probability():
    values = [float(record["value"]) for record in evidence("samplewise/thm-III.1-d/n2")["values"]]
    assert values[2:4] == pytest.approx([12 / 35, 3 / 7])
    assert all(exact <= bound for exact, bound in zip(values[::2], values[1::2], strict=True))


@pytest.mark.parametrize(
    ("name", "entry"),
    [("step_kl", gaussian_prior.kl), ("mixture_bound", mixture_prior.compact), ("threshold_8", lipschitz.threshold_8)],
)
def test_a_wrong_derivation_is_not_certified(monkeypatch, name, entry):
    Verifier().document(entry.document(entry.build()))
    wrong = getattr(gaussian, name)() * sp.Rational(3, 2)
    monkeypatch.setattr(gaussian, name, lambda: wrong)
    with pytest.raises((Stuck, Rejected)):
        Verifier().document(entry.document(entry.build()))
