"""Makes a problem with many facts smaller before it is solved. Nothing that follows from the facts is lost."""

from itertools import product

from symbolic.kernel.logic import law, use
from symbolic.kernel.terms import ZERO, Term, fn, make, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.polynomials import Algebra, coefficients, order, solved, variables
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar import quantified
from symbolic.provers.scalar.radicals import reversed_equation
from symbolic.provers.scalar.signs import cancelled, evident
from symbolic.provers.tactics import abstracted, new_variable, substituted


def solve(context: Context, goal: Term) -> Theorem:
    context = _distinct(context)
    for x in variables(*context.facts):
        context = context if x in goal.free else _at_its_bound(_eliminated(context, x), x)
    for root in sorted((t for t in subterms([goal, *context.facts]) if t.op == "sqrt"), key=order):
        if root.args[0].op == "var" and (nonnegative := evident(context, ZERO <= root.args[0])):
            return _as_a_square(context, goal, nonnegative)
    return quantified.solve(context, goal)


def _distinct(context: Context) -> Context:
    """Without the facts that say nothing, or the same as a simpler one."""
    algebra, seen, facts = Algebra(), {ZERO}, dict(context.facts)
    for formula in sorted((f for f in facts if f.op == "<="), key=order):
        sizes = [t for t in subterms([formula]) if t.op == "abs" and not t.loose]
        unsigned = {t: make("abs", min(map(algebra.tidy, (t.args[0], -t.args[0])), key=order)) for t in sizes}
        said = algebra.tidy(gap(replace(formula, unsigned)))
        if said in seen:
            del facts[formula]
        seen.add(said)
    return Context(facts)


def _eliminated(context: Context, x: Term) -> Context:
    """Fourier and Motzkin's step, if x is only ever added and the facts become fewer."""
    bounds = [(fact, formula.op in ("<", "<=") and solved(gap(formula), x)) for formula, fact in _about(context, x)]
    slopes = [(fact, root[0]) for fact, root in bounds if root]
    pairs = [*product([pair for pair in slopes if pair[1] > 0], [pair for pair in slopes if pair[1] < 0])]
    if len(slopes) < len(bounds) or len(pairs) >= len(bounds):
        return context
    rest, joined = context.without(x), []
    for (low, a), (high, b) in pairs:
        form = num(-b) * gap(low.conclusion) + num(a) * gap(high.conclusion)
        op = "<" if "<" in (low.conclusion.op, high.conclusion.op) else "<="
        joined.append(cancelled(rest, context.sign(make(op, ZERO, context.algebra.tidy(form)), form, [low, high])))
    return rest.add(*joined)


def _at_its_bound(context: Context, x: Term) -> Context:
    """If x has one weak upper bound and each other fact gains as x grows, it may as well be at that bound."""
    facts = _about(context, x)
    lines = [(fact, solved(gap(formula), x)) for formula, fact in facts if formula.op == "<="]
    tops = [(fact, line[0]) for fact, line in lines if line and line[0] < 0]
    if len(tops) != 1:
        return context
    (top, size), rest, joined = tops[0], context.without(x), []
    for formula, fact in (pair for pair in facts if pair[1] is not top):
        c = _coefficient(gap(formula), x) if formula.op in ("<", "<=") else None
        if c is None or not (rises := evident(context, ZERO <= c)):
            return context
        form = gap(formula) + c * gap(top.conclusion) / num(-size)
        goal = make(formula.op, ZERO, Algebra().tidy(form))
        joined.append(context.sign(goal, form, [fact, top, rises]))
    return rest.add(*joined)


def _coefficient(term: Term, x: Term) -> Term | None:
    """If the term is linear in x."""
    algebra = Algebra()
    ratio = algebra.of(term)
    own = [(index, atom) for index, atom in algebra.atoms(ratio.top).items() if x in atom.free]
    if not ratio.bottom.is_one() or [atom for _, atom in own] != [x]:
        return None
    parts = coefficients(ratio.top, own[0][0])
    return algebra.term(parts[1]) if len(parts) == 2 else None


def _about(context: Context, x: Term) -> list[tuple[Term, Theorem]]:
    return [(formula, fact) for formula, fact in context.facts.items() if x in formula.free]


def _as_a_square(context: Context, goal: Term, nonnegative: Theorem) -> Theorem:
    """With a new variable for the root of a variable, so that the problem may become one about polynomials."""
    x = nonnegative.conclusion.args[1]
    root, r = make("sqrt", x), new_variable(context, "r", goal)
    square = use(law("sqrt-square"), [x], [nonnegative])

    def pattern(formula: Term) -> Term:
        """Abstracts x wherever it is not under its root."""
        return replace(fn(x, replace(formula, {root: r})), {r: root})

    facts = [substituted(fact, reversed_equation(square), pattern(formula)) for formula, fact in _about(context, x)]
    facts += [*context.without(x).facts.values(), context.sign(ZERO <= root, extra=[nonnegative])]
    found = abstracted(facts, pattern(goal)(square.conclusion.args[0]), {root: r}, solve)
    return substituted(found, square, pattern(goal))
