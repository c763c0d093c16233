from collections import Counter
from fractions import Fraction

import pytest
import sympy as sp

from symbolic.theorems.derivations import construction as c
from symbolic.theorems.derivations import enumeration, partition
from symbolic.theorems.precision import exact

QUARTER = Fraction(1, 4)


@pytest.mark.parametrize(("n", "k"), [(1, 3), (2, 4), (3, 3), (4, 2), (5, 1)])
def test_support_sizes(n, k):
    every = list(enumeration.partitions(tuple(range(n * k)), n))
    point = {c.n: n, c.k: k}
    assert len(set(every)) == exact(partition.support_marginal(), point)
    assert sum(tuple(range(n)) in w for w in every) == exact(partition.support_given_sample(), point)


@pytest.mark.parametrize(("n", "d"), [(1, 1), (1, 2), (2, 2), (2, 3), (4, 3)])
def test_risks(n, d):
    law = enumeration.risks_law(n, d)
    for form, quantity in [
        (c.population_risk, lambda R, r: R),
        (c.empirical_risk, lambda R, r: r),
        (c.gap_abs, lambda R, r: abs(R - r)),
        (c.gap_squared, lambda R, r: (R - r) ** 2),
        (c.one_sided, lambda R, r: R - r >= QUARTER),
        (c.two_sided, lambda R, r: abs(R - r) >= QUARTER),
    ]:
        assert exact(form(), {c.n: n, c.k: 2**d // n}) == sum(p * quantity(*risks) for risks, p in law.items())


@pytest.mark.parametrize(("n", "d"), [(1, 2), (2, 3)])
def test_quarter_loss(n, d):
    law = enumeration.risks_law(n, d, enumeration.quarter_loss)
    expected = sum(p for (R, r), p in law.items() if R - r >= QUARTER)
    assert exact(c.one_sided_quarter_loss(), {c.n: n, c.k: 2**d // n}) == expected


def test_information():
    law = enumeration.joint_law(2, 3)
    marginal = Counter()
    for (_, w), p in law.items():
        marginal[w] += p
    information = sp.Add(*(p * sp.log(p * 8**2 / marginal[w]) for (_, w), p in law.items()))
    assert information == exact(c.mutual_information(), {c.n: 2, c.k: 4})
    assert sum(p for (s, _), p in law.items() if s[0] == s[1]) == exact(c.rho(), {c.n: 2, c.k: 4})
