"""The general theorems that ship: their verdicts, their exact statements, and that their constants matter."""

from dataclasses import replace
from functools import cache

import pytest
from flint import fmpq

from symbolic.kernel.documents import parse
from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.kernel.terms import conjuncts
from symbolic.language.writer import certificate, dumps
from symbolic.provers.steps.statements import counterexample
from symbolic.system.budget import Stuck
from tests.theorems.pinned import PINNED, statements

VERIFIER = Verifier()
UNCONDITIONAL = [
    *(f"samplewise/{slug}" for slug in ["lemma-2", "xu-raginsky", "eq-1", "eq-2", "eq-16", "eq-17", "eq-18"]),
    *(f"samplewise/{slug}" for slug in ["thm-A.1", "thm-V.1", "cor-1", "cor-1/monotone", "thm-A.2", "thm-A.3"]),
    *(f"samplewise/{slug}" for slug in ["remark-2", "remark-3", "higher-moments", "markov", "markov/pac-bayes"]),
    *(f"samplewise/thm-{number}/sharper" for number in ["V.1", "A.2", "A.3"]),
    *(f"subset/{slug}" for slug in ["lemma-1", "prop-1", "prop-2", "prop-3", "prop-4", "eq-11/repaired", "prop-5"]),
    "subset/remark-3",
]


@cache
def checked(id_):
    return VERIFIER.file(shipped_path(id_))


@pytest.mark.parametrize("id_", UNCONDITIONAL)
def test_it_is_proved_in_general_with_no_assumption(id_):
    assert (checked(id_).verdict, checked(id_).claim.scope, checked(id_).claim.assumes) == ("proved", "general", {})


def test_each_statement_is_the_pinned_one():
    """After a change that is meant, read the difference that `python -m tests.theorems.pinned` makes."""
    assert statements().splitlines() == PINNED.read_text("utf-8").splitlines()


def refutes(claim, instance):
    try:
        built = counterexample(claim, instance)
    except Stuck:
        return False
    return VERIFIER.document(parse(dumps(certificate("falsified", built.claim, built.proof)))).verdict == "refuted"


@pytest.mark.parametrize("id_", UNCONDITIONAL)
def test_a_smaller_constant_is_refuted_at_the_instance_that_it_carries(id_):
    claim, instance = checked(id_).claim, checked(id_).proof.witness
    for part in conjuncts(claim.conclusion):
        left, right = part.args
        smaller = (replace(claim, conclusion=left <= fmpq(1, k) * right) for k in (2, 8, 64, 1000))
        assert any(refutes(falsified, instance) for falsified in smaller)
