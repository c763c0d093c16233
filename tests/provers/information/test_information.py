"""Claims about entropies. The cases in more-information.jsonl are model-labelled."""

import json
import random
from pathlib import Path

import numpy as np
import pytest
from flint import fmpq

from symbolic.kernel.entropy import entropies
from symbolic.kernel.meaning import joint_entropy
from symbolic.kernel.verdicts import judge
from symbolic.language.reading import read_claim
from symbolic.numerics.numeric import Point
from symbolic.provers.entropy import copying, shannon
from symbolic.provers.entropy.basic import Basic, elemental, shortened
from symbolic.provers.entropy.forms import Space, blocks_of
from symbolic.refuters.tables import families, rays
from symbolic.refuters.tables.networks import networks
from symbolic.refuters.tables.target import Target
from symbolic.settling.information import settle
from symbolic.system.budget import Stuck, limited

CASES = Path(__file__).parents[2] / "cases"
VERDICTS = {"true": "proved", "false": "refuted", "undefined": "undefined", "vacuous": "vacuous"}
UNSETTLED = {"entropy-one", "path-tight", "five-cycle-sharing"}
SLOW = {"narrow-real", "subgaussian", "normalised-triangle", "two-copies-fourth", "large-entropy"}
ZHANG_YEUNG = "2*I(C;D) <= I(A;B) + I(A;C,D) + 3*I(C;D|A) + I(C;D|B)"


def cases():
    for name in ("claims", "more-information"):
        for case in map(json.loads, (CASES / f"{name}.jsonl").read_text().splitlines()):
            if case["tier"] == "information" and case["id"] not in UNSETTLED | SLOW:
                yield pytest.param(case, id=f"{name}/{case['id']}")


def read(text, *given):
    return read_claim(text, given, [])


@pytest.mark.parametrize("case", list(cases()))
def test_the_kernel_gives_the_labelled_verdict(case):
    claim = read(case["claim"], *case["given"])
    assert judge(claim, settle(claim)) == VERDICTS[case["truth"]]


@pytest.mark.parametrize("seed", range(10))
def test_a_random_sum_of_informations_is_nonnegative_and_not_always_zero(seed):
    rng, parts = random.Random(seed), []
    for _ in range(4):
        a, b, *given = rng.sample("ABCDFGJ", rng.randint(3, 6))
        parts.append(f"{rng.randint(1, 9)}*I({a};{b}|{','.join(given)})")
    for relation, verdict in ((">=", "proved"), ("<=", "refuted"), (">", "refuted")):
        claim = read(f"{' + '.join(parts)} {relation} 0")
        assert judge(claim, settle(claim)) == verdict


def test_zhang_yeung_needs_a_copy():
    claim = read(ZHANG_YEUNG)
    space = Space.of(claim.formulas)
    with pytest.raises(Stuck):
        shannon.prove(space, [], claim.goal)
    theorem = copying.prove(space, [], claim.goal, 1)
    assert (theorem.rule, theorem.conclusion, theorem.hypotheses) == ("copy", claim.goal, frozenset())


def test_a_copy_avoids_the_names_in_use():
    claim = read(ZHANG_YEUNG.replace("B", "A_1").replace("D", "C_1"))
    assert judge(claim, settle(claim)) == "proved"


def test_the_chain_rule_shortens_a_sum():
    assert shortened({Basic(1, 2, 0): fmpq(3), Basic(1, 4, 2): fmpq(3)}) == {Basic(1, 6, 0): 3}
    assert len(shortened({Basic(1, 2, 0): fmpq(3), Basic(1, 4, 0): fmpq(3)})) == 2


def test_variables_that_occur_together_are_one():
    assert blocks_of([0b0011, 0b0111, 0b1100]) == [0b0011, 0b0100, 0b1000]
    assert len(elemental((1, 2, 4, 8))) == 28


def test_entropies_in_floats_agree_with_the_kernel():
    tables, space = families.scattered(np.random.default_rng(1), 5, 3, 6, 3, 20), Space("XYZ")
    terms = [joint_entropy(space.members(mask)) for mask in range(1, 8)]
    found = tables.entropies(range(1, 8))
    for k in range(5):
        exact = entropies(terms, *tables.compact(k).distribution(space.names))
        assert found[:, k] == pytest.approx([float(Point({}).of(exact[term])) for term in terms])


def test_networks_meet_the_independences_and_are_not_all_trivial():
    target = Target(read("I(X;W) >= 0", "markov(X,Y,Z,W)"))
    rng, forms = np.random.default_rng(0), [row.form for row in target.rows]
    vectors = np.hstack([networks(rng, 50, 4, forms).entropies(target.sets) for _ in range(8)])
    assert target.meets(target.pure, vectors).all()
    assert not target.meets([read("I(X;W) = 0").goal], vectors).all()


def test_a_code_is_fitted_to_the_ranks_that_break_a_claim():
    shares = [f"H(S|{a},{b}) = 0" for a, b in ("AB", "AC", "BC")] + [f"indep(S,{a})" for a in "ABC"]
    target = Target(read("H(S) <= 0", *shares))
    rows = [*target.rows, shannon.denial(target.space, target.claim.goal)]
    table = next(rays.fitted(np.random.default_rng(0), 4, rows))
    assert judge(target.claim, target.confirmed(table.compact(0))) == "refuted"


def test_with_no_time_left_it_gives_up():
    with pytest.raises(Stuck), limited(-1):
        settle(read(ZHANG_YEUNG))
