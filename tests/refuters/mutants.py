"""Turns a true step into false ones, and runs the prover on them with no instance to warn it.

A claim counts as false only where an instance shows it: one that the kernel checks, or one drawn by `random_checks`.
"""

import re
from collections import Counter
from contextlib import suppress
from dataclasses import replace

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import ONE, make, num, rebuild
from symbolic.kernel.types import REAL
from symbolic.kernel.verdicts import judge
from symbolic.provers.moves.proving import Open, Prover
from symbolic.provers.moves.table import DIRECT, LONG
from symbolic.refuters.models import Models
from symbolic.refuters.models.conditions import event_of
from symbolic.settling.finite_spaces import evaluates_better
from symbolic.settling.reading import read
from symbolic.system.budget import Stuck, counted, limited
from tests.kernel.random_checks import check_formula

FLIPPED = {"<=": ">=", ">=": "<=", "<": ">", ">": "<", "=": "<"}
DECLARATION = re.compile(r"(real|integers|random|event|vector|function|distribution|setting|finite)\b")
INSTANCES, FUEL = 4, 10_000


def readings(question):
    """The claims that `prove` would try: as typed unless only finite spaces have a chance, and on finite spaces."""
    reading = read(question)
    if reading.on_finite_spaces is None:
        return [reading.claim]
    return [reading.claim] * (not evaluates_better(reading.claim)) + [reading.on_finite_spaces.claim]


def _with_argument(term, k, new):
    return rebuild(term, [*term.args[:k], new, *term.args[k + 1 :]])


def _at_relation(formula, change):
    """Changes the last comparison of a conclusion, which may be quantified, guarded or almost sure."""
    if formula.op == "=" and formula.args[1] is ONE and event_of(formula.args[0]) is not None:
        mean = formula.args[0]
        function = mean.args[-1]
        for event in _at_relation(function.args[0].args[0], change):
            inner = rebuild(function, [_with_argument(function.args[0], 0, event)])
            yield _with_argument(formula, 0, _with_argument(mean, len(mean.args) - 1, inner))
    elif formula.op in FLIPPED and formula.args[0].type == REAL:
        yield from change(formula)
    elif formula.op in ("forall", "fn", "=>", "and"):
        for last in _at_relation(formula.args[-1], change):
            yield _with_argument(formula, len(formula.args) - 1, last)


def _flipped(relation):
    yield make(FLIPPED[relation.op], *relation.args)


def _tightened(relation):
    larger = int(relation.op not in (">", ">="))
    yield _with_argument(relation, larger, num(3) / 4 * relation.args[larger])


def _rescaled(term):
    """Each constant factor or divisor, halved and doubled."""
    for k, part in enumerate(term.args):
        if part.op == "num" and part.data and term.op in ("*", "/"):
            yield from (_with_argument(term, k, num(value)) for value in (part.data / 2, part.data * 2))
        yield from (_with_argument(term, k, new) for new in _rescaled(part))


def mutants(question):
    """The kind of each, and its readings."""
    claims = readings(question)
    for kind, change in (("flipped", _flipped), ("constant", _tightened), ("constant", _rescaled)):
        for conclusions in zip(*(_at_relation(claim.conclusion, change) for claim in claims), strict=False):
            yield kind, [replace(claim, conclusion=new) for claim, new in zip(claims, conclusions, strict=True)]
    for given in question.given:
        if not DECLARATION.match(given):
            with suppress(ValueError):
                yield "dropped", readings(replace(question, given=tuple(g for g in question.given if g != given)))


def is_refuted(claim):
    with suppress(Stuck), counted(0.5):
        for proof in Models(claim).counterexamples(0):
            with suppress(Rejected):
                return judge(claim, proof) in ("refuted", "undefined")
    return False


def drawn_instances(claim, rng):
    """How many random instances meet the givens, or None if the claim fails at one."""
    try:
        return check_formula(claim.hypotheses, claim.goal, rng, INSTANCES, FUEL)
    except AssertionError:
        return None


def is_proved(claim, seconds, guided=False):
    """Unless it is guided, the prover has no instance to tell it that a goal is false."""
    with suppress(Stuck), limited(seconds):
        prover = Prover(claim, Models(claim).plausible if guided else None)
        for effort in range(DIRECT, LONG + 1):
            with suppress(Open):
                return prover.derivation(effort).hypotheses <= set(claim.hypotheses)
    return False


def compared(question, rng, seconds):
    """Counts for a true step, and its claim if that is both proved and false."""
    claims = readings(question)
    if not any(is_proved(claim, seconds, guided=True) for claim in reversed(claims)):
        return Counter(), []
    instances = drawn_instances(claims[-1], rng)
    return Counter(proved=1, instances=instances or 0), claims[-1:] * (instances is None or is_refuted(claims[-1]))


def mutated(question, rng, seconds, most=None):
    """Counts for at most so many of its mutants, and those that are both proved and false."""
    found, counts, wrong = [*mutants(question)], Counter(), []
    for kind, claims in rng.sample(found, min(len(found), most or len(found))):
        counts["mutants"] += 1
        if is_refuted(claims[-1]) or drawn_instances(claims[-1], rng) is None:
            counts[kind] += 1
            wrong += [claim for claim in claims if is_proved(claim, seconds)]
    return counts, wrong
