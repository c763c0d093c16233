"""What expressions are read as, and what is refused."""

import re
from pathlib import Path

import pytest
from flint import fmpq

from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later.entries import ENTRIES
from symbolic.learning.expressions.printing import text
from symbolic.learning.expressions.reading import Unreadable, least_n, read_quantity, read_relation
from symbolic.learning.expressions.tree import Node

QUANTITIES = [
    *catalogue.FIXED,
    *ENTRIES,
    *(catalogue.member(f, m) for f in catalogue.FAMILIES.values() for m in (1, 2)),
]
NAMES = {quantity.name for quantity in QUANTITIES}
MANUAL = (Path(__file__).parents[2] / "docs" / "expressions.md").read_text(encoding="utf-8")


def node(op, *args, data=None):
    return Node(op, args, data)


def number(value):
    return node("num", data=fmpq(value))


def test_trees_are_as_documented():
    w, everything, nothing = node("W"), node("all"), node("tuple")
    bit, supersample = node("J", node("index", data="#0")), node("T", everything)
    information = node("I", node("tuple", w), node("tuple", bit), node("tuple", supersample))
    assert read_quantity("avg(I(W; J[i] | T), i)") == node("avg", node("E", information, nothing), data=("#0",))
    divergence = node("KL", node("tuple", node("Z", node("complement", data="#0"))), node("prior"))
    mean = node("subsets", node("E", divergence, nothing), number(2), data=("#0",))
    assert read_quantity("subsets(E(KL(W @ Z[~u] || prior)), u, 2)") == mean
    chain = node("and", node("<", number(0), node("R")), node("<=", node("R"), number("1/10")))
    assert read_quantity("Pr(0 < R <= 0.1)") == node("E", node("indicator", chain), nothing)
    assert read_quantity("[samplewise/eq-24/m=1]") == node("named", data="samplewise/eq-24/m=1")


@pytest.mark.parametrize(
    ("typed", "meant"),
    [
        ("2n + n(n-1)", "2*n + n*(n - 1)"),
        ("-n**2^L", "-(n^(2^L))"),
        ("1e-3 − n² × √L + ½", "1/1000 - n^2*sqrt(L) + 1/2"),
        ("2E(R)[gap]", "2*E(R)*[gap]"),
        ("2[n + 1]", "2*(n + 1)"),
        ("\ufeff [ gap ]\u00a0+ 1\r\n", "[gap] + 1"),
        ("ln(n) + log_2(n) + min(n, L, 1)", "log(n) + log2(n) + min(min(n, L), 1)"),
        ("kl(E(R) || 1/2)", "kl(E(R), 0.5)"),
        ("E[R] + 𝔼[R]", "E(R) + E(R)"),
        (r"\sqrt{\frac{I(W;S)}{2n}} + \mathbb{E}\left[R - r_S\right]", "sqrt(I(W; S)/(2*n)) + E(R - r_S)"),
        (r"\sum_{i=1}^{n} I(W; Z[i])", "sum(I(W; Z[k]), k, 1, n)"),
        ("E(|R - r_S|)", "E(abs(R - r_S))"),
        ("E(E(2|R - r_S| | S))", "E(E(2*abs(R - r_S) | S))"),
        ("E(E(R | |J[1] - J[2]|))", "E(E(R | abs(J[1] - J[2])))"),
        ("E(Pr(|R - r_S| >= 1/4 | S))", "E(Pr(abs(R - r_S) >= 1/4 | S))"),
        ("Pr(Z[1]!=Z[2])", "Pr(Z[1] ≠ Z[2])"),
        ("E(KL(W@S ‖ W))", "E(KL(W @ S || W))"),
        ("I(W; J | T)", "E(I(W; J @ T))"),
        ("E(I(W; J[1] | J[2] @ T))", "E(E(I(W; J[1] @ J[2], T) | T))"),
        ("I(Λ[1], (W, R); J[1])", "I(loss(W, T[1,0]), loss(W, T[1,1]), W, R; J[1])"),
        ("H(W | S)", "I(W; W | S)"),
        ("avg(I(W; T[i,J[i]]), i)", "avg(I(W; Z[k]), k)"),
        ("avg(i*avg(i, i), i)", "avg(a*avg(b, b), a)"),
    ],
)
def test_spellings_of_one_expression(typed, meant):
    assert read_quantity(typed, NAMES) == read_quantity(meant)


def test_another_bit_does_not_pick_the_training_example():
    assert read_quantity("I(W; T[1,J[2]])") != read_quantity("I(W; Z[1])")


def test_every_formula_of_the_catalogue_reads_and_prints():
    for quantity in QUANTITIES:
        if quantity.formula:
            tree = read_quantity(quantity.formula)
            assert read_quantity(text(tree)) == tree


@pytest.mark.parametrize(
    ("claim", "n", "random"),
    [
        ("[gap_squared] <= 1/(4*n) + [samplewise/eq-1]", 1, False),
        ("[gap] <= 0.99*[xu-raginsky]", 1, False),
        ("[gap_squared] <= [samplewise/eq-24/m=1]", 1, False),
        (
            "E((loss(W,T[1,J[1]]) - loss(W,T[1,1-J[1]])) * (loss(W,T[2,J[2]]) - loss(W,T[2,1-J[2]])) | T)/n"
            " <= sqrt(2*I(W; J[1] @ T))",
            2,
            True,
        ),
        ("avg(I(loss(W,T[i,1]) - loss(W,T[i,0]); J[i]), i) <= log(2)", 1, False),
        ("0 <= avg((-1)^J[i], i) <= 1", 1, True),
        ("Z[1] = Z[37]", 37, True),
        ("I(W; Z[n - 2]) > 0", 3, False),
        ("I(W; Z[10^3]) > 0", 1000, False),
        ("sum(J[i + 1], i, 1, 4) > 0", 5, True),
        ("sum(J[i + 1], i, 1, n - 1) > 0", 1, True),
        ("pairs(I(W; Z[i], Z[3]), i, k) > 0", 3, False),
        ("subsets(I(W; Z[u]), u, 3) > 0", 3, False),
    ],
)
def test_relations_and_the_examples_they_need(claim, n, random):
    tree = read_relation(claim, NAMES)
    assert (least_n(tree), tree.random) == (n, random)


@pytest.mark.parametrize(
    ("typed", "place", "advice"),
    [
        ("1 + [xu-raginski]", "[xu-raginski]", "`[xu-raginsky]`"),
        ("[eq-17]", "[eq-17]", "`[samplewise/eq-17]`"),
        ("[samplewise/eq-24]", "[samplewise/eq-24]", "`[samplewise/eq-24/m=1]`"),
        ("2*gap", "gap", "`[gap]`"),
        ("E(r_s)", "r_s", "`r_S`"),
        ("1/N", "N", "`n`"),
        ("sqr(n)", "sqr", "`sqrt`"),
        ("I(W; Z)", "Z", "`S`"),
        ("avg(J[k], i)", "k", "free"),
        ("sum(1, i, 1, i)", "i)", "free"),
        ("I(W; Z[~u])", "~u", "free"),
        ("avg(I(W; Z[~i]), i)", "~i", "takes a subset"),
        ("subsets(u, u, 1)", "u, u, 1", "subset is not a number"),
        ("avg(1, n)", "n", "means nothing else"),
        ("pairs(1, i, i)", "i)", "different"),
        ("I([gap]; S)", "[gap]", "not a random variable"),
        ("I(W; S | E(R))", "E(R)", "not a random variable"),
        ("I(W, S)", "I(W, S)", "`I(A; B)`"),
        ("I(W; S @ T | J)", "I(W", "`I(A; B | C @ G)`"),
        ("E(R @ S)", "E(R", "`E(x | A, B)`"),
        ("E(R | J[1] | J[2])", "| J[1] |", "commas"),
        ("sqrt(R | S)", "|", "only in `E`"),
        ("E(KL(S || W))", "KL", "`KL(W @ S || W)`"),
        ("E(KL(W | S || W))", "|", "only in `E`"),
        ("E(2W)", "W", "hypothesis is not a number"),
        ("Pr(W = 0)", "W", "hypothesis is not a number"),
        ("Pr(Z[1] < Z[2])", "Z[1]", "example is not a number"),
        ("Pr(Z[1] = 0)", "Z[1]", "example is not a number"),
        ("E(Lambda[1])", "Lambda", "several variables"),
        ("E(loss(Z[1], W))", "Z[1]", "hypothesis comes first"),
        ("E(loss(W, T[1]))", "T[1]", "one example"),
        ("E(R > 0)", "R > 0", "`Pr(RELATION)`"),
        ("Pr(R)", "R)", "not a relation"),
        ("n > 1", "n > 1", "a number is needed"),
        ("E(R) - r_S", "r_S", "`E(...)`"),
        ("E(sum(1, i, 1, J[1]))", "J[1]", "random"),
        ("I(W; Z[1 + J[1]])", "1 + J[1]", "cannot be random"),
        ("I(W; T[0,1])", "0", "count from 1"),
        ("I(W; Z[1.5])", "1.5", "whole number"),
        ("avg(E(J[i - 1]), i)", "i - 1", "less than 1"),
        ("I(W; Z[n + 1])", "n + 1", "more than n"),
        ("I(W; T[1,J[1] + J[2]])", "J[1] +", "not 2"),
        ("1/2n", "1/2n", "two ways"),
        ("log n/2", "log n/2", "two ways"),
        ("W @ S", "@", "inside a function"),
        ("E(R", "(", "never closed"),
        (" ", " ", "empty"),
    ],
)
def test_refusals_point_at_the_place(typed, place, advice):
    with pytest.raises(Unreadable) as error:
        read_quantity(typed, NAMES)
    assert str(error.value).startswith(f"the expression, column {typed.index(place) + 1}")
    assert advice in str(error.value)


def test_a_container_that_lists_nothing_still_gets_a_suggestion():
    class Known:
        def __contains__(self, name):
            return name in NAMES

    with pytest.raises(Unreadable, match=re.escape("`[gap_squared]`")):
        read_quantity("[gap_square]", Known())


@pytest.mark.parametrize(
    "typed",
    [
        "n + " * 10**5 + "n",
        "n + " * 200 + "n",
        "n+" * 9000 + "n",
        "-" * 9000 + "n",
        "n^" * 5000 + "n",
        "E(" * 61 + "R" + ")" * 61,
        "H(R @ " * 20 + "H(" * 30 + "W" + " @ S)" * 30 + ")" * 20,
        "1e99999999",
    ],
    ids=len,
)
def test_huge_text_is_refused(typed):
    with pytest.raises(Unreadable, match=r"limit|nested"):
        read_quantity(typed)


def test_the_deepest_text_that_is_read_can_be_printed_and_compared():
    for typed in ("n + " * 98 + "n", "sqrt(" * 60 + "n" + ")" * 60, "E(" * 60 + "R" + ")" * 60):
        tree = read_quantity(typed)
        assert {tree} == {read_quantity(text(tree))}


def test_the_manual():
    examples = MANUAL.split("```text\n")[1].split("```")[0].splitlines()
    assert all(not read_quantity(example, NAMES).random for example in examples)
    errors = re.findall(r"^\| `(.*?)` \| (.*) \|$", MANUAL.split("## Errors")[1], re.MULTILINE)
    assert examples
    assert errors
    for typed, cause in errors:
        with pytest.raises(Unreadable, match=re.escape(cause)):
            read_quantity(typed.replace("\\|", "|"), NAMES)


@pytest.mark.parametrize("text", ["L(n)", "[gap](2n)"])
def test_brackets_that_a_product_would_not_need_are_refused(text):
    with pytest.raises(Unreadable, match="as a product or as the value of a function"):
        read_quantity(text)
