"""What a release shipped stays citable, and a result that is restated still gives the released statement."""

import re
from contextlib import suppress
from dataclasses import replace
from functools import cache
from pathlib import Path

import pytest

import symbolic
from symbolic.kernel.certificate import claim_hash, read_claim
from symbolic.kernel.documents import load
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected
from symbolic.kernel.replay import Verifier, shipped_path, superseded_path
from symbolic.kernel.statements import statement
from symbolic.kernel.terms import eq, subterms, var
from symbolic.language.probability import STANDARD
from symbolic.provers.steps.abbreviations import closed, for_proofs, opened, restated, shipped_definitions
from symbolic.provers.steps.foundations import argument_for, promised
from symbolic.provers.steps.lemmas import Lemma
from symbolic.settling.replaying import SUPERSEDED, shipped_ids
from symbolic.theorems.library.supersample import same_gap

RELEASED = Path(__file__).parents[1] / "released"
OLD = sorted(SUPERSEDED.rglob("*.json"))
VERIFIER = Verifier()


def id_of(path):
    return path.parent.relative_to(SUPERSEDED).as_posix()


@cache
def claim_in(path):
    return read_claim(load(path)["claim"])[0]


def test_every_released_claim_is_found_by_its_id_and_hash():
    released = {tuple(line.split()) for line in (RELEASED / "claims.txt").read_text().splitlines()}
    paths = {(id_, hash_): superseded_path(id_, hash_) or shipped_path(id_) for id_, hash_ in released}
    assert {(id_, claim_hash(load(path)["claim"])) for (id_, _), path in paths.items()} == released
    assert set(OLD) < set(paths.values())
    assert not [path for path in OLD if id_of(path).startswith("library/")]


def test_a_released_definition_never_changes():
    """A new definition adds a line to the file, with the hash of its parameters and body."""
    pinned = dict(line.split() for line in (RELEASED / "definitions.txt").read_text().splitlines())
    assert {name: claim_hash([d["parameters"], d["body"]]) for name, d in shipped_definitions().items()} == pinned


def test_a_superseded_certificate_is_listed_only_if_it_is_named():
    assert not [id_ for id_ in shipped_ids() if "superseded" in id_]
    records = symbolic.verify(SUPERSEDED / "samplewise/lemma-2")
    assert [record["verdict"] for record in records] == ["proved"]


def test_a_users_certificate_that_cites_a_restated_result_replays():
    data = load(RELEASED / "0.1.0/restated/cites-theorem-A.1.json")
    cited = next(s["cited"] for s in data["proof"]["steps"] if s.get("cited", {}).get("id") == "samplewise/thm-A.1")
    assert claim_hash(load(shipped_path(cited["id"]))["claim"]) != cited["hash"]
    assert VERIFIER.document(data).verdict == "proved"
    cited["hash"] = cited["hash"][:16] + "0" * 48
    with pytest.raises(Rejected, match="its claim is not the one that was cited"):
        VERIFIER.document(data)


def cited_form(claim):
    return promised("test", "", replace(claim, instance=None))


def derivation(source, target):
    """Most pairs differ only by definitions. One has its quantifiers in another order, and some change the setting."""
    with suppress(Rejected):
        return restated(cited_form(source), source, target)
    P, parts = argument_for(target), set(subterms([target.conclusion]))
    moves = STANDARD.weight in parts
    middle = opened(source if moves else replace(source, conclusion=target.conclusion))
    lemma = Lemma(for_proofs(cited_form(source), source, middle), [x.data for x in source.variables])
    known = P.apply(lemma(**{x.data: x for x in source.variables}))
    if moves:
        P.show(target.conclusion, by=[same_gap(P, 2 if STANDARD.E(STANDARD.gap**2) in parts else 1), known])
    return P.finish()


@cache
def same_tables(new, old, sizes):
    evaluator = Evaluator(dict(sizes))
    for x, table in new:
        evaluator.assign(x, table)
    for x, table in old:
        evaluator.assign(var(f"old_{x.data}", x.type), table)
    return all(evaluator.holds(eq(x, var(f"old_{x.data}", x.type))) for x, _ in old)


@pytest.mark.parametrize("path", OLD, ids=id_of)
def test_the_new_statement_gives_the_released_one(path):
    """The kernel's rules make every step. A refutation carries over if the released claim gives the new one."""
    current = shipped_path(id_of(path))
    old, new, method = claim_in(path), claim_in(current), load(path)["proof"]["method"]
    assert (load(current)["proof"]["method"], new.assumes.keys(), new.total) == (method, old.assumes.keys(), True)
    source, target = (new, old) if method == "derivation" else (old, new)
    result = closed(derivation(source, target), target)
    assert not result.hypotheses and result.conclusion is cited_form(target).conclusion
    assert new.scope == old.scope
    if old.instance:
        assert new.instance.sizes == old.instance.sizes
        tables = (new.instance.values, old.instance.values, old.instance.sizes)
        assert same_tables(*(tuple(mapping.items()) for mapping in tables))


def test_a_statement_that_assumes_more_does_not_give_the_released_one():
    (path,) = (SUPERSEDED / "subset/prop-6").glob("*.json")
    old, new = claim_in(path), claim_in(shipped_path("subset/prop-6"))
    with pytest.raises(Rejected, match="does not follow"):
        restated(cited_form(new), new, replace(old, given=old.given[:-1]))


def test_the_papers_statements_are_short_and_name_the_parts_of_pairs():
    ids = [id_ for id_ in shipped_ids() if not id_.startswith("library/")]
    printed = {id_: statement(claim_in(shipped_path(id_))) for id_ in ids}
    results = [id_ for id_ in ids if re.search("/(lemma|thm|prop|cor)-", id_)]
    assert len(results) > 80
    assert [id_ for id_ in results if len(printed[id_]) > 1500] == []
    assert [id_ for id_ in ids if re.search(r"\b(fst|snd)\b", printed[id_])] == []
