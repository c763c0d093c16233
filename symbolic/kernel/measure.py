"""Which functions are evidently measurable, and which conditions confine a variable to finitely many integers.

Every type is a probability space. Bool and the finite type variables are uniform, Real is the standard normal on the
Borel sets, `'A` is any, and pairs and functions carry the product. Outside its domain an operator on numbers is some
Borel function, and every mean, supremum, sum or product that does not exist is one and the same unknown number.
"""

from collections.abc import Callable, Collection, Container, Sequence
from functools import cache, lru_cache
from itertools import count

from symbolic.kernel.domains import reduced
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected, spend
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, Term, fn, make, opened, var
from symbolic.kernel.theorem import Theorem, rule
from symbolic.kernel.types import REAL, Type

NO_SUPREMUM = make("sup", fn(var("x"), 0), fn(var("x"), FALSE))


@lru_cache(maxsize=2**12)
def evident(formula: Term, truth: bool) -> frozenset[Term]:
    """Facts `integer(x)` and `a <= b` that hold wherever an expanded formula has this truth value."""
    op, args = formula.op, formula.args
    spend(1)
    if (plainer := reduced(formula)) is not None:
        return evident(expand(plainer), truth)
    if op == "not":
        return evident(args[0], not truth)
    if op in ("and", "or", "=>"):
        first, second = evident(args[0], truth != (op == "=>")), evident(args[1], truth)
        spend(len(first) + len(second))
        return first | second if truth == (op == "and") else first & second
    if op == "forall" and not truth:  # the body fails at some x, and what is below x is below what is above it
        x, body = opened(args[0])
        below, above = bounds(x, facts := evident(body, False))
        return frozenset([*(fact for fact in facts if x not in fact.free), *(a <= b for a in below for b in above)])
    if is_comparison(formula):
        up, down = args[0] <= args[1], args[1] <= args[0]
        return frozenset(([up, down] if truth else []) if op == "=" else [up if truth else down])
    return frozenset([formula] if op == "integer" and truth else [])


def bounds(x: Term, facts: Collection[Term]) -> tuple[list[Term], list[Term]]:
    """The terms without x that the facts put below it, and above it."""
    sides = [fact.args for fact in facts if fact.op == "<="]
    return [a for a, b in sides if b is x and x not in a.free], [b for a, b in sides if a is x and x not in b.free]


def is_measurable(function: Term, known: Container[Term], finite: Callable[[Type], bool]) -> bool:
    """Is it evident, if the `known` functions are measurable and the `finite` types are discrete? All are expanded."""
    names, moving = count(), set[Term]()

    def point(of: Term, moves: bool) -> Term:
        y = var(f"?{next(names)}", of.type.parts[0])  # no certificate can spell this name, so no fact is about it
        moving.update([y] if moves else [])
        return y

    def has_diagonal(type_: Type) -> bool:
        first = finite if type_.name == "->" else has_diagonal
        return first(type_.parts[0]) and has_diagonal(type_.parts[1]) if type_.parts else type_ == REAL or finite(type_)

    @cache
    def walk(term: Term) -> bool:
        """Is the term measurable in all the moving variables jointly?"""
        op, args = term.op, term.args
        spend(1)
        if moving.isdisjoint(term.free):
            return True
        if op == "@" and args[0] in known:
            return walk(args[1])
        if (plainer := reduced(term)) is not None:
            return walk(expand(plainer))
        if op == "fn":  # a function is measurable if each of its values is
            return walk(term(point(term, False)))
        if op == "mean":
            return walk(args[0](point(args[0], True)))
        if op in ("forall", "sup"):  # only over countably many values
            y = point(args[0], False)
            sound = finite(y.type) or (y.type == REAL and make("integer", y) in evident(args[-1](y), op == "sup"))
        elif op in ("@", "list"):  # a function is read only at fixed places, or at one of finitely many
            sound = finite(args[1].type) or moving.isdisjoint(args[1].free)
        else:
            sound = has_diagonal(args[0].type) if op == "=" else op not in ("integrable", "measurable")
        return sound and all(map(walk, args))

    return walk(function(point(function, True)))


@rule
def measurable(function: Term, facts: Sequence[Theorem] = ()) -> Term:
    """`measurable(function)`: it is built, in ways that keep measurability, from functions that the facts call so."""
    goal = make("measurable", function)
    known = {expand(fact.conclusion.args[0]) for fact in facts if fact.conclusion.op == "measurable"}
    if not is_measurable(expand(function), known, lambda type_: type_.finite):
        raise Rejected(f"{function} is not evidently measurable")
    return goal
