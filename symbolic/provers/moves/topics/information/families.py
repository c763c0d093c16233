"""Independent families, whose parts on disjoint ranges share no information, and things that have one law."""

from functools import partial
from itertools import combinations

from symbolic.kernel.terms import Term, conjunction, eq, fn, fresh, make
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.table import head
from symbolic.provers.moves.topics.equal_laws import drawn
from symbolic.provers.moves.topics.indices import is_decided
from symbolic.provers.moves.topics.information.facts import Problem, condition_in, knowledge, reading, sure_event
from symbolic.provers.moves.topics.information.quantities import E, Quantity, components, entropy
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.moves.topics.sources import weight_of

Span = tuple[Term, Term]
_AMONG = ("finite_indep_among", "finite_iid_among")


def _spans(term: Term, family: Term, o: Term) -> list[Span] | None:
    """The ranges of the family's members that a thing holds. None if it holds anything else that is random."""
    if o not in term.free:
        return []
    if term.op == "list" or (term.op == "@" and term.args[1].type == REAL):
        members, *ends = term.args
        if o in members.free and members.free - {o} <= family.free and not any(o in x.free or x.loose for x in ends):
            return [(ends[0], ends[-1])]
    inner = [_spans(arg, family, o) for arg in term.args]
    return None if term is o or None in inner else [span for spans in inner for span in spans or ()]


def _apart(problem: Problem, weight: Term, family: Term, known: Term | None) -> None:
    things = problem.things
    held = {term: spans for term in things.terms if (spans := _spans(term, family, things.here))}
    for a, b in dict.fromkeys(span for spans in held.values() for span in spans):
        inside = [term for term, spans in held.items() if _all(problem, [(a <= c, d <= b) for c, d in spans], "and")]
        outside = [term for term, spans in held.items() if _all(problem, [(d < a, b < c) for c, d in spans], "or")]
        if outside := [term for term in outside if term not in inside]:
            problem.unrelated(Quantity(weight, things.variable(inside), things.variable(outside), known))


def _all(problem: Problem, pairs: list[Span], connective: str) -> bool:
    return is_decided(problem.place, conjunction(make(connective, *pair) for pair in pairs))


@knowledge(rank=5)
def last_members(problem: Problem) -> None:
    """The member by which two lists differ is a thing too."""
    things = problem.things
    for own in [term for term in things.terms if term.op == "list"]:
        family, first, last = own.args
        if make("list", family, first, tidy(last - 1)) in things.terms:
            things.mask([family(last)])


@knowledge(rank=20)
def independent_families(problem: Problem) -> None:
    for fact in problem.facts:
        formula, event = fact.conclusion, sure_event(problem, fact)
        if head(formula) == "finite_indep_among" and (weight := weight_of(formula.args[0])) is not None:
            _apart(problem, weight, formula.args[1], None)
        elif event is not None and head(event) in _AMONG and (known := condition_in(problem, event)) is not None:
            _apart(problem, problem.space, event.args[1], known)


def law_of(weight: Term, variable: Term) -> Term:
    """With the word `law_of` spelled out."""
    g = fresh("g", arrow(variable.type.parts[1], REAL), [weight, variable])
    o = fresh("o", weight.type.parts[0], [weight, variable, g])
    return fn(g, E(weight, fn(o, g(variable(o)))))


def _alike(problem: Problem, first: Term, second: Term) -> None:
    """Two tuples with one law have the same entropies."""
    place, things = problem.place, problem.things

    def prove(X: Term, Y: Term) -> Theorem:
        same = place.require(WORDS["finite_same"](law_of(things.weight, X), law_of(things.weight, Y)))
        return cited(place, "entropy/same-law", same, mu=things.weight, X=X, Y=Y)

    parts = [components(first), components(second)]
    pairs = [*zip(*parts, strict=True)] if len(parts[0]) == len(parts[1]) <= 3 else [(first, second)]
    for size in range(len(pairs) * (first is not second)):
        for chosen in combinations(pairs, size + 1):
            X, Y = map(things.variable, zip(*chosen, strict=True))
            problem.know(eq(entropy(things.weight, X), entropy(things.weight, Y)), partial(prove, X, Y))


@reading("finite_same")
def same_law(problem: Problem, fact: Theorem) -> None:
    first, second = map(drawn, fact.conclusion.args)
    if first and second and first.weight is second.weight is problem.things.weight:
        _alike(problem, first.thing(problem.things.here), second.thing(problem.things.here))
