"""The links lead somewhere, and what the pages quote is what the product does."""

import re
from pathlib import Path

import pytest

from symbolic.kernel.statements import statement
from symbolic.language.reading import Unreadable, read_claim
from tests.docs.examples import blocks

ROOT = Path(__file__).parents[2]
PAGES = [*sorted(ROOT.glob("*.md")), *sorted(ROOT.glob("docs/*.md"))]
LANGUAGE = ROOT / "docs/language.md"


def prose(page):
    return re.sub(r"(?ms)^ *```.*?^ *```$", "", page.read_text("utf-8"))


def anchors(page):
    return {
        re.sub(r"[^\w -]", "", title).lower().replace(" ", "-") for title in re.findall(r"(?m)^#+ (.*)", prose(page))
    }


@pytest.mark.parametrize("page", PAGES, ids=lambda page: page.name)
def test_each_link_leads_somewhere(page):
    for path, anchor in re.findall(r"\]\((?!https:)([^)#]*)#?([^)]*)\)", re.sub(r"`[^`\n]*`", "", prose(page))):
        target = page.parent / path if path else page
        assert target.exists(), path
        assert not anchor or anchor in anchors(target), f"{path}#{anchor}"


def test_the_source_names_only_pages_that_exist():
    files = [path for folder in ("symbolic", "scripts", "examples") for path in (ROOT / folder).rglob("*.py")]
    named = {name for path in files for name in re.findall(r"docs/[\w-]+\.md", path.read_text("utf-8"))}
    assert named
    assert [name for name in named if not (ROOT / name).exists()] == []


def test_the_tutorial_quotes_the_whole_proof():
    quoted = [block.code for block in blocks(ROOT / "docs/proofs.md") if "\n    by " in block.code]
    source = (ROOT / "examples/proofs/individual-sample.proof").read_text("utf-8")
    assert "".join(quoted).split() == re.sub("#.*", "", source).split()


def test_the_statement_is_as_it_prints():
    (shown,) = [block.code.strip() for block in blocks(LANGUAGE) if block.code.startswith("for all")]
    assert statement(read_claim(shown.splitlines()[-1], ["distribution P, Q", "function f", "t > 0"])) == shown


def test_what_is_said_to_be_refused_is():
    cells = re.findall(r"(?m)^\| (`.*?) \|", prose(LANGUAGE).partition("## What is refused")[2].partition("\n## ")[0])
    assert cells
    for text in re.findall("`(.*?)`", " ".join(cells)):
        with pytest.raises(Unreadable, match="type "):
            read_claim(f"{text} > 0".replace("$ > 0", " > 0$"))
