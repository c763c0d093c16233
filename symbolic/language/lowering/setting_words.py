"""The forms that a setting reads in its own way. A builder gives None for a phrase that is none of them."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import replace as changed
from typing import TYPE_CHECKING

from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, TRUE, Term, eq, fn, make, negation, opened, replace, subterms, var
from symbolic.kernel.types import Type
from symbolic.language.functions import between, choose, pair
from symbolic.language.lowering import setting_advice as advice
from symbolic.language.lowering import setting_sums as sums
from symbolic.language.lowering.conditioning import CONDITIONED, flat
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.probability import (
    SUBSET,
    SUPERSAMPLE,
    H,
    N,
    Z,
    loss,
    n,
    number,
    position,
    restricted,
    width,
)
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.language.lowering.setting import Setting

_i = var("#position", N)


def named(setting: Setting, lower: Lowering, phrase: Phrase) -> Term:
    term, given = setting.outer.quantity(phrase, setting.problem(lower) is SUPERSAMPLE, setting.range.default)
    own = setting.width(lower, phrase) if width in term.free else width
    lower.need(*map(setting.own, given))
    return replace(setting.own(_without_width(term) if own is ONE else term), {width: own})


def _unit_factor(term: Term, unit: Term) -> bool:
    factor = term.args[0] if term.op == "*" else term
    return term.op == "*" and (
        factor is unit or (factor.op == "^" and factor.args[0] is unit and not factor.args[1].args)
    )


def _without_width(term: Term) -> Term:
    while found := {part: part.args[1] for part in subterms([term]) if _unit_factor(part, width)}:
        term = replace(term, found)
    return term


def scaled(setting: Setting, lower: Lowering, phrase: Phrase) -> Term | None:
    """`L*x` is `x` where L is 1."""
    factor = phrase.parts[0]
    if setting.word(lower, factor.parts[0] if factor.op == "^" and factor.parts[1].op == "num" else factor) != "L":
        return None
    term = lower.general(phrase)
    return term.args[1] if _unit_factor(term, ONE) else term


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


def entry(
    setting: Setting,
    lower: Lowering,
    phrase: Phrase,
) -> Term | None:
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
            hypothesis = setting.part(lower, SUPERSAMPLE.W)
            return pair(*(setting.own(loss)(hypothesis, whole(at, make(bit))) for bit in ("false", "true")))
        if side is not None and side is setting.part(lower, SUPERSAMPLE.J)(at):
            return setting.part(lower, SUPERSAMPLE.S)(at)
        return whole(at) if side is None else whole(at, side)

    told = phrase.place in setting.told
    if where.op == "range":
        return _stretch(setting, lower, where, member, told)
    if (subset := _subset(lower, where)) is None:
        return member(_position(setting, lower, where))
    if not told:
        phrase.refuse(f"{advice.SEVERAL}. It may stand in `I` and `H`, and after `|` or `@`")
    return restricted(fn(_i, member(_i)), subset)


def informed(setting: Setting, lower: Lowering, call: Phrase) -> None:
    """Notes the arguments of which only what they tell matters, and not their values."""
    lists, marks = call.lists()
    if call.value == "I" and (";" not in marks or marks[marks.count(";") :] not in CONDITIONED):
        advice.misused(call, "I")
    if call.value == "KL" and "||" not in marks and call.marks != (",",):
        advice.misused(call, "KL")
    every = call.value in ("I", "H", "indep", "markov")
    for mark, phrases in zip(("", *marks), lists, strict=True):
        if every or mark in ("|", "@"):
            setting.told.update(phrase.place for phrase in flat(phrases))


def _members(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _members(arg)] if term.op == "pair" else [term]


def _known(weight: Term, outcome: Term) -> list[Term] | None:
    """The random things whose own values a weight is given."""
    if uses(weight, "standard", "supersample"):
        return []
    own = uses(weight, "given") and weight.args[1](outcome) is weight.args[2] and not _known(weight.args[0], outcome)
    return _members(weight.args[2]) if own else None


def divergence(setting: Setting, lower: Lowering, call: Phrase) -> Term:
    """It is finite without a given if the second law is that of the same thing, given less."""
    informed(setting, lower, call)
    term, outcome = lower.general(call), lower.space.outcome
    if not uses(term, "KL") or term not in lower.finiteness:
        return term
    x, mass = opened(term.args[2], "#x")
    if uses(mass, "E") and mass.args[1] is fn(outcome, choose(eq(term.args[1](outcome), x), 1, 0)):
        more, less = _known(term.args[0], outcome), _known(mass.args[0], outcome)

        def determined(part: Term, known: list[Term]) -> bool:
            picked = (part.op == "@" or (part.op == "def" and part.data == restricted)) and outcome not in part.args[
                1
            ].free
            return part in known or (picked and determined(part.args[0], known))

        if more is not None and less is not None and all(determined(part, more) for part in less):
            lower.needs[:] = [need for need in lower.needs if need is not lower.finiteness[term]]
    return term


def guarding(setting: Setting, lower: Lowering, phrase: Phrase) -> Term:
    with setting.positions.guarded():
        term = lower.general(phrase)
    return term.args[1] if term.op == "=>" and term.args[0] is TRUE else term


_ROWS: dict[str, Callable[[Setting, Lowering, Phrase], Term | None]] = {
    "named": named,
    "*": scaled,
    "apply": applied,
    "index": entry,
    "E( Pr( Var( Cov( law( I( H( indep( markov(": informed,
    "KL(": divergence,
    "if => or": guarding,
    "avg(": sums.average,
    "pairs(": sums.pairs,
    "subsets(": sums.subsets,
    "sum( prod(": sums.summed,
    "sup( inf(": sums.extreme,
    "forall exists": sums.quantified,
    "<= >=": sums.in_range,
    "= !=": sums.same_position,
}
TABLE = {key: builder for keys, builder in _ROWS.items() for key in keys.split()}
