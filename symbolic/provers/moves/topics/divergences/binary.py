"""The binary relative entropy. In a goal it is spelled out, so it is known by its shape."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import logic
from symbolic.kernel.meaning import expand
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, eq, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.probability import kl_conditions
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.order import slopes, with_argument
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate, move
from symbolic.provers.moves.topics.chances import cite, tidy
from symbolic.provers.moves.topics.divergences.laws import integrand
from symbolic.provers.moves.topics.divergences.offers import Offer, offered, offers, steps_from
from symbolic.provers.moves.topics.divergences.reading import closed_parts, near
from symbolic.provers.scalar.methods.divergence import kl_parts
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.rewriting import chained


def kl(a: Term, b: Term) -> Term:
    return expand(make("kl", a, b))


def arguments(term: Term) -> tuple[Term, Term] | None:
    """Of which the term is the relative entropy."""
    if term.op != "-" or term.args[1].op != "*" or term.args[1].args[1].op != "log":
        return None
    return next(((a, b) for part, a, b in kl_parts(term) if part is term), None)


def _offer(place: Place, name: str, *given: Offer, **values: Term) -> Offer:
    """The last conjunct of `library/name`. The offers are for premises."""
    match = Match(lemma(name)(**values))
    formula = match.filled(match.shape.parts[-1])

    def prove() -> Theorem:
        return logic(formula, [cite(place, name, *(offer.prove() for offer in given), **values)])

    return Offer(formula, prove, tuple(map(match.filled, match.shape.premises)))


def _tilts(place: Place, a: Term, b: Term) -> list[Term]:
    """The exponents in the goal and in the facts that could be the parameter of the variational form."""
    found = (t.args[0] for t in closed_parts(place) if t.op == "exp")
    return [t for t in found if all(part.op != "log" and part is not a and part is not b for part in subterms([t]))][:3]


def linear_bound(place: Place, a: Term, b: Term, factors: tuple[Term, Term]) -> Offer:
    """That `kl(a, b)` is at least the linear function with these factors."""
    return _offer(place, "laws/binary-linear", a=a, b=b, t=tidy(-factors[0]), c=factors[1])


def inverses(place: Place, a: Term, b: Term, above: Offer) -> Iterator[Offer]:
    """The bounds on b that follow from one on `kl(a, b)`, and have the form of the goal in hand."""
    offer = partial(_offer, a=a, b=b, c=above.formula.args[1])
    around = {part.op for part in closed_parts(place) if a in atoms(part)}
    if place.prove(eq(a, 0)):
        yield offer(place, "laws/binary-at-zero", above)
    if "sqrt" in around:
        yield offer(place, "laws/binary-fast-rate", above)
    if "exp" in around:
        yield from (offer(place, "laws/binary-catoni", above, t=t) for t in _tilts(place, a, b))


def bounds(place: Place, a: Term, b: Term) -> Iterator[Offer]:
    """On `kl(a, b)`, in its two arguments."""
    yield from (_offer(place, "laws/binary-variational", a=a, b=b, t=t) for t in _tilts(place, a, b))
    yield from (
        _offer(place, f"laws/binary-{name}", a=a, b=b) for name in ("pinsker", "refined-pinsker", "tail", "chi2")
    )


def below_divergences(place: Place, a: Term, b: Term) -> Iterator[Offer]:
    """If a and b are the means of one function under two laws."""
    for own in near(place):
        function = integrand(own.laws[0], a)
        if own.kind == "KL" and function is not None and own.laws[1](function) is b:
            yield offered(place, "kl-of-means", own, f=function)[-1]


def convexity(place: Place, a: Term, b: Term) -> Iterator[Offer]:
    if uses(a, "E") and uses(b, "E") and a.args[0] is b.args[0]:
        yield _offer(place, "kl/of-means", mu=a.args[0], f=a.args[1], g=b.args[1])
    elif uses(a, "E"):
        yield _offer(place, "kl/of-one-mean", mu=a.args[0], f=a.args[1], a=b)


@estimate("-")
def relative_entropy(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if both := arguments(term):
        for way in (below_divergences, convexity, bounds):
            yield from steps_from(place, term, up, way(place, *both), 0.6 if way is not bounds else 1.0)


@move("<=", rank=30, effort=DIRECT)
def by_convexity(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A multiple of the relative entropy of two means is at most that of the mean relative entropy."""
    small, large = goal.args
    multiple = small if small.op in ("*", "/") else ONE * small
    for k, factor in enumerate(multiple.args):
        for offer in convexity(place, *both) if (both := arguments(factor)) else ():
            new, slope = with_argument(multiple, k, offer.formula.args[1]), next(slopes(place, multiple, k), None)
            if slope and slope.rises and (rest := place.prove(new <= large, DIRECT)):
                return rearranged(place, goal, chained(slope.carry(offer.prove()), rest))
    return None


def _pairs(goal: Term) -> tuple[Term, Term] | None:
    """The arguments of the relative entropy of which the goal is a condition at an end."""
    inside, equal = goal.args
    if inside.op != "<" or equal.op != "=" or equal.args[1] not in (ZERO, ONE):
        return None
    a, b = equal.args[0], inside.args[equal.args[1] is ZERO]
    return (a, b) if goal in kl_conditions(a, b) else None


@move("or", rank=3)
def has_a_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not (both := _pairs(goal)):
        return None
    a, b = both
    for first, second in (formula.args for formula in place.facts if uses(formula, "finite_dominated")):
        if (function := integrand(first, a)) is not None and second(function) is b:
            return next(
                o for o in offers(place, "kl-of-means", P=first, Q=second, f=function) if o.formula is goal
            ).prove()
    if uses(a, "E") and uses(b, "E") and a.args[0] is b.args[0]:
        return logic(goal, [cite(place, "kl/finite-at-means", mu=a.args[0], f=a.args[1], g=b.args[1])])
    return None
