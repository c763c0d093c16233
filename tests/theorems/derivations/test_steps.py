import pytest
import sympy as sp

from symbolic.theorems.derivations import construction, gaussian, parity, partition
from symbolic.theorems.derivations.steps import DerivationError, only, power_coefficient, telescope

t, i = sp.symbols("t i")


@pytest.mark.parametrize("base", [1 + t, 1 - t**2, 1 + 2 * t**3])
def test_power_coefficient(base):
    for degree in map(sp.Integer, range(14)):
        assert power_coefficient(base, t, 4, degree) == sp.expand(base**4).coeff(t, degree)


def test_steps_that_do_not_apply():
    with pytest.raises(DerivationError, match="telescope"):
        telescope(sp.Product(sp.factorial(i), (i, 0, t)))
    with pytest.raises(DerivationError, match="monomial"):
        power_coefficient(1 + t + t**2, t, 3, 1)
    with pytest.raises(DerivationError, match="one result"):
        only([t, i])


@pytest.mark.parametrize("module", [construction, gaussian, parity, partition])
def test_forms_use_only_the_kernels_operations(module):
    operations = (sp.Add, sp.Mul, sp.Pow, sp.Sum, sp.Product, sp.Tuple, sp.Rational)
    functions = (sp.exp, sp.log, sp.Abs, sp.factorial, sp.binomial, sp.floor, sp.ceiling)
    symbols = {value for value in vars(module).values() if isinstance(value, sp.Symbol)}
    forms = [value() for value in vars(module).values() if hasattr(value, "cache_info")]
    assert forms
    for form in forms:
        assert all(isinstance(node, operations + functions) or node in symbols for node in sp.preorder_traversal(form))
