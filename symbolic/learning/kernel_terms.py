"""Translates an expression into a kernel term about every learning problem.

The kernel reads an undefined or infinite term as some real number. So a translation comes with conditions, which hold
only if every part of the expression is defined and finite.
"""

from collections.abc import Callable, Iterable
from functools import cache
from typing import NamedTuple

from symbolic.kernel.domains import conditions, over_range
from symbolic.kernel.terms import (
    FALSE,
    ONE,
    SIGNATURES,
    TRUE,
    ZERO,
    Term,
    conjunction,
    eq,
    fn,
    forall,
    implies,
    is_whole,
    joined,
    make,
    negation,
    num,
    replace,
    var,
)
from symbolic.kernel.types import BOOL, REAL
from symbolic.language import functions as f
from symbolic.language.probability import (
    STANDARD,
    SUBSET,
    SUPERSAMPLE,
    N,
    average,
    count,
    i,
    literal,
    loss,
    n,
    number,
    position,
    prior,
    restricted,
    w,
)
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.expressions.reading import read_quantity
from symbolic.learning.expressions.tree import Node
from symbolic.learning.values import Skipped

Lookup = Callable[[str], Quantity]

MAX_PARTS, MAX_NESTING = 2000, 80


class Translation(NamedTuple):
    term: Term
    conditions: tuple[Term, ...]


def inlined(tree: Node, lookup: Lookup) -> Node:
    """The tree with each named quantity replaced by its formula. Raises `Skipped` if one has none."""
    parts = 0

    @cache
    def meaning(name: str) -> Node:
        formula = lookup(name).formula
        if formula is None:
            raise Skipped(f"it uses [{name}], which has no formula that the kernel can evaluate")
        return read_quantity(formula)

    def visit(node: Node, depth: int) -> Node:
        nonlocal parts
        parts += 1
        if parts > MAX_PARTS or depth > MAX_NESTING:
            raise Skipped("too large: it is too long once the quantities that it names are written out")
        if node.op == "named":
            return visit(meaning(node.data), depth + 1)
        return Node(node.op, tuple(visit(arg, depth + 1) for arg in node.args), node.data)

    return visit(tree, 0)


def uses_supersample(tree: Node) -> bool:
    return any(node.op in ("T", "J", "example") for node in tree.walk())


def translate(tree: Node, width: Term = ONE) -> Translation:
    """A number, or a relation that must hold at every outcome of positive probability. `width` stands for `L`.

    The tree must be `inlined`. Raises `Skipped` if the kernel has no way to say it.
    """
    translator = _Translator(uses_supersample(tree), width)
    term = translator.term(tree)
    if tree.random and term.type == BOOL and tree.op != "J":
        term = translator.space.surely(term)
    return Translation(term, tuple(dict.fromkeys(map(translator.always, translator.conditions))))


def _positive(node: Node) -> bool:
    """Whether it is evidently positive wherever it has a value."""
    if node.op in ("*", "/", "sqrt", "E", "avg", "^"):
        return all(map(_positive, node.args[: 2 if node.op in "*/" else 1]))
    if node.op == "+":
        return any(map(_positive, node.args)) and _nonnegative(node)
    return bool(node.data > 0) if node.op == "num" else node.op in ("n", "exp", "pi", "e")


def _nonnegative(node: Node) -> bool:
    if node.op in ("+", "*", "/", "min", "max"):
        return all(map(_nonnegative, node.args))
    if node.op in ("E", "avg", "pairs", "subsets", "sum", "prod", "^"):
        exponent = node.args[1].data if node.op == "^" and node.args[1].op == "num" else None
        return _nonnegative(node.args[0]) or (exponent is not None and (exponent / 2).q == 1)
    if node.op == "num":
        return bool(node.data >= 0)
    return node.op in ("I", "KL", "L", "J", "abs", "sqrt", "indicator", "h", "kl") or _positive(node)


def _determines(known: Node, part: Node) -> bool:
    """Whether a variable is evidently a function of those in a tuple."""
    return part in known.args or (part.op in ("Z", "T", "J") and Node(part.op, (Node("all"),)) in known.args)


class _Translator:
    def __init__(self, supersample: bool, width: Term) -> None:
        self.space = SUPERSAMPLE if supersample else STANDARD
        self.conditions: list[Term] = []
        self._width = width
        self._bound: dict[str, Term] = {}

    def always(self, formula: Term) -> Term:
        """It fails with probability 0, which is quicker to check than that it holds with probability 1."""
        return eq(self.space.Pr(negation(formula)), 0) if self.space.outcome in formula.free else formula

    def term(self, node: Node) -> Term:
        op, args, space = node.op, node.args, self.space
        match op:
            case "num":
                return num(node.data)
            case "n" | "L":
                return n if op == "n" else self._width
            case "W" | "R" | "r_S":
                return {"W": space.W, "R": space.R, "r_S": space.r}[op]
            case "index":
                index = self._bound[node.data]
                return index if index.type == REAL else number(index)
            case "Z" | "T" | "J":
                return self._entries({"Z": space.S, "T": SUPERSAMPLE.T, "J": SUPERSAMPLE.J}[op], args[0])
            case "example":
                return SUPERSAMPLE.T(self._position(args[0]), self._side(args[1]))
            case "loss":
                return loss(*map(self.term, args))
            case "tuple":
                return joined("pair", [self.term(arg) for arg in args], TRUE)
            case "indicator":
                return f.indicator(self.term(args[0]))
            case "E":
                return space.E(self._real(args[0]), self._given(args[1]))
            case "I":
                return space.I(self.term(args[0]), self.term(args[1]), self._given(args[2]))
            case "KL":
                return self._divergence(*args)
            case "sum" | "prod" | "avg" | "pairs" | "subsets":
                return self._over(node)
            case "and":
                return conjunction(map(self.term, args))
            case "=" | "!=" if (sides := [self.term(arg) for arg in args])[0].type == sides[1].type:
                return make(op, *sides)
        return self._operator(node)

    def _real(self, node: Node) -> Term:
        term = self.term(node)
        if term.type not in (REAL, BOOL):
            raise Skipped("the kernel does not read an example or a hypothesis as a number")
        return f.indicator(term) if term.type == BOOL else term

    def _operator(self, node: Node) -> Term:
        op = node.op
        if op not in SIGNATURES:
            raise Skipped(f"the kernel has no operator {op}")
        args = [self._real(arg) for arg in node.args]
        evident = {"/": _positive, "log": _positive, "log2": _positive, "sqrt": _nonnegative}.get(op)
        if not (evident and evident(node.args[-1])):
            holes = [arg if arg.op == "num" else var(f"#hole{place}") for place, arg in enumerate(args)]
            filled = dict(zip(holes, args, strict=True))
            self.conditions += [replace(condition, filled) for condition in conditions(make(op, *holes))]
        if op in ("*", "^") and args[0] is ONE and (op == "*" or args[1].op == "num"):
            return args[1] if op == "*" else ONE
        return make(op, *args)

    def _given(self, node: Node) -> Term | None:
        return self.term(node) if node.args else None

    def _entries(self, whole: Term, where: Node) -> Term:
        if where.op == "all":
            return whole
        if where.op not in ("subset", "complement"):
            return whole(self._position(where))
        subset = self._bound[where.data]
        return restricted(whole, subset if where.op == "subset" else fn(i, negation(subset(i))))

    def _position(self, node: Node) -> Term:
        if node.op == "index" and self._bound[node.data].type == N:
            return self._bound[node.data]
        index = self._real(node)
        if is_whole(index) and index.data >= 1:
            return literal(int(index.data.p))
        self.conditions.append(f.both(f.integer(index), f.between(1, index, n)))
        return position(index)

    def _side(self, node: Node) -> Term:
        side = self._real(node)
        if side is ZERO or side is ONE:
            return TRUE if side is ONE else FALSE
        if side.op == "if":
            return side.args[0]
        if side.op == "-" and side.args[0] is ONE and side.args[1].op == "if":
            return negation(side.args[1].args[0])
        self.conditions.append(f.either(eq(side, 0), eq(side, 1)))
        return eq(side, 1)

    def _divergence(self, given: Node, other: Node) -> Term:
        space, known = self.space, self._given(given)
        law = prior if other.op == "prior" else fn(w, space.Pr(eq(space.W, w), self._given(other)))
        if other.op == "prior":
            self.conditions.append(ZERO < prior(space.W))
        elif not all(_determines(given, part) for part in other.args):
            self.conditions.append(forall(w, implies(ZERO < space.Pr(eq(space.W, w), known), ZERO < law(w))))
        return space.KL(space.W, law, known)

    def _over(self, node: Node) -> Term:
        op, limits = node.op, [self._real(arg) for arg in node.args[1:]]
        counted = op in ("sum", "prod") and limits != [ONE, n]
        type_ = SUBSET if op == "subsets" else REAL if counted else N
        names = [var(f"#{len(self._bound)}{name}", type_) for name in node.data]
        outer, around = self.conditions, self._bound
        self.conditions, self._bound = [], around | dict(zip(node.data, names, strict=True))
        body, x, y = self._real(node.args[0]), names[0], names[-1]
        inner, self.conditions, self._bound = self.conditions, outer, around

        def require(own: Iterable[Term], everywhere: Callable[[Term], Term]) -> None:
            self.conditions += [*own, *map(everywhere, inner)]

        whole = [f.integer(limit) for limit in limits if limit is not n and not is_whole(limit)]
        if counted:
            require(whole, lambda condition: over_range(x, limits[0], limits[1], condition))
            return (f.series if op == "sum" else f.product)(body, x, *limits)
        if op == "subsets":
            chosen = eq(count(i, x(i)), limits[0])
            require([*whole, f.between(0, limits[0], n)], lambda condition: forall(x, implies(chosen, condition)))
            return f.total(x, f.indicator(chosen) * body) / f.binomial(n, limits[0])
        if op == "pairs":
            require([], lambda condition: forall(x, forall(y, implies(f.differs(x, y), condition))))
            return f.total(x, f.total(y, f.indicator(f.differs(x, y)) * body))
        require([], lambda condition: forall(x, condition) if x in condition.free else condition)
        return average(x, body) if op == "avg" else make(op, fn(x, body))
