"""No false mutant of a true step is proved. `scripts/mutate_steps.py` does the same for whole files."""

import random
from pathlib import Path

import pytest

from symbolic.language.reading import read_as
from symbolic.settling.questions import Question, read_file
from tests.refuters import mutants

STEPS = {question.id: question for question in read_file(Path(__file__).parents[1] / "cases" / "steps.jsonl")}
CHOSEN = [
    "seq-unroll-contraction",
    "vec-young",
    "fun-sup-of-mean",
    "mean-reweighting",
    "tail-chain-two-bounds",
    "tower-nested",
    "subgaussian-second-moment",
    "golden-formula",
    "predictions-disintegrated-dpi",
    "mi-splits-into-cmi",
]
MARKOV = Question("markov", "Pr(X >= 2*t) <= E(X)/(2*t)", ("random X", "X >= 0", "t > 0"))


@pytest.mark.parametrize("id_", CHOSEN)
def test_a_proved_step_holds_at_random_instances(id_):
    counts, wrong = mutants.compared(STEPS[id_], random.Random(id_), seconds=60)
    assert counts["proved"] and counts["instances"] and not wrong


@pytest.mark.parametrize("id_", CHOSEN)
def test_no_false_mutant_is_proved(id_):
    counts, wrong = mutants.mutated(STEPS[id_], random.Random(id_), seconds=0.2, most=2)
    assert [*map(read_as, wrong)] == []
    assert counts["flipped"] + counts["constant"] + counts["dropped"]


def test_the_mutants_flip_the_relation_change_each_constant_and_drop_each_given():
    found = [(kind, read_as(claims[0]).split("; ")) for kind, claims in mutants.mutants(MARKOV)]
    assert [lines[-1] for kind, lines in found if kind != "dropped"] == [
        "Pr(X >= 2*t) >= E(X)/(2*t)",
        "Pr(X >= 2*t) <= (3/4)*(E(X)/(2*t))",
        "Pr(X >= 1*t) <= E(X)/(2*t)",
        "Pr(X >= 4*t) <= E(X)/(2*t)",
        "Pr(X >= 2*t) <= E(X)/(1*t)",
        "Pr(X >= 2*t) <= E(X)/(4*t)",
    ]
    assert ["given t > 0" in lines for kind, lines in found if kind == "dropped"] == [True, False]


@pytest.mark.parametrize("silenced", ["is_refuted", "drawn_instances"])
def test_either_kind_of_instance_exposes_a_prover_that_proves_everything(silenced, monkeypatch):
    monkeypatch.setattr(mutants, "is_proved", lambda *_, **__: True)
    monkeypatch.setattr(mutants, silenced, lambda *_: 0)
    _, wrong = mutants.mutated(Question("jensen", "E(X)^2 <= E(X^2)"), random.Random(0), seconds=0)
    assert any(claim.conclusion.op == ">=" for claim in wrong)
    assert mutants.compared(Question("reversed", "E(X)^2 >= E(X^2)"), random.Random(0), seconds=0)[1]
