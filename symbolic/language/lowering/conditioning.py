"""Random things in lists, and what a mean or an information is taken given."""

from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import NamedTuple

from symbolic.kernel.terms import TRUE, Term, conjunction, make
from symbolic.kernel.types import BOOL
from symbolic.language.functions import indicator
from symbolic.language.lowering.binders import tuple_of
from symbolic.language.lowering.core import NAMES, Lowering, head_of
from symbolic.language.lowering.inference import points_of
from symbolic.language.lowering.names import from_outside, symbol_of, together
from symbolic.language.lowering.scopes import Space
from symbolic.language.syntax.phrases import Phrase


def flat(phrases: Sequence[Phrase]) -> list[Phrase]:
    return [leaf for phrase in phrases for leaf in (flat(phrase.parts) if phrase.op == "tuple" else [phrase])]


def presume_random(lower: Lowering, phrases: Sequence[Phrase]) -> None:
    """A name without a declaration is random where nothing else could stand."""
    for head in map(head_of, flat(phrases)):
        if head.op in NAMES and from_outside(lower, head) is None and lower.scope.word(lower, head) is None:
            symbol_of(lower, head, random=True)


@contextmanager
def something_random(lower: Lowering, phrase: Phrase, advice: str = "", averaged: bool = False) -> Iterator[None]:
    """In a setting, what is `averaged` may be a constant, since it has no name that could be meant as random."""
    before = lower.chances
    yield
    if lower.chances == before and not lower.scope.explicit:
        symbols = (lower.symbol(part) for part in phrase.walk())
        name, *others = [*(s.name for s in symbols if s is not None and s.kind == "plain" and not s.bound), "X"]
        if averaged and lower.survey.text.setting and not others:
            return
        declare = "a random thing such as `W`" if lower.scope.spaces else f"a given such as `random {name}`"
        phrase.refuse(f"nothing here is random; type {declare}{advice}")


def thing(lower: Lowering, phrases: Sequence[Phrase], advice: str = "") -> Term:
    """A list of random things, as one."""
    if lower.scope.explicit:
        return lower.term(tuple_of(phrases))
    terms = []
    for phrase in phrases:
        with something_random(lower, phrase, advice):
            terms.append(lower.term(phrase))
            if points_of(terms[-1].type):
                phrase.refuse("this is a law; type a random variable, with a given such as `X ~ P`")
    return together(terms)


def unordered(lower: Lowering, phrases: Sequence[Phrase], advice: str = "") -> Term:
    """The same, where brackets make no difference."""
    return thing(lower, phrases if lower.scope.explicit else flat(phrases), advice)


def function_of(lower: Lowering, space: Space, term: Term) -> Term:
    """A random thing as a function of the outcome, which is taken to be measurable."""
    function = space.function(term)
    if lower.final and space.weight is None and not lower.is_measurable(function):
        lower.need(make("measurable", function))
    return function


def is_condition(lower: Lowering, phrase: Phrase, term: Term) -> bool:
    """A random bit is not one, though it has the same type."""
    if term.type != BOOL or phrase.op not in (*NAMES, "index", "apply"):
        return term.type == BOOL and not (phrase.op == "call" and phrase.value in ("fst", "snd"))
    symbol, head = lower.symbol(phrase), head_of(phrase)
    if symbol is not None:
        return symbol.kind == "event"
    return head.op in NAMES and head.value in lower.scope.events


class Conditioning(NamedTuple):
    """What follows `|` is an event or is `averaged` over. What follows `@` is `fixed`."""

    event: Term = TRUE
    averaged: Sequence[Term] = ()
    fixed: Sequence[Term] = ()

    @property
    def things(self) -> list[Term]:
        return [*self.averaged, *self.fixed]

    def law(self, lower: Lowering, space: Space) -> Term:
        """The law of the outcome, given the event and all the things."""
        law = (space.given(together(self.things)) if self.things else space).law
        if self.event is TRUE:
            return law
        if lower.final and space.weight is None and not lower.is_measurable(space.function(self.event)):
            lower.need(make("integrable", space.function(indicator(self.event))))
        return lower.use("conditioned", law, space.function(self.event))


def conditioning(lower: Lowering, call: Phrase, lists: Sequence[list[Phrase]], marks: Sequence[str]) -> Conditioning:
    """From the lists that follow `|` and `@`, inside `lower.averaging`."""
    events, things = list[Term](), {"|": list[Term](), "@": list[Term]()}
    for mark, phrases in zip(marks, lists, strict=True):
        for phrase in phrases if lower.scope.explicit else flat(phrases):
            term = thing(lower, [phrase])
            (events if mark == "|" and is_condition(lower, phrase, term) else things[mark]).append(term)
    if things["|"] or things["@"]:
        lower.only_finite(call)
    return Conditioning(conjunction(events), things["|"], things["@"])


CONDITIONED = ((), ("|",), ("@",), ("|", "@"))
"""The marks that may follow the arguments of a word that can be conditioned."""
