"""(7), (8) and the covariance of Lemma 1 at given sizes: two groups of n bits, drawn from N0 zeros and N1 ones."""

from collections.abc import Callable
from functools import cache, partial
from itertools import combinations

import sympy as sp

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import Definition, Term, eq, fn, forall, implies, make, num, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.kernel.verdicts import Proof
from symbolic.language.functions import both, differs, indicator, total
from symbolic.language.writer import Document
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.entries import Built, Entries
from symbolic.theorems import evidence
from symbolic.theorems.counted import confirmed, evaluated, formula_at
from symbolic.theorems.crosschecks.partition import groups
from symbolic.theorems.derivations import parity
from symbolic.theorems.precision import Point, exact

ENTRIES = Entries()

Sizes = tuple[int, int, int]
"""n, N0 and N1."""
_SMALL: Sizes = (2, 4, 4)
_LARGE: Sizes = (4, 8, 8)
_ENUMERATED = (_SMALL, (3, 4, 5), (4, 5, 6))


def formulas() -> dict[str, sp.Expr]:
    """P(Y1 = Y2 = 1), E Y1 E Y2, and their difference."""
    return {
        "both_odd": parity.both_odd(),
        "product_of_means": sp.Sum(parity.q_prime(), *parity.both_odd().limits),
        "covariance": parity.covariance(),
    }


def _point(sizes: Sizes) -> Point:
    return dict(zip((parity.n, parity.N0, parity.N1), sizes, strict=True))


@cache
def enumerated(sizes: Sizes) -> dict[str, sp.Expr]:
    """The quantities over every two disjoint groups."""
    n, zeros, ones = sizes
    odd = {frozenset(group): sum(z < ones for z in group) % 2 for group in combinations(range(zeros + ones), n)}
    pairs = [(odd[s], odd[t]) for s in odd for t in odd if s.isdisjoint(t)]
    first, second, joint = (
        sp.Rational(sum(ys), len(pairs)) for ys in zip(*((a, b, a * b) for a, b in pairs), strict=True)
    )
    return {"both_odd": joint, "product_of_means": first * second, "covariance": joint - first * second}


def _evidence(name: str, sizes: Sizes) -> Document:
    forms, point = formulas(), _point(sizes)
    simulated = ["both_odd", "product_of_means"] if name == "covariance" else [name]
    small = [r for at in _ENUMERATED for r in confirmed(forms, _point(at), {name: enumerated(at)[name]})]
    return {
        "derivation": evidence.derivation({name: forms[name]}),
        "values": [*evidence.values({name: forms[name]}, point), *small],
        "monte_carlo": [
            evidence.monte_carlo(
                part, forms[part], point, groups(*sizes, lambda a, b: a * b % 2, put_back=part != "both_odd")
            )
            for part in simulated
        ],
    }


def _by_definition(bit: Term) -> dict[str, Term]:
    """The quantities as means over the ways to draw two groups s and t in order, without replacement."""
    places, Z = Type("N"), bit.type.parts[0]
    i, j, s, t = var("i", places), var("j", places), var("s", arrow(places, Z)), var("t", arrow(places, Z))
    f = var("f", arrow(s.type, t.type, REAL))
    distinct = Definition("distinct", (s,), indicator(forall(i, forall(j, implies(eq(s(i), s(j)), eq(i, j))))))
    disjoint = Definition("disjoint", (s, t), indicator(forall(i, forall(j, differs(s(i), t(j))))))
    odd = Definition("parity", (bit, s), (1 - make("prod", fn(i, 1 - 2 * bit(s(i))))) / 2)
    drawn = Definition("drawn", (s, t), distinct(s) * distinct(t) * disjoint(s, t))
    mean = Definition("mean", (f,), total(s, total(t, f(s, t) * drawn(s, t))) / total(s, total(t, drawn(s, t))))
    first, second, joint = (mean(fn(s, fn(t, y))) for y in (odd(bit, s), odd(bit, t), odd(bit, s) * odd(bit, t)))
    return {"both_odd": joint, "product_of_means": first * second, "covariance": joint - first * second}


def _by_enumeration(name: str, sizes: Sizes) -> Built:
    n, zeros, ones = sizes
    bit, form = var("bit", arrow(Type("Z"), REAL)), formulas()[name]
    formula = formula_at(name, form, _point(sizes))
    conclusion = both(eq(_by_definition(bit)[name], formula), eq(formula, to_term(exact(form, _point(sizes)))))
    instance = Instance({bit: (num(0),) * zeros + (num(1),) * ones}, {"N": n, "Z": zeros + ones})
    return Built(Claim(conclusion, (bit,), instance=instance), Proof("derivation"), _evidence(name, sizes))


def _by_formula(name: str, sizes: Sizes) -> Built:
    x, form = var(name), formulas()[name]
    formula = formula_at(name, form, _point(sizes))
    return Built(*evaluated({x: formula}, {x: to_term(exact(form, _point(sizes)))}), _evidence(name, sizes))


def _add(sizes: Sizes, build: Callable[[str, Sizes], Built], verb: str, note: str) -> None:
    n, zeros, ones = sizes
    for slug, printed, name, quantity in (
        ("eq-7", "(7)", "both_odd", "P(Y1 = Y2 = 1)"),
        ("eq-8", "(8)", "product_of_means", "P(Y1 = 1) P(Y2 = 1)"),
        ("lemma-1/covariance", "Lemma 1, covariance", "covariance", "Cov(Y1, Y2)"),
    ):
        summary = f"{quantity} {verb} at n = {n}, N0 = {zeros}, N1 = {ones}"
        add = ENTRIES.add(f"samplewise/{slug}/n{n}-{zeros}-{ones}", printed, summary, "samplewise/lemma-1", note)
        add(partial(build, name, sizes))


_add(
    _SMALL,
    _by_enumeration,
    "equals its counting formula",
    "The kernel enumerates every way to draw the two groups. This says nothing about other sizes.",
)
_add(
    _LARGE,
    _by_formula,
    "evaluated from its counting formula",
    "That the formula counts the groups is assumed here. Enumeration confirms it at smaller sizes.",
)
