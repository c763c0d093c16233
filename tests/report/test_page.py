"""The report, as a referee's browsers and pdflatex take it. It is built once, and each browser starts once.

It has the papers' main results, what the errata rest on, and a share of the rest. With BOUNDCERT_DRAWS=2 it has all.
"""

import html
import json
import os
import re
import shutil
import subprocess

import pytest

from symbolic.cli import main
from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.replay import SHIPPED
from symbolic.kernel.statements import lines
from symbolic.kernel.terms import make, num, var
from symbolic.kernel.verdicts import Proof
from symbolic.language.reading import read_claim
from symbolic.language.writer import certificate
from symbolic.settling.replaying import shipped_ids
from symbolic.theorems.corrections import CORRECTIONS
from tests.report.browser import PROGRAMS, started

IDS = sorted(shipped_ids())
if int(os.environ.get("BOUNDCERT_DRAWS", 1)) == 1:
    MAIN = {id_ for id_ in IDS if re.fullmatch(r"\w+/(lemma|thm|prop|cor)-[^/-]*", id_)}
    IDS = sorted({*MAIN, *(id_ for c in CORRECTIONS for id_ in c.needs(c.problem[0])), *IDS[::30]})
HOSTILE = '</pre></title><img src=probe onerror="document.body.remove()"><script>document.write(1)</script>{{ 7*7 }}'
A4 = 680  # pixels between the margins
THEOREM = "samplewise/thm-V.1"
ALL = "const all = (selector, within = document) => [...within.querySelectorAll(selector)];"
FRAME = "await new Promise(done => requestAnimationFrame(() => requestAnimationFrame(done)));"
OVERFLOWS = """
const outside = (inner, outer) => inner.right > outer.right + 1 || inner.left < outer.left - 1;
const box = element => element.getBoundingClientRect(), formulas = all(".ts-formula").filter(f => box(f).width);
const wide = formulas.filter(formula => outside(box(formula), box(formula.parentElement.closest("div, li, p, summary")))
  || all("math, .ts-run", formula).some(part => outside(box(part), box(part.parentElement.closest(
    ".ts-formula, .ts-root, .ts-stack"))) || part.scrollWidth > part.clientWidth + 4 && part.clientWidth));
const root = document.documentElement;
return {count: formulas.length, wide: wide.map(f => f.closest("[id]").id), page: root.scrollWidth - root.clientWidth};
"""


def needs(*programs):
    return pytest.mark.skipif(not all(map(shutil.which, programs)), reason=f"it needs {' and '.join(programs)}")


@pytest.fixture(scope="module")
def report(tmp_path_factory):
    """What ships, and a user's files with odd names and with wide parts of each kind."""
    folder = tmp_path_factory.mktemp("report")
    (checked := folder / "checked").mkdir()
    x, long = var("x"), var("a_rather_long_name_" * 3)
    terms = sum((x**k / (x + k) for k in range(2, 20)), x)
    wide = make("sqrt", terms) / (terms + long) + x ** (x - x + terms - terms) + num(10**90)
    files = {"<img src=probe> $a_%#{~": (HOSTILE, make("exp", x) <= x, [x]), "wide": ("w" * 200, wide < 0, [x, long])}
    for name, (id_, false, variables) in files.items():
        proof = Proof("counterexample", [], Instance(dict.fromkeys(variables, num(2))))
        made = certificate(id_, Claim(false, tuple(variables)), proof)
        (checked / f"{name}.json").write_text(json.dumps(made | {"about": {HOSTILE: HOSTILE}, "evidence": [HOSTILE]}))
    unread = {"verdict": "error", "file": HOSTILE, "label": HOSTILE, "message": HOSTILE}
    (checked / "check.jsonl").write_text("\n".join(map(json.dumps, [{"format": 1, "manuscript": HOSTILE}, unread])))
    assert (
        main(["report", *(str(SHIPPED / f"{id_}.json") for id_ in IDS), str(checked), "--out", str(folder), "--json"])
        == 0
    )
    return folder


@pytest.fixture(scope="module", params=list(PROGRAMS))
def browser(request, tmp_path_factory):
    if PROGRAMS[request.param] is None:
        pytest.skip(f"there is no {request.param} on PATH")
    folder = request.getfixturevalue("report")
    with started(request.param, tmp_path_factory.mktemp("profile")) as found:
        found.resize(1280)
        found.open(folder / "index.html")
        yield found


def run(browser, body):
    return browser.run(ALL + body)


def click(browser, element):
    """With the mouse, on the start of what this script finds."""
    find = f"const element = {element}; element.scrollIntoView({{block: 'nearest'}}); {FRAME}"
    browser.click_at(*run(browser, find + "const box = element.getClientRects()[0]; return [box.x + 5, box.y + 8]"))


def card(id_):
    return f"document.getElementById('{id_}')"


def test_links_resolve_nothing_is_loaded_and_text_stays_text(browser):
    found = run(
        browser,
        """return {
          ids: all("[id]").map(element => element.id),
          links: all("[*|href]:not(link)").map(link => decodeURIComponent(link.getAttribute("href"))),
          active: all("body script, img, iframe, object, embed, form, [src], [onerror], merror").length,
          untypeset: all(".certificate:not(:has(.conclusion .ts-formula))").map(card => card.id),
          cards: all(".certificate").length,
          text: document.getElementById("files").textContent + document.getElementById("manuscript-1").textContent,
        }""",
    )
    assert len(set(found["ids"])) == len(found["ids"])
    assert found["links"] and set(found["links"]) <= {f"#{id_}" for id_ in found["ids"]}
    assert (found["active"], found["untypeset"], found["cards"]) == (0, [], len(IDS) + 2)
    assert found["text"].count(HOSTILE) >= 8


def test_going_back_from_a_lemma_returns_to_the_same_place(browser):
    top = f"{FRAME} return [location.hash, Math.round({card('%s')}.getBoundingClientRect().top)]"
    run(browser, f"location.hash = '{THEOREM}'; {FRAME}")
    click(browser, f"{card(THEOREM)}.querySelector('.outline summary')")
    link = f"all('.steps a', {card(THEOREM)}).find(link => link.textContent == 'Lemma 2')"
    before = run(browser, f"{link}.scrollIntoView({{block: 'center'}});" + top % THEOREM)
    click(browser, link)
    there = run(browser, top % "samplewise/lemma-2")
    assert there[0] == "#samplewise/lemma-2" and 0 <= there[1] < 100
    back = "await new Promise(done => { onhashchange = done; history.back() });"
    after = run(browser, back + FRAME * 3 + top % THEOREM)
    assert after[0] == before[0] and abs(after[1] - before[1]) <= 1


def test_a_formula_is_copied_as_its_text_or_as_latex(browser):
    def copied():
        click(browser, f"{card(THEOREM)}.querySelector('.conclusion .ts-formula')")
        browser.control("c")
        run(browser, "document.querySelector('.controls').append(document.createElement('textarea'))")
        click(browser, "document.querySelector('textarea')")
        browser.control("v")
        pasted = f"const box = document.querySelector('textarea'); {FRAME} box.remove(); return box.value"
        return run(browser, pasted).strip()

    whole = run(browser, f"return {card(THEOREM)}.querySelector('.whole').textContent")
    text = copied()
    assert text == whole.splitlines()[-1] == lines(read_claim(text, ["setting standard"]))[-1].body
    click(browser, "document.getElementById('copy-latex')")
    assert r"\sqrt{2 I(W; Z_{i}, Z_{k})}" in copied()
    click(browser, "document.querySelector('[name=copy]')")


def test_the_page_and_its_charts_follow_dark_mode(browser):
    def contrasts():
        """Of each kind of text against the page, which is positive if the text is the lighter."""
        script = """
        const light = colour => colour.match(/[\\d.]+/g).slice(0, 3).reduce((sum, part) => sum + part / 765, 0);
        const paper = light(getComputedStyle(document.body).backgroundColor);
        const kinds = {h1: "color", a: "color", ".badge": "color", ".quiet": "color", mi: "color", "svg text": "fill"};
        return Object.entries(kinds).map(([kind, key]) => light(getComputedStyle(all(kind)[0])[key]) - paper)"""
        return run(browser, script)

    browser.prefer("dark")
    assert min(contrasts()) > 0.4
    browser.prefer("light")
    assert max(contrasts()) < -0.4


@needs("pdftotext")
def test_printing_gives_a_few_pages_and_the_rest_on_request(browser):
    def printed():
        done = subprocess.run(["pdftotext", "-", "-"], input=browser.pdf(), capture_output=True, check=True)
        return done.stdout.count(b"\f"), " ".join(done.stdout.decode().split())

    pages, text = printed()
    assert 2 <= pages <= 9 and "What holds and what fails" in text and "Errata" in text and "Proof outline" not in text
    click(browser, box := f"{card(THEOREM)}.querySelector('.chosen')")
    text = printed()[1]
    click(browser, box)
    assert text.count("Proof outline") == 1 and "by Lemma 2" in text


@pytest.mark.parametrize("width", [1280, 390, A4])
def test_no_formula_overflows_its_box(browser, width):
    """Everything is unfolded. At the width of a page, the style is that of printing all certificates."""
    browser.resize(width)
    run(browser, "all('details').forEach(fold => fold.open = true)")
    run(browser, "all('article').forEach(card => card.style.contentVisibility = 'visible')")
    if width == A4:
        rules = "[...document.styleSheets[0].cssRules].filter(rule => rule.media?.mediaText == 'print')"
        run(
            browser,
            f"{rules}.forEach(rule => rule.media.mediaText = 'all'); {card('print-all')}.click()",
        )
    found = run(browser, OVERFLOWS)
    assert (found["wide"], found["page"]) == ([], 0)
    assert found["count"] > 5 * len(IDS)


def compiled(folder, preamble, body):
    (folder / "review.tex").write_text(rf"\documentclass{{article}}{preamble}\begin{{document}}{body}\end{{document}}")
    command = ["pdflatex", "-halt-on-error", "-interaction=nonstopmode", "-no-shell-escape", "review.tex"]
    done = subprocess.run(command, cwd=folder, capture_output=True, errors="replace", timeout=300)
    assert done.returncode == 0, done.stdout[-2000:]
    return done.stdout


@needs("pdflatex")
def test_the_errata_compile_with_no_package_and_keep_to_the_margins(report):
    assert "Overfull" not in compiled(report, "", r"\input{errata}")


@needs("pdflatex")
def test_the_latex_of_every_formula_compiles(report):
    found = set(re.findall(r'class="ts-latex">([^<]*)<', (report / "index.html").read_text("utf-8")))
    assert len(found) > len(IDS)
    compiled(
        report,
        r"\usepackage{amsmath,amssymb}",
        "".join(f"\\setbox0\\hbox{{${html.unescape(tex)}$}}\n" for tex in found),
    )


def test_every_outline_is_short_and_has_no_internal_name(report):
    page = (report / "index.html").read_text("utf-8")
    outlines = re.findall(r'<ol class="steps">(.*?)</ol>.*?class="whole">(.*?)</pre>', page, re.DOTALL)
    assert len(outlines) > 0.75 * len(IDS)
    internal = r"hidden\d|#|\?\d|\b(fst|snd)\b|\.\.\.|the law \w+-|substitute|at_types|discharge|generalize"
    for outline, statement in outlines:
        text = html.unescape(
            re.sub(r'<span class="ts-latex">.*?</span>|<math>.*?</math>|&#8203;|<[^>]*>', " ", outline)
        )
        assert set(re.findall(r"\bo\d*\b", text)) <= set(re.findall(r"\w+", statement)), "an outcome is named"
        assert outline.count("<li>") <= 8 and "ts-text" not in outline
        assert not re.search(internal + r"|by (use|algebra|logic|convert|sign|law|cite|unfold)\b", text), text
        by_id = {found.rstrip(".") for found in re.findall(r"(?:library|subset)/[\w./-]+", text)}
        assert by_id.isdisjoint(IDS), "a lemma on the page goes by its name"
