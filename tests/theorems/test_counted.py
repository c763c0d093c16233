import pytest
import sympy as sp

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import num
from symbolic.kernel.verdicts import judge
from symbolic.language.functions import reals, series
from symbolic.theorems.counted import confirmed, evaluated
from symbolic.theorems.crosschecks.check import Disagreement

x, k = reals("x k")
FORMULAS = {x: series(k, k, 1, 4)}


def test_the_verdict_rests_on_the_named_formula():
    claim, proof = evaluated(FORMULAS, {x: num(10)}, [x < 11])
    assert judge(claim, proof) == "conditional" and list(claim.assumes) == ["x-formula"]


@pytest.mark.parametrize(("value", "comparisons"), [(9, []), (10, [x < 10])])
def test_a_wrong_value_or_comparison_is_rejected(value, comparisons):
    with pytest.raises(Rejected):
        evaluated(FORMULAS, {x: num(value)}, comparisons)


def test_enumeration_must_agree_exactly():
    n = sp.Symbol("n")
    assert len(confirmed({"f": sp.log(n)}, {n: 6}, {"f": sp.log(2) + sp.log(3)})) == 1
    with pytest.raises(Disagreement):
        confirmed({"f": sp.log(n)}, {n: 6}, {"f": sp.log(6) + sp.Rational(1, 10**80)})
