"""Runs a search on every core or on a cluster: its plan, and then more for as long as there is time."""

import time
from collections.abc import Callable, Generator, Iterator
from contextlib import closing
from dataclasses import dataclass
from functools import partial
from itertools import chain, tee

from symbolic.kernel.terms import Term
from symbolic.refuters.problems.account import Account
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.parameters import NO_PARAMETERS, Choice
from symbolic.refuters.problems.plan import planned
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.tasks import Result, Task, perform
from symbolic.system import children, clock, libraries
from symbolic.system.cluster import WorkersError
from symbolic.system.pool import Caps, Workers

Confirm = Callable[[Candidate, float], object]
"""Gives a witness or None, within these processor seconds."""
MEMORY = 850 * 2**20
"""For all running tasks, by their estimates, and as a hard cap for each."""
PLAN_SECONDS = 30.0
"""Processor seconds, of all jobs together, that a plan gets however short the timeout is."""
_LONGEST_STEP = 600.0
"""Processor seconds for one task, or one candidate, of a plan that has to finish. It only guards against a hang."""
_TIE, _MOST_TIES = 1e-9, 12


@dataclass(frozen=True)
class Limits:
    timeout: float
    """Processor seconds for each job that can run at once."""
    whole_plan: bool = False
    """The plan goes on past `PLAN_SECONDS`, for as long as the bound may yet survive it."""

    @property
    def step(self) -> float:
        return max(self.timeout, _LONGEST_STEP if self.whole_plan else 2 * PLAN_SECONDS)

    def end(self, account: Account) -> bool:
        return self.are_spent(account) or (account.each_job >= self.timeout and account.tasks >= account.planned)

    def are_spent(self, account: Account) -> bool:
        """Even for the plan."""
        late = account.each_job >= self.timeout and account.processor >= PLAN_SECONDS
        return late and not (self.whole_plan and account.is_clean)


def run(
    relation: Term,
    restrictions: Restrictions,
    limits: Limits,
    confirm: Confirm,
    workers: Workers,
    seed: int = 0,
    progress: Callable[[Account], None] | None = None,
    choices: tuple[Choice, ...] = NO_PARAMETERS,
) -> Account:
    """Ctrl-C ends the search with the account so far. Raises `ValueError` if there is nothing to search.

    Results are taken in the order of their tasks. A cluster only finds candidates: `confirm` runs here.
    """
    account, started, tried = Account(), time.monotonic(), set[str]()
    libraries.expect(__name__)
    try:
        try:  # Planning compiles the claim at each n, which needs the caps too.
            plan = children.run(partial(planned, relation, restrictions, seed, choices), limits.step, MEMORY)
        except children.EngineStopped as error:
            account.failures.append(str(error))
            return account
        account.plan, account.planned, account.unreached = plan.parts, len(plan.tasks), plan.unreached
        with closing(_results(chain(plan.tasks, plan.beyond()), workers, limits.step)) as results:
            for result, jobs in results:
                account.take(result.account)
                account.spend(result.seconds, jobs)
                _offer(result.candidates, tried, confirm, limits, account)
                account.seconds = time.monotonic() - started
                if account.witness is None and progress is not None:
                    progress(account)
                if account.witness is not None or limits.end(account):
                    break
    except KeyboardInterrupt:
        account.interrupted = True
    finally:
        account.seconds = time.monotonic() - started
    return account


def _offer(candidates: list[Candidate], tried: set[str], confirm: Confirm, limits: Limits, account: Account) -> None:
    """One that gets no turn stays unconfirmed. After the timeout, few ties get one: a strict claim may have many."""
    new = {key: found for found in candidates if (key := found.key) not in tried}
    tried.update(new)
    account.unconfirmed += len(new)  # first, so that they stand after Ctrl-C
    for candidate in new.values():
        if candidate.margin < _TIE:
            if account.ties_tried >= _MOST_TIES and account.each_job >= limits.timeout:
                continue
            account.ties_tried += 1
        before = clock.now()
        account.witness = confirm(candidate, limits.step)
        account.spend(clock.now() - before, 1)
        if account.witness is not None or limits.are_spent(account):
            return


def _results(tasks: Iterator[Task], workers: Workers, seconds: float) -> Generator[tuple[Result, int], None, None]:
    """Each with the number of processors at work. A task that is lost runs again, and at last gives the reason."""
    started, ended = tee(tasks)
    with closing(workers.in_order(perform, started, Caps(seconds, MEMORY, lambda task: task.memory))) as outcomes:
        for outcome, task in zip(outcomes, ended, strict=False):
            room = workers.cluster.room() // 2 if workers.cluster else min(children.cores(), MEMORY // task.memory)
            result = _failed(outcome, seconds) if isinstance(outcome, Exception) else outcome
            yield result, max(1, min(workers.jobs, room))


def _failed(error: Exception, seconds: float) -> Result:
    """It is charged some time, so that a search whose every task fails still ends."""
    if isinstance(error, WorkersError):
        raise error
    spent = seconds if isinstance(error, children.OutOfTime) else 1.0
    return Result(Account(failures=[str(error) or type(error).__name__]), [], spent)
