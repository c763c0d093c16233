"""The tables of real operators, against the kernel's meaning of each."""

import numpy as np
import pytest
from flint import arb, fmpq

from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import SIGNATURES, make, num
from symbolic.kernel.types import REAL
from symbolic.learning.engines.arithmetic import Arithmetic
from symbolic.learning.values import Value, working_precision
from symbolic.numerics import arrays, balls
from symbolic.numerics.numeric import Point
from symbolic.refuters.problems import rounded

REAL_OPERATORS = [op for op, (takes, gives) in SIGNATURES.items() if {*takes, gives} == {REAL}]


@pytest.mark.parametrize("op", REAL_OPERATORS)
def test_every_evaluator_has_the_operator(op):
    at = [fmpq(5), fmpq(2)] if op in ("factorial", "binomial") else [fmpq(3, 10), fmpq(3, 5)]
    at = at[: len(SIGNATURES[op][0])]
    term, floats = expand(make(op, *map(num, at))), [np.float64(x) for x in at]
    expected = pytest.approx(float(Enclosure(precision=80).of(term).lo[1]), rel=1e-12)
    assert float(Point({}).of(term)) == expected
    assert arrays.FUNCTIONS[op](*floats) == expected
    assert rounded.OPERATORS[op](*map(rounded.rounded, floats)).value == expected
    with working_precision():
        assert float(Arithmetic().apply(op, *map(Value.of, at))) == expected
        assert op not in balls.OPERATORS or float(balls.OPERATORS[op](*map(arb, at))) == expected
