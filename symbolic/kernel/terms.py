"""Terms: typed, beta- and eta-normal, and shared, so that equal terms are the same object.

Bound variables are de Bruijn indices, which only this file makes. So no rule ever renames a variable.
"""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from functools import lru_cache
from threading import RLock
from typing import Any, NoReturn, TypeAlias
from weakref import WeakValueDictionary

from flint import fmpq

from symbolic.kernel.limits import MAX_BITS, MAX_DEPTH, Rejected, TooLarge, spend
from symbolic.kernel.types import BOOL, REAL, Type, arrow, match, product

_FINITE, _A, _B = Type("A"), Type("'A"), Type("'B")
_TABLE: tuple[tuple[str, tuple[Type, ...], Type], ...] = (
    ("pi e", (), REAL),
    ("neg exp log log2 sqrt abs sinh cosh tanh erf erfc factorial floor ceil h", (REAL,), REAL),
    ("+ - * / ^ min max binomial kl", (REAL, REAL), REAL),
    ("series product", (arrow(REAL, REAL), REAL, REAL), REAL),  # over the integers from the first to the last
    ("sum prod", (arrow(_FINITE, REAL),), REAL),
    ("mean", (arrow(_A, REAL),), REAL),  # every type is a probability space, and this is its integral
    ("integrable", (arrow(_A, REAL),), BOOL),
    ("measurable", (arrow(_A, _B),), BOOL),
    ("sup", (arrow(_A, REAL), arrow(_A, BOOL)), REAL),  # over the values that meet the condition
    ("list", (arrow(REAL, _A), REAL, REAL), product(REAL, arrow(REAL, _A))),  # its length, and its entries from 1 on
    ("true false", (), BOOL),
    ("not", (BOOL,), BOOL),
    ("and or =>", (BOOL, BOOL), BOOL),
    ("< <= > >=", (REAL, REAL), BOOL),
    ("= !=", (_A, _A), BOOL),
    ("integer", (REAL,), BOOL),
    ("forall", (arrow(_A, BOOL),), BOOL),
    ("if", (BOOL, _A, _A), _A),
    ("@", (arrow(_A, _B), _A), _B),
    ("pair", (_A, _B), product(_A, _B)),
    ("fst", (product(_A, _B),), _A),
    ("snd", (product(_A, _B),), _B),
)
SIGNATURES = {op: (takes, gives) for ops, takes, gives in _TABLE for op in ops.split()}
BINDERS = ("forall", "sum", "prod", "series", "product", "mean", "integrable", "measurable", "sup")
"""Operators whose first argument is a function."""
RELATIONS = ("<", "<=", "=", ">=", ">", "!=")
SHANNON = {"entropy": (REAL, 1, 2), "information": (REAL, 2, 3), "indep": (BOOL, 2, 64), "markov": (BOOL, 3, 64)}
"""Operators on groups of named random variables, with the least and the most groups that each takes."""

Operand: TypeAlias = "Term | int | fmpq"


def _operator(op: str, swap: bool = False) -> Callable[[Term, Operand], Term]:
    return lambda a, b: make(op, b, a) if swap else make(op, a, b)


class Term:
    """Build terms with the functions below and Python's operators. `a == b` asks if two terms are the same."""

    __slots__ = ("__weakref__", "args", "data", "depth", "free", "loose", "op", "type")
    op: str
    args: tuple[Term, ...]
    data: Any
    type: Type
    depth: int
    free: frozenset[Term]
    loose: int
    """Bit k is set if index k occurs without its binder."""

    __add__, __radd__ = _operator("+"), _operator("+", True)
    __sub__, __rsub__ = _operator("-"), _operator("-", True)
    __mul__, __rmul__ = _operator("*"), _operator("*", True)
    __truediv__, __rtruediv__ = _operator("/"), _operator("/", True)
    __pow__, __rpow__ = _operator("^"), _operator("^", True)
    __le__, __ge__ = _operator("<="), _operator("<=", True)
    __lt__, __gt__ = _operator("<"), _operator("<", True)

    def __neg__(self) -> Term:
        return make("neg", self)

    def __call__(self, *arguments: Operand) -> Term:
        return make("@", self, arguments[0])(*arguments[1:]) if arguments else self

    def __bool__(self) -> NoReturn:
        raise TypeError("a term has no truth value in Python")

    def __reduce__(self) -> tuple[Any, ...]:
        return _node, (self.op, self.args, self.data, self.type)

    def __repr__(self) -> str:
        from symbolic.kernel.printer import brief

        return brief(self)


@dataclass(frozen=True)
class Definition:
    """A name for a closed term. A use holds the definition itself, so a name cannot be given a second meaning."""

    name: str
    parameters: tuple[Term, ...]
    body: Term

    def __post_init__(self) -> None:
        if len({p.data for p in self.parameters if p.op == "var"}) != len(self.parameters):
            raise Rejected(f"the parameters of {self.name} must be variables with different names")
        if not self.body.free <= set(self.parameters) or random_variables([self.body]):
            raise Rejected(f"the definition of {self.name} uses a variable that is not its parameter")
        if not type_variables([self.body]) <= type_variables(self.parameters):
            raise Rejected(f"the definition of {self.name} uses a type that is in none of its parameters")

    def __call__(self, *arguments: Operand) -> Term:
        args = tuple(map(as_term, arguments))
        return _node("def", args, self, _result_type(self, *[arg.type for arg in args]))

    def types(self, args: Sequence[Term]) -> dict[str, Type]:
        return _match(self.name, [p.type for p in self.parameters], [arg.type for arg in args])

    def function(self, args: Sequence[Term]) -> Term:
        """The body as a function of the parameters, at the types of `args`."""
        return _function(self, *self.types(args).items())


@lru_cache(maxsize=2**10)
def _function(definition: Definition, *types: tuple[str, Type]) -> Term:
    body = definition.body
    for parameter in reversed(definition.parameters):
        body = fn(parameter, body)
    return retype(body, dict(types))


_Visit = Callable[[Term, int], Term | None]
_shared: WeakValueDictionary[tuple[Any, ...], Term] = WeakValueDictionary()
_sharing = RLock()


def _node(op: str, args: tuple[Term, ...], data: Any, type_: Type) -> Term:
    spend(4)
    key = (op, args, (data.p, data.q) if op == "num" else data, type_)
    if (term := _shared.get(key)) is None:
        term = Term()
        term.op, term.args, term.data, term.type = op, args, data, type_
        term.depth, term.loose = 1, 1 << data if op == "bound" else 0
        term.free = frozenset([term] if op == "var" else [])
        for arg in args:
            term.depth = max(term.depth, arg.depth + 1)
            term.loose |= arg.loose >> 1 if op == "fn" else arg.loose
            term.free = term.free if arg.free <= term.free else term.free | arg.free
        if len(term.free) > 16:
            spend(len(term.free))
        if term.depth > MAX_DEPTH:
            raise TooLarge(f"a term is nested more than {MAX_DEPTH} deep")
        with _sharing:  # another thread may have made the same term meanwhile
            term = _shared.setdefault(key, term)
    return term


def _match(name: str, takes: Sequence[Type], given: Sequence[Type]) -> dict[str, Type]:
    found: dict[str, Type] = {}
    if len(takes) != len(given) or not all(match(*pair, found) for pair in zip(takes, given, strict=True)):
        wanted, got = (", ".join(map(str, types[:12])) for types in (takes, given))
        raise Rejected(f"{name} takes ({wanted}), not ({got})")
    return found


@lru_cache(maxsize=2**14)
def _result_type(op: str | Definition, *given: Type) -> Type:
    if isinstance(op, Definition):
        return op.body.type.substitute(_match(op.name, [p.type for p in op.parameters], given))
    takes, gives = SIGNATURES[op]
    return gives.substitute(_match(op, takes, given))


def num(value: int | fmpq) -> Term:
    value = fmpq(value)
    if value.height_bits() > MAX_BITS:
        raise TooLarge(f"a number has more than {MAX_BITS} bits")
    spend(value.height_bits() >> 9)
    return _node("num", (), value, REAL)


def as_term(value: Operand) -> Term:
    return value if isinstance(value, Term) else num(value)


def var(name: str, type_: Type = REAL) -> Term:
    return _node("var", (), name, type_)


def shannon(op: str, *groups: Iterable[str]) -> Term:
    """`H(A)`, `H(A|B)`, `I(A;B)`, `I(A;B|C)`, `indep(A, B, ...)` or `markov(A, B, C, ...)`."""
    type_, least, most = SHANNON[op]
    data = tuple(tuple(group) for group in groups)
    if not least <= len(data) <= most or not all(data):
        raise Rejected(f"{op} takes {least} to {most} groups of random variables, none of them empty")
    spend(sum(map(len, data)))
    return _node(op, (), data, type_)


def is_whole(term: Term) -> bool:
    """Is this an integer literal?"""
    return term.op == "num" and term.data.q == 1


def make(op: str, *operands: Operand) -> Term:
    """Apply an operator of `SIGNATURES`. A sign or a fraction bar on literals is part of the literal."""
    args = tuple([x if type(x) is Term else as_term(x) for x in operands])
    type_ = _result_type(op, *[arg.type for arg in args])
    if op == "@" and args[0].op == "fn":
        return _open(args[0].args[0], args[1])
    if op in ("fst", "snd") and args[0].op == "pair":
        return args[0].args[op == "snd"]
    if op == "neg" and args[0].op == "num":
        return num(-args[0].data)
    if op == "/" and is_whole(args[0]) and is_whole(args[1]) and args[1].data != 0:
        return num(args[0].data / args[1].data)
    return _node(op, args, None, type_)


def _lambda(domain: Type, body: Term) -> Term:
    if body.op == "@" and body.args[1].op == "bound" and body.args[1].data == 0 and not body.args[0].loose & 1:
        return _shift(body.args[0], -1)
    return _node("fn", (body,), None, arrow(domain, body.type))


def rebuild(term: Term, args: Sequence[Term]) -> Term:
    """The same operator on other arguments."""
    if term.op == "fn":
        return _lambda(term.type.parts[0], args[0])
    if term.op == "def":
        return term.data(*args)  # type: ignore[no-any-return]
    return make(term.op, *args) if args else term


def _transform(root: Term, visit: _Visit) -> Term:
    """Rebuild top down. `visit` gets a subterm and how many binders are above it, and gives None to go inside."""
    return _walk(root, 0, visit, {})


def _walk(term: Term, depth: int, visit: _Visit, done: dict[tuple[Term, int], Term]) -> Term:
    """Not a closure, which would refer to itself and leave every term that it made to the cycle collector."""
    new = visit(term, depth)
    if new is None and (new := done.get((term, depth))) is None:
        inner = depth + (term.op == "fn")
        new = done[term, depth] = rebuild(term, [_walk(arg, inner, visit, done) for arg in term.args])
    return new


def _shift(root: Term, by: int) -> Term:
    def visit(term: Term, depth: int) -> Term | None:
        if not term.loose >> depth:
            return term
        return _node("bound", (), term.data + by, term.type) if term.op == "bound" else None

    return _transform(root, visit) if root.loose and by else root


def _open(body: Term, argument: Term) -> Term:
    def visit(term: Term, depth: int) -> Term | None:
        if not term.loose >> depth:
            return term
        if term.op != "bound":
            return None
        return _shift(argument, depth) if term.data == depth else _node("bound", (), term.data - 1, term.type)

    return _transform(body, visit)


def fn(variable: Term, body: Operand) -> Term:
    """The function that takes `variable` to `body`."""
    if variable.op != "var":
        raise Rejected(f"{variable} is not a variable")

    def visit(term: Term, depth: int) -> Term | None:
        if term is variable:
            return _node("bound", (), depth, variable.type)
        return None if variable in term.free else term

    return _lambda(variable.type, _transform(as_term(body), visit))


def replace(root: Term, new: Mapping[Term, Term]) -> Term:
    """Replace subterms, all at once."""
    if any(old.type != term.type for old, term in new.items()):
        raise Rejected("a term can only be replaced by one of its own type")
    return _transform(root, lambda term, _: new.get(term))


def retype(root: Term, types: Mapping[str, Type]) -> Term:
    """Replace type variables."""
    done: dict[Term, Term] = {}

    def walk(term: Term) -> Term:
        if term not in done:
            spend(1)
            args = [walk(arg) for arg in term.args]
            if term.op in ("var", "bound"):
                done[term] = _node(term.op, (), term.data, term.type.substitute(types))
            elif term.op == "fn":
                done[term] = _lambda(term.type.parts[0].substitute(types), args[0])
            else:
                done[term] = rebuild(term, args)
        return done[term]

    return walk(root)


def subterms(roots: Iterable[Term]) -> Iterator[Term]:
    """Each subterm once, from left to right. Those under a binder may hold loose indices."""
    seen: set[Term] = set()
    stack = list(roots)[::-1]
    while stack:
        term = stack.pop()
        if term not in seen:
            spend(1)
            seen.add(term)
            yield term
            stack.extend(reversed(term.args))


def type_variables(roots: Iterable[Term]) -> set[str]:
    return {name for type_ in {term.type for term in subterms(roots)} for name in type_.variables}


def random_variables(roots: Iterable[Term]) -> set[str]:
    return {name for term in subterms(roots) if term.op in SHANNON for group in term.data for name in group}


def fresh(stem: str, type_: Type, avoid: Iterable[Term]) -> Term:
    """A variable whose name is free in none of the terms."""
    taken = {v.data for term in avoid for v in term.free}
    names = (f"{stem}{k or ''}" for k in range(len(taken) + 1))
    return var(next(name for name in names if name not in taken), type_)


def opened(function: Term, stem: str = "x") -> tuple[Term, Term]:
    """A new variable, and the function's value at it."""
    variable = fresh(stem, function.type.parts[0], [function])
    return variable, function(variable)


ZERO, ONE, TRUE, FALSE = num(0), num(1), make("true"), make("false")


def eq(left: Operand, right: Operand) -> Term:
    return make("=", left, right)


def negation(formula: Term) -> Term:
    return make("not", formula)


def forall(variable: Term, body: Term) -> Term:
    return make("forall", fn(variable, body))


def implies(*formulas: Term) -> Term:
    """`a => b => c`."""
    return make("=>", formulas[0], implies(*formulas[1:])) if formulas[1:] else formulas[0]


def joined(op: str, terms: Sequence[Term], empty: Term) -> Term:
    """`a op b op c`, as a balanced tree, so that a long one is not deep."""
    if len(terms) <= 1:
        return terms[0] if terms else empty
    half = (len(terms) + 1) // 2
    return make(op, joined(op, terms[:half], empty), joined(op, terms[half:], empty))


def conjunction(formulas: Iterable[Term]) -> Term:
    return joined("and", [f for f in dict.fromkeys(formulas) if f is not TRUE], TRUE)


def conjuncts(formula: Term) -> list[Term]:
    parts, todo = [], [formula]
    while todo:
        spend(1)
        part = todo.pop()
        if part.op == "and":
            todo += reversed(part.args)
        else:
            parts.append(part)
    return parts


def chain(term: Term) -> list[Term]:
    """The links of `a < b <= c`, or nothing if `term` is not a chain."""
    links: list[Term] = []
    todo = [term]
    while todo:
        part = todo.pop()
        if part.op == "and":
            todo += reversed(part.args)
        elif part.op not in RELATIONS or len(links) > 64 or (links and links[-1].args[1] is not part.args[0]):
            return []
        else:
            links.append(part)
    return links if sum(link.op == "!=" for link in links) < 2 else []  # `a != b != c` would say that all differ
