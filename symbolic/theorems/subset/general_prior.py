"""(11), the bound with every mean outside the root, for a general prior."""

from fractions import Fraction

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import ONE, ZERO, eq, fn, forall, implies, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import between, either, reals, sqrt
from symbolic.language.probability import (
    LAWS,
    PROBLEM,
    SAMPLE,
    STANDARD,
    SUBSET,
    H,
    Q,
    Tables,
    dist,
    divergence,
    i,
    loss_in,
    n,
    over_subsets,
    s,
    size,
    u,
    w,
)
from symbolic.provers.entries import Built, Entries
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.measurements import Simulated, measure

ENTRIES = Entries()
E, S = STANDARD.E, STANDARD.S

_HALF = Fraction(1, 2)
_WITNESS = Tables(1, [Fraction(3, 4), Fraction(1, 4)], [[0, 1], [1, 0]], [[_HALF, _HALF], [0, 1]])


@ENTRIES.add(
    "subset/eq-11",
    "(11)",
    "the gap is at most (b - a)/sqrt(2) times the mean root of the KL to any prior",
    note="Here Q is the learner, prior[u, S] is the paper's Q at J = u, and the auxiliary variable R is constant. The "
    "witness has M = 1, and a prior that is not the true conditional law of W. The paper quotes (11) from its "
    "reference [3], which was not checked.",
)
def general_prior() -> Built:
    a, b, M = reals("a b M")
    prior, other = var("prior", arrow(SUBSET, SAMPLE, H, REAL)), var("other", SAMPLE)
    same_outside = forall(i, either(u(i), eq(s(i), other(i))))
    about_prior = (
        dist(prior(u, s)),
        forall(other, implies(same_outside, eq(prior(u, s), prior(u, other)))),
        forall(w, implies(eq(prior(u, s, w), 0), eq(Q(s, w), 0))),
    )
    given = (*LAWS, ZERO <= a, loss_in(a, b), between(1, M, n), *(forall(u, forall(s, g)) for g in about_prior))
    gap, bound = E(STANDARD.gap), (b - a) / sqrt(2) * over_subsets(M, E(sqrt(divergence(Q(S), prior(u, S)))))
    claim = Claim(gap <= bound, (*PROBLEM, prior, a, b, M), given, integers=(M,))
    witness = _WITNESS.instance({prior: fn(u, fn(s, fn(w, 1 / size(H)))), a: ZERO, b: ONE, M: ONE})
    run = finite.experiment(finite.from_tables(*_WITNESS), finite.gap)
    evidence = measure(witness, "the witness", {"left side": Simulated(gap, run), "right side": bound})
    return Built(claim, Proof("counterexample", witness=witness), evidence)
