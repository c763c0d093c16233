"""What the number of values says of an entropy, and Fano's inequality."""

from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, forall, implies, make, negation, var
from symbolic.kernel.types import REAL, arrow, product
from symbolic.language.functions import (
    between,
    both,
    differs,
    either,
    fst,
    indicator,
    integer,
    log,
    pair,
    reals,
    series,
    snd,
    total,
)
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, VX, VY, I, O, Pr, Y, mu, o, pairing, v, y
from symbolic.provers.steps.notation import X as ANY
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import change_of_measure
from symbolic.theorems.library.entropy import chance, conditional
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.ranges import single, swap_finite
from symbolic.theorems.library.series import along_the_range, congruent, linear, monotone, scaled
from symbolic.theorems.library.series import count as series_count
from symbolic.theorems.library.shannon import H, as_surprise, conditional_entropy, of_constant
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
X, GUESS = var("X", arrow(O, REAL)), var("Y", arrow(O, REAL))
c, k, m, n, x = reals("c k m n x")
COUNT = n - m + 1


def hits(value: Term) -> Term:
    return series(indicator(eq(value, k)), k, m, n)


def mass(variable: Term) -> Term:
    """The probability that it is one of the integers from m to n."""
    return series(MU.Pr(eq(variable(o), k)), k, m, n)


IN_RANGE = (dist(mu), eq(mass(X), 1))


@ENTRIES.state(
    "library/entropy/one-hit",
    "Sum over a range",
    "a number is at most one of its indices",
    hits(x) <= 1,
    integers=[m, n],
)
def one_hit(P: Argument) -> None:
    with P.assuming(integer(k)):
        step = P.show(
            indicator(x <= k - 1) + indicator(eq(x, k)) <= indicator(x <= k), cases=[eq(x, k), x <= k - 1, x <= k]
        )
    P.show(P.claim.conclusion, by=along_the_range(P, step, formula=hits(x) <= indicator(x <= n)))


@ENTRIES.state(
    "library/entropy/in-range",
    "Values",
    "if the probabilities of some integers add up to 1, the value at a possible outcome is one of them",
    eq(hits(X(o)), 1),
    [*IN_RANGE, possible],
    integers=[m, n],
)
def in_range(P: Argument) -> None:
    missed = fn(v, mu(v) * (1 - hits(X(v))))
    P.show(ZERO <= missed(v), by=one_hit(x=X(v), m=m, n=n))
    small = P.calc(missed(o)).le(MU.E(1 - hits(X(o))), by=term_below_sum(f=missed, v=o))
    small.eq(1 - mass(X), by=_swapped(P, indicator(eq(X(o), k)))).eq(0)
    P.show(P.claim.conclusion, by=[small, one_hit(x=X(o), m=m, n=n)])


def _swapped(P: Argument, body: Term) -> Lemma:
    chain = P.calc(MU.E(series(body, k, m, n))).eq(total(o, mu(o) * series(body, k, m, n)))
    chain.eq(total(o, series(mu(o) * body, k, m, n)), by=_pulled(P, mu(v), fn(o, body)(v)))
    return chain.eq(series(MU.E(body), k, m, n), by=P.apply(swap_finite(f=fn(k, fn(o, mu(o) * body)), m=m, n=n)))


def _counted(P: Argument, each: Term) -> Lemma:
    P.show(m <= n + 1)
    chain = P.calc(series(each, k, m, n)).eq(each * series(1, k, m, n), by=_pulled(P, each, ONE))
    return chain.eq(each * COUNT, by=P.apply(series_count(m=m, n=n)))


@ENTRIES.state(
    "library/entropy/whole-values",
    "Values",
    "the probabilities of a range of integers add up to 1 if the variable keeps to it",
    IN_RANGE[1],
    [dist(mu), forall(o, implies(possible, both(integer(X(o)), between(m, X(o), n))))],
    integers=[m, n],
)
def whole_values(P: Argument) -> None:
    with P.assuming(possible):
        P.show(between(m, X(o), n))
        each = P.show(eq(hits(X(o)), 1), by=P.apply(single(a=fn(k, 1), j=X(o), m=m, n=n)))
    P.calc(mass(X)).eq(MU.E(hits(X(o))), by=_swapped(P, indicator(eq(X(o), k)))).eq(MU.E(1), by=each).eq(1)


_q = var("q", arrow(VY, REAL, REAL))
_own = _q(Y(o), X(o))


@ENTRIES.state(
    "library/entropy/cross",
    "Gibbs' inequality",
    "a conditional entropy is at most the cross-entropy of any guess q at the conditional law",
    conditional(X, X, Y) <= -MU.E(log(_own)),
    [
        *IN_RANGE,
        forall(y, forall(k, ZERO <= _q(y, k))),
        forall(o, implies(possible, ZERO < _own)),
        series(MU.E(_q(Y(o), k)), k, m, n) <= 1,
    ],
    integers=[m, n],
)
def cross(P: Argument) -> None:
    XY, u = pairing(X, Y), var("u", product(REAL, VY))
    ratio = chance(Y) * _own / chance(XY)
    moved = change_of_measure(mu=mu, nu=mu, X=XY, Y=fn(o, pair(k, Y(o))), h=fn(u, _q(snd(u), fst(u))))
    each = P.show(MU.E(indicator(eq(X(o), k)) * ratio) <= MU.E(_q(Y(o), k)), by=P.apply(moved), unfold=Pr)
    with P.assuming(possible):
        one = P.apply(in_range(mu=mu, X=X, m=m, n=n, o=o))
        spread = P.calc(ratio).eq(ratio * hits(X(o)), by=one)
        spread.eq(series(indicator(eq(X(o), k)) * ratio, k, m, n), by=_pulled(P, ratio, indicator(eq(X(o), k))))
        tangent = P.show(log(chance(Y)) + log(_own) - log(chance(XY)) <= ratio - 1)
    small = P.calc(MU.E(ratio)).eq(MU.E(spread.last), by=spread)
    small.eq(series(MU.E(indicator(eq(X(o), k)) * ratio), k, m, n), by=_swapped(P, indicator(eq(X(o), k)) * ratio))
    small.le(series(MU.E(_q(Y(o), k)), k, m, n), by=[monotone, each]).le(1)
    logs = P.show(MU.E(log(chance(Y)) + log(_own) - log(chance(XY))) <= MU.E(ratio - 1), by=tangent)
    surprises = [as_surprise(mu=mu, X=part) for part in (XY, Y)]
    P.show(P.claim.conclusion, by=[logs, small, conditional_entropy(mu=mu, X=X, G=Y), *surprises])


def _pulled(P: Argument, factor: Term, body: Term) -> Lemma:
    return P.apply(scaled(c=factor, a=fn(k, body), m=m, n=n))


@ENTRIES.state(
    "library/entropy/count",
    "Maximum entropy",
    "an entropy is at most the logarithm of the number of values",
    H(X) <= log(COUNT),
    [*IN_RANGE, m <= n],
    integers=[m, n],
)
def count(P: Argument) -> None:
    nothing = fn(o, 0)
    P.show(ZERO < COUNT)
    P.calc(series(MU.E(1 / COUNT), k, m, n)).eq(MU.E(1 / COUNT) * COUNT, by=_counted(P, MU.E(1 / COUNT))).le(1)
    bound = P.apply(cross(mu=mu, X=X, Y=nothing, m=m, n=n, q=fn(x, fn(k, 1 / COUNT))))
    same = P.show(eq(H(pairing(X, nothing)), H(X)), unfold=[I, "KL", Pr])
    parts = [conditional_entropy(mu=mu, X=X, G=nothing), of_constant(mu=mu, x=ZERO)]
    P.calc(H(X)).le(-log(1 / COUNT), by=[bound, same, *parts]).eq(log(COUNT))


@ENTRIES.state(
    "library/entropy/uniform",
    "Entropy",
    "that of a uniform law, whose values each have probability c",
    eq(H(X), -log(c)),
    [*IN_RANGE, forall(k, implies(integer(k), between(m, k, n), eq(MU.Pr(eq(X(o), k)), c)))],
    integers=[m, n],
)
def uniform(P: Argument) -> None:
    hit = indicator(eq(X(o), k))
    with P.assuming(possible):
        one = P.apply(in_range(mu=mu, X=X, m=m, n=n, o=o))
        with P.assuming(integer(k), between(m, k, n)):
            likely = P.show(eq(Pr(mu, X, k), c), by=P.given(P.claim.given[-1]), unfold=Pr)
            with P.assuming(eq(X(o), k)) as value:
                P.calc(chance(X)).eq(Pr(mu, X, k), by=value).eq(c, by=likely)
            P.show(eq(hit * chance(X), hit * c))
        each = P.calc(chance(X)).eq(chance(X) * hits(X(o)), by=one)
        each.eq(series(hit * chance(X), k, m, n), by=_pulled(P, chance(X), hit))
        each.eq(series(hit * c, k, m, n), by=congruent).eq(c * hits(X(o)), by=_pulled(P, c, hit)).eq(c, by=one)
    P.calc(H(X)).eq(-MU.E(log(chance(X))), by=as_surprise).eq(-MU.E(log(c)), by=each).eq(-log(c))


_a, _b = var("a", VX), var("b", VX)
_first = MU.Pr(eq(ANY(o), _a))


def _binary(P: Argument, chance_: Term) -> Lemma:
    P.show(between(0, chance_, 1))
    return P.show(eq(make("h", chance_), -chance_ * log(chance_) - (1 - chance_) * log(1 - chance_)))


@ENTRIES.state(
    "library/entropy/two-values",
    "Binary entropy",
    "it is the entropy of a variable with two values",
    eq(H(ANY), make("h", _first)),
    [dist(mu), forall(o, implies(possible, either(eq(ANY(o), _a), eq(ANY(o), _b))))],
)
def two_values(P: Argument) -> None:
    hit, two = indicator(eq(ANY(o), _a)), P.given(P.claim.given[-1], "o")
    with P.assuming(possible):
        with P.assuming(eq(ANY(o), _a)) as value:
            first = P.calc(chance(ANY)).eq(Pr(mu, ANY, _a), by=value).eq(_first, unfold=Pr)
        with P.assuming(differs(ANY(o), _a)) as other:
            value = P.show(eq(ANY(o), _b), by=two(o=o))
            with P.assuming(ZERO < mu(v)):
                with P.assuming(eq(ANY(v), _a)) as there:
                    P.show(differs(ANY(v), ANY(o)), by=[there, other])
                with P.assuming(differs(ANY(v), _a)):
                    P.calc(ANY(v)).eq(_b, by=two(o=v)).eq(ANY(o), by=value)
                flags = eq(indicator(eq(ANY(v), ANY(o))), 1 - indicator(eq(ANY(v), _a)))
                each = P.show(flags, cases=[eq(ANY(v), _a), eq(ANY(v), ANY(o))])
            second = P.calc(chance(ANY)).eq(MU.E(1 - hit), by=each, unfold=Pr).eq(1 - _first)
        logs = hit * log(_first) + (1 - hit) * log(1 - _first)
        surprise = P.show(eq(log(chance(ANY)), logs), by=[first, second], cases=[eq(ANY(o), _a)])
    chain = P.calc(H(ANY)).eq(-MU.E(log(chance(ANY))), by=as_surprise).eq(-MU.E(logs), by=surprise)
    chain.eq(make("h", _first), by=_binary(P, _first))


_ERROR = MU.Pr(differs(X(o), GUESS(o)))


@ENTRIES.state(
    "library/entropy/fano",
    "Fano's inequality",
    "c is at least the number of values, less the probability that the guess Y is one of them",
    conditional(X, X, GUESS) <= make("h", _ERROR) + _ERROR * log(c),
    [*IN_RANGE, m <= n, ZERO < c, COUNT - mass(GUESS) <= c],
    integers=[m, n],
)
def fano(P: Argument) -> None:
    binary, hit, wrong = _binary(P, _ERROR), indicator(eq(x, k)), negation(eq(X(o), GUESS(o)))
    q = fn(x, fn(k, hit * (1 - _ERROR) + (1 - hit) * (_ERROR / c)))
    P.show(ZERO <= q(x, k), cases=[eq(x, k)])
    flag, own = indicator(wrong), q(GUESS(o), X(o))
    logs = (1 - flag) * log(1 - _ERROR) + flag * (log(_ERROR) - log(c))
    with P.assuming(possible):
        for case, part in ((wrong, flag), (wrong.args[0], 1 - flag)):
            share = fn(o, mu(o) * part)
            P.show(ZERO <= share(v))
            with P.assuming(case) as here:
                seen = P.calc(0).lt(mu(o)).eq(share(o), by=here).le(MU.E(part), by=term_below_sum(f=share, v=o))
                value = _ERROR / c if case is wrong else 1 - _ERROR
                P.show(ZERO < (_ERROR if case is wrong else value), by=seen)
                plain = P.show(
                    eq(own, value), by=P.keep(algebra(eq(indicator(eq(GUESS(o), X(o))), 1 - flag))), cases=[case]
                )
                P.show(ZERO < own, by=plain)
                P.calc(log(own)).eq(log(value), by=plain).eq(log(_ERROR) - log(c) if case is wrong else log(value)).eq(
                    logs, by=here
                )
        P.show(ZERO < own, cases=[wrong.args[0]])
        each = P.show(eq(log(own), logs), cases=[wrong.args[0]])
    seen = (
        P.calc(mass(GUESS))
        .eq(MU.E(hits(GUESS(o))), by=_swapped(P, indicator(eq(GUESS(o), k))))
        .le(1, by=P.apply(one_hit(x=GUESS(o), m=m, n=n)))
    )
    share, guessed = _ERROR / c, fn(k, MU.Pr(eq(GUESS(o), k)))
    split = P.apply(linear(c=1 - _ERROR - share, a=guessed, b=fn(k, share), m=m, n=n))
    added = P.calc(series(MU.E(q(GUESS(o), k)), k, m, n)).eq(split.theorem.conclusion.args[0])
    added.eq((1 - _ERROR - share) * mass(GUESS) + share * COUNT, by=[split, _counted(P, share)]).le(1, by=seen)
    chain = P.calc(conditional(X, X, GUESS)).le(-MU.E(log(own)), by=cross(mu=mu, X=X, Y=GUESS, m=m, n=n, q=q))
    chain.eq(-MU.E(logs), by=each).eq(P.claim.conclusion.args[1], by=binary)
