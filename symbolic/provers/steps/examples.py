"""Instances of general claims: one that meets the givens of a theorem, or one that breaks a false claim."""

from collections.abc import Iterator
from contextlib import suppress

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Evaluator, Table
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import generalize, use
from symbolic.kernel.scalar import compute, convert
from symbolic.kernel.terms import FALSE, TRUE, Term, fn, num, opened, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.values import Undecided
from symbolic.language.functions import between
from symbolic.provers.citing import library
from symbolic.provers.scalar.auto import prove
from symbolic.provers.tactics import last_conjunct
from symbolic.system.budget import Stuck, tick

_HALF = num(fmpq(1, 2))


def decided(instance: Instance, formula: Term, steps: list[Theorem]) -> bool:
    """Evaluation leaves a subgaussian condition as an inequality for all real t. Its proof is added to `steps`."""
    while True:
        evaluator = Evaluator(instance.sizes, [step.conclusion for step in steps])
        for variable, table in instance.values.items():
            evaluator.assign(variable, table)
        try:
            return evaluator.holds(formula)
        except Undecided as error:
            if error.formula is None or any(error.formula is step.conclusion for step in steps):
                raise
            steps.append(_by_hoeffding(error.formula) or prove(error.formula))


def _by_hoeffding(formula: Term) -> Theorem | None:
    """Most examples have a fair coin, and citing its bound is shorter than proving it again."""
    if formula.op != "forall":
        return None
    t, body = opened(formula.args[0])
    for width in (1, 2):
        coin = use(library("hoeffding-coin"), [_HALF, width * t], [compute(between(0, _HALF, 1))])
        with suppress(Rejected):
            return generalize(t, convert(body, last_conjunct(coin)))
    return None


def example(claim: Claim, start: Instance) -> tuple[Instance, list[Theorem]]:
    """`start`, with sizes and constant values for whatever it leaves out, such that the givens hold."""
    for size in (2, 1):
        sizes = {name: start.sizes.get(name, size) for name in claim.types}
        values = {x: table for x, table in start.values.items() if x.type.variables <= sizes.keys()}
        steps: list[Theorem] = []
        if found := next(_extensions(claim, Instance(values, sizes), None, steps), None):
            return found, steps
    raise Stuck("no example was found that meets the givens; pass one as `example`")


def _extensions(claim: Claim, instance: Instance, last: Term | None, steps: list[Theorem]) -> Iterator[Instance]:
    tick()
    ready = [h for h in claim.hypotheses if h.free <= instance.values.keys() and (last is None or last in h.free)]
    with suppress(Rejected, Stuck):
        if all(decided(instance, hypothesis, steps) for hypothesis in ready):
            variable = next((x for x in claim.variables if x not in instance.values), None)
            if variable is None:
                yield instance
                return
            for table in _constants(variable.type, Evaluator(instance.sizes)):
                larger = Instance({**instance.values, variable: table}, instance.sizes)
                yield from _extensions(claim, larger, variable, steps)


def _constants(type_: Type, evaluator: Evaluator, length: int = 1) -> list[Table]:
    """For a function to the reals, the uniform distribution comes first."""
    if type_ == REAL:
        return [*map(num, dict.fromkeys([fmpq(1, length), fmpq(0), fmpq(1), fmpq(2), fmpq(1, 2)]))]
    if type_ == BOOL:
        return [FALSE, TRUE]
    if type_.name != "->":
        return [*dict.fromkeys([0, (evaluator.size(type_) or 1) - 1])]
    count = evaluator.size(type_.parts[0])
    inner = _constants(type_.parts[1], evaluator, count or 1)
    if count is None and type_.parts[1].parts[1:] == (REAL,):
        inner = [fn(var("x", type_.parts[1].parts[0]), value) for value in _constants(REAL, evaluator)]
    if count is None or (count > 4 and isinstance(inner[0], Term)):
        return [fn(var("x", type_.parts[0]), value) for value in inner if isinstance(value, Term)]
    return [(value,) * count for value in inner]
