"""Tells `x(1-x)`, a product, from `f(x)`, where the brackets may hold the argument of a function."""

from typing import NamedTuple, NoReturn

from symbolic.language.syntax.grammar import Node
from symbolic.language.syntax.shapes import items, leading, leaves, mentions, unbraced
from symbolic.language.syntax.source import Place, Source

_USUAL_FUNCTIONS = ("f", "g", "F", "G", "phi", "psi", "Phi", "Psi", "ell")


class Application(NamedTuple):
    """A name straight before a bracket."""

    name: str
    place: Place
    product: str
    """How to type the product."""
    inside: Node
    needless: bool
    """Whether a product would not need the brackets."""
    optional: bool
    """Whether they hold one term that a product has some cause to put in brackets: `(n/2)`, `(-x)`, `(2n)^2`."""

    @property
    def argument(self) -> tuple[str, ...]:
        return tuple(leaf.value for leaf in leaves(self.inside) if leaf.kind not in ("OPEN", "CLOSE"))

    @property
    def like_a_factor(self) -> bool:
        """Whether the brackets hold a sum that starts with a number. An argument is written `n+1`, a factor `1+x`."""
        return self.inside.kind == "sum" and unbraced(self.inside.parts[0]).kind == "NUMBER"

    def refuse(self) -> NoReturn:
        self.place.refuse(
            f"this can be read in two ways, as a product or as the value of a function {self.name}; "
            f"type `{self.product}` for the product, or the given `function {self.name}`"
        )


def application(source: Source, name: Node, left: Node, right: Node) -> Application | None:
    """`name` is the base or the exponent of `left`, and `right` starts with a bracket. None if it is a product."""
    group = leading(right)
    inside = unbraced(items(group)[0])
    if len(items(group)) > 1 or mentions(inside, name.value):
        return None
    single = inside.kind in ("NAME", "NUMBER")
    after = "" if single else unbraced(right).kind
    loose = leading(inside).kind in ("SIGN", "stack") or any(part.value == "/" for part in inside.parts)
    needed = inside.kind == "sum" or after == "factorial" or (after == "power" and loose)
    optional = loose or after == "power"
    product = f"{source.excerpt(left.start, left.end)}*{source.excerpt(right.start, right.end)}"
    place = Place(source, left.start, right.end)
    return Application(name.value, place, product, inside, not needed and not optional, not needed and optional)


def check_needless(found: list[Application]) -> None:
    for use in found:
        if use.needless:
            use.refuse()


def check_applications(found: list[Application], numbers: set[str]) -> None:
    """Brackets that a product could use are refused on two signs of a function.

    `numbers` go into arithmetic somewhere. A given such as `f > 0` could also be about a function.
    """
    check_needless(found)
    first: dict[str, Application] = {}
    for use in found:
        other = first.setdefault(use.name, use)
        varies = other.argument != use.argument and not (other.like_a_factor and use.like_a_factor)
        usual = use.name.partition("_")[0].rstrip("'") in _USUAL_FUNCTIONS
        signs = [usual, use.optional or varies, use.name not in numbers]
        if sum(signs) > 1:
            use.refuse()
