import json
import random

import pytest
from flint import fmpq

import symbolic
from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.logic import assume
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.scalar import sign
from symbolic.kernel.terms import ZERO, make, num, replace, var
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import certificate
from symbolic.settling.explaining.formulas import plain_form
from symbolic.settling.explaining.outline import sentences

x, y = var("x"), var("y")


def told(claim, step):
    proof = Proof("derivation", [step], Instance(dict.fromkeys(claim.variables, ZERO)))
    return sentences(Verifier().document(json.loads(json.dumps(certificate("a", claim, proof)))))


def test_an_identity_shows_its_squares():
    claim = Claim(2 * x * y <= x**2 + y**2, (x, y))
    assert told(claim, sign(claim.goal, (x - y) ** 2)) == [
        "2*x*y <= x^2 + y^2, since the difference of the sides is (x - y)^2."
    ]


def test_an_identity_says_that_it_uses_a_given_equation():
    claim = Claim(y <= x**2 + x, (x, y), (make("=", y, x),))
    (line,) = told(claim, sign(claim.goal, x**2 + (x - y), [assume(claim.given[0])]))
    assert line == "y <= x^2 + x, since by the equations given, the difference of the sides is x^2."


def test_interval_arithmetic_counts_its_boxes():
    claim = Claim(x * x <= 2, (x,), (ZERO <= x, x <= 1))
    step = sign(claim.goal, None, [*map(assume, claim.given)], (), [x <= fmpq(1, 2), None, None])
    assert told(claim, step) == ["x*x <= 2, by interval arithmetic on 2 boxes."]


@pytest.mark.parametrize(
    ("name", "phrase"),
    [("factorial-below-power", "by induction on n from 0"), ("log-increasing", "since its derivative is 1/")],
)
def test_a_shipped_proof_names_its_method(name, phrase):
    assert phrase in " ".join(sentences(Verifier().file(SHIPPED / "library" / f"{name}.json")))


def test_information_is_named_as_in_a_claim():
    assert "I(X;Y)" in " ".join(symbolic.prove("H(X,Y) <= H(X) + H(Y)").steps)


def test_the_plain_form_has_the_same_value():
    r = random.Random(1)

    def term(depth):
        if not depth:
            return r.choice([x, y, *map(num, (0, 1, -1, 2, fmpq(-2, 3)))])
        a, b, nonzero = term(depth - 1), term(r.randrange(depth)), r.choice([x, -y, x + 1, 2 * y, num(-3), 1 / x])
        return r.choice([a + b, a - b, a * b, -a, a / nonzero, a ** r.randrange(3), b * nonzero ** -r.randrange(3)])

    point = {x: num(fmpq(5, 7)), y: num(-11)}
    for sample in (term(4) for _ in range(500)):
        assert Evaluator({}).value(replace(plain_form(sample), point)) == Evaluator({}).value(replace(sample, point))


def test_an_outline_follows_the_papers_proof():
    told = sentences(Verifier().file(SHIPPED / "samplewise/thm-V.1.json"))
    parts = [
        "E((R - r_S)^2) = ",
        "^2) <= 1,",
        "<= sqrt(2*I(W; Z[i], Z[k])), by Lemma 2",
        " = 0,",
        "Hence E((R - r_S)^2) <=",
    ]
    assert [part in sentence for part, sentence in zip(parts, told, strict=True)] == [True] * 5
