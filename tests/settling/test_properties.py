"""Random claims that are true by construction, and near misses that are false by construction."""

import json
import random

import pytest

import symbolic
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier

TIMEOUT = 2


def claims(seed):
    """A claim that is tight where u = 0, which some point attains, and two that therefore fail there."""
    r = random.Random(seed)
    u = f"({r.randint(1, 9)}*x - {r.randint(1, 9)}/{r.randint(1, 9)}{r.choice(['', ' + y', ' - 2*y'])})"
    small, large, given = r.choice(
        [
            ("0", f"{u}^2*(1 + x^2)", []),
            (f"1 + {u}", f"exp{u}", []),
            (f"log(1 + {u})", u, [f"{u} > -1"]),
            (u, f"abs{u}", []),
            (f"sqrt(1 + 2*{u})", f"1 + {u}", [f"{u} >= -1/2"]),
            (f"min({u}, 0)", f"max({u}, 0)", []),
        ]
    )
    scale, shift = r.randint(1, 5), r.choice(["0", "x", "pi", "x^3"])
    small, large = (f"{scale}*({side}) + {shift}" for side in (small, large))
    return f"{small} <= {large}", [f"{large} > {small}", f"{small} + 10^(-{r.randint(1, 30)}) <= {large}"], given


@pytest.fixture(scope="module")
def answers():
    return [symbolic.prove(claims(seed)[0], claims(seed)[2], timeout=TIMEOUT) for seed in range(8)]


def test_true_claims_are_never_refuted(answers):
    assert {"proved"} <= {found.verdict for found in answers} <= {"proved", "unknown"}


def test_near_misses_are_never_proved():
    verdicts = {symbolic.prove(claims(s)[1][s % 2], claims(s)[2], timeout=TIMEOUT).verdict for s in range(8)}
    assert {"refuted"} <= verdicts <= {"refuted", "unknown"}


def test_a_proof_moved_onto_another_claim_is_rejected(answers):
    proved = [json.loads(found.certificate) for found in answers if found.certificate]
    assert len(proved) > 1
    for document in proved:
        assert Verifier().document(document).verdict == "proved"
        strict = document["claim"] | {"conclusion": document["claim"]["conclusion"].replace("(<= ", "(< ", 1)}
        for claim in [strict, *(other["claim"] for other in proved if other["claim"] != document["claim"])]:
            with pytest.raises(Rejected):
                Verifier().document(document | {"claim": claim})
