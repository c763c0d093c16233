"""The divergence of one SGLD step from each of the paper's priors: (34) and (37)."""

from symbolic.kernel.meaning import unfolded
from symbolic.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
    Definition,
    Operand,
    Term,
    conjunction,
    eq,
    fn,
    implies,
    num,
    replace,
    var,
)
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, exp, indicator, log, reals, total
from symbolic.language.probability import SUBSET, N, s
from symbolic.language.probability import divergence as D
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.positive_tables import blend_positive, mixture, mixture_divergence, positive
from symbolic.theorems.library.supersample import PAIRS, selected
from symbolic.theorems.library.trajectories import PATH, STEP, h, same_past, t, x, y
from symbolic.theorems.subset.iterative import (
    DRAW,
    FLIPPED,
    J,
    S,
    U,
    for_all,
    function_of,
    pairs,
    quantity,
    s2,
    with_bit,
)
from symbolic.theorems.subset.setting import AUX, aux
from symbolic.theorems.subset.sgld import (
    BATCH_SIZE,
    IN_BATCH,
    ROUNDED,
    SCALES,
    THETA,
    UPDATE,
    VECTOR,
    V,
    batch_size,
    cited,
    d,
    eta,
    example,
    gaussian_kl,
    grad,
    mean,
    noisy,
    norm_squared,
    point,
    shift,
    sigma,
    squared_norm,
    within_gaussian_kl,
)

ENTRIES = Theorems()
estimate = var("estimate", arrow(N, PAIRS, SUBSET, AUX, STEP, PATH, REAL))
AT_STEP = (*DRAW, t, x)
PI, BIT = estimate(*AT_STEP), indicator(U(J))

_eta, _sigma, _size, _x, _bit, weight = reals("eta sigma K x U weight")
_g0, _g1 = var("g0", VECTOR), var("g1", VECTOR)
separation = Definition(
    "separation", (_eta, _sigma, _size, _g0, _g1), _eta**2 * norm_squared(_g0(d) - _g1(d)) / (2 * _sigma**2 * _size**2)
)
f = Definition("f", (_x, _bit, weight), _x * (_bit - weight) ** 2)
g = Definition("g", (_x, _bit, weight), -log(absolute(_bit - weight) * exp(-_x) + absolute(1 - weight - _bit)))
"""The summands of (14) and (16)."""


def separation_at(iterate: Term) -> Term:
    return separation(eta(t), sigma(t), BATCH_SIZE, *(grad(iterate, pairs(J, bit)) for bit in (FALSE, TRUE)))


X = separation_at(THETA)
F, G = f(X, BIT, PI), g(X, BIT, PI)

_ZETA = quantity(
    ENTRIES,
    "zeta",
    "The two-sample incoherence: the difference of the gradients on the two examples of pair J, before step t.",
    fn(d, grad(THETA, pairs(J, FALSE), d) - grad(THETA, pairs(J, TRUE), d)),
)
EXPONENT = eta(t) ** 2 * squared_norm(_ZETA) / (2 * sigma(t) ** 2 * batch_size**2)
"""`X`, as the paper prints it."""
F_PRINTED, G_PRINTED = (unfolded(summand(EXPONENT, BIT, PI)) for summand in (f, g))
quantity(ENTRIES, "f_Jt", "The summand of (14), from a Gaussian prior.", F_PRINTED)
quantity(ENTRIES, "g_Jt", "The summand of (16), from a mixture of two Gaussians.", G_PRINTED)


def centre(bit: Term, iterate: Term = THETA) -> Term:
    """(35) and (36)."""
    return mean(with_bit(bit), aux, t, iterate)


def blend(share: Operand, iterate: Term = THETA) -> Term:
    """(33)."""
    return mixture(share, centre(FALSE, iterate), centre(TRUE, iterate))


MEAN = mean(S, aux, t, THETA)
GAUSSIAN_PRIOR, MIXTURE_PRIOR = noisy(blend(PI)), mixture(PI, noisy(centre(FALSE)), noisy(centre(TRUE)))


def unaware(quantity: Term) -> tuple[Term, Term]:
    """At step t it reads neither U_J nor the path from t on."""
    return (
        for_all(AT_STEP, eq(fn(U, quantity)(FLIPPED), quantity)),
        for_all((*AT_STEP, y), implies(same_past(t), eq(quantity, fn(x, quantity)(y)))),
    )


IN_UNIT = for_all(AT_STEP, between(0, PI, 1))
ESTIMATE = (IN_UNIT, *unaware(PI))
ENTRIES.abbreviate(
    "bit_estimate",
    "The paper's pi, called estimate, lies in [0, 1], and reads neither the bit U[J] nor the iterates from step t on.",
    conjunction(ESTIMATE),
)
_bit_value = var("bit", TRUE.type)
_mean_if = ENTRIES.abbreviate(
    "mean_if",
    "(35) and (36): the mean of step t if the bit U[J] had this value.",
    centre(_bit_value),
    *AT_STEP,
    _bit_value,
    S_tilde=pairs,
    theta=x,
)
_MEANS = [replace(_mean_if, {_bit_value: bit}) for bit in (FALSE, TRUE)]
_BLEND = quantity(
    ENTRIES, "prior_mean", "(33): the two possible means of step t, weighted by the estimate.", mixture(PI, *_MEANS)
)
_OWN_MEAN = quantity(ENTRIES, "true_mean", "(32): the mean of step t on the sample that the bits select.", MEAN)
OWN_STEP, BLENDED_STEP = noisy(_OWN_MEAN), noisy(_BLEND)
ENTRIES.abbreviate(
    "prior_positive",
    "Each step of the prior (33) is a distribution that gives every rounded iterate a positive probability.",
    for_all(AT_STEP, positive(BLENDED_STEP)),
)
ENTRIES.abbreviate(
    "kl_from_prior",
    "Each step diverges from that of the prior (33) by at most what Gaussians with those means do.",
    for_all(AT_STEP, gaussian_kl(_OWN_MEAN, _BLEND)),
)
ENTRIES.abbreviate(
    "kl_between_samples",
    "The steps on two samples diverge by at most what Gaussians with their means do.",
    for_all((s, s2, aux, t, h), gaussian_kl(mean(s, aux, t, h), mean(s2, aux, t, h))),
)

_LEAN = total(d, point(THETA, d) * (grad(THETA, pairs(J, FALSE), d) - grad(THETA, pairs(J, TRUE), d)))
EXAMPLE, TWO_STEPS = (example({estimate: function_of(AT_STEP, (2 + _LEAN) / 4)}, length=k) for k in (1, 2))
_DISTANCE = norm_squared(mean(S, aux, t, h, d) - blend(weight, h)(d)) / (2 * sigma(t) ** 2)


@ENTRIES.state(
    "subset/eq-34/distance",
    "(34), in any dimension",
    "the squared distance between the means (32) and (33), over 2 sigma^2; it is 0 if J is not in the batch",
    eq(_DISTANCE, IN_BATCH * f(separation_at(h), BIT, weight)),
    [*SCALES, UPDATE],
    example=EXAMPLE,
    of="subset/eq-34",
)
def distance(P: Argument) -> None:
    zeta = grad(h, pairs(J, FALSE), d) - grad(h, pairs(J, TRUE), d)
    own = P.show(eq(grad(h, S(J), d), grad(h, pairs(J, FALSE), d) - BIT * zeta), unfold=selected, cases=[U(J)])
    moved = [cited(P, shift, s=S, z=pairs(J, bit)) for bit in (FALSE, TRUE)]
    apart = P.calc(mean(S, aux, t, h, d) - blend(weight, h)(d)).rewrite(*moved)
    apart.rewrite(own).eq(IN_BATCH * eta(t) / BATCH_SIZE * (BIT - weight) * zeta)
    P.calc(_DISTANCE).rewrite(apart).eq(P.claim.conclusion.args[1], unfold=[f, separation])


def distance_at(P: Argument, share: Operand) -> Lemma:
    return cited(P, distance, h=THETA, weight=share)


@ENTRIES.state(
    "subset/eq-34/rounded",
    "(34), for rounded iterates",
    "the divergence of a step from the Gaussian prior is at most f, and at most 0 if J is not in the batch",
    worked_as=D(noisy(MEAN), GAUSSIAN_PRIOR) <= IN_BATCH * F,
    example=EXAMPLE,
    of="subset/eq-34",
    note=ROUNDED,
)
def from_gaussian(P: Argument) -> None:
    """
    for all table sigma in T -> Real; table step in (Axis -> Real) -> Real -> H -> Real;
        table before in Aux -> T -> (T -> H) -> H;
        table estimate in N -> (N -> Bool -> Z) -> (N -> Bool) -> Aux -> T -> (T -> H) -> Real;
        table pairs in N -> Bool -> Z; table U in N -> Bool; element aux in Aux; element t in T;
        table x in T -> H; element J in N
    given setting gradient_step
    given forall y in T: 0 < sigma[y]
    given forall y in Aux: forall v in T: 0 < sum(ind(V[y, v, i]), i in N)
    assuming gaussian-kl: kl_from_prior
    D(step[true_mean(pairs, U, aux, t, x), sigma[t]], step[prior_mean(pairs, U, aux, t, x), sigma[t]])
        <= ind(V[aux, t, J])*(eta[t]^2*squared_norm(zeta(pairs, aux, t, x))/(2*sigma[t]^2*batch_size^2)
        *(ind(U[J]) - estimate[J, pairs, U, aux, t, x])^2)
    """
    within_gaussian_kl(P, MEAN, blend(PI)).eq(IN_BATCH * F, by=distance_at(P, PI))


@ENTRIES.state(
    "subset/eq-37",
    "(37), for rounded iterates",
    "the divergence of a step from the mixture prior is at most g, and at most 0 if J is not in the batch",
    worked_as=D(noisy(MEAN), MIXTURE_PRIOR) <= IN_BATCH * G,
    example=EXAMPLE,
    of="subset/prop-7",
    note=f"The right side is in the form (38). The lemma that the paper cites is proved here. {ROUNDED}",
)
def from_mixture(P: Argument) -> None:
    """
    for all table sigma in T -> Real;
        table estimate in N -> (N -> Bool -> Z) -> (N -> Bool) -> Aux -> T -> (T -> H) -> Real;
        table step in (Axis -> Real) -> Real -> H -> Real; table before in Aux -> T -> (T -> H) -> H;
        table pairs in N -> Bool -> Z; table U in N -> Bool; element aux in Aux; element t in T;
        table x in T -> H; element J in N
    given setting gradient_step
    given forall y in T: 0 < sigma[y]
    given forall y in Aux: forall v in T: 0 < sum(ind(V[y, v, i]), i in N)
    given forall i in N: forall s in (N -> Bool -> Z): forall u in (N -> Bool): forall y in Aux: forall v in T:
        forall s1 in (T -> H): 0 <= estimate[i, s, u, y, v, s1] <= 1
    assuming gaussian-kl: kl_between_samples
    assuming gaussian-step: steps_positive
    D(step[true_mean(pairs, U, aux, t, x), sigma[t]], (w in H -> (1 - estimate[J, pairs, U, aux, t, x])
        *step[mean_if(pairs, U, aux, t, x, false), sigma[t], w] + estimate[J, pairs, U, aux, t, x]
        *step[mean_if(pairs, U, aux, t, x, true), sigma[t], w])) <= ind(V[aux, t, J])*g_Jt(pairs, U, aux, t, x)
    """
    bounds, sizes = [], [IN_BATCH * f(X, BIT, share) for share in (0, 1)]
    for share, bit in enumerate((FALSE, TRUE)):
        bounds.append(within_gaussian_kl(P, MEAN, centre(bit)).eq(sizes[share], by=distance_at(P, share)))
    tables = {"mu": noisy(MEAN), "nu": noisy(centre(FALSE)), "other": noisy(centre(TRUE))}
    lemma = P.apply(mixture_divergence(**tables, c=PI, a=sizes[0], b=sizes[1]), by=bounds)
    used, bit, size = var("used", TRUE.type), var("bit", TRUE.type), var("size")
    exponents = [indicator(used) * f(size, indicator(bit), share) for share in (0, 1)]
    spread = -log((1 - weight) * exp(-exponents[0]) + weight * exp(-exponents[1]))
    with P.assuming(between(0, weight, 1)):
        sizes_ = [P.show(eq(absolute(sign * v), v)) for v in (weight, 1 - weight) for sign in (1, -1)]
        compact = P.show(eq(spread, indicator(used) * g(size, indicator(bit), weight)), sizes_, [f, g], [used, bit])
    P.show(P.claim.conclusion, by=[lemma, P.apply(compact(used=V(aux, t, J), bit=U(J), size=X, weight=PI))])


SMALL = num(5) / 4


@ENTRIES.state(
    "subset/cor-2/f-below-g", "Corollary 2, the two summands", "f is at most g if x is at most 5/4", of="subset/cor-2"
)
def f_below_g(P: Argument) -> None:
    """
    for all finite N; real x, weight; table U in N -> Bool; element J in N
    given 0 <= x <= 5/4
    given 0 <= weight <= 1
    where f(U, weight) = x*(U - weight)^2
    where g(U, weight) = -log(abs(U - weight)*exp(-x) + abs(1 - weight - U))
    f(ind(U[J]), weight) <= g(ind(U[J]), weight)
    """
    # exp(-g) is the moment generating function of a coin with bias r, and a parabola bounds the exponential.
    r, u = reals("r u")
    with P.assuming(u <= SMALL):
        parabola = P.show(exp(u) <= 1 + u + u**2 / SMALL, cases=[u <= 0])
    line = P.show(1 + u <= exp(u))
    with P.assuming(between(0, r, 1)):
        up, down, mass = r * _x, (r - 1) * _x, r * exp(-_x) + (1 - r)
        tops = [P.apply(parabola(u=v), by=P.show(v <= SMALL)) for v in (up, down)]
        spread = r * (1 - r) * _x
        P.show(ZERO <= spread)
        chain = P.calc(mass * exp(up)).eq((1 - r) * exp(up) + r * exp(down))
        chain.le((1 - r) * tops[0].theorem.conclusion.args[1] + r * tops[1].theorem.conclusion.args[1], by=tops)
        chain.eq(1 + spread * (_x / SMALL)).le(1 + spread * 1).le(exp(spread), by=line(u=spread))
        P.calc(0).lt((1 - r) * 1 + r * exp(-_x), by=blend_positive).eq(mass)
        below = P.calc(mass).eq(mass * exp(up) * exp(-up)).le(exp(spread) * exp(-up), by=chain).eq(exp(-(_x * r**2)))
        logged = P.calc(log(mass)).le(log(exp(-(_x * r**2))), by=below).rewrite(law("log-exp"))
    sizes = [P.show(eq(absolute(sign * v), v)) for v in (weight, 1 - weight) for sign in (1, -1)]
    ends = [P.apply(logged(r=v)) for v in (weight, 1 - weight)]
    P.show(P.claim.conclusion, [*sizes, *ends], [f, g], [U(J)])
