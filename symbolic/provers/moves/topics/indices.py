"""Linear arithmetic on integer indices, with the connectives, `min` and `max`: enough to compare ranges.

A tableau looks for a contradiction in each case. Nothing is proved until it has found them all.
"""

from collections.abc import Collection, Iterator, Mapping, Sequence
from functools import lru_cache
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, law, logic, use
from symbolic.kernel.scalar import sign, whole
from symbolic.kernel.terms import FALSE, ONE, Term, conjuncts, fn, fresh, is_whole, negation, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import integer
from symbolic.numerics.polynomials import order, plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import move
from symbolic.provers.steps.rewriting import symmetric
from symbolic.provers.tactics import substituted
from symbolic.system.budget import Stuck, tick

_CONNECTIVES, _EXTREMES = ("not", "and", "or", "=>", "true", "false"), ("min", "max")
MAX_ROWS = 200
_Vector = dict[Term, fmpq]
_Signed = tuple[Term, bool]


class _Row(NamedTuple):
    """A linear form that is at least 0, with its constant at `ONE`. It is the sum of these multiples of comparisons."""

    form: _Vector
    weights: _Vector


def _combined(a: _Vector, b: _Vector, scale: fmpq | int) -> _Vector:
    return {key: value for key in a | b if (value := a.get(key, fmpq(0)) + scale * b.get(key, fmpq(0)))}


@lru_cache(maxsize=2**12)
def _form(term: Term) -> _Vector:
    op, args = term.op, term.args
    if op in ("+", "-"):
        return _combined(_form(args[0]), _form(args[1]), 1 if op == "+" else -1)
    if op in ("*", "neg"):
        return _combined({}, _form(args[-1]), args[0].data if op == "*" else -1)
    return _combined({}, {ONE: term.data}, 1) if op == "num" else {term: fmpq(1)}


@lru_cache(maxsize=2**14)
def is_linear(term: Term) -> bool:
    """Whether a term or a formula has only real variables, whole numbers and the operations of this module."""
    if term.op in ("var", "num"):
        return term.type == REAL and (term.op == "var" or is_whole(term))
    known = term.op in (*_CONNECTIVES, *_EXTREMES, "+", "-", "neg", "integer") or is_comparison(term)
    return (known or (term.op == "*" and is_whole(term.args[0]))) and all(map(is_linear, term.args))


def _tightened(comparison: Term) -> Term:
    a, b = comparison.args
    return a + 1 <= b if comparison.op == "<" else comparison


def _contradiction(comparisons: Sequence[Term]) -> _Row | None:
    """By eliminating one variable after another."""
    rows = [_Row(_form(gap(_tightened(c))), {c: fmpq(1)}) for c in comparisons]
    while len(rows) <= MAX_ROWS:
        if found := next((row for row in rows if row.form.keys() == {ONE} and row.form[ONE] < 0), None):
            return found
        x = next((x for row in rows for x in row.form if x is not ONE), None)
        if x is None:
            break
        above, below = ([row for row in rows if side * row.form.get(x, fmpq(0)) > 0] for side in (1, -1))
        pairs = [(a, b, -a.form[x] / b.form[x]) for a in above for b in below]
        rows = [row for row in rows if x not in row.form]
        rows += [_Row(_combined(a.form, b.form, c), _combined(a.weights, b.weights, c)) for a, b, c in pairs]
    return None


def _cases(formula: Term, value: bool) -> list[list[_Signed]]:
    """The ways in which a formula that is no inequality has a truth value."""
    op, args = formula.op, formula.args
    if op in ("true", "false", "integer"):
        return [[]] if value == (op != "false") else []
    if op == "not":
        return [[(args[0], not value)]]
    if op == "=":
        parts = [(args[0] <= args[1], value), (args[1] <= args[0], value)]
    else:
        parts = [(args[0], value != (op == "=>")), (args[1], value)]
    return [parts] if value == (op in ("and", "=")) else [[part] for part in parts]


def _refuted(todo: Sequence[_Signed], known: Sequence[Term], others: Mapping[Term, bool]) -> list[_Row] | None:
    """`known` holds inequalities, and `others` the truth values of formulas that are not about indices."""
    tick()
    todo, known, others, choices = [*todo], [*known], dict(others), []
    while todo:
        formula, value = todo.pop()
        if formula.op not in _CONNECTIVES and not is_linear(formula):
            if others.setdefault(formula, value) != value:
                return []
        elif formula.op in ("<", "<="):
            a, b = formula.args
            known.append(formula if value else b <= a if formula.op == "<" else b < a)
        elif len(cases := _cases(formula, value)) == 2:
            choices.append((formula, value))
        elif not cases:
            return []
        else:
            todo += cases[0]
    if row := _contradiction(known):
        return [row]
    rows = []
    for case in _cases(*choices[0]) if choices else ():
        if (more := _refuted([*choices[:0:-1], *case], known, others)) is None:
            return None
        rows += more
    return rows if choices else None


def _about_integers(place: Place) -> tuple[frozenset[Term], list[Term]]:
    def collect() -> tuple[frozenset[Term], list[Term]]:
        names = frozenset(f.args[0] for f in place.facts if f.op == "integer")
        facts = [f for f in place.facts if f.free and f.free <= names and f.op != "integer" and is_linear(f)]
        return names, [f for f in facts if all(part.op != "integer" for part in subterms([f]))]

    return place.remembered("about integers", collect)


def _extremes(formulas: Collection[Term]) -> Iterator[Theorem]:
    for term in (term for term in subterms(formulas) if term.op in _EXTREMES and not term.loose and is_linear(term)):
        yield from (use(law(f"{term.op}-{side}"), term.args) for side in ("left", "right"))


def _leaves(formula: Term) -> Iterator[Term]:
    if formula.op in _CONNECTIVES:
        yield from (leaf for arg in formula.args for leaf in _leaves(arg))
    else:
        yield formula


def _told(place: Place, goal: Term) -> list[Term]:
    """The facts that affirm or deny a part of the goal that is not about indices."""
    others = [leaf for leaf in _leaves(goal) if not is_linear(leaf)]
    return [formula for leaf in others for formula in (leaf, negation(leaf)) if formula in place.facts]


def _plan(place: Place, goal: Term, guards: Sequence[Term]) -> list[_Row] | None:
    names, facts = _about_integers(place)
    parts = [part for guard in guards for part in conjuncts(guard)]
    names |= {part.args[0] for part in parts if part.op == "integer"}
    leaves = [*_leaves(goal)]
    if any(is_linear(leaf) and not leaf.free <= names for leaf in leaves):
        return None
    known = [*facts, *_told(place, goal)]
    known += [part for part in parts if all(leaf.free <= names or not is_linear(leaf) for leaf in _leaves(part))]
    known = [*(law.conclusion for law in _extremes([goal, *known])), *known]
    return _refuted([*((formula, True) for formula in known), (goal, False)], [], {})


def is_decided(place: Place, goal: Term, guards: Sequence[Term] = ()) -> bool:
    """Whether `decided` would succeed where the guards hold."""
    return place.remembered(("decided", goal, *guards), lambda: _plan(place, goal, guards) is not None)


def _whole(place: Place, term: Term) -> Theorem:
    if term.op not in _EXTREMES:
        inner = [_whole(place, part) for part in subterms([term]) if part.op in _EXTREMES]
        return whole(term, [*inner, *(place.facts[integer(x)] for x in sorted(term.free, key=order))])
    x, cases = fresh("x", REAL, [term]), []
    for side, arg in zip(("left", "right"), term.args, strict=True):
        rule = use(law(f"{term.op}-{side}"), term.args)
        equation = symmetric(use(rule, facts=[assume(case := rule.conclusion.args[0])]))
        cases.append(discharge(case, substituted(_whole(place, arg), equation, fn(x, integer(x)))))
    a, b = term.args
    return logic(integer(term), [*cases, discharge(a < b, sign(a <= b, facts=[assume(a < b)]))])


def _denial(place: Place, row: _Row) -> Theorem:
    """The comparisons of a row imply `false`."""

    def fact(comparison: Term) -> Theorem:
        if comparison.op == "<=":
            return assume(comparison)
        return use(
            law("integer-gap"), comparison.args, [*(_whole(place, x) for x in comparison.args), assume(comparison)]
        )

    form = plus([*(times([num(c), gap(_tightened(f))]) for f, c in row.weights.items()), num(-row.form[ONE])])
    return discharged(sign(FALSE, form, [*map(fact, row.weights)]), *row.weights)


def decided(place: Place, goal: Term) -> Theorem:
    """May raise `Stuck`."""
    if (rows := _plan(place, goal, ())) is None:
        raise Stuck("the indices do not compare")
    facts = _about_integers(place)[1]
    used = {x for row in rows for comparison in row.weights for x in comparison.free} | goal.free
    wholes = [_whole(place, leaf.args[0]) for leaf in _leaves(goal) if leaf.op == "integer" and is_linear(leaf)]
    known = [place.facts[formula] for formula in (*facts, *_told(place, goal)) if formula.free & used]
    return logic(goal, [*known, *wholes, *_extremes([goal, *facts]), *(_denial(place, row) for row in rows)])


@move("< <= = not or integer", rank=9)
def on_indices(place: Place, goal: Term, effort: int) -> Theorem | None:
    return decided(place, goal) if goal.free and is_linear(goal) and is_decided(place, goal) else None
