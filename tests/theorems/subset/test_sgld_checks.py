import json
from dataclasses import replace

import pytest

from symbolic.kernel.replay import SHIPPED
from symbolic.language.functions import sqrt
from symbolic.provers.entries import Entry
from symbolic.provers.steps.statements import Statement
from symbolic.theorems import generate
from symbolic.theorems.crosschecks.check import Disagreement
from symbolic.theorems.subset import sgld_bounds, sgld_checks, sgld_earlier, sgld_witnesses
from symbolic.theorems.subset.iterative import GAP
from symbolic.theorems.subset.sgld_steps import F, G

CHECKS = [
    (sgld_bounds.prop_6, sgld_checks.gaussian_prior),
    (sgld_bounds.prop_7, sgld_checks.mixture_prior),
    (sgld_bounds.cor_1, sgld_checks.lipschitz_prior),
    (sgld_bounds.cor_2_repaired, sgld_checks.chosen_prior),
    (sgld_bounds.total_variation, sgld_checks.total_variation),
    (sgld_earlier.repaired, sgld_checks.incoherence),
    (sgld_earlier.lipschitz_bound, sgld_checks.batches_only),
]
each_check = pytest.mark.parametrize(("statement", "check"), CHECKS, ids=[statement.id for statement, _ in CHECKS])


def shipped(id_):
    return json.loads((SHIPPED / f"{id_}.json").read_bytes())


@each_check
def test_the_shipped_record_is_what_the_simulator_gives(statement, check):
    assert shipped(statement.id)["evidence"]["monte_carlo"] == check(statement.claim)["monte_carlo"]


@pytest.mark.parametrize("entry", list(sgld_witnesses.ENTRIES), ids=lambda entry: entry.id)
def test_both_sides_of_a_refutation_are_simulated(entry):
    records = entry.build().evidence["monte_carlo"]
    assert len(records) == 2 and shipped(entry.id)["evidence"]["monte_carlo"] == records


@each_check
def test_a_bound_that_is_off_by_a_tenth_is_caught(statement, check):
    gap, bound = statement.claim.conclusion.args
    with pytest.raises(Disagreement, match="the bound"):
        check(replace(statement.claim, conclusion=gap <= bound * 9 / 10))


@pytest.mark.parametrize("summand", [F, G], ids=["f", "g"])
def test_the_choice_between_f_and_g_is_told_from_either(summand):
    with pytest.raises(Disagreement, match="the bound"):
        sgld_checks.chosen_prior(
            replace(sgld_bounds.cor_2_repaired.claim, conclusion=GAP <= sgld_bounds.bound(summand))
        )


def test_a_wrong_closed_form_of_the_gap_is_caught(monkeypatch):
    monkeypatch.setattr(sgld_witnesses, "_GAP_IF_ALIKE", sgld_witnesses._GAP_IF_ALIKE * 2)
    with pytest.raises(Disagreement, match="the gap"):
        sgld_witnesses.earlier_bound.build()


def test_a_disagreement_fails_generate_and_writes_nothing(monkeypatch, tmp_path):
    claim = replace(sgld_bounds.prop_6.claim, conclusion=GAP <= sqrt(2) * sgld_bounds.bound(F))
    wrong = Statement("subset/test-wrong", claim, lambda P: None, evidence=sgld_checks.gaussian_prior)
    monkeypatch.setattr(generate, "all_entries", lambda: [Entry(wrong.id, "wrong", "a wrong constant", wrong.build)])
    with pytest.raises(generate.GenerationFailed, match=r"test-wrong: the bound, .* 1.41421 is outside"):
        generate.generate([wrong.id], tmp_path)
    assert not list(tmp_path.iterdir())


@pytest.mark.parametrize("id_", ["subset/threshold-8", "subset/threshold-16"])
def test_a_threshold_says_that_it_is_not_met_at_the_first_use(id_):
    assert "not met at an example's first use" in shipped(id_)["about"]["note"]
