import json
import re
from pathlib import Path

import pytest

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import TRUE, conjunction, eq, fn, forall, implies, make, shannon, subterms, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow, product
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import indicator, integer, series
from symbolic.language.reading import Defined, Scope, Space, Unreadable, read_as, read_claim, read_term
from symbolic.settling import runner
from symbolic.settling.questions import Question

HERE = Path(__file__).parent
STEPS = [json.loads(line) for line in (HERE.parent / "cases" / "steps.jsonl").read_text("utf-8").splitlines()]
OF_ANY_SPACE = ("sequences", "vectors", "functions", "means", "tails")

o, i, k, n, t = var("o", Type("'O")), var("i"), var("k"), var("n"), var("t")
X, Y = (var(name, arrow(o.type, REAL)) for name in "XY")


def read(line, **options):
    claim, *given = line.split(" ;; ")
    return read_claim(claim, given, **options)


def rows(name):
    lines = (HERE / name).read_text("utf-8").splitlines()
    return [tuple(line.split(" ~~> ")) for line in lines if line and not line.startswith("#")]


def mean(body):
    return make("mean", fn(o, body))


def words(*formulas):
    return {term.data.name for term in subterms(formulas) if term.op == "def"}


def is_finite(claim):
    return any(name[0] != "'" and name != "Dim" for name in claim.types)


@pytest.mark.parametrize("case", [case for case in STEPS if case["tier"] != "learning"], ids=lambda case: case["id"])
def test_a_step_is_read_and_printed_in_the_language(case):
    claim = read_claim(case["claim"], case["given"], case["integers"])
    assert not claim.total
    assert {variable.data for variable in claim.integers} == set(case["integers"])
    assert not re.search(r"\bO\b|Seed|law_of|#|; where ", read_as(claim))
    if case["tier"] in OF_ANY_SPACE:
        assert not is_finite(claim)


@pytest.mark.parametrize(("typed", "same"), rows("same_claims.txt"))
def test_what_is_implied_could_be_typed(typed, same):
    first, second = read(typed), read(same)
    assert (first.conclusion, set(first.given)) == (second.conclusion, set(second.given))
    assert (set(first.variables), set(first.integers)) == (set(second.variables), set(second.integers))


@pytest.mark.parametrize(("typed", "place", "advice"), rows("kind_errors.txt"))
def test_an_error_names_its_place_and_what_to_type(typed, place, advice):
    with pytest.raises(Unreadable, match=rf"^(claim|given \d+), column \d+, at `{re.escape(place)}`: ") as refusal:
        read(typed)
    assert advice in str(refusal.value)


@pytest.mark.parametrize(
    ("line", "finite"),
    [
        ("E(X | X > 0) >= 0", False),
        ("I(X + Y; Y) >= 0", False),
        ("I(X; Y) <= KL(P || Q) ;; distribution P, Q", False),
        ("forall P: E(x^2, x ~ P) >= 0 ;; distribution P", False),
        ("E(E(X | Y)) = E(X)", True),
        ("H(X + Y) >= 0", True),
        ("I(X + Y; Y; Z) >= 0", True),
        ("E(X*Y) = 0 ;; markov(X, Z, Y)", True),
        ("density(P, Q, x) >= 0 ;; distribution P, Q", True),
        ("inf(KL(P || Q), P) = 0 ;; distribution P, Q", True),
        ("sum(Pr(X = x), x: Pr(X = x) > 0) = 1", True),
        ("E(X^2) >= 0 ;; finite", True),
    ],
)
def test_a_claim_is_finite_only_where_it_must_be(line, finite):
    assert is_finite(read(line)) == finite


def test_finite_changes_nothing_in_a_claim_about_numbers():
    assert read("x^2 >= 0 ;; finite") == read("x^2 >= 0")


def test_only_a_claim_with_a_new_form_states_its_definedness():
    assert read("0 < x <= H(X) ;; indep(X, Y) ;; forall t > 0: t < 1 => x > t").defined is None
    assert read("x <= 2*Rademacher").variables == (var("x"), var("Rademacher"))
    for line in ("x = 0 or 1/x != 0", "x > 0 ;; x > 0 => 1/x > 1", "x > 0 and y > 0", "x > 0 ;; real x", "a[1] > 0"):
        assert read(line).defined is True


def test_a_mean_is_taken_to_exist_and_not_to_have_a_value():
    claim = read("E(1/X) >= 1/E(X) ;; random X ;; X > 0")
    positive = eq(mean(indicator(make(">", X(o), 0))), 1)
    assert claim.given == (make("measurable", X), positive, make("integrable", fn(o, 1 / X(o))), make("integrable", X))
    assert claim.conclusion is make(">=", mean(1 / X(o)), 1 / mean(X(o)))


def test_finiteness_is_given_under_the_binders_and_guards_of_its_place():
    family = var("X", arrow(o.type, REAL, REAL))
    exists = make("integrable", fn(o, family(o, i)))
    within = forall(i, implies(integer(i), conjunction([1 <= i, i <= n]), exists))
    for line in ("sum(E(X[i]), i, 1, n) > 0", "forall i: 1 <= i <= n => E(X[i]) > 0"):
        assert read(line).given[1:] == (within,)
    assert read("exists i: 1 <= i <= n and E(X[i]) > 0").given[1:] == (within,)
    assert read("sup(E(X[i]), i: 1 <= i <= n) > 0").given[1] is within


def test_what_is_evidently_finite_or_an_event_needs_no_given():
    event = "exists i: 1 <= i <= n and f[i](X) > 0"
    assert len(read(f"Pr({event}) > 0 ;; function f").given) == 2  # that f and X are measurable
    for event in ("exists w: f(w, X) > 0", "f(X) > 0 and X = Y"):
        assert read(f"Pr({event}) > 0 ;; function f").given[-1].op == "integrable"
    assert "bounded_above" in words(*read("sup(a[i], i: 1 <= i) > 0").given)


def test_a_supremum_over_nothing_is_infinite_and_so_is_excluded():
    (given,) = read("sup(a[i], i: 1 <= i <= n) >= a[1]").given
    assert given is read("exists i: 1 <= i <= n ;; integers i").conclusion
    assert "some" not in words(*read("inf(1/t + t, t: t > a) >= 0").given)


@pytest.mark.parametrize(
    "claim",
    [r"\max_{i, j \in [n] : a_i < b_j} b_j \ge a_1", r"\max_{i, j \in [n] : a_i \le c} (a_i + a_j) \ge 2 a_1"],
)
def test_a_maximum_over_pairs_has_some_pair_and_not_one_for_each_index(claim):
    """Both fail at a = (5, 0), b = (1, 1) and c = 0."""
    assert not any(part.op == "forall" for part in subterms(read(claim).given))
    assert runner.answer(Question("a", claim, ("n >= 1",)), 2).verdict in ("unknown", "refuted")


def test_a_given_that_is_added_does_not_say_that_the_conclusion_has_a_value():
    claim = read("sup(E(exp(t*X)), t: 0 < t < 1/b) >= 1")
    assert claim.given[1].args[0](t).args[0] is make("not", eq(var("b"), 0))


def test_laws_that_are_bound_range_over_those_that_keep_it_finite():
    claim = read("forall P: KL(P || Q) >= 0 ;; distribution P, Q")
    assert "finite_has_KL" in words(claim.conclusion) - words(*claim.given)


def test_a_random_relation_holds_almost_surely_inside_its_quantifiers():
    family = var("X", arrow(o.type, REAL, REAL))
    surely = eq(mean(indicator(family(o, i) <= 1)), 1)
    claim = read("forall i: i <= n => X[i] <= 1 ;; random X")
    assert claim.conclusion is forall(i, implies(integer(i), i <= n, surely))


def test_no_bound_name_captures_a_free_one():
    a = var("a", arrow(REAL, REAL))
    assert read("sum(sum(a[i], i, 1, i), i, 1, n) > 0").conclusion.args[0] is series(series(a(k), k, 1, i), i, 1, n)
    assert read("E(o*X) > 0").conclusion.args[0] is mean(var("o") * X(o))
    assert read("E(X*E(X)) > 0").conclusion.args[0] is mean(X(o) * mean(X(o)))
    assert [variable.data for variable in read("E(mu*X) > 0 ;; finite").variables] == ["mu1", "mu", "X"]


def test_a_draw_may_depend_on_the_one_before():
    joint = read("E(x*y, x ~ Rademacher, y ~ Normal(x, 1)) = 1").conclusion
    assert joint is read("E(E(x*y, y ~ Normal(x, 1)), x ~ Rademacher) = 1").conclusion


def test_the_types_of_points_follow_from_their_use():
    claim = read("f(w, Z) <= f(u, y) + g(0) ;; function f, g ;; random Z ;; vector u ;; g(u) = 0")
    vector, points = arrow(Type("Dim"), REAL), Type("'Z")
    assert {variable.data: variable.type for variable in claim.variables} == {
        "f": arrow(product(vector, points), REAL),
        "g": arrow(vector, REAL),
        "Z": arrow(o.type, points),
        "w": vector,
        "u": vector,
        "y": points,
    }
    assert "vector_normal_law" in words(*read("E(norm(G)) > 0 ;; random vector G ;; G ~ Normal(0, 1)").given)


def test_a_member_at_a_fraction_has_no_value():
    assert not read("a[2*n - 1] > 0 ;; integers n").needed
    assert read("a[n/2] > 0 ;; integers n").needed


def test_plain_names_in_entropies_stay_named():
    claim = read("I(X; Y; Z) <= H(X) ;; random X, Y, Z ;; indep(X, Y | Z)")
    assert claim.given == (shannon("markov", "X", "Z", "Y"),)
    assert claim.conclusion.args[0] is shannon("information", "X", "Y") - shannon("information", "X", "Y", "Z")
    assert not read("H(X) <= E(X)").random


def test_a_list_without_brackets_stands_for_its_members():
    assert "any_indep_among" in words(*read("E(X[1]*Y) = 0 ;; indep(X[1..n], Y)").given)
    assert "any_indep_among" not in words(*read("E(X[1]*Y) = 0 ;; indep((X[1..n]), Y)").given)


@pytest.mark.parametrize(
    ("claim", "limits"),
    [
        ("sum(H(X[i] | X[1..i-1], X[i+1..n]), i, 1, n) > 0", "1, n"),
        ("H(X[1], X[n + 2]) > H(X[3])", "min(1, n + 2), max(3, n + 2)"),
        ("forall k: 2 <= k < n => H(X[n - k]) > 0", "1, n - 2"),
    ],
)
def test_a_finite_family_is_independent_where_it_is_named(claim, limits):
    implied = read(f"{claim} ;; integers n ;; indep(X[i])")
    assert implied.given == read(f"{claim} ;; integers n ;; indep(X[i], i, {limits})").given


def test_a_family_that_is_named_without_end_stays_whole():
    assert "finite_iid_all" in words(*read("H(X[1]) = 0 ;; random X ;; iid(X[i]) ;; forall i: X[i+1] = X[i]").given)


def test_a_scope_supplies_names_definitions_and_a_space():
    points = Type("A")
    mu, f, x = var("mu", arrow(points, REAL)), var("f", arrow(points, REAL)), var("x", points)
    space, flag = Space.on(points, mu), var("b", arrow(points, BOOL))
    names = {"mu": mu, "f": f, "F": f(space.outcome), "B": flag(space.outcome)}
    scope = Scope(names, {"average": Defined(DEFINITIONS["E"], (mu,))}, [space], [mu], given=[DEFINITIONS["dist"](mu)])
    expected = DEFINITIONS["E"](mu, f)
    for text in ("E(F)", "average(f)", "E(f[x], x ~ mu)", "E(mu, f)"):
        assert read_term(text, scope=scope).term is expected
    claim = read_claim("E(F | B) <= sup(f[x], x) + t", scope=scope)
    assert (claim.variables[0], set(claim.variables)) == (mu, {mu, f, flag, t})
    assert claim.given == (DEFINITIONS["dist"](mu),)
    assert make("sup", f, fn(x, TRUE)) in subterms([claim.conclusion])
    assert "given" in words(claim.conclusion) and WORDS["conditioned"].name not in words(claim.conclusion)
    with pytest.raises(Unreadable, match="real Y"):
        read_claim("E(F*Y) > 0", scope=scope)


@pytest.mark.parametrize(
    "text",
    ["E(" * 59 + "X" + " | Y)" * 59, "Pr(0 < " * 40 + "X" + " < 1)" * 40, "H(" + ", ".join(["X + 1"] * 3000) + ")"],
    ids=["means", "chains", "list"],
)
def test_a_huge_claim_is_read_or_refused(text):
    try:
        assert read_claim(text + " >= 0").defined
    except Unreadable as refusal:
        assert re.search("limit|smaller", str(refusal))
