import pytest

from symbolic.language.reading import read_claim
from symbolic.settling.constants import variable_meant


@pytest.mark.parametrize(
    ("given", "name"),
    [(["x > e", "x < 2"], "e"), (["x + e = 1", "x > 0"], "e"), (["0 < x < 1", "x = pi*y", "y > 1"], "pi")],
)
def test_givens_that_a_variable_could_meet(given, name):
    assert f"`{name}_0`" in variable_meant(read_claim("x > 0", given))


@pytest.mark.parametrize("given", [["x > 1", "x < 0"], ["x > 1", "x < 0", "y < pi"], ["e^x < 0"]])
def test_givens_that_contradict_each_other_anyway(given):
    assert variable_meant(read_claim("x > 0", given)) is None
