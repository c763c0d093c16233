"""Proposition 1, the bound by the information in single examples."""

from symbolic.kernel.terms import Term, conjunction, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, either, exp, sqrt, total
from symbolic.language.probability import LAWS, STANDARD, H, Q, Z, average, i, loss, marginal, n, p, risk, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, sigma, t
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.marginals import example_law
from symbolic.theorems.library.subgaussian import GAUSSIAN, decoupling_information
from symbolic.theorems.library.sums import sum_triangle
from symbolic.theorems.subset.examples import example
from symbolic.theorems.subset.setting import CONDITION_I, condition_ii, drawn_apart

ENTRIES = Theorems()
S, W, R = STANDARD.S, STANDARD.W, STANDARD.R
SPELLED = ("standard", "joint", "P_W", "R", "r")
"""With these unfolded, a mean in the standard setting is a plain sum."""
CONDITION_II = condition_ii(marginal(p, Q))
EITHER = (*LAWS, either(CONDITION_I, CONDITION_II))
GAP_AT_I = STANDARD.E(R - loss(W, S(i)))

BY_HYPOTHESIS = fn(w, fn(z, risk(p, loss, w) - loss(w, z)))
BY_CONSTANT = fn(w, fn(z, STANDARD.E(R) - loss(w, z)))
"""Two ways to centre the loss. Condition (i) needs the first, and (ii) the second."""
g = var("g", arrow(H, Z, REAL))


def moment(centred: Term) -> Term:
    """The moment generating function at `t`, for an example that is independent of W."""
    return STANDARD.E(E(p, fn(z, exp(t * centred(W, z)))))


def _tilted(weight: Term, quantity: Term, rate: Term) -> Term:
    outcome = var("v", weight.type.parts[0])
    return E(weight, fn(outcome, exp(rate * (quantity(outcome) - E(weight, quantity)))))


def _gaussian(rate: Term) -> Term:
    return exp(rate**2 * sigma**2 / 2)


@ENTRIES.state(
    "subset/prop-1-i/moment",
    "before (24)",
    "under (i), gen_i is sigma-subgaussian under the product law",
    moment(BY_HYPOTHESIS) <= GAUSSIAN,
    [*LAWS, CONDITION_I],
    of="subset/prop-1-i",
)
def moment_i(P: Argument) -> None:
    condition = P.given(CONDITION_I, "w")
    bound = P.show(
        forall(x := var("x"), _tilted(p, loss(w), x) <= _gaussian(x)), by=condition(w=w), unfold="subgaussian"
    )
    each = (
        P.calc(E(p, fn(z, exp(t * BY_HYPOTHESIS(w, z)))))
        .eq(_tilted(p, loss(w), -t), unfold=risk)
        .le(_gaussian(-t), by=bound)
        .eq(GAUSSIAN)
    )
    P.show(P.claim.conclusion, by=each)


@ENTRIES.state(
    "subset/prop-1-ii/step/repaired",
    "before (24), repaired",
    "under (ii), the loss less one constant is sigma-subgaussian under the product law",
    moment(BY_CONSTANT) <= GAUSSIAN,
    [*LAWS, CONDITION_II],
    note="The constant is the mean population risk. Under the joint law this difference has the mean of gen_i.",
)
def moment_ii(P: Argument) -> None:
    space, hypothesis, independent = drawn_apart(marginal(p, Q), p)
    weight, quantity, x = space.weight, space.function(loss(hypothesis, independent)), var("x")
    bound = P.show(
        forall(x, _tilted(weight, quantity, x) <= _gaussian(x)), by=P.given(CONDITION_II), unfold="subgaussian"
    )
    P.calc(moment(BY_CONSTANT)).eq(_tilted(weight, quantity, -t), unfold=SPELLED).le(_gaussian(-t), by=bound).eq(
        GAUSSIAN
    )


_ROOT = sqrt(2 * sigma**2 * STANDARD.I(W, S(i)))


@ENTRIES.state(
    "subset/eq-24/centred",
    "(24), for any centring",
    "a function of W and one example that is subgaussian under the product law has a small mean",
    absolute(STANDARD.E(g(W, S(i)))) <= _ROOT,
    [*LAWS, forall(t, moment(g) <= GAUSSIAN)],
)
def one_example(P: Argument) -> None:
    v = var("v", STANDARD.outcome.type)
    apart = STANDARD.E(E(STANDARD.weight, fn(v, exp(t * g(W, STANDARD.function(S(i))(v))))))
    P.calc(apart).eq(moment(g), by=example_law).le(GAUSSIAN)
    P.apply(decoupling_information(mu=STANDARD.weight, X=W, Y=S(i), F=g, sigma=sigma))


_AT_ONE = absolute(GAP_AT_I) <= _ROOT


@ENTRIES.state(
    "subset/eq-24",
    "(24)",
    "under (i) or (ii), the gap at one example is at most sqrt(2 sigma^2 I(W; Z_i))",
    _AT_ONE,
    EITHER,
    example=example(_AT_ONE),
    of="subset/prop-1",
    note="Under (ii), this proof centres the loss by one constant, where the printed one centres it for each w.",
)
def eq_24(P: Argument) -> None:
    cases = []
    for condition, centred, bounded in ((CONDITION_I, BY_HYPOTHESIS, moment_i), (CONDITION_II, BY_CONSTANT, moment_ii)):
        with P.assuming(condition):
            P.show(moment(centred) <= GAUSSIAN, by=bounded)
            cases.append(P.show(_AT_ONE, by=P.apply(one_example(p=p, Q=Q, g=centred, i=i, sigma=sigma))))
    P.show(_AT_ONE, by=cases, cases=[CONDITION_I])


@ENTRIES.state(
    "subset/eq-25/average",
    "(25), first line",
    "the expected gap is the average of the gaps at single examples",
    eq(STANDARD.E(STANDARD.gap), average(i, GAP_AT_I)),
)
def gap_by_examples(P: Argument) -> None:
    P.show(P.claim.conclusion, unfold="r")


_GAP, _MEAN_SIZE = absolute(STANDARD.E(STANDARD.gap)), average(i, absolute(GAP_AT_I))
_BOUND = _GAP <= average(i, _ROOT)


@ENTRIES.state(
    "subset/eq-25",
    "(25)",
    "the gap is the average of the gaps at single examples, and each of those is bounded",
    conjunction([eq(_GAP, absolute(total(i, GAP_AT_I)) / n), _GAP <= _MEAN_SIZE, _MEAN_SIZE <= _BOUND.args[1]]),
    EITHER,
    example=example(_BOUND),
    of="subset/prop-1",
)
def eq_25(P: Argument) -> None:
    first = P.calc(_GAP).eq(absolute(average(i, GAP_AT_I)), by=gap_by_examples).eq(absolute(total(i, GAP_AT_I)) / n)
    second = P.calc(_GAP).eq(first.last, by=first).le(_MEAN_SIZE, by=sum_triangle)
    third = P.show(_MEAN_SIZE <= _BOUND.args[1], by=eq_24)
    P.show(P.claim.conclusion, by=[first, second, third])


_NOTE = "The loss may be negative. The absolute continuity that the paper asks for always holds on finite sets."


@ENTRIES.state(
    "subset/prop-1",
    "Proposition 1",
    "under (i) or (ii), the gap is at most the average of sqrt(2 sigma^2 I(W; Z_i))",
    _BOUND,
    EITHER,
    example=example(_BOUND),
    note=_NOTE,
)
def prop_1(P: Argument) -> None:
    P.show(_BOUND, by=eq_25(p=p, Q=Q, loss=loss, sigma=sigma))


def _from_prop_1(P: Argument) -> None:
    P.apply(prop_1(p=p, Q=Q, loss=loss, sigma=sigma))


for _part, _condition in (("i", CONDITION_I), ("ii", CONDITION_II)):
    ENTRIES.state(
        f"subset/prop-1-{_part}",
        f"Proposition 1({_part})",
        f"the bound of Proposition 1 under condition ({_part})",
        _BOUND,
        [*LAWS, _condition],
        example=example(_BOUND),
        note=_NOTE,
    )(_from_prop_1)
