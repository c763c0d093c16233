"""The kernel rejects the printed steps of Propositions 1(ii) and 2(ii), and accepts their sound neighbours."""

import pytest

from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import at_types, law, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import eq, fn, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import exp, total
from symbolic.language.probability import LAWS, H, N, Q, Z, i, loss, marginal, p, s, w, z
from symbolic.provers.steps.argument import Unproved
from symbolic.provers.steps.notation import E, prod, t
from symbolic.provers.steps.statements import Statement, claim_of
from symbolic.theorems.library.subgaussian import GAUSSIAN
from symbolic.theorems.subset.individual import BY_CONSTANT, BY_HYPOTHESIS, CONDITION_II, SPELLED, moment, moment_ii
from symbolic.theorems.subset.setting import drawn_apart

APART, W, EXAMPLE = drawn_apart(marginal(p, Q), p)
BOUNDED_BY_II = APART.E(exp(-t * (loss(W, EXAMPLE) - APART.E(loss(W, EXAMPLE)))))


def test_only_the_loss_less_a_constant_has_the_moment_that_condition_ii_bounds():
    sound = eq(moment(BY_CONSTANT), BOUNDED_BY_II)
    assert algebra(sound, unfolding=SPELLED).conclusion is sound
    with pytest.raises(Rejected, match="differ"):
        algebra(eq(moment(BY_HYPOTHESIS), BOUNDED_BY_II), unfolding=SPELLED)


def test_the_repaired_step_does_not_prove_the_printed_one():
    def attempt(centred):
        claim = claim_of(moment(centred) <= GAUSSIAN, [*LAWS, CONDITION_II])
        return Statement("test/step", claim, lambda P: P.show(claim.conclusion, by=moment_ii)).build()

    assert attempt(BY_CONSTANT).proof.method == "derivation"
    with pytest.raises(Unproved):
        attempt(BY_HYPOTHESIS)


P_W, factor = var("P_W", arrow(H, REAL)), var("factor", arrow(H, Z, REAL))


def prod_sum(inner, table):
    return use(at_types(law("prod-sum"), {"A": N, "B": inner}), [table])


def test_the_examples_factor_at_a_fixed_hypothesis():
    sound = eq(total(s, prod(i, p(s(i)) * factor(w, s(i)))), prod(i, E(p, factor(w))))
    assert algebra(sound, prod_sum(Z, fn(i, fn(z, p(z) * factor(w, z))))).conclusion is sound


def test_the_mean_over_one_shared_hypothesis_does_not_enter_the_product():
    own, each = E(p, factor(w)), var("each", arrow(N, H))
    swapped, by_law = prod(i, E(P_W, fn(w, own))), prod_sum(H, fn(i, fn(w, P_W(w) * own)))
    sound = eq(total(each, prod(i, P_W(each(i)) * E(p, factor(each(i))))), swapped)
    assert algebra(sound, by_law).conclusion is sound
    for premise in (None, by_law):
        with pytest.raises(Rejected):
            algebra(eq(E(P_W, fn(w, prod(i, own))), swapped), premise)
