"""What the capped child does with one claim. It reports as it goes, so that a crash loses only one attempt."""

import os
import traceback

from symbolic.kernel.claims import Claim
from symbolic.kernel.documents import parse
from symbolic.kernel.limits import MAX_FILE_BYTES, Rejected
from symbolic.kernel.printer import show
from symbolic.kernel.replay import Verifier
from symbolic.kernel.verdicts import Checked, Proof, met_without_end
from symbolic.language.syntax import Unreadable, read_as, read_claim
from symbolic.language.writer import certificate, dumps
from symbolic.provers.scalar.memory import forget
from symbolic.provers.scalar.methods import in_order
from symbolic.settling.answer import Progress
from symbolic.settling.attempts import Needless, Search
from symbolic.settling.constants import variable_meant
from symbolic.settling.explaining import values
from symbolic.settling.explaining.outline import sentences
from symbolic.settling.questions import Question
from symbolic.system import clock
from symbolic.system.budget import Stuck, limited
from symbolic.system.children import Send
from symbolic.system.text import plain, shortened


def prepare() -> None:
    """What every claim needs, so that only the first pays for it."""
    in_order()
    read_claim("x >= 0", (), ())


def _replayed(id_: str, claim: Claim, proof: Proof) -> tuple[str, Checked]:
    text = dumps(certificate(shortened(plain(id_), 200), claim, proof))
    return text, _checked(claim, text)


def _checked(claim: Claim, text: str) -> Checked:
    if len(text) > MAX_FILE_BYTES:
        raise Rejected("the certificate is too long")
    checked = Verifier().document(parse(text))
    if checked.claim != claim:
        raise Rejected("the certificate is about another claim")
    if not met_without_end(checked.claim, checked.proof):
        raise Rejected("the givens are not shown to be met at large values")
    return checked


def _report(checked: Checked, text: str, send: Send) -> None:
    """The verdict goes first: it stands even if there is no time to describe it."""
    if checked.verdict == "vacuous" and (cause := variable_meant(checked.claim)):
        send(Progress({"verdict": "error", "message": cause}))
        return
    send(Progress({"verdict": checked.verdict, "certificate": text}))
    if checked.verdict in ("refuted", "undefined"):
        send(Progress({"witness": values.point(checked)}))
    elif checked.verdict != "vacuous":
        send(Progress({"example": values.point(checked) or None}))
    if checked.proof.threshold is not None:
        send(Progress({"threshold": show(checked.proof.threshold)}))
    send(Progress({"sides": values.sides(checked)}))
    send(Progress({"steps": sentences(checked)}))


def _read(question: Question, send: Send) -> Claim | None:
    try:
        claim = read_claim(question.claim, question.given, question.integers)
        send(Progress({"read_as": read_as(claim)}))
    except (Unreadable, Rejected) as error:
        send(Progress({"verdict": "error", "message": str(error)}))
        return None
    return claim


def check(question: Question, text: str | None, send: Send) -> None:
    """Read the claim, and replay a certificate from elsewhere. Raises `Rejected` unless it settles this claim."""
    if (claim := _read(question, send)) is not None and text is not None:
        _report(_checked(claim, text), text, send)


def work(question: Question, first: int, deadline: float, send: Send) -> None:
    """Read the claim, and make the attempts from number `first` on."""
    debug = bool(os.environ.get("BOUNDCERT_DEBUG"))
    with open(os.devnull, "wb") as nowhere:
        for descriptor in () if debug else (1, 2):  # a solver may print, above all as it crashes
            os.dup2(nowhere.fileno(), descriptor)
    forget()  # This process may have worked on another claim.
    if (claim := _read(question, send)) is None:
        return
    search = Search(claim)
    for number, attempt in list(enumerate(search.attempts()))[first:]:
        seconds = attempt.share * (deadline - clock.now())
        if seconds <= 0:
            break
        until = clock.now() + seconds
        send(Progress({"open": search.open_parts()}, attempt=(number, attempt.name), until=until))
        outcome = ""
        try:
            with limited(seconds):
                proof = attempt.run()
            if proof is not None:
                send(Progress(until=deadline))
                text, checked = _replayed(question.id, claim, proof)
        except Needless:
            continue
        except (Stuck, Rejected) as error:
            proof = None
            outcome = " (out of time)" if clock.now() > until else ""
            outcome = f" (the kernel said: {shortened(str(error), 160)})" if isinstance(error, Rejected) else outcome
        except Exception as error:
            if debug:
                traceback.print_exc()
            proof = None
            cause = "out of memory" if isinstance(error, MemoryError) else f"it failed with {type(error).__name__}"
            outcome = f" ({cause})"
        if proof is not None:
            _report(checked, text, send)
            return
        send(Progress({"open": search.open_parts()}, tried=attempt.name + outcome))
