"""Random things with one law give every function one mean."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, fresh, implies, num, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import between, choose, fst, indicator, pair, snd, total
from symbolic.language.probability import dist
from symbolic.provers.moves import words
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, VX, VY, A, B, E, O, Pr, X, f, given, mu, nu, o, r, v, x
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.tactics import substituted
from symbolic.theorems.library.conditioning import Y, exchange, given_support, tower
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
same, SPELLED = WORDS["finite_same"], ("finite_same", "mass", "law_of", "product_law", "sign_law", "Pr")
h = var("h", arrow(VX, REAL))


def mean_under(weight: Term) -> Term:
    """A table as a law."""
    body = fresh("f", weight.type, [weight])
    return fn(body, E(weight, body))


def law_under(weight: Term, thing: Term) -> Term:
    return WORDS["law_of"](mean_under(weight), thing)


def restated(P: Argument, formula: Term, fact: Lemma, *names: str) -> Lemma:
    """The same by algebra, once the words for laws are spelled out."""
    return P.show(formula, by=fact, unfold=[*SPELLED, *names])


_SAME = same(law_under(mu, X), law_under(nu, Y))


@ENTRIES.state(
    "library/same-law/cancelling",
    "Signed weights",
    "if the squares of their totals at each value add up to 0, they give every function of the value the mean 0",
    eq(MU.E(h(X(o))), 0),
    [eq(MU.E(Pr(mu, X, X(o))), 0)],
)
def cancelling(P: Argument) -> None:
    """A sum over values is one over outcomes, with each value shared among those that have it."""
    ones, k, mass = fn(o, 1), var("k", h.type), Pr(mu, X, X(o))
    count = Pr(ones, X, X(o))
    counted = term_below_sum(f=fn(v, indicator(eq(X(v), X(o)))), v=o)
    P.calc(0).lt(1).le(count, by=counted, unfold=Pr)
    shares = fn(x, fn(v, k(x) / Pr(ones, X, x)))
    spread = P.calc(MU.E(k(X(o)))).eq(MU.E(count * shares(X(o), o)))
    spread.eq(
        E(ones, fn(o, E(mu, fn(v, indicator(eq(X(v), X(o))) * shares(X(o), v))))),
        by=exchange(mu=ones, nu=mu, X=X, Y=X, F=shares),
    )
    spread.eq(total(o, mass * k(X(o)) / count), unfold=Pr)
    square = fn(o, mass**2 / count)
    P.show(ZERO <= square(o))
    chain = P.calc(square(o)).le(total(o, square(o)), by=term_below_sum(f=square, v=o))
    chain.eq(MU.E(mass), by=P.apply(spread(k=fn(x, Pr(mu, X, x))))).eq(0)
    none = P.show(eq(mass, 0), by=chain)
    P.calc(MU.E(h(X(o)))).eq(total(o, mass * h(X(o)) / count), by=P.apply(spread(k=h))).eq(0, by=none)


@ENTRIES.state(
    "library/same-law/means",
    "Equal laws",
    "they give every function the same mean",
    eq(MU.E(h(X(o))), E(nu, fn(r, h(Y(r))))),
    [_SAME],
)
def same_means(P: Argument) -> None:
    """The difference of the two weights lives on the outcomes of both."""
    t = var("t", product(BOOL, product(O, A)))
    is_first, first, second = fst(t), fst(snd(t)), snd(snd(t))
    signed = fn(t, choose(is_first, mu(first) * indicator(eq(second, r)), -nu(second) * indicator(eq(first, v))))
    value = fn(t, choose(is_first, X(first), Y(second)))
    restated(P, eq(E(signed, fn(t, Pr(signed, value, value(t)))), 0), P.given(_SAME))
    none = P.apply(cancelling(mu=signed, X=value, h=h))
    restated(P, P.claim.conclusion, none(v=v, r=r))


@ENTRIES.state(
    "library/same-law/masses",
    "Equal laws",
    "it is enough that each value is as likely",
    _SAME,
    [forall(x, eq(Pr(mu, X, x), Pr(nu, Y, x)))],
)
def by_masses(P: Argument) -> None:
    gap = fn(x, Pr(mu, X, x) - Pr(nu, Y, x))
    restated(P, _SAME, P.show(eq(MU.E(gap(X(o))), E(nu, fn(r, gap(Y(r))))), by=P.given(P.claim.given[0])))


_g = var("g", arrow(A, REAL))


@ENTRIES.state(
    "library/same-law/coupled",
    "Equal laws",
    "two quantities that agree wherever the two things do have the same mean",
    eq(E(mu, f), E(nu, _g)),
    [dist(mu), dist(nu), _SAME, forall(o, forall(r, implies(eq(X(o), Y(r)), eq(f(o), _g(r)))))],
)
def coupled(P: Argument) -> None:
    there, average = given(nu, Y, X(o)), fn(x, E(given(nu, Y, x), _g))
    as_likely = P.apply(same_means(mu=mu, nu=nu, X=X, Y=Y, h=fn(x, indicator(eq(x, X(o))))))
    with P.assuming(possible):
        P.calc(0).lt(Pr(mu, X, X(o))).eq(Pr(nu, Y, X(o)), by=as_likely, unfold=Pr)
        with P.assuming(ZERO < there(r)):
            P.show(eq(X(o), Y(r)), by=P.apply(given_support(mu=nu, X=Y, x=X(o), o=r)))
            each = P.show(eq(f(o), _g(r)), by=P.given(P.claim.given[-1]))
        value = P.calc(f(o)).eq(E(there, fn(r, f(o)))).eq(average(X(o)), by=each)
    (
        P.calc(E(mu, f))
        .eq(MU.E(average(X(o))), by=value)
        .eq(E(nu, fn(r, average(Y(r)))), by=same_means(mu=mu, nu=nu, X=X, Y=Y, h=average))
        .eq(E(nu, _g), by=tower)
    )


_both, _xi, _s = var("X", arrow(O, product(VX, VY))), var("xi", arrow(B, REAL)), var("s", B)
_Z, _joint = var("Z", arrow(B, VY)), var("h", arrow(product(VX, VY), REAL))
_PRODUCT = same(law_under(mu, _both), WORDS["product_law"](law_under(nu, Y), law_under(_xi, _Z)))


@ENTRIES.state(
    "library/same-law/product",
    "Fubini's theorem",
    "a mean under a product of laws is an iterated mean",
    eq(MU.E(_joint(_both(o))), E(nu, fn(r, E(_xi, fn(_s, _joint(pair(Y(r), _Z(_s)))))))),
    [_PRODUCT],
    example=Instance({}, {"'X": 1, "'Y": 1}),
)
def product_means(P: Argument) -> None:
    t = var("t", product(A, B))
    weight, thing = fn(t, nu(fst(t)) * _xi(snd(t))), fn(t, pair(Y(fst(t)), _Z(snd(t))))
    restated(P, same(law_under(mu, _both), law_under(weight, thing)), P.given(_PRODUCT))
    restated(P, P.claim.conclusion, P.apply(same_means(mu=mu, X=_both, nu=weight, Y=thing, h=_joint)))


_U, _real, _p, _b = var("U", arrow(O, REAL)), var("h", arrow(REAL, REAL)), var("p"), var("b", BOOL)
_SIGN, _COIN = same(law_under(mu, _U), WORDS["sign_law"]()), same(law_under(mu, _U), WORDS["coin_law"](_p))


def _on_two_values(P: Argument, fact: Lemma, weights: tuple[Term, Term], values: tuple[int, int]) -> None:
    weight, thing = (fn(_b, choose(_b, *two)) for two in (weights, values))
    restated(P, same(law_under(mu, _U), law_under(weight, thing)), fact)
    restated(P, P.claim.conclusion, P.apply(same_means(mu=mu, X=_U, nu=weight, Y=thing, h=_real)))


@ENTRIES.state(
    "library/same-law/sign",
    "Rademacher sign",
    "the mean of a function of it",
    eq(MU.E(_real(_U(o))), (_real(1) + _real(-1)) / 2),
    [dist(mu), _SIGN],
    example=Instance({_U: (num(1), num(-1))}),
)
def sign_means(P: Argument) -> None:
    _on_two_values(P, P.given(_SIGN), (num(1) / 2, num(1) / 2), (1, -1))


@ENTRIES.state(
    "library/same-law/coin",
    "Bernoulli variable",
    "the mean of a function of it",
    eq(MU.E(_real(_U(o))), _p * _real(1) + (1 - _p) * _real(0)),
    [dist(mu), between(0, _p, 1), _COIN],
    example=Instance({_U: (num(1), num(0)), _p: num(1) / 2}),
)
def coin_means(P: Argument) -> None:
    weighed, a, c = WORDS["weighed"], var("a"), var("c")
    with P.assuming(ZERO <= a):
        plain = P.show(eq(weighed(a, c), a * c), unfold=weighed, cases=[eq(a, 0), ZERO < a])
    linear = fn(_real, _p * _real(1) + (1 - _p) * _real(0))
    L = var("L", linear.type)
    spelled = words.plain(WORDS["coin_law"](_p), ["coin_law"])
    law = P.calc(WORDS["coin_law"](_p)).eq(spelled, unfold="coin_law").eq(linear, by=plain)
    _on_two_values(
        P, P.keep(substituted(P.given(_COIN).theorem, law.theorem, fn(L, same(_COIN.args[0], L)))), (_p, 1 - _p), (1, 0)
    )
