"""The colour of each verdict and severity, as a class of the style sheet."""

from symbolic.report.errata import NO_VALUE
from symbolic.theorems.corrections import ASSUMED, CLOSED, EDGE, FALSE, GAP, SLIP

_TONES = {
    "good": ("proved", "holds"),
    "partial": ("conditional", GAP, EDGE, SLIP),
    "bad": ("refuted", "undefined", "vacuous", "invalid", "fails", FALSE, ASSUMED, CLOSED, NO_VALUE),
}


def tone(verdict: str) -> str:
    return next((name for name, verdicts in _TONES.items() if verdict in verdicts), "open")
