import re
from functools import cache
from pathlib import Path
from types import SimpleNamespace

import pytest

from symbolic.report.headlines import headlines
from symbolic.report.ledger import BadLedger, Item, Standing, coverage, read
from symbolic.settling.replaying import Result
from tests.report.shipped import unreplayed


def standing(kind, scope, verdict, own=True):
    checked = SimpleNamespace(verdict=verdict, claim=SimpleNamespace(scope=scope)) if scope else None
    item = Item("p/a", "A", "a", kind, "why", *(["p/a"] if own else ["", ["p/a"]]))
    return Standing(item, {"p/a": Result(Path(), checked)})


@pytest.mark.parametrize(
    ("kind", "scope", "verdict", "status"),
    [
        ("general", "general", "proved", "proved"),
        ("general", "general", "refuted", "refuted"),
        ("general", "instance", "refuted", "refuted"),
        ("general", "instance", "proved", "not checked"),
        ("general", "scalar", "proved", "not checked"),
        ("general", "scalar", "refuted", "not checked"),
        ("scalar", "scalar", "conditional", "conditional"),
        ("scalar", "instance", "proved", "not checked"),
        ("scalar", None, "invalid", "not checked"),
        ("example", "instance", "proved", "proved"),
        ("example", "instance", "refuted", "not checked"),
        ("definition", "scalar", "proved", "a definition"),
    ],
)
def test_only_a_certificate_of_the_item_settles_it(kind, scope, verdict, status):
    found = standing(kind, scope, verdict)
    assert found.status == status
    assert found.related == ({} if status == verdict else {"p/a": verdict})
    assert standing(kind, scope, verdict, own=False).status in ("not checked", "a definition")


def test_coverage_counts_each_item_once():
    cases = [("scalar", "scalar", "proved"), ("general", "scalar", "proved"), ("general", None, "invalid")]
    text = coverage([standing(*case) for case in cases])
    assert "1 of 3 settled in this run, 0 definitions, 2 not checked (1 of" in text


@pytest.mark.parametrize("content", ["[[item", "", "[[item]]\nid = 'a'"])
def test_a_damaged_ledger_is_named(tmp_path, content):
    (tmp_path / "ledger.toml").write_text(content)
    with pytest.raises(BadLedger, match=r"ledger\.toml"):
        read(tmp_path / "ledger.toml")


@pytest.mark.parametrize(
    ("statement", "steps", "proof"),
    [
        ("proved", ["proved", "proved"], "holds"),
        ("proved", ["proved", "conditional"], "conditional"),
        ("proved", ["proved", "refuted", None], "fails"),
        ("refuted", ["proved"], "fails"),
        ("proved", ["proved", None], "not checked"),
        (None, ["proved"], "not checked"),
        ("proved", [], None),
    ],
)
def test_the_printed_proof_has_a_verdict_of_its_own(statement, steps, proof):
    verdicts = {"p/a": statement} | {f"p/{k}": verdict for k, verdict in enumerate(steps)}
    items = {id_: Item(id_, "", "", "general", "why", id_, (), [*verdicts][1:]) for id_ in verdicts}
    claim = SimpleNamespace(scope="general")
    results = {id_: Result(Path(), SimpleNamespace(verdict=v, claim=claim)) for id_, v in verdicts.items() if v}
    assert Standing(items["p/a"], results, items).proof == proof


@cache
def standings():
    items = {item.id: item for item in read()}
    return {id_: Standing(item, unreplayed(), items) for id_, item in items.items()}


@pytest.mark.parametrize(
    ("id_", "word", "status", "only"),
    [
        ("samplewise/thm-III.1", "gap in a proof", "conditional", "for n >= 2, with another loss"),
        ("samplewise/cor-1", "missing edge condition", "proved", "for m >= 2"),
        ("samplewise/sec-IV/eq-21-limit", "false under named assumptions", "false under named assumptions", ""),
        ("subset/eq-11", "false statement", "refuted", ""),
        ("subset/eq-39", "refuted in closed form", "refuted in closed form", ""),
        ("subset/cor-2", "open question", "not checked", ""),
        ("subset/prop-6", "conditional", "conditional", "for rounded iterates"),
        ("subset/remark-4", "minor slip", "conditional", "for rounded iterates, with the sum up to t - 1"),
    ],
)
def test_a_result_has_one_line(id_, word, status, only):
    (line,) = (line for line in headlines([*standings().values()]) if id_ in line.items)
    assert (line.word, line.standing.status, line.standing.only) == (word, status, only)


def test_no_theorem_is_called_refuted_and_no_proof_fails_on_a_closed_form():
    refuted = [s.item.name for s in standings().values() if s.status == "refuted"]
    assert refuted == [
        "Theorem III.1(d), for the printed loss",
        "after (14)",
        "(51)",
        "(11)",
        "before (24)",
        "before (26)",
    ]
    assert standings()["subset/eq-40"].proof == "not checked"


def test_a_name_says_when_its_certificate_is_about_less_than_the_result():
    for id_, result in unreplayed().items():
        claim, name = result.checked.claim, result.labels["name"]
        if {"gaussian-step", "gaussian-kl"} & claim.assumes.keys():
            assert "rounded iterates" in name
            assert all("rounded iterates" in s.only for s in standings().values() if s.item.certificate == id_)
        if result.verdict == "refuted":
            assert not re.fullmatch(r"(Theorem|Lemma|Proposition|Corollary|Remark) [^ ,]+", name)
            assert ("closed forms" in name) == ("erfc" in result.checked.statement)
