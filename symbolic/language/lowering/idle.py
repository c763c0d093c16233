"""Refuses a given that is about one point or one index, where a paper would mean it of all of them."""

import re
from collections.abc import Iterator, Sequence

from symbolic.kernel.terms import Term
from symbolic.kernel.types import REAL
from symbolic.language.lowering.core import NAMES
from symbolic.language.lowering.survey import Survey
from symbolic.language.lowering.symbols import Symbol
from symbolic.language.syntax.phrases import Phrase

_SUBSCRIPTED = re.compile(r"(?P<stem>.+?)_(?P<first>\d+|[A-Za-z]|[ijk]{2})(?:_.+)?")


def check_idle(survey: Survey, conclusion: Term, givens: Sequence[Term]) -> None:
    for symbol in survey.free.values():
        variable = survey.variable(symbol)
        if symbol.kind in ("plain", "integer") and not symbol.indices and variable not in conclusion.free:
            about = [given for given in givens if variable in given.free]
            _check_index(survey, symbol, conclusion, about)
            _check_point(survey, symbol, about, [conclusion, *(given for given in givens if given not in about)])
    if not survey.scalar:
        _check_subscripts(survey)


def _is_alone(survey: Survey, symbol: Symbol, about: Sequence[Term]) -> bool:
    return len(about) == 1 or any(other.name == symbol.name for other in survey.bound.values())


def _shares_more_than_numbers(survey: Survey, about: Sequence[Term], other: Term) -> bool:
    return any(x.type != REAL and x not in survey.weights for given in about for x in given.free & other.free)


def _check_index(survey: Survey, symbol: Symbol, conclusion: Term, about: Sequence[Term]) -> None:
    """The given `a[i] > 0` is about one i, which is seldom meant if the conclusion is not about that i."""
    if symbol.indexes and _is_alone(survey, symbol, about) and _shares_more_than_numbers(survey, about, conclusion):
        symbol.place.refuse(
            f"this can be read in two ways, for one {symbol.name} or for all; type `forall {symbol.name}: ...`, "
            f"or for one of them a new name with a given of its own, such as `1 <= j <= n`"
        )


def _arguments(formula: Phrase) -> Iterator[Phrase]:
    """The names that are a whole argument of a function."""
    for application in (part for part in formula.walk() if part.op == "apply"):
        for argument in application.parts[1:]:
            yield from (x for x in (argument.parts if argument.op == "tuple" else [argument]) if x.op in NAMES)


def _check_point(survey: Survey, symbol: Symbol, about: Sequence[Term], others: Sequence[Term]) -> None:
    """So is `f(x) > 0` about one x. That may be meant if several givens tie it to a point that stands elsewhere."""
    points = [{x.value for x in _arguments(given)} for given in survey.text.givens]
    points = [names for names in points if symbol.name in names]
    if symbol.declared or symbol.indexes or not points:
        return
    elsewhere = {x.data for other in others for x in other.free}
    untied = len(points) >= len(about) and all(map(elsewhere.isdisjoint, points))
    matters = any(_shares_more_than_numbers(survey, about, other) for other in others)
    if matters and (untied or _is_alone(survey, symbol, about)):
        x = symbol.name
        symbol.place.refuse(
            f"this can be read in two ways, for one {x} or for all; type `forall {x}: ...`, "
            f"or for one point `exists {x}: ...` or a declaration such as `real {x}`"
        )


def _check_subscripts(survey: Survey) -> None:
    """The given `X_i > 0` would be about a name that has nothing to do with the `X_1` of the claim."""
    claimed = {part.value for part in survey.text.claim.walk() if part.op in NAMES}
    members = [found for name in sorted(claimed) if (found := _SUBSCRIPTED.fullmatch(name))]
    letters = claimed | {member["first"] for member in members}
    for name, symbol in survey.free.items():
        found = _SUBSCRIPTED.fullmatch(name)
        if not found or not found["first"].islower() or found["first"] in letters or symbol.kind == "real":
            continue
        for member in (member for member in members if member["stem"] == found["stem"]):
            index = found["first"][0]
            symbol.place.refuse(
                f"this can be read in two ways, for all {index}, or as a name that has nothing to do with "
                f"{member.string}; type `forall {index}: ...`, or rename it"
            )
