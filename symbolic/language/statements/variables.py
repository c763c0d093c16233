"""The variables of a statement, and the givens that their declarations stand for."""

import re
from itertools import count

from symbolic.kernel.definitions import DEFINITIONS, LAWS
from symbolic.kernel.shipped import library
from symbolic.kernel.terms import Term, make, var
from symbolic.kernel.text import Reader
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.lowering.scopes import Space
from symbolic.language.lowering.symbols import sampled, type_of
from symbolic.language.probability import Q, loss, p
from symbolic.language.statements.lines import split
from symbolic.language.syntax import Unreadable, parse_header
from symbolic.language.syntax.phrases import Declaration

_VALUES = {"Boolean": BOOL, "event": BOOL, "vector": VECTOR, "random vector": VECTOR}
_RANDOM = ("random", "random vector", "event")
_SETTING = re.compile(r"(standard|supersample)(?:\(([\w']+), ([\w']+)\))?( with any loss)?")


class Variables:
    def __init__(self, finite: bool) -> None:
        self.finite = finite
        self.all: dict[str, Term] = {}
        self.names: dict[str, Term] = {}
        """What each name stands for."""
        self.integers: list[Term] = []
        self.functions: list[Term] = []
        self.events: list[str] = []
        self.given: list[Term] = []
        self.setting = ""
        self.problem = p, Q
        self.bounded_loss = False
        """Whether a reader takes the loss to be in [0, 1]."""
        self.spaces: dict[str, Space] = {}

    def add(self, variable: Term, meaning: Term | None = None) -> Term:
        if self.all.setdefault(variable.data, variable) is not variable:
            raise Unreadable(f"{variable.data} is declared twice, with different kinds; keep one")
        self.names.setdefault(variable.data, variable if meaning is None else meaning)
        return variable

    def space(self, outcomes: str, weight: str, taken: list[str]) -> Space:
        """That of the random variables, or that of the seeds of laws."""
        if outcomes not in self.spaces:
            name = next(name for k in count() if (name := f"{weight}{k or ''}") not in (*taken, *self.all))
            law = var(name, arrow(Type(outcomes), REAL)) if self.finite else None
            self.spaces[outcomes] = Space.on(Type(outcomes if self.finite else f"'{outcomes}"), law)
        return self.spaces[outcomes]

    def header(self, text: str) -> None:
        """A type in brackets before names declares them too. A named random variable needs no declaration."""
        parts = [re.sub(r"^\((.*)\) ([^()]+)$", r"element \2 in \1", part) for part in split("; ", text)]
        parts = [part for part in parts if not part.startswith("finite-valued random ")]
        every = parse_header("; ".join(parts).replace(" on '", " in '"))
        for each in every:
            if each.kind in ("type", "finite") and each.name.startswith("'") != (each.kind == "type"):
                each.place.refuse("the name of any type starts with a prime, and that of a finite type does not")
        found = [each for each in every if each.kind not in ("type", "finite")]
        for declaration in found:
            self._declare(declaration, [each.name for each in found])

    def _declare(self, declaration: Declaration, taken: list[str]) -> None:
        kind, name, indices = declaration.kind, declaration.name, [REAL] * declaration.indices
        if declaration.type is None and kind in ("function", "vector function", "distribution", "table", "element"):
            declaration.place.refuse(f"a statement gives the type of {name}; type it after `in`, or for a law `on`")
        value = _VALUES.get(kind, REAL) if declaration.type is None else type_of(declaration.type)
        if kind in _RANDOM or (kind == "distribution" and not value.finite):
            space = self.space("O", "mu", taken) if kind in _RANDOM else self.space("Seed", "nu", taken)
            x = var(name, arrow(space.outcome.type, *indices, value))
            self.add(x, x(space.outcome) if kind in _RANDOM else sampled(x, len(indices), space))
            self.given += [] if self.finite else [make("measurable", x)]
            self.events += [name] * (kind == "event")
        elif indices and kind in ("distribution", "integer"):
            declaration.place.refuse(f"type {name} as a table, and what holds of its members as a given")
        elif kind == "distribution":
            self.given.append(DEFINITIONS["dist"](self.add(var(name, arrow(value, REAL)))))
        else:
            x = self.add(var(name, arrow(*indices, value)))
            self.integers += [x] * (kind == "integer")
            self.functions += [x] * (kind == "function")

    def open_setting(self, text: str) -> None:
        if found := _SETTING.fullmatch(text):
            if self.setting:
                raise Unreadable(f"the setting is already `{self.setting}`; type only one")
            self.setting, self.bounded_loss = found[1], not found[4]
            self.problem = var(found[2] or "p", p.type), var(found[3] or "Q", Q.type)
            for variable in (*self.problem, loss):
                self.add(variable)
            reader = Reader([], DEFINITIONS)
            reader.variables = dict(zip("pQ", self.problem, strict=True))
            self.given += map(reader.term, LAWS)
        elif (definition := library().get(text)) is not None and definition.body.type == BOOL:
            self.given.append(definition(*map(self.add, definition.parameters)))
        else:
            known = ["standard", "supersample", *(name for name, d in library().items() if d.body.type == BOOL)]
            raise Unreadable(f"there is no setting {text[:60]!a}; type one of {', '.join(known)}")
