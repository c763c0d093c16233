"""Bounds for any learner that outputs the last step of a noisy process. The SGLD bounds choose its steps and a prior.

The variable `aux` is the randomness that does not depend on the data, and `K[s, aux]` is the process on the sample `s`.
"""

from collections.abc import Sequence

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import (
    FALSE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    eq,
    fn,
    forall,
    joined,
    negation,
    num,
    replace,
    var,
)
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, fst, indicator, reals, snd, sqrt, total
from symbolic.language.probability import (
    LAWS,
    SAMPLE,
    STANDARD,
    SUBSET,
    H,
    N,
    Q,
    Z,
    average,
    dist,
    i,
    iid,
    loss,
    loss_in,
    n,
    p,
    risk,
    s,
    w,
    z,
)
from symbolic.language.probability import divergence as D
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import E, a, b, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import over_samples, resample_one, updated
from symbolic.theorems.library.means import mean_monotone
from symbolic.theorems.library.positive_tables import POSITIVE, decoupling_prior, pinsker_mean
from symbolic.theorems.library.supersample import (
    BITS_WEIGHT,
    PAIRS,
    bits_symmetric,
    bits_total,
    flipped_at,
    halves,
    selected,
)
from symbolic.theorems.library.trajectories import (
    CLOCK,
    KERNEL,
    PATH,
    STEP,
    chain_rule,
    last,
    path,
    path_positive,
    process,
    t,
    time,
    x,
)
from symbolic.theorems.subset.setting import AUX, aux, rho

ENTRIES = Theorems()
J, pairs, U, s2 = var("J", N), var("pairs", PAIRS), var("U", SUBSET), var("s2", SAMPLE)
S, FLIPPED = selected(pairs, U), flipped_at(U, J)
DRAW = (J, pairs, U, aux)
GAP = STANDARD.E(STANDARD.gap)
K = var("K", arrow(SAMPLE, AUX, KERNEL))
PAIRS_WEIGHT = fn(pairs, prod(i, iid(p, pairs(i))))


def for_all(variables: tuple[Term, ...], formula: Term) -> Term:
    for variable in reversed(variables):
        formula = forall(variable, formula)
    return formula


def function_of(variables: tuple[Term, ...], body: Term) -> Term:
    for variable in reversed(variables):
        body = fn(variable, body)
    return body


def over_bits(body: Term) -> Term:
    return E(BITS_WEIGHT, fn(U, body))


def over_rest(body: Term) -> Term:
    return average(J, E(PAIRS_WEIGHT, fn(pairs, E(rho, fn(aux, body)))))


def over_draws(body: Term) -> Term:
    """The paper's mean under P_1: over a uniform index, the supersample, the batches and the bits."""
    return over_rest(over_bits(body))


def over_index_and_sample(body: Term) -> Term:
    return average(J, over_samples(s, E(rho, fn(aux, body))))


REST, SAMPLE_AND_BATCHES = ((rho, aux), (PAIRS_WEIGHT, pairs)), ((rho, aux), (fn(s, iid(p, s)), s))
DRAWS = ((BITS_WEIGHT, U), *REST)
"""The means in `over_rest`, `over_index_and_sample` and `over_draws`, innermost first."""


def averaged(P: Argument, low: Term, high: Term, means: Sequence[tuple[Term, Term]], by: Lemma) -> Lemma:
    """`low <= high` under these means, and under that over J."""
    for weight, variable in means:
        sides = fn(variable, low), fn(variable, high)
        by = P.apply(mean_monotone(mu=weight, f=sides[0], g=sides[1]), by=by)
        low, high = (E(weight, side) for side in sides)
    summed = P.apply(law("sum-mono")(phi=fn(J, low), psi=fn(J, high)), by=by)
    return P.show(average(J, low) <= average(J, high), by=summed)


def over_paths(steps: Term, body: Term) -> Term:
    return E(path(steps), fn(x, body))


def output(steps: Term) -> Term:
    """The law of the last step, as a number for each `s` and `w`."""
    return E(rho, fn(aux, over_paths(steps, indicator(eq(x(last), w)))))


OUTPUT = for_all((s, w), eq(Q(s, w), output(K(s, aux))))
NUMBERED = ENTRIES.abbreviate(
    "numbered_steps",
    "The steps t have different whole numbers time[t], from 1 to that of the last.",
    conjunction(CLOCK),
)
_NOISY = ENTRIES.abbreviate(
    "noisy_process",
    "The learner draws aux from rho, runs the process K[s, aux], whose steps are positive and read only the past, and "
    "returns its last step.",
    conjunction([dist(rho), NUMBERED, *(for_all((s, aux), g) for g in process(K(s, aux))), OUTPUT]),
)
ITERATIVE = (*LAWS, _NOISY, loss_in(a, b))
_draw = var("o", joined("pair", DRAW, TRUE).type)
_PARTS = dict(zip(DRAW, (part(half(_draw)) for half in (fst, snd) for part in (fst, snd)), strict=True))
ENTRIES.abbreviate(
    "P_1",
    "The law of a uniform position J, the supersample, the fair bits U, and aux, which are independent; Q only fixes "
    "the sample size.",
    fn(_draw, replace(PAIRS_WEIGHT(pairs) * BITS_WEIGHT(U) * rho(aux) / n, _PARTS)),
    Q,
)


def quantity(entries: Theorems, name: str, about: str, body: Term) -> Term:
    """A name for something that depends on the draws, the step and the trajectory, in the paper's letters."""
    last = [variable for variable in (*DRAW, t, x) if variable in body.free]
    return entries.abbreviate(name, about, body, *last, S_tilde=pairs, theta=x)


_CLOCK = {"time": time, "last": last}
_EXAMPLE = Instance({time: fn(t, 1), a: ZERO, b: num(1)}, {"T": 1, "N": 1, "Aux": 1})
_f, _F, _G = var("f", arrow(H, REAL)), var("F", arrow(SUBSET, REAL)), var("G", arrow(SUBSET, REAL))


OUTCOME = x(last)


def difference(bits: Term, hypothesis: Term = OUTCOME) -> Term:
    """The loss on the example of pair J that was held out, less that on the one that was trained on."""
    return loss(hypothesis, pairs(J, negation(bits(J)))) - loss(hypothesis, pairs(J, bits(J)))


def paths_are_positive(P: Argument) -> None:
    P.know(*POSITIVE)
    P.apply(path_positive(K=K(s, aux), **_CLOCK))


@ENTRIES.state(
    "subset/prop-6/output",
    "Proposition 6, proof",
    "a mean over the learner's output is a mean over its trajectory",
    example=_EXAMPLE,
    of="subset/prop-6",
)
def output_mean(P: Argument) -> None:
    """
    for all finite Aux, H, N, T, Z; table Q in (N -> Z) -> H -> Real; table rho in Aux -> Real;
        table K in (N -> Z) -> Aux -> T -> (T -> H) -> H -> Real; element last in T; table s in N -> Z;
        table f in H -> Real
    given forall u in (N -> Z): forall w in H: Q[u, w] = E(Pr(s1[last] = w, s1 ~ path(K[u, x])), x ~ rho)
    E(f[w], w ~ Q[s]) = E(E(f[u[last]], u ~ path(K[s, x])), x ~ rho)
    """
    P.calc(E(Q(s), _f)).eq(total(w, Q(s, w) * _f(w))).rewrite(P.given(OUTPUT)).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "subset/prop-6/held-out",
    "Proposition 6, proof",
    "the gap is the mean difference of the losses on one random pair",
    example=_EXAMPLE,
    of="subset/prop-6",
)
def held_out(P: Argument) -> None:
    """
    for all finite Aux, H, N, T, Z; distribution p on Z; table Q in (N -> Z) -> H -> Real;
        function loss in H -> Z -> Real; table rho in Aux -> Real;
        table K in (N -> Z) -> Aux -> T -> (T -> H) -> H -> Real; element last in T
    given forall s in (N -> Z): forall w in H: Q[s, w] = E(Pr(u[last] = w, u ~ path(K[s, x])), x ~ rho)
    where (S, W) has weight prod(p[Z[i]], i, 1, n)*Q[S, W], R = sum(p[z]*loss(W, z), z in Z), r_S
        = sum(loss(W, Z[i]), i, 1, n)/n
    E(R - r_S) = sum(E(E(E(E(loss(s1[last], s[i, not u[i]]) - loss(s1[last], s[i, u[i]]),
        s1 ~ path(K[selected(s, u), x])), u ~ (u in (N -> Bool) -> prod(1/2, k, 1, n))), x ~ rho),
        s ~ (s in (N -> Bool -> Z) -> prod(iid(p, s[k]), k, 1, n))), i, 1, n)/n
    """
    both_ = function_of((s, s2), E(Q(s), fn(w, loss(w, s2(J)) - loss(w, s(J)))))
    ghost = P.apply(resample_one(f=fn(s2, loss(w, s2(J))), k=J, p=p))
    fresh = P.calc(over_samples(s2, loss(w, s2(J)))).eq(risk(p, loss, w), by=ghost, unfold=risk)
    split = P.apply(halves(F=both_, J=U, p=p))
    unused = selected(pairs, fn(i, negation(U(i))))
    one = P.calc(E(PAIRS_WEIGHT, fn(pairs, E(Q(S), fn(w, difference(U, w))))))
    one.eq(total(pairs, PAIRS_WEIGHT(pairs) * both_(S, unused)), unfold=selected).rewrite(split)
    one.eq(over_samples(s, E(Q(s), fn(w, over_samples(s2, loss(w, s2(J))) - loss(w, s(J)))))).rewrite(fresh)
    chain = P.calc(GAP).eq(average(J, one.last), unfold=["standard", "joint", "r"])
    chain.eq(average(J, total(U, BITS_WEIGHT(U)) * one.last), by=bits_total).eq(average(J, over_bits(one.last)))
    chain.eq(average(J, over_bits(E(PAIRS_WEIGHT, fn(pairs, E(Q(S), fn(w, difference(U, w))))))), by=one)
    chain.rewrite(output_mean(K=K, rho=rho, last=last)).eq(P.claim.conclusion.args[1])


@ENTRIES.state(
    "subset/prop-6/flip",
    "Proposition 6, proof",
    "means over fair bits may be compared two values of one bit at a time",
    of="subset/prop-6",
)
def by_flipping(P: Argument) -> None:
    """
    for all finite N; table F, G in (N -> Bool) -> Real; element J in N
    given forall u in (N -> Bool): F[u] + F[(i in N -> if i = J then not u[i] else u[i])]
        <= G[u] + G[(i in N -> if i = J then not u[i] else u[i])]
    E(F[u], u ~ (u in (N -> Bool) -> prod(1/2, i in N))) <= E(G[u], u ~ (u in (N -> Bool) -> prod(1/2, i in N)))
    """
    same = [P.apply(bits_symmetric(F=side, u=fn(i, eq(i, J)))) for side in (_F, _G)]
    doubled = P.show(over_bits(_F(U) + _F(FLIPPED)) <= over_bits(_G(U) + _G(FLIPPED)))
    P.show(P.claim.conclusion, by=[doubled, *same])


prior = var("prior", arrow(N, PAIRS, SUBSET, AUX, KERNEL))
cost = var("cost", arrow(N, PAIRS, SUBSET, AUX, STEP, PATH, REAL))
_BLIND_STEPS = for_all((*DRAW, t, x, w), eq(prior(J, pairs, FLIPPED, aux, t, x, w), prior(*DRAW, t, x, w)))
ENTRIES.abbreviate(
    "prior_process",
    "The prior is a process whose steps are positive, read only the past, and do not depend on the bit U[J].",
    conjunction([*(for_all(DRAW, g) for g in process(prior(*DRAW))), _BLIND_STEPS]),
)


@ENTRIES.state(
    "subset/prop-6/any-prior",
    "Proposition 6, proof",
    "Proposition 5 at M = 1 and the chain rule, for any causal prior that does not use U_J",
    example=_EXAMPLE,
    of="subset/prop-6",
)
def any_prior(P: Argument) -> None:
    """
    for all real a, b; table cost in N -> (N -> Bool -> Z) -> (N -> Bool) -> Aux -> T -> (T -> H) -> Real
    given setting standard with any loss
    given setting noisy_process
    given setting prior_process
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    given forall i in N: forall s in (N -> Bool -> Z): forall u in (N -> Bool): forall x in Aux: forall y in T:
        forall s1 in (T -> H): D(K[selected(s, u), x, y, s1], prior[i, s, u, x, y, s1]) <= cost[i, s, u, x, y, s1]
    E(R - r_S) <= sqrt(2)*(b - a)*(sum(E(E(E(sqrt(sum(E(cost[i, s, u, x, y, s1], s1 ~ path(K[selected(s, u), x])),
        y in T)), u ~ (u in (N -> Bool) -> prod(1/2, k, 1, n))), x ~ rho),
        s ~ (s in (N -> Bool -> Z) -> prod(iid(p, s[k]), k, 1, n))), i, 1, n)/n)
    """
    paths_are_positive(P)
    own, guess = K(S, aux), prior(*DRAW)
    P.apply(path_positive(K=guess, **_CLOCK))
    budget = total(t, over_paths(own, cost(*DRAW, t, x)))
    spent = P.calc(D(path(own), path(guess))).rewrite(chain_rule(**_CLOCK)).le(budget)
    ranged = P.show(between(a - b, difference(U), b - a))
    moved = pinsker_mean(mu=path(own), nu=path(guess), f=fn(x, difference(U)), a=a - b, b=b - a, c=budget)
    bound, real, blind = sqrt(2) * (b - a) * sqrt(budget), *(over_paths(k, difference(U)) for k in (own, guess))
    constant = P.show(eq((b - a - (a - b)) / sqrt(2) * sqrt(budget), bound))
    each = P.calc(real - blind).le((b - a - (a - b)) / sqrt(2) * sqrt(budget), by=P.apply(moved, by=[spent, ranged]))
    each.eq(bound, by=constant)
    same = P.show(eq(prior(J, pairs, FLIPPED, aux), guess), by=P.given(_BLIND_STEPS))
    odd = P.calc(fn(U, blind)(FLIPPED)).rewrite(same).eq(-blind)
    paired = P.show(
        real + fn(U, real)(FLIPPED) <= bound + fn(U, bound)(FLIPPED), by=[each(U=U), each(U=FLIPPED), odd(U=U)]
    )
    inner = P.apply(by_flipping(F=fn(U, real), G=fn(U, bound), J=J), by=paired)
    chain = P.calc(GAP).eq(over_draws(real), by=held_out(K=K, rho=rho, last=last))
    chain.le(over_draws(bound), by=averaged(P, over_bits(real), over_bits(bound), REST, inner)).eq(
        P.claim.conclusion.args[1]
    )


ghost_prior = var("prior", arrow(N, SAMPLE, AUX, KERNEL))
ghost_cost = var("cost", arrow(N, SAMPLE, AUX, Z, STEP, PATH, REAL))
REDRAWN = updated(s, J, z)


def over_example(body: Term) -> Term:
    return E(p, fn(z, body))


_SPENT = over_example(total(t, over_paths(K(REDRAWN, aux), ghost_cost(J, s, aux, z, t, x))))


@ENTRIES.state(
    "subset/eq-39/any-prior",
    "(39), repaired proof",
    "Proposition 2(i) at M = 1 and the chain rule, for any causal prior that does not use the example J",
    GAP <= (b - a) / sqrt(2) * over_index_and_sample(sqrt(_SPENT)),
    [
        *ITERATIVE,
        *(for_all((J, s, aux), g) for g in process(ghost_prior(J, s, aux))),
        for_all(
            (J, s, aux, z, t, x),
            D(K(REDRAWN, aux, t, x), ghost_prior(J, s, aux, t, x)) <= ghost_cost(J, s, aux, z, t, x),
        ),
    ],
    example=_EXAMPLE,
    of="subset/eq-39",
    note="The learner trains on s with its example J replaced by z, which the prior does not see.",
)
def any_ghost_prior(P: Argument) -> None:
    paths_are_positive(P)
    own, guess = K(REDRAWN, aux), ghost_prior(J, s, aux)
    P.apply(path_positive(K=guess, **_CLOCK))
    each = P.calc(D(path(own), path(guess))).rewrite(chain_rule(**_CLOCK))
    each.le(total(t, over_paths(own, ghost_cost(J, s, aux, z, t, x))))
    spent = P.show(over_example(D(path(own), path(guess))) <= _SPENT, by=each)
    values = {"K": fn(z, path(own)), "F": function_of((z, x), loss(x(last), z)), "nu": path(guess), "c": _SPENT}
    moved = P.apply(decoupling_prior(p=p, a=a, b=b, **values), by=spent)
    at_index = fn(s, E(rho, fn(aux, over_paths(K(s, aux), risk(p, loss, x(last)) - loss(x(last), s(J))))))
    inner = over_example(over_paths(own, risk(p, loss, x(last)) - loss(x(last), z)))
    bound = (b - a) / sqrt(2) * sqrt(_SPENT)
    one = P.show(inner <= bound, by=moved, unfold=risk)
    chain = P.calc(GAP)
    chain.eq(
        average(J, over_samples(s, E(Q(s), fn(w, risk(p, loss, w) - loss(w, s(J)))))), unfold=["standard", "joint", "r"]
    )
    chain.rewrite(output_mean(K=K, rho=rho, last=last))
    chain.eq(
        average(J, over_samples(s, over_example(at_index(REDRAWN)))), by=P.apply(resample_one(f=at_index, k=J, p=p))
    )
    chain.eq(over_index_and_sample(inner))
    chain.le(over_index_and_sample(bound), by=averaged(P, inner, bound, SAMPLE_AND_BATCHES, one))
    chain.eq(P.claim.conclusion.args[1])


def with_example(example: Term, sample: Term = S) -> Term:
    return updated(sample, J, example)


def with_bit(bit: Term, bits: Term = U) -> Term:
    """The training set if U_J had this value."""
    return with_example(pairs(J, bit), selected(pairs, bits))


@ENTRIES.state(
    "subset/prop-6/other-bits",
    "Proposition 6, proof",
    "apart from its example J, the training set does not depend on U_J",
    of="subset/prop-6",
)
def other_bits(P: Argument) -> None:
    """
    for all finite N, Z; element J in N; element z in Z; table pairs in N -> Bool -> Z; table U in N -> Bool
    (i in N -> if i = J then z else selected(pairs, (k in N -> if k = J then not U[k] else U[k]))[i])
        = (i in N -> if i = J then z else selected(pairs, U)[i])
    """
    sides = P.claim.conclusion.args
    P.show(P.claim.conclusion, by=P.show(eq(sides[0](i), sides[1](i)), cases=[eq(i, J)], unfold=selected))


def variation_bound(steps: Term) -> Term:
    """`steps[s]` is the process. The fraction is the posterior probability that U_J = 1, given the whole path."""
    first, second = (path(steps(with_bit(bit)))(x) for bit in (FALSE, TRUE))
    return (b - a) * over_draws(over_paths(steps(S), absolute(2 * (second / (first + second)) - 1)))


@ENTRIES.state(
    "subset/total-variation/any-process",
    "Total variation, proof",
    "the bound holds for every noisy process",
    example=_EXAMPLE,
    of="subset/prop-6",
)
def any_variation(P: Argument) -> None:
    """
    for all real a, b
    given setting standard with any loss
    given setting noisy_process
    given forall w in H: forall z in Z: a <= loss(w, z) <= b
    abs(E(R - r_S)) <= (b - a)*(sum(E(E(E(E(abs(2*(path(K[(k in N -> if k = i then s[i, true] else selected(s, u)[k]),
        x])[s1]/(path(K[(k in N -> if k = i then s[i, false] else selected(s, u)[k]), x])[s1]
        + path(K[(k in N -> if k = i then s[i, true] else selected(s, u)[k]), x])[s1])) - 1),
        s1 ~ path(K[selected(s, u), x])), u ~ (u in (N -> Bool) -> prod(1/2, k, 1, n))), x ~ rho),
        s ~ (s in (N -> Bool -> Z) -> prod(iid(p, s[k]), k, 1, n))), i, 1, n)/n)
    """
    paths_are_positive(P)
    first, second = (path(K(with_bit(bit), aux))(x) for bit in (FALSE, TRUE))
    lean = absolute(2 * (second / (first + second)) - 1)
    mass, mirrored = path(K(S, aux))(x), path(K(selected(pairs, FLIPPED), aux))(x)
    laws = []
    for bits in (U, FLIPPED):
        for bit in (FALSE, TRUE):
            with P.assuming(U(J) if (bit is TRUE) == (bits is U) else negation(U(J))) as case:
                there = P.show(eq(selected(pairs, bits)(i), with_bit(bit)(i)), case, selected, [eq(i, J)])
                laws.append(P.apply(law("extensional")(F=selected(pairs, bits), G=with_bit(bit)), by=there))
    p0, p1, v, width = reals("p0 p1 v width")
    with P.assuming(ZERO < p0, ZERO < p1, -width <= v, v <= width):
        ratio = 2 * (p1 / (p0 + p1)) - 1
        with P.assuming(-width <= var("y"), var("y") <= width):
            product = P.show(var("r") * var("y") <= absolute(var("r")) * width, cases=[ZERO <= var("r")])
        scalar = P.calc((p1 - p0) * v).eq((p0 + p1) * (ratio * v))
        scalar.le((p0 + p1) * (absolute(ratio) * width), by=P.apply(product(r=ratio, y=v)))
    real, bound = over_paths(K(S, aux), difference(U)), (b - a) * over_paths(K(S, aux), lean)
    same = P.calc(fn(U, lean)(FLIPPED)).rewrite(other_bits)
    gap, sides = P.apply(held_out(K=K, rho=rho, last=last, p=p, Q=Q, loss=loss)), []
    for sign in (1, -1):
        apart = sign * (loss(x(last), pairs(J, FALSE)) - loss(x(last), pairs(J, TRUE)))
        ranged = [P.show(-(b - a) <= apart), P.show(apart <= b - a)]
        core = P.apply(scalar(p0=first, p1=second, v=apart, width=b - a), by=ranged)
        left, right = sign * (mass - mirrored) * difference(U), (mass + mirrored) * (lean * (b - a))
        cases = []
        for branch, known in ((U(J), laws[1:3]), (negation(U(J)), laws[::3])):
            with P.assuming(branch) as bit_is:
                start = P.calc(left).rewrite(*known).eq((second - first) * apart, by=bit_is)
                end = P.calc(right).rewrite(P.calc(mass + mirrored).rewrite(*known).eq(first + second))
                cases.append(P.show(left <= right, by=[start, core, end]))
        each = P.show(left <= right, by=cases, cases=[U(J)])
        paired = P.calc(sign * real + sign * fn(U, real)(FLIPPED)).eq(total(x, left)).le(total(x, right), by=each)
        paired.eq(bound + fn(U, bound)(FLIPPED), by=same)
        inner = P.apply(by_flipping(F=fn(U, sign * real), G=fn(U, bound), J=J), by=paired)
        chain = P.calc(sign * GAP).eq(over_draws(sign * real), by=gap)
        chain.le(over_draws(bound), by=averaged(P, over_bits(sign * real), over_bits(bound), REST, inner))
        sides.append(chain.eq(P.claim.conclusion.args[1]))
    P.show(P.claim.conclusion, by=sides)
