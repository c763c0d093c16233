"""The facts that speak of a mean of some function of a random quantity. One real parameter may be left to choose."""

from collections.abc import Iterator
from itertools import product
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, Term, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.moves.index import Pattern
from symbolic.provers.moves.matches import instance
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head
from symbolic.provers.moves.topics.chances import Draw
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.system.budget import Stuck


class Told(NamedTuple):
    match: Match
    pattern: Pattern

    @property
    def formula(self) -> Term:
        return self.match.filled(self.pattern.part)

    @property
    def subject(self) -> Term:
        """The mean, or the formula that says that it exists."""
        return self.match.filled(self.pattern.term)

    @property
    def parameter(self) -> Term | None:
        return next(iter(self.match.missing), None)

    @property
    def premises(self) -> tuple[Term, ...]:
        return tuple(map(self.match.filled, self.match.shape.premises))

    def at(self, value: Term) -> "Told":
        match = self.match.extended(self.match.missing[0], value)
        assert match is not None
        return Told(match, self.pattern)

    def prove(self, place: Place, effort: int = DIRECT) -> Theorem:
        if found := instance(place, self.match, effort, self.pattern.part):
            return found
        raise Stuck("a premise of the fact is open")


def _patterns(place: Place) -> Iterator[Pattern]:
    for fact in place.facts.values():
        lemma = Lemma(fact)
        part = lemma.shape.parts[-1]
        if part.op == "integrable":
            yield Pattern(lemma, part, part)
        elif is_comparison(part) and not (part.op == "=" and part.args[1] is ONE and _is_indicator(part.args[0])):
            yield from (Pattern(lemma, part, atom) for atom in atoms(part) if head(atom) in ("E", "mean"))


def _all_patterns(place: Place) -> list[Pattern]:
    return place.remembered("told of means", lambda: [*_patterns(place)])


def _is_indicator(mean: Term) -> bool:
    return bool(mean.args) and mean.args[-1].op == "fn" and mean.args[-1].args[0].op == "if"


def speaks_of(place: Place, *words: str) -> bool:
    """Whether a fact uses a definition with one of these in its name."""
    names = place.remembered("words", lambda: {t.data.name for t in subterms(place.facts) if t.op == "def"})
    return any(word in name for name in names for word in words)


def quantities(draw: Draw, *terms: Term) -> list[Term]:
    """The random atoms, and for an `if` those within it."""
    found = (quantities(draw, *atom.args) if atom.op == "if" else [atom] for atom in draw.random_atoms(*terms))
    return [*dict.fromkeys(atom for group in found for atom in group)]


def _matched(draw: Draw, pattern: Pattern, targets: list[Term]) -> Iterator[Match]:
    function, match = pattern.term.args[-1], Match(pattern.lemma)
    if function.type.parts[0] != draw.outcome.type:
        return
    like = draw.mean(1)
    if (head(like) == "E") != (head(pattern.term) == "E"):
        return
    start = match.extended(pattern.term.args[0], like.args[0]) if head(like) == "E" else match
    for own in quantities(draw, function(draw.outcome)) if start else ():
        yield from filter(None, (start and start.extended(own, target) for target in targets))


def told(draw: Draw, *terms: Term) -> list[Told]:
    """Those that share a random quantity with the terms."""
    place, targets = draw.place, quantities(draw, *terms)

    def collect() -> list[Told]:
        patterns = _all_patterns(place)
        found = (Told(match, pattern) for pattern in patterns for match in _matched(draw, pattern, targets))
        usable = (each for each in found if [x.type for x in each.match.missing] in ([], [REAL]))
        return [*{(each.formula, each.subject): each for each in usable if not draw.varies(each.formula)}.values()]

    return place.remembered(("told of", draw.law, *targets), collect)


def conditions_told(draw: Draw, term: Term) -> list[Term]:
    """The random things given which a fact speaks of a mean of the term's quantities."""
    found = []
    other = draw.inside.point(draw.outcome.type)[0]
    targets = [draw.function(quantity)(other) for quantity in quantities(draw, term)]
    for pattern in _all_patterns(draw.place):
        weight, function = pattern.term.args[0], pattern.term.args[-1]
        if uses(weight, "given") and function.type.parts[0] == other.type:
            for own, target in product(quantities(draw._replace(outcome=other), function(other)), targets):
                match = Match(pattern.lemma).extended(own, target)
                found += [match.filled(weight.args[1])] if match and not match.is_open(weight.args[1]) else []
    return [*dict.fromkeys(found)]


def scales_told(draw: Draw) -> list[Term]:
    """The constants of the claim at which a fact speaks of a moment generating function."""
    functions = (pattern.term.args[-1] for pattern in _all_patterns(draw.place) if pattern.term is not pattern.part)
    bodies = (function(draw.outcome) for function in functions if function.type.parts[0] == draw.outcome.type)
    scales = (draw.affine(body.args[0])[1] for body in bodies if body.op == "exp")
    return [*dict.fromkeys(scale for scale in scales if scale.free <= draw.place.fixed)]
