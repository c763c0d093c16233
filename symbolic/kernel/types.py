"""Types: Real, Bool, pairs, functions and type variables. Every type is nonempty."""

from __future__ import annotations

from collections.abc import Mapping
from typing import NamedTuple

from symbolic.kernel.limits import MAX_TYPE_SIZE, Rejected, TooLarge


class Type(NamedTuple):
    """`name` is `*` or `->` if there are parts. A variable stands for any finite type, or any type if it starts `'`."""

    name: str
    parts: tuple[Type, ...] = ()

    def __str__(self) -> str:
        bare = (k == 1 and self.name == p.name == "->" for k, p in enumerate(self.parts))
        texts = (f"({p})" if p.parts and not b else str(p) for p, b in zip(self.parts, bare, strict=True))
        return f" {self.name} ".join(texts) or self.name

    @property
    def finite(self) -> bool:
        return self.name != "Real" and not self.name.startswith("'") and all(p.finite for p in self.parts)

    @property
    def variables(self) -> frozenset[str]:
        if self.parts:
            return self.parts[0].variables | self.parts[1].variables
        return frozenset({self.name} - {"Real", "Bool"})

    def substitute(self, types: Mapping[str, Type]) -> Type:
        if not self.parts:
            return types.get(self.name, self)
        result = Type(self.name, tuple(p.substitute(types) for p in self.parts))
        if result.size > MAX_TYPE_SIZE:
            raise TooLarge(f"a type has more than {MAX_TYPE_SIZE} parts")
        return result

    @property
    def size(self) -> int:
        return sum(p.size for p in self.parts) or 1


REAL = Type("Real")
BOOL = Type("Bool")


def arrow(first: Type, *rest: Type) -> Type:
    return Type("->", (first, arrow(*rest))) if rest else first


def product(left: Type, right: Type) -> Type:
    return Type("*", (left, right))


def require_instance(name: str, actual: Type) -> None:
    if name in ("Real", "Bool", "*", "->"):
        raise Rejected(f"{name} is not a type variable")
    if not name.startswith("'") and not actual.finite:
        raise Rejected(f"{name[:64]!a} stands for a finite type, and {actual} is not one")


def match(pattern: Type, actual: Type, found: dict[str, Type]) -> bool:
    """Extend `found` so that it turns `pattern` into `actual`."""
    if pattern.parts or not pattern.variables:
        parts = zip(pattern.parts, actual.parts, strict=True)
        return pattern.name == actual.name and all(match(p, a, found) for p, a in parts)
    require_instance(pattern.name, actual)
    return found.setdefault(pattern.name, actual) == actual
