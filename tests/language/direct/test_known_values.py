"""Forms against known values: those that the kernel cannot evaluate, and corners that random claims seldom reach."""

import itertools
import math
import random
from fractions import Fraction

import pytest

from symbolic.language.reading import read_claim
from tests.language.direct import values
from tests.language.direct.expressions import At, Run, name, together
from tests.language.direct.kernel_side import UNDECIDED, evaluable, says
from tests.language.direct.models import DRAWS, Family, Model, Random, Sampled
from tests.language.direct.numeric import Numeric, normal_nodes
from tests.language.direct.settings import problem_of_two

EXCLUDED, NO_VALUE, TRUE, FALSE = (False, UNDECIDED), (True, None), (True, True), (True, False)


def model_with(seed=0, **names):
    model = Model(random.Random(seed))
    model.names |= names
    return model


def numerically(text, given, model, optimiser=lambda _: 0, finite=False):
    return Numeric(read_claim(text, [*given, *["finite"] * finite]), model, optimiser).says()


def has_value(text, given, model, value, optimiser=lambda _: 0):
    model.names["c"] = 0 if value in (None, values.INFINITE) else value
    found = numerically(f"abs({text} - c) < 0.002*(1 + abs(c))", given, model, optimiser)
    return found == {None: NO_VALUE, values.INFINITE: EXCLUDED}.get(value, TRUE)


def log_ratio(P, Q):
    return lambda x: math.inf if x not in Q else math.log(P[x] / Q[x]) if x in P else -math.inf


def optimiser_of(text, log_density):
    """The test function that attains the divergence, up to a factor."""
    return (lambda x: math.exp(log_density(x))) if "chi2" in text else log_density


DIVERGENCES = {
    "KL(P || Q)": values.kl,
    "chi2(P || Q)": values.chi2,
    "TV(P, Q)": values.total_variation,
    "hellinger2(P, Q)": values.hellinger2,
} | {f"renyi({a}, P || Q)": lambda P, Q, a=a: values.renyi(Fraction(a), P, Q) for a in ("2", "3", "0.5", "-1")}


def pairs_of_laws():
    """Random laws, and one pair for each way in which two supports can lie."""
    supports = [(0, 0, 1, 1, 1), (0, 1, 0, 0, 1), (0, 1, 2, 0, 1), (2, 2, 2, 2, 2)]
    for seed in range(4 * DRAWS):
        yield model_with(seed)
    for first, second in (0, 0), (0, 1), (1, 2), (2, 1), (0, 3):
        model = model_with(P=Sampled(supports[first]), Q=Sampled(supports[second]))
        model.seeds = [Fraction(k, 15) for k in range(1, 6)]
        yield model


def laws_of(model):
    return [model.meaning(model.names[text], None) for text in "PQ"]


@pytest.mark.parametrize("text", DIVERGENCES)
def test_a_variational_formula_is_the_divergence_and_is_bounded_where_that_is_finite(text):
    for model in pairs_of_laws():
        P, Q = laws_of(model)
        optimiser = optimiser_of(text, log_ratio(P, Q))
        assert has_value(text, ["distribution P, Q"], model, DIVERGENCES[text](P, Q), optimiser), (P, Q)


@pytest.mark.parametrize("text", DIVERGENCES)
def test_a_finite_claim_excludes_the_same_laws(text):
    claim = read_claim(f"{text} < 100", ["distribution P, Q", "finite"])
    for model in pairs_of_laws():
        assert says(claim, model) == (EXCLUDED if DIVERGENCES[text](*laws_of(model)) is values.INFINITE else TRUE)


@pytest.mark.parametrize("finite", [False, True])
@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(KL(Bernoulli(1/2) || Bernoulli(i/n)), i, 1, n) > 0", EXCLUDED),
        ("sum(KL(Bernoulli(1/2) || Bernoulli(i/n)), i, 0, n - 1) > 0", EXCLUDED),
        ("sum(KL(Bernoulli(1/2) || Bernoulli(i/n)), i, 1, n - 1) > 0", TRUE),
        ("n < 0 or KL(Bernoulli(1/2) || Bernoulli(0)) > 0", EXCLUDED),
        ("forall i: 1 <= i <= n => a[i] < -5 or KL(Bernoulli(1/2) || Bernoulli(i/n)) > 0", EXCLUDED),
        ("forall i: 1 <= i <= n => i = n or KL(Bernoulli(1/2) || Bernoulli(i/n)) > a[i] - 5", TRUE),
        ("KL(Bernoulli(1/2) || Bernoulli(n)) > 0", NO_VALUE),
        ("KL(Bernoulli(n) || Bernoulli(0)) > 0", NO_VALUE),
        ("KL(law(X | X > n) || law(X)) > 0", NO_VALUE),
        ("KL(law(X) || law(X | X > n)) > 0", NO_VALUE),
        ("kl(1/2, 0) + E(X) > 0", NO_VALUE),
        ("prod(a[i], i: n < i <= n) = 1", TRUE),
        ("sum(a[i] + 5, i: 1 <= i <= n and i != 2) = a[1] + a[3] + 10", TRUE),
    ],
)
def test_what_is_infinite_is_told_from_what_has_no_value(text, expected, finite):
    assert (
        says(evaluable(read_claim(text, ["random X"] * ("X" in text) + ["finite"] * finite)), model_with(n=3))
        == expected
    )


def test_renyi_of_order_one_has_no_value():
    assert has_value("renyi(1, P || P)", ["distribution P"], model_with(), None)


@pytest.mark.parametrize(("text", "direct"), [("P = Q", dict.__eq__), ("P << Q", values.dominated)])
def test_test_functions_tell_laws_apart(text, direct):
    for model in pairs_of_laws():
        P, Q = laws_of(model)
        assert numerically(text, ["distribution P, Q"], model, log_ratio(P, Q)) == (True, direct(P, Q)), (P, Q)


def test_information_and_independence_on_any_space():
    seen = set()
    for seed in range(10 * DRAWS):
        model = model_with(seed)
        P = At(Run(model)).law(together([name("X", random=True), name("Y", random=True)]))
        ratio = log_ratio(P, values.product(*(values.image(P, lambda pair, k=k: pair[k]) for k in (0, 1))))
        assert has_value("I(X + 0; Y + 0)", ["random X, Y"], model, values.information(P), ratio)
        assert numerically("indep(X + 0, Y + 0)", ["random X, Y"], model) == (True, values.independent(P))
        seen.add(values.independent(P))
    assert seen == {True, False}


def log_normal(m, v):
    return lambda x: -((x - m) ** 2) / (2 * v) - math.log(v) / 2


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("E(x^2, x ~ Normal(1, 4))", 5),
        ("Var(x, x ~ Normal(3, 2))", 2),
        ("E(exp(x), x ~ Normal(-1, 1/2))", math.exp(-1 + 1 / 4)),
        ("Pr(x < 2, x ~ Normal(1, 4))", (1 + math.erf(1 / math.sqrt(8))) / 2),
        ("E(x^2, x ~ Normal(2, 0))", 4),
        ("E(x, x ~ Normal(0, -1))", None),
        ("E((x - y)^2, (x, y) ~ product(Normal(1, 2), Normal(0, 3)))", 6),
        ("E(E(y^2, y ~ Normal(x, 2)), x ~ Normal(1, 3))", 6),
        ("E(x^2, x ~ 0.25*Normal(2, 4) + 0.75*Rademacher)", 2.75),
        ("E(norm(x)^2, x ~ Normal(u, 3))", 5 + 2 * 3),
        ("E(dot(x, u)^2, x ~ Normal(u, 3))", 25 + 5 * 3),
        ("sup(t - t^2, t)", 1 / 4),
        ("sup(-t, t: t >= 2)", -2),
        ("inf(4/t + t, t: t > 0)", 4),
        ("sup(t, t: t > 0)", values.INFINITE),
        ("inf(t, t: t < 0)", values.INFINITE),
        ("sup(t, t: t^2 < 0)", values.INFINITE),
        ("sup(1/t, t: t >= 0)", None),
    ],
)
def test_a_mean_or_a_bound_over_the_reals(text, value):
    assert has_value(text, ["vector u"] * ("(u," in text), model_with(u=(1, -2)), value)


@pytest.mark.parametrize(
    ("text", "first", "second", "value"),
    [
        ("KL({} || {})", (1, 0.5), (0, 2), (math.log(4) + (0.5 + 1) / 2 - 1) / 2),
        ("chi2({} || {})", (1, 2), (0, 2), math.exp(1 / 2) - 1),
        ("renyi(3, {} || {})", (1, 2), (0, 2), 3 / 4),
        ("renyi(1/2, {} || {})", (1, 2), (0, 2), 1 / 8),
        ("TV({}, {})", (1, 1), (0, 1), math.erf(1 / math.sqrt(8))),
        ("hellinger2({}, {})", (1, 1), (0, 4), 2 - 2 * math.sqrt(4 / 5) * math.exp(-1 / 20)),
    ],
)
def test_a_divergence_between_normal_laws(text, first, second, value):
    p, q = log_normal(*first), log_normal(*second)
    optimiser = optimiser_of(text, lambda x: p(x) - q(x))
    assert has_value(text.format(f"Normal{first}", f"Normal{second}"), [], model_with(), value, optimiser)


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("E(exp(X^2/4))", math.sqrt(2)),
        ("E(exp(X^2))", values.INFINITE),
        ("E(X*exp(X^2))", values.INFINITE),
        ("E(exp(x^2), x ~ Normal(0, 1))", values.INFINITE),
        ("E(exp(x^2), x ~ law(X))", values.INFINITE),
        ("E(exp(x^2), x ~ 0.5*Rademacher + 0.5*law(X))", values.INFINITE),
        ("E(exp(X^2)*ind(X > 2) | X < 1)", 0),
        ("E(exp(X^2) | X < 1)", values.INFINITE),
        ("Var(exp(X^2/4))", values.INFINITE),
        ("Cov(exp(X^2/4), 1 + exp(X^2/4))", values.INFINITE),
        ("Cov(exp(X^2/4), X)", 0),
        ("norm(E(exp(X^2)*u))", values.INFINITE),
        ("E(E(exp(x*X^2), x ~ Rademacher))", values.INFINITE),
        ("E(E(exp(x*X^2)), x ~ Rademacher)", values.INFINITE),
        ("E(E(exp(x*X^2)), x ~ Bernoulli(0))", 1),
        ("E(log(X))", None),
    ],
)
def test_only_a_mean_that_is_infinite_is_excluded(text, value):
    model = model_with(u=(1, -2))
    model.weights = dict(normal_nodes(0.25, 9))
    model.names["X"] = Random({x: x for x in model.weights})
    assert has_value(text, ["random X", *["vector u"] * ("*u" in text)], model, value)


def test_the_divergence_between_normal_vectors():
    def ratio(x):
        return sum(log_normal(m, 2)(x(j)) - log_normal(0, 2)(x(j)) for j, m in enumerate((1, -2)))

    assert has_value("KL(Normal(u, 2) || Normal(0*u, 2))", ["vector u"], model_with(u=(1, -2)), 5 / 4, ratio)


def length(u):
    return math.hypot(u(0), u(1))


@pytest.mark.parametrize(
    ("text", "use", "holds", "fails"),
    [
        ("convex(f)", "f(s)", abs, lambda x: -abs(x)),
        ("convex(f)", "f(s)", lambda x: 1 - x, lambda x: x**3),
        ("concave(f)", "f(s)", lambda x: -x * x, abs),
        ("increasing(f)", "f(s)", lambda x: max(x, 0), abs),
        ("lipschitz(f, 2)", "f(s)", lambda x: 5 - 2 * abs(x), lambda x: -2.1 * x),
        ("convex(f)", "f(u)", length, lambda u: u(0) * u(1)),
        ("concave(f)", "f(u)", lambda u: min(u(0), u(1)), length),
        ("lipschitz(f, 5)", "f(u)", lambda u: 3 * u(0) - 4 * u(1), lambda u: 3.1 * u(0) - 4.1 * u(1)),
        ("lipschitz(f, 5)", "norm(f(s + 1))", lambda x: lambda j: (3 + j) * x, lambda x: lambda j: 4 * x),
        ("lipschitz(f, 2)", "norm(f(u))", lambda u: lambda j: 2 * u(1 - j), lambda u: lambda j: (1 + 1.1 * j) * u(j)),
    ],
)
def test_a_shape_of_functions(text, use, holds, fails):
    given = ["vector function f" if "norm" in use else "function f", f"{use} < 1000"]
    given.append("vector u" if "(u)" in use else "real s")
    assert numerically(text, given, model_with(f=holds)) == TRUE
    assert numerically(text, given, model_with(f=fails)) == FALSE


def coins(*chances):
    """A model whose outcomes are independent coins, and those coins."""
    model = model_with()
    sides = [(1 - Fraction(p), Fraction(p)) for p in chances]
    outcomes = itertools.product((0, 1), repeat=len(chances))
    model.weights = {o: math.prod(side[k] for side, k in zip(sides, o, strict=True)) for o in outcomes}
    return model, [Random({o: o[k] for o in model.weights}) for k in range(len(chances))]


@pytest.mark.parametrize("finite", [False, True])
@pytest.mark.parametrize("p", ["1/2", "1/5", "4/5"])
def test_the_least_subgaussian_constant_of_a_coin(p, finite):
    model, (X,) = coins(p)
    p = float(Fraction(p))
    least = math.sqrt((1 - 2 * p) / (2 * math.log(1 / p - 1))) if p != 0.5 else 0.5
    for factor, expected in (1.001, TRUE), (0.97, FALSE):
        model.names |= {"X": X, "s": 2 * least * factor}
        assert numerically("subgaussian(2*X + 3, s)", ["random X"], model, finite=finite) == expected


def families():
    """Three members, whether they are independent, and whether they have one law."""
    model, (A, B, C) = coins("1/2", "1/2", "1/2")
    parity = Random({o: A.values[o] ^ B.values[o] for o in model.weights})
    yield model, (A, B, C), True, True
    for members in (A, B, parity), (A, B, A), (A, A, C), (A, C, C):
        yield model, members, False, True
    for chances in ("1/3", "1/2", "1/2"), ("1/2", "1/3", "1/2"), ("1/2", "1/2", "1/3"):
        yield *coins(*chances), True, False


@pytest.mark.parametrize(
    "text",
    ["E(Z[1]*Z[2]*Z[3]) >= 0", "H(Z[1..n + 1]) >= 0", "E(sum(Z[i + 1], i, 0, n)) >= 0", "E(Z[n - 1]*Z[n]*Z[3]) >= 0"],
)
@pytest.mark.parametrize("word", ["indep", "iid"])
def test_a_finite_family_is_independent_among_all_the_members_that_are_named(word, text):
    claim = read_claim(text, ["random Z", f"{word}(Z[i])", "finite"])
    for model, (first, second, third), independent, alike in families():
        model.names |= {"Z": Family((third, first, second)), "n": 2}
        assert says(claim, model)[0] == (independent and (alike or word == "indep"))


@pytest.mark.parametrize(
    "text", ["indep(Z[1], Z[2], Z[3])", "indep(Z[1..3])", "indep(Z[1..2], Z[3])", "indep(Z[3], Z[1..2])"]
)
@pytest.mark.parametrize("finite", [False, True])
def test_independence_is_mutual(text, finite):
    claim = evaluable(read_claim(text, ["random Z"] + ["finite"] * finite))
    for model, members, independent, _ in families():
        model.names["Z"] = Family(members[-1:] + members[:-1])
        assert says(claim, model) == (True, independent)


def test_a_markov_chain_forgets_all_of_its_past():
    claim = read_claim("markov(Z[0], Z[1], Z[2], X + 0)", ["random Z, X"])
    model, (A, B, C) = coins("1/2", "1/3", "1/4")
    for last, expected in (C, TRUE), (A, FALSE):
        model.names |= {"Z": Family((A, B, C)), "X": last}
        assert says(claim, model) == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("subsets(H(Z[u]), u, n) > H(S) - 0.001", TRUE),
        ("E(KL(W @ S || W @ Z[1])) >= 0", TRUE),
        ("E(KL(W @ Z[1] || W @ S)) >= 0", EXCLUDED),
    ],
)
def test_a_learner_that_returns_the_parity_of_its_sample(text, expected):
    problem = problem_of_two()
    problem.p = [Fraction(1, 3), Fraction(2, 3), 0][: len(problem.p)]
    problem.learner = {S: [int(w == sum(S) % 2) for w in problem.points] for S in problem.samples}
    assert says(read_claim(text, ["setting standard"]), problem) == expected


@pytest.mark.parametrize("finite", [False, True])
def test_a_whole_family_is_independent(finite):
    claims = [read_claim("true", ["random Z", f"{word}(Z[i])"] + ["finite"] * finite) for word in ("indep", "iid")]
    model, _ = coins("1/2", "1/2")
    for members, expected in [
        (lambda a, b: (a, b, 0), [True, False]),
        (lambda a, b: (a, b, a ^ b), [False, False]),
        (lambda a, b: (a, 0, a), [False, False]),
        (lambda a, b: (7, 7, 7), [True, True]),
    ]:
        model.names["Z"] = lambda o, members=members: lambda k: members(*o)[k]
        assert [Numeric(claim, model, reals=(0, 1, 2)).says()[0] for claim in claims] == expected


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("forall P: KL(P || Q) <= 100", TRUE),
        ("forall P: KL(P || Q) <= 0.1", FALSE),
        ("exists P: not KL(P || Q) <= 100", FALSE),
        ("exists P: KL(P || Q) > 0.1", TRUE),
        ("sup(E(g(w), w ~ P), P) = sup(g(w), w)", TRUE),
        ("inf(E(g(w), w ~ P), P) = inf(g(w), w)", TRUE),
        ("forall P: E(x^2, x ~ P) >= E(x, x ~ P)^2", TRUE),
        ("forall P: Var(x, x ~ P) = 0", FALSE),
    ],
)
def test_a_bound_law_ranges_over_those_that_keep_it_finite(text, expected):
    model = model_with(Q=Sampled((0, 1, 0, 1, 0)))
    model.seeds = [Fraction(1, 5)] * 5
    given = ["distribution P", *["distribution Q"] * ("Q" in text), *["function g"] * ("g(" in text)]
    assert numerically(text, given, model, math.tanh) == expected
