"""Which parts of a term only make sense at integers."""

from symbolic.kernel.terms import Term, is_whole, subterms
from symbolic.provers.context import Context
from symbolic.provers.scalar.goals import Goal

COUNTING = ("series", "product", "factorial", "binomial")


def counts(term: Term) -> bool:
    """Does it hold a sum, a product or a factorial that depends on a variable?"""
    return any(part.op in COUNTING and part.free for part in subterms([term]))


def recurs(term: Term, n: Term) -> bool:
    """Does n occur where a recurrence can reach it?"""
    return any(
        n in part.free and (part.op in (*COUNTING, "exp") or (part.op == "^" and not is_whole(part.args[1])))
        for part in subterms([term])
    )


def parts_of(term: Term, op: str) -> list[Term]:
    """Its subterms with this operator that depend on a variable and on no summation index, outermost first."""
    return [part for part in subterms([term]) if part.op == op and part.free and not part.loose]


def is_tied(context: Context, n: Term) -> bool:
    """Does a fact relate it to another variable?"""
    return any(n in fact.free and len(fact.free) > 1 for fact in context.facts)


def integer_variables(goal: Goal) -> list[Term]:
    return [n for n in goal.variables if goal.context.is_integer(n)]
