"""Text about learning problems, read in the setting's scope with the catalogue's names."""

from __future__ import annotations

import re
from collections.abc import Callable, Container, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cache
from typing import TYPE_CHECKING, NoReturn

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.notation import outcome
from symbolic.kernel.terms import Term, var
from symbolic.kernel.terms import replace as replaced
from symbolic.language.lowering.claims import Reading
from symbolic.language.lowering.setting import ANY_LOSS, Quantities
from symbolic.language.lowering.setting_advice import nearest
from symbolic.language.printed import claim_printer
from symbolic.language.probability import STANDARD, SUPERSAMPLE, loss_in, own_variables, uses_supersample, width
from symbolic.language.reading import read_claim, read_term
from symbolic.language.statements import is_statement
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.learning.catalogue.quantity import Quantity

Lookup = Callable[[str], "Quantity | None"]
_SUPERSAMPLE, _STANDARD = "setting supersample", "setting standard"


def named(name: str) -> Term:
    """The variable that stands for a named quantity."""
    return var(f"[{name}]")


def name_of(term: Term) -> str | None:
    return term.data[1:-1] if term.op == "var" and term.data.startswith("[") else None


@cache
def _listed() -> dict[str, Quantity]:
    """Every entry, with each family at size 1. A claim about numbers never loads them."""
    from symbolic.learning.catalogue.selection import listing
    from symbolic.learning.results import DEFAULT_DELTA

    return {entry.name.replace("=M", "=1"): entry for entry in listing(fmpq(DEFAULT_DELTA))}


def lookup(name: str) -> Quantity | None:
    """The catalogue's entry, or the tail's at the default delta."""
    from symbolic.learning.catalogue.entries import find

    return find(name) or _listed().get(name)


@dataclass
class _Named(Quantities):
    """Each quantity is a variable."""

    known: Container[str] | None = None
    """With None, any name is one."""

    def has(self, name: str) -> bool:
        return self.known is None or name in self.known

    def nearest(self, word: str) -> str | None:
        size = found[0] if (found := re.search(r"/m=[1-9][0-9]*$", word)) else "/m=1"
        own = self.known if isinstance(self.known, Iterable) else ()
        names = sorted(filter(self.has, {*own, *(name.replace("/m=1", size) for name in _listed())}))
        return f"{word}/m=1" if f"{word}/m=1" in names else nearest(word, names)

    def unknown(self, name: Phrase) -> NoReturn:
        meant = self.nearest(name.value)
        instead = f"the nearest is `[{meant}]`" if meant else "type one that `bounds` lists, or `( )` to group"
        name.refuse(f"no quantity has this name; {instead}")

    def quantity(self, name: Phrase, supersample: bool, unit: bool) -> tuple[Term, Sequence[Term]]:
        return (named(name.value), ()) if self.has(name.value) else self.unknown(name)


@dataclass
class Written(_Named):
    """Each quantity is written out. One that needs the supersample has that weight, also in the standard setting."""

    find: Lookup = lookup
    applies: bool = False
    """Whether `find` gives only entries that apply, so that their conditions need not be given."""
    done: dict[tuple[str, bool, bool], tuple[Term, Sequence[Term]]] = field(default_factory=dict)

    def quantity(self, name: Phrase, supersample: bool, unit: bool) -> tuple[Term, Sequence[Term]]:
        if (entry := self.find(name.value) if self.has(name.value) else None) is None:
            self.unknown(name)
        key = self._formula(name, entry, unit), supersample, unit
        if key not in self.done:
            inner = replace(self, width=width, given=(), closed=True, one_number=True)
            found = number(key[0], inner, unit, supersample)
            self.done[key] = found.term, beyond_the_setting(found)
        term, given = self.done[key]
        return term, (*given, *([] if self.applies else _conditions(entry, supersample)))

    def _formula(self, name: Phrase, entry: Quantity, unit: bool) -> str:
        from symbolic.learning.catalogue.later import entries as later

        text = later.ON_UNIT_RANGE.get(entry.name, entry.formula) if unit else entry.formula
        if not (unit or self.applies) and (entry.name in later.ON_UNIT_RANGE or _conditions(entry, True)):
            name.refuse("the kernel has a formula for this only where the loss is in [0, 1]; type the formula")
        if text is None:
            reason = later.BEYOND_FORMULAS.get(entry.name, "has no formula in the syntax of claims")
            name.refuse(f"the kernel could not check a claim about this, since it {reason}")
        return text


def _conditions(entry: Quantity, supersample: bool) -> list[Term]:
    from symbolic.learning.catalogue.later.entries import INTERPOLATING, INTERPOLATING_GIVEN

    return (
        [(SUPERSAMPLE if supersample else STANDARD).no_error]
        if entry.name in (INTERPOLATING, INTERPOLATING_GIVEN)
        else []
    )


CATALOGUE = Written()
"""The scope in which `prove` reads a claim. Only a setting uses it."""


def _settings(unit: bool) -> list[list[str]]:
    return [[setting + ANY_LOSS * (not unit)] for setting in (_SUPERSAMPLE, _STANDARD)]


def number(text: str, scope: Quantities, unit: bool, supersample: bool = False) -> Reading:
    """On the standard weight, unless the supersample is named or asked for."""
    wide, narrow = _settings(unit)
    found = read_term(text, wide, scope=scope)
    return found if supersample or uses_supersample(found.term) else read_term(text, narrow, scope=scope)


def beyond_the_setting(reading: Reading) -> list[Term]:
    """The givens of its positions, and those that keep its parts finite."""
    own = {*own_variables(reading.variables)[1], loss_in(0, 1)}
    return [given for given in reading.given if given not in own]


def claim_of(
    text: str,
    scope: Quantities | None = None,
    unit: bool = True,
    given: Sequence[str] = (),
    integers: Sequence[str] = (),
) -> Claim:
    """The claim of a search: it is about learning problems. Without givens, it has no variables of its own."""
    if scope is None and is_statement(text):
        return read_claim(text, given, integers)
    scope, (wide, narrow) = scope or replace(CATALOGUE, closed=not (given or integers)), _settings(unit)
    if any(re.match(r"\s*setting\s", each) for each in given):
        return read_claim(text, given, integers, scope=scope)
    claim = read_claim(text, [*given, *wide], integers, scope=scope)
    if any(map(uses_supersample, claim.formulas)):
        return claim
    return read_claim(text, [*given, *narrow], integers, scope=scope)


def _evaluated(text: str, scope: _Named, label: str) -> Term:
    return read_term(text, [_SUPERSAMPLE + ANY_LOSS], scope=scope, label=label).term


def formula(text: str, names: Container[str] | None = None, label: str = "the expression") -> Term:
    """One number for the engines: it is on the supersample's weight, and `L` and each of `names` is a variable."""
    return _evaluated(text, _Named(width=width, closed=True, one_number=True, known=names), label)


def relation(text: str, names: Container[str] | None = None, label: str = "the claim") -> Term:
    """A condition, otherwise as `formula`. The outcome is free in it if it is random."""
    return _evaluated(text, _Named(width=width, closed=True, known=names), label)


def printed(term: Term) -> str:
    """The kernel's text for a part of a `formula` or a `relation`."""
    term = replaced(term, {SUPERSAMPLE.outcome: outcome(SUPERSAMPLE.weight)})
    variables, given = own_variables([term])
    return claim_printer(Claim(SUPERSAMPLE.no_error, variables, given, defined=True), term).text(term)
