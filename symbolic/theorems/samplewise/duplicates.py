"""How seldom two examples of a sample agree, when what is compared is uniform."""

from symbolic.kernel.terms import ONE, eq, fn, forall, implies, negation, var
from symbolic.kernel.types import arrow
from symbolic.language.functions import differs, indicator, total
from symbolic.language.probability import Z, i, iid, k, n, over_pairs, p, s, z
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import B, E
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import resample_one
from symbolic.theorems.library.sums import term_below_sum
from symbolic.theorems.samplewise.partition_problem import distinct

ENTRIES = Theorems()
key, b, a = var("key", arrow(Z, B)), var("b", B), var("a")
_SAMPLES = fn(s, iid(p, s))
_keys, _agree = fn(i, key(s(i))), eq(key(s(i)), key(s(k)))


@ENTRIES.state(
    "samplewise/rho/union-bound",
    "Theorem III.1, proof",
    "a duplicate has probability at most n(n - 1) times that of one value",
    of="samplewise/rho",
    note="Examples are compared by a key. For the paper's rho, the key is the example itself and a = 1/2^d.",
)
def seldom_duplicates(P: Argument) -> None:
    """
    for all finite B, N, Z; distribution p on Z; table key in Z -> B; real a
    given forall x in B: Pr(key[z] = x, z ~ p) = a
    where n = size(N)
    1 - n*(n - 1)*a <= Pr(distinct((i in N -> key[s[i]])), s ~ (s in (N -> Z) -> iid(p, s)))
    """
    chance = P.given(forall(b, eq(E(p, fn(z, indicator(eq(key(z), b)))), a)), "b")
    with P.assuming(differs(i, k)) as apart:
        fresh = P.apply(resample_one(p=p, f=fn(s, indicator(_agree)), k=k))
        one_pair = (
            P.calc(E(_SAMPLES, fn(s, indicator(_agree))))
            .eq(fresh.theorem.conclusion.args[0], by=fresh)
            .eq(E(_SAMPLES, fn(s, E(p, fn(z, indicator(eq(key(z), key(s(i)))))))), by=apart)
            .eq(E(_SAMPLES, fn(s, a)), by=chance)
            .eq(a)
        )
    term = indicator(differs(i, k)) * indicator(_agree)
    clashes = over_pairs(indicator(_agree))
    row = P.apply(term_below_sum(f=fn(k, term), v=k))
    rows = P.apply(term_below_sum(f=fn(i, total(k, term)), v=i))
    with P.assuming(negation(ONE <= clashes)) as few:
        with P.assuming(_agree, differs(i, k)) as clash:
            many = P.calc(1).eq(term, by=clash).le(total(k, term), by=row).le(clashes, by=rows)
        unique = P.show(implies(_agree, eq(i, k)), by=[few, many(i=i, k=k)], cases=[eq(i, k)])
        none = P.show(distinct(_keys), by=unique, unfold=distinct)
        P.calc(1 - clashes).le(1).eq(indicator(distinct(_keys)), by=none)
    each = P.show(1 - clashes <= indicator(distinct(_keys)), cases=[ONE <= clashes])
    (
        P.calc(1 - n * (n - 1) * a)
        .eq(1 - over_pairs(a))
        .eq(1 - over_pairs(E(_SAMPLES, fn(s, indicator(_agree)))), by=one_pair)
        .eq(E(_SAMPLES, fn(s, 1 - clashes)))
        .le(E(_SAMPLES, fn(s, indicator(distinct(_keys)))), by=each)
    )
