"""A pin is compared as a claim."""

from pathlib import Path

import pytest

from symbolic.checking.pins import matches
from symbolic.kernel.replay import SHIPPED, Verifier
from symbolic.language.reading import read_claim
from symbolic.language.writer import certificate
from symbolic.settling import eventually, information
from tests.kernel.test_replay import CONDITIONAL, about_x

CASES = Path(__file__).parents[1] / "cases"


def settled(prover, *claim):
    claim = read_claim(*claim)
    return Verifier().document(certificate("pinned", claim, prover.settle(claim)))


@pytest.fixture(scope="module")
def checked():
    return {
        "large": settled(eventually, "k <= n^2", ["0 <= k <= n", "x > 0", "large(n)"], ["n", "k"]),
        "entropy": settled(information, "I(X;Z) <= I(X;Y)", ["markov(X, Y, Z)"]),
        "conditional": Verifier().document(CONDITIONAL),
        "unused": Verifier().document(about_x("(< (* 0 (log x)) 0)", "counterexample", at={"x": "1"})),
        "guard": Verifier().file(CASES / "misleading/or-given.json"),
        "instance": Verifier().file(CASES / "pinned/instance.json"),
        "product": Verifier().file(CASES / "pinned/product.json"),
        **{name: Verifier().file(CASES / f"pinned/{name}.json") for name in ("total", "h", "finite", "type")},
        "glued": Verifier().file(CASES / "pinned/glued.json"),
        "bounded": Verifier().file(CASES / "pinned/bounded.json"),
        "tied": Verifier().file(Path(__file__).parents[1] / "released/0.1.0/certificates/large-tied.json"),
        "typed": Verifier().file(SHIPPED / "library/coin-distribution.json"),
    }


HEAD = "for all integer k, n; real x\ngiven 0 <= k <= n\ngiven x > 0\n"


@pytest.mark.parametrize(
    ("name", "pin"),
    [
        ("large", HEAD + "given large(n) (from 1 on)\nk <= n^2"),
        ("large", (HEAD + "given large(n) (from 1 on)\nk <= n^2").replace("\n", " ")),
        ("large", (HEAD + "given large(n)\nk <= n^2").replace("\n", "; ")),
        ("large", "for all integer n, k\ngiven large(n)\ngiven 0 < x\ngiven n >= k\ngiven k >= 0\nn^2 >= k"),
        ("entropy", "for all finite-valued random X, Y, Z\ngiven markov(X, Y, Z)\nI(X;Z) <= I(X;Y)"),
        ("entropy", "given markov(X,Y,Z)\nI(X; Y) >= I(X; Z)"),
        ("conditional", "assuming big: x >= 1\nx > 0"),
        ("unused", "0 > 0*log(x)"),
        ("tied", "for all real m, n\ngiven m >= n\ngiven large(n)\n1/m <= 0.01"),
    ],
)
def test_the_same_claim_matches(checked, name, pin):
    assert matches(pin, checked[name], Verifier())


@pytest.mark.parametrize(
    ("name", "pin"),
    [
        ("large", HEAD + "k <= n^2"),
        ("large", HEAD + "given large(k)\nk <= n^2"),
        ("large", HEAD + "given large(n) (from 0 on)\nk <= n^2"),
        ("large", HEAD + "given large(n), for fixed k, x\nk <= n^2"),
        ("large", HEAD + "given large(n)\nk < n^2"),
        ("large", HEAD + "given large(n)\ngiven k > 1\nk <= n^2"),
        ("large", HEAD + "given large(n)\nwhere f(x) = x + 1\nk <= f(n^2)"),
        ("large", HEAD.replace("given x > 0\n", "") + "given large(n)\nk <= n^2"),
        ("large", HEAD.replace("integer k, n; real x", "integer n; real k, x") + "given large(n)\nk <= n^2"),
        ("large", HEAD.replace("for all integer k, n; real x\n", "") + "given large(n)\nk <= n^2"),
        ("entropy", "I(X;Z) <= I(X;Y)"),
        ("entropy", "given markov(X, Z, Y)\nI(X;Z) <= I(X;Y)"),
        ("conditional", "given x >= 1\nx > 0"),
        ("conditional", "assuming other: x >= 1\nx > 0"),
        ("unused", "0 > 0*x"),
        ("unused", "given"),
        ("unused", "(("),
        ("guard", "for all real x\ngiven x = 0 or 1/x > 0\nx != 0"),
        ("typed", "1 = 1"),
        ("glued", "given x > 0\nlogx <= x - 1"),
        ("total", "for all random X\ngiven finite\nE(1/X) = E(1/X)"),
        ("h", "where h(x) = x^2\nh(1) = 1"),
        ("finite", "given setting standard\ngiven finite\nwhere (S, W) has weight 0, R = 7\n1 = 1"),
        ("finite", "given setting standard\n1 = 1"),
        ("type", "for all type A; element a in A\nsize(A) = size(A)"),
        ("instance", "x^2 <= x"),
        ("product", "for all real x\ngiven x >= 2\nx - 5 <= 0"),
        ("product", "given x >= 2 x - 5 <= 0"),
        ("bounded", "for all real n\ngiven n^2 <= 100\ngiven large(n)\n10 <= n"),
    ],
)
def test_another_claim_does_not(checked, name, pin):
    assert not matches(pin, checked[name], Verifier())


def test_each_statement_matches_itself_at_any_spacing(checked):
    assert all(matches(f"  {each.statement}\n".replace(" ", "\n "), each, Verifier()) for each in checked.values())
