"""A second construction, which needs no counting fact: the hypothesis is a table of bits.

An example is a key, a bit and a coin. The loss is 1 where the table's entry at the key differs from the bit, so every
table has risk 1/2. The coins of two examples decide whether the learner copies all the sample's bits or negates them
all. Other entries are fair coins.
"""

from symbolic.kernel.claims import Instance
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import ZERO, Definition, Term, eq, fn, forall, negation, var
from symbolic.kernel.types import BOOL, REAL, arrow, product
from symbolic.language.functions import between, both, choose, differs, fst, indicator, maximum, pair, reals, snd, total
from symbolic.language.probability import N, Standard, count, dist, i, iid, k, n, size
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import B, E, prod
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.independence import resample_one
from symbolic.theorems.library.products import sum_involution
from symbolic.theorems.library.settings import product_distribution
from symbolic.theorems.samplewise.balanced_learner import sample_weight
from symbolic.theorems.samplewise.independent_example import independent_of_each

ENTRIES = Theorems()
ID, OF = "samplewise/no-bound", "samplewise/thm-III.1"
EXAMPLES, TABLES = product(B, product(BOOL, BOOL)), arrow(B, BOOL)
z, w, s, b = var("z", EXAMPLES), var("w", TABLES), var("s", arrow(N, EXAMPLES)), var("b", B)
p, Q = var("p", arrow(EXAMPLES, REAL)), var("Q", arrow(s.type, TABLES, REAL))
loss = var("loss", arrow(TABLES, EXAMPLES, REAL))
i1, i2, x = var("i1", N), var("i2", N), var("x", BOOL)
SPACE, SAMPLES = Standard(DEFINITIONS["standard"](p, Q)), fn(s, iid(p, s))
key, bit, coin = (
    ENTRIES.abbreviate(f"{name}_of", f"An example is a key, a bit and a coin: this is its {name}.", part).data
    for name, part in (("key", fst(z)), ("bit", fst(snd(z))), ("coin", snd(snd(z))))
)
sign: Definition = ENTRIES.abbreviate("plus_minus", "1 for false, and -1 for true.", 1 - 2 * indicator(x)).data


def direction(sample: Term) -> Term:
    """1 if the learner copies the bits, and -1 if it negates them."""
    return sign(coin(sample(i1))) * sign(coin(sample(i2)))


VOTES = total(i, indicator(eq(key(s(i)), b)) * sign(bit(s(i))))
VOTERS = count(i, eq(key(s(i)), b))
lean = ENTRIES.explain(
    Definition("mean_sign", (i1, i2, s, b), direction(s) * VOTES / maximum(1, VOTERS)),
    "The mean sign of the table's entry at the key b: that of the sample's bits there, negated if the coins of the "
    "examples i1 and i2 differ.",
)
LEAN_PARTS = (lean, key, bit, coin, sign)
LEAN = lean(i1, i2, s, b)
_entry = fn(b, fn(x, (1 + sign(x) * LEAN) / 2))
_Q, _LOSS = prod(b, _entry(b, w(b))), (1 - sign(w(key(z))) * sign(bit(z))) / 2
UNIFORM = forall(z, eq(p(z), 1 / size(EXAMPLES)))
LEARNER, LOSS = forall(s, forall(w, eq(Q(s, w), _Q))), forall(w, forall(z, eq(loss(w, z), _LOSS)))
_TABLE_LEARNER = ENTRIES.abbreviate(
    "table_learner",
    "The examples are uniform, and the learner returns a table of independent bits, one for each key, whose signs have "
    "the means mean_sign.",
    both(UNIFORM, LEARNER),
)
TABLE = (differs(i1, i2), _TABLE_LEARNER)
ENTRIES.abbreviate(
    "table_loss", "The loss is 1 where the table's entry at the example's key differs from its bit, and else 0.", LOSS
)
LAWS = both(dist(p), forall(s, dist(Q(s))))
EXAMPLE = Instance(
    {i1: 0, i2: 1, p: fn(z, 1 / size(EXAMPLES)), Q: fn(s, fn(w, _Q)), loss: fn(w, fn(z, _LOSS))}, {"N": 2, "B": 3}
)
SMALLER = Instance(EXAMPLE.values, {"N": 2, "B": 1})
"""Enough to show that the givens of a lemma can be met."""
_NAME = "After Theorem III.1, a second construction"


def for_tables(lemma: Lemma) -> Lemma:
    known = {"p": p, "Q": Q, "loss": loss, "i1": i1, "i2": i2}
    return lemma(**{name: term for name, term in known.items() if name in lemma.names})


@ENTRIES.state(f"{ID}/table/lean", _NAME, "an entry's mean sign lies in [-1, 1]", of=OF)
def lean_range(P: Argument) -> None:
    """
    for all finite B, N; element i1, i2 in N; table s in N -> (B * (Bool * Bool)); element b in B
    -1 <= mean_sign <= 1
    """
    here = indicator(eq(key(s(i)), b))
    above = P.show(here * sign(bit(s(i))) <= here, cases=[eq(key(s(i)), b), bit(s(i))])
    below = P.show(-here <= here * sign(bit(s(i))), cases=[eq(key(s(i)), b), bit(s(i))])
    votes, voters, d = reals("votes voters d")
    with P.assuming(-voters <= votes, votes <= voters):
        scaled = P.show(between(-1, votes / maximum(1, voters), 1))
    low = P.calc(-VOTERS).eq(total(i, -here)).le(VOTES, by=below)
    high = P.show(VOTES <= VOTERS, by=above)
    mean = VOTES / maximum(1, VOTERS)
    share = P.apply(scaled(votes=VOTES, voters=VOTERS), by=[low, high])
    with P.assuming(between(-1, d, 1)):
        signed = P.show(between(-1, direction(s) * d, 1), cases=[coin(s(i1)), coin(s(i2))])
    P.show(between(-1, LEAN, 1), by=P.apply(signed(d=mean), by=share), unfold=LEAN_PARTS)


@ENTRIES.state(f"{ID}/table/laws", _NAME, "its tables are distributions", example=SMALLER, of=OF)
def laws(P: Argument) -> None:
    """
    given setting table_learner
    given i1 != i2
    dist(p) and (forall s in (N -> (B * (Bool * Bool))): dist(Q[s]))
    """
    uniform = P.given(UNIFORM)
    mass = P.calc(total(z, p(z))).rewrite(uniform).eq(1)
    data = P.show(dist(p), by=[P.show(ZERO <= p(z), by=uniform), mass], unfold=dist)
    P.know(lean_range)
    signs = P.show(ZERO <= _entry(b, x), cases=[x])
    entry = P.show(dist(_entry(b)), by=[signs, P.show(eq(total(x, _entry(b, x)), 1))], unfold=dist)
    entries = P.apply(product_distribution(K=_entry), by=entry)
    same = P.show(eq(Q(s), fn(w, _Q)), by=P.given(LEARNER))
    P.show(LAWS, by=[data, P.show(dist(Q(s)), by=[same, entries])])


@ENTRIES.state(f"{ID}/table/entry", _NAME, "the mean sign of one entry", example=SMALLER, of=OF)
def entry_mean(P: Argument) -> None:
    """
    for all table s in N -> (B * (Bool * Bool)); element b in B
    given setting table_learner
    given i1 != i2
    E(plus_minus(u[b]), u ~ Q[s]) = mean_sign
    """
    a = var("a", B)
    picked = fn(a, fn(x, choose(eq(a, b), sign(x), 1)))
    factor = fn(a, fn(x, _entry(a, x) * picked(a, x)))
    point = P.calc(sign(w(b))).eq(prod(a, choose(eq(a, b), sign(w(b)), 1)), by=law("prod-point")(a=b, x=sign(w(b))))
    point.eq(
        prod(a, picked(a, w(a))), by=P.show(eq(choose(eq(a, b), sign(w(b)), 1), picked(a, w(a))), cases=[eq(a, b)])
    )
    together = P.calc(Q(s, w) * sign(w(b))).eq(_Q * sign(w(b)), by=P.given(LEARNER))
    together.eq(_Q * prod(a, picked(a, w(a))), by=point)
    together.eq(prod(a, factor(a, w(a))), by=law("prod-mul")(phi=fn(a, _entry(a, w(a))), psi=fn(a, picked(a, w(a)))))
    each = P.show(eq(total(x, factor(a, x)), choose(eq(a, b), LEAN, 1)), cases=[eq(a, b)])
    (
        P.calc(total(w, Q(s, w) * sign(w(b))))
        .rewrite(together)
        .eq(prod(a, total(x, factor(a, x))), by=law("prod-sum")(K=factor))
        .rewrite(each)
        .eq(LEAN, by=law("prod-point")(a=b, x=LEAN))
    )


_g, _h = var("g", TABLES), var("h", arrow(N, BOOL))


def _negated(when: Term, truth: Term) -> Term:
    return choose(when, negation(truth), truth)


def _flipped(g: Term, h: Term) -> Term:
    """The sample with its bits negated at the keys `g`, and its coins at the positions `h`."""
    return fn(s, fn(k, pair(key(s(k)), pair(_negated(g(key(s(k))), bit(s(k))), _negated(h(k), coin(s(k)))))))


@ENTRIES.state(f"{ID}/table/flip", _NAME, "negating bits and coins changes only the sign of an entry", of=OF)
def lean_flipped(P: Argument) -> None:
    """
    for all finite B, N; element i1, i2 in N; table s in N -> (B * (Bool * Bool)); table g in B -> Bool;
        table h in N -> Bool; element b in B
    mean_sign((i in N -> (key_of(s[i]), ((if g[key_of(s[i])] then not bit_of(s[i]) else bit_of(s[i])),
        (if h[i] then not coin_of(s[i]) else coin_of(s[i]))))), b)
        = plus_minus(h[i1])*plus_minus(h[i2])*plus_minus(g[b])*mean_sign
    """
    new, here = _flipped(_g, _h)(s), indicator(eq(key(s(i)), b))
    y = var("y", BOOL)
    negated = P.show(eq(sign(_negated(x, y)), sign(x) * sign(y)), cases=[x])
    vote = P.calc(here * sign(bit(new(i)))).rewrite(negated).eq(here * (sign(_g(b)) * sign(bit(s(i)))))
    (
        P.calc(lean(i1, i2, new, b))
        .eq(direction(new) * total(i, here * sign(bit(new(i)))) / maximum(1, VOTERS), unfold=LEAN_PARTS)
        .rewrite(vote)
        .rewrite(negated)
        .eq(P.claim.goal.args[1], unfold=LEAN_PARTS)
    )


_v = var("v", TABLES)


def _chance(table: Term) -> Term:
    return total(s, Q(s, table) * indicator(eq(s(i), z)))


@ENTRIES.state(
    f"{ID}/table/symmetry", _NAME, "given one example, any two tables are equally likely", example=SMALLER, of=OF
)
def symmetry(P: Argument) -> None:
    """
    for all table w, v in B -> Bool; element i in N; element z in B * (Bool * Bool)
    given setting table_learner
    given i1 != i2
    sum(Q[s, w]*ind(s[i] = z), s in (N -> (B * (Bool * Bool))))
        = sum(Q[s, v]*ind(s[i] = z), s in (N -> (B * (Bool * Bool))))
    """
    flip = _flipped(_g, _h)
    back = P.show(eq(flip(flip(s))(k), s(k)), cases=[_g(key(s(k))), _h(k)])
    involution = P.show(eq(flip(flip(s)), s), by=back)
    term = fn(s, Q(s, w) * indicator(eq(s(i), z)))
    turns = forall(b, eq(sign(w(b)) * sign(_h(i1)) * sign(_h(i2)) * sign(_g(b)), sign(_v(b))))
    with P.assuming(negation(_g(key(z))), negation(_h(i))) as kept:
        with P.assuming(eq(key(s(i)), key(z))) as here:
            P.show(eq(indicator(eq(flip(s)(i), z)), indicator(eq(s(i), z))), by=[here, kept])
        with P.assuming(negation(eq(key(s(i)), key(z)))) as elsewhere:
            rests = (indicator(eq(snd(example), snd(z))) for example in (flip(s)(i), s(i)))
            split = P.calc(indicator(eq(flip(s)(i), z))).eq(indicator(eq(key(s(i)), key(z))) * next(rests))
            split.eq(indicator(eq(key(s(i)), key(z))) * next(rests), by=elsewhere).eq(indicator(eq(s(i), z)))
        example = P.show(eq(indicator(eq(flip(s)(i), z)), indicator(eq(s(i), z))), cases=[eq(key(s(i)), key(z))])
        with P.assuming(turns) as turned:
            entry = (
                P.calc(sign(w(b)) * lean(i1, i2, flip(s), b))
                .rewrite(lean_flipped(g=_g, h=_h))
                .eq(sign(w(b)) * sign(_h(i1)) * sign(_h(i2)) * sign(_g(b)) * LEAN)
                .rewrite(turned)
            )
            learner = P.calc(Q(flip(s), w)).rewrite(P.given(LEARNER)).rewrite(entry).eq(Q(s, _v), by=P.given(LEARNER))
            moved = (
                P.calc(_chance(w))
                .eq(total(s, term(flip(s))), by=P.apply(sum_involution(h=term, swap=flip), by=involution))
                .rewrite(learner, example)
            )
    differ = fn(b, _negated(_v(b), w(b)))
    g = fn(b, _negated(differ(key(z)), differ(b)))
    for case, other, rest in ((eq(i, i1), i2, i1), (differs(i, i1), i1, i2)):
        with P.assuming(case) as position:
            h = fn(k, both(differ(key(z)), eq(k, other)))
            apart = [P.show(negation(eq(i, other)), by=position), P.show(negation(eq(rest, other)))]
            bits = [w(key(z)), _v(key(z))]
            needs = [P.show(negation(g(key(z))), cases=bits), P.show(negation(h(i)), by=apart)]
            needs.append(
                P.show(
                    eq(sign(w(b)) * sign(h(i1)) * sign(h(i2)) * sign(g(b)), sign(_v(b))),
                    by=apart[1],
                    cases=[*bits, _v(b)],
                )
            )
            P.apply(moved(g=g, h=h), by=needs)
    P.show(P.claim.goal, cases=[eq(i, i1)])


EVEN = fn(w, 1 / size(TABLES))
INDEPENDENT = ENTRIES.abbreviate(
    "independent_of_each_example",
    "At each position i, the law of the table W and the example Z_i is the uniform law times p.",
    independent_of_each(SPACE, EVEN, p),
)


@ENTRIES.state(
    f"{ID}/table/independence", _NAME, "the table is uniform, and independent of each example", example=SMALLER, of=OF
)
def independence(P: Argument) -> None:
    """
    given setting table_learner
    given i1 != i2
    independent_of_each_example
    """
    P.apply(for_tables(laws))
    weight, hit = size(EXAMPLES) ** -n, fn(s, indicator(eq(s(i), z)))
    even = P.apply(sample_weight(p=p, s=s))
    same = P.apply(for_tables(symmetry)(w=w, v=_v, i=i, z=z))
    mass = P.show(eq(total(_v, Q(s, _v)), 1), by=P.show(dist(Q(s))), unfold=dist)
    flat = (
        P.calc(_chance(w))
        .eq(total(_v, _chance(w)) / size(TABLES))
        .eq(
            total(_v, _chance(_v)) / size(TABLES), by=P.show(eq(total(_v, _chance(w)), total(_v, _chance(_v))), by=same)
        )
        .eq(total(s, total(_v, Q(s, _v)) * hit(s)) / size(TABLES))
        .rewrite(mass)
    )
    one = P.calc(E(SAMPLES, hit)).eq(E(SAMPLES, fn(s, p(z))), by=resample_one(p=p, f=hit, k=i)).eq(p(z))
    (
        P.calc(SPACE.Pr(both(eq(SPACE.W, w), eq(SPACE.S(i), z))))
        .eq(total(s, iid(p, s) * Q(s, w) * hit(s)), unfold=["standard", "joint"])
        .rewrite(even)
        .eq(weight * _chance(w))
        .rewrite(flat)
        .eq(total(s, weight * hit(s)) / size(TABLES))
        .eq(total(s, iid(p, s) * hit(s)) / size(TABLES), by=even)
        .eq(EVEN(w) * p(z), by=one(i=i, z=z))
    )
