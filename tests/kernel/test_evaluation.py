"""Each operator of the evaluator, each way it holds a value, and what it must leave undecided."""

import itertools

import pytest
from flint import fmpq

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import MAX_BITS, MAX_WORK, Rejected, TooLarge, metered, work_left
from symbolic.kernel.terms import make, num
from symbolic.kernel.text import Reader, read_tree, read_type
from symbolic.kernel.values import Undecided
from tests.kernel.oracle import read

SIZES = {"A": 3, "L": 129, "M": 128, "V": 2**128, "X": MAX_WORK + 1, "Y": MAX_WORK}
VALUES = {
    "(: a A)": 1,
    "(: l L)": 5,
    "(: f (-> A Real))": (num(1), num(2), num(4)),
    "(: g (-> A A))": (1, 2, 2),
    "(: P (-> Real Bool))": read("(fn t Real (< t 0))"),
    "(: h (-> Bool A))": (2, 1),
    "(: u Y)": 5,
    "(: v Y)": 7,
    "x": num(2),
}
READER = Reader([*map(read, VALUES)], DEFINITIONS)
READER.define("at", [read("(: F (-> A Real))"), read("(: b A)")], "(@ F b)")
READER.define("less", [read("y")], "(fn t Real (- t y))")
READER.define("double", [], "(fn t Real (* 2 t))")
READER.define("doubled", [read("t")], "(@ (double) t)")
READER.define("twice", [read("(: F (-> Real Real))")], "(fn t Real (@ F (@ F t)))")
READER.define("partial", [read("y"), read("t")], "(@ (less y) t)")


def evaluator(proved=(), shortcuts=True):
    result = Evaluator(SIZES, map(read, proved), shortcuts)
    for variable, table in VALUES.items():
        result.assign(read(variable), table)
    return result


def value(text, **options):
    return evaluator(**options).value(READER.term(text))


def work(text, **options):
    prepared, term = evaluator(**options), READER.term(text)
    value(text, **options)  # what is cached between evaluators is then not counted
    with metered():
        prepared.value(term)
        return MAX_WORK - work_left()


def test_the_connectives_have_their_truth_tables():
    for p, q in itertools.product([False, True], repeat=2):
        found = [value(f"({op} ({p}) ({q}))".lower()) for op in ("and", "or", "=>", "=")]
        assert found == [p and q, p or q, q or not p, p == q]


def test_a_branch_that_is_not_taken_is_not_evaluated():
    unclear = "(< 0 (log 0))"
    assert value(f"(and (or (true) {unclear}) (=> (and (false) {unclear}) {unclear}))")
    assert value(f"(* 0 (if {unclear} 1 2))") == 0


def test_terms_have_their_values():
    expected = {
        "(prod b A (@ f b))": 8,
        "(prod b A (if (= b a) pi 2))": 4 * make("pi"),
        "(product k Real k 2 4)": 24,
        "(series k Real k 2 4)": 9,
        "(series k Real k 2 1)": 0,
        "(sum b A (if (= b a) x 1))": 4,
        "(sum b A (if (= b a) (@ f b) 1))": 4,
        "(sum b A (if (= b a) 1 (@ f b)))": 6,
        "(sum b A (if (= (@ g b) b) 5 1))": 7,
        "(sum b A (if (= (@ g (@ g b)) b) 5 1))": 7,
        "(sum b A (if (= b (@ g (@ g b))) 5 1))": 7,
        "(sum b A (if (= (@ f b) (/ (log 4) (log 2))) 5 1))": 7,
        "(sum b A (if (= b a) (@ f b) (@ f (@ g b))))": 8,
        "(sum b A (if (= (@ h (= b a)) b) 5 1))": 11,
        "(@ (if (true) (fn t Real (if (= t 2) 1 0)) (double)) (/ (log 4) (log 2)))": 1,
        "(E (fn m L (if (= 0 (- x 2)) 1 0)) (fn m L 1))": 129,
        "(doubled x)": 4,
        "(dist (fn b A (if (= b a) 1 (- (log 4) (* 2 (log 2))))))": True,
        "(sum o (* A Bool) (if (snd o) (@ f (fst o)) 0))": 7,
        "(snd (if (true) (pair x a) (pair 0 a)))": 1,
        "(fst (if (true) (pair x a) (pair 0 a)))": 2,
        "(= (pair x a) (pair 2 (@ g a)))": False,
        "(= (pair x a) (pair 2 a))": True,
        "(= (pair 1/2 a) (pair 1/3 a))": False,
        "(= (pair (* x 1/2) a) (pair 1 a))": True,
        "(= f (fn b A (^ 2 (if (= b a) 1 (if (= b (@ g b)) 2 0)))))": True,
        "(= f (fn b A 1))": False,
        "(sum (if (true) f (fn b A 0)))": 7,
        "(forall (if (true) (fn m L (= m l)) (fn m L (true))))": False,
        "(series k Real (@ (less x) k) 3 4)": 3,
        "(at f a)": 2,
        "(partial x 7)": 5,
        "(@ (less 1) x)": 1,
        "(integer (/ x 4))": False,
    }
    assert {text: value(text) for text in expected} == expected


def test_a_product_too_long_to_fold_keeps_every_factor():
    long = num(fmpq(2) ** (MAX_BITS - 1))
    assert value(f"(product k Real (if (= k 3) 3 (^ 2 {MAX_BITS - 1})) 1 3)") is 3 * make("*", long, long)


def test_only_a_small_type_is_held_as_positions():
    sizes = {"(-> M Bool)": 2**128, "(* L V)": 129 * 2**128, "(-> Bool A)": 9}
    sizes |= dict.fromkeys(["(-> L Bool)", "(-> Bool V)", "(* Real A)", "(* A Real)", "(-> Real A)"])
    assert {text: evaluator().size(read_type(read_tree(text))) for text in sizes} == sizes


@pytest.mark.parametrize(
    ("text", "error", "cause"),
    [
        ("(sum b B 1)", Rejected, "B has no size"),
        ("y", Rejected, "y has no value"),
        ("(entropy (A))", Rejected, "has no value"),
        ("(sum b X 1)", TooLarge, "too many elements"),
        ("(E (fn s (-> L Bool) 1) (fn s (-> L Bool) 1))", TooLarge, "too many elements"),
        ("(sum b Y 1)", Rejected, "limit on work"),
        (f"(series k Real 1 0 {MAX_WORK + 1})", TooLarge, "too many terms"),
        (f"(series k Real 1 1 {MAX_WORK + 1})", Rejected, "limit on work"),
        ("(series k Real 1 1/2 2)", Undecided, "not integers"),
        ("(series k Real 1 1 5/2)", Undecided, "not integers"),
        ("(= (pair pi a) (pair pi a))", Undecided, "must be rational"),
        ("(forall P)", Undecided, "all real numbers"),
        ("(forall t Real (= t (abs t)))", Undecided, "all real numbers"),
        ("(forall t Real (=> (< 0 t) (< 0 t)))", Undecided, "all real numbers"),
        ("(forall t Real (< 0 (if (forall u Real (< t u)) 1 0)))", Undecided, "all real numbers"),
    ],
)
def test_what_cannot_be_evaluated_is_refused(text, error, cause):
    with pytest.raises(error, match=cause), metered(50_000):
        value(text)


def test_a_weight_on_too_many_outcomes_is_refused():
    found, weight = evaluator(), "(: W (-> (-> L Bool) Real))"
    found.assign(read(weight), read("(fn s (-> L Bool) 1)"))
    with pytest.raises(TooLarge, match="too many elements"):
        found.holds(read(f"(forall s (-> L Bool) (=> (!= (@ {weight} s) 0) (true)))"))


def test_misuse_is_refused():
    for sizes in ({"A": 0}, {"Bool": 3}, {"Real": 3}):
        with pytest.raises(Rejected, match="only type variables have sizes"):
            Evaluator(sizes)
    with pytest.raises(Rejected, match="two values"):
        evaluator().assign(read("x"), num(3))
    with pytest.raises(Rejected, match="does not fit"):
        evaluator().assign(read("y"), 0)
    with pytest.raises(Rejected, match="not a formula"):
        evaluator().holds(num(1))


def ranged(integer="k", first="(<= 1 k)", last="(<= k 3)", body="(< k 4)"):
    return f"(forall k Real (=> (integer {integer}) (=> {first} (=> {last} {body}))))"


def test_a_statement_about_a_range_of_integers_is_checked_at_each():
    bodies = ["(< k 4)", "(< k 3)", "(< 1 k)", "(=> (< 1 k) (<= 2 k))"]
    assert [value(ranged(body=body)) for body in bodies] == [True, False, False, True]
    assert value(f"(series j Real (if {ranged(last='(<= k j)', first='(<= (- j 1) k)')} 1 0) 1 9)") == 3


@pytest.mark.parametrize(
    "text",
    [
        ranged(integer="x"),
        ranged(first="(<= 1 x)", body="(@ P k)"),
        ranged(last="(<= x 3)"),
        ranged("x", "(<= 1 x)", "(<= x 3)"),
        ranged("0", "(<= -1 0)", "(<= 0 3)"),
        f"(series j Real (if {ranged('j', '(<= 1 j)', '(<= j 3)')} 1 0) 1 1)",
        ranged(first="(<= (- k 1) k)", body="(@ P k)"),
        ranged(last="(<= k (+ k 1))"),
        ranged(first="(or (<= 1 k) (<= 1 x))", body="(@ P k)"),
    ],
)
def test_other_guards_give_no_range(text):
    with pytest.raises(Undecided, match="all real numbers"):
        value(text)


def test_a_comparison_for_all_reals_holds_only_if_it_was_proved():
    text, known = "(forall t Real (<= (* x t) (exp t)))", "(forall u Real (<= (* 2 u) (exp u)))"
    assert value(text, proved=["(true)", known])
    for proved in ([], [known.replace("2", "1")], [known.replace("2", "(+ 2 (- y y))")]):
        with pytest.raises(Undecided, match="needs a proof") as error:
            value(text, proved=proved)
        assert error.value.formula is read(known)


def test_a_result_is_remembered_while_the_variables_that_it_uses_stay():
    assert work("(sum m L (sum k L (* (sum j L (if (= j m) 1 2)) (if (= k m) 1 2))))") < 3 * 129**2
    assert work("(sum m L (* (if (= m l) 1 2) (/ (^ 3 9000) (^ 3 8999))))") < 129 * 50


def test_a_long_body_costs_more_than_a_short_one():
    body = "(+ k " * 100 + "k" + ")" * 100
    assert work(f"(series k Real {body} 1 200)") - work(f"(series k Real {body} 1 100)") > 500


def test_a_long_function_is_computed_only_where_it_is_used():
    assert work("(@ (if (true) (fn m L x) (fn m L 1)) l)") < 129


def test_without_shortcuts_a_mean_visits_outcomes_of_weight_zero():
    mu = "(fn m L (if (= m l) 1 0))"
    text = f"(sum k L (E {mu} (fn m L (if (= m k) 1 2))))"
    assert work(text) < 129**2 < work(text, shortcuts=False)


def test_calls_of_one_function_by_another_count_as_work():
    assert work(f"(@ {'(twice ' * 11}(fn t Real (- t (@ f a))){')' * 11} 0)") > 2**10


def test_a_mixture_of_two_points_is_not_listed():
    with metered(5000):
        assert value("(dist (fn w Y (+ (* 1/3 (if (= w u) 1 0)) (* 2/3 (if (= w v) 1 0)))))")
