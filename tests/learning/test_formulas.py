"""What expressions are read as, and what is refused."""

import random
import re

import pytest

from symbolic.kernel.terms import eq, fn, negation, num, replace, var
from symbolic.language.functions import between, binomial, choose, total
from symbolic.language.probability import SUPERSAMPLE as X
from symbolic.language.probability import average, count, i, n, prior, restricted, u
from symbolic.language.reading import Unreadable, read_claim
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue.later.entries import ENTRIES
from symbolic.learning.engines.shapes import is_random
from symbolic.learning.formulas import claim_of, formula, named, printed, relation
from symbolic.learning.questions import typed as question
from symbolic.refuters.problems.floats import Compiled

QUANTITIES = [
    *catalogue.FIXED,
    *ENTRIES,
    *(catalogue.member(f, m) for f in catalogue.FAMILIES.values() for m in (1, 2)),
]
NAMES = {quantity.name for quantity in QUANTITIES}


def test_terms_are_those_that_the_library_builds():
    assert formula("avg(I(W; J[i] | T), i)") is average(i, X.E(X.I(X.W, X.J(i), X.T)))
    divergence = X.E(X.KL(X.W, prior, restricted(X.S, fn(i, negation(u(i))))))
    mean = total(u, choose(eq(count(i, u(i)), 2), divergence, 0)) / binomial(n, 2)
    assert formula("subsets(E(KL(W @ Z[~u] || prior)), u, 2)") is mean
    assert formula("Pr(0 <= R <= 0.1)") is X.Pr(between(0, X.R, num(1) / 10))
    assert formula("[samplewise/eq-24/m=1]") is named("samplewise/eq-24/m=1")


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
        ("I(Λ[1], (W); J[1])", "I(loss(W, T[1,0]), loss(W, T[1,1]), W; J[1])"),
        ("I(W; Z_1) + I(W; Z₂)", "I(W; Z[1]) + I(W; Z[1 + 1])"),
        ("E(R(W) - r_S(W))", "E(R - r_S)"),
        ("E(KL(law(W | S) || law(W)))", "E(KL(W @ S || W))"),
        ("H(W | S)", "I(W; W | S)"),
        ("avg(I(W; T[i,J[i]]), i)", "avg(I(W; Z[k]), k)"),
        ("avg(i*avg(i, i), i)", "avg(a*avg(b, b), a)"),
    ],
)
def test_spellings_of_one_expression(typed, meant):
    assert formula(typed, NAMES) is formula(meant)


def test_another_bit_does_not_pick_the_training_example():
    assert formula("I(W; T[1,J[2]])") is not formula("I(W; Z[1])")


def test_every_formula_of_the_catalogue_is_one_number():
    assert not any(is_random(formula(quantity.formula)) for quantity in QUANTITIES if quantity.formula)


@pytest.mark.parametrize(
    ("claim", "least", "random"),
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
        ("I(W; Z[2^3]) > 0", 8, False),
        ("sum(J[i + 1], i, 1, 4) > 0", 5, True),
        ("sum(J[i + 1], i, 1, n - 1) > 0", 1, True),
        ("pairs(I(W; Z[i], Z[3]), i, k) > 0", 3, False),
        ("subsets(I(W; Z[u]), u, 3) > 0", 3, False),
    ],
)
def test_relations_and_the_examples_they_need(claim, least, random):
    assert (Compiled(question(claim).searched).least_n, is_random(relation(claim, NAMES))) == (least, random)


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
        ("I([gap]; S)", "[gap]", "nothing here is random"),
        ("I(W, S)", "I(W, S)", "`I(A; B)`"),
        ("I(W; S @ T | J)", "I(W", "`I(A; B | C @ G)`"),
        ("E(R @ S)", "E(R", "this is random"),
        ("E(R | J[1] | J[2])", "| J[1] |", "commas"),
        ("sqrt(R | S)", "|", "only in `E`"),
        ("E(KL(S || W))", "S ||", "two laws on one space"),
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
        ("I(W; Z[1 + J[1]])", "1 + J[1]", "cannot be random"),
        ("I(W; T[0,1])", "0", "count from 1"),
        ("I(W; Z[1.5])", "1.5", "whole number"),
        ("avg(E(J[i - 1]), i)", "i - 1", "less than 1"),
        ("I(W; Z[n + 1])", "n + 1", "more than n"),
        ("I(W; T[1,J[1] + J[2]])", "J[1] +", "not 2"),
        ("I(W; Z[i])", "i]", "i is free"),
        ("E(Z[1])", "Z[1]", "example is not a number"),
        ("sqrt(I(W; J[1] @ T))", "I(W", "this is random"),
        ("avg(I(W; Z[i + 1]), i)", "i + 1", "more than n"),
        ("E(loss(W, T[1,2]))", "2]", "a side is 0 or 1"),
        ("1/2n", "1/2n", "two ways"),
        ("log n/2", "log n/2", "two ways"),
        ("W @ S", "@", "inside a function"),
        ("E(R", "(", "never closed"),
        (" ", " ", "empty"),
    ],
)
def test_refusals_point_at_the_place(typed, place, advice):
    with pytest.raises(Unreadable) as error:
        formula(typed, NAMES)
    assert str(error.value).startswith(f"the expression, column {typed.index(place) + 1}")
    assert advice in str(error.value)


def test_a_container_that_lists_nothing_still_gets_a_suggestion():
    class Known:
        def __contains__(self, name):
            return name in NAMES

    with pytest.raises(Unreadable, match=re.escape("`[gap_squared]`")):
        formula("[gap_square]", Known())


@pytest.mark.parametrize(
    "typed",
    [
        "n + " * 10**5 + "n",
        "n + " * 2000 + "n",
        "n+" * 9000 + "n",
        "-" * 9000 + "n",
        "n^" * 5000 + "n",
        "E(" * 61 + "R" + ")" * 61,
        "1e99999999",
    ],
    ids=len,
)
def test_huge_text_is_refused(typed):
    with pytest.raises(Unreadable, match=r"limit|nested"):
        formula(typed)


@pytest.mark.parametrize(
    "typed", ["n + " * 98 + "n", "sqrt(" * 59 + "n" + ")" * 59, "E(" * 59 + "R" + ")" * 59], ids=len
)
def test_deep_text_is_read_and_printed(typed):
    assert printed(formula(typed)) == typed


@pytest.mark.parametrize("text", ["L(n)", "[gap](2n)"])
def test_brackets_that_a_product_would_not_need_are_refused(text):
    with pytest.raises(Unreadable, match="as a product or as the value of a function"):
        formula(text)


def test_a_search_takes_the_standard_weight_unless_the_supersample_is_named():
    assert claim_of("[gap] <= I(W; Z[1])") == read_claim("E(R - r_S) <= I(W; Z[1])", ["setting standard"])
    assert claim_of("[gap] <= [cmi]") == read_claim("E(R - r_S) <= I(W; J | T)", ["setting supersample"])


def test_the_engines_get_one_term_from_either_weight():
    text = "E(R | Z[1]) <= KL(W @ S || prior) + I(W; Z[n])"
    assert question(text).relation is relation(text)


def test_a_bound_for_interpolation_brings_its_given():
    assert question("[gap] <= [ecmi-interpolating]").interpolating
    assert not question("[gap] <= [loss-difference]").interpolating


ARITHMETIC = ["(X + X)", "(X - X)", "(X*X)", "(X/X)", "(X)^(X)", "(-X)", "sqrt(X)", "min(X, X)", "kl(X, X)", "h(X)"]
NUMBERS = ["n", "L", "0", "3", "0.25", "(-2)", "(-2/3)", "1e-40", "7e30", "pi", "e"]
LEARNING = [
    *("E(X)", "E(X | V)", "Pr(X < X <= X)", "Pr(X != X | V)", "Pr(Z[P] = T[P,0])", "H(V | V)"),
    *("I(V; V)", "I(V; V | V)", "I(V; V @ V)", "I(V; V | V @ V)", "E(I(V; V @ V) | V)"),
    *("KL(W @ V || W)", "KL(W @ V || W @ V)", "KL(W || prior)"),
    *("avg(X, q)", "pairs(X, i, k)", "sum(X, i, 1, n)", "prod(X, k, 2, 3)", "subsets(X, u, 2)"),
]
LEAVES = {
    "X": [*NUMBERS, "R", "r_S", "J[P]", "i", "[a/b-1.c/m=2]", "loss(W, Z[P])", "loss(W, T[P,1-J[P]])"],
    "V": ["W", "S", "T", "J", "Z[P]", "T[P]", "T[P,J[P]]", "Lambda[P]", "Z[u]", "J[~u]", "W, T[u]"],
    "P": ["1", "2", "n", "i", "k", "n - 1"],
}
BRANCHES = {"X": ARITHMETIC + LEARNING, "V": ["V, V", "R + X"]}


def expand(rng, pattern, depth):
    def part(found):
        deeper = depth > 0 and found[0] in BRANCHES and rng.random() < 0.7
        return expand(rng, rng.choice((BRANCHES if deeper else LEAVES)[found[0]]), depth - 1)

    return re.sub(r"\b[XVP]\b", part, pattern)


def claims(seed, count, depth):
    rng = random.Random(seed)
    return [expand(rng, "subsets(pairs(X, i, k), u, 1) <= 1", depth) for _ in range(count)]


def test_random_expressions_are_read_in_the_variables_of_a_problem():
    for claim in claims(1, 100, 3):
        assert not [x for x in relation(claim).free if x.data.startswith("#")], claim


def test_arithmetic_is_read_or_refused_as_in_claims():
    rng, read = random.Random(2), 0
    pieces = [*NUMBERS, *NUMBERS, *"+-*/^!|()²", "**", "log", "sqrt(n)", "(n + 1)"]
    for _ in range(400):
        claim = f"n + L <= {' '.join(rng.choices(pieces, k=rng.randint(1, 5)))}".replace(" ²", "^2")
        try:
            conclusion = read_claim(claim).conclusion
        except Unreadable:
            conclusion = None
        if conclusion is None or {x.data for x in conclusion.free} != {"n", "L"}:
            with pytest.raises(Unreadable):
                relation(claim)
        else:
            assert relation(claim) is replace(conclusion, {var("n"): n}), claim
            read += 1
    assert read > 80


def test_damaged_text_is_read_or_refused_with_a_place():
    rng, messages = random.Random(3), []
    pieces = ["", *"|@~[](),;^_{}\\$#!=-0", "||", "W", "E", "Z", "prior", "²", "‖", " and ", "\\sum", "\x00"]
    for claim in claims(4, 400, 1):
        start = rng.randrange(len(claim))
        try:
            relation(claim[:start] + rng.choice(pieces) + claim[start + rng.randrange(3) :])
        except Unreadable as error:
            messages.append(str(error))
    assert len(messages) > 200
    assert [message for message in messages if not message.startswith("the claim, column ")] == []
