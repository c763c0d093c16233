"""The kernel's printer, for text beside a statement, and a walk through what it made."""

from collections.abc import Iterable, Iterator

from symbolic.kernel.claims import Claim
from symbolic.kernel.printed import Printed
from symbolic.kernel.printer import MAX_PRINTED, Printer
from symbolic.kernel.statements import laid_out
from symbolic.kernel.terms import Term


def claim_printer(claim: Claim, *more: Term) -> Printer:
    """A printer for the claim's formulas and for these, in the notation of its statement if that fits them all."""
    printer = laid_out(claim, None, more)[0].printer
    printer.hidden, printer.budget, printer.wished = set(), MAX_PRINTED, [*claim.bound]
    return printer


def nodes(roots: Iterable[Printed]) -> Iterator[Printed]:
    todo = list(roots)
    while todo:
        yield (node := todo.pop())
        todo += node.parts
