"""Claims about numbers and information: replayed if the folder has them, and otherwise given to the provers."""

from collections.abc import Generator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial

from symbolic.checking.entries import Entry, Finding
from symbolic.checking.folder import Stored
from symbolic.kernel.limits import Rejected
from symbolic.language.syntax import read_claim
from symbolic.language.writer import dumps
from symbolic.settling import runner
from symbolic.settling.answer import DEFAULT_TIMEOUT, Answer
from symbolic.settling.questions import Question
from symbolic.settling.saving import hash_of
from symbolic.system import children, libraries

REPLAY_SECONDS = 120.0
"""A short `--timeout` limits the search for a proof, and must not lose one that is there."""
_DETAILS = ("message", "witness", "sides", "threshold", "tried", "open")


def settle(entries: Sequence[Entry], stored: Stored, jobs: int) -> Generator[tuple[Entry, Finding], None, None]:
    """As they finish."""
    libraries.expect(runner.PROVERS)
    replayed = set[int]()
    with closing(children.as_finished(partial(_replayed, stored), entries if stored else [], jobs)) as replays:
        for index, found in replays:
            if isinstance(found, Answer) and found.certificate:
                replayed.add(index)
                yield entries[index], replace(_finding(found), replayed=True)
    left: dict[float, list[Entry]] = {}
    for index, entry in enumerate(entries):
        if index not in replayed:
            left.setdefault(entry.timeout or DEFAULT_TIMEOUT, []).append(entry)
    for timeout, group in left.items():
        with closing(runner.as_finished([*map(_question, group)], timeout, jobs)) as answers:
            for index, answer in answers:
                yield group[index], _finding(answer)


def _question(entry: Entry) -> Question:
    return Question(entry.id, entry.claim, entry.given, entry.integers)


def _finding(found: Answer) -> Finding:
    details = {key: value for key, value in found.record().items() if key in _DETAILS}
    return Finding(found.verdict, found.read_as, details, found.certificate)


def _replayed(stored: Stored, entry: Entry) -> Answer:
    def replay(send: children.Send) -> None:
        for document in stored.get(hash_of(read_claim(entry.claim, entry.given, entry.integers)), ()):
            with suppress(Rejected):
                return runner.check(_question(entry), dumps(document), send)
        return None

    found = Answer(entry.id)
    with suppress(children.EngineStopped), children.Child(replay, REPLAY_SECONDS, children.DEFAULT_MEMORY) as child:
        for progress in child.messages():
            found = replace(found, **progress.fields)
    return found
