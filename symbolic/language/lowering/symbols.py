"""The names of a text: their kinds, the kernel's variables for them, and what is given about those."""

from collections.abc import Callable
from dataclasses import dataclass

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import Term, fn, forall, implies, make, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.language.functions import integer
from symbolic.language.lowering.scopes import Space, weighted
from symbolic.language.syntax.phrases import Phrase
from symbolic.language.syntax.source import Place

RANDOM, FUNCTIONS = ("random", "random vector", "event"), ("function", "vector function")
MEASURABLE = (*RANDOM, *FUNCTIONS, "distribution")
TYPED = ("table", "element")
"""The kinds whose whole type is written, so that their indices and arguments need no counting."""
VALUES = dict.fromkeys(("real", "integer", "function"), REAL) | dict.fromkeys(("event", "Boolean"), BOOL)
VALUES |= dict.fromkeys(("vector", "random vector", "vector function"), VECTOR)
"""The type of the values of each kind. For any other kind it follows from use."""


@dataclass
class Symbol:
    """A free name, or a bound name at its binder."""

    name: str
    kind: str
    """That of its declaration. Without one it is `random`, `drawn` or `plain`."""
    place: Place
    value: Type
    """Of one member of a family, or of a function's values, or of the points of a law."""
    argument: Type
    label: str
    """The name of its variable. That of a bound name is one that no text can hold."""
    declared: bool = False
    indices: int | None = None
    arguments: int | None = None
    counts: bool = False
    """Whether it is an index or a limit somewhere."""
    indexes: bool = False
    """Whether it is in an index somewhere."""
    integer: bool = False
    depth: int = 0
    """How many names are bound around its binder."""
    limits: tuple[Term, Term] | None = None
    """For the index of a sum."""
    part: Term | None = None
    """For a name in a pattern, its part of the tuple that is bound."""

    @property
    def bound(self) -> bool:
        return self.label != self.name

    def take_indices(self, phrase: Phrase, count: int) -> None:
        if self.indices not in (None, count):
            written = [f"{self.name}[{', '.join('ijklm'[:k])}]" if k else self.name for k in (self.indices or 0, count)]
            phrase.refuse(
                f"this is written both as `{written[0]}` and as `{written[1]}`; "
                "type the same number of indices everywhere, or rename one"
            )
        self.indices = count


def type_of(phrase: Phrase) -> Type:
    if phrase.op in ("type*", "type->"):
        return Type(phrase.op.removeprefix("type"), tuple(map(type_of, phrase.parts)))
    if phrase.op != "type" or phrase.value == "Integer":
        phrase.refuse("type the name of a type here, such as `Real`, `Bool` or `N`")
    return Type(phrase.value)


def _each_member(family: Term, indices: int, build: Callable[[Term], Term], bind: Callable[[Term, Term], Term]) -> Term:
    if not indices:
        return build(family)
    k = var(f"#k{indices}")
    return bind(k, _each_member(family(k), indices - 1, build, bind))


def for_all_members(family: Term, indices: int, formula: Callable[[Term], Term]) -> Term:
    return _each_member(family, indices, formula, lambda k, body: forall(k, implies(integer(k), body)))


def sampled(variable: Term, indices: int, seeds: Space | None) -> Term:
    """The law, or the family of laws, of a variable: a table of weights, or else a function of a seed."""
    if seeds is None:
        return _each_member(variable, indices, weighted, fn)
    seed = var("#seed", seeds.outcome.type)
    return _each_member(variable(seed), indices, lambda point: WORDS["law_of"](seeds.law, fn(seed, point)), fn)


def type_of_variable(symbol: Symbol, value: Type, argument: Type, source: Space | None) -> Type:
    """`source` is the space of a random thing, or that of the seeds of a law that is no table."""
    indices = [REAL] * (symbol.indices or 0)
    if is_table(symbol, source):
        return arrow(*indices, value, REAL)
    outcome = [] if source is None else [source.outcome.type]
    return arrow(*outcome, *indices, *([argument] if symbol.kind in FUNCTIONS else []), value)


def is_table(symbol: Symbol, source: Space | None) -> bool:
    return symbol.kind == "distribution" and source is None


def known_of(symbol: Symbol, variable: Term, source: Space | None, finite: bool) -> list[Term]:
    """What its kind says about a variable: that it is a law, that it is measurable, that its values are integers."""
    indices = symbol.indices or 0
    if is_table(symbol, source):
        return [for_all_members(variable, indices, DEFINITIONS["dist"])]
    found = []
    if not finite and symbol.kind in MEASURABLE:
        each = indices if symbol.kind in FUNCTIONS else 0
        found.append(for_all_members(variable, each, lambda member: make("measurable", member)))
    if symbol.integer and source is not None:
        found.append(source.closed(for_all_members(variable(source.outcome), indices, integer)))
    elif symbol.integer:
        found.append(for_all_members(variable, indices, integer))
    return found
