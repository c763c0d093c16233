"""What givens say of an unknown function: that it is increasing or Lipschitz, or anything for all its arguments."""

from collections.abc import Iterator
from functools import partial
from itertools import product

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import generalize, use
from symbolic.kernel.sums import Sums
from symbolic.kernel.terms import TRUE, Term, fn, make, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.provers.context import gap
from symbolic.provers.moves import words
from symbolic.provers.moves.binders import Average, binder_of
from symbolic.provers.moves.closing import by_scalars, facts_on
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, Slope, Step, consequence, estimate, head, monotone, move
from symbolic.provers.moves.topics.convex_functions import arguments_of
from symbolic.provers.moves.topics.members import offsets_in
from symbolic.provers.moves.topics.optima import best_points
from symbolic.provers.steps.arithmetic import atoms, scalar_atoms
from symbolic.provers.steps.rewriting import chained

_PROPERTIES = "is_increasing lipschitz_rr lipschitz_vr lipschitz_us lipschitz_vv"
MAX_FACTS = 14


@consequence(_PROPERTIES)
def spelled_out(place: Place, fact: Theorem) -> Iterator[Theorem]:
    yield words.opened(fact, [head(fact.conclusion)])


@consequence("lipschitz_rr")
def nonnegative_constant(place: Place, fact: Theorem) -> Iterator[Theorem]:
    apart = use(words.opened(fact, ["lipschitz_rr"]), [num(1), num(0)])
    if found := by_scalars(place, num(0) <= fact.conclusion.args[1], [apart], DIRECT):
        yield found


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
            is_of_a_sequence = bool(offsets_in(pattern.lemma.theorem.conclusion))
            if pattern.role is None and pattern.part.free != pattern.term.free and not is_of_a_sequence:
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


@estimate("@")
def near_another_value(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A value of a Lipschitz function, by one at another point."""
    f, x = term.args
    for formula in place.facts:
        if head(formula) in ("lipschitz_rr", "lipschitz_vr") and formula.args[0] is f:
            for y in [other for other in arguments_of(place, f) if other is not x][:3]:
                fact = use(words.opened(place.facts[formula], {*words.TRANSPARENT, head(formula)}), [x, y])
                distance = fact.conclusion.args[1]
                new = f(y) + distance if up else f(y) - distance
                yield Step(new, "<=", partial(_from, place, term <= new if up else new <= term, fact))


@estimate("mean E")
def around_the_value_at_the_mean(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The variance of f(X) is at most its mean squared distance from f(E(X)), as from any number."""
    average = binder_of(term)
    if not up or not isinstance(average, Average):
        return
    x = average.inside(place).x
    square = average.body(term)(x)
    if square.op == "^" and square.args[1] is num(2) and square.args[0].op == "-":
        value, centre = square.args[0].args
        if value.op == "@" and value.args[1].type == REAL and centre is average.of(fn(x, value)):
            f, inner = value.args
            new = average.of(fn(x, (value - f(average.of(fn(x, inner)))) ** 2))
            yield from [Step(new, "<=", partial(place.prove, term <= new, DIRECT))] * (x not in f.free)


def _from(place: Place, goal: Term, fact: Theorem) -> Theorem | None:
    return by_scalars(place, goal, [fact], DIRECT)


@move("< <= false", rank=69, effort=SHORT)
def without_the_function(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Two givens that bound a function from both sides everywhere say something of the rest, at a point to be found."""
    applied = (term for formula in place.facts if formula.op == "forall" for term in subterms([formula]))
    for f in dict.fromkeys(
        t.args[0] for t in applied if t.op == "@" and t.args[1].op == "bound" and not t.args[0].loose
    ):
        if f.type in (arrow(REAL, REAL), arrow(VECTOR, REAL)) and f in place.fixed and not _is_indexed(place, f):
            y, there = place.point(f.type.parts[0])
            for between in _squeezed(there, f(y)):
                everywhere = generalize(y, between)
                at_best = [use(everywhere, [x]) for x in best_points(-gap(between.conclusion), y, TRUE)]
                inner = place.knowing(everywhere, *at_best)
                seeds = [goal, *(scalar_atoms(everywhere.conclusion) or ())]
                if found := by_scalars(inner, goal, facts_on(inner, seeds, reach=1), effort):
                    return found
                if at_best and (found := inner.prove(goal, DIRECT)):
                    return found
    return None


def _is_indexed(place: Place, f: Term) -> bool:
    return f.type.parts[0] == REAL and all(
        place.prove(make("integer", x)) for x in arguments_of(place, f) or [place.point(REAL)[0]]
    )


def _squeezed(place: Place, value: Term) -> Iterator[Theorem]:
    """A lower bound on the value is at most an upper one."""
    aiming = place.aiming(
        *(t for t in subterms(place.facts) if t.op == "@" and t.args[0] is value.args[0] and not t.loose)
    )
    lower, upper = (
        [step for step in steps(aiming, value, up) if value not in atoms(step.new)][:3] for up in (False, True)
    )
    for low, high in product(lower, upper):
        if low.op == high.op == "<=" and (first := low.prove()) and (second := high.prove()):
            yield chained(first, second)


def _distinct(facts: list[Theorem]) -> list[Theorem]:
    return [*{frozenset(Sums().key(atom) for atom in atoms(fact.conclusion)): fact for fact in facts}.values()]
