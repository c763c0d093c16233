"""Probability, as definitions. The kernel has no axiom about any of them.

A weight `mu` is a function on a finite type `O` of outcomes. A random variable is any function of the outcome.
"""

from collections.abc import Mapping

from symbolic.kernel.terms import Definition, var
from symbolic.kernel.text import Reader, read_tree, read_type

_TYPES = {
    "mu": "(-> O Real)",
    "f": "(-> O Real)",
    "X": "(-> O 'X)",
    "Y": "(-> O 'Y)",
    "x": "'X",
    "q": "(-> 'X Real)",
    "K": "(-> O (-> H Real))",
    "p": "(-> Z Real)",
    "S": "(-> N Z)",
    "Q": "(-> (-> N Z) (-> H Real))",
    "T": "(-> N (-> Bool Z))",
    "J": "(-> N Bool)",
}
_TEXT = {
    "dist mu": "(and (forall o O (<= 0 (@ mu o))) (= (sum o O (@ mu o)) 1))",
    "E mu f": "(sum o O (* (@ mu o) (@ f o)))",
    "Pr mu X x": "(E mu (fn o O (if (= (@ X o) x) 1 0)))",
    "given mu X x": "(fn o O (/ (* (@ mu o) (if (= (@ X o) x) 1 0)) (Pr mu X x)))",
    "KL mu X q": "(E mu (fn o O (log (/ (Pr mu X (@ X o)) (@ q (@ X o))))))",
    "I mu X Y": "(KL mu (fn o O (pair (@ X o) (@ Y o))) (fn v (* 'X 'Y) (* (Pr mu X (fst v)) (Pr mu Y (snd v)))))",
    "subgaussian mu f s": "(forall t Real (<= (E mu (fn o O (exp (* t (- (@ f o) (E mu f))))))"
    " (exp (/ (* (^ t 2) (^ s 2)) 2))))",
    # The weight of one sample S whose examples are drawn independently from p.
    "iid p S": "(prod i N (@ p (@ S i)))",
    # Draw o from mu, and then a second value from K(o).
    "joint mu K": "(fn v (* O H) (* (@ mu (fst v)) (@ K (fst v) (snd v))))",
    "standard p Q": "(joint (fn S (-> N Z) (iid p S)) Q)",
    # The sample that the bits J pick from the pairs T.
    "selected T J": "(fn i N (@ T i (@ J i)))",
    "supersample p Q": "(joint"
    " (joint (fn T (-> N (-> Bool Z)) (prod i N (iid p (@ T i))))"
    " (fn T (-> N (-> Bool Z)) (fn J (-> N Bool) (prod i N 1/2))))"
    " (fn v (* (-> N (-> Bool Z)) (-> N Bool)) (@ Q (selected (fst v) (snd v)))))",
}


def read_definitions(
    texts: Mapping[str, str], types: Mapping[str, str], known: Mapping[str, Definition]
) -> dict[str, Definition]:
    """From `name parameters: body`. A parameter is real unless `types` has its name."""
    reader = Reader([], known)
    for head, body in texts.items():
        name, *parameters = head.split()
        reader.define(name, [var(p, read_type(read_tree(types.get(p, "Real")))) for p in parameters], body)
    return reader.definitions


DEFINITIONS = read_definitions(_TEXT, _TYPES, {})

OUTCOMES = {"standard": ("S", "W"), "supersample": (("T", "J"), "W")}
"""The weights that a statement may leave implicit, with the names that it gives to the parts of their outcomes."""
DERIVED = {"S": ("selected", "T", "J"), "R": ("R", "p", "loss", "W"), "r_S": ("r", "loss", "S", "W")}
"""More names: each is a definition at some of those parts, at the law `p` of an example, and at the variable `loss`."""
LAWS = ("(dist p)", "(forall s (-> N Z) (dist (@ Q s)))")
"""What a setting gives of the two arguments of its weight."""
UNIT_LOSS = "(forall w H (forall z Z (and (<= 0 (@ loss w z)) (<= (@ loss w z) 1))))"
"""What a reader takes a setting to give as well."""
