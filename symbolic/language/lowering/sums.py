"""Sums, products, suprema and infima."""

from collections.abc import Callable, Iterator

from symbolic.kernel.terms import RELATIONS, TRUE, Term, fn, make, var
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.functions import choose, product
from symbolic.language.lowering.binders import Binder, binding, counting, tuple_of
from symbolic.language.lowering.core import NAMES, Lowering
from symbolic.language.lowering.evidence import has_few_values, has_some_value
from symbolic.language.lowering.forms import misused
from symbolic.language.lowering.inference import described
from symbolic.language.lowering.logic import restricted
from symbolic.language.syntax.phrases import Phrase


def linear(body: Term, total: Callable[[Term], Term]) -> Term:
    """A sum of numbers; or of vectors or laws, which is taken at each coordinate or function."""
    if body.type == REAL:
        return total(body)
    at = var("#at", body.type.parts[0])
    return fn(at, total(body(at)))


def _between_limits(lower: Lowering, phrase: Phrase) -> Term:
    term, index, *limits = phrase.parts
    first, last = map(lower.whole, limits)
    with counting(lower, index, first, last) as k:
        body = lower.operand(term) if phrase.value == "sum" else lower.number(term)
    if body.type == VECTOR:
        return lower.use("vector_series", fn(k, body), first, last)
    op = "series" if phrase.value == "sum" else "product"
    return linear(body, lambda each: make(op, fn(k, each), first, last))


def _head(phrase: Phrase) -> tuple[Phrase, list[Phrase], Phrase | None]:
    """The term, the binders and the condition of `sum(x, i, k: C)`."""
    lists, marks = phrase.lists()
    if marks not in ((), (":",)) or len(lists[0]) < 2:
        misused(phrase)
    if not marks or len(lists[1]) == 1:
        return lists[0][0], lists[0][1:], lists[1][0] if marks else None
    return lists[0][0], lists[0][1:], Phrase("and", tuple(lists[1]), None, phrase.place)


def _is_arithmetical(condition: Phrase | None) -> bool:
    """Whether it bounds a variable by arithmetic alone, so that only among the integers could few values meet it."""
    parts = [] if condition is None else list(condition.walk())
    unknown = any(
        part.op in ("apply", "index", "=") or (part.op == "call" and part.value[0].isupper()) for part in parts
    )
    return not unknown and any(part.op in RELATIONS and part.op != "!=" for part in parts)


def _count(lower: Lowering, phrase: Phrase, binder: Binder, condition: Phrase | None) -> None:
    """A sum is over integers, or over a finite type."""
    symbol, type_ = binder.symbols[0], binder.variable.type
    lower.survey.must_be_finite.append(type_)
    if not lower.final or type_.finite:
        return
    if type_ != REAL:
        phrase.refuse(f"this is {described(type_)}, and a sum is over integers or the points of a finite space")
    if condition is None and not lower.scope.explicit and symbol.integer:
        phrase.refuse(f"this is a sum over all integers; type its limits, as in `sum(term, {symbol.name}, 1, n)`")
    if not symbol.integer and (symbol.kind == "element" or not _is_arithmetical(condition)):
        phrase.refuse(
            f"{symbol.name} is a number, and may or may not be meant as an integer; "
            f"type the given `integers {symbol.name}`, or a mean such as `E(f(X))` for a sum over the values of X"
        )
    symbol.integer = True


def _where(lower: Lowering, call: Phrase, term: Phrase, binders: list[Phrase], condition: Phrase | None) -> list[Term]:
    """The sum over the first binder and all that follow it, and the condition under which it has a term."""
    with binding(lower, binders[0], kind="summed") as binder:
        _count(lower, binders[0], binder, condition)
        if binders[1:]:
            body, guard = _where(lower, call, term, binders[1:], condition)
        else:
            guard = TRUE if condition is None else lower.condition(condition)
            with lower.guarded(guard):
                body = lower.operand(term) if call.value == "sum" else lower.number(term)
    within = binder.function(restricted(binder.guards, guard))

    def total(each: Term) -> Term:
        if not lower.final:
            return choose(guard, each, 0)
        if binder.variable.type.finite:
            plain = guard is TRUE or binders[1:]
            return make(call.value, binder.function(each if plain else choose(guard, each, int(call.value == "prod"))))
        if call.value == "sum":
            return lower.use("sum_where", binder.function(each), within)
        k = binder.variable
        limits = (lower.use(word, fn(k, k), within) for word in ("infimum", "sup"))
        return choose(lower.use("some", within), product(choose(guard, each, 1), k, *limits), 1)

    return [linear(body, total), lower.use("some", within)]


def total(lower: Lowering, phrase: Phrase) -> Term:
    if phrase.marks == (",",) * 3:
        return _between_limits(lower, phrase)
    return _where(lower, phrase, *_head(phrase))[0]


def _extremes(phrase: Phrase, rising: bool = True) -> Iterator[tuple[Phrase, bool]]:
    """Each supremum and infimum in a term, and whether it is added rather than subtracted."""
    if phrase.op == "call" and phrase.value in ("sup", "inf"):
        yield phrase, rising
    for k, part in enumerate(phrase.parts):
        yield from _extremes(part, rising != ((phrase.op, k) in (("neg", 0), ("-", 1), ("/", 1))))


def _check_inner_sets(lower: Lowering, outer: Phrase) -> None:
    """A supremum may pass over the values at which one inside it is over nothing. So there may be such values."""
    term, binders, _ = _head(outer)
    names = {part.value for binder in binders for part in binder.walk() if part.op in NAMES}
    for inner, rising in _extremes(term):
        if inner in lower.may_be_empty and rising == (inner.value == outer.value):
            _, own, condition = _head(inner)
            held = {part.value for part in condition.walk() if part.op in NAMES} if condition else set()
            if shared := sorted(names & held - {part.value for binder in own for part in binder.walk()}):
                inner.refuse(
                    f"this may be over nothing at some {shared[0]}, which may or may not be left out; "
                    f"type one sign for all the variables, as in `{outer.value}(x, i, j: C)`"
                )


def extreme(lower: Lowering, phrase: Phrase) -> Term:
    term, binders, condition = _head(phrase)
    with binding(lower, tuple_of(binders)) as binder:
        guard = TRUE if condition is None else lower.condition(condition)
        with lower.guarded(guard):
            body = lower.number(term)
    if lower.may_be_empty and not lower.scope.explicit:
        _check_inner_sets(lower, phrase)
    function, within = binder.function(body), binder.function(restricted(binder.guards, guard))
    word, bounded = ("sup", "bounded_above") if phrase.value == "sup" else ("infimum", "bounded_below")
    value, need = lower.use(word, function, within), lower.use(bounded, function, within)
    lower.finiteness[value] = need
    if lower.final and not has_few_values(within):
        lower.need(need)
    if lower.final and not has_some_value(within):  # over no value it would be infinite too
        lower.need(lower.if_defined(some := lower.use("some", within), some))
        lower.may_be_empty.append(phrase)
    return value
