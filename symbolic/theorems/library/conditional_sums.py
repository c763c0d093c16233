"""Sums over the integers that meet a condition, which confines them to a range."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, make, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import between, both, choose, integer, series
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.existence import obtained, witnessed
from symbolic.provers.moves.words import defined_as
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import suprema
from symbolic.theorems.library.ranges import support, vanishing
from symbolic.theorems.library.series import a, k, m, n

ENTRIES = Theorems(uses=[])
some, K, j = WORDS["some"], var("K", arrow(REAL, BOOL)), var("j")
_NAME = "Sum under a condition"
_CONFINED = forall(k, implies(K(k), both(integer(k), between(m, k, n))))
_LAST, _FIRST = make("sup", fn(k, k), K), -make("sup", fn(k, -k), K)


def _met_at(P: Argument, function: Term, end: Term) -> None:
    found = P.apply(suprema.attained(f=function, C=K, a=m, b=n))
    exists = P.show(found.theorem.conclusion.args[1].args[1], by=found).theorem
    with P.assuming(exists.conclusion.args[0](j)) as known:
        same = P.show(eq(end, j), by=known)
        there = P.show(K(end), by=same).theorem
    P.keep(obtained(exists, j, there))


@ENTRIES.state(
    "library/series/ends",
    _NAME,
    "the least and the greatest integer that meet it",
    both(K(_FIRST), K(_LAST)),
    [_CONFINED, some(K)],
    example=Instance({K: fn(k, eq(k, 0)), m: ZERO, n: ZERO}),
    total=True,
)
def ends(P: Argument) -> None:
    _met_at(P, fn(k, k), _LAST)
    _met_at(P, fn(k, -k), _FIRST)


_KEPT = fn(k, choose(K(k), a(k), 0))


@ENTRIES.state(
    "library/series/where",
    _NAME,
    "it is a sum over any range that holds its terms",
    eq(WORDS["sum_where"](a, K), series(_KEPT(k), k, m, n)),
    [_CONFINED],
    integers=[m, n],
    total=True,
)
def over_a_range(P: Argument) -> None:
    meaning = P.keep(defined_as(WORDS["sum_where"](a, K)))
    choice, goal = meaning.theorem.conclusion.args[1], P.term(P.claim.conclusion)
    witness = witnessed(K, k, assume(K(k)))
    with P.assuming(negation(K(k))):
        P.keep(branch(_KEPT(k), assume(negation(K(k)))))
    with P.assuming(negation(some(K))):
        P.keep(logic(negation(K(k)), [discharge(K(k), witness), assume(negation(some(K)))]))
        P.show(
            goal, by=[meaning, P.keep(branch(choice, assume(negation(some(K))))), P.apply(vanishing(a=_KEPT, m=m, n=n))]
        )
    with P.assuming(some(K)):
        P.apply(ends(K=K, m=m, n=n))
        for function, beyond in ((fn(k, k), _LAST + 1 <= k), (fn(k, -k), k + 1 <= _FIRST)):
            P.apply(suprema.attained(f=function, C=K, a=m, b=n))
            with P.assuming(K(k)):
                below = P.apply(suprema.above(f=function, C=K, x=k))
            with P.assuming(beyond):
                P.show(negation(K(k)), by=below(k=k))
        ordered = P.apply(suprema.above(f=fn(k, k), C=K, x=_FIRST))
        for end in (_FIRST, _LAST):
            P.show(both(integer(end), between(m, end, n)), by=P.given(_CONFINED, "k")(k=end))
        inner = P.apply(support(a=_KEPT, m=m, n=n, j=_FIRST, s=_LAST), by=ordered)
        P.show(goal, by=[meaning, P.keep(branch(choice, assume(some(K)))), inner])
    P.show(goal, cases=[some(K)])
