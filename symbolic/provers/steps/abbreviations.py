"""Settings and named quantities are for readers. A proof works with the claim that has them spelled out."""

import json
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cache, lru_cache

from symbolic.kernel import meaning
from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import assume, discharge, generalize, logic, use
from symbolic.kernel.printer import own_definitions
from symbolic.kernel.shipped import SHIPPED, is_shipped
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Definition, Term, chain, rebuild
from symbolic.kernel.theorem import Theorem
from symbolic.language.writer import Document
from symbolic.provers.steps.unfolding import spelled_out, unfolded

DEFINITIONS_FILE = "library/definitions.jsonl"


@cache
def shipped_definitions() -> dict[str, Document]:
    """By name: the `parameters` and `body`, a sentence `about` it, and whether it is an `abbreviation`."""
    lines = map(json.loads, (SHIPPED / DEFINITIONS_FILE).read_text("utf-8").splitlines())
    return {line["name"]: line for line in lines}


def _is_abbreviation(definition: Definition) -> bool:
    return is_shipped(definition) and "abbreviation" in shipped_definitions()[definition.name]


@lru_cache(maxsize=2**14)
def written_out(term: Term) -> Term:
    if term.op == "def" and _is_abbreviation(term.data):
        return written_out(meaning.unfolded(term))
    return rebuild(term, [*map(written_out, term.args)])


def _parts(formula: Term) -> Iterator[Term]:
    if formula.op == "and" and not chain(formula):
        for part in formula.args:
            yield from _parts(part)
    else:
        yield formula


def opened(claim: Claim) -> Claim:
    """Without abbreviations, and with each condition of a setting as a given of its own."""
    given = [part for g in claim.given for part in ([g] if written_out(g) is g else _parts(written_out(g)))]
    assumes = {name: written_out(formula) for name, formula in claim.assumes.items()}
    return replace(claim, conclusion=written_out(claim.conclusion), given=tuple(given), assumes=assumes)


def closed(theorem: Theorem, claim: Claim) -> Theorem:
    """From the claim's goal under its hypotheses, the form in which the claim is cited."""
    for hypothesis in reversed(claim.hypotheses):
        theorem = discharge(hypothesis, theorem)
    for variable in reversed(claim.variables):
        theorem = generalize(variable, theorem)
    return theorem


def restated(cited: Theorem, source: Claim, target: Claim) -> Theorem:
    """The goal of `target` under its hypotheses, from `source` as it is cited.

    The two may differ in their definitions, in how the givens are grouped, and by algebra in the conclusion.
    """
    names = _to_unfold(source.hypotheses, target.hypotheses)
    known, facts = {h: assume(h) for h in target.hypotheses}, []
    spelled = [unfolded(fact, names) for fact in known.values()]
    for h in source.hypotheses:
        fact = known.get(h) or logic(spelled_out(h, names), spelled)
        facts.append(fact if fact.conclusion is h else algebra(h, fact, unfolding=names))
    result = use(cited, source.variables, facts)
    if source.goal is target.goal:
        return result
    return algebra(target.goal, result, unfolding=_to_unfold([source.goal], [target.goal]))


def _to_unfold(first: Sequence[Term], second: Sequence[Term]) -> list[str]:
    """The abbreviations, and the definitions that only one side has."""
    one, other = ({*own_definitions(side)} for side in (first, second))
    return sorted({d.name for d in one | other if _is_abbreviation(d) or d not in one & other})


def for_proofs(cited: Theorem, stated: Claim, working: Claim) -> Theorem:
    """A citation of the stated claim, as if it were one of the claim that proofs work with."""
    return cited if working == stated else closed(restated(cited, stated, working), working)
