"""Terms as linear forms in joint entropies. A set of random variables is a bit mask."""

import re
from collections.abc import Iterable, Sequence
from typing import TypeAlias

from flint import fmpq

from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.terms import ONE, Term, random_variables, subterms
from symbolic.numerics.polynomials import Algebra, monomials

Form: TypeAlias = dict["int | Term", fmpq]
"""The coefficient of each joint entropy, by its mask, and of each other monomial, such as `1` or `log(n)`."""


def natural(name: str) -> list[tuple[int, str]]:
    """A sort key that puts Z2 before Z10."""
    return [(len(part) if part.isdigit() else 0, part) for part in re.split(r"(\d+)", name)]


def is_homogeneous(form: Form) -> bool:
    return all(isinstance(key, int) for key in form)


def sets_of(forms: Iterable[Form]) -> list[int]:
    return sorted({key for form in forms for key in form if isinstance(key, int)})


def blocks_of(sets: Sequence[int]) -> list[int]:
    """Variables that always occur together count as one."""
    blocks: dict[tuple[int, ...], int] = {}
    for i in range(max(sets, default=0).bit_length()):
        places = tuple(s >> i & 1 for s in sets)
        if any(places):
            blocks[places] = blocks.get(places, 0) | 1 << i
    return list(blocks.values())


def unions(blocks: Sequence[int]) -> list[int]:
    found = [0]
    for block in blocks:
        found += [s | block for s in found]
    return found


class Space:
    """Gives each random variable a bit."""

    def __init__(self, names: Sequence[str]) -> None:
        self.names = list(names)
        self._algebra = Algebra()
        self._forms: dict[Term, Form] = {}

    @staticmethod
    def of(formulas: Iterable[Term]) -> "Space":
        return Space(sorted(random_variables(formulas), key=natural))

    def mask(self, names: Iterable[str]) -> int:
        return sum(1 << self.names.index(name) for name in set(names))

    def members(self, mask: int) -> list[str]:
        return [name for i, name in enumerate(self.names) if mask >> i & 1]

    def sets(self, formulas: Iterable[Term]) -> list[int]:
        """The sets whose entropies are in expanded formulas."""
        return sorted({self.mask(term.data[0]) for term in subterms(formulas) if term.op == "entropy"})

    def form(self, term: Term) -> Form:
        if term not in self._forms:
            self._forms[term] = self._read(term)
        return self._forms[term]

    def denominator(self, term: Term) -> Term:
        """A positive constant that the term is divided by, such as `log(2)` for an entropy in bits. Else 1."""
        bottom = self._algebra.term(self._algebra.of(term).bottom)
        return bottom if not random_variables([bottom]) and Enclosure().of(bottom).positive else ONE

    def _read(self, term: Term) -> Form:
        ratio = self._algebra.of(term)
        if not ratio.bottom.is_one():
            return {term: fmpq(1)}
        parts = ((self._algebra.monomial(monomial), c) for monomial, c in monomials(ratio.top).items())
        return {self.mask(part.data[0]) if part.op == "entropy" else part: c for part, c in parts}
