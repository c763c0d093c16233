"""Eta reduction, and the limits on a term."""

import gc

import pytest

from symbolic.kernel.limits import MAX_BITS, MAX_DEPTH, Rejected
from symbolic.kernel.terms import fn, fresh, num, shannon, var
from symbolic.kernel.types import REAL, arrow

x, y, f, g = var("x"), var("y"), var("f", arrow(REAL, REAL)), var("g", arrow(REAL, REAL, REAL))


def test_only_a_function_applied_to_its_own_variable_is_that_function():
    assert fn(x, f(x)) is f and fn(x, fn(y, g(x, y))) is g
    assert fn(x, f(0))(y) is f(0)
    assert fn(x, g(x, x))(y) is g(y, y)
    assert fn(x, fn(y, f(x)))(1, 2) is f(1)


def test_a_term_is_limited():
    term = x
    for _ in range(MAX_DEPTH - 1):
        term = -term
    with pytest.raises(Rejected, match="nested more than"):
        term + 1
    assert num(2 ** (MAX_BITS - 1)).data.height_bits() == MAX_BITS
    with pytest.raises(Rejected, match="groups"):
        shannon("information", ["A"])


def test_a_term_is_not_a_python_truth_value():
    with pytest.raises(TypeError, match="no truth value"):
        bool(x < y)


def test_a_fresh_name_is_as_short_as_it_can_be():
    assert (fresh("x", REAL, [y]), fresh("x", REAL, [x])) == (x, var("x1"))


def test_substitution_leaves_nothing_for_the_cycle_collector():
    """A cycle of its own would show in every round. What other tests left behind shows only in some."""
    gc.disable()
    try:
        found = []
        for k in range(1, 7):
            assert fn(x, g(x, x + k))(y) is g(y, y + k)
            found.append(gc.collect())
        assert 0 in found
    finally:
        gc.enable()
