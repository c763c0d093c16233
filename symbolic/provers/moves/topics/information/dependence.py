"""Finds which random things are functions of others, from the way that they are written and from equations."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symbolic.kernel.logic import generalize, law, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, fresh, make, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Table
from symbolic.provers.moves.topics.information.quantities import linear
from symbolic.provers.moves.topics.information.things import Agreed, Rule, Things
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import symmetric, transitive
from symbolic.provers.tactics import substituted

dependence: Table[Callable[[Things, Term], Iterator[Rule]]] = Table()
"""Rules that bear on one of the things."""
Pointwise = Callable[[Term], Theorem]
"""Proves an equation at an outcome of positive weight."""


def find_rules(things: Things, equations: Iterable[tuple[Term, Pointwise]]) -> None:
    """After this, no thing may be taken in."""
    for equation, at in equations:
        left, right = equation.args
        things.rules += _by_equation(things, left, right, at)
        things.rules += _by_equation(things, right, left, partial(_turned, at))
    things.rules += (rule for term in things.terms for find in dependence.of(term) for rule in find(things, term))


def _turned(at: Pointwise, outcome: Term) -> Theorem:
    return symmetric(at(outcome))


def _by_equation(things: Things, left: Term, right: Term, at: Pointwise) -> list[Rule]:
    def prove(part: Term, agreed: Agreed) -> Theorem:
        across = transitive(at(things.here), things.joined(right, agreed))
        return things.taken_apart(left, transitive(across, symmetric(at(things.there))))[part]

    return [Rule(things.mask([right]), part, partial(prove, part)) for part in things.members(things.mask([left]))]


@dependence(rank=0)
def as_built(things: Things, term: Term) -> Iterator[Rule]:
    return (Rule(needs, term, partial(things.congruent, term, needs)) for needs in things.supports(term))


def _nonzero(place: Place, c: Term) -> list[Theorem] | None:
    """What `algebra` needs to divide by it."""
    if c.op == "num":
        return []
    found = place.prove(ZERO < c) or place.prove(negation(eq(c, 0)))
    return [found] if found else None


@dependence("+ - * / neg fn")
def as_solved(things: Things, total: Term) -> Iterator[Rule]:
    """A summand is known from the sum and the other summands, for vectors too."""
    axis = [fresh("j", total.type.parts[0], [total, things.there])] if total.op == "fn" else []
    value, hole = total(*axis), fresh("x", total.type, [total, *axis, things.there])
    for part in (part for part in things.terms if part.type == total.type and value.type == REAL):
        if part is total or part(*axis) not in atoms(value):
            continue
        multiples, factor, rest = linear(value, [part(*axis)])
        if not multiples or things.here in factor.free or (facts := _nonzero(things.place, factor)) is None:
            continue
        solved = (hole(*axis) - rest) / (multiples[part(*axis)] * factor)
        solved = fn(axis[0], solved) if axis else solved
        for needs in things.supports(solved):
            prove = partial(_solved, things, fn(hole, solved), total, part, needs, facts)
            yield Rule(needs | things.mask([total]), part, prove)


def _solved(
    things: Things, shape: Term, total: Term, part: Term, needs: int, facts: list[Theorem], agreed: Agreed
) -> Theorem:
    hole = fresh("hole", total.type, [shape, total, things.there])
    others = use(generalize(hole, things.congruent(shape(hole), needs, agreed)), [total])
    found = substituted(others, agreed[total], fn(hole, eq(shape(total), things.moved(shape)(hole))))
    return algebra(things.agreement(part), found, facts)


@dependence("exp")
def as_inverted(things: Things, term: Term) -> Iterator[Rule]:
    def prove(agreed: Agreed) -> Theorem:
        first, second = (use(law("log-exp"), [x]) for x in (part, things.moved(part)))
        across = things.congruent(make("log", term), things.mask([term]), agreed)
        return transitive(transitive(symmetric(first), across), second)

    if (part := term.args[0]) in things.terms:
        yield Rule(things.mask([term]), part, prove)
