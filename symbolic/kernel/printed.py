"""Text that remembers how it was put together, so that a page can typeset exactly what a statement says."""

from collections.abc import Iterable
from typing import Any

from symbolic.kernel.limits import spend
from symbolic.kernel.terms import RELATIONS

LOOSE, LISTED, CONJUNCT, RELATION, SIDE, PRODUCT, SIGNED, POWER, ATOM = 0, 1, 3, 5, 6, 7, 8, 9, 10
"""How tightly a text holds together."""
INFIX = {  # operator: its level, and the least levels of its sides
    "<=>": (LOOSE, 2, 2),
    "=>": (1, 2, 1),
    "or": (2, 4, 4),
    "and": (3, 3, 3),
    **dict.fromkeys(RELATIONS, (RELATION, SIDE, SIDE)),
    **dict.fromkeys("+-", (SIDE, SIDE, PRODUCT)),
    **dict.fromkeys("*/", (PRODUCT, PRODUCT, POWER)),
    "^": (POWER, ATOM, ATOM),
}


class Printed(str):
    """`form` is a template with a `{}` for each part. Or it is `bracket`, `name`, `number`, `word` or `type`."""

    form: str
    parts: "tuple[Printed, ...]"
    level: int
    depth: int

    def __reduce_ex__(self, protocol: Any) -> Any:
        """One that is too deep for `pickle` crosses to another process as plain text."""
        return (str, (str(self),)) if self.depth > 100 else super().__reduce_ex__(protocol)


def leaf(kind: str, text: str, level: int = ATOM, parts: tuple[Printed, ...] = ()) -> Printed:
    spend(len(text) >> 4)
    made = Printed(text)
    made.form, made.parts, made.level = kind, parts, level
    made.depth = 1 + max((part.depth for part in parts), default=0)
    return made


def form(template: str, *parts: Printed, level: int = ATOM) -> Printed:
    return leaf(template, template.format(*parts), level, parts)


def at_level(level: int, part: Printed) -> Printed:
    return part if part.level >= level else leaf("bracket", f"({part})", ATOM, (part,))


def listed(parts: Iterable[Printed], between: str = ", ") -> Printed:
    items = list(parts)
    return items[0] if len(items) == 1 else form(between.join(["{}"] * len(items)), *items)
