"""Proposition 1, the bound by the information in single examples."""

from symbolic.kernel.terms import Term, eq, fn, forall, var
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, exp, sqrt, total
from symbolic.language.probability import STANDARD, H, Q, Z, average, i, loss, marginal, n, p, risk, w, z
from symbolic.provers.moves.written import settle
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
    of="subset/prop-1-i",
)
def moment_i(P: Argument) -> None:
    """
    for all real sigma, t
    given setting standard with any loss
    given forall w in H: subgaussian(p, loss[w], sigma)
    E(E(exp(t*(R - loss(W, z))), z ~ p)) <= exp(t^2*sigma^2/2)
    """
    settle(P, P.claim.conclusion)


@ENTRIES.state(
    "subset/prop-1-ii/step/repaired",
    "before (24), repaired",
    "under (ii), the loss less one constant is sigma-subgaussian under the product law",
    note="The constant is the mean population risk. Under the joint law this difference has the mean of gen_i.",
)
def moment_ii(P: Argument) -> None:
    """
    for all real sigma, t
    given setting standard with any loss
    given subgaussian(joint(P_W, (w in H -> p)), ((w, z) in (H * Z) -> loss(w, z)), sigma)
    E(E(exp(t*(E(R) - loss(W, z))), z ~ p)) <= exp(t^2*sigma^2/2)
    """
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
)
def one_example(P: Argument) -> None:
    """
    for all table g in H -> Z -> Real; real sigma; element i in N
    given setting standard with any loss
    given forall t in Real: E(E(exp(t*g[W, z]), z ~ p)) <= exp(t^2*sigma^2/2)
    abs(E(g[W, Z[i]])) <= sqrt(2*sigma^2*I(W; Z[i]))
    """
    v = var("v", STANDARD.outcome.type)
    apart = STANDARD.E(E(STANDARD.weight, fn(v, exp(t * g(W, STANDARD.function(S(i))(v))))))
    P.calc(apart).eq(moment(g), by=example_law).le(GAUSSIAN)
    P.apply(decoupling_information(mu=STANDARD.weight, X=W, Y=S(i), F=g, sigma=sigma))


_AT_ONE = absolute(GAP_AT_I) <= _ROOT


@ENTRIES.state(
    "subset/eq-24",
    "(24)",
    "under (i) or (ii), the gap at one example is at most sqrt(2 sigma^2 I(W; Z_i))",
    example=example(_AT_ONE),
    of="subset/prop-1",
    note="Under (ii), this proof centres the loss by one constant, where the printed one centres it for each w.",
)
def eq_24(P: Argument) -> None:
    """
    for all real sigma; element i in N
    given setting standard with any loss
    given (forall w in H: subgaussian(p, loss[w], sigma))
        or subgaussian(joint(P_W, (w in H -> p)), ((w, z) in (H * Z) -> loss(w, z)), sigma)
    abs(E(R - loss(W, Z[i]))) <= sqrt(2*sigma^2*I(W; Z[i]))
    """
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
    example=example(_BOUND),
    of="subset/prop-1",
)
def eq_25(P: Argument) -> None:
    """
    for all real sigma
    given setting standard with any loss
    given (forall w in H: subgaussian(p, loss[w], sigma))
        or subgaussian(joint(P_W, (w in H -> p)), ((w, z) in (H * Z) -> loss(w, z)), sigma)
    abs(E(R - r_S)) = abs(sum(E(R - loss(W, Z[i])), i, 1, n))/n and abs(E(R - r_S)) <= sum(abs(E(R - loss(W, Z[i]))), i,
        1, n)/n and sum(abs(E(R - loss(W, Z[i]))), i, 1, n)/n <= sum(sqrt(2*sigma^2*I(W; Z[i])), i, 1, n)/n
    """
    first = P.calc(_GAP).eq(absolute(average(i, GAP_AT_I)), by=gap_by_examples).eq(absolute(total(i, GAP_AT_I)) / n)
    second = P.calc(_GAP).eq(first.last, by=first).le(_MEAN_SIZE, by=sum_triangle)
    third = P.show(_MEAN_SIZE <= _BOUND.args[1], by=eq_24)
    P.show(P.claim.conclusion, by=[first, second, third])


_NOTE = "The loss may be negative. The absolute continuity that the paper asks for always holds on finite sets."


@ENTRIES.state(
    "subset/prop-1",
    "Proposition 1",
    "under (i) or (ii), the gap is at most the average of sqrt(2 sigma^2 I(W; Z_i))",
    example=example(_BOUND),
    note=_NOTE,
)
def prop_1(P: Argument) -> None:
    """
    for all real sigma
    given setting standard with any loss
    given (forall w in H: subgaussian(p, loss[w], sigma))
        or subgaussian(joint(P_W, (w in H -> p)), ((w, z) in (H * Z) -> loss(w, z)), sigma)
    abs(E(R - r_S)) <= sum(sqrt(2*sigma^2*I(W; Z[i])), i, 1, n)/n
    """
    P.show(_BOUND, by=eq_25(p=p, Q=Q, loss=loss, sigma=sigma))


@ENTRIES.state(
    "subset/prop-1-i",
    "Proposition 1(i)",
    "the bound of Proposition 1 under condition (i)",
    example=example(_BOUND),
    note=_NOTE,
)
def prop_1_i(P: Argument) -> None:
    """
    for all real sigma
    given setting standard with any loss
    given forall w in H: subgaussian(p, loss[w], sigma)
    abs(E(R - r_S)) <= sum(sqrt(2*sigma^2*I(W; Z[i])), i, 1, n)/n
    """
    P.apply(prop_1(p=p, Q=Q, loss=loss, sigma=sigma))


@ENTRIES.state(
    "subset/prop-1-ii",
    "Proposition 1(ii)",
    "the bound of Proposition 1 under condition (ii)",
    example=example(_BOUND),
    note=_NOTE,
)
def prop_1_ii(P: Argument) -> None:
    """
    for all real sigma
    given setting standard with any loss
    given subgaussian(joint(P_W, (w in H -> p)), ((w, z) in (H * Z) -> loss(w, z)), sigma)
    abs(E(R - r_S)) <= sum(sqrt(2*sigma^2*I(W; Z[i])), i, 1, n)/n
    """
    P.apply(prop_1(p=p, Q=Q, loss=loss, sigma=sigma))
