"""Recognises the weight of a setting, and names the parts of its outcomes."""

from collections.abc import Iterable, Iterator
from typing import NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import generalize
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, eq, fn, fresh, negation, num, replace, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, arrow
from symbolic.language import probability
from symbolic.language.functions import fst, snd
from symbolic.language.probability import N, Z, iid, loss
from symbolic.provers.moves import words
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import head
from symbolic.provers.moves.topics.chances import cite

_NAMES = ("standard", "supersample")
E, selected = DEFINITIONS["E"], DEFINITIONS["selected"]

COIN = fn(var("b", BOOL), num(1) / 2)


class Drawn(NamedTuple):
    """A random family whose members are drawn independently from a table."""

    members: Term
    table: Term
    lemma: str
    """It gives the probability of a value, which it calls by this name."""
    value: str


class Setting(NamedTuple):
    weight: Term
    """`standard` or `supersample`, or the second given a function of the pairs."""
    base: Term

    @property
    def is_super(self) -> bool:
        return head(self.base) == "supersample"

    @property
    def outcome(self) -> Term:
        return fresh("v", self.base.type.parts[0], [self.weight])

    def W(self, o: Term) -> Term:
        return snd(o)

    def T(self, o: Term) -> Term:
        return fst(fst(o))

    def J(self, o: Term) -> Term:
        return snd(fst(o))

    def S(self, o: Term) -> Term:
        return selected(self.T(o), self.J(o)) if self.is_super else fst(o)

    def risks(self, o: Term) -> tuple[Term, Term]:
        """`R` and `r_S`, spelled out."""
        p, w = self.base.args[0], self.W(o)
        return words.plain(probability.risk(p, loss, w)), words.plain(probability.empirical_risk(loss, self.S(o), w))

    def mean(self, o: Term, body: Term) -> Term:
        return E(self.weight, fn(o, body))

    @property
    def values(self) -> dict[str, Term]:
        """Of the variables that every lemma about this weight has."""
        found = dict(zip("pQ", self.base.args, strict=True))
        if self.weight is not self.base:
            summary = abstracted(self.weight.args[1](self.outcome), self.outcome, self.T(self.outcome))
            assert summary is not None
            found |= {"g": summary, "x": self.weight.args[2]}
        return found

    def cite(self, place: Place, name: str, *facts: Theorem, **values: Term) -> Theorem:
        return cite(place, name, *facts, **self.values, **values)

    def families(self) -> Iterator[Drawn]:
        o, p, two = self.outcome, self.base.args[0], var("x", arrow(BOOL, Z))
        if self.weight is self.base:
            yield Drawn(fn(o, self.S(o)), p, "selected" if self.is_super else "sample", "s")
        if self.weight is self.base and self.is_super:
            yield Drawn(fn(o, self.T(o)), fn(two, iid(p, two)), "pairs", "t")
        if self.is_super:
            name = "bits" if self.weight is self.base else "bits-given"
            yield Drawn(fn(o, self.J(o)), COIN, name, "u")

    def of_family(self, place: Place, family: Drawn, name: str, *facts: Theorem, **values: Term) -> Theorem:
        """The lemma `drawn/name` for this family."""
        x, _ = place.point(family.members.type.parts[1])
        masses = generalize(x, self.cite(place, f"setting/{family.lemma}", **{family.value: x}))
        return cite(place, f"drawn/{name}", masses, *facts, mu=self.weight, p=family.table, V=family.members, **values)


def setting_of(weight: Term) -> Setting | None:
    if head(weight) in _NAMES:
        return Setting(weight, weight)
    if head(weight) != "given" or head(weight.args[0]) != "supersample":
        return None
    found = Setting(weight, weight.args[0])
    o = found.outcome
    return None if abstracted(weight.args[1](o), o, found.T(o)) is None else found


def settings_in(terms: Iterable[Term]) -> list[Setting]:
    return [Setting(part, part) for part in subterms(terms) if head(part) in _NAMES and not part.loose]


def abstracted(body: Term, o: Term, *parts: Term) -> Term | None:
    """The body as a function of these parts, if it holds the outcome in no other way."""
    holes: dict[Term, Term] = {}
    for part in parts:
        holes[part] = fresh("x", part.type, [body, *holes.values()])
    found = replace(body, holes)
    for hole in reversed(holes.values()):
        found = fn(hole, found)
    return None if o in found.free else found


def positions(terms: Iterable[Term], family: Term) -> list[Term]:
    """Those at which the terms read the family."""
    reads = (part for part in subterms(terms) if part.op == "@" and part.args[0] is family)
    return [part.args[1] for part in reads if part.args[1].type == N and not part.loose]


def shown(place: Place, condition: Term) -> Theorem | None:
    """A routine condition on positions. `!=` may be known the other way round."""
    if (found := place.prove(condition)) or condition.op != "not" or condition.args[0].op != "=":
        return found
    other = place.prove(negation(eq(*condition.args[0].args[::-1])))
    return other and algebra(condition, other)
