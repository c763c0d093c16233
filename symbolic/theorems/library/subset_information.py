"""The information in a subset of independent variables is a supermodular function of the subset."""

from symbolic.kernel.reduction import Reducer
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import arrow
from symbolic.language.functions import both, indicator, log, total
from symbolic.language.probability import N, dist, i, k, n, restricted, u
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import KL, MU, A, I, O, Pr, X, empty, mu, o, pairing, with_member
from symbolic.provers.steps.rewriting import symmetric, transported
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.entropy import chance, conditional, determines
from symbolic.theorems.library.information import (
    chain_rule,
    conditioning_further,
    conditioning_independent,
    information_symmetric,
)
from symbolic.theorems.library.products import LARGER, sum_insert
from symbolic.theorems.library.subsets import m, restricted_equal
from symbolic.theorems.library.supermodular import mean_root, part, supermodular_roots, within

ENTRIES = Theorems()
V = var("V", arrow(O, N, A))
"""A family of random variables, one at each position."""
INDEPENDENT = (dist(mu), forall(u, forall(k, implies(negation(u(k)), eq(MU.I(restricted(V(o), u), V(o, k)), 0)))))
_x, _y = var("x", arrow(N, A)), var("y", arrow(N, A))


def _part(subset: Term) -> Term:
    return fn(o, restricted(V(o), subset))


def _told(subset: Term) -> Term:
    return I(mu, X, _part(subset))


def _entries(subset: Term) -> Term:
    return forall(i, implies(subset(i), eq(_x(i), _y(i))))


def _agree(subset: Term) -> Term:
    return eq(restricted(_x, subset), restricted(_y, subset))


@ENTRIES.state(
    "library/restricted-member",
    "Subsets",
    "a restriction holds the entry at each member",
    eq(_x(k), _y(k)),
    [_agree(u), u(k)],
)
def restricted_member(P: Argument) -> None:
    equivalent = P.apply(restricted_equal(x=_x, y=_y, u=u)).theorem
    P.show(P.claim.conclusion, by=Lemma(transported(P.given(_agree(u)).theorem, symmetric(equivalent))))


@ENTRIES.state(
    "library/restricted-agreeing",
    "Subsets",
    "a restriction depends only on the entries at the members",
    _agree(u),
    [_entries(u)],
)
def restricted_agreeing(P: Argument) -> None:
    P.show(
        _agree(u),
        by=Lemma(transported(P.given(_entries(u)).theorem, P.apply(restricted_equal(x=_x, y=_y, u=u)).theorem)),
    )


@ENTRIES.state(
    "library/restricted-within",
    "Subsets",
    "a restriction holds those to smaller subsets",
    _agree(part),
    [_agree(u), within(part, u)],
)
def restricted_within(P: Argument) -> None:
    P.show(_entries(part), by=restricted_member(x=_x, y=_y, u=u))
    P.show(_agree(part), by=restricted_agreeing)


@ENTRIES.state(
    "library/restricted-larger",
    "Subsets",
    "a restriction and one more entry are the restriction to the larger subset",
    eq(_agree(LARGER), both(eq(_x(k), _y(k)), _agree(u))),
)
def restricted_larger(P: Argument) -> None:
    together, apart = P.claim.conclusion.args
    with P.assuming(together):
        P.show(apart, by=[restricted_member(x=_x, y=_y, u=LARGER), restricted_within(x=_x, y=_y, u=LARGER)])
    with P.assuming(apart):
        with P.assuming(LARGER(i)):
            P.show(eq(_x(i), _y(i)), by=restricted_member(x=_x, y=_y, u=u), cases=[eq(i, k)])
        P.show(together, by=restricted_agreeing)
    P.show(P.claim.conclusion, by=law("equivalent"))


_NEW = fn(o, V(o, k))


@ENTRIES.state(
    "library/information-gain",
    "Chain rule",
    "a new member of a subset adds its conditional information",
    eq(_told(LARGER), _told(u) + conditional(X, _NEW, _part(u))),
    [dist(mu)],
)
def information_gain(P: Argument) -> None:
    names, joined = [I, KL, Pr], pairing(_NEW, _part(u))
    same = P.calc(Reducer(["I", "KL", "Pr"])(_told(LARGER))).rewrite(restricted_larger)
    P.show(P.claim.conclusion, by=[chain_rule, P.show(eq(_told(LARGER), I(mu, X, joined)), by=same, unfold=names)])


@ENTRIES.state(
    "library/information-of-nothing", "Information", "the empty subset holds none", eq(_told(empty(N)), 0), [dist(mu)]
)
def information_of_nothing(P: Argument) -> None:
    ratio = chance(X) / (chance(X) * MU.E(1))
    P.calc(_told(empty(N))).eq(MU.E(log(ratio)), unfold=[I, KL, Pr, restricted]).eq(
        MU.E(log(chance(X) / chance(X)))
    ).eq(MU.E(0)).eq(0)


def _unrelated(P: Argument, subset: Term) -> Lemma:
    """A variable outside the subset tells nothing about those in it."""
    return (
        P.calc(I(mu, _NEW, _part(subset)))
        .eq(I(mu, _part(subset), _NEW), by=information_symmetric)
        .eq(0, by=P.given(INDEPENDENT[1]))
    )


_one_by_one = total(i, indicator(u(i)) * MU.I(X(o), V(o, i)))


@ENTRIES.state(
    "library/information-superadditive",
    "Information",
    "independent variables tell at least as much together as one by one",
    _one_by_one <= _told(u),
    INDEPENDENT,
)
def information_superadditive(P: Argument) -> None:
    claim = fn(u, _one_by_one <= _told(u))
    first = P.show(claim(empty(N)), by=P.show(ZERO <= _told(empty(N))))
    with P.assuming(negation(part(k))), P.assuming(claim(part)) as before:
        more = P.apply(conditioning_independent(mu=mu, X=X, Y=_NEW, G=_part(part)), by=_unrelated(P, part))
        gain, term = (
            information_gain(mu=mu, X=X, V=V, u=part, k=k),
            sum_insert(u=part, k=k, phi=fn(i, MU.I(X(o), V(o, i)))),
        )
        step = P.show(claim(with_member(part, k)), by=[before, more, gain, term])
    P.apply(law("subset-induction")(C=claim, U=u), by=[first, step])


@ENTRIES.state(
    "library/information-supermodular",
    "Information",
    "an independent variable adds at least as much to a larger subset",
    _told(with_member(part, k)) - _told(part) <= _told(LARGER) - _told(u),
    [*INDEPENDENT, within(part, u), negation(u(k))],
)
def information_supermodular(P: Argument) -> None:
    P.show(determines(_part(u), _part(part)), by=restricted_within(u=u))
    P.calc(I(mu, _NEW, _part(u))).eq(0, by=_unrelated(P, u)).le(I(mu, _NEW, _part(part)))
    more = P.apply(conditioning_further(mu=mu, X=X, Y=_NEW, U=_part(part), G=_part(u)))
    P.show(P.claim.conclusion, by=[more, *(information_gain(mu=mu, X=X, V=V, u=subset, k=k) for subset in (part, u))])


@ENTRIES.state(
    "library/information-roots",
    "Information",
    "its mean root for each member grows with the size of a subset of independent variables",
    mean_root(m, _told(u)) <= mean_root(m + 1, _told(u)),
    [*INDEPENDENT, ONE <= m, m + 1 <= n],
    integers=[m],
)
def information_roots(P: Argument) -> None:
    P.show(_told(empty(N)) <= 0, by=information_of_nothing)
    P.apply(supermodular_roots(f=fn(u, _told(u)), m=m), by=information_supermodular)
