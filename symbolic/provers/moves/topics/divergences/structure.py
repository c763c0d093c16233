"""From a divergence to one between other laws: data processing, convexity, triangles and couplings."""

from collections.abc import Iterator

from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, eq, fn, fresh, joined, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import indicator
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Step, estimate, move
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import (
    E,
    as_function_of,
    drawn,
    draws_of,
    image,
    law_from,
    linear_form,
    points,
    probe,
)
from symbolic.provers.moves.topics.divergences.offers import Offer, as_written, offered, offers, restored, steps_from
from symbolic.provers.moves.topics.divergences.reading import HEADS, SYMMETRIC, Divergence, divergence, near
from symbolic.provers.moves.topics.divergences.tables import chart
from symbolic.provers.steps.rewriting import symmetric, transported


def _map_between(laws: tuple[Term, Term], images: tuple[Term, Term]) -> Term | None:
    """The function that takes each of two laws to its image."""
    before, after = draws_of(laws[0]), draws_of(images[0])
    if not (before and after) or laws == images:
        return None
    function = as_function_of(after[1], before[1])
    is_closed = function.free.isdisjoint(x for _, x in (*before[0], *after[0]))
    return function if is_closed and tuple(image(law, function) for law in laws) == images else None


def _inputs(first: Term, second: Term, o: Term) -> list[tuple[Term, Term]]:
    """The random things of which the two terms are one function."""
    if o not in first.free and o not in second.free and first is second:
        return []
    is_thing = first.op == "@" and o not in first.args[0].free and first.args[1] is o
    is_member = first.op == "@" and o in first.args[0].free
    alike = (first.op, first.data, [a.type for a in first.args]) == (
        second.op,
        second.data,
        [a.type for a in second.args],
    )
    if (
        is_thing
        or is_member
        or not alike
        or not first.args
        or any(arg.op == "fn" for arg in first.args)
        or first.op == "list"
    ):
        return [(first, second)]
    return [*dict.fromkeys(pair for a, b in zip(first.args, second.args, strict=True) for pair in _inputs(a, b, o))]


def _sources(own: Divergence) -> Iterator[tuple[Term, Term]]:
    """The joint laws of all that goes into two random variables that have one formula."""
    first, second = map(drawn, own.laws)
    if first and second and first[0].type == second[0].type:
        o = fresh("#o", first[0].type.parts[0], own.laws)
        inputs = _inputs(first[1](o), second[1](o), o)
        if inputs:
            ones, others = (fn(o, joined("pair", side, o)) for side in zip(*inputs, strict=True))
            yield law_from(first[0], ones), law_from(second[0], others)


def processings(place: Place, own: Divergence) -> Iterator[Offer]:
    others = [laws for other in near(place) for laws in (other.laws, other.laws[::-1])]
    for laws in dict.fromkeys([*others, *_sources(own)]) if own.kind != "renyi" else ():
        for before, after in ((laws, own.laws), (own.laws, laws)):
            if (function := _map_between(before, after)) is not None:
                yield from offered(place, f"{own.stem}-processing", own, before, g=function)


def _components(form: Term) -> list[tuple[Term, Term]]:
    """The weights and the laws of a mixture in linear form."""
    body = form(g := probe(form))
    parts = tidied(polynomial(body, lambda part: g in part.free))
    is_pair = len(parts) == 2 and all(len(monomial) == 1 for monomial in parts)
    return [(c, fn(g, mean)) for (mean,), c in parts.items()] if is_pair else []


def convexity(place: Place, own: Divergence) -> Iterator[Offer]:
    """For mixtures of two laws on a finite type. A law that is none is the mixture of itself with itself."""
    if own.kind == "renyi" or not points(own.laws[0]).finite:
        return
    mixtures = [_components(linear_form(place, law).conclusion.args[1]) for law in own.laws]
    for t in dict.fromkeys(parts[0][0] for parts in mixtures if parts):
        sides = [
            [law for _, law in parts] if parts and parts[0][0] is t else [whole] * 2
            for parts, whole in zip(mixtures, own.laws, strict=True)
        ]
        yield _convexity(place, own, t, *zip(*sides, strict=True))


def _convexity(place: Place, own: Divergence, t: Term, first: tuple[Term, ...], second: tuple[Term, ...]) -> Offer:
    words = [own.word, own.between(*first), own.between(*second)]
    finite = [] if own.kind in SYMMETRIC else [WORDS["finite_dominated"](*laws) for laws in (first, second)]

    def prove() -> Theorem:
        tables = chart(place, [*own.laws, *first, *second])
        parts = dict(zip(("P", "Q", "P2", "Q2"), (tables.tables[law] for law in (*first, *second)), strict=True))
        premises = [transported(place.require(f), symmetric(tables.word(f))) for f in finite]
        values = {key: part.weight for key, part in parts.items()}
        found = cite(
            place, f"laws/{own.stem}-convex", *(part.is_law for part in parts.values()), *premises, t=t, **values
        )
        same = [*map(tables.word, words)]
        whole, one, other = (equation.conclusion.args[1] for equation in same)
        mixed = algebra(whole <= t * one + (1 - t) * other, found)
        return restored(mixed, words[0] <= t * words[1] + (1 - t) * words[2], same)

    return as_written(
        place, Offer(words[0] <= t * words[1] + (1 - t) * words[2], prove, tuple(finite)), [own, *near(place)]
    )


def triangles(place: Place, own: Divergence) -> Iterator[Offer]:
    laws = (law for other in near(place) for law in other.laws if law not in own.laws and law.type == own.laws[0].type)
    for middle in dict.fromkeys(laws) if own.kind in SYMMETRIC else ():
        yield from offered(place, f"{own.stem}-triangle", own, [*own.laws, middle])


def couplings(place: Place, own: Divergence) -> Iterator[Offer]:
    first, second = map(drawn, own.laws)
    if own.kind == "TV" and first and second and first[0] is second[0]:
        (mu, X), Y, o = first, second[1], fresh("#o", first[0].type.parts[0], own.laws)
        differ = E(mu, fn(o, indicator(negation(eq(X(o), Y(o))))))
        yield Offer(own.term <= differ, lambda: cite(place, "laws/coupling", mu=mu, X=X, Y=Y))


@estimate(HEADS)
def by_other_laws(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if own := divergence(term):
        for way in (processings, convexity, triangles, couplings) if up else (processings,):
            yield from steps_from(place, term, up, way(place, own))


@move("finite_dominated", rank=25)
def by_processing(place: Place, goal: Term, effort: int) -> Theorem | None:
    for first, second in (formula.args for formula in place.facts if uses(formula, "finite_dominated")):
        if (function := _map_between((first, second), (goal.args[0], goal.args[1]))) is not None:
            return offers(place, "dominated-processing", P=first, Q=second, g=function)[0].prove()
    return None
