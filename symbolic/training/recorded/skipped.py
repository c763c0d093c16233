"""Why the rest of the catalogue cannot be estimated from recorded losses."""

import re

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later.entries import ENTRIES, INTERPOLATING
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.training.recorded.box import RANGES

_EACH_RUN = "needs the population risk of each run"
_GIVEN = "conditions on the supersample"
_SPECIAL = {
    "gap_abs": _EACH_RUN,
    "gap_squared": _EACH_RUN,
    "ecmi-binary-kl/conditional": _GIVEN,
    "ecmi-linear/conditional": _GIVEN,
    "ecmi-interpolating/conditional": _GIVEN,
    INTERPOLATING: "needs an expected training loss of exactly 0, which no sample shows",
}


def reasons() -> dict[str, str]:
    entries = (*catalogue.FIXED, *catalogue.FAMILIES.values(), *ENTRIES)
    return {entry.name: _reason(entry) for entry in entries if entry.name not in RANGES}


def _reason(entry: Quantity) -> str:
    if entry.name in _SPECIAL:
        return _SPECIAL[entry.name]
    if entry.formula is None or re.search(r"\bW\b", entry.formula):
        return "needs the hypothesis W, which the losses do not show"
    return _GIVEN if re.search(r"\bT\b", entry.formula) else "needs the joint law of two pairs"
