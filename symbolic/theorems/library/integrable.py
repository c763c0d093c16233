"""Which functions are integrable, and the mean of a sum of any length."""

from symbolic.kernel.logic import assume, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, make, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, both, indicator, integer, reals, series, total
from symbolic.language.probability import i as position
from symbolic.language.probability import k as member
from symbolic.language.probability import u as subset
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import empty
from symbolic.provers.steps.scope import split
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import any_means
from symbolic.theorems.library.any_means import by_domination, constant, dominated, integrable, linear, mean, named, w
from symbolic.theorems.library.products import LARGER, by_induction, sum_insert
from symbolic.theorems.library.series import range_induction

ENTRIES = Theorems(uses=[any_means.ENTRIES])
i, k, m, n = reals("i k m n")


@ENTRIES.state("library/integrable/on-event", "Integrability", "it is kept on an event")
def on_event(P: Argument) -> None:
    """for all type 'O; random X; event A
    given integrable(abs(X))
    integrable(ind(A)*X)
    """
    X, A = named(P, "X", "A")
    by_domination(P, indicator(A(w)) * X(w), absolute(X(w)), A(w))


@ENTRIES.state("library/integrable/product", "Integrability", "of a product, from that of the two squares")
def product(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(X^2)
    given integrable(Y^2)
    integrable(X*Y)
    """
    X, Y = named(P, "X", "Y")
    by_domination(P, X(w) * Y(w), X(w) ** 2 + Y(w) ** 2)


@ENTRIES.state("library/integrable/dominated-factor", "Integrability", "a factor may give way to a smaller one")
def dominated_factor(P: Argument) -> None:
    """for all type 'O; random X, Y, U, V
    given abs(X) <= abs(U) + abs(V) almost surely
    given integrable(abs(U*Y))
    given integrable(abs(V*Y))
    integrable(X*Y)
    """
    X, Y, U, V = (f(w) for f in named(P, "X", "Y", "U", "V"))
    bound = absolute(U * Y) + absolute(V * Y)
    sizes = [P.apply(_size_of_product()(x=factor, y=Y)) for factor in (X, U, V)]
    with P.assuming(absolute(X) <= absolute(U) + absolute(V)):
        each = P.calc(absolute(X * Y)).eq(absolute(X) * absolute(Y), by=sizes[0])
        each.le((absolute(U) + absolute(V)) * absolute(Y)).eq(bound, by=sizes[1:])
    certainly(P, each)
    P.keep(cited(place_of(P), dominated, X=fn(w, X * Y), Y=fn(w, bound)))


def _size_of_product() -> Lemma:
    x, y = reals("x y")
    return scalar_rule(eq(absolute(x * y), absolute(x) * absolute(y)))


def certainly(P: Argument, each: Lemma) -> Lemma:
    """The conclusion of a fact about every outcome holds almost surely, since its premises do."""
    place, space = place_of(P), Mean(w.type)
    inside = space.inside(place)
    found = use(each.theorem, [inside.x])
    while found.conclusion.op == "=>":
        found = use(found, facts=[assume(found.conclusion.args[0])])
    return P.keep(space.surely(place, inside, found))


def _one_more(P: Argument, whole: Term, rest: Term, term: Term, *by: Lemma) -> Lemma:
    """The whole is the sum of the other two, which are integrable. So it is too, and its mean is that sum."""
    each = P.show(eq(whole, 1 * rest + 1 * term), by=by)
    P.keep(cited(place_of(P), law("integrable-linear"), p=fn(w, rest), q=fn(w, term), x=1, y=1))
    P.show(integrable(whole), by=each)
    added = P.keep(cited(place_of(P), linear, a=1, X=fn(w, rest), b=1, Y=fn(w, term)))
    return P.calc(mean(whole)).eq(mean(1 * rest + 1 * term), by=each).eq(mean(rest) + mean(term), by=added)


@ENTRIES.state("library/mean/series", "Linearity", "the mean of a sum over a range is the sum of the means")
def of_series(P: Argument) -> None:
    """for all type 'O; random X[i]; integer m, n
    given forall i in Integer: m <= i <= n => integrable(X[i])
    integrable(sum(X[i], i, m, n)) and E(sum(X[i], i, m, n)) = sum(E(X[i]), i, m, n)
    """
    (X,), holds = named(P, "X"), fn(n, P.term(P.claim.conclusion))
    nothing = [law("integrable-constant"), constant]
    with P.assuming(integer(k), k < m):
        P.show(holds(k), by=[law("series-empty")(m=m, n=k), *nothing])
    with P.assuming(integer(k), m <= k, k <= n, holds(k - 1)):
        last = law("series-last")(m=m, n=k)
        P.show(integrable(X(w, k)))
        chain = _one_more(P, series(X(w, i), i, m, k), series(X(w, i), i, m, k - 1), X(w, k), last)
        before = P.show(holds(k - 1).args[1])
        P.show(holds(k), by=P.show(holds(k).args[1], by=[chain, before, last(f=fn(i, mean(X(w, i))))]))
    P.apply(range_induction(C=holds, m=m, n=n))


_X = var("X", arrow(w.type, arrow(position.type, REAL)))


def _over(subset: Term) -> Term:
    """The theorem, for the terms in a subset."""
    part = total(position, indicator(subset(position)) * _X(w, position))
    means = total(position, indicator(subset(position)) * mean(_X(w, position)))
    return both(integrable(part), eq(mean(part), means))


_whole = total(position, _X(w, position))


@ENTRIES.state(
    "library/mean/sum",
    "Linearity",
    "the mean of a sum over a finite type is the sum of the means",
    both(integrable(_whole), eq(mean(_whole), total(position, mean(_X(w, position))))),
    [make("measurable", _X), forall(position, integrable(_X(w, position)))],
)
def of_sum(P: Argument) -> None:
    P.show(
        _over(empty(position.type)),
        by=[P.show(integrable(ZERO), by=law("integrable-constant")), P.show(eq(mean(ZERO), 0), by=constant)],
    )
    with P.assuming(negation(subset(member)), _over(subset)):
        whole, rest = (_over(each).args[0].args[0](w) for each in (LARGER, subset))
        P.show(integrable(_X(w, member)))
        chain = _one_more(P, whole, rest, _X(w, member), P.apply(sum_insert(phi=_X(w), k=member, u=subset)))
        step = P.apply(sum_insert(phi=fn(position, mean(_X(w, position))), k=member, u=subset))
        P.show(_over(LARGER), by=P.show(_over(LARGER).args[1], by=[chain, step, P.show(_over(subset).args[1])]))
    found = by_induction(P, _over(subset))
    for part, known in zip(P.claim.conclusion.args, split(found.theorem), strict=True):
        P.keep(algebra(part, known))
