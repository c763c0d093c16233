"""Goals that a function is measurable."""

from symbolic.kernel.logic import assume, discharge, generalize, use
from symbolic.kernel.measure import is_measurable, measurable
from symbolic.kernel.terms import Term, eq, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.language.functions import indicator
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, move
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.means import flagged_event, from_indicator
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.lemmas import law
from symbolic.provers.tactics import substituted

_OF_INTEGRABLE = law("integrable-measurable")


def _is_evident(function: Term, facts: list[Theorem]) -> bool:
    return is_measurable(function, {fact.conclusion.args[0] for fact in facts}, lambda type_: type_.finite)


def _from_integrable(place: Place, function: Term) -> Theorem | None:
    known = function.type.parts[1] == REAL and place.known(make("integrable", function))
    return cited(place, _OF_INTEGRABLE, p=function) if known else None


def _from_indicator(place: Place, event: Term) -> Theorem | None:
    """An event is where its indicator is 1."""
    x = place.point(event.type.parts[0])[0]
    if event.type.parts[1] != BOOL or not place.known(make("integrable", flag := fn(x, indicator(event(x))))):
        return None
    name, is_one = fresh("flag", flag.type, [event, *place.fixed]), eq(flag(x), 1)
    premise = make("measurable", name)
    general = generalize(name, discharge(premise, measurable(fn(x, eq(name(x), 1)), [assume(premise)])))
    same = rewriting.equivalent(
        discharge(is_one, from_indicator(place, assume(is_one))),
        discharge(event(x), branch(flag(x), assume(event(x)))),
    )
    found, hole = use(general, [flag], [cited(place, _OF_INTEGRABLE, p=flag)]), fresh("event", event.type, [event])
    return substituted(found, rewriting.extensional(x, same), fn(hole, make("measurable", hole)))


@move("measurable", rank=22)
def evidently_measurable(place: Place, goal: Term, effort: int) -> Theorem | None:
    """From the unknown functions in it. A part that is given as integrable may be taken as one more of those."""
    function = goal.args[0]
    if found := _from_integrable(place, function) or _from_indicator(place, function):
        return found
    heads = dict.fromkeys(t.args[0] for t in subterms([function]) if t.op == "@" and t.args[1].loose)
    wanted = (make("measurable", head) for head in heads if not head.loose)
    facts = [*filter(None, map(place.prove, wanted))]
    given = [f.args[0] for f in place.facts if f.op == "integrable"]
    events = [event for part in given if (event := flagged_event(part)) is not None]
    return _with_parts_named(place, function, facts, sorted([*given, *events], key=lambda part: -part.depth))


def _with_parts_named(place: Place, function: Term, facts: list[Theorem], parts: list[Term]) -> Theorem | None:
    if _is_evident(function, facts):
        return measurable(function, facts)
    x = place.point(function.type.parts[0])[0]
    inner = {*subterms([function(x)])}
    for k, part in enumerate(parts):
        if part.type.parts[0] == x.type and part(x) in inner and not _is_evident(part, facts):
            name = fresh("part", part.type, [function, *place.fixed])
            named, premise = fn(x, replace(function(x), {part(x): name(x)})), make("measurable", name)
            found = _with_parts_named(place, named, [*facts, assume(premise)], parts[k + 1 :])
            own = found and place.require(make("measurable", part), ROUTINE)
            return found and own and use(generalize(name, discharge(premise, found)), [part], [own])
    return None
