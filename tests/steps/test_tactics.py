import runpy
import sys
from pathlib import Path

import pytest

import symbolic
from symbolic import tactics
from symbolic.kernel.statements import statement
from symbolic.language.reading import read_claim
from symbolic.tactics import (
    LAWS,
    STANDARD,
    Unproved,
    Unreadable,
    absolute,
    differs,
    eq,
    exp,
    forall,
    i,
    indicator,
    k,
    lemma,
    loss,
    loss_in,
    n,
    real,
    sqrt,
    theorem,
    total,
)

ROOT = Path(__file__).parents[2]
EXAMPLE = ROOT / "examples/own_bound.py"
S, W, mean = STANDARD.S, STANDARD.W, STANDARD.E
GIVEN, LOSS = [*LAWS, loss_in(0, 1)], loss(W, S(i))
FIRST_BOUND = "avg(sqrt(2*I(loss(W, T[i, 0]), loss(W, T[i, 1]); J[i])), i)"


def by_one_step(conclusion, given=GIVEN, **options):
    return theorem("t", conclusion, given)(lambda P: P.show(conclusion, **options))


def test_the_tutorial_writes_certificates_that_verify(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["own_bound.py", str(tmp_path)])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    records = symbolic.verify(tmp_path)
    assert [(r["verdict"], r["scope"], r["assumes"]) for r in records] == [("proved", "general", [])] * 2
    assert records[0]["statement"].endswith("abs(E(R - r_S)) <= sum(sqrt(I(W; Z[i])/2), i, 1, n)/n")


def test_a_step_of_the_tutorial_fails_without_its_lemma(tmp_path):
    (tmp_path / "broken.py").write_text(EXAMPLE.read_text("utf-8").replace(", by=one_example", ""))
    with pytest.raises(Unproved) as failure:
        runpy.run_path(str(tmp_path / "broken.py"))
    assert "open: abs(E(R - loss(W, Z[i]))) <= sqrt(I(W; Z[i])/2)" in str(failure.value)


@pytest.mark.parametrize(
    "conclusion",
    [
        eq(mean(total(i, 2 * LOSS + 1)) / n, 2 * total(i, mean(LOSS)) / n + 1),
        eq(total(i, total(k, indicator(differs(i, k)))), n * (n - 1)),
        total(i, mean(LOSS**2)) <= total(i, mean(LOSS)),
        mean(exp(LOSS)) <= mean(exp(sqrt(LOSS))),
        forall(i, tactics.number(0) <= mean(STANDARD.I(W, S(i), given=S(k)))),
    ],
)
def test_one_step_settles(conclusion):
    assert by_one_step(conclusion).verdict == "proved"


@pytest.mark.parametrize(
    ("conclusion", "given"),
    [
        (mean(LOSS) <= mean(LOSS**2), GIVEN),
        (eq(mean(LOSS**2), mean(LOSS) ** 2), GIVEN),
        (mean(LOSS) <= 1, LAWS),
        (eq(mean(1), 1), [loss_in(0, 1)]),
        (eq(mean(LOSS / LOSS), 1), GIVEN),
        (absolute(mean(STANDARD.gap)) <= 0, GIVEN),
    ],
)
def test_a_false_step_shows_its_open_goal(conclusion, given):
    with pytest.raises(Unproved, match=r"open: .*\n *only on the"):
        by_one_step(conclusion, given)


def test_a_fact_is_not_generalised_over_a_variable_that_is_assumed():
    x = real("x")

    def proof(P):
        with P.assuming(1 <= x):
            large = P.show(1 <= x**2)
        P.show(1 <= mean(LOSS) ** 2, by=large(x=mean(LOSS)))

    with pytest.raises(Unproved, match=r"needs 1 <= E\(loss"):
        theorem("t", 1 <= mean(LOSS) ** 2, GIVEN)(proof)


def test_a_named_assumption_makes_the_verdict_conditional():
    proved = theorem("t", 2 * mean(LOSS) <= 1, GIVEN, {"accurate": 4 * mean(LOSS) <= 1})(lambda P: None)
    assert proved.verdict == "conditional"
    assert "assuming accurate" in proved.statement


def test_misused_lemmas_are_named():
    with pytest.raises(ValueError, match="library/hoeffding"):
        lemma("library/hoefding")
    with pytest.raises(ValueError, match="cannot be cited"):
        lemma("samplewise/eq-51")
    with pytest.raises(TypeError, match="has no variable tau; its variables are mu"):
        lemma("library/hoeffding")(tau=1)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("avg(E(loss(W, Z[i])^2), i) <= avg(E(loss(W, Z[i])), i)", ["setting standard"]),
        (r"\sum_{i=1}^n I(W; Z_i) \geq 0", ["setting standard"]),
        ("pairs(I(W; J[i], J[k]), i, k) >= 0", ["setting supersample"]),
        ("E(X + Y) = E(X) + E(Y)", ["random X, Y", "finite"]),
        ("log(1 + x) <= x", ["x > -1"]),
    ],
)
def test_a_theorem_in_text_is_the_claim_that_prove_reads(claim, given):
    proved = by_one_step(claim, given)
    assert (proved.verdict, proved.statement) == ("proved", statement(read_claim(claim, given)))


def test_steps_in_text_name_givens_cases_and_the_values_of_a_lemma():
    @theorem("t", "abs(E(R - r_S)) <= c", ["setting supersample", f"{FIRST_BOUND} <= c"])
    def proved(P):
        least = P.apply(lemma("samplewise/thm-A.1")(p="p", Q="Q", loss="loss"))
        chain = P.calc("abs(E(R - r_S))").le(FIRST_BOUND, by=least, cases="c <= 0")
        chain.le("c", by=P.given(f"{FIRST_BOUND} <= c"))

    assert proved.verdict == "proved"


def test_a_theorem_in_text_must_have_values_and_one_reading():
    with pytest.raises(Unproved, match="cannot show"):
        by_one_step("1/E(R) = 1/E(R)", ["setting standard"])
    with pytest.raises(Unreadable, match="the step, column 2"):
        theorem("t", "E(R) <= 1", "setting standard")(lambda P: P.show("E(R <= 1"))
    with pytest.raises(TypeError, match="all as text, or all as terms"):
        theorem("t", "E(R) <= 1", GIVEN)
    with pytest.raises(ValueError, match="for all values"):
        theorem("t", "n <= n^2", ["large(n)"])


def test_an_assumption_in_text_makes_the_verdict_conditional():
    proved = theorem("t", "2*E(R) <= 1", ["setting standard"], {"accurate": "4*E(R) <= 1"})(lambda P: None)
    assert proved.verdict == "conditional" and "assuming accurate: 4*E(R) <= 1" in proved.statement


def test_a_strict_claim_in_text_rests_on_finite_spaces_unless_it_says_so():
    def verdict(*given):
        return theorem("mine/strict", "I(X + 1; Y) + H(X) < I(X + 1; Y) + H(X) + 1", given)(
            lambda P: P.show(P.claim.conclusion)
        ).verdict

    assert (verdict("random X, Y"), verdict("random X, Y", "finite")) == ("conditional", "proved")
