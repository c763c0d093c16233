import re
from importlib import import_module
from pathlib import Path

from symbolic import tactics

DOCS = Path(__file__).parents[2] / "docs"


def test_the_table_lists_exactly_the_public_names():
    listed = {"symbolic": [], "symbolic.testing": []}
    for module, names in re.findall(
        r"(?m)^\| `(symbolic[.\w]*)` \| (.*?) \|", (DOCS / "commands.md").read_text("utf-8")
    ):
        listed[module] += re.findall(r"`(\w+)`", names)
    for module, names in listed.items():
        assert sorted(names) == sorted(import_module(module).__all__)


def test_each_name_of_the_tactics_is_explained():
    reference = (DOCS / "proofs.md").read_text("utf-8").partition("## In Python")[2]
    assert set(tactics.__all__) <= set(re.findall(r"`(\w+)[`(]", reference))
