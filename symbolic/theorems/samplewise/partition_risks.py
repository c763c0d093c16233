"""The risks of the construction with the printed loss (12): displays (13) to (15), for every size."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import Definition, eq, fn, forall, negation, var
from symbolic.kernel.types import BOOL, arrow
from symbolic.language.functions import differs, either, indicator, total
from symbolic.language.probability import Z, average, count, empirical_risk, i, loss, n, p, risk, s, size, w, z
from symbolic.provers.entries import Built
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Theorems, counterexample, stated
from symbolic.theorems.samplewise.balanced_learner import UNIFORM
from symbolic.theorems.samplewise.partition_problem import (
    BLOCKS,
    PARITY_LOSS,
    block,
    block_of,
    holds,
    label,
    members,
    parity,
    xor,
)
from symbolic.theorems.samplewise.partition_theorem import example, one_block

ENTRIES = Theorems()
_OF, _A, _z1 = "samplewise/thm-III.1-c", var("A", arrow(Z, BOOL)), var("z1", Z)
PRINTED_LOSS = forall(w, forall(z, eq(loss(w, z), PARITY_LOSS)))
_SIZES = forall(z, eq(count(_z1, eq(label(w, _z1), label(w, z))), n))
is_block = Definition("is_block", (label, w, _A), negation(forall(z, differs(block_of(label, w)(z), _A))))
ENTRIES.explain(is_block, "The set A is a block of the partition w.")
_EXAMPLE = Instance({**example(2).values, w: 0, s: (0, 1)}, example(2).sizes)
_NOTE = "label[w, z] numbers the block of z in the partition w, and parity[z] is the xor of the bits of z."
_odd = indicator(is_block(label, w, _A)) * xor(parity, _A)


@ENTRIES.state(
    "samplewise/eq-13",
    "(13)",
    "on a sample that is a block, the empirical risk is its parity",
    eq(empirical_risk(loss, s, w), xor(parity, members(s))),
    [PRINTED_LOSS, holds(label, w, s)],
    example=_EXAMPLE,
    of=_OF,
    note=f"{_NOTE} The learner returns such a partition whenever the sample has no duplicates.",
)
def empirical(P: Argument) -> None:
    own = P.show(eq(block_of(label, w)(s(i)), members(s)), by=one_block(label=label, w=w, s=s, i=i, k=i))
    chain = P.calc(empirical_risk(loss, s, w)).eq(average(i, loss(w, s(i))), unfold=empirical_risk)
    chain.rewrite(P.given(PRINTED_LOSS)).rewrite(own).eq(xor(parity, members(s)))


@ENTRIES.state(
    "samplewise/eq-14",
    "(14)",
    "the population risk is the mean parity of the blocks",
    eq(risk(p, loss, w), total(_A, _odd) / BLOCKS),
    [UNIFORM, PRINTED_LOSS, _SIZES],
    example=_EXAMPLE,
    of=_OF,
    note=_NOTE,
)
def population(P: Argument) -> None:
    of = block_of(label, w)
    same, named = eq(of(_z1), of(z)), eq(label(w, _z1), label(w, z))
    with P.assuming(named) as h:
        P.show(same, by=h, unfold=block_of)
    with P.assuming(same) as h:
        inside = P.show(of(z)(_z1), by=[h.reversed, P.show(of(_z1)(_z1), unfold=[block_of, block])])
        P.show(named, by=inside, unfold=[block_of, block])
    full = P.calc(count(_z1, same)).rewrite(P.show(eq(same, named))).eq(n, by=P.given(_SIZES))
    number, listed = count(_z1, eq(of(_z1), _A)), is_block(label, w, _A)
    with P.assuming(eq(of(z), _A)) as h:
        found = P.calc(number).rewrite(h.reversed).eq(n, by=full)
    unless = P.show(either(differs(of(z), _A), eq(number, n)), by=found(A=_A, z=z), cases=[eq(of(z), _A)])
    absent, each = forall(z, differs(of(z), _A)), eq(number, n * indicator(listed))
    with P.assuming(differs(number, n)) as h:
        P.show(differs(of(z), _A), by=[h, unless(A=_A, z=z)])
    short = P.show(either(eq(number, n), absent))
    with P.assuming(negation(absent)) as h:
        present = P.show(listed, by=h, unfold=is_block)
        P.show(each, by=[present, P.show(eq(number, n), by=[h, short(A=_A)])])
    with P.assuming(absent) as h:
        P.show(each, by=[h, P.show(negation(listed), by=h, unfold=is_block)])
    counted = P.show(each, cases=[absent])
    (
        P.calc(risk(p, loss, w))
        .eq(total(z, p(z) * loss(w, z)), unfold=risk)
        .rewrite(P.given(UNIFORM), P.given(PRINTED_LOSS))
        .eq(total(_A, number * xor(parity, _A)) / size(Z))
        .rewrite(counted)
        .eq(total(_A, _odd) / BLOCKS)
    )


@ENTRIES.state(
    "samplewise/eq-15",
    "(15)",
    "the population risk, with the sample's own block set apart",
    eq(
        risk(p, loss, w),
        n / size(Z) * xor(parity, members(s)) + n / size(Z) * total(_A, indicator(differs(_A, members(s))) * _odd),
    ),
    [UNIFORM, PRINTED_LOSS, _SIZES, holds(label, w, s)],
    example=_EXAMPLE,
    of="samplewise/thm-III.1-d",
    note=_NOTE,
)
def own_block_apart(P: Argument) -> None:
    own = P.show(eq(block_of(label, w)(s(i)), members(s)), by=one_block(label=label, w=w, s=s, i=i, k=i))
    with P.assuming(forall(z, differs(block_of(label, w)(z), members(s)))) as h:
        never = P.show(differs(block_of(label, w)(s(i)), members(s)), by=h)
    listed = P.show(is_block(label, w, members(s)), by=[own(i=i), never(i=i)], unfold=is_block)
    others = total(_A, indicator(differs(_A, members(s))) * _odd)
    chain = P.calc(risk(p, loss, w)).eq(
        total(_A, _odd) / BLOCKS, by=population(p=p, loss=loss, label=label, parity=parity, w=w)
    )
    chain.eq((fn(_A, _odd)(members(s)) + others) / BLOCKS).eq(P.claim.goal.args[1], by=listed)


def refuted_for_construction(conclusion: str, at: Instance) -> Built:
    claim = stated(f"""
        for all table parity in Z -> Real
        given setting standard with any loss
        given setting partition_learner
        given sum(ind(parity[z] = 0), z in Z) = size(Z)/2 and sum(ind(parity[z] = 1), z in Z) = size(Z)/2
        given forall w in H: forall z in Z: loss(w, z) = xor(block_of(w)[z])
        {conclusion}
    """)
    return counterexample(
        claim, Instance({x: table for x, table in at.values.items() if x in claim.variables}, at.sizes)
    )


@ENTRIES.add(
    "samplewise/risks-half",
    "after (14)",
    "the expected risks of the construction are 1/2",
    of=_OF,
    note="The claim asks only that one of the two be 1/2. At n = 2, d = 3 both are 4/7. (c) needs only that they be "
    "equal, and they are.",
)
def risks_half() -> Built:
    return refuted_for_construction("E(r_S) = 1/2 or E(R) = 1/2", example(3))
