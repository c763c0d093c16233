"""Each rule, used as it may be and as it may not."""

import itertools
import random

import pytest

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.entropy import copy, copy_facts, shannon
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, unfold, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.measure import measurable
from symbolic.kernel.scalar import compute, convert, limit, monotone, sign, whole
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Definition, forall, implies, make, var
from symbolic.kernel.text import Reader
from symbolic.kernel.theorem import RULES
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.language.writer import in_order
from tests.kernel.oracle import evaluate
from tests.kernel.oracle import read as t

x, y = var("x"), var("y")
COPY = ({"A": "C"}, ["B"], [])
FINITE = t("(<= 0 (sum i N 1))")


def fact(text):
    return assume(t(text))


def signed(goal, form=None, given=(), equal=(), splits=(None,), precision=64):
    cuts = [split and t(split) for split in splits]
    return sign(t(goal), form and t(form), [*map(fact, given)], [*map(fact, equal)], cuts, precision)


def copied(conclusion, *hypotheses):
    goal = implies(copy_facts(*COPY), t(conclusion))
    return logic(goal, [fact(h) for h in hypotheses])


UNIT = ["(<= 0 x)", "(<= x 1)"]
HALVES = ["(<= x 1/2)", None, None]
ACCEPTED = [
    (lambda: fact("(< 0 x)"), "0 < x |- 0 < x"),
    (lambda: discharge(0 < x, assume(0 < x)), " |- 0 < x => 0 < x"),
    (lambda: discharge(0 < y, assume(0 < x)), "0 < x |- 0 < y => 0 < x"),
    (lambda: generalize(x, signed("(<= 0 (^ x 2))")), " |- forall t: 0 <= t^2"),
    (lambda: generalize(y, assume(0 < x)), "0 < x |- forall t: 0 < x"),
    (lambda: use(law("exp-log"), [y], [assume(0 < y)]), "0 < y |- exp(log(y)) = y"),
    (lambda: use(law("floor-below"), [x + y]), " |- floor(x + y) <= x + y"),
    (lambda: use(law("exp-add"), [var("t")]), " |- forall u: exp(t + u) = exp(t)*exp(u)"),
    (lambda: at_types(law("reflexive"), {"'A": REAL}), " |- forall t: t = t"),
    (lambda: at_types(assume(FINITE), {"N": BOOL}), "0 <= size(Bool) |- 0 <= size(Bool)"),
    (lambda: discharge(0 < x, logic(0 < x, [assume(0 < x), measurable(t("(fn x Real x)"))])), " |- 0 < x => 0 < x"),
    (lambda: law("log-exp"), " |- forall t: log(exp(t)) = t"),
    (lambda: unfold(Definition("f", (x,), make("ceil", x))(y)), " |- f(y) = -floor(-y)"),
    (lambda: logic(t("(or (< x y) (<= y x))")), " |- x < y or y <= x"),
    (lambda: logic(x <= y, [fact("(= x y)")]), "x = y |- x <= y"),
    (lambda: convert(x + 1 < y + 1, assume(x < y)), "x < y |- x + 1 < y + 1"),
    (lambda: convert(y < 1, assume(y < x / x), [assume(0 < x)]), "0 < x, y < x/x |- y < 1"),
    (lambda: convert(y < 2, assume(y < x), [], [fact("(= x 2)")]), "x = 2, y < x |- y < 2"),
    (lambda: signed("(<= (* 2 x) (+ (^ x 2) 1))", "(^ (- x 1) 2)"), " |- 2*x <= x^2 + 1"),
    (lambda: signed("(= (/ x x) 1)", "0", ["(not (= x 0))"]), "not (x = 0) |- x/x = 1"),
    (lambda: signed("(< 0 (exp x))"), " |- 0 < exp(x)"),
    (lambda: signed("(< 0 (/ 1 x))", None, ["(< 0 x)"]), "0 < x |- 0 < 1/x"),
    (lambda: signed("(false)", None, ["(< x 0)", "(<= 0 x)"]), "0 <= x, x < 0 |- false"),
    (lambda: signed("(< (* x (- 1 x)) 3/5)", None, UNIT, splits=HALVES), "0 <= x, x <= 1 |- x*(1 - x) < 3/5"),
    (lambda: compute(t("(= (+ (log 2) (log 3)) (log 6))")), " |- log(2) + log(3) = log(6)"),
    (lambda: compute(t("(= (series k Real k 3 1) 0)")), " |- sum(k, k, 3, 1) = 0"),
    (lambda: compute(t("(= (^ 0 0) (floor (log2 2)))")), " |- 0^0 = floor(log2(2))"),
    (lambda: compute(t("(= (* 0 (log 0)) 0)")), " |- 0*log(0) = 0"),
    (lambda: whole(x**2 - make("floor", y), [fact("(integer x)")]), "integer(x) |- integer(x^2 - floor(y))"),
    (
        lambda: use(monotone(t("(fn x Real (sqrt x))"), True), [x, y]),
        " |- x < y => (forall t: x <= t => t <= y => 0 <= t)"
        " => (forall t: x < t => t < y => 0 < t and 0 < 1/(2*sqrt(t))) => sqrt(x) < sqrt(y)",
    ),
    (
        lambda: use(limit(t("(fn n Real (- y (* x n)))")), [1]),
        " |- 0 < x => (forall t: integer(t) => 1 <= t => 0 <= y - x*t) => false",
    ),
    (lambda: algebra(t("(= (sum i N x) (* x (sum i N 1)))")), " |- sum(x, i in N) = x*size(N)"),
    (lambda: shannon(t("(entropy (A) (B))")), " |- 0 <= H(A,B) - H(B)"),
    (lambda: copy(copied("(< 0 x)", "(< 0 x)"), *COPY), "0 < x |- 0 < x"),
]
REFUSED = [
    (lambda: assume(x), "not a formula"),
    (lambda: discharge(x, assume(0 < x)), "=> takes"),
    (lambda: generalize(x, assume(0 < x)), "free in the hypothesis 0 < x"),
    (lambda: generalize(x + 1, law("log-exp")), "not a variable"),
    (lambda: use(law("exp-log"), [y], [assume(0 <= y)]), "does not take 0 <= y"),
    (lambda: use(law("log-exp"), [x, y]), "does not take y"),
    (lambda: use(law("log-exp"), [0 < x]), "@ takes"),
    (lambda: at_types(assume(FINITE), {"N": REAL}), "finite type"),
    (lambda: at_types(assume(FINITE), {"N": Type("'A")}), "finite type"),
    (lambda: at_types(law("log-exp"), {"Real": BOOL}), "not a type variable"),
    (lambda: law("choice"), "no law"),
    (lambda: unfold(x + 1), "not the use of a definition"),
    (lambda: Definition("f", (x,), x + y), "not its parameter"),
    (lambda: Definition("f", (x, var("x", BOOL)), x), "different names"),
    (lambda: Definition("f", (), FINITE), "none of its parameters"),
    (lambda: Definition("f", (), t("(entropy (A))")), "not its parameter"),
    (lambda: Reader([], DEFINITIONS).define("E", [], "1"), "already has a meaning"),
    (lambda: logic(x < y, [assume(x <= y)]), "does not follow"),
    (lambda: logic(x, [fact("(false)")]), "not a formula"),
    (lambda: convert(x < y, assume(x <= y)), "not another form"),
    (lambda: convert(y < 1, assume(y < x / x)), "not another form"),
    (lambda: convert(forall(y, y <= x), assume(forall(y, y <= y))), "not another form"),
    (lambda: convert(y < 2, assume(y < x), [], [assume(x <= 2)]), "not an equation"),
    (lambda: signed("(< (* 2 x) (+ (^ x 2) 1))", "(^ (- x 1) 2)"), "do not show"),
    (lambda: signed("(<= x (^ x 2))", "(^ (- x 1) 2)"), "not identically"),
    (lambda: signed("(= (/ x x) 1)", "0", ["(<= 0 x)"]), "not identically"),
    (lambda: signed("(<= 0 (sqrt x))"), "do not show"),
    (lambda: signed("(<= 0 (/ 1 x))", None, ["(<= 0 x)"]), "do not show"),
    (lambda: signed("(false)", None, ["(<= x 0)", "(<= 0 x)"]), "do not show"),
    (lambda: signed("(< (* x (- 1 x)) 1/4)", None, UNIT, splits=HALVES), "do not show"),
    (lambda: signed("(<= x 1/2)", splits=HALVES[:2]), "leave out"),
    (lambda: signed("(<= x 0)", splits=[]), "leave out"),
    (lambda: signed("(<= 0 1)", splits=[None, None]), "not a tree"),
    (lambda: signed("(<= 0 1)", precision=10**9), "precision"),
    (lambda: signed("(integer x)"), "not a comparison"),
    (lambda: compute(t("(< pi 3)")), "is false"),
    (lambda: compute(t("(= (/ 1 0) 0)")), "not clear"),
    (lambda: compute(t("(= x x)")), "no value"),
    (lambda: compute(FINITE), "no size"),
    (lambda: compute(t("(= (series k Real 1 1/2 1) 1)")), "not integers"),
    (lambda: compute(t("(forall x Real (<= 0 x))")), "needs a proof"),
    (lambda: whole(x), "not known"),
    (lambda: whole(t("(^ 2 -1)")), "not known"),
    (lambda: whole(x / 2, [fact("(integer x)")]), "not known"),
    (lambda: monotone(t("(fn x Real (floor x))")), "no rule for the derivative"),
    (lambda: monotone(x), "not a real function"),
    (lambda: limit(t("(fn n Real (- n n))")), "indeterminate"),
    (lambda: limit(t("(fn n Real (^ (+ 1 (/ 1 n)) n))")), "indeterminate"),
    (lambda: limit(t("(fn n Real n)")), "without bound"),
    (lambda: shannon(x), "not an entropy"),
    (lambda: shannon(t("(indep (A) (B))")), "not an entropy"),
    (lambda: copy(assume(0 < x), *COPY), "does not start"),
    (lambda: copy(copied("(< 0 x)", "(< 0 x)", "(= (entropy (C)) 0)"), *COPY), "already in use"),
    (lambda: copy(discharge(copy_facts(*COPY), assume(copy_facts(*COPY))), *COPY), "already in use"),
    (lambda: copy_facts({"A": "C", "B": "C"}, [], []), "different names"),
    (lambda: copy_facts({"A": "B"}, ["B"], []), "different names"),
]


@pytest.mark.parametrize(("step", "result"), ACCEPTED)
def test_a_rule_gives_its_theorem(step, result):
    assert repr(step()) == result


@pytest.mark.parametrize(("step", "cause"), REFUSED)
def test_misuse_is_rejected(step, cause):
    with pytest.raises(Rejected, match=cause):
        step()


def test_no_rule_is_left_out():
    assert {step.rule for step in in_order([step() for step, _ in ACCEPTED])} == set(RULES) - {"cite"}  # in test_replay


def test_a_copy_has_the_law_of_its_original_and_is_independent_given_the_rest():
    facts = assume(copy_facts(*COPY))
    for text in (
        "(= (entropy (C)) (entropy (A)))",
        "(= (entropy (B C)) (entropy (A B)))",
        "(= (information (C) (A) (B)) 0)",
    ):
        assert logic(expand(t(text)), [facts]).hypotheses == facts.hypotheses


def test_logic_agrees_with_truth_tables():
    rng, letters = random.Random(1), [var(name, BOOL) for name in "pqr"]
    comparisons = [make(op, *sides) for op in ("<", "<=") for sides in ((x, y), (y, x))]

    def formula(depth, atoms):
        if depth == 0:
            return rng.choice(atoms)
        op = rng.choice(["not", "and", "or", "=>"])
        return make(op, *(formula(rng.randrange(depth), atoms) for _ in range(1 if op == "not" else 2)))

    rows = itertools.product(*[[False, True]] * 3, [-1, 0, 1], [0])
    points = [dict(zip([*letters, x, y], row, strict=True)) for row in rows]
    accepted = 0
    for trial in range(600):
        atoms = [*letters, t("(true)"), t("(false)"), *([*comparisons, t("(= x y)")] if trial % 2 else [])]
        premise, goal = formula(4, atoms), formula(4, atoms)
        valid = all(evaluate(implies(premise, goal), point) for point in points)
        try:
            logic(goal, [assume(premise)])
        except Rejected:
            assert not valid or trial % 2  # it does not know that the order is total
        else:
            assert valid
            accepted += 1
    assert accepted > 100
