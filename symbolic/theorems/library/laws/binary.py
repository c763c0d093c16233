"""The binary relative entropy: its bounds, their inverses, and its place below the KL divergence."""

from symbolic.kernel.terms import ZERO, Term, conjunction, eq, fn, negation
from symbolic.language.functions import between, either, exp, kl, log, maximum, sqrt
from symbolic.language.probability import kl_conditions, kl_inverse
from symbolic.provers.moves.index import lemma
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import a, b, c, d, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.kl_means import dominated_mean, log_sum
from symbolic.theorems.library.laws.change import surely
from symbolic.theorems.library.laws.notation import FINITE, KL, RATIO, SPELLED, f, mean, p, q, x
from symbolic.theorems.library.laws.support import density, sure_event

ENTRIES = Theorems(uses=[])
_FINITE, _kl = kl_conditions(a, b), kl(a, b)


def _at_the_ends(P: Argument, goal: Term, *by: Lemma) -> Lemma:
    """From the case 0 < b < 1. At either end a is b."""
    for end, inside in ((0, ZERO < b), (1, b < 1)):
        with P.assuming(negation(inside)):
            P.show(goal, by=[P.show(eq(b, end)), P.show(eq(a, end))])
    with P.assuming(ZERO < b, b < 1):
        P.show(goal, by=by)
    return P.show(goal, cases=[ZERO < b, b < 1])


@ENTRIES.state(
    "library/laws/binary-pinsker",
    "Pinsker's inequality",
    "for the binary relative entropy, wherever that has a value",
    2 * (a - b) ** 2 <= _kl,
    _FINITE,
)
def binary_pinsker(P: Argument) -> None:
    _at_the_ends(P, P.claim.conclusion, lemma("pinsker")(p=a, q=b))


@ENTRIES.state(
    "library/laws/binary-refined-pinsker",
    "Refined Pinsker inequality",
    "the binary relative entropy is larger where both numbers are small",
    (a - b) ** 2 <= 2 * maximum(a, b) * _kl,
    _FINITE,
)
def binary_refined_pinsker(P: Argument) -> None:
    with P.assuming(ZERO < b, b < 1):
        bound = P.apply(lemma("pinsker-relative")(p=a, q=b))
        chain = P.calc((a - b) ** 2).eq(2 * maximum(a, b) * ((a - b) ** 2 / (2 * maximum(a, b))))
        chain.le(2 * maximum(a, b) * _kl, by=bound)
    _at_the_ends(P, P.claim.conclusion, chain)


@ENTRIES.state(
    "library/laws/binary-variational",
    "Donsker-Varadhan",
    "for the binary relative entropy; with t < 0 it is Catoni's form",
    t * a - log(1 - b + b * exp(t)) <= _kl,
    _FINITE,
)
def binary_variational(P: Argument) -> None:
    moment = 1 - b + b * exp(t)
    P.show(ZERO < moment)
    with P.assuming(ZERO < b, b < 1):
        tilted = b * exp(t) / moment
        P.show(ZERO < tilted)
        P.show(tilted < 1)
        sign = P.calc(0).le(2 * (a - tilted) ** 2).le(kl(a, tilted), by=lemma("pinsker")(p=a, q=tilted))
        logs = [eq(log(tilted), log(b) + t - log(moment)), eq(log(1 - tilted), log(1 - b) - log(moment))]
        inside = P.show(P.claim.conclusion, by=sign.rewrite(*map(P.show, logs)))
    _at_the_ends(P, P.claim.conclusion, inside)


@ENTRIES.state(
    "library/laws/binary-linear",
    "Catoni's bound",
    "the linear functions of its arguments that the binary relative entropy exceeds",
    c * b - t * a <= _kl,
    [*_FINITE, c <= 1 - exp(-t)],
)
def binary_linear(P: Argument) -> None:
    moment = 1 - b + b * exp(-t)
    with P.assuming(ZERO < d):
        P.show(ZERO < 1 - b + b * d)
        tangent = P.show(log(d) <= d - 1)
    chain = P.calc(c * b - t * a).le((1 - exp(-t)) * b - t * a).eq(-t * a - (moment - 1))
    chain.le(-t * a - log(moment), by=P.apply(tangent(d=moment))).le(_kl, by=binary_variational(a=a, b=b, t=-t))


@ENTRIES.state(
    "library/laws/binary-catoni",
    "Catoni's bound",
    "what a bound on the binary relative entropy says of its second argument, at any tilt",
    exp(t * a - c) <= 1 - b + b * exp(t),
    [*_FINITE, _kl <= c],
)
def binary_catoni(P: Argument) -> None:
    moment = 1 - b + b * exp(t)
    P.show(ZERO < moment)
    exponent = P.calc(t * a - log(moment)).le(_kl, by=binary_variational(a=a, b=b, t=t)).le(c)
    P.calc(exp(t * a - c)).le(exp(log(moment)), by=P.show(t * a - c <= log(moment), by=exponent)).eq(moment)


@ENTRIES.state(
    "library/laws/binary-fast-rate",
    "Refined Pinsker inequality",
    "solved for the second argument of the binary relative entropy",
    b <= a + sqrt(2 * a * c) + 2 * c,
    [*_FINITE, _kl <= c],
)
def binary_fast_rate(P: Argument) -> None:
    P.calc(0).le(2 * (a - b) ** 2).le(_kl, by=binary_pinsker).le(c)
    chain = P.calc(b).le(kl_inverse(a, c), by=lemma("kl/inverse-above")(a=a, b=b, c=c))
    chain.le(P.claim.conclusion.args[1], by=lemma("kl/inverse-fast-rate"))


@ENTRIES.state(
    "library/laws/binary-at-zero",
    "Relative entropy",
    "the binary one, solved for its second argument where the first is 0",
    b <= 1 - exp(-c),
    [*_FINITE, _kl <= c, eq(a, 0)],
)
def binary_at_zero(P: Argument) -> None:
    P.show(b < 1)
    same = P.show(eq(_kl, -log(1 - b)), by=P.show(eq(a, 0)))
    P.calc(b).eq(1 - exp(log(1 - b))).le(1 - exp(-c), by=P.show(-c <= log(1 - b), by=[same, P.show(_kl <= c)]))


@ENTRIES.state(
    "library/laws/binary-tail",
    "Relative entropy",
    "the binary one is large if an unlikely event becomes likely",
    a * log(1 / b) - log(2) <= _kl,
    [*_FINITE, ZERO < b],
)
def binary_tail(P: Argument) -> None:
    bound = P.apply(binary_variational(a=a, b=b, t=log(1 / b)))
    P.show(P.claim.conclusion, by=[bound, P.show(log(1 - b + b * exp(log(1 / b))) <= log(2))])


@ENTRIES.state(
    "library/laws/binary-chi2",
    "Relative entropy",
    "the binary one is at most the chi-squared divergence",
    _kl <= (a - b) ** 2 / (b * (1 - b)),
    [between(0, a, 1), ZERO < b, b < 1],
)
def binary_chi2(P: Argument) -> None:
    with P.assuming(ZERO <= c, ZERO < t):
        half = P.show(c * log(c) - c * log(t) <= c * (c / t - 1), cases=[eq(c, 0)])
    P.show(P.claim.conclusion, by=[P.apply(half(c=a, t=b)), P.apply(half(c=1 - a, t=1 - b))])


_own, _other = mean(p, f(x)), mean(q, f(x))


def _log_sum(P: Argument, share: Term) -> list[Lemma]:
    """Of a nonnegative function: its part of the divergence, and that its first mean is 0 if its second is."""
    weighted = RATIO * share
    with P.assuming(ZERO <= a, ZERO <= b):
        split = P.show(eq(a * b * (log(a * b) - log(b)), a * (b * log(a))), cases=[eq(a, 0), eq(b, 0)])
        vanishing = P.show(either(ZERO < b, eq(a * b, 0)))
    with P.assuming(ZERO < q(x)):
        P.show(ZERO <= share)
        P.show(ZERO <= weighted)
        P.apply(vanishing(a=RATIO, b=share))
        each = P.apply(split(a=RATIO, b=share))
    values, moved = {"mu": q, "f": fn(x, weighted), "g": fn(x, share)}, density(P=p, Q=q, f=fn(x, share))
    first, second, tilted = mean(p, share), mean(q, share), mean(q, weighted)
    chain = P.calc(first * (log(first) - log(second))).eq(tilted * (log(tilted) - log(second)), by=moved)
    chain.le(mean(q, weighted * (log(weighted) - log(share))), by=log_sum(**values))
    chain.eq(mean(q, RATIO * (share * log(RATIO))), by=each).eq(mean(p, share * log(RATIO)), by=density)
    return [chain, P.show(either(ZERO < second, eq(first, 0)), by=[P.apply(dominated_mean(**values)), P.apply(moved)])]


@ENTRIES.state(
    "library/laws/kl-of-means",
    "Data processing",
    "the binary relative entropy of the means of a function in [0, 1] has a value, and is at most the KL divergence",
    conjunction([*kl_conditions(_own, _other)[-2:], kl(_own, _other) <= KL]),
    [*FINITE, surely(q, between(0, f(x), 1))],
)
def kl_of_means(P: Argument) -> None:
    with P.assuming(ZERO < q(x)):
        P.apply(sure_event(P=q, C=fn(x, between(0, f(x), 1)), x=x))
    (ones, _), (zeros, edge) = _log_sum(P, f(x)), _log_sum(P, 1 - f(x))
    P.show(either(_other < 1, eq(_own, 1)), by=edge)
    whole = P.show(eq(KL, mean(p, log(RATIO))), unfold=SPELLED)
    P.show(kl(_own, _other) <= KL, by=[ones, zeros, whole])
