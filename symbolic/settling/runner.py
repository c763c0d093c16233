"""Runs the worker on one claim or on many, and holds it to the limits."""

from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from functools import partial

from symbolic.settling.answer import Answer
from symbolic.settling.questions import Question
from symbolic.system import children, clock, libraries
from symbolic.system.scheduler import in_order

Arrived = Callable[[int, Answer], None]
"""Is told of each answer as soon as it is there, with the index of its question."""
PROVERS = "symbolic.settling.worker:prepare"
"""For `libraries`. Only children load the provers, and the process that forks them."""
MAX_TIMEOUT = 86_400
MEMORY = 1600 * 2**20
"""For all the children together."""
_LEAST_MEMORY = 200 * 2**20
_LAST_SECONDS = 0.5
"""Past the timeout, to replay a proof that was found at the last moment."""
_OVERRUN_SECONDS = 1.5
"""Past its share, an attempt that does not give up is killed."""
_SOLVERS = ("highspy", "clarabel", "scipy.sparse", "scipy.linalg")
_MANY = 8
"""Of this many claims, several would otherwise load the solvers at the same time."""


def check_timeout(seconds: float) -> float:
    if not 0 < seconds <= MAX_TIMEOUT:
        raise ValueError(f"the timeout must be more than 0 and at most {MAX_TIMEOUT} seconds")
    return seconds


def check(question: Question, text: str | None, send: children.Send) -> None:
    """For a child: reads the claim, and replays a certificate from elsewhere. Raises `Rejected` unless that fits."""
    libraries.load(PROVERS)
    from symbolic.settling import worker

    worker.check(question, text, send)


def _work(question: Question, first: int, deadline: float, send: children.Send) -> None:
    libraries.load(PROVERS)
    from symbolic.settling.worker import work

    work(question, first, deadline, send)


def _searched(question: Question, deadline: float, memory: int) -> Answer:
    """If a child dies, another takes up the attempts after the one that was under way."""
    found, tried, first, end = Answer(question.id), [], 0, deadline + _LAST_SECONDS
    while found.verdict == "unknown" and (now := clock.now()) < deadline:
        attempt = None
        try:
            with children.Child(partial(_work, question, first, deadline), end - now, memory) as child:
                for progress in child.messages():
                    found = replace(found, **progress.fields)
                    tried += [progress.tried] if progress.tried else []
                    attempt = progress.attempt or attempt
                    if progress.until is not None:
                        child.limit = min(end, progress.until + _OVERRUN_SECONDS) - now
            break
        except Exception as error:
            cause = "out of time" if isinstance(error, children.OutOfTime) else str(error) or type(error).__name__
            tried.append(f"{attempt[1] if attempt else 'reading the claim'} ({cause})")
            if attempt is None:
                break
            first = attempt[0] + 1
    return replace(found, tried=list(dict.fromkeys(tried))) if found.verdict == "unknown" else replace(found, open=[])


def answer(question: Question, timeout: float, memory: int = MEMORY) -> Answer:
    start = clock.now()
    if question.problem:
        found = Answer(question.id, "error", message=question.problem)
    else:
        libraries.expect(PROVERS)
        found = _searched(question, start + check_timeout(timeout), memory)
    return replace(placed(found, question), seconds=round(clock.now() - start, 4))


def placed(found: Answer, question: Question) -> Answer:
    """With the file and the line in its message."""
    return replace(found, message=f"{question.place}: {found.message}") if found.message and question.place else found


def answers(
    questions: Sequence[Question], timeout: float, jobs: int | None = None, arrived: Arrived | None = None
) -> Generator[Answer, None, None]:
    """In the order of the questions. Close this to end the children early."""
    return in_order(announced(as_finished(questions, timeout, jobs), arrived))


def as_finished(
    questions: Sequence[Question], timeout: float, jobs: int | None = None
) -> Generator[tuple[int, Answer], None, None]:
    workers = min(jobs or children.cores(), len(questions), MEMORY // _LEAST_MEMORY)
    libraries.expect(PROVERS, *(_SOLVERS if len(questions) >= _MANY else ()))
    one = partial(answer, timeout=timeout, memory=MEMORY // workers)
    with closing(children.as_finished(one, questions, workers)) as outcomes:
        for index, found in outcomes:
            if isinstance(found, Exception):
                yield index, Answer(questions[index].id, tried=[f"a search ({found})"])
            else:
                yield index, found


def announced(
    finished: Generator[tuple[int, Answer], None, None], arrived: Arrived | None
) -> Generator[tuple[int, Answer], None, None]:
    with closing(finished):
        for index, found in finished:
            if arrived is not None:
                arrived(index, found)
            yield index, found
