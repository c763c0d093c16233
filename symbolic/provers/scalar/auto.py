"""The automatic prover: logic first, then simplification, and then each method in turn."""

from collections.abc import Iterable
from contextlib import suppress

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import discharge, logic
from symbolic.kernel.scalar import compute
from symbolic.kernel.terms import FALSE, TRUE, ZERO, Term, fn, make, negation, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import times
from symbolic.provers.context import Context, at_least_zero, conjuncts, gap, is_unequal
from symbolic.provers.scalar import radicals, rescaling, splitting
from symbolic.provers.scalar.doubts import fails_nearby
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.memory import applied, remembered
from symbolic.provers.scalar.methods import first_share, in_order
from symbolic.provers.scalar.methods.products import refute
from symbolic.provers.scalar.signs import evident, factored, from_gap
from symbolic.provers.scalar.simplify import simplified
from symbolic.provers.tactics import cases, for_all, substituted
from symbolic.system.budget import Stuck, cuts, is_timed, limited, remaining, share, tick

DEPTH = 7
_SLOW_RANK = 26


def prove(formula: Term, facts: Iterable[Theorem] = ()) -> Theorem:
    """Prove an expanded formula from the facts, or raise `Stuck`."""
    return solve(Context().add(*facts), formula)


def solve(context: Context, formula: Term, depth: int = DEPTH) -> Theorem:
    tick()
    if formula in context.facts:
        return context.facts[formula]
    try:
        return remembered(context, formula, depth, _solve)
    except Rejected as error:  # a limit of the kernel, such as the size of a polynomial
        raise Stuck(str(error)) from error


def _solve(context: Context, formula: Term, depth: int) -> Theorem:
    def again(inner: Context, goal: Term) -> Theorem:
        return solve(inner, goal, depth)

    op, args = formula.op, formula.args
    if formula is TRUE or FALSE in context.facts:
        return logic(formula, [] if formula is TRUE else [context.facts[FALSE]])
    if not formula.free and op not in ("and", "false"):
        with suppress(Rejected):
            return compute(formula)
    if op == "not" and (inward := list(conjuncts(formula))) != [formula]:
        return logic(formula, [again(context, part) for part in inward])
    if op == "and":
        first = again(context, args[0])
        return logic(formula, [first, again(context.add(first), args[1])])
    if op == "=>":
        return discharge(args[0], again(context.assuming(args[0]), args[1]))
    if op == "forall":
        return for_all(context, formula, again)
    if found := evident(context, formula):
        return found
    if op == "or":  # such as the domain of a whole power, which holds whatever the sign of the base
        with suppress(Rejected):
            return logic(formula, _evident_parts(context, formula))
    if equation := splitting.equation_for_variable(context):
        x, value = equation.conclusion.args
        result = again(splitting.substituting(context, equation), replace(formula, {x: value}))
        return substituted(result, radicals.reversed_equation(equation), fn(x, formula))
    if found_factors := splitting.factored_equation(context):
        old, either = found_factors
        parts = [discharge(s, again(context.dropping(old).assuming(s), formula)) for s in either.conclusion.args]
        return logic(formula, [either, *parts])
    context = splitting.whole_steps(context)
    if context.enclosure.empty:
        with suppress(Rejected):
            return logic(formula, [context.sign(FALSE)])
    if not context.plausible(formula):
        raise Stuck(f"{formula} fails at a sample point")
    with limited(remaining() * 0.6), suppress(Stuck, Rejected):
        if change := next(rescaling.changes(context, formula), None):
            return rescaling.by_change(context, formula, change, again)
    try:
        return _connective(context, formula, depth)
    except Stuck:
        for choice, fact in context.facts.items():
            if depth > 0 and (choice.op == "or" or is_unequal(choice)) and choice.free:
                rest = context.dropping(choice)
                sides = choice.args if choice.op == "or" else [make("<", *choice.args[0].args[::d]) for d in (1, -1)]
                if not any(evident(rest, side) for side in sides):
                    parts = [discharge(side, solve(rest.assuming(side), formula, depth - 1)) for side in sides]
                    return logic(formula, [fact, *parts])
        raise


def _evident_parts(context: Context, formula: Term) -> list[Theorem]:
    if formula.op in ("and", "or"):
        return [fact for part in formula.args for fact in _evident_parts(context, part)]
    return [found] if (found := evident(context, formula)) else []


def _connective(context: Context, formula: Term, depth: int) -> Theorem:
    op, args = formula.op, formula.args
    if op in ("<", "<="):
        return from_gap(context, formula, _nonnegative(context, gap(formula), op == "<", depth))
    if op == "=" and is_comparison(formula):
        inner, equation = simplified(context, args[1] - args[0])
        with suppress(Stuck):
            zero = radicals.equal(inner, make("=", 0, equation.conclusion.args[0]))
            return inner.sign(formula, gap(equation.conclusion) + gap(zero.conclusion), [equation, zero])
        return logic(formula, [solve(context, args[0] <= args[1], depth), solve(context, args[1] <= args[0], depth)])
    if op == "or" or is_unequal(formula):
        sides = args if op == "or" else [make("<", *args[0].args[::d]) for d in (-1, 1)]
        for side in sides:
            with suppress(Stuck):
                return logic(formula, [solve(context, side, depth)])
        denial = negation(sides[0])
        return logic(formula, [discharge(denial, solve(context.assuming(denial), sides[1], depth))])
    if op == "not":
        return logic(formula, [discharge(args[0], solve(context.assuming(args[0]), FALSE, depth))])
    return logic(formula, [refute(context)])


def _nonnegative(context: Context, term: Term, strict: bool, depth: int) -> Theorem:
    goal = at_least_zero(term, strict)
    context, equation = simplified(context, term)
    simpler = equation.conclusion.args[0]
    condition = splitting.condition_to_split(context, context.algebra.tidy(simpler))
    if condition is not None:
        result = _by_cases(context, condition, at_least_zero(simpler, strict), depth)
    else:
        result = evident(context, at_least_zero(simpler, strict)) or _by_factors(context, simpler, strict, depth)
    return result if simpler is term else context.sign(goal, gap(equation.conclusion) + simpler, [equation, result])


def _by_cases(context: Context, condition: Term, goal: Term, depth: int) -> Theorem:
    """An order that the sample points agree on is proved if it can be, since its other case would be empty."""
    signs = context.signs(gap(condition))
    if condition.op == "<=" and len(signs) == 1 and depth > 0:
        order, known = make("<=", *condition.args[:: signs.pop()]), None
        with limited(remaining() / 3), suppress(Stuck):
            known = solve(_without_pieces(context), order, min(depth - 1, 3))
        if known:
            return solve(context.add(known), goal, depth)
    return cases(context, condition, goal, lambda c, f: solve(c, f, depth))


def _without_pieces(context: Context) -> Context:
    piecewise = {f for f in context.facts if any(part.op in ("abs", "min", "max") for part in subterms([f]))}
    return Context({formula: fact for formula, fact in context.facts.items() if formula not in piecewise})


def _by_factors(context: Context, term: Term, strict: bool, depth: int) -> Theorem:
    """Set aside the factors whose sign is evident."""
    goal, parts = at_least_zero(term, strict), factored(context, term)
    inner = context.add(*parts.facts)
    fails = parts.weak and not context.plausible(ZERO <= parts.direction * times(parts.unknown))
    if (strict or fails) and parts.weak and parts.weak[0] is not ZERO and depth > 0:
        nonzero = ZERO < parts.weak[0]
        if not evident(context, parts.weak[0] <= 0):
            return cases(context, nonzero, goal, lambda c, f: solve(c, f, depth - 1))
    if len(parts.unknown) > 1 and depth > 0:
        with suppress(Stuck):
            first = parts.unknown[0]
            signs = context.signs(first)
            if len(signs) == 1:
                known = solve(inner, at_least_zero(inner.algebra.tidy(signs.pop() * first), strict), depth - 1)
                return solve(inner.add(known), goal, depth - 1)
            return cases(inner, ZERO <= first, goal, lambda c, f: solve(c, f, depth - 1))
    if (strict and parts.weak) or not parts.unknown:
        return logic(goal, [discharge(negation(goal), refute(context.assuming(negation(goal))))])
    rest = inner.algebra.tidy(parts.direction * times(parts.unknown))
    same = inner.algebra.of(term - rest).top.is_zero()
    result = _methods(Goal(inner, rest, strict, depth, solve, term if same else None))
    return inner.sign(goal, times([parts.known, rest]), [result])


def _methods(goal: Goal) -> Theorem:
    """Under a time limit each method first gets a share, and those that ran out then divide what is left."""
    unfinished, doubted = [], is_timed()
    for rank, method in in_order():
        tick()
        if doubted and rank >= _SLOW_RANK:
            doubted = False
            if fails_nearby(goal):
                raise Stuck(f"{goal.formula} fails near a sample point")
        before = cuts()
        with limited(share(first_share(rank))), suppress(Stuck, Rejected):
            return applied(rank, method, goal)
        if cuts() > before:
            unfinished.append((rank, method))
    for done, (rank, method) in enumerate(unfinished):
        tick()
        with limited(remaining() / min(len(unfinished) - done, 2)), suppress(Stuck, Rejected):
            return applied(rank, method, goal)
    raise Stuck(f"no method shows {goal.formula}")
