"""Claims about quantities that a named assumption ties to a counting formula."""

from collections.abc import Mapping, Sequence

import sympy as sp

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.logic import assume, discharge, generalize, logic, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.scalar import compute, convert, sign
from symbolic.kernel.terms import Definition, Term, conjunction, eq, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import reals
from symbolic.numerics.sympy_bridge import to_term
from symbolic.theorems.crosschecks.check import Disagreement
from symbolic.theorems.evidence import Record, values
from symbolic.theorems.precision import Point, exact


def formula_at(
    name: str, formula: sp.Expr, point: Point, definitions: Mapping[sp.FunctionClass, Definition] | None = None
) -> Term:
    """The general formula as a definition, used at the point, so that a statement shows it in its own symbols."""
    general = Definition(f"{name}_formula", tuple(map(to_term, point)), to_term(formula, definitions))
    return general(*(to_term(exact(symbol, point)) for symbol in point))


def _transitivity() -> Theorem:
    """Stated for variables, so that no rule has to normalize a long formula."""
    a, b, c = reals("a b c")
    theorem = sign(eq(a, c), (b - a) + (c - b), [assume(eq(a, b)), assume(eq(b, c))])
    theorem = discharge(eq(a, b), discharge(eq(b, c), theorem))
    return generalize(a, generalize(b, generalize(c, theorem)))


def evaluated(
    formulas: Mapping[Term, Term], results: Mapping[Term, Term], comparisons: Sequence[Term] = ()
) -> tuple[Claim, Proof]:
    """If each variable equals its closed formula, then it equals its result, and the comparisons hold."""
    claim = Claim(
        conjunction([*(eq(x, results[x]) for x in formulas), *comparisons]),
        tuple(formulas),
        assumes={f"{x.data.lower().replace('_', '-')}-formula": eq(x, formula) for x, formula in formulas.items()},
    )
    transitivity, computed, equations = _transitivity(), [], {}
    for x, written in formulas.items():
        formula, result = expand(written), expand(results[x])
        computed.append(compute(eq(result, formula)))  # also what the witness needs
        turned = logic(eq(formula, result), [computed[-1]])
        equations[x] = use(transitivity, [x, formula, result], [assume(eq(x, formula)), turned])
    facts = [*equations.values(), *map(compute, claim.domain)]
    for comparison in map(expand, comparisons):
        used = [equations[x] for x in formulas if x in comparison.free]
        facts.append(convert(comparison, compute(expand(replace(comparison, results))), equations=used))
    return claim, Proof("derivation", [logic(claim.goal, facts)], Instance(dict(results)))


def confirmed(formulas: Mapping[str, sp.Expr], point: Point, counts: Mapping[str, sp.Expr]) -> list[Record]:
    """The `values` records of formulas that agree exactly with what enumeration gives. Raises `Disagreement`."""
    for name, count in counts.items():
        value = exact(formulas[name], point)
        if sp.expand_log(value - count, factor=True).expand() != 0:
            raise Disagreement(f"{name}: at {dict(point)} the formula gives {value}, and enumeration gives {count}")
    return values({f"{name}, equal to its value by enumeration": formulas[name] for name in counts}, point)
