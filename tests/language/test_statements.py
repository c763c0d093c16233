"""A printed statement reads back as the same claim, and a changed one does not."""

import json
import random
from pathlib import Path

import pytest

import symbolic
from symbolic.kernel import certificate
from symbolic.kernel.shipped import SHIPPED
from symbolic.kernel.statements import statement
from symbolic.language.reading import Unreadable, read_as, read_claim
from symbolic.language.sameness import same_claim
from symbolic.language.statements import is_statement, read_statement
from symbolic.language.statements.reading import reading
from tests.kernel import drawn_claims

TESTS = Path(__file__).parents[1]
FILES = sorted([*SHIPPED.rglob("*.json"), *TESTS.glob("released/*/certificates/*.json")])
PARTS = 8


def stored(path):
    return certificate.read_claim(json.loads(path.read_text("utf-8"))["claim"])[0]


def records(path):
    return [json.loads(line) for line in (TESTS / path).read_text("utf-8").splitlines()]


def reads_back(claim):
    return same_claim(read_statement(statement(claim)), claim)


@pytest.mark.parametrize("part", range(PARTS))
def test_the_statement_of_every_certificate_reads_back(part):
    assert len(FILES) > 500
    assert [str(path) for path in FILES[part::PARTS] if not reads_back(stored(path))] == []


def test_what_a_typed_claim_was_read_as_can_be_typed():
    for case in records("cases/steps.jsonl"):
        claim = read_claim(case["claim"], case.get("given", []), case.get("integers", []))
        assert is_statement(read_as(claim)) and same_claim(read_claim(read_as(claim)), claim), case["id"]


@pytest.mark.parametrize(
    ("text", "given"),
    [
        ("E(X | Y = y) <= Var(X | abs(X) > 1)", []),
        ("E(G | A) = 0", ["random vector G", "event A"]),
        ("I(W; Z[1] | Z[2..n]) >= I(W; Z[1])", ["setting standard"]),
        ("Pr(X > 0 | Y > 0, Z) <= 1", []),
        ("E(R) <= p", ["setting standard"]),
        ("KL(t*P + (1 - t)*Q || Q) <= t*KL(P || Q)", ["distribution P, Q", "finite"]),
        ("TV((P + Q)/2, Q) <= 1/2", ["distribution P, Q", "finite"]),
    ],
)
def test_conditions_mixtures_and_renamed_settings_read_back(text, given):
    assert reads_back(read_claim(text, given))


@pytest.mark.parametrize("draw", [drawn_claims.about_numbers, drawn_claims.about_learning, drawn_claims.about_large])
def test_random_claims_read_back(draw):
    for seed in range(60):
        data = {"definitions": drawn_claims.DEFINITIONS, **draw(random.Random(seed))}
        claim = certificate.read_claim(data)[0]
        assert reads_back(claim), statement(claim)


@pytest.mark.parametrize("record", records("released/0.1.0/statements.jsonl"), ids=lambda record: record["id"])
def test_a_statement_that_an_earlier_release_printed_still_names_its_claim(record):
    claim = certificate.read_claim(record["claim"])[0]
    assert same_claim(reading(record["statement"], like=claim)[0], claim)


THEOREM = statement(stored(SHIPPED / "samplewise/thm-V.1.json"))


@pytest.mark.parametrize(
    ("old", "new"),
    [
        ("1/n +", "1/(2*n) +"),
        ("Z[i], Z[k]", "Z[i]"),
        ("<= 1\n", "<= 2\n"),
        ("(R - r_S)^2", "R - r_S"),
        ("given finite\n", "given finite\ngiven n >= 2\n"),
    ],
)
def test_a_changed_statement_is_another_claim(old, new):
    assert old in THEOREM
    changed = THEOREM.replace("setting standard", "setting standard with any loss").replace(old, new)
    assert not same_claim(read_claim(changed), read_claim(THEOREM))


def test_a_setting_bounds_the_loss_unless_it_says_otherwise():
    short = "given setting standard{}\nE(R) <= 1"
    spelled = (
        "given setting standard with any loss\ngiven forall w in H: forall z in Z: 0 <= loss(w, z) <= 1\nE(R) <= 1"
    )
    assert same_claim(read_claim(short.format("")), read_claim(spelled))
    assert not same_claim(read_claim(short.format(" with any loss")), read_claim(spelled))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (THEOREM.replace("*Q[S, W]", "/2"), "is not what this notation means"),
        ("for all real x\nwhere h(x) = x\nh(x) >= 0", "is not what this notation means"),
        ("for all real x\nx < y", "y is not declared"),
        ("for all random X\nX >= 0", "almost surely"),
        ("for all real a[i]\nforall i: a[i] >= a[i]", "`in Integer` or `in Real`"),
        ("for all real x\nwhere g = x\nwhere f(x) = g\nf(1) = 1", "rename the parameter"),
        ("for all type A; element a in A\na = a", "starts with a prime"),
        ("given setting standard\ngiven forall w in H: forall z in Z: loss(w, z) <= 5\nE(R) <= 1", "with any loss"),
        ("for all function f\nf(0) = 0", "the type of f"),
        ("for all real x; vector x\nx = x", "declared twice"),
        ("given setting nowhere\n1 < 2", "there is no setting"),
        ("given x > 0\ngiven x > 1", "conclusion"),
        ("for all real x\nassuming a: x > 0\nassuming a: x > 1\nx > 0", "two assumptions"),
        ("for all real x\nwhere f(t) = t\nwhere f(t) = 2*t\nf(x) = x", "defined twice"),
        ("given x > 0\n" * 20_000 + "x > 0", "the limit"),
    ],
    ids=lambda value: value[-30:],
)
def test_a_statement_that_says_no_one_claim_is_refused(text, cause):
    with pytest.raises(Unreadable, match=cause):
        read_claim(text)


def test_a_statement_takes_no_givens_beside_it():
    with pytest.raises(Unreadable, match="has all its givens"):
        read_claim("for all real x\nx >= 0", ["x > 0"])


@pytest.mark.parametrize(
    ("large", "verdict"),
    [("large(n)", "proved"), ("large(n) (from 1 on)", "unknown"), ("large(n), while x may vary with n", "unknown")],
)
def test_a_statement_is_not_proved_with_another_threshold_than_it_has(large, verdict):
    assert symbolic.prove(f"for all real n, x\ngiven {large}\nx + 100 <= n").verdict == verdict


def test_the_lines_of_a_statement_as_givens_get_the_advice_to_paste_it_whole():
    with pytest.raises(Unreadable, match="paste it whole"):
        read_claim("E(R - r_S) <= batch_size(aux, t)", ["setting standard", "setting sgld"])
