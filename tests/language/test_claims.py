import json
import random
import re
from pathlib import Path

import pytest
from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.meaning import expand
from symbolic.kernel.printer import show
from symbolic.kernel.terms import conjunction, fn, forall, implies, make, num, rebuild, shannon, var
from symbolic.language.reading import read_as, read_claim
from symbolic.language.syntax import Unreadable, vocabulary

HERE = Path(__file__).parent
CASES = HERE.parent / "cases"


def table(name):
    lines = (HERE / name).read_text(encoding="utf-8").splitlines()
    return [tuple(line.split(" ~~> ")) for line in lines if not line.startswith("#")]


def cases(path):
    return [json.loads(line) for line in path.read_text(encoding="utf-8").splitlines() if line.strip()]


def read(line):
    claim, *rest = line.split(" ;; ")
    return read_claim(claim, [s for s in rest if s[:4] != "int "], [s[4:] for s in rest if s[:4] == "int "])


def meaning(term):
    """With the abbreviations spelled out, and `e^x` as `exp(x)`."""
    if term.op == "^" and term.args[0] is make("e"):
        return make("exp", meaning(term.args[1]))
    return expand(rebuild(term, [meaning(arg) for arg in term.args]))


@pytest.mark.parametrize(("typed", "printed"), table("readings.txt"))
def test_reading(typed, printed):
    declarations = r"^for all [^;]*; (?:(?:real|integer|finite-valued random) [^;]*; )*"
    assert re.sub(declarations, "", read_as(read(typed))) == printed


@pytest.mark.parametrize(("typed", "advice"), table("refusals.txt"))
def test_refusal(typed, advice):
    with pytest.raises(Unreadable, match=r"^(claim|given \d+|integers), column \d+, at `") as refusal:
        read(typed)
    assert advice in str(refusal.value)


@pytest.mark.parametrize("case", cases(CASES / "typed.jsonl"), ids=lambda case: case["id"])
def test_typed_case(case):
    if case["same_as"] is None:
        with pytest.raises(Unreadable):
            read_claim(case["claim"], case["given"], case["integers"])
        return
    typed = read_claim(case["claim"], case["given"], case["integers"])
    plain = read_claim(case["same_as"], case.get("same_given", case["given"]), case["integers"])
    assert [*map(meaning, typed.formulas)] == [*map(meaning, plain.formulas)]
    assert meaning(typed.conclusion) is not meaning(read_claim(case["misread"]).conclusion)


@pytest.mark.parametrize("name", ["claims", "traps", "reported"])
def test_every_case_reads_and_its_echo_reads_the_same(name):
    for case in cases(CASES / f"{name}.jsonl"):
        claim = read_claim(case["claim"], case.get("given", []), case.get("integers", []))
        again = read_claim(show(claim.conclusion), [show(formula) for formula in claim.given])
        assert again.formulas == claim.formulas
        assert {n.data for n in claim.integers} == set(case.get("integers", []))


def test_terms_are_built_as_written():
    x = var("x")
    assert read_claim("x/x >= cosh(0*log(x))").conclusion is make(">=", x / x, make("cosh", 0 * make("log", x)))
    assert read_claim("0 < x != 0.1").conclusion is conjunction([num(0) < x, make("!=", x, fmpq(1, 10))])


def test_the_echo_has_the_integers_and_the_givens():
    claim = read_claim("n x >= m", ["x >= 1", "large(n)", r"m \in \mathbb{Z}"], ["n"])
    assert read_as(claim) == "for all integer n, m; real x; given x >= 1; given large(n), for fixed x, m; n*x >= m"


@pytest.mark.parametrize("spelling", ["nu_1", r"\nu_1", r"$\nu_{1}$", "ν₁", " nu_1 ", "k, ν_1"])
def test_integers_in_any_spelling(spelling):
    assert read_claim(r"\nu_1 > x", [], [spelling]).integers == (var("nu_1"),)


def test_invisible_characters():
    assert read_claim("\ufeffxy\u00a0<=\u200b 1\t").conclusion is (var("xy") <= 1)
    for text in ("1\u200b0 > 2", "x\u00ady > 0", "x \u202e< 1", "x < 1\ny < 2", "x\x1b > 0", "\ud800 > 0", ""):
        with pytest.raises(Unreadable) as refusal:
            read_claim(text)
        assert str(refusal.value).isprintable()


@pytest.mark.parametrize(
    "text",
    [
        "(" * 30_000 + "x" + ")" * 30_000,
        "(" * 61 + "x" + ")" * 61,
        "-" * 5000 + "x",
        "x^" * 5000 + "x",
        "log " * 4000 + "x",
        "x+" * 5000 + "x",
        "x " * 5000,
        "|" * 5000 + "x" + "|" * 5000,
        "1e" + "9" * 5000,
        "x" * 65,
    ],
    ids=lambda text: text[:8],
)
def test_limits(text):
    with pytest.raises(Unreadable, match=r"limit|nested|64 characters") as refusal:
        read_claim(text + " > 0")
    assert len(str(refusal.value)) < 300


def test_what_is_within_the_limits_reads():
    assert read_claim("(" * 60 + "x" + ")" * 60 + " > 0").conclusion is make(">", var("x"), 0)
    assert read_claim("sqrt(1+" * 60 + "x" + ")" * 60 + " > 0").conclusion.depth == 122
    assert read_claim("9" * 5000 + " < 1e5000").conclusion is (num(10**5000 - 1) < 10**5000)
    assert read_as(read_claim("9^9^9^9 > factorial(10^12)")) == "9^(9^(9^9)) > factorial(10^12)"


def random_term(rng, depth, names=("x", "y", "n", "sigma_t", "h", "I", "lambda", "x'", "gap")):
    if depth == 0 or rng.random() < 0.1:
        number = num(fmpq(rng.randint(-1200, 1200), rng.choice([1, 1, 2, 7, 100, 10**6])))
        information = shannon("information", ["X"], ["Y", "Z_1"], ["W"])
        return rng.choice([number, number, *map(var, rng.sample(names, 4)), make("pi"), make("e"), information])
    kind = rng.random()
    a, b = (random_term(rng, depth - 1, names) for _ in range(2))
    if kind < 0.6:
        return make(rng.choice([*"+-*/^+-*/^", "min", "max", "kl", "binomial"]), a, b)
    if kind < 0.93:
        return make(rng.choice(["neg", "neg", "exp", "log", "log2", "sqrt", "abs", "erfc", "factorial", "h"]), a)
    return make(rng.choice(["series", "product"]), fn(var("n"), random_term(rng, depth - 1, names)), a, b)


def test_printing_and_reading_gives_the_same_term():
    rng, t = random.Random(1), var("z")
    for _ in range(150):
        sides = [random_term(rng, rng.randint(0, 4)) for _ in range(3)]
        links = [make(rng.choice(["<", "<=", "=", ">", ">="]), *sides[k : k + 2]) for k in range(rng.randint(1, 2))]
        given = forall(t, implies(make(">", t, 0), make("!=", t, random_term(rng, 2, ("x", "y", "n", "m")))))
        free = sorted(given.free | conjunction(links).free, key=show)
        claim = Claim(conjunction(links), variables=tuple(free), given=(given,))
        assert read_claim(read_as(claim)).formulas == claim.formulas


def test_garbage_is_read_or_refused():
    rng = random.Random(2)
    lines = [typed for name in ("readings.txt", "refusals.txt") for typed, _ in table(name)]
    pieces = [*vocabulary.TOKENS, *sorted(vocabulary.FUNCTIONS), *"xyn12 (){}_^|,'²₁½σ\u0302$\\", r"\hat", r"\left"]
    refused = 0
    for _ in range(3000):
        text = rng.choice(lines) if rng.random() < 0.8 else "".join(rng.choices(pieces, k=6))
        for _ in range(rng.randint(1, 2)):
            at = rng.randrange(len(text) + 1)
            text = (
                text[:at]
                + rng.choice([rng.choice(pieces), "", rng.choice(text or "x")])
                + text[at + rng.randint(0, 2) :]
            )
        try:
            assert read_as(read(text)).isascii()
        except Unreadable as refusal:
            refused += 1
            assert re.match(r"(claim|given \d+|integers), column \d+", str(refusal))
    assert 1500 < refused < 2950
