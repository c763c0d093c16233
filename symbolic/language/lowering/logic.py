"""Conditions: relations, connectives and quantifiers."""

from collections.abc import Callable, Sequence

from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, Term, conjunction, conjuncts, eq, forall, implies, joined, make, negation
from symbolic.language.functions import choose, indicator, integer
from symbolic.language.lowering import laws
from symbolic.language.lowering.binders import binding
from symbolic.language.lowering.core import Lowering
from symbolic.language.lowering.forms import arguments
from symbolic.language.lowering.inference import points_of
from symbolic.language.syntax.phrases import Phrase


def _finiteness(lower: Lowering, phrase: Phrase, side: Phrase, below: bool) -> Term:
    """`KL(P || Q) < infinity` says what is otherwise taken for granted."""
    known = len(lower.needs)
    value = lower.term(side)
    if not lower.final:
        return TRUE
    if value not in lower.finiteness or below != uses(value, "infimum"):
        phrase.refuse("infinity is not a number; leave this bound out, or type a finite limit such as `n`")
    formula = lower.finiteness[value]
    lower.needs[known:] = [need for need in lower.needs[known:] if need not in conjuncts(formula)]
    return formula


def comparison(lower: Lowering, phrase: Phrase) -> Term:
    left, right = phrase.parts
    if left.op == "call" and phrase.op == "<" and right.op == "infinity":
        return _finiteness(lower, right, left, below=False)
    if left.op == "call" and phrase.op == ">" and right.op == "neg" and right.parts[0].op == "infinity":
        return _finiteness(lower, right, left, below=True)
    return make(phrase.op, lower.number(left), lower.number(right))


def equality(lower: Lowering, phrase: Phrase) -> Term:
    sides = [lower.term(phrase.parts[0]), lower.term(phrase.parts[1])]
    if not any(points_of(side.type) for side in sides):
        return make(phrase.op, *lower.alike(phrase.parts, sides))
    same = laws.compared(lower, "same", phrase.parts, list(map(laws.as_law, [lower] * 2, phrase.parts, sides)))
    return same if phrase.op == "=" else negation(same)


def all_of(lower: Lowering, formulas: Sequence[Term]) -> Term:
    return joined("and", formulas, TRUE) if lower.scope.explicit else conjunction(formulas)


def _each(lower: Lowering, phrases: Sequence[Phrase], guard: Callable[[Term], Term]) -> list[Term]:
    """The parts of an `and` or an `or`. Those that are not random and need nothing say where the others are needed."""
    outer, found = lower.needs, []
    for phrase in phrases:
        lower.needs = []
        found.append((lower.condition(phrase), lower.needs))
    lower.needs = outer
    if needs := [need for _, own in found for need in own]:
        plain = (term for term, own in found if not own and lower.space.outcome not in term.free)
        with lower.guarded(conjunction(map(guard, plain))):
            lower.need(*needs)
    return [term for term, _ in found]


def both(lower: Lowering, phrase: Phrase) -> Term:
    return all_of(lower, _each(lower, phrase.parts, lambda term: term))


def either(lower: Lowering, phrase: Phrase) -> Term:
    return joined("or", _each(lower, phrase.parts, negation), TRUE)


def opposite(lower: Lowering, phrase: Phrase) -> Term:
    return negation(lower.condition(phrase.parts[0]))


def implication(lower: Lowering, phrase: Phrase) -> Term:
    guard = lower.condition(phrase.parts[0])
    with lower.guarded(guard):
        return implies(guard, lower.condition(phrase.parts[1]))


def equivalence(lower: Lowering, phrase: Phrase) -> Term:
    return eq(*map(lower.condition, phrase.parts))


def cases(lower: Lowering, phrase: Phrase) -> Term:
    condition = lower.condition(phrase.parts[0])
    with lower.guarded(condition):
        first = lower.term(phrase.parts[1])
    with lower.guarded(negation(condition)):
        second = lower.term(phrase.parts[2])
    if points_of(first.type) and points_of(second.type):
        first, second = laws.mixed(lower, first), laws.mixed(lower, second)
    return choose(condition, *lower.alike(phrase.parts[1:], [first, second]))


def ind(lower: Lowering, phrase: Phrase) -> Term:
    return indicator(lower.condition(*arguments(phrase, 1)))


def is_integer(lower: Lowering, phrase: Phrase) -> Term:
    return integer(lower.number(*arguments(phrase, 1)))


def restricted(guards: Sequence[Term], condition: Term) -> Term:
    """The guards of a binder, and then the condition."""
    guards = [guard for guard in guards if guard not in conjuncts(condition)]
    if not guards or condition is TRUE:
        return conjunction([*guards, condition])
    return make("and", conjunction(guards), condition)


def every(lower: Lowering, phrase: Phrase) -> Term:
    with binding(lower, phrase.parts[0]) as binder:
        body = lower.condition(phrase.parts[1])
    said = conjuncts(body.args[0]) if body.op == "=>" and not lower.scope.explicit else []
    return forall(binder.variable, implies(*(guard for guard in binder.guards if guard not in said), body))


def some(lower: Lowering, phrase: Phrase) -> Term:
    with binding(lower, phrase.parts[0]) as binder:
        body = lower.condition(phrase.parts[1])
    return lower.use("some", binder.function(restricted(binder.guards, body)))
