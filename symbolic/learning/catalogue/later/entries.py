"""The catalogue's entries from the wider literature. One with no formula has its definition in its conditions."""

from symbolic.learning.catalogue.later import dependence, marginals, plans, scalar_maps, sources
from symbolic.learning.catalogue.quantity import Quantity

_ABS = "abs(gap)"
_A = marginals.PAIR_INFORMATION
_RISK = "r is E(r_S) for the loss rescaled to [0, 1]"
_LAWS = "P is the law of (W, Z[i]) and Q the product of its marginals"
_KL = "L*(x - r) for the greatest x <= 1 with kl(r, (r + x)/2) <="
_FRESH = "T[i,1-J[i]]"
_RATIO = f"Pr(Z[i] = {_FRESH} | W, {_FRESH})/Pr(Z[i] = {_FRESH} | {_FRESH})"
"""P/Q at W and the unused example of a pair, whose joint law is Q."""
_C = marginals.SINGLE_INFORMATION
_GIVEN = marginals.PAIR_INFORMATION_GIVEN_SUPERSAMPLE
_LINEAR = "L times the infimum of (y - 1)*r + {}/x over x, y > 0 with x*(1 - y) + (e^x - 1 - x)*(1 + y^2) <= 0"
_NO_LOSS = "only if the empirical risk is always at the low end of the range"
_DROPPED = "the source conditions on the supersample, as {}/conditional does; this form does not, and is never larger"
_AS_CODE = "the source's code takes the information given the supersample; this form does not"

INTERPOLATING, INTERPOLATING_GIVEN = "ecmi-interpolating", "ecmi-interpolating/conditional"
ON_UNIT_RANGE = {
    "single-loss-fast": f"4*{_C} + 4*sqrt({_C}*E(r_S))",
}
"""For a loss in [0, 1], the entries that need the low end of the range, which the syntax has no name for."""
BEYOND_FORMULAS = {
    "wasserstein": "is the value of a linear program",
    "maximal-leakage": "takes a supremum over the training sets",
    "leave-one-out": "needs n + 1 examples and the position left out, which are not among a claim's random variables",
    "gibbs-exact": "needs the inverse temperature of a Gibbs learner, and a claim is about every learner",
    "ecmi-binary-kl": "takes a supremum, to invert the binary divergence",
    "ecmi-binary-kl/conditional": "takes a supremum, to invert the binary divergence",
    "ecmi-linear": "takes an infimum over two parameters",
    "ecmi-linear/conditional": "takes an infimum over two parameters",
}
"""Why each of the other entries has no formula."""

ENTRIES = (
    Quantity(
        "total-variation",
        f"L*avg(E(abs({_RATIO} - 1))/2, i)",
        "total variation, one example at a time",
        sources.WASSERSTEIN,
        _ABS,
        f"L times the mean over i of the total variation between P and Q; {_LAWS}",
        compute=plans.of_examples(dependence.total_variation),
    ),
    Quantity(
        "wasserstein",
        None,
        "transport cost, one example at a time",
        sources.WASSERSTEIN,
        _ABS,
        "the mean over i and Z[i] of the Wasserstein distance between the laws of W with and without Z[i] given; "
        "two hypotheses are as far apart as the greatest difference of their losses, a cost chosen here to make the "
        "Lipschitz constant 1",
        compute=plans.wasserstein,
    ),
    Quantity("lautum", f"L*{marginals.LAUTUM}", "reversed divergence, one example at a time", sources.LAUTUM, _ABS),
    Quantity(
        "jensen-shannon",
        f"L*avg(sqrt(E((1 + {_RATIO})*kl(1/(1 + {_RATIO}), 1/2))), i)",
        "Jensen-Shannon divergence, one example at a time",
        sources.JENSEN_SHANNON,
        _ABS,
        f"L times the mean over i of sqrt(KL(P, M) + KL(Q, M)), with M = (P + Q)/2; {_LAWS}",
        compute=plans.of_examples(dependence.jensen_shannon),
    ),
    Quantity(
        "chi-squared",
        f"avg(sqrt(E((loss(W, {_FRESH}) - R)^2)*E(({_RATIO} - 1)^2)), i)",
        "chi-squared divergence, one example at a time",
        sources.CHI_SQUARED,
        _ABS,
        f"the mean over i of sqrt(v chi^2(P, Q)), with v the mean over W of the variance of its loss; {_LAWS}",
        compute=plans.of_examples(dependence.chi_squared),
    ),
    Quantity(
        "maximal-leakage",
        None,
        "the leakage from the whole sample",
        sources.MAXIMAL_LEAKAGE,
        _ABS,
        "L*sqrt(log(x)/(2*n)), where x sums each hypothesis's greatest probability over the training sets",
        compute=plans.maximal_leakage,
    ),
    Quantity(
        "leave-one-out",
        None,
        "which of n + 1 examples was left out",
        sources.LEAVE_ONE_OUT,
        _ABS,
        "L*(n + 1)/n*sqrt(x/2), where x is the information in W about the position left out, given all n + 1 examples",
        compute=plans.leave_one_out,
    ),
    Quantity(
        "gibbs-exact",
        None,
        "symmetrised information; equals the gap",
        sources.GIBBS,
        "gap",
        f"(I(W; S) + {marginals.LAUTUM_INFORMATION})/beta; only for gibbs with beta != 0",
        skip=plans.not_gibbs,
        compute=plans.gibbs_exact,
    ),
    Quantity(
        "ecmi-binary-kl",
        None,
        "one bit and its losses, through the binary divergence; not given the supersample",
        sources.EVALUATED,
        "gap",
        f"{_KL} {_A}; {_RISK}; {_DROPPED.format('ecmi-binary-kl')}",
        compute=plans.of_risk_and(_A, scalar_maps.binary_kl_gap),
    ),
    Quantity(
        "ecmi-binary-kl/conditional",
        None,
        "one bit and its losses, through the binary divergence, given the supersample",
        sources.EVALUATED,
        "gap",
        f"{_KL} {_GIVEN}; {_RISK}",
        compute=plans.of_risk_and(_GIVEN, scalar_maps.binary_kl_gap),
    ),
    Quantity(
        "ecmi-linear",
        None,
        "one bit and its losses, linear in the risk; not given the supersample",
        sources.EVALUATED,
        "gap",
        f"{_LINEAR.format(_A)}; {_RISK}; {_DROPPED.format('ecmi-linear')}",
        compute=plans.of_risk_and(_A, scalar_maps.linear_gap),
    ),
    Quantity(
        "ecmi-linear/conditional",
        None,
        "one bit and its losses, linear in the risk, given the supersample",
        sources.EVALUATED,
        "gap",
        f"{_LINEAR.format(_GIVEN)}; {_RISK}",
        compute=plans.of_risk_and(_GIVEN, scalar_maps.linear_gap),
    ),
    Quantity(
        INTERPOLATING,
        f"L*{_A}/log(2)",
        "one bit and its losses, with no training loss; not given the supersample",
        sources.EVALUATED,
        "gap",
        f"{_NO_LOSS}; {_DROPPED.format(INTERPOLATING)}",
        skip=plans.not_interpolating,
        compute=plans.interpolating,
    ),
    Quantity(
        INTERPOLATING_GIVEN,
        f"L*{_GIVEN}/log(2)",
        "one bit and its losses, with no training loss, given the supersample",
        sources.EVALUATED,
        "gap",
        _NO_LOSS,
        skip=plans.not_interpolating,
        compute=plans.interpolating_given_supersample,
    ),
    Quantity(
        "loss-difference",
        f"L*{marginals.LOSS_DIFFERENCE}",
        "one bit and its loss difference",
        sources.LOSSES,
        _ABS,
        _AS_CODE,
    ),
    Quantity("single-loss", f"2*L*{marginals.SINGLE_LOSS}", "one bit and one loss", sources.LOSSES, _ABS, _AS_CODE),
    Quantity(
        "single-loss-fast",
        None,
        "one bit and one loss, at a fast rate",
        sources.LOSSES,
        "gap",
        f"L*(4*C + 4*sqrt(C*r)), with C = {marginals.SINGLE_INFORMATION}; {_RISK}; {_AS_CODE}",
        compute=plans.of_risk_and(marginals.SINGLE_INFORMATION, lambda r, c: 4 * c + 4 * (c * r).sqrt()),
    ),
    Quantity(
        "loss-difference-fast",
        f"L*{marginals.LOSS_DIFFERENCE_FAST}",
        "one bit and its loss difference, at a fast rate",
        sources.F_INFORMATION,
        _ABS,
        _AS_CODE,
    ),
    Quantity(
        "hellinger",
        f"L*{marginals.HELLINGER}",
        "one bit and its loss difference, in Hellinger distance",
        sources.HELLINGER,
        _ABS,
        _AS_CODE,
    ),
)
