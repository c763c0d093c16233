"""Uses what the facts say of conditional means, as of martingale differences, and compares means under a condition."""

from collections import Counter
from collections.abc import Iterator

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, generalize, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.linearity import term_by_term
from symbolic.provers.moves.normal import multiplied_out, normal, normal_fact
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, consequence, move, rewrite, source
from symbolic.provers.moves.topics.conditional_means import (
    Factors,
    Mean,
    conditions_in,
    factors_of,
    in_atoms,
    opened_mean,
)
from symbolic.provers.moves.topics.determination import components, is_determined
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.moves.topics.members import stated
from symbolic.provers.moves.topics.sources import indices_in, instances, with_neighbours
from symbolic.provers.moves.topics.surely import at_each_outcome
from symbolic.provers.moves.topics.vectors import DIM, VECTOR
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import reflexive, symmetric, transitive, transported
from symbolic.provers.tactics import substituted

MAX_CONDITIONS = 3


@consequence("=")
def in_each_coordinate(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """For an equation about the conditional mean of a vector."""
    u = fact.conclusion.args[0]
    if u.type == VECTOR and any(uses(part, "given") for part in subterms([fact.conclusion])):
        j, x = place.point(DIM)[0], fresh("x", VECTOR, [u])
        yield generalize(j, substituted(reflexive(u(j)), fact, fn(x, eq(u(j), x(j)))))


@consequence("=")
def on_average(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """A bound on a conditional mean is, by the tower property, one on the mean. So a drift becomes a recurrence."""
    event = certain_event(fact.conclusion)
    if event is None or not uses(fact.conclusion.args[0], "E"):
        return
    mean = Weighted(fact.conclusion.args[0].args[0])
    o = place.point(event.type.parts[0])[0]
    if event(o).op == "<=" and any(uses(x, "E") and condition_of(x.args[0]).o is o for x in event(o).args):
        for everywhere in at_each_outcome(place, fact):
            pointwise = use(everywhere, [o], [assume(ZERO < mean.weight(o))])
            yield normal_fact(place, mean.compared(place, mean.inside(place), pointwise))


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
    return (
        formula.op == "=" and formula.args[1] is ONE and uses(mean := formula.args[0], "E") and mean.args[0].op == "var"
    )


def _at(place: Place, o: Term, term: Term) -> list[Theorem]:
    coordinates = [x for x in place.points if x in term.free and x.type == DIM]
    values = (o, *with_neighbours(indices_in(term)), *coordinates)
    return [each for fact in conditional_facts(place) for each in instances(place, fact, values)]


def _with_a_known_mean(mean: Mean) -> Iterator[tuple[Term, Factors, Term, Theorem]]:
    """The arguments of `Mean.through`, for each fact that gives the conditional mean of some of the factors."""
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
                yield condition.known, kept, side.args[1], symmetric(fact) if k else fact


def _ends(f: Term, fact: Theorem) -> bool:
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
    found = next((way for way in _with_a_known_mean(mean) if _ends(*way[2:])), None)
    return mean.through(*found) if found else None


@source("E")
def what_the_facts_give(place: Place, term: Term) -> Iterator[Theorem]:
    """A step of a martingale, and for a conditional mean the facts at its outcome, in normal form."""
    if not conditional_facts(place):
        return
    mean = opened_mean(place, term)
    for way in _with_a_known_mean(mean):
        step = mean.through(*way)
        yield transitive(step, more) if (more := normal(place, step.conclusion.args[1])) else step
    if mean.condition.o is not None:
        yield from (normal_fact(place, x) for x in _at(place, mean.condition.o, term) if is_comparison(x.conclusion))


@source("E")
def of_the_condition(place: Place, term: Term) -> Iterator[Theorem]:
    """A sum that is given is the sum of the conditional means of its terms."""
    mu, known, o = condition_of(term.args[0])
    for part in components(known) if o is not None else ():
        if o is not None and part(o).op in ("+", "-"):
            whole = cited(place, "conditioning/known", mu=mu, G=known, h=part, o=o)
            if terms := multiplied_out(place, whole.conclusion.args[0], Weighted(term.args[0])):
                yield normal_fact(place, transitive(symmetric(terms), whole))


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
