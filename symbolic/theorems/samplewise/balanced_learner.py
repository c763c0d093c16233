"""The learner (10), with any relation `fits` in place of "the sample is a block of the partition".

All that is used of the relation is that it is regular: `c` hypotheses fit each sample without duplicates, and each
hypothesis fits `m` samples with a given example at a given position.
"""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ZERO, Term, eq, fn, forall, implies, negation, num, var
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import both, choose, exp, indicator, log, reals, total
from symbolic.language.probability import SAMPLE, STANDARD, H, Q, Z, average, count, i, iid, n, p, s, size, w, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import E, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import resample_one
from symbolic.theorems.library.products import exp_of_sum
from symbolic.theorems.samplewise import partition_problem
from symbolic.theorems.samplewise.partition_problem import distinct, holds, label

ENTRIES = Theorems()
S, W = STANDARD.S, STANDARD.W
fits, v = var("fits", arrow(H, SAMPLE, BOOL)), var("v", H)
c, m = reals("c m")
f, F, G = var("f", arrow(Z, REAL)), var("F", arrow(H, Z, REAL)), var("G", arrow(SAMPLE, H, REAL))
_OF = "samplewise/thm-III.1"


def learner(relation: Term) -> Term:
    chosen = indicator(relation(w, s)) / count(v, relation(v, s))
    return forall(s, forall(w, eq(Q(s, w), choose(distinct(s), chosen, 1 / size(H)))))


def equally_many(relation: Term) -> Term:
    return both(ZERO < c, forall(s, implies(distinct(s), eq(count(v, relation(v, s)), c))))


def orderings(relation: Term, number: Term) -> Term:
    return forall(w, forall(i, forall(z, eq(count(s, both(relation(w, s), eq(s(i), z))), number))))


UNIFORM = forall(z, eq(p(z), 1 / size(Z)))
SAMPLE_WEIGHT = size(Z) ** -n
_AS_SUM = indicator(fits(w, s)) / c + (1 - count(v, fits(v, s)) / c) / size(H)

_small = partition_problem.instance(2, 2)
EXAMPLE = Instance({**_small.values, fits: fn(w, fn(s, holds(label, w, s))), c: num(1), m: num(1)}, _small.sizes)


@ENTRIES.state(
    "samplewise/balanced/sample-weight",
    "Theorem III.1, proof",
    "under the uniform law, all samples are equally likely",
    of=_OF,
)
def sample_weight(P: Argument) -> None:
    """
    for all finite N, Z; table p in Z -> Real; table s in N -> Z
    given forall z in Z: p[z] = 1/size(Z)
    where n = size(N)
    iid(p, s) = size(Z)^(-n)
    """
    x = var("x")
    with P.assuming(ZERO < x):
        inverse, power = P.show(eq(1 / x, exp(-log(x)))), P.show(eq(exp(-m * log(x)), x**-m))
    (
        P.calc(iid(p, s))
        .eq(prod(i, p(s(i))), unfold=iid)
        .eq(prod(i, 1 / size(Z)), by=P.given(UNIFORM))
        .eq(prod(i, exp(-log(size(Z)))), by=inverse(x=size(Z)))
        .eq(exp(total(i, -log(size(Z)))), by=exp_of_sum(phi=fn(i, -log(size(Z)))))
        .eq(SAMPLE_WEIGHT, by=power(x=size(Z), m=n))
    )


@ENTRIES.state("samplewise/balanced/learner", "(10)", "the learner, as one sum", example=EXAMPLE, of=_OF)
def learner_as_sum(P: Argument) -> None:
    """
    for all finite H, N, Z; table Q in (N -> Z) -> H -> Real; table fits in H -> (N -> Z) -> Bool; real c;
        table s in N -> Z; element w in H
    given forall u in (N -> Z): forall v in H: Q[u, v]
        = (if distinct(u) then ind(fits[v, u])/sum(ind(fits[w1, u]), w1 in H) else 1/size(H))
    given forall v in H: forall u in (N -> Z): fits[v, u] => distinct(u)
    given 0 < c and (forall u in (N -> Z): distinct(u) => sum(ind(fits[v, u]), v in H) = c)
    Q[s, w] = ind(fits[w, s])/c + (1 - sum(ind(fits[v, s]), v in H)/c)/size(H) and ind(distinct)*Q[s, w]
        = ind(fits[w, s])/c
    """
    rule = P.given(learner(fits))
    number, own = count(v, fits(v, s)), indicator(fits(w, s))
    with P.assuming(distinct(s)) as h:
        many = P.show(eq(number, c))
        value = P.calc(Q(s, w)).rewrite(rule).eq(own / number, by=h).eq(own / c, by=many)
        P.show(eq(Q(s, w), _AS_SUM), by=[value, many])
        P.show(eq(indicator(distinct(s)) * Q(s, w), own / c), by=[value, h])
    with P.assuming(negation(distinct(s))) as h:
        none = P.show(negation(fits(v, s)), by=P.show(implies(fits(v, s), distinct(s))))
        value = P.calc(Q(s, w)).rewrite(rule).eq(1 / size(H), by=h)
        P.show(eq(Q(s, w), _AS_SUM), by=[value, none])
        P.show(eq(indicator(distinct(s)) * Q(s, w), own / c), by=[h, none])
    P.show(P.claim.goal, cases=[distinct(s)])


@ENTRIES.state(
    "samplewise/balanced/one-position",
    "proof of (b)",
    "among the samples that a hypothesis fits, each example is equally frequent at each position",
    example=EXAMPLE,
    of=_OF,
)
def one_position(P: Argument) -> None:
    """
    for all finite H, N, Z; table fits in H -> (N -> Z) -> Bool; real m; element w in H;
        table f in Z -> Real; element i in N
    given forall v in H: forall k in N: forall z in Z: sum(ind(fits[v, s] and s[k] = z), s in (N -> Z)) = m
    sum(ind(fits[w, s])*f[s[i]], s in (N -> Z)) = m*sum(f[z], z in Z)
    """
    (
        P.calc(total(s, indicator(fits(w, s)) * f(s(i))))
        .eq(total(z, count(s, both(fits(w, s), eq(s(i), z))) * f(z)))
        .eq(total(z, m * f(z)), by=P.given(orderings(fits, m)))
        .eq(m * total(z, f(z)))
    )


@ENTRIES.state(
    "samplewise/balanced/independence",
    "proof of (b)",
    "the hypothesis is uniform, and independent of each example",
    example=EXAMPLE,
    of=_OF,
)
def independence(P: Argument) -> None:
    """
    for all table fits in H -> (N -> Z) -> Bool; real c, m; table F in H -> Z -> Real; element i in N
    given setting standard with any loss
    given forall z in Z: p[z] = 1/size(Z)
    given forall s in (N -> Z): forall w in H: Q[s, w]
        = (if distinct(s) then ind(fits[w, s])/sum(ind(fits[v, s]), v in H) else 1/size(H))
    given forall w in H: forall s in (N -> Z): fits[w, s] => distinct(s)
    given 0 < c and (forall s in (N -> Z): distinct(s) => sum(ind(fits[w, s]), w in H) = c)
    given forall w in H: forall k in N: forall z in Z: sum(ind(fits[w, s] and s[k] = z), s in (N -> Z)) = m
    E(F[W, Z[i]]) = sum(E(F[w, z], z ~ p), w in H)/size(H)
    """
    samples, value = fn(s, iid(p, s)), F(w, s(i))
    fitted = P.apply(one_position(fits=fits, m=m, w=v, f=F(w), i=i))
    through = total(s, indicator(fits(v, s)) * value)
    own = total(s, indicator(fits(w, s)) * value)
    row = m * total(z, F(w, z))
    spread = P.show(eq(Q(s, w), _AS_SUM), by=learner_as_sum(fits=fits, c=c))
    flat = (
        P.calc(total(s, Q(s, w) * value))
        .rewrite(spread)
        .eq(own / c + (total(s, value) - total(v, through) / c) / size(H))
        .eq(row / c + (total(s, value) - total(v, row) / c) / size(H), by=fitted)
        .eq(total(s, value) / size(H))
    )
    one = P.calc(E(samples, fn(s, value))).eq(E(samples, fn(s, E(p, F(w)))), by=resample_one(p=p, f=fn(s, value), k=i))
    one.eq(E(p, F(w)))
    (
        P.calc(STANDARD.E(F(W, S(i))))
        .eq(total(w, total(s, iid(p, s) * Q(s, w) * value)), unfold=["standard", "joint"])
        .rewrite(sample_weight)
        .eq(total(w, SAMPLE_WEIGHT * total(s, Q(s, w) * value)))
        .rewrite(flat)
        .eq(average(w, total(s, SAMPLE_WEIGHT * value)))
        .eq(average(w, total(s, iid(p, s) * value)), by=sample_weight)
        .eq(average(w, E(samples, fn(s, value))))
        .eq(average(w, E(p, F(w))), by=one)
    )


@ENTRIES.state(
    "samplewise/balanced/without-duplicates",
    "Theorem III.1, proof",
    "a mean over the samples without duplicates is a sum over the pairs that fit",
    example=EXAMPLE,
    of=_OF,
)
def without_duplicates(P: Argument) -> None:
    """
    for all table fits in H -> (N -> Z) -> Bool; real c, m; table G in (N -> Z) -> H -> Real
    given setting standard with any loss
    given forall z in Z: p[z] = 1/size(Z)
    given forall s in (N -> Z): forall w in H: Q[s, w]
        = (if distinct(s) then ind(fits[w, s])/sum(ind(fits[v, s]), v in H) else 1/size(H))
    given forall w in H: forall s in (N -> Z): fits[w, s] => distinct(s)
    given 0 < c and (forall s in (N -> Z): distinct(s) => sum(ind(fits[w, s]), w in H) = c)
    given forall w in H: forall i in N: forall z in Z: sum(ind(fits[w, s] and s[i] = z), s in (N -> Z)) = m
    E(ind(distinct(S))*G[S, W]) = size(Z)^(-n)/c*sum(sum(ind(fits[w, s])*G[s, w], s in (N -> Z)), w in H)
    """
    kept = P.show(eq(indicator(distinct(s)) * Q(s, w), indicator(fits(w, s)) / c), by=learner_as_sum(fits=fits, c=c))
    (
        P.calc(STANDARD.E(indicator(distinct(S)) * G(S, W)))
        .eq(total(w, total(s, iid(p, s) * (indicator(distinct(s)) * Q(s, w)) * G(s, w))), unfold=["standard", "joint"])
        .rewrite(sample_weight, kept)
        .eq(P.claim.goal.args[1])
    )


@ENTRIES.state(
    "samplewise/balanced/double-count",
    "Theorem III.1, proof",
    "the probability of no duplicate, by counting the pairs that fit",
    example=EXAMPLE,
    of=_OF,
)
def double_count(P: Argument) -> None:
    """
    for all table fits in H -> (N -> Z) -> Bool; real c, m
    given setting standard with any loss
    given forall z in Z: p[z] = 1/size(Z)
    given forall s in (N -> Z): forall w in H: Q[s, w]
        = (if distinct(s) then ind(fits[w, s])/sum(ind(fits[v, s]), v in H) else 1/size(H))
    given forall w in H: forall s in (N -> Z): fits[w, s] => distinct(s)
    given 0 < c and (forall s in (N -> Z): distinct(s) => sum(ind(fits[w, s]), w in H) = c)
    given forall w in H: forall i in N: forall z in Z: sum(ind(fits[w, s] and s[i] = z), s in (N -> Z)) = m
    Pr(distinct(S)) = size(Z)^(-n)/c*size(H)*size(Z)*m
    """
    each = P.apply(one_position(fits=fits, m=m, w=w, f=fn(z, 1), i=i))
    (
        P.calc(STANDARD.Pr(distinct(S)))
        .eq(
            SAMPLE_WEIGHT / c * total(w, total(s, indicator(fits(w, s)) * 1)),
            by=without_duplicates(p=p, Q=Q, fits=fits, c=c, m=m, G=fn(s, fn(w, 1))),
        )
        .rewrite(each)
        .eq(P.claim.goal.args[1])
    )
