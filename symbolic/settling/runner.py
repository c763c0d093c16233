"""Runs the pipeline on one claim or on many, here or on a cluster, and holds its children to the limits."""

from collections.abc import Callable, Generator, Iterator, Mapping, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from itertools import chain

from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import Document, dumps
from symbolic.settling.answer import DEFAULT_TIMEOUT, Answer
from symbolic.settling.certifying import Offer
from symbolic.settling.outcome import Outcome
from symbolic.settling.questions import Question
from symbolic.settling.reading import Reading, read
from symbolic.settling.reporting import Offers, report_offers
from symbolic.system import children, clock, libraries
from symbolic.system.budget import Stuck
from symbolic.system.cluster import WorkersError
from symbolic.system.pool import Workers
from symbolic.system.scheduler import in_order
from symbolic.system.text import plain, shortened

Arrived = Callable[[int, Outcome], None]
"""Is told of each outcome as soon as it is there, with the index of its question."""
Stored = Mapping[str, Sequence[Document]]
"""Certificates by the hash of their claim. None has been replayed."""
PROVERS = "symbolic.settling.worker:prepare"
"""For `libraries`. Only children load the provers, and the process that forks them."""
MAX_TIMEOUT = 86_400
REPLAY_SECONDS = 120.0
"""A short timeout limits the search for a proof, and must not lose one that is there."""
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


def offered(question: Question, offers: Offers, seconds: float) -> Outcome:
    """Reads the claim in a child, and has the kernel try these in place of a search. `tried` says why none served."""
    found = Outcome(question.id)
    try:
        with children.Child(partial(report_offers, question, offers), seconds, children.DEFAULT_MEMORY) as child:
            for progress in child.messages():
                found = replace(found, **progress.fields)
    except Exception as error:
        if found.verdict == "unknown" and not isinstance(error, Stuck):
            step = "reading the claim" if found.read_as is None else "a certificate"
            return replace(found, tried=[f"{step} ({shortened(plain(str(error)), 160) or type(error).__name__})"])
    return found


def replayed(question: Question, stored: Stored) -> Outcome | None:
    """From a stored certificate of exactly this claim, if one replays."""
    found = offered(question, partial(_among, stored), REPLAY_SECONDS) if stored else Outcome()
    return replace(found, replayed=True) if found.certificate else None


def _among(stored: Stored, reading: Reading) -> Iterator[Offer]:
    question, same = reading.question, [document for hash_ in reading.hashes for document in stored.get(hash_, ())]
    if question.restrictions is not None:
        from symbolic.settling.problem_witnesses import again

        for document in chain(same, _from_the_same_text(stored, reading)):
            yield from again(reading, document)
        return
    yield from map(dumps, same)
    if question.problem is not None and any(_typed(document) == question.claim for document in chain(*stored.values())):
        yield from map(Proof, ("derivation", "counterexample"))


def _typed(document: Document) -> object:
    """Release 0.1.0 noted the text of a claim about learning problems. Its claim for that text has another hash."""
    return about.get("typed") if isinstance(about := document.get("about"), dict) else None


def _from_the_same_text(stored: Stored, reading: Reading) -> Iterator[Document]:
    for document in chain(*stored.values()):
        with suppress(ValueError):
            if (
                isinstance(text := _typed(document), str)
                and read(replace(reading.question, claim=text)).claim == reading.claim
            ):
                yield document


def _work(question: Question, first: int, deadline: float, send: children.Send) -> None:
    libraries.load(PROVERS)
    from symbolic.settling.worker import work

    work(question, first, deadline, send)


def _searched(question: Question, deadline: float, memory: int) -> Outcome:
    """If a child dies, another takes up the attempts after the one that was under way."""
    found, tried, first, end = Outcome(question.id), [], 0, deadline + _LAST_SECONDS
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


def answer(question: Question, timeout: float, memory: int = MEMORY, stored: Stored | None = None) -> Answer:
    start, seconds = clock.now(), check_timeout(question.timeout or timeout)
    libraries.expect(PROVERS)
    if question.error:
        found = Outcome(question.id, "error", message=question.error)
    else:
        found = replayed(question, stored or {}) or _searched(question, clock.now() + seconds, memory)
    return _placed(found, question, round(clock.now() - start, 4))


def _placed(found: Outcome, question: Question, seconds: float) -> Answer:
    """With the file and the line in its message."""
    message = f"{question.place}: {found.message}" if found.message and question.place else found.message
    return replace(Answer.of(found), message=message, seconds=seconds)


def _from_worker(question: Question, offer: object, timeout: float) -> Answer:
    """Of what a cluster answers only the certificate's text counts, and it is replayed here."""
    if not isinstance(offer, Outcome):
        offer = Outcome(tried=["a worker (it sent no answer)"])
    texts = [offer.certificate] if isinstance(offer.certificate, str) else []
    found = offered(question, lambda _: texts, max(timeout, DEFAULT_TIMEOUT))
    if found.verdict == "unknown" and not found.tried:
        tried = offer.tried if offer.verdict == "unknown" else ["a worker (it sent no certificate)"]
        found = replace(found, tried=tried, open=offer.open, suffices=offer.suffices)
    return _placed(found, question, offer.seconds)


def as_finished(
    questions: Sequence[Question],
    timeout: float,
    jobs: int | None = None,
    scheduler: str | None = None,
    stored: Stored | None = None,
) -> Generator[tuple[int, Answer], None, None]:
    """Close this to end the children early."""
    memory = children.DEFAULT_MEMORY
    if scheduler is None:
        jobs = max(1, min(jobs or children.cores(), len(questions), MEMORY // _LEAST_MEMORY))
        memory = MEMORY // jobs
        libraries.expect(PROVERS, *(_SOLVERS if len(questions) >= _MANY else ()))
    with Workers(jobs, scheduler) as workers:
        for k, found in workers.as_finished(partial(answer, timeout=timeout, memory=memory, stored=stored), questions):
            if not isinstance(found, Exception):
                yield k, found if scheduler is None else _from_worker(questions[k], found, timeout)
            elif scheduler is None:
                yield k, Answer(questions[k].id, tried=[f"a search ({found})"])
            else:
                raise found if isinstance(found, WorkersError) else WorkersError(f"{questions[k].place}: {found}")


def answers(
    questions: Sequence[Question],
    timeout: float,
    jobs: int | None = None,
    arrived: Arrived | None = None,
    scheduler: str | None = None,
) -> Generator[Answer, None, None]:
    """In the order of the questions."""

    def announced() -> Generator[tuple[int, Answer], None, None]:
        with closing(as_finished(questions, timeout, jobs, scheduler)) as finished:
            for index, found in finished:
                if arrived is not None:
                    arrived(index, found)
                yield index, found

    return in_order(announced())
