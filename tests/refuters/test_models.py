"""Small instances of claims about sequences, functions and laws. The work is counted, so every run is the same."""

import math
import re
from fractions import Fraction

import pytest

from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import var
from symbolic.kernel.verdicts import Checked, evaluator_at, judge
from symbolic.language.reading import read_claim
from symbolic.provers.moves.words import plain
from symbolic.refuters.models import Models
from symbolic.refuters.models.kinds import Kinds
from symbolic.refuters.models.search import Search
from symbolic.refuters.models.shrinking import shrunk
from symbolic.refuters.models.spaces import new_world
from symbolic.refuters.models.worlds import Style
from symbolic.settling.explaining.tables import Tables
from symbolic.settling.explaining.values import evaluated
from symbolic.system.budget import counted


def read(line):
    claim, *given = line.split(" ;; ")
    return read_claim(claim, given)


def counterexample(claim):
    with counted(20):
        return next(Models(claim).counterexamples(0), None)


def rows(line):
    claim = read(line)
    return dict(Tables(claim, counterexample(claim).witness).rows())


def numbers(row):
    return [Fraction(entry) for entry in row.strip("[]").split(", ")]


@pytest.mark.parametrize(
    ("line", "outcomes"),
    [
        ("a[n] <= r^n*a[0] ;; n >= 0 ;; forall t: 0 <= t < n => a[t+1] <= r*a[t]", 0),
        ("dot(u, v)^2 >= norm(u)^2*norm(v)^2 ;; vector u, v", 0),
        ("f(a + b) <= f(a) + f(b) ;; function f ;; concave(f) ;; a >= 0 ;; b >= 0", 0),
        ("sup(t*x - t^2/2, t: t >= 0) = x^2/2", 0),
        ("E(f(X)) <= f(E(X)) ;; function f ;; convex(f)", 2),
        ("E(sup(f(w, Z), w)) <= sup(E(f(w, Z)), w) ;; function f", 2),
        ("Pr(X >= t) <= E(X)/t ;; t > 0", 1),
        ("Var(X + Y) <= a^2 + b^2 ;; subgaussian(X, a) ;; subgaussian(Y, b)", 2),
        ("E(sup(X[k] - E(X[k]), k: 1 <= k <= m)) <= s/4 ;; s > 0 ;; forall k: 1 <= k <= m => subgaussian(X[k], s)", 2),
        ("E(X*Y*Z) = E(X)*E(Y)*E(Z) ;; indep(X, Y) ;; indep(X, Z) ;; indep(Y, Z) ;; finite", 4),
        ("E(E(X | Y) | Z) = E(X | Z)", 2),
        ("KL(P || Q) = KL(Q || P) ;; distribution P, Q ;; finite", 0),
        ("I(f(W, G); U) <= I(W; U) ;; function f ;; finite", 2),
    ],
)
def test_a_near_miss_falls_on_few_outcomes_and_with_small_counts(line, outcomes):
    claim = read(line)
    proof = counterexample(claim)
    assert judge(claim, proof) == "refuted"
    assert max(proof.witness.sizes.get(name, 0) for name in ("O", "'O")) == outcomes
    assert all(abs(proof.witness.values[n].data) <= 2 for n in claim.integers)


def test_a_side_without_a_value_is_found():
    claim = read("E(X | Y > 0) >= 0 ;; random X, Y ;; X >= 0")
    assert judge(claim, counterexample(claim)) == "undefined"


@pytest.mark.parametrize("line", ["E(X)^2 <= E(X^2)", "Pr(X >= t) <= E(X)/t ;; random X ;; t > 0 ;; X >= 0"])
def test_a_true_claim_with_cases_of_equality_has_no_counterexample(line):
    assert counterexample(read(line)) is None


@pytest.mark.parametrize(
    "givens",
    [
        "E(X) = 0 ;; Var(X) = 1",
        "iid(U[i], i, 1, n) ;; U[1] ~ Rademacher ;; n >= 2 ;; random U ;; finite",
        "distribution P, Q ;; KL(P || Q) > 1 ;; finite",
        "c > 0 ;; forall t: 0 < t < 1/c => log(E(exp(t*X))) <= t^2/(2*(1 - c*t))",
        "forall t: t >= 1 => 0 < eta[t] <= 1/sqrt(t)",
        "function f, g ;; c > 0 ;; forall x, y: f(y) >= f(x) + g(x)*(y - x) + c*(y - x)^2",
        "setting standard ;; n >= 8",
        "event A, B ;; Pr(A) = 1/3 ;; Pr(B | A) = 1/2",
    ],
)
def test_an_example_meets_the_givens(givens):
    claim = read(f"0 <= 1 ;; {givens}")
    with counted(20):
        proof = next(Models(claim).examples(1))
    evaluator = evaluator_at(claim, proof.witness, [step.conclusion for step in proof.steps])
    assert all(map(evaluator.holds, claim.hypotheses))


def test_shrinking_removes_members_from_the_middle_and_shortens_the_numbers():
    claim = read("sum(a[i], i, 1, n)^2 <= sum(a[i]^2, i, 1, n) ;; n >= 1")
    (a, n), search = claim.variables, Search(kinds := Kinds(claim))
    world = new_world(kinds, Style("zero", 1, 1), 0)
    for cell, value in {(n,): 9.0, (a, 4.0): 3.14159, (a, 9.0): 271.8}.items():
        world.write(cell, value)
    with counted(20):
        best = shrunk(search, search.trial(world))[0]
    assert best.margin < 0
    assert best.world.reduced(search.read).cells == {(n,): 2, (a, 1): 1, (a, 2): 1}


def test_the_oracle_doubts_only_what_the_givens_and_the_assumptions_leave_false():
    claim = read("Var(X) <= E(X) ;; random X ;; 0 <= X <= 1")
    (variance, mean), t, models = plain(expand(claim.conclusion)).args, var("t"), Models(claim)
    assert models.plausible((), (), variance <= mean * (1 - mean))
    assert not models.plausible((), (), variance <= mean / 8)
    assert not models.plausible([t], (), variance <= t * mean)
    assert models.plausible([t], [t >= 1], variance <= t * mean)


def test_the_oracle_forgets_instances_that_break_the_conclusion():
    claim = read("E(X) <= 0")
    models = Models(claim)
    assert models.plausible((), (), claim.conclusion)
    assert not models.plausible((), (), claim.conclusion.args[0] >= 0)


def test_a_printed_table_of_outcomes_can_be_checked_by_hand():
    shown = rows("E(X*Y) <= E(X)*E(Y) ;; random X, Y ;; X >= 0")
    assert [*shown] == ["outcomes", "probabilities", "X", "Y"]
    p, X, Y = (numbers(shown[name]) for name in ("probabilities", "X", "Y"))

    def mean(*factors):
        return sum(map(math.prod, zip(p, *factors, strict=True)))

    assert mean() == 1 and min(X) >= 0 and mean(X, Y) > mean(X) * mean(Y)


def test_a_printed_sequence_has_a_row_for_each_member_that_matters():
    shown = rows("a[n] <= sum(a[t], t, 1, n)/n ;; n >= 1")
    assert shown["n"] == "2" and shown["any other a[k]"] == "a[2]"
    assert Fraction(shown["a[2]"]) > Fraction(shown["a[1]"])


def test_a_printed_function_is_a_formula_or_a_table():
    assert re.fullmatch(r"x\^2|abs\(x( . \d)?\)", rows("E(f(X)) <= f(E(X)) ;; function f ;; convex(f)")["f(x)"])
    shown = rows("sup(f(w) + g(w), w) >= sup(f(w), w) + sup(g(w), w) ;; function f, g")
    f, g = ([Fraction(shown[f"{name}({w})"]) for w in range(int(shown["size('W)"]))] for name in "fg")
    assert max(map(sum, zip(f, g, strict=True))) < max(f) + max(g)


def test_an_independent_family_is_printed_without_members_that_would_break_it():
    shown = rows("Var(X[1] + X[2]) <= 1/4 ;; random X ;; iid(X[i]) ;; forall i: 0 <= X[i] <= 1 ;; finite")
    assert [name for name in shown if "X" in name] == ["X[1]", "X[2]", "any other X[k]"]
    assert shown["any other X[k]"] == "an independent copy of X[2]"


@pytest.mark.parametrize("finite", ["", " ;; finite"])
def test_random_sides_are_printed_as_typed_at_the_outcome_where_they_fail(finite):
    claim = read(f"X <= E(X) ;; random X{finite}")
    proof = counterexample(claim)
    found = evaluated(Checked("claim", "", claim, proof, judge(claim, proof), ""))
    X = numbers(dict(Tables(claim, proof.witness).rows())["X"])
    assert [side["side"] for side in found["sides"]] == ["X", "E(X)"]
    assert X[int(found["outcome"]["o"])] == max(X) == Fraction(found["sides"][0]["exact"])
