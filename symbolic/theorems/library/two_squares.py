"""The exponential moments of the squared average of two independent terms in [0, 1], centred."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ZERO, Term, eq, fn, implies, negation, num, var
from symbolic.language.functions import between, exp, sqrt
from symbolic.language.probability import Z, p, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import E, a, b, c, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import g
from symbolic.theorems.library.squares import HALF, MEAN, UNIT, square_below_line, square_moment_step
from symbolic.theorems.library.subgaussian import exponential_chord

ENTRIES = Theorems()
y, EXPONENT, FOUR = var("y", Z), t / 8 + t**2 / 32, num(4)


def _power(deviation: Term) -> Term:
    return exp(t * deviation**2)


def _coins(chance: Term) -> Term:
    """The moment when both terms are coins."""
    return (
        chance**2 * _power(1 - chance)
        + 2 * chance * (1 - chance) * _power(HALF - chance)
        + (1 - chance) ** 2 * _power(chance)
    )


@ENTRIES.state(
    "library/square-moment-coin",
    "Squares",
    "a coin has the largest moment for its mean",
    E(p, fn(z, _power(c + g(z) / 2))) <= (1 - MEAN) * _power(c) + MEAN * _power(c + HALF),
    [*UNIT, ZERO <= t],
)
def square_moment_coin(P: Argument) -> None:
    rise = t * (c + num(1) / 4)
    line = P.show((c + g(z) / 2) ** 2 <= c**2 + g(z) * (c + num(1) / 4), by=square_below_line(c=2 * c, a=g(z)))
    chord = P.show(exp(rise * g(z)) <= 1 - g(z) + g(z) * exp(rise), by=exponential_chord(t=rise, a=g(z), b=0))
    ends = P.show(eq(_power(c + HALF), _power(c) * exp(rise)), by=law("exp-add")(x=t * c**2, y=rise))
    (
        P.calc(P.claim.conclusion.args[0])
        .le(E(p, fn(z, exp(t * (c**2 + g(z) * (c + num(1) / 4))))), by=line)
        .eq(E(p, fn(z, exp(t * c**2 + rise * g(z)))))
        .rewrite(law("exp-add"))
        .le(E(p, fn(z, _power(c) * (1 - g(z) + g(z) * exp(rise)))), by=chord)
        .eq(P.claim.conclusion.args[1], by=ends)
    )


@ENTRIES.state(
    "library/two-coins",
    "Squares",
    "the moment of two coins, for large t",
    _coins(a) <= exp(EXPONENT),
    [between(0, a, HALF), FOUR <= t],
    example=Instance({t: FOUR}),
)
def two_coins(P: Argument) -> None:
    """Over `t`, each exponent less `EXPONENT` is largest at its vertex or at 4. That leaves a bound in `a` alone."""
    weights, deviations = (a**2, 2 * a * (1 - a), (1 - a) ** 2), (1 - a, HALF - a, a)
    vertex, edge = 8 * (b - num(1) / 8) ** 2, 4 * b - 1
    anywhere = P.show(t * b <= vertex + EXPONENT, by=P.show(ZERO <= (t - 16 * b + 2) ** 2))
    with P.assuming(b <= num(1) / 4):
        beyond = P.show(t * b <= edge + EXPONENT, by=P.show(ZERO <= (t - 4) * (t + 8 - 32 * b)))
    peaks = [fn(b, peak)(x**2) for peak, x in zip((vertex, edge, edge), deviations, strict=True)]
    for x in deviations[1:]:
        P.show(x**2 <= num(1) / 4)
    terms = [
        P.calc(weight * _power(x)).le(weight * exp(peak + EXPONENT), by=bound(b=x**2)).rewrite(law("exp-add"))
        for weight, x, peak, bound in zip(weights, deviations, peaks, (anywhere, beyond, beyond), strict=True)
    ]
    first, second, third = (weight * exp(peak) for weight, peak in zip(weights, peaks, strict=True))
    parts = [P.show(part <= num(share) / 100) for part, share in ((first, 44), (second, 19), (third, 37))]
    small = P.show(first + second + third <= 1, by=parts)
    P.calc(_coins(a)).le((first + second + third) * exp(EXPONENT), by=terms).le(1 * exp(EXPONENT), by=small)


def _twice(body: Term) -> Term:
    return E(p, fn(y, E(p, fn(z, body))))


@ENTRIES.state(
    "library/square-moment-of-two",
    "Squares",
    "the mean of exp(t X^2), for an average X of two terms",
    _twice(_power((g(y) + g(z)) / 2 - MEAN)) <= exp(EXPONENT),
    [*UNIT, ZERO < t],
)
def square_moment_of_two(P: Argument) -> None:
    moment, scale = P.claim.conclusion.args[0], 4 / t
    with P.assuming(FOUR <= t):
        P.show(between(0, MEAN, 1))
        with P.assuming(MEAN <= HALF):
            P.apply(two_coins(a=MEAN, t=t))
        with P.assuming(negation(MEAN <= HALF)):
            P.show(_coins(MEAN) <= exp(EXPONENT), by=two_coins(a=1 - MEAN, t=t))
        coins = P.show(_coins(MEAN) <= exp(EXPONENT), cases=[MEAN <= HALF])
        low, high = (E(p, fn(z, _power(start + g(z) / 2))) for start in (-MEAN, HALF - MEAN))
        ends = [square_moment_coin(p=p, g=g, t=t, c=start) for start in (-MEAN, HALF - MEAN)]
        (
            P.calc(moment)
            .eq(_twice(_power(g(y) / 2 - MEAN + g(z) / 2)))
            .le(
                E(p, fn(y, (1 - MEAN) * _power(g(y) / 2 - MEAN) + MEAN * _power(g(y) / 2 - MEAN + HALF))),
                by=square_moment_coin,
            )
            .eq((1 - MEAN) * low + MEAN * high)
            .le(
                (1 - MEAN) * ((1 - MEAN) * _power(-MEAN) + MEAN * _power(-MEAN + HALF))
                + MEAN * ((1 - MEAN) * _power(HALF - MEAN) + MEAN * _power(HALF - MEAN + HALF)),
                by=ends,
            )
            .eq(_coins(MEAN))
            .le(exp(EXPONENT), by=coins)
        )
    with P.assuming(negation(FOUR <= t)):
        less = scale - HALF
        P.show(t < 4)
        for side in (HALF < scale, HALF < less, ZERO < less):
            P.show(side)
        second = square_moment_step(p=p, g=g, c=0, b=less)
        (
            P.calc(moment)
            .eq(_twice(exp((g(y) - MEAN + g(z) - MEAN) ** 2 / scale)))
            .le(E(p, fn(y, exp(1 / (4 * scale) + (g(y) - MEAN) ** 2 / less))), by=square_moment_step)
            .rewrite(law("exp-add"))
            .eq(exp(1 / (4 * scale)) * E(p, fn(y, exp((0 + g(y) - MEAN) ** 2 / less))))
            .le(exp(1 / (4 * scale)) * exp(1 / (4 * less) + ZERO**2 / (less - HALF)), by=second)
            .eq(exp(1 / (4 * scale) + 1 / (4 * less)), by=law("exp-add")(x=1 / (4 * scale), y=1 / (4 * less)))
            .le(exp(EXPONENT))
        )
    P.show(P.claim.conclusion, cases=[FOUR <= t])


_excess = a - num(1) / 8
_AT_BEST = fn(t, implies(ZERO < t, t * a <= b + EXPONENT))(16 * _excess)


@ENTRIES.state(
    "library/best-tilt-of-two",
    "Optimisation",
    "the best t for the squared average of two terms",
    a <= num(1) / 8 + sqrt(b / 2) / 2,
    [ZERO <= b, _AT_BEST],
)
def best_tilt_of_two(P: Argument) -> None:
    with P.assuming(ZERO < 16 * _excess):
        best = P.show((2 * _excess) ** 2 <= b / 2, by=P.show(_AT_BEST.args[1]))
        P.show(P.claim.conclusion, by=best)
    P.show(P.claim.conclusion, cases=[ZERO < 16 * _excess])
