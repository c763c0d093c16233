"""What an `unknown` says."""

import pytest

from symbolic.provers.moves.table import SHORT
from symbolic.settling.general import General
from symbolic.settling.questions import Question
from symbolic.settling.reading import read
from symbolic.system.budget import limited


def left_open(claim, *given):
    """The claims here are false, so the search for a counterexample is left out."""
    general = General(read(Question("a", claim, given)))
    with limited(60):
        assert not [*general.proofs(SHORT)]
        general.try_more_givens()
    return general.open_parts(), general.suffices


@pytest.mark.parametrize(
    ("claim", "given", "suffices"),
    [
        ("f(E(X)) <= E(f(X))", ["random X", "function f"], ["convex(f)"]),
        ("E(X*Y) = E(X)*E(Y)", ["random X, Y"], ["indep(X, Y), for finite spaces"]),
        ("E(X) <= E(X) - 1", ["random X"], []),
        ("KL(P || Q) + t > 0", ["distribution P, Q"], []),
    ],
)
def test_a_standard_given_is_named_only_if_it_gives_a_proof(claim, given, suffices):
    assert left_open(claim, *given)[1] == suffices


def test_a_side_that_may_have_no_value_is_named():
    (part,), _ = left_open("E(log(X)) <= log(E(X))", "random X")
    assert part.startswith("that both sides have a value") and "0 < X" in part


def test_the_goal_that_is_left_is_in_the_claims_words():
    (part,), _ = left_open("sum(a[i]*b[i], i, 1, n) <= sum(b[i], i, 1, n)", "forall i: a[i] <= 1")
    assert "b[i]" in part and "<=" in part
