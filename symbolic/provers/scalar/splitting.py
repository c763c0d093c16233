"""Makes a context simpler before a search: equations are substituted, and the cases that matter are found."""

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.terms import ZERO, Term, eq, fn, is_whole, make, negation, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import solved, variables
from symbolic.provers.context import Context, gap, is_unequal
from symbolic.provers.scalar.signs import evident, require
from symbolic.provers.tactics import instance, substituted


def equation_for_variable(context: Context) -> Theorem | None:
    """`x = term`, from an equation that is linear in x, or from bounds that meet."""
    for formula, fact in context.facts.items():
        if formula.op == "=" and is_comparison(formula):
            for x in sorted(variables(formula), key=context.is_integer):
                if root := solved(gap(formula), x):
                    return context.sign(eq(x, root[1]), gap(formula) / num(-root[0]), [fact])
    for x in variables(*context.facts):
        for low in context.bounds(x, -1):
            for high in context.bounds(x, 1):
                if low.end is high.end and not low.strict and not high.strict:
                    return logic(eq(x, low.end), [require(context, low.end <= x), require(context, x <= low.end)])
    return None


def factored_equation(context: Context) -> tuple[Term, Theorem] | None:
    """An equation whose polynomial has several factors, and that one or another of them is zero."""
    algebra = context.algebra
    for formula, fact in context.facts.items():
        if formula.op == "=" and is_comparison(formula):
            factors = [(poly, e) for poly, e in algebra.factors(algebra.of(gap(formula)))[1] if e > 0]
            if len(factors) > 1:
                first = algebra.term(factors[0][0])
                inner = context.assuming(negation(eq(first, 0)))
                whole = first ** factors[0][1]
                rest = inner.sign(eq(0, inner.algebra.tidy(gap(formula) / whole)), gap(formula) / whole, [fact])
                either = make("or", eq(first, 0), rest.conclusion)
                return formula, logic(either, [discharge(negation(eq(first, 0)), rest)])
    return None


def substituting(context: Context, equation: Theorem) -> Context:
    """The facts with the variable replaced. Those that become trivial are dropped."""
    x, value = equation.conclusion.args
    moved = []
    for formula, fact in context.facts.items():
        if x in formula.free:
            new = replace(formula, {x: value})
            trivial = is_comparison(new) and new.op != "<" and context.algebra.of(gap(new)).top.is_zero()
            moved += [] if trivial else [substituted(fact, equation, fn(x, formula))]
    return context.without(x).add(*moved)


def whole_steps(context: Context) -> Context:
    """Between integers, `a < b` is `a + 1 <= b`, and a bound on an integer is rounded."""
    found = []
    for n in (fact.conclusion.args[0] for fact in context.integers):
        for side in (-1, 1) if n.op == "var" else ():
            for bound in context.bounds(n, side):
                end = bound.end
                if end.op == "num" and not is_whole(end):
                    end = num(end.data.floor() if side < 0 else end.data.ceil())
                elif not bound.strict or not evident(context, make("integer", end)):
                    continue
                found.append(instance(context, "integer-gap", *((end, n) if side < 0 else (n, end))))
    return context.add(*found)


def _has_functions(term: Term) -> bool:
    return any(part.op in ("exp", "log", "sqrt", "erfc") for part in subterms([term]))


def condition_to_split(context: Context, term: Term) -> Term | None:
    """A condition that decides an `abs`, `min` or `max`, or that keeps a logarithm or a power away from zero."""
    related = [f for f in context.facts if (is_comparison(f) or is_unequal(f)) and f.free & term.free]
    own = [part for part in subterms([term]) if not part.loose][::-1]
    piecewise = [p for p in subterms([term, *related]) if p.op in ("abs", "min", "max") and not p.loose]
    plain = sorted((p for p in piecewise if not _has_functions(p)), key=lambda p: p.depth)
    for part in [*plain, *(p for p in own if p not in piecewise), *sorted(piecewise, key=lambda p: p.depth)]:
        if part.op in ("abs", "min", "max"):
            low, high = (ZERO, part.args[0]) if part.op == "abs" else part.args
            if not evident(context, low <= high) and not evident(context, high <= low):
                return low <= high
        elif part.op == "log" or (part.op == "^" and not is_whole(part.args[1])):
            base = part.args[0]
            unsettled = base.free and not evident(context, ZERO < base) and not evident(context, base <= 0)
            if unsettled and evident(context, ZERO <= base):
                return ZERO < base
    return None
