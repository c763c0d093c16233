"""Divergences as they are written: by the `finite_` words, by the kernel's `KL`, or as an information."""

from collections.abc import Iterable
from functools import lru_cache
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.notation import is_indicator, uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, eq, fn, fresh, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.topics.divergences.laws import drawn, law_from, points, product, table_of
from symbolic.provers.moves.words import plain

KL, Pr = DEFINITIONS["KL"], DEFINITIONS["Pr"]
KINDS = ("KL", "TV", "chi2", "hellinger2", "renyi")
SYMMETRIC = ("TV", "hellinger2")
SPELLINGS = ("I", "KL", "Pr", "finite_KL", "mass")
"""With these unfolded, all spellings of one divergence are alike."""
HEADS = " ".join(["KL", *(f"finite_{kind}" for kind in KINDS)])
"""Of the divergences. An information is left to its own subject, unless a divergence is near."""


class Divergence(NamedTuple):
    kind: str
    laws: tuple[Term, Term]
    order: tuple[Term, ...]
    """It holds that of a Renyi divergence."""
    term: Term
    """As it is written."""

    @property
    def word(self) -> Term:
        return self.between(*self.laws)

    def between(self, first: Term, second: Term) -> Term:
        return WORDS[f"finite_{self.kind}"](*self.order, first, second)

    @property
    def orientations(self) -> list[tuple[Term, Term]]:
        return [self.laws, self.laws[::-1]] if self.kind in SYMMETRIC else [self.laws]

    @property
    def stem(self) -> str:
        """Of the names of its lemmas."""
        return self.kind.lower().replace("hellinger2", "hellinger")

    @property
    def usual(self) -> "Divergence":
        """As a claim spells it: the kernel's `KL` is for the law of a random variable."""
        first, second = map(drawn, self.laws)
        if self.kind != "KL" or not (first and second) or table_of(self.laws[0]) is not None or _is_seed(first[0]):
            return self
        x, table = fresh("#x", points(self.laws[0]), self.laws), table_of(self.laws[1])
        masses = fn(x, plain(Pr(*second, x), ["Pr"])) if table is None else table
        return self if _is_seed(second[0]) else self._replace(term=KL(*first, masses))

    def as_word(self) -> Theorem:
        return algebra(eq(self.term, self.word), unfolding=SPELLINGS)


def _is_seed(weight: Term) -> bool:
    return weight.type.parts[0].name == "Seed"


def _law_of_masses(masses: Term) -> Term | None:
    """The second argument of the kernel's `KL` is a table, or the probabilities of a random variable's values."""
    x = fresh("#x", masses.type.parts[0], [masses])
    chance = plain(masses(x), ["Pr"])
    if uses(chance, "E") and x not in chance.args[0].free:
        o = fresh("#o", chance.args[0].type.parts[0], [chance])
        event = chance.args[1](o)
        if is_indicator(event) and event.args[0].op == "=" and event.args[0].args[1] is x:
            return law_from(chance.args[0], fn(o, event.args[0].args[0]))
    return law_from(masses) if x.type.finite else None


@lru_cache(maxsize=2**12)
def divergence(term: Term) -> Divergence | None:
    if term.op != "def" or term.loose:
        return None
    if uses(term, *(f"finite_{kind}" for kind in KINDS)):
        return Divergence(term.data.name.removeprefix("finite_"), (term.args[-2], term.args[-1]), term.args[:-2], term)
    if uses(term, "KL") and (second := _law_of_masses(term.args[2])) is not None:
        return Divergence("KL", (law_from(*term.args[:2]), second), (), term)
    if uses(term, "I"):
        (mu, X, Y), o = term.args, fresh("#o", term.args[0].type.parts[0], [term])
        return Divergence(
            "KL", (law_from(mu, fn(o, make("pair", X(o), Y(o)))), product(law_from(mu, X), law_from(mu, Y))), (), term
        )
    return None


@lru_cache(maxsize=2**12)
def _within(term: Term) -> tuple[Divergence, ...]:
    return tuple(filter(None, map(divergence, subterms([term]))))


def divergences(terms: Iterable[Term]) -> list[Divergence]:
    """Those that no binder holds a variable of."""
    return [*dict.fromkeys(found for term in terms for found in _within(term))]


def told(place: Place) -> list[Divergence]:
    """Those that the facts compare with something."""
    return place.remembered("divergences", lambda: divergences(filter(is_comparison, place.facts)))


def near(place: Place) -> list[Divergence]:
    """Those of the goal in hand, and then those of the facts. Informations alone are none."""
    found = [*dict.fromkeys([*divergences(place.targets), *told(place)])]
    return found if any(not uses(each.term, "I") for each in found) else []


def unwritten(kind: str, first: Term, second: Term) -> Divergence:
    """One that neither the goal nor a fact need have."""
    return Divergence(kind, (first, second), (), WORDS[f"finite_{kind}"](first, second)).usual


def closed_parts(place: Place) -> list[Term]:
    """The numbers in the goal in hand and in the facts that compare, as far as no binder holds a variable of them."""

    def collect() -> list[Term]:
        parts = subterms([*place.targets, *filter(is_comparison, place.facts)])
        return [part for part in parts if part.type == REAL and part.args and not part.loose]

    return place.remembered(("closed parts", place.targets), collect)
