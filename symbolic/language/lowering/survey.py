"""What the first pass learns about a text: its names, their types, and whether its spaces must be finite."""

from collections.abc import Iterable, Mapping
from itertools import count

from symbolic.kernel.terms import Term, type_variables, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.language.lowering.inference import Unifier
from symbolic.language.lowering.scalar import is_scalar
from symbolic.language.lowering.scopes import Scope, Space
from symbolic.language.lowering.symbols import (
    FUNCTIONS,
    RANDOM,
    TYPED,
    VALUES,
    Symbol,
    known_of,
    sampled,
    type_of,
    type_of_variable,
)
from symbolic.language.syntax.phrases import Declaration, Phrase, Text
from symbolic.language.syntax.source import Place

_TAKEN_TYPES = ("O", "E", "I")


def _unused(stem: str, taken: Iterable[str]) -> str:
    names = set(taken)
    return next(name for k in count() if (name := f"{stem}{k or ''}") not in names)


class Survey:
    def __init__(self, text: Text, scope: Scope) -> None:
        self.text, self.scope, self.types = text, scope, Unifier()
        self.declarations: Mapping[str, Declaration] = {
            name: found for name, found in text.declarations.items() if found.kind not in ("type", "finite")
        }
        self.scalar = not scope.explicit and is_scalar(text)
        self.done = False
        self.free: dict[str, Symbol] = {}
        self.bound: dict[tuple[Place, str, Type | None], Symbol] = {}
        self._slots: dict[Place, Type] = {}
        self.finite = text.finite or scope.finite or any(s.weight is not None for s in scope.spaces)
        self.must_be_finite: list[Type] = []
        """If one of these has abstract points, the claim is about finite spaces."""
        self.spatial = bool(scope.spaces)
        """Whether it has a law, or anything random that is more than a name in an entropy."""
        self.named = False
        """Whether an entropy has plain names."""
        self.space = scope.spaces[0] if scope.spaces else self._finite_space("O", "#mu")
        self._seeds = self.space

    def symbol(self, name: Phrase, kind: str, label: str, type_: Type | None = None) -> Symbol:
        """A new one. `kind` is its kind if it has no declaration and no type."""
        declaration = self.declarations.get(name.value) if type_ is None else None
        if declaration is not None:
            kind = declaration.kind
        elif type_ is not None:
            kind = "element"
        elif name.value in self.text.integers and label == name.value:
            kind = "integer"
        value, argument = type_ or VALUES.get(kind) or self.types.unknown(), self.types.unknown()
        if declaration is not None and declaration.type is not None:
            value = type_of(declaration.type)
            if kind in FUNCTIONS and value.name == "->":
                argument, value = value.parts
        symbol = Symbol(name.value, kind, name.place, value, argument, label, declaration is not None)
        symbol.integer = kind == "integer" or (label == name.value and label in self.text.integers)
        if symbol.integer and (kind in ("distribution", *FUNCTIONS) or not self.types.unify(value, REAL)):
            self.text.integers[label].refuse(f"{label} is declared `{kind}`; list only numbers as integers")
        symbol.indices = 0 if kind in TYPED else (declaration and declaration.indices) or None
        return symbol

    def slot(self, phrase: Phrase) -> Type:
        """The type of a phrase that only its surroundings can tell, the same in both passes."""
        return self.types.resolved(self._slots.setdefault(phrase.place, self.types.unknown()))

    @property
    def symbols(self) -> list[Symbol]:
        return [*self.free.values(), *self.bound.values()]

    def conclude(self) -> None:
        """Settle all that the first pass left open."""
        self.types.choose_numbers()
        if self.scope.explicit:
            for symbol in self.bound.values():
                self.types.unify(symbol.value, REAL)
        self.finite |= any(map(self.types.unknowns, self.must_be_finite)) or (self.named and not self.spatial)
        self._name_points()
        self._check_lists()
        text = self.text
        if text.declarations or text.finite or text.setting or any(symbol.indices for symbol in self.symbols):
            for symbol in self.symbols:
                symbol.integer |= symbol.counts and not self.scope.explicit
        if not self.scope.spaces:
            self.space = self._finite_space("O", "mu") if self.finite else Space.on(Type("'O"))
        self._seeds = self._finite_space("Seed", "nu") if self.finite else Space.on(Type("'Seed"))
        self.done = True

    def _check_lists(self) -> None:
        """A list has the type of a pair, of its length and its entries. No text may take it apart like that."""
        for symbol in () if self.scope.names or self.scope.explicit else self.symbols:
            value = self.types.resolved(symbol.value)
            if value.name == "->" and value.parts[0] == REAL and symbol.kind not in TYPED:
                symbol.place.refuse("a list such as `X[1..2]` is not a pair; type its members, as in `(X[1], X[2])`")

    def _outside(self) -> list[Term]:
        return [*self.scope.variables, *self.scope.names.values(), *(space.outcome for space in self.scope.spaces)]

    def _finite_space(self, outcomes: str, weight: str) -> Space:
        taken = [*self.free, *self.text.names, *(v.data for term in self._outside() for v in term.free)]
        return Space.on(Type(outcomes), var(_unused(weight, taken), arrow(Type(outcomes), REAL)))

    def _name_points(self) -> None:
        """Each type that is still unknown is any type, and is named after something that has it."""
        written = {name for symbol in self.symbols for name in self.types.resolved(symbol.value).variables}
        taken = {name.lstrip("'") for name in (*_TAKEN_TYPES, *written, *type_variables(self._outside()))}
        taken |= {*self.free} if self.text.large is not None or (self.named and not self.spatial) else set()
        symbols = sorted(self.symbols, key=lambda symbol: symbol.kind not in RANDOM)
        owners = [(s.name[0].upper(), s.value) for s in symbols if s.kind != "distribution"]
        owners += [("X", s.value) for s in symbols] + [("X", s.argument) for s in symbols if s.kind in FUNCTIONS]
        for stem, type_ in [*owners, *(("X", slot) for slot in self._slots.values())]:
            for unknown in self.types.unknowns(type_):
                taken.add(name := _unused(stem, taken))
                self.types.unify(unknown, Type(name if self.finite else f"'{name}"))

    def source(self, symbol: Symbol) -> Space | None:
        """The space of a random thing, or that of the seeds of a law that is no table."""
        if symbol.kind != "distribution":
            return self.space if symbol.kind in RANDOM else None
        if self.types.resolved(symbol.value).finite:
            return None
        return Space.on(REAL) if symbol.bound else self._seeds

    def variable(self, symbol: Symbol) -> Term:
        value, argument = map(self.types.resolved, (symbol.value, symbol.argument))
        return var(symbol.label, type_of_variable(symbol, value, argument, self.source(symbol)))

    def meaning(self, symbol: Symbol) -> Term:
        variable, source = symbol.part if symbol.part is not None else self.variable(symbol), self.source(symbol)
        if symbol.kind == "distribution":
            return sampled(variable, symbol.indices or 0, source)
        return variable if source is None else variable(source.outcome)

    def known(self, symbol: Symbol) -> list[Term]:
        variable = symbol.part if symbol.part is not None else self.variable(symbol)
        return known_of(symbol, variable, self.source(symbol), self.finite or self.scope.explicit)

    @property
    def weights(self) -> list[Term]:
        """The weights of the spaces that the text has brought in by itself."""
        spaces = [] if self.scope.spaces else [self.space]
        return [space.weight for space in (*spaces, self._seeds) if space.weight is not None]
