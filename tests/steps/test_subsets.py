from itertools import combinations
from math import prod
from statistics import mean

import pytest

from symbolic.kernel.claims import Instance
from symbolic.language.functions import choose
from symbolic.language.probability import i, numbers, over_subsets, u
from symbolic.provers.steps.notation import prod as product
from symbolic.theorems.library.subsets import complement, phi
from tests.theorems.sides import value_of

VALUES = (2, 3, 5, 7)


@pytest.mark.parametrize("members", range(5))
def test_the_mean_over_subsets_is_that_over_combinations(members):
    instance = Instance({phi: numbers(VALUES)}, {"N": len(VALUES)})
    for subset, size in ((u, members), (complement(u), len(VALUES) - members)):
        term = over_subsets(members, product(i, choose(subset(i), phi(i), 1)))
        assert value_of(term, instance) == pytest.approx(mean(map(prod, combinations(VALUES, size))))
