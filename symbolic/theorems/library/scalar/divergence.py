"""Lower bounds on the binary relative entropy."""

from functools import partial

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import ZERO, make
from symbolic.language.functions import between, reals
from symbolic.provers.building import derived
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.methods.divergence import KL_BOUNDS

ENTRIES = Entries()
p, q = reals("p q")


def _lower_bound(name: str) -> Built:
    claim = Claim(KL_BOUNDS[name](p, q) <= make("kl", p, q), (p, q), (between(0, p, 1), ZERO < q, q < 1))
    return derived(claim, {p: 0, q: fmpq(1, 2)})


for _name, _bound in KL_BOUNDS.items():
    ENTRIES.add(f"library/{_name}", "Relative entropy", f"kl(p, q) is at least {_bound(p, q)}")(
        partial(_lower_bound, _name)
    )
