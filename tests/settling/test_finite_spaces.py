"""The rules for a claim that was asked about all spaces, and could be read only about finite ones."""

import pytest

from symbolic.kernel.claims import Instance
from symbolic.kernel.limits import Rejected
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import FALSE, ONE
from symbolic.kernel.verdicts import Proof
from symbolic.provers.context import Context
from symbolic.provers.scalar.auto import solve
from symbolic.settling.certifying import certify
from symbolic.settling.finite_spaces import objection
from symbolic.settling.questions import Question
from symbolic.settling.reading import read

FINITE_ONLY = "E(E(X | Y)) >= 0"


def reading(claim, *given):
    return read(Question("a", claim, ("random X, Y", *given)))


def on_one_point(claim):
    values = {x: (ONE,) if x.type.parts[1].name == "Real" else (0,) for x in claim.variables}
    return Instance(values, dict.fromkeys(claim.types, 1))


@pytest.mark.parametrize(("said", "verdict"), [((), "conditional"), (("finite",), "proved")])
def test_a_strict_conclusion_rests_on_finiteness_unless_the_user_gave_it(said, verdict):
    found = reading("Pr(X = Y) > 0", "Pr(X = Y) > 0", FINITE_ONLY, *said)
    steps = [solve(Context().assuming(*found.claim.hypotheses), found.claim.goal)]
    checked = certify(found, Proof("derivation", steps, on_one_point(found.claim))).checked
    assert (checked.verdict, list(checked.claim.assumes)) == (verdict, ["finite"] * (not said))


@pytest.mark.parametrize(
    ("claim", "strict"),
    [
        ("E(X) != 1", True),
        ("not E(X) <= 1", True),
        ("exists t: Pr(X = t) >= 1/2", True),
        ("X < Y", True),
        ("0 <= E(X) < 1", True),
        ("not indep(X, Y)", True),
        ("Pr(X = Y) = 0 => E(X) <= 0", True),
        ("E(X) > 1 => E(X) >= 0", False),
        ("E(X) <= 1", False),
        ("X <= Y", False),
        ("Pr(X > Y) <= 1/2", False),
        ("forall t: t > 0 => Pr(X >= t) <= 1/t", False),
    ],
)
def test_which_conclusions_are_strict(claim, strict):
    assert bool(reading(claim, FINITE_ONLY).settled("derivation").assumes) == strict


def test_givens_that_no_finite_space_meets_are_vacuous_only_if_the_user_said_finite():
    def contradiction(*said):
        found = reading(FINITE_ONLY, "E(X) > 1", "E(X) < 0", *said)
        return certify(found, Proof("contradiction", [solve(Context().assuming(*found.claim.hypotheses), FALSE)]))

    assert contradiction("finite").checked.verdict == "vacuous"
    with pytest.raises(Rejected, match="not finite"):
        contradiction()


@pytest.mark.parametrize(
    ("claim", "given", "method", "cause"),
    [
        (FINITE_ONLY, ["X ~ Normal(0, 0)"], "derivation", "Normal"),
        (FINITE_ONLY, ["X ~ Normal(0, 0)"], "counterexample", None),
        ("E(E(X[1] | X[2])) >= 0", ["iid(X[i])"], "counterexample", None),
        ("E(E(X[1] | X[2])) >= 0", ["iid(X[i])", "forall i: X[i] <= Y"], "derivation", "whole"),
        ("Var(E(X[1] | Y)) = 0", ["iid(X[i] | Y)", "indep(X[i])"], "counterexample", "extend"),
        ("E(E(X[1] | Y)) = 0", ["iid(X[i]*2^i)", "forall i: 0 <= X[i] <= 1"], "counterexample", "extend"),
        ("E(E(X[1] | Y)) <= 0", ["iid(i*X[i])"], "counterexample", "extend"),
        ("E(E(X[1] | Y)) <= 0", ["indep(i*X[i])"], "counterexample", None),
        ("E(E(X[1] | Y)) <= 0", ["iid(X[i]^2)"], "counterexample", None),
    ],
)
def test_gaussians_and_endless_families(claim, given, method, cause):
    found = objection(reading(claim, *given).claim, method)
    assert found is None if cause is None else cause in found


@pytest.mark.parametrize(
    ("given", "interval"),
    [
        (["forall i: 0 <= X[i] <= 1"], ["1", "2"]),
        (["forall i: X[i] ~ Bernoulli(1/2)", "E(X[4]) >= 0"], ["1", "4"]),
        (["indep(Y[i] | X[5])", "E(Y[1]) = 0"], ["1", "5"]),
    ],
)
def test_a_family_is_independent_among_the_members_that_are_named(given, interval):
    claim = reading("E(E(X[1] | X[2])) >= 0", "iid(X[i])", *given).claim
    (among,) = [formula for formula in claim.given if uses(formula, "finite_iid_among")]
    assert [*map(str, among.args[2:])] == interval
