"""The instances of a lemma or a quantified fact that bear on a term."""

from collections.abc import Iterator
from itertools import islice

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import logic
from symbolic.kernel.terms import Operand, Term, as_term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type
from symbolic.provers.moves.index import Pattern, lemma
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.instances import used
from symbolic.provers.steps.lemmas import UNKNOWN, Lemma
from symbolic.provers.steps.matching import Match
from symbolic.system.budget import Stuck

MOST = 6
"""How many instances of one lemma are tried at one term."""


def matches(place: Place, pattern: Pattern, term: Term) -> Iterator[Match]:
    """With a value for every unknown, and with the pattern equal to the term."""
    seed = Match(pattern.lemma).extended(pattern.term, term)
    found = islice(completed(place, seed, pattern.part), MOST) if seed else ()
    return (match for match in found if match.filled(pattern.term) is term)


def completed(place: Place, match: Match, part: Term | None = None) -> Iterator[Match]:
    """Open unknowns come from facts that match a premise, or from targets that match more of the conclusion."""
    if not match.missing:
        match.types = {name + UNKNOWN: Type(name) for name in match.shape.types} | match.types
        yield match
        return
    triggers = (
        [t for t in (*part.args, *atoms(*part.args)) if t.args] if part is not None and is_comparison(part) else []
    )
    premises = sorted(match.shape.premises, key=lambda premise: premise.op in _WEAK)
    sources = [(p, [*place.facts]) for p in premises if p.op not in _WEAK] + [(t, _targets(place)) for t in triggers]
    for pattern, terms in (*sources, *((p, [*place.facts]) for p in premises if p.op in _WEAK)):
        if match.is_open(pattern) and not match.is_flexible(pattern):
            found = [more for term in terms if (more := match.extended(pattern, term))]
            found = [more for more in found if len(more.missing) < len(match.missing)]
            for more in found:
                yield from completed(place, more, part)
            if found:
                return
    for more in _at_points_in_use(place, match) if match.lemma.theorem.hypotheses else ():
        yield from completed(place, more, part)


def _at_points_in_use(place: Place, match: Match) -> list[Match]:
    """A fact about every point of a finite space is also one about those that the claim or the proof names."""
    unknown, *others = match.missing
    points = sorted((x for x in place.fixed if x.type.finite and not x.type.parts), key=lambda x: str(x.data))
    return [] if others else [more for x in points if (more := match.extended(unknown, x))]


_WEAK = ("integrable", "measurable", "integer", "<", "<=")
"""A premise of this kind matches so many facts that it is asked last."""


def _targets(place: Place) -> list[Term]:
    def collect() -> list[Term]:
        return [t for t in subterms([*place.targets, *filter(is_comparison, place.facts)]) if t.args and not t.loose]

    return place.remembered(("targets", place.targets), collect)


def instance(place: Place, match: Match, effort: int = ROUTINE, part: Term | None = None) -> Theorem | None:
    """The lemma at the values found, or one conjunct of it, with its premises proved."""
    premises = [*map(match.filled, match.shape.premises)]
    if effort and not all(place.known(premise) or place.plausible(premise) for premise in premises):
        return None
    facts = []
    for premise in premises:
        if not (fact := place.prove(premise) or (place.prove(premise, effort) if effort else None)):
            if effort:
                place.note(match.lemma, "needs", premise)
            return None
        facts.append(fact)
    theorem = used(match, facts)
    wanted = theorem.conclusion if part is None else match.filled(part)
    return theorem if wanted is theorem.conclusion else logic(wanted, [theorem])


def applied(place: Place, name: str | Lemma, effort: int = DIRECT, /, **values: Operand) -> Theorem:
    """The last conjunct of `library/name` at these values. Raises `Stuck` if a premise is open."""
    chosen = (lemma(name) if isinstance(name, str) else name)(**{key: as_term(x) for key, x in values.items()})
    for match in islice(completed(place, Match(chosen)), MOST):
        if found := instance(place, match, effort, chosen.shape.parts[-1]):
            return found
    raise Stuck(f"cannot apply {chosen}")


def concluded(place: Place, name: str | Lemma, goal: Term, effort: int = DIRECT, *facts: Theorem) -> Theorem:
    """The goal, as a conjunct of `library/name`. The facts are for its premises. Raises `Stuck` if one is open."""
    chosen = lemma(name) if isinstance(name, str) else name
    for fact in facts:
        place.shared.proved.setdefault(fact.conclusion, []).append(fact)
    for part in chosen.shape.parts:
        for match in matches(place, Pattern(chosen, part, part), goal):
            if found := instance(place, match, effort, part):
                return found
    raise Stuck(f"cannot apply {chosen}")
