"""One search: the refuter of learning problems on every core, and each candidate through the pipeline."""

import json
import re
from collections import Counter
from collections.abc import Callable, Sequence
from dataclasses import asdict, fields, replace
from functools import partial
from math import isfinite
from typing import Any, TypeAlias

from symbolic.refuters.problems import driver
from symbolic.refuters.problems.account import Account
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.parameters import NO_PARAMETERS, Choice
from symbolic.refuters.problems.restrictions import ANY, Restrictions
from symbolic.settling.explaining.formulas import printed
from symbolic.settling.outcome import Outcome
from symbolic.settling.problem_witnesses import choices_for, refutations, searched
from symbolic.settling.questions import Question
from symbolic.settling.reading import read
from symbolic.settling.runner import check_timeout, offered
from symbolic.settling.searches.result import Search
from symbolic.system import libraries
from symbolic.system.pool import Workers
from symbolic.system.text import counted

ID = "search/counterexample"
Sizes: TypeAlias = int | str | range | None


def sizes(value: Sizes, name: str) -> range:
    """A number, a `range`, or text such as `3`, `2..4`, `..4` and `2..`, which includes both ends."""
    if value is None:
        return ANY
    found = value if isinstance(value, range) else None
    if match := re.fullmatch(r"([0-9]{1,9})|([0-9]{0,9}) *\.\. *([0-9]{0,9})", str(value).strip()):
        found = range(int(match[1] or match[2] or 1), int(match[1] or match[3] or ANY[-1]) + 1)
    if not found or found.start < 1 or found.step != 1:
        raise ValueError(f"{name}: expected a size from 1, or a range such as 2..4, ..4 or 2.., and found {value!r}")
    return found


def asking(claim: str, given: object, integers: object, restrictions: Restrictions) -> Question:
    """Raises `ValueError` unless the givens and the integers are texts."""
    return replace(Question.of(ID, claim, given, integers), restrictions=restrictions)


def run(
    question: Question,
    timeout: float,
    seed: int = 0,
    jobs: int | None = None,
    progress: Callable[[Account], None] | None = None,
    scheduler: str | None = None,
    whole_plan: bool = False,
) -> Search:
    """Raises `ValueError` for bad input, before the search starts, and for a cluster that cannot be used."""
    check_timeout(timeout)
    if not isinstance(seed, int) or seed < 0:
        raise ValueError("the seed must be a whole number, 0 or more")
    workers, reading = Workers(jobs, scheduler), read(question)
    asked, restrictions = searched(reading)
    choices = choices_for(asked)
    libraries.expect(__name__)
    with workers:
        limits, confirm = driver.Limits(timeout, whole_plan), partial(confirmed, question, choices=choices)
        account = driver.run(asked.searched, restrictions, limits, confirm, workers, seed, progress, choices)
    tally = {
        "problems": account.problems,
        "undefined": account.undefined,
        "families": {name: asdict(tally) for name, tally in sorted(account.families.items())},
        "restrictions": _described(restrictions),
        "seed": seed,
    }
    done = min(account.tasks, account.planned)
    plan = {"finished": account.plan_finished, "tasks": account.planned, "done": done, "parts": account.plan}
    found = Search.of(account.witness or _unknown(Outcome(question.id, read_as=reading.read_as), account, choices))
    if found.witness and not (found.sides or found.outcome):
        found = replace(found, warnings=["the values of the sides were not computed within the limits"])
    seconds = round(account.seconds, 3)
    return replace(found, seconds=seconds, searched=tally, interrupted=account.interrupted, plan=plan)


def confirmed(
    question: Question, candidate: Candidate, seconds: float, choices: Sequence[Choice] = NO_PARAMETERS
) -> Outcome | None:
    """The refutation, if the kernel accepts the candidate or a simpler problem within these processor seconds."""
    found = offered(question, partial(refutations, data=candidate.problem, choice=choices[candidate.choice]), seconds)
    return found if found.certificate else None


def _described(restrictions: Restrictions) -> dict[str, Any]:
    """Those that restrict anything, as they are typed."""

    def shown(value: range | bool) -> str | bool:
        if isinstance(value, bool):
            return value
        return str(value[0]) if len(value) == 1 else f"{value[0]}..{value[-1] if value[-1] < ANY[-1] else ''}"

    values = ((field, getattr(restrictions, field.name)) for field in fields(restrictions))
    return {field.name: shown(value) for field, value in values if value != field.default}


def _unknown(found: Outcome, account: Account, choices: Sequence[Choice]) -> Outcome:
    closest = None
    if case := account.closest:
        sides = {"left": _finite(case.left), "right": _finite(case.right)}
        closest = {"problem": case.candidate.problem, "family": case.candidate.family} | sides
        if choice := choices[case.candidate.choice]:
            closest["parameters"] = {x.data: printed(value) for x, value in choice.items()}
    return replace(found, closest=closest, factor=_finite(account.factor), warnings=_warnings(account))


def _finite(number: float | None) -> float | None:
    return float(number) if number is not None and isfinite(number) else None


def _warnings(account: Account) -> list[str]:
    found = []
    if not account.problems:
        found.append("no problem was searched, so this says nothing about the claim")
    elif account.undefined >= account.problems:
        found.append("a side was undefined or infinite on every problem, so this says nothing about the claim")
    if account.too_weak and account.plan_finished:
        found.append("the claim also survived with its information terms set to 0: the search was too weak to test it")
    if account.unconfirmed:
        found.append(
            f"{counted(account.unconfirmed, 'problem')} broke the claim in floats, which the kernel did not confirm "
            "within the limits: the claim may well be false"
        )
    if account.unreached:
        lengths = ", ".join(map(str, account.unreached))
        found.append(f"a constant of the claim is too large for floats at n = {lengths}, so those were not searched")
    if account.giant:
        found.append(
            f"closed forms show the claim to fail on {json.dumps(account.giant)}, which is too large for the kernel: "
            "the claim is very likely false"
        )
    return found + [f"{counted(n, 'task')} gave no result: {why}" for why, n in Counter(account.failures).items()]
