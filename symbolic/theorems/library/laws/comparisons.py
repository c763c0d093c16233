"""How the divergences of one pair of laws bound each other."""

from symbolic.kernel.terms import ZERO, conjunction, eq, fn, num, var
from symbolic.language.functions import absolute, both, exp, log, maximum, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import a, c, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.convexity import variance_quarter
from symbolic.theorems.library.laws.change import by_squares, chi2_change, transport
from symbolic.theorems.library.laws.forms import (
    LIKELIER,
    TOTALS,
    chi2_nonnegative,
    hellinger_range,
    hellinger_sum,
    kl_nonnegative,
    kl_sum,
    on_support,
    tv_attained,
    tv_range,
    tv_sum,
)
from symbolic.theorems.library.laws.notation import (
    CHI2,
    FINITE,
    HELLINGER,
    KL,
    LAWS,
    RATIO,
    SPELLED,
    TV,
    mean,
    p,
    q,
    summed,
    word,
    x,
)
from symbolic.theorems.library.subgaussian import hoeffding

ENTRIES = Theorems(uses=[])
_half, _square = absolute(p(x) - q(x)) / 2, (sqrt(p(x)) - sqrt(q(x))) ** 2
_shift = mean(p, LIKELIER) - mean(q, LIKELIER)


@ENTRIES.state("library/laws/tv-symmetric", "Total variation", "it is symmetric", eq(TV, word("TV", q, p)), LAWS)
def tv_symmetric(P: Argument) -> None:
    P.calc(TV).eq(summed(_half), by=tv_sum).eq(summed(absolute(q(x) - p(x)) / 2)).eq(word("TV", q, p), by=tv_sum)


@ENTRIES.state(
    "library/laws/hellinger-symmetric",
    "Hellinger distance",
    "it is symmetric",
    eq(HELLINGER, word("hellinger2", q, p)),
    LAWS,
)
def hellinger_symmetric(P: Argument) -> None:
    P.show(P.claim.conclusion, by=[P.apply(hellinger_sum(P=p, Q=q)), P.apply(hellinger_sum(P=q, Q=p))])


@ENTRIES.state(
    "library/laws/pinsker",
    "Pinsker's inequality",
    "the KL divergence bounds the total variation",
    both(TV <= sqrt(KL / 2), 2 * TV**2 <= KL),
    FINITE,
)
def pinsker(P: Argument) -> None:
    half = num(1) / 2
    signs = [P.apply(lemma(P=p, Q=q)) for lemma in (kl_nonnegative, tv_range)]
    P.apply(hoeffding(mu=q, f=fn(x, LIKELIER), a=0, b=1, sigma=half))
    moved = P.apply(transport(P=p, Q=q, f=fn(x, LIKELIER), sigma=half))
    root = P.calc(TV).eq(_shift, by=tv_attained).le(absolute(_shift)).le(sqrt(2 * half**2 * KL), by=moved)
    P.show(2 * TV**2 <= KL, by=[root.eq(sqrt(KL / 2)), *signs])


@ENTRIES.state(
    "library/laws/le-cam",
    "Le Cam's inequalities",
    "the Hellinger distance bounds the total variation on both sides",
    both(both(HELLINGER / 2 <= TV, HELLINGER <= 2 * TV), TV <= sqrt(HELLINGER * (1 - HELLINGER / 4))),
    LAWS,
)
def le_cam(P: Argument) -> None:
    below = P.calc(HELLINGER).eq(summed(_square), by=hellinger_sum).le(summed(2 * _half))
    P.show(HELLINGER / 2 <= TV, by=below.eq(2 * summed(_half)).eq(2 * TV, by=tv_sum))
    rest = (p(x) + q(x)) / 2 - _square / 4
    P.show(ZERO <= rest)
    u, v = sqrt(p(x)), sqrt(q(x))
    product = P.show(eq(_half, absolute(u - v) * (u + v) / 2))
    gap = P.calc(2 * t * _half).eq(2 * t * (absolute(u - v) * (u + v) / 2), by=product)
    gap.le(
        _square + t**2 * (u + v) ** 2 / 4, by=P.show(t * absolute(a) * c <= a**2 + t**2 * c**2 / 4)(a=u - v, c=u + v)
    )
    gap.eq(_square + t**2 * ((u + v) ** 2 / 4)).eq(_square + t**2 * rest, by=P.show(eq((u + v) ** 2 / 4, rest)))
    bound = by_squares(P, _half, _square, rest, gap)
    others = P.show(eq(summed(rest), 1 - summed(_square) / 4), by=TOTALS)
    above = P.calc(TV).eq(summed(_half), by=tv_sum).le(absolute(summed(_half))).le(bound.last, by=bound)
    above.rewrite(others).rewrite(hellinger_sum(P=p, Q=q).reversed)


@ENTRIES.state(
    "library/laws/hellinger-kl",
    "Hellinger distance",
    "the KL divergence bounds it",
    both(HELLINGER <= KL, HELLINGER <= 2 - 2 * exp(-KL / 2)),
    FINITE,
)
def hellinger_kl(P: Argument) -> None:
    tangent, ratio = p(x) * (1 + c) - p(x) * log(RATIO) / 2, sqrt(q(x) / p(x))
    logarithm = P.show(1 + c + a <= exp(c) * exp(a))
    with P.assuming(ZERO < p(x), ZERO < q(x)):
        root = P.show(eq(exp(-log(RATIO) / 2), ratio))
        near = P.calc(1 + c + -log(RATIO) / 2).le(exp(c) * exp(-log(RATIO) / 2), by=logarithm).rewrite(root)
        inside = P.calc(tangent).eq(p(x) * (1 + c + -log(RATIO) / 2)).le(p(x) * (exp(c) * ratio), by=near)
    each = on_support(P, tangent <= p(x) * (exp(c) * ratio), inside)
    total = (
        P.calc(1 + c - KL / 2).eq(summed(tangent), by=[kl_sum, *TOTALS]).le(summed(p(x) * (exp(c) * ratio)), by=each)
    )
    total.eq(exp(c) * (1 - HELLINGER / 2), unfold=SPELLED)
    sharp = P.show(HELLINGER <= 2 - 2 * exp(-KL / 2), by=total(c=KL / 2))
    P.calc(HELLINGER).le(2 - 2 * exp(-KL / 2), by=sharp).le(KL)


@ENTRIES.state(
    "library/laws/bretagnolle-huber",
    "Bretagnolle-Huber inequality",
    "the KL divergence keeps the total variation away from 1",
    both(TV <= sqrt(1 - exp(-KL)), TV <= 1 - exp(-KL) / 2),
    FINITE,
)
def bretagnolle_huber(P: Argument) -> None:
    sign, size, bound = (P.apply(lemma(P=p, Q=q)) for lemma in (kl_nonnegative, hellinger_range, hellinger_kl))
    product, affinity = HELLINGER * (1 - HELLINGER / 4), 1 - HELLINGER / 2
    square = P.calc(exp(-KL)).eq(exp(-KL / 2) ** 2).le(affinity**2, by=P.show(exp(-KL / 2) <= affinity, by=bound))
    P.show(ZERO <= product, by=size)
    root = P.calc(TV).le(sqrt(product), by=le_cam).le(sqrt(1 - exp(-KL)), by=P.show(product <= 1 - exp(-KL), by=square))
    P.calc(TV).le(root.last, by=root).le(1 - exp(-KL) / 2, by=sign)


@ENTRIES.state(
    "library/laws/kl-chi2",
    "KL divergence",
    "the chi-squared divergence bounds it",
    both(KL <= CHI2, KL <= log(1 + CHI2)),
    FINITE,
)
def kl_chi2(P: Argument) -> None:
    sign = P.apply(chi2_nonnegative(P=p, Q=q))
    tangent = p(x) * (log(c) - 1 + RATIO / c)
    with P.assuming(ZERO < c):
        each = on_support(P, p(x) * log(RATIO) <= tangent)
        total = P.calc(KL).eq(summed(p(x) * log(RATIO)), by=kl_sum).le(summed(tangent), by=each)
        total.eq(log(c) - 1 + (1 + CHI2) / c, unfold=SPELLED)
    sharp = P.show(KL <= log(1 + CHI2), by=P.apply(total(c=1 + CHI2)))
    P.calc(KL).le(log(1 + CHI2), by=sharp).le(CHI2, by=sign)


@ENTRIES.state(
    "library/laws/tv-chi2",
    "Total variation",
    "the chi-squared divergence bounds it",
    both(TV <= sqrt(CHI2) / 2, 4 * TV**2 <= CHI2),
    FINITE,
)
def tv_chi2(P: Argument) -> None:
    signs = [P.apply(lemma(P=p, Q=q)) for lemma in (chi2_nonnegative, tv_range)]
    spread = mean(q, (LIKELIER - mean(q, LIKELIER)) ** 2)
    P.show(ZERO <= spread)
    root = P.calc(TV).eq(_shift, by=tv_attained).le(absolute(_shift)).le(sqrt(CHI2 * spread), by=chi2_change)
    root.le(sqrt(CHI2) / 2, by=[P.apply(variance_quarter(mu=q, f=fn(x, LIKELIER))), *signs])
    P.show(4 * TV**2 <= CHI2, by=[root, *signs])


@ENTRIES.state(
    "library/laws/same",
    "Divergence",
    "that of a law from itself is 0",
    conjunction(eq(word(name, p, p), 0) for name in ("KL", "TV", "chi2", "hellinger2")),
    [dist(p)],
)
def same(P: Argument) -> None:
    for name, body in (
        ("KL", log),
        ("TV", lambda r: maximum(0, 1 - r)),
        ("chi2", lambda r: r - 1),
        ("hellinger2", lambda r: 2 - 2 * sqrt(r)),
    ):
        P.calc(word(name, p, p)).eq(mean(p, body(p(x) / p(x))), unfold=SPELLED).eq(mean(p, 0)).eq(0)


_middle = var("M", p.type)
_THREE = [*LAWS, dist(_middle)]


@ENTRIES.state(
    "library/laws/tv-triangle",
    "Triangle inequality",
    "for the total variation",
    TV <= word("TV", p, _middle) + word("TV", _middle, q),
    _THREE,
)
def tv_triangle(P: Argument) -> None:
    first, second = absolute(p(x) - _middle(x)) / 2, absolute(_middle(x) - q(x)) / 2
    chain = P.calc(TV).eq(summed(_half), by=tv_sum).le(summed(first + second)).eq(summed(first) + summed(second))
    chain.eq(P.claim.conclusion.args[1], by=tv_sum)


@ENTRIES.state(
    "library/laws/hellinger-triangle",
    "Triangle inequality",
    "for the Hellinger distance",
    HELLINGER <= (sqrt(word("hellinger2", p, _middle)) + sqrt(word("hellinger2", _middle, q))) ** 2,
    _THREE,
)
def hellinger_triangle(P: Argument) -> None:
    u, v = sqrt(p(x)) - sqrt(_middle(x)), sqrt(_middle(x)) - sqrt(q(x))
    each = P.show(2 * t * (a * c) <= a**2 + t**2 * c**2)
    first, second, cross = summed(u**2), summed(v**2), by_squares(P, u * v, u**2, v**2, each(a=u, c=v))
    chain = P.calc(HELLINGER).eq(summed(_square), by=hellinger_sum).eq(first + second + 2 * summed(u * v))
    chain.le(first + second + 2 * cross.last, by=cross).le((sqrt(first) + sqrt(second)) ** 2)
    chain.eq(P.claim.conclusion.args[1], by=hellinger_sum)
