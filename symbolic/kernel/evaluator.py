"""Evaluates terms when every type variable has a size and every variable a value. It is exact, or `Undecided`.

An element of a small finite type is its position: `false` is 0, a pair (a, b) is `a * size + b`, and a function is its
values as the digits of a number, with the first most significant. Other pairs are tuples, and other functions are
`Function`s. A term is first turned into a closure over the values of its bound variables, innermost first.
"""

import operator
from collections.abc import Callable, Hashable, Iterable, Mapping, Sequence
from contextlib import suppress
from functools import cache, lru_cache, partial, reduce
from itertools import count, repeat
from typing import NoReturn, TypeAlias

from flint import fmpq

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.documents import at
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import MAX_WORK, Rejected, TooLarge, spend
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.measure import NO_SUPREMUM, bounds, evident, is_measurable
from symbolic.kernel.normal_form import Field
from symbolic.kernel.terms import BINDERS, SHANNON, ZERO, Term, fn, forall, joined, make, opened, replace, subterms, var
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.kernel.values import Undecided, Value, compare, integer_value, is_zero, operate, total, weighted_sum
from symbolic.kernel.vocabulary import VECTOR, WORDS
from symbolic.kernel.weights import SHORTCUTS, Function, Key, zero_outside

Table: TypeAlias = "Term | int | tuple[Table, ...]"
"""A term, the position of an element of a finite type, or a function's values in order."""
Weights = Mapping[str, Sequence[fmpq]] | None
Code = Callable[[tuple[Value, ...]], Value]
Column = Callable[[tuple[Value, ...]], Iterable[Value]]
_SMALL = 128
"""A function on at most this many elements is tabulated at once."""
_MEMORY = 2**15
"""How many results each binder and definition remembers."""
_RUN = 24
"""At most about this many operators run between two counts of work."""
_RETRY = 500
"""The work counted for going on past what is undecided, which is not remembered."""
_SPELLED_OUT = {d for d in WORDS.values() if any(p.type.parts and not p.type.parts[0].finite for p in d.parameters)}
"""The words whose arguments must be seen as terms: a range, or measurability, cannot be read off a value."""


class _Entries(Function):
    """The function of a list."""

    def __init__(self, entries: list[Value]) -> None:
        self.entries, by_place = entries, dict(enumerate(entries, 1))
        super().__init__(lambda j: by_place[k] if (k := integer_value(j)) in by_place else _unknown("a missing entry"))


def _unknown(what: str) -> NoReturn:
    raise Undecided(f"evaluation cannot decide {what}")


def _remembering(code: Code, key: Callable[[tuple[Value, ...]], Hashable], cost: int = 0) -> Code:
    results: dict[Hashable, Value] = {}

    def run(env: tuple[Value, ...]) -> Value:
        if (result := results.get(k := key(env))) is None:
            if cost:
                spend(cost)
            if len(results) >= _MEMORY:
                results.clear()
            result = results[k] = code(env)
        return result

    return run


def _connective(a: Code, b: Code, deciding: bool, result: bool) -> Code:
    """It is `result` if `a` is `deciding`, and else `b`. So `b` alone settles it when it is `result` too."""

    def run(env: tuple[Value, ...]) -> Value:
        try:
            if bool(a(env)) == deciding:
                return result
        except Undecided:
            spend(_RETRY)
            with suppress(Undecided):
                if bool(b(env)) == result:
                    return result
            raise
        return b(env)

    return run


def _product(values: Iterable[Value]) -> Value:
    rational, terms = 1, []
    for value in values:
        if type(value) is not Term:
            value = operate("*", rational, value)
            rational = 1 if type(value) is Term else value
        terms += [value] if type(value) is Term else []
    return operate("*", rational, joined("*", terms, ZERO)) if terms else rational


class Evaluator:
    """`proved` holds closed theorems, which may settle what evaluation leaves of a formula about all reals."""

    def __init__(
        self, sizes: Mapping[str, int], proved: Iterable[Term] = (), shortcuts: bool = True, weights: Weights = None
    ) -> None:
        if any(size < 1 or Type(name).variables != {name} for name, size in sizes.items()):
            raise Rejected("only type variables have sizes, and each has at least one element")
        self._sizes, self._weights = {"Bool": 2, **sizes}, weights or {}
        for name, row in self._weights.items():
            if not name.startswith("'") or len(row) != sizes.get(name) or not min(row) > 0 or total(row) != 1:
                raise Rejected("only a type that starts with ' has weights: one for each element, positive, with sum 1")
        self._forms, self._names, self._exceptions = dict[Term, Term](), count(), dict[Value, dict[Value, None]]()
        self._proved = [formula for formula in proved if not formula.free]
        self._shortcuts = {DEFINITIONS[name]: SHORTCUTS[name] for name in SHORTCUTS} if shortcuts else {}
        self._values: dict[Term, Value] = {}
        self._code: dict[Term, Code] = {}
        self._operators: dict[Term, int] = {}
        self._shared_table = lru_cache(_MEMORY)(lambda _, values: Function(values.__getitem__))
        self._on_terms, self._signs = lru_cache(_MEMORY)(operate), lru_cache(_MEMORY)(compare)
        self.size, self._key = cache(self._size), cache(self._new_key)

    def assign(self, variable: Term, table: Table) -> None:
        if variable in self._values:
            raise Rejected(f"{variable} has two values")
        self._values[variable] = self._read(table, variable.type)
        if isinstance(table, Term) and variable.type.parts:
            self._forms[variable] = expand(table)

    def value(self, term: Term) -> Value:
        for variable in term.free - self._values.keys():
            raise Rejected(f"{variable} has no value")
        return self._compile(expand(term))(())

    def holds(self, formula: Term) -> bool:
        if formula.type != BOOL:
            raise Rejected(f"{formula} is not a formula")
        return bool(self._or_proved(expand(formula), lambda _: self.value(formula), ()))

    def _size(self, type_: Type) -> int | None:
        """The number of elements, or None if they are not held as positions: it holds Real, or is a long table."""
        if not type_.parts:
            if type_ != REAL and type_.name not in self._sizes:
                raise Rejected(f"the type {type_} has no size")
            return self._sizes.get(type_.name)
        a, b = map(self.size, type_.parts)
        if a is None or b is None or (type_.name == "->" and (a > _SMALL or b >> _SMALL)):
            return None
        return a * b if type_.name == "*" else int(b**a)

    def _finite(self, type_: Type) -> bool:
        return all(map(self._finite, type_.parts)) if type_.parts else self.size(type_) is not None

    def _weight(self, type_: Type, x: int) -> Value:
        """The probability of the element at this position."""
        spend(type_.size)
        if self._weights.keys().isdisjoint(type_.variables):
            return fmpq(1, self._count(type_))
        if not type_.parts:
            return self._weights[type_.name][x]
        first, second = type_.parts
        if type_.name == "*":
            return _product(map(self._weight, type_.parts, divmod(x, self._count(second))))
        return _product(self._weight(second, self._caller(type_)(x, k)) for k in _elements(self._count(first)))

    def _count(self, type_: Type) -> int:
        if (size := self.size(type_)) is None or size > MAX_WORK:
            raise TooLarge(f"the type {type_} has too many elements to list")
        return size

    def _read(self, table: Table, type_: Type) -> Value:
        if isinstance(table, Term) and table.type == type_:
            return self.value(table)
        if isinstance(table, int) and 0 <= table < (self.size(type_) or 0):
            return table
        if isinstance(table, tuple) and type_.name == "->" and len(table) == self.size(type_.parts[0]):
            return self._tabulate(type_)([self._read(entry, type_.parts[1]) for entry in table])
        raise Rejected(f"a value does not fit the type {type_} at these sizes")

    def _tabulate(self, type_: Type) -> Callable[[list[Value]], Value]:
        base = self.size(type_.parts[1])
        if base is not None and self.size(type_) is not None:
            return lambda values: reduce(lambda number, digit: number * base + digit, values, 0)

        def table(values: list[Value]) -> Function:
            if set(map(type, values)) == {int}:  # equal tables of counts then share all later work
                return self._shared_table(type_, tuple(values))
            return Function(values.__getitem__)

        return table

    def _caller(self, type_: Type) -> Callable[[Value, Value], Value]:
        length, base = map(self.size, type_.parts)
        if length is None or base is None or self.size(type_) is None:
            return lambda f, x: f.at(x)
        return lambda f, x: f // base ** (length - 1 - x) % base

    def _as_function(self, type_: Type) -> Callable[[Value], Function]:
        call = self._caller(type_)
        return (lambda f: f) if self.size(type_) is None else lru_cache(_MEMORY)(lambda f: Function(partial(call, f)))

    def _new_key(self, type_: Type) -> Key:
        """Equal values get equal keys, and different values different keys."""
        if self.size(type_) is not None:
            return int
        if type_ == REAL:
            return _rational_key
        second = self._key(type_.parts[1])
        if type_.name == "*":
            first = self._key(type_.parts[0])
            if type_.parts[0] == REAL and type_.parts[1].name == "->" and type_.parts[1].parts[0] == REAL:
                return partial(_list_key, self._key(type_.parts[1].parts[1]))
            return lambda pair: (first(pair[0]), second(pair[1]))
        if not self._finite(type_.parts[0]):
            return lambda _: _unknown("if two functions on an infinite type are equal")
        length = self._count(type_.parts[0])
        return lambda f: tuple(second(f.at(x)) for x in _elements(length))

    def _compile(self, term: Term) -> Code:
        if term not in self._code:
            spend(8)
            code = self._build(term)
            operators = 1 + sum(self._operators.get(arg, 1) for arg in term.args)
            if term.op in (*BINDERS, "fn") or (term.args and not term.loose) or operators > _RUN:
                used = [k for k in range(term.loose.bit_length()) if term.loose >> k & 1]
                code = _remembering(code, operator.itemgetter(*used) if used else lambda _: None, operators // _RUN)
                operators = 1
            self._code[term], self._operators[term] = code, operators
        return self._code[term]

    def _build(self, term: Term) -> Code:
        op = term.op
        if op == "bound":
            return operator.itemgetter(term.data)
        if op in SHANNON:
            raise Rejected(f"{term} has no value")
        if op in ("var", "num", "true", "false", "pi"):
            constant = self._values[term] if op == "var" else term if op == "pi" else op == "true"
            if op == "num":
                constant = int(term.data.p) if term.data.q == 1 else term.data
            return lambda _: constant
        if op == "fn":
            return self._function(term)
        if op in BINDERS:
            return self._binder(term)
        if op == "def" and term.data == WORDS["bounded_above"]:
            return self._bounded_above(*term.args)
        if op == "def" and term.data in _SPELLED_OUT:
            return self._compile(expand(unfolded(term)))
        codes = [self._compile(arg) for arg in term.args]
        if op == "def":
            call = _remembering(self._definition(term), tuple)
            return lambda env: call(tuple([code(env) for code in codes]))
        return self._operator(term, codes[0], codes[-1], codes[len(codes) // 2])

    def _operator(self, term: Term, a: Code, b: Code, middle: Code) -> Code:
        op, first, is_step = term.op, term.args[0].type, term.type == REAL and is_comparison(term.args[0])
        if op == "@":
            if self.size(first) is None:
                return lambda env: a(env).at(b(env))
            call = self._caller(first)
            return lambda env: call(a(env), b(env))
        if op in ("pair", "fst", "snd"):
            pair = term.type if op == "pair" else first
            base = None if self.size(pair) is None else self.size(pair.parts[1])
            if base is None:
                return (lambda env: (a(env), b(env))) if op == "pair" else (lambda env: a(env)[op == "snd"])
            if op == "pair":
                return lambda env: a(env) * base + b(env)
            return (lambda env: a(env) // base) if op == "fst" else lambda env: a(env) % base
        if op == "=" and first != REAL:
            key = self._key(first)
            return lambda env: key(a(env)) == key(b(env))
        lazy: dict[str, Code] = {
            "=": lambda env: self._equal(a(env), b(env)),
            "<": lambda env: self._compare(a(env), b(env)) < 0,
            "<=": lambda env: self._compare(a(env), b(env)) <= 0,
            "not": lambda env: not a(env),
            "and": _connective(a, b, False, False),
            "or": _connective(a, b, True, True),
            "=>": _connective(a, b, False, True),
            "list": lambda env: (len(ks := _range(middle(env), b(env))), _Entries([*map(a(env).at, ks)])),
            "if": partial(self._choose, term, a, middle, b) if is_step else lambda e: (middle if a(e) else b)(e),
            "integer": lambda env: integer_value(a(env)) is not None,
            "*": lambda env: 0 if is_zero(left := a(env)) else self._operate("*", left, b(env)),
        }
        run = self._operate
        strict = (lambda env: run(op, a(env))) if len(term.args) == 1 else lambda env: run(op, a(env), b(env))
        return lazy.get(op, strict)

    def _choose(self, term: Term, test: Code, yes: Code, no: Code, env: tuple[Value, ...]) -> Value:
        """A number that hangs on an undecided comparison stays a term."""
        try:
            branch = yes if test(env) else no
        except Undecided:
            return make("if", self._residue(term.args[0], env), yes(env), no(env))
        return branch(env)

    def _operate(self, op: str, *values: Value) -> Value:
        """Many outcomes share an irrational value, and its root or absolute value needs an enclosure."""
        return (self._on_terms if type(values[0]) is Term or type(values[-1]) is Term else operate)(op, *values)

    def _compare(self, a: Value, b: Value) -> int:
        return (self._signs if type(a) is Term or type(b) is Term else compare)(a, b)

    def _body(self, function: Term) -> Code:
        """Code for the function's value at one more bound variable."""
        if function.op == "fn":
            return self._compile(function.args[0])
        code, call = self._compile(function), self._caller(function.type)
        return lambda env: call(code(env[1:]), env[0])

    def _all_values(self, function: Term, length: int) -> Column:
        """Code for the function's values at all the elements of its domain, in order."""
        body = self._body(function)
        column = self._column(function.args[0], length) if function.op == "fn" else None

        def run(env: tuple[Value, ...]) -> Iterable[Value]:
            spend(length)
            return column((0, *env)) if column else (body((x, *env)) for x in range(length))

        return run

    def _column(self, term: Term, length: int) -> Column | None:
        """A faster way through the innermost bound variable, if `term` only looks up and compares its values."""
        spend(1)
        op, args, code = term.op, term.args, self._compile(term)
        if not term.loose & 1:
            return lambda env: repeat(code(env), length)
        if term.depth > 6:
            return None
        if op == "bound":
            return lambda _: range(length)
        if op == "if" and args[1].op == args[2].op == "num" and (test := self._column(args[0], length)):
            pick = (self.value(args[2]), self.value(args[1])).__getitem__
            return lambda env: map(pick, test(env))
        if op == "@" and not args[0].loose & 1 and (points := self._column(args[1], length)):
            f, call = self._compile(args[0]), self._caller(args[0].type)
            if self.size(args[0].type) is None:
                return lambda env: map(f(env).at, points(env))
            if args[1].op == "bound":
                digits = lru_cache(_SMALL)(lambda position: [call(position, x) for x in range(length)])
                return lambda env: digits(f(env))
        if op == "=" and self.size(args[0].type) is not None:
            left, right = (self._column(arg, length) for arg in args)
            if left and right:
                return lambda env: map(operator.eq, left(env), right(env))
        return None

    def _function(self, term: Term) -> Code:
        length = self.size(term.type.parts[0])
        if length is not None and length <= _SMALL:
            tabulate, values = self._tabulate(term.type), self._all_values(term, length)
            return lambda env: tabulate(list(values(env)))
        body = self._body(term)
        if self._shortcuts and length is not None and (places := _places(term.args[0])):
            codes = [self._compile(place) for place in places]
            return lambda env: zero_outside((code((0, *env)) for code in codes), lambda x: body((x, *env)))
        if not any(part.op == "@" for part in subterms([term])):
            return lambda env: Function(lambda x: body((x, *env)))

        def call(env: tuple[Value, ...], x: Value) -> Value:
            spend(1)  # one call can lead to many
            return body((x, *env))

        return lambda env: Function(partial(call, env))

    def _definition(self, term: Term) -> Code:
        shortcut = self._shortcuts.get(term.data)
        if shortcut and all(self.size(t.parts[0]) for t in (term.args[0].type, term.type) if t.parts):
            size = self.size(term.args[0].type.parts[0])
            if term.data.name == "dist":
                return lambda values: shortcut(size, values[0])
            result = (second := term.args[1].type).parts[1]
            extra = self.size(result.parts[0]) if term.data.name == "joint" else self._key(result)
            unpack = self._as_function(second)
            return lambda values: shortcut(size, extra, values[0], unpack(values[1]), *values[2:])
        function = expand(term.data.function(term.args))
        inner = 0
        while inner < len(term.args) and function.op == "fn":
            function, inner = function.args[0], inner + 1
        code, type_, calls = self._compile(function), function.type, []
        for _ in term.args[inner:]:  # parameters that eta-reduction took away
            calls.append(self._caller(type_))
            type_ = type_.parts[1]

        def run(values: tuple[Value, ...]) -> Value:
            spend(1)
            result = code(values[:inner][::-1])
            for call, value in zip(calls, values[inner:], strict=True):
                result = call(result, value)
            return result

        return run

    def _binder(self, term: Term) -> Code:
        function, op, domain = term.args[0], term.op, term.args[0].type.parts[0]
        if op in ("series", "product"):
            body, (first, last) = self._body(function), map(self._compile, term.args[1:])
            return lambda env: _FOLDS[op](body((k, *env)) for k in _range(first(env), last(env)))
        if op in ("integrable", "measurable"):
            clear = self._finite(domain) or (op == "measurable" and self._is_measurable(function))
            return lambda _: clear or _unknown(f"if this function on {domain} is {op}")
        if op == "sup" and (points := self._points(term.args[1], True)):
            body, meets, top = self._body(function), self._body(term.args[1]), partial(self._operate, "max")
            return lambda env: reduce(top, [body((x, *env)) for x in points(env) if meets((x, *env))] or [NO_SUPREMUM])
        if op == "sup" and domain == REAL and term.args[1].op == "fn":
            return partial(self._supremum, self._body(function), term.args[1].args[0])
        if not self._finite(domain):
            return self._infinite_forall(term) if op == "forall" else lambda _: _unknown(f"a {op} over {domain}")
        if op == "forall" and self._shortcuts and (quick := self._on_support(function)):
            return quick
        values = self._all_values(function, length := self._count(domain))
        if op == "mean":
            weights = [self._weight(domain, x) for x in _elements(length)]
            return lambda env: weighted_sum(zip(weights, values(env), strict=True))
        return lambda env: _FOLDS[op](values(env))

    def _on_support(self, function: Term) -> Code | None:
        """`forall o: w(o) != 0 => ...` skips the outcomes of weight 0, and runs once for each cell of a `given`."""
        o, body = opened(function)
        weight = reduce(lambda t, op: t.args[0] if t.op == op else o, ("=>", "not", "="), body)
        size, plain = self.size(o.type), weight.op == "@" and weight.args[1] is o and o not in weight.args[0].free
        if size is None or not plain or body.args[0].args[0].args[1] is not ZERO:
            return None
        w, (guard, rest) = self._compile(weight.args[0]), function.args[0].args
        holds = _connective(self._compile(rest), self._compile(guard.args[0]), True, True)
        inputs = [(self._compile(part), (0,) * depth) for part, depth in _inputs(function, 0)]
        return _remembering(
            lambda env: all(holds((x, *env)) for x in w(env).support(size)),
            lambda env: tuple([code((*inner, *env)) for code, inner in inputs]),
        )

    def _is_measurable(self, function: Term) -> bool:
        for variable, form in reversed(self._forms.items()):
            function = replace(function, {variable: form}) if variable in function.free else function
        return is_measurable(function, (), self._finite)

    def _points(self, condition: Term, truth: bool) -> Column | None:
        """Code for finitely many points, outside which the condition does not have this truth value."""
        x, body = opened(condition)
        if self._finite(x.type):
            return lambda _: _elements(self._count(x.type))
        below, above = bounds(x, facts := evident(body, truth))
        if not (below and above and make("integer", x) in facts):
            return None
        # The first integer is minus the floor of minus a lower bound.
        sides = [[self._compile(make("floor", end)) for end in side] for side in ([-a for a in below], above)]
        return lambda env: _range(-_least(sides[0], env), _least(sides[1], env))

    def _bounded_above(self, function: Term, condition: Term) -> Code:
        if self._points(condition, True):
            return lambda _: True
        (x, body), value = opened(condition), self._body(function)
        if ZERO not in bounds(x, evident(body, True))[0]:
            return lambda _: _unknown("if a set is bounded")
        return lambda env: _levels_off(value((t := self._any(REAL), *env)), t) or _unknown("if a set is bounded")

    def _any(self, type_: Type) -> Value:
        """A number, or a function to numbers, of which nothing is known. What holds of it holds of all."""
        if type_ == REAL:
            return var(f"?{next(self._names)}")
        if type_.name != "->" or type_.parts[1] != REAL:
            _unknown(f"a statement about all of {type_}")
        key, found = self._key(type_.parts[0]), dict[Hashable, Value]()
        return Function(lambda x: found.setdefault(key(x), self._any(REAL)))

    def _infinite_forall(self, term: Term) -> Code:
        domain, body = term.args[0].type.parts[0], self._body(term.args[0])
        if points := self._points(term.args[0], False):
            return lambda env: all(body((k, *env)) for k in points(env))

        def run(env: tuple[Value, ...]) -> Value:
            exceptions = self._exceptions[(t := self._any(domain))] = {}
            with at("evaluation cannot decide a statement about all real numbers"):
                return body((t, *env)) and all(body((x, *env)) for x in exceptions)

        return partial(self._or_proved, term, run)

    def _or_proved(self, term: Term, code: Code, env: tuple[Value, ...]) -> Value:
        """A formula that its code cannot decide holds if what is left of it after evaluation has been proved."""
        try:
            return code(env)
        except Undecided as error:
            failure = error
        with suppress(Undecided):
            left, field = self._residue(term, env), Field()
            if any(known.op == left.op and field.key(known) == field.key(left) for known in self._proved):
                return True
            failure = failure if left.free else Undecided(f"{failure}; this needs a proof: {left}", left)
        raise failure

    def _residue(self, term: Term, env: tuple[Value, ...]) -> Term:
        """An equivalent formula, in which all has been evaluated but logic, and quantifiers on numbers and vectors."""
        spend(1)
        if term.op == "def":
            return self._residue(expand(unfolded(term)), env)
        if term.op in ("not", "and", "or", "=>"):
            return make(term.op, *(self._residue(arg, env) for arg in term.args))
        if term.op == "integer" or is_comparison(term):
            return make(term.op, *(self._compile(arg)(env) for arg in term.args))
        if term.op != "forall" or self._finite(domain := (f := term.args[0]).type.parts[0]):
            return make("true" if self._compile(term)(env) else "false")
        if f.op != "fn" or domain not in (REAL, VECTOR):
            _unknown(f"a statement about all of {domain}")
        ts = [self._any(REAL) for _ in _elements(1 if domain == REAL else self._count(domain.parts[0]))]
        inner = self._residue(f.args[0], (ts[0] if domain == REAL else Function(ts.__getitem__), *env))
        return reduce(lambda formula, t: forall(t, formula), reversed(ts), inner)

    def _supremum(self, body: Code, condition: Term, env: tuple[Value, ...]) -> Term:
        """One over the reals stays a term."""
        inner = (t := self._any(REAL), *env)
        return make("sup", fn(t, body(inner)), fn(t, self._residue(condition, inner)))

    def _equal(self, a: Value, b: Value) -> bool:
        """The unknown point of a `forall` equals a given number only by exception, which is then evaluated apart."""
        t = next(iter(a.free)) if type(a) is Term and len(a.free) == 1 else None
        if t in self._exceptions and (point := Field().of(b - a + t).constant) is not None:
            self._exceptions[t][point] = None
            return False
        return self._compare(a, b) == 0


_FOLDS: dict[str, Callable[[Iterable[Value]], Value]] = {"forall": all, "prod": _product, "product": _product}
_FOLDS |= dict.fromkeys(("sum", "series"), total)


def _places(term: Term) -> set[Term]:
    """Terms without the innermost bound variable x, such that `term` is exactly 0 unless x equals one of them.

    It is empty if none are evident. Only `if x = place then a else 0` gives one, also within sums and multiples.
    """
    spend(1)
    op, args = term.op, term.args
    if op == "if" and args[0].op == "=" and args[2] is ZERO:
        x, place = args[0].args
        return {place} if x.op == "bound" and x.data == 0 and not place.loose & 1 else set()
    if op == "*" and args[0].op == "num":
        return _places(args[1])
    if op == "+" and (left := _places(args[0])) and (right := _places(args[1])):
        return left | right
    return set()


@lru_cache(maxsize=_MEMORY)
def _inputs(term: Term, depth: int) -> frozenset[tuple[Term, int]]:
    """Parts, with their depths, whose values fix all that a term takes from beyond `depth` binders."""
    spend(1)
    if not term.loose >> depth:
        return frozenset()
    if not term.loose % (1 << depth) and (term.op == "bound" or term.data in (DEFINITIONS["given"], DEFINITIONS["Pr"])):
        return frozenset([(term, depth)])
    return frozenset().union(*(_inputs(arg, depth + (term.op == "fn")) for arg in term.args))


def _least(floors: list[Code], env: tuple[Value, ...]) -> Value:
    spend(len(floors))
    return min([k for floor in floors if type(k := floor(env)) is not Term] or _unknown("the limits of a range"))


def _levels_off(value: Value, t: Term) -> bool:
    """Is it a polynomial in terms `min(c, t)`? Then it is bounded on t >= 0."""
    spend(1)
    if type(value) is not Term or t not in value.free:
        return True
    if value.op in ("min", "/"):
        fixed, other = value.args if value.op == "min" else value.args[::-1]
        return t not in fixed.free and (other is t if value.op == "min" else _levels_off(other, t))
    return value.op in ("+", "*") and all(_levels_off(arg, t) for arg in value.args)


def _list_key(key: Key, pair: Value) -> Hashable:
    if not isinstance(pair[1], _Entries) or compare(pair[0], len(pair[1].entries)):
        _unknown("if two functions on the real numbers are equal")
    spend(len(pair[1].entries))
    return tuple(map(key, pair[1].entries))


def _elements(size: int) -> range:
    spend(size)
    return range(size)


def _range(first: Value, last: Value) -> range:
    a, b = integer_value(first), integer_value(last)
    if a is None or b is None:
        raise Undecided("the limits of a sum or a product are not integers")
    if b - a > MAX_WORK:
        raise TooLarge("a sum or a product has too many terms")
    spend(max(0, b - a + 1) * (1 + (a.bit_length() >> 9)))
    return range(a, b + 1)


def _rational_key(value: Value) -> Hashable:
    if type(value) is Term:
        raise Undecided(f"the values of a random variable must be rational, and {value} is not known to be")
    return (value.numerator, value.denominator) if isinstance(value, int) else (int(value.p), int(value.q))
