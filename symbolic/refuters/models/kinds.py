"""What a claim's givens say of each variable, which decides how its values are drawn."""

import math
from collections import Counter
from collections.abc import Iterator
from dataclasses import dataclass
from functools import cache, reduce

from symbolic.kernel.claims import Claim
from symbolic.kernel.meaning import expand
from symbolic.kernel.measure import bounds, evident
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import ONE, Term, conjuncts, fn, fresh, make, opened, subterms
from symbolic.kernel.types import REAL, Type
from symbolic.refuters.models.elements import is_discrete

_REGULAR = ("convex", "concave", "lipschitz", "is_increasing")
_OUTCOMES = ("O", "'O")


@dataclass(frozen=True)
class Range:
    low: float = -math.inf
    high: float = math.inf
    excluded: frozenset[float] = frozenset()

    def __contains__(self, x: float) -> bool:
        return self.low <= x <= self.high and x not in self.excluded


@cache
def arguments(type_: Type) -> tuple[list[Type], Type]:
    """The types of a function's arguments in turn, and that of its value."""
    found = []
    while type_.name == "->":
        found.append(type_.parts[0])
        type_ = type_.parts[1]
    return found, type_


def _spine(term: Term) -> tuple[Term, list[Term]]:
    if term.op != "@":
        return term, []
    x, before = _spine(term.args[0])
    return x, [*before, term.args[1]]


def head(term: Term) -> Term:
    return head(term.args[0]) if term.op == "@" else term


def _is_everywhere(term: Term) -> bool:
    """Whether it is a variable at bound arguments."""
    if term.op == "@":
        return bool(term.args[1].loose) and _is_everywhere(term.args[0])
    return term.op == "var"


def _asserted(formula: Term) -> Iterator[Term]:
    """The parts of a formula, under its quantifiers and guards, and almost surely."""
    for part in conjuncts(formula):
        args = part.args
        inner = args[0].args[-1] if part.op == "=" and args[1] is ONE and args[0].op in ("mean", "def") else part
        if part.op == "forall" and args[0].op == "fn":
            yield from _asserted(args[0].args[0])
        elif part.op == "=>" and args[1].loose:
            yield from _asserted(args[1])
        elif inner.op == "fn" and is_indicator(inner.args[0]):
            yield from _asserted(inner.args[0].args[0])
        else:
            yield part


class Kinds:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self.givens = [part for formula in claim.formulas[:-1] for part in conjuncts(expand(formula))]
        asserted = [part for formula in self.givens for part in _asserted(formula)]
        tables = [head(part.args[0]) for part in asserted if part.op == "def" and part.data.name == "dist"]
        self.distributions = {x for x in tables if x.op == "var"}
        """Their values at the last argument add up to 1."""
        self.outcome = next((Type(name) for name in _OUTCOMES if name in claim.types), None)
        self.weight = next((x for x in tables if x.op == "var" and x.type.parts == (self.outcome, REAL)), None)
        self.integers = set(claim.integers)
        self.indices = cache(self._indices)
        self.ranges: dict[Term, Range] = {}
        for part in asserted:
            self._narrow(part)
        self.formulas, self.endless = set[Term](), set[Term]()
        """The functions that need a closed form, and the families of which a given speaks at endless indices."""
        self._find_quantified()
        among = [part for part in self.givens if part.op == "def" and part.data.name.endswith("_among")]
        self.intervals = {x: part.args[2:] for part in among for x in part.args[1].free}
        """The first and the last index at which each independent family is said to be so."""
        self.definitions: dict[Term, Term] = {}
        """The sequences and functions that a given spells out, each as a function of others."""
        for formula in self.givens:
            self._define(self.definitions, "=", formula, [])
        self.tight = dict(self.definitions)
        """The same, and each endless sequence with a bound that varies, at that bound."""
        for formula in self.givens:
            self._define(self.tight, "<=", formula, [])

    def is_random(self, x: Term) -> bool:
        return x.type.name == "->" and x.type.parts[0] == self.outcome and x not in self.distributions

    def _indices(self, x: Term) -> int:
        """How many indices follow the outcome of a random variable, or come first in any other."""
        takes = arguments(x.type)[0][self.is_random(x) :]
        if x in self.claim.functions:
            takes = takes[: -2 if takes[-1] == Type("Dim") and len(takes) > 1 else -1]
        return next((k for k, type_ in enumerate(takes) if type_ != REAL), len(takes))

    def range(self, x: Term) -> Range:
        return self.ranges.get(x) or Range()

    def _narrow(self, part: Term) -> None:
        if part.op not in ("<", "<="):
            return
        for side, (term, end) in enumerate((part.args, part.args[::-1])):
            if end.op == "num" and end.data.height_bits() < 64 and _is_everywhere(term):
                old, bound = self.range(head(term)), float(end.data)
                ends = (max(old.low, bound), old.high) if side else (old.low, min(old.high, bound))
                self.ranges[head(term)] = Range(*ends, old.excluded | ({bound} if part.op == "<" else set()))

    def _define(self, found: dict[Term, Term], relation: str, formula: Term, points: list[Term]) -> None:
        if formula.op == "forall":
            y = fresh("y", formula.args[0].type.parts[0], [formula, *points])
            self._define(found, relation, formula.args[0](y), [*points, y])
        elif formula.op in ("=>", "and"):
            for part in formula.args[formula.op == "=>" :]:
                self._define(found, relation, part, points)
        elif formula.op == relation and points:
            for side, value in (formula.args, formula.args[::-1]):
                x, at = _spine(side)
                is_new = x not in value.free.union(found, *(f.free for f in found.values()))
                is_wanted = relation == "=" or (x in self.endless and not value.free.isdisjoint(points))
                if x in self.claim.variables and is_new and is_wanted and Counter(at) == Counter(points):
                    found[x] = reduce(lambda body, y: fn(y, body), reversed(at), value)
                    return

    def _find_quantified(self) -> None:
        for term in subterms([*self.givens, expand(self.claim.conclusion)]):
            word = term.data.name if term.op == "def" else term.op
            if word.startswith(_REGULAR):
                self.formulas |= term.args[0].free
            elif word in ("forall", "sup", "infimum", "some") and not is_discrete(term.args[0].type.parts[0]):
                x, body = opened(term.args[-1])
                facts = evident(body, word != "forall")
                read = {head(t) for t in subterms([term.args[0](x)]) if t.op == "@" and x in t.args[1].free}
                if x.type != REAL or make("integer", x) not in facts:
                    self.formulas |= read
                elif not all(bounds(x, facts)):
                    self.endless |= read
        self.formulas &= set(self.claim.functions)
