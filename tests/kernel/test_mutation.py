"""Damages a share of the shipped certificates. A mutant is rejected, or else its verdict is right for its claim."""

import copy
import json
import random
import re
from contextlib import suppress

import pytest

from symbolic.kernel import replay
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.kernel.types import REAL
from symbolic.settling.replaying import find
from tests.kernel.oracle import NoValue, OutOfReach, evaluate, random_number
from tests.kernel.test_replay import ACCEPTED

MAX_BYTES, MAX_WORK, MUTANTS = 30_000, 150_000, 8
"""A certificate that is longer, or needs more work, is too slow to replay many times."""
PATHS = [path for path in find([SHIPPED])[0] if path.stat().st_size <= MAX_BYTES]
PATHS = sorted(random.Random(0).sample(PATHS, 60))
VERIFIER = Verifier()
NUMBER, RELATION = r"(?<= )-?\d+(?=[ )/])|^-?\d+", r"(?<=\()(?:<=|>=|!=|<|>|=)(?= )"


def places(node):
    for key in node if isinstance(node, dict) else range(len(node)) if isinstance(node, list) else ():
        yield node, key
        yield from places(node[key])


def rewrite(rng, part, pattern, new):
    texts = [(node, key) for node, key in places(part) if isinstance(node[key], str)]
    found = [(node, key, match) for node, key in texts for match in re.finditer(pattern, node[key])]
    if found:
        node, key, match = rng.choice(found)
        node[key] = node[key][: match.start()] + new(match[0]) + node[key][match.end() :]


def mutate(rng, data):
    claim, proof = data["claim"], data["proof"]
    part, kind = rng.choice([claim, proof]), rng.randrange(8)
    if kind < 2:
        rewrite(rng, part, NUMBER, lambda text: str(int(text) + rng.choice([-1, 1, 100])))
    elif kind < 4:
        rewrite(rng, part, RELATION, lambda _: rng.choice(["<", "<=", "=", ">", ">=", "!="]))
    elif kind == 4 and claim.get(key := rng.choice(["given", "given", "integers"])):
        claim[key].pop(rng.randrange(len(claim[key])))
    elif kind == 5 and proof.get("steps"):
        proof["steps"].pop(rng.randrange(len(proof["steps"])))
    elif kind == 6 and (citations := [step["cited"] for step in proof.get("steps", []) if "cited" in step]):
        rng.choice(citations).update(rng.choice([*citations, {"hash": "0" * 64}, {"id": data["id"]}]))
    elif kind == 7:
        node, key = rng.choice(list(places(part)))
        node[key] = rng.choice([None, True, -1, 0, 1, 10**17, "", "x", "(true)", [], [[]], {}, {"rule": []}])
    else:
        proof["method"] = rng.choice(["derivation", "counterexample", "no-value", "contradiction"])


def outcome(claim, point):
    """The verdict that this one point supports."""
    try:
        whole = all(evaluate(part, point) for part in claim.hypotheses[: len(claim.integers)])
        if not (whole and all(evaluate(formula, point) for formula in claim.formulas[:-1])):
            return "vacuous"
    except NoValue:
        return "vacuous"
    try:
        return "proved" if evaluate(claim.conclusion, point) else "refuted"
    except NoValue:
        return "undefined"


def check_with_oracle(rng, checked):
    claim, witness = checked.claim, checked.proof.witness
    if claim.scope != "scalar" or claim.large is not None or any(v.type != REAL for v in claim.variables):
        raise OutOfReach
    verdict = checked.verdict.replace("conditional", "proved")
    start = {v: evaluate(value, {}) for v, value in witness.values.items()} if witness else {}
    if verdict != "vacuous" and len(start) == len(claim.variables):
        assert outcome(claim, start) == verdict, checked.statement
    for _ in range(30 if verdict in ("proved", "vacuous") else 0):
        point = {v: start[v] if v in start and rng.random() < 0.5 else random_number(rng) for v in claim.variables}
        assert outcome(claim, point) in (verdict, "vacuous"), (checked.statement, point)


@pytest.mark.parametrize("path", PATHS, ids=lambda path: path.relative_to(SHIPPED).as_posix())
def test_a_mutant_is_rejected_or_right(monkeypatch, path):
    data = json.loads(path.read_text(encoding="utf-8"))
    for step in data["proof"].get("steps", []):
        if "cited" in step:
            VERIFIER.cited(step["cited"]["id"], step["cited"]["hash"])
    monkeypatch.setattr(replay, "metered", lambda: metered(MAX_WORK))
    try:
        original = VERIFIER.document(data)
    except Rejected as error:
        if "limit on work" not in str(error):
            raise
        pytest.skip("too slow to mutate")
    try_mutants(data, original, MUTANTS)


@pytest.mark.parametrize("data", [data for data, _ in ACCEPTED])
def test_mutants_of_every_kind_of_verdict(data):
    try_mutants(data, VERIFIER.document(data), 300)


def try_mutants(data, original, count):
    rng, rejected = random.Random(data["id"]), 0
    with suppress(OutOfReach):
        check_with_oracle(rng, original)
    for _ in range(count):
        mutant = copy.deepcopy({key: data[key] for key in ("format", "id", "claim", "proof")})
        mutate(rng, mutant)
        try:
            checked = VERIFIER.document(mutant)
        except Rejected:
            rejected += 1
            continue
        if checked.claim == original.claim:
            assert checked.verdict == original.verdict or {checked.verdict, original.verdict} == {
                "refuted",
                "undefined",
            }
        else:
            assert checked.hash != original.hash and checked.statement != original.statement
        with suppress(OutOfReach):
            check_with_oracle(rng, checked)
    assert rejected
