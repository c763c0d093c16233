"""A learning problem as the witness of a claim: how one is sought, offered to the kernel, and described."""

import json
import re
from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import replace
from itertools import chain, cycle, islice, pairwise, takewhile
from typing import Any

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.printed import Printed
from symbolic.kernel.terms import Term, conjunction, conjuncts
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Checked, evaluator_at
from symbolic.language.printed import claim_printer
from symbolic.language.probability import loss_in, prior
from symbolic.language.writer import Document
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.questions import NOT_SEARCHED, Question, question_of
from symbolic.learning.values import Skipped
from symbolic.provers.steps.examples import decided
from symbolic.refuters.problems import exactly, parameters, small
from symbolic.refuters.problems.parameters import Choice
from symbolic.refuters.problems.plan import ordered_for, planned
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.shrinking import Data
from symbolic.refuters.problems.tasks import perform
from symbolic.refuters.problems.witness import QUICK_SECONDS, SHRINKING_SECONDS, simplest
from symbolic.settling.certifying import AtProblem, Certified
from symbolic.settling.explaining.formulas import printed
from symbolic.settling.reading import Reading
from symbolic.system.budget import Stuck, limited, remaining, tick

_SMALL_CHOICES, _IN_TURN = 30, 2
"""Of values for a claim's parameters: on the first small problem, and on each later one."""
_GIVEN_SECONDS = 0.3
_CHAIN = re.compile(r"\{\}(?: (?:[<>!]?=|[<>]) \{\})+")


def searched(reading: Reading) -> tuple[Question, Restrictions]:
    """What `search` looks for. Raises `ValueError` unless a problem and some numbers would be a counterexample."""
    if (question := question_of(reading.claim)) is None:
        raise ValueError(f"the claim: {NOT_SEARCHED}")
    return question, _class(question, reading.question.restrictions or Restrictions())


def choices_for(question: Question) -> tuple[Choice, ...]:
    """The values to try for its parameters. Raises `ValueError` if none meet the givens."""
    if not (found := parameters.choices(question.claim, question.parameters)):
        names = ", ".join(x.data for x in question.parameters)
        raise ValueError(f"the givens: no value of {names} was found that meets them; `prove` tells if there is none")
    return ordered_for(question.searched, found)


def _class(question: Question, asked: Restrictions) -> Restrictions:
    return replace(asked, interpolating=True) if question.interpolating else asked


def _at(question: Question, problems: Iterable[Data]) -> Iterator[AtProblem]:
    for data in problems:
        with suppress(Skipped):
            yield AtProblem("counterexample", witness=question.instance(problem_from(data)), problem=data)


def refutations(reading: Reading, data: Data, choice: Choice | None = None) -> Iterator[AtProblem]:
    """For `search`, from a problem that breaks the claim in floats."""
    return _simplest(*searched(reading), data, choice or {}, SHRINKING_SECONDS)


def _simplest(
    question: Question, restrictions: Restrictions, data: Data, choice: Choice, seconds: float
) -> Iterator[AtProblem]:
    """The parameters give way to plainer values at which the problem breaks the claim too."""
    plainer = takewhile(lambda other: other != choice, parameters.choices(question.claim, question.parameters, 12))
    for other in plainer:
        if exactly.breaks(question.at(other).searched, problem_from(data), QUICK_SECONDS / 10):
            yield from _at(question.at(other), simplest(question.at(other).searched, data, restrictions, seconds))
            break
    yield from _at(question.at(choice), simplest(question.at(choice).searched, data, restrictions, seconds))


def again(reading: Reading, document: Document) -> Iterator[AtProblem]:
    """From a stored refutation. The restrictions are no part of its claim, so its problem is held against them."""
    question, restrictions = searched(reading)
    if (data := _noted(document)) and exactly.meets(problem_from(data), restrictions):
        yield from _at(question, [data])


def among_small(question: Question, first: int, last: int) -> Iterator[AtProblem]:
    """Only here is a problem sought on which a side has no value, since the search in floats passes over those."""
    choices = [*map(question.at, parameters.choices(question.claim, question.parameters, _SMALL_CHOICES))]
    problems: Iterable[Data] = islice(small.problems(), first, last)
    if loss_in(0, 1) not in question.claim.given:
        problems = chain.from_iterable(map(small.stretched, problems))
    turns = cycle(choices)
    for place, data in enumerate(problems, first):
        for choice in islice(turns, min(len(choices), _IN_TURN if place else _SMALL_CHOICES)):
            tick()
            if any(_failing(question.claim, proof) for proof in _at(choice, [data])):
                plainest = (proof for each in choices[: choices.index(choice) + 1] for proof in _at(each, [data]))
                yield from filter(None, (_failing(question.claim, proof) for proof in plainest))


def _failing(claim: Claim, proof: AtProblem) -> AtProblem | None:
    """With the way in which the claim fails at the witness, if it does, and any proofs that its givens need there."""
    witness, steps = proof.witness or Instance(), list[Theorem]()
    with suppress(Rejected), metered():
        holds = evaluator_at(claim, witness).holds
        has_value = holds(conjunction(claim.domain))
        if has_value and holds(claim.conclusion):
            return None
        with suppress(Stuck), limited(_GIVEN_SECONDS):
            if decided(witness, conjunction(claim.hypotheses), steps):
                return replace(proof, method="counterexample" if has_value else "no-value", steps=steps)
    return None


def by_plan(question: Question) -> Iterator[AtProblem]:
    """The tasks of `search`, in this process and until time is up."""
    restrictions, tried = _class(question, Restrictions()), set[str]()
    try:
        plan = planned(question.searched, restrictions, choices=(choices := choices_for(question)))
    except ValueError as error:
        raise Stuck(str(error)) from None
    for task in chain(plan.tasks, plan.beyond()):
        tick()
        for found in perform(task).candidates:
            if found.key not in tried:
                tried.add(found.key)
                tick()
                seconds = min(SHRINKING_SECONDS, remaining() / 3)
                yield from _simplest(question, restrictions, found.problem, choices[found.choice], seconds)


def _noted(document: Document) -> Data | None:
    with suppress(KeyError, TypeError, ValueError):
        data: Data = json.loads(document["about"]["problem"])
        problem_from(data)
        return data
    return None


def _witnessed(certified: Certified) -> tuple[Question, Data] | None:
    """The problem that the certificate notes, if that is the witness which the kernel checked."""
    question, instance = question_of(certified.checked.claim), certified.checked.proof.witness
    if question is None or instance is None or not (data := _noted(json.loads(certified.text))):
        return None
    question = question.at({x: v for x in question.parameters if isinstance(v := instance.values[x], Term)})
    with suppress(Skipped):
        return (question, data) if question.instance(problem_from(data)) == instance else None
    return None


def witness(certified: Certified) -> Data | None:
    """The keys of a problem file, and then the claim's own variables."""
    if (found := _witnessed(certified)) is None:
        return None
    question, data = found
    own: dict[str, Any] = {x.data: printed(value) for x, value in question.values.items()}
    own |= {x.data: number for x, number in question.points.items()}
    own |= {
        x.data: [*map(str, problem_from(data).prior)] for x, role in question.roles.items() if role is prior is not x
    }
    return data | {name + " (variable)" * (name in data): value for name, value in own.items()}


def failure(certified: Certified, problem: Problem | None) -> dict[str, Any]:
    """The `sides` of the comparison that fails, and the `outcome` if they are random, as far as the engines reach.

    `problem` is the one that the claim is about, if any.
    """
    checked, question = certified.checked, Question(certified.checked.claim, {})
    if found := _witnessed(certified):
        question, problem = found[0], problem_from(found[1])
    instance = checked.claim.instance or checked.proof.witness
    with suppress(Skipped, Rejected):
        if problem and instance and (at := exactly.failure(question.relation, problem, checked.claim, instance)):
            sides = zip(_named_sides(checked, question, at.link), at.sides, strict=False)
            return {"sides": [named | value for named, value in sides], "outcome": at.outcome}
    return {}


def _named_sides(checked: Checked, question: Question, link: int) -> tuple[dict[str, str], ...]:
    links = _links(claim_printer(checked.claim).text(checked.claim.conclusion))
    return links[link] if len(links) == len(conjuncts(question.relation)) else ()


def _links(text: Printed) -> list[tuple[dict[str, str], ...]]:
    """For each conjunct, its sides with their labels."""
    if text.form in ("bracket", "{} almost surely") or set(text.form.split(" and ")) == {"{}"}:
        return [link for part in text.parts for link in _links(part)]
    if text.form == "{} = {}" and (text.parts[0].form, text.parts[1]) == ("Pr({})", "1"):
        return _links(text.parts[0].parts[0])
    if not _CHAIN.fullmatch(text.form):
        return [()]
    labels = ["left", *["middle"] * (len(text.parts) - 2), "right"]
    return list(pairwise({"side": side, "label": label} for side, label in zip(text.parts, labels, strict=True)))
