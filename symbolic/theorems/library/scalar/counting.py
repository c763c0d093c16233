"""Bounds on factorials, binomial coefficients, powers and sums, each by one induction."""

from symbolic.kernel.claims import Claim
from symbolic.kernel.domains import over_range
from symbolic.kernel.logic import use
from symbolic.kernel.terms import ZERO, Operand, Term, fn, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.language.functions import absolute, between, binomial, factorial, integer, reals, series
from symbolic.provers.building import derived
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.tactics import Prover, cases, induction

ENTRIES = Entries()
a, b, c, k, m, n, x = reals("a b c k m n x")


def _shallow(context: Context, goal: Term) -> Theorem:
    return solve(context, goal, 2)


def _on(variable: Term, start: Operand, step: Prover = _shallow) -> Prover:
    return lambda context, goal: induction(context, variable, start, goal, solve, step)


@ENTRIES.add("library/factorial-below-power", "Factorials", "n! is at most x^n when n <= x")
def factorial_below_power() -> Built:
    claim = Claim(factorial(n) <= x**n, (n, x), (between(0, n, x), ZERO < x), (n,))
    return derived(claim, {n: 1, x: 1}, prover=_on(n, 0))


@ENTRIES.add("library/falling-above-power", "Factorials", "n falling factors are at least the least one, n times")
def falling_above_power() -> Built:
    claim = Claim(
        x**n * factorial(m - n) <= factorial(m), (m, n, x), (between(0, n, m), ZERO < x, x <= m - n + 1), (m, n)
    )
    return derived(claim, {m: 1, n: 1, x: 1}, prover=_on(n, 0))


@ENTRIES.add("library/binomial-monotone", "Binomial coefficients", "they are nonnegative, and grow with the top")
def binomial_monotone() -> Built:
    claim = Claim(between(0, binomial(a, k), binomial(b, k)), (a, b, k), (between(0, a, b), ZERO <= k), (a, b, k))

    def prover(context: Context, goal: Term) -> Theorem:
        def outside(inner: Context, _: Term) -> Theorem:
            return cases(inner, k <= b, goal, solve)

        return cases(context, k <= a, goal, _on(b, a), outside)

    return derived(claim, {a: 1, b: 2, k: 1}, prover=prover)


@ENTRIES.add("library/binomial-drop", "Binomial coefficients", "how much is lost when the top falls by m")
def binomial_drop() -> Built:
    given = (ZERO <= m, 1 <= n, m + n <= a, between(0, x, 1), n <= x * (a - m + 1))
    claim = Claim((1 - m * x) * binomial(a, n) <= binomial(a - m, n), (a, m, n, x), given, (a, m, n))

    def step(context: Context, goal: Term) -> Theorem:
        j = goal.args[1].args[0].args[1].args[0]
        for hint in (j + 1 + n <= a, n <= x * (a - j), (1 - x) * binomial(a - j, n) <= binomial(a - (j + 1), n)):
            context = context.add(solve(context, hint))
        before = binomial(a - j, n) - (1 - j * x) * binomial(a, n)
        loss = binomial(a - (j + 1), n) - (1 - x) * binomial(a - j, n)
        positive = solve(context, ZERO <= binomial(a, n))
        return context.sign(goal, loss + (1 - x) * before + j * x**2 * binomial(a, n), [positive])

    return derived(claim, {a: 2, m: 1, n: 1, x: 1}, prover=_on(m, 0, step))


@ENTRIES.add("library/power-of-small", "Powers", "higher powers of a number in [-1, 1] are smaller")
def power_of_small() -> Built:
    claim = Claim(absolute(x**n) <= x**2, (n, x), (between(-1, x, 1), 2 <= n), (n,))
    return derived(claim, {n: 2, x: 1}, prover=_on(n, 2))


@ENTRIES.add("library/series-compare", "Sums", "compare two sums term by term")
def series_compare() -> Built:
    f, g = var("f", arrow(REAL, REAL)), var("g", arrow(REAL, REAL))
    each = over_range(k, a, b, f(k) <= c * g(k))
    claim = Claim(series(f(k), k, a, b) <= c * series(g(k), k, a, b), (f, g, c, a, b), (each,), (a, b))

    def step(context: Context, goal: Term) -> Theorem:
        last = goal.args[0].args[2]
        inside = [solve(context, formula) for formula in (integer(last), a <= last, last <= b)]
        return solve(context.add(use(context.facts[each], [last], inside)), goal)

    def prover(context: Context, goal: Term) -> Theorem:
        return cases(context, a - 1 <= b, goal, _on(b, a - 1, step), solve)

    return derived(claim, {f: fn(k, 0), g: fn(k, 0), c: 1, a: 1, b: 1}, prover=prover)
