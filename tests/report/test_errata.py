import json
import math
import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from itertools import product
from statistics import NormalDist

import pytest

from symbolic.kernel.replay import SHIPPED
from symbolic.report import ledger
from symbolic.report.errata import latex, markdown, of_papers
from symbolic.report.markup import Prose, Text, latex_text, markdown_text
from symbolic.report.quoting import PLACE
from symbolic.settling.explaining import values
from symbolic.settling.replaying import replay
from symbolic.theorems.corrections import ASSUMPTIONS, CORRECTIONS, QUESTION, SEVERITIES
from tests.report.shipped import stored, unreplayed

PASSAGES = [(one, passage) for one in CORRECTIONS for passage in one.problem + one.repair]


@cache
def details():
    quoted = {next(iter(one.needs(passage))) for one, passage in PASSAGES if PLACE.search(passage.text)}
    return {id_: values.evaluated(unreplayed()[id_].checked) for id_ in quoted}


@cache
def every():
    return of_papers(unreplayed(), details())


def problem(id_):
    (erratum,) = (erratum for erratum in every() if id_ in erratum.certificates)
    return "".join(erratum.problem)


def read(pattern, text):
    """The numbers, rows or lists of rows at each `#`."""

    def value(found):
        rows = [[*map(Fraction, row.split(", "))] for row in re.findall(r"\(([^()]*)\)", found)]
        return rows if len(rows) > 1 else rows[0] if rows else Fraction(found)

    found = re.search(".*?".join(re.escape(part).replace(r"\#", r"([\d(][\d./(), ]*)") for part in pattern), text)
    return [*map(value, found.groups())]


def test_every_refuted_item_of_the_ledger_has_an_erratum():
    refuted = {id_ for id_, result in unreplayed().items() if result.verdict == "refuted"}
    on_the_ledger = {id_ for item in ledger.read() for id_ in item.certificates} & refuted
    assert "samplewise/eq-51" in on_the_ledger
    # That one refutes a variant of ours, which the paper does not claim.
    assert on_the_ledger - {id_ for one in every() for id_ in one.certificates} == {"samplewise/thm-V.1/root"}


def test_every_passage_has_the_certificates_that_it_needs():
    for one, passage in PASSAGES:
        needs = one.needs(passage)
        assert needs and needs == {id_: unreplayed()[id_].verdict for id_ in needs}
        assert {name for id_ in needs for name in stored(id_)["claim"].get("assumes", {})} <= ASSUMPTIONS.keys()
        assert set(one.items) <= {item.id for item in ledger.read()}


def test_what_matters_comes_first_and_slips_come_last():
    for paper, first, last in (("samplewise", "Section IV", "after (14)"), ("subset", "(11)", "Remark 4")):
        found = [erratum for erratum in every() if erratum.paper == paper]
        assert found == sorted(found, key=lambda erratum: SEVERITIES.index(erratum.severity))
        assert first in found[0].place and last in found[-1].place


def test_only_a_question_rests_on_no_evidence_against_the_paper():
    for one in CORRECTIONS:
        checked = unreplayed()[next(iter(one.needs(one.problem[0])))].checked
        if one.severity in ("false statement", "gap in a proof", "missing edge condition"):
            assert checked.verdict == "refuted" and checked.claim.types
        assert (one.severity == QUESTION) == (one.shown_by is None) == (one.result == "subset/cor-2")
    assert "Corollary 2 (open question)" in markdown(every())


def test_an_erratum_and_its_repair_each_need_their_own_certificates():
    id_, repair = "subset/eq-11", {"subset/eq-11/repaired": unreplayed()["subset/eq-11/repaired"]}
    (refutation,) = replay([SHIPPED / f"{id_}.json"])
    (alone,) = of_papers({id_: refutation}, details())
    assert (alone.severity, list(alone.certificates), str(alone.repair)) == ("false statement", [id_], "")
    assert "only quotes this result from its reference [3], which we did not check" in str(alone.limits)
    (repaired,) = of_papers({id_: refutation} | repair, details())
    assert str(repaired.repair) == "The bound holds for every Q with √2(b - a) in place of (b - a)/√2."
    for checked in (None, replace(refutation.checked, verdict="proved")):
        assert of_papers({id_: replace(refutation, checked=checked)} | repair, details()) == []


def test_the_limits_name_assumptions_and_unchecked_reductions():
    for erratum in every():
        for id_ in erratum.certificates:
            assert all(name in str(erratum.limits) for name in stored(id_)["claim"].get("assumes", {}))
            if "closed forms" in stored(id_)["about"].get("note", ""):
                assert "Only the comparison of two closed forms" in str(erratum.limits)
    for one, passage in PASSAGES:
        if passage in one.repair and "gaussian-kl" in json.dumps([stored(id_)["claim"] for id_ in one.needs(passage)]):
            assert "rounded iterates" in passage.text


def test_a_number_that_is_not_computed_stands_in_the_statement():
    for one, passage in PASSAGES:
        statements = " ".join(unreplayed()[id_].checked.statement for id_ in one.needs(passage))
        formulas = " ".join(re.findall(r"\$([^$]*)\$", PLACE.sub("", passage.text)))
        number = r"\d+(?:[./]\d+)?"
        assert set(re.findall(number, formulas)) - {"0", "1", "2", "1/2"} <= set(re.findall(number, statements)), (
            passage.text
        )


@pytest.mark.parametrize("id_", ["subset/prop-1-ii/step", "subset/prop-2-ii/step"])
def test_the_moment_generating_function_follows_from_the_erratums_own_words(id_):
    text = problem(id_)
    pattern = ["P_W = #$", "P_Z = #$", "losses $#$", "sigma^2 = #$", "risk of $W$ minus its", "at $#$", "$#$", "$#$"]
    weights, p, loss, variance, t, left, right = read(pattern, text)
    (size,) = read(["$M = #$"], text) if "$M = " in text else [1]
    found = sum(
        weight
        * math.prod(p[z] for z in sample)
        * math.exp(t * (sum(a * b for a, b in zip(p, row, strict=True)) - sum(row[z] for z in sample) / size))
        for weight, row in zip(weights, loss, strict=True)
        for sample in product(range(len(p)), repeat=int(size))
    )
    assert (found, math.exp(t * t * variance / 2 / size)) == pytest.approx((left, right), abs=5e-4)


def test_equation_11_follows_from_the_erratums_own_words():
    pattern = ["P_Z = #$", "be $#$", "losses $#$", "$[0, 1]$ and a uniform", "gap is $#$", "about $#$"]
    p, laws, loss, gap, bound = read(pattern, problem("subset/eq-11"))
    risks = [p[0] * row[0] + p[1] * row[1] for row in loss]
    assert gap == sum(p[z] * laws[z][w] * (risks[w] - loss[w][z]) for z in (0, 1) for w in (0, 1))
    roots = [math.sqrt(sum(x * math.log(2 * x) for x in law if x)) for law in laws]
    assert (p[0] * roots[0] + p[1] * roots[1]) / math.sqrt(2) == pytest.approx(bound, abs=5e-5)


def test_inequality_51_follows_from_the_erratums_own_words():
    pattern = ["exclusive or", "are $#$", "supersample are $#$", "is $#$", "is $#$"]
    loss, pairs, left, right = read(pattern, problem("samplewise/eq-51"))
    terms, hypotheses = [], {0: [], 1: []}
    for bits in product((0, 1), repeat=2):
        used, unused = ([int(pair[j ^ flip]) for pair, j in zip(pairs, bits, strict=True)] for flip in (0, 1))
        row = loss[used[0] ^ used[1]]
        terms.append((row[used[0]] - row[unused[0]]) * (row[used[1]] - row[unused[1]]) / 2)
        hypotheses[bits[0]].append(used[0] ^ used[1])
    assert sum(terms) / 4 == left > right == 0
    assert sorted(hypotheses[0]) == sorted(hypotheses[1])  # so W says nothing of the first bit


def test_the_closed_forms_follow_from_the_erratums_own_words():
    def lowered(mean, deviation):
        """The mean of a Gaussian that is clipped to [-1/2, 1/2]."""
        law, levels = NormalDist(mean, deviation), [(k + 0.5) / 2000 - 0.5 for k in range(2000)]
        return sum(1 - law.cdf(level) for level in levels) / 2000 - 0.5

    pattern = [r"\eta = #$", "sigma = #$", "- # z", "about $#$", "about $#$"]
    eta, sigma, slope, gap, bound = read(pattern, problem("subset/eq-39"))
    assert lowered(eta * slope**2, slope * sigma) / 2 == pytest.approx(gap, abs=5e-6)
    assert eta * slope / sigma / (4 * math.sqrt(2)) == pytest.approx(bound, abs=5e-6)
    pattern = [r"\eta = #$", "sigma = #$", "c = #$", "about $#$", "about $#$"]
    eta, sigma, slope, gap, bound = read(pattern, problem("subset/remark-4/literal"))
    assert lowered(eta * slope**2, slope * sigma) == pytest.approx(gap, abs=5e-5)
    ratio = eta * slope / sigma
    assert ratio * math.sqrt(NormalDist().cdf(-ratio)) == pytest.approx(bound, abs=5e-5)


@pytest.mark.parametrize(
    ("id_", "words"),
    [
        ("samplewise/cor-1/m=1", ["$n = 5$ on 8 symbols", "gap of $139/640$", "gives $1/5$"]),
        ("samplewise/risks-half", ["$n = 2$, $d = 3$", "$4/7$ and $4/7$"]),
        ("samplewise/thm-III.1", ["allows $n = 1$"]),
        ("samplewise/thm-III.1-d", ["$n = 2$, $d = 3$", "probability $12/35$", "value has probability $24/35$"]),
    ],
)
def test_the_numbers_of_the_enumerated_examples(id_, words):
    assert [phrase for phrase in words if phrase not in problem(id_)] == []


def test_possible_damage_from_extraction_is_not_in_the_text_to_paste():
    for text in (markdown(every()), latex(every())):
        assert "text extraction" in text
        assert not re.search(r"plus sign|\(15\)|\(34\)|\(50\)", text)


def test_all_our_formulas_have_a_plain_form_and_the_latex_is_balanced():
    for erratum in every():
        assert not re.search(r"[\\${}]|<<", f"{erratum.place}{erratum.problem}{erratum.repair}{erratum.limits}")
    text = latex(every())
    assert text.isascii() and text.count("{") == text.count("}") and text.count("$") % 2 == 0


def test_text_from_a_certificate_stays_text():
    assert markdown_text("[a](b) <i> $x$\n# h") == r"`[a](b) <i> $x$\n# h`"
    assert markdown_text("`a`` <b>") == "``` `a`` <b> ```"
    assert latex_text("}\\input %$^^5c") == (
        r"\texttt{\}\textbackslash{}input \%\$\textasciicircum{}\textasciicircum{}5c}"
    )
    assert latex_text("σ\n") == r"\texttt{\textbackslash{}u03c3\textbackslash{}n}"
    assert str(Text([r"$\ge$", Prose(r" $\ge$")])) == r"$\ge$ ≥"


def test_nothing_to_report_is_said():
    assert "no erratum" in markdown([]) and "no erratum" in latex([])
