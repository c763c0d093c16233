"""The laws: everything that the kernel takes on trust besides its rules.

Each is `variables: premise; ...; conclusion`, and holds for all values of its variables, taken in that order.
"""

from functools import cache

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term, forall, implies, var
from symbolic.kernel.text import Reader, quoted, read_tree, read_type

_TYPES = {"P": "(-> Real Bool)", "f": "(-> Real Real)", "g": "(-> Real Real)", "c": "Bool"}
_TYPES |= {"u": "'A", "v": "'A", "R": "(-> 'A Bool)", "F": "(-> 'A 'B)", "G": "(-> 'A 'B)"}
_TYPES |= {"d": "Bool", "a": "A", "phi": "(-> A Real)", "psi": "(-> A Real)", "K": "(-> A (-> B Real))"}
_TYPES |= {"C": "(-> (-> A Bool) Bool)", "U": "(-> A Bool)", "L": "(-> (* A B) Real)", "beta": "(-> Bool Real)"}
_TYPES |= {"p": "(-> 'A Real)", "q": "(-> 'A Real)", "ps": "(-> A (-> 'A Real))", "J": "(-> (* 'A 'B) Real)"}
_TYPES |= {"T": "(-> (-> A 'A) Real)", "X": "(-> Real 'A)", "Y": "(-> Real 'A)"}
_ATOMS = "(-> A Bool)"
_TILTED = "(fn t Real (* (@ f t) (exp (- (* x t) (/ (^ x 2) 2)))))"
_REDRAWN = "(fn z (* (-> A 'A) 'A) (@ T (fn b A (if (= b a) (snd z) (@ (fst z) b)))))"
_ITERATED = ("(fn u 'A (mean v 'B (@ J (pair u v))))", "(fn v 'B (mean u 'A (@ J (pair u v))))")
_LENGTH = "(max 0 (+ (- {1} {0}) 1))".format
_BELOW = "(forall v 'A (=> (@ R v) (<= (@ p v) x)))"
_STIRLING = "(+ (- (* (+ n 1/2) (log n)) n) (/ (log (* 2 pi)) 2))"


def _has_mean(function: str, value: str) -> str:
    return f"(and (integrable {function}) (= (mean {function}) {value}))"


LAWS = {
    "reflexive": "u: (= u u)",
    "substitute": "R u v: (= u v); (@ R u); (@ R v)",
    "extensional": "F G: (forall u 'A (= (@ F u) (@ G u))); (= F G)",
    "if-true": "c u v: c; (= (if c u v) u)",
    "if-false": "c u v: (not c); (= (if c u v) v)",
    "equivalent": "c d: (=> c d); (=> d c); (= c d)",
    "sum-mono": "phi psi: (forall a A (<= (@ phi a) (@ psi a))); (<= (sum a A (@ phi a)) (sum a A (@ psi a)))",
    # `algebra` applies the next seven by itself.
    "sum-add": "phi psi: (= (sum a A (+ (@ phi a) (@ psi a))) (+ (sum a A (@ phi a)) (sum a A (@ psi a))))",
    "sum-scale": "x phi: (= (sum a A (* x (@ phi a))) (* x (sum a A (@ phi a))))",
    "sum-swap": "K: (= (sum a A (sum b B (@ K a b))) (sum b B (sum a A (@ K a b))))",
    "sum-point": "a phi: (= (sum b A (* (if (= b a) 1 0) (@ phi b))) (@ phi a))",
    "sum-pairs": "L: (= (sum v (* A B) (@ L v)) (sum a A (sum b B (@ L (pair a b)))))",
    "sum-bool": "beta: (= (sum c Bool (@ beta c)) (+ (@ beta (false)) (@ beta (true))))",
    "prod-bool": "beta: (= (prod c Bool (@ beta c)) (* (@ beta (false)) (@ beta (true))))",
    "prod-point": "a x: (= (prod b A (if (= b a) x 1)) x)",
    "prod-mul": "phi psi: (= (prod a A (* (@ phi a) (@ psi a))) (* (prod a A (@ phi a)) (prod a A (@ psi a))))",
    "prod-sum": "K: (= (prod a A (sum b B (@ K a b))) (sum s (-> A B) (prod a A (@ K a (@ s a)))))",
    "subset-induction": "C U: (@ C (fn a A (false)));"
    " (forall V (-> A Bool) (forall b A (=> (not (@ V b)) (=> (@ C V) (@ C (fn a A (or (= a b) (@ V a)))))))); (@ C U)",
    "abs-positive": "x: (<= 0 x); (= (abs x) x)",
    "abs-negative": "x: (<= x 0); (= (abs x) (neg x))",
    "min-left": "x y: (<= x y); (= (min x y) x)",
    "min-right": "x y: (<= y x); (= (min x y) y)",
    "max-left": "x y: (<= y x); (= (max x y) x)",
    "max-right": "x y: (<= x y); (= (max x y) y)",
    "sqrt-square": "x: (<= 0 x); (= (^ (sqrt x) 2) x)",
    "sqrt-unique": "x y: (<= 0 y); (= (^ y 2) x); (= (sqrt x) y)",
    "exp-add": "x y: (= (exp (+ x y)) (* (exp x) (exp y)))",
    "exp-times": "y x: (= (exp (* y x)) (^ (exp x) y))",
    "exp-log": "x: (< 0 x); (= (exp (log x)) x)",
    "log-exp": "x: (= (log (exp x)) x)",
    "log-mul": "x y: (< 0 x); (< 0 y); (= (log (* x y)) (+ (log x) (log y)))",
    "log-power": "x y: (< 0 x); (= (log (^ x y)) (* y (log x)))",
    "power-exp": "x y: (< 0 x); (= (^ x y) (exp (* y (log x))))",
    "power-zero": "y: (< 0 y); (= (^ 0 y) 0)",
    "power-next": "x k: (integer k); (or (<= 0 k) (not (= x 0))); (= (^ x (+ k 1)) (* (^ x k) x))",
    "erfc-reflect": "x: (= (erfc (neg x)) (- 2 (erfc x)))",
    "floor-below": "x: (<= (floor x) x)",
    "floor-above": "x: (< x (+ (floor x) 1))",
    "integer-gap": "m n: (integer m); (integer n); (< m n); (<= (+ m 1) n)",
    "integer-induction": "P m: (integer m); (@ P m);"
    " (forall n Real (=> (integer n) (=> (<= m n) (=> (@ P n) (@ P (+ n 1))))));"
    " (forall n Real (=> (integer n) (=> (<= m n) (@ P n))))",
    "factorial-next": "n: (integer n); (<= 0 n); (= (factorial (+ n 1)) (* (+ n 1) (factorial n)))",
    "binomial-factorial": "n k: (integer n); (integer k); (<= 0 k); (<= k n);"
    " (= (binomial n k) (/ (factorial n) (* (factorial k) (factorial (- n k)))))",
    "binomial-outside": "n k: (integer n); (integer k); (<= 0 n); (or (< k 0) (< n k)); (= (binomial n k) 0)",
    "series-empty": "f m n: (integer m); (integer n); (< n m); (= (series k Real (@ f k) m n) 0)",
    "series-last": "f m n: (integer m); (integer n); (<= m n);"
    " (= (series k Real (@ f k) m n) (+ (series k Real (@ f k) m (- n 1)) (@ f n)))",
    "product-empty": "f m n: (integer m); (integer n); (< n m); (= (product k Real (@ f k) m n) 1)",
    "product-last": "f m n: (integer m); (integer n); (<= m n);"
    " (= (product k Real (@ f k) m n) (* (product k Real (@ f k) m (- n 1)) (@ f n)))",
    # Stirling's formula, with Robbins's bounds on the remainder.
    "stirling-below": f"n: (integer n); (<= 1 n); (< (+ {_STIRLING} (/ 1 (+ (* 12 n) 1))) (log (factorial n)))",
    "stirling-above": f"n: (integer n); (<= 1 n); (< (log (factorial n)) (+ {_STIRLING} (/ 1 (* 12 n))))",
    "integrable-constant": "x: (integrable u 'A x)",
    "integrable-linear": "p q x y: (integrable p); (integrable q); (integrable u 'A (+ (* x (@ p u)) (* y (@ q u))))",
    "integrable-absolute": "p: (integrable p); (integrable u 'A (abs (@ p u)))",
    "integrable-dominated": "p q: (measurable p); (integrable q);"
    " (forall u 'A (<= (abs (@ p u)) (@ q u))); (integrable p)",
    "integrable-measurable": "p: (integrable p); (measurable p)",
    # Richter's theorem: k means are matched by one law on k + 1 points. So c holds if it follows from any such law.
    "mean-atoms": f"ps c: (forall a A (integrable (@ ps a))); (forall w (-> {_ATOMS} Real) (forall X (-> {_ATOMS} 'A)"
    f" (=> (and (forall o {_ATOMS} (<= 0 (@ w o))) (= (sum o {_ATOMS} (@ w o)) 1))"
    f" (=> (forall a A (= (mean (@ ps a)) (sum o {_ATOMS} (* (@ w o) (@ ps a (@ X o)))))) c)))); c",
    "mean-limit": "p x: (measurable p); (forall u 'A (<= 0 (@ p u)));"
    " (forall k Real (=> (<= 0 k) (<= (mean u 'A (min (@ p u) k)) x))); (and (integrable p) (<= (mean p) x))",
    "mean-pairs": f"J: (integrable J); (and {' '.join(_has_mean(order, '(mean J)') for order in _ITERATED)})",
    "mean-resample": "T a: (integrable T); " + _has_mean(_REDRAWN, "(mean T)"),
    "mean-finite": "phi: " + _has_mean("phi", "(/ (sum phi) (sum a A 1))"),
    "normal-shift": f"f x: (integrable {_TILTED}); " + _has_mean("(fn t Real (@ f (+ t x)))", f"(mean {_TILTED})"),
    "normal-centred": ": " + _has_mean("(fn t Real t)", "0"),
    "sup-upper": f"p R u x: (@ R u); {_BELOW}; (<= (@ p u) (sup p R))",
    "sup-least": f"p R u x: (@ R u); {_BELOW}; (<= (sup p R) x)",
    "list-equal": f"X m n Y i j: (integer m); (integer n); (integer i); (integer j); (= (= (list X m n) (list Y i j))"
    f" (and (= {_LENGTH('m', 'n')} {_LENGTH('i', 'j')})"
    " (forall k Real (=> (integer k) (=> (<= m k) (=> (<= k n) (= (@ X k) (@ Y (+ (- k m) i)))))))))",
    "list-entry": "X m n k: (integer m); (integer n); (integer k); (<= m k); (<= k n);"
    " (= (@ (snd (list X m n)) (+ (- k m) 1)) (@ X k))",
}


@cache
def statement(name: str) -> Term:
    if name not in LAWS:
        raise Rejected(f"there is no law {quoted(name)}")
    names, _, parts = LAWS[name].partition(":")
    variables = [var(v, read_type(read_tree(_TYPES.get(v, "Real")))) for v in names.split()]
    formula = implies(*map(Reader(variables, {}).term, parts.split(";")))
    for variable in reversed(variables):
        formula = forall(variable, formula)
    return formula
