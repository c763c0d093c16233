"""Finds the engines that offer a part of a formula."""

import re
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import replace as with_fields
from functools import cache, lru_cache

from flint import fmpq

from symbolic.kernel.exact import fold
from symbolic.kernel.terms import ONE, Term, fn, is_whole, make, num, rebuild, replace, var
from symbolic.language import probability
from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.shapes import Shape, value_of
from symbolic.learning.formulas import formula
from symbolic.learning.values import Skipped

_SIZE = 918273645546372819
"""Stands for m while a part is read."""
_WORDS = {"sum": ("avg", "sum"), "E": ("E", "Pr", "I")}
"""Those with which the text of a part may start, if not its operator. Only these are read, which takes time."""
_HALF = num(fmpq(1, 2))


@cache
def _read(part: str) -> Term:
    """As a function of the subset size m."""
    m = var("m")
    return fn(m, replace(formula(re.sub(r"\bm\b", str(_SIZE), part)), {num(_SIZE): m}))


@lru_cache(maxsize=2**15)
def normal(term: Term, n: int) -> Term:
    """An equal term, in which different ways to type the same part mostly coincide."""
    if term is probability.n:
        return num(n)
    op, args = term.op, tuple(normal(arg, n) for arg in term.args)
    if op in ("+", "-", "*", "/", "neg", "^") and all(arg.op == "num" for arg in args):
        exact = fold(op, *(arg.data for arg in args))
        if exact is not None:
            return num(exact)
    if op == "@" and args[0] is probability.number and (index := value_of(args[1])) is not None:
        return num(index)
    if op == "@" and args[0] is probability.position and is_whole(args[1]) and 1 <= args[1].data <= n:
        return probability.literal(int(args[1].data.p))
    if op == "binomial" and args[0] is num(n):  # which marks a mean over subsets
        return make(op, probability.n, args[1])
    if op == "^" and args[1] is _HALF:
        return make("sqrt", args[0])
    if op == "/" and args[1].op == "num" and args[1].data:
        op, args = "*", (args[0], num(1 / args[1].data))
    if op != "*":
        return term if args == term.args else rebuild(term, args)
    factor, rest = args[::-1] if args[1].op == "num" and args[0].op != "if" else args
    return rest if factor is ONE else factor * rest


@lru_cache(maxsize=2**12)
def at_size(text: str, m: int, n: int) -> Term:
    """The normal term of a built-in formula in the subset size m. Its text is read only once for all sizes."""
    return normal(normal(_read(text), n)(m), n)


class Offers:
    def __init__(self, engines: Sequence[Engine], n: int) -> None:
        self._engines, self._n = engines, n
        self._by_size: dict[tuple[str, int], dict[Term, list[tuple[Engine, str, fmpq]]]] = {}

    def of(self, found: Shape) -> Iterator[tuple[Engine, Plan]]:
        """The plan of each engine that has this average or binder, and applies to the problem."""
        m = 0
        if found.op == "subsets":
            size = normal(found.args[1], self._n)
            if not is_whole(size) or not 1 <= size.data <= self._n:
                return
            m = int(size.data.p)
        for engine, part, factor in (
            self._parts(found.op, m).get(normal(found.data, self._n), ()) if self._engines else ()
        ):
            with suppress(Skipped):
                if (plan := engine.plan(part, m)) is not None:
                    yield engine, plan if factor == 1 else _divided(plan, factor)

    def _parts(self, op: str, m: int) -> dict[Term, list[tuple[Engine, str, fmpq]]]:
        """A part may be a multiple of the term that it is found by, as a mean over the positions is of their sum."""
        if (op, m) not in self._by_size:
            found = self._by_size[op, m] = {}
            for engine in self._engines:
                for part in engine.PARTS:
                    if part.partition("(")[0] in _WORDS.get(op, (op,)):
                        term, factor = at_size(part, m, self._n), fmpq(1)
                        if term.op == "*" and term.args[0].op == "num":
                            term, factor = term.args[1], term.args[0].data
                        found.setdefault(term, []).append((engine, part, factor))
        return self._by_size[op, m]


def _divided(plan: Plan, factor: fmpq) -> Plan:
    return with_fields(plan, run=lambda: plan.run() / factor)
