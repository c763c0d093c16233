import json
import random
from contextlib import suppress
from pathlib import Path

import pytest

from symbolic.kernel.claims import Instance
from symbolic.kernel.limits import metered
from symbolic.kernel.terms import random_variables
from symbolic.kernel.verdicts import Proof, judge
from symbolic.language.reading import read_claim
from symbolic.provers.building import supported
from symbolic.provers.context import Context
from symbolic.provers.scalar.auto import solve
from symbolic.refuters import points as witnesses
from symbolic.refuters.points import models
from symbolic.refuters.points.search import Search
from symbolic.system.budget import Stuck, limited

CASES = Path(__file__).parents[2] / "cases"


def broken_cases():
    for name in ("claims", "traps", "reported", "more-witnesses"):
        for line in (CASES / f"{name}.jsonl").read_text().splitlines():
            case = json.loads(line)
            if case["truth"] in ("false", "undefined"):
                claim = read_claim(case["claim"], case.get("given", []), case.get("integers", []))
                if not random_variables(claim.formulas) and claim.large is None:
                    yield pytest.param(claim, id=case["id"])


def refutation(claim):
    for effort in (0, 1):
        with suppress(Stuck):
            return witnesses.counterexample(claim, effort)
    return witnesses.counterexample(claim, 2)


def term(text):
    return read_claim(f"0 = {text}", [], []).conclusion.args[1]


@pytest.mark.parametrize("claim", list(broken_cases()))
def test_the_kernel_accepts_the_witness(claim):
    proof = refutation(claim)
    with metered():
        assert judge(claim, proof) in ("refuted", "undefined")


@pytest.mark.parametrize(
    ("text", "given", "integers", "verdict", "value"),
    [
        ("x^2 <= 3.2", ["x > 0"], [], "refuted", "2"),
        ("h(x) <= 50*x", ["0 <= x <= 1"], [], "refuted", "10^(-22)"),
        ("log(x) <= 70", ["x >= 1"], [], "refuted", "10^31"),
        ("log(1 - x) >= -20", ["0 < x < 1"], [], "refuted", "1 - 10^(-9)"),
        ("x <= 10^5000", ["x <= 10^5000 + 1"], [], "refuted", "10^5000 + 1"),
        ("log(x) < x/e", ["x > 0"], [], "refuted", "e"),
        ("sum(1/k, k, 1, x) <= 8", [], ["x"], "refuted", "1674"),
        ("(7*x - 3)/(7*x - 3) = 1", [], [], "undefined", "3/7"),
    ],
)
def test_the_witness_is_simple(text, given, integers, verdict, value):
    claim = read_claim(text, given, integers)
    proof = refutation(claim)
    assert (judge(claim, proof), *proof.witness.values.values()) == (verdict, term(value))


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("kl(p,q) >= 2*(p-q)^2", ["0 <= p <= 1", "0 < q < 1"]),
        ("tanh(x) < 1", []),
        ("exp(x) + 1 > exp(x)", []),
        ("sqrt(2)*sqrt(3) = sqrt(6)", []),
        ("x < 0", ["x^2 < 0"]),
        ("m^2 <= 2*D", ["forall t: t*m - t^2/2 <= D"]),
        ("log(n) <= n/100", ["large(n)"]),
        ("H(X) <= H(Y)", []),
    ],
)
def test_no_point_refutes_it(text, given):
    for effort in (0, 1):
        with pytest.raises(Stuck):
            witnesses.counterexample(read_claim(text, given, []), effort)


def test_random_near_misses_are_refuted():
    rng = random.Random(3)
    for _ in range(6):
        a, b, c = (rng.randint(2, 40) for _ in range(3))
        claim = read_claim(f"{a}*x + {b}*y + {c}/(x*y) >= 3.001*{a * b * c}^(1/3)", ["x > 0", "y > 0"], [])
        assert judge(claim, refutation(claim)) == "refuted"


@pytest.mark.parametrize(
    ("given", "integers"),
    [
        (["x > 10^40", "x*y = 3"], []),
        (["x^2 + y^2 = 1", "0 < x < y"], []),
        (["x > 0", "y > 0", "x + y <= 1", "x*y >= 1/4"], []),
        (["y >= 100*log(x)", "1000 < x", "y < x"], ["x", "y"]),
    ],
)
def test_an_example_meets_the_givens(given, integers):
    claim = read_claim("0 < 1", given, integers)
    proof = supported(claim, Proof("derivation", [solve(Context(), claim.goal)], witnesses.example(claim, 1)))
    assert judge(claim, proof) == "proved"


def test_examples_at_the_edges():
    assert witnesses.example(read_claim("1 < 2", [], []), 0) == Instance()
    with pytest.raises(Stuck, match="meets the givens"):
        witnesses.example(read_claim("n >= 0", ["0 < 3*n < 2"], ["n"]), 1)


def test_z3_gives_a_quadratic_root_in_closed_form():
    claim = read_claim("x^2 - 2*x != 2", ["x > 0"], [])
    *_, spot = models.spots(Search(claim, 1).problem, 30)
    assert list(spot.values()) == [term("1 + sqrt(3)")]


def test_the_search_stops_when_time_is_up():
    with limited(-1), pytest.raises(Stuck, match="out of time"):
        witnesses.counterexample(read_claim("x <= 1", [], []), 2)
