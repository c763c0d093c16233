"""Holds every limit in docs/limits.md against the code."""

import pkgutil
import re
from pathlib import Path

import pytest

from symbolic.language.reading import Unreadable, read_claim

PAGE = (Path(__file__).parent.parent / "docs/limits.md").read_text("utf-8")
TABLES = "".join(re.findall(r"\| What \| Limit \|\n.*\n((?:\|.*\n)+)", PAGE))
ROWS = dict(re.findall(r"\| (.*) \| (.*) \|", TABLES))
NAME = "characters in a name"
CONSTANTS = {
    "characters in a claim": "language.syntax.source:MAX_LENGTH",
    "givens": "language.syntax.source:MAX_GIVENS",
    "nested brackets": "language.syntax.source:MAX_NESTING",
    "depth of a claim's": "kernel.limits:MAX_DEPTH",
    "bars": "language.syntax.source:MAX_BARS",
    "a claim's parts": "language.syntax.source:MAX_PARTS",
    "exponent in": "language.syntax.source:MAX_EXPONENT",
    "bytes in a claims": "settling.questions:MAX_FILE_BYTES",
    "processor seconds for a claim": "settling.answer:DEFAULT_TIMEOUT settling.runner:MAX_TIMEOUT",
    "elapsed seconds": "system.children:STUCK_SECONDS",
    "MiB for all": "settling.runner:MEMORY",
    "bytes of LaTeX": "language.tex.sources:MAX_BYTES",
    "files;": "language.tex.sources:MAX_FILES language.tex.sources:MAX_DEPTH",
    "tokens read": "language.tex.tokens:MAX_TOKENS",
    "tokens that": "language.tex.macros:MAX_EXPANSION",
    "tokens in": "checking.manuscript:MAX_LENGTH",
    "defined symbols": "language.tex.symbols:MAX_SYMBOLS language.tex.symbols:MAX_DEPTH",
    "links": "checking.manuscript:MAX_LINKS",
    "a TOML list": "checking.claim_list:MAX_FILE_BYTES checking.claim_list:MAX_CLAIMS",
    "length of a quantity": "learning.certificates:MAX_PARTS",
    "quantities": "learning.engines.planner:MAX_NESTING",
    "bytes in a problem": "learning.problems.problem_files:MAX_FILE_BYTES",
    "examples": "learning.problems.reading:MAX_N",
    "decimal exponent": "system.fields:MAX_DIGITS",
    "`d`": "learning.problems.reading:MAX_D",
    "a structured": "learning.problems.reading:MAX_POINTS learning.problems.reading:MAX_LOSSES",
    "points of": "learning.problems.sweeps:MAX_POINTS",
    "processor seconds for a table": "learning.results:DEFAULT_BUDGET",
    "terms of": "learning.engines.work:MAX_TERMS learning.engines.listing.outcomes:MAX_OUTCOMES",
    "a certificate from": "learning.certificates:MAX_EXAMPLES learning.kernel_claims:MAX_ENTRIES",
    "processor seconds for each job": "settling.searches.result:DEFAULT_SEARCH_TIMEOUT",
    "entries": "refuters.problems.table_sizes:LARGEST_TABLE",
    "MiB that": "refuters.problems.driver:MEMORY",
    "local": "system.pool:MAX_JOBS",
    "`N`;": "training.sgld.config:MAX_EXAMPLES training.sgld.config:MAX_STEPS "
    "training.sgld.models.distributions:MAX_DIMENSION",
    "`N` x": "training.sgld.config:MAX_ENTRIES",
    "`runs`": "training.sgld.config:MAX_RUNS training.sgld.config:MAX_CHAINS training.sgld.models.datasets:MAX_CLASSES",
    "size of": "training.sgld.settings:LARGEST",
    "bytes in a CSV": "training.tables:MAX_BYTES training.arrays:MAX_ARRAY_BYTES",
    "recorded pairs": "training.recorded.runs:MAX_PAIRS",
    "bytes in a certificate": "kernel.limits:MAX_FILE_BYTES",
    "nesting of": "kernel.limits:MAX_DEPTH",
    "parts of": "kernel.limits:MAX_TYPE_SIZE",
    "variables": "kernel.limits:MAX_CLAIM_PARTS",
    "bits of an": "kernel.limits:MAX_BITS",
    "bits of working": "kernel.limits:MAX_PRECISION",
    "a product": "kernel.normal_form:MAX_DEGREE kernel.normal_form:MAX_MONOMIALS",
    "atoms": "kernel.normal_form:MAX_ATOMS",
    "in `algebra`": "kernel.sums:MAX_SUMMANDS kernel.sums:MAX_ORDERS",
    "operators": "kernel.printer:MAX_PRINTED",
    "depth of citations": "kernel.replay:MAX_CITATION_DEPTH",
    "units": "kernel.limits:MAX_WORK",
}
"""By the start of the row."""


def number(text):
    base, _, exponent = text.replace(",", "").partition("^")
    return int(base) ** int(exponent or 1)


@pytest.mark.parametrize("row", [row for row in ROWS if row != NAME])
def test_a_stated_limit_is_the_codes(row):
    (names,) = [names for start, names in CONSTANTS.items() if row.startswith(start)]
    stated = [number(text) * (2**20 if row.startswith("MiB") else 1) for text in ROWS[row].split("; ")]
    assert stated == [pkgutil.resolve_name(f"symbolic.{name}") for name in names.split()]


def test_no_row_is_missing():
    assert len(ROWS) == len(CONSTANTS) + 1


def test_the_longest_name():
    name = "x" * number(ROWS[NAME])
    assert read_claim(f"{name} > 0").variables[0].data == name
    with pytest.raises(Unreadable, match="64 characters"):
        read_claim(f"{name}x > 0")
