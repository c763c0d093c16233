"""Jensen's inequality for any convex function of a number or of a vector, by adding one point at a time."""

from collections.abc import Callable, Sequence
from functools import partial, reduce

from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, TRUE, ZERO, Term, eq, fn, forall, implies, make, negation, replace, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL, arrow
from symbolic.language.functions import between, both, indicator, integer, reals
from symbolic.language.probability import dist
from symbolic.provers.moves import words
from symbolic.provers.moves.place import discharged
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.convex_functions import LINE, VECTORS, Space
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E, O, empty, mu, o, v, with_member
from symbolic.provers.steps.rewriting import congruent, extensional, symmetric
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.tactics import substituted
from symbolic.theorems.library import series
from symbolic.theorems.library.means import weight_total

ENTRIES = Theorems(uses=[])
t, s, w, c, i, k, m, n = reals("t s w c i k m n")
p = var("p", arrow(REAL, REAL))


def _rewritten(fact: Theorem, equation: Theorem) -> Theorem:
    """With the right side wherever the left stands."""
    hole = var("hole", equation.conclusion.args[0].type)
    return substituted(fact, equation, fn(hole, replace(fact.conclusion, {equation.conclusion.args[0]: hole})))


def _each(goal: Term, fact: Theorem, step: Callable[[Term, Theorem], Theorem]) -> Theorem:
    """A formula about each coordinate, from another."""
    if goal.op != "forall":
        return step(goal, fact)
    j = var("j", goal.args[0].type.parts[0])
    return generalize(j, step(goal.args[0](j), use(fact, [j])))


def _state(space: Space) -> Lemma:
    f, of = var("f", arrow(space.type, REAL)), "a number" if space is LINE else "a vector"
    a, b, x, y, u = (var(name, space.type) for name in "abxyu")
    convex = space.convex(f)

    def state(
        name: str, summary: str, conclusion: Term, *given: Term, integers: Sequence[Term] = ()
    ) -> Callable[..., Lemma]:
        id_, about = f"library/jensen/{name}{space.suffix}", f"for a convex function of {of}, {summary}"
        return ENTRIES.state(
            id_, "Jensen's inequality", about, conclusion, [convex, *given], total=True, integers=integers
        )

    on_segment = space.everywhere(lambda y, a, b: eq(y, t * a + (1 - t) * b), y, a, b)

    @state("two-points", "between two points", f(y) <= t * f(a) + (1 - t) * f(b), between(0, t, 1), on_segment)
    def two_points(P: Argument) -> None:
        meaning = words.opened(assume(convex), {*words.TRANSPARENT, convex.data.name})
        found = use(meaning, [a, b, t], [P.show(ZERO <= t).theorem, P.show(t <= 1).theorem])
        P.keep(_rewritten(found, settle(P, eq(found.conclusion.args[0].args[1], y)).theorem))

    def centre(size: Term, moment: Term) -> Term:
        return space.point(lambda each: each / size, moment)

    def holds(size: Term, moment: Term, values: Term) -> Term:
        """Of points with this total weight, this weighted sum, and this weighted sum of values."""
        balanced = space.everywhere(lambda each: eq(each, size * (each / size)), moment)
        return both(both(ZERO <= size, balanced), size * f(centre(size, moment)) <= values)

    moved = space.point(lambda u, x: u + w * x, u, x)

    @state("one-more", "with one more point", holds(s + w, moved, c + w * f(x)), holds(s, u, c), ZERO <= w)
    def one_more(P: Argument) -> None:
        old, new, share = centre(s, u), centre(s + w, moved), s / (s + w)
        balanced, bounded = holds(s + w, moved, c + w * f(x)).args[0].args[1], (s + w) * f(new) <= c + w * f(x)
        was_balanced = P.show(holds(s, u, c).args[0].args[1]).theorem
        with P.assuming(ZERO < s + w) as positive:
            P.keep(_each(balanced, was_balanced, lambda goal, _: algebra(goal, facts=[positive.theorem])))

            def divided(goal: Term, fact: Theorem) -> Theorem:
                return algebra(goal, congruent(fact.conclusion.args[0] / (s + w), {0: fact}), [positive.theorem])

            mixture = space.everywhere(lambda y, a, b: eq(y, share * a + (1 - share) * b), new, old, x)
            P.keep(_each(mixture, was_balanced, divided))
            P.show(between(0, share, 1))
            mixed = P.apply(two_points(f=f, t=share, a=old, b=x, y=new))
            P.show((s + w) * f(new) <= s * f(old) + w * f(x), by=mixed)
            P.show(bounded, by=P.given(P.claim.given[1]))
        with P.assuming(s + w <= 0):
            zeros = [P.show(eq(size, 0)) for size in (s, w)]
            before = reduce(_rewritten, (zero.theorem for zero in zeros), assume(holds(s, u, c)))
            P.keep(before)
            after = settle(P, replace(both(balanced, bounded), {s: ZERO, w: ZERO})).theorem
            for size, zero in zip((s, w), zeros, strict=True):
                pattern = fn(size, replace(both(balanced, bounded), {w: ZERO} if size is s else {}))
                after = substituted(after, symmetric(zero.theorem), pattern)
            P.keep(after)
        P.show(P.claim.conclusion, cases=[ZERO < s + w])

    Operator = Callable[[Term], Term]

    def sums(total: Operator, index: Term, weight: Term, point: Term) -> tuple[Term, Term, Term]:
        return total(fn(index, weight)), space.mean(total, index, weight, point), total(fn(index, weight * f(point)))

    def restated(
        fact: Theorem, old: tuple[Term, ...], new: tuple[Term, ...], same: Callable[[Term], Theorem]
    ) -> Theorem:
        """`holds(new)` from `holds(old)`. `same` proves an equation between numbers."""
        current, j = [*old], var("j", VECTORS.type.parts[0])
        for place, hole in enumerate((s, u, c)):
            a, b = old[place], new[place]
            equation = same(eq(a, b)) if a.type == REAL else extensional(j, same(eq(a(j), b(j))))
            pattern = [*current[:place], hole, *current[place + 1 :]]
            fact = substituted(fact, equation, fn(hole, holds(*pattern)))
            current[place] = b
        return fact

    nothing = (ZERO, space.point(lambda _: ZERO, u), ZERO)

    def grown(old: tuple[Term, ...], weight: Term, point: Term) -> tuple[Term, ...]:
        return old[0] + weight, space.point(lambda u, x: u + weight * x, old[1], point), old[2] + weight * f(point)

    def at_centre(P: Argument, totals: tuple[Term, ...], fact: Theorem) -> None:
        bound = logic(holds(*totals).args[1], [fact])
        P.keep(_rewritten(bound, settle(P, eq(centre(*totals[:2]), y)).theorem))

    xs = var("x", arrow(REAL, space.type))

    def up_to(last: Term) -> tuple[Term, Term, Term]:
        return sums(lambda function: make("series", function, m, last), i, p(i), xs(i))

    size, moment, values = up_to(n)
    weights = forall(i, implies(integer(i), between(m, i, n), ZERO <= p(i)))
    balance = space.everywhere(lambda moment, y: eq(moment, size * y), moment, y)

    @state("series", "under weights", size * f(y) <= values, weights, ZERO < size, balance, integers=[m, n])
    def over_a_range(P: Argument) -> None:
        def by(name: str) -> Callable[[Term], Theorem]:
            def same(goal: Term) -> Theorem:
                facts = [assume(integer(m)), assume(integer(k)), assume(k < m if name == "series-empty" else m <= k)]
                return algebra(goal, equations=[use(law(name), goal.args[1].args, facts)])

            return same

        so_far, inside = fn(k, holds(*up_to(k))), both(between(m, k, n), holds(*up_to(k - 1)))
        base = restated(settle(P, holds(*nothing)).theorem, nothing, up_to(k), by("series-empty"))
        with P.assuming(integer(k), m <= k, k <= n, so_far(k - 1)):
            step = P.apply(one_more(f=f, w=p(k), x=xs(k), **dict(zip("suc", up_to(k - 1), strict=True)))).theorem
            step = restated(step, grown(up_to(k - 1), p(k), xs(k)), up_to(k), by("series-last"))
        step = logic(implies(inside, so_far(k)), [discharged(step, m <= k, k <= n, so_far(k - 1))])
        cases = [generalize(k, discharge(integer(k), case)) for case in (discharge(k < m, base), step)]
        values = {"C": so_far, "m": m, "n": n}
        induction = series.range_induction
        facts = [*map(assume, induction.claim.hypotheses[:2]), *cases]
        at_centre(P, up_to(n), use(induction.theorem, [values[name] for name in induction.names], facts))

    X, subset = var("X", arrow(O, space.type)), var("U", arrow(O, BOOL))
    mean = space.mean(lambda function: E(mu, function), o, ONE, X(o))

    def among(members: Term) -> tuple[Term, Term, Term]:
        return sums(lambda function: make("sum", function), o, indicator(members(o)) * mu(o), X(o))

    @state("finite", "on a finite space", f(y) <= E(mu, fn(o, f(X(o)))), dist(mu), space.everywhere(eq, mean, y))
    def on_finite_spaces(P: Argument) -> None:
        so_far, larger = fn(subset, holds(*among(subset))), with_member(subset, v)
        base = restated(settle(P, holds(*nothing)).theorem, nothing, among(empty(O)), algebra)
        with P.assuming(negation(subset(v)), so_far(subset)):
            before = dict(zip("suc", among(subset), strict=True))
            step = P.apply(one_more(f=f, w=mu(v), x=X(v), **before)).theorem
            absent = branch(indicator(subset(v)), assume(negation(subset(v))))
            step = restated(
                step, grown(among(subset), mu(v), X(v)), among(larger), partial(algebra, equations=[absent])
            )
        step = generalize(subset, generalize(v, discharged(step, negation(subset(v)), so_far(subset))))
        everything = fn(o, TRUE)
        found = use(at_types(law("subset-induction"), {"A": O}), [so_far, everything], [base, step])
        totals = (ONE, mean, E(mu, fn(o, f(X(o)))))
        at_centre(
            P,
            totals,
            restated(
                found, among(everything), totals, partial(algebra, equations=[P.apply(weight_total(mu=mu)).theorem])
            ),
        )

    return on_finite_spaces


ON_FINITE_SPACES = {space: _state(space) for space in (LINE, VECTORS)}
