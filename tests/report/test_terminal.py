import re
from collections import Counter
from fractions import Fraction

import pytest
from rich.padding import Padding

from symbolic.learning.display import print_bounds
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.table import tabulate
from symbolic.report.sweeps import Sweep, print_sweep
from symbolic.system.terminal import console, table, text

WIDTHS = [*range(1, 60, 3), 64, 72, 80]


@pytest.fixture(scope="module")
def found():
    problem = problem_from({"n": 3, "p": ["2/3", "1/3"], "loss": [[0, 1], [1, 0]], "learner": "erm"})
    return tabulate(problem, ["gap", "xu-raginsky", "samplewise/eq-17", "total-variation", "mi"], [], "1/20", 100)


def numbers(show, width):
    out = console()
    out.size = width, 25
    with out.capture() as printed:
        show(out)
    return Counter(re.findall(r"\d+[./]\d+(?:e-?\d+)?", printed.get()))


def statement(out):
    made = table("File", "Statement", "Verdict", wide="Statement")
    made.add_row(text("a.json"), text("x-0.123456789 <= n/1000000.5"), text("proved"))
    out.print(made, text("at 123456789/987654321"), Padding(text("about 1.25e-10"), (0, 0, 0, 2)), "so 1.224")


@pytest.mark.parametrize("name", ["bounds", "sweep", "statement"])
def test_no_number_is_cut_at_any_width(found, name):
    show = {
        "bounds": lambda out: print_bounds(out, found, True),
        "sweep": lambda out: print_sweep(out, Sweep("n", {Fraction(3): found}, True)),
        "statement": statement,
    }[name]
    whole = numbers(show, 99)
    assert len(whole) >= 4
    assert [width for width in WIDTHS if numbers(show, width) != whole] == []
