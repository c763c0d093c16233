"""`prove --file` on a cluster. Of a worker's answer only the certificate's text counts, and it is replayed here."""

from collections.abc import Generator, Sequence
from dataclasses import replace
from functools import partial

from symbolic.settling import runner
from symbolic.settling.answer import DEFAULT_TIMEOUT, Answer
from symbolic.settling.questions import Question
from symbolic.system import children, libraries
from symbolic.system.pool import Workers
from symbolic.system.scheduler import in_order
from symbolic.system.text import plain, shortened


def answers(
    questions: Sequence[Question],
    timeout: float,
    scheduler: str,
    jobs: int | None = None,
    arrived: runner.Arrived | None = None,
) -> Generator[Answer, None, None]:
    """In the order of the questions. Close this to cancel the rest."""
    return in_order(runner.announced(_as_finished(questions, timeout, scheduler, jobs), arrived))


def _as_finished(
    questions: Sequence[Question], timeout: float, scheduler: str, jobs: int | None
) -> Generator[tuple[int, Answer], None, None]:
    libraries.expect(runner.PROVERS)
    with Workers(jobs, scheduler) as workers:
        for index, offer in workers.as_finished(partial(_offer, timeout=timeout), questions):
            if isinstance(offer, Exception):
                raise offer
            yield index, _checked(questions[index], offer, timeout)


def _offer(question: Question, timeout: float) -> Answer:
    return runner.answer(question, timeout, children.DEFAULT_MEMORY)


def _checked(question: Question, offer: object, timeout: float) -> Answer:
    if question.problem:
        return runner.answer(question, timeout)
    if not isinstance(offer, Answer):
        offer = Answer(question.id, tried=["a worker (it sent no answer)"])
    text = offer.certificate if isinstance(offer.certificate, str) else None
    found = Answer(question.id, seconds=offer.seconds)
    try:
        replay = partial(runner.check, question, text)
        with children.Child(replay, max(timeout, DEFAULT_TIMEOUT), runner.MEMORY) as child:
            for progress in child.messages():
                found = replace(found, **progress.fields)
    except Exception as error:
        if found.verdict == "unknown":
            step = "reading the claim" if found.read_as is None else "a worker's certificate"
            return replace(found, tried=[f"{step} ({shortened(plain(str(error)), 160) or type(error).__name__})"])
    if found.verdict == "unknown":
        tried = offer.tried if offer.verdict == "unknown" else ["a worker (it sent no certificate)"]
        return replace(found, tried=tried, open=offer.open)
    return runner.placed(found, question)
