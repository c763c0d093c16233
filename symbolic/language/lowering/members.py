"""No finite space carries an endless independent family. There, `indep(X[i])` is about the members that are named."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import partial, reduce
from typing import TypeAlias

from symbolic.kernel.notation import is_indicator, uses
from symbolic.kernel.terms import (
    ZERO,
    Term,
    conjuncts,
    fn,
    fresh,
    is_whole,
    make,
    num,
    opened,
    rebuild,
    replace,
    subterms,
    var,
)
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import indicator

_Span: TypeAlias = tuple[Term | None, Term | None]
"""The least and the greatest value, where they are known."""
_WHOLE_FAMILY = ("finite_indep_all", "finite_iid_all")
_WITH_LIMITS = ("vector_series", "finite_indep_among", "finite_iid_among")
_WITH_CONDITION = ("infimum", "sum_where", "bounded_above", "bounded_below")
_UNKNOWN: _Span = (None, None)


def _span(index: Term, spans: Mapping[Term, _Span]) -> _Span:
    if index in spans or not index.free & spans.keys():
        return spans.get(index, (index, index))
    if index.op not in ("+", "-"):
        return _UNKNOWN
    first, second = (_span(arg, spans) for arg in index.args)
    pairs = zip(first, second if index.op == "+" else second[::-1], strict=True)
    low, high = (None if a is None or b is None else make(index.op, a, b) for a, b in pairs)
    return low, high


def _guards(formula: Term, universal: bool) -> list[Term]:
    """The conditions on the way to what a `forall` says, or the parts of what an `exists` says."""
    if not universal:
        return conjuncts(formula)
    if formula.op == "forall":
        x, body = opened(formula.args[0], "#inner")
        return [guard for guard in _guards(body, True) if x not in guard.free]
    return [*conjuncts(formula.args[0]), *_guards(formula.args[1], True)] if formula.op == "=>" else []


def _between(k: Term, guards: Sequence[Term], spans: Mapping[Term, _Span]) -> _Span:
    ends: list[Term | None] = [None, None]
    for guard in guards:
        if guard.op in ("<", "<=", ">", ">="):
            low, high = guard.args if guard.op[0] == "<" else guard.args[::-1]
            for side, (end, own) in enumerate(((low, high), (high, low))):
                if own is k and k not in end.free and ends[side] is None:
                    ends[side] = _span(end + (1 - 2 * side) if len(guard.op) == 1 else end, spans)[side]
    return ends[0], ends[1]


def _named(term: Term, family: Term, spans: Mapping[Term, _Span]) -> Iterator[_Span]:
    """The span of each index at which the term uses a random family."""
    op, args = term.op, term.args
    if family not in term.free:
        return
    if uses(term, *_WHOLE_FAMILY):  # its law may be given a member
        yield from _named(args[0], family, spans)
    elif term is family:
        yield _UNKNOWN
    elif op == "@" and args[0].op == "@" and args[0].args[0] is family:
        yield _span(args[1], spans)
        yield from _named(args[1], family, spans)
    elif uses(term, *_WITH_LIMITS[1:]):
        o, members = opened(args[1], "#outcome")
        yield from _named(make("list", members, *args[2:]), family, {**spans, o: _UNKNOWN})
    elif op in ("series", "product", "list", "sup", "forall") or uses(term, "some", *_WITH_LIMITS, *_WITH_CONDITION):
        k = fresh(f"#{len(spans)}", args[0].type.parts[0], [term])
        bodies = [arg(k) if arg.type.name == "->" else arg for arg in args]
        if len(args) == 3:
            span = _span(args[1], spans)[0], _span(args[2], spans)[1]
        else:
            span = _between(k, _guards(bodies[-1], op == "forall"), spans)
        for body in bodies:
            yield from _named(body, family, {**spans, k: span})
    elif op == "fn":
        x = fresh(f"#{len(spans)}", term.type.parts[0], [term])
        yield from _named(term(x), family, {**spans, x: _UNKNOWN})
    else:
        for arg in args:
            yield from _named(arg, family, spans)


def _linear(term: Term, sign: int, found: Counter[Term]) -> int:
    """Adds the multiples of its terms to `found`, and gives its constant."""
    if term.op in ("+", "-"):
        return _linear(term.args[0], sign, found) + _linear(term.args[1], sign if term.op == "+" else -sign, found)
    if is_whole(term):
        return sign * int(term.data.p)
    found[term] += sign
    return 0


def _extreme(op: str, ends: Sequence[Term]) -> Term:
    """Of ends that differ by a constant, only one is kept."""
    best: dict[frozenset[tuple[Term, int]], tuple[int, Counter[Term]]] = {}
    for end in ends:
        constant = _linear(end, 1, multiples := Counter[Term]())
        key = frozenset(item for item in multiples.items() if item[1])
        best[key] = ({"min": min, "max": max}[op](constant, best.get(key, (constant,))[0]), multiples)
    kept = []
    for constant, multiples in best.values():
        parts = [term if count == 1 else count * term for term, count in multiples.items() if count]
        total = reduce(partial(make, "+"), parts) if parts else ZERO
        shifted = total + constant if constant > 0 else total - -constant if constant else total
        kept.append(shifted if parts else num(constant))
    return reduce(partial(make, op), kept)


def _families(members: Term) -> list[Term] | None:
    """The random families of `indep(X[i])`, if it uses each only at the index itself."""
    o, at_outcome = opened(members, "#outcome")
    k = fresh("#k", REAL, [members])
    found = [x for x in members.free if x.type.name == "->" and x.type.parts[0] == o.type]
    spans = [span for family in found for span in _named(at_outcome(k), family, {})]
    return sorted(found, key=lambda x: x.data) if all(span[0] is k for span in spans) else None


def _is_of_each_member(given: Term, family: Term) -> bool:
    """Whether it says one thing of each member alone. A fresh copy of one member then meets it too."""
    if given.op != "forall" or given.args[0].type.parts[0] != REAL:
        return False
    k, body = opened(given.args[0], "#k")
    body = body.args[1] if body.op == "=>" and body.args[0] is make("integer", k) else body
    uses_of = [t for t in subterms([body]) if t.op == "@" and t.args[0].op == "@" and t.args[0].args[0] is family]
    rest = replace(body, {t: var("#member", t.type) for t in uses_of if t.args[1] is k})
    of_outcome = [x for x in rest.free if x.type.parts[:1] == family.type.parts[:1]]
    return k not in rest.free and all(_is_weight(x, rest) for x in of_outcome)


def _is_weight(x: Term, term: Term) -> bool:
    return all(uses(t, "E", "subgaussian") and x not in t.args[1:] for t in subterms([term]) if x in t.args)


def among_named(given: Term, formulas: Sequence[Term], is_integer: Callable[[Term], bool]) -> Term:
    """A given about a whole family, over an interval that holds every member in the formulas, if there is one.

    The last formula is the conclusion.
    """
    if given.op == "=" and uses(given.args[0], "E") and given.args[0].args[1].op == "fn":
        o, chance = opened(given.args[0].args[1], "#outcome")
        if is_indicator(chance) and uses(chance.args[0], *_WHOLE_FAMILY):
            inner = fn(o, indicator(among_named(chance.args[0], formulas, is_integer)))
            return rebuild(given, [rebuild(given.args[0], [given.args[0].args[0], inner]), given.args[1]])
    if not uses(given, *_WHOLE_FAMILY) or (families := _families(given.args[1])) is None:
        return given
    if len(families) == 1:
        formulas = [*(other for other in formulas[:-1] if not _is_of_each_member(other, families[0])), formulas[-1]]
    spans = [span for family in families for formula in formulas for span in _named(formula, family, {})]
    ends = [[end for span in spans if (end := span[side]) is not None and is_integer(end)] for side in (0, 1)]
    if not spans or any(len(side) < len(spans) for side in ends):
        return given
    word = WORDS[given.data.name.replace("_all", "_among")]
    return word(*given.args, _extreme("min", ends[0]), _extreme("max", ends[1]))
