"""Changes of variable that make the argument of a function a variable, such as t for k/n in h(k/n)."""

from collections.abc import Iterator
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, use
from symbolic.kernel.terms import ZERO, Term, is_whole, rebuild, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.polynomials import Algebra, coefficients, order, variables
from symbolic.provers.context import Context
from symbolic.provers.scalar.signs import cancelled, evident
from symbolic.provers.tactics import Prover, closed, new_variable


class Change(NamedTuple):
    """The variable `new` stands for `meaning`, so that `old` is `value`. `formula` is the goal in these terms."""

    old: Term
    value: Term
    new: Term
    meaning: Term
    formula: Term


def _functions(formula: Term) -> list[Term]:
    return [
        part
        for part in subterms([formula])
        if part.op in ("exp", "log", "erfc") or (part.op == "^" and not is_whole(part.args[1]))
    ]


def _under_functions(formula: Term) -> int:
    return len(variables(*_functions(formula)))


def _tidied(algebra: Algebra, formula: Term) -> Term:
    """With each function's arguments in lowest terms."""
    done: dict[Term, Term] = {}
    for part in sorted(subterms([formula]), key=lambda part: part.depth):
        args = [done[arg] for arg in part.args]
        is_function = part.op in ("exp", "log", "erfc", "sqrt", "^", "abs")
        done[part] = rebuild(part, [algebra.tidy(arg) for arg in args] if is_function else args)
    return done[formula]


def _is_plain(formula: Term) -> bool:
    """Integers and bound variables would lose their meaning."""
    kept = ("fn", "factorial", "binomial", "floor")
    return all(part.op not in kept and (part is formula or part.type == REAL) for part in subterms([formula]))


def _solved(context: Context, argument: Term, x: Term, t: Term) -> tuple[Term, Term] | None:
    """(x in terms of t, what t stands for), if the argument is linear in x with a slope of known sign."""
    algebra = context.algebra
    ratio = algebra.of(argument)
    atoms = algebra.atoms(ratio.top, ratio.bottom)
    holding = [index for index, atom in atoms.items() if x in atom.free]
    if [atoms[index] for index in holding] != [x] or len(coefficients(ratio.bottom, holding[0])) > 1:
        return None
    parts = coefficients(ratio.top, holding[0])
    if len(parts) != 2:
        return None
    offset, slope = (algebra.tidy(algebra.term(part) / algebra.term(ratio.bottom)) for part in parts)
    for scale in (slope, -slope):
        if evident(context, ZERO < scale):
            value, meaning = ((t - offset) / slope, argument) if offset.free else (t / scale, scale * x)
            return algebra.tidy(value), algebra.tidy(meaning)
    return None


def changes(context: Context, formula: Term) -> Iterator[Change]:
    """Those that leave fewer variables under functions, or that turn a quotient that may vanish into a polynomial."""
    if _under_functions(formula) < 2 or not is_comparison(formula) or not _is_plain(formula):
        return
    t = new_variable(context, "t", formula)
    for function in sorted(_functions(formula), key=order):
        argument = function.args[0]
        for x in variables(argument) if len(argument.free) > 1 else ():
            if found := _solved(context, argument, x, t):
                moved = _tidied(context.algebra, replace(formula, {x: found[0]}))
                quotient = not context.algebra.of(argument).bottom.is_one()
                vanishes = function.op in ("log", "^") and quotient and not evident(context, ZERO < argument)
                if vanishes or _under_functions(moved) < _under_functions(formula):
                    yield Change(x, found[0], t, found[1], moved)


def by_change(context: Context, formula: Term, change: Change, by: Prover) -> Theorem:
    x, value, t, meaning, moved = change
    facts = [fact for fact in context.numeric if x in fact.conclusion.free and _is_plain(fact.conclusion)]
    premises = [_tidied(context.algebra, replace(fact.conclusion, {x: value})) for fact in facts]
    rest = inner = context.without(x)
    for premise in premises:
        inner = inner.add(cancelled(rest, assume(premise)) if premise.op in ("<", "<=") else assume(premise))
    general = closed(by(inner, moved), t, *premises)
    known = [context.convert(replace(new, {t: meaning}), fact) for new, fact in zip(premises, facts, strict=True)]
    return context.convert(formula, use(general, [meaning], known))
