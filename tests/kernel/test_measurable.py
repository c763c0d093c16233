"""The rule `measurable`: what it accepts, and the functions that it must not."""

import random
from fractions import Fraction

import pytest

from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume
from symbolic.kernel.measure import measurable
from symbolic.kernel.terms import make
from tests.kernel.measures import reader
from tests.kernel.models import Model

DECLARED = {
    "loss": "(-> (* 'H 'Z) Real)",
    "learn": "(-> (* (-> N 'Z) 'R) 'H)",
    "g": "(-> Real Real)",
    "X": "(-> 'Z (-> Real Real))",
    "curried": "(-> 'H (-> 'Z Real))",
    "wild": "(-> Real Real)",
    "table": "(-> N Real)",
    "i": "N",
    "w": "'H",
}
t = reader(*map(" ".join, DECLARED.items()))
FACTS = [assume(t(f"(measurable {name})")) for name in ("loss", "learn", "g", "X", "curried")]
FACTS.append(assume(t("(integrable (fn x Real 1))")))
Z = "'Z"
COUNTED = "(fn k Real (and (integer k) (<= 1 k)))"


@pytest.mark.parametrize(
    "text",
    [
        "(fn o (* (-> N 'Z) 'R) (- (mean z 'Z (@ loss (pair (@ learn o) z)))"
        " (sum k N (@ loss (pair (@ learn o) (@ (fst o) k))))))",
        "(fn x Real (length (fn j Dim x)))",
        "(fn v (* (-> N (-> Bool 'Z)) (-> N Bool)) (fn k N (@ (fst v) k (@ (snd v) k))))",
        "(fn x (-> N Real) (if (forall k N (<= (@ x k) 0)) (exp (@ g (@ x i))) (@ wild 0)))",
        "(fn x Real (/ (log x) (floor (^ x x))))",
        "(fn x Real (@ (normal_law x 1) g))",
        "(fn x Real (@ table (if (> x 0) i (: j N))))",
        "(fn h 'H (@ curried h (: z 'Z)))",
        "(fn z 'Z (series k Real (@ X z k) 1 (@ X z 0)))",
        "(fn z 'Z (list (@ X z) 1 (@ X z 0)))",
        f"(fn z 'Z (sup (@ X z) {COUNTED}))",
        "(fn z 'Z (forall k Real (=> (integer k) (<= (@ X z k) 1))))",
        "(fn x Real (sup k N (* x (@ table k)) (fn k N (< x (@ table k)))))",
        "(fn v (* (* N (-> N Real)) (* N (-> N Real))) (!= (fst v) (snd v)))",
        "(fn x Real (= w (: w2 'H)))",
        "(fn v (* (* Real N) Real) (= v v))",
    ],
)
def test_it_accepts(text):
    assert measurable(t(text), FACTS).conclusion is make("measurable", t(text))


@pytest.mark.parametrize(
    "text",
    [
        "wild",
        "(fn x Real (@ g (@ wild x)))",
        "(fn x Real (mean y Real (* x (@ wild y))))",
        "(fn v (* 'H 'Z) (@ curried (fst v) (snd v)))",  # curried measurability is not joint
        "(fn z 'Z (@ curried w z))",
        "(fn v (* 'Z 'Z) (= (fst v) (snd v)))",  # the diagonal need not be measurable
        "(fn h 'H (!= h w))",
        "(fn v (* Real 'H) (= v (pair 0 w)))",
        "(fn v (* 'H Real) (= v (pair w 0)))",
        "(fn f (-> Real Real) (= g f))",
        "(fn f (-> N 'H) (= f (fn k N w)))",
        "(fn x Real (forall y Real (<= (@ g (* y x)) y)))",  # a projection of a Borel set need not be Borel
        "(fn z 'Z (forall k Real (or (integer k) (<= (@ X z k) 1))))",
        "(fn z 'Z (forall h 'H (<= (@ loss (pair h z)) 1)))",
        "(fn z 'Z (sup h 'H (@ loss (pair h z)) (fn h 'H (true))))",
        "(fn z 'Z (sup (@ X z) (fn k Real (not (integer k)))))",
        "(fn x Real (sup k N 1 (fn k N (< 0 (@ wild x)))))",
        "(fn v (* (-> Real Real) Real) (@ (fst v) (snd v)))",  # a product sees only countably many coordinates
        "(fn f (-> Real Real) (mean f))",
        "(fn f (-> Real Real) (integrable f))",
        "(fn f (-> Real Real) (measurable f))",
        "(fn x Real (list wild x x))",
        "(fn x Real (convex_rr (fn y Real (* x (@ g y)))))",
    ],
)
def test_it_refuses(text):
    with pytest.raises(Rejected, match="not evidently measurable"):
        measurable(t(text), FACTS)


def test_only_a_fact_that_says_measurable_counts():
    with pytest.raises(Rejected, match="not evidently measurable"):
        measurable(t("(fn x Real (@ wild (+ x 1)))"), [assume(t("(= wild wild)"))])


def blind(**sizes):
    """A model whose only measurable sets are nothing and everything."""
    model = Model({f"'{name}": size for name, size in sizes.items()}, random.Random(0))
    model.space = lambda name: [(Fraction(1, 2), 0 if name.startswith("'") else k) for k in range(2)]
    return model


def test_what_it_refuses_is_false_on_a_space_with_few_measurable_sets():
    model = blind(H=2, Z=2)
    model.assign(t("curried"), lambda h: Fraction)
    assert model(t("(measurable curried)"))
    assert not model(t("(measurable v (* 'H 'Z) (@ curried (fst v) (snd v)))"))
    assert not model(t("(measurable v (* 'Z 'Z) (= (fst v) (snd v)))"))


def drawn(rng, type_, depth, scope):
    """The text of a random term of the type Real, Bool or 'Z."""

    def of(wanted, **more):
        return drawn(rng, wanted, depth - 1, scope | more)

    if depth <= 0:
        return rng.choice([name for name in scope if scope[name] == type_])
    y = f"y{depth}"
    forms = {
        "Real": [
            lambda: f"(+ {of('Real')} {of('Real')})",
            lambda: f"(@ {rng.choice(['good', 'good', 'bad'])} {of(Z)})",
            lambda: f"(mean {y} 'Z {of('Real', **{y: Z})})",
            lambda: f"(sum {y} Bool {of('Real', **{y: 'Bool'})})",
            lambda: f"(sup {y} 'Z {of('Real', **{y: Z})} (fn {y} 'Z (true)))",
        ],
        "Bool": [lambda: f"(<= {of('Real')} {of('Real')})", lambda: f"(= {of(Z)} {of(Z)})"],
        Z: [lambda: drawn(rng, Z, 0, scope)] * 2,
    }[type_]
    return rng.choice([*forms, lambda: f"(if {of('Bool')} {of(type_)} {of(type_)})"])()


def test_what_it_accepts_is_measurable_on_random_spaces():
    rng, read = random.Random(0), reader("good (-> 'Z Real)", "bad (-> 'Z Real)", "z 'Z")
    scope = {"(fst v)": Z, "(snd v)": Z, "z": Z, "1": "Real", "(true)": "Bool"}
    accepted = false = 0
    for _ in range(300):
        function = read(f"(fn v (* 'Z 'Z) {drawn(rng, 'Real', 3, scope)})")
        model = Model({Z: 3}, rng)
        model.assign(read("good"), lambda z, model=model: Fraction(model.space(Z)[z][1]))
        model.assign(read("bad"), Fraction)
        model.assign(read("z"), 0)
        holds = model(make("measurable", function))
        false += not holds
        try:
            measurable(function, [assume(read("(measurable good)"))])
        except Rejected:
            continue
        accepted += 1
        assert holds, function
    assert accepted > 60 and false > 15
