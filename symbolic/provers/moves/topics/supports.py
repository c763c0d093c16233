"""What a law makes certain: the two values of a sign or a coin, and whatever is certain of a thing with that law."""

from collections.abc import Iterator

from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, Term, eq, fn, make, num, var
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, indicator
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence, rewrite
from symbolic.provers.moves.topics.equal_laws import SIGN, drawn, laws_about, other_forms
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.moves.topics.sources import facts_using
from symbolic.provers.steps.rewriting import symmetric, transitive

_x = var("x")


def _either(x: Term, low: int) -> Term:
    return make("or", eq(x, 1), eq(x, low))


@consequence("finite_same")
def on_two_values(place: Place, fact: Theorem) -> Iterator[Theorem]:
    for own, law in (fact.conclusion.args, fact.conclusion.args[::-1]):
        if (side := drawn(own)) and (law is SIGN or uses(law, "coin_law")):
            o, low = place.point(side.thing.type.parts[0])[0], -1 if law is SIGN else 0
            chance = Weighted(side.weight).of(fn(o, indicator(_either(side.thing(o), low))))
            for form, prove in other_forms(place, chance, [fact]).items():
                if not uses(form, "E"):
                    yield algebra(eq(chance, 1), prove())


@consequence("or")
def of_a_sign_or_a_bit(place: Place, fact: Theorem) -> Iterator[Theorem]:
    first = fact.conclusion.args[0]
    if first.op != "=" or first.args[1] is not ONE:
        return
    x = first.args[0]
    for low, square, size in ((-1, ONE, ONE), (0, _x, _x)):
        if fact.conclusion is _either(x, low):
            for conclusion in (low <= _x, _x <= ONE, eq(_x**2, square), eq(absolute(_x), size)):
                yield cited(place, scalar_rule(conclusion, _either(_x, low)), fact, x=x)


@consequence("finite_same")
def as_certain(place: Place, fact: Theorem) -> Iterator[Theorem]:
    for formula, certain in place.facts.items():
        if certain_event(formula) is not None and uses(chance := formula.args[0], "E"):
            for form, prove in other_forms(place, chance, [fact, *laws_about(place, chance)]).items():
                if uses(form, "E") and form is not chance and {*place.points} <= form.free:
                    yield transitive(symmetric(prove()), certain)


@rewrite("^", rank=12)
def square_of_a_sign(place: Place, term: Term) -> Theorem | None:
    if term.args[1] is not num(2) or term.args[0].op != "@" or not facts_using(place, "finite_same"):
        return None
    for pattern in place.index.find("estimate", term):
        if pattern.part.op == "=" and pattern.part.args[1] in (ONE, pattern.term.args[0]):
            for match in matches(place, pattern, term):
                return instance(place, match, part=pattern.part)
    return None
