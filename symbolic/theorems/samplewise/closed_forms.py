"""The construction of Theorem III.1 at sizes that are too large to enumerate, from its counting formulas."""

from collections import Counter
from collections.abc import Iterable
from fractions import Fraction
from functools import cache, partial
from typing import Any

import sympy as sp

from symbolic.kernel.terms import Definition, Term, eq, num, var
from symbolic.language.functions import at_least, reals
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.entries import Built, Entries
from symbolic.theorems import evidence
from symbolic.theorems.counted import confirmed, evaluated, formula_at
from symbolic.theorems.crosschecks import finite
from symbolic.theorems.crosschecks import partition as simulation
from symbolic.theorems.derivations import construction, enumeration, partition
from symbolic.theorems.derivations.construction import a, b
from symbolic.theorems.derivations.partition import k, n
from symbolic.theorems.precision import Point, exact

ENTRIES = Entries()

_SIZES = ((4, 4), (8, 6), (16, 8))
_ENUMERATED = ((2, 2), (2, 3), (4, 3))
_QUARTER = Fraction(1, 4)
_SIMULATED_POINTS = 2**22
"""Draws times points in one simulation."""


def formulas() -> dict[str, sp.Expr]:
    """Each quantity in terms of n and the number k of blocks."""
    return {
        "rho": construction.rho(),
        "KL": partition.kl(),
        "information": construction.mutual_information(),
        "population_risk": construction.population_risk(),
        "empirical_risk": construction.empirical_risk(),
        "G2": construction.gap_squared(),
        "one_sided": construction.one_sided(),
        "two_sided": construction.two_sided(),
        "one_sided_quarter_loss": construction.one_sided_quarter_loss(),
    }


def _point(size: int, d: int) -> Point:
    return {n: size, k: 2**d // size}


def _terms(size: int, d: int) -> dict[Term, Term]:
    """The formulas at one size. The two laws that they share get names, so that each is printed and summed once."""
    point, meanings, names = _point(size, d), {}, {}
    for name, law, parameters in (
        ("odd_blocks_law", construction.odd_blocks_law(), (n, k, b)),
        ("losses_law", construction.losses_law(), (n, k, b, a)),
    ):
        function = sp.Function(name)
        meanings[function] = Definition(name, tuple(map(to_term, parameters)), to_term(law))
        factor, rest = law.as_independent(b, as_Add=False)
        names[rest] = function(*parameters) / factor
    return {var(name): formula_at(name, form.xreplace(names), point, meanings) for name, form in formulas().items()}


def _mean(weighted: Iterable[tuple[Fraction, Any]]) -> sp.Expr:
    return sp.Add(*(sp.Rational(p) * (int(x) if isinstance(x, bool) else x) for p, x in weighted))


@cache
def enumerated(size: int, d: int) -> dict[str, sp.Expr]:
    """The quantities from their definitions, over every sample and partition."""
    joint, risks = enumeration.joint_law(size, d), enumeration.risks_law(size, d).items()
    marginal: dict[enumeration.Partition, Fraction] = {}
    for (_, w), p in joint.items():
        marginal[w] = marginal.get(w, Fraction(0)) + p
    outcomes = Counter((p, p * 2 ** (d * size) / marginal[w], len(set(s)) < size) for (s, w), p in joint.items())
    law = [(p * count, sp.log(ratio), repeats) for (p, ratio, repeats), count in outcomes.items()]
    rho = _mean((p, repeats) for p, _, repeats in law)
    found = {
        "rho": rho,
        "KL": _mean((p, log_ratio) for p, log_ratio, repeats in law if not repeats) / (1 - rho),
        "information": _mean((p, log_ratio) for p, log_ratio, _ in law),
        "population_risk": _mean((p, risk) for (risk, _), p in risks),
        "empirical_risk": _mean((p, empirical) for (_, empirical), p in risks),
        "G2": _mean((p, (risk - empirical) ** 2) for (risk, empirical), p in risks),
        "one_sided": _mean((p, risk - empirical >= _QUARTER) for (risk, empirical), p in risks),
        "two_sided": _mean((p, abs(risk - empirical) >= _QUARTER) for (risk, empirical), p in risks),
    }
    if 2**d % (4 * size) == 0:
        risks = enumeration.risks_law(size, d, enumeration.quarter_loss).items()
        found["one_sided_quarter_loss"] = _mean((p, risk - empirical >= _QUARTER) for (risk, empirical), p in risks)
    return found


def _simulations(size: int, d: int) -> list[evidence.Record]:
    parity, quarter = simulation.construction(size, d), simulation.construction(size, d, simulation.quarter_loss)
    experiments = {
        "rho": finite.experiment(parity, finite.duplicates),
        "population_risk": finite.experiment(parity, finite.population_risk),
        "empirical_risk": finite.experiment(parity, finite.empirical_risk),
        "G2": finite.experiment(parity, finite.gap_squared),
        "one_sided": finite.experiment(parity, finite.gap_at_least(_QUARTER)),
        "two_sided": finite.experiment(parity, finite.gap_at_least(_QUARTER, two_sided=True)),
        "one_sided_quarter_loss": finite.experiment(quarter, finite.gap_at_least(_QUARTER)),
    }
    draws = min(50_000, _SIMULATED_POINTS >> d)
    return [
        evidence.monte_carlo(name, formulas()[name], _point(size, d), experiment, seed=seed, draws=draws)
        for seed, (name, experiment) in enumerate(experiments.items())
    ]


def _build(size: int, d: int) -> Built:
    forms, point, half = formulas(), _point(size, d), num(1) / 2
    results = {var(name): to_term(exact(form, point)) for name, form in forms.items()}
    risk, empirical, G2, one, two = reals("population_risk empirical_risk G2 one_sided two_sided")
    quarter = var("one_sided_quarter_loss")
    comparisons = [eq(risk, empirical), at_least(G2, num(1) / 16), one < half, at_least(two, half)]
    # The quarter loss needs a larger d than the two-sided event does, so it may be on either side.
    comparisons.append(at_least(quarter, half) if results[quarter].data >= half.data else quarter < half)
    small = [record for sizes in _ENUMERATED for record in confirmed(forms, _point(*sizes), enumerated(*sizes))]
    records = {
        "derivation": evidence.derivation(forms),
        "values": [*evidence.values(forms, point), *small],
        "monte_carlo": _simulations(size, d),
    }
    return Built(*evaluated(_terms(size, d), results, comparisons), records)


for _size, _d in _SIZES:
    ENTRIES.add(
        f"samplewise/construction/n{_size}-d{_d}",
        "Theorem III.1, construction",
        f"at n = {_size}, d = {_d}, the gap reaches 1/4 with probability < 1/2, and its absolute value with >= 1/2",
        of="samplewise/thm-III.1",
        note="Each quantity is a variable that an assumption ties to its counting formula; the kernel checks the "
        "arithmetic from there, and enumeration confirms the formulas at small sizes. There are k = 2^d/n blocks. rho "
        "is the probability of duplicates, KL the divergence for a sample without any, information is I(W; S), and "
        "the risks are means. G2 is E(R - r_S)^2, one_sided is P(R - r_S >= 1/4), two_sided is P(|R - r_S| >= 1/4), "
        "and one_sided_quarter_loss is one_sided for the loss that is 1 on the first quarter of the blocks.",
    )(partial(_build, _size, _d))
