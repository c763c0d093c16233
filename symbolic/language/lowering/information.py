"""Entropy and mutual information."""

from collections.abc import Sequence

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import TRUE, Term, shannon
from symbolic.language.lowering.conditioning import (
    CONDITIONED,
    Conditioning,
    conditioning,
    flat,
    function_of,
    presume_random,
    unordered,
)
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.lowering.forms import misused
from symbolic.language.lowering.names import together
from symbolic.language.lowering.scopes import Space
from symbolic.language.syntax.phrases import Phrase


def plain_names(lower: Lowering, groups: Sequence[Sequence[Phrase]]) -> list[list[str]] | None:
    """The names in each group, if the claim has nothing random but plain names in entropies."""
    phrases = flat([phrase for group in groups for phrase in group])
    presume_random(lower, phrases)
    symbols = [lower.symbol(phrase) if phrase.op in NAMES else None for phrase in phrases]
    for phrase, symbol in zip(phrases, symbols, strict=True):
        if symbol is None or symbol.kind != "random" or symbol.indices:
            return None
        symbol.take_indices(phrase, 0)
    lower.survey.named = True
    if lower.survey.spatial and not lower.scope.explicit:
        return None
    return [[phrase.value for phrase in flat(group)] for group in groups]


def _information(lower: Lowering, space: Space, first: Term, second: Term, given: Conditioning) -> Term:
    functions = [function_of(lower, space, term) for term in (first, second)]
    if space.weight is None:
        law = given.law(lower, space)
        return lower.finite_value(lower.use("any_I", law, *functions), lower.use("any_has_I", law, *functions))
    if given.event is not TRUE:
        space = space.given(given.event, TRUE)
    inner = space.given(together(given.things)) if given.things else space
    assert inner.weight is not None
    value = DEFINITIONS["I"](inner.weight, *functions)
    if given.averaged:
        value = (space.given(together([*given.fixed])) if given.fixed else space).law(space.function(value))
    return lower.finite_value(value)


def _named(sides: list[list[str]], given: list[str]) -> Term:
    if len(sides) > 2:
        return _named(sides[:-1], given) - _named(sides[:-1], [*sides[-1], *given])
    return shannon("information" if sides[1:] else "entropy", *sides, *([given] if given else []))


def information(lower: Lowering, phrase: Phrase) -> Term:
    """`H(A)` is `I(A; A)`, and `I(A; B; C)` is `I(A; B) - I(A; B | C)`."""
    lists, marks = phrase.lists()
    count, entropy = marks.count(";") + 1, phrase.value.startswith("H")
    if not phrase.parts or marks[count - 1 :] not in CONDITIONED or count not in ((1,) if entropy else range(2, 7)):
        misused(phrase)
    names = plain_names(lower, lists)
    if names is not None and "@" not in marks:
        if entropy or names[2:]:
            lower.survey.finite = True
        return _named(names[:count], names[count] if names[count:] else [])
    if entropy or count > 2:
        lower.only_finite(phrase)
    with lower.averaging(phrase) as space:
        sides = [unordered(lower, side, ", or `h(p)` for the binary entropy") for side in lists[:count]]
        given = conditioning(lower, phrase, lists[count:], marks[count - 1 :])

        def among(terms: list[Term], given: Conditioning) -> Term:
            if len(terms) <= 2:
                return _information(lower, space, terms[0], terms[-1], given)
            return among(terms[:-1], given) - among(terms[:-1], given._replace(averaged=[terms[-1], *given.averaged]))

        return among(sides, given)
