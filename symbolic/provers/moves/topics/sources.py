"""What the facts say of independence and of laws, and the random things that a term is made of."""

from collections.abc import Iterator, Sequence
from functools import lru_cache

from symbolic.kernel.logic import use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, Term, conjuncts, eq, fn, fresh, joined, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.polynomials import order
from symbolic.provers.moves import words
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence
from symbolic.provers.moves.topics.determination import Guards, Members, components, entries_of, index_in, mapped
from symbolic.provers.moves.topics.indices import is_decided, is_linear
from symbolic.provers.moves.topics.members import stated, tidy
from symbolic.provers.steps.rewriting import symmetric, transported

MOST = 12
"""How many instances of one fact are taken."""


@consequence("finite_iid_among")
def independent_with_one_law(place: Place, fact: Theorem) -> Iterator[Theorem]:
    yield transported(fact, symmetric(words.defined_as(fact.conclusion)))


def facts_using(place: Place, *names: str) -> list[Theorem]:
    return place.remembered(("using", *names), lambda: [x for f, x in place.facts.items() if uses(stated(f), *names)])


def instances(place: Place, fact: Theorem, values: Sequence[Term]) -> list[Theorem]:
    """At these values, wherever its guards are routine."""

    def expand(theorem: Theorem) -> Iterator[Theorem]:
        formula = theorem.conclusion
        if formula.op == "forall":
            for value in (value for value in values if value.type == formula.args[0].type.parts[0]):
                yield from expand(use(theorem, [value]))
        elif formula.op != "=>":
            yield theorem
        elif guard := place.prove(formula.args[0]):
            yield from expand(use(theorem, facts=[guard]))

    return place.remembered(("instances", fact, *values), lambda: [*expand(fact)][:MOST])


def weight_of(mean: Term) -> Term | None:
    """The table, for the mean under one."""
    body = mean.args[0] if mean.op == "fn" else mean
    return body.args[0] if uses(body, "E") and body.args[1].op == "bound" and not body.args[0].loose else None


def _is_member(term: Term) -> bool:
    """Of a random family."""
    whole = term.args[0] if term.op == "@" and term.args[1].type == REAL else term
    return whole is not term and whole.op == "@" and whole.args[0].op == "var" and whole.args[1].type.finite


@lru_cache(maxsize=2**12)
def indices_in(*terms: Term) -> tuple[Term, ...]:
    """Those of the members of random families, and the ends of lists."""
    found = (t.args[-1] for t in subterms(terms) if _is_member(t) or t.op == "list")
    return tuple(sorted({tidy(k) for k in found if not k.loose and is_linear(k)}, key=order))


def with_neighbours(indices: Sequence[Term]) -> list[Term]:
    """A fact about a step from k to k + 1 is stated at either."""
    return [*dict.fromkeys([*indices, *(tidy(k - 1) for k in indices)])]


def _condition(place: Place, index: Term, guards: Guards, bound: frozenset[Term]) -> Term | None:
    """One that the index meets, without the bound variables. None if it is no shift of one of them."""
    j = fresh("j", REAL, [index, *guards, *place.fixed])
    k = next(iter(index.free & bound), None)
    if k is None:
        return fn(j, eq(j, index))
    if (shift := tidy(index - k)).free & bound:
        return None
    parts = [part for guard in guards for part in conjuncts(guard) if is_linear(part)]
    ends = [{x: y} for part in parts if part.op in ("<", "<=") for x, y in (part.args, part.args[::-1]) if x in bound]
    wider = [replace(part, end) for part in parts for end in ends if k not in end and part.free & end.keys()]
    own = [part for part in (*parts, *wider) if part.free & bound == {k}]
    kept = [part for part in own if part in parts or is_decided(place, part, guards)]
    return fn(j, replace(joined("and", kept, TRUE), {k: tidy(j - shift)}))


def sources(place: Place, thing: Term, whole: Sequence[Term] = (), families: Sequence[Term] = ()) -> tuple[Term, ...]:
    """Random things that determine this one together: variables, and members of families.

    The components of `whole`, and the members of `families`, are not taken apart.
    """
    o = fresh("o", thing.type.parts[0], [thing, *whole, *families])
    found, kept = list[Term](), {part(o) for each in whole for part in components(each) if part(o).op != "list"}
    k = fresh("k", REAL, [thing, *families])
    patterns = [fn(k, entry) for family in families for entry in entries_of(family(o, k)) if o in entry.free]

    def visit(part: Term, guards: Guards) -> Term | None:
        bound = part.free.union(*(guard.free for guard in guards)) - thing.free - place.fixed - {o}
        for pattern in (*patterns, *part.args[: _is_member(part)]):
            index = index_in(pattern, part)
            if (
                index is not None
                and o not in index.free
                and (condition := _condition(place, index, guards, bound)) is not None
            ):
                is_plain = _is_member(part) and not index.free & bound
                found.append(fn(o, part) if is_plain else Members(fn(o, pattern), condition).thing)
                return part
        if part in kept or part is o or (part.args[-1:] == (o,) and not part.free & bound):
            found.append(fn(o, part))
            return part
        return None

    mapped(place, thing(o), o, visit)
    return tuple(dict.fromkeys(found))
