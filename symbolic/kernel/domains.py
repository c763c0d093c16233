"""Where a term has a value.

In the logic every operator is total. Outside its domain it gives some real number about which no rule says
anything, except that `a / b` is `a` times `1 / b`. A claim can also assert that its terms have values. The conditions
for that are read off the term as written, before anything is simplified.
"""

from collections.abc import Callable
from functools import lru_cache

from symbolic.kernel import terms
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.limits import spend
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, conjunction, eq, forall, fresh, implies, make, negation, opened
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import FINITENESS, WORDS


def _power_domain(x: Term, y: Term) -> list[Term]:
    if terms.is_whole(y):
        return [negation(eq(x, 0))] if y.data < 0 else []
    if y.op == "num":
        return [ZERO <= x if y.data > 0 else ZERO < x]
    whole_power = make("and", make("integer", y), negation(eq(x, 0)))
    return [make("or", ZERO < x, make("or", make("and", ZERO <= x, ZERO <= y), whole_power))]


def _kl_domain(p: Term, q: Term) -> list[Term]:
    return [ZERO <= p, p <= 1, ZERO <= q, q <= 1, make("or", ZERO < q, eq(p, 0)), make("or", q < 1, eq(p, 1))]


_DOMAINS: dict[str, Callable[..., list[Term]]] = {
    "/": lambda _, b: [] if b.op == "num" and b.data != 0 else [negation(eq(b, 0))],
    "^": _power_domain,
    "log": lambda x: [ZERO < x],
    "log2": lambda x: [ZERO < x],
    "sqrt": lambda x: [ZERO <= x],
    "h": lambda p: [ZERO <= p, p <= ONE],
    "kl": _kl_domain,
    "factorial": lambda n: [make("integer", n), ZERO <= n],
    "binomial": lambda n, k: [make("integer", n), make("integer", k), ZERO <= n],
}


def over_range(k: Term, first: Term, last: Term, formula: Term) -> Term:
    return forall(k, implies(make("integer", k), first <= k, k <= last, formula))


def reduced(term: Term) -> Term | None:
    """The term with the definition or the choice that is applied in it spelled out, if there is one."""
    if term.op == "def":
        return unfolded(term)
    if term.op not in ("@", "fst", "snd"):
        return None
    head, *rest = term.args
    if head.op == "if":
        return make("if", head.args[0], *(terms.rebuild(term, [branch, *rest]) for branch in head.args[1:]))
    inner = reduced(head)
    return None if inner is None else terms.rebuild(term, [inner, *rest])


def _where_needed(term: Term) -> tuple[Term, ...] | None:
    """The conditions of a term that can have a value although a part of it has none. None for other terms."""
    op, args = term.op, term.args
    if op == "def" and term.data in (DEFINITIONS["E"], DEFINITIONS["I"]):  # an outcome of weight 0 needs no value
        o = fresh("o", args[0].type.parts[0], [term])
        occurs = negation(eq(weight := expand(args[0](o)), 0))
        own = [forall(o, c) if o in c.free else c for c in conditions(args[0](o), True)]
        own += [forall(o, implies(occurs, has)) for f in args[1:] if (has := defined(f(o), True)) is not TRUE]
        if term.data.name == "I":  # its ratios are positive if no weight is negative
            own.append(make("or", forall(o, implies(occurs, ZERO <= weight)), defined(unfolded(term), True)))
        return tuple(dict.fromkeys(own))
    if (head := args[0] if op == "@" else term).op == "def" and head.data == DEFINITIONS["given"]:
        mass = DEFINITIONS["Pr"](*head.args)
        return (*conditions(ONE / mass, True), *(conditions(args[1], True) if op == "@" else ()))
    if (plainer := reduced(term)) is not None:  # a definition needs only what its body uses
        return conditions(plainer, True)
    if op == "forall":  # one false case decides it
        x, body = opened(args[0])
        has = defined(body, True)
        return () if has is TRUE else (make("or", forall(x, has), negation(forall(x, implies(has, expand(body))))),)
    if op in ("and", "or", "=>"):  # either side can decide it
        (a, has_a), (b, has_b) = ((expand(arg), defined(arg, True)) for arg in args)
        by_a = conjunction([has_a, a if op == "or" else negation(a)])
        by_b = conjunction([has_b, negation(b) if op == "and" else b])
        return tuple(make("or", has, other) for has, other in ((has_a, by_b), (has_b, by_a)) if has is not TRUE)
    return None


def as_written(term: Term) -> Term:
    return term


@lru_cache(maxsize=2**14)
def conditions(term: Term, guarded: bool = False, spell: Callable[[Term], Term] = expand) -> tuple[Term, ...]:
    """Expanded formulas, innermost first, that all hold exactly when `term` has a value.

    Unless `guarded`, every part needs a value, but for a branch of `if` or `=>` that is not taken. Then the formulas
    can also be had `as_written`, for a reader.
    """
    op, args = term.op, term.args
    spend(1)
    if op in ("integrable", "measurable") or (op == "def" and term.data in FINITENESS):
        return ()
    if guarded and (needed := _where_needed(term)) is not None:
        return needed

    def of(part: Term) -> tuple[Term, ...]:
        return conditions(part, guarded, spell)

    if op == "fn":
        x, body = opened(term)
        return (forall(x, conjunction(of(body))),) if of(body) else ()
    if op in ("=>", "if"):
        guards = zip((spell(args[0]), negation(spell(args[0]))), args[1:], strict=False)
        return (*of(args[0]), *(implies(guard, conjunction(of(arg))) for guard, arg in guards if of(arg)))
    if op in ("mean", "sup"):
        x, function, meets = fresh("x", args[0].type.parts[0], [term]), spell(args[0]), spell(args[-1])
        has = conjunction(of(args[0](x)))
        if op == "mean":  # its body has a value almost surely, and it exists
            own = [] if has is TRUE else [eq(make("mean", terms.fn(x, make("if", has, 1, 0))), 1)]
            return (*own, make("integrable", function))
        own = [] if has is TRUE else [forall(x, implies(meets(x), has))]
        return (*of(args[1]), *own, WORDS["some"](meets), WORDS["bounded_above"](function, meets))
    if op in ("series", "product", "list"):
        k, first, last = fresh("k", REAL, [term]), spell(args[1]), spell(args[2])
        inner = conjunction(of(args[0](k)))
        own = [make("integer", first), make("integer", last)]
        own += [] if inner is TRUE else [over_range(k, first, last, inner)]
        args = args[1:]
    elif op == "def":
        own = list(of(unfolded(term)))
    else:
        own = _DOMAINS[op](*map(spell, args)) if op in _DOMAINS else []
    found: list[Term] = []
    for arg in args:
        found += of(arg)
    spend(len(found) + len(own))
    return tuple(dict.fromkeys([*found, *own]))


def defined(term: Term, guarded: bool = False) -> Term:
    return conjunction(conditions(term, guarded))


@lru_cache(maxsize=2**14)
def conditions_if_true(formula: Term) -> tuple[Term, ...]:
    """The guarded conditions, in the simpler form that they have wherever the formula is true."""
    op, args = formula.op, formula.args
    if op == "and":
        found = [*conditions_if_true(args[0]), *conditions_if_true(args[1])]
        spend(1 + len(found))
        return tuple(dict.fromkeys(found))
    if op == "forall":
        x, body = opened(args[0])
        return (forall(x, conjunction(inner)),) if (inner := conditions_if_true(body)) else ()
    if op == "=>" and not conditions(args[0], True):
        return (implies(expand(args[0]), conjunction(inner)),) if (inner := conditions_if_true(args[1])) else ()
    return conditions(formula, True)
