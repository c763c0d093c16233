"""Statements about all real numbers at an instance: by their exceptions, or by a proof of what is left of them."""

import pytest

from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import metered
from symbolic.kernel.values import Undecided
from tests.kernel.measures import reader

VALUES = {
    "a (-> Real Real)": "(fn k Real (if (= k 1) 5 (if (= k 2) -1 2)))",
    "f (-> Real Real)": "(fn x Real (abs x))",
    "g (-> (-> Dim Real) Real)": "(fn v (-> Dim Real) (sum j Dim (^ (@ v j) 2)))",
    "X (-> O Real)": ("0", "3"),
    "c Real": "2",
}
read = reader(*VALUES)
LIPSCHITZ = "(forall x Real (forall y Real (<= (abs (- (abs x) (abs y))) (* 2 (abs (- x y))))))"
SQUARES = "(forall x Real (forall y Real (<= (* 2 (* x y)) (+ (^ x 2) (^ y 2)))))"
PEAK = "(<= (sup t Real (- (* 2 t) (^ t 2)) (fn t Real (<= 0 t))) 3)"
BOUNDED = "(not (forall b Real (not (forall t Real (=> (< 2 t) (<= (neg (abs t)) b))))))"
GUARDED = "(forall t Real (=> (<= 2 t) (<= 4 (^ t 2))))"


def holds(text, *proved):
    evaluator = Evaluator({"O": 2, "Dim": 2}, [*map(read, proved)])
    for name, table in VALUES.items():
        evaluator.assign(read(name.split()[0]), tuple(map(read, table)) if isinstance(table, tuple) else read(table))
    with metered():
        return evaluator.holds(read(text))


@pytest.mark.parametrize(
    ("text", "truth"),
    [
        ("(forall k Real (<= -1 (@ a k)))", True),
        ("(forall k Real (<= 0 (@ a k)))", False),
        ("(forall k Real (<= (@ a k) 4))", False),
        ("(forall k Real (not (= (@ a k) 2)))", False),
        ("(forall k Real (not (= k 7/2)))", False),
        ("(forall k Real (=> (integer k) (=> (<= 3 k) (= (@ a k) 2))))", True),
        ("(forall k Real (=> (integer k) (=> (<= 2 k) (= (@ a k) 2))))", False),
        ("(forall k Real (=> (<= 2 k) (<= (@ a (+ k 1)) 2)))", True),
        ("(forall k Real (=> (<= 0 k) (<= (@ a (+ k 1)) 2)))", False),
        ("(forall k Real (=> (<= 3 k) (<= 0 (@ a (- k 1)))))", False),
        ("(forall k Real (forall m Real (<= (- (@ a k) (@ a m)) 6)))", True),
        ("(forall k Real (forall m Real (<= (- (@ a k) (@ a m)) 5)))", False),
        ("(forall k Real (forall o O (<= (* (@ X o) (@ a k)) 14)))", False),
        ("(forall k Real (<= (sum (fn o O (* (@ X o) (@ a k)))) 14))", False),
        ("(forall k Real (forall m Real (=> (= k 1) (= (@ a k) 2))))", False),
        ("(some (fn k Real (< (@ a k) 0)))", True),
        ("(some (fn k Real (< (@ a k) -1)))", False),
    ],
)
def test_a_table_is_read_at_its_exceptions_and_everywhere_else(text, truth):
    assert holds(text) == truth


@pytest.mark.parametrize(
    "text",
    [
        "(forall k Real (not (= (^ k 2) 2)))",
        "(forall k Real (not (= k (sqrt 2))))",
        "(forall k Real (not (= (floor k) 1)))",
        "(forall k Real (<= 0 (@ a (* 2 k))))",
        "(forall k Real (forall m Real (not (= k m))))",
        "(forall k Real (=> (<= k 0) (= (@ a k) 5)))",
    ],
)
def test_an_equation_is_no_exception_unless_it_names_one_number(text):
    with pytest.raises(Undecided):
        holds(text)


@pytest.mark.parametrize(
    ("text", "proved"),
    [
        ("(lipschitz_rr f c)", LIPSCHITZ),
        ("(not (forall t Real (<= (* c t) (^ t 2))))", "(not (forall t Real (<= (* 2 t) (^ t 2))))"),
        ("(<= (sup t Real (- (* c t) (^ t 2)) (fn t Real (<= 0 t))) (sum X))", PEAK),
        ("(bounded_above (fn t Real (neg (@ f t))) (fn t Real (< c t)))", BOUNDED),
        ("(forall t Real (=> (<= c t) (<= (^ c 2) (^ t 2))))", GUARDED),
        ("(forall v (-> Dim Real) (<= (* 2 (prod v)) (@ g v)))", SQUARES),
    ],
)
def test_what_is_left_is_looked_up_among_the_proved(text, proved):
    assert holds(text, proved)
    with pytest.raises(Undecided, match="needs a proof") as refusal:
        holds(text)
    assert not refusal.value.formula.free


@pytest.mark.parametrize(
    ("text", "proved"),
    [
        ("(lipschitz_rr f 1/2)", LIPSCHITZ),
        ("(not (lipschitz_rr f c))", LIPSCHITZ),
        ("(forall t Real (<= (* c t) (^ t 2)))", "(not (forall t Real (<= (* 2 t) (^ t 2))))"),
        ("(<= (sup t Real (- (* 4 t) (^ t 2)) (fn t Real (<= 0 t))) (sum X))", PEAK),
        ("(<= (sup t Real (- (* c t) (^ t 2)) (fn t Real (<= t 0))) (sum X))", PEAK),
        ("(<= (sum X) (sup t Real (- (* c t) (^ t 2)) (fn t Real (<= 0 t))))", PEAK),
        ("(bounded_above f (fn t Real (< c t)))", BOUNDED),
        ("(lipschitz_rr (fn x Real (^ x 2)) c)", LIPSCHITZ),
        ("(forall t Real (<= 4 (^ t 2)))", GUARDED),
        ("(forall t Real (=> (<= 1 t) (<= 4 (^ t 2))))", GUARDED),
        ("(forall t Real (=> (not (<= 2 t)) (<= 4 (^ t 2))))", GUARDED),
        ("(forall t Real (and (<= 2 t) (<= 4 (^ t 2))))", GUARDED),
        ("(forall v (-> Dim Real) (<= (* 3 (prod v)) (@ g v)))", SQUARES),
        ("(forall v (-> Dim Real) (<= (@ g v) (* 2 (prod v))))", "(forall x Real (<= (* 2 (^ x 2)) (* 2 (^ x 2))))"),
        (
            "(forall t Real (and (forall o O (< (@ X o) 1)) (<= t (abs t))))",
            "(forall t Real (and (true) (<= t (abs t))))",
        ),
    ],
)
def test_a_proof_of_something_else_settles_nothing(text, proved):
    try:
        found = holds(text, proved)
    except Undecided:
        found = False
    assert not found


TAIL = "(forall t Real (=> (< 0 t) (<= (sum (fn o O (if (< t (@ X o)) 1 0))) (/ 3 t))))"
TAIL_LEFT = "(forall t Real (=> (< 0 t) (<= (+ (if (< t 0) 1 0) (if (< t 3) 1 0)) (/ 3 t))))"


def test_an_event_that_holds_the_quantified_number_is_left_to_a_proof():
    assert holds(TAIL, TAIL_LEFT)
    for other in (TAIL_LEFT.replace("(< t 3)", "(< t 2)"), TAIL_LEFT.replace("(< t 3) 1 0", "(< t 3) 0 1")):
        with pytest.raises(Undecided, match="needs a proof"):
            holds(TAIL, other)


@pytest.mark.parametrize(
    "text",
    [
        "(forall t Real (<= (if (< t 1) 0 5) 1))",
        "(forall t Real (<= (if (< t 1) 5 0) 1))",
        "(forall t Real (= (if (< t 1) 1 0) (if (<= t 1) 1 0)))",
        "(forall t Real (if (< t 1) (< 0 1) (< 1 0)))",
        "(= (if (< (/ 1 0) 1) 1 0) 1)",
    ],
)
def test_neither_branch_of_an_undecided_condition_is_taken(text):
    with pytest.raises(Undecided):
        holds(text)
