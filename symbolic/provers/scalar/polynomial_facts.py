"""The facts of a context as polynomials in one ring, for searches that multiply them together."""

from collections.abc import Iterator, Sequence
from copy import copy
from itertools import combinations_with_replacement, islice
from math import prod
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.normal_form import together
from symbolic.kernel.terms import ONE, Term, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Poly, times
from symbolic.provers.context import Context, at_least_zero, gap
from symbolic.provers.scalar import radicals
from symbolic.provers.scalar.signs import factored
from symbolic.provers.scalar.simplify import simplified
from symbolic.system.budget import Stuck

MAX_WORDS = 200


class Known(NamedTuple):
    """Intervals show `0 op term`, and the term is this polynomial."""

    op: str
    term: Term
    poly: Poly

    def times(self, other: "Known") -> "Known":
        ops = {self.op, other.op}
        op = "=" if "=" in ops else "<" if ops == {"<"} else "<="
        return Known(op, times([self.term, other.term]), self.poly * other.poly)


def _atom_facts(context: Context, atom: Term) -> Iterator[Theorem]:
    if atom.op != "var":
        lo, hi = enclosure = context.enclosure.of(atom)
        # A root has an exact equation. Close bounds beside it would make a program in floats nearly degenerate.
        grid = 2**8 if radicals.root_of(atom) else 2**20
        if radicals.root_of(atom) and enclosure.nonnegative:
            yield context.sign(at_least_zero(atom, enclosure.positive))
        for (infinite, value, side), below in ((lo, True), (hi, False)):
            if not infinite:
                rounded = value if value.q < 2**20 else fmpq((value * grid).floor() + (not below), grid)
                sides = (num(rounded), atom) if below else (atom, num(rounded))
                yield context.sign(make("<" if side else "<=", *sides))
    if relation := radicals.relation(context, atom):
        yield relation


def knowing(context: Context, fact: Theorem) -> Context:
    """The context with the fact, which is simplified and rid of its positive factors."""
    if fact.conclusion.op not in ("<", "<="):
        return context.add(fact)
    term = gap(fact.conclusion)
    context, equation = simplified(context, term)
    parts = factored(context, equation.conclusion.args[0])
    form, rest = term - gap(equation.conclusion), equation.conclusion.args[0]
    if not parts.weak:
        form, rest = form / parts.known, parts.direction * times(parts.unknown)
    rest = context.algebra.tidy(rest)
    return context.add(
        context.sign(at_least_zero(rest, fact.conclusion.op == "<"), form, [fact, equation, *parts.facts])
    )


def is_algebraic(atoms: Sequence[Term]) -> bool:
    """Does each atom that is neither a variable nor a root have its variables to itself?"""
    others = [atom for atom in atoms if atom.op != "var" and not radicals.root_of(atom)]
    return not any(a is not b and a.free & b.free for a in others for b in atoms)


class System:
    """The facts with their denominators cleared, and what is known about each atom in them.

    Atoms without variables, such as `sqrt(2)`, do not count towards a degree unless there are no others.
    """

    def __init__(self, context: Context, chosen: Sequence[Theorem] = ()) -> None:
        algebra = context.algebra
        facts = [fact for fact in chosen or context.numeric if is_comparison(fact.conclusion)]
        seen: set[Term] = set()
        while new := [
            a for f in facts for a in algebra.atoms(algebra.of(gap(f.conclusion)).top).values() if a not in seen
        ]:
            seen.update(new)
            facts += [fact for atom in dict.fromkeys(new) for fact in _atom_facts(context, atom)]
        found: dict[str, Known] = {}
        self.support = list(facts)
        for fact in facts:
            term = gap(fact.conclusion)
            bottom = factored(context, algebra.term(algebra.of(term).bottom))
            if not bottom.unknown and not bottom.weak:
                term = times([term, bottom.known])
                self.support += bottom.facts
                poly, op = algebra.of(term).top, fact.conclusion.op
                key = str(poly if poly.is_zero() else poly / abs(poly.leading_coefficient()))
                if (key not in found or found[key].op == "<=") and (op == "<" or not poly.is_zero()):
                    found[key] = Known(op, term, poly)
        if not found:
            raise Stuck("there are no facts")
        polys = together(*(k.poly for k in found.values()))
        known = [k._replace(poly=poly) for k, poly in zip(found.values(), polys, strict=True)]
        self.atoms = algebra.atoms(*polys)
        self.one = Known("<", ONE, polys[0].context().constant(1))
        self._constants = [i for i, atom in self.atoms.items() if not atom.free]
        if len(self._constants) == len(self.atoms):
            self._constants = []
        self._weights = dict.fromkeys(self._constants, 0)
        self.equations = [k for k in known if k.op == "="]
        self.signs = [k for k in known if k.op != "=" and self.degree(k.poly)]
        self.constant_signs = [k for k in known if k.op != "=" and not self.degree(k.poly)]

    @property
    def top(self) -> int:
        return max(self.degree(k.poly) for k in (self.one, *self.equations, *self.signs))

    def degree(self, poly: Poly) -> int:
        if not self._weights or poly.is_zero():
            return max(0, int(poly.total_degree()))
        return max(int(sum(e) + sum(e[i] * (w - 1) for i, w in self._weights.items())) for e in poly.monoms())

    def in_roots(self, context: Context) -> "System":
        """The same facts, where x has the degree 2 if there is a square root of a term that is linear in x."""
        system = copy(self)
        system._weights = dict(self._weights)
        for degree, inner in filter(None, map(radicals.root_of, self.atoms.values())):
            if (poly := context.algebra.of(inner).top).total_degree() == 1:
                under = context.algebra.atoms(poly).keys() & self.atoms.keys()
                system._weights |= {i: degree for i in under if self.atoms[i].op == "var"}
        return system

    def words(self, degree: int, constants: int = 0) -> list[Known]:
        """Monomials up to the degree, with at most so many constant atoms."""

        def choices(indices: list[int], most: int) -> Iterator[tuple[int, ...]]:
            return (c for size in range(most + 1) for c in combinations_with_replacement(indices, size))

        varying, ring = [i for i in self.atoms if i not in self._constants], self.one.poly.context()
        light = (a for a in choices(varying, degree) if sum(self._weights.get(i, 1) for i in a) <= degree)
        found = (a + b for a in light for b in choices(self._constants, constants))
        return [
            Known("", times(self.atoms[i] for i in c), prod(map(ring.gen, c), start=self.one.poly))
            for c in islice(found, MAX_WORDS)
        ]

    def zeros(self, degree: int, constants: int) -> list[Known]:
        """Multiples of the equations."""
        return [w.times(k) for k in self.equations for w in self.words(degree - self.degree(k.poly), constants)]

    def products(self, count: int, degree: int, most: int, repeat: bool = True) -> list[Known]:
        """One, and products of up to `count` signs, the shortest first."""
        degrees = [self.degree(k.poly) for k in self.signs]
        level, found = [(0, 0, self.one)], [self.one]
        for _ in range(count):
            extended = (
                (j + (not repeat), reached + degrees[j], a.times(self.signs[j]))
                for start, reached, a in level
                for j in range(start, len(degrees))
                if reached + degrees[j] <= degree
            )
            level = list(islice(extended, most - len(found)))
            found += [k for *_, k in level]
        return found
