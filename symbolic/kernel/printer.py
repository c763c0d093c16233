"""Prints terms in the claim language."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from flint import fmpq, fmpz

from symbolic.kernel import printed, terms
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.limits import TooLarge
from symbolic.kernel.notation import is_indicator, setting_names, worded
from symbolic.kernel.printed import ATOM, INFIX, LISTED, LOOSE, RELATION, SIDE, Printed, at_level, form, leaf, listed
from symbolic.kernel.shipped import is_shipped
from symbolic.kernel.terms import ONE, ZERO, Definition, Term, chain, conjunction, conjuncts, fn, make, subterms, var
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.vocabulary import BINDING, NOTATIONS, RESERVED, VECTOR

if TYPE_CHECKING:
    from symbolic.kernel.evaluator import Table

MAX_PRINTED = 200_000
"""Operators and names in one statement."""
_KEYWORDS = "not and or if then else forall exists in for with given assuming where almost surely infinity Rademacher"


class Hidden(Exception):
    """The text would have to show a variable or a type that the printer leaves implicit."""


def number(value: fmpq) -> str:
    """A fraction, or the exact decimal where that is the natural way to write it."""
    text = str(value)
    if value.q >= 50:
        for places in range(1, min(len(text), 400)):
            if fmpz(10) ** places % value.q == 0:
                digits = str(abs(value.p) * 10**places // value.q).rjust(places + 1, "0")
                return min(f"{'-' * (value < 0)}{digits[:-places]}.{digits[-places:]}", text, key=len)
    return text


def bound_name(type_: Type, taken: Iterable[str], counter: bool = False) -> str:
    """A conventional name for a bound variable of this type."""
    by_type = {"Real": "kjim" if counter else "tuv", "Bool": "bc", "N": "ikj", "Z": "zy", "H": "wv", "*": "o"}
    by_type["->"] = "us" if type_.parts[1:] == (BOOL,) else "su"
    letters, taken = by_type.get(type_.name, "xyv"), set(taken)
    return next(name for k in range(len(taken) + 1) for c in letters if (name := f"{c}{k or ''}") not in taken)


def named(name: str, quoted: bool = False) -> Printed:
    return leaf("name", f'"{name}"' if quoted or name in (*_KEYWORDS.split(), "pi", "e", "finite") else name)


class Printer:
    """Means under one of the `weights` leave it implicit, with a `~` under the second."""

    def __init__(self, shown: Iterable[Term], weights: Iterable[Term] = (), budget: int = MAX_PRINTED) -> None:
        self.free = free = {variable for term in shown for variable in term.free}
        self.budget, self.marks = budget, dict(zip(weights, ("", "~"), strict=False))
        self.names = {term: name for weight in self.marks for term, name in setting_names(weight, free).items()}
        self.taken = {*(variable.data for variable in free), *self.names.values()}
        self.typed = any(variable.type != REAL for variable in free)
        """Whether a bound number says if it is an integer."""
        self.functions = {x for x in free if x.data == "loss" and self.marks}
        """The variables whose last argument goes in round brackets."""
        self.wished: list[Term] = []
        """Variables to name bound ones after."""
        self.hidden: set[Term | str] = set()
        self.seed: Term | None = None
        """The law of the seed from which a declared distribution is drawn."""
        self.total = False
        """Whether the claim says nothing of having values."""
        self.sure = False
        """Whether the first weight is known to be a distribution, and no outcome is bound."""
        self.implicit: dict[Definition, int] = {}
        """How many of a definition's first parameters may be left out, where the argument is the parameter."""
        self.spelled: set[Definition] = set()
        """The definitions that were printed by name."""

    @property
    def positions(self) -> bool:
        """Whether the elements of N are a setting's positions from 1 to n."""
        return "n" in self.names.values() and "W" in self.names.values() and any(w.op == "def" for w in self.marks)

    def text(self, term: Term, level: int = LOOSE) -> Printed:
        self.budget -= 1
        if self.budget < 0:
            return leaf("word", "...")
        text = leaf("name", self.names[term]) if term in self.names else self._print(term)
        if not term.args:  # a long number or list of names counts as many
            self.budget -= len(text) >> 4
        return at_level(level, text)

    def whole(self, text: str) -> str:
        """The text, unless a part of it was left out."""
        if self.budget < 0:
            raise TooLarge("this is too long to print")
        return str(text)

    def items(self, terms: Iterable[Term]) -> Printed:
        return listed(self.text(term, LISTED) for term in terms)

    def entries(self, term: Term) -> Printed:
        """A tuple without its brackets, and without inner ones that only balance it."""
        parts = [term]
        while len(parts) < 64 and any(part.op == "pair" for part in parts):
            parts = [x for part in parts for x in (part.args if part.op == "pair" else [part])]
        return self.items(parts if terms.joined("pair", parts, term) is term else term.args)

    def type(self, type_: Type, level: int = LOOSE) -> Printed:
        if type_.variables & self.hidden:
            raise Hidden
        self.budget -= len(str(type_)) >> 6
        return at_level(level, leaf("type", str(type_), LOOSE if type_.parts else ATOM))

    @contextmanager
    def bound(self, type_: Type, counter: bool = False, of: Term | None = None) -> Iterator[Term]:
        """A new variable, or a pair of them. If `of` passes it to a shipped definition, it is named as there."""
        probe = var("#probe", type_)
        if type_.name == "*":
            parts = [var(f"#part{k}", part) for k, part in enumerate(type_.parts)]
            each = [None if of is None else fn(part, of(make("pair", *parts))) for part in parts]
            with self.bound(parts[0].type, of=each[0]) as first, self.bound(parts[1].type, of=each[1]) as second:
                yield make("pair", first, second)
            return
        calls = (t for t in subterms([] if of is None or not self.implicit else [of(probe)]) if t.op == "def")
        passed = (pair for t in calls if is_shipped(t.data) for pair in zip(t.data.parameters, t.args, strict=True))
        like = Type("N" if counter and self.typed else {"W": "H"}.get(name := type_.name.lstrip("'"), name))
        usual = bound_name(type_ if type_.parts else like, self.taken, counter)
        wished = [x for x in self.wished if x.type == (Type("Integer") if counter else type_) and x.op == "var"]
        wished += [x for x, argument in passed if argument is probe]
        name = next((x.data for x in wished if x.data not in self.taken), usual)
        self.budget -= len(self.taken) + len(self.wished) >> 6
        self.taken.add(name)
        try:
            yield var(name, type_)
        finally:
            self.taken.remove(name)

    def _print(self, term: Term) -> Printed:
        op, args = term.op, term.args
        if op == "num" or (op == "fn" and term.type == VECTOR and args[0] is ZERO):
            text = number(term.data) if op == "num" else "0"
            return leaf("number", text, SIDE if "/" in text else printed.SIGNED if text[0] == "-" else ATOM)
        if op in ("var", "bound"):
            if term in self.hidden:
                raise Hidden
            return named(term.data if op == "var" else f"#{term.data}")
        if op in terms.SHANNON:
            return _shannon(op, term.data)
        if (short := worded(self, term)) is not None:
            return short
        if op == "def":
            op = NOTATIONS.get(term.data, "")
            if op not in terms.SIGNATURES and op not in BINDING:
                return self.call(term)
        if op == "and" and (links := chain(term)):
            sides = (self.text(side, SIDE) for side in (links[0].args[0], *(link.args[1] for link in links)))
            return form("{}" + "".join(f" {link.op} {{}}" for link in links), *sides, level=RELATION)
        if op in INFIX:
            op = "<=>" if op == "=" and any(arg.op in INFIX and arg.type == BOOL for arg in args) else op
            level, left, right = INFIX[op]
            a, b = self.text(args[0], left), self.text(args[1], SIDE if op in "+-" and args[1].op == "num" else right)
            a = form("({})", a) if op == "^" and a.form.startswith(("E(", "E~(")) else a
            b = leaf("bracket", f"({b})", ATOM, (b,)) if level == SIDE and b[0] == "-" else b
            return form(f"{{}}{op}{{}}" if level > SIDE else f"{{}} {op} {{}}", a, b, level=level)
        if op == "neg":
            return form("-{}", self.text(args[0], printed.POWER), level=printed.SIGNED)
        if op == "not":
            return form("not {}", self.text(args[0], SIDE), level=4)
        if op in (*terms.BINDERS, *BINDING, "fn") and op != "measurable":
            return self._binder(op, term if op == "fn" else args[0], () if op == "fn" else args[1:])
        if op == "if":
            if is_indicator(term):
                return form("ind({})", self.text(args[0]))
            return form("if {} then {} else {}", *map(self.text, args, (LISTED, LISTED, LOOSE)), level=LOOSE)
        if op == "list":
            return form("{}[{}..{}]", self._head(args[0]), self.text(args[1], SIDE), self.text(args[2], SIDE))
        if op == "@":
            return self._applied(term)
        return form(f"{'' if op == 'pair' else op}({{}})", self.items(args)) if args else leaf("word", op)

    def _head(self, term: Term) -> Printed:
        """What is indexed. The entries of a setting's sample have a name of their own."""
        text = leaf("name", "Z") if self.names.get(term) == "S" and self.positions else self.text(term, ATOM)
        return named(text, True) if text in ("E", "Pr", "Var", "Cov") else text

    def _applied(self, term: Term) -> Printed:
        whole, indices = term, list[Term]()
        while term.op == "@" and term not in self.names:
            term, indices = term.args[0], [term.args[1], *indices]
        if self.names.get(term) == "T" and self.positions:  # the two examples of a pair
            indices = [{"false": ZERO, "true": ONE}.get(index.op, index) for index in indices]
        if term not in self.functions or (whole.type.name == "->" and whole.type != VECTOR):
            return form("{}[{}]", self._head(term), self.items(indices))
        head = named(term.data, term.data in RESERVED)
        if any(index.type != REAL for index in indices[:-1]):
            return form("{}({})", head, self.items(indices))
        head = form("{}[{}]", head, self.items(indices[:-1])) if indices[1:] else head
        return form("{}({})", head, self.entries(indices[-1]))

    def head(self, definition: Definition, arguments: list[Printed]) -> Printed:
        """A definition's name, which cannot be taken for a word or a variable, at these arguments."""
        name, builtin = definition.name, DEFINITIONS.get(definition.name) == definition
        text = leaf("name", name) if builtin else named(name, name in RESERVED or name in self.names.values())
        return form("{}({})", text, listed(arguments)) if arguments or name in self.taken else text

    def call(self, term: Term) -> Printed:
        self.spelled.add(term.data)
        pairs = zip(term.data.parameters[: self.implicit.get(term.data, 0)], term.args, strict=False)
        left_out = [*(x is arg and x in self.free for x, arg in pairs), False].index(False)
        return self.head(term.data, [self.text(arg, LISTED) for arg in term.args[left_out:]])

    def _binder(self, op: str, function: Term, rest: tuple[Term, ...]) -> Printed:
        type_, counted = function.type.parts[0], op in ("series", "product")
        if op == "sum" and function.op == "fn" and function.args[0] is ONE:
            return form("size({})", self.type(type_))
        restricted, positions = len(rest) == 1, self.positions
        probe = var("#probe", type_)
        test = rest[0](probe) if restricted else function(probe)
        guard = test.args[0] if op == "forall" and test.op == "=>" else conjuncts(test)[0]
        guarded = restricted or op == "exists" or (op == "forall" and test.op == "=>")
        whole = self.typed and guarded and "Integer" not in self.taken and guard.args[:1] == (probe,)
        whole = whole and guard.op == "integer"
        with self.bound(type_, counted or whole, function) as x:
            body, cases = function(x), conjuncts(rest[0](x))[whole:] if restricted else []
            if whole and not restricted:
                body = body.args[1] if op == "forall" else conjunction(conjuncts(body)[1:])
            if whole or (counted and positions):
                head = form("{} in {}", self.text(x), leaf("type", "Integer"))
            elif op in ("sum", "prod") and positions and type_.name == "N":
                head = form("{}, {}, {}", self.text(x), self.text(ONE), leaf("name", "n"))
            elif type_ == REAL and (counted or not self.typed) and op not in ("mean", "integrable", "fn"):
                head = self.text(x)
            else:
                head = form("{} in {}", self.text(x), self.type(type_, ATOM))
            if op in ("fn", "forall", "exists"):
                return form("{} -> {}" if op == "fn" else f"{op} {{}}: {{}}", head, self.text(body), level=LOOSE)
            if (condition := conjunction(cases)).op != "true":
                head = form("{}: {}", head, self.text(condition))
            parts = [self.text(body), *(head.parts if head.form == "{}, {}, {}" else [head])]
        parts += [self.text(limit, LISTED) for limit in rest if counted]
        word, after = BINDING.get(op, ({"series": "sum", "product": "prod"}.get(op, op), ""))
        return form(f"{word}({', '.join(['{}'] * len(parts))}){after}", *parts, level=RELATION if after else ATOM)

    def table(self, table: Table) -> Printed:
        if isinstance(table, tuple):
            return form("[{}]", listed(map(self.table, table)))
        return self.text(table, LISTED) if isinstance(table, Term) else leaf("number", str(table))


def _shannon(op: str, groups: tuple[tuple[str, ...], ...]) -> Printed:
    texts = [listed((leaf("name", name) for name in group), ",") for group in groups]
    if op in ("indep", "markov"):
        return form(f"{op}({{}})", listed(form("({})", text) if text.parts else text for text in texts))
    first = "H(" if op == "entropy" else "I({};"
    return form(f"{first}{'|'.join(['{}'] * (len(texts) - (op != 'entropy')))})", *texts)


def show(term: Term) -> str:
    printer = Printer([term])
    return printer.whole(printer.text(term))


def brief(term: Term) -> str:
    """For messages."""
    text = Printer([term], budget=120).text(term)
    return str(text) if len(text) <= 400 else text[:397] + "..."


def own_definitions(terms: Iterable[Term]) -> list[Definition]:
    """The definitions in use that are not the kernel's, each after those that it uses."""
    found: dict[Definition, None] = {}

    def visit(roots: Iterable[Term]) -> None:
        for term in subterms(roots):
            if term.op == "def" and term.data not in found and DEFINITIONS.get(term.data.name) != term.data:
                visit([term.data.body])
                found[term.data] = None

    visit(terms)
    return list(found)
