"""`inf` and `sup` over a real parameter, and the inverse of kl, against closed forms."""

from decimal import Decimal

import pytest

import symbolic
from symbolic.language.reading import read_as, read_claim
from symbolic.learning.engines.planner import Planner
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped

COIN = {"n": 3, "p": ["2/3", "1/3"], "loss": [[0, 1], [1, 0]], "learner": {"kind": "gibbs", "beta": "2"}}
INVERSE = "kl_inverse(E(r_S), [mi]/n)"


def value(text):
    return Planner(problem_from(COIN)).formula(text).run()


@pytest.mark.parametrize(
    ("text", "closed"),
    [
        ("inf([mi]/lam + lam/(8*n), lam: lam > 0)", "[xu-raginsky]"),
        ("E(inf(KL(W @ S || prior)/t + t/(8*n), t: t > 0))", "E(sqrt(KL(W @ S || prior)/(2*n)))"),
        ("inf((1 - exp(-c*E(r_S) - [mi]/n))/(1 - exp(-c)), c: c > 0)", INVERSE),
        ("sup(2*q, q: kl(E(r_S), q) <= [mi]/n)/2", INVERSE),
        (f"kl(E(r_S), {INVERSE})", "[mi]/n"),
        ("kl_inverse(0, 1)", "1 - 1/e"),
        ("kl_inverse(1/3, 0) + kl_inverse(1, 2)", "4/3"),
        ("inf(q, q: kl(1, q) <= 1)", "1/e"),
        ("inf((9 + log(E(exp(t*loss(W, Z[1])))))/t, t: t > 0)", "1"),
        ("sup(t - log(E(exp(t*2*J[1]))), t) + inf(1/t, t: t > 0)", "0"),
        ("sup(t*(t - 1), t: -2 <= t <= 1/2)", "6"),
        ("sup(exp(-t^2) + 2*exp(-10^6*(t - 50)^2), t)", "2 + exp(-2500)"),
    ],
)
def test_the_enclosure_is_narrow_and_holds_the_closed_form(text, closed):
    found = value(text)
    assert found.ball.overlaps(value(closed).ball)
    assert Decimal(found.hi) - Decimal(found.lo) < Decimal("1e-12")


@pytest.mark.parametrize(
    ("text", "reason"),
    [
        ("sup(t, t: t > 0)", "no finite enclosure"),
        ("inf(1/(3*t - 1)^2, t: 0 < t < 1)", "no finite enclosure"),
        ("inf(1/t + t, t: t >= 0)", "undefined: .* its parameter is 0"),
        ("sup(t, t: t^2 < -1)", "no value meets"),
        ("inf(Pr(R > t) + t, t: t > 0)", "may not decide an event"),
        ("inf(inf(a + b + 1/(a*b), a: a > 0), b: b > 0)", "only one parameter"),
        ("inf(a + b + 1/(a*b), a, b: a > 0 and b > 0)", "only one parameter"),
        ("inf(t, t: t > 1 or t > 2)", "only join inequalities"),
        ("kl_inverse(2, 1)", r"outside \[0, 1\]"),
        ("kl_inverse(1/2, -1)", "negative"),
    ],
)
def test_what_has_no_enclosure_is_skipped(text, reason):
    with pytest.raises(Skipped, match=reason):
        value(text)


@pytest.mark.parametrize(
    "text", [r"\mathrm{kl}^{-1}(a \| c)", r"\operatorname{kl}^{-1}\left(a \mid c\right)", "kl^(-1)(a, c)"]
)
def test_the_spellings_of_the_inverse_are_one_claim_that_reads_back(text):
    claim = read_claim(f"{text} <= 1")
    assert claim == read_claim("kl_inverse(a, c) <= 1") == read_claim(read_as(claim))


@pytest.mark.parametrize("text", ["sup(q, q: kl(0, q) <= 1)", r"\sup\{q \in [0, 1] : \mathrm{kl}(0 \| q) \le 1\}"])
def test_the_inverse_may_be_written_as_a_supremum(text):
    assert value(text).lo == value("kl_inverse(0, 1)").lo


def test_the_kernel_does_not_replay_an_optimum_and_search_refuses_one():
    table = symbolic.bounds(COIN, only=["gap"], define={"mine": INVERSE}, certify=True).record()["quantities"]
    assert (table["gap"]["replayed"], table["mine"]["replayed"]) == (True, False)
    assert "kl_inverse" in table["mine"]["not_replayed"]
    with pytest.raises(ValueError, match="make the parameter free"):
        symbolic.search("[gap] <= inf([mi]/lam + lam/(9*n), lam: lam > 0)")
