"""The ways in which a subject extends the search. Each entry is for the terms with certain heads, or for all."""

from __future__ import annotations

import pkgutil
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from functools import cache
from importlib import import_module
from typing import TYPE_CHECKING, Generic, NamedTuple, TypeVar

from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem

if TYPE_CHECKING:
    from symbolic.provers.moves.binders import Binder
    from symbolic.provers.moves.place import Place

ROUTINE, DIRECT, SHORT, LONG, LONGEST = range(5)
"""Efforts: side conditions; also the scalar prover and going under binders; and ever longer chains of estimates."""

_F = TypeVar("_F", bound=Callable[..., object])


@dataclass(frozen=True)
class Step:
    """A term may give way to `new`. Most steps are thrown away, so `prove` is called only for those that serve."""

    new: Term
    op: str
    """`=`, or `<=` in the direction that was asked for."""
    prove: Callable[[], Theorem | None]
    """Gives `term = new`, `term <= new` for a step up, or `new <= term` for a step down."""
    cost: float = 1.0


class Slope(NamedTuple):
    rises: bool
    carry: Callable[[Theorem], Theorem]
    """From a comparison of two arguments, that of the values. May raise `Stuck`."""


def head(term: Term) -> str:
    """The operator, or the name of the definition."""
    return str(term.data.name) if term.op == "def" else term.op


class Table(Generic[_F]):
    def __init__(self) -> None:
        self._entries: list[tuple[int, str, list[str], int, _F]] = []
        self._found: dict[tuple[str, int], list[_F]] = {}

    def __call__(self, heads: str = "", rank: int = 50, effort: int = ROUTINE) -> Callable[[_F], _F]:
        """Decorates an entry. The lowest rank comes first, and `effort` is the least at which it is used."""

        def enter(function: _F) -> _F:
            self._entries.append((rank, f"{function.__module__}.{function.__name__}", heads.split(), effort, function))
            self._found.clear()
            return function

        return enter

    def of(self, term: Term, effort: int = LONGEST) -> list[_F]:
        load()
        if (key := (head(term), effort)) not in self._found:
            entries = sorted(self._entries, key=lambda entry: entry[:2])
            self._found[key] = [f for *_, heads, least, f in entries if least <= effort and key[0] in (heads or key)]
        return self._found[key]


move: Table[Callable[[Place, Term, int], Theorem | None]] = Table()
"""Proves a goal at an effort."""
estimate: Table[Callable[[Place, Term, bool], Iterable[Step]]] = Table()
"""What may stand for a term: something at least as large if the flag is set, and else at most as large."""
rewrite: Table[Callable[[Place, Term], Theorem | None]] = Table()
"""Gives `term = other`, toward the normal form. The term's parts are in normal form already."""
source: Table[Callable[[Place, Term], Iterable[Theorem]]] = Table()
"""Cheap facts about an atom, for whenever a comparison holds it."""
consequence: Table[Callable[[Place, Theorem], Iterable[Theorem]]] = Table()
"""More that is known once a fact is. The fact may be the body of a quantified one."""
monotone: Table[Callable[[Place, Term, int], Slope | None]] = Table()
"""How a term that is not arithmetic moves with the argument at a position."""
plainer: Table[Callable[[Place, Term], Theorem | None]] = Table()
"""Gives `formula = other`, where the other always serves better. It takes the place of a goal or a fact."""
binder: Table[Callable[[Term], Binder | None]] = Table()
"""Recognises a term as a sum, a mean or a supremum of its body."""


@cache
def load() -> None:
    package = __name__.rpartition(".")[0]
    topics = sorted(info.name for info in pkgutil.iter_modules(import_module(f"{package}.topics").__path__))
    for name in ("logic", "closing", "linearity", "chains", *(f"topics.{topic}" for topic in topics)):
        import_module(f"{package}.{name}")
