"""Which quantities a table holds: the catalogue's, the tail's and the user's own."""

import re
from collections.abc import Sequence
from dataclasses import replace
from difflib import get_close_matches

from flint import fmpq

from symbolic.language.syntax.source import Unreadable
from symbolic.learning import results
from symbolic.learning.catalogue import entries as catalogue
from symbolic.learning.catalogue import tails
from symbolic.learning.catalogue.later import entries as later
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.catalogue.user_functions import from_function
from symbolic.learning.formulas import formula
from symbolic.learning.problems.problem import Problem
from symbolic.system.fields import refuse, shown

_NAME = re.compile(r"[^\W_][\w./=-]{0,79}")


def listing(delta: fmpq) -> list[Quantity]:
    """Every entry, with each family once."""
    families = (replace(family, name=f"{name}/m=M") for name, family in catalogue.FAMILIES.items())
    return [*catalogue.FIXED, *families, *later.ENTRIES, *tails.entries(delta)]


class Selection:
    """Raises `ValueError` for an unknown name or a definition that cannot be read."""

    def __init__(
        self, problem: Problem, only: Sequence[str] | None, define: Sequence[results.Quantity], delta: fmpq
    ) -> None:
        self.problem, self.delta = problem, delta
        self.tails = {entry.name: entry for entry in tails.entries(delta)}
        self.defined: dict[str, Quantity] = {}
        for entry in define:
            self.defined[entry.name] = self._definition(entry)
        named = [entry for name in only or () for entry in self._named(name)]
        default = [*catalogue.entries(problem), *self.tails.values()] if only is None else []
        self.shown = {entry.name: entry for entry in (*default, *named, *self.defined.values())}
        self.asked = {entry.name for entry in named} | set(self.defined)

    def __contains__(self, name: object) -> bool:
        return name in self.defined or name in self.tails or catalogue.find(str(name)) is not None

    def lookup(self, name: str) -> Quantity:
        found = self.defined.get(name) or self.tails.get(name) or catalogue.find(name, self.problem.n)
        if found is None and (found := catalogue.find(name)):
            return replace(found, skip=lambda problem: f"the subset size is above n = {problem.n}")
        if found is None:
            refuse("", f"unknown quantity {shown(name)}; {self._nearest(name)}")
        return found

    def kind(self, entry: Quantity) -> str:
        if entry.name in self.defined or entry.name in self.tails:
            return "defined" if entry.name in self.defined else "tail"
        return "not a bound" if entry.bounds is None and "a bound" in entry.conditions else "catalogue"

    def _named(self, name: str) -> list[Quantity]:
        """A family's name stands for its members."""
        family = name.removesuffix("/m=M")
        if family in catalogue.FAMILIES:
            return [entry for entry in catalogue.entries(self.problem) if entry.name.startswith(f"{family}/m=")]
        return [self.lookup(name)]

    def _nearest(self, name: str) -> str:
        known = [*(entry.name.replace("=M", "=1") for entry in listing(self.delta)), *self.defined]
        word = name.lower()[:100]
        near = [other for other in known if f"/{word}/" in f"/{other}/"] or get_close_matches(word, known)
        return f"did you mean {' or '.join(near[:3])}?" if near else "`boundcert bounds --list` has the names"

    def _definition(self, entry: results.Quantity) -> Quantity:
        name, place = entry.name, f"the definition of {shown(entry.name)}"
        if not isinstance(name, str) or not _NAME.fullmatch(name):
            refuse(place, "a name starts with a letter or a digit, and has up to 80 of these and _ . / = -")
        if name in self or name.partition("/m=")[0] in catalogue.FAMILIES:
            owner = "an earlier definition" if name in self.defined else "the catalogue"
            refuse(place, f"{owner} has this name; choose another")
        if entry.bounds not in (None, *results.TRUTHS):
            refuse(place, f"it cannot bound {shown(entry.bounds)}; use {', '.join(results.TRUTHS)}")
        if not isinstance(entry.formula, str) and not callable(entry.formula):
            refuse(place, f"expected a formula or a function, and found {shown(entry.formula)}")
        made = Quantity(name, None, entry.description, entry.source, entry.bounds)
        if isinstance(entry.formula, str):
            made = replace(made, formula=entry.formula)
        else:
            made = from_function(made, entry.formula, self.problem)
        if made.formula is not None:
            try:
                formula(made.formula, self, place)
            except Unreadable as error:
                refuse("", str(error))
        return made
