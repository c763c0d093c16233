"""Equal laws. A mean of a function of a random thing goes over to the simplest thing that has its law."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import assume, discharge, generalize
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import Term, eq, fn, fresh, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import indicator
from symbolic.numerics.polynomials import order
from symbolic.provers.moves import words
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move, rewrite
from symbolic.provers.moves.topics.conditional_means import conditions_in, opened_mean
from symbolic.provers.moves.topics.determination import Agreement, Guards, holding, mapped, together
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.independence import has_independence, independence
from symbolic.provers.moves.topics.indices import is_decided
from symbolic.provers.moves.topics.sources import facts_using, indices_in, instances
from symbolic.provers.steps.rewriting import congruent, extensional, reflexive, transitive
from symbolic.provers.tactics import substituted

SIGN = words.plain(WORDS["sign_law"]())
MAX_FORMS = 12
"""How many forms of one mean are compared."""
Way = tuple[Term, Callable[[], Theorem]]
"""Another form of a term, and what proves the term equal to it."""


class Drawn(NamedTuple):
    """The law of a thing under a weight."""

    weight: Term
    thing: Term

    @property
    def law(self) -> Term:
        g, o = fresh("g", arrow(self.thing.type.parts[1], REAL), self), fresh("o", self.thing.type.parts[0], self)
        return fn(g, Weighted(self.weight).of(fn(o, g(self.thing(o)))))


def drawn(law: Term) -> Drawn | None:
    g = fresh("g", law.type.parts[0], [law])
    if not uses(mean := law(g), "E") or g in mean.args[0].free:
        return None
    o = fresh("o", mean.args[0].type.parts[0], [mean])
    body = mean.args[1](o)
    is_plain = body.op == "@" and body.args[0] is g and g not in body.args[1].free
    return Drawn(mean.args[0], fn(o, body.args[1])) if is_plain else None


def _paired(a: Term, b: Term) -> Iterator[tuple[Term, Term]]:
    if a.op == "pair":
        yield from (each for side in ("fst", "snd") for each in _paired(make(side, a), make(side, b)))
    else:
        yield a, b


def translated(place: Place, thing: Term, value: Term, term: Term, o: Term) -> Term | None:
    """The term with the value in place of the thing at this outcome, if the thing determines it."""
    new = dict(_paired(thing(o), value))

    def visit(part: Term, guards: Guards) -> Term | None:
        if uses(part, "given"):  # A condition must keep its own value.
            return part
        for component, index, condition in () if part in new else holding(thing, part, o):
            old, other = component(o), new[component(o)]
            if old.op == other.op == "list" and old.args[1:] == other.args[1:] and is_decided(place, condition, guards):
                return dict(_paired(old.args[0](index), other.args[0](index))).get(part)
        return new.get(part)

    found = mapped(place, term, o, visit)
    return None if o in found.free else found


def _coupled(place: Place, fact: Theorem, term: Term, other: Term) -> Theorem:
    """That two means are equal, if the fact's two things, in this order, make the body of one that of the other."""
    first, second = (side for law in fact.conclusion.args if (side := drawn(law)))
    o, inner = place.point(first.thing.type.parts[0])
    r, inner = inner.point(second.thing.type.parts[0])
    same = eq(first.thing(o), second.thing(r))
    each = Agreement(first.thing, o, assume(same)).equal(inner, term.args[1](o), other.args[1](r))
    values = {"mu": first.weight, "X": first.thing, "f": term.args[1], "nu": second.weight, "Y": second.thing}
    return cited(
        place, "same-law/coupled", fact, generalize(o, generalize(r, discharge(same, each))), g=other.args[1], **values
    )


def _function(place: Place, first: Drawn, second: Drawn, function: Term) -> Term | None:
    o, inner = place.point(first.thing.type.parts[0])
    r = inner.point(second.thing.type.parts[0])[0]
    body = translated(inner, first.thing, second.thing(r), function(o), o)
    return None if body is None else fn(r, body)


def _reversed(fact: Theorem) -> Theorem:
    return algebra(fact.conclusion.data(*fact.conclusion.args[::-1]), fact, unfolding=["finite_same", "mass"])


def _given_the_same(place: Place, fact: Callable[[], Theorem], sides: tuple[Drawn, Drawn], term: Term) -> Way | None:
    """Under a condition that the exchange of the two things leaves as it is."""
    mu, known, value = term.args[0].args
    new_known, body = (_function(place, *sides, function) for function in (known, term.args[1]))
    if new_known is None or body is None or Sums().key(known) != Sums().key(new_known):
        return None
    new, o = Weighted(term.args[0]).of(body), fresh("o", mu.type.parts[0], [term, body])

    def masked(thing: Term, function: Term) -> Term:
        return Weighted(mu).of(fn(o, indicator(eq(thing(o), value)) * function(o)))

    def prove() -> Theorem:
        tops = _coupled(place, fact(), masked(known, term.args[1]), masked(new_known, body))
        ratios = congruent(tops.conclusion.args[0] / DEFINITIONS["Pr"](mu, known, value), {0: tops})
        return algebra(eq(term, new), ratios, unfolding=["given"])

    return new, prove


def _exchanged(place: Place, fact: Callable[[], Theorem], sides: tuple[Drawn, Drawn], term: Term) -> Way | None:
    """Two independent things with one law may change places."""
    mu, X, Y = sides[0].weight, sides[0].thing, sides[1].thing
    if not has_independence(place) or not independence(place, condition_of(mu), X, Y):
        return None
    first, second = (Drawn(mu, together(pair, mu.type.parts[0])) for pair in ((X, Y), (Y, X)))

    def prove() -> Theorem:
        return cited(place, "same-law/pairs", fact(), _reversed(fact()), mu=mu, X=X, Y=Y, U=Y, V=X)

    return _given_the_same(place, prove, (first, second), term)


def _by_formula(place: Place, fact: Theorem, side: Drawn, term: Term) -> Way | None:
    """The fact gives the thing a law that is written out."""
    law = fact.conclusion.args[1]
    x = place.point(side.thing.type.parts[1])[0]
    o = fresh("o", side.weight.type.parts[0], [term, x, side.thing])
    body = translated(place, side.thing, x, term.args[1](o), o)
    if body is None:
        return None
    h, own = fn(x, body), {"mu": side.weight, "h": fn(x, body)}
    if uses(law, "coin_law"):
        p = law.args[0]
        return p * h(1) + (1 - p) * h(0), partial(cited, place, "same-law/coin", fact, U=side.thing, p=p, **own)
    if law is SIGN:
        return law(h), partial(cited, place, "same-law/sign", fact, U=side.thing, **own)
    g = fresh("g", h.type, [law])
    if uses(outer := law(g), "E") and uses(
        inner := outer.args[1](r := fresh("r", outer.args[0].type.parts[0], [outer])), "E"
    ):
        s = fresh("s", inner.args[0].type.parts[0], [inner, r])
        point = inner.args[1](s).args[-1]
        if point.op == "pair" and s not in point.args[0].free and r not in point.args[1].free | inner.args[0].free:
            factors = {"nu": outer.args[0], "Y": fn(r, point.args[0]), "xi": inner.args[0], "Z": fn(s, point.args[1])}
            return law(h), partial(cited, place, "same-law/product", fact, X=side.thing, **own, **factors)
    return None


def _ways(place: Place, term: Term, facts: list[Theorem]) -> Iterator[Way | None]:
    weight, function = term.args
    for fact in facts:
        sides = [*map(drawn, fact.conclusion.args)]
        for k, (first, second) in enumerate((sides, sides[::-1])):
            oriented = partial(_reversed, fact) if k else partial(lambda same: same, fact)
            if first is None or (first.thing.free and first.thing.free.isdisjoint(function.free)):
                continue
            if second is None and first.weight is weight:
                yield _by_formula(place, oriented(), first, term)
            elif second and first.weight is weight and (body := _function(place, first, second, function)) is not None:
                new = Weighted(second.weight).of(body)
                yield new, partial(lambda fact, new: _coupled(place, fact(), term, new), oriented, new)
            elif second and uses(weight, "given") and first.weight is second.weight is weight.args[0]:
                yield _given_the_same(place, oriented, (first, second), term)
                yield _exchanged(place, oriented, (first, second), term)


def _ends(term: Term) -> list[Term]:
    return [end for arg in term.args for end in _ends(arg)] if term.op == "min" else [term]


def laws_about(place: Place, term: Term) -> list[Theorem]:
    """The facts about laws, at the term's indices and outcomes, and at the indices that the facts name."""
    facts = facts_using(place, "finite_same")
    named = place.remembered("indices of laws", lambda: indices_in(*(fact.conclusion for fact in facts)))
    values = [*indices_in(term), *(end for index in named for end in _ends(index))]
    values += [x for x in place.points if x in term.free and x.type.finite]
    return [each for fact in facts for each in instances(place, fact, [*dict.fromkeys(values)])]


def _rank(term: Term) -> tuple[bool, int, int, tuple[int, str]]:
    """A member with a fixed index comes before one whose index varies."""
    varying = [x for x in subterms([term]) if x.op == "@" and x.args[1].type == REAL and x.args[1].free]
    return uses(term, "E"), len(varying), sum(x.op != "num" for x in subterms([term])), order(term)


def other_forms(place: Place, term: Term, facts: list[Theorem]) -> dict[Term, Callable[[], Theorem]]:
    """The terms that equal a mean by these facts about laws, each with what proves that."""
    found: dict[Term, Callable[[], Theorem]] = {term: partial(reflexive, term)}
    todo = [term]
    for current in todo:
        for new, prove in filter(None, _ways(place, current, facts) if uses(current, "E") else ()):
            if new not in found and len(found) < MAX_FORMS:
                found[new] = partial(lambda before, last: transitive(before(), last()), found[current], prove)
                todo.append(new)
    return found


@rewrite("E", rank=68)
def by_its_law(place: Place, term: Term) -> Theorem | None:
    if not facts_using(place, "finite_same"):
        return None
    forms = other_forms(place, term, laws_about(place, term))
    best = min(forms, key=_rank) if len(forms) > 1 else term
    return None if best is term else forms[best]()


@rewrite("E", rank=69)
def by_its_conditional_law(place: Place, term: Term) -> Theorem | None:
    """Things that have one law given something have one law."""
    if not any(uses(x, "given") for fact in facts_using(place, "finite_same") for x in subterms([fact.conclusion])):
        return None
    mean = opened_mean(place, term)
    v, inner = mean.inside
    facts = laws_about(inner, term.args[1](v))
    for known in dict.fromkeys(x for fact in facts for x in conditions_in(fact.conclusion, term.args[0], v)):
        forms = other_forms(inner, mean.given(known, term.args[1]), facts)
        best = min(forms, key=_rank)
        if best is not next(iter(forms)) and uses(best, "E"):
            return mean.through(known, (), term.args[1], forms[best]())
    return None


def same_by_tests(goal: Term, test: Term, means: Theorem) -> Theorem:
    """Laws are their means, so two are the same if they give an arbitrary function the same mean."""
    first, law = goal.args[0], fresh("L", goal.args[0].type, [goal])
    itself = algebra(goal.data(first, first), unfolding=["finite_same"])
    return substituted(itself, extensional(test, means), fn(law, goal.data(first, law)))


@move("finite_same", rank=30, effort=DIRECT)
def by_test_functions(place: Place, goal: Term, effort: int) -> Theorem | None:
    test, inner = place.point(goal.args[0].type.parts[0])
    means = deepening(inner, eq(*(law(test) for law in goal.args)), effort)
    return means and same_by_tests(goal, test, means)
