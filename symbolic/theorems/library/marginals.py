"""In the standard setting the sample, one example and two examples have the laws that they were drawn from."""

from symbolic.kernel.terms import eq, fn, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import differs
from symbolic.language.probability import LAWS, SAMPLE, STANDARD, Z, dist, i, k, p, s, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import independent_coordinate, over_samples, resample_one, updated
from symbolic.theorems.library.settings import joint_marginal

ENTRIES = Theorems()
S = STANDARD.S
f, g, G = var("f", arrow(SAMPLE, REAL)), var("g", arrow(Z, REAL)), var("G", arrow(Z, Z, REAL))
_both = E(p, fn(z, E(p, G(z))))


@ENTRIES.state(
    "library/sample-law", "Standard setting", "the law of the sample", eq(STANDARD.E(f(S)), over_samples(s, f(s))), LAWS
)
def sample_law(P: Argument) -> None:
    P.show(P.claim.conclusion, by=joint_marginal, unfold="standard")


@ENTRIES.state(
    "library/two-of-a-sample",
    "Sample",
    "the law of two examples",
    eq(over_samples(s, G(s(i), s(k))), _both),
    [dist(p), differs(i, k)],
)
def two_of_a_sample(P: Argument) -> None:
    (
        P.calc(over_samples(s, G(s(i), s(k))))
        .eq(over_samples(s, E(p, fn(z, G(updated(s, k, z)(i), z)))), by=resample_one(p=p, k=k, f=fn(s, G(s(i), s(k)))))
        .eq(over_samples(s, E(p, G(s(i)))), by=P.given(differs(i, k)))
        .eq(_both, by=independent_coordinate)
    )


@ENTRIES.state(
    "library/example-law", "Standard setting", "the law of one example", eq(STANDARD.E(g(S(i))), E(p, g)), LAWS
)
def example_law(P: Argument) -> None:
    P.calc(STANDARD.E(g(S(i)))).eq(over_samples(s, g(s(i))), by=sample_law).eq(E(p, g), by=independent_coordinate)


@ENTRIES.state(
    "library/pair-law",
    "Standard setting",
    "the law of two examples",
    eq(STANDARD.E(G(S(i), S(k))), _both),
    [*LAWS, differs(i, k)],
)
def pair_law(P: Argument) -> None:
    start = P.calc(STANDARD.E(G(S(i), S(k))))
    start.eq(over_samples(s, G(s(i), s(k))), by=sample_law).eq(_both, by=two_of_a_sample(G=G, i=i, k=k))
