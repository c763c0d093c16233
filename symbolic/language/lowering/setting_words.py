"""The forms that a setting reads in its own way. A builder gives None for a phrase that is none of them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, TRUE, Term, eq, fn, opened, replace, subterms
from symbolic.language.functions import choose
from symbolic.language.lowering import setting_advice as advice
from symbolic.language.lowering import setting_sample as sample
from symbolic.language.lowering import setting_sums as sums
from symbolic.language.lowering.conditioning import CONDITIONED, flat
from symbolic.language.lowering.core import Lowering
from symbolic.language.probability import SUPERSAMPLE, restricted, width
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.language.lowering.setting import Setting


def named(setting: Setting, lower: Lowering, phrase: Phrase) -> Term:
    term, given = setting.outer.quantity(phrase, setting.problem is SUPERSAMPLE, setting.range.default)
    own = setting.width(lower, phrase) if any(width in part.free for part in (term, *given)) else width
    term, *given = (replace(setting.own(_without_width(x) if own is ONE else x), {width: own}) for x in (term, *given))
    lower.need(*given)
    return term


def _unit_factor(term: Term, unit: Term) -> bool:
    """Whether it is a product whose first factor is the unit, or a plain power of it."""
    if term.op != "*":
        return False
    factor = term.args[0]
    return (factor.args[0] if factor.op == "^" and factor.args[1].op == "num" else factor) is unit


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


def informed(setting: Setting, lower: Lowering, call: Phrase) -> None:
    """Notes the arguments of which only what they tell matters, and those whose law is taken."""
    lists, marks = call.lists()
    if call.value == "I" and (";" not in marks or marks[marks.count(";") :] not in CONDITIONED):
        advice.misused(call, "I")
    if call.value == "KL" and "||" not in marks and call.marks != (",",):
        advice.misused(call, "KL")
    every = call.value in ("I", "H", "indep", "markov")
    for mark, phrases in zip(("", *marks), lists, strict=True):
        if every or mark in ("|", "@"):
            setting.told.update(phrase.place for phrase in flat(phrases))
        elif call.value in ("law", "KL"):
            setting.counted.update(phrase.place for phrase in flat(phrases))


def _members(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _members(arg)] if term.op == "pair" else [term]


def _known(weight: Term, outcome: Term) -> list[Term] | None:
    """The random things whose own values a weight is given."""
    if uses(weight, "standard", "supersample"):
        return []
    own = uses(weight, "given") and weight.args[1](outcome) is weight.args[2] and not _known(weight.args[0], outcome)
    return _members(weight.args[2]) if own else None


def _determined(part: Term, known: list[Term], outcome: Term) -> bool:
    """Whether it is one of those, or fixed entries of one."""
    if part.op != "@" and (part.op != "def" or part.data != restricted):
        return part in known
    return part in known or (outcome not in part.args[1].free and _determined(part.args[0], known, outcome))


def divergence(setting: Setting, lower: Lowering, call: Phrase) -> Term:
    """It is finite without a given if the second law is that of the same thing, given less."""
    informed(setting, lower, call)
    term, outcome = lower.general(call), lower.space.outcome
    if not uses(term, "KL") or term not in lower.finiteness:
        return term
    x, mass = opened(term.args[2], "#x")
    if uses(mass, "E") and mass.args[1] is fn(outcome, choose(eq(term.args[1](outcome), x), 1, 0)):
        more, less = _known(term.args[0], outcome), _known(mass.args[0], outcome)
        if more is not None and less is not None and all(_determined(part, more, outcome) for part in less):
            lower.needs[:] = [need for need in lower.needs if need is not lower.finiteness[term]]
    return term


def guarding(setting: Setting, lower: Lowering, phrase: Phrase) -> Term:
    with setting.positions.guarded():
        term = lower.general(phrase)
    return term.args[1] if term.op == "=>" and term.args[0] is TRUE else term


_ROWS: dict[str, Callable[[Setting, Lowering, Phrase], Term | None]] = {
    "named": named,
    "*": scaled,
    "apply": sample.applied,
    "index": sample.entry,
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
