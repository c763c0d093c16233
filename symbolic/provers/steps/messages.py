"""Terms in an author's notation, for the messages of steps that fail."""

from symbolic.kernel.printer import Printer
from symbolic.kernel.terms import Term, replace, var
from symbolic.language.probability import STANDARD, SUPERSAMPLE, n

_BUDGET = 400


def readable(term: Term) -> str:
    printer = Printer([term], [STANDARD.weight, SUPERSAMPLE.weight], _BUDGET)
    for outcome in (STANDARD.outcome, SUPERSAMPLE.outcome):
        printer.names |= {
            replace(part, {var("#", outcome.type): outcome}): name for part, name in printer.names.items()
        }
    printer.names[n] = "n"
    return printer.text(term)
