"""The mean of a function over a sample of independent examples: it is unbiased, and has a small variance."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ONE, ZERO, eq, fn, forall, num
from symbolic.language.functions import between, differs, total
from symbolic.language.probability import average, dist, i, k, n, over_pairs, p, s, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import variance_quarter
from symbolic.theorems.library.independence import g, over_samples, resample_one

ENTRIES = Theorems()
_sample_mean, _mean = average(i, g(s(i))), E(p, g)


@ENTRIES.state(
    "library/sample-mean-unbiased",
    "Sample mean",
    "its mean is that of one example",
    eq(over_samples(s, _sample_mean), _mean),
    [dist(p)],
)
def sample_mean_unbiased(P: Argument) -> None:
    one = P.show(eq(over_samples(s, g(s(k))), _mean), by=resample_one(f=fn(s, g(s(k))), k=k))
    P.calc(over_samples(s, _sample_mean)).eq(average(i, over_samples(s, g(s(i))))).rewrite(one).eq(_mean)


@ENTRIES.state(
    "library/sample-mean-variance",
    "Sample mean",
    "for values in [0, 1], its variance is at most 1/(4n)",
    over_samples(s, (_sample_mean - _mean) ** 2) <= 1 / (4 * n),
    [dist(p), forall(z, between(0, g(z), 1))],
    example=Instance({g: (ZERO, ONE)}, {"N": 2, "Z": 2}),
)
def sample_mean_variance(P: Argument) -> None:
    centred = fn(z, g(z) - _mean)
    square, product = centred(s(i)) ** 2, centred(s(i)) * centred(s(k))
    diagonal = (
        P.calc(over_samples(s, square))
        .eq(E(p, fn(z, centred(z) ** 2)), by=resample_one(f=fn(s, square), k=i))
        .le(num(1) / 4, by=variance_quarter)
    )
    with P.assuming(differs(i, k)) as apart:
        fresh_draw = P.apply(resample_one(p=p, f=fn(s, product), k=k))
        cross = (
            P.calc(over_samples(s, product))
            .eq(fresh_draw.theorem.conclusion.args[0], by=fresh_draw)
            .eq(over_samples(s, E(p, fn(z, centred(s(i)) * centred(z)))), by=apart)
            .eq(0)
        )
    (
        P.calc(over_samples(s, (_sample_mean - _mean) ** 2))
        .eq((total(i, over_samples(s, square)) + over_pairs(over_samples(s, product))) / n**2)
        .le((total(i, num(1) / 4) + over_pairs(num(0))) / n**2, by=[diagonal, cross])
        .eq(1 / (4 * n))
    )
