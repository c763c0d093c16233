"""Z3's second opinion on a claim about numbers: at a few finite instances, or at the witness against it."""

import random
from collections.abc import Iterator, Mapping
from contextlib import suppress
from itertools import islice, pairwise

import z3
from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.printer import show
from symbolic.kernel.terms import Term, as_term, conjuncts, make, num, rebuild, replace, subterms
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import Proof
from symbolic.numerics.z3_bridge import Answer, NotPolynomial, ask, satisfiable
from symbolic.system import children

Record = dict[str, str]
Point = dict[Term, Term]

INSTANCES = 4
_ATTEMPTS = 200
_QUERIES = 40
_WORK = 2_000_000
_SECONDS = 60
"""Only a guard against a hang: the limits that shape the records are counted."""
_INTEGERS = [fmpq(value) for value in (0, 1, 2, 3, 4, 5, 6, 8)]
_REALS = [fmpq(*value) for value in ((0, 1), (1, 10), (1, 4), (1, 3), (1, 2), (3, 4), (1, 1), (3, 2), (2, 1), (3, 1))]
_FURTHER = [fmpq(*value) for value in ((-1, 1), (-1, 2), (-3, 1), (12, 1), (20, 1), (50, 1), (1, 100), (1000, 1))]
_OPAQUE = ("exp", "log", "erfc", "factorial", "binomial", "floor", "integer")


class Contradicted(Exception):
    """Z3's answer and the proof cannot both be right."""


def spot_checks(claim: Claim, proof: Proof) -> list[Record]:
    """The `z3` records of a certificate. There are none unless the claim compares numbers."""
    compares = any(t.op in ("<", "<=", "=") for t in subterms([_spelled(claim.conclusion)]))
    numeric = claim.scope == "scalar" and all(x.type == REAL for x in claim.variables)
    if not (numeric and compares) or proof.method == "contradiction":
        return []
    records = children.run(lambda: _records(claim, proof), _SECONDS)
    wrong = Answer.FAILS if proof.method == "derivation" else Answer.HOLDS
    for record in records:
        if record["answer"] == wrong:
            raise Contradicted(f"Z3 contradicts the proof at {record['instance']}, with {wrong.value!r}")
    return records


def _records(claim: Claim, proof: Proof) -> list[Record]:
    context, records = z3.Context(), []
    given = [*(make("integer", n) for n in claim.integers), *claim.formulas[:-1]]
    if claim.large is not None and proof.threshold is not None:
        given.append(proof.threshold <= claim.large)
    derived = proof.method == "derivation"
    reason = "no small instance meets the givens"
    for point in islice(_points(claim, proof, given), _QUERIES) if derived else [_witness(claim, proof)]:
        premises = [replace(formula, point) for formula in given]
        try:
            if not derived or satisfiable(premises, context):
                answer = ask(premises, replace(claim.conclusion, point), context)
                records.append({"instance": _text(claim, point), "answer": answer.value})
        except NotPolynomial as error:
            reason = str(error)
        if len(records) == INSTANCES:
            break
    return records or [{"instance": "none", "answer": f"not asked: {reason}"}]


def _text(claim: Claim, point: Point) -> str:
    parts = [f"{x.data} = {show(point[x])}" for x in claim.variables if x in point]
    free = [x.data for x in claim.variables if x not in point]
    return ", ".join([*parts, f"all real {', '.join(free)}"] if free else parts) or "no variables"


def _witness(claim: Claim, proof: Proof) -> Point:
    """Against `large(n)`, the witness at the first integer past the threshold."""
    point = {x: value for x, value in (proof.witness or Instance()).values.items() if isinstance(value, Term)}
    if claim.large is None or proof.threshold is None:
        return point
    large = {claim.large: _value(make("floor", replace(proof.threshold, point)) + 1)}
    return {x: replace(value, large) for x, value in point.items()} | large


def _spelled(term: Term) -> Term:
    """Without abbreviations or definitions."""
    if not any(part.op == "def" for part in subterms([term])):
        return expand(term)
    return _spelled(unfolded(term)) if term.op == "def" else expand(rebuild(term, [*map(_spelled, term.args)]))


def _needing_values(formulas: list[Term]) -> set[Term]:
    """The variables that keep the formulas from being polynomial."""
    found: set[Term] = set()
    for term in subterms(formulas):
        if term.op in _OPAQUE or (term.op == "^" and term.args[1].op != "num"):
            found |= term.free
        elif term.op in ("series", "product"):
            found |= term.args[1].free | term.args[2].free
    return found


def _order(claim: Claim, needed: set[Term], definitions: Mapping[Term, Term]) -> list[Term]:
    """The variables to fix, each after those that its definition uses."""
    order: list[Term] = []
    seen: set[Term] = set()

    def visit(wanted: frozenset[Term] | set[Term]) -> None:
        for x in claim.variables:
            if x in wanted and x not in seen:
                seen.add(x)
                visit(definitions[x].free if x in definitions else set())
                order.append(x)

    visit(needed)
    return order


def _points(claim: Claim, proof: Proof, given: list[Term]) -> Iterator[Point]:
    """Different small values for the variables that need them, which no given rules out on its own."""
    facts = [part for formula in given for part in conjuncts(_spelled(formula))]
    equations = (pair for fact in facts if fact.op == "=" for pair in (fact.args, fact.args[::-1]))
    definitions = {x: value for x, value in reversed([*equations]) if x.op == "var" and x not in value.free}
    if claim.large is not None and proof.threshold is not None:
        definitions.setdefault(claim.large, make("floor", proof.threshold) + 1)
    order = _order(claim, _needing_values([*facts, _spelled(claim.conclusion)]), definitions)
    literals = sorted({term.data for term in subterms(facts) if term.op == "num"})
    further = [*_FURTHER, *literals, *((a + b) / 2 for a, b in pairwise(literals)), *(a + 1 for a in literals)]
    source, seen = random.Random(0), set()

    def shuffled(values: list[fmpq]) -> list[Term]:
        # Only `random()` gives the same stream in every version of Python.
        return [num(value) for value in sorted(values, key=lambda _: source.random())]

    for _ in range(_ATTEMPTS):
        point: Point = {}
        for x in order:
            if x in definitions and definitions[x].free <= point.keys():
                candidates = [_value(replace(definitions[x], point))]
            else:
                candidates = [*shuffled(_INTEGERS if x in claim.integers else _REALS), *shuffled(further)]
            decided = [fact for fact in facts if x in fact.free and fact.free <= {x, *point}]
            fitting = (c for c in candidates if all(_possible(replace(fact, point | {x: c})) for fact in decided))
            if (value := next(fitting, None)) is None:
                break
            point[x] = value
        else:
            if (key := tuple(point.values())) not in seen:
                seen.add(key)
                yield point


def _value(term: Term) -> Term:
    with suppress(Rejected), metered(_WORK):
        return as_term(Evaluator({}).value(term))
    return term


def _possible(formula: Term) -> bool:
    with suppress(Rejected), metered(_WORK):
        return Evaluator({}).holds(formula)
    return True
