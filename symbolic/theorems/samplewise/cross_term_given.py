"""(49) and (50): the steps of the printed proof of Theorem A.2 that lead up to (51)."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, negation, num, var
from symbolic.kernel.types import BOOL
from symbolic.language.functions import absolute, between, differs, indicator, pair, sqrt
from symbolic.language.probability import LAWS, SUPERSAMPLE, average, i, k, w
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, Pr, X, f, given, mu, o, x
from symbolic.provers.steps.notation import E as mean
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import given_support, tower
from symbolic.theorems.library.subgaussian import decoupling_bounded
from symbolic.theorems.library.supersample import pairs
from symbolic.theorems.samplewise.ghost_gap import CROSS_TERM
from symbolic.theorems.samplewise.pairs import GIVEN, XOR

ENTRIES = Theorems()
E, T, J, W = (SUPERSAMPLE.E, SUPERSAMPLE.T, SUPERSAMPLE.J, SUPERSAMPLE.W)
_THEOREM, _FIRST = "samplewise/thm-A.2", XOR.instance({i: 0})
_PAIRS = ((0, 1), (0, 1))
bit, _known = var("j", BOOL), pair(W, pair(J(i), T))
INNER = fn(w, fn(bit, fn(pairs, SUPERSAMPLE.at(_known, pair(w, pair(bit, pairs))).E(CROSS_TERM))))
"""The function f of (49)."""
_inner = INNER(W, J(i), T)


@ENTRIES.state(
    "samplewise/eq-49",
    "(49)",
    "a cross term, given first W, J_i and the supersample, and then the supersample",
    example=_FIRST,
    of=_THEOREM,
)
def conditioned(P: Argument) -> None:
    """
    for all element i in N
    given setting supersample with any loss
    E((loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))*(sum(ind(k != i)*(loss(W, T[k, J[k]])
        - loss(W, T[k, not J[k]])), k, 1, n)/n)) = E(E(E((loss(W, T[i, J[i]]) - loss(W, T[i, not J[i]]))
        *(sum(ind(k != i)*(loss(W, T[k, J[k]]) - loss(W, T[k, not J[k]])), k, 1, n)/n) @ W, (J[i], T)) | T))
    """
    (
        P.calc(E(CROSS_TERM))
        .rewrite(tower(mu=SUPERSAMPLE.weight, f=CROSS_TERM, G=_known).reversed)
        .rewrite(tower(mu=SUPERSAMPLE.weight, f=_inner, G=T).reversed)
    )


_conditional = mean(given(mu, X, x), f)


@ENTRIES.state(
    "samplewise/eq-50/range",
    "before (50)",
    "a conditional mean of a quantity in [-1, 1] lies in [-1, 1]",
    of="samplewise/eq-50",
    note="Given a value of probability 0, the mean is 0. (50) needs this case, since it draws W and J_i separately.",
)
def conditional_range(P: Argument) -> None:
    """
    for all type 'X; finite O; distribution mu on O; table f in O -> Real; table X in O -> 'X; element x in 'X
    given forall y in O: -1 <= f[y] <= 1
    -1 <= E(f[y], y ~ given(mu, X, x)) <= 1
    """
    mass, here = Pr(mu, X, x), indicator(eq(X(o), x))
    with P.assuming(ZERO < mass):
        P.show(P.claim.conclusion)
    with P.assuming(negation(ZERO < mass)) as null:
        above = P.calc(MU.E(here * f(o))).le(MU.E(here * 1)).eq(mass, unfold=Pr)
        below = P.calc(-mass).eq(MU.E(here * -1), unfold=Pr).le(MU.E(here * f(o)))
        none = P.show(eq(MU.E(here * f(o)), 0), by=[above, below, null])
        zero = P.calc(_conditional).eq(MU.E(here * f(o)) * (1 / mass), unfold=given).rewrite(none).eq(0)
        P.show(P.claim.conclusion, by=zero)
    P.show(P.claim.conclusion, cases=[ZERO < mass])


_there, _other = SUPERSAMPLE.at(T, pairs), var("v", SUPERSAMPLE.outcome.type)
_any = var("f", INNER.type)
_POSSIBLE_PAIRS = ZERO < Pr(SUPERSAMPLE.weight, SUPERSAMPLE.function(T), pairs)
_root = sqrt(2 * _there.I(W, J(i)))


def _separately(inner: Term) -> Term:
    """Given the supersample, the mean when `W` and `J_i` are drawn independently."""
    return _there.E(mean(_there.weight, fn(_other, inner(W, SUPERSAMPLE.function(J(i))(_other), pairs))))


def _step(inner: Term) -> Term:
    return _there.E(inner(W, J(i), T)) <= _root + _separately(inner)


@ENTRIES.state(
    "samplewise/eq-50/any",
    "(50), for any f",
    "Lemma 2 given the supersample, for any function with values in [-1, 1]",
    _step(_any),
    [*LAWS, _POSSIBLE_PAIRS, forall(w, forall(bit, between(-1, _any(w, bit, pairs), 1)))],
    example=XOR.instance({i: 0, pairs: _PAIRS}),
    of="samplewise/eq-50",
)
def decoupled_any(P: Argument) -> None:
    at_pairs = fn(w, fn(bit, _any(w, bit, pairs)))
    with P.assuming(ZERO < _there.weight(SUPERSAMPLE.outcome)):
        support = P.apply(given_support(mu=SUPERSAMPLE.weight, X=T, x=pairs, o=SUPERSAMPLE.outcome))
        P.show(eq(_any(W, J(i), T), at_pairs(W, J(i))), by=P.show(eq(T, pairs), by=support))
    same = P.show(eq(_there.E(_any(W, J(i), T)), _there.E(at_pairs(W, J(i)))))
    lemma = decoupling_bounded(mu=_there.weight, X=W, Y=J(i), F=at_pairs, low=fn(w, -1), sigma=1)
    apart = _there.E(at_pairs(W, J(i))) - _separately(_any)
    P.show(_step(_any), by=[same, P.calc(apart).le(absolute(apart)).le(_root, by=lemma)])


@ENTRIES.state(
    "samplewise/eq-50",
    "(50)",
    "given the supersample, a cross term is at most sqrt(2 I(W; J_i)) plus its mean for independent W and J_i",
    _step(INNER),
    [*GIVEN, _POSSIBLE_PAIRS],
    example=XOR.instance({i: 0, pairs: _PAIRS}),
    of=_THEOREM,
    note="In our copy the root also covers the last mean. We read it as covering only 2 I, which is what Lemma 2 "
    "gives. The paper goes on to take the last mean as 0: see samplewise/eq-51.",
)
def decoupled(P: Argument) -> None:
    term = indicator(differs(k, i)) * SUPERSAMPLE.difference(k)
    P.show(between(-1, term, 1))
    above = P.calc(average(k, term)).le(average(k, num(1))).eq(1)
    below = P.calc(-1).eq(average(k, num(-1))).le(average(k, term))
    P.show(between(-1, CROSS_TERM, 1), by=[above, below])
    P.apply(conditional_range(mu=SUPERSAMPLE.weight, f=CROSS_TERM, X=_known, x=pair(w, pair(bit, pairs))))
    P.apply(decoupled_any(i=i, T=pairs, f=INNER))
