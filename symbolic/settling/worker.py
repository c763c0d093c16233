"""What the capped child does with one claim. It reports as it goes, so that a crash loses only one attempt."""

import os
import traceback
from collections.abc import Callable, Iterable, Iterator

from symbolic.kernel.limits import Rejected
from symbolic.kernel.verdicts import Proof
from symbolic.language.reading import Unreadable
from symbolic.provers.scalar.memory import forget
from symbolic.provers.scalar.methods import in_order
from symbolic.settling.attempts import Needless
from symbolic.settling.certifying import Offer, first_certified
from symbolic.settling.plans import plan
from symbolic.settling.questions import Question
from symbolic.settling.reading import read
from symbolic.settling.reporting import Progress, report, reported_reading
from symbolic.system import clock
from symbolic.system.budget import Stuck, limited
from symbolic.system.children import Send
from symbolic.system.text import shortened


def prepare() -> None:
    """What every claim needs, so that only the first pays for it."""
    in_order()
    read(Question("claim", "x >= 0"))


def work(question: Question, first: int, deadline: float, send: Send) -> None:
    """Read the claim, and make the attempts from number `first` on."""
    debug = bool(os.environ.get("BOUNDCERT_DEBUG"))
    with open(os.devnull, "wb") as nowhere:
        for descriptor in () if debug else (1, 2):  # a solver may print, above all as it crashes
            os.dup2(nowhere.fileno(), descriptor)
    forget()  # This process may have worked on another claim.
    if (reading := reported_reading(question, send)) is None:
        return
    try:
        attempts, standing = plan(reading)
    except (ValueError, Unreadable) as error:
        send(Progress({"verdict": "error", "message": str(error)}))
        return
    for number, attempt in list(enumerate(attempts))[first:]:
        seconds = attempt.share * (deadline - clock.now())
        if seconds <= 0:
            break
        until = clock.now() + seconds
        send(Progress(standing(), attempt=(number, attempt.name), until=until))
        try:
            with limited(seconds):
                certified = first_certified(reading, _offers(attempt.run(), lambda: send(Progress(until=deadline))))
        except Needless:
            continue
        except Rejected as error:
            cause = f" (the kernel said: {shortened(str(error), 160)})"
        except Stuck:
            cause = " (out of time)" if clock.now() > until else ""
        except Exception as error:
            if debug:
                traceback.print_exc()
            cause = (
                " (out of memory)" if isinstance(error, MemoryError) else f" (it failed with {type(error).__name__})"
            )
        else:
            report(reading, certified, send)
            return
        send(Progress(standing(), tried=attempt.name + cause))


def _offers(found: Proof | Iterable[Offer] | None, extend: Callable[[], None]) -> Iterator[Offer]:
    """The kernel may take all the time that is left."""
    for proof in [found] if isinstance(found, Proof) else found or ():
        extend()
        yield proof
