import random
import re
from pathlib import Path

import pytest

from symbolic.language.reading import read_claim
from symbolic.language.syntax import Unreadable, parse_claim, parse_header, parse_term, vocabulary

HERE = Path(__file__).parent


def pairs():
    for line in (HERE / "spellings.txt").read_text(encoding="utf-8").splitlines():
        if not line.startswith("#"):
            texts, _, shared = line.partition(" && ")
            yield tuple(f"{text} ;; {shared}" if shared else text for text in texts.split(" ~~> "))


def parsed(line):
    claim, *given = line.split(" ;; ")
    return parse_claim(claim, given)


def shown(phrase):
    if not phrase.parts:
        return str(phrase.op if phrase.value is None else phrase.value)
    marks = ("", *phrase.marks) if phrase.op == "call" else [""] * len(phrase.parts)
    inside = "".join(f"{mark} {shown(part)}" for mark, part in zip(marks, phrase.parts, strict=True))
    return f"{phrase.value}({inside[1:]})" if phrase.op == "call" else f"({phrase.op}{inside})"


@pytest.mark.parametrize(("typeset", "plain"), list(pairs()))
def test_a_papers_spelling_is_the_same_claim(typeset, plain):
    first, second = (read_claim(claim, given) for claim, *given in (typeset.split(" ;; "), plain.split(" ;; ")))
    assert first.formulas == second.formulas


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        (
            "not a < 0 and b < 0 or c < 0 => d < 0 <=> f < 0",
            "(<=> (=> (or (and (not (< a 0)) (< b 0)) (< c 0)) (< d 0)) (< f 0))",
        ),
        ("a < 0 => b < 0 => c < 0", "(=> (< a 0) (=> (< b 0) (< c 0)))"),
        ("a < 0 or forall t: t < a or t > b", "(or (< a 0) (forall t (or (< t a) (> t b))))"),
        ("exists t > 0: t < a", "(exists t (and (> t 0) (< t a)))"),
        ("E(|X| | Y, Z[1..k-1])", "E(abs(X)| Y, (index Z (range 1 (- k 1))))"),
        ("indep((X[1..n]), Y[1..n] | Z)", "indep((tuple (index X (range 1 n))), (index Y (range 1 n))| Z)"),
        ("sum(a_i, i, 1, n) + a_0 + b_0 + a_max", "(+ (+ (+ sum((index a i), i, 1, n) (index a 0)) b_0) a_max)"),
    ],
)
def test_plain_text(text, tree):
    assert shown(parse_term(text).claim) == tree


@pytest.mark.parametrize(
    ("text", "given", "tree"),
    [
        ("f(x)*x(1 - x)", "function f", "(* (* (apply f x) x) (- 1 x))"),
        ("f[k](z)^2", "function f", "(^ (apply (index f k) z) 2)"),
        ("h(x) + pi + e", "function h", "(+ (+ (apply h x) pi) e)"),
        ("a_n + a_1", "integers n", "(+ (index a n) (index a 1))"),
        ("sigma_t", "random X", "sigma_t"),
        ("n[gap] + 2[samplewise/eq-24/m=2]", "setting standard", "(+ (* n gap) (* 2 samplewise/eq-24/m=2))"),
        ("subsets(I(W; Z[~u]), u, 2)", "setting standard", "subsets(I(W; (index Z (complement u))), u, 2)"),
        ("KL(W @ S || prior)", "setting standard", "KL(W@ S|| prior)"),
    ],
)
def test_what_a_declaration_decides(text, given, tree):
    assert shown(parse_term(text, [given]).claim) == tree


def test_a_declared_constant_is_a_name():
    assert [side.op for side in parse_claim("pi < e", ["real pi"]).claim.parts] == ["name", "e"]


def test_the_limit_of_a_range_is_an_integer():
    assert set(parse_claim(r"\sum_{i=1, i \ne k}^{n-1} x \le \max_{j \in [m]} j").integers) == {"k", "n", "m"}
    assert set(parse_claim(r"\sum_{1 \le i < j \le n} 1 = \sum_{1 \le i, j \le m} 1").integers) == {"n", "m"}
    assert not parse_claim(r"\sum_{1 \le i \le n} 1 = \sum_{i=1}^m 1").integers


@pytest.mark.parametrize(
    ("text", "tree"),
    [
        ("forall (s, w) in (N -> Z) * H: C", "(forall (in (tuple s w) (type* (type-> N Z) H)) C)"),
        ("forall f in 'A -> 'B -> Real: true", "(forall (in f (type-> 'A (type-> 'B Real))) true)"),
        ("x in (N -> Z) -> if b then 1 else x[i]", "(fn (in x (type-> N Z)) (if b 1 (index x i)))"),
        ("sum(x, k in Integer: k > a)", "sum(x, (in k Integer): (> k a))"),
        ("E~(1[b], (S, W) ~ joint(p, Q))", "E~(ind(b), (~ (tuple S W) (apply joint p Q)))"),
        ("not X < 0 almost surely", "(not (surely (< X 0)))"),
        ("inf(x, t in Real) > -infinity", "(> inf(x, (in t Real)) (neg infinity))"),
        ('"sum"(x)[i] + (a + b)[i] + c()', "(+ (+ (index (apply sum x) i) (index (+ a b) i)) (apply c))"),
        ("size(N -> Z)*max[i]*lnx", "(* (* size((type-> N Z)) (index max i)) lnx)"),
    ],
)
def test_printed_text(text, tree):
    assert shown(parse_term(text, printed=True).claim) == tree


def test_the_first_line_of_a_statement():
    header = (
        "type 'W; finite A; real a, d[i, k]; random vector G; distribution P on 'W; function f in 'W * Real -> Real"
    )
    found = [(each.kind, each.name, each.indices, each.type and shown(each.type)) for each in parse_header(header)]
    assert found == [
        ("type", "'W", 0, None),
        ("finite", "A", 0, None),
        ("real", "a", 0, None),
        ("real", "d", 2, None),
        ("random vector", "G", 0, None),
        ("distribution", "P", 0, "'W"),
        ("function", "f", 0, "(type-> (type* 'W Real) Real)"),
    ]


@pytest.mark.parametrize(("before", "after"), [("0 < ind(", ") < 1"), ("forall a, b > ind(", "): a > b")])
def test_what_doubles_at_each_depth_is_refused(before, after):
    with pytest.raises(Unreadable, match=r"the limit is|in full"):
        parse_claim(before * 40 + "x > 0" + after * 40)


def test_damaged_text_is_read_or_refused_with_a_place():
    rng = random.Random(3)
    lines = [text for pair in pairs() for text in pair]
    pieces = [*vocabulary.TOKENS, *sorted(vocabulary.CALLS), *"XYin12 (){}[]_^|,:'\"", r"\mathbb{E}", r"\mathbb{1}_"]
    refused = 0
    for _ in range(2000):
        text = rng.choice(lines)
        at = rng.randrange(len(text))
        try:
            parsed(text[:at] + rng.choice([rng.choice(pieces), "", rng.choice(text)]) + text[at + rng.randint(0, 2) :])
        except Unreadable as refusal:
            refused += 1
            assert re.match(r"(claim|given \d+), column \d+", str(refusal))
    assert 800 < refused < 1900
