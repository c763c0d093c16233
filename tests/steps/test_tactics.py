import re
import runpy
import sys
from pathlib import Path

import pytest

import symbolic
from symbolic import tactics
from symbolic.tactics import (
    LAWS,
    STANDARD,
    Unproved,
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
EXAMPLE, MANUAL = ROOT / "examples/own_bound.py", (ROOT / "docs/tactics.md").read_text("utf-8")
S, W, mean = STANDARD.S, STANDARD.W, STANDARD.E
GIVEN, LOSS = [*LAWS, loss_in(0, 1)], loss(W, S(i))


def by_one_step(conclusion, given=GIVEN, **options):
    return theorem("t", conclusion, given)(lambda P: P.show(conclusion, **options))


def test_the_tutorial_writes_certificates_that_verify(tmp_path, monkeypatch):
    monkeypatch.setattr(sys, "argv", ["own_bound.py", str(tmp_path)])
    runpy.run_path(str(EXAMPLE), run_name="__main__")
    records = symbolic.verify(tmp_path)
    assert [(r["verdict"], r["scope"], r["assumes"]) for r in records] == [("proved", "general", [])] * 2
    assert records[0]["statement"].endswith(
        "abs(E(R(p, loss, W) - r(loss, S, W))) <= sum(sqrt(I(W; S[i])/2), i in N)/n"
    )


def test_the_manual_quotes_the_tutorial_and_its_failure_and_names_everything_public(tmp_path):
    source = EXAMPLE.read_text("utf-8")
    assert [block in source for block in re.findall(r"```python\n(.*?)```", MANUAL, re.S)] == [True] * 3
    (tmp_path / "broken.py").write_text(source.replace(", by=one_example", ""))
    with pytest.raises(Unproved) as failure:
        runpy.run_path(str(tmp_path / "broken.py"))
    assert str(failure.value) in MANUAL
    assert [name for name in tactics.__all__ if not re.search(rf"`[^`\n]*\b{name}\b", MANUAL)] == []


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
