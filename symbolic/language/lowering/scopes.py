"""What a text may use without declaring it: a probability space, names and definitions."""

from __future__ import annotations

from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, NamedTuple

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.notation import whole_space
from symbolic.kernel.terms import (
    Definition,
    Term,
    chain,
    conjunction,
    conjuncts,
    eq,
    fn,
    forall,
    fresh,
    implies,
    make,
    opened,
    var,
)
from symbolic.kernel.types import Type
from symbolic.language.functions import indicator
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.language.lowering.core import Lowering


def weighted(weight: Term) -> Term:
    """The law that a table of weights stands for."""
    f = fresh("#f", weight.type, [weight])
    return fn(f, DEFINITIONS["E"](weight, f))


def weight_of(law: Term) -> Term | None:
    """The table of a law that is `weighted`."""
    if law.op != "fn":
        return None
    f, mean = opened(law, "#f")
    found = mean.op == "def" and mean.data == DEFINITIONS["E"] and mean.args[1] is f and f not in mean.args[0].free
    return mean.args[0] if found else None


@dataclass(frozen=True)
class Space:
    """A probability space. A term is random if the `outcome` is free in it."""

    outcome: Term
    weight: Term | None = None
    """Without one, the space is the type of the outcome with its own `mean`."""
    names: Mapping[str, Term] = field(default_factory=dict)
    """Random things that are known by name, and mean something else in another space."""

    @classmethod
    def on(cls, type_: Type, weight: Term | None = None) -> Space:
        return cls(var("#o", type_), weight)

    @property
    def law(self) -> Term:
        return whole_space(self.outcome.type) if self.weight is None else weighted(self.weight)

    def function(self, thing: Term) -> Term:
        return fn(self.outcome, thing)

    def given(self, thing: Term, value: Term | None = None) -> Space:
        """A finite space, given that the random thing has this value, or else the one that it has at the outcome."""
        assert self.weight is not None
        weight = DEFINITIONS["given"](self.weight, self.function(thing), thing if value is None else value)
        return Space(self.outcome, weight, self.names)

    def surely(self, condition: Term) -> Term:
        return eq(self.law(self.function(indicator(condition))), 1)

    def guarded(self, formula: Term) -> tuple[Term, Term] | None:
        """Of an implication, the part of its guard that is not random, if there is one, and what that implies."""
        if formula.op != "=>":
            return None
        guard, body = formula.args
        if self.outcome not in guard.free:
            return guard, body
        fixed = [part for part in conjuncts(guard) if self.outcome not in part.free]
        rest = conjunction(part for part in conjuncts(guard) if part not in fixed)
        return (conjunction(fixed), implies(rest, body)) if fixed else None

    def closed(self, formula: Term) -> Term:
        """A random formula holds almost surely. That is said inside any leading `forall`, guard and `and`."""
        op, args = formula.op, formula.args
        if self.outcome not in formula.free:
            return formula
        if op == "forall":
            x, body = opened(args[0], "#x")
            return forall(x, self.closed(body))
        if (guarded := self.guarded(formula)) is not None:
            return implies(guarded[0], self.closed(guarded[1]))
        if op == "and" and not chain(formula):
            return make("and", *map(self.closed, args))
        return self.surely(formula)


class Defined(NamedTuple):
    """A definition, and the arguments that come before those that a text writes."""

    definition: Definition
    leading: tuple[Term, ...] = ()


@dataclass
class Scope:
    """Fill in the fields for names with fixed meanings. Override the methods for notation of its own."""

    names: Mapping[str, Term] = field(default_factory=dict)
    """What each stands for: a random thing has an outcome free, a law is its mean, and a family is a function."""
    definitions: Mapping[str, Defined] = field(default_factory=dict)
    spaces: Sequence[Space] = ()
    """`E` means the first, and `E~` the second. Without any, the text gets a space of its own."""
    variables: Sequence[Term] = ()
    """These are variables of the claim even if it does not use them."""
    integers: Collection[Term] = ()
    events: Collection[str] = ()
    """The names that are conditions after `|`. Any other truth value there is a random variable."""
    given: Sequence[Term] = ()
    finite: bool = False
    """Whether every space is finite. A space with a weight says so too."""
    explicit: bool = False
    """Nothing is implied: no given is added, no variable is made an integer, and every name must be known."""

    def lower(self, lower: Lowering, phrase: Phrase) -> Term | None:
        """The term for a phrase that the scope reads in its own way. It is asked first, about every phrase."""
        return None

    def word(self, lower: Lowering, phrase: Phrase) -> str | None:
        """The name, if `lower` gives it a meaning here."""
        return None

    def convert(self, lower: Lowering, phrase: Phrase, term: Term, wanted: Type) -> Term | None:
        """The term at the type that its place wants, if its own type is another."""
        return None

    def is_integer(self, term: Term) -> bool:
        return term in self.integers

    def hypotheses(self, formulas: Sequence[Term]) -> tuple[Sequence[Term], Sequence[Term]]:
        """The variables and the givens that come first in a claim with these formulas. The last is its conclusion."""
        return self.variables, self.given
