"""The text of terms and statements. A reader trusts it, so it is pinned."""

import pytest
from flint import fmpq

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.limits import TooLarge
from symbolic.kernel.printer import Printer, brief, number, show
from symbolic.kernel.statements import TOTAL, statement
from symbolic.kernel.terms import Definition, conjunction, make, num, shannon, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.kernel.verdicts import Proof
from tests.kernel.oracle import read

TERMS = {
    "(- x (- y 1/3))": "x - (y - 1/3)",
    "(+ (+ x -1) (neg y))": "x + (-1) + (-y)",
    "(* 1/3 (* x -2))": "(1/3)*(x*(-2))",
    "(* -2 (/ x 1/3))": "-2*(x/(1/3))",
    "(^ -2 (^ 0 x))": "(-2)^(0^x)",
    "(neg (^ (neg (* x y)) 2))": "-(-(x*y))^2",
    "(< -1 (min pi e))": "-1 < min(pi, e)",
    "(< x -1)": "x < -1",
    "(and (< 0 x) (and (<= x y) (!= y 1)))": "0 < x <= y != 1",
    "(and (< 0 x) (< y 1))": "0 < x and y < 1",
    "(and (true) (not (< x 1)))": "true and not (x < 1)",
    "(=> (=> (true) (false)) (or (and (true) (true)) (not (true))))": (
        "(true => false) => (true and true) or not true"
    ),
    "(if (< x 0) 1 0)": "ind(x < 0)",
    "(+ (if (< x 0) 1 2) (if (< x 0) 2 0))": "(if x < 0 then 1 else 2) + (if x < 0 then 2 else 0)",
    "(@ (: f (-> Real (-> Bool Real))) x (true))": "f[x, true]",
    "(pair x (fst (: o (* A B))))": "(x, fst(o))",
    "(forall a Real (forall b Real (< a (+ b t))))": "forall u: forall v: u < v + t",
    "(+ (series a Real a 1 k) (product a Real 1 1 2))": "sum(j, j, 1, k) + prod(1, j, 1, 2)",
    "(+ (sum a A 1) (prod a N 1))": "size(A) + prod(1, i in N)",
    "(sum a (-> N Bool) (sum b (-> N Z) 2))": "sum(sum(2, s in (N -> Z)), u in (N -> Bool))",
    "(fn a (-> N Z) (fn b (* A B) (+ o 1)))": "s in (N -> Z) -> (x, y) in (A * B) -> o + 1",
    "(sum (: f (-> Z Real)))": "sum(f[z], z in Z)",
    "(- (entropy (A B) (C)) (information (A) (B C) (D)))": "H(A,B|C) - I(A;B,C|D)",
    "(or (indep (A B) (C)) (markov (A) (B) (C)))": "indep((A,B), C) or markov(A, B, C)",
}


def test_a_term_prints_with_the_brackets_that_it_needs():
    assert {text: show(read(text)) for text in TERMS} == TERMS


def test_a_decimal_is_exact_and_is_used_only_where_it_is_no_longer():
    texts = {"1/50": "0.02", "-1/50": "-0.02", "12345/1000": "12.345", "1/1000": "0.001"}
    texts |= {same: same for same in ("7", "1/10", "1/64", "1/51")}
    assert {text: number(fmpq(text)) for text in texts} == texts


def test_a_message_may_show_a_loose_index_and_is_cut_short():
    assert brief(read("(fn x Real (+ x 1))").args[0]) == "#0 + 1"
    assert (brief(num(10**399)), brief(num(10**400))) == (str(10**399), str(10**396) + "...")


@pytest.mark.parametrize(
    ("term", "cost"),
    [
        (var("x") + 1, 3),
        (num(10**40), 3),
        (make("exp", 10**40), 4),
        (shannon("entropy", ["A" * 40]), 3),
        (read(f"(sum a {'A' * 64} 1)"), 2),
        (make("sum", var("f", arrow(Type("A" * 63), REAL))), 5),
    ],
)
def test_long_parts_count_as_several(term, cost):
    printer = Printer([term], budget=cost)
    assert "..." not in printer.text(term) and printer.budget == 0
    assert printer.text(term) == "..."


def test_a_statement_is_whole_or_refused(monkeypatch):
    monkeypatch.setattr(Printer.__init__, "__defaults__", ((), 3))
    assert show(var("x") + 1) == "x + 1"
    with pytest.raises(TooLarge, match="too long to print"):
        show(-var("x") + 1)


def test_a_long_chain_is_split():
    links = [num(k) < k + 1 for k in range(66)]
    assert [show(conjunction(links[:count])).count(" and ") for count in (65, 66)] == [0, 1]


def lines(conclusion, *variables, **more):
    text = statement(read_claim({"conclusion": conclusion, "variables": list(variables), **more})[0])
    return text.replace(f"{TOTAL}\n", "").split("\n")


def test_a_statement_names_every_variable_with_its_kind():
    assert lines("(true)") == ["true"]
    assert lines("(< (entropy (B A)) x)", "x", "n", "(: b Bool)", integers=["n"], large="n") == [
        "for all real x; integer n; Boolean b; finite-valued random A, B",
        "given large(n), for fixed x, b, A, B",
        "H(B,A) < x",
    ]
    assert lines("(true)", "(: f (-> A 'B))") == ["for all type 'B; finite A; table f in A -> 'B", "true"]
    assert lines("(< 0 (sum a A 1))") == ["for all finite A", "0 < size(A)"]


def test_n_stands_only_for_the_size_of_N():
    assert lines("(< (sum i N 1) (+ (sum a A 1) (+ (sum i N 2) (prod i N 1))))")[1:] == [
        "where n = size(N)",
        "n < size(A) + (sum(2, i in N) + prod(1, i in N))",
    ]
    assert lines("(< n (sum i N 1))", "n")[1:] == ["n < size(N)"]


def test_an_instance_shows_its_tables_and_the_definitions_in_them():
    half = {"name": "half", "parameters": ["x"], "body": "(/ x 2)"}
    tables = {"p": ["(half 1)", "1/2"], "z": 1, "m": "3"}
    instance = {"sizes": {"Z": 2}, "values": [{"variable": k, "value": v} for k, v in tables.items()]}
    variables = ["(: p (-> Z Real))", "(: z Z)", "m"]
    assert lines("(< 0 (@ p z))", *variables, integers=["m"], definitions=[half], instance=instance) == [
        "for size(Z) = 2",
        "with p = [half(1), 1/2], in Z -> Real",
        "with z = 1, in Z",
        "with m = 3, in Real",
        "given integer(m)",
        "where half(x) = x/2",
        "0 < p[z]",
    ]


def test_only_a_long_conclusion_about_an_instance_takes_several_lines():
    def count(conjuncts, **more):
        return len(lines("(and (true) " * (conjuncts - 1) + "(true)" + ")" * (conjuncts - 1), "(: z Z)", **more))

    instance = {"sizes": {"Z": 1}}
    assert (count(8), count(7, instance=instance), count(8, instance=instance)) == (2, 2, 9)


SETTING = ["(: p (-> Z Real))", "(: Q (-> (-> N Z) (-> H Real)))", "(: q (-> H Real))", "(: i N)"]
PARTS = {"MU": "(standard p Q)", "_W": "(fn o _O (snd o))", "_S": "(fn o _O (fst o))", "_O": "(* (-> N Z) H)"}
PARTS |= {"NU": "(supersample p Q)", "_P": "(* (* (-> N (-> Bool Z)) (-> N Bool)) H)"}
SHORT_FORMS = {
    "(I MU _W _S)": "I(W; S)",
    "(I MU (fn o _O (pair (snd o) 1)) (fn o _O o))": "I(W, 1; (S, W))",
    "(I MU (fn o _O (if (true) 1 0)) _W)": "I(ind(true); W)",
    "(KL MU _W q)": "KL(law(W) || q)",
    "(E MU (fn o _O (if (= (snd o) (snd o)) 1 0)))": "Pr(W = W)",
    "(E MU (fn o _O (if (true) 2 0)))": "E((if true then 2 else 0))",
    "(E MU (fn o _O (if (true) 1 2)))": "E((if true then 1 else 2))",
    "(E MU (fn o _O (- 2 1)))": "E(2 - 1)",
    "(E MU (fn u _O (E (given MU _S (fst u)) (fn o _O (@ q (snd o))))))": "E(E(q[W] | S))",
    "(E MU (fn u _O (I (given MU _S (fst u)) _W _W)))": "H(W | S)",
    "(E MU (fn u _O (KL (given MU _S (fst u)) _W (@ Q (fst u)))))": "E(KL(law(W | S) || Q[S]))",
    "(I NU (fn o _P (snd (fst o))) (fn o _P (selected (fst (fst o)) (snd (fst o)))))": "I(J; S)",
    "(E MU (fn u _O (I MU _W (fn o _O (snd u)))))": (
        "E(I(standard(p, Q), ((s, w) in ((N -> Z) * H) -> w), ((s, w) in ((N -> Z) * H) -> W)))"
    ),
    "(E MU (fn u _O (E (given MU (fn o _O (snd u)) (snd u)) (fn o _O 1))))": (
        "E(E(1, (s, w) ~ given(standard(p, Q), ((s, w) in ((N -> Z) * H) -> W), W)))"
    ),
    "(E (given MU (fn o _O (@ q (snd o))) 1) (fn o _O 1))": (
        "E(1, (s, w) ~ given(standard(p, Q), ((s, w) in ((N -> Z) * H) -> q[w]), 1))"
    ),
    "(E q q)": "E(q[w], w ~ q)",
    "(E MU (fn u _O (E (given MU (fn o _O (< 0 (@ q (snd o)))) (< 0 (@ q (snd u)))) (fn o _O 1))))": (
        "E(E(1 @ 0 < q[W]))"
    ),
    "(I MU (fn o _O (pair (snd o) (pair 1 (< 0 (@ q (snd o)))))) _S)": "I(W, (1, 0 < q[W]); S)",
    "(I NU (fn o _P (@ (snd (fst o)) i)) (fn o _P (not (@ (snd (fst o)) i))))": "I(J[i]; not J[i])",
}


def about_setting(text, variables=SETTING):
    for name, part in PARTS.items():
        text = text.replace(name, part)
    return lines(f"(< 0 {text})", *variables)


def test_a_short_form_is_used_only_where_it_has_one_reading():
    assert {text: about_setting(text)[-1].removeprefix("0 < ") for text in SHORT_FORMS} == SHORT_FORMS
    assert about_setting("(I MU _W _S)")[2] == "where (S, W) has weight prod(p[Z[k]], k, 1, n)*Q[S, W]"
    assert about_setting("(I MU _W _S)", [*SETTING, "W"])[1].startswith("0 < I(standard(p, Q), ")
    other = [SETTING[0], "(: Q (-> (-> M Z) (-> H Real)))"]
    assert about_setting("(E MU (fn o (* (-> M Z) H) 1))", other)[-1] == "0 < E(1, (s, w) ~ standard(p, Q))"
    assert about_setting("(+ (I MU _W _S) (entropy (X)))")[1].startswith("0 < I(standard(p, Q), ")


def test_another_definition_with_the_name_of_the_mean_takes_no_short_form():
    mu = DEFINITIONS["standard"](*map(read, SETTING[:2]))
    term = Definition("E", DEFINITIONS["E"].parameters, num(0))(mu, mu)
    assert Printer([term], [mu]).text(term) == '"E"(standard(p, Q), standard(p, Q))'


def test_a_size_in_a_value_is_called_n_only_if_the_claim_is_about_N():
    instance = {"sizes": {"N": 2, "Z": 1}, "values": [{"variable": "x", "value": "(sum i N 1)"}]}
    assert lines("(true)", "x", "(: i N)", instance=instance)[1] == "with x = n, in Real"
    assert lines("(true)", "x", "(: z Z)", instance=instance)[1] == "with x = size(N), in Real"


def test_a_definition_at_other_types_says_so():
    first = {"name": "first", "parameters": ["x", "(: a A)"], "body": "x"}
    assert lines("(< 0 (first 1 b))", "(: b A)", definitions=[first])[1] == "where first(x, a in A) = x"
    both = lines("(< 0 (first 1 z))", "(: z Z)", "(: a A)", definitions=[first])
    assert both[1] == "where at any types, first(x, a in A) = x"


def test_a_proof_without_a_threshold_shows_none():
    claim, _ = read_claim({"conclusion": "(true)", "variables": ["n"], "large": "n"})
    assert statement(claim, Proof("contradiction", [], None, None)) == "for all real n\ngiven large(n)\ntrue"


def test_a_long_conclusion_breaks_only_between_its_own_conjuncts():
    facts = "(and (and (< 0 1) (< 1 2)) " + "(and (or (true) (false)) " * 7 + "(true)" + ")" * 8
    assert lines(facts, "(: z Z)", instance={"sizes": {"Z": 1}})[1:3] == ["0 < 1 < 2", "and (true or false)"]


def test_a_setting_at_other_terms_than_variables_takes_no_short_form():
    weight = "(standard (fn z Z 1) Q)"
    assert about_setting(f"(E {weight} (fn o _O 1))")[-1].endswith(" ~ standard((z in Z -> 1), Q))")
