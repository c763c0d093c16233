"""The shapes of proofs: using a theorem, cases, induction, and changes of variable."""

from collections.abc import Callable, Mapping, Sequence

from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.terms import Operand, Term, as_term, fn, fresh, make, negation, opened, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.provers.context import Context
from symbolic.provers.scalar.signs import require

Prover = Callable[[Context, Term], Theorem]


def instance(context: Context, theorem: Theorem | str, *terms: Operand, by: Prover = require) -> Theorem:
    """A theorem, or the law of that name, at the terms, with every premise that follows them proved."""
    general = law(theorem) if isinstance(theorem, str) else theorem
    arguments, facts = [*map(as_term, terms)], []
    formula = use(general, arguments).conclusion
    while formula.op == "=>":
        facts.append(by(context, formula.args[0]))
        formula = formula.args[1]
    return use(general, arguments, facts)


def last_conjunct(theorem: Theorem) -> Theorem:
    """A lemma's conclusion, without the conditions of its domain that come before it."""
    formula = theorem.conclusion
    while formula.op == "and":
        formula = formula.args[1]
    return theorem if formula is theorem.conclusion else logic(formula, [theorem])


def cases(context: Context, condition: Term, goal: Term, by: Prover, otherwise: Prover | None = None) -> Theorem:
    """Prove the goal when the condition holds, and when it does not."""
    yes = discharge(condition, by(context.assuming(condition), goal))
    no = discharge(negation(condition), (otherwise or by)(context.assuming(negation(condition)), goal))
    return logic(goal, [yes, no])


def new_variable(context: Context, stem: str, *avoid: Term) -> Term:
    hypotheses = {h for theorem in context.facts.values() for h in theorem.hypotheses}
    return fresh(stem, REAL, [*context.facts, *hypotheses, *avoid])


def closed(theorem: Theorem, x: Term, *premises: Term) -> Theorem:
    """`forall x. premises => conclusion`."""
    for premise in reversed(premises):
        theorem = discharge(premise, theorem)
    return generalize(x, theorem)


def for_all(context: Context, formula: Term, by: Prover) -> Theorem:
    x = new_variable(context, opened(formula.args[0])[0].data, formula)
    return generalize(x, by(context, formula.args[0](x)))


def substituted(theorem: Theorem, equation: Theorem, pattern: Term) -> Theorem:
    """From `a = b` and `pattern(a)` conclude `pattern(b)`."""
    general = at_types(law("substitute"), {"'A": equation.conclusion.args[0].type})
    return use(general, [pattern, *equation.conclusion.args], [equation, theorem])


def induction(
    context: Context, n: Term, start: Operand, goal: Term, base: Prover, step: Prover | None = None
) -> Theorem:
    """Prove the goal at `start`, and from each integer k to the next. The step knows `start <= k < n`."""
    first, k = as_term(start), new_variable(context, "k", goal, n, as_term(start))
    holds = fn(k, make("=>", k <= n, replace(goal, {n: k})))
    start_case = discharge(first <= n, base(context, replace(goal, {n: first})))
    inner = context.assuming(make("integer", k), first <= k, k + 1 <= n)
    before = use(assume(holds(k)), facts=[require(inner, k <= n)])
    after = discharge(k + 1 <= n, (step or base)(_ranged(inner, n, k).add(before), replace(goal, {n: k + 1})))
    steps = closed(after, k, make("integer", k), first <= k, holds(k))
    all_k = use(law("integer-induction"), [holds, first], [require(context, make("integer", first)), start_case, steps])
    return use(all_k, [n], [require(context, f) for f in (make("integer", n), first <= n, n <= n)])


def _ranged(context: Context, n: Term, k: Term) -> Context:
    """With `k + 1 <= n`, the upper bounds of n hold for k + 1 too."""
    for bound in context.bounds(n, 1):
        goal = make("<" if bound.strict else "<=", k + 1, bound.end)
        form = (n - (k + 1)) + (bound.fact.conclusion.args[1] - bound.fact.conclusion.args[0]) / bound.scale
        context = context.add(context.sign(goal, form))
    return context


def abstracted(facts: Sequence[Theorem], goal: Term, names: Mapping[Term, Term], by: Prover) -> Theorem:
    """Prove the goal from these facts alone, with new variables in place of some of their subterms."""
    premises = [replace(fact.conclusion, names) for fact in facts]
    theorem = by(Context().assuming(*premises), replace(goal, names))
    for premise in reversed(premises):
        theorem = discharge(premise, theorem)
    for variable in reversed(list(names.values())):
        theorem = generalize(variable, theorem)
    return use(theorem, list(names), facts)
