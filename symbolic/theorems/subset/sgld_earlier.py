"""(39) and (40), the earlier SGLD bounds that the paper quotes for comparison."""

from symbolic.kernel.terms import ZERO, Operand, Term, as_term, eq, fn, replace, var
from symbolic.kernel.types import arrow
from symbolic.language.functions import differs, indicator, sqrt, total
from symbolic.language.probability import SAMPLE, H, N, Q, average, i, loss, n, s, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, a, b
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.positive_tables import POSITIVE, positive
from symbolic.theorems.library.trajectories import h, last, path_positive, t, time, x
from symbolic.theorems.subset import sgld_checks
from symbolic.theorems.subset.iterative import (
    GAP,
    REDRAWN,
    SAMPLE_AND_BATCHES,
    J,
    any_ghost_prior,
    averaged,
    for_all,
    function_of,
    over_example,
    over_index_and_sample,
    over_paths,
)
from symbolic.theorems.subset.setting import aux, rho
from symbolic.theorems.subset.sgld import (
    AS_PROCESS,
    BATCH,
    BATCH_SIZE,
    IN_BATCH,
    LIPSCHITZ,
    ROUNDED,
    THETA,
    VECTOR,
    L,
    batch_size,
    cited,
    d,
    eta,
    example,
    gaussian_kl,
    grad,
    is_causal,
    mean,
    noisy,
    norm_squared,
    shift,
    sigma,
    squared_norm,
    steps,
    trajectory,
    within_gaussian_kl,
)

ENTRIES = Theorems()
stand_in = var("stand_in", arrow(N, SAMPLE, H, VECTOR))
_RATE = eta(t) ** 2 / sigma(t) ** 2
u = var("u")


def _centre(gradient: Operand) -> Term:
    """The mean of a step from `h`, with this coordinate in place of that of the gradient at example J."""
    return fn(d, mean(s, aux, t, h, d) - IN_BATCH * eta(t) / BATCH_SIZE * (as_term(gradient) - grad(h, s(J), d)))


_guess = var("guess", stand_in.type)
_GUESSED = _centre(_guess(J, s, h, d))
ENTRIES.abbreviate(
    "guessing_prior_positive",
    "With this guess in place of the gradient at example J, each step is still a positive distribution.",
    for_all((J, s, aux, t, h), positive(noisy(_GUESSED))),
    _guess,
)
ENTRIES.abbreviate(
    "kl_from_guessing_prior",
    "Each step diverges from that with this guess in place of the gradient at example J by at most what Gaussians do.",
    for_all((J, s, aux, z, t, h), gaussian_kl(mean(REDRAWN, aux, t, h), _GUESSED)),
    _guess,
)


_XI = ENTRIES.abbreviate(
    "xi",
    "The gradient on z less the guess, over the batch size, before step t; it is 0 if J is not in the batch.",
    fn(d, IN_BATCH / batch_size * (grad(THETA, z, d) - _guess(J, s, THETA, d))),
    *(_guess, J, s, z, aux, t, x),
    theta=x,
)


def _incoherence(gradient: Operand) -> Term:
    return squared_norm(replace(_XI, {_guess: function_of((J, s, h, d), as_term(gradient))}))


def _spent(gradient: Operand) -> Term:
    return over_example(total(t, E(replace(trajectory, {s: REDRAWN}), fn(x, _RATE * _incoherence(gradient)))))


def _bound(gradient: Operand) -> Term:
    return (b - a) / 2 * over_index_and_sample(sqrt(_spent(gradient)))


def _nonnegative(P: Argument, gradient: Operand) -> None:
    P.know(*POSITIVE)
    is_causal(P, steps(s))
    P.apply(path_positive(K=steps(REDRAWN), time=time, last=last))
    P.show(ZERO <= _incoherence(gradient))
    P.show(ZERO <= _RATE * _incoherence(gradient))
    P.show(ZERO <= over_paths(steps(REDRAWN), _RATE * _incoherence(gradient)))
    P.show(ZERO <= _spent(gradient))


_ANY = stand_in(J, s, h, d)


@ENTRIES.state(
    "subset/eq-39/any-gradient",
    "(39), repaired proof, for rounded iterates",
    "the prior may put any vector in place of the gradient at example J",
    example=example({stand_in: function_of((J, s, h, d), ZERO)}, length=1),
    of="subset/eq-39",
    note=f"The learner trains on s with its example J replaced by z. {ROUNDED}",
)
def any_gradient(P: Argument) -> None:
    """
    for all real a, b; table stand_in in N -> (N -> Z) -> H -> Axis -> Real
    given setting standard with any loss
    given setting sgld
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    assuming gaussian-kl: kl_from_guessing_prior(stand_in)
    assuming gaussian-step: steps_positive and guessing_prior_positive(stand_in)
    E(R - r_S) <= (b - a)/2*(sum(E(E(sqrt(E(sum(E(eta[t]^2/sigma[t]^2
        *squared_norm(xi(stand_in, J, s, z, aux, t, theta)), theta ~ trajectory((i in N -> if i
        = J then z else s[i]), aux)), t in T), z ~ p)), aux ~ rho), s ~ (s in (N -> Z) -> iid(p, s))), J, 1, n)/n)
    """
    _nonnegative(P, _ANY)
    guess, own = fn(h, _centre(_ANY))(THETA), mean(REDRAWN, aux, t, THETA)
    prior, cost = function_of((t, x), noisy(guess)), _RATE * _incoherence(_ANY) / 2
    is_causal(P, prior)
    each = within_gaussian_kl(P, own, guess)
    each.rewrite(cited(P, shift, h=THETA)).eq(cost)
    values = {"prior": function_of((J, s, aux), prior), "cost": function_of((J, s, aux, z, t, x), cost)}
    general = P.apply(any_ghost_prior(**AS_PROCESS, **values), by=each)
    with P.assuming(ZERO <= u):
        root = P.show(eq(sqrt(u / 2), sqrt(u) / sqrt(2)))
    chain = P.calc(GAP).le((b - a) / sqrt(2) * over_index_and_sample(sqrt(_spent(_ANY) / 2)), by=general).rewrite(root)
    chain.eq((b - a) * over_index_and_sample(sqrt(_spent(_ANY))) / sqrt(2) / sqrt(2))
    chain.rewrite(P.show(eq(u / sqrt(2) / sqrt(2), u / 2))).eq(_bound(_ANY))


_OTHERS = ENTRIES.abbreviate(
    "gradient_of_others",
    "At each position J, sample and iterate, the mean gradient over the other examples; Q only fixes the sample size.",
    function_of((J, s, h, d), total(i, indicator(differs(i, J)) * grad(h, s(i), d)) / (n - 1)),
    Q,
)(J, s, h, d)


@ENTRIES.state(
    "subset/eq-39/repaired",
    "(39), repaired, for rounded iterates",
    "with the constant (b - a)/2, and the example J averaged inside the root",
    example=example(n=2, length=1),
    of="subset/eq-39",
    note=f"The learner trains on s with its example J replaced by z. The norm is that of the paper's xi. {ROUNDED}",
    evidence=sgld_checks.incoherence,
)
def repaired(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting sgld
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given 2 <= n
    assuming gaussian-kl: kl_from_guessing_prior(gradient_of_others)
    assuming gaussian-step: steps_positive and guessing_prior_positive(gradient_of_others)
    E(R - r_S) <= (b - a)/2*(sum(E(E(sqrt(E(sum(E(eta[t]^2/sigma[t]^2*squared_norm(xi(gradient_of_others, J, s, z,
        aux, t, theta)), theta ~ trajectory((i in N -> if i = J then z else s[i]), aux)), t in T), z ~ p)), aux ~ rho),
        s ~ (s in (N -> Z) -> iid(p, s))), J, 1, n)/n)
    """
    cited(P, any_gradient, stand_in=function_of((J, s, h, d), _OTHERS))


_USES = total(t, IN_BATCH * _RATE)
_OVER_BATCHES = average(J, E(rho, fn(aux, sqrt(_USES))))


@ENTRIES.state(
    "subset/eq-40/sharper",
    "(40), sharper, for rounded iterates",
    "(40) holds with 1/2 in place of 1/sqrt(2)",
    example=example(length=1),
    of="subset/eq-40",
    note=f"The prior leaves out the gradient at example J. L bounds the norm of the gradient. {ROUNDED}",
)
def sharper(P: Argument) -> None:
    """
    for all real a, b, L, K
    given setting standard with any loss
    given setting sgld
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given 0 <= L
    given forall w in H: forall z in Z: squared_norm(grad[w, z]) <= L^2
    given 0 < K
    given forall aux in Aux: forall t in T: batch_size(aux, t) = K
    assuming gaussian-kl: kl_from_guessing_prior((i in N -> s in (N -> Z) -> w in H -> x in Axis -> 0))
    assuming gaussian-step: steps_positive
        and guessing_prior_positive((i in N -> s in (N -> Z) -> w in H -> x in Axis -> 0))
    E(R - r_S) <= L*(b - a)/(2*K)*(sum(E(sqrt(sum(ind(V[x, y, i])*(eta[y]^2/sigma[y]^2), y in T)), x ~ rho), i, 1, n)/n)
    """
    _nonnegative(P, 0)
    scale, gradient = IN_BATCH * _RATE / BATCH**2, norm_squared(grad(THETA, z, d))
    P.show(ZERO <= IN_BATCH * _RATE)
    P.show(ZERO <= scale)
    each = P.calc(_RATE * _incoherence(0)).rewrite(P.given(LIPSCHITZ[-1])).eq(scale * gradient).le(scale * L**2)
    one = P.calc(over_paths(steps(REDRAWN), _RATE * _incoherence(0)))
    one.le(over_paths(steps(REDRAWN), scale * L**2), by=each).eq(scale * L**2)
    inside = P.calc(_spent(0)).le(over_example(total(t, scale * L**2)), by=one).eq((L / BATCH) ** 2 * _USES)
    P.show(ZERO <= _USES)
    with P.assuming(ZERO <= u):
        root = P.show(eq(sqrt((L / BATCH) ** 2 * u), L / BATCH * sqrt(u)))
    rooted = P.calc(sqrt(_spent(0))).le(sqrt(inside.last), by=inside).rewrite(root)
    P.calc(a).le(loss(w, z)).le(b)
    P.show(ZERO <= (b - a) / 2)
    chain = P.calc(GAP).le(_bound(0), by=cited(P, any_gradient, stand_in=function_of((J, s, h, d), ZERO)))
    means = averaged(P, sqrt(_spent(0)), rooted.last, SAMPLE_AND_BATCHES, rooted)
    chain.le((b - a) / 2 * over_index_and_sample(rooted.last), by=means).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "subset/eq-40",
    "(40), for rounded iterates",
    "the earlier SGLD bound for a Lipschitz loss and batches of one size",
    example=example(length=1),
    note=f"The proof does not go through (39). L bounds the norm of the gradient. {ROUNDED}",
    evidence=sgld_checks.batches_only,
)
def lipschitz_bound(P: Argument) -> None:
    """
    for all real a, b, L, K
    given setting standard with any loss
    given setting sgld
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given 0 <= L
    given forall w in H: forall z in Z: squared_norm(grad[w, z]) <= L^2
    given 0 < K
    given forall aux in Aux: forall t in T: batch_size(aux, t) = K
    assuming gaussian-kl: kl_from_guessing_prior((i in N -> s in (N -> Z) -> w in H -> x in Axis -> 0))
    assuming gaussian-step: steps_positive
        and guessing_prior_positive((i in N -> s in (N -> Z) -> w in H -> x in Axis -> 0))
    E(R - r_S) <= L*(b - a)/(sqrt(2)*K)
        *(sum(E(sqrt(sum(ind(V[x, y, i])*(eta[y]^2/sigma[y]^2), y in T)), x ~ rho), i, 1, n)/n)
    """
    P.show(ZERO <= IN_BATCH * _RATE)
    P.show(ZERO <= sqrt(_USES), by=P.show(ZERO <= _USES))
    P.show(ZERO <= _OVER_BATCHES, by=P.show(ZERO <= _OVER_BATCHES.args[0]))
    P.calc(a).le(loss(w, z)).le(b)
    P.show(ZERO <= b - a)
    size = L * (b - a) / BATCH * _OVER_BATCHES
    with P.assuming(ZERO <= u):
        constants = P.show(u / 2 <= u / sqrt(2))
    chain = P.calc(GAP).le(size / 2, by=cited(P, sharper)).le(size / sqrt(2), by=constants)
    chain.eq(P.claim.conclusion.args[1])
