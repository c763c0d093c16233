"""Assertions for your own test suite. docs/check.md is the manual. Only the names in `__all__` are public."""

import hashlib
import os
import re
from collections.abc import Sequence
from dataclasses import replace

from pytest_boundcert import folders
from symbolic.settling.answer import DEFAULT_TIMEOUT, Answer, Formula
from symbolic.settling.display import in_full
from symbolic.settling.questions import Question
from symbolic.system import kinds
from symbolic.system.outputs import Outputs

__all__ = ["assert_proved", "assert_refuted"]


def assert_proved(
    claim: Formula,
    given: Formula | Sequence[Formula] = (),
    integers: Formula | Sequence[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Answer:
    """As `symbolic.prove`, but any verdict other than `proved` raises `AssertionError`, with the counterexample."""
    __tracebackhide__ = True
    return _expect("proved", Question.from_python(claim, given, integers), timeout)


def assert_refuted(
    claim: Formula,
    given: Formula | Sequence[Formula] = (),
    integers: Formula | Sequence[Formula] = (),
    timeout: float = DEFAULT_TIMEOUT,
) -> Answer:
    """As `symbolic.prove`, but any verdict other than `refuted` raises `AssertionError`."""
    __tracebackhide__ = True
    return _expect("refuted", Question.from_python(claim, given, integers), timeout)


def _id(question: Question) -> str:
    """The test's name and a hash: the same on every run and every worker, and a plain file name."""
    test = os.environ.get("PYTEST_CURRENT_TEST", "").rpartition(" ")[0]
    name = re.sub(r"[^A-Za-z0-9_]+", "-", test.partition("[")[0].rpartition("::")[2]).strip("-")[:48]
    digest = hashlib.sha256(ascii((test, question.claim, question.given, question.integers)).encode())
    return f"{name or 'claim'}-{digest.hexdigest()[:12]}"


def _expect(verdict: str, question: Question, timeout: float) -> Answer:
    from symbolic.settling.runner import answer

    __tracebackhide__ = True
    found = answer(replace(question, id=_id(question)), timeout)
    if found.verdict == "error":
        raise ValueError(found.message)
    if found.certificate and folders and (folder := folders[-1]):
        Outputs(remedy=None).write({folder / f"{found.id}.json": found.certificate}, kinds.CERTIFICATE)
    if found.verdict != verdict:
        raise AssertionError(f"expected {verdict}, but the verdict is {found.verdict}\n{in_full(found)}")
    return found
