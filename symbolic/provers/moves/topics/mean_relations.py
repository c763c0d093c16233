"""A comparison of means, as a claim about numbers that meet a few of the standard relations among those means."""

from collections.abc import Sequence
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, generalize, use
from symbolic.kernel.sums import Sums
from symbolic.kernel.terms import ONE, ZERO, Term, fresh, rebuild, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics import polynomials
from symbolic.numerics.clouds import needed
from symbolic.provers.moves.closing import algebra_at, by_scalars, facts_on
from symbolic.provers.moves.normal import normal, normal_fact, normal_goal, product_of
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, SHORT, move
from symbolic.provers.moves.topics.means import certain_event, is_mean
from symbolic.provers.moves.topics.relations import relations
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.topics.survey import Relation, Survey
from symbolic.provers.steps.arithmetic import atoms, is_atom
from symbolic.system.budget import Stuck

MAX_RELATIONS = 5
MAX_TRIES = 3
_RING = ("+", "-", "*", "/", "neg")


def _tidy(term: Term) -> Term:
    """Each sum in it is multiplied out."""
    if is_atom(term):
        return term
    term = rebuild(term, [*map(_tidy, term.args)])
    return polynomials.Algebra().tidy(term) if term.op in ("+", "-") else term


def _size(formulas: Sequence[Term]) -> int:
    return sum(not is_atom(part) and part.op in _RING for f in formulas for part in _outside(f))


def _outside(term: Term) -> list[Term]:
    return [term] if is_atom(term) else [term, *(part for arg in term.args for part in _outside(arg))]


def _lone_logarithms(goal: Term, others: Sequence[Term]) -> list[Term]:
    """Those of numbers that stand nowhere else beside a mean, such as `log(1/delta)`."""
    logs = (part for part in _outside(goal) if part.op == "log" and all(x.op == "var" for x in atoms(part)))
    formulas = [goal, *(formula for formula in others if any(map(is_mean, atoms(formula))))]
    return [
        part
        for part in dict.fromkeys(logs)
        if part.free and all(part.free.isdisjoint(replace(formula, {part: ONE}).free) for formula in formulas)
    ]


class _Coordinates:
    """New variables, in which a problem is easier for the scalar prover."""

    def __init__(self, survey: Survey, problem: Sequence[Term], others: Sequence[Term]) -> None:
        """Means that algebra shows equal get one spelling. Covariances replace moments if that is shorter."""
        self.place, sums = survey.place, Sums()
        spelling: dict[object, Term] = {}
        self._new = {x: spelling.setdefault(sums.key(x), x) for x in atoms(*problem, *others) if x.op != "var"}
        self.values: dict[Term, Term] = {}
        """What each new variable stands for."""
        centred: dict[Term, Term] = {}
        for x in (x for x in spelling.values() if is_mean(x) and mean_of(x) == survey.mean):
            factors, *more = survey.expanded(survey.mean.body(x)(survey.inside.x))
            halves = [survey.of(product_of(half)) for half in (factors[::2], factors[1::2])]
            firsts = [spelling[key] for key in map(sums.key, halves) if key in spelling]
            if len(factors) == 2 == len(firsts) and not more:
                centred[x] = self._named(x - firsts[0] * firsts[1]) + firsts[0] * firsts[1]
        plain = [*map(self, problem)]
        if _size([_tidy(replace(formula, centred)) for formula in plain]) < _size(plain):
            self._new = {x: centred.get(y, y) for x, y in self._new.items()}
        self._new |= {part: self._named(part) for part in _lone_logarithms(problem[0], others)}

    def _named(self, value: Term) -> Term:
        self.values[name := fresh("c", REAL, [*self.place.fixed, *self.values])] = value
        return name

    def __call__(self, formula: Term) -> Term:
        return _tidy(replace(formula, self._new))

    def back(self, goal: Term, found: Theorem, facts: Sequence[Theorem]) -> Theorem:
        """The goal, from a proof of its new form that assumes the new forms of the facts. May raise `Stuck`."""
        used = {self(fact.conclusion): fact for fact in facts if self(fact.conclusion) in found.hypotheses}
        found = discharged(found, *used)
        for name in reversed(self.values):
            found = generalize(name, found)
        premises = [self._restated(replace(formula, self.values), fact) for formula, fact in used.items()]
        return self._restated(goal, use(found, [*self.values.values()], premises))

    def _restated(self, goal: Term, fact: Theorem) -> Theorem:
        if found := algebra_at(self.place).step(goal, fact) or algebra_at(self.place, goal).step(goal, fact):
            return found
        raise Stuck("the new form is not the old one")


def _normalised(place: Place, relation: Relation) -> Relation:
    equation = normal(place, relation.formula)
    formula = equation.conclusion.args[1] if equation else relation.formula
    return Relation(formula, lambda: (found := relation.prove()) and normal_fact(place, found))


def _numeric_facts(place: Place, formulas: Sequence[Term], more: Sequence[Theorem]) -> list[Theorem]:
    """Those that bear on the formulas, in normal form, and none that says only that an event is certain."""
    found = facts_on(place, formulas, more, reach=1)
    plain = (fact for fact in found if not normal(place, fact.conclusion) and certain_event(fact.conclusion) is None)
    return [*plain]


def _by_relations(survey: Survey, goal: Term, facts: Sequence[Theorem], effort: int) -> Theorem | None:
    place = survey.place
    offered = [_normalised(place, relation) for relation in relations(survey)]
    facts = [*facts, *filter(None, (place.prove(ZERO < part, DIRECT) for part in _lone_logarithms(goal, ())))]
    own = _numeric_facts(place, [goal], facts)
    facts = _numeric_facts(place, [goal, *(relation.formula for relation in offered)], facts)
    others = [*(fact.conclusion for fact in facts), *(relation.formula for relation in offered)]
    new = _Coordinates(survey, [goal, *(fact.conclusion for fact in own)], others)
    known, left = {new(fact.conclusion): fact for fact in facts}, {new(r.formula): r for r in reversed(offered)}
    for _ in range(MAX_TRIES):
        formulas = [formula for formula in reversed(left) if formula not in known]
        if (chosen := needed(new(goal), [*known], formulas, MAX_RELATIONS)) is None:
            return None
        place.note("relations:", *(formulas[k] for k in chosen), "of", len(formulas))
        proofs = {formulas[k]: place.attempt(left[formulas[k]].prove) for k in chosen}
        if all(proofs.values()):
            wanted = {*atoms(new(goal), *proofs, *(new(fact.conclusion) for fact in own))}
            usable = {f: fact for f, fact in known.items() if wanted >= {x for x in atoms(f) if x.op != "var"}} | proofs
            found = by_scalars(place, new(goal), [*map(assume, usable)], effort)
            return found and new.back(goal, found, [*filter(None, usable.values())])
        left = {formula: relation for formula, relation in left.items() if proofs.get(formula, True)}
    return None


@move("< <=", rank=39, effort=SHORT)
def with_relations(place: Place, goal: Term, effort: int) -> Theorem | None:
    near = [fact for fact in facts_on(place, [goal], reach=1) if certain_event(fact.conclusion) is None]
    if not any(map(is_mean, atoms(goal, *(fact.conclusion for fact in near)))):
        return None
    stated = [fact for f, fact in place.facts.items() if is_comparison(f) and certain_event(f) is None]
    written = [fact for fact in dict.fromkeys([*near, *stated]) if is_comparison(fact.conclusion)]
    (plain, back), facts = normal_goal(place, goal), [normal_fact(place, fact) for fact in written]
    means = [*filter(is_mean, atoms(plain, goal, *(fact.conclusion for fact in (*facts, *written))))]
    for mean in [*dict.fromkeys(map(mean_of, means))][:2]:
        survey = Survey(place, mean, [term for term in means if mean_of(term) == mean], plain)
        if found := place.attempt(partial(_by_relations, survey, plain, facts, effort)):
            return back(found)
    return None
