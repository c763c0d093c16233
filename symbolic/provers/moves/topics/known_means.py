"""Uses what the facts say of conditional means, as of martingale differences, and compares means under a condition."""

from collections import Counter
from collections.abc import Iterator
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, Term, eq, fn, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import choose
from symbolic.provers.moves.linearity import term_by_term
from symbolic.provers.moves.normal import normal, normal_fact
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move, rewrite, source
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.conditional_means import Mean, conditions_in, factors_of, in_atoms, opened_mean
from symbolic.provers.moves.topics.determination import is_determined
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.independence import has_independence
from symbolic.provers.moves.topics.indices import is_decided
from symbolic.provers.moves.topics.sources import indices_in, instances, stated, with_neighbours
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import reflexive, symmetric, transitive, transported
from symbolic.provers.tactics import substituted

MAX_CONDITIONS = 3


def conditional_facts(place: Place) -> list[Theorem]:
    """Those that hold at each possible outcome, and speak of a condition."""

    def collect() -> Iterator[Theorem]:
        for formula, fact in place.facts.items():
            body = stated(formula)
            is_relevant = formula.op == "forall" and (is_comparison(body) or body.op == "def")
            if is_relevant and any(uses(part, "given") for part in subterms([body])) and not _is_certain(body):
                yield fact

    return place.remembered("conditional facts", lambda: [*collect()])


def _is_certain(formula: Term) -> bool:
    return formula.args[1] is ONE and uses(mean := formula.args[0], "E") and mean.args[0].op == "var"


def _at(place: Place, o: Term, term: Term) -> list[Theorem]:
    values = (o, *with_neighbours(indices_in(term)))
    return [each for fact in conditional_facts(place) for each in instances(place, fact, values)]


def _with_a_known_mean(mean: Mean) -> Iterator[tuple[Theorem, Term, Term, tuple[Term, ...]]]:
    """A fact that gives the conditional mean of some factors, its condition and body, and the factors left."""
    v, inner = mean.inside
    for fact in (each for each in _at(inner, v, mean.term) if each.conclusion.op == "="):
        for k, side in enumerate(fact.conclusion.args):
            condition = condition_of(side.args[0]) if uses(side, "E") else None
            if not condition or condition.o is not v or v in side.args[1].free or condition.mu is not mean.condition.mu:
                continue
            own = Counter(factors_of(side.args[1](v), v))
            kept = tuple((Counter(mean.factors) - own).elements())
            fits = own.total() + len(kept) == len(mean.factors) and mean.is_coarser(condition.known)
            if fits and is_determined(mean.place, condition.known, mean.thing(*kept)):
                yield symmetric(fact) if k else fact, condition.known, side.args[1], kept


def _by_fact(mean: Mean, fact: Theorem, known: Term, f: Term, kept: tuple[Term, ...]) -> Theorem:
    towered = symmetric(mean.tower(known, mean.product(kept), f))
    return mean.starting(transitive(towered, mean.beside(kept, fact)))


def _ends(fact: Theorem, f: Term) -> bool:
    """Whether the fact cannot be used again on the value that it gives."""
    random = {x for x in f.free if x.type.parts[:1] == f.type.parts[:1]}
    value = fact.conclusion.args[1]
    constants = [part for part in subterms([value]) if uses(part, "E") and part.args[0].op == "var" and not part.loose]
    return random.isdisjoint(replace(value, dict.fromkeys(constants, ONE)).free) and not any(
        part.args[1] is f for part in constants
    )


@rewrite("E", rank=63)
def by_a_known_mean(place: Place, term: Term) -> Theorem | None:
    if not conditional_facts(place):
        return None
    mean = opened_mean(place, term)
    found = next((way for way in _with_a_known_mean(mean) if _ends(way[0], way[2])), None)
    return _by_fact(mean, *found) if found else None


@source("E")
def what_the_facts_give(place: Place, term: Term) -> Iterator[Theorem]:
    """A step of a martingale, and for a conditional mean the facts at its outcome, in normal form."""
    if not conditional_facts(place):
        return
    mean = opened_mean(place, term)
    for way in _with_a_known_mean(mean):
        step = _by_fact(mean, *way)
        yield transitive(step, more) if (more := normal(place, step.conclusion.args[1])) else step
    if mean.condition.o is not None:
        yield from (normal_fact(place, x) for x in _at(place, mean.condition.o, term) if is_comparison(x.conclusion))


def _simplified(place: Place, term: Term, case: Term, indices: tuple[Term, Term]) -> Theorem | None:
    """The normal form in this case, if no mean in it holds both indices."""
    found = normal(place.assuming(case), term)
    is_apart = found and not any({*indices} <= {*indices_in(atom)} for atom in atoms(found.conclusion.args[1]))
    return found if is_apart else None


def _where_different(place: Place, term: Term, i: Term, j: Term) -> Theorem | None:
    if not conditional_facts(place):
        return _simplified(place, term, negation(eq(i, j)), (i, j))
    cases = (i < j, j < i)
    first = _simplified(place, term, cases[0], (i, j))
    second = first and _simplified(place, term, cases[1], (i, j))
    if not first or not second or Sums().key(first.conclusion.args[1]) != Sums().key(second.conclusion.args[1]):
        return None
    both = map(discharge, cases, (first, algebra(first.conclusion, second)))
    return logic(first.conclusion, [*both, assume(negation(eq(i, j)))])


@rewrite("E", rank=66)
def on_and_off_the_diagonal(place: Place, term: Term) -> Theorem | None:
    """The mean of a product of two members, whose indices may or may not be equal."""
    if not has_independence(place) and not conditional_facts(place):
        return None
    for i, j in combinations(indices_in(term), 2) if len(opened_mean(place, term).factors) > 1 else ():
        i, j = sorted((i, j), key=lambda k: (*place.points, k).index(k) if k in place.points else -1)
        same = eq(i, j)
        if j not in place.points or any(is_decided(place, case) for case in (negation(same), i <= j, j <= i)):
            continue
        if off := _where_different(place, term, i, j):
            on = substituted(
                reflexive(term), symmetric(assume(same)), fn(k := place.point(j.type)[0], eq(term, replace(term, {j: k})))
            )
            choice = choose(same, on.conclusion.args[1], off.conclusion.args[1])
            cases = zip((same, negation(same)), (on, off), strict=True)
            return logic(
                eq(term, choice), [discharge(c, transitive(x, symmetric(branch(choice, assume(c))))) for c, x in cases]
            )
    return None


def _conditions(mean: Mean, goal: Term, means: list[Mean]) -> list[Term]:
    """Those of the goal and of the facts that are finer than the mean's own."""
    v, mu = mean.inside.x, mean.condition.mu
    terms = [*(each.term.args[1](v) for each in means), *(fact.conclusion for fact in _at(mean.inside.place, v, goal))]
    found = dict.fromkeys(known for term in terms for known in conditions_in(term, mu, v))
    return [x for x in found if mean.is_coarser(x) and not is_determined(mean.place, mean.condition.known, x)]


def _conditioned(mean: Mean, known: Term) -> Theorem | None:
    if is_determined(mean.place, known, mean.term.args[1]):
        return None
    return mean.conditioned(known, (), (mean.term.args[1](mean.inside.x),))


@move("< <= =", rank=51, effort=DIRECT)
def under_a_condition(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Each mean is that of a conditional mean, and these are compared at one outcome."""
    if not is_comparison(goal) or not (conditional_facts(place) or any(uses(x, "given") for x in subterms([goal]))):
        return None
    means = [opened_mean(place, atom) for atom in atoms(goal) if uses(atom, "E")]
    for weight in dict.fromkeys(mean.term.args[0] for mean in means):
        own = [mean for mean in means if mean.term.args[0] is weight]
        for known in _conditions(own[0], goal, own)[:MAX_CONDITIONS]:
            equation = in_atoms(goal, {mean.term: x for mean in own if (x := _conditioned(mean, known))})
            if equation and (found := term_by_term(place, equation.conclusion.args[1], effort)):
                return transported(found, equation)
    return None
