"""The types of a text's names, found by unification."""

from itertools import count

from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import VECTOR


def law_on(points: Type) -> Type:
    return arrow(arrow(points, REAL), REAL)


def points_of(law: Type) -> Type | None:
    """What a law of this type is on. None if it is no law."""
    if law.name != "->" or law.parts[0].name != "->" or law.parts[0] == VECTOR:
        return None
    points = law.parts[0].parts[0]
    return points if law == law_on(points) else None


def is_unknown(type_: Type) -> bool:
    return type_.name.startswith("?")


def described(type_: Type) -> str:
    """For messages."""
    if type_ in (REAL, BOOL, VECTOR):
        return {REAL: "a number", BOOL: "a condition", VECTOR: "a vector"}[type_]
    if (points := points_of(type_)) is not None:
        return "a law" if is_unknown(points) else f"a law of {described(points)}"
    if type_.name == "*":
        listed = type_.parts[0] == REAL and type_.parts[1].parts[:1] == (REAL,) and type_.parts[1].name == "->"
        return "a list" if listed else f"a pair of {' and '.join(map(described, type_.parts))}"
    if type_.name == "->":
        return "a function or a table"
    return "a point" if is_unknown(type_) else f"a point of {type_}"


class Unifier:
    def __init__(self) -> None:
        self._solved: dict[str, Type] = {}
        self._numbers = count()
        self._numeric: list[Type] = []

    def unknown(self) -> Type:
        return Type(f"?{next(self._numbers)}")

    def resolved(self, type_: Type) -> Type:
        while type_.name in self._solved:
            type_ = self._solved[type_.name]
        if not type_.parts:
            return type_
        return type_.substitute({name: self.resolved(Type(name)) for name in type_.variables})

    def unify(self, first: Type, second: Type) -> bool:
        """Make two types the same. If they cannot be, nothing is learnt."""
        known = len(self._solved)
        if self._unify(first, second):
            return True
        while len(self._solved) > known:
            self._solved.popitem()
        return False

    def _unify(self, first: Type, second: Type) -> bool:
        first, second = self.resolved(first), self.resolved(second)
        if first == second:
            return True
        for unknown, other in ((first, second), (second, first)):
            if is_unknown(unknown) and unknown.name not in other.variables:
                self._solved[unknown.name] = other
                return True
        return first.name == second.name and all(map(self._unify, first.parts, second.parts))

    def prefer_number(self, type_: Type) -> None:
        """It is a number, unless something says otherwise."""
        self._numeric.append(type_)

    def choose_numbers(self) -> None:
        for type_ in self._numeric:
            self.unify(type_, REAL)

    def unknowns(self, type_: Type) -> list[Type]:
        return sorted(filter(is_unknown, map(Type, self.resolved(type_).variables)))
