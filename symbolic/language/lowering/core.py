"""One pass over a text: what every builder uses to lower its parts, to bind names and to say what must be finite."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from functools import reduce
from typing import TypeAlias

from symbolic.kernel.domains import as_written, conditions
from symbolic.kernel.limits import Rejected, TooLarge
from symbolic.kernel.terms import (
    SIGNATURES,
    TRUE,
    ZERO,
    Definition,
    Term,
    conjunction,
    fn,
    implies,
    make,
    var,
)
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.language.lowering import evidence
from symbolic.language.lowering.forms import misfit
from symbolic.language.lowering.inference import is_unknown, points_of
from symbolic.language.lowering.scopes import Space, weight_of
from symbolic.language.lowering.survey import Survey
from symbolic.language.lowering.symbols import FUNCTIONS, MEASURABLE, Symbol
from symbolic.language.syntax.phrases import Phrase

Builder: TypeAlias = "Callable[[Lowering, Phrase], Term]"
MAX_PHRASES = 200_000
NAMES = ("name", "quoted")


def word_of(phrase: Phrase) -> str:
    """The row of the table that reads a phrase. That of a call ends in a bracket."""
    return f"{phrase.value.rstrip('~')}(" if phrase.op == "call" else phrase.op


def head_of(phrase: Phrase) -> Phrase:
    """The family of which a phrase is a member, or else the phrase."""
    while phrase.op == "index":
        phrase = phrase.parts[0]
    return phrase


class Lowering:
    """In the first pass, types may be unknown, and the terms that are built only carry their types and variables."""

    def __init__(self, survey: Survey, table: Mapping[str, Builder]) -> None:
        self.survey, self.scope, self.types, self._table = survey, survey.scope, survey.types, table
        self.final = survey.done
        self.space = survey.space
        self.bound: list[Symbol] = []
        self.needs: list[Term] = []
        """What is taken to be finite, so far."""
        self.finiteness: dict[Term, Term] = {}
        """For a mean, a divergence or a supremum, the formula which says that it is finite."""
        self.may_be_empty: list[Phrase] = []
        """The suprema and infima whose sets are only taken to have a member."""
        self.in_conclusion = False
        self.within = ""
        """`mean` inside one. Else `entropy` inside any other word about random things, or `index` in an index there."""
        self.chances = 0
        """How many random things have been met."""
        self.point: Phrase | None = None
        """The argument of a function that is being lowered."""
        self._count = 0

    # Parts.

    def term(self, phrase: Phrase) -> Term:
        self._count += 1
        try:
            if self._count > MAX_PHRASES:
                raise TooLarge(f"the limit is {MAX_PHRASES} parts")
            term = self.scope.lower(self, phrase)
            if term is None:
                if word_of(phrase) not in self._table:
                    setting = phrase.op in ("call", "named", "complement")
                    phrase.refuse(
                        "type the given `setting standard` to use this" if setting else "this cannot stand here"
                    )
                term = self._table[word_of(phrase)](self, phrase)
        except TooLarge as error:
            phrase.refuse(f"{error}; type something smaller")
        except Rejected as error:
            phrase.refuse(f"{error}; type arguments of those types")
        self.chances += self.space.outcome in term.free
        return term if self.final else self.cast(term, term.type)

    def general(self, phrase: Phrase) -> Term:
        """What a phrase means where the scope has no say in it. Its parts go to the scope again."""
        return self._table[word_of(phrase)](self, phrase)

    def cast(self, term: Term, type_: Type) -> Term:
        """The term at a type with which its own has been unified."""
        type_ = self.types.resolved(type_)
        return term if term.type == type_ else var("#cast", arrow(term.type, type_))(term)

    def fit(self, phrase: Phrase, term: Term, wanted: Type) -> Term:
        if term.type == wanted:
            return term
        wanted = self.types.resolved(wanted)
        if term is ZERO and wanted == VECTOR:
            return fn(var("#j", VECTOR.parts[0]), 0)
        if term is ZERO and is_unknown(wanted):
            self.types.prefer_number(wanted)
            return self.cast(term, wanted)
        if self.types.unify(term.type, wanted):
            return self.cast(term, wanted)
        if (converted := self.scope.convert(self, phrase, term, wanted)) is not None:
            return converted
        if wanted.name == "->" and (table := weight_of(term)) is not None and self.types.unify(table.type, wanted):
            return self.cast(table, wanted)
        return phrase.refuse(misfit(self.symbol(phrase), self.types.resolved(term.type), wanted))

    def expect(self, phrase: Phrase, wanted: Type) -> Term:
        return self.fit(phrase, self.term(phrase), wanted)

    def condition(self, phrase: Phrase) -> Term:
        term, symbol = self.term(phrase), self.symbol(phrase)
        if symbol is not None and symbol.kind in ("plain", "random") and not self.scope.explicit:
            phrase.refuse(f"this is not a relation; type one of < <= = >= > != or the given `event {symbol.name}`")
        return self.fit(phrase, term, BOOL)

    def number(self, phrase: Phrase) -> Term:
        return self.fit(phrase, self.term(phrase), REAL)

    def operand(self, phrase: Phrase) -> Term:
        return self.as_operand(phrase, self.term(phrase))

    def as_operand(self, phrase: Phrase, term: Term) -> Term:
        """What goes into arithmetic: a number, a vector or a law. A name that is not declared otherwise is a number."""
        symbol = self.symbol(phrase)
        undeclared = symbol is not None and symbol.kind in ("plain", "random") and not self.scope.explicit
        linear = term.type == VECTOR or points_of(term.type) is not None
        return term if linear and not undeclared else self.fit(phrase, term, REAL)

    def vector(self, phrase: Phrase) -> Term:
        return self.fit(phrase, self.operand(phrase), VECTOR)

    def argument(self, phrase: Phrase, wanted: Type) -> Term:
        """What goes into a function. That does not make a name a number."""
        self.point = phrase
        return self.expect(phrase, wanted)

    def alike(self, phrases: Sequence[Phrase], terms: Sequence[Term]) -> list[Term]:
        """Two terms at one type."""
        first, second = (self.types.resolved(term.type) for term in terms)
        if VECTOR in (first, second):
            common = VECTOR
        elif terms[0] is ZERO or terms[1] is ZERO:
            common = first if is_unknown(first) else second if is_unknown(second) else REAL
        else:
            unsure = BOOL in (first, second) and (is_unknown(first) or is_unknown(second))
            common = REAL if REAL in (first, second) or (unsure and not self.scope.explicit) else first
        fitted = [self.fit(phrase, term, common) for phrase, term in zip(phrases, terms, strict=True)]
        return [self.cast(term, common) for term in fitted]

    def instance(self, head: str | Definition) -> list[Type]:
        """The types that an operator or a definition takes, with new unknowns for its type variables."""
        takes = SIGNATURES[head][0] if isinstance(head, str) else [p.type for p in head.parameters]
        unknowns = {name: self.types.unknown() for name in sorted({n for type_ in takes for n in type_.variables})}
        return [type_.substitute(unknowns) for type_ in takes]

    def use(self, head: str | Definition, *args: Term) -> Term:
        """An operator, a word of the kernel's vocabulary or a definition, at arguments whose types must agree."""
        head = WORDS.get(head, head) if isinstance(head, str) else head
        if not self.final:
            takes = self.instance(head)
            if all(self.types.unify(arg.type, type_) for arg, type_ in zip(args, takes, strict=True)):
                args = tuple(map(self.cast, args, takes))
        return make(head, *args) if isinstance(head, str) else head(*args)

    # Names.

    def binding_of(self, name: str) -> Symbol | None:
        return next((symbol for symbol in reversed(self.bound) if symbol.name == name), None)

    def symbol(self, phrase: Phrase) -> Symbol | None:
        """That of a name, or of a member of a family, that has been lowered."""
        head = head_of(phrase)
        return self.binding_of(head.value) or self.survey.free.get(head.value) if head.op in NAMES else None

    def whole(self, phrase: Phrase) -> Term:
        """An index or a limit. A variable that is one, alone or in sums and differences, is an integer."""
        with self.inside(self.within and "index"):
            term, todo = self.number(phrase), [phrase]
        for part in todo:
            if part.op in ("+", "-", "neg"):
                todo += part.parts
            elif (symbol := self.symbol(part)) is not None and symbol.kind not in ("element", "table"):
                symbol.counts = True
        return term

    def is_integer(self, term: Term) -> bool:
        labels = {symbol.label for symbol in (*self.survey.free.values(), *self.bound) if symbol.integer}
        parts = [symbol.part for symbol in self.bound if symbol.integer]

        def known(part: Term) -> bool:
            head = part
            while head.op == "@":
                head = head.args[0]
            return (head.op == "var" and head.data in labels) or part in parts or self.scope.is_integer(part)

        return evidence.is_integer(term, known)

    def is_measurable(self, function: Term) -> bool:
        """Whether the kernel's rule shows it, from what the kinds of the names say."""
        symbols = (symbol for symbol in (*self.survey.free.values(), *self.bound) if symbol.kind in MEASURABLE)
        return evidence.is_measurable(function, {s.label: (s.indices or 0) * (s.kind in FUNCTIONS) for s in symbols})

    # Spaces, and what is taken to be finite.

    @property
    def finite(self) -> bool:
        return self.survey.finite

    def only_finite(self, phrase: Phrase) -> None:
        """The phrase has a meaning only on finite spaces."""
        if not self.finite and (self.final or self.scope.spaces):
            phrase.refuse("this can be said only of finite spaces; type the given `finite`")
        self.survey.finite = True

    def finite_value(self, value: Term, *needs: Term) -> Term:
        """The value, which is taken to be finite, as these formulas say."""
        self.finiteness[value] = conjunction(needs)
        self.need(*needs)
        return value

    def need(self, *formulas: Term) -> None:
        """Make these givens of the claim, under the binders and guards of this place."""
        self.needs += [formula for formula in formulas if self.final and formula is not TRUE]

    @contextmanager
    def wrapping(self, wrap: Callable[[Term], Term]) -> Iterator[None]:
        """What is needed inside is needed outside as `wrap` makes it."""
        outer, self.needs = self.needs, []
        yield
        inner, self.needs = self.needs, outer
        self.need(*map(wrap, dict.fromkeys(inner)))

    def if_defined(self, term: Term, need: Term) -> Term:
        """A given says that its parts have values. One that is added must not say so of a part of the conclusion."""
        if not self.in_conclusion or evidence.has_value(term):
            return need
        return reduce(lambda rest, first: implies(first, rest), reversed(conditions(term, False, as_written)), need)

    @contextmanager
    def guarded(self, guard: Term) -> Iterator[None]:
        """What is needed inside, of a bound variable, is needed only at the values that meet the guard."""

        def wrap(need: Term) -> Term:
            varies = any(x.data.startswith("#") and x is not self.space.outcome for x in need.free)
            return self.if_defined(guard, implies(guard, need)) if varies and guard is not TRUE else need

        with self.wrapping(wrap):
            yield

    @contextmanager
    def inside(self, what: str) -> Iterator[None]:
        outer, self.within = self.within, "mean" if self.within == "mean" else what
        yield
        self.within = outer

    @contextmanager
    def averaging(self, phrase: Phrase, what: str = "entropy") -> Iterator[Space]:
        """Inside, random things are taken as functions on the space that the phrase is about."""
        marked, outer = phrase.op == "call" and phrase.value.endswith("~"), self.space
        if marked and len(self.scope.spaces) < 2:
            phrase.refuse("a `~` marks the second of two settings, and there is none; leave it out")
        self.space = self.scope.spaces[1] if marked else self.survey.space
        self.survey.spatial = True
        with self.inside(what), self.wrapping(self.space.closed):
            yield self.space
        self.space = outer
