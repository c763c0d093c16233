"""Laws of finite support on any space are tables: outcomes with one value are merged, and no divergence changes."""

from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.terms import TRUE, Term, conjunction, eq, fn, forall, implies, negation, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import both, choose
from symbolic.provers.moves.place import discharged
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.existence import obtained, witnessed
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import O, X, Y, a, empty, mu, o, v, with_member, x
from symbolic.provers.steps.rewriting import congruent, equivalent, extensional, symmetric, transitive
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.tactics import substituted
from symbolic.theorems.library.laws.notation import SPELLED, sampled, word

ENTRIES = Theorems(uses=[])
nu, chosen, subset, new = var("nu", mu.type), var("r", arrow(O, O)), var("U", arrow(O, BOOL)), var("b", O)
some = WORDS["some"]


def _same_labels(first: Term, second: Term) -> Term:
    return forall(o, forall(v, eq(eq(first(o), first(v)), eq(second(o), second(v)))))


def _words(value: Term) -> list[Term]:
    laws = sampled(mu, value), sampled(nu, value)
    plain = [word(name, *laws) for name in ("KL", "TV", "chi2", "hellinger2", "dominated")]
    return [*plain, *(word(name, a, *laws) for name in ("renyi", "has_renyi"))]


@ENTRIES.state(
    "library/laws/relabelling",
    "Divergence",
    "it does not change if the values are renamed",
    conjunction(map(eq, _words(X), _words(Y))),
    [_same_labels(X, Y)],
)
def relabelling(P: Argument) -> None:
    for first, second in zip(_words(X), _words(Y), strict=True):
        P.show(
            eq(first, second),
            by=P.given(_same_labels(X, Y)),
            unfold=[*SPELLED, "finite_renyi", "finite_has_renyi", "both_laws"],
        )


def _chooses(choice: Term, within: Term) -> Term:
    """It keeps each value, and takes the outcomes that share a value with one of the subset to one outcome."""
    merges = forall(o, forall(v, implies(within(o), eq(X(o), X(v)), eq(choice(o), choice(v)))))
    return both(forall(o, eq(X(choice(o)), X(o))), merges)


def _parts(within: Term) -> tuple[Theorem, Theorem]:
    """If `chosen` chooses for the subset: that it keeps the value at o, and that it merges o and v."""
    known = _chooses(chosen, within)
    keeps, merges = (logic(part, [assume(known)]) for part in known.args)
    return use(keeps, [o]), use(merges, [o, v])


def _one_more() -> Theorem:
    """The new member stands for all outcomes with its value."""
    (keeps, merges), larger = _parts(subset), with_member(subset, new)
    moved = fn(o, choose(eq(X(o), X(new)), new, chosen(o)))
    same, own = eq(X(o), X(v)), eq(X(o), X(new))
    also = substituted(assume(own), assume(same), fn(x, eq(x, X(new))))
    neither = substituted(assume(negation(own)), assume(same), fn(x, negation(eq(x, X(new)))))
    member = discharge(eq(o, new), congruent(X(o), {1: assume(eq(o, new))}))
    old = logic(eq(chosen(o), chosen(v)), [merges, member, *map(assume, (larger(o), same, negation(own)))])
    here, there = branch(moved(o), assume(own)), branch(moved(o), assume(negation(own)))
    kept = [transitive(congruent(X(moved(o)), {1: e}), f) for e, f in ((here, symmetric(assume(own))), (there, keeps))]
    merged = [
        transitive(here, symmetric(branch(moved(v), also))),
        transitive(transitive(there, old), symmetric(branch(moved(v), neither))),
    ]
    first, second = (
        logic(yes.conclusion, [discharge(own, yes), discharge(negation(own), no)]) for yes, no in (kept, merged)
    )
    parts = [generalize(o, first), generalize(o, generalize(v, discharged(second, larger(o), same)))]
    return witnessed(_possible(larger).args[0], moved, logic(_chooses(moved, larger), parts))


def _possible(within: Term) -> Term:
    return some(fn(chosen, _chooses(chosen, within)))


_represents = fn(chosen, both(eq(fn(o, X(chosen(o))), X), _same_labels(X, chosen)))


@ENTRIES.state(
    "library/laws/representatives",
    "Choice",
    "one outcome can be chosen for each value of a random variable",
    some(_represents),
)
def representatives(P: Argument) -> None:
    everything = fn(o, TRUE)
    start = witnessed(_possible(empty(O)).args[0], fn(o, o), P.show(_chooses(fn(o, o), empty(O))).theorem)
    step = discharged(
        obtained(assume(_possible(subset)), chosen, _one_more()), negation(subset(new)), _possible(subset)
    )
    induction = at_types(law("subset-induction"), {"A": O})
    exists = use(
        induction, [fn(subset, _possible(subset)), everything], [start, generalize(subset, generalize(new, step))]
    )
    keeps, merges = _parts(everything)
    same, merged = eq(X(o), X(v)), eq(chosen(o), chosen(v))
    back = transitive(symmetric(keeps), congruent(X(chosen(o)), {1: assume(merged)}))
    back = transitive(back, use(generalize(o, keeps), [v]))
    labels = generalize(o, generalize(v, equivalent(logic(implies(same, merged), [merges]), discharge(merged, back))))
    met = logic(_represents(chosen), [extensional(o, keeps), labels])
    P.keep(obtained(exists, chosen, witnessed(_represents, chosen, met)))
