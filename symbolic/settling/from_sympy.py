"""SymPy relations as the text of a claim. It walks the tree: SymPy's printers and parsers play no part.

`numerics/sympy_bridge.py` makes proposals, which may differ from their source at the edges. A claim may not.
"""

from collections.abc import Iterable, Iterator
from typing import Any

import sympy as sp

from symbolic.language.reading import Unreadable, read_claim
from symbolic.language.syntax.source import MAX_LENGTH, Source
from symbolic.language.syntax.tokens import Scanner
from symbolic.system.text import plain, shortened

_RELATIONS = {sp.Lt: "<", sp.Le: "<=", sp.Eq: "=", sp.Ge: ">=", sp.Gt: ">", sp.Ne: "!="}
_FUNCTIONS = {
    **{f: f.__name__ for f in (sp.exp, sp.log, sp.sinh, sp.cosh, sp.tanh, sp.erf, sp.erfc)},
    **{f: f.__name__ for f in (sp.factorial, sp.binomial, sp.floor)},
    sp.ceiling: "ceil",
    sp.Abs: "abs",
    sp.Min: "min",
    sp.Max: "max",
}
_CONSTANTS = {type(sp.pi): "pi", type(sp.E): "e"}
_RANGES = {sp.Sum: "sum", sp.Product: "prod"}
_SIGNS = {"zero": "=", "positive": ">", "negative": "<", "nonnegative": ">=", "nonpositive": "<=", "nonzero": "!="}
"""The strongest first."""


def _brief(value: object) -> str:
    return shortened(plain(str(value)), 80)


def _as_one_name(name: str) -> str:
    """A given that says nothing but that a symbol such as `ab` is one variable, and no product."""
    stem, _, subscript = name.rstrip("'").partition("_")
    lowered = f"_{{{subscript.replace('_', ',')}}}" * bool(subscript)
    return rf"\mathrm{{{stem}}}{lowered}{name[len(name.rstrip(chr(39))) :]} \in \mathbb{{R}}"


def _is_glued(claim: str, given: list[str], integers: list[str]) -> bool:
    try:
        read_claim(claim, given, integers)
    except Unreadable as error:
        return "as one variable" in str(error)
    return False


def _variable(spelling: str) -> str:
    """The name that the reader of claims gives to this spelling."""
    try:
        tokens = Scanner(Source("symbol", spelling), whole_words=True).tokens
        if [token.type for token in tokens] == ["NAME"]:
            relation = read_claim(f"{tokens[0].value} >= 0", [_as_one_name(tokens[0].value)])
            if len(relation.variables) == 1 and relation.variables[0] in relation.conclusion.args:
                return str(relation.variables[0].data)
    except Unreadable:
        pass
    raise ValueError(f"a claim cannot have a variable called {_brief(spelling)!r}; rename the symbol")


def _assumed(symbol: sp.Symbol) -> list[str]:
    """The assumptions that a claim can state, if they imply all the others. To drop one would change the claim."""
    kept = [key for key in ("integer", *_SIGNS) if symbol.assumptions0.get(key)]
    stated = sp.Symbol("x", real=True, **dict.fromkeys(kept, True))
    if symbol.assumptions0 not in (stated.assumptions0, sp.Symbol("x").assumptions0):
        raise ValueError(
            f"the symbol {_brief(symbol.name)} has an assumption that a claim cannot state; "
            f"use only real, integer, {', '.join(_SIGNS)}, and put the rest in a given"
        )
    return kept


class _Translation:
    def __init__(self) -> None:
        self.symbols: dict[str, sp.Symbol] = {}
        self.free: dict[str, list[str]] = {}
        """The assumptions of each symbol that occurs outside a sum over it."""
        self._names: dict[sp.Symbol, str] = {}
        self._bound: list[sp.Symbol] = []

    def name(self, symbol: Any) -> str:
        if type(symbol) not in (sp.Symbol, sp.Dummy):
            raise ValueError(f"{_brief(symbol)} is not a SymPy symbol")
        if symbol not in self._names:
            name = self._names[symbol] = _variable(symbol.name)
            if self.symbols.setdefault(name, symbol) != symbol:
                raise ValueError(f"two different symbols would both be the variable {name}; rename one")
        if symbol not in self._bound and self._names[symbol] not in self.free:
            self.free[self._names[symbol]] = _assumed(symbol)
        return self._names[symbol]

    def relation(self, value: Any) -> str:
        if isinstance(value, bool) or value is sp.true or value is sp.false:
            raise ValueError(
                f"Python or SymPy has already decided this relation to be {value}, and nothing is left to check; "
                "write it as Eq(a, b, evaluate=False), Le(a, b, evaluate=False) or the like, or as text"
            )
        if type(value) not in _RELATIONS:
            raise ValueError(f"expected text or one SymPy relation, such as x**2 >= 0, and not {_brief(value)}")
        return f"{self.text(value.lhs)} {_RELATIONS[type(value)]} {self.text(value.rhs)}"

    def text(self, node: Any) -> str:
        if len(text := self._text(node)) > MAX_LENGTH:
            raise ValueError(f"as text, this is longer than the limit of {MAX_LENGTH:,} characters")
        return text

    def _text(self, node: Any) -> str:
        kind = type(node)
        if kind in (sp.Symbol, sp.Dummy):
            return self.name(node)
        if isinstance(node, sp.Rational):
            return str(node.p) if node.q == 1 else f"{node.p}/{node.q}"
        if kind in _CONSTANTS:
            return _CONSTANTS[kind]
        if kind is sp.UnevaluatedExpr:
            return f"({self.text(node.args[0])})"
        if kind is sp.Add:
            first, *rest = (self._bracketed(part, type(part) is sp.Add) for part in node.args)
            return first + "".join(f" - {part[1:]}" if part[0] == "-" else f" + {part}" for part in rest)
        if kind in (sp.Mul, sp.Pow):
            return self._product(node.args if kind is sp.Mul else [node])
        if kind is sp.log and len(node.args) == 2:
            return f"(log({self.text(node.args[0])})/log({self.text(node.args[1])}))"
        if kind in _FUNCTIONS:
            return f"{_FUNCTIONS[kind]}({', '.join(map(self.text, node.args))})"
        if kind in _RANGES:
            return self._range(_RANGES[kind], node.function, node.limits)
        if isinstance(node, sp.Float):
            raise ValueError(f"the float {node} is not exact; write a fraction with Rational, such as Rational(1, 10)")
        raise ValueError(f"a claim has nothing that means exactly {_brief(node)} ({kind.__name__})")

    def _bracketed(self, node: Any, needed: bool) -> str:
        return f"({self.text(node)})" if needed else self.text(node)

    def _atom(self, node: Any) -> str:
        return self._bracketed(node, not (node.is_Symbol or (node.is_Integer and node.p >= 0)))

    def _power(self, base: Any, exponent: Any) -> str:
        if exponent is sp.S.Half:
            return f"sqrt({self.text(base)})"
        return self._atom(base) if exponent is sp.S.One else f"{self._atom(base)}^{self._atom(exponent)}"

    def _product(self, factors: Iterable[Any]) -> str:
        """Only a constant negative power becomes a division: at x = 0 and y < 0, x^(-y) has a value and 1/x^y none."""
        negative, top, bottom = False, [], []
        for factor in factors:
            if isinstance(factor, sp.Rational):
                negative ^= factor.p < 0
                top += [str(abs(factor.p))] if abs(factor.p) != 1 else []
                bottom += [str(factor.q)] if factor.q != 1 else []
            elif type(factor) is not sp.Pow:
                top.append(self._bracketed(factor, type(factor) in (sp.Add, sp.Mul)))
            elif isinstance(factor.exp, sp.Rational) and factor.exp.p < 0:
                bottom.append(self._power(factor.base, -factor.exp))
            else:
                top.append(self._power(factor.base, factor.exp))
        return "-" * negative + ("*".join(top) or "1") + (f"/({'*'.join(bottom)})" if bottom else "")

    def _range(self, word: str, term: Any, limits: Any) -> str:
        if not limits:
            return self.text(term)
        *inner, (index, first, last) = limits
        ends = f"{self.text(first)}, {self.text(last)}"
        # Past the empty range SymPy negates a sum and inverts a product, and a claim's stay empty.
        if self._bound and (last - first).has(*self._bound):
            raise ValueError(f"the range of {_brief(index)} depends on an outer index; write this as text")
        if not (last - first + 1).is_nonnegative:
            raise ValueError(
                f"the range of {_brief(index)} may run backwards, where SymPy's {word} differs from a claim's; "
                "declare its limits with assumptions such as integer=True, nonnegative=True, or write this as text"
            )
        self._bound.append(index)
        text = f"{word}({self._range(word, term, inner)}, {self.name(index)}, {ends})"
        self._bound.pop()
        return text


def _each(value: object) -> Iterator[object]:
    if isinstance(value, list | tuple):
        for part in value:
            yield from part.args if isinstance(part, sp.And) else [part]
    elif value is not None:
        yield from _each([value])


def as_text(claim: object, given: object, integers: object) -> tuple[str, list[str], list[str]]:
    """Text stays as it is, and the symbols' assumptions join the givens and the integers. Raises `ValueError`."""
    translation = _Translation()

    def translated(place: str, value: object) -> str:
        try:
            if isinstance(value, str):
                return value
            return translation.name(value) if place == "integers" else translation.relation(value)
        except RecursionError:
            raise ValueError(f"{place}: this is nested too deeply") from None
        except ValueError as error:
            raise ValueError(f"{place}: {error}") from None

    text = translated("claim", claim)
    givens = [translated(f"given {k}", value) for k, value in enumerate(_each(given), 1)]
    whole = [translated("integers", value) for value in _each(integers)]
    for name, assumed in sorted(translation.free.items()):
        whole += [name] if "integer" in assumed else []
        givens += [f"{name} {_SIGNS[key]} 0" for key in assumed if key in _SIGNS][:1]
    if _is_glued(text, givens, whole):
        givens.append(", ".join(_as_one_name(name) for name in (*translation.free, "pi") if len(name) > 1))
    return text, givens, whole
