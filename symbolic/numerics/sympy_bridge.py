"""SymPy expressions as kernel terms, and back. Neither direction goes through text.

SymPy simplifies as it builds, so `to_sympy` forgets where a term has no value. What comes back is only a proposal.
"""

from collections.abc import Callable, Iterable, Mapping, Sequence
from functools import reduce
from typing import Any

import sympy as sp
from flint import fmpq

from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import ONE, Definition, Term, fn, fresh, joined, make, num, opened, var
from symbolic.kernel.types import REAL

_FUNCTIONS = {
    "exp": sp.exp,
    "log": sp.log,
    "abs": sp.Abs,
    "sinh": sp.sinh,
    "cosh": sp.cosh,
    "tanh": sp.tanh,
    "erf": sp.erf,
    "erfc": sp.erfc,
    "factorial": sp.factorial,
    "binomial": sp.binomial,
    "floor": sp.floor,
    "ceil": sp.ceiling,
    "<": sp.Lt,
    "<=": sp.Le,
    ">": sp.Gt,
    ">=": sp.Ge,
    "=": sp.Eq,
    "!=": sp.Ne,
    "not": sp.Not,
    "=>": sp.Implies,
}
_ASSOCIATIVE = {"min": sp.Min, "max": sp.Max, "and": sp.And, "or": sp.Or}
_CONSTANTS = {"pi": sp.pi, "e": sp.E, "true": sp.true, "false": sp.false}
_RANGES = {"series": sp.Sum, "product": sp.Product}
_OPS = {value: op for table in (_FUNCTIONS, _ASSOCIATIVE, _CONSTANTS, _RANGES) for op, value in table.items()}
_BUILDERS: dict[str, Callable[..., Any]] = {
    **_FUNCTIONS,
    **_ASSOCIATIVE,
    "+": sp.Add,
    "-": lambda a, b: a - b,
    "*": sp.Mul,
    "/": lambda a, b: a / b,
    "^": sp.Pow,
    "neg": lambda a: -a,
    "sqrt": sp.sqrt,
    "integer": lambda a: sp.Eq(sp.floor(a), a),
    "if": lambda test, a, b: sp.Piecewise((a, test), (b, True)),
}
_Scope = Mapping[Any, Term | Definition]
_LONGEST_CHAIN = 24
"""A longer sum or product is nested as a balanced tree, to stay within the kernel's limit on depth."""


class Untranslatable(ValueError):
    """The other side has no form of this expression."""


def to_term(expression: sp.Basic, values: Mapping[Any, Term | int | Definition] | None = None) -> Term:
    """A symbol becomes the variable of its name, unless `values` gives it a term. Nothing is evaluated.

    `values` may also give a definition for an undefined function, such as `sp.Function("f")`.
    """
    if not isinstance(expression, sp.Basic):
        raise Untranslatable(f"{expression!r} is not a SymPy expression")
    scope = {symbol: num(value) if isinstance(value, int) else value for symbol, value in (values or {}).items()}
    named = {symbol: var(symbol.name) for symbol in expression.free_symbols - scope.keys()}
    if len(set(named.values())) < len(named):
        raise Untranslatable(f"two different symbols of {expression} have the same name")
    return _term(expression, scope | named)


def _term(expression: sp.Basic, scope: _Scope) -> Term:
    if isinstance(known := scope.get(expression), Term):
        return known
    if isinstance(known := scope.get(expression.func), Definition):
        return known(*(_term(arg, scope) for arg in expression.args))
    if expression.is_Rational:
        return num(fmpq(expression.p, expression.q))
    if expression.is_Add:
        return _sum(expression, scope)
    if expression.is_Mul or expression.is_Pow:
        return _quotient(expression, scope)
    if isinstance(expression, sp.Piecewise) and expression.args[-1].cond is sp.true:
        result = _term(expression.args[-1].expr, scope)
        for value, test in reversed(expression.args[:-1]):
            result = make("if", _term(test, scope), _term(value, scope), result)
        return result
    op = _OPS.get(expression.func if expression.args else expression)
    if op is None:
        raise Untranslatable(f"the kernel has no term for {expression}")
    if op in _RANGES:
        *inner, (index, first, last) = expression.limits
        body = expression.func(expression.function, *inner) if inner else expression.function
        k = fresh("k", REAL, [term for term in scope.values() if isinstance(term, Term)])
        return make(op, fn(k, _term(body, {**scope, index: k})), _term(first, scope), _term(last, scope))
    args = [_term(arg, scope) for arg in (sp.ordered(expression.args) if op in _ASSOCIATIVE else expression.args)]
    return _chain(op, args) if op in _ASSOCIATIVE else make(op, *args)


def _chain(op: str, terms: Sequence[Term]) -> Term:
    return reduce(lambda a, b: make(op, a, b), terms) if 0 < len(terms) <= _LONGEST_CHAIN else joined(op, terms, ONE)


def _is_negative(expression: sp.Expr) -> bool:
    return bool(expression.as_coeff_Mul()[0].is_negative)


def _sum(expression: sp.Expr, scope: _Scope) -> Term:
    parts = expression.as_ordered_terms()
    added = [_term(part, scope) for part in parts if not _is_negative(part)] or [_term(parts.pop(0), scope)]
    taken = [_term(-part, scope) for part in parts if _is_negative(part)]
    return _chain("-", [_chain("+", added), *(taken if len(taken) < _LONGEST_CHAIN else [_chain("+", taken)])])


def _quotient(expression: sp.Expr, scope: _Scope) -> Term:
    coefficient, rest = expression.as_coeff_Mul(rational=True)
    top = [num(abs(coefficient.p))] if abs(coefficient.p) != 1 else []
    bottom = [num(coefficient.q)] if coefficient.q != 1 else []
    for factor in rest.as_ordered_factors():
        if not factor.is_Pow:
            top.append(_term(factor, scope))
        elif _is_negative(factor.exp):
            bottom.append(_power(factor.base, -factor.exp, scope))
        else:
            top.append(_power(factor.base, factor.exp, scope))
    if coefficient.is_negative:
        top[:1] = [-(top[0] if top else ONE)]
    return _chain("*", top) / _chain("*", bottom) if bottom else _chain("*", top)


def _power(base: sp.Expr, exponent: sp.Expr, scope: _Scope) -> Term:
    term = _term(base, scope)
    return term if exponent == 1 else make("sqrt", term) if exponent is sp.S.Half else term ** _term(exponent, scope)


def to_sympy(term: Term, symbols: Iterable[sp.Symbol] = ()) -> sp.Basic:
    """A variable becomes the one of `symbols` that has its name, or else a real symbol."""
    return _expression(term, {var(symbol.name): symbol for symbol in symbols})


def _expression(term: Term, known: dict[Term, sp.Basic]) -> sp.Basic:
    if term not in known:
        known[term] = _build(term, known)
    return known[term]


def _build(term: Term, known: dict[Term, sp.Basic]) -> sp.Basic:
    op = term.op
    if op == "num":
        return sp.Rational(int(term.data.p), int(term.data.q))
    if op == "var" and term.type == REAL:
        return sp.Symbol(term.data, real=True)
    if op in _CONSTANTS:
        return _CONSTANTS[op]
    if op in _RANGES:
        k, body = opened(term.args[0], "k")
        index = sp.Dummy(k.data, integer=True)
        scope = {x: _expression(x, known) for x in term.args[0].free} | {k: index}
        return _RANGES[op](_expression(body, scope), (index, *(_expression(end, known) for end in term.args[1:])))
    if op in _BUILDERS:
        return _BUILDERS[op](*(_expression(arg, known) for arg in term.args))
    spelled = unfolded(term) if op == "def" else expand(term)
    if spelled is term:
        raise Untranslatable(f"SymPy has no form of {term}")
    return _expression(spelled, known)
