"""Random expressions: printed text reads back, arithmetic is read as in claims, and damaged text is refused cleanly."""

import random
import re

import pytest

from symbolic.language.reading import read_claim
from symbolic.learning.expressions.printing import text
from symbolic.learning.expressions.reading import Unreadable, least_n, read_quantity, read_relation
from symbolic.learning.expressions.tree import Node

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


def test_printed_text_reads_back_as_the_same_tree():
    for claim in claims(1, 250, 3):
        tree = read_relation(claim)
        assert read_relation(text(tree)) == tree, claim


@pytest.mark.parametrize(
    "typed",
    ["L*avg(E(sqrt(2*I(W; J[i] @ T[i]))), i)", "I(W; J | T)", "Pr(0 < R <= 1/2)", "(-1)^n - (n - 1e-40)*(1/2)"],
)
def test_plain_text_prints_as_typed(typed):
    assert text(read_quantity(typed)) == typed


def as_node(term):
    return Node(term.data) if term.op == "var" else Node(term.op, tuple(map(as_node, term.args)), term.data)


def test_arithmetic_is_read_or_refused_as_in_claims():
    rng, read = random.Random(2), 0
    pieces = [*NUMBERS, *NUMBERS, *"+-*/^!|()²", "**", "log", "sqrt(n)", "(n + 1)"]
    for _ in range(1000):
        claim = f"n + L <= {' '.join(rng.choices(pieces, k=rng.randint(1, 5)))}".replace(" ²", "^2")
        try:
            conclusion = read_claim(claim).conclusion
            expected = as_node(conclusion) if {v.data for v in conclusion.free} == {"n", "L"} else None
        except Unreadable:
            expected = None
        if expected is None:
            with pytest.raises(Unreadable):
                read_relation(claim)
        else:
            assert read_relation(claim) == expected, claim
            read += 1
    assert read > 200


def test_damaged_text_is_read_or_refused_with_a_place():
    rng = random.Random(3)
    pieces = ["", *"|@~[](),;^_{}\\$#!=-0", "||", "W", "E", "Z", "prior", "²", "‖", " and ", "\\sum", "\x00"]
    for claim in claims(4, 600, 1):
        start = rng.randrange(len(claim))
        damaged = claim[:start] + rng.choice(pieces) + claim[start + rng.randrange(3) :]
        try:
            tree, message = read_relation(damaged), None
        except Unreadable as error:
            message = str(error)
        if message:
            assert message.startswith("the claim, column "), damaged
        else:
            assert read_relation(text(tree)) == tree, damaged
            assert least_n(tree) >= 1
