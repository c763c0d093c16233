import os
import signal
import time
from dataclasses import replace

import pytest

import symbolic
from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import num
from symbolic.kernel.verdicts import Proof
from symbolic.refuters import points as witnesses
from symbolic.settling import attempts as settle
from symbolic.settling import certifying, runner
from symbolic.settling.questions import Question
from symbolic.system.budget import Stuck


def stuck(*_):
    raise Stuck("nothing")


def test_the_public_function_gives_a_certificate_that_replays(tmp_path):
    found = symbolic.prove("n^2 >= n", given="n != 5", integers="n")
    assert isinstance(found, symbolic.Answer)
    (tmp_path / "a.json").write_text(found.certificate)
    (record,) = symbolic.verify(tmp_path)
    assert found.verdict == record["verdict"] == "proved"
    assert record["statement"] == "for all integer n\ngiven n != 5\nn^2 >= n"


@pytest.mark.parametrize("arguments", [{"claim": "x >"}, {"claim": 3}, {"claim": "1 > 0", "timeout": float("nan")}])
def test_the_public_function_raises_on_bad_input(arguments):
    with pytest.raises(ValueError):
        symbolic.prove(**arguments)


@pytest.mark.forks
@pytest.mark.parametrize(
    "fault",
    [
        lambda: 1 / 0,
        lambda: os.kill(os.getpid(), signal.SIGKILL),
        lambda: bytearray(2**40),
        lambda: sum(range(10**14)),
    ],
    ids=["exception", "kill", "memory", "hang"],
)
def test_a_fault_in_one_attempt_does_not_stop_the_others(monkeypatch, fault):
    monkeypatch.setattr(witnesses, "counterexample", lambda *_: fault())
    monkeypatch.setattr(runner, "_OVERRUN_SECONDS", 0.2)
    assert symbolic.prove("x^2 + 1 >= 2*x").verdict == "proved"


@pytest.mark.forks
def test_waiting_for_the_processor_takes_nothing_from_an_attempt(monkeypatch):
    solve = settle._solve
    monkeypatch.setattr(settle, "_solve", lambda *arguments: time.sleep(0.6) or solve(*arguments))
    found = symbolic.prove("x^2 >= 0", timeout=0.5)
    assert found.verdict == "proved" and found.seconds < 0.5


def test_givens_that_only_a_variable_e_could_meet_are_refused():
    with pytest.raises(ValueError, match="e_0"):
        symbolic.prove("x < 1", given=["x + e = 1", "x > 0"])
    assert symbolic.prove("x < 1", given=["x > 1", "x < 0", "y < pi"]).verdict == "vacuous"


@pytest.mark.forks
def test_a_search_that_never_gives_up_is_unknown(monkeypatch):
    monkeypatch.setattr(settle.Search, "attempts", lambda *_: [settle.Attempt("a sum", 1, lambda: sum(range(10**14)))])
    found = symbolic.prove("x^2 >= 0", timeout=0.2)
    assert (found.verdict, found.tried, found.certificate) == ("unknown", ["a sum (out of time)"], None)


@pytest.mark.forks
def test_a_false_counterexample_gives_no_verdict(monkeypatch):
    def forged(claim, _):
        return Proof("counterexample", [], Instance({claim.variables[0]: num(3)}))

    monkeypatch.setattr(witnesses, "counterexample", forged)
    monkeypatch.setattr(settle, "solve", stuck)
    found = symbolic.prove("x^2 >= 0")
    assert found.verdict == "unknown"
    assert "the kernel said" in found.tried[0]


@pytest.mark.forks
def test_a_certificate_of_another_claim_gives_no_verdict(monkeypatch):
    write = certifying.certificate
    monkeypatch.setattr(certifying, "certificate", lambda i, claim, *rest: write(i, replace(claim, given=()), *rest))
    assert symbolic.prove("x < x", given="x > 0").verdict == "unknown"


@pytest.mark.forks
def test_unknown_names_the_parts_that_stayed_open(monkeypatch):
    monkeypatch.setattr(settle.Search, "_counterexample", stuck)
    assert symbolic.prove("1/x > 2").open == ["that both sides have a value", "the relation"]
    assert symbolic.prove("1/x > 2", given="x > 0").open == ["the relation"]
    monkeypatch.setattr(witnesses, "example", stuck)
    assert symbolic.prove("1/x > 0", given="x > 0").open == ["that some point meets the givens"]


@pytest.mark.forks
def test_answers_keep_the_order_of_the_questions(monkeypatch):
    def slower_first(question, **_):
        time.sleep(0.2 * (question.id == "0"))
        return os._exit(1) if question.id == "1" else symbolic.Answer(question.id, "error")

    monkeypatch.setattr(runner, "answer", slower_first)
    arrived = {}
    found = runner.answers([Question(str(k)) for k in range(3)], 10, 2, arrived.__setitem__)
    assert [(a.id, a.verdict) for a in found] == [("0", "error"), ("1", "unknown"), ("2", "error")]
    assert {index: a.id for index, a in arrived.items()} == {0: "0", 1: "1", 2: "2"}
