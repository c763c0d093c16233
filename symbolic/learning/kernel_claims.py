"""Kernel claims about learning problems, and a problem as an instance of one."""

from collections.abc import Sequence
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
    own_variables,
    p,
    position,
    prior,
    s,
    w,
)
from symbolic.learning.expressions.tree import Node
from symbolic.learning.kernel_learners import entries, values_of
from symbolic.learning.kernel_terms import Lookup, inlined, translate
from symbolic.learning.problems.learners import Erm, Gibbs
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.structured import Memoriser, Mixture, Structured
from symbolic.learning.values import Skipped

MAX_ENTRIES = 40_000
"""The most numbers in the tables of one instance."""
MAX_PLACES = 400_000
"""The same for a memoriser, whose tables hold whole numbers that the kernel reads quickly."""

low, high, beta = var("a"), var("b"), var("beta")
"""The ends of the loss's range, and the inverse temperature of a Gibbs learner."""

_v, _j = var("v", H), var("j")
_least = Definition("minimises", (loss, s, w), forall(_v, empirical_risk(loss, s, w) <= empirical_risk(loss, s, _v)))
_erm = Definition("erm", (loss, s), fn(w, indicator(_least(loss, s, w)) / count(_v, _least(loss, s, _v))))
_weight = fn(w, prior(w) * exp(-beta * empirical_risk(loss, s, w)))
_gibbs = Definition("gibbs", (prior, beta, loss, s), fn(w, _weight(w) / total(_v, _weight(_v))))


def setting(terms: Sequence[Term]) -> tuple[tuple[Term, ...], tuple[Term, ...]]:
    """The variables that translated terms need, and the givens that make them a learning problem."""
    variables, given = own_variables(terms)
    if any({low, high} & term.free for term in terms):
        return (*variables, low, high), (*given, loss_in(low, high))
    return variables, given


def claim_of(relation: Node, lookup: Lookup) -> Claim:
    """The relation holds in every problem with a loss in [0, 1] in which both its sides are defined and finite."""
    term, conditions = translate(inlined(relation, lookup))
    variables, given = setting([term, *conditions])
    return Claim(term, variables, (*given, loss_in(0, 1), *conditions))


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
    if low in used:
        values |= {low: num(problem.range[0]), high: num(problem.range[1])}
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
