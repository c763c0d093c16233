"""How far the mean of a function moves from one law to another."""

from collections.abc import Iterable, Iterator
from functools import partial

from symbolic.kernel.logic import unfold
from symbolic.kernel.notation import is_indicator, uses
from symbolic.kernel.terms import ONE, ZERO, Term, fn, forall, fresh, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, exp, reals
from symbolic.language.probability import loss
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Step, estimate, head
from symbolic.provers.moves.topics.chances import Draw
from symbolic.provers.moves.topics.divergences.identities import simplest
from symbolic.provers.moves.topics.divergences.laws import at_function, drawn, integrand, law_from, points, recalled
from symbolic.provers.moves.topics.divergences.offers import Offer, offered, steps_from
from symbolic.provers.moves.topics.divergences.reading import Divergence, closed_parts, near, unwritten
from symbolic.provers.moves.topics.extents import extent
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.settings.bounds import loss_range
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.rewriting import symmetric, transported

_u, _v, _size = reals("u v c")
_BOUND = absolute(_u - _v) <= _size
_FORMS = [
    *(form for a, b in ((_u, _v), (_v, _u)) for form in (absolute(a - b) <= _size, (a - b) ** 2 <= _size**2)),
    *(form for a, b in ((_u, _v), (_v, _u)) for form in (a <= b + _size, b - _size <= a)),
]
"""What follows from it."""


def ends(place: Place, law: Term, function: Term) -> tuple[Term, Term] | None:
    """Between which the function seems to lie, almost surely."""
    if is_indicator(function(fresh("#y", points(law), [function]))):
        return ZERO, ONE
    if loss in function.free and (known := loss_range(place)):
        return known
    if not (sampled := drawn(law)):
        return None
    draw = Draw.at(place, Weighted(sampled[0]))
    low, high = extent(draw, function(sampled[1](draw.outcome)))
    return None if low is None or high is None else (low, high)


def _things(place: Place, weight: Term, function: Term) -> list[Term]:
    """The random variables and the lists that go into a function of the outcome."""
    o = fresh("#o", weight.type.parts[0], [function])
    parts = [t for t in subterms([function(o)]) if o in t.free and not t.loose and t.type.name != "->"]
    lists = [t for t in parts if t.op == "list"]
    return [fn(o, t) for t in lists or parts if t.op == "list" or (t.op == "@" and _is_name(t, o))]


def _is_name(term: Term, o: Term) -> bool:
    return term.op == "@" and (term.args[1] is o or _is_name(term.args[0], o))


def _scales(place: Place, law: Term, function: Term) -> Iterator[Term]:
    """At which a fact makes the function subgaussian under the law. Each is then known as a premise."""
    for formula, fact in place.facts.items():
        if uses(formula, "subgaussian"):
            weight, quantity, scale = formula.args
            for other in (law, *(law_from(weight, thing) for thing in _things(place, weight, quantity))):
                same = None if other is law else simplest(place, other)
                if (
                    (other is law or (same and same.conclusion.args[1] is law))
                    and other.type == law.type
                    and other(function) is Weighted(weight).of(quantity)
                ):
                    spelled = transported(fact, symmetric(unfold(formula)))
                    premise = _is_subgaussian(law, function, scale)
                    moved = transported(spelled, symmetric(at_function(same, premise))) if same else spelled
                    recalled(place, premise(law), lambda: moved)  # noqa: B023
                    yield scale


def _is_subgaussian(law: Term, function: Term, scale: Term) -> Term:
    """As a formula about any law of that type."""
    other, y, t = (
        fresh(stem, type_, [law, function, scale])
        for stem, type_ in (("#m", law.type), ("#y", points(law)), ("#t", scale.type))
    )
    return fn(other, forall(t, other(fn(y, exp(t * (function(y) - other(function))))) <= exp(t**2 * scale**2 / 2)))


def _bounds(place: Place, own: Divergence, laws: tuple[Term, Term], function: Term) -> Iterator[Offer]:
    """Each bounds the size of the difference of the two means."""
    offer = partial(offered, place, own=own, laws=laws, f=function)
    if own.kind == "KL":
        for scale in _scales(place, laws[1], function):
            yield from offer(name="transport", sigma=scale)
    if between := ends(place, laws[1], function):
        yield from offer(name="bounded-transport" if own.kind == "KL" else "tv-change", a=between[0], b=between[1])
        yield from offer(name="tv-change", a=between[0], b=between[1]) if own.kind == "KL" else ()
    if own.kind in ("chi2", "hellinger2"):
        yield from offer(name=f"{own.stem}-change")


def _consequence(place: Place, bound: Offer, form: Term) -> Offer:
    values = dict(zip((_u, _v, _size), (*bound.formula.args[0].args[0].args, bound.formula.args[1]), strict=True))
    named = {x.data: value for x, value in values.items()}
    return Offer(
        replace(form, values), lambda: cited(place, scalar_rule(form, _BOUND), bound.prove(), **named), bound.premises
    )


def changes(place: Place, own: Divergence, function: Term) -> Iterator[Offer]:
    """The bounds that the divergence gives on the means of the function under its two laws."""
    for laws in own.orientations[: 1 if own.kind == "TV" else 2]:
        yield from _bounds(place, own, laws, function)
    if own.kind == "renyi":
        event = function(y := fresh("#y", points(own.laws[0]), [function]))
        if is_indicator(event):
            yield from offered(place, "renyi-event", own, a=own.order[0], C=fn(y, event.args[0]))
        else:
            yield from offered(place, "renyi-change", own, a=own.order[0], f=function)
    if own.kind == "chi2" or own.order == (num(2),):
        yield from offered(place, "second-moment-change", own, f=function)


def _implied(place: Place, mean: Term) -> Iterator[Divergence]:
    """Between the law of what the mean is about and that of a like thing in the goal, such as two samples."""
    others = [t for t in closed_parts(place) if uses(t, "E") and t is not mean and t.args[0] is mean.args[0]]
    for thing in _things(place, *mean.args):
        for other in dict.fromkeys(each for term in others for each in _things(place, *term.args)):
            if other is not thing and other.type == thing.type:
                laws = law_from(mean.args[0], thing), law_from(mean.args[0], other)
                for kind in dict.fromkeys(each.kind for each in near(place) if each.kind != "renyi"):
                    yield from (unwritten(kind, *pair) for pair in (laws, laws[::-1]))


def partners(place: Place, mean: Term) -> list[tuple[Divergence, Term]]:
    """The divergences that have a law under which this is a mean, each with its function."""

    def among(found: Iterable[Divergence]) -> list[tuple[Divergence, Term]]:
        pairs = ((own, integrand(law, mean)) for own in found for law in own.laws)
        return [*dict.fromkeys((own, function) for own, function in pairs if function is not None)]

    return among(near(place)) or (among(_implied(place, mean)) if near(place) and uses(mean, "E") else [])


def _forms(place: Place, offer: Offer) -> list[Offer]:
    if offer.formula.args[0].op != "abs":
        return [offer]
    inner, size = offer.formula.args[0].args[0], offer.formula.args[1]
    if inner.op == "-":
        return [offer, *(_consequence(place, offer, form) for form in _FORMS[1:])]
    rules = [
        (replace(form, {_u: inner, _size: size}), scalar_rule(form, absolute(_u) <= _size))
        for form in (_u <= _size, _u**2 <= _size**2)
    ]
    return [offer, *(Offer(formula, partial(_by_rule, place, rule, offer), offer.premises) for formula, rule in rules)]


def _by_rule(place: Place, rule: Lemma, offer: Offer) -> Theorem:
    return cited(place, rule, offer.prove(), u=offer.formula.args[0].args[0], c=offer.formula.args[1])


@estimate("E @ abs ^")
def under_the_other_law(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if not near(place) or not (means := [atom for atom in atoms(term) if head(atom) in ("E", "@")]) or len(means) > 2:
        return
    for own, function in partners(place, means[0]):
        for offer in changes(place, own, function):
            yield from steps_from(place, term, up, _forms(place, offer))
