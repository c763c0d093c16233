"""Proposition 7: the scalar steps from the two components (35) and (36) to the summand (38), and its limit."""

from functools import partial

from symbolic.kernel.terms import Term, conjunction, eq, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, between, both, exp, log, reals
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.scalar_steps import regardless, step
from symbolic.theorems.subset import one_step
from symbolic.theorems.subset.one_step import GIVEN, NOTATION, X_AND_R, K, U, eta, g0, g1, g_rest, mean, p, sigma, theta

ENTRIES = Entries()

x, r = reals("x r")
_RANGES = (between(0, p, 1), x >= 0)
_NOT_THE_LEMMA = "The inequality (37) itself is subset/eq-37."


@ENTRIES.add(
    "subset/eq-35-36/means",
    "(35), (36)",
    "the components' means are the update at U = 0 and at U = 1, and (32) interpolates them",
    of="subset/prop-7",
    note=NOTATION,
)
def means() -> Built:
    forms = {"mu0": gaussian.mean_0(), "mu1": gaussian.mean_1()}
    mu0, mu1 = (theta - eta / K * ((K - 1) * g_rest + gradient) for gradient in (g0, g1))
    parts = [eq(mu0, to_term(forms["mu0"])), eq(mu1, to_term(forms["mu1"])), eq(mean(U), (1 - U) * mu0 + U * mu1)]
    values = one_step.witness(theta, eta, K, g0, g1, g_rest, U)
    return step(conjunction(parts), [K >= 1], values, evidence=one_step.derivations(forms))


@ENTRIES.add(
    "subset/eq-37/exponents",
    "(37), exponents",
    "the squared distances to the components, over 2 sigma^2, are U^2 x and (1 - U)^2 x",
    of="subset/eq-37",
    note=f"{NOTATION} {_NOT_THE_LEMMA}",
)
def exponents() -> Built:
    forms = {"x": gaussian.separation()}
    first, second = (to_term(gaussian.gaussian_kl(), {gaussian.mu: mean(U), gaussian.nu: mean(u)}) for u in (0, 1))
    separation = one_step.translated(forms["x"])
    conclusion = both(eq(first, U**2 * separation), eq(second, (1 - U) ** 2 * separation))
    values = one_step.witness(theta, eta, sigma, K, g0, g1, g_rest, U)
    return step(conclusion, GIVEN, values, evidence=one_step.derivations(forms))


def _at_bit(bit: int, printed: Term) -> Built:
    form = gaussian.mixture_bound()
    records = one_step.derivations({"bound": form.subs(gaussian.U, bit)})
    return step(eq(to_term(form), printed), [eq(U, bit), *_RANGES], {U: bit, p: num(1) / 4, x: 1}, evidence=records)


for _bit, _printed in enumerate((-log(1 - p + p * exp(-x)), -log((1 - p) * exp(-x) + p))):
    ENTRIES.add(
        f"subset/eq-37/u={_bit}",
        "after (37)",
        f"the right side of (37) at U = {_bit}",
        of="subset/eq-37",
        note=f"{X_AND_R} {_NOT_THE_LEMMA}",
    )(partial(_at_bit, _bit, _printed))


@ENTRIES.add(
    "subset/eq-38",
    "(38)",
    "for a bit U, the right side of (37) is (38), which depends on U and p only through |U - p|",
    of="subset/prop-7",
    note=f"{X_AND_R} {_NOT_THE_LEMMA}",
)
def compact() -> Built:
    forms = {"bound": gaussian.mixture_bound(), "compact": gaussian.mixture_bound_compact()}
    printed = -log(absolute(U - p) * exp(-x) + absolute(1 - U - p))
    conclusion = both(eq(to_term(forms["bound"]), printed), eq(printed, to_term(forms["compact"])))
    values = {U: num(1), p: num(1) / 4, x: num(1)}
    return step(conclusion, [eq(U * (1 - U), 0), *_RANGES], values, evidence=one_step.derivations(forms))


@ENTRIES.add(
    "subset/large-x-limit",
    "after Proposition 7",
    "the summand of (16) is below -log(1 - r), by at most r exp(-x) / (1 - r)",
    of="subset/prop-7",
    note=f"{X_AND_R} So it tends to that value from below as x grows. For a bit U, 1 - r is the paper's |1 - pi - U|. "
    "The ends are left out: at r = 0 the summand is 0, and at r = 1 it is x.",
)
def large_x() -> Built:
    g, limit = to_term(gaussian.g()), -log(1 - r)

    def prover(context: Context, goal: Term) -> Theorem:
        inside = g.args[0].args[0]
        order = [solve(context, formula) for formula in (1 - r > 0, 1 - r < inside)]
        return solve(context.add(regardless(order, g < limit, inside, 1 - r)), goal)

    conclusion = both(g < limit, limit - g <= r * exp(-x) / (1 - r))
    records = one_step.derivations({"g": gaussian.g()})
    return step(conclusion, [x >= 0, r > 0, r < 1], {x: 1, r: num(1) / 2}, prover, records)
