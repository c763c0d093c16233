"""The words of the claim language. `vocabulary.toml` defines them."""

import tomllib
from pathlib import Path

from symbolic.kernel.definitions import DEFINITIONS, read_definitions
from symbolic.kernel.terms import SIGNATURES
from symbolic.kernel.types import REAL, Type, arrow

_TABLES = tomllib.loads(Path(__file__).with_suffix(".toml").read_text("utf-8"))
_TYPES = {name: type_ for names, type_ in _TABLES["types"].items() for name in names.split()}
_ALL = read_definitions({head: body for head, (_, body) in _TABLES["words"].items()}, _TYPES, DEFINITIONS)
WORDS = {name: definition for name, definition in _ALL.items() if name not in DEFINITIONS}
NOTATIONS = {WORDS[head.split()[0]]: notation for head, (notation, _) in _TABLES["words"].items()}
FINITENESS = {d for name, d in WORDS.items() if "has_" in name or name.startswith("bounded_")}
"""These say that something is not infinite. They never say that it has a value."""
BINDING = {"exists": ("", ""), "inf": ("inf", ""), "where": ("sum", "")}
BINDING |= {"above": ("sup", " < infinity"), "below": ("inf", " > -infinity")}
"""The binders among the words: what goes before and after their brackets."""
RESERVED = {*SIGNATURES, *DEFINITIONS, *(notation.partition("(")[0] for notation in NOTATIONS.values())}
RESERVED |= {"H", "ln", "ind", "size", "large", "markov", "avg", "pairs", "subsets"}
"""What a name before a bracket would be taken for."""
VECTOR = arrow(Type("Dim"), REAL)
