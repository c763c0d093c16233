"""Numbers as positions in the sample, as sides of a pair, and as sizes of subsets.

A claim is about the problems with enough examples for its indices. What that asks of n becomes a given.
"""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from itertools import product
from typing import TYPE_CHECKING, TypeAlias

from flint import fmpq

from symbolic.kernel.exact import fold
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import FALSE, ONE, TRUE, ZERO, Term, conjunction, eq, make, negation, num, replace, subterms
from symbolic.kernel.types import BOOL, REAL
from symbolic.language.functions import choose, either, integer
from symbolic.language.lowering.core import Lowering
from symbolic.language.probability import SUPERSAMPLE, N, index_of, literal, n, number, position
from symbolic.language.syntax.phrases import Phrase

if TYPE_CHECKING:
    from symbolic.language.lowering.setting import Setting

MAX_N = 2**64
"""A position that needs more examples than this has no meaning."""
_MAX_BITS = 6
_NO_VALUE = make("/", ONE, ZERO)
_Linear: TypeAlias = dict[Term, fmpq]
"""The multiple of each part that is not a sum. That of `ONE` is the constant."""
_Range: TypeAlias = tuple[Term, _Linear, _Linear]


def _plus(first: _Linear, factor: fmpq | int, second: _Linear) -> _Linear:
    summed = first | {part: first.get(part, 0) + factor * multiple for part, multiple in second.items()}
    return {part: multiple for part, multiple in summed.items() if multiple}


def _constant(form: _Linear) -> fmpq | None:
    return form.get(ONE, fmpq(0)) if form.keys() <= {ONE} else None


def _linear(term: Term) -> _Linear:
    if term.op == "num":
        return {ONE: term.data} if term.data else {}
    if not term.args or term.op in ("def", "if") or any(arg.type != REAL for arg in term.args):
        return {term: fmpq(1)}
    forms = [_linear(arg) for arg in term.args]
    first, last = constants = [_constant(form) for form in (forms[0], forms[-1])]
    if term.op in ("+", "-", "neg"):
        return _plus({} if term.op == "neg" else forms[0], 1 if term.op == "+" else -1, forms[-1])
    if None not in constants and (value := fold(term.op, *constants[: len(forms)])) is not None:
        return _linear(num(value))
    if term.op == "*" and first is not None:
        return _plus({}, first, forms[1])
    if term.op in ("*", "/") and last:
        return _plus({}, last if term.op == "*" else 1 / last, forms[0])
    return {term: fmpq(1)}


def _at(form: _Linear, size: int) -> fmpq | None:
    """Its value with that many examples."""
    return form.get(ONE, fmpq(0)) + size * form.get(n, 0) if form.keys() <= {ONE, n} else None


class Positions:
    def __init__(self, setting: Setting) -> None:
        self._setting = setting
        self._guards = 0

    @contextmanager
    def guarded(self) -> Iterator[None]:
        """Inside, a part may be needed only at some values of the bound names."""
        self._guards += 1
        yield
        self._guards -= 1

    def numbered(self, term: Term) -> Term | None:
        """The position of which this is the number."""
        return term.args[1] if term.op == "@" and term.args[0] is self._setting.renamed.get(number) else None

    def _ranges(self, lower: Lowering) -> list[_Range]:
        """Each number that a binder counts through here, outermost first."""
        found = []
        for symbol in lower.bound:
            if symbol.value == N:
                found.append((self._setting.own(number)(lower.survey.meaning(symbol)), _linear(ONE), _linear(n)))
            elif symbol.limits is not None:
                found.append((lower.survey.meaning(symbol), _linear(symbol.limits[0]), _linear(symbol.limits[1])))
        return found

    def _least(self, lower: Lowering, term: Term) -> _Linear:
        """At most the term, at all values of the counted numbers."""
        form = _linear(term)
        for index, first, last in reversed(self._ranges(lower)):
            if multiple := form.pop(index, None):
                form = _plus(form, multiple, first if multiple > 0 else last)
        return form

    def _evident(self, lower: Lowering, low: Term, high: Term) -> bool:
        least = self._least(lower, high - low)
        return (at_one := _at(least, 1)) is not None and at_one >= 0 and least.get(n, 0) >= 0

    def _impossible(self, lower: Lowering, low: Term, high: Term) -> bool:
        """Whether `low <= high` fails somewhere, however many examples there are."""
        ends = [(_at(first, MAX_N), _at(last, MAX_N)) for _, first, last in self._ranges(lower)]
        if self._guards or any(first is None or last is None or last < first for first, last in ends):
            return False
        return (slack := _at(self._least(lower, high - low), MAX_N)) is not None and slack < 0

    def within(
        self, lower: Lowering, phrase: Phrase, term: Term, role: str, low: Term | None, high: Term | None
    ) -> Term:
        """A whole number between these limits. Where no given could say that it is one, it has no value elsewhere."""
        if not lower.final:
            return term
        if lower.space.outcome in term.free:
            sides = ", or `T[i,J[i]]` for a random side" * (role == "position")
            phrase.refuse(f"a {role} cannot be random; type one such as `1` or `n`{sides}")
        value = _constant(_linear(term))
        if value is not None and (value.q != 1 or value > MAX_N):
            phrase.refuse(f"a {role} is a whole number{' that is not more than n' * (value.q == 1)}; type one")
        if value is not None and low is ONE and value < 1:
            phrase.refuse("positions count from 1; type `1` for the first, and `n` for the last")
        needs = [] if value is not None or lower.is_integer(term) else [integer(term)]
        for a, b in ((low, term), (term, high)):
            if a is not None and b is not None and not self._evident(lower, a, b):
                if self._impossible(lower, a, b):
                    phrase.refuse(
                        f"this {role} is {'more than n' if a is term else f'less than {a.data}'} at some point, even "
                        "for a large n; type one from 1 to n, with limits to suit, as in `sum(x, i, 1, n - 1)`"
                    )
                needs.append(a <= b)
        bound = {x for x in term.free if x.data.startswith("#")}
        counted = {x for index, _, _ in self._ranges(lower) for x in index.free}
        if needs and ((self._guards and bound) or bound - counted):
            return choose(conjunction(needs), term, _NO_VALUE)
        if value is None or role != "position":
            lower.need(conjunction(needs))
        return term if value is None else num(value)

    def position(self, lower: Lowering, phrase: Phrase, term: Term) -> Term:
        if (known := self.numbered(term)) is not None:
            return known
        term = self.within(lower, phrase, term, "position", ONE, n)
        if lower.final and term.op == "num":
            return self._setting.own(literal(int(term.data.p)))
        return self._setting.own(position)(term)

    def side(self, lower: Lowering, phrase: Phrase) -> Term:
        """True for the second example of a pair."""
        term = lower.term(phrase)
        if term.type == BOOL:
            return term
        term = lower.fit(phrase, term, REAL)
        if (value := _constant(_linear(term))) is not None and value in (0, 1):
            return TRUE if value else FALSE
        if is_indicator(term):
            return term.args[0]
        if term.op == "-" and term.args[0] is ONE and is_indicator(term.args[1]):
            return negation(term.args[1].args[0])
        if lower.final:
            self._check_side(phrase, term)
        if lower.is_integer(term) and self._evident(lower, ZERO, term) and self._evident(lower, term, ONE):
            return eq(term, 1)
        return eq(choose(either(eq(term, 0), eq(term, 1)), term, _NO_VALUE), 1)

    def _check_side(self, phrase: Phrase, term: Term) -> None:
        """Bits at positions that may coincide are only tried at equal values."""
        tests = [part for part in subterms([term]) if is_indicator(part) and part.args[0].op == "@"]
        bits = [test for test in tests if test.args[0].args[0].op == SUPERSAMPLE.J.op]
        apart = len(bits) <= _MAX_BITS and all(index_of(bit.args[0].args[1]) for bit in bits)
        for values in product((ZERO, ONE), repeat=len(bits)) if apart else ([x] * len(bits) for x in (ZERO, ONE)):
            value = _constant(_linear(replace(term, dict(zip(bits, values, strict=True)))))
            if value is not None and value not in (0, 1) and not self._guards:
                phrase.refuse(f"a side is 0 or 1, not {value}; type `0`, `1`, `J[i]` or `1-J[i]`")
