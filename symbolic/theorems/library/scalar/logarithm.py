"""The logarithm is increasing, and lies above three algebraic curves."""

from functools import partial

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import ZERO, make
from symbolic.language.functions import log, reals
from symbolic.provers.building import derived
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.scalar.methods.tangents import LOG_BOUNDS
from symbolic.provers.scalar.slopes import rises

ENTRIES = Entries()
a, b = reals("a b")


def _increasing(op: str) -> Built:
    claim = Claim(make(op, log(a), log(b)), (a, b), (ZERO < a, make(op, a, b)))
    return derived(claim, {a: 1, b: 2}, prover=lambda context, _: rises(context, log(b), b, a, b, op == "<", solve))


@ENTRIES.add("library/log-monotone", "Logarithm", "it keeps the order of positive numbers")
def log_monotone() -> Built:
    return _increasing("<=")


@ENTRIES.add("library/log-increasing", "Logarithm", "it keeps the strict order of positive numbers")
def log_increasing() -> Built:
    return _increasing("<")


def _lower_bound(name: str) -> Built:
    return derived(Claim(LOG_BOUNDS[name](a) <= log(a), (a,), (ZERO < a,)), {a: 1})


for _name, _bound in LOG_BOUNDS.items():
    ENTRIES.add(f"library/{_name}", "Logarithm", f"log(a) is at least {_bound(a)}")(partial(_lower_bound, _name))
