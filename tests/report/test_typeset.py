import random
import re
import subprocess
import sys
import unicodedata
from collections import Counter
from fractions import Fraction
from itertools import accumulate
from xml.etree import ElementTree

import pytest
from flint import fmpq

import symbolic
from symbolic.kernel.certificate import read_claim
from symbolic.kernel.documents import load
from symbolic.kernel.printed import form, leaf
from symbolic.kernel.printer import Printer, show
from symbolic.kernel.replay import shipped_path
from symbolic.kernel.statements import lines
from symbolic.kernel.terms import fn, make, num, var
from symbolic.language.typeset import Typesetter, statement
from symbolic.settling.explaining.formulas import printed
from symbolic.settling.replaying import shipped_ids
from symbolic.tactics import lemma
from symbolic.training.results import Estimate, Estimates

FORMS = {"mfrac": "{{{}/{}}}", "msup": "{}^{{{}}}", "msub": "{}_{{{}}}", "munder": "{}_{{{}}}"}
FORMS |= {"munderover": "{}_{{{}}}^{{{}}}", "msqrt": "√{{{}}}", "mspace": " "}
FORMS |= {"ts-stack ts-fraction": "{{{0}/{2}}}", "sup": "^{{{}}}", "ts-copy": ""}


def tree(markup):
    return ElementTree.fromstring(markup.replace("<wbr>", ""))


def seen(node):
    """What a reader sees, with braces for what the layout groups."""
    parts = [seen(child) for child in node]
    if node.text == "|":
        return {"prefix": "⟨", "postfix": "⟩"}.get(node.get("form"), "|")
    if node.get("class") == "ts-root":
        return f"√{{{''.join(parts)}}}"
    shape = FORMS.get(node.tag, FORMS.get(node.get("class")))
    return (node.text or "") + "".join(parts) if shape is None else shape.format(*parts)


def shown(text):
    return seen(tree(Typesetter([text]).formula(text)))


def latex(text):
    return tree(Typesetter([text]).formula(text)).find(".//*[@class='ts-latex']").text


def tex_seen(tex):
    """In the terms of `seen`."""
    for command, sign in {"cdot": "⋅", "lvert": "⟨", "rvert": "⟩", "sum": "∑", "left": "", "right": ""}.items():
        tex = tex.replace(f"\\{command}", sign)
    while (start := tex.rfind("\\frac")) >= 0:
        depths = accumulate((c == "{") - (c == "}") for c in tex[start + 5 :])
        middle = start + 5 + next(at for at, depth in enumerate(depths) if not depth)
        tex = f"{tex[:start]}{tex[start + 5 : middle]}/{tex[middle + 2 :]}"
    return tex.replace("-", "−")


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
    op, index, k = rng.choice([*"+-**//^", "neg", "abs", "sum", "sum"]), "ijkm"[depth - 1], rng.choice([-1, 2, 3])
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
        assert value_seen(shown(printed(term)), at) == expected, show(term)
        assert value_seen(tex_seen(latex(printed(term))), at) == expected, show(term)
        checked += 1
    assert checked > 1000


def symbols(text):
    """The names and numbers, apart from those that the layout replaces or adds."""
    text = text.replace("ℓ", "loss").replace("ℝ", "Real").replace("ℤ", "Integer").replace("ℙ", "law")
    text = re.sub("[α-ωΓ-Ω]", lambda m: unicodedata.name(m[0]).split()[-1].replace("LAMDA", "lambda"), text)
    signs = {"≤": "<=", "≥": ">=", "≠": "!=", "−": "-", "≪": "<<", "ell": "loss"}
    signs |= dict.fromkeys(["⟹", "⟺", "<=>", "=>", "->"], "")
    for sign, typed in signs.items():
        text = text.replace(sign, typed)
    gone = "sum prod pairs sqrt abs size ind floor ceil factorial binomial dot norm"
    gone += " forall exists in integer infinity tilde hat bar 1 ="
    found = re.findall(r"[a-z]+|[0-9.]+|[<>=]+|[-+]", unicodedata.normalize("NFKC", text).lower())
    return Counter(x for x in found if x not in gone.split())


def test_every_line_of_every_shipped_claim_keeps_its_names_numbers_and_signs():
    for id_ in shipped_ids():
        for _, body in lines(read_claim(load(shipped_path(id_))["claim"])[0]):
            if len(body) < 2000:
                _, typeset = tree(Typesetter([body]).formula(body))
                assert symbols(" ".join(typeset.itertext())) == symbols(body), (id_, body)


def conclusion(id_):
    return lines(read_claim(load(shipped_path(id_))["claim"])[0])[-1].body


def test_a_bound_is_typeset_as_in_its_paper():
    bound = conclusion("samplewise/thm-V.1")
    assert shown(bound) == "𝔼[(R−r_{S})^{2}]≤{1/n}+{1/n^{2}} ∑_{i≠k} √{2 I(W;Z_{i},Z_{k})}"
    assert latex(bound) == (
        r"\mathbb{E}[(R - r_{S})^{2}] \le \frac{1}{n} + \frac{1}{n^{2}} \sum _{i \ne k} \sqrt{2 I(W; Z_{i}, Z_{k})}"
    )


def made(template, *parts):
    return form(template, *(part if hasattr(part, "form") else leaf("name", part) for part in parts))


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (made("E({} | {})", made("I~({}; {} @ {})", "W", "J", "T"), "S"), "𝔼[I∼^{T}(W;J)|S]"),
        (made("KL(law({} | {}) || {})", "W", "S", made("law({})", "W")), "KL(ℙ_{W|S}‖ℙ_{W})"),
        (made("E({}, {} ~ {})", made("norm({})", "x"), "x", "P"), "𝔼_{x∼P}[‖x‖]"),
        (
            made("{} + {} + {} + {} + {}", "x1", "x_1", "sigma_t", "S_i", made("{}[{}]", "S", "i")),
            "x1+x_1+σ_{t}+S_i+S_{i}",
        ),
        (made("{} + {}", made("{}[{}]", "h", "x"), made("{}*{}", "h", made("({})", "x"))), "h[x]+h⋅(x)"),
        (made("{}^{}", made("log({})", "x"), "n"), "(log(x))^{n}"),
        (made("novel({} >= {}) on average", "alpha", "b"), "novel(α≥b)\xa0on\xa0average"),
    ],
)
def test_forms(text, expected):
    assert shown(text) == expected


def test_what_the_printer_did_not_make_or_is_too_deep_stays_text():
    deep = var("x")
    for _ in range(150):
        deep = make("exp", deep)
    for text in ('<img src="x">', "x + 1", Printer([deep]).text(deep)):
        assert tree(Typesetter([text]).formula(text)).text == text


def test_a_claim_that_is_too_deep_to_pickle_is_still_answered():
    answer = symbolic.prove(" + ".join(["x^2"] * 150) + " >= 0")
    assert answer.verdict == "proved" and "x^2 + x^2" in answer._repr_html_()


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
    typeset = statement(lines(read_claim(load(shipped_path("library/mean-monotone"))["claim"])[0]))
    assert typeset in records._repr_html_() and typeset in proved._repr_html_()


def test_an_answer_typesets_each_given_and_its_proof():
    page = symbolic.prove("n*x^2 >= 0", given=["x > 0", "n > 0"], integers="n")._repr_html_()
    assert re.findall(r'"ts-label">([^<]*) <', page) == ["for all", "given", "given", "then"]
    assert re.search(r'<li>[^<]*<span class="ts-formula">', page)


def test_importing_the_package_loads_no_display():
    code = "import symbolic, sys; print([m for m in sys.modules if 'notebook' in m or 'typeset' in m])"
    assert subprocess.check_output([sys.executable, "-c", code], text=True) == "[]\n"
