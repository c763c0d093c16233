"""The linear program over joint entropies. Sets of things that determine each other share one unknown."""

from collections.abc import Callable, Iterator, Sequence
from functools import cached_property, partial
from itertools import combinations
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.terms import ONE, ZERO, Term
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.linear import combination
from symbolic.numerics.polynomials import Algebra, monomials, plus
from symbolic.provers.context import gap
from symbolic.provers.entropy.forms import Form, blocks_of, is_homogeneous, sets_of
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.topics.information.quantities import Quantity, paired, quantity
from symbolic.provers.moves.topics.information.things import Things
from symbolic.provers.steps import arithmetic
from symbolic.system.budget import Stuck, tick

MAX_SETS = 300


class Known(NamedTuple):
    """A comparison that is proved only if the program uses it."""

    formula: Term
    prove: Callable[[], Theorem]


class _Column(NamedTuple):
    form: Form
    prove: Callable[[], Theorem]


def _summed(*parts: tuple[int | Term, fmpq | int]) -> Form:
    form: Form = {}
    for key, c in parts:
        form[key] = form.get(key, fmpq(0)) + c
    return {key: c for key, c in form.items() if c}


class Program:
    def __init__(self, things: Things, known: Sequence[Known]) -> None:
        self.things, self.known, self._ring = things, [*known], Algebra()
        self._variables: dict[int, Term] = {}
        self._nothing = things.closure(0)

    def _own(self, term: Term) -> Quantity | None:
        found = quantity(term)
        return found if found and found.weight is self.things.weight else None

    def _entropies(self, *signed: tuple[int, fmpq | int]) -> Form:
        closed = ((self.things.closure(mask), c) for mask, c in signed)
        return _summed(*((mask, c) for mask, c in closed if mask != self._nothing))

    def form(self, term: Term) -> Form:
        """Whatever is not a multiple of an entropy or an information is an unknown of its own."""
        ratio = self._ring.of(term)
        if not ratio.bottom.is_one():
            return {term: fmpq(1)}
        parts: list[tuple[int | Term, fmpq]] = []
        for monomial, c in monomials(ratio.top).items():
            if own := self._own(atom := self._ring.monomial(monomial)):
                a, b, given = (self.things.of(*group) for group in ([own.first], [own.second], own.parts[2:]))
                parts += self._entropies((a | given, c), (b | given, c), (a | b | given, -c), (given, -c)).items()
            else:
                parts.append((atom, c))
        return _summed(*parts)

    def _lattice(self, generators: Sequence[int]) -> list[int] | None:
        sets = {self._nothing: None}
        for generator in generators:
            sets |= dict.fromkeys([self.things.closure(mask | generator) for mask in sets])
            if len(sets) > MAX_SETS:
                return None
        return [*sets]

    def _basics(self, wanted: Sequence[int]) -> list[_Column]:
        """Shannon's elemental inequalities. With many things, those that always occur together count as one."""
        closure = self.things.closure
        for blocks in ([1 << k for k in range(len(self.things.terms))], blocks_of(wanted)):
            generators = [*dict.fromkeys(map(closure, blocks))]
            if sets := self._lattice(generators):
                break
        else:
            raise Stuck("there are too many random things")
        columns = {}
        for base in sets:
            tick()
            above = sorted({closure(base | generator) for generator in generators} - {base})
            least = [a for a in above if not any(a != b and a & b == b for b in above)]
            for a in least:
                columns[a, base] = _Column(self._entropies((a, 1), (base, -1)), partial(self._monotone, a, base))
            for a, b in combinations(above, 2):
                if a & b not in (a, b) and (a, b) not in columns:
                    form = self._entropies((a, 1), (b, 1), (a | b, -1), (a & b, -1))
                    columns[a, b] = _Column(form, partial(self._submodular, a, b))
        return [*columns.values()]

    @cached_property
    def _rows(self) -> dict[Known, Form]:
        return {known: form for known in self.known if (form := self.form(gap(known.formula)))}

    @property
    def bounds(self) -> list[Known]:
        """The rows that hold more than entropies."""
        return [known for known, form in self._rows.items() if not is_homogeneous(form)]

    def split(self, term: Term) -> tuple[Term, Term]:
        """The multiples of entropies and informations, and the rest."""
        ratio, parts = self._ring.of(term), (list[Term](), list[Term]())
        if not ratio.bottom.is_one():
            return ZERO, term
        for monomial, c in monomials(ratio.top).items():
            atom = self._ring.monomial(monomial)
            parts[not self._own(atom)].append(c * atom)
        return plus(parts[0]), plus(parts[1])

    def _variable(self, closed: int) -> Term:
        """One that has this closure, with no part that the others determine."""
        if closed not in self._variables:
            mask = closed
            for k in reversed(range(closed.bit_length())):
                mask &= ~(1 << k) if self.things.closure(mask & ~(1 << k)) == closed else -1
            self._variables[closed] = self.things.variable(self.things.members(mask))
        return self._variables[closed]

    def _cite(self, name: str, *facts: Theorem, **values: Term) -> Theorem:
        return cited(self.things.place, f"entropy/{name}", *facts, mu=self.things.weight, **values)

    def _less(self, larger: Term, smaller: Term) -> Theorem:
        return self._cite("of-function", self.things.determines(larger, smaller), X=larger, Y=smaller)

    def _monotone(self, a: int, b: int) -> Theorem:
        return self._less(self._variable(a), self._variable(b))

    def _submodular(self, a: int, b: int) -> Theorem:
        X, Y, U, G = map(self._variable, (a, b, self.things.closure(a | b), a & b))
        facts = [self.things.determines(*two) for two in ((X, G), (Y, G), (paired(X, Y), U))]
        return self._cite("submodular", *facts, X=X, Y=Y, U=U, G=G)

    def _in_entropies(self, own: Quantity) -> Theorem | None:
        if own.known is None:
            return None if own.first is own.second else self._cite("information", X=own.first, Y=own.second)
        if own.first is own.second:
            return self._cite("conditional", X=own.first, G=own.known)
        return self._cite("conditional-information", X=own.first, Y=own.second, G=own.known)

    def _atoms(self, *formulas: Term) -> list[Quantity]:
        return [own for atom in arithmetic.atoms(*formulas) if (own := self._own(atom))]

    def _identities(self, formulas: Sequence[Term]) -> Iterator[Theorem]:
        """Each information in entropies, and that the entropies of one closed set are equal."""
        spelled = [fact for own in self._atoms(*formulas) if (fact := self._in_entropies(own))]
        yield from spelled
        firsts = {self._nothing: self.things.variable([])}
        yield self._cite("constant", x=ZERO)
        for own in self._atoms(*formulas, *(fact.conclusion for fact in spelled)):
            if own.known is None and own.first is own.second:
                first = firsts.setdefault(self.things.closure(self.things.of(own.first)), own.first)
                yield from (
                    self._less(*two) for two in ((first, own.first), (own.first, first)) if two[0] is not two[1]
                )

    def prove(self, goal: Term) -> Theorem:
        """A weak inequality. May raise `Stuck`."""
        target = self.form(gap(goal))
        for own in self._atoms(goal):
            for variable in own.parts:
                self._variables.setdefault(self.things.closure(self.things.of(variable)), variable)
        while True:
            chosen, basics = self._solved(target)
            facts = [self.things.place.attempt(known.prove) for known in chosen]
            if all(facts):
                break
            self._rows.pop(chosen[facts.index(None)], None)
        found = [*filter(None, facts), *(column.prove() for column in basics)]
        found += self._identities([goal, *(fact.conclusion for fact in found)])
        if result := arithmetic.Algebra((), (), ()).linear(goal, found):
            return result
        raise Stuck("the entropies do not add up")

    def _solved(self, target: Form) -> tuple[list[Known], list[_Column]]:
        if not target:
            return [], []
        rows = sorted(self._rows, key=lambda known: known.formula.op != "=")
        forms = [self._rows[known] for known in rows]
        if not all(isinstance(key, int) or key is ONE or any(key in form for form in forms) for key in target):
            raise Stuck("nothing bounds the rest")
        basics = self._basics(sets_of([target, *forms]))
        columns: list[Form] = [*forms, *(column.form for column in basics), {ONE: fmpq(1)}]
        weights = combination(columns, target, sum(known.formula.op == "=" for known in rows))
        return [rows[j] for j in weights if j < len(rows)], [c for j, c in enumerate(basics, len(rows)) if j in weights]

    def holds(self, goal: Term) -> bool:
        """Whether the program has a solution, with no proof made."""
        return bool(self.things.place.attempt(lambda: self._solved(self.form(gap(goal)))))
