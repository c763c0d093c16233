"""The binomial theorem with its moments and tails, the exponential series, and the powers of -1."""

from collections.abc import Callable

from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import logic, use
from symbolic.kernel.scalar import limit
from symbolic.kernel.terms import ONE, ZERO, Operand, Term, eq, fn, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import binomial, exp, factorial, floor, integer, reals, series
from symbolic.provers.building import derived
from symbolic.provers.context import Context, gap
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.sums.estimates import cited
from symbolic.provers.sums.steps import added_up, ascending
from symbolic.provers.tactics import cases, closed, induction

ENTRIES = Entries()
a, b, c, i, j, n, t, x, y = reals("a b c i j n t x y")


def _term(top: Term, k: Operand, u: Term = x, v: Term = y) -> Term:
    return binomial(top, k) * u**k * v ** (top - k)


def _upto(top: Term, last: Term, u: Term = x, v: Term = y) -> Term:
    return series(_term(top, i, u, v), i, 0, last)


@ENTRIES.add("library/alternating-sign", "Powers", "the powers of -1, by parity")
def alternating_sign() -> Built:
    claim = Claim(eq(num(-1) ** n, 1 - 2 * n + 4 * floor(n / 2)), (n,), (), (n,))

    def outward(side: int) -> Callable[[Context, Term], Theorem]:
        def prover(context: Context, goal: Term) -> Theorem:
            term = fn(j, fn(n, gap(goal))(side * j))
            return context.convert(goal, ascending(context, term, ZERO, side * n, "=", solve, lambda _: num(-1)))

        return prover

    return derived(claim, {n: 0}, prover=lambda context, goal: cases(context, ZERO <= n, goal, outward(1), outward(-1)))


@ENTRIES.add("library/binomial-theorem", "Sums", "the binomial theorem")
def binomial_theorem() -> Built:
    claim = Claim(eq(_upto(n, n), (x + y) ** n), (n, x, y), (ZERO <= n,), (n,))

    def step(context: Context, goal: Term) -> Theorem:
        k = goal.args[0].args[2].args[0]
        pascal = fn(j, (x + y) * _upto(k, j) - x * _term(k, j) - _upto(k + 1, j))
        before = context.facts[fn(n, claim.conclusion)(k)]
        return added_up(context, goal, [(x + y, before), (ONE, ascending(context, pascal, ZERO, k, "=", solve))], solve)

    return derived(claim, {n: 1, x: 1, y: 1}, prover=lambda context, goal: induction(context, n, 0, goal, solve, step))


@ENTRIES.add("library/binomial-moments", "Sums", "the mean of a quadratic under binomial weights")
def binomial_moments() -> Built:
    square = c / (x + y)
    linear = (b + square * (n * x + y)) / (x + y)
    mean, weighted = a + linear * n * x, fn(j, series((a + b * i + c * i**2) * _term(n, i), i, 0, j))
    claim = Claim(eq(weighted(n), mean * (x + y) ** n), (n, x, y, a, b, c), (ZERO <= n, ZERO < x + y), (n,))

    def prover(context: Context, goal: Term) -> Theorem:
        partial = fn(j, mean * _upto(n, j) - (n - j) * x * _term(n, j) * (linear + square * j) - weighted(j))
        whole = cited(context, "binomial-theorem", n, x, y)
        return added_up(context, goal, [(mean, whole), (ONE, ascending(context, partial, ZERO, n, "=", solve))], solve)

    return derived(claim, dict.fromkeys(claim.variables, 1), prover=prover)


def _tail(end: Term, tilt: Term) -> Built:
    given = (ZERO <= n, ZERO < x, ZERO < y, ZERO < t, tilt, ZERO <= a, a - 1 <= b, b <= n)
    part, tilted = fn(j, series(_term(n, i), i, a, j)), fn(j, _upto(n, j, x * t))
    claim = Claim(part(b) <= (x * t + y) ** n / t**end, (n, x, y, t, a, b), given, (n, a, b))

    def prover(context: Context, goal: Term) -> Theorem:
        pieces = (
            (tilted, num(-1), a - 1),
            (fn(j, tilted(j) - tilted(a - 1) - t**end * part(j)), a - 1, b),
            (fn(j, tilted(j) - tilted(b)), b, n),
        )
        facts = [ascending(context, *piece, "<=", solve) for piece in pieces]
        facts.append(cited(context, "binomial-theorem", n, x * t, y))
        return added_up(context, goal, [(1 / t**end, fact) for fact in facts], solve)

    return derived(claim, dict.fromkeys(claim.variables, 1), prover=prover)


@ENTRIES.add("library/binomial-lower-tail", "Sums", "Chernoff's bound on the first terms of a binomial sum")
def binomial_lower_tail() -> Built:
    return _tail(b, t <= 1)


@ENTRIES.add("library/binomial-upper-tail", "Sums", "Chernoff's bound on the last terms of a binomial sum")
def binomial_upper_tail() -> Built:
    return _tail(a, ONE <= t)


@ENTRIES.add("library/exponential-series", "Sums", "the partial sums of the exponential series are below it")
def exponential_series() -> Built:
    """Each term is at most that of (1 + x/j)^(n + j), which tends to exp(x)."""
    partial = fn(a, series(x**i / factorial(i), i, 0, a))
    claim = Claim(partial(n) <= exp(x), (n, x), (ZERO <= n, ZERO <= x), (n,))

    def positive(context: Context, goal: Term) -> Theorem:
        inner, far = context.assuming(integer(j), ONE <= j), exp(x * (1 + n / j)) - partial(n)
        terms = ascending(inner, fn(a, _upto(n + j, a, x / j, ONE) - partial(a)), num(-1), n, "<=", solve)
        whole = cited(inner, "binomial-lower-tail", n + j, x / j, 1, 1, 0, n, by=solve)
        each = closed(added_up(inner, ZERO <= far, [(ONE, terms), (ONE, whole)], solve), j, integer(j), ONE <= j)
        return context.convert(goal, use(limit(fn(j, far)), [ONE], [logic(make("true")), each]))

    def zero(context: Context, goal: Term) -> Theorem:
        return context.convert(goal, ascending(context, fn(n, gap(goal)), ZERO, n, "<=", solve))

    return derived(claim, {n: 1, x: 1}, prover=lambda context, goal: cases(context, ZERO < x, goal, positive, zero))
