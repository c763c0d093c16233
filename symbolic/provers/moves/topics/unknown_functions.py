"""What givens say of an unknown function: that it is increasing or Lipschitz, or anything for all its arguments."""

from collections.abc import Iterator

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import use
from symbolic.kernel.sums import Sums
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.provers.moves import words
from symbolic.provers.moves.closing import by_scalars, facts_on
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, Slope, consequence, head, monotone, move
from symbolic.provers.steps.arithmetic import atoms

_PROPERTIES = "is_increasing lipschitz_rr lipschitz_vr lipschitz_us lipschitz_vv"
MAX_FACTS = 14


@consequence(_PROPERTIES)
def spelled_out(place: Place, fact: Theorem) -> Iterator[Theorem]:
    yield words.opened(fact, [head(fact.conclusion)])


@move(f"{_PROPERTIES} convex_rr convex_vr concave_rr concave_vr", effort=DIRECT)
def by_its_meaning(place: Place, goal: Term, effort: int) -> Theorem | None:
    names = {*words.TRANSPARENT, head(goal)}
    return words.folded(goal, place.require(words.plain(goal, names), effort), names)


@monotone("@")
def increasing(place: Place, term: Term, k: int) -> Slope | None:
    f = term.args[0]
    if f.type != arrow(REAL, REAL) or not (fact := place.prove(WORDS["is_increasing"](f))):
        return None
    meaning = words.opened(fact, ["is_increasing"])
    return Slope(True, lambda order: use(meaning, order.conclusion.args, [order]))


def _instances(place: Place, terms: list[Term]) -> list[Theorem]:
    """Of the quantified givens that tie two values together, at the values that the terms and the facts hold."""
    aiming, found = place.aiming(*terms), dict[Term, Theorem]()
    for atom in (atom for atom in atoms(*terms) if atom.op == "@"):
        for pattern in place.index.find("atom", atom):
            if pattern.role is None and pattern.part.free != pattern.term.free:
                for match in matches(aiming, pattern, atom):
                    values = [match.filled(part) for part in atoms(pattern.part)]
                    if len({*values}) == len(values) and (fact := instance(place, match, part=pattern.part)):
                        found[fact.conclusion] = fact
    return [fact for formula, fact in found.items() if formula not in place.facts]


@move("< <= =", rank=47, effort=DIRECT)
def at_pairs_of_values(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal) or not (more := _instances(place, [goal])):
        return None
    more = _distinct(more)
    for reach in (1, 2):
        facts = facts_on(place, [goal], more, reach)
        if len(facts) <= MAX_FACTS and (found := by_scalars(place, goal, facts, max(effort, SHORT))):
            return found
    return None


def _distinct(facts: list[Theorem]) -> list[Theorem]:
    return [*{frozenset(Sums().key(atom) for atom in atoms(fact.conclusion)): fact for fact in facts}.values()]
