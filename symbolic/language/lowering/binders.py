"""Bound names. Each gets a variable that no other name has, so nothing is ever captured."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field

from symbolic.kernel.terms import TRUE, Term, fn, forall, implies, joined, make, var
from symbolic.kernel.types import REAL, Type, product
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.lowering.symbols import FUNCTIONS, RANDOM, VALUES, Symbol, type_of
from symbolic.language.syntax.phrases import Phrase


@dataclass
class Binder:
    lower: Lowering
    symbols: list[Symbol]
    whole: Term | None
    """The variable of a pattern."""
    finiteness: list[Term] = field(default_factory=list)
    """A bound law or function ranges over those that meet these."""

    @property
    def variable(self) -> Term:
        return self.lower.survey.variable(self.symbols[0]) if self.whole is None else self.whole

    @property
    def guards(self) -> list[Term]:
        """What its kind says about the variable."""
        if not self.lower.final:
            return []
        return [*(known for symbol in self.symbols for known in self.lower.survey.known(symbol)), *self.finiteness]

    def function(self, body: Term) -> Term:
        return fn(self.variable, body)

    def everywhere(self, need: Term) -> Term:
        if self.variable not in need.free:
            return need
        if self.symbols[0].kind in ("distribution", *FUNCTIONS) and not self.lower.scope.explicit:
            self.finiteness.append(need)
            return TRUE
        return forall(self.variable, implies(*self.guards, need))


def tuple_of(phrases: Sequence[Phrase]) -> Phrase:
    """The phrases as one, in the shape of `joined`."""
    if len(phrases) == 1:
        return phrases[0]
    half, place = (len(phrases) + 1) // 2, phrases[0].place._replace(end=phrases[-1].place.end)
    return Phrase("tuple", (tuple_of(phrases[:half]), tuple_of(phrases[half:])), None, place)


def _symbol(lower: Lowering, name: Phrase, type_: Type | None, kind: str) -> Symbol:
    survey, key = lower.survey, (name.place, name.value, type_)
    if name.op not in NAMES:
        name.refuse("type the name of one variable here")
    if key not in survey.bound:
        symbol = survey.bound[key] = survey.symbol(name, kind, f"#{len(survey.bound)}{name.value}", type_)
        symbol.depth = len(lower.bound)
        if kind == "drawn" and symbol.kind in RANDOM:
            symbol.kind = kind
        if symbol.kind in RANDOM or (kind == "drawn" and symbol.kind in ("distribution", *FUNCTIONS)):
            name.refuse(f"{name.value} is declared `{symbol.kind}`, and cannot be bound here; type another name")
        if symbol.kind == "distribution":
            survey.must_be_finite.append(symbol.value)
    symbol = survey.bound[key]
    if lower.final and symbol.kind == "distribution":
        points = lower.types.resolved(symbol.value)
        if lower.finite and not points.finite:
            name.refuse(
                f"a claim about finite spaces cannot range over all laws of numbers or vectors; "
                f"leave {name.value} free, which says the claim for each of them"
            )
    return symbol


def _pattern(lower: Lowering, pattern: Phrase, kind: str) -> tuple[list[Symbol], Type]:
    if pattern.op != "tuple":
        typed = pattern.op == "in"
        symbol = _single(lower, pattern, None, kind) if typed else _symbol(lower, pattern, None, kind)
        if symbol.kind in ("distribution", *FUNCTIONS):
            pattern.refuse("a law or a function needs a binder of its own; type one inside the other")
        symbol.take_indices(pattern, 0)
        return [symbol], symbol.value
    (left, first), (right, second) = (_pattern(lower, part, kind) for part in tuple_of(pattern.parts).parts)
    return [*left, *right], product(first, second)


def _single(lower: Lowering, binder: Phrase, type_: Type | None, kind: str) -> Symbol:
    if binder.op != "in":
        return _symbol(lower, binder, type_, kind)
    name, written = binder.parts
    whole = written.op == "type" and written.value == "Integer"
    symbol = _symbol(lower, name, VALUES["integer"] if whole else type_of(written), kind)
    symbol.integer = whole
    return symbol


def _parts(pattern: Phrase, term: Term) -> list[Term]:
    if pattern.op != "tuple":
        return [term]
    left, right = tuple_of(pattern.parts).parts
    return [*_parts(left, make("fst", term)), *_parts(right, make("snd", term))]


def _binder(lower: Lowering, phrase: Phrase, type_: Type | None, kind: str) -> Binder:
    pattern = phrase.parts[0] if phrase.op == "in" else phrase
    if pattern.op != "tuple":
        return Binder(lower, [_single(lower, phrase, type_, kind)], None)
    written = type_of(phrase.parts[1]) if phrase.op == "in" else type_
    symbols, shape = _pattern(lower, pattern, kind if written is None else "drawn")
    if len({symbol.name for symbol in symbols}) < len(symbols):
        pattern.refuse("type a different name for each part")
    if written is not None and not lower.types.unify(shape, written):
        pattern.refuse(f"these names do not match the parts of {written}; type one name for each part")
    whole = var(f"{symbols[0].label}#", lower.types.resolved(shape))
    for symbol, part in zip(symbols, _parts(pattern, whole), strict=True):
        symbol.part = part
    return Binder(lower, symbols, whole)


@contextmanager
def in_sight(lower: Lowering, phrase: Phrase, type_: Type | None = None, kind: str = "plain") -> Iterator[Binder]:
    """Bind a name or a pattern, and leave what is needed of it to the caller."""
    binder = _binder(lower, phrase, type_, kind)
    lower.bound += binder.symbols
    yield binder
    del lower.bound[-len(binder.symbols) :]


@contextmanager
def binding(lower: Lowering, phrase: Phrase, type_: Type | None = None, kind: str = "plain") -> Iterator[Binder]:
    """Bind a name or a pattern. What is needed inside is needed at all its values."""
    with in_sight(lower, phrase, type_, kind) as binder, lower.wrapping(binder.everywhere):
        yield binder


@contextmanager
def counting(lower: Lowering, phrase: Phrase, first: Term, last: Term) -> Iterator[Term]:
    """Bind the index of a sum."""
    with binding(lower, phrase) as binder:
        symbol = binder.symbols[0]
        symbol.take_indices(phrase, 0)
        if binder.whole is not None or not lower.types.unify(symbol.value, REAL) or symbol.kind in FUNCTIONS:
            phrase.refuse("this counts through integers; type a name that is not declared as anything else")
        symbol.integer, symbol.limits, k = True, (first, last), binder.variable

        def within(need: Term) -> Term:
            guard = joined("and", [first <= k, k <= last], TRUE)
            return lower.if_defined(guard, implies(guard, need)) if k in need.free else need

        with lower.wrapping(within):
            yield k
