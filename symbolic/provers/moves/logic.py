"""The moves that follow the logical shape of a goal."""

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, follows, generalize, logic
from symbolic.kernel.scalar import whole
from symbolic.kernel.terms import FALSE, TRUE, Term, eq, implies, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL
from symbolic.provers.context import conjuncts, is_unequal
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, SHORT, move
from symbolic.provers.steps import rewriting


def deepening(place: Place, goal: Term, effort: int) -> Theorem | None:
    """With the least effort that serves."""
    return next(filter(None, (place.prove(goal, less) for less in range(effort + 1))), None)


@move("true = <=", rank=0)
def trivial(place: Place, goal: Term, effort: int) -> Theorem | None:
    if goal is TRUE:
        return logic(goal)
    return logic(goal, [rewriting.reflexive(goal.args[0])]) if goal.args[0] is goal.args[1] else None


@move("and", rank=5)
def both(place: Place, goal: Term, effort: int) -> Theorem | None:
    first = deepening(place, goal.args[0], effort)
    second = first and deepening(place, goal.args[1], effort)
    return logic(goal, [first, second]) if first and second else None


@move("forall", rank=5)
def for_all(place: Place, goal: Term, effort: int) -> Theorem | None:
    x, inner = place.point(goal.args[0].type.parts[0])
    found = deepening(inner, goal.args[0](x), effort)
    return found and generalize(x, found)


@move("=>", rank=5)
def implication(place: Place, goal: Term, effort: int) -> Theorem | None:
    found = place.known(goal.args[1]) or deepening(place.assuming(goal.args[0]), goal.args[1], effort)
    return found and discharge(goal.args[0], found)


@move("or", rank=5)
def either(place: Place, goal: Term, effort: int) -> Theorem | None:
    first, second = goal.args
    found = place.prove(first, effort) or place.prove(second, effort)
    if not found and effort:
        is_guard = second.op == "not" and first.op != "not"
        found = place.prove(implies(second.args[0], first) if is_guard else implies(negation(first), second), effort)
    return found and logic(goal, [found])


@move("not", rank=5)
def denial(place: Place, goal: Term, effort: int) -> Theorem | None:
    inner = goal.args[0]
    if is_unequal(goal):
        a, b = inner.args
        found = place.prove(b < a, effort) or place.prove(a < b, effort)
        return found and logic(goal, [found])
    if (parts := [*conjuncts(goal)]) != [goal]:
        return logic(goal, [place.require(part, effort) for part in parts])
    if inner.op == "=>":
        return logic(goal, [place.require(part, effort) for part in (inner.args[0], negation(inner.args[1]))])
    found = place.assuming(inner).prove(FALSE, effort) if effort and inner.op != "forall" else None
    return found and logic(goal, [discharge(inner, found)])


@move("=", rank=30)
def same_things(place: Place, goal: Term, effort: int) -> Theorem | None:
    a, b = goal.args
    if found := place.known(eq(b, a)):
        return rewriting.symmetric(found)
    if a.type.name == "->":
        x, inner = place.point(a.type.parts[0])
        return rewriting.extensional(x, inner.require(eq(a(x), b(x)), effort))
    if a.type == BOOL:
        return rewriting.equivalent(place.require(implies(a, b), effort), place.require(implies(b, a), effort))
    if (a.op, a.data) != (b.op, b.data) or [x.type for x in a.args] != [y.type for y in b.args] or not a.args:
        return None
    if not effort or a.op in ("+", "-", "*", "/"):
        return None
    pairs = [(k, eq(x, y)) for k, (x, y) in enumerate(zip(a.args, b.args, strict=True)) if x is not y]
    return rewriting.congruent(a, {k: place.require(pair, min(effort, SHORT)) for k, pair in pairs})


@move("integer", rank=5)
def integer(place: Place, goal: Term, effort: int) -> Theorem | None:
    return whole(goal.args[0], [fact for f, fact in place.facts.items() if f.op == "integer" and f.free <= goal.free])


@move(rank=20)
def by_conclusion(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A lemma or a quantified fact that has the goal's shape."""
    for target in (goal, eq(*goal.args[::-1])) if goal.op == "=" else (goal,):
        for pattern in place.index.find("goal" if effort else "routine", target):
            is_slight = is_comparison(goal) and pattern.role == "routine"  # Other moves go further than these.
            for match in matches(place.aiming(goal), pattern, target):
                inner = ROUTINE if is_slight else max(effort - 1, min(effort, DIRECT))
                if found := instance(place, match, inner, pattern.part):
                    return found if target is goal else rewriting.symmetric(found)
    return None


@move(rank=25)
def by_truth_tables(place: Place, goal: Term, effort: int) -> Theorem | None:
    if goal.op in ("forall", "and", "=>") or (effort == ROUTINE and is_comparison(goal)):
        return None
    facts = [fact for f, fact in place.facts.items() if f.op != "forall" and f.depth < 12 and f.free <= goal.free]
    facts += [place.facts[part] for f in place.assumed for part in conjuncts(f) if part in place.facts]
    return logic(goal, facts) if follows(goal, [fact.conclusion for fact in facts]) else None
