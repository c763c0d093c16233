"""A claim or a given that is random holds almost surely."""

from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, Term, chain, conjunction, conjuncts, forall, implies, make, opened
from symbolic.kernel.types import REAL
from symbolic.language.functions import indicator, integer
from symbolic.language.lowering.core import Lowering
from symbolic.language.syntax.phrases import Phrase


def _events(lower: Lowering, phrase: Phrase, formula: Term) -> Term:
    """That each part of which `Space.closed` takes the probability has one."""
    op, args, space = formula.op, formula.args, lower.space
    if space.outcome not in formula.free:
        return TRUE
    if op == "forall":
        x, body = opened(args[0], "#x")
        return TRUE if (inner := _events(lower, phrase, body)) is TRUE else forall(x, inner)
    if (guarded := space.guarded(formula)) is not None:
        guard, inner = guarded[0], _events(lower, phrase, guarded[1])
        return TRUE if inner is TRUE else lower.if_defined(guard, implies(guard, inner))
    if op == "and" and not chain(formula):
        return conjunction(_events(lower, phrase, arg) for arg in args)
    if uses(formula, "some") and args[0].type.parts[0] == REAL:
        x, body = opened(args[0], "#x")
        if integer(x) not in conjuncts(body):
            phrase.refuse(
                "this can be read in two ways, with one number for all outcomes or with one for each; "
                "type `exists c: Pr(C) = 1` or `Pr(exists c: C) = 1`"
            )
    function = space.function(indicator(formula))
    return TRUE if space.weight is not None or lower.is_measurable(function) else make("integrable", function)


def asserted(lower: Lowering, phrase: Phrase, formula: Term) -> Term:
    """The formula for a whole claim or given. If it is random, it is taken to be an event."""
    if not lower.final:
        return formula
    lower.need(_events(lower, phrase, formula))
    return lower.space.closed(formula)
