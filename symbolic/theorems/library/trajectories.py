"""Processes in time. A kernel `K[t, x]` is the law of step `t`, and may read the steps of the path `x` before `t`."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import (
    ONE,
    ZERO,
    Definition,
    Term,
    conjunction,
    eq,
    fn,
    forall,
    implies,
    negation,
    num,
    replace,
    var,
)
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.language.functions import choose, exp, fst, integer, log, pair, snd, total
from symbolic.language.probability import H, dist, size
from symbolic.language.probability import divergence as D
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import E, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.means import weight_total
from symbolic.theorems.library.positive_tables import POSITIVE, positive
from symbolic.theorems.library.products import (
    exp_of_sum,
    product_of_ones,
    product_positive,
    product_split,
    sum_involution,
)

ENTRIES = Theorems()
STEP = Type("T")
PATH = arrow(STEP, H)
KERNEL = arrow(STEP, PATH, H, REAL)
time, last = var("time", arrow(STEP, REAL)), var("last", STEP)
t, t1, now = var("t", STEP), var("t1", STEP), var("now", STEP)
x, y, h, m = var("x", PATH), var("y", PATH), var("h", H), var("m")
K, L = var("K", KERNEL), var("L", KERNEL)

CLOCK = (
    forall(t, conjunction([integer(time(t)), ONE <= time(t), time(t) <= time(last)])),
    forall(t, forall(t1, implies(eq(time(t), time(t1)), eq(t, t1)))),
)
"""The steps have different numbers, from 1 on."""
CLOCKS: dict[Term, Table] = {time: (num(1), num(2)), last: 1}


def same_past(step: Term, first: Term = x, second: Term = y) -> Term:
    return forall(t1, implies(time(t1) < time(step), eq(first(t1), second(t1))))


path = Definition("path", (K,), fn(x, prod(t, K(t, x, x(t)))))
causal = Definition(
    "causal", (time, K), forall(t, forall(x, forall(y, implies(same_past(t), forall(h, eq(K(t, x, h), K(t, y, h)))))))
)


def each_step(formula: Term) -> Term:
    return forall(t, forall(x, formula))


def _changed(these: Term, value: Term) -> Term:
    return fn(t1, choose(eq(t1, now), value, these(t1)))


_EXAMPLE = Instance(CLOCKS, {"T": 2, "H": 2})
_UNIT_MASS = each_step(eq(total(h, K(t, x, h)), 1))
_G = var("G", arrow(PATH, H, REAL))


@ENTRIES.state(
    "library/path/causal",
    "Causal kernel",
    "it gives the same law on two paths with one past",
    eq(K(t, x, h), K(t, y, h)),
    [causal(time, K), same_past(t)],
)
def causal_step(P: Argument) -> None:
    P.show(eq(K(t, x, h), K(t, y, h)), by=[P.given(causal(time, K)), P.given(same_past(t))], unfold=causal)


@ENTRIES.state(
    "library/path/one-step",
    "Path",
    "a sum over one step of the path can be taken apart from factors that do not read it",
    eq(size(H) * total(x, _G(x, x(now))), total(x, total(h, _G(x, h)))),
    [forall(x, forall(h, forall(y, eq(_G(_changed(x, h), y(now)), _G(x, y(now))))))],
)
def sum_one_step(P: Argument) -> None:
    both_ = var("v", pair(x, h).type)
    swap = fn(both_, pair(_changed(fst(both_), snd(both_)), fst(both_)(now)))
    back = P.show(eq(_changed(_changed(x, h), x(now))(t), x(t)), cases=[eq(t, now)])
    whole = P.show(eq(_changed(_changed(x, h), x(now)), x), by=back)
    twice = P.show(eq(swap(swap(both_)), both_), by=whole(x=fst(both_), h=snd(both_)))
    swapped = P.apply(sum_involution(swap=swap, h=fn(both_, _G(fst(both_), snd(both_)))), by=twice)
    unread = P.show(eq(_G(_changed(x, h), x(now)), _G(x, x(now))))
    chain = P.calc(size(H) * total(x, _G(x, x(now)))).eq(total(x, total(h, _G(x, x(now)))))
    chain.eq(total(x, total(h, _G(_changed(x, h), x(now)))), by=unread).eq(total(x, total(h, _G(x, h))), by=swapped)


@ENTRIES.state(
    "library/path/mass",
    "Path",
    "if each step has total weight 1, so have the paths",
    eq(total(x, path(K)(x)), 1),
    [*CLOCK, causal(time, K), _UNIT_MASS],
    example=_EXAMPLE,
)
def path_mass(P: Argument) -> None:
    """By induction on m, for the process that is uniform after time m."""
    uniform = 1 / size(H)

    def factor(until: Term, at: Term = x) -> Term:
        return choose(time(t) <= until, K(t, at, at(t)), uniform)

    def mass(until: Term) -> Term:
        return total(x, prod(t, factor(until)))

    def others(at: Term) -> Term:
        return prod(t, choose(eq(t, now), 1, factor(m, at)))

    clock, distinct = P.given(CLOCK[0], "t"), P.given(CLOCK[1], "t", "t1")
    late = P.show(negation(time(t) <= 0))
    start = P.calc(mass(ZERO)).eq(total(x, prod(t, uniform)), by=late)
    start.eq(prod(t, total(h, uniform)), by=law("prod-sum")(K=fn(t, fn(h, uniform))))
    start.eq(prod(t, 1)).eq(1, by=product_of_ones)
    unchanged, due = eq(mass(m + 1), mass(m)), eq(time(t), m + 1)
    with P.assuming(integer(m)):
        with P.assuming(negation(due)):
            with P.assuming(m < time(t)):
                P.apply(law("integer-gap")(m=m, n=time(t)))
                beyond = P.show(negation(time(t) <= m + 1))
            with P.assuming(time(t) <= m):
                within = P.show(time(t) <= m + 1)
            kept = P.show(eq(factor(m + 1), factor(m)), by=[beyond, within], cases=[time(t) <= m])
        with P.assuming(eq(time(now), m + 1)) as at_now:
            with P.assuming(negation(eq(t, now))):
                P.show(negation(due), by=[distinct(t=t, t1=now), at_now])
                same = P.show(eq(factor(m + 1), factor(m)), by=kept)
            P.show(time(now) <= m + 1, by=at_now)
            is_due, not_yet = P.show(time(now) <= m + 1), P.show(negation(time(now) <= m), by=at_now)
            rest = choose(eq(t, now), 1, factor(m + 1))
            rests = P.show(eq(rest, choose(eq(t, now), 1, factor(m))), by=same, cases=[eq(t, now)])
            after = P.calc(prod(t, factor(m + 1)))
            after.eq(
                replace(factor(m + 1), {t: now}) * prod(t, rest), by=product_split(phi=fn(t, factor(m + 1)), k=now)
            )
            after.rewrite(rests).eq(others(x) * K(now, x, x(now)), by=is_due)
            before = P.calc(prod(t, factor(m)))
            before.eq(replace(factor(m), {t: now}) * others(x), by=product_split(phi=fn(t, factor(m)), k=now))
            before.eq(others(x) * uniform, by=not_yet)
            moved, v = _changed(x, h), var("v", H)
            with P.assuming(time(t) <= time(now)):
                with P.assuming(time(t1) < time(t)):
                    P.calc(time(t1)).lt(time(t)).le(time(now))
                    with P.assuming(eq(t1, now)) as hit:
                        clash = P.show(eq(time(t1), time(now)), by=hit)
                    apart = P.show(negation(eq(t1, now)), by=clash)
                    agree = P.show(eq(moved(t1), x(t1)), by=apart)
                past = P.show(same_past(t, moved, x), by=agree)
                unread = P.apply(causal_step(K=K, time=time, t=t, x=moved, y=x, h=v), by=past)
            with P.assuming(negation(eq(t, now)), time(t) <= m) as early:
                P.show(time(t) <= time(now), by=at_now)
                one = P.calc(K(t, moved, moved(t))).eq(K(t, x, moved(t)), by=unread).eq(K(t, x, x(t)), by=early)
            goal = eq(*(choose(eq(t, now), 1, factor(m, at)) for at in (moved, x)))
            each = P.show(goal, by=one, cases=[eq(t, now), time(t) <= m])
            product = P.calc(others(moved)).rewrite(each)
            weight = fn(x, fn(h, others(x) * K(now, x, h)))
            fixed = P.show(eq(weight(moved, v), weight(x, v)), by=[product, unread(t=now)])
            summed = P.apply(sum_one_step(G=weight, now=now), by=fixed)
            chain = P.calc(mass(m + 1)).rewrite(after).eq(uniform * (size(H) * total(x, weight(x, x(now)))))
            chain.rewrite(summed).eq(total(x, others(x) * uniform * total(h, K(now, x, h))))
            chain.rewrite(P.given(_UNIT_MASS)).eq(total(x, others(x) * uniform)).eq(mass(m), by=before)
        with P.assuming(negation(unchanged)):
            never = P.show(negation(due), by=chain(now=t))
            anyway = P.show(unchanged, by=P.show(eq(factor(m + 1), factor(m)), by=[kept, never]))
        step = P.show(unchanged, by=anyway, cases=[unchanged])
        with P.assuming(eq(mass(m), 1)) as so_far:
            onward = P.calc(mass(m + 1)).eq(mass(m), by=step).eq(1, by=so_far)
    induction = law("integer-induction")(P=fn(m, eq(mass(m), 1)), m=0)
    P.show(ZERO <= time(last))
    final = P.show(eq(mass(time(last)), 1), by=[induction, start, onward])
    over = P.show(time(t) <= time(last), by=clock)
    P.calc(total(x, path(K)(x))).eq(total(x, prod(t, K(t, x, x(t)))), unfold=path).eq(mass(time(last)), by=over).eq(
        1, by=final
    )


def process(kernel: Term) -> tuple[Term, Term]:
    return causal(time, kernel), each_step(positive(kernel(t, x)))


@ENTRIES.state(
    "library/path/positive",
    "Path",
    "positive steps give a positive distribution on paths",
    positive(path(K)),
    [*CLOCK, *process(K)],
    example=_EXAMPLE,
)
def path_positive(P: Argument) -> None:
    P.know(*POSITIVE)
    unit = P.show(eq(total(h, K(t, x, h)), 1), by=weight_total)
    mass = P.apply(path_mass(K=K, time=time, last=last), by=unit)
    each = P.calc(0).lt(prod(t, K(t, x, x(t))), by=product_positive).eq(path(K)(x), unfold=path)
    P.show(positive(path(K)), by=[P.show(ZERO <= path(K)(x), by=each), each, mass], unfold=[positive, dist])


@ENTRIES.state(
    "library/path/tower",
    "Path",
    "a function of one step and its past may be averaged over that step first",
    eq(E(path(K), fn(x, L(now, x, x(now)))), E(path(K), fn(x, E(K(now, x), L(now, x))))),
    [*CLOCK, *process(K), causal(time, L)],
    example=_EXAMPLE,
)
def path_tower(P: Argument) -> None:
    """Tilting that step by the centred function leaves its total weight at 1, and so that of the paths."""
    P.know(*POSITIVE)
    unit = P.show(eq(total(h, K(t, x, h)), 1), by=weight_total)

    def tilt(step: Term, value: Term) -> Term:
        return 1 + L(step, x, value) - E(K(step, x), L(step, x))

    tilted = fn(t, fn(x, fn(h, K(t, x, h) * choose(eq(t, now), tilt(t, h), 1))))
    still = P.show(eq(total(h, tilted(t, x, h)), 1))
    with P.assuming(same_past(t)):
        reads = [P.apply(causal_step(K=kernel, time=time, t=t, x=x, y=y, h=h)) for kernel in (K, L)]
        alike = P.show(eq(tilted(t, x, h), tilted(t, y, h)), by=reads, unfold=E)
    P.show(causal(time, tilted), by=alike, unfold=causal)
    masses = [P.apply(path_mass(K=kernel, time=time, last=last), by=[unit, still]) for kernel in (K, tilted)]
    point = choose(eq(t, now), tilt(now, x(now)), 1)
    there = P.show(eq(choose(eq(t, now), tilt(t, x(t)), 1), point), cases=[eq(t, now)])
    each = P.calc(path(tilted)(x)).eq(prod(t, tilted(t, x, x(t))), unfold=path).rewrite(there)
    each.rewrite(law("prod-mul")).rewrite(law("prod-point")).eq(path(K)(x) * tilt(now, x(now)), unfold=path)
    P.show(P.claim.conclusion, by=[P.calc(total(x, path(tilted)(x))).rewrite(each), *masses])


@ENTRIES.state(
    "library/path/chain-rule",
    "Chain rule",
    "the divergence between two processes is the sum of the mean divergences of their steps",
    eq(D(path(K), path(L)), total(t, E(path(K), fn(x, D(K(t, x), L(t, x)))))),
    [*CLOCK, *process(K), *process(L)],
    example=_EXAMPLE,
)
def chain_rule(P: Argument) -> None:
    P.know(*POSITIVE)
    ratio = fn(t, fn(x, fn(h, log(K(t, x, h) / L(t, x, h)))))
    with P.assuming(same_past(t)):
        reads = [P.apply(causal_step(K=kernel, time=time, t=t, x=x, y=y, h=h)) for kernel in (K, L)]
        alike = P.show(eq(ratio(t, x, h), ratio(t, y, h)), by=reads)
    P.show(causal(time, ratio), by=alike, unfold=causal)
    tower = P.apply(path_tower(K=K, L=ratio, time=time, last=last, now=t))
    own, logs = ratio(t, x, x(t)), total(t, ratio(t, x, x(t)))
    one = P.show(eq(K(t, x, x(t)), exp(own) * L(t, x, x(t))))
    product = P.calc(path(K)(x)).eq(prod(t, K(t, x, x(t))), unfold=path).eq(prod(t, exp(own) * L(t, x, x(t))), by=one)
    product.rewrite(law("prod-mul")).eq(exp(logs) * path(L)(x), by=exp_of_sum(phi=fn(t, own)), unfold=path)
    P.apply(path_positive(K=L, time=time, last=last))
    each = P.calc(log(path(K)(x) / path(L)(x))).rewrite(product).eq(log(exp(logs))).rewrite(law("log-exp"))
    chain = P.calc(D(path(K), path(L))).eq(total(x, path(K)(x) * log(path(K)(x) / path(L)(x))), unfold=D)
    chain.rewrite(each).eq(total(t, E(path(K), fn(x, own)))).rewrite(tower)
    chain.eq(P.claim.conclusion.args[1], unfold=D)
