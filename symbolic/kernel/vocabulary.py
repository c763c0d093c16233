"""The words of the claim language, as definitions. No rule knows them: a certificate carries those that it uses.

A law on 'X is its mean: a function from `'X -> Real` to numbers. So one definition serves every space, draw and
condition. A word that needs masses has a `finite_` form, for laws of finite support, and an `any_` form for all laws.
Each entry is `name parameters: (notation, body)`. In a notation, `{0}` is the first argument, and `{1:f}` the second as
a function of the outcome: `:l` if it is a list, and `:i` if a family. `{0:m}` is the law under which that outcome is
drawn, and `{0:L}` is a law by itself. A notation without brackets names the operator or the binder that it prints as.
"""

from symbolic.kernel.definitions import DEFINITIONS, read_definitions
from symbolic.kernel.terms import SIGNATURES
from symbolic.kernel.types import REAL, Type, arrow

_LAW, _VECTOR = "(-> (-> 'X Real) Real)", "(-> Dim Real)"
_TYPES = {"M": _LAW, "P": _LAW, "Q": _LAW, "P2": "(-> (-> 'Y Real) Real)", "x": "'X", "C": "(-> 'X Bool)"}
_TYPES |= {"f": "(-> 'X Real)", "g": "(-> 'X Real)", "X": "(-> 'X 'Y)", "Y": "(-> 'X 'Z)", "F": "(-> 'X (-> Real 'Y))"}
_TYPES |= {"u": _VECTOR, "v": _VECTOR, "G": f"(-> 'X {_VECTOR})", "us": f"(-> Real {_VECTOR})", "K": "(-> Real Bool)"}
_TYPES |= {"rr": "(-> Real Real)", "vr": f"(-> {_VECTOR} Real)", "vv": f"(-> {_VECTOR} {_VECTOR})"}
_TYPES |= {"p": "(-> Z Real)", "loss": "(-> H (-> Z Real))", "w": "H", "s": "(-> N Z)"}
_F, _TEST = "f (-> 'X Real)", "(fn f (-> 'X Real) (test_function f))"


def _mean(law: str, body: str) -> str:
    return f"(@ {law} (fn y 'X {body}))"


_RATIO, _FY = "(/ (mass P y) (mass Q y))", "(@ f y)"
_CENTRED, _BETWEEN = "(- (@ {0} y) (@ M {0}))", "(=> (<= 0 t) (=> (<= t 1) {}))"
_WORDS = {
    "some C": ("exists", "(not (forall y 'X (not (@ C y))))"),
    "infimum f C": ("inf", f"(neg (sup y 'X (neg {_FY}) C))"),
    "bounded_above f C": ("above", f"(some (fn c Real (forall y 'X (=> (@ C y) (<= {_FY} c)))))"),
    "bounded_below f C": ("below", f"(bounded_above (fn y 'X (neg {_FY})) C)"),
    "sum_where rr K": (
        "where",
        "(if (some K) (series k Real (if (@ K k) (@ rr k) 0) (infimum (fn k Real k) K) (sup k Real k K)) 0)",
    ),
    "R p loss w": ("", "(sum z Z (* (@ p z) (@ loss w z)))"),
    "r loss s w": ("", "(/ (sum i N (@ loss w (@ s i))) (sum i N 1))"),
    "vector_sum u v": ("+", "(fn j Dim (+ (@ u j) (@ v j)))"),
    "vector_difference u v": ("-", "(fn j Dim (- (@ u j) (@ v j)))"),
    "vector_negative u": ("neg", "(fn j Dim (neg (@ u j)))"),
    "vector_multiple a u": ("*", "(fn j Dim (* a (@ u j)))"),
    "vector_quotient u a": ("/", "(fn j Dim (/ (@ u j) a))"),
    "vector_series us a b": ("series", "(fn j Dim (series k Real (@ us k j) a b))"),
    "vector_mean M G": ("E({1:f}{0:m})", "(fn j Dim " + _mean("M", "(@ G y j)") + ")"),
    "inner_product u v": ("dot({0}, {1})", "(sum j Dim (* (@ u j) (@ v j)))"),
    "length u": ("norm({0})", "(sqrt (inner_product u u))"),
    "is_increasing rr": ("increasing({0})", "(forall a Real (forall b Real (=> (<= a b) (<= (@ rr a) (@ rr b)))))"),
    "variance M f": ("Var({1:f}{0:m})", _mean("M", f"(^ {_CENTRED.format('f')} 2)")),
    "covariance M f g": ("Cov({1:f}, {2:f}{0:m})", _mean("M", f"(* {_CENTRED.format('f')} {_CENTRED.format('g')})")),
    "conditioned M C": ("", f"(fn {_F} (/ {_mean('M', f'(if (@ C y) {_FY} 0)')} {_mean('M', '(if (@ C y) 1 0)')}))"),
    "has_mean M f": (
        "integrable({1:f}{0:m})",
        f"(and (measurable f) (bounded_above (fn k Real {_mean('M', f'(min (abs {_FY}) k)')}) (fn k Real (<= 0 k))))",
    ),
    "any_subgaussian f a": (
        "subgaussian({0:f}, {1})",
        "(and (integrable f) (forall t Real (and (integrable y 'X {0}) (<= (mean y 'X {0}) {1}))))".format(
            f"(exp (* t (- {_FY} (mean f))))", "(exp (/ (* (^ t 2) (^ a 2)) 2))"
        ),
    ),
    # Laws. A negative weight, and weights that do not add up to 1, leave a law without a value.
    "weighed a b": ("", "(if (= a 0) 0 (if (< 0 a) (* a b) (/ 1 0)))"),
    "law_of M X": ("law({1:l}{0:m})", "(fn g (-> 'Y Real) " + _mean("M", "(@ g (@ X y))") + ")"),
    "product_law P P2": (
        "product({0:L}, {1:L})",
        "(fn g (-> (* 'X 'Y) Real) " + _mean("P", "(@ P2 (fn z 'Y (@ g (pair y z))))") + ")",
    ),
    "scaled_law a P": ("", f"(fn {_F} (weighed a (@ P f)))"),
    "added_laws P Q": ("", f"(fn {_F} (+ (@ P f) (@ Q f)))"),
    "mixed_law P": ("", f"(fn {_F} (if (= {_mean('P', '1')} 1) (@ P f) (/ 1 0)))"),
    "coin_law a": ("Bernoulli({0})", "(fn f (-> Real Real) (+ (weighed a (@ f 1)) (weighed (- 1 a) (@ f 0))))"),
    "sign_law": ("Rademacher", "(fn f (-> Real Real) (/ (+ (@ f 1) (@ f -1)) 2))"),
    "normal_law a b": ("Normal({0}, {1})", "(fn f (-> Real Real) (mean y Real (@ f (+ a (* (sqrt b) y)))))"),
    "vector_normal_law u b": (
        "Normal({0}, {1})",
        f"(fn f (-> {_VECTOR} Real) (mean y {_VECTOR} (@ f (fn j Dim (+ (@ u j) (* (sqrt b) (@ y j)))))))",
    ),
    "mass P x": ("", _mean("P", "(if (= y x) 1 0)")),
    "test_function f": ("", f"(and (measurable f) (bounded_above (fn y 'X (abs {_FY})) (fn y 'X (true))))"),
    "finite_density P Q x": ("density({0:L}, {1:L}, {2})", "(/ (mass P x) (mass Q x))"),
    "finite_same P Q": ("{0:L} = {1:L}", "(= " + _mean("P", "(if (= (mass P y) (mass Q y)) 1 0)") + " 1)"),
    "any_same P Q": ("{0:L} = {1:L}", f"(forall {_F} (=> (test_function f) (= (@ P f) (@ Q f))))"),
    "finite_dominated P Q": ("{0:L} << {1:L}", "(= " + _mean("P", "(if (< 0 (mass Q y)) 1 0)") + " 1)"),
    "any_dominated P Q": (
        "{0:L} << {1:L}",
        f"(forall {_F} (=> (test_function f) (=> (= {_mean('Q', f'(abs {_FY})')} 0) (= (@ P f) 0))))",
    ),
}
for _kind, _x, _times, _plus in (("rr", "Real", "*", "+"), ("vr", _VECTOR, "vector_multiple", "vector_sum")):
    _sides = (
        f"(@ {_kind} ({_plus} ({_times} t a) ({_times} (- 1 t) b))) (+ (* t (@ {_kind} a)) (* (- 1 t) (@ {_kind} b)))"
    )
    for _word, _op in (("convex", "<="), ("concave", ">=")):
        _body = f"(forall a {_x} (forall b {_x} (forall t Real {_BETWEEN.format(f'({_op} {_sides})')})))"
        _WORDS[f"{_word}_{_kind} {_kind}"] = (_word + "({0})", _body)
_APART = {"Real": "(abs (- {} {}))", _VECTOR: "(length (vector_difference {} {}))"}
for _kind, _x, _y in (
    ("rr", "Real", "Real"),
    ("vr", _VECTOR, "Real"),
    ("us", "Real", _VECTOR),
    ("vv", _VECTOR, _VECTOR),
):
    _body = f"(<= {_APART[_y].format(f'(@ {_kind} a)', f'(@ {_kind} b)')} (* c {_APART[_x].format('a', 'b')}))"
    _WORDS[f"lipschitz_{_kind} {_kind} c"] = ("lipschitz({0}, {1})", f"(forall a {_x} (forall b {_x} {_body}))")


def _log_mean(law: str, scale: str) -> str:
    return f"(/ (log {_mean(law, f'(exp (* {scale} {_FY}))')}) {scale})"


# A divergence: its notation, its value on masses, when that is the divergence, and its variational form for all laws.
_POWER, _UNDER = _mean("Q", f"(if (= (mass P y) 0) 0 (^ {_RATIO} a))"), "(finite_dominated P Q)"
_DIVERGENCES = {
    "KL P Q": ("KL({0:L} || {1:L})", _mean("P", f"(log {_RATIO})"), _UNDER, f"(- (@ P f) {_log_mean('Q', '1')})"),
    "chi2 P Q": (
        "chi2({0:L} || {1:L})",
        f"(- {_mean('P', _RATIO)} 1)",
        _UNDER,
        f"(- (* 2 (@ P f)) (+ {_mean('Q', f'(^ {_FY} 2)')} 1))",
    ),
    "renyi a P Q": (
        "renyi({0}, {1:L} || {2:L})",
        f"(/ (log (if (or (< a 1) {_UNDER}) {_POWER} 0)) (- a 1))",
        f"(and (and (=> (< 1 a) {_UNDER}) (=> (< a 0) (finite_dominated Q P))) (< 0 {_POWER}))",
        f"(* a (- {_log_mean('P', '(- a 1)')} {_log_mean('Q', 'a')}))",
    ),
    "TV P Q": (
        "TV({0:L}, {1:L})",
        _mean("P", "(max 0 (- 1 (/ (mass Q y) (mass P y))))"),
        "",
        "(- {} {})".format(*(_mean(law, f"(if (< 0 {_FY}) 1 0)") for law in "PQ")),
    ),
    "hellinger2 P Q": (
        "hellinger2({0:L}, {1:L})",
        "(- 2 (* 2 " + _mean("P", "(sqrt (/ (mass Q y) (mass P y)))") + "))",
        "",
        f"(- 2 (+ {_mean('P', f'(exp {_FY})')} {_mean('Q', f'(exp (neg {_FY}))')}))",
    ),
}
for _head, (_notation, _value, _finite, _objective) in _DIVERGENCES.items():
    _WORDS[f"finite_{_head}"] = (_notation, _value)
    _WORDS[f"any_{_head}"] = (_notation, f"(sup {_F} {_objective} {_TEST})")
    if _finite:
        _WORDS[f"finite_has_{_head}"] = (f"{_notation} < infinity", _finite)
        _WORDS[f"any_has_{_head}"] = (f"{_notation} < infinity", f"(bounded_above (fn {_F} {_objective}) {_TEST})")
_JOINT = "(law_of M (fn y 'X (pair (@ X y) (@ Y y)))) (product_law (law_of M X) (law_of M Y))"
_MEMBER, _BEFORE = "(fn y 'X (@ F y {}))".format, "(fn y 'X (list (@ F y) a (- k 1)))"
_EACH = "(forall k Real (=> (integer k) (=> (<= a k) (=> (<= k b) {}))))".format
_WORDS["any_I M X Y"] = ("I({1:l}; {2:l}{0:m})", f"(any_KL {_JOINT})")
_WORDS["any_has_I M X Y"] = ("I({1:l}; {2:l}{0:m}) < infinity", f"(any_has_KL {_JOINT})")
for _kind in ("finite", "any"):
    _same = f"({_kind}_same (law_of M {_MEMBER('k')}) (law_of M {_MEMBER('a')}))"
    _WORDS[f"{_kind}_indep M X Y"] = ("indep({1:f}, {2:f}{0:m})", f"({_kind}_same {_JOINT})")
    _WORDS[f"{_kind}_indep_among M F a b"] = (
        "indep({1:i}, {2}, {3}{0:m})",
        _EACH(f"({_kind}_indep M {_BEFORE} {_MEMBER('k')})"),
    )
    _WORDS[f"{_kind}_iid_among M F a b"] = (
        "iid({1:i}, {2}, {3}{0:m})",
        f"(and ({_kind}_indep_among M F a b) {_EACH(_same)})",
    )
    for _word in ("indep", "iid"):
        _all = f"(forall a Real (forall b Real (=> (integer a) (=> (integer b) ({_kind}_{_word}_among M F a b)))))"
        _WORDS[f"{_kind}_{_word}_all M F"] = (_word + "({1:i}{0:m})", _all)

_ALL = read_definitions({head: body for head, (_, body) in _WORDS.items()}, _TYPES, DEFINITIONS)
WORDS = {name: definition for name, definition in _ALL.items() if name not in DEFINITIONS}
NOTATIONS = {WORDS[head.split()[0]]: notation for head, (notation, _) in _WORDS.items()}
FINITENESS = {d for name, d in WORDS.items() if "has_" in name or name.startswith("bounded_")}
"""These say that something is not infinite. They never say that it has a value."""
BINDING = {"exists": ("", ""), "inf": ("inf", ""), "where": ("sum", "")}
BINDING |= {"above": ("sup", " < infinity"), "below": ("inf", " > -infinity")}
"""The binders among the words: what goes before and after their brackets."""
RESERVED = {*SIGNATURES, *DEFINITIONS, *(notation.partition("(")[0] for notation in NOTATIONS.values())}
RESERVED |= {"H", "ln", "ind", "size", "large", "markov", "avg", "pairs", "subsets"}
"""What a name before a bracket would be taken for."""
VECTOR = arrow(Type("Dim"), REAL)
