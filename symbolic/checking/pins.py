"""Holds a certificate against the statement that a user pinned it to. The two are compared as claims."""

import re
from contextlib import suppress

from symbolic.kernel.limits import Rejected
from symbolic.kernel.meaning import expand
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import var
from symbolic.kernel.verdicts import Checked, met_without_end
from symbolic.language.printed import claim_printer
from symbolic.language.sameness import same_claim
from symbolic.language.statements.reading import LARGE, read_statement, reading
from symbolic.language.syntax import Unreadable
from symbolic.language.writer import certificate
from symbolic.system.budget import Stuck, counted

_GROWTH_SECONDS = 2


def matches(pin: str, checked: Checked, verifier: Verifier) -> bool:
    """Spacing never matters. Nor do the order of the givens, their spelling, and what is abbreviated."""
    if pin.split() == checked.statement.split():
        return True
    if checked.claim.types and "finite" in checked.statement.split() and "finite" not in pin.replace(";", " ").split():
        return False
    with suppress(Unreadable):
        pinned, lines = reading(pin, like=checked.claim)
        starts = (_same_start(found, checked) for line in lines if (found := LARGE.fullmatch(line)))
        asks = [
            [line for line in each if "counts as having" in line] for each in (lines, checked.statement.split("\n"))
        ]
        return same_claim(pinned, checked.claim) and asks[0] == asks[1] and all(starts) and _endless(checked, verifier)
    return False


def _endless(checked: Checked, verifier: Verifier) -> bool:
    """`large(n)` also says that the givens can be met there. If the certificate does not show that, it is proved."""
    claim, proof = checked.claim, checked.proof
    if met_without_end(claim, proof):
        return True
    from symbolic.provers.scalar.growth import with_growth

    with suppress(Stuck, Rejected), counted(_GROWTH_SECONDS):
        grown = verifier.document(certificate(checked.id, claim, with_growth(claim, proof)))
        return met_without_end(grown.claim, grown.proof)
    return False


def _same_start(found: re.Match[str], checked: Checked) -> bool:
    """The threshold and the order of the quantifiers may be left out, but must be right if they are there."""
    threshold, (n, start, order) = checked.proof.threshold, found.groups()
    if threshold is None or (order and f"{order}\n" not in checked.statement):
        return False
    if start is None or start == claim_printer(checked.claim).text(threshold):
        return True
    numbers = ", ".join(x.data for x in {*threshold.free, var(n)})
    return expand(read_statement(f"for all real {numbers}\n{start} <= {n}").conclusion) is expand(threshold <= var(n))
