"""The words of the language that the search spells out, in goals, facts and lemmas alike."""

from collections.abc import Collection
from functools import lru_cache, reduce

from symbolic.kernel.limits import TooLarge
from symbolic.kernel.logic import unfold
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Definition, Term, fn, rebuild, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type, arrow
from symbolic.provers.steps.rewriting import extensional, symmetric
from symbolic.provers.steps.unfolding import spelled_out
from symbolic.provers.tactics import substituted

_TRANSPARENT = """
    variance covariance conditioned law_of product_law infimum bounded_below sign_law R r
    vector_sum vector_difference vector_negative vector_multiple vector_quotient vector_series vector_mean
    inner_product length
"""
TRANSPARENT = frozenset(_TRANSPARENT.split())


@lru_cache(maxsize=2**10)
def _as_function(definition: Definition, types: tuple[Type, ...]) -> Theorem:
    """The word equals its body, as functions of all the parameters."""
    parameters = [var(f"p{k}", type_) for k, type_ in enumerate(types)]
    return reduce(lambda theorem, x: extensional(x, theorem), reversed(parameters), unfold(definition(*parameters)))


def _stages(formula: Term, names: Collection[str]) -> list[tuple[Theorem, Term]]:
    """Each is an equation, and the pattern in which to substitute it."""
    stages = []
    while uses := [t for t in subterms([formula]) if t.op == "def" and t.data.name in names]:
        use = uses[0]
        types = tuple(arg.type for arg in use.args)
        hole = var("the_word", reduce(lambda result, type_: arrow(type_, result), reversed(types), use.type))
        equation, pattern = _as_function(use.data, types), fn(hole, _abstracted(formula, use, hole, {}))
        stages.append((equation, pattern))
        formula = pattern(equation.conclusion.args[1])
    return stages


def _abstracted(term: Term, use: Term, hole: Term, done: dict[Term, Term]) -> Term:
    if term not in done:
        args = [_abstracted(arg, use, hole, done) for arg in term.args]
        same = term.op == "def" and term.data == use.data and [a.type for a in args] == [a.type for a in use.args]
        done[term] = hole(*args) if same else rebuild(term, args)
    return done[term]


def _is_used(formula: Term, names: Collection[str]) -> bool:
    return any(term.op == "def" and term.data.name in names for term in subterms([formula]))


def plain(term: Term, names: Collection[str] = TRANSPARENT) -> Term:
    return spelled_out(term, [*names]) if _is_used(term, names) else term


def opened(fact: Theorem, names: Collection[str] = TRANSPARENT) -> Theorem:
    """The fact with these words spelled out."""
    try:
        return reduce(lambda theorem, stage: substituted(theorem, *stage), _stages(fact.conclusion, names), fact)
    except TooLarge:
        return algebra(plain(fact.conclusion, names), fact, unfolding=sorted(names))


def folded(goal: Term, fact: Theorem, names: Collection[str] = TRANSPARENT) -> Theorem:
    """The goal, from a proof of it with these words spelled out."""
    try:
        for equation, pattern in reversed(_stages(goal, names)):
            fact = substituted(fact, symmetric(equation), pattern)
    except TooLarge:
        return algebra(goal, fact, unfolding=sorted(names))
    return fact


def defined_as(term: Term) -> Theorem:
    """The use of a word equals its body, with the transparent words in that spelled out."""
    return opened(unfold(term))
