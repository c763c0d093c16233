"""Closes a comparison from the facts about its atoms: by algebra, intervals, a linear program or the scalar prover."""

import math
from collections.abc import Iterable, Iterator, Sequence
from functools import lru_cache

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import logic
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import FALSE, ZERO, Term, eq, is_whole, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.context import conjuncts, is_unequal
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.normal import normal_fact, normal_goal
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move, source
from symbolic.provers.scalar import reduction
from symbolic.provers.steps.arithmetic import Algebra, algebra_about, atoms, by_intervals, scalar_atoms
from symbolic.provers.steps.instances import is_numeric
from symbolic.system.budget import cuts, is_timed, limited

SCALAR_SECONDS = (0.0, 0.4, 0.8, 2.5, 6.0)
"""For one goal, by effort."""
MAX_NESTED = 4
MAX_ASKING = 5
"""How many questions about an atom may stand within each other."""
MAX_NAMED = 3
"""How deep in a proof a lemma that was named is still asked about each atom. Its premises may bring new ones."""


@lru_cache(maxsize=2**14)
def _nested(term: Term) -> int:
    """How many sums the kernel's `algebra` puts in front of one summand. It then tries each order of them."""
    op, counts = term.op, [*map(_nested, term.args)]
    if op == "^" and is_whole(term.args[1]) and 0 <= term.args[1].data <= 8:
        return counts[0] * int(term.args[1].data)
    return 1 + counts[1] if uses(term, "E") else sum(counts) if op == "*" else max(counts, default=0)


@lru_cache(maxsize=2**12)
def is_unwieldy(formula: Term) -> bool:
    """Whether it has nested finite means that are quicker to bring to normal form than to multiply out at once."""
    return any(uses(atom, "E") and _nested(atom) > MAX_NESTED for atom in _atoms(formula))


def algebra_at(place: Place, *terms: Term) -> Algebra:
    def nonzero(term: Term) -> Theorem | None:
        return place.prove(ZERO < term) or place.known(negation(eq(term, 0)))

    return algebra_about(terms, nonzero, place.prove)


def rearranged(place: Place, goal: Term, *facts: Theorem) -> Theorem | None:
    """The goal as an identity, as another form of the one fact, or as a linear combination of the facts."""
    algebra = algebra_at(place, goal, *(fact.conclusion for fact in facts))
    found = algebra.step(goal, facts[0] if len(facts) == 1 else None)
    return found or (algebra.linear(goal, facts) if facts else None)


def about(place: Place, atom: Term) -> list[Theorem]:
    """What the quantified facts, the routine lemmas and the subjects say of an atom."""
    found: list[Theorem] = []

    def collect() -> Iterator[Theorem | None]:
        for pattern in place.index.find("atom", atom):
            if pattern.role is None and not pattern.lemma.theorem.hypotheses and place.shared.nesting > MAX_NAMED:
                continue
            yield from (instance(place, match, part=pattern.part) for match in matches(place, pattern, atom))
        for rule in source.of(atom):
            yield from place.attempt(lambda: [*rule(place, atom)]) or ()  # noqa: B023

    def ask() -> list[Theorem]:
        place.shared.asking += 1
        try:
            found.extend(filter(None, collect()))
        finally:
            place.shared.asking -= 1
        return found

    return place.guarded(("about", atom), found, ask) if place.shared.asking < MAX_ASKING else []


def _is_arithmetic(formula: Term) -> bool:
    return is_comparison(formula) or is_unequal(formula) or (formula.op in ("integer", "or") and is_numeric(formula))


@lru_cache(maxsize=2**14)
def _atoms(formula: Term) -> tuple[Term, ...]:
    return tuple(atoms(formula))


def facts_on(place: Place, terms: Iterable[Term], more: Sequence[Theorem] = (), reach: int = 0) -> list[Theorem]:
    """The facts that hold an atom of the terms. Each may bring in variables, and in `reach` rounds other atoms."""
    wanted = dict.fromkeys(atom for term in terms for atom in _atoms(term))
    pool = {f: fact for f, fact in place.facts.items() if _is_arithmetic(f)} | {f.conclusion: f for f in more}
    found: dict[Term, Theorem] = {}
    asked = 0
    while asked < len(wanted) or reach:
        reach, is_wide = (reach - 1, True) if asked == len(wanted) else (reach, False)
        pool |= {f.conclusion: f for atom in [*wanted][asked:] if atom.op != "var" for f in about(place, atom)}
        asked, new = len(wanted), dict[Term, None]()
        for formula, fact in pool.items():
            inside = _atoms(formula)
            others = [atom for atom in inside if atom not in wanted]
            if len(others) < len(inside) and (is_wide or all(atom.op == "var" for atom in others)):
                found[formula] = fact
                new |= dict.fromkeys(others)
        wanted |= new
    return [*found.values()]


def _by_intervals(place: Place, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
    if found := by_intervals(goal, facts):
        return found
    unequal = [
        fact for fact in facts if is_unequal(fact.conclusion) and {*fact.conclusion.args[0].args} == {*goal.args}
    ]
    weak = by_intervals(goal.args[0] <= goal.args[1], facts) if unequal and goal.op == "<" else None
    return weak and logic(goal, [weak, *unequal])


@move("< <= =", rank=10)
def by_arithmetic(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal):
        return algebra_at(place, goal).step(goal)
    if is_unwieldy(goal):
        return _by_intervals(place, goal, facts_on(place, [goal])) if goal.op != "=" else None
    if goal.op == "=" and (found := algebra_at(place, goal).step(goal)):
        return found
    facts = facts_on(place, [goal])
    return _by_intervals(place, goal, facts) or _linear(place, goal, facts, effort)


def _linear(place: Place, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    comparisons = [fact for fact in facts if is_comparison(fact.conclusion) and not is_unwieldy(fact.conclusion)]
    formulas = [goal, *(fact.conclusion for fact in comparisons)]
    algebra = algebra_at(place, *formulas) if effort else Algebra((), (), ())
    if found := next(filter(None, (algebra.step(goal, fact) for fact in (None, *comparisons))), None):
        return found
    return algebra.linear(goal, comparisons) if comparisons else None


@lru_cache(maxsize=2**10)
def _general_atoms(formula: Term) -> frozenset[Term]:
    """Of a fact about all real numbers that the scalar prover can read."""
    return frozenset(scalar_atoms(formula) or ())


def by_scalars(place: Place, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    if any(atom.type != REAL for atom in _atoms(goal)) or is_unwieldy(goal):
        return None
    facts = [fact for fact in facts if not is_unwieldy(fact.conclusion)]
    seconds, inside = SCALAR_SECONDS[effort], {*_atoms(goal)} or {x for fact in facts for x in _atoms(fact.conclusion)}
    facts = [*facts, *(fact for f, fact in place.facts.items() if f.op == "forall" and inside & _general_atoms(f))]

    def run() -> Theorem | None:
        with limited(2 * seconds if is_timed() else math.inf):
            return Algebra((), (), ()).scalar(goal, facts, seconds, reduction.solve)

    problem, before = (goal, frozenset(fact.conclusion for fact in facts)), cuts()
    if place.shared.spent.get(problem, -math.inf) >= seconds:
        return None
    if not (found := place.attempt(run)):
        place.shared.spent[problem] = seconds if cuts() > before else math.inf
    return found


def _assumptions(place: Place) -> list[Term]:
    return [part for f in place.assumed for part in conjuncts(f) if part in place.facts and _is_arithmetic(part)]


@move("< <= = not or false", rank=40, effort=DIRECT)
def by_numbers(place: Place, goal: Term, effort: int) -> Theorem | None:
    """With each sum, mean and unknown value as a new number."""
    if goal is not FALSE and not is_numeric(goal):
        return None
    seeds = [goal, *_assumptions(place), *(filter(is_comparison, place.facts) if goal is FALSE else ())]
    near, far = facts_on(place, seeds), facts_on(place, seeds, reach=2)
    if (
        is_comparison(goal)
        and not is_unwieldy(goal)
        and len(far) > len(near)
        and (found := _linear(place, goal, far, effort))
    ):
        return found
    if found := by_scalars(place, goal, near, effort):
        return found
    return by_scalars(place, goal, far, effort) if len(near) < len(far) <= len(near) + 8 else None


@move("< <= =", rank=45, effort=DIRECT)
def in_normal_form(place: Place, goal: Term, effort: int) -> Theorem | None:
    """As `by_numbers`, once the sums and the means are multiplied out, in the facts too."""
    if not is_comparison(goal) or all(atom.op == "var" for atom in _atoms(goal)):
        return None
    written = [*facts_on(place, [goal]), *(fact for f, fact in place.facts.items() if is_comparison(f))]
    facts = [normal_fact(place, fact) for fact in written if is_comparison(fact.conclusion)]
    normal, back = normal_goal(place, goal)
    if normal is goal and all(fact in written for fact in facts):
        return None
    place.note("in normal form:", normal)
    near, far = facts_on(place, [normal], facts), facts_on(place, [normal], facts, reach=2)
    found = _linear(place, normal, far, effort) or by_scalars(place, normal, near, effort)
    if not found and len(near) < len(far) <= len(near) + 8:
        found = by_scalars(place, normal, far, effort)
    return found and back(found)


@move("< <= =", rank=55, effort=DIRECT)
def after_normalising(place: Place, goal: Term, effort: int) -> Theorem | None:
    normal, back = normal_goal(place, goal)
    found = place.prove(normal, DIRECT)
    return found and back(found)


@move(rank=65, effort=DIRECT)
def by_contradiction(place: Place, goal: Term, effort: int) -> Theorem | None:
    """If no instance meets the assumptions of this case, perhaps nothing does."""
    if goal.op in ("false", "and", "forall", "=>") or not _assumptions(place) or not place.plausible(FALSE):
        return None
    return logic(goal, [place.require(FALSE, DIRECT)])


@move("false", rank=44, effort=DIRECT)
def against_a_fact(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The scalar prover takes a goal apart further than it does a fact."""
    suspects = [f for f in _assumptions(place) or place.facts if f.op in ("<", "<=")]
    for suspect in sorted(suspects, key=lambda f: -f.depth)[:2]:
        (denial,) = conjuncts(negation(suspect))
        facts = [fact for fact in facts_on(place, [suspect, *_assumptions(place)]) if fact.conclusion is not suspect]
        if found := by_scalars(place, denial, facts, effort):
            return logic(goal, [found, place.facts[suspect]])
    return None


@move("=", rank=80, effort=DIRECT)
def both_ways(place: Place, goal: Term, effort: int) -> Theorem | None:
    a, b = goal.args
    return logic(goal, [place.require(a <= b, effort), place.require(b <= a, effort)]) if a.type == REAL else None
