from pathlib import Path

import pytest

from symbolic.checking.manuscript import read_manuscript
from symbolic.language.reading import read_as, read_claim

EXAMPLE = Path(__file__).parents[2] / "examples" / "manuscript"
MARK = "% boundcert:\n"


@pytest.fixture
def read(tmp_path):
    def read(text, **others):
        for name, content in {"paper": text, **others}.items():
            (tmp_path / f"{name}.tex").write_text(content, encoding="utf-8")
        return read_manuscript(tmp_path / "paper.tex")

    return read


def shown(body, environment="align", mark=""):
    return f"% boundcert: {mark}\n\\begin{{{environment}}}{body}\\end{{{environment}}}\n"


def assert_links(manuscript, expected, given=(), integers=()):
    """The links mean what the plain claims in `expected` mean."""
    assert not manuscript.unreadable
    found = [read_as(read_claim(link.claim, link.given, link.integers)) for link in manuscript.links]
    assert found == [read_as(read_claim(claim, given, integers)) for claim in expected.split(" ; ")]


def assert_refused(manuscript, cause):
    assert not manuscript.links
    assert cause in manuscript.unreadable[0].reason


def test_the_example_has_a_place_for_each_link():
    manuscript = read_manuscript(EXAMPLE / "paper.tex")
    assert (manuscript.displays, manuscript.marked, manuscript.unreadable) == (4, 3, ())
    assert [(link.file.name, link.line, link.label) for link in manuscript.links[-4:]] == [
        ("paper.tex", 33, "eq:summary"),
        ("fixed-rate.tex", 7, "eq:plug"),
        ("fixed-rate.tex", 9, "eq:collect"),
        ("fixed-rate.tex", 10, "eq:simple"),
    ]


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        (shown(r"a &\le b \\ &= c < d."), "a <= b ; b = c ; c < d"),
        (shown(r"a &= b \\ &\quad + c \nonumber \\[2pt] &\le d \\"), "a = b + c ; b + c <= d"),
        (shown(r"a &= b \\ &\quad - c \le d"), "a = b - c ; b - c <= d"),
        (shown(r"a &= b \\ -c &\le d"), "a = b ; -c <= d"),
        (shown(r"a &= b, \\ c &= d \\ &> 0"), "a = b ; c = d ; d > 0"),
        (shown(r"& a + b \\ &\quad \le c \times \\ & d"), "a + b <= c*d"),
        (shown(r"a &= 2\left(b \right. \\ &\left. {} + c\right)"), "a = 2*(b + c)"),
        (shown(r"a &\overset{(a)}{\le} b && \text{by Jensen's inequality} \\ &\stackrel{\eqref{x}}= c"), "a<=b ; b=c"),
        (shown(r"a &\le b \quad \text{(Cauchy--Schwarz)} \tag{$*$} \\ \intertext{and so} &\not= c"), "a<=b ; b != c"),
        (shown(r"a &=& b \\ & & {} + c", "eqnarray*"), "a = b + c"),
        (shown(r"{2} a &= b &\quad& \text{by (3)}", "alignat"), "a = b"),
        (shown(r"&& a &= b &&", "flalign"), "a = b"),
        (shown(r"a = b \\ c = d", "gather"), "a = b ; c = d"),
        (shown(r"a = b \\ - c \le d", "multline"), "a = b - c ; b - c <= d"),
        (shown(r"\begin{split} a &= b \\ &< c \end{split}.", "equation"), "a = b ; b < c"),
        (shown(r"\text{gap} &\le 2\text{bound} && \text{by } \eqref{a-b}"), "gap <= 2*bound"),
        (shown(r"2[v-b] > 0", mark="define v = a+b"), "2*(a + b - b) > 0"),
        (shown(r"\log v^2 > 0", mark="define v = a+b"), "log((a + b)^2) > 0"),
        (MARK + r"\[ xy = yx \]", "x*y = y*x"),
        (MARK + r"$$ \sum_{k=1}^n k \ge 0 \eqno(1) $$", "sum(k, k, 1, n) >= 0"),
        (MARK + r"\[ \boxed{a \le b} \]", "a <= b"),
        ("\\[ a % boundcert\n < b % + c\n\\]", "a < b"),
        ("\\[ \\frac{a} % boundcert\n {b} < 1 \\]", "a/b < 1"),
        (r"\newcommand{\s}{a+b}" + shown(r"2\s = \frac\s 2"), "2*a + b = (a + b)/2"),
        (r"\newcommand\p[2][2]{#2^{#1}}\def\q#1#2{#1-#2}" + shown(r"\p x = \p[3]{y} + \q ab"), "x^2 = y^3 + a - b"),
        (r"\def\c{1}{\def\c{2}}\begin{proof}\renewcommand{\c}{3}\end{proof}" + shown(r"x = \c"), "x = 1"),
        (r"\def\c{1}{\gdef\c{2}}\providecommand{\c}{3}" + shown(r"x = \c"), "x = 2"),
        (r"\let\old\le\renewcommand{\le}{\old}\DeclareMathOperator{\erf}{erf}" + shown(r"\erf(x)\le 1"), "erf(x)<=1"),
        (r"\DeclarePairedDelimiter\abs{\lvert}{\rvert}" + shown(r"\abs*{x} = \abs[\big]{y}"), "abs(x) = abs(y)"),
        (r"\newif\iflong\longtrue\iflong\def\c{1}\else\def\c{2}\fi" + shown(r"x = \c \iffalse+1\fi"), "x = 1"),
        ("\\def\\be{\\begin{equation}}\\def\\ee{\\end{equation}}\n" + MARK + r"\be a < b \ee", "a < b"),
        (shown(r"2v = xv^2 + v_1 + \hat v + e^v", mark="define v = a+b"), "2*(a+b) = x*(a+b)^2+v_1+v_hat+e^(a+b)"),
        (shown(r"\sigma^2_t = \exp(x)", mark=r"define \sigma_{t} = 2x; define x = p"), "(2*p)^2 = exp(p)"),
        (shown(r"f(y, x) = f(f(1, 2), 3)", mark="define f(x, y) = x - y"), "y - x = (1 - 2) - 3"),
        (shown(r"\mathbb{E}\left[X\right] < I(W;S)", mark=r"define \mathbb{E}[X] = m; define I(W;S) = c"), "m < c"),
        (shown(r"\sum_{k=1}^m a_k > 0", mark="define a_k = 1/k; define m = 2n"), "sum(1/k, k, 1, 2*n) > 0"),
    ],
)
def test_a_display_is_read_as_it_is_printed(read, text, expected):
    assert_links(read(text), expected)


@pytest.mark.parametrize(
    ("body", "cause"),
    [
        (r"a &\le b \\ &\le c && \text{for } c > 0", "may change the meaning"),
        (r"a \le b \quad \text{by convexity, if $b$ is large}", "may change the meaning"),
        (r"a \le b \quad \text{a.s.}", "may change the meaning"),
        (r"a \le b \quad \text{eventually}", "may change the meaning"),
        (r"a \le b \tag{$b > 0$}", "may change the meaning"),
        (r"a &\le b \\ \intertext{and for large $n$} &\le c", "may change the meaning"),
        (r"a \le b \quad \text{by Jensen} - ab", "may change the meaning"),
        (r"a \overset{d}{=} b", "may change the meaning"),
        (r"a \stackrel{?}{\le} b", "may change the meaning"),
        (r"a &\le b \\ &\approx c", "no exact meaning"),
        (r"a \lesssim b = c", "no exact meaning"),
        (r"a &= b & c &= d", "side by side"),
        (r"a &= b & -c &= d", "side by side"),
        (r"a = b \quad -c = d", "side by side"),
        (r"a = b \ c = d", "side by side"),
        (r"a \le b, \; b > 0", "side by side"),
        (r"a \le b \qquad (n)", "side by side"),
        (r"a &< b \\ c &< d \\ \implies a &< d", "two formulas"),
        (r"a < b, \\ \implies c < d", "ends a formula"),
        (r"a \le b, \; b > 0 \iff c < d", "comma"),
        (r"\implies c < d", "claim"),
        (r"a \le b \ll c", "no exact meaning"),
        (r"a \not\le b", "not read"),
        (r"a := b", "colon"),
        (r"a != b", "factorial"),
        (r"a \ne b \ne c", "all sides differ"),
        (r"a = \begin{cases} 1 & x > 0 \\ 0 \end{cases}", "`cases`"),
        (r"\begin{aligned} a &= b \\ c &= d \end{aligned} + 1", "beside a block"),
        (r"& a = b \\ & -c \le d", "may continue"),
        (r"a &= b \\ c \\ &\le d", "may continue"),
        (r"a &= b - \\ &- c", "both sides of the line break"),
        (r"a &= b, \\ &+ c \le d", "ends in punctuation"),
        (r"&\le b", "lacks a side"),
        (r"a + b", "no relation"),
        (r"a = 1 + ...", "claim"),
        ("", "empty"),
    ],
)
def test_what_may_change_the_meaning_refuses_the_whole_display(read, body, cause):
    assert_refused(read(shown(body)), cause)


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (shown(r"a = (b+1) \\ (c+1) \le d", "multline"), "may continue"),
        (shown(r"\log 2v > 0", mark="define v = a+b"), "two ways"),
        (shown(r"1/xv > 0", mark="define v = a+b"), "two ways"),
        (shown("2[mab] > 0", mark="define m = 2n"), "cannot be put in"),
        (shown(r"\log v^2 x > 0", mark="define v = a+b"), "two ways"),
        (shown(r"\log f(x)^2 > 0", mark="define f(t) = t+1"), "two ways"),
        (shown(r"v(x) > 0", mark="define v = a+b"), "not defined as a function"),
        (shown(r"a_{n+1} < a_n", mark="define a_n = 1/n"), "only `a_n` is defined"),
        (shown(r"f(k) > 0", mark=r"define f(n) = \sum_{k=1}^n k"), "caught by the sum"),
        (shown(r"v > 0", mark="define v = v + 1"), "defined by itself"),
        (shown(r"m > 0", mark="define m = n/2; integers m"), "no variable"),
        (shown("a < b", mark="a > 0;"), "seems to go on"),
        (shown("a < b", mark="search; a > 0"), "takes no givens"),
        (shown("a < b", mark="expect survives"), "add `search`"),
        ("% boundcert define: v\n" + shown("v > 0"), "not a definition"),
        (r"\def\c{1}\ifx\a\b\def\c{2}\fi" + shown(r"x = \c"), "depends on a condition"),
        (r"\def\c{1}\ifthenelse{\a}{\def\c{2}}{}" + shown(r"x = \c"), "depends on a condition"),
        (r"\def\c#1.{#1}" + shown(r"x = \c 1."), "not a simple one"),
        (MARK + r"Words. \[ a < b \]", "no display follows"),
        ("\\[ a < b \\] % boundcert: a < 0\n\\[ c < d \\]", "after its display"),
        ("% boundcret: a > 0\n\\[ a < b \\]", "not a mark"),
        ("% bound-cert: a > 0\n\\[ a < b \\]", "not a mark"),
        (MARK + "% boundcert a > 0\n\\[ a < b \\]", "not a mark"),
        (r"\input{absent}", "not found"),
    ],
)
def test_a_faulty_mark_or_definition_is_listed(read, text, cause):
    assert_refused(read(text), cause)


def test_givens_use_macros_and_symbols(read):
    text = "\\def\\s{\\sigma}\n% boundcert define: v = 2x\n% boundcert: \\s > 0; v in (0, inf)\n"
    manuscript = read(text + shown("x < n", mark="I(X;Y) = 0; sigma < xn; integers n"))
    assert_links(manuscript, "x < n", ["sigma > 0", "0 < 2*x", "I(X;Y) = 0", "sigma < x*n"], ["n"])


def test_a_definition_in_a_mark_is_for_that_display(read):
    assert_links(read(shown("v > 0", mark="define v = 1") + shown("v > 0")), "1 > 0 ; v > 0")


def test_a_bound_to_search_against(read):
    mark = r"search; expect survives; define \mathrm{gen} = [gap]"
    (link,) = read(shown(r"\mathrm{gen} \le \sqrt{I(W;S)/n}", mark=mark)).links
    assert (link.kind, link.expect, link.claim) == ("search", "survives", r"{([gap])} \le \sqrt{I(W;S)/n}")


def test_only_typeset_displays_count(read):
    hidden = shown("1 < 0")
    manuscript = read(
        f"\\begin{{verbatim}}\n{hidden}\\end{{verbatim}}\\begin{{comment}}\n{hidden}\\end{{comment}}\n"
        f"\\iffalse \\ifx ab \\fi {hidden}\\fi \\verb|\\[| $a$$b$ 5\\% \\\\[2pt] \\url{{a%20b}} \\[ x \\]\n"
        f"% \\[ y \\]\n% bounded: a remark\n\\input part \\include{{part}}\\end{{document}}{hidden}",
        part=f"$$ z $$\\endinput\n{hidden}",
    )
    assert (manuscript.displays, manuscript.marked, manuscript.unreadable) == (3, 0, ())


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        (r"\input{other}", "input each other"),
        (r"\def\a{\a\a}\[ \a \]", "past the limit"),
        (r"\begin{align} a", "never ends"),
        (r"\begin{verbatim}", "never ends"),
        (r"\iffalse", "has no"),
    ],
)
def test_what_tex_could_not_finish_is_an_error_with_a_place(read, text, cause):
    with pytest.raises(ValueError, match=rf"\.tex, line 1: .*({cause})"):
        read(text, other=r"\input{paper}")


@pytest.mark.parametrize(("encoding", "newline"), [("utf-8-sig", "\r\n"), ("utf-16", "\r"), ("latin-1", "\n")])
def test_files_as_editors_save_them(tmp_path, encoding, newline):
    path = tmp_path / "paper.tex"
    path.write_text("Hölder\n" + shown("\na < b\n"), encoding=encoding, newline=newline)
    assert [(link.line, link.claim) for link in read_manuscript(path).links] == [(4, "a < b")]


def test_the_files_and_the_displays_that_were_passed_over_are_named(read, tmp_path):
    (tmp_path / "own.sty").write_text("")
    manuscript = read("\\usepackage{own,amsmath}\\input{part}\\input{absent}", part="\n\\[ x \\label{eq:x} \\]")
    assert [path.name for path in manuscript.files] == ["paper.tex", "own.sty", "part.tex"]
    assert manuscript.missing == ("absent",)
    assert [(part.file.name, part.line, part.label) for part in manuscript.unmarked] == [("part.tex", 2, "eq:x")]


def test_a_missing_file_may_have_changed_a_macro(read):
    manuscript = read(r"\newcommand{\C}{2}" + shown(r"\C > 1") + r"\input{absent}" + shown(r"\C > 0") + shown("3 > 1"))
    assert [link.claim for link in manuscript.links] == ["2 > 1", "3 > 1"]
    assert "the missing file `absent` may define it again" in manuscript.unreadable[-1].reason


@pytest.mark.parametrize(
    ("body", "mark", "plain"),
    [
        (
            r"\mathbb{E}_{h{\sim}\rho} f(h) &{\le} \mathrm{KL}(\rho\|\pi) + a \\ &\le \mathbb{P}(X > 0, Y \le a)",
            r"distribution \rho, \pi; function f; random X, Y; \rho \ll \pi",
            ["E(f(h), h ~ rho) <= KL(rho || pi) + a", "KL(rho || pi) + a <= Pr(X > 0 and Y <= a)"],
        ),
        (
            r"\mathbb{E}\, a \le \sum_{i=1}^n \mathrm{loss}(Z_i)",
            r"random Z; function loss; iid(Z_i); define a = Z_1^2",
            ["E(Z[1]^2) <= sum(loss(Z[i]), i, 1, n)"],
        ),
        (
            r"0 < x \le 1 &\iff 1/x \ge 1 \\ &\implies x < 2",
            "",
            ["0 < x <= 1 <=> 1/x >= 1", "1/x >= 1 => x < 2"],
        ),
        (r"0 \le x^2 \le x \quad \forall x \in [0, 1]", "", ["forall x: 0 <= x <= 1 => 0 <= x^2 <= x"]),
    ],
)
def test_a_display_takes_the_whole_language(read, body, mark, plain):
    manuscript = read(shown(body, mark=mark))
    assert not manuscript.unreadable
    for link, text in zip(manuscript.links, plain, strict=True):
        assert read_claim(link.claim, link.given).formulas == read_claim(text, link.given).formulas


@pytest.mark.parametrize(
    ("body", "mark", "cause"),
    [
        (r"G(Q) \ge 0", r"distribution P, Q; define G(R) = \mathbb{E}_{x \sim R} x + TV(R, P)", "cannot be put into"),
        (r"\mathbb{E}_{x \sim P} B(x) \ge 0", r"distribution P; define B(t) = \mathbb{E}_{x \sim P}[xt]", "caught"),
    ],
)
def test_a_definition_does_not_reach_into_a_draw(read, body, mark, cause):
    assert_refused(read(shown(body, mark=mark)), cause)
