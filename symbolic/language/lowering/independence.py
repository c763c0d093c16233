"""Independence: of several things, given others, along a Markov chain, and of the members of a family."""

from collections.abc import Sequence

from symbolic.kernel.terms import TRUE, Term, conjunction, fn, shannon
from symbolic.kernel.types import REAL
from symbolic.language.lowering import laws
from symbolic.language.lowering.binders import binding, counting
from symbolic.language.lowering.conditioning import (
    CONDITIONED,
    conditioning,
    function_of,
    presume_random,
    thing,
)
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.lowering.forms import misused
from symbolic.language.lowering.information import plain_names
from symbolic.language.lowering.names import from_outside, together
from symbolic.language.lowering.scopes import Space
from symbolic.language.lowering.symbols import RANDOM
from symbolic.language.syntax.phrases import Phrase

MAX_THINGS = 64


def _is_list(phrase: Phrase) -> bool:
    """`X[1..n]`, without brackets, stands for its members."""
    return phrase.op == "index" and any(part.op == "range" for part in phrase.parts)


def _indices(phrase: Phrase) -> list[Phrase]:
    """The names in its indices."""
    indices = [index for part in phrase.walk() if part.op == "index" for index in part.parts[1:]]
    return [name for index in indices for name in index.walk() if name.op in NAMES]


def _family(lower: Lowering, call: Phrase, items: list[Phrase]) -> tuple[Term, list[Term]] | None:
    """The members of `indep(X[i])` or `indep(X[i], i, a, b)` as a function of the index, and the limits."""
    if len(items) == 4 and items[1].op in (*NAMES, "in"):
        name = items[1].parts[0] if items[1].op == "in" else items[1]
        declared = lower.survey.declarations.get(name.value)
        if name.value in [index.value for index in _indices(items[0])] and not (declared and declared.kind in RANDOM):
            limits = [*map(lower.whole, items[2:])]
            with counting(lower, items[1], *limits) as k:
                return fn(k, thing(lower, items[:1])), limits
    if items[1:] or _is_list(items[0]):
        return None
    unknown = (name for name in _indices(items[0]) if not lower.binding_of(name.value))
    free = {name.value: name for name in unknown if from_outside(lower, name) is None}
    if len(free) != 1:
        misused(call)
    if lower.scope.spaces and not lower.scope.explicit:
        call.refuse(f"the setting has no endless family; type limits, as in `{call.value}(Z[i], i, 1, n)`")
    with binding(lower, free.popitem()[1], REAL) as binder:
        binder.symbols[0].integer = True
        return binder.function(thing(lower, items)), []


def _mutual(lower: Lowering, word: str, law: Term, space: Space, items: list[Phrase]) -> list[Term]:
    kind, terms = laws.kind_of(lower), [thing(lower, [item]) for item in items]
    found = []
    for item, term in zip(items, terms, strict=True):
        if _is_list(item) and lower.final:
            if term.op != "list" or (word == "iid" and items[1:]):
                item.refuse(f"type `{word}(X[i])` for the members, or brackets around this for one tuple")
            family = function_of(lower, space, term.args[0])
            found.append(lower.use(f"{kind}_{word}_among", law, family, *term.args[1:]))
    for k in range(len(terms) - 1):
        first, rest = (function_of(lower, space, term) for term in (terms[k], together(terms[k + 1 :])))
        found.append(lower.use(f"{kind}_indep", law, first, rest))
    if word == "iid":
        each = [lower.use("law_of", law, space.function(term)) for term in terms]
        found += [laws.compared(lower, "same", items[k : k + 2], each[k : k + 2]) for k in range(len(each) - 1)]
    return found


def _named(groups: Sequence[list[str]], given: list[str] | None) -> Term:
    if given is None:
        return shannon("indep", *groups)
    rests = ([name for group in groups[k + 1 :] for name in group] for k in range(len(groups) - 1))
    return conjunction(shannon("markov", group, given, rest) for group, rest in zip(groups, rests, strict=False))


def independent(lower: Lowering, phrase: Phrase) -> Term:
    """`indep` and `iid`."""
    word, (lists, marks) = phrase.value.rstrip("~"), phrase.lists()
    items = lists[0]
    if marks not in CONDITIONED or not 0 < len(items) <= MAX_THINGS:
        misused(phrase)
    presume_random(lower, items[:1])
    counted = len(items) == 4 and bool(_indices(items[0]))
    names = None if counted else plain_names(lower, [*([item] for item in items), *lists[1:]])
    if names is not None and word == "indep" and items[1:] and marks in ((), ("|",)):
        lower.survey.finite |= bool(marks)
        return _named(names[: len(items)], names[-1] if marks else None)
    with lower.averaging(phrase) as space:
        given = conditioning(lower, phrase, lists[1:], marks)
        if given.things and given.event is not TRUE:
            phrase.refuse("type either a condition or random variables after `|`, and not both")
        law = given.law(lower, space)
        if (family := _family(lower, phrase, items)) is None:
            formula = conjunction(_mutual(lower, word, law, space, items))
        else:
            members, limits = family
            whole = f"{laws.kind_of(lower)}_{word}_{'among' if limits else 'all'}"
            formula = lower.use(whole, law, function_of(lower, space, members), *limits)
    return space.surely(formula) if given.averaged and not (given.fixed or lower.scope.explicit) else formula


def markov(lower: Lowering, phrase: Phrase) -> Term:
    items = phrase.parts
    if not 3 <= len(items) <= MAX_THINGS or set(phrase.marks) != {","}:
        misused(phrase)
    for item in filter(_is_list, items):
        item.refuse("type brackets around this for one tuple, or a `forall` for each link of a longer chain")
    lower.only_finite(phrase)
    if (names := plain_names(lower, [[item] for item in items])) is not None:
        return shannon("markov", *names)
    with lower.averaging(phrase) as space:
        terms, links = [thing(lower, [item]) for item in items], []
    for k in range(1, len(terms) - 1):
        past, following = space.function(together(terms[:k])), space.function(terms[k + 1])
        links.append(space.surely(lower.use("finite_indep", space.given(terms[k]).law, past, following)))
    return conjunction(links)
