import pytest
import sympy as sp

from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.printer import show
from symbolic.kernel.terms import Definition, forall, make, var
from symbolic.numerics.sympy_bridge import Untranslatable, to_sympy, to_term
from symbolic.theorems.derivations import construction, parity, partition
from symbolic.theorems.precision import exact

x, y = sp.symbols("x y", real=True)
i, k = sp.symbols("i k", integer=True)


@pytest.mark.parametrize(
    ("expression", "text"),
    [
        (x - y, "x - y"),
        (1 - x, "1 - x"),
        (-x - y, "-x - y"),
        (-3 * x / (2 * y**2), "-3*x/(2*y^2)"),
        (-1 / x, "-1/x"),
        (1 / sp.sqrt(x), "1/sqrt(x)"),
        (x ** sp.Rational(-3, 2), "1/x^(3/2)"),
        (y * 2**-x, "y/2^x"),
        (sp.E - sp.pi * sp.log(x), "e - pi*log(x)"),
        (sp.Max(x, y, 1), "max(max(1, x), y)"),
        (sp.Ge(sp.Abs(x), sp.ceiling(y)), "abs(x) >= ceil(y)"),
        (sp.Piecewise((x, x > 0), (y, True)), "if x > 0 then x else y"),
    ],
)
def test_terms_are_tidy_and_translate_back(expression, text):
    assert show(to_term(expression)) == text
    assert to_sympy(to_term(expression)) == expression


@pytest.mark.parametrize(
    ("form", "point"),
    [
        (construction.two_sided, {partition.n: 2, partition.k: 4}),
        (construction.gap_squared, {partition.n: 4, partition.k: 4}),
        (parity.covariance, {parity.n: 3, parity.N0: 4, parity.N1: 5}),
        (lambda: partition.block_choices(partition.k), {partition.n: 2, partition.k: 3}),
        (lambda: sp.Sum(i * k, (i, 1, k), (k, 1, 3)) + k, {k: 10}),
        (lambda: sp.Add(*((-x) ** j for j in range(500))), {x: 2}),
    ],
)
def test_both_sides_give_the_same_value(form, point):
    value = exact(form(), point)
    assert str(Evaluator({}).value(to_term(form(), point))) == str(value)
    assert exact(to_sympy(to_term(form()), point), point) == value


def test_an_index_does_not_capture_a_variable():
    term = to_term(sp.Sum(i * x, (i, 1, 3)), {x: var("k")})
    assert term.free == {var("k")}
    assert exact(to_sympy(term, [k]), {k: 10}) == 60


def test_definitions_and_abbreviations():
    f, double = sp.Function("f"), Definition("double", (var("t"),), 2 * var("t"))
    assert to_term(f(x), {f: double}) is double(var("x"))
    assert to_sympy(make("log2", double(var("x")))) == sp.log(2 * x) / sp.log(2)


@pytest.mark.parametrize("expression", ["x + 1", 0.1 * x, sp.sin(x), sp.I * x, sp.oo, x + sp.Symbol("x")])
def test_what_the_kernel_lacks_is_refused(expression):
    with pytest.raises(Untranslatable):
        to_term(expression)


def test_what_sympy_lacks_is_refused():
    with pytest.raises(Untranslatable):
        to_sympy(forall(var("x"), var("x") <= 1))
