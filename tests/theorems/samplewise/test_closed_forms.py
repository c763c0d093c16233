import json
from pathlib import Path

import pytest

from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.theorems.crosschecks.check import Disagreement
from symbolic.theorems.derivations import construction
from symbolic.theorems.samplewise import closed_forms

CASES = json.loads((Path(__file__).parents[2] / "cases/partition.json").read_text())["construction"]
NAMES = {"G2": "gap_squared", "population_risk": "empirical_risk"}


@pytest.mark.parametrize(("n", "d", "quarter"), [(4, 4, ">="), (8, 6, ">="), (16, 8, "<")])
def test_the_certified_values(n, d, quarter):
    checked = Verifier().file(shipped_path(f"samplewise/construction/n{n}-d{d}"))
    assert checked.verdict == "conditional" and len(checked.claim.assumes) == len(closed_forms.formulas())
    case = next(case for case in CASES if (case["n"], case["d"]) == (n, d))
    for x, value in checked.proof.witness.values.items():
        if value.op == "num":
            expected = float(case["values"][NAMES.get(x.data, x.data)])
            assert int(value.data.p) / int(value.data.q) == pytest.approx(expected, rel=1e-14)
    for part in ("one_sided < 1/2", "two_sided >= 1/2", f"KL = log({case['exp_kl']})", f"quarter_loss {quarter} 1/2"):
        assert part in checked.statement.splitlines()[-1]


def test_a_wrong_formula_does_not_build(monkeypatch):
    monkeypatch.setattr(construction, "one_sided", construction.two_sided)
    with pytest.raises(Disagreement, match="one_sided"):
        next(iter(closed_forms.ENTRIES)).build()
