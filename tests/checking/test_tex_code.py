"""Which definition is in force at a display. Each expected value is what pdfLaTeX prints."""

import random

import pytest

from symbolic.checking.manuscript import read_manuscript
from symbolic.language.reading import read_as, read_claim

TWO = r"\renewcommand{\C}{2}"
ONE = r"\newcommand{\C}{1}"


@pytest.fixture
def read(tmp_path):
    def read(before, body=r"x = \C", files=(), mark=""):
        for name, text in dict(files).items():
            (tmp_path / name).parent.mkdir(exist_ok=True)
            (tmp_path / name).write_text(text)
        (tmp_path / "paper.tex").write_text(f"{before}\n\n% boundcert: {mark}\n\\[ {body} \\]\n")
        return read_manuscript(tmp_path / "paper.tex")

    return read


def assert_reads(manuscript, claim, given=()):
    assert not manuscript.unreadable
    assert [read_as(read_claim(link.claim, link.given)) for link in manuscript.links] == [
        read_as(read_claim(claim, given))
    ]


def assert_refused(manuscript, cause):
    assert not manuscript.links
    assert cause in manuscript.unreadable[0].reason


@pytest.mark.parametrize(
    ("code", "value"),
    [
        (r"\newcommand\rev[1]{#1}\rev{TWO}", 2),
        (r"\newcommand\rev[2][x]{#2}\rev[y]{TWO}", 2),
        (r"\newcommand\rev[2]{#2}\rev{a} {TWO}", 2),
        (r"\newcommand\rev[1]{#1}\def\two{TWO}\rev{\two}", 2),
        (r"\newcommand\rev[1]{#1}\newif\ifa\rev{\atrue}\ifa TWO\fi", 2),
        (r"\newcommand\rev[1]{\textcolor{red}{#1}}\rev{TWO}", 1),
        (r"\newcommand\rev[1]{}\rev{\gdef\C{2}}", 1),
        (r"\newcommand\rev[1]{}\def\two{TWO}\rev\two", 1),
        (r"\textbf{TWO}\section{A} {TWO}\noindent{TWO}", 1),
        (r"\def\on{\begingroup}\def\off{\endgroup}\on TWO\off", 1),
        (r"\[ \def\C{2} a \]", 1),
        (r"\def\rev{}\rev{TWO}", 1),
        (r"{\global\long\def\C{2}}", 2),
        (r"\def\two{TWO}\csname two\endcsname", 2),
        (r"\def\two{TWO}\ifx\relax\two\fi\string\two", 1),
        (r"\let\C\relax\newcommand\C{2}", 2),
        (r"\let\C\undefined\providecommand\C{2}", 2),
        (r"\providecommand\kl{2}\def\C{\kl}", 2),
        (r"\NewCommandCopy\D\C TWO\RenewCommandCopy\C\D", 1),
        (r"\excludecomment{old}\begin{old}\gdef\C{2}\end{old}", 1),
    ],
)
def test_the_definition_in_force(read, code, value):
    assert_reads(read(ONE + code.replace("TWO", TWO)), f"x = {value}")


@pytest.mark.parametrize(
    ("code", "cause"),
    [
        (r"\added{TWO}", r"argument of `\added`"),
        (r"\added[id=A]{a}{TWO}", r"argument of `\added`"),
        (r"\todo{\gdef\C{2}}", r"argument of `\todo`"),
        (r"\NewDocumentCommand\set{m}{\renewcommand\C{#1}}\set{2}", "may define it"),
        (r"\def\set#1=#2;{\def#1{#2}}\set\C=2;", "may define it"),
        (r"\ifx ab\def\two{}\else\def\two{TWO}\fi\two", "may define it"),
        (r"\def\two{TWO}{\aftergroup\two}", "may define it"),
        (r"\def\two{\def\C{2}}{\global\two}", "may define it"),
        (r"\def\two{TWO}\newenvironment{z}{\two}{}\begin{z}", "environment `z`"),
        (r"\newenvironment{z}{}{\gdef\C{2}}\begin{z}\end{z}", "environment `z`"),
        (r"\includecomment{new}\begin{new}TWO\end{new}", "environment `new`"),
        (r"\AtBeginDocument{TWO}\def\C{3}\begin{document}", "condition"),
        (r"\title{\gdef\C{2}}\def\C{3}\maketitle", "condition"),
        (r"\everydisplay{TWO}", "condition"),
        (r"\[ \gdef\C{2} a \]", "inside a formula"),
        (r"\newcommand\C{2}", r"use `\renewcommand`"),
        (r"\RenewDocumentCommand\emph{m}{#1}\emph{TWO}", r"argument of `\emph`"),
        (r"\long\def\hide#1\endhide{}\hide a TWO\endhide", r"argument of `\hide`"),
        (r"\def\upto#1;{#1}\upto{TWO};", r"argument of `\upto`"),
        (r"\NewEnviron{hide}{}\begin{hide}\gdef\C{2}\end{hide}", "environment `hide`"),
        (r"\newif\ifa\setboolean{a}{true}\ifa TWO\fi", "condition"),
        (r"\newif\ifa\let\ifa\iftrue\afalse\ifa TWO\fi", "condition"),
        (r"\ifx\C\undefined\else\endinput\fi TWO", "condition"),
        (r"\cs_set:Npn \C {2}", "not a simple one"),
    ],
)
def test_a_definition_that_may_or_may_not_be_in_force(read, code, cause):
    assert_refused(read(ONE + code.replace("TWO", TWO)), cause)


@pytest.mark.parametrize(
    ("before", "files"),
    [
        (r"\documentclass[a4paper]{own}", {"own.cls": ONE + TWO}),
        (r"\documentclass{own}", {"own.cls": r"\LoadClass{base}" + TWO, "base.cls": ONE}),
        (r"\documentclass{own}", {"own.cls": ONE + r"\RequirePackage{m}", "m.sty": r"\input{m.def}", "m.def": TWO}),
        (r"\usepackage{b, a}", {"a.sty": ONE, "b.sty": r"\RequirePackage{a}" + TWO}),
        (ONE + r"\InputIfFileExists{own.cfg}{}{}\InputIfFileExists{absent}{}{}", {"own.cfg": TWO}),
        (ONE + r"\def\input@path{{styles/}}\usepackage{m}", {"styles/m.sty": TWO}),
        (ONE + r"\input{a}", {"a.tex": r"\endinput" + TWO + "\n\\def\\C{3}"}),
    ],
)
def test_classes_and_packages_beside_the_paper_are_read(read, tmp_path, before, files):
    found = read(before, files=files)
    assert_reads(found, "x = 2")
    assert set(found.files) == {tmp_path / name for name in ("paper.tex", *files)}


def test_a_class_may_define_the_logarithm(read):
    files = {"own.cls": r"\let\@log\log \renewcommand{\log}{\@log_2}"}
    assert_reads(read(r"\documentclass{own}", r"\log x < 1", files), "log2(x) < 1")


def test_the_code_of_a_class_disturbs_no_formula(read):
    code = r"""\def\label#1{\@bsphack\@esphack}\def\[{\ifmmode\else$$\fi}\def\verb@x{\begin{verbatim}}
        \DeclareMathSymbol{\Gamma}{\mathalpha}{letters}{"00}\def\maketitle{\if@twocolumn\begingroup\def\C{2}\endgroup\fi}
        \iffalse \ifodder{a}{b} \fi \ifx\a\b $"""
    found = read(r"\documentclass{own}" + ONE + r"\maketitle", r"\Gamma = \C \label{a}", {"own.cls": code})
    assert_reads(found, "Gamma = 1")
    assert found.displays == 1


@pytest.mark.parametrize(
    ("before", "files"),
    [
        (r"\documentclass[two]{own}", {"own.cls": rf"\DeclareOption{{two}}{{{TWO}}}{ONE}\ProcessOptions"}),
        (r"\documentclass{own}", {"own.cls": rf"\AtEndOfClass{{{TWO}}}{ONE}"}),
        (r"\documentclass{own}" + ONE + r"\two", {"own.cls": rf"\def\two{{\@ifstar{{}}{{{TWO}}}}}"}),
        (
            r"\documentclass{own}" + ONE + rf"\on\afalse\on\ifa{TWO}\fi",
            {"own.cls": r"\newif\ifa\def\on{\@ifstar{}{\atrue}}"},
        ),
        (ONE + r"\includeonly{a}\include{a}\include{b}", {"a.tex": "", "b.tex": TWO}),
    ],
)
def test_code_in_another_file_that_may_or_may_not_run(read, before, files):
    assert_refused(read(before, files=files), r"`\C` is not expanded")


@pytest.mark.parametrize(
    ("body", "meaning"),
    [
        (r"\sqrt[3]\prd", "(a*b)^(1/3)"),
        (r"\frac\prd2", "a*b/2"),
        (r"\textcolor{red}\prd c", "a*b*c"),
        (r"\vphantom\prd c", "c"),
        (r"\sqrt\prd", "sqrt(a)*b"),
        (r"x^\prd", "x^a*b"),
        (r"\up[{ab}]", "x^a*b"),
    ],
)
def test_a_macro_as_an_argument(read, body, meaning):
    assert_reads(read(r"\newcommand\prd{ab}\newcommand\up[1][]{x^#1}", f"y = {body}"), f"y = {meaning}")


@pytest.mark.parametrize("accent", ["hat", "bar", "widetilde", "overline"])
def test_an_accent_takes_a_whole_macro(read, accent):
    assert_refused(read(r"\newcommand\prd{ab}", rf"y = \{accent}\prd"), "one letter")


@pytest.mark.parametrize("number", ["2e-10", "1e-3", "2.5E+3", r"2\e-10"])
def test_tex_does_not_print_a_power_of_ten(read, number):
    assert_refused(read(r"\def\e{e}", f"{number} > 0"), "two ways")


def test_a_mark_is_not_typeset(read):
    assert_reads(read("", "2e - 10 < x", mark="x > 2e-10"), "2*e - 10 < x", ["x > 0.0000000002"])


def test_the_brackets_around_a_symbol_are_no_argument(read):
    found = read("", r"x^2 v \le x^{n+1} v + \pi", mark=r"define v = 2a; define \pi = p; \pi > 0")
    assert_reads(found, "x^2*(2*a) <= x^(n+1)*(2*a) + p", ["p > 0"])


def test_any_code_is_read_or_refused(read):
    rng = random.Random(1)
    commands = "def gdef let newcommand renewcommand global long csname endcsname expandafter ifx iffalse else fi newif"
    commands += " ifa atrue C rev begin{z} end{z} newenvironment{z} AtBeginDocument aftergroup endinput input foreach"
    commands += " usepackage{own} includeonly include{own} InputIfFileExists NewDocumentCommand sqrt hat frac [ ]"
    pieces = [f"\\{name} " for name in commands.split()] + [
        "{",
        "}",
        "{}",
        "[",
        "]",
        "#1",
        "*",
        "$",
        "2",
        "%\n",
        "\n\n",
    ]
    outcomes = set()
    for _ in range(300):
        code, package = ("".join(rng.choices(pieces, k=rng.randint(1, 9))) for _ in range(2))
        try:
            outcomes.add(bool(read(ONE + r"\def\rev#1{#1}\usepackage{own}" + code, files={"own.sty": package}).links))
        except ValueError as error:
            assert ", line " in str(error)
    assert outcomes == {True, False}


def test_the_advice_on_a_variable_called_e_works(read):
    assert_refused(read("", r"e^2 \ge 2e", mark="e > 0"), "`define e = e_0`")
    assert_reads(read("", r"e^2 \ge 2e", mark="e > 0; define e = e_0"), "e_0^2 >= 2*e_0", ["e_0 > 0"])


@pytest.mark.parametrize(
    "code",
    [
        r"\def\frac#1#2{{\begingroup#1\endgroup\over#2}}\def\log{\mathop{\operator@font log}\nolimits}",
        r"\DeclareRobustCommand{\frac}[2]{{#1\@@over#2}}\def\log{\qopname\relax o{log}}",
        r"\def\log{\ln 2}\def\log{\mathop{\rm log}}",
    ],
)
def test_a_class_may_restate_the_usual_commands(read, code):
    manuscript = read(r"\documentclass{journal}", r"\frac12 \le \log x", {"journal.cls": code})
    assert_reads(manuscript, "1/2 <= log(x)")


def test_another_meaning_is_not_taken_for_the_usual_one(read):
    assert_reads(read(r"\def\frac#1#2{{#2\over#1}}", r"\frac12 \le x"), "2/1 <= x")
    assert not read(r"\def\log{\mathop{\rm log}\nolimits_2}", r"1 \le \log x").links


def test_an_imported_file_may_define_a_macro_again(read):
    manuscript = read(ONE + r"\import{parts/}{macros}", files={"parts/macros.tex": TWO})
    assert not manuscript.links
    assert r"the file of `\import` may define it" in manuscript.unreadable[1].reason
    (link,) = read(ONE + r"\import{parts/}{macros}", files={"parts/macros.tex": "Text."}).links
    assert link.claim == "x = 1"
