import random

import pytest
import sympy as sp

import symbolic
from symbolic.language.reading import read_claim
from symbolic.numerics.sympy_bridge import to_sympy
from symbolic.settling.from_sympy import as_text

x, y, k = sp.symbols("x y k")
n = sp.Symbol("n", integer=True, nonnegative=True)


@pytest.mark.parametrize(
    ("assumptions", "given", "integers"),
    [
        ({}, [], []),
        ({"real": True}, [], []),
        ({"positive": True}, ["a > 0"], []),
        ({"real": True, "positive": False}, ["a <= 0"], []),
        ({"nonzero": True}, ["a != 0"], []),
        ({"integer": True, "negative": True}, ["a < 0"], ["a"]),
        ({"integer": True, "nonnegative": True}, ["a >= 0"], ["a"]),
    ],
)
def test_assumptions_become_givens_and_integers(assumptions, given, integers):
    assert as_text(sp.Symbol("a", **assumptions) <= x, (), ()) == ("a <= x", given, integers)


@pytest.mark.parametrize(
    ("claim", "message"),
    [
        (x >= 0.1, "claim: the float 0.1.* is not exact"),
        (x**2.0 >= 0, "not exact"),
        (sp.Symbol("a", positive=True) > 0, "already decided this relation to be True"),
        (x == y, "already decided this relation to be False"),
        (x + 1, "one SymPy relation"),
        ((x > 0) | (y > 0), "one SymPy relation"),
        (sp.sin(x) <= 1, r"exactly sin\(x\)"),
        (sp.Function("exp")(x) > 0, r"exactly exp\(x\)"),
        (x < sp.oo, "exactly oo"),
        (sp.Eq(x, sp.I), "exactly I"),
        (sp.IndexedBase("a")[k] > 0, "Indexed"),
        *((sp.Symbol(name) > x, "rename the symbol") for name in ("e", "pi", "x+1", "a b", "2", "", "log", "(a)")),
        (sp.Symbol("x", positive=True) > x, "two different symbols"),
        (sp.Symbol("σ") > sp.Symbol("sigma"), "two different symbols"),
        *(
            (sp.Eq(sp.Symbol("a", **{key: True}), x), "an assumption that a claim cannot state")
            for key in ("even", "prime", "rational", "irrational", "complex", "imaginary", "extended_positive")
        ),
        (sp.Sum(k, (k, 1, sp.Symbol("m", integer=True))) >= x, "may run backwards"),
        (sp.Sum(y, (y, 3, k), (k, 0, n)) >= x, "outer index"),
    ],
)
def test_what_cannot_be_read_exactly_is_refused(claim, message):
    with pytest.raises(ValueError, match=message):
        symbolic.prove(claim)


def test_a_decided_given_is_refused_with_its_place():
    with pytest.raises(ValueError, match=r"given 2: .*already decided"):
        symbolic.prove("x > 0", ["x > 1", n >= 0])


@pytest.mark.parametrize(
    ("claim", "given", "verdict"),
    [
        (sp.log(1 + x) <= x, x > -1, "proved"),
        (x * y < 1, [(x > 0) & (x < 1), "0 < y < 1"], "proved"),
        (n**2 >= n, (), "proved"),
        (x**2 >= x, (), "refuted"),
        (sp.Eq(sp.Sum(k, (k, 1, n)), n * (n + 1) / 2), (), "proved"),
        (sp.Eq(x * sp.UnevaluatedExpr(1 / x), 1, evaluate=False), (), "undefined"),
        (sp.Symbol(r"\sigma_t") ** 3 > 0, "σₜ > 0", "proved"),
    ],
)
def test_verdicts(claim, given, verdict):
    assert symbolic.prove(claim, given, timeout=60).verdict == verdict


def test_an_index_is_no_variable_and_a_variable_exponent_keeps_its_sign():
    index = sp.Symbol("j", positive=True)
    assert as_text(sp.Sum(index, (index, 1, 3)) >= x**-y, (), [y]) == ("sum(j, j, 1, 3) >= x^(-y)", [], ["y"])


def expression(rng, depth, evaluate):
    if depth == 0:
        return rng.choice([x, y, sp.pi, sp.E, sp.Rational(rng.choice([-3, -1, 1, 2]), rng.randint(1, 3))])
    a, b = (expression(rng, rng.randrange(depth), evaluate) for _ in range(2))
    power = sp.Rational(rng.choice([-2, -1, 1, 3]), rng.randint(1, 2))
    node, *args = rng.choice(
        [(sp.Add, a, b), (sp.Mul, a, b), (sp.Mul, -1, a, b), (sp.Pow, a, power), (sp.Pow, x, b), (sp.tanh, a)]
    )
    return node(*args, evaluate=evaluate)


def test_the_text_has_the_value_of_the_expression():
    rng, compared = random.Random(0), 0
    point = {x: sp.Float(1.3), y: sp.Float(0.7)}
    for trial in range(150):
        source = expression(rng, 3, evaluate=trial % 2 == 0)
        if source.has(sp.I, sp.zoo, sp.nan, sp.tan):
            continue
        claim = read_claim(as_text(sp.Eq(source, k, evaluate=False), (), ())[0])
        back = to_sympy(claim.conclusion.args[0], [x, y])
        assert complex(back.xreplace(point)) == pytest.approx(complex(source.xreplace(point))), source
        compared += 1
    assert compared > 120


@pytest.mark.parametrize("name", ["ab", "lna", "ab'", "a_1b", "ea"])
def test_a_symbol_is_one_variable_whatever_it_spells(name):
    names = ["a", "b", "b'", "a_1", "h", name]
    claim = read_claim(*as_text(sp.Add(*map(sp.Symbol, names)) >= 0, [], []))
    assert (sorted(variable.data for variable in claim.variables), claim.given) == (sorted(names), ())


def test_a_symbol_in_a_sum_is_one_variable():
    claim = read_claim(*as_text(sp.Sum(sp.Symbol("ai") + sp.pi, (sp.Symbol("i"), 1, n)) >= 0, [], []))
    assert sorted(variable.data for variable in claim.variables) == ["ai", "n"]
