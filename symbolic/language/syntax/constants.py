"""`e` and `pi` are constants, but people also call an error e and a prior pi."""

from itertools import pairwise

from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.shapes import leaves, unbraced
from symbolic.language.syntax.source import Source
from symbolic.language.syntax.vocabulary import CONSTANTS


def variable_or_constant(name: str) -> str:
    value = {"e": "2.718...", "pi": "3.141..."}[name]
    return (
        f"{name} can be read in two ways, as the constant {value} or as a variable; "
        f"for a variable type another name, such as `{name}_0`"
    )


def constant_alone(source: Source, fact: Node) -> Node | None:
    """A constant about which a given, or a link of it, says something without any variable. Nobody needs that."""
    fact = unbraced(fact)
    for sides in pairwise(fact.parts[::2]) if fact.kind == "chain" else [(fact,)]:
        names = [leaf for side in sides for leaf in leaves(side) if leaf.kind == "NAME"]
        if all(name.value in CONSTANTS for name in names):
            for name in names:
                if "rm" not in source.text[name.start : name.end]:  # An upright e is the constant.
                    return name
    return None
