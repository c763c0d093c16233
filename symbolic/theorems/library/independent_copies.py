"""Independent things are known in law once each of them is."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.logic import assume, use
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import between, integer, pair
from symbolic.language.probability import dist
from symbolic.provers.moves.topics.determination import Agreement
from symbolic.provers.moves.topics.equal_laws import same_by_tests
from symbolic.provers.moves.words import folded, plain
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, VX, E, O, X, Y, mu, o, pairing, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditional_means import w
from symbolic.theorems.library.equal_laws import coupled, law_under, same, same_means
from symbolic.theorems.library.independent_families import a, among, b, from_those_before, k, listed, n
from symbolic.theorems.library.independent_things import apart, indep, split, test_function
from symbolic.theorems.library.series import range_induction

ENTRIES = Theorems(uses=[])
U, V = var("U", X.type), var("V", Y.type)


def alike(first: Term, second: Term) -> Term:
    return same(law_under(mu, first), law_under(mu, second))


def _by_tests(P: Argument, first: Term, second: Term, test: Term, means: Lemma) -> Lemma:
    goal, tested = alike(first, second), P.apply(means(test=test)).theorem
    return P.keep(folded(goal, same_by_tests(plain(goal), test, use(tested, [test]))))


@ENTRIES.state("library/same-law/itself", "Equal laws", "a thing has its own law", alike(X, X), [dist(mu)])
def itself(P: Argument) -> None:
    P.show(alike(X, X), unfold=["finite_same"])


@ENTRIES.state(
    "library/same-law/pairs",
    "Equal laws",
    "two independent pairs have one law if their entries do",
    alike(pairing(X, Y), pairing(U, V)),
    [dist(mu), indep(X, Y), indep(U, V), alike(X, U), alike(Y, V)],
)
def pairs(P: Argument) -> None:
    test = test_function(X, Y)
    first = same_means(mu=mu, nu=mu, X=X, Y=U, h=fn(x, MU.E(test(pair(x, Y(o))))))
    second = same_means(mu=mu, nu=mu, X=Y, Y=V, h=fn(y, E(mu, fn(w, test(pair(U(w), y))))))
    chain = P.calc(MU.E(test(pair(X(o), Y(o))))).eq(
        apart(test(pair(X(w), Y(v)))), by=split(X, Y, test(pair(x, y)), x, y)
    )
    chain.eq(apart(test(pair(U(w), Y(v)))), by=first).eq(apart(test(pair(U(w), V(v)))), by=second)
    chain.eq(MU.E(test(pair(U(o), V(o)))), by=split(U, V, test(pair(x, y)), x, y))
    _by_tests(P, pairing(X, Y), pairing(U, V), test, chain)


_F, _G = (var(name, arrow(O, REAL, VX)) for name in "XY")


def _as_lists(P: Argument, first: Term, second: Term) -> Lemma:
    """The two families have one law up to n, if they are one function of two things that have one law."""
    lists, same_value = (listed(_F, n), listed(_G, n)), eq(first(o), second(v))
    test = var("test", arrow(lists[0].type.parts[1], REAL))
    f, g = (fn(o, test(each(o))) for each in lists)
    with P.assuming(same_value):
        P.keep(Agreement(first, o, assume(same_value)).equal(place_of(P, test), f(o), g(v)))
    return _by_tests(P, *lists, test, P.apply(coupled(mu=mu, nu=mu, X=first, Y=second, f=f, g=g)))


_MEMBERS = forall(k, implies(integer(k), between(a, k, b), alike(fn(o, _F(o, k)), fn(o, _G(o, k)))))


@ENTRIES.state(
    "library/same-law/families",
    "Equal laws",
    "two independent families have one law if their members do, one by one",
    alike(listed(_F, b), listed(_G, b)),
    [dist(mu), among(_F), among(_G), _MEMBERS],
    integers=[a, b],
    example=Instance({x: 0, _F: fn(o, fn(k, x)), _G: fn(o, fn(k, x))}),
)
def families(P: Argument) -> None:
    nothing, before = fn(o, ZERO), [listed(family, n - 1) for family in (_F, _G)]
    last = [fn(o, family(o, n)) for family in (_F, _G)]
    with P.assuming(integer(n), n < a):
        P.apply(itself(mu=mu, X=nothing))
        _as_lists(P, nothing, nothing)
    with P.assuming(integer(n), a <= n, n <= b, alike(*before)):
        for family, *things in zip((_F, _G), before, last, strict=True):
            from_those_before(P, family, *things)
        P.apply(pairs(mu=mu, X=before[0], Y=last[0], U=before[1], V=last[1]))
        _as_lists(P, *map(pairing, before, last))
    P.apply(range_induction(C=fn(n, alike(listed(_F, n), listed(_G, n))), m=a, n=b))
