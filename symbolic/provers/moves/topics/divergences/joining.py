"""Closes a goal by the scalar prover, with one or two of the lemmas that tie its divergences to its other atoms."""

from collections.abc import Iterable, Iterator, Sequence
from functools import partial
from itertools import islice

from symbolic.kernel.logic import assume, discharge, generalize, use
from symbolic.kernel.terms import Term, fresh, make, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.moves.closing import by_scalars, facts_on, rearranged
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, SHORT, head, move
from symbolic.provers.moves.topics.divergences import binary
from symbolic.provers.moves.topics.divergences.comparisons import relations
from symbolic.provers.moves.topics.divergences.offers import Offer, is_hopeful
from symbolic.provers.moves.topics.divergences.reading import closed_parts, near
from symbolic.provers.moves.topics.divergences.shifts import changes, ends, partners
from symbolic.provers.moves.topics.divergences.structure import convexity, processings, triangles
from symbolic.provers.scalar.methods.divergence import kl_parts
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained

MOST = 10
"""How many choices of lemmas are tried."""


def _with_kl_hidden(place: Place, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    """Each binary relative entropy is one number to the scalar prover."""
    formulas = [goal, *(fact.conclusion for fact in facts)]
    parts = dict.fromkeys(part for formula in formulas for part, _, _ in kl_parts(formula))
    names = {part: fresh(f"kl{k}_", REAL, [*formulas, *place.fixed]) for k, part in enumerate(parts)}
    premises = {replace(fact.conclusion, names): fact for fact in facts}
    if not (found := by_scalars(place, replace(goal, names), [*map(assume, premises)], effort)):
        return None
    needed = [premise for premise in premises if premise in found.hypotheses]
    found = discharged(found, *needed)
    for x in reversed(names.values()):
        found = generalize(x, found)
    return use(found, [*names], [premises[premise] for premise in needed]) if names or needed else found


def _closed(place: Place, goal: Term, chosen: Sequence[Offer], effort: int) -> Theorem | None:
    formulas = [offer.formula for offer in chosen]
    if len(formulas) == 1 and formulas[0].op == "<=" and formulas[0].args[0] is goal.args[0]:
        rest = _closed(place, make(goal.op, formulas[0].args[1], goal.args[1]), [], effort)
        return rest and chained(chosen[0].prove(), rest)
    facts = [*facts_on(place, [goal, *formulas], reach=1), *map(assume, formulas)]
    found = _with_kl_hidden(place, goal, facts, effort)
    for offer in chosen:
        if found and offer.formula in found.hypotheses - place.hypotheses:
            found = use(discharge(offer.formula, found), facts=[offer.prove()])
    return found


def with_relative_entropy(place: Place, a: Term, b: Term, *above: Offer) -> Iterator[list[Offer]]:
    """The choices of lemmas about `kl(a, b)`, with what bounds it from above."""
    for bound in above:
        yield from ([offer] for offer in (*binary.inverses(place, a, b, bound), bound))
    yield from ([*above, offer] for offer in binary.bounds(place, a, b))


def _by_relative_entropies(place: Place, means: Sequence[Term]) -> Iterator[list[Offer]]:
    pairs = [both for term in closed_parts(place) if (both := binary.arguments(term))]
    for own, function in dict.fromkeys(pair for mean in means for pair in partners(place, mean)):
        both = own.laws[0](function), own.laws[1](function)
        if own.kind == "KL" and all(mean in means for mean in both) and ends(place, own.laws[1], function):
            pairs.append(both)
    for a, b in dict.fromkeys(pairs):
        yield from with_relative_entropy(place, a, b, *binary.below_divergences(place, a, b))


def _choices(place: Place) -> Iterator[list[Offer]]:
    """Only lemmas that bring in no new atom."""
    present = {*closed_parts(place)}
    means = [term for term in closed_parts(place) if head(term) in ("E", "@")] if near(place) else []
    ways = relations, processings, convexity, triangles
    offers = [offer for own in near(place) for way in ways for offer in way(place, own)]
    for own, function in dict.fromkeys(pair for mean in means for pair in partners(place, mean)):
        offers += changes(place, own, function)
    tied = [o for o in offers if all(atom.op == "var" or atom in present for atom in atoms(o.formula))]
    yield from ([offer] for offer in {offer.formula: offer for offer in tied}.values())
    yield from _by_relative_entropies(place, means)


def by_any_of(place: Place, goal: Term, choices: Iterable[Sequence[Offer]], effort: int) -> Theorem | None:
    hopeful = (chosen for chosen in choices if all(is_hopeful(place, offer) for offer in chosen))
    results = (place.attempt(partial(_closed, place, goal, chosen, effort)) for chosen in islice(hopeful, MOST))
    return next(filter(None, results), None)


@move("<=", rank=30, effort=DIRECT)
def below_a_relative_entropy(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Pinsker's inequality and its like, before the two arguments are multiplied out."""
    small, large = goal.args
    pairs = [(a, b) for part, a, b in kl_parts(large) if not part.loose and any(x.op != "var" for x in atoms(a, b))]
    if len(pairs) != 1 or any(kl_parts(small)):
        return None
    for offer in binary.bounds(place.aiming(goal), *pairs[0]):
        if is_hopeful(place, offer) and rearranged(place, goal, assume(offer.formula)):
            return rearranged(place, goal, offer.prove())
    return None


@move("< <=", rank=39, effort=SHORT)
def by_a_lemma_and_numbers(place: Place, goal: Term, effort: int) -> Theorem | None:
    return by_any_of(place, goal, _choices(place.aiming(goal)), effort - 1)
