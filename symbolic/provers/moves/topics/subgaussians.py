"""The word `subgaussian`, as a fact and as a goal, and the moments that a bound at every parameter gives."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import unfold
from symbolic.kernel.terms import ZERO, Term
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, sqrt
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import normal_fact
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, consequence, estimate, move, source
from symbolic.provers.moves.topics.chances import TWO, Draw, law_of
from symbolic.provers.moves.topics.moments import gaussian_moment
from symbolic.provers.moves.topics.told import told
from symbolic.provers.steps import rewriting

_WORDS = "subgaussian any_subgaussian"


@consequence(_WORDS)
def its_meaning(place: Place, fact: Theorem) -> Iterator[Theorem]:
    yield rewriting.transported(fact, rewriting.symmetric(unfold(fact.conclusion)))


@move(_WORDS, effort=DIRECT)
def by_its_meaning(place: Place, goal: Term, effort: int) -> Theorem | None:
    meaning = unfold(goal)
    found = deepening(place, meaning.conclusion.args[1], effort)
    return found and rewriting.transported(found, meaning)


def second_moment(draw: Draw, quantity: Term) -> Theorem | None:
    """`E((quantity - m)^2) <= v`, for its centre m and its proxy v. May raise `Stuck`."""
    if not (found := gaussian_moment(draw, quantity)):
        return None
    m, v, prove = found
    return draw.cite("mgf/second-moment", prove(draw), X=quantity if m is ZERO else quantity - m, v=v)


def _general_quantities(draw: Draw, body: Term) -> list[Term]:
    """Those in the body of whose exponentials something is told at every parameter."""
    bodies = (fact.subject.args[-1](draw.outcome) for fact in told(draw, body) if fact.parameter is not None)
    return [*dict.fromkeys(draw.affine(own.args[0])[2] for own in bodies if own.op == "exp")]


@source("E mean")
def variance_below_proxy(place: Place, term: Term) -> Iterator[Theorem]:
    """As it is written, and multiplied out."""
    law, function = law_of(term), term.args[-1]
    if law is None or function.op != "fn" or function.args[0].op != "^" or function.args[0].args[1] is not TWO:
        return
    draw = Draw.at(place, law)
    for quantity in _general_quantities(draw, draw.body(term)):
        if found := place.remembered(("second moment", law, quantity), partial(second_moment, draw, quantity)):
            yield from (found, normal_fact(place, found))


@estimate("E mean")
def to_a_gaussian_moment(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """A higher power of a centred subgaussian quantity, or of its size."""
    law, function = law_of(term), term.args[-1]
    if not up or law is None or function.op != "fn" or function.args[0].op != "^" or function.args[0].args[1] is TWO:
        return
    draw = Draw.at(place, law)
    base, p = (body := draw.body(term)).args
    X = base.args[0] if base.op == "abs" else base
    if not draw.varies(p) and _general_quantities(draw, X) and (found := gaussian_moment(draw, X)):
        m, v, prove = found
        if m is ZERO:
            s = sqrt(p * v)
            yield Step(
                2 * s**p * exp(-p / 2), "<=", lambda: draw.cite("mgf/moments", prove(draw), X=X, Y=body, p=p, s=s, v=v)
            )
