"""Spells out definitions."""

from __future__ import annotations

from collections.abc import Sequence

from symbolic.kernel import meaning
from symbolic.kernel.meaning import expand
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, rebuild
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import indicator


def unfolded(fact: Theorem, names: Sequence[str]) -> Theorem:
    formula = spelled_out(fact.conclusion, names)
    return fact if formula is fact.conclusion else algebra(formula, fact, unfolding=list(names))


def spelled_out(term: Term, names: Sequence[str]) -> Term:
    """With the definitions of these names replaced by their bodies."""
    done: dict[Term, Term] = {}

    def walk(part: Term) -> Term:
        if part not in done:
            named = part.op == "def" and part.data.name in names
            done[part] = walk(expand(meaning.unfolded(part))) if named else rebuild(part, [*map(walk, part.args)])
        return done[part]

    return walk(term)


def with_indicators(term: Term) -> Term:
    """The library guards a term by a factor, where the language has `if`."""
    term = rebuild(term, [*map(with_indicators, term.args)])
    guarded = term.op == "if" and term.args[2] is ZERO and term.args[1] is not ONE
    return indicator(term.args[0]) * term.args[1] if guarded else term
