"""Claims about integers, factorials and sums get certificates that replay, and near misses get none."""

import json
from pathlib import Path

import pytest

from symbolic.kernel.replay import Verifier
from symbolic.language.reading import read_claim
from symbolic.language.writer import certificate
from symbolic.provers.building import derived
from symbolic.system.budget import Stuck

LINES = (Path(__file__).parents[1] / "cases" / "more-integers.jsonl").read_text().splitlines()
CASES = {case["id"].removeprefix("integer-"): case for case in map(json.loads, LINES)}
# One or two for each method, with values that meet the givens where 1 does not.
TRUE = {
    "inverse-squares": {},
    "harmonic-lower": {},
    "square-product": {},
    "factorial-upper": {},
    "central-lower": {},
    "binomial-falling": {},
    "below-row-sum": {},
    "sauer-entropy": {"n": 2},
    "binomial-mean": {},
    "row-sum": {},
    "exponential-series": {},
    "pascal": {},
    "bernoulli": {},
    "weierstrass": {},
    "arithmetic-geometric": {},
    "confidence-squares": {},
    "shifted-harmonic": {},
    "floor-superadditive": {},
    "alternating-ones": {},
    "cube-below-power": {},
    "square-difference": {},
}


def build(name, values):
    case = CASES[name]
    claim = read_claim(case["claim"], case["given"], case["integers"])
    return derived(claim, {x: values.get(x.data, 1) for x in claim.variables})


@pytest.mark.parametrize("name", TRUE)
def test_a_true_claim_gets_a_certificate_that_replays(name):
    built = build(name, TRUE[name])
    assert Verifier().document(certificate(name, built.claim, built.proof)).verdict == "proved"


@pytest.mark.parametrize("name", [name for name, case in CASES.items() if case["truth"] == "false"])
def test_a_near_miss_is_not_proved(name):
    with pytest.raises(Stuck):
        build(name, {})
