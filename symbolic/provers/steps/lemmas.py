"""A theorem as something to apply: its variables become unknowns, and its premises become goals."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from copy import copy
from functools import lru_cache
from types import MappingProxyType
from typing import NamedTuple, Self

from symbolic.kernel import laws, logic
from symbolic.kernel.terms import Operand, Term, as_term, conjuncts, retype, type_variables, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import Type
from symbolic.provers.steps.abbreviations import written_out

UNKNOWN = "?"
"""It starts the name of an unknown term, and ends that of an unknown type."""


class Shape(NamedTuple):
    types: tuple[str, ...]
    """The type variables that may be replaced. There are none if the theorem has hypotheses or free variables."""
    unknowns: tuple[Term, ...]
    premises: tuple[Term, ...]
    parts: tuple[Term, ...]
    """The conjuncts of the conclusion."""


@lru_cache(maxsize=2**12)
def _shape(formula: Term, closed: bool) -> Shape:
    types = sorted(type_variables([formula])) if closed else []
    formula = retype(formula, {name: Type(name + UNKNOWN) for name in types}) if types else formula
    unknowns: list[Term] = []
    premises = []
    while formula.op in ("forall", "=>"):
        if formula.op == "forall":
            unknowns.append(var(f"{UNKNOWN}{len(unknowns)}", formula.args[0].type.parts[0]))
            formula = formula.args[0](unknowns[-1])
        else:
            premises.append(formula.args[0])
            formula = formula.args[1]
    return Shape(tuple(types), tuple(unknowns), tuple(premises), tuple(conjuncts(formula)))


class Lemma:
    """Call it to fix some of its variables by name, as in `lemma_2(X="W", Y="Z[i]")`. Matching finds the others."""

    texts: Mapping[str, str] = MappingProxyType({})
    """The values that were given as text. The step that uses the lemma reads them."""
    backwards = False

    def __init__(self, theorem: Theorem, names: Sequence[str] = (), label: str = "") -> None:
        self._theorem, self.names, self.label = theorem, tuple(names), label
        self.values: Mapping[str, Term] = {}

    @property
    def theorem(self) -> Theorem:
        return self._theorem

    @property
    def shape(self) -> Shape:
        theorem = self.theorem
        return _shape(theorem.conclusion, not theorem.hypotheses and not theorem.conclusion.free)

    def __call__(self, **values: Operand | str) -> Self:
        for name in values.keys() - set(self.names):
            raise TypeError(f"{self} has no variable {name}; its variables are {', '.join(self.names) or 'none'}")
        result = copy(self)
        terms = {name: written_out(as_term(value)) for name, value in values.items() if not isinstance(value, str)}
        result.values = {**self.values, **terms}
        result.texts = {name: text for name, text in {**self.texts, **values}.items() if isinstance(text, str)}
        return result

    @property
    def reversed(self) -> Self:
        """The same equation, to rewrite from right to left."""
        result = copy(self)
        result.backwards = not self.backwards
        return result

    def become(self, theorem: Theorem, names: Sequence[str]) -> None:
        self._theorem, self.names = theorem, tuple(names)

    def __repr__(self) -> str:
        return self.label or repr(self.theorem.conclusion)


def law(name: str) -> Lemma:
    """One of the kernel's laws, with the names that its table gives the variables."""
    return Lemma(logic.law(name), laws.LAWS[name].partition(":")[0].split(), f"the law {name}")
