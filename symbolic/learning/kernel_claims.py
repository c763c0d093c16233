"""One learning problem as the kernel has it: the scope of text about it, and its instance of a claim."""

from collections.abc import Container, Sequence
from itertools import product

from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import Definition, Term, fn, forall, num, var
from symbolic.language.functions import choose, exp, indicator, total
from symbolic.language.probability import (
    H,
    Q,
    count,
    empirical_risk,
    index_of,
    literal,
    loss,
    loss_in,
    number,
    p,
    position,
    prior,
    s,
    w,
)
from symbolic.learning.catalogue.later.entries import ON_UNIT_RANGE
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.formulas import Lookup, Written
from symbolic.learning.kernel_learners import entries, values_of
from symbolic.learning.problems.learners import Erm, Gibbs
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.structured import Memoriser, Mixture, Structured
from symbolic.learning.values import Skipped

MAX_ENTRIES = 40_000
"""The most numbers in the tables of one instance."""
MAX_PLACES = 400_000
"""The same for a memoriser, whose tables hold whole numbers that the kernel reads quickly."""

beta = var("beta")
"""The inverse temperature of a Gibbs learner."""

_v, _j = var("v", H), var("j")
_least = Definition("minimises", (loss, s, w), forall(_v, empirical_risk(loss, s, w) <= empirical_risk(loss, s, _v)))
_erm = Definition("erm", (loss, s), fn(w, indicator(_least(loss, s, w)) / count(_v, _least(loss, s, _v))))
_weight = fn(w, prior(w) * exp(-beta * empirical_risk(loss, s, w)))
_gibbs = Definition("gibbs", (prior, beta, loss, s), fn(w, _weight(w) / total(_v, _weight(_v))))


def scope_of(problem: Problem, find: Lookup, known: Container[str] | None = None) -> Written:
    """For text about this problem. A quantity that the kernel cannot evaluate there raises `Skipped`."""

    def applicable(name: str) -> Quantity | None:
        found = find(name)
        if found is not None and (reason := found.skip(problem)):
            raise Skipped(f"[{name}] does not apply to this problem: {reason}")
        if found is not None and found.formula is None and not (has_unit_range(problem) and name in ON_UNIT_RANGE):
            raise Skipped(f"it uses [{name}], which has no formula that the kernel can evaluate")
        return found

    given = () if has_unit_range(problem) else (range_of(problem),)
    return Written(given=given, width=num(problem.width), closed=True, known=known, find=applicable, applies=True)


def has_unit_range(problem: Problem) -> bool:
    return tuple(problem.range) == (0, 1)


def range_of(problem: Problem) -> Term:
    return loss_in(*map(num, problem.range))


def entry_count(problem: Problem) -> int:
    """How many numbers the problem's tables hold, or some larger number if that is past the limits."""
    if isinstance(problem.learner, Structured):
        return entries(problem, problem.learner)
    symbols = len(problem.p)
    rows = 0 if isinstance(problem.learner, Erm | Gibbs) else int(symbols ** min(problem.n, 64))
    return (symbols + rows) * problem.hypothesis_count


def instance_of(problem: Problem, claim: Claim) -> Instance:
    """The problem's values for the claim's variables. Raises `Skipped` if it has too few examples, or is too large."""
    used, learner, literals = (
        set(claim.variables),
        problem.learner,
        sorted(filter(None, map(index_of, claim.variables))),
    )
    pure = learner.learner if isinstance(learner, Mixture) else learner
    most = MAX_PLACES if isinstance(pure, Memoriser) else MAX_ENTRIES
    if entry_count(problem) > most or problem.n > MAX_ENTRIES:
        raise Skipped(f"too large: the problem's tables would hold more than {most:,} numbers")
    if literals and literals[-1] > problem.n:
        raise Skipped(f"it needs n >= {literals[-1]}")
    values: dict[Term, Table] = {}
    if not isinstance(learner, Structured):
        values |= {p: _row(problem.p), loss: tuple(map(_row, problem.loss))}
    if prior in used or isinstance(learner, Gibbs) or (isinstance(learner, Mixture) and learner.fallback is None):
        values[prior] = _row(problem.prior)
    if isinstance(learner, Structured):
        values |= values_of(learner)
    elif isinstance(learner, Gibbs):
        values |= {beta: num(learner.beta), Q: fn(s, _gibbs(prior, beta, loss, s))}
    elif isinstance(learner, Erm):
        values[Q] = fn(s, _erm(loss, s))
    else:
        values[Q] = tuple(_row(learner.row(sample)) for sample in product(range(len(problem.p)), repeat=problem.n))
    everywhere = range(1, problem.n + 1)
    values |= {literal(index): index - 1 for index in (everywhere if position in used else literals)}
    if number in used:
        values[number] = tuple(map(num, everywhere))
    if position in used:
        values[position] = fn(_j, _position_among(everywhere))
    return Instance(values, {"N": problem.n, "Z": len(problem.p), "H": problem.hypothesis_count})


def _row(numbers: Sequence[fmpq]) -> Table:
    return tuple(map(num, numbers))


def _position_among(indices: range) -> Term:
    if len(indices) == 1:
        return literal(indices[0])
    half = len(indices) // 2
    return choose(_j < indices[half], _position_among(indices[:half]), _position_among(indices[half:]))
