"""General steps that the derivations share."""

from collections.abc import Iterable

import sympy as sp


class DerivationError(RuntimeError):
    """A step of a derivation does not apply."""


def only(candidates: Iterable[sp.Expr]) -> sp.Expr:
    """The one distinct expression among the candidates."""
    distinct = set(candidates)
    if len(distinct) != 1:
        raise DerivationError(f"expected one result, found {sorted(map(str, distinct))}")
    return distinct.pop()


def telescope(product: sp.Product) -> sp.Expr:
    """Close a product whose factor, written with factorials, is a constant times F(i)/F(i + 1)."""
    ((index, first, last),) = product.limits
    constant, moving = product.function.rewrite(sp.factorial).as_independent(index, as_Add=False)
    top, bottom = sp.fraction(moving)
    if sp.expand(top.subs(index, index + 1)) != sp.expand(bottom):
        raise DerivationError(f"{product} does not telescope")
    return constant ** (last - first + 1) * sp.expand(top.subs(index, first)) / sp.expand(bottom.subs(index, last))


def power_coefficient(base: sp.Expr, variable: sp.Symbol, exponent: sp.Expr, degree: sp.Expr) -> sp.Expr:
    """The coefficient of variable^degree in base^exponent, by the binomial theorem, for a base 1 + c variable^p."""
    coefficient, power = sp.expand(base - 1).as_coeff_exponent(variable)
    if coefficient.has(variable) or not power.is_positive:
        raise DerivationError(f"{base} is not 1 plus a monomial in {variable}")
    picks = sp.floor(degree / power)
    divides = 1 + picks - sp.ceiling(degree / power)
    return divides * coefficient**picks * sp.binomial(exponent, picks)
