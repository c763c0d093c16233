"""Recognises what a term about a learning problem is, one level at a time.

Terms are on the supersample's weight, and are random if its outcome is free in them. A truth value, a position, an
example and a hypothesis all count as numbers: positions from 1, and the others from 0.

| `op` | `args` | Meaning |
|---|---|---|
| `num`, `n`, `L`, `named` | | `data` is the number, or the name of the quantity |
| `W`, `R`, `r_S` | | |
| `Z`, `T`, `J` | where | the examples, pairs or bits at a position, or at a subset of the positions |
| `example` | position, side | |
| `loss`, `p`, `prior` | hypothesis, example, or both | an entry of the problem's table |
| `tuple` | any | several variables as one |
| `E` | x, given | the mean, given the value of a variable, or given `NOTHING` |
| `I` | a, b, given | |
| `KL` | given, other | from the law of W given one variable, to its law given another or to `prior` |
| `sum`, `prod`, `forall`, `sup`, `series`, `product` | as in the kernel | |
| `pairs` | function of two positions | the sum over those that differ |
| `subsets` | function, size | the mean over the subsets of that size |
| `if` | condition, then, else | also `and`, `or` and `=>`; a branch needs a value only where it is taken |
| `optimum` | term, sides | a `sup` over the reals; `data` is its parameter, and the relation between each two sides |
| `parameter` | | that of an `optimum`; `data` is the variable |
| `kl_inverse` | p, c | the greatest q with kl(p, q) <= c |
| `bound` | | a variable of `inside` |

The rest is arithmetic, with the kernel's names. Any other term is rewritten into these, or refused.
"""

from collections.abc import Callable, Iterator
from functools import lru_cache
from typing import Any, NamedTuple

from flint import fmpq

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.domains import reduced
from symbolic.kernel.meaning import unfolded
from symbolic.kernel.terms import (
    FALSE,
    ONE,
    TRUE,
    ZERO,
    Term,
    conjunction,
    conjuncts,
    eq,
    fn,
    forall,
    fresh,
    make,
    negation,
    opened,
    replace,
    var,
)
from symbolic.kernel.types import BOOL, REAL, Type
from symbolic.language import probability
from symbolic.language.functions import choose, differs, either, fst, indicator, snd, total
from symbolic.language.probability import SUBSET, SUPERSAMPLE, H, N, Z, count, loss, n, p, prior, restricted
from symbolic.learning.formulas import name_of
from symbolic.learning.values import Skipped

AVERAGES = ("E", "I", "KL")
BINDERS = ("sum", "prod", "forall", "sup", "series", "product", "pairs", "subsets")
OVER_REALS = ("optimum", "kl_inverse")
"""The kernel cannot evaluate these."""
PLACED = ("Z", "T", "J", "example")
"""Their first argument says where in the sample they are."""
NOTHING, EVERYWHERE = TRUE, fn(probability.i, TRUE)

_X = SUPERSAMPLE
_OUTCOME, _E = _X.outcome, DEFINITIONS["E"]
_LEAVES = {n: "n", probability.width: "L", _X.W: "W", _X.R: "R", _X.r: "r_S"}
_LISTS = {_X.S: "Z", _X.T: "T", _X.J: "J"}
_SIMPLE = (REAL, BOOL, N, Z, H)
_BOUND, _CONSTANT, _PARAMETER = "%", "#", "~"


class Shape(NamedTuple):
    op: str
    args: tuple[Term, ...] = ()
    data: Any = None
    """For an average or a binder, the term that was recognised, after any rewriting."""


def is_random(term: Term) -> bool:
    return _OUTCOME in term.free


def constant(type_: Type, value: int) -> Term:
    """A position, an example or a hypothesis by its number, or a subset of the positions by its bits."""
    return probability.literal(value) if type_ == N else var(f"{_CONSTANT}{value:x}", type_)


def value_of(term: Term) -> int | None:
    """The inverse of `constant`."""
    if term.op == "var" and term.data[0] == _CONSTANT:
        return int(term.data[1:], 16)
    return probability.index_of(term)


def is_fixed(term: Term) -> bool:
    """Whether the sizes of the problem decide its value."""
    return all(x in (probability.number, probability.position) or value_of(x) is not None for x in term.free)


def is_closed(term: Term) -> bool:
    """Whether it has no variable of `inside`."""
    return not any(x.data[0] == _BOUND for x in term.free)


def inside(found: Shape) -> list[Term]:
    """The arguments that are values. A binder's function, or a subset, is applied to new variables."""
    if found.op in BINDERS or found.op in PLACED:
        return [_applied(arg) for arg in found.args]
    return [arg for arg in found.args if arg is not prior]


def _applied(term: Term) -> Term:
    return _applied(opened(term, _BOUND)[1]) if term.type.name == "->" else term


def walk(term: Term) -> Iterator[Shape]:
    """The shape of each part, once. Raises `Skipped` if a part has none."""
    seen, todo = {term}, [term]
    while todo:
        yield (found := shape(todo.pop()))
        new = [part for part in inside(found) if part not in seen]
        seen.update(new)
        todo += new


def components(term: Term) -> list[Term]:
    """The members of a list of variables."""
    if term.op == "pair":
        return [part for arg in term.args for part in components(arg)]
    return [] if term is NOTHING else [term]


@lru_cache(maxsize=2**15)
def shape(term: Term) -> Shape:
    """Raises `Skipped` if the term cannot be evaluated on a finite problem."""
    found = _variable(term) or _RECOGNISERS.get(term.op, _operation)(term)
    if found is None and (found := reduced(term)) is None:
        raise Skipped(f"{term!r} cannot be evaluated on a finite problem")
    return found if isinstance(found, Shape) else shape(found)


def _variable(term: Term) -> Shape | None:
    if term in _LEAVES:
        return Shape(_LEAVES[term])
    if term in _LISTS:
        return Shape(_LISTS[term], (EVERYWHERE,))
    if term.op == "num" or term is TRUE or term is FALSE:
        return Shape("num", data=term.data if term.op == "num" else fmpq(int(term is TRUE)))
    if term.op != "var" or term.type not in _SIMPLE:
        return None
    if (value := value_of(term)) is not None:
        return Shape("num", data=fmpq(value))
    if name := name_of(term):
        return Shape("named", data=name)
    if term.data[0] == _PARAMETER:
        return Shape("parameter", data=term)
    if is_closed(term):
        raise Skipped(f"{term.data} has no value on a problem; type a number in its place")
    return Shape("bound")


def _operation(term: Term) -> Shape | None:
    return Shape(term.op, term.args) if all(part.type in _SIMPLE for part in (term, *term.args)) else None


def _application(term: Term) -> Shape | Term | None:
    head, argument = term.args
    if head in (probability.number, probability.position):
        return argument
    if head in _LISTS:
        return Shape(_LISTS[head], (argument,))
    if head is p or head is prior:
        return Shape(head.data, (argument,))
    if head.op == "@" and head.args[0] is loss:
        return Shape("loss", (head.args[1], argument))
    if head.op == "@" and head.args[0] is _X.T:
        where = head.args[1]
        if argument is _X.J(where):
            return Shape("Z", (where,))
        return Shape("example", (where, _side(argument)))
    if head.op == "var" and head.type == SUBSET:
        bits, place = value_of(head), value_of(argument)
        if bits is not None and place is not None:
            return TRUE if bits >> place - 1 & 1 else FALSE
        return None if is_closed(term) else Shape("bound")
    return None


def _side(bit: Term) -> Term:
    """The number that a side was typed as, so that one which is neither 0 nor 1 can be named."""
    if bit.op != "=" or bit.args[1] is not ONE:
        return bit
    x = bit.args[0]
    inner = x.args[1] if x.op == "if" else x
    return inner if x is choose(either(eq(inner, 0), eq(inner, 1)), inner, ONE / 0) else x


def _choice(term: Term) -> Shape | Term | None:
    first, second, *_ = term.args
    if term.op != "if":
        branches = {"and": (second, FALSE), "or": (TRUE, second), "=>": (second, TRUE)}[term.op]
        return Shape("if", (first, *branches))
    return first if term.args[1:] == (ONE, ZERO) else _operation(term)


def _equation(term: Term) -> Shape | Term:
    a, b = term.args
    if a.type in _SIMPLE:
        return Shape(term.op, term.args)
    if term.op == "!=":
        return negation(eq(a, b))
    if a.type.name == "*":
        return conjunction([eq(fst(a), fst(b)), eq(snd(a), snd(b))])
    x = fresh("x", a.type.parts[0], [term])
    return forall(x, eq(a(x), b(x)))


def _where(condition: Term, term: Term) -> Term | None:
    """x, if the term is x where the condition holds and 0 elsewhere."""
    if term.op == "if" and term.args[0] is condition and term.args[2] is ZERO:
        return term.args[1]
    return term.args[1] if term.op == "*" and term.args[0] is indicator(condition) else None


def _binder(term: Term) -> Shape | Term:
    domain = term.args[0].type.parts[0]
    x, body = opened(term.args[0])
    if term.op == "sum" and domain == N and body.op == "sum" and body.args[0].type.parts[0] == N:
        y = fresh("y", N, [term, x])
        if (each := _where(differs(x, y), body.args[0](y))) is not None:
            return Shape("pairs", (fn(x, fn(y, each)),), term)
    if domain.name == "*" and term.op != "sup":
        first, second = (fresh(stem, part, [term]) for stem, part in zip("xy", domain.parts, strict=True))
        return make(term.op, fn(first, make(term.op, fn(second, term.args[0](make("pair", first, second))))))
    if term.op == "sup" and (domain == REAL or (domain.name == "*" and REAL in domain.parts)):
        return _optimum(term)
    if domain not in (BOOL, N, Z, H) and term.op not in ("series", "product"):
        raise Skipped(f"`{term.op}` cannot go through every value of the type {domain}")
    return Shape(term.op, term.args, term)


def _optimum(term: Term) -> Shape:
    if term.args[0].type.parts[0] != REAL:
        raise Skipped("a `sup` or `inf` over the reals may have only one parameter")
    t = fresh(_PARAMETER, REAL, [term])
    body, links = term.args[0](t), [link for link in conjuncts(term.args[1](t)) if link is not TRUE]
    if body is t and (inverse := _kl_inverse(t, links)):
        return inverse
    if not all(link.op in ("<", "<=", ">=", ">") for link in links):
        raise Skipped("the condition of a `sup` or `inf` over the reals may only join inequalities with `and`")
    sides = (side for link in links for side in link.args)
    return Shape("optimum", (body, *sides), (t, tuple(link.op for link in links)))


def _kl_inverse(q: Term, links: list[Term]) -> Shape | None:
    """If they say that kl(p, q) <= c, and otherwise only what the greatest such q meets anyway."""
    links = [link.args[1] <= link.args[0] if link.op == ">=" else link for link in links]
    for link in links:
        if link.op == "<=" and link.args[0].op == "kl" and link.args[0].args[1] is q:
            first, most = link.args[0].args[0], link.args[1]
            implied = {link, first <= q, *probability.kl_conditions(first, q)}
            if q not in first.free | most.free and implied.issuperset(links):
                return Shape("kl_inverse", (first, most))
    return None


def _quotient(term: Term) -> Shape | None:
    top, bottom = term.args
    if top.op == "sum" and top.args[0].type.parts[0] == SUBSET and bottom.op == "binomial":
        (u, body), size = opened(top.args[0], "u"), bottom.args[1]
        each = _where(eq(count(probability.i, u(probability.i)), size), body)
        if each is not None and bottom.args[0] is n:
            return Shape("subsets", (fn(u, each), size), term)
    return _operation(term)


def _given(weight: Term) -> Term | None:
    """The variable whose own value the supersample's weight is given, if it is such a weight."""
    if weight is _X.weight:
        return NOTHING
    if weight.op == "def" and weight.data == DEFINITIONS["given"] and weight.args[0] is _X.weight:
        _, variable, value = weight.args
        return value if not is_random(variable) and variable(_OUTCOME) is value else None
    return None


def _definition(term: Term) -> Shape | Term | None:
    definition, args = term.data, term.args
    if definition == restricted and args[0] in _LISTS:
        return Shape(_LISTS[args[0]], (args[1],))
    if definition == _E:
        return _mean(term)
    if definition not in (DEFINITIONS["I"], DEFINITIONS["KL"]) or (given := _given(args[0])) is None:
        return None
    if definition == DEFINITIONS["KL"]:
        other = _other_law(args[2]) if args[1] is _X.function(_X.W) else None
        return None if other is None else Shape("KL", (given, other), term)
    return None if any(map(is_random, args[1:])) else Shape("I", (args[1](_OUTCOME), args[2](_OUTCOME), given), term)


def _other_law(table: Term) -> Term | None:
    """`prior`, or what is given in a law of W."""
    if table is prior:
        return prior
    w, mass = opened(table)
    mass = unfolded(mass) if mass.op == "def" and mass.data == DEFINITIONS["Pr"] else mass
    if mass.op == "def" and mass.data == _E and mass.args[1] is _X.function(indicator(eq(_X.W, w))):
        return None if w in mass.args[0].free else _given(mass.args[0])
    return None


def _mean(term: Term) -> Shape | Term:
    weight, function = term.args
    x, given = fresh("x", function.type.parts[0], [term]), _given(weight)
    if given is not None and not is_random(function):
        return Shape("E", (function(_OUTCOME), given), term)
    if given is not None:
        known = {part: replace(part, {_OUTCOME: x}) for part in components(given)}
        body = replace(function(x), known)
        return _drawn(weight, x, function(x)) if is_random(body) else _E(weight, fn(x, body))
    if weight.op == "def" and weight.data == DEFINITIONS["given"]:
        whole, variable, value = weight.args
        event = eq(variable(x), value)
        return _E(whole, fn(x, choose(event, function(x), 0))) / _E(whole, fn(x, indicator(event)))
    return total(x, _weighed(weight(x), function(x)))


def _weighed(mass: Term, value: Term) -> Term:
    return choose(eq(mass, 0), 0, mass * value)


def _drawn(weight: Term, drawn: Term, body: Term) -> Term:
    """The mean over a second outcome, as a sum over the values that the body takes from that outcome."""
    values: dict[Term, Term] = {}
    seen, todo = set[Term](), [body]
    while todo:
        part = todo.pop()
        if drawn in part.free and part not in seen:
            seen.add(part)
            if part.type in (BOOL, Z, H) and not part.loose and not is_random(part):
                values[part] = fresh("v", part.type, [weight, body, *values.values()])
            else:
                todo += part.args
    rest = replace(body, values)
    if drawn in rest.free:
        raise Skipped("a law or a fresh draw can be evaluated only for hypotheses, single examples and bits")
    event = conjunction(eq(part, value) for part, value in values.items())
    result = _weighed(_E(weight, fn(drawn, indicator(event))), rest)
    for value in values.values():
        result = total(value, result)
    return result


_RECOGNISERS: dict[str, Callable[[Term], Shape | Term | None]] = {
    "@": _application,
    "def": _definition,
    "/": _quotient,
    "pair": lambda term: Shape("tuple", tuple(components(term))),
    **dict.fromkeys(("if", "and", "or", "=>"), _choice),
    **dict.fromkeys(("=", "!="), _equation),
    **dict.fromkeys(BINDERS, _binder),
}
