import pytest

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import eq, forall, make, negation, num, var
from symbolic.language.functions import total
from symbolic.language.probability import LAWS, PROBLEM, N, Z, loss, loss_in, n, p
from symbolic.language.reading import read_claim
from symbolic.settling.explaining.scope import scope
from tests.report.shipped import unreplayed

i, j, k, x = (var(name, N) for name in "ijkx")
z, w = var("z", Z), var("w", loss.type.parts[0])
ALL = "all finite alphabets"


@pytest.mark.parametrize(
    ("given", "text"),
    [
        ([], f"for every n and {ALL}"),
        ([eq(n, 3)], f"for n = 3 only and {ALL}"),
        ([eq(3, n)], f"for n = 3 only and {ALL}"),
        ([make("and", num(1) < n, n < 6)], f"for 2 <= n <= 5 only and {ALL}"),
        ([make(">=", n, 4)], f"for n >= 4 and {ALL}"),
        ([forall(x, eq(i, x))], f"for n = 1 only and {ALL}"),
        ([forall(x, forall(k, eq(x, k)))], f"for n = 1 only and {ALL}"),
        ([forall(x, make("or", eq(x, i), eq(x, k)))], f"for n <= 2 only and {ALL}"),
        ([forall(x, make("or", eq(x, i), eq(x, k))), negation(eq(k, i))], f"for n = 2 only and {ALL}"),
        ([make("!=", *pair) for pair in ((i, j), (j, k), (i, k))], f"for n >= 3 and {ALL}"),
        ([make("!=", i, j), make("!=", j, k)], f"for the n >= 2 that its givens allow, and {ALL}"),
        ([eq(n**2, 9)], f"for the n that its givens allow, and {ALL}"),
        ([negation(n < 3)], f"for the n that its givens allow, and {ALL}"),
        ([eq(total(z, 1), 2)], "for every n, size(Z) = 2 only and all other finite alphabets"),
        ([forall(z, num(1) / 2 <= p(z))], "for every n, and the finite alphabets that its givens allow"),
        ([loss(w, z) < 1], "for every n, and the finite alphabets that its givens allow"),
    ],
)
def test_sizes_are_worded_from_the_givens(given, text):
    claim = Claim(num(0) <= n, (*PROBLEM, i, j, k, z, w), (*LAWS, loss_in(0, 1), *given))
    assert scope(claim).text == text


@pytest.mark.parametrize(
    ("claim", "given", "text"),
    [
        ("I(X;Y) <= H(X)", [], "about entropies, of random variables on any finite alphabets"),
        ("1 < 2", [], "about given numbers only"),
        ("m < m^2", ["large(m)"], "about numbers only, from a threshold of m on"),
    ],
)
def test_a_claim_with_no_sample_has_no_n(claim, given, text):
    assert scope(read_claim(claim, given, [])).text == text


@pytest.mark.parametrize(
    ("id_", "brief"),
    [
        ("samplewise/eq-1", "every n"),
        ("samplewise/thm-III.1/n1", "n = 1"),
        ("samplewise/sec-IV/eq-21-limit/lower-bound", "n = 2"),
        ("samplewise/thm-III.1-d/every-d", "n = 2"),
        ("samplewise/no-bound/squared", "n >= 2"),
        ("samplewise/cor-1", "sizes as given"),
        ("samplewise/eq-50/range", "finite sets"),
        ("samplewise/risks-half/n2-d3", "one instance"),
    ],
)
def test_the_papers_claims(id_, brief):
    found = scope(unreplayed()[id_].checked.claim)
    assert found.brief == brief
    assert ("every n" in found.text) == (brief == "every n")
