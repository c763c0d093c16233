"""Sums and quantifiers over the positions of a sample, and over its subsets."""

from __future__ import annotations

from collections.abc import Container, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from dataclasses import replace
from typing import TYPE_CHECKING

from symbolic.kernel.terms import TRUE, ZERO, Term, eq, fn, make, var
from symbolic.kernel.types import Type
from symbolic.language.functions import binomial, choose, differs, total
from symbolic.language.lowering import setting_advice as advice
from symbolic.language.lowering.binders import binding
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.lowering.sums import linear
from symbolic.language.probability import SUBSET, N, count, index_of, n
from symbolic.language.syntax.phrases import Phrase, Text

if TYPE_CHECKING:
    from symbolic.language.lowering.setting import Setting

LISTS = ("Z", "S", "T", "J", "Lambda")
_i = var("#position", N)


@contextmanager
def _each(setting: Setting, lower: Lowering, name: Phrase, type_: Type = N) -> Iterator[Term]:
    if name.op not in NAMES or setting.word(lower, name) not in (None, "L"):
        sort = "index" if type_ == N else "subset"
        name.refuse(f"type a name for the {sort} that means nothing else, such as `i`, `k` or `u`")
    with binding(lower, name, type_) as binder:
        yield binder.variable


def _arguments(call: Phrase, wanted: int) -> tuple[Phrase, ...]:
    return call.parts if call.marks == (",",) * (wanted - 1) else advice.misused(call, call.value)


def average(setting: Setting, lower: Lowering, call: Phrase) -> Term:
    term, name = _arguments(call, 2)
    with _each(setting, lower, name) as i:
        body = lower.operand(term)
    return linear(body, lambda each: total(i, each) / n)


def pairs(setting: Setting, lower: Lowering, call: Phrase) -> Term:
    term, first, second = _arguments(call, 3)
    if first == second:
        second.refuse("type two different names, as in `pairs(x, i, k)`")
    with _each(setting, lower, first) as i, _each(setting, lower, second) as k, lower.guarded(differs(i, k)):
        body = lower.number(term)
    return total(i, total(k, choose(differs(i, k), body, 0)))


def subsets(setting: Setting, lower: Lowering, call: Phrase) -> Term:
    term, name, members = _arguments(call, 3)
    size = setting.positions.within(lower, members, lower.whole(members), "size", ZERO, n)
    with _each(setting, lower, name, SUBSET) as u, lower.guarded(chosen := eq(count(_i, u(_i)), size)):
        body = lower.number(term)
    return total(u, choose(chosen, body, 0)) / binomial(n, size)


def _is_one(phrase: Phrase) -> bool:
    return phrase.op == "num" and phrase.value == 1


def summed(setting: Setting, lower: Lowering, call: Phrase) -> Term | None:
    """From 1 to n, a sum is over the positions."""
    if call.marks != (",",) * 3:
        return extreme(setting, lower, call)
    term, name, first, last = call.parts
    if name.op not in NAMES or not _is_one(first) or setting.word(lower, last) != "n":
        return None
    with _each(setting, lower, name) as i:
        body = lower.operand(term) if call.value == "sum" else lower.number(term)
    return linear(body, lambda each: make(call.value, fn(i, each)))


def _binders(phrase: Phrase) -> Sequence[Phrase]:
    if phrase.op in ("forall", "exists", "fn", "~"):
        return phrase.parts[:1]
    if phrase.op != "call":
        return ()
    if phrase.value == "subsets" or (phrase.value in ("sum", "prod") and phrase.marks == (",",) * 3):
        return phrase.parts[1:2]
    if phrase.value in ("sum", "prod", "sup", "inf", "avg", "pairs"):
        return phrase.lists()[0][0][1:]
    return [part.parts[0] for part in phrase.parts if part.op == "~"]


def _limits(setting: Setting, lower: Lowering, link: Phrase, name: Phrase) -> set[str]:
    """Which of `1 <= name` and `name <= n` a condition says."""
    if link.op == "and":
        return {end for part in link.parts for end in _limits(setting, lower, part, name)}
    if link.op not in ("<=", ">="):
        return set()
    low, high = link.parts if link.op == "<=" else link.parts[::-1]
    return (
        {"1"} if _is_one(low) and high == name else {"n"} if low == name and setting.word(lower, high) == "n" else set()
    )


def _typed(setting: Setting, lower: Lowering, name: Phrase, guards: Sequence[Phrase], body: Phrase) -> Phrase:
    """A bound name ranges over the positions if it is one, at all the values that meet the guards."""
    declared = lower.survey.declarations.get(name.value) if name.op == "name" else None
    if name.op != "name" or (declared is not None and declared.kind != "integer"):
        return name
    within = len({end for guard in guards for end in _limits(setting, lower, guard, name)}) == 2
    todo = [body]
    for part in todo:
        if part.op == "index" and part.parts[1] == name and setting.word(lower, part.parts[0]) in LISTS:
            return Phrase("in", (name, Phrase("type", (), N.name, name.place)), None, name.place)
        rebound = any(name in binder.walk() for binder in _binders(part))
        if not rebound and (within or part.op not in ("if", "=>", "or")):
            todo += part.parts
    return name


def quantified(setting: Setting, lower: Lowering, phrase: Phrase) -> Term:
    name, whole = phrase.parts
    body, guards = whole, list[Phrase]()
    while body.op == phrase.op and name not in body.parts[0].walk():
        body = body.parts[1]
    if phrase.op == "exists":
        guards = [body]
    elif body.op == "=>":
        guards, body = [body.parts[0]], replace(body, op="and")
    with setting.positions.guarded() if phrase.op == "exists" else nullcontext():
        return lower.general(replace(phrase, parts=(_typed(setting, lower, name, guards, body), whole)))


def extreme(setting: Setting, lower: Lowering, call: Phrase) -> Term | None:
    """`sup(x, i: C)`, and a sum of that form."""
    if not (names := _binders(call)):
        return None
    term, guards = call.parts[0], call.parts[1 + len(names) :]
    names = [_typed(setting, lower, name, guards, replace(call, op="and", parts=(term, *guards))) for name in names]
    with setting.positions.guarded() if guards else nullcontext():
        return lower.general(replace(call, parts=(term, *names, *guards)))


def _is_position(setting: Setting, lower: Lowering, phrase: Phrase) -> bool:
    if phrase.op != "name":
        return False
    symbol = lower.binding_of(phrase.value)
    return phrase.value in setting.free_positions if symbol is None else symbol.value == N


def only_positions(text: Text, lent: Container[str]) -> frozenset[str]:
    """The free names of the claim that are only positions, limited to 1 to n, or compared with each other."""

    def names(*phrases: Phrase) -> list[str]:
        return [phrase.value for phrase in phrases if phrase.op == "name"]

    placed, others, compared, todo = set[str](), set[str](), list[set[str]](), [text.claim, *text.givens]
    for phrase in todo:
        parts, sides = phrase.parts, phrase.parts[:: -1 if phrase.op == ">=" else 1]
        if phrase.op == "index" and parts[0].value in LISTS and parts[0].value not in lent and names(parts[1]):
            placed.add(parts[1].value)
            parts = parts[2:]
        elif phrase.op in ("<=", ">=") and (_is_one(sides[0]) or names(sides[1]) == ["n"]):
            parts = () if names(sides[_is_one(sides[0])]) else parts
        elif phrase.op in ("=", "!=") and len(names(*parts)) == 2:
            compared.append(set(names(*parts)))
            parts = ()
        others.update(names(phrase))
        todo += parts
    declared = {name for name, found in text.declarations.items() if found.kind != "integer" or found.indices}
    found = placed.intersection(text.names, names(*text.claim.walk())) - others - declared - {"n", "L"}
    found = {name for name in found if not index_of(var(name, N))}
    while mixed := [pair for pair in compared if pair & found and not pair <= found]:
        found = found.difference(*mixed)
    return frozenset(found)


def in_range(setting: Setting, lower: Lowering, link: Phrase) -> Term | None:
    """Every position is from 1 to n."""
    positions = (part for part in link.parts if _is_position(setting, lower, part))
    return TRUE if any(_limits(setting, lower, link, name) for name in positions) else None


def same_position(setting: Setting, lower: Lowering, link: Phrase) -> Term | None:
    if all(_is_position(setting, lower, part) for part in link.parts):
        return make(link.op, *(lower.expect(part, N) for part in link.parts))
    return None
