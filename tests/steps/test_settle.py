"""The search as a step of a user's own proof."""

import pytest

from symbolic.tactics import (
    LAWS,
    E,
    Unproved,
    dist,
    fn,
    loss,
    p,
    prior,
    prod,
    risk,
    settle,
    sup,
    theorem,
    w,
    z,
)

SETTING = ["setting standard"]


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        (E(prior, fn(w, risk(p, loss, w))) <= sup(w, risk(p, loss, w)), [*LAWS, dist(prior)]),
        (prod(z, p(z)) >= 0, LAWS),
        ("kl_inverse(a, c) <= 1", ["0 <= a <= 1", "c >= 0"]),
    ],
    ids=["prior and sup", "product", "inverse of kl"],
)
def test_one_step_is_the_whole_proof(claim, given):
    assert theorem("mine/step", claim, given)(lambda P: settle(P, claim)).verdict == "proved"


def test_a_random_step_is_shown_almost_surely_and_serves_under_a_mean():
    @theorem("mine/posterior", "E(E(r_S | S)) <= 1", SETTING)
    def bound(P):
        P.show("E(E(r_S | S)) <= 1", by=settle(P, "E(r_S | S) <= 1"))

    assert bound.verdict == "proved"


def test_a_step_may_use_an_assumption_about_the_outcome_and_does_not_outlive_it():
    def steps(P):
        with P.assuming("R <= r_S"):
            assert settle(P, "R - r_S <= 0").theorem.conclusion is P.term("R - r_S <= 0")
        settle(P, "R - r_S <= 0", timeout=0.3)

    with pytest.raises(Unproved, match=r"cannot show R - r_S <= 0"):
        theorem("mine/no-gap", "E(R - r_S) <= 0", SETTING)(steps)
