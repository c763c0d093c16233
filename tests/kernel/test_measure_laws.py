"""What the laws of means give, what each would give without a premise, and their values by quadrature."""

import itertools
import math
import operator
import random
from fractions import Fraction

import numpy as np
import pytest
from flint import fmpq

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import assume, at_types, generalize, law, logic, use
from symbolic.kernel.measure import measurable
from symbolic.kernel.replay import Verifier, shipped_path
from symbolic.kernel.scalar import compute, convert, limit, monotone, sign
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, conjuncts, eq, fn, make, num, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.verdicts import Proof, cite
from symbolic.language.writer import certificate
from tests.kernel.measures import ATOMS, backwards, by_atoms, integrable, mean, part, reader
from tests.kernel.models import Model

t = reader("p (-> 'A Real)", "q (-> 'A Real)", "f (-> Real Real)", "K (-> Real (-> Real Real))", "phi (-> A Real)")
o, o2 = var("o", ATOMS), var("o2", ATOMS)


def summed(x, theorem):
    sides = [fn(x, side) for side in theorem.conclusion.args]
    return use(at_types(law("sum-mono"), {"A": x.type}), sides, [generalize(x, theorem)])


def test_cauchy_schwarz_holds_on_every_space():
    p, q = t("p"), t("q")
    pp, pq, qq = (t(f"(fn u 'A {body})") for body in ("(^ (@ p u) 2)", "(* (@ p u) (@ q u))", "(^ (@ q u) 2)"))
    given, goal = tuple(map(integrable, (pp, pq, qq))), mean(pq) ** 2 <= mean(pp) * mean(qq)

    def lagrange(mu, X, dist, equations):
        square = mu(o) * mu(o2) * (p(X(o)) * q(X(o2)) - p(X(o2)) * q(X(o))) ** 2 / 2
        each = sign(ZERO <= square, facts=[use(part(dist, 0), [x]) for x in (o, o2)])
        return algebra(goal, summed(o, summed(o2, each)), equations=equations)

    claim = Claim(goal, (p, q), given, defined=True)
    facts = [*map(assume, given)]
    witness = Instance({p: (ONE, ZERO), q: (ONE, num(2))}, {"'A": 2}, weights={"'A": (fmpq(1, 3), fmpq(2, 3))})
    proof = Proof("derivation", [logic(claim.goal, [by_atoms(facts, lagrange), *facts])], witness)
    checked = Verifier().document(certificate("cauchy-schwarz", claim, proof))
    assert (checked.verdict, checked.claim.scope, checked.proof.witness) == ("proved", "universal", witness)


def test_a_shifted_gaussian_is_within_half_the_square_of_the_shift():
    """In variational form: exp(mean f(x + a) - a^2/2) <= mean exp(f), for each f."""
    x, a, f = t("x"), t("a"), t("f")
    shifted, identity = fn(x, f(x + a)), fn(x, x)
    c = mean(shifted) - a**2 / 2
    u, tilt = f(x) - a * (x - a) - a**2 / 2 - c, a * x - a**2 / 2
    h, target = fn(x, make("exp", u)), fn(x, make("exp", f(x) - c))
    tilted = fn(x, h(x) * make("exp", tilt))
    each = convert(eq(target(x), tilted(x)), use(law("exp-add"), [u, tilt]))
    same = use(at_types(law("extensional"), {"'A": REAL, "'B": REAL}), [target, tilted], [generalize(x, each)])
    w = var("w", f.type)
    substitute = at_types(law("substitute"), {"'A": f.type})
    exists = use(substitute, [fn(w, integrable(w)), target, tilted], [same, assume(integrable(target))])
    shift, centred = use(law("normal-shift"), [h, a], [exists]), law("normal-centred")
    tangent = cite(Verifier().file(shipped_path("library/exponential-tangent")))

    def pointwise(mu, X, dist, equations):
        y = fn(x, u)(X(o) + a)
        cited = use(tangent, [ONE, ONE, y], [sign(ZERO < ONE)] * 2)
        while cited.conclusion.op == "and":
            cited = part(cited, 1)
        left, right = 1 + y, make("exp", y)
        facts = [use(part(dist, 0), [o]), convert(left <= right, cited)]
        weighed = sign(mu(o) * left <= mu(o) * right, mu(o) * (right - left), facts)
        back = [algebra(eq(*equation.conclusion.args[::-1]), equation) for equation in equations]
        goal = 1 - a * mean(identity) <= mean(fn(x, h(x + a)))
        return algebra(goal, summed(o, weighed), equations=[part(dist, 1), *back])

    result = by_atoms([assume(integrable(shifted)), part(centred, 0), part(shift, 0)], pointwise)
    result = convert(ONE <= mean(tilted), result, equations=[part(centred, 1), part(shift, 1)])
    result = backwards(lambda g: ONE <= mean(g), same, result)
    assert result.conclusion is (ONE <= mean(target))
    assert result.hypotheses == {integrable(shifted), integrable(target)}


def test_a_bounded_measurable_function_is_integrable():
    real = {"'A": REAL}
    bump, x = t("(fn x Real (exp (neg (^ x 2))))"), t("x")
    below = sign(make("abs", bump(x)) <= 1)
    facts = [measurable(bump), use(at_types(law("integrable-constant"), real), [ONE]), generalize(x, below)]
    result = use(at_types(law("integrable-dominated"), real), [bump, fn(x, 1)], facts)
    assert result.conclusion is integrable(bump) and not result.hypotheses


def hermite(count):
    nodes, weights = np.polynomial.hermite_e.hermegauss(count)
    return list(zip(nodes.tolist(), (weights / weights.sum()).tolist(), strict=True))


NORMAL = hermite(40)
FLOATS = {"+": operator.add, "-": operator.sub, "*": operator.mul, "/": operator.truediv, "^": operator.pow}
FLOATS |= {"neg": operator.neg, "exp": math.exp, "tanh": math.tanh, "min": min, "abs": abs, "=": operator.eq}
FLOATS |= {"pair": lambda *v: v, "fst": lambda v: v[0], "snd": lambda v: v[1], "@": lambda f, x: f(x)}
FLOATS |= {"if": lambda c, a, b: a if c else b, "true": lambda: True, "false": lambda: False}


def points(type_, rule):
    """Points with weights, where `rule` is a quadrature for the normal law."""
    if not type_.parts:
        return rule if type_ == REAL else [(False, 0.5), (True, 0.5)]
    first, second = (points(each, rule) for each in type_.parts)
    pairs = itertools.product(first if type_.name == "*" else second, second)
    return [((a, b) if type_.name == "*" else (a, b).__getitem__, v * w) for (a, v), (b, w) in pairs]


def number(term, rule=NORMAL, env=()):
    if term.op in ("bound", "num"):
        return env[term.data] if term.op == "bound" else float(term.data)
    if term.op == "fn":
        return lambda x: number(term.args[0], rule, (x, *env))
    values = [number(arg, rule, env) for arg in term.args]
    if term.op in ("mean", "sum"):
        return sum((w if term.op == "mean" else 1) * values[0](x) for x, w in points(term.args[0].type.parts[0], rule))
    return FLOATS[term.op](*values)


def concluded(name, types, *texts):
    """The premises and the conclusion of a law at these types and terms."""
    formula, premises = use(at_types(law(name), types), [*map(t, texts)]).conclusion, []
    while formula.op == "=>":
        premises, formula = [*premises, formula.args[0]], formula.args[1]
    return premises, formula


def equations_in(formula):
    return [each for each in conjuncts(formula) if each.op == "="]


REALS = {"'A": REAL, "'B": REAL, "A": BOOL}


@pytest.mark.parametrize("seed", range(3))
def test_the_equations_between_means_hold_by_quadrature(seed):
    rng = random.Random(seed)

    def smooth(x, y):
        a, b, c = (f"{rng.choice([-3, -2, -1, 1, 2, 3])}/4" for _ in range(3))
        return f"(* (exp (* {a} {x})) (^ (+ (* {b} {x}) (+ {c} {y})) 2))"

    for name, *texts in [
        ("normal-centred",),
        ("normal-shift", f"(fn x Real {smooth('x', 'x')})", f"{rng.randint(1, 6)}/4"),
        ("mean-pairs", f"(fn v (* Real Real) {smooth('(fst v)', '(snd v)')})"),
        ("mean-resample", f"(fn s (-> Bool Real) {smooth('(@ s (false))', '(@ s (true))')})", "(true)"),
        ("mean-finite", f"(fn b Bool {smooth('(if b 1 2)', '1')})"),
    ]:
        rule = hermite(14) if name == "mean-resample" else NORMAL
        found = equations_in(concluded(name, REALS, *texts)[1])
        assert len(found) == 1 + (name == "mean-pairs")
        for equation in found:
            assert number(equation.args[0], rule) == pytest.approx(number(equation.args[1], rule), abs=1e-8), name


def test_the_truncated_means_of_a_square_rise_to_its_mean():
    premises, conclusion = concluded("mean-limit", REALS, "(fn x Real (^ x 2))", "1")
    truncated = [number(premises[2].args[0](k).args[1].args[0]) for k in (0, 1, 4, 50)]
    assert truncated == sorted(truncated) and truncated[-1] == pytest.approx(number(conclusion.args[1].args[0]))


def test_two_of_the_atoms_match_the_first_two_moments_of_the_normal_law():
    premises, _ = concluded("mean-atoms", REALS, "(fn b Bool (fn x Real (if b x (^ x 2))))", "(false)")
    mu = t("(fn o (-> Bool Bool) (if (@ o (true)) 1/2 0))")
    X = t("(fn o (-> Bool Bool) (if (@ o (false)) 1 -1))")
    matched = premises[1].args[0](mu).args[0](X)
    assert compute(matched.args[0])
    for index in (t("(true)"), t("(false)")):
        left, right = matched.args[1].args[0].args[0](index).args
        assert number(left) == pytest.approx(number(right), abs=1e-9)


def grid(end):
    """The midpoint rule for the normal law on [-end, end]."""
    steps = [(k + 0.5) / 10 for k in range(-10 * end, 10 * end)]
    return [(x, math.exp(-x * x / 2) / math.sqrt(2 * math.pi) / 10) for x in steps]


HUGE, ONE_FUNCTION = "(fn x Real (exp (* 3/4 (^ x 2))))", "(fn x Real 1)"


@pytest.mark.parametrize(
    ("name", "texts", "needs"),
    [
        ("integrable-linear", (HUGE, ONE_FUNCTION, "1", "1"), f"(integrable {HUGE})"),
        ("integrable-linear", (ONE_FUNCTION, HUGE, "1", "1"), f"(integrable {HUGE})"),
        ("integrable-absolute", (HUGE,), f"(integrable {HUGE})"),
        ("integrable-dominated", (HUGE, HUGE), f"(integrable {HUGE})"),
        ("integrable-dominated", (HUGE, ONE_FUNCTION), f"(forall x Real (<= (abs (@ {HUGE} x)) 1))"),
        ("mean-limit", (HUGE, "9"), f"(forall k Real (=> (<= 0 k) (<= (mean x Real (min (@ {HUGE} x) k)) 9)))"),
        ("mean-limit", (f"(fn x Real (neg (@ {HUGE} x)))", "c"), f"(forall x Real (<= 0 (neg (@ {HUGE} x))))"),
        ("normal-shift", (HUGE, "0"), f"(integrable x Real (* (@ {HUGE} x) (exp (- (* 0 x) (/ (^ 0 2) 2)))))"),
    ],
)
def test_without_this_premise_a_law_would_give_a_mean_to_a_function_that_has_none(name, texts, needs):
    premises, conclusion = concluded(name, REALS, *texts)
    assert t(needs) in premises
    function = (conclusion.args[0] if conclusion.op == "and" else conclusion).args[0]
    assert 1e6 * abs(number(mean(function), grid(5))) < abs(number(mean(function), grid(10)))


def test_two_means_swap_only_if_the_function_is_integrable():
    """With +1 on the cells (k, k) and -1 on the cells (k + 1, k), each scaled by its probability, the orders differ."""

    cell = "(- (if (= i k) 1 0) (if (= i (+ k 1)) 1 0))"
    assert compute(t(f"(= (series i Real (series k Real {cell} 0 (+ i 1)) 0 30) 1)"))
    assert compute(t(f"(= (series k Real (series i Real {cell} 0 (+ k 1)) 0 30) 0)"))
    J = "(fn v (* Real Real) (@ K (fst v) (snd v)))"
    with pytest.raises(Rejected, match="does not take"):
        use(at_types(law("mean-pairs"), REALS), [t(J)], [assume(t(f"(measurable {J})"))])


def test_atoms_need_means_that_exist():
    """An unknown number would otherwise be an average of a function's values, for two functions that never meet."""
    model = Model({"'A": 2}, random.Random(0))
    model.space = lambda _: [(Fraction(1, 2), 0)] * 2
    model.assign(t("p"), Fraction)
    above = t("(fn u 'A (+ (@ p u) 5))")
    assert model(mean(t("p"))) == model(mean(above)) and not model(integrable(above))
    premises, _ = concluded("mean-atoms", {"A": BOOL}, "(fn b Bool p)", "(false)")
    assert premises[0] is t("(forall b Bool (integrable p))")


def test_an_unbounded_set_has_no_supremum_that_is_above_it():
    top = "(sup x Real x (fn x Real (true)))"
    premises, conclusion = concluded("sup-upper", REALS, "(fn x Real x)", "(fn x Real (true))", f"(+ {top} 1)", "c")
    assert premises[1] is t("(forall x Real (=> (true) (<= x c)))")
    assert convert(ONE <= ZERO, assume(conclusion))


def test_an_empty_set_has_no_supremum_that_is_below_every_number():
    top = "(sup x Real x (fn x Real (false)))"
    premises, conclusion = concluded("sup-least", REALS, "(fn x Real x)", "(fn x Real (false))", "0", f"(- {top} 1)")
    assert premises[0] is t("(false)")
    assert convert(ONE <= ZERO, assume(conclusion))


def test_lists_with_limits_between_the_integers_differ_where_no_integer_shows_it():
    texts = ("(fn k Real 0)", "1/2", "1/2", "(fn k Real 1)", "1/2", "1/2")
    premises, conclusion = concluded("list-equal", REALS, *texts)
    model = Model({}, random.Random(0))
    assert not model(conclusion) and not any(map(model, premises))


@pytest.mark.parametrize("space", [REAL, Type("'A"), arrow(REAL, BOOL)])
def test_a_sum_is_never_an_integral(space):
    """Or else every law would have an atom, since a finite one has a positive sum of squares."""
    with pytest.raises(Rejected, match="stands for a finite type"):
        at_types(law("mean-finite"), {"A": space})
    with pytest.raises(Rejected, match="stands for a finite type"):
        at_types(law("mean-atoms"), {"A": space})


@pytest.mark.parametrize(
    "text",
    [
        "(= (mean x Real (+ (@ f x) x)) (+ (mean f) (mean x Real x)))",
        "(= (mean x Real (* 2 (@ f x))) (* 2 (mean f)))",
        "(= (mean x Real (mean (@ K x))) (mean y Real (mean x Real (@ K x y))))",
        "(= (mean x Real (mean y Real (@ K x y))) (mean x Real (mean y Real (@ K x x))))",
        "(= (mean x Real (sum a A (* x (@ phi a)))) (sum a A (mean x Real (* x (@ phi a)))))",
        "(= (mean u 'A (* (if (= u (: v 'A)) 1 0) (@ p u))) (@ p (: v 'A)))",
        "(= (mean phi) (sum phi))",
        "(= (mean u 'A 1) (mean x Real 1))",
        "(= (sup x Real (neg (@ f x)) (fn x Real (true))) (neg (sup f (fn x Real (true)))))",
        "(= (sup f (fn x Real (< x 0))) (sup f (fn x Real (< x 1))))",
        "(= (sum a A (sup b A (@ phi b) (fn b A (= b a)))) (sum a A (sup b A (@ phi a) (fn b A (true)))))",
        "(= (list f 1 n) (list f 2 (+ n 1)))",
    ],
)
def test_no_rule_moves_anything_through_a_mean_or_a_supremum(text):
    goal = t(text)
    for attempt in (algebra, sign, compute, lambda goal: convert(goal, logic(t("(true)")))):
        with pytest.raises(Rejected):
            attempt(goal)


def test_arithmetic_inside_a_mean_is_seen():
    assert algebra(t("(= (mean x Real (* 2 (@ f x))) (mean y Real (+ (@ f y) (@ f y))))"))


@pytest.mark.parametrize("body", ["(mean y Real (* x y))", "(sup y Real (* x y) (fn y Real (<= (abs y) 1)))"])
def test_no_derivative_or_limit_is_taken_under_a_mean_or_a_supremum(body):
    for step in (monotone, limit):
        with pytest.raises(Rejected, match="there is no rule"):
            step(t(f"(fn x Real {body})"))
