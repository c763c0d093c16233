"""Evidence for a claim about finite types: its quantities at an instance, to 50 digits and by simulation."""

from collections.abc import Mapping
from typing import NamedTuple

import sympy as sp

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.terms import Term, as_term
from symbolic.language.writer import Document
from symbolic.numerics.sympy_bridge import to_sympy
from symbolic.theorems.crosschecks.check import Experiment
from symbolic.theorems.evidence import monte_carlo, values

_DRAWS = 200_000


class Simulated(NamedTuple):
    """A quantity, and an experiment that has it as its mean."""

    term: Term
    experiment: Experiment


def measure(instance: Instance, at: str, quantities: Mapping[str, Term | Simulated]) -> Document:
    """`at` names the instance. Raises `Disagreement` if a simulation contradicts a value."""
    evaluator = Evaluator(instance.sizes)
    for variable, table in instance.values.items():
        evaluator.assign(variable, table)
    exact: dict[str, sp.Expr] = {}
    simulations = []
    for name, quantity in quantities.items():
        exact[name] = to_sympy(as_term(evaluator.value(quantity if isinstance(quantity, Term) else quantity.term)))
        if isinstance(quantity, Simulated):
            simulations.append(monte_carlo(name, exact[name], {}, quantity.experiment, draws=_DRAWS))
    records = [record | {"at": at} for record in values(exact, {})]
    return {"values": records, "monte_carlo": simulations} if simulations else {"values": records}
