"""Independent families: groups of their members are independent, and means of products over them split."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.logic import assume, discharge, logic, unfold
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, make, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import integer, product, reals
from symbolic.language.probability import dist
from symbolic.provers.moves.topics.determination import ELSEWHERE
from symbolic.provers.moves.topics.independence import group
from symbolic.provers.moves.topics.indices import decided
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, VX, O, condition, mu, o, pairing
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.tactics import substituted
from symbolic.theorems.library.equal_laws import mean_under
from symbolic.theorems.library.independent_things import (
    constant,
    functions,
    indep,
    product_of_two,
    regrouped,
    show_determines,
    symmetric,
)
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.series import range_induction

ENTRIES = Theorems(uses=[])
a, b, k, n = reals("a b k n")
X, S = var("X", arrow(O, REAL, VX)), var("S", arrow(REAL, BOOL))
_elsewhere, _numbers = var(ELSEWHERE, VX), var("X", arrow(O, REAL, REAL))


def among(family: Term) -> Term:
    return WORDS["finite_indep_among"](mean_under(mu), family, a, b)


def listed(family: Term, last: Term) -> Term:
    return fn(o, make("list", family(o), a, last))


def from_those_before(P: Argument, family: Term, first: Term, second: Term) -> Lemma:
    """A function of the members before the n-th is independent of one of the n-th."""
    before, member = listed(family, n - 1), fn(o, family(o, n))
    spelled = P.keep(rewriting.transported(assume(among(family)), rewriting.symmetric(unfold(among(family)))))
    P.show(indep(before, member), by=spelled)
    show_determines(P, before, first)
    show_determines(P, member, second)
    return P.apply(functions(mu=mu, X=before, Y=member, U=first, V=second))


def narrowed(P: Argument, old: tuple[Term, Term], new: tuple[Term, Term]) -> Lemma:
    for known, thing in zip(old, new, strict=True):
        show_determines(P, known, thing)
    return P.apply(functions(mu=mu, X=old[0], Y=old[1], U=new[0], V=new[1]))


@ENTRIES.state(
    "library/conditioning/some-outcome",
    "Distribution",
    "some outcome is possible",
    condition,
    [dist(mu), forall(o, implies(possible, condition))],
)
def some_outcome(P: Argument) -> None:
    with P.assuming(negation(condition)):
        with P.assuming(possible):
            P.show(condition)
            P.show(make("<=", 1, 0))
        absurd = P.calc(1).eq(MU.E(1)).le(MU.E(0)).eq(0)
        P.show(condition, by=[absurd, P.show(make("<", 0, 1))])
    P.show(condition, cases=[condition])


def _unchanged(P: Argument, chosen: Term, side: Term) -> Lemma:
    """A group stays as it is, if the n-th member is not chosen. `side` says that, of an index."""
    new, old = (group(X, a, last, chosen)(o, k).args[0] for last in (n, n - 1))
    place = place_of(P, new).assuming(integer(k))
    ends = discharge(
        integer(k),
        decided(place, make("and", implies(k <= n - 1, k <= n), implies(k <= n, make("or", eq(n, k), k <= n - 1)))),
    )
    not_last = discharge(eq(n, k), substituted(assume(side(n)), assume(eq(n, k)), side))
    same = P.keep(rewriting.equivalent(*(logic(implies(*way), [ends, not_last]) for way in ((new, old), (old, new)))))
    return P.show(eq(group(X, a, n, chosen), group(X, a, n - 1, chosen)), by=same)


_OTHERS = fn(k, negation(S(k)))


def _groups(last: Term) -> tuple[Term, Term]:
    return group(X, a, last, S), group(X, a, last, _OTHERS)


@ENTRIES.state(
    "library/independence/groups",
    "Independent family",
    "the members at some indices are independent of the others",
    indep(*_groups(b)),
    [dist(mu), among(X)],
    integers=[a, b],
    example=Instance({_elsewhere: 0, X: fn(o, fn(k, _elsewhere)), S: fn(k, k <= 0)}),
)
def groups(P: Argument) -> None:
    member, nothing = fn(o, X(o, n)), fn(o, ZERO)
    with P.assuming(integer(n), n < a):
        P.apply(constant(mu=mu, X=nothing, y=ZERO))
        narrowed(P, (nothing, nothing), _groups(n))
    with P.assuming(integer(n), a <= n, n <= b, indep(*_groups(n - 1))):
        P.apply(symmetric(mu=mu, X=_groups(n - 1)[0], Y=_groups(n - 1)[1]))
        for stays, grows, side in ((S, _OTHERS, _OTHERS), (_OTHERS, S, S)):
            kept, old, new = group(X, a, n - 1, stays), group(X, a, n - 1, grows), group(X, a, n, grows)
            with P.assuming(side(n)):
                from_those_before(P, X, pairing(kept, old), member)
                P.apply(regrouped(mu=mu, X=kept, Y=old, W=member))
                found = narrowed(P, (kept, pairing(old, member)), (kept, new))
                P.show(indep(group(X, a, n, stays), new), by=[found, _unchanged(P, stays, side)])
                P.show(indep(*_groups(n)), by=symmetric)
        P.show(indep(*_groups(n)), cases=[S(n)])
    P.apply(range_induction(C=fn(n, indep(*_groups(n))), m=a, n=b))


def _splits(last: Term) -> Term:
    return eq(MU.E(product(_numbers(o, k), k, a, last)), product(MU.E(_numbers(o, k)), k, a, last))


@ENTRIES.state(
    "library/independence/mean-of-product",
    "Independent family",
    "the mean of the product of its members is the product of their means",
    _splits(b),
    [dist(mu), among(_numbers)],
    integers=[a, b],
)
def mean_of_product(P: Argument) -> None:
    so_far, member = fn(o, product(_numbers(o, k), k, a, n - 1)), fn(o, _numbers(o, n))
    with P.assuming(integer(n), n < a):
        P.show(_splits(n), by=law("product-empty")(m=a, n=n))
    with P.assuming(integer(n), a <= n, n <= b, _splits(n - 1)) as before:
        from_those_before(P, _numbers, so_far, member)
        chain = P.calc(_splits(n).args[0]).rewrite(law("product-last")(m=a, n=n))
        chain.rewrite(P.apply(product_of_two(mu=mu, f=so_far, g=member))).rewrite(before)
        chain.eq(_splits(n).args[1], by=law("product-last")(m=a, n=n))
    P.apply(range_induction(C=fn(n, _splits(n)), m=a, n=b))
