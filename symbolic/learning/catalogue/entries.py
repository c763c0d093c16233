"""Every named quantity: its formula, its source, and what it bounds."""

import re
from collections.abc import Iterable

from symbolic.learning.catalogue.later import entries as later
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.problems.problem import Problem

__all__ = ["FAMILIES", "FIXED", "Quantity", "entries", "family_of", "find", "member"]

EVERY_SIZE_UP_TO = 128
"""Past this n, a family is listed at four subset sizes. `find` has the others."""
_ABS, _SQUARED = "abs(gap)", "gap_squared"
_TRUE_LAW = "the paper allows any law Q of W and an auxiliary variable R; here Q is the true law, and R is constant"
_LOSSES, _BITS = "Lambda[i], Lambda[k]", "J[i], J[k]"


def _paper(name: str, bounds: str | None, formula: str, description: str, conditions: str = "") -> Quantity:
    paper, equation = name.split("/")[:2]
    source = f"the {paper} paper, ({equation.removeprefix('eq-')})"
    return Quantity(name, formula, description, source, bounds, conditions)


def _single(number: int, information: str, description: str) -> Quantity:
    return _paper(f"samplewise/eq-{number}", _ABS, f"L*avg({_root(information)}, i)", description)


def _paired(number: int, information: str, description: str) -> Quantity:
    formula = f"L^2*(5/(2*n) + 2/n^2*pairs({_root(information)}, i, k))"
    return _paper(f"samplewise/eq-{number}", _SQUARED, formula, description)


def _root(information: str) -> str:
    return f"E(sqrt(2*I({information})))" if "@" in information else f"sqrt(2*I({information}))"


_INDIVIDUAL = "L*avg(sqrt(I(W; Z[i])/2), i)"

FIXED = (
    Quantity("gap", "E(R - r_S)", "the expected gap, with its sign"),
    Quantity("gap_abs", "E(abs(R - r_S))", "the expected size of the gap"),
    Quantity("gap_squared", "E((R - r_S)^2)", "the expected squared gap"),
    Quantity("empirical_risk", "E(r_S)", "the expected empirical risk"),
    Quantity("population_risk", "E(R)", "the expected population risk"),
    Quantity("mi", "I(W; S)", "the information about the sample"),
    Quantity("mi_individual", "avg(I(W; Z[i]), i)", "the mean information about one example"),
    Quantity(
        "mi_pairs",
        "pairs(I(W; Z[i], Z[k]), i, k)/(n*(n - 1))",
        "the mean information about two examples",
        conditions="n >= 2",
        skip=lambda problem: "one example makes no pair" if problem.n == 1 else None,
    ),
    Quantity("cmi", "I(W; J | T)", "the information about the selection, given the supersample"),
    Quantity("xu-raginsky", "L*sqrt(I(W; S)/(2*n))", "the whole sample", "Xu and Raginsky 2017", _ABS),
    _paper("samplewise/eq-1", _ABS, _INDIVIDUAL, "one example at a time"),
    _paper(
        "samplewise/eq-5",
        _SQUARED,
        "L^2*(I(W; S) + log(3))/n",
        "the whole sample",
        "the paper leaves the constant open; it is log(3) here",
    ),
    _paper("samplewise/eq-16", _ABS, "L*sqrt(2*I(W; J | T)/n)", "all bits, given the supersample"),
    _single(17, "W; J[i] @ T[i]", "one bit, given its pair"),
    _single(18, "W; J[i] @ T", "one bit, given the supersample"),
    _single(19, "Lambda[i]; J[i]", "one bit and its losses"),
    _single(20, "Lambda[i]; J[i] @ T[i]", "one bit and its losses, given its pair"),
    _single(21, "Lambda[i]; J[i] @ T", "one bit and its losses, given the supersample"),
    _paper(
        "samplewise/eq-22",
        _SQUARED,
        "L^2*(1/n + pairs(sqrt(2*I(W; Z[i], Z[k])), i, k)/n^2)",
        "two examples at a time",
    ),
    _paper(
        "samplewise/eq-36",
        _SQUARED,
        "L^2*(5/(2*n) + 2*avg(E(sqrt(2*I(W; J[i] @ T))), i))",
        "one bit, given the supersample",
    ),
    _paired(53, f"{_LOSSES}; {_BITS}", "two bits and their losses"),
    _paired(54, f"{_LOSSES}; {_BITS} @ T[i], T[k]", "two bits and their losses, given their pairs"),
    _paired(55, f"{_LOSSES}; {_BITS} @ T", "two bits and their losses, given the supersample"),
    _paired(56, f"W; {_BITS} @ T[i], T[k]", "two bits, given their pairs"),
    _paired(57, f"W; {_BITS} @ T", "two bits, given the supersample"),
    _paper("subset/eq-3", _ABS, _INDIVIDUAL, "one example at a time"),
    _paper("subset/eq-7", _ABS, "L*avg(sqrt(2*I(W; J[i] | T[i])), i)", "one bit, with the mean inside the root"),
    _paper(
        "subset/eq-11",
        None,
        "L*E(sqrt(KL(W @ S || prior)/2))",
        "the divergence from the problem's prior",
        "as printed in our copy, with the prior as Q; not a bound",
    ),
    _paper(
        "subset/eq-11/true-prior",
        "gap",
        "L*subsets(E(sqrt(KL(W @ S || W @ Z[~u])/2)), u, 1)",
        "the divergence from the law given all examples but one",
        f"at subset size 1; {_TRUE_LAW}",
    ),
)

FAMILIES = {
    family.name: family
    for family in (
        _paper("samplewise/eq-2", _ABS, "L*subsets(sqrt(I(W; Z[u])/(2*m)), u, m)", "subsets of examples"),
        _paper(
            "samplewise/eq-24",
            _SQUARED,
            "L^2*(1/n + 2*subsets(sqrt(I(W; Z[u])/m), u, m))",
            "subsets of examples",
            "a bound only for m >= 2",
        ),
        _paper(
            "subset/eq-5",
            "gap",
            "L*subsets(E(sqrt(I(W; Z[u] @ Z[~u])/(2*m))), u, m)",
            "subsets of examples, given the others",
            _TRUE_LAW,
        ),
        _paper(
            "subset/eq-10",
            "gap",
            "L*subsets(E(sqrt(2*I(W; J[u] @ T, J[~u])/m)), u, m)",
            "subsets of bits, given the others and the supersample",
            _TRUE_LAW,
        ),
        _paper(
            "subset/eq-12",
            "gap",
            "L*subsets(E(sqrt(2*KL(W @ T, J || W @ T, J[~u]))), u, m)",
            "the divergence from the law given the other bits",
            f"the + in our copy is read as a product; {_TRUE_LAW}",
        ),
    )
}
"""Formulas in the subset size m. The member at one size is called `NAME/m=SIZE`."""


def member(family: Quantity, m: int) -> Quantity:
    name, formula = f"{family.name}/m={m}", re.sub(r"\bm\b", str(m), family.formula or "")
    bounds = None if name == "samplewise/eq-24/m=1" else family.bounds
    return Quantity(name, formula, family.description, family.source, bounds, family.conditions)


def family_of(quantity: Quantity) -> tuple[str, int] | None:
    """The formula in m and the size, if this is a member of a family."""
    name, _, size = quantity.name.partition("/m=")
    if name in FAMILIES and find(quantity.name) == quantity:
        return FAMILIES[name].formula or "", int(size)
    return None


def _members(sizes: Iterable[int]) -> list[Quantity]:
    return [member(family, m) for m in sizes for family in FAMILIES.values()]


def entries(problem: Problem) -> list[Quantity]:
    n = problem.n
    return [*FIXED, *_members(range(1, n + 1) if n <= EVERY_SIZE_UP_TO else (1, 2, n - 1, n)), *later.ENTRIES]


def find(name: str, n: int | None = None) -> Quantity | None:
    """The entry with this name, at any subset size up to n."""
    found = re.fullmatch(r"(.*)/m=([1-9][0-9]{0,17})", name)
    if found and found[1] in FAMILIES:
        return member(FAMILIES[found[1]], int(found[2])) if n is None or int(found[2]) <= n else None
    return next((entry for entry in (*FIXED, *later.ENTRIES) if entry.name == name), None)
