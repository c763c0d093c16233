"""Means, laws and declarations print as the language writes them, and only where that is what they are."""

import pytest

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.domains import defined
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.statements import TOTAL, library_lines, lines, statement
from symbolic.kernel.terms import num, var
from symbolic.kernel.text import Reader
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.kernel.verdicts import Proof
from symbolic.kernel.vocabulary import WORDS
from symbolic.language import reading
from symbolic.language.writer import Writer

AS_TYPED = [
    ("(E(X))^2 <= E(X^2)", "random X"),
    ("Cov(X, Y | A) <= Var(X | Y > 0)", "random X, Y", "event A"),
    ("Pr(exists i in Integer: X[i] > 0) <= 1", "random X"),
    ("E(E(X | Y, Z) | Y) = E(X | Y) almost surely", "random X, Y, Z"),
    ("I(X; Y | Z) <= E(sqrt(I(X; f(Y) @ Z))) + H(X | Y = 1)", "random X, Y, Z", "function f"),
    ("indep((X[1..n]), (Y[1..n]))", "random X, Y"),
    ("KL(t*P + (1 - t)*Q || Q) <= chi2(product(P, Q) || product(Q, Q))", "distribution P, Q"),
    ("renyi(a, Normal(m, 1) || Normal(0, 1)) >= TV(Bernoulli(m), Rademacher)",),
    ("norm(E(G) - a*u/2) >= dot(-u, sum(g[i], i, 1, n))", "random vector G", "vector u, g"),
    ("sup(f(w), w in 'W) >= inf(t, t in Real: t > 0)", "function f"),
    ("sum(a[i], i in Integer: 1 <= 2*i <= n) >= 0",),
    ("sum(sum(g[t]*g[s], s, 1, t), t, 1, n) <= sup(f(v), v in 'V)", "function f"),
    ("forall lam in Real: E(exp(lam*y), y ~ P) >= 1", "distribution P"),
    ("I(X; Y | Z > 0) >= 0", "random X, Y, Z"),
    ("X > 0 <=> Y > 0", "real X, Y"),
]


@pytest.mark.parametrize("typed", AS_TYPED, ids=lambda typed: typed[0])
def test_a_claim_prints_as_it_was_typed(typed):
    assert statement(reading.read_claim(typed[0], typed[1:])).split("\n")[-1] == typed[0]


def printed(conclusion, *variables, proof=None, own=(), **more):
    words = [
        {"name": name, "parameters": [*map(Writer([]).term, d.parameters)], "body": Writer(d.parameters).term(d.body)}
        for name, d in WORDS.items()
    ]
    data = {
        "conclusion": conclusion,
        "variables": list(variables),
        "definitions": [*words, *own],
        "defined": True,
        **more,
    }
    return statement(read_claim(data)[0], proof).split("\n")


ANY, FINITE = ["(: X (-> 'O Real))"], ["(: mu (-> O Real))", "(: X (-> O Real))"]
SPACE = "(fn f (-> O Real) (E mu f))"


def test_a_function_is_called_random_only_if_it_is_given_to_be_measurable():
    assert printed("(< 0 (mean X))", *ANY, given=["(measurable X)"]) == ["for all random X", "0 < E(X)"]
    assert printed("(< 0 (mean X))", *ANY) == ["for all type 'O; table X in 'O -> Real", "0 < mean(X[x], x in 'O)"]


def test_a_weight_is_implicit_only_if_it_is_given_to_be_a_distribution():
    assert printed("(< 0 (E mu X))", *FINITE, given=["(dist mu)"]) == ["for all random X", "given finite", "0 < E(X)"]
    assert printed("(= (E mu (fn o O (if (< 0 (@ X o)) 1 0))) 1)", *FINITE)[-1] == "Pr(0 < X[x], x ~ mu) = 1"


def test_what_holds_at_every_outcome_is_not_said_to_hold_almost_surely():
    text = printed("(forall o O (< 0 (@ X o)))", *FINITE, given=["(dist mu)"])
    assert (text[0], text[-1]) == (
        "for all finite O; distribution mu on O; table X in O -> Real",
        "forall x in O: 0 < X[x]",
    )


def test_a_divergence_of_masses_is_not_called_the_divergence_of_a_normal_law():
    assert printed("(< 0 (any_KL (normal_law 0 1) (normal_law 1 1)))")[-1] == "0 < KL(Normal(0, 1) || Normal(1, 1))"
    text = printed("(< 0 (finite_KL (normal_law 0 1) (normal_law 1 1)))")
    assert text[-1] == "0 < finite_KL(Normal(0, 1), Normal(1, 1))"
    assert any(line.startswith("where at any types, finite_KL(P in ") for line in text)


def test_a_total_claim_shows_what_a_word_is_outside_its_domain():
    given = f"(= (@ (conditioned {SPACE} (fn o O (< 0 (@ X o)))) X) 0)"
    assert printed(given, *FINITE, given=["(dist mu)"])[-1] == "E(X | 0 < X) = 0"
    total = printed(given, *FINITE, given=["(dist mu)"], defined=False)
    assert TOTAL in total and "conditioned(" in total[-1] and any("conditioned(M in " in line for line in total)


def test_an_own_definition_is_not_taken_for_a_word_or_for_the_library():
    own = [{"name": name, "parameters": ["x"], "body": "(neg x)"} for name in ("norm", "D")]
    claim = read_claim({"conclusion": "(< (norm 1) (D 2))", "definitions": own})[0]
    assert statement(claim).split("\n") == ['where "norm"(x) = -x', "where D(x) = -x", '"norm"(1) < D(2)']
    assert library_lines(claim) == []


def test_a_parameter_is_left_out_only_if_every_use_has_the_variable():
    own = [{"name": "f", "parameters": ["a", "x"], "body": "(* a x)"}]

    def text(conclusion):
        return statement(read_claim({"conclusion": conclusion, "variables": ["a"], "definitions": own})[0]).split("\n")

    assert text("(< (f a 1) (f a 2))")[1:] == ["where f(x) = a*x", "f(1) < f(2)"]
    assert text("(< (f a 1) (f 3 2))")[1:] == ["where f(a, x) = a*x", "f(a, 1) < f(3, 2)"]


def test_a_real_index_is_not_taken_for_an_integer():
    family = "(: a (-> Real Real))"
    assert printed("(forall k Real (< 0 (@ a k)))", family)[-1] == "forall t in Real: 0 < a[t]"
    assert printed("(forall k Real (=> (integer k) (< 0 (@ a k))))", family)[-1] == "forall i in Integer: 0 < a[i]"


def test_an_infinite_divergence_is_not_silently_called_undefined():
    text = printed("(< 0 (finite_KL (coin_law 1) (coin_law 0)))", proof=Proof("no-value"))
    assert "where an infinite divergence or sup has no value" in text


def test_the_parts_of_a_line_make_up_its_text():
    def rebuilt(text):
        template = "({})" if text.form == "bracket" else text.form
        return template.format(*map(rebuilt, text.parts)) if text.parts else str(text)

    for typed in AS_TYPED:
        assert all(rebuilt(line.body) == line.body for line in lines(reading.read_claim(typed[0], typed[1:])))


def holds(formula, **tables):
    variables = [var(name, arrow(Type("Z"), REAL)) for name in tables]
    evaluator = Evaluator({"Z": 2})
    for variable, row in zip(variables, tables.values(), strict=True):
        evaluator.assign(variable, tuple(map(num, row)))
    for name in tables:
        formula = formula.replace(name.upper(), f"(fn f (-> Z Real) (E {name} f))")
    term = Reader(variables, DEFINITIONS | WORDS).term(formula)
    return evaluator.holds(term) if evaluator.holds(defined(term, True)) else None


def test_the_words_for_laws_are_right_for_tables_that_are_no_distributions():
    assert holds("(finite_same U U)", u=[2, 3]) and holds("(finite_dominated U U)", u=[2, -3])
    assert holds("(finite_same U V)", u=[1, 0], v=[1, 5]) is False
    assert holds("(and (= (finite_chi2 U U) 0) (= (finite_hellinger2 U U) 0))", u=[2, 3])


def test_a_word_has_no_value_where_a_part_that_it_would_skip_has_none():
    assert holds("(= (finite_renyi -1 (coin_law 1) (coin_law 1/2)) (log 2))") is None
    assert holds("(= (finite_renyi 0 (coin_law 1) (coin_law 1/2)) 0)")
    assert holds("(= (@ (normal_law 0 -1) (fn t Real 1)) 1)") is None


def test_a_law_that_a_definition_hides_is_not_taken_to_have_masses():
    hidden = {"name": "G", "parameters": [], "body": "(normal_law 0 1)"}
    assert printed("(finite_same (G) (G))", own=[hidden])[-1] == "finite_same(G, G)"


def test_a_long_chain_of_definitions_is_refused_in_the_replay():
    chain = [{"name": f"d{k}", "parameters": [], "body": f"(d{k - 1})" if k else "1"} for k in range(600)]
    claim = {"conclusion": "(= (d599) (d599))", "definitions": chain, "defined": False}
    with pytest.raises(Rejected, match="nested too deeply"), metered():
        statement(read_claim(claim)[0])


def test_a_variable_named_finite_does_not_look_like_the_given():
    data = {"variables": ["(: finite Bool)", "(: a A)"], "defined": True, "conclusion": "finite"}
    printed = statement(read_claim(data)[0]).splitlines()
    assert "given finite" in printed and printed[-1] == '"finite"'
