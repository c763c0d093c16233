"""Means, suprema, lists and the words of the language on instances: their values, and where they have none."""

import random

import pytest
from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.domains import conditions, defined
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.logic import assume, logic
from symbolic.kernel.replay import Verifier
from symbolic.kernel.terms import num
from symbolic.kernel.values import Undecided
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import certificate
from tests.kernel.measures import reader
from tests.kernel.models import Model

VALUES = {
    "X (-> 'O Real)": ("0", "1", "3"),
    "F (-> 'O (-> Real Real))": ("(fn k Real 0)", "(fn k Real k)", "(fn k Real (min k 2))"),
    "mu (-> O Real)": ("0", "1/4", "3/4"),
    "Y (-> O Real)": ("0", "1", "2"),
    "g (-> Real Real)": "(fn x Real (^ x 2))",
    "gs (-> Real (-> Real Real))": "(fn k Real (fn x Real (* k (@ g x))))",
    "wild (-> Real Bool)": "(fn x Real (forall y Real (<= x (@ g y))))",
    "n Real": "3",
}
read = reader(*VALUES)
WEIGHTS = {"'O": (fmpq(1, 2), fmpq(1, 3), fmpq(1, 6))}
SHORT = {"LAW": "(law_of M X)", "M": "(fn f (-> 'O Real) (mean f))", "INVERSE": "(fn x Real (/ 1 x))"}
SHORT |= {"UPTO": "(fn k Real (and (integer k) (and (<= 1 k) (<= k n))))", "NEVER": "(fn o 'O (< 5 (@ X o)))"}


def t(text):
    for name, meaning in SHORT.items():
        text = text.replace(name, meaning)
    return read(text)


def evaluator(weights=WEIGHTS):
    found = Evaluator({"'O": 3, "O": 3}, weights=weights)
    for name, table in VALUES.items():
        found.assign(read(name.split()[0]), tuple(map(read, table)) if isinstance(table, tuple) else read(table))
    return found


def mixture(a, b):
    return f"(mixed_law (added_laws (scaled_law {a} (coin_law 0)) (scaled_law {b} (coin_law 1))))"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(mean X)", "5/6"),
        ("(mean Y)", "1"),
        ("(mean v (* 'O O) (* (@ X (fst v)) (^ (@ Y (snd v)) 2)))", "25/18"),
        ("(mean v (* O 'O) (@ X (snd v)))", "5/6"),
        ("(mean s (-> Bool 'O) (if (= (@ s (true)) (@ s (false))) 1 0))", "7/18"),
        ("(mean s (-> 'O Bool) (mean o 'O (if (@ s o) 1 0)))", "1/2"),
        ("(variance M X)", "41/36"),
        ("(@ (conditioned M (fn o 'O (< 0 (@ X o)))) (fn o 'O (/ 1 (@ X o))))", "7/9"),
        ("(@ (product_law LAW (coin_law 1/4)) (fn v (* Real Real) (+ (fst v) (snd v))))", "13/12"),
        ("(@ (coin_law 1) INVERSE)", "1"),
        (f"(@ {mixture(0, 1)} INVERSE)", "1"),
        ("(finite_TV LAW (coin_law 1/2))", "1/6"),
        ("(finite_chi2 (coin_law 1) LAW)", "2"),
        ("(finite_KL (coin_law 1) LAW)", "(log 3)"),
        ("(I mu (fn o O (/ 1 (@ Y o))) (fn o O (true)))", "0"),
        ("(E (given mu (fn o O (/ 1 (@ Y o))) 1) Y)", "1"),
        ("(sum (given mu (fn o O (/ 1 (@ Y o))) 1))", "1"),
        ("(sup X (fn o 'O (< (@ X o) 2)))", "1"),
        ("(sup INVERSE UPTO)", "1"),
        ("(infimum (fn k Real k) (fn k Real (and (integer k) (and (< -7/2 k) (< k 0)))))", "-3"),
        ("(infimum INVERSE UPTO)", "1/3"),
        ("(sup g (fn k Real (and (integer k) (and (< -7/2 k) (not (<= pi k))))))", "9"),
        ("(sup g (fn k Real (and (integer k) (= n k))))", "9"),
        ("(sup k Real 1 (fn k Real (and (integer k) (and (< 0 (/ 1 k)) (and (<= 1 k) (<= k n))))))", "1"),
        ("(sum_where g (fn k Real (and (@ UPTO k) (!= k 2))))", "10"),
        ("(sum_where INVERSE (fn k Real (and (@ UPTO k) (< k 0))))", "0"),
        ("(mean o 'O (if (= (list (@ F o) 1 2) (list (fn k Real (- k 1)) 2 3)) 1 0))", "1/2"),
        ("(mean o 'O (if (= (list (@ F o) 1 n) (list (fn k Real k) 1 n)) 1 0))", "1/3"),
        ("(+ (fst (list INVERSE 2 n)) (@ (snd (list INVERSE 2 n)) 2))", "7/3"),
        ("(fst (list INVERSE 2 -5))", "0"),
    ],
)
def test_a_value(text, expected):
    assert evaluator().holds(t(f"(= {text} {expected})")) and evaluator().holds(defined(t(text), True))


@pytest.mark.parametrize(
    "text",
    [
        "(mean o 'O (/ 1 (@ X o)))",
        "(@ LAW INVERSE)",
        "(@ (conditioned M NEVER) X)",
        "(@ (coin_law 2) g)",
        "(@ (coin_law -1) g)",
        f"(@ {mixture('1/2', '1/4')} g)",
        f"(@ {mixture(2, -1)} g)",
        "(finite_density LAW (coin_law 1) 0)",
        "(sup X NEVER)",
        "(sup o 'O (/ 1 (@ X o)) (fn o 'O (true)))",
        "(sup X (fn o 'O (< 0 (/ 1 (@ X o)))))",
        "(sum_where (fn k Real (/ 1 (- k 2))) UPTO)",
        "(list INVERSE 0 1)",
        "(list g 1/2 1)",
        "(list g 1 3/2)",
        "(E (given mu Y 0) Y)",
        "(E (fn o O (/ 1 (@ Y o))) Y)",
        "(E mu (fn o O (/ 1 (- (@ Y o) 1))))",
        "(I mu Y (fn o O (/ 1 (- (@ Y o) 1))))",
        "(I (fn o O (- (@ Y o) 1/2)) Y Y)",
        "(sum o O (@ (given mu Y 1) (if (< 0 (/ 1 0)) o o)))",
    ],
)
def test_no_value(text):
    assert not evaluator().holds(defined(t(text), True))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("(integrable o 'O (/ 1 (@ X o)))", True),
        ("(has_mean LAW INVERSE)", True),
        ("(has_mean (coin_law 2) g)", True),
        ("(has_mean (conditioned M (fn o 'O (< 0 (@ X o)))) X)", True),
        ("(bounded_below (fn k Real (/ 1 (- k 1))) UPTO)", True),
        ("(bounded_above X NEVER)", True),
        ("(measurable g)", True),
        ("(forall k Real (=> (integer k) (measurable (@ gs k))))", True),
        ("(forall k Real (=> (integer k) (integrable o 'O (@ F o k))))", True),
        ("(measurable v (* 'O Real) (* (@ X (fst v)) (@ g (snd v))))", True),
        ("(forall k Real (< -1 (@ g k)))", True),
        ("(forall k Real (< (@ g k) -1))", False),
        ("(some UPTO)", True),
        ("(has_mean (conditioned M NEVER) X)", True),
        ("(= (sup X NEVER) (sup Y (fn o O (false))))", True),
        ("(= (pair n Y) (pair 3 (fn o O (abs (@ Y o)))))", True),
        ("(forall o O (=> (!= (@ mu o) 0) (< 0 (@ Y o))))", True),
        ("(forall o O (=> (!= (@ mu o) 1/4) (< 0 (@ Y o))))", False),
        ("(forall a O (forall o O (=> (!= (@ mu a) 0) (< 0 (@ Y o)))))", False),
        ("(forall o O (=> (!= (@ (given mu Y (@ Y o)) o) 0) (< 0 (@ Y o))))", True),
        ("(forall a O (forall o O (=> (!= (@ mu o) 0) (<= (@ Y a) (@ Y o)))))", False),
        ("(forall a O (forall o O (=> (!= (@ mu o) 0) (< (Pr mu Y (+ (@ Y a) (* 0 (@ Y o)))) 1/2))))", False),
        (
            "(forall a O (forall o O (=> (!= (@ mu o) 0) (< (Pr mu (fn b O (@ Y b)) (min (@ Y a) (@ Y o))) 1/2))))",
            False,
        ),
        ("(forall a O (forall o O (=> (!= (@ (given mu Y (@ Y a)) o) 0) (< (@ Y o) 2))))", False),
        ("(some (fn k Real (and (@ UPTO k) (= (@ g k) 5))))", False),
        ("(finite_indep_among M F 1 1)", True),
        ("(finite_indep_among M F 1 2)", False),
        ("(finite_has_KL LAW (coin_law 1/2))", False),
        ("(any_indep M X (fn o 'O 1))", True),
        ("(= (list g 1 0) (list INVERSE 5 2))", True),
        ("(= (list (fn k Real 0) 1 1) (list (fn k Real 0) 1 2))", False),
    ],
)
def test_a_truth_value(text, expected):
    assert evaluator().holds(t(text)) is expected


@pytest.mark.parametrize(
    "text",
    [
        "(= (mean g) 1)",
        "(integrable g)",
        "(measurable wild)",
        "(has_mean (normal_law 0 1) g)",
        "(any_indep M X X)",
        "(= (sup g (fn k Real (and (<= 0 k) (<= k 1/2)))) 0)",
        "(bounded_above INVERSE (fn k Real (and (< 0 k) (<= k 1))))",
        "(bounded_above g (fn k Real (and (integer k) (<= 0 k))))",
        "(bounded_above (fn k Real (* -1 (min 1 k))) (fn k Real (<= k 0)))",
        "(bounded_above (fn k Real (min k k)) (fn k Real (<= 0 k)))",
        "(bounded_above (fn k Real (* -1 (min 1 (neg k)))) (fn k Real (<= 0 k)))",
        "(bounded_above (fn k Real (/ 1 (min 1 k))) (fn k Real (<= 0 k)))",
        "(bounded_above (fn k Real (/ k 2)) (fn k Real (<= 0 k)))",
        "(bounded_above (fn k Real (+ k (min 1 k))) (fn k Real (<= 0 k)))",
        "(forall k Real (=> (integer k) (=> (and (<= 1 k) (<= k (/ 1 0))) (= k 1))))",
        "(forall x Real (forall y Real (= x y)))",
        "(forall f (-> Real Real) (= (@ f 0) (@ f 1)))",
        "(forall f (-> Real Bool) (@ f 0))",
        "(forall v (* Real Real) (= (fst v) (snd v)))",
        "(= (snd (list g 1 1)) (snd (list g 1 2)))",
        "(= (pair 5 (snd (list g 1 1))) (list g 1 1))",
        "(= (pair 1 g) (list g 1 1))",
        "(= (pair (true) (snd (list g 1 1))) (pair (true) (snd (list g 1 1))))",
        "(= (sup X NEVER) 0)",
        "(forall k Real (=> (integer k) (=> (forall b Bool (not (@ UPTO k))) (false))))",
        "(= (@ (snd (list g 1 1)) 2) 4)",
    ],
)
def test_evaluation_does_not_guess(text):
    with pytest.raises(Undecided):
        evaluator().holds(t(text))


def test_ranges_of_integers_agree_with_enumeration():
    rng, decided = random.Random(0), 0

    def condition(depth, names):
        if depth == 0:
            sides = [rng.choice(names), rng.choice([*names, "-2", "1/2", "3"])]
            return f"({rng.choice(['<', '<=', '=', '!='])} {' '.join(rng.sample(sides, 2))})"
        a, b = condition(depth - 1, names), condition(rng.randrange(depth), names)
        return rng.choice([f"(and {a} {b})", f"(or {a} {b})", f"(=> {a} {b})", f"(not {a})"])

    for _ in range(150):
        links = [f"({rng.choice(['<', '<='])} {pair})" for pair in ("-2 i", "i k", "k 7/2")]
        guard = rng.choice([f"(and {links[0]} (and {links[1]} {links[2]}))", condition(2, "ik")])
        inner = f"(forall k Real (=> (integer k) (=> {guard} {condition(2, 'ik')})))"
        formula = t(f"(forall i Real (=> (integer i) {inner}))")
        try:
            found = Evaluator({}).holds(formula)
        except Undecided:
            continue
        decided += 1
        assert found == Model({}, rng)(formula), formula
    assert decided > 70


@pytest.mark.parametrize(
    "weights",
    [{"O": WEIGHTS["'O"]}, {"'A": (1,)}, {"'O": (fmpq(1, 2),) * 2}, {"'O": (0, 0, 1)}, {"'O": (1, 1, 1)}, {"'O": ()}],
)
def test_weights_must_be_a_positive_law_on_an_abstract_type(weights):
    with pytest.raises(Rejected, match="has weights"):
        evaluator(weights)


@pytest.mark.parametrize("guarded", [True, False])
def test_finiteness_never_says_that_a_part_has_a_value(guarded):
    for text in (
        "(integrable INVERSE)",
        "(measurable INVERSE)",
        "(has_mean LAW INVERSE)",
        "(bounded_below INVERSE UPTO)",
    ):
        assert conditions(t(text), guarded) == ()
    assert conditions(t("(mean INVERSE)"), guarded) == (
        t("(= (mean x Real (if (not (= x 0)) 1 0)) 1)"),
        t("(integrable INVERSE)"),
    )
    assert conditions(t("(sup g UPTO)"), guarded) == (t("(some UPTO)"), t("(bounded_above g UPTO)"))


def verdict(claim, method, steps=(), values=(), weights=WEIGHTS):
    witness = Instance({t("X"): tuple(map(num, values))}, {"'O": 3}, weights=weights)
    return Verifier().document(certificate("case", claim, Proof(method, steps, witness))).verdict


def test_the_mean_of_an_inverse_is_undefined_at_zero():
    given = (t("(integrable X)"), t("(integrable o 'O (/ 1 (@ X o)))"))
    claim = Claim(t("(>= (mean o 'O (/ 1 (@ X o))) (/ 1 (mean X)))"), (t("X"),), given, defined=True)
    assert verdict(claim, "no-value", values=(0, 1, 3)) == "undefined"
    assert verdict(claim, "counterexample", values=(-1, 1, 3)) == "refuted"
    for method, values in (("counterexample", (0, 1, 3)), ("no-value", (1, 1, 3))):
        with pytest.raises(Rejected, match="at the witness"):
            verdict(claim, method, values=values)


def test_a_verdict_uses_the_weights_of_its_witness():
    claim = Claim(t("(>= (mean X) 1)"), (t("X"),), (t("(integrable X)"),), defined=True)
    assert verdict(claim, "counterexample", values=(0, 1, 3)) == "refuted"
    with pytest.raises(Rejected, match="at the witness"):
        verdict(claim, "counterexample", values=(0, 1, 3), weights={})


def test_a_mean_in_a_conclusion_must_be_shown_to_exist():
    claim = Claim(t("(or (< (mean X) 0) (<= 0 (mean X)))"), (t("X"),), (t("(measurable X)"),), defined=True)
    with pytest.raises(Rejected, match="does not follow"):
        logic(claim.goal, [assume(claim.given[0])])


def test_the_conditions_of_a_divergence_are_read_once_for_each_cell():
    on, size = reader("mu (-> O Real)", "G (-> O Bool)"), 400
    found = Evaluator({"O": size})
    found.assign(on("mu"), (num(fmpq(1, size)),) * size)
    found.assign(on("G"), (0, 1) * (size // 2))
    with metered(size**2 // 4):
        assert found.holds(defined(on("(E mu (fn o O (KL (given mu G (@ G o)) G (fn y Bool 1/2))))"), True))


def test_the_conditions_of_an_information_are_read_on_the_support_of_a_sparse_weight():
    on = reader("mu (-> O Real)", "Y (-> O Bool)", "G (-> O Bool)", "a O", "b O")
    found = Evaluator({"O": 10**7})
    found.assign(on("a"), 5)
    found.assign(on("b"), 9)
    found.assign(on("mu"), on("(fn o O (+ (if (= o a) 1/2 0) (if (= o b) 1/2 0)))"))
    found.assign(on("G"), on("(fn o O (= o a))"))
    found.assign(on("Y"), on("(fn o O (= o b))"))
    cell = "(given mu G (@ G o))"
    with metered(50_000):
        for body in (f"(I {cell} Y G)", f"(KL {cell} Y (fn y Bool 1/2))"):
            assert found.holds(defined(on(f"(E mu (fn o O {body}))"), True))
        assert not found.holds(defined(on(f"(E mu (fn o O (KL {cell} Y (fn y Bool (if y 0 1)))))"), True))
        assert not found.holds(defined(on(f"(E mu (fn o O (KL {cell} Y (fn y Bool (if y 1 0)))))"), True))


@pytest.mark.parametrize(
    ("text", "scope"),
    [
        ("(<= 0 (mean X))", "universal"),
        ("(<= 0 (mean g))", "universal"),
        ("(<= 0 (@ (normal_law 0 1) g))", "universal"),
        ("(<= 0 (length (: v (-> Dim Real))))", "universal"),
        ("(<= (mean Y) (mean X))", "general"),
        ("(<= (entropy (A)) (mean g))", "general"),
        ("(<= 0 (infimum g UPTO))", "scalar"),
    ],
)
def test_the_scope(text, scope):
    assert Claim(t(text), tuple(t(text).free), defined=True).scope == scope
