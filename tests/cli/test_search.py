import json
from pathlib import Path

import pytest

import symbolic
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.settling.questions import Question
from symbolic.settling.searches import running

FALSE = "[gap] <= 0.5*[xu-raginsky]"
BRIEF = "--n", "..2", "--symbols", "2", "--hypotheses", "2", "--timeout", "0.001"


def test_a_refutation_replays_and_its_witness_reads_back(run):
    done = run("search", FALSE, "--out", "false.json", "--witness", "problem.json", "--json")
    (found,) = done.records
    assert (done.status, found["verdict"]) == (1, "refuted")
    (checked,) = run("verify", "false.json", "--json").records
    assert (checked["verdict"], checked["scope"], checked["statement"]) == ("refuted", "general", found["statement"])
    assert json.loads(Path("problem.json").read_text()) == found["witness"]
    values = run("bounds", "problem.json", "--only", "gap,xu-raginsky", "--json").records[0]["quantities"]
    assert values["gap"]["exact"] == found["sides"][0]["exact"]
    assert float(values["gap"]["lo"]) > float(values["xu-raginsky"]["hi"]) / 2


@pytest.mark.parametrize("flag", ["--out", "--witness"])
def test_a_file_of_the_user_is_replaced_only_by_force(run, flag):
    mine, small = '{"n": 1, "p": [1], "loss": [[0]], "learner": "erm"}', ("--n", "1", "--symbols", "2")
    Path("mine.json").write_text(mine)
    assert (run("search", FALSE, flag, "mine.json").status, Path("mine.json").read_text()) == (2, mine)
    assert run("search", FALSE, *small, flag, "mine.json", "--force").status == 1
    assert Path("mine.json").read_text() != mine
    assert run("search", FALSE, *small, flag, "mine.json").status == 1


def test_the_text_holds_the_problem_and_the_outcome(run):
    done = run("search", "R - r_S <= 1/4", "--n", "2", "--zero-one", "--deterministic", "--out", "false.json")
    assert done.status == 1
    statement = run("verify", "false.json", "--json").records[0]["statement"]
    assert done.out.split()[: len(statement.split()) + 1] == ["refuted:", *statement.split()]
    assert json.loads(done.out[done.out.index("{") : done.out.rindex("}") + 1])["n"] == 2
    assert "At the outcome W = 0, Z[1] = " in done.out


@pytest.mark.parametrize(
    "claim",
    [
        "abs([gap]) <= [samplewise/eq-19]",
        "abs([gap]) <= [total-variation]",
        "[gap] <= [ecmi-interpolating]",
        "[gap] <= [subset/eq-5/m=2]",
    ],
)
def test_true_bounds_are_not_refuted(claim):
    found = symbolic.search(claim, n="..2", symbols=range(2, 3), hypotheses=2, timeout=0.001)
    assert (found.verdict, found.certificate, found.survived) == ("unknown", None, True)
    assert found.searched["problems"] > found.searched["undefined"]
    assert 0 < found.factor <= 1 + 1e-6


def test_unknown_warns_of_a_weak_search_and_writes_nothing(run):
    done = run("search", "[gap] <= 1 + [mi]", *BRIEF, "--out", "false.json")
    assert done.status == 3
    assert "does not show that the claim holds" in done.out
    assert "The plan was finished: tables of every family in 2 sizes (n 1 to 2, symbols 2)" in done.out
    assert "closest case" in done.out
    assert "too weak" in done.err
    assert not Path("false.json").exists()


def test_an_interruption_keeps_the_closest_case():
    def interrupt(account):
        if account.closest:
            raise KeyboardInterrupt

    found = running.run(Question("a", "[gap] <= [xu-raginsky]", restrictions=Restrictions()), 60, progress=interrupt)
    assert (found.verdict, found.interrupted, found.survived) == ("unknown", True, False)
    gap = symbolic.bounds(found.closest["problem"], only="gap")["gap"]
    assert float(gap) == pytest.approx(found.closest["left"], abs=1e-4)


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["[gap] <= [xu-raginski]"], "column 10, at `[xu-raginski]`: no quantity"),
        (["[gap] <= I(W; Z[i])"], "column 17, at `i`"),
        (["[gap] <= I(W; n)"], "column 15, at `n`"),
        (["[gap] <= 2*[wasserstein]"], "column 12, at `[wasserstein]`: the kernel could not check"),
        (["[gap] <= [wasserstein]"], "linear program"),
        (["[gap] <= [maximal-leakage]"], "supremum"),
        (["[gap] <= [single-draw]"], "no formula"),
        (["[gap] <= I(W; Z[3])", "--n", "..2"], "allowed sizes"),
        ([FALSE, "--n", "4..2"], "--n: expected a size"),
        ([FALSE, "--symbols", "0"], "--symbols: expected a size"),
        ([FALSE, "--timeout", "nan"], "timeout"),
        ([FALSE, "--jobs", "0"], "jobs"),
        ([FALSE, "--seed=-1"], "seed"),
        ([FALSE, "--out", "."], "name a file"),
        ([FALSE, "--out", "a.json", "--witness", "a.json"], "named twice"),
    ],
)
def test_bad_input_is_refused_with_its_place_and_cause(run, arguments, message):
    done = run("search", *arguments)
    assert done.status == 2
    assert message in done.err


def test_the_witness_file_holds_the_problem_without_the_parameters(run):
    claim = "Pr(R - r_S >= eps) <= exp(-2*n*eps^2)"
    done = run("search", claim, "--given", "eps > 0", *BRIEF, "--witness", "problem.json", "--json")
    assert done.status == 1
    assert done.records[0]["witness"].keys() - json.loads(Path("problem.json").read_text()).keys() == {"eps"}
