"""A summand as a product of the factors by which standard sums are known."""

from collections.abc import Iterator
from dataclasses import dataclass, field

from symbolic.kernel.terms import ONE, ZERO, Term, fn, is_whole, num
from symbolic.language.functions import exp
from symbolic.numerics.polynomials import coefficients, power, times
from symbolic.provers.context import Context
from symbolic.provers.tactics import new_variable


def _factors(term: Term, exponent: int = 1) -> Iterator[tuple[Term, int]]:
    if term.op in ("*", "/"):
        yield from _factors(term.args[0], exponent)
        yield from _factors(term.args[1], exponent if term.op == "*" else -exponent)
    elif term.op == "neg":
        yield from ((num(-1), exponent), *_factors(term.args[0], exponent))
    elif term.op == "^" and is_whole(term.args[1]):
        yield from _factors(term.args[0], exponent * int(term.args[1].data))
    else:
        yield term, exponent


def multiplied(factors: list[tuple[Term, int]]) -> Term:
    top, bottom = (times(power(base, e * side) for base, e in factors if e * side > 0) for side in (1, -1))
    return top if bottom is ONE else top / bottom


def in_powers(context: Context, term: Term, k: Term) -> list[Term] | None:
    """The coefficients of a polynomial in k, from the constant term up."""
    algebra = context.algebra
    ratio, (index,) = algebra.of(term), algebra.atoms(algebra.of(k).top)
    found = [algebra.tidy(algebra.term(c) / algebra.term(ratio.bottom)) for c in coefficients(ratio.top, index)]
    return None if any(k in c.free for c in found) else found


@dataclass
class Summand:
    """Each list holds factors with their whole exponents. In a geometric factor the exponent is linear in k."""

    k: Term
    constant: list[tuple[Term, int]] = field(default_factory=list)
    geometric: list[tuple[Term, int]] = field(default_factory=list)
    polynomial: list[tuple[Term, int]] = field(default_factory=list)
    others: list[tuple[Term, int]] = field(default_factory=list)

    @staticmethod
    def of(context: Context, series: Term) -> "Summand":
        k = new_variable(context, "k", series)
        found = Summand(k)
        for base, exponent in _factors(series.args[0](k)):
            fixed = base.op == "exp" or (base.op == "^" and k not in base.args[0].free)
            if k not in base.free:
                found.constant.append((base, exponent))
            elif fixed and len(in_powers(context, base.args[-1], k) or ()) == 2:
                found.geometric.append((base, exponent))
            else:
                plain = exponent > 0 and in_powers(context, base, k)
                (found.polynomial if plain else found.others).append((base, exponent))
        return found

    def growth(self, context: Context, factors: list[tuple[Term, int]]) -> tuple[Term, Term]:
        """(c, r) such that the product of these geometric factors is `c * r^k`."""
        first: list[tuple[Term, int]] = []
        rate: list[tuple[Term, int]] = []
        for base, exponent in factors:
            at = fn(self.k, base.args[-1])
            for found, value in ((first, at(0)), (rate, at(1) - at(0))):
                step = context.algebra.tidy(value)
                if base.op == "^" and is_whole(step):
                    found.append((base.args[0], exponent * int(step.data)))
                elif step is not ZERO:
                    found.append((exp(step) if base.op == "exp" else base.args[0] ** step, exponent))
        return multiplied(first), multiplied(rate)
