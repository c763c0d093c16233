"""Divergence and information of small laws, whose masses are rationals or balls.

For rational masses the result is exactly 0 when it vanishes; otherwise it is a logarithm, and so is irrational.
"""

from collections import defaultdict
from collections.abc import Callable, Hashable, Iterable, Mapping
from typing import Any, TypeAlias

from flint import arb, fmpq

from symbolic.learning.values import INFINITY, Number, Value, working_precision

Law: TypeAlias = "Mapping[Any, Number]"
"""The mass of each outcome; one that is missing has mass 0. The outcomes of a joint law are pairs."""


def is_zero(mass: Number) -> bool:
    """Whether the mass is certainly 0."""
    return bool(mass == 0)


def _term(p: Number, q: Number) -> arb:
    """p log(p/q), for q > 0. The ball of p may reach 0."""
    ratio = p / q
    if isinstance(ratio, fmpq):
        return p * (arb(ratio - 1).log1p() if 2 * ratio > 1 else arb(ratio).log())
    if ratio > 0:
        return p * ratio.log()
    # x log x lies between -sqrt(x) and x^2.
    most = ratio.upper()
    return q * (-most.sqrt()).union(most * most)


def relative_entropy(masses: Iterable[tuple[Number, Number]]) -> Value:
    """The sum of p log(p/q) over pairs (p, q), for two laws with the same total mass."""
    with working_precision():
        result = arb(0)
        for p, q in masses:
            if is_zero(p) or p == q:
                continue
            if is_zero(q) and p > 0:
                return INFINITY
            result += _term(p, q)
        return Value.of(result)


def divergence(p: Law, q: Law) -> Value:
    """KL(p, q)."""
    return relative_entropy((mass, q.get(outcome, fmpq(0))) for outcome, mass in p.items())


def image(law: Law, function: Callable[[Any], Hashable]) -> Law:
    """The law of a function of the outcome."""
    result: defaultdict[Hashable, Number] = defaultdict(fmpq)
    with working_precision():
        for outcome, mass in law.items():
            result[function(outcome)] += mass
    return dict(result)


def marginals(law: Law) -> tuple[Law, Law]:
    return image(law, lambda pair: pair[0]), image(law, lambda pair: pair[1])


def independent(law: Law) -> Law:
    """The product of the marginals of a joint law."""
    first, second = marginals(law)
    with working_precision():
        return {(x, y): p * q for x, p in first.items() for y, q in second.items()}


def information(law: Law) -> Value:
    """I(X;Y), from the law of (X, Y)."""
    first, second = marginals(law)
    if min(sum(not is_zero(mass) for mass in side.values()) for side in (first, second)) == 1:
        return Value.of(0)
    return relative_entropy((mass, first[x] * second[y]) for (x, y), mass in law.items())
