"""Finds the instances of lemmas that bear on a goal, and proves their premises."""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import replace
from itertools import islice
from typing import TYPE_CHECKING

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import at_types, use
from symbolic.kernel.terms import Term, conjuncts, eq, make, negation, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.language.probability import PROBLEM
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import Algebra, atoms, is_atom
from symbolic.provers.steps.lemmas import UNKNOWN, Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.messages import readable
from symbolic.provers.steps.scope import split

if TYPE_CHECKING:
    from symbolic.provers.steps.search import Search

_MOST_INSTANCES = 8
AMPLE_FUEL = 6


def instance(search: Search, match: Match, hard: bool = False) -> Theorem | None:
    """The lemma at the values found, with its premises proved."""
    lemma, shape, facts = match.lemma, match.shape, []
    named = lemma in search.by
    others = replace(search, by=tuple(other for other in search.by if other is not lemma), fuel=search.fuel - 1)
    match.types = {name + UNKNOWN: Type(name) for name in shape.types} | match.types  # An open type keeps its name.
    for premise in map(match.filled, shape.premises):
        fact = search.routinely(premise) or (replace(others, hard=hard).prove(premise) if named else None)
        if fact is None:
            if named and search.hard:
                search.notes.append(f"{lemma} needs {readable(premise)}")
            return None
        facts.append(fact)
    return used(match, facts)


def conclusion_of(search: Search, lemma: Lemma) -> Theorem | None:
    matches = islice(completed(search, Match(lemma)), _MOST_INSTANCES)
    return next(filter(None, (instance(search, match, hard=True) for match in matches)), None)


def completed(search: Search, match: Match, targets: Sequence[Term] = ()) -> Iterator[Match]:
    """Unknowns that are still open come from other parts of the goal, or from facts that match a premise."""
    if not match.missing:
        yield match
        return
    facts = (*search.by, *search.scope.facts)
    known = [part for lemma in facts for part in conjuncts(lemma.theorem.conclusion)]
    known += [
        part for lemma in facts if lemma.shape.premises and not lemma.shape.unknowns for part in lemma.shape.parts
    ]
    sources = [(pattern, targets) for pattern in _triggers(match)] + [(p, known) for p in match.shape.premises]
    for pattern, terms in sources:
        if match.is_open(pattern):
            found = [more for term in terms if (more := match.extended(pattern, term))]
            found = [more for more in found if len(more.missing) < len(match.missing)]
            for more in found:
                yield from completed(search, more, targets)
            if found:
                return
    if match.lemma in search.by and search.hard:
        names = dict(zip(match.shape.unknowns, match.lemma.names, strict=False))
        namesakes = (
            (x, y) for x in match.missing for y in PROBLEM if names.get(x) == y.data and y in search.scope.fixed
        )
        if more := next(filter(None, (match.extended(x, y) for x, y in namesakes)), None):
            yield from completed(search, more, targets)
            return
        search.notes.append(f"{match.lemma} needs a value for {', '.join(names.get(x, '_') for x in match.missing)}")


def by_conclusion(search: Search, goal: Term) -> Theorem | None:
    flipped = [eq(*goal.args[::-1])] if goal.op == "=" else []
    if goal.op == "not" and goal.args[0].op == "=":
        flipped = [negation(eq(*goal.args[0].args[::-1]))]
    for lemma in (*search.by, *search.scope.facts, *search.scope.routine):
        for part in lemma.shape.parts:
            for target in (goal, *flipped) if part.op == goal.op or is_atom(part) else ():
                seed = Match(lemma).extended(part, target)
                for match in islice(completed(search, seed), _MOST_INSTANCES) if seed else ():
                    if match.filled(part) is target and (found := instance(search, match, search.hard)):
                        fact = next(fact for fact in split(found) if fact.conclusion is target)
                        if target is not goal and goal.op == "=":
                            return rewriting.symmetric(fact)
                        return Algebra((), (), ()).step(goal, fact)
    return None


def named_facts(search: Search, goal: Term, hard: bool) -> list[Theorem]:
    """The author's lemmas, wherever a side of one occurs in the goal, or else wherever one resembles the goal."""
    targets = [term for term in subterms([goal]) if not term.loose]
    facts: dict[Term, Theorem] = {}
    for lemma in search.by:
        matches = list(islice(completed(search, Match(lemma), targets), _MOST_INSTANCES))
        for part in lemma.shape.parts if Match(lemma).missing and is_comparison(goal) else ():
            if is_comparison(part) and (seed := Match(lemma, True).extended(part, make(part.op, *goal.args))):
                seed.lenient = False
                matches += islice(completed(search, seed, targets), 1) if len(seed.missing) < len(part.free) else ()
        for match in {tuple(m.values[x.data] for x in m.shape.unknowns): m for m in matches}.values():
            if found := instance(search, match, hard):
                facts |= {fact.conclusion: fact for fact in split(found)}
    return list(facts.values())


def bounds(search: Search, terms: Iterable[Term]) -> list[Theorem]:
    """What is known about the atoms of the terms, without bringing in any atom but a variable."""
    wanted = atoms(*terms)
    facts: dict[Term, Theorem] = {}
    for atom in wanted:
        if atom not in search.scope.bounds:
            search.scope.bounds[atom] = []
            search.scope.bounds[atom] = list(_about(search, atom))
            if search.fuel < AMPLE_FUEL:  # With so little fuel, some may have been missed.
                facts |= {fact.conclusion: fact for fact in search.scope.bounds.pop(atom)}
        for fact in search.scope.bounds.get(atom, ()):
            new = [other for other in atoms(fact.conclusion) if other not in wanted]
            if all(other.op == "var" or not other.free for other in new):
                facts[fact.conclusion] = fact
                wanted += new
    return list(facts.values())


def _about(search: Search, atom: Term) -> Iterator[Theorem]:
    for lemma in (*search.scope.facts, *search.scope.routine):
        for part in filter(is_numeric, lemma.shape.parts):
            for pattern in atoms(part):
                if pattern.op != atom.op:
                    continue
                match = Match(lemma).extended(pattern, atom)
                if match and not match.missing and (found := instance(search, match)):
                    yield from (fact for fact in split(found) if is_numeric(fact.conclusion))


def used(match: Match, facts: Sequence[Theorem]) -> Theorem:
    theorem, shape = match.lemma.theorem, match.shape
    types = {name: actual for name in shape.types if (actual := match.types[name + UNKNOWN]).name != name}
    theorem = at_types(theorem, types) if types else theorem
    return use(theorem, [match.values[x.data] for x in shape.unknowns], facts) if shape.unknowns or facts else theorem


def _triggers(match: Match) -> list[Term]:
    """The parts of a lemma's conclusion to look for in a goal, the largest first."""
    formulas = [part.args[0] if part.op == "not" else part for part in match.shape.parts]
    sides = [side for formula in formulas if formula.op in ("=", "<", "<=") for side in formula.args]
    candidates = dict.fromkeys([*formulas, *sides, *atoms(*sides)])
    plain = (term for term in candidates if term.op == "not" or not all(map(match.is_flexible, atoms(term))))
    return list(plain)


def is_numeric(formula: Term) -> bool:
    return formula.op != "forall" and bool(formula.args) and all(atom.type == REAL for atom in atoms(formula))
