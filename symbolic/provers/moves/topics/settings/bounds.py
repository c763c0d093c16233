"""The known bounds on the expected gap and on the expected squared gap, as estimates."""

import json
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import NamedTuple

from symbolic.kernel.shipped import SHIPPED
from symbolic.kernel.sums import Sums
from symbolic.kernel.terms import ONE, ZERO, Term, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, product
from symbolic.language.probability import SUBSET, H, N, Z, loss
from symbolic.numerics.polynomials import plus
from symbolic.provers.moves.closing import about, rearranged
from symbolic.provers.moves.index import lemma, spelled
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import instance
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate, head, move
from symbolic.provers.moves.topics.chances import converted
from symbolic.provers.moves.topics.information.comparing import both_signs, from_both_signs
from symbolic.provers.moves.topics.members import tidy
from symbolic.provers.moves.topics.settings import means
from symbolic.provers.moves.topics.settings.setting import Setting, settings_in
from symbolic.provers.moves.topics.solving import cancelled
from symbolic.provers.steps import rewriting, written
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.system.budget import Stuck

_BY_EXAMPLES = ("samplewise/xu-raginsky", "samplewise/eq-1")
_BY_BITS = ("cmi", "loss-difference", "cmi-disintegrated", "loss-difference-given-pair", "loss-difference-given-pairs")
_SQUARED = ("eq-5/sharper", "thm-V.1", "thm-V.1/sharper")
_SQUARED_BY_BITS = ("thm-A.2", "thm-A.2/sharper", "thm-A.3", "thm-A.3/sharper")
_BITS = (BOOL, product(BOOL, BOOL), SUBSET)


class Bound(NamedTuple):
    formula: Term
    prove: Callable[[], Theorem]

    @property
    def value(self) -> Term:
        """Without the width of the loss's range, if that is 1."""
        value = self.formula.args[1]
        return value.args[1] if value.op == "*" and tidy(value.args[0]) is ONE else value


@cache
def _theorem(id_: str) -> Lemma:
    return spelled(written.cited(id_, json.loads((SHIPPED / f"{id_}.json").read_bytes())["claim"]))


def _bounds(place: Place, setting: Setting, theorem: Lemma, **values: Term) -> Iterator[Bound]:
    """Each conjunct of a theorem. One about the standard setting holds of the supersample too."""
    match = Match(theorem(loss=loss, **setting.values, **values))
    match.types = {f"{name.name}?": name for name in (N, Z, H)} | match.types

    def prove(part: Term) -> Theorem:
        if not (found := instance(place, match, DIRECT, part)):
            raise Stuck("the setting does not meet a theorem's givens")
        moved = means.on_supersample(place, found.conclusion) if setting.is_super else None
        return rewriting.transported(found, rewriting.symmetric(moved)) if moved else found

    for part in match.shape.parts:
        moved = means.on_supersample(place, match.filled(part)) if setting.is_super else None
        yield Bound(moved.conclusion.args[1] if moved else match.filled(part), partial(prove, part))


def loss_range(place: Place) -> tuple[Term, Term] | None:
    w, inner = place.point(H)
    z, inner = inner.point(Z)
    formulas = [fact.conclusion for fact in about(inner, loss(w, z)) if fact.conclusion.op == "<="]
    low, high = ([f.args[k] for f in formulas if f.args[1 - k] is loss(w, z)] for k in (0, 1))
    return (low[0], high[0]) if low and high and (low[0].free | high[0].free).isdisjoint((w, z)) else None


def _on_gap(place: Place, setting: Setting) -> Iterator[Bound]:
    ends = loss_range(place)
    widths = [part.args[2] for part in subterms(place.facts) if head(part) == "subgaussian" and not part.args[2].loose]
    for sigma in dict.fromkeys([*widths, *([tidy((ends[1] - ends[0]) / 2)] if ends else [])]):
        for id_ in _BY_EXAMPLES:
            yield from _bounds(place, setting, _theorem(id_), sigma=sigma)
    for name in _BY_BITS if ends and setting.is_super else ():
        yield from _bounds(place, setting, lemma(f"gap/{name}"), a=ends[0], b=ends[1])  # type: ignore[index]


def _on_square(place: Place, setting: Setting) -> Iterator[Bound]:
    for name in (*_SQUARED, *(_SQUARED_BY_BITS if setting.is_super else ())):
        yield from _bounds(place, setting, _theorem(f"samplewise/{name}"))


def _signed(place: Place, goal: Term, bound: Bound) -> Theorem:
    """A goal that is linear in the gap, or is about its size."""
    sides = both_signs(place, bound.prove())
    return from_both_signs(place, goal, lambda part: converted(place, part, *sides))


def _is_told(*terms: Term) -> bool:
    return any(head(part) in ("I", "KL") for part in subterms(terms))


def _steps(place: Place, term: Term, up: bool) -> Iterator[Step]:
    found = settings_in([term]) if loss in term.free else []
    if len(found) != 1 or any(head(part) in ("I", "KL", "given", "log", "exp") for part in subterms([term])):
        return
    setting, key = found[0], Sums().key
    o = setting.outcome
    risk, empirical = setting.risks(o)
    gap, risks = setting.mean(o, risk - empirical), [setting.mean(o, each) for each in (risk, empirical)]
    if up and key(term) == key(setting.mean(o, (risk - empirical) ** 2)):
        for bound in place.remembered(("bounds on the square", setting), lambda: [*_on_square(place, setting)]):
            yield Step(bound.formula.args[1], "<=", partial(_restated, place, term, bound), 0.8)
    bases = {key(gap): ZERO, key(-gap): ZERO, key(risks[0]): risks[1], key(risks[1]): risks[0]}
    base = bases.get(key(term.args[0] if term.op == "abs" and up else term))
    if base is None or (term.op == "abs" and base is not ZERO):
        return
    for bound in place.remembered(("bounds on the gap", setting), lambda: [*_on_gap(place, setting)]):
        new = plus([base, bound.value if up else -bound.value])
        yield Step(new, "<=", partial(_signed, place, term <= new if up else new <= term, bound), 0.8)


def _restated(place: Place, term: Term, bound: Bound) -> Theorem:
    return converted(place, term <= bound.formula.args[1], bound.prove())


@estimate("E abs neg - /")
def by_known_bounds(place: Place, term: Term, up: bool) -> Iterable[Step]:
    return _steps(place, term, up) if loss in term.free and _is_told(*place.targets, *place.facts) else ()


def _kinds(term: Term) -> set[tuple[bool, ...]]:
    """For each atom with an information: is it a sum, a double sum, disintegrated, and about the bits?

    An entropy given the pairs counts as about the bits, and a mean divergence as an information.
    """

    def kind(atom: Term) -> tuple[bool, ...]:
        parts = [*subterms([atom])]
        sums = [part for part in parts if part.op == "sum" and _is_told(part)]
        means = [part.args[1].args[0] for part in parts if head(part) == "E" and _is_told(part.args[1])]
        told = [part.args for part in parts if head(part) == "I"]
        on_bits = any(side.type.parts[1] in _BITS for _, *sides in told for side in sides)
        is_entropy = any(X is Y and head(weight) == "given" for weight, X, Y in told)
        return bool(sums), len(sums) > 1, any(head(body) not in ("I", "KL") for body in means), on_bits or is_entropy

    return {kind(atom) for atom in atoms(term) if _is_told(atom)}


def _remainder(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The terms with an information are compared, and the others, if each side has both."""
    told, others = (
        make("<=", *(plus([part for part in _summands(side) if _is_told(part) == kind]) for side in goal.args))
        for kind in (True, False)
    )
    if loss not in others.free or not place.plausible(told) or not place.plausible(others):
        return deepening(place, goal, effort)
    first = deepening(place, told, effort)
    second = first and deepening(place, others, effort)
    return rearranged(place, goal, first, second) if first and second else None


def _summands(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _summands(arg)] if term.op == "+" else [term]


@move("<=", rank=31, effort=DIRECT)
def by_like_bound(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A known bound with informations of the same kinds as the goal's."""
    small, large = goal.args
    for step in _steps(place, small, True) if loss in small.free and _is_told(large) else ():
        rest = _remainder(place, step.new <= large, effort) if _kinds(step.new) == _kinds(large) else None
        if rest and (first := place.attempt(step.prove)):
            return rewriting.chained(first, rest)
    return None


@move("<=", rank=31, effort=DIRECT)
def by_like_bound_scaled(place: Place, goal: Term, effort: int) -> Theorem | None:
    """For a multiple of the expected squared gap, as Markov's inequality leaves it."""
    small, large = goal.args
    for k, mean in enumerate(small.args) if small.op in ("*", "/") and _is_told(large) else ():
        if head(mean) == "E" and loss in mean.free and mean.args[1].op == "fn" and mean.args[1].args[0].op == "^":
            other = small.args[1 - k]
            if slope := next(slopes(place, small, k), None):
                alone = mean <= cancelled(large * other if small.op == "/" else large / other)
                found = by_like_bound(place, alone, effort) if slope.rises else None
                return found and rearranged(place, goal, slope.carry(found))
    return None
