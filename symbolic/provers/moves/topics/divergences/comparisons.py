"""The ranges of the divergences, and how those of one pair of laws bound each other."""

from collections.abc import Iterator

from symbolic.kernel.terms import Term, num
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, Step, estimate, head, source
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import table_of
from symbolic.provers.moves.topics.divergences.offers import Offer, as_written, offered, offers, steps_from
from symbolic.provers.moves.topics.divergences.reading import (
    HEADS,
    SYMMETRIC,
    Divergence,
    divergence,
    divergences,
    near,
)
from symbolic.provers.tactics import last_conjunct

_RELATIONS = {
    "pinsker": {"TV", "KL"},
    "bretagnolle-huber": {"TV", "KL"},
    "le-cam": {"TV", "hellinger2"},
    "hellinger-kl": {"hellinger2", "KL"},
    "kl-chi2": {"KL", "chi2"},
    "tv-chi2": {"TV", "chi2"},
}
_ORDERS = {num(2): ("renyi-two", "chi2"), num(1) / 2: ("renyi-half", "hellinger2")}
"""At these, the Renyi divergence is a function of another."""


@source(HEADS)
def ranges(place: Place, term: Term) -> Iterator[Theorem]:
    if own := divergence(term):
        name = f"{own.stem}-range" if own.kind in SYMMETRIC else f"{own.stem}-nonnegative"
        order = dict(zip("a", own.order, strict=False))
        for offer in offers(place, name, ROUTINE, P=own.laws[0], Q=own.laws[1], **order):
            yield as_written(place, offer, [own]).prove()


@source("finite_renyi")
def moment_of_density(place: Place, term: Term) -> Iterator[Theorem]:
    first, second = map(table_of, term.args[1:])
    if first is not None and second is not None:
        yield last_conjunct(cite(place, "laws/renyi-moment", P=first, Q=second, a=term.args[0]))


def _with_renyi(place: Place, own: Divergence, renyi: Divergence) -> Iterator[Offer]:
    (order,) = renyi.order
    if own.kind == "renyi" and own.order != renyi.order:
        for a, b in ((own.order[0], order), (order, own.order[0])):
            yield from offered(place, "renyi-monotone", own, a=a, b=b)
    for name in ("renyi-above-kl", "renyi-below-kl") if own.kind == "KL" or own == renyi else ():
        yield from offered(place, name, own, a=order)
    if order in _ORDERS and (own == renyi or own.kind == _ORDERS[order][1]):
        yield from offered(place, _ORDERS[order][0], own, renyi.laws)


def relations(place: Place, own: Divergence) -> Iterator[Offer]:
    """With the other divergences of the same two laws. A symmetric one is turned only toward one that is near."""
    others = [other for other in dict.fromkeys([own, *near(place)]) if other.laws in own.orientations]
    directed = [other.laws for other in others if other.kind not in SYMMETRIC]
    for laws in dict.fromkeys(directed or [own.laws]):
        for name, kinds in _RELATIONS.items():
            yield from offered(place, name, own, laws) if own.kind in kinds else ()
    for other in others:
        yield from _with_renyi(place, own, other) if other.kind == "renyi" else ()


@estimate(HEADS + " I")
def by_another_divergence(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if (own := divergence(term)) and (
        head(term) != "I" or any(own.laws in d.orientations for d in near(place) if d != own)
    ):
        present = {other.term for other in near(place)}
        for offer in relations(place, own):
            is_new = any(other.term not in present and other != own for other in divergences([offer.formula]))
            yield from steps_from(place, term, up, [offer], 1.6 if is_new else 0.8)
