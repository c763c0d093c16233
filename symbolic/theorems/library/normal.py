"""The standard normal law, which is that of the type `Real`."""

from symbolic.kernel.logic import assume, at_types, discharge, logic, unfold, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, conjunction, eq, fn, implies, make, replace, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute, exp, log, maximum, minimum, reals, sqrt
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.topics.chances import Draw, cite, converted
from symbolic.provers.moves.topics.divergences.offers import rewritten
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.normal_laws import bounded_function
from symbolic.provers.moves.words import folded
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import a, b, c, d
from symbolic.provers.steps.rewriting import congruent, extensional, transported
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import any_means

ENTRIES = Theorems(uses=[])
y = var("y")


def integrable(body: Term) -> Term:
    return make("integrable", fn(y, body))


def mean(body: Term) -> Term:
    return make("mean", fn(y, body))


def _density(shift: Term) -> Term:
    return exp(shift * y - shift**2 / 2)


def _equal(P: Argument, first: Term, second: Term) -> Theorem:
    """As functions of y."""
    return extensional(y, use(P.show(eq(first, second)).theorem, [y]))


def _shifted(P: Argument, function: Term, shift: Term, exists: Theorem) -> list[Theorem]:
    """The shifted function is integrable, with the mean of the function times the density, which is known to be."""
    flat = _equal(P, function * _density(shift), exists.conclusion.args[0](y))
    weighted = transported(exists, congruent(integrable(function * _density(shift)), {0: flat}))
    found = rewritten(use(law("normal-shift").theorem, [fn(y, function), shift], [weighted]), flat)
    return [logic(part, [found]) for part in found.conclusion.args]


@ENTRIES.state(
    "library/normal/moment",
    "Gaussian moment generating function",
    "the mean of the exponential of an affine function of a standard normal variable",
    conjunction([integrable(exp(a * y + b)), eq(mean(exp(a * y + b)), exp(b + a**2 / 2))]),
    total=True,
)
def moment(P: Argument) -> None:
    value, function = exp(b + a**2 / 2), exp(a * y + a**2 + b)
    constant = use(at_types(law("integrable-constant").theorem, {"'A": REAL}), [value])
    is_integrable, same = _shifted(P, function, -a, constant)
    P.keep(algebra(integrable(exp(a * y + b)), is_integrable))
    P.calc(mean(exp(a * y + b))).eq(mean(value), by=P.keep(same)).eq(value, by=any_means.constant)


h, f = (var(name, arrow(REAL, REAL)) for name in "hf")
k, s, v, x = reals("k s v x")
_moved = h(y + d) * _density(-d)


@ENTRIES.state(
    "library/normal/shift",
    "Gaussian change of measure",
    "a mean under the standard normal law is one under a shifted law, weighted by the density",
    implies(integrable(h(y)), conjunction([integrable(_moved), eq(mean(_moved), mean(h(y)))])),
    total=True,
)
def shift(P: Argument) -> None:
    function = h(y) * exp(d**2 / 2 - d * y)
    with P.assuming(integrable(h(y))):
        is_integrable, same = _shifted(P, function, d, assume(integrable(h(y))))
        P.keep(algebra(integrable(_moved), is_integrable))
        P.keep(algebra(eq(mean(_moved), mean(h(y))), same))


_test = WORDS["test_function"](f)
_shown = mean(f(b + s * (y + d))) - log(mean(exp(f(b + s * y))))


@ENTRIES.state(
    "library/normal/tests",
    "Gaussian divergence",
    "no bounded test function shows more than half the squared shift",
    implies(_test, _shown <= d**2 / 2),
    total=True,
)
def tests(P: Argument) -> None:
    own = f(b + s * (y + d))
    exponent, moment_ = own - d * y - d**2 / 2, mean(exp(f(b + s * y)))
    with P.assuming(_test):
        settle(P, integrable(exp(f(b + s * y))))
        moved = P.apply(shift(h=fn(y, exp(f(b + s * y))), d=d)).theorem
        both = rewritten(moved, _equal(P, exp(own) * _density(-d), exp(exponent)))
        settle(P, integrable(exponent))
        P.keep(logic(integrable(exp(exponent)), [both]))
        jensen = P.keep(cite(place_of(P), "jensen/exponential", X=fn(y, exponent)))
        chain = P.calc(exp(mean(own) - d**2 / 2)).eq(
            exp(mean(exponent)), by=settle(P, eq(mean(exponent), mean(own) - d**2 / 2))
        )
        chain.le(mean(exp(exponent)), by=jensen).eq(moment_, by=P.keep(both))
        P.show(_shown <= d**2 / 2, by=chain)


_laws = WORDS["normal_law"](a, v), WORDS["normal_law"](b, v)
_KL, _has_KL = (WORDS[name](*_laws) for name in ("any_KL", "any_has_KL"))
_supremum = unfold(_KL).conclusion.args[1]


def _clipped(term: Term) -> Term:
    return maximum(-k, minimum(k, term))


def _loss(shift: Term) -> Term:
    """Times `exp(-k)`, it bounds what truncation at k costs."""
    return exp(3 * shift**2 / 2) + 1


_own, _other = _clipped(d * (y + d)), exp(_clipped(d * y))


@ENTRIES.state(
    "library/normal/nearly",
    "Gaussian divergence",
    "a truncated linear test function shows nearly half the squared shift",
    implies(ZERO <= k, d**2 / 2 - exp(-k) * _loss(d) <= mean(_own) - log(mean(_other))),
    total=True,
)
def nearly(P: Argument) -> None:
    least, most = d * (y + d) - exp(d * (y + d) - k), exp(d * y) + exp(-k)
    with P.assuming(ZERO <= b, ZERO < x):
        chain = P.calc(exp(b) + x).le(exp(b) * (1 + x)).le(exp(b) * exp(x)).eq(exp(b + x))
        tangent = P.calc(log(exp(b) + x)).le(log(exp(b + x)), by=chain).eq(b + x)
    with P.assuming(ZERO <= k):
        top, size = P.show(_clipped(x) <= k), P.show(absolute(_clipped(x)) <= k)
        below, above = P.show(x - exp(x - k) <= _clipped(x)), P.show(exp(_clipped(x)) <= exp(x) + exp(-k))
        small = P.calc(absolute(_other)).eq(_other).le(exp(k), by=P.apply(top(x=d * y)))
        for body, bound in ((_own, P.apply(size(x=d * (y + d)))), (_other, small)):
            P.keep(bounded_function(place_of(P), integrable(body), y, use(bound.theorem, [y])))
        value = d**2 - exp(-k) * exp(3 * d**2 / 2)
        low = P.calc(value).eq(mean(least), by=settle(P, eq(value, mean(least))))
        low.le(mean(_own), by=settle(P, mean(least) <= mean(_own), by=below(x=d * (y + d))))
        value = exp(d**2 / 2) + exp(-k)
        high = P.calc(mean(_other)).le(mean(most), by=settle(P, mean(_other) <= mean(most), by=above(x=d * y)))
        high.eq(value, by=settle(P, eq(mean(most), value)))
        logarithm = P.calc(log(mean(_other))).le(log(value), by=[high, settle(P, ZERO < mean(_other))])
        logarithm.le(d**2 / 2 + exp(-k), by=P.apply(tangent(b=d**2 / 2, x=exp(-k))))
        P.keep(converted(place_of(P), P.claim.conclusion.args[1], low.theorem, logarithm.theorem))


@ENTRIES.state(
    "library/normal/kl",
    "Gaussian divergence",
    "the KL divergence between two normal laws with one variance",
    conjunction([WORDS["bounded_above"](*_supremum.args), _has_KL, eq(_KL, (a - b) ** 2 / (2 * v))]),
    [ZERO < v],
    total=True,
)
def kl(P: Argument) -> None:
    scale, (body, condition) = sqrt(v), _supremum.args
    distance, facts = (a - b) / scale, [P.show(ZERO < scale).theorem]
    value = distance**2 / 2

    with P.assuming(_test):
        bound = P.apply(tests(f=f, b=b, s=scale, d=distance))
        each = P.keep(algebra(body(f) <= value, bound.theorem, facts=facts, unfolding=["normal_law"]))
    place, values = place_of(P), {"f": body, "C": condition}
    finite = P.keep(cite(place, "sup/bounded", each.theorem, c=value, **values))
    P.keep(folded(_has_KL, discharge(unfold(_has_KL).conclusion.args[1].args[0], finite.theorem), ["any_has_KL"]))
    upper = P.keep(cite(place_of(P), "sup/least", each.theorem, c=value, **values))
    test = fn(x, _clipped(distance * (x - b) / scale))
    with P.assuming(ZERO <= k):
        P.show(absolute(_clipped(x)) <= k)
        P.keep(cite(place_of(P), "sup/bounded", f=fn(x, absolute(test(x))), C=fn(x, TRUE), c=k))
        least = P.apply(nearly(k=k, d=distance)).theorem
        near = P.calc(least.conclusion.args[0])
        near.le(body(test), by=P.keep(algebra(near.last <= body(test), least, facts=facts, unfolding=["normal_law"])))
        near.le(_supremum, by=P.keep(cite(place_of(P), "sup/above", x=test, **values)))
    with P.assuming(ZERO < c, ZERO < x):
        small = P.show(exp(-(2 * c / x)) * c < x)
    with P.assuming(_supremum < value):
        far = 2 * _loss(distance) / (value - _supremum)
        P.show(ZERO <= far)
        P.show(
            value <= _supremum,
            by=[P.apply(near(k=far)), P.apply(small(c=_loss(distance), x=value - _supremum))],
        )
    lower = P.show(value <= _supremum, cases=[_supremum < value])
    P.calc(_KL).eq(_supremum, unfold="any_KL").eq(value, by=[lower, upper]).eq((a - b) ** 2 / (2 * v))


@ENTRIES.state(
    "library/normal/square-integrable",
    "Gaussian variance",
    "a standard normal variable has a mean square",
    integrable(y**2),
    role="routine",
    total=True,
)
def square_integrable(P: Argument) -> None:
    bound = 2 * exp(y) + 2 * exp(-y)
    size = P.show(absolute(y**2) <= bound).theorem
    P.keep(cited(place_of(P), law("integrable-dominated"), size, p=fn(y, y**2), q=fn(y, bound)))


@ENTRIES.state(
    "library/normal/square",
    "Gaussian variance",
    "the mean square of a standard normal variable",
    eq(mean(y**2), 1),
    role="rewrite",
    total=True,
)
def square(P: Argument) -> None:
    """Under a tilt by d the mean is d. The trapezoid rule bounds that by mean squares, and d tends to 0."""
    second, flat, tilt = mean(y**2), exp(-(d**2) / 2), _density(-d)
    draw = Draw.at(place_of(P), Mean(REAL))
    upper = P.keep(draw.cite("mgf/second-moment", X=draw.outcome, v=1))
    trapezoid = P.show(2 * x * (exp(x + b) - exp(b)) <= x**2 * (exp(x + b) + exp(b)))
    with P.assuming(ZERO < d):
        tilted = []
        for body, own, value in ((y - d, y, -d), ((y - d) ** 2, y**2, second + d**2)):
            settle(P, integrable(body))
            both = P.apply(shift(h=fn(y, body), d=d)).theorem
            exists, same = (logic(part, [both]) for part in both.conclusion.args)
            P.keep(algebra(integrable(own * tilt), exists))
            chain = P.calc(mean(own * tilt)).eq(mean(body), by=P.keep(algebra(eq(mean(own * tilt), mean(body)), same)))
            tilted.append(chain.eq(value, by=settle(P, eq(mean(body), value))))
        small, large = -2 * d * (y * tilt) + 2 * d * flat * y, d**2 * (y**2 * tilt) + d**2 * flat * y**2
        each = P.show(small <= large, by=P.apply(trapezoid(x=-d * y, b=-(d**2) / 2)))
        averaged = settle(P, mean(small) <= mean(large), by=each)
        near = settle(P, 2 * d**2 <= d**2 * (second + d**2 + flat * second), by=[averaged, *tilted])
    rule = scalar_rule(
        ONE <= x, ZERO <= x, x < 1, c <= 1, 2 * (1 - x) ** 2 <= (1 - x) ** 2 * (x + (1 - x) ** 2 + c * x)
    )
    with P.assuming(second < 1):
        place = place_of(P)
        at_the_gap = use(near.theorem, [1 - second])
        weight = replace(flat, {d: 1 - second})
        absurd = cited(place, rule, at_the_gap, place.require(weight <= 1), x=second, c=weight)
    lower = logic(ONE <= second, [discharge(second < 1, absurd)])
    P.keep(logic(eq(second, 1), [upper.theorem, lower]))
