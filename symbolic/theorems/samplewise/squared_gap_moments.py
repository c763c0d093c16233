"""Two bounds on the squared gap from exponential moments of squares: (5), and Theorem V.1 with no diagonal term."""

from symbolic.kernel.terms import ZERO, eq, fn, num
from symbolic.language.functions import differs, exp, fst, log, snd, sqrt, total
from symbolic.language.probability import STANDARD, empirical_risk, i, k, loss, n, over_pairs, p, risk, s, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import over_samples
from symbolic.theorems.library.marginals import pair_law, sample_law
from symbolic.theorems.library.squares import square_moment
from symbolic.theorems.library.two_squares import EXPONENT, best_tilt_of_two, square_moment_of_two
from symbolic.theorems.library.variational import information_bounds_mean
from symbolic.theorems.samplewise.pairs import (
    CROSS,
    DIAGONAL,
    G2,
    PAIR,
    XOR,
    S,
    W,
    both,
    centred,
    expansion,
    information,
    mean,
    sharper_cross,
    y,
)

ENTRIES = Theorems()
_EIGHTH = num(1) / 8


@ENTRIES.state(
    "samplewise/eq-5/sharper",
    "(5), sharper",
    "the constant may be log(2)/2",
    example=XOR.instance(),
    of="samplewise/eq-5",
    note="The paper leaves the constant open, and does not state the range of the loss.",
)
def eq_5_sharper(P: Argument) -> None:
    """
    given setting standard
    E((R - r_S)^2) <= (I(W; S) + log(2)/2)/n
    """
    scaled = fn(w, fn(s, n * (risk(p, loss, w) - empirical_risk(loss, s, w)) ** 2))
    power = fn(s, exp(total(i, loss(w, s(i)) - E(p, loss(w))) ** 2 / n))
    P.show(n / 2 < n)
    constant = P.show(eq(log(n) - log(n - n / 2), log(2)))
    moment = P.calc(over_samples(s, power(s))).le(exp((log(n) - log(n - n / 2)) / 2), by=square_moment)
    moment.eq(exp(log(2) / 2), by=constant)
    (
        P.calc(mean(exp(scaled(w, S))))
        .eq(mean(power(S)), unfold=[risk, empirical_risk])
        .eq(over_samples(s, power(s)), by=sample_law(f=power))
        .le(exp(log(2) / 2), by=moment)
    )
    bound = P.apply(information_bounds_mean(mu=STANDARD.weight, X=W, Y=STANDARD.function(S), F=scaled, c=log(2) / 2))
    P.calc(G2).eq(mean(scaled(W, S)) / n).le(P.claim.conclusion.args[1], by=bound)


@ENTRIES.state(
    "samplewise/eq-5",
    "(5)",
    "for a loss in [0, 1], the squared gap is at most (I(W; S) + log 3)/n",
    example=XOR.instance(),
    note="The paper leaves the constant open, and does not state the range of the loss. "
    "Here they are log(3) and [0, 1].",
)
def eq_5(P: Argument) -> None:
    """
    given setting standard
    E((R - r_S)^2) <= (I(W; S) + log(3))/n
    """
    P.calc(G2).le((information(W, S) + log(2) / 2) / n, by=eq_5_sharper).le(P.claim.conclusion.args[1])


_SQUARE = fn(w, fn(both, ((centred(w, fst(both)) + centred(w, snd(both))) / 2) ** 2))
_TWO = mean(_SQUARE(W, PAIR))
_root = sqrt(information(W, PAIR) / 2)


@ENTRIES.state(
    "samplewise/thm-V.1/no-diagonal/pair",
    "Theorem V.1, with no diagonal",
    "the squared gap on two examples",
    example=XOR.instance({i: 0, k: 1}),
    of="samplewise/thm-V.1/no-diagonal",
)
def two_examples(P: Argument) -> None:
    """
    for all element i, k in N
    given setting standard
    given i != k
    E(((loss(W, Z[i]) - R + (loss(W, Z[k]) - R))/2)^2) <= 1/8 + sqrt(I(W; Z[i], Z[k])/2)/2
    """
    power = fn(y, fn(z, exp(t * ((loss(w, y) + loss(w, z)) / 2 - E(p, loss(w))) ** 2)))
    tilted = fn(w, fn(both, t * _SQUARE(w, both)))
    with P.assuming(ZERO < t):
        (
            P.calc(mean(exp(tilted(w, PAIR))))
            .eq(mean(power(S(i), S(k))), unfold=risk)
            .eq(E(p, fn(y, E(p, power(y)))), by=pair_law(G=power))
            .le(exp(EXPONENT), by=square_moment_of_two(p=p, g=loss(w), t=t))
        )
        bound = P.apply(information_bounds_mean(mu=STANDARD.weight, X=W, Y=PAIR, F=tilted, c=EXPONENT))
        P.show(t * _TWO <= information(W, PAIR) + EXPONENT, by=bound)
    P.apply(best_tilt_of_two(a=_TWO, b=information(W, PAIR)))


@ENTRIES.state(
    "samplewise/thm-V.1/no-diagonal",
    "Theorem V.1, with no diagonal",
    "from two examples on, the sharper form needs no sum over single examples",
    example=XOR.instance(),
    of="samplewise/thm-V.1",
    note="This is not in the paper.",
)
def no_diagonal(P: Argument) -> None:
    """
    given setting standard
    given 2 <= n
    E((R - r_S)^2) <= 1/(4*n) + pairs(sqrt(I(W; Z[i], Z[k])/2), i, k)/n^2
    """
    # Each pair takes its share of the diagonal.
    P.show(ZERO < n - 1)
    P.show(ZERO <= n - 2)
    scale = n**2 * (n - 1)
    with P.assuming(differs(i, k)):
        each = P.calc((n - 2) * CROSS + 2 * _TWO).le(
            (n - 2) * _root + 2 * (_EIGHTH + _root / 2), by=[sharper_cross(i=i, k=k), two_examples(i=i, k=k)]
        )
    (
        P.calc(G2)
        .eq(total(i, DIAGONAL) / n**2 + over_pairs(CROSS) / n**2, by=expansion)
        .eq(over_pairs((n - 2) * CROSS + 2 * _TWO) / scale)
        .le(over_pairs((n - 2) * _root + 2 * (_EIGHTH + _root / 2)) / scale, by=each)
    )
