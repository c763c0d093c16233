import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from fractions import Fraction
from xml.etree import ElementTree

import pytest
from flint import fmpq

import symbolic
from symbolic.kernel.certificate import read_claim
from symbolic.kernel.documents import load
from symbolic.kernel.printer import show
from symbolic.kernel.replay import shipped_path
from symbolic.kernel.statements import statement
from symbolic.kernel.terms import fn, make, num, var
from symbolic.language.typeset import printed_mathml, term_mathml, text_mathml
from symbolic.settling.replaying import shipped_ids
from symbolic.tactics import lemma
from symbolic.training.results import Estimate, Estimates

FORMS = {"mfrac": "{{{}/{}}}", "msup": "{}^{{{}}}", "msub": "{}_{{{}}}", "munder": "{}_{{{}}}"}
FORMS |= {"munderover": "{}_{{{}}}^{{{}}}", "msqrt": "√{{{}}}", "mspace": " "}


def tree(markup):
    return ElementTree.fromstring(markup.replace("<wbr>", ""))


def seen(node):
    """What a reader sees, with braces for what the layout groups."""
    parts = [seen(child) for child in node]
    if node.text == "|":
        return {"prefix": "⟨", "postfix": "⟩"}.get(node.get("form"), "|")
    return FORMS[node.tag].format(*parts) if node.tag in FORMS else (node.text or "") + "".join(parts)


def value_seen(text, at):
    """By the usual rules: powers bind first, and a big sum takes the product to its right."""
    tokens = [*re.findall(r"[0-9.]+|\S", text), "$"][::-1]

    def total():
        terms = [(-1 if tokens[-1] == "−" and tokens.pop() else 1, product())]
        while tokens[-1] in "+−":
            terms.append((1 if tokens.pop() == "+" else -1, product()))
        return lambda at: sum(sign * term(at) for sign, term in terms)

    def product():
        first = factor()
        if tokens[-1] in "+−)}⟩/$":
            return first
        if tokens[-1] == "⋅":
            tokens.pop()
        rest = product()
        return lambda at: first(at) * rest(at)

    def factor():
        token = tokens.pop()
        if token == "∑":
            _, _, index, *limits = (tokens.pop() for _ in range(10))
            assert "".join(limits) == "=1}^{2}"
            body = product()
            return lambda at: sum(body(at | {index: k}) for k in (1, 2))
        if token in "({⟨":
            top = total()
            bottom = total() if tokens[-1] == "/" and tokens.pop() else lambda _: 1
            assert token + tokens.pop() in ("()", "{}", "⟨⟩")

        def base(at):
            if token in "({⟨":
                return abs(top(at)) if token == "⟨" else Fraction(top(at)) / bottom(at)
            return Fraction(at.get(token, token))

        power = factor() if tokens[-1] == "^" and tokens.pop() else lambda _: 1
        return lambda at: base(at) ** int(power(at))

    found = total()
    assert tokens == ["$"]
    return found(at)


def random_term(rng, depth, names):
    """A term, and its value as a function of the variables."""
    if depth == 0 or rng.random() < 0.1:
        name, number = rng.choice(names), Fraction(rng.randint(-4, 9), rng.choice([1, 1, 3, 100]))
        literal = num(fmpq(*number.as_integer_ratio())), lambda at: number
        return (var(name), lambda at: Fraction(at[name])) if rng.random() < 0.7 else literal
    op, index, k = rng.choice([*"+-**//^", "neg", "abs", "sum", "sum"]), f"n{depth}", rng.choice([-1, 2, 3])
    a, f = random_term(rng, depth - 1, [*names, index] if op == "sum" else names)
    if op == "sum":
        return make("series", fn(var(index), a), 1, 2), lambda at: f(at | {index: 1}) + f(at | {index: 2})
    if op in ("neg", "abs", "^"):
        return {"neg": (-a, lambda at: -f(at)), "^": (a**k, lambda at: f(at) ** k)}.get(
            op, (make("abs", a), lambda at: abs(f(at)))
        )
    b, g = random_term(rng, depth - 1, names)
    method = {"+": "__add__", "-": "__sub__", "*": "__mul__", "/": "__truediv__"}[op]
    return make(op, a, b), lambda at: getattr(f(at), method)(g(at))


def test_a_random_term_reads_as_its_value():
    rng, at, checked = random.Random(1), {"x": Fraction(7, 11), "y": Fraction(-13, 5)}, 0
    for _ in range(1500):
        term, value = random_term(rng, rng.randint(2, 4), ["x", "y"])
        try:
            expected = value(at)
        except ZeroDivisionError:
            continue
        assert value_seen(seen(tree(term_mathml(term))), at) == expected, show(term)
        checked += 1
    assert checked > 1000


def symbols(text):
    """The words, numbers and signs, apart from those that the layout replaces or adds."""
    for sign, typed in {"≤": "<=", "≥": ">=", "≠": "!=", "⟹": "=>", "≔": "=", "−": "-", "∑": " sum "}.items():
        text = text.replace(sign, typed)
    text = re.sub("[α-ωΓ-Ω]", lambda m: unicodedata.name(m[0]).split()[-1].replace("LAMDA", "lambda"), text)
    text = unicodedata.normalize("NFKC", text.replace("->", " ").replace("ℝ", " ").replace("ℙ", " ").replace("ℤ", " "))
    gone = "sum prod sqrt abs size floor ceil factorial binomial forall in real integer then bool boolean 1 i k n ="
    return Counter(x for x in re.findall(r"[a-z]+|[0-9.]+|[<>=]+|[-+]", text.lower()) if x not in gone.split())


def test_every_line_of_every_shipped_claim_keeps_its_names_numbers_and_signs():
    for id_ in shipped_ids():
        text = statement(read_claim(load(shipped_path(id_))["claim"])[0])
        for line, shown in zip(re.split(r"\n(?!and )", text), tree(printed_mathml(text)), strict=True):
            if shown.find(".//details") is None:
                assert shown.find(".//code") is None, id_
                assert symbols(" ".join(shown.itertext())) == symbols(line), (id_, line)


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ("sum(sum(1[i != k]*I(W; S[i], S[k]), k in N), i in N)/n^2", "{1/n^{2}} ∑_{i≠k∈𝒩}I(W;S_{i},S_{k})"),
        ("sum(sum(1[i != k]*(a + b), k in N), i in N)", "∑_{i≠k∈𝒩}(a+b)"),
        ("E(sqrt(I(W; J[i] @ T)) | S)", "𝔼[√{I^{T}(W;J_{i})}|S]"),
        ("x1 + x_1 + sigma_t + S_i + S[i]", "x1+x_1+σ_{t}+S_i+S_{i}"),
        ("h*(1 - x) + h(x) + h[x] + 2*(1/2) + x*log(x)^2", "h⋅(1−x)+h(x)+h[x]+2⋅{1/2}+x⋅(log(x))^{2}"),
    ],
)
def test_short_forms(text, expected):
    assert seen(tree(text_mathml(text))) == expected


def test_what_cannot_be_typeset_stays_text():
    for text in ('<img src="x">', "(" * 500 + "x" + ")" * 500, "x" + "/x" * 500):
        assert tree(text_mathml(text)).find("code").text == text


def test_results_escape_their_text():
    odd = "<img src=x>"
    problem = {"n": 1, "p": [1], "loss": [[0]], "learner": [[1]]}
    results = [
        symbolic.Answer(odd, "refuted", odd, witness={odd: odd}, sides=[{"side": odd}], steps=[odd]),
        symbolic.Search(odd, "refuted", odd, 1.0, witness={odd: odd}, outcome={odd: odd}, warnings=[odd]),
        symbolic.bounds(problem, only="gap", define=symbolic.Quantity("mine", "1", description=odd)),
        Estimates({odd: Estimate(1, 0, 2, note=odd)}, 0.95, 3),
    ]
    for result in results:
        assert "<img" not in result._repr_html_() and "&lt;img" in result._repr_html_()


def test_verify_gives_a_list_that_displays_as_a_lemma_does():
    records, proved = symbolic.verify(shipped_path("library/mean-monotone")), lemma("library/mean-monotone")
    assert isinstance(records, list) and type(records[0]) is dict
    assert printed_mathml(proved.statement) in records._repr_html_()
    assert printed_mathml(proved.statement) in proved._repr_html_()


def test_an_answer_shows_each_given_on_its_own_line():
    shown = symbolic.Answer("a", "proved", "for all real x; integer n; given x > 0; given n > 0; n*x > 0")._repr_html_()
    assert re.findall(r'"ts-label">([^<]*)', shown) == ["for all", "given", "given", "then"]


def test_importing_the_package_loads_no_display():
    code = "import symbolic, sys; print([m for m in sys.modules if 'notebook' in m or 'typeset' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
