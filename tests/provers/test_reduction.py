import pytest

from symbolic.language.reading import read_claim
from symbolic.provers.context import Context
from symbolic.provers.scalar import reduction
from symbolic.system.budget import Stuck, counted


def solve(claim, given):
    found = read_claim(claim, given, [])
    with counted(3):
        return found, reduction.solve(Context().assuming(*found.hypotheses), found.conclusion)


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("a <= L^2/m", ["L >= 0", "m > 0", "D >= 0", "a <= L*sqrt(D)", "y >= x + m*D/2", "x + a >= y + m*D/2"]),
        ("a < c", ["a < b", "2*b <= c + a"]),
        ("m > 1", ["L > 0", "m > 0", "forall x: m*(x - u)^2 <= L*abs(x - u)"]),
        ("sqrt(x) <= (1 + x)/2", ["x >= 0", "abs(y - x) <= 1", "abs(x - y) <= 1"]),
    ],
)
def test_what_follows_from_the_facts_still_does(claim, given):
    found, theorem = solve(claim, given)
    assert theorem.conclusion is found.conclusion and theorem.hypotheses <= {*found.hypotheses}


def test_two_weak_bounds_give_no_strict_one():
    with pytest.raises(Stuck):
        solve("a < c", ["a <= b", "b <= c"])
