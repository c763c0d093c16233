import re
import tomllib

import pytest

from symbolic.provers.entries import Entry
from symbolic.theorems import ledger
from symbolic.theorems.items import ITEMS, PAPERS, STATED_BY, STEPS
from symbolic.theorems.registry import all_entries

NUMBERING = {
    "samplewise": (64, {"Lemma": "1 2", "Theorem": "III.1 V.1 A.1 A.2 A.3", "Corollary": "1", "Remark": "1 2 3"}),
    "subset": (45, {"Lemma": "1", "Proposition": "1 2 3 4 5 6 7", "Corollary": "1 2", "Remark": "1 2 3 4"}),
}
STEMS = {"Lemma": "lemma", "Theorem": "thm", "Corollary": "cor", "Remark": "remark", "Proposition": "prop"}


def items(entries):
    return {item["id"]: item for item in tomllib.loads(ledger.text(entries))["item"]}


@pytest.mark.parametrize("paper", NUMBERING)
def test_every_number_of_the_paper_is_there_once(paper):
    last, results = NUMBERING[paper]
    expected = [(f"eq-{k}", f"({k})") for k in range(1, last + 1)]
    expected += [(f"{STEMS[kind]}-{k}", f"{kind} {k}") for kind, numbers in results.items() for k in numbers.split()]
    numbered = re.compile(rf"(eq|{'|'.join(STEMS.values())})-[A-Z.0-9]+")
    found = [(item.slug, item.name) for item in PAPERS[paper] if numbered.fullmatch(item.slug)]
    assert sorted(found) == sorted(expected)


def test_every_claim_has_a_reason_and_an_id_of_its_own():
    assert len(ITEMS) == sum(map(len, PAPERS.values()))
    assert all(bool(item.reason) == (item.kind != "definition") for item in ITEMS.values())


def test_a_step_is_related_and_never_the_certificate():
    ids = {"subset/eq-34": "", "subset/eq-34/algebra": "", "subset/other": "subset/prop-3"}
    found = items([Entry(id_, "", "", None, of) for id_, of in ids.items()])
    assert found["subset/eq-34"]["certificate"] == "subset/eq-34"
    assert found["subset/eq-34"]["related"] == ["subset/eq-34/algebra"]
    assert found["subset/prop-6"]["related"] == ["subset/eq-34", "subset/eq-34/algebra"]
    assert found["subset/prop-3"]["related"] == ["subset/other"]
    assert "related" not in found["subset/eq-3"]
    assert [id_ for id_, item in found.items() if "certificate" in item] == ["subset/eq-34"]


def test_a_run_of_equations_is_attached_to_each():
    found = items([Entry("samplewise/eq-13-15/n2", "", "", None)])
    assert [id_ for id_, item in found.items() if "related" in item] == [f"samplewise/eq-{k}" for k in (13, 14, 15)]


def test_every_claim_about_the_papers_is_in_the_ledger():
    entries = all_entries()
    listed = {id_ for item in items(entries).values() for id_ in [item.get("certificate"), *item.get("related", [])]}
    assert {entry.id for entry in entries if not entry.id.startswith("library/")} - listed == set()


def test_every_item_has_a_certificate_or_a_reason_of_its_own():
    found = items(all_entries())
    open_items = [item for item in found.values() if item["kind"] != "definition" and "certificate" not in item]
    assert [item["id"] for item in open_items if item["reason"].startswith("no certificate")] == []
    assert {*STATED_BY, *STEPS, *(step for steps in STEPS.values() for step in steps)} <= found.keys()
    assert all(found[id_]["certificate"] == other for id_, other in STATED_BY.items())
