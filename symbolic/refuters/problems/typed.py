"""Reads the claim of a search, and refuses one that the kernel could not check."""

from dataclasses import dataclass, replace

from flint import fmpq

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term
from symbolic.language.probability import width
from symbolic.language.syntax.source import Source, Unreadable
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue import selection
from symbolic.learning.catalogue.later import entries as later
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.expressions.reading import read_relation
from symbolic.learning.expressions.tree import Node
from symbolic.learning.kernel_claims import claim_of
from symbolic.learning.kernel_terms import _Translator, inlined
from symbolic.learning.results import DEFAULT_DELTA
from symbolic.learning.values import Skipped

_LISTED = {entry.name.replace("=M", "=1"): entry for entry in selection.listing(fmpq(DEFAULT_DELTA))}


@dataclass(frozen=True)
class Typed:
    tree: Node
    """With its named quantities."""
    relation: Node
    """With those written out."""

    @property
    def searched(self) -> Term:
        return _Translator(True, width).term(self.relation)

    @property
    def needs_interpolation(self) -> bool:
        """Whether it has a value only where there is no training error."""
        names = later.INTERPOLATING, later.INTERPOLATING_GIVEN
        return any(node.op == "named" and node.data in names for node in self.tree.walk())


class _Names:
    def __contains__(self, name: object) -> bool:
        return name in _LISTED or catalogue.find(str(name)) is not None


def lookup(name: str) -> Quantity:
    """The catalogue's entry, for a loss in [0, 1]."""
    found = catalogue.find(name) or _LISTED[name]
    return replace(found, formula=later.ON_UNIT_RANGE.get(name, found.formula))


def read(text: str) -> Typed:
    """Raises `ValueError` with the place and the cause."""
    source = Source("the claim", text)
    try:
        tree = read_relation(text, _Names(), source.label)
        for node in tree.walk():
            if node.op == "named" and lookup(node.data).formula is None:
                reason = later.BEYOND_FORMULAS.get(node.data, "has no formula in the syntax of claims")
                source.refuse(*node.place, f"the kernel could not check a counterexample, since this {reason}")
        relation = inlined(tree, lookup)
        claim_of(relation, lookup)
    except Unreadable as error:
        raise ValueError(str(error)) from None
    except (Skipped, Rejected) as error:
        raise ValueError(f"the claim: the kernel could not check a counterexample: {error}") from None
    return Typed(tree, relation)


def links(relation: Node) -> list[Node]:
    """The comparisons of a chain, in order."""
    return [link for arg in relation.args for link in links(arg)] if relation.op == "and" else [relation]
