"""Suprema. An infimum is minus the supremum of the negative."""

from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.scalar import sign, whole
from symbolic.kernel.terms import Term, eq, fn, forall, implies, make, negation, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute, between, both, integer, reals, total
from symbolic.provers.moves.place import discharged
from symbolic.provers.moves.topics.existence import obtained, witnessed
from symbolic.provers.moves.words import folded, opened
from symbolic.provers.scalar.auto import prove
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import VX, A, c, x
from symbolic.provers.steps.rewriting import chained, reflexive
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.tactics import substituted
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
some, bounded = WORDS["some"], WORDS["bounded_above"]
f, g, C = var("f", arrow(VX, REAL)), var("g", arrow(VX, REAL)), var("C", arrow(VX, BOOL))
y = var("y", VX)
_BELOW = forall(y, implies(C(y), f(y) <= c))


def sup(function: Term, condition: Term) -> Term:
    return make("sup", function, condition)


def _law(name: str, *facts: Theorem) -> Theorem:
    return use(at_types(law(name), {"'A": VX}), [f, C, x, c], facts)


@ENTRIES.state("library/sup/bounded", "Supremum", "values that have an upper bound", bounded(f, C), [_BELOW])
def bounded_by(P: Argument) -> None:
    P.keep(
        folded(bounded(f, C), opened(witnessed(fn(c, _BELOW), c, assume(_BELOW)), ["some"]), ["bounded_above", "some"])
    )


@ENTRIES.state("library/sup/above", "Supremum", "it is at least each value", f(x) <= sup(f, C), [bounded(f, C), C(x)])
def above(P: Argument) -> None:
    exists = opened(assume(bounded(f, C)), ["bounded_above"])
    P.keep(obtained(exists, c, _law("sup-upper", assume(C(x)), assume(_BELOW))))


@ENTRIES.state("library/sup/least", "Supremum", "it is the least upper bound", sup(f, C) <= c, [some(C), _BELOW])
def least(P: Argument) -> None:
    P.keep(obtained(assume(some(C)), x, _law("sup-least", assume(C(x)), assume(_BELOW))))


_ORDERED = forall(y, implies(C(y), f(y) <= g(y)))


@ENTRIES.state(
    "library/sup/monotone",
    "Supremum",
    "it keeps an order",
    make("and", bounded(f, C), sup(f, C) <= sup(g, C)),
    [some(C), bounded(g, C), _ORDERED],
)
def monotone(P: Argument) -> None:
    with P.assuming(C(y)):
        P.calc(f(y)).le(g(y), by=P.given(_ORDERED)).le(sup(g, C), by=above)
    P.apply(bounded_by(f=f, C=C, c=sup(g, C)))
    P.apply(least(f=f, C=C, c=sup(g, C)))


_f, _C, _a, _b = var("f", arrow(A, REAL)), var("C", arrow(A, BOOL)), var("a", A), var("b", A)


@ENTRIES.state("library/sup/finite", "Supremum", "finitely many values have an upper bound", bounded(_f, _C))
def finite(P: Argument) -> None:
    size = total(_a, absolute(_f(_a)))
    P.calc(_f(_b)).le(absolute(_f(_b))).le(size, by=term_below_sum(f=fn(_a, absolute(_f(_a))), v=_b))
    P.apply(bounded_by(f=_f, C=_C, c=size))


h, K = var("f", arrow(REAL, REAL)), var("C", arrow(REAL, BOOL))
a, b, k, m, n = reals("a b k m n")
_CONFINED = forall(k, implies(K(k), both(integer(k), between(a, k, b))))


def _best_up_to(last: Term, best: Term) -> Term:
    return forall(k, implies(K(k), k <= last, both(K(best), h(k) <= h(best))))


def _one_further() -> Theorem:
    """If there is a best up to n, there is one up to n + 1."""
    before, better = _best_up_to(n, m), both(K(n + 1), implies(K(m), h(m) <= h(n + 1)))
    confined = use(assume(_CONFINED), [k], [assume(K(k))])
    is_last = prove(eq(n + 1, k), [confined, *map(assume, (integer(n), n < k, k <= n + 1))])
    old = discharge(k <= n, use(assume(before), [k], [assume(K(k)), assume(k <= n)]))
    links = (h(k) <= h(m), h(m) <= h(n + 1))
    order = [discharged(chained(*map(assume, links)), *links), reflexive(h(n + 1))]
    order.append(discharge(h(n + 1) < h(m), sign(h(n + 1) <= h(m), facts=[assume(h(n + 1) < h(m))])))
    cases = []
    for case, best in ((better, n + 1), (negation(better), m)):
        holds = fn(k, implies(K(k), both(K(best), h(k) <= h(best))))
        new = discharge(n < k, substituted(logic(holds(n + 1), [assume(case), *order]), is_last, holds))
        found = logic(holds(k).args[1], [old, new, assume(K(k)), assume(case), *order])
        found = generalize(k, discharged(found, K(k), k <= n + 1))
        cases.append(discharge(case, witnessed(fn(m, _best_up_to(n + 1, m)), best, found)))
    return obtained(assume(some(fn(m, before))), m, logic(cases[0].conclusion.args[1], cases))


@ENTRIES.state(
    "library/sup/attained",
    "Supremum",
    "over finitely many integers it is finite, and is one of the values",
    both(bounded(h, K), implies(some(K), some(fn(m, both(K(m), eq(sup(h, K), h(m))))))),
    [_CONFINED],
    total=True,
)
def attained(P: Argument) -> None:
    first, last = make("floor", a) - 1, make("floor", absolute(a) + absolute(b)) + 1
    holds, confined = fn(n, some(fn(m, _best_up_to(n, m)))), use(assume(_CONFINED), [k], [assume(K(k))])
    empty = logic(implies(k <= first, both(K(a), h(k) <= h(a))), [prove(first < k, [confined])])
    base = witnessed(fn(m, _best_up_to(first, m)), a, generalize(k, discharge(K(k), empty)))
    step = generalize(n, discharged(_one_further(), integer(n), first <= n, holds(n)))
    every = use(
        law("integer-induction"), [holds, first, last], [whole(first), base, step, whole(last), prove(first <= last)]
    )
    best = use(assume(_best_up_to(last, m)), [k], [assume(K(k)), prove(k <= last, [confined])])
    below = generalize(k, discharge(K(k), logic(h(k) <= h(m), [best])))
    finite = use(at_types(bounded_by.theorem, {"'X": REAL}), [K, h, h(m)], [below])
    at_most = use(at_types(least.theorem, {"'X": REAL}), [K, h, h(m)], [assume(some(K)), below])
    met = obtained(assume(some(K)), k, logic(K(m), [best]))
    at_least = use(at_types(above.theorem, {"'X": REAL}), [h, K, m], [finite, met])
    value = fn(m, both(K(m), eq(sup(h, K), h(m))))
    found = witnessed(value, m, logic(value(m), [met, at_most, at_least]))
    P.keep(obtained(every, m, logic(P.claim.conclusion, [finite, discharge(some(K), found)])))
