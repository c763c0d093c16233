"""Gathers what is known about the random things of a goal, as rows for the linear program."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import lru_cache, partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, eq, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.polynomials import variables
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Table, head
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.information.dependence import Pointwise, find_rules
from symbolic.provers.moves.topics.information.program import Known, Program
from symbolic.provers.moves.topics.information.quantities import (
    Quantity,
    conditioned_on,
    paired,
    quantities,
)
from symbolic.provers.moves.topics.information.things import Things
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.moves.topics.members import stated, tidy
from symbolic.provers.moves.topics.sources import instances, weight_of
from symbolic.provers.steps.arithmetic import atoms

MAX_INDICES = 4


@dataclass
class Problem:
    """The goal's things are taken in first. `space` is the weight that the givens are about."""

    things: Things
    goal: Term
    space: Term
    facts: list[Theorem] = field(default_factory=list)
    """The place's, with the quantified ones at the goal's indices."""
    known: list[Known] = field(default_factory=list)
    equations: list[tuple[Term, Pointwise]] = field(default_factory=list)

    @property
    def place(self) -> Place:
        return self.things.place

    def know(self, formula: Term, prove: Callable[[], Theorem]) -> None:
        for each in quantities(formula):
            self.things.of(*(each.parts if each.weight is self.things.weight else ()))
        self.known.append(Known(formula, prove))

    def unrelated(self, pair: Quantity, prove: Callable[[], Theorem] | None = None) -> None:
        """An information that is 0. Without a proof, the search is asked for the independence."""
        if pair.weight is self.things.weight:
            self.know(eq(pair.term, 0), prove or partial(_from_independence, self.place, pair))
        elif pair.weight is self.space:
            self.inherited(pair)

    def inherited(self, pair: Quantity) -> None:
        """It is 0 at each value of the condition, if it is on average."""
        mu, condition, o = condition_of(self.things.weight)
        known = self.things.variable([]) if pair.known is None else pair.known
        average = Quantity(mu, pair.first, pair.second, paired(known, condition)).term <= ZERO

        def prove() -> Theorem:
            values = {"X": pair.first, "Y": pair.second, "U": known, "G": condition}
            return cited(self.place, "entropy/none-given", self.place.require(average), mu=mu, o=o, **values)

        if o is not None and self.place.plausible(average):
            self.know(Quantity(self.things.weight, pair.first, pair.second, known).term <= ZERO, prove)

    def equate(self, equation: Term, at: Pointwise) -> None:
        self.things.mask(equation.args)
        self.equations.append((equation, at))


reading: Table[Callable[[Problem, Theorem], None]] = Table()
"""Takes in a fact."""
knowledge: Table[Callable[[Problem], None]] = Table()
"""Adds what holds under a weight with this head, once the facts have been read."""


def _from_independence(place: Place, pair: Quantity) -> Theorem:
    fact = place.require(pair.independence)
    if pair.known is None:
        return cited(place, "entropy/independent", fact, mu=pair.weight, X=pair.first, Y=pair.second)
    return cited(place, "entropy/independent-given", fact, mu=pair.weight, X=pair.first, Y=pair.second, G=pair.known)


@lru_cache(maxsize=2**12)
def _is_telling(formula: Term) -> bool:
    """Whether a quantified fact may say something about entropies."""
    body = stated(formula)
    if is_comparison(body):
        return any(head(part) in ("I", "E") for part in subterms([body]))
    return head(body).startswith("finite_")


def _values(things: Things, goal: Term) -> list[Term]:
    """The indices and the last ends of the things' members and lists, and the goal's other variables."""
    parts = [part for part in subterms(things.terms) if part.op in ("@", "list") and things.here in part.args[0].free]
    ends = [part.args[-1] for part in parts if part.args[-1].type == REAL]
    indices = dict.fromkeys(tidy(end) for end in ends if not end.loose and things.here not in end.free)
    return [
        *[*indices][:MAX_INDICES],
        *(x for x in variables(goal) if not x.type.parts or x in things.place.points if x.type != REAL),
    ]


@reading("< <= =")
def comparison(problem: Problem, fact: Theorem) -> None:
    if any(each.weight is problem.things.weight for each in quantities(fact.conclusion)):
        problem.know(fact.conclusion, lambda: fact)


@reading("finite_indep")
def independence(problem: Problem, fact: Theorem) -> None:
    law, first, second = fact.conclusion.args
    if (weight := weight_of(law)) is not None:
        problem.unrelated(Quantity(weight, first, second))


def sure_event(problem: Problem, fact: Theorem) -> Term | None:
    """What the fact says holds almost surely, at the outcome `here`."""
    event = certain_event(fact.conclusion)
    if event is None or fact.conclusion.args[0].args[0] is not problem.space:
        return None
    return event(problem.things.here)


def condition_in(problem: Problem, event: Term) -> Term | None:
    """G, if the event is a statement about the law given G."""
    weight = weight_of(event.args[0]) if head(event).startswith("finite_indep") or "iid" in head(event) else None
    return None if weight is None else conditioned_on(weight, problem.space, problem.things.here)


@reading("=")
def almost_surely(problem: Problem, fact: Theorem) -> None:
    if (event := sure_event(problem, fact)) is None:
        return
    if event.op == "=" and not quantities(event):
        problem.equate(event, partial(problem.things.surely, event))
    elif head(event) == "finite_indep" and (known := condition_in(problem, event)) is not None:
        problem.unrelated(Quantity(problem.space, event.args[1], event.args[2], known))


@knowledge(rank=10)
def under_a_condition(problem: Problem) -> None:
    """What is known there is constant. The goal's informations may be 0, or be what they are without the condition."""
    things = problem.things
    mu, known, o = condition_of(things.weight)
    if o is None:
        return
    constant = eq(known(things.here), known(o))
    problem.equate(constant, partial(things.surely, constant))
    for each in quantities(problem.goal):
        if each.weight is things.weight and each.first is not each.second:
            problem.inherited(each)
        elif each.weight is mu and each.known is None:
            _unmoved(problem, each)


def _unmoved(problem: Problem, each: Quantity) -> None:
    place, (mu, known, o) = problem.place, condition_of(problem.things.weight)
    apart = Quantity(mu, paired(each.first, each.second), known).term <= ZERO

    def prove() -> Theorem:
        return cited(
            place, "entropy/same-given", place.require(apart), mu=mu, o=o, X=each.first, Y=each.second, G=known
        )

    if place.plausible(apart):
        problem.know(eq(each._replace(weight=problem.things.weight).term, each.term), prove)


def program_for(place: Place, weight: Term, goal: Term) -> Program:
    """It serves all goals with the same atoms."""
    return place.remembered(("program", weight, frozenset(atoms(goal))), lambda: _program(place, weight, goal))


def _program(place: Place, weight: Term, goal: Term) -> Program:
    things = Things(place, weight)
    things.of(*(part for each in quantities(goal) if each.weight is weight for part in each.parts))
    problem = Problem(things, goal, condition_of(weight).mu)
    telling = [fact for formula, fact in place.facts.items() if _is_telling(formula)]
    values = _values(things, goal)
    problem.facts += [each for fact in telling for each in instances(place, fact, values)]
    for fact in problem.facts:
        for read in reading.of(fact.conclusion):
            read(problem, fact)
    for add in knowledge.of(problem.space):
        add(problem)
    find_rules(things, problem.equations)
    return Program(things, problem.known)
