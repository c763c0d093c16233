"""The entries of a sample and of a supersample, and the losses and risks of any hypothesis."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace as changed
from typing import TYPE_CHECKING

from symbolic.kernel.terms import ONE, Term, fn, make, negation, var
from symbolic.kernel.types import Type
from symbolic.language.functions import between, indicator, pair
from symbolic.language.lowering import setting_advice as advice
from symbolic.language.lowering import setting_sums as sums
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.probability import SUBSET, SUPERSAMPLE, H, N, Z, loss, n, number, position, restricted
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.language.lowering.setting import Setting

_i = var("#position", N)


def _point(lower: Lowering, phrase: Phrase, type_: Type, advised: str) -> Term:
    lower.point = phrase
    term = lower.term(phrase)
    if not lower.types.unify(term.type, type_):
        phrase.refuse(advised)
    return lower.cast(term, type_)


def applied(setting: Setting, lower: Lowering, phrase: Phrase) -> Term | None:
    """`loss(w, z)`, `R(w)` and `r_S(w)`."""
    head, *arguments = phrase.parts
    if (word := setting.word(lower, head)) not in ("loss", "R", "r_S"):
        return None
    if len(arguments) != 1 + (word == "loss"):
        advice.misused(phrase, word)
    if word != "loss":
        risk = lower.term(head)
        hint = f"a hypothesis is needed here; type `{word}(W)`, or `{word}*(...)` for a product"
        return risk.data(*risk.args[:2], _point(lower, arguments[0], H, hint))  # type: ignore[no-any-return]
    one = "a loss takes one example; type `Z[i]`, `T[i,0]` or `T[i,1]`, or `r_S` for the mean"
    first = _point(lower, arguments[0], H, "the hypothesis comes first; type `loss(W, Z[i])`")
    return setting.own(loss)(first, _point(lower, arguments[1], Z, one))


def _position(setting: Setting, lower: Lowering, phrase: Phrase) -> Term:
    symbol = lower.symbol(phrase)
    if symbol is not None and symbol.value == N:
        return lower.expect(phrase, N)
    term = lower.whole(phrase)
    if phrase.op in NAMES and (symbol := lower.symbol(phrase)) is not None:
        symbol.indexes = True
    return setting.positions.position(lower, phrase, term)


def _subset(lower: Lowering, phrase: Phrase) -> Term | None:
    """`u` or `~u`."""
    name = phrase.parts[0] if phrase.op == "complement" else phrase
    symbol = lower.symbol(name) if name.op in NAMES else None
    if symbol is not None and symbol.value == SUBSET:
        members = lower.term(name)
        return members if name is phrase else fn(_i, negation(members(_i)))
    if name is not phrase and symbol is None:
        phrase.refuse(f"the subset {name.value} is free; type `subsets(..., {name.value}, m)` around its uses")
    if name is not phrase:
        phrase.refuse("`~` takes a subset; type `subsets(x, u, 1)` and `Z[~u]` for all but one")
    return None


def _stretch(setting: Setting, lower: Lowering, phrase: Phrase, member: Callable[[Term], Term], told: bool) -> Term:
    """`Z[a..b]`. Where only what it tells matters, it is the sample at those positions."""
    (start, end), positions = phrase.parts, setting.positions
    first = positions.within(lower, start, lower.whole(start), "limit", ONE, None)
    last = positions.within(lower, end, lower.whole(end), "limit", None, n)
    whole = fn(_i, member(_i))
    if told and (first, last) == (ONE, n):
        return whole
    if told:
        return restricted(whole, fn(_i, between(first, setting.own(number)(_i), last)))
    k = var("#member")
    return make("list", fn(k, member(setting.own(position)(k))), first, last)


def entry(setting: Setting, lower: Lowering, phrase: Phrase) -> Term | None:
    """`Z[i]`, `T[i, 0]`, `J[u]`, `Lambda[i]` and the like."""
    head, where, *rest = phrase.parts
    if head.op == "index" and setting.word(lower, head.parts[0]) in sums.LISTS:
        return entry(setting, lower, changed(phrase, parts=(*head.parts, where, *rest)))
    word = setting.word(lower, head)
    if word in ("n", "L", "W", "R", "r_S"):
        phrase.refuse("this takes no index; type `Z[i]`, `T[i]`, `T[i,0]` or `J[i]`, or `*` for a product")
    if word not in sums.LISTS:
        return None
    if len(rest) > (word == "T"):
        advice.misused(phrase, word)
    whole = lower.term(changed(head, value={"Z": "S", "Lambda": "T"}.get(word, word)))
    side = setting.positions.side(lower, rest[0]) if rest else None

    def member(at: Term) -> Term:
        if word == "Lambda":
            return pair(*(setting.own(loss)(SUPERSAMPLE.W, whole(at, make(bit))) for bit in ("false", "true")))
        if side is not None and side is SUPERSAMPLE.J(at):
            return SUPERSAMPLE.S(at)
        return whole(at) if side is None else whole(at, side)

    told = phrase.place in setting.told
    if where.op == "range":
        return _stretch(setting, lower, where, member, told)
    if (subset := _subset(lower, where)) is None:
        found = member(_position(setting, lower, where))
        return indicator(found) if word == "J" and phrase.place in setting.counted else found
    if not told:
        phrase.refuse(f"{advice.SEVERAL}. It may stand in `I` and `H`, and after `|` or `@`")
    return restricted(fn(_i, member(_i)), subset)
