"""Bounds on logarithms of factorials and of binomial coefficients."""

from collections.abc import Callable

from symbolic.kernel.claims import Claim
from symbolic.kernel.terms import ONE, Term, fn
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import reals
from symbolic.provers.building import derived
from symbolic.provers.context import Context, gap
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.provers.sums.estimates import cited
from symbolic.provers.sums.factorial_bounds import BINOMIAL, FALLING, SINGLE
from symbolic.provers.sums.steps import added_up, ascending
from symbolic.provers.tactics import Prover, instance

ENTRIES = Entries()
a, b, m, n = reals("a b m n")
_SHAPES = (
    (SINGLE, "Factorials", (n,), (ONE <= n,)),
    (FALLING, "Factorials", (m, n), (ONE <= m, m <= n)),
    (BINOMIAL, "Binomial coefficients", (a, b), (ONE <= a, ONE <= b)),
)


def _lemma(name: str, summary: str, prover: Prover) -> None:
    for table, title, variables, given in _SHAPES:
        for bound in (bound for side in table for bound in side if bound.name == name):
            claim = Claim(bound.formula(*variables), variables, given, variables)

            def build(claim: Claim = claim) -> Built:
                return derived(claim, dict.fromkeys(claim.variables, 1), prover=prover)

            ENTRIES.add(f"library/{name}", title, summary)(build)


def _upward(variable: Term, start: Term) -> Prover:
    def prover(context: Context, goal: Term) -> Theorem:
        result = ascending(context, fn(variable, gap(goal)), start, variable, goal.op, solve)
        return context.sign(goal, gap(goal), [result])

    return prover


def _from(known: Callable[[Context], list[Theorem]]) -> Prover:
    """Add up bounds that cancel the factorials."""

    def prover(context: Context, goal: Term) -> Theorem:
        return added_up(context, goal, [(ONE, fact) for fact in known(context)], solve)

    return prover


_lemma("log-factorial-nonnegative", "log n! is nonnegative", _upward(n, ONE))
_lemma("log-factorial-below-power", "n! is at most n^n", _upward(n, ONE))
_lemma("log-factorial-above", "n! is at least e (n/e)^n", _upward(n, ONE))
_lemma("log-factorial-below", "n! is at most e sqrt(n) (n/e)^n", _upward(n, ONE))
_lemma("stirling", "Stirling's formula is a lower bound", _from(lambda c: [instance(c, "stirling-below", n)]))
_lemma("log-falling-below", "each factor of n!/m! is at most n", _upward(n, m))
_lemma("log-falling-above", "each factor of n!/m! is at least m + 1", _upward(n, m))
_lemma(
    "log-binomial-below-entropy",
    "the entropy bound from above",
    _from(lambda c: [cited(c, "log-factorial-below", a + b), cited(c, "stirling", a), cited(c, "stirling", b)]),
)
_lemma(
    "log-binomial-above-entropy",
    "the entropy bound from below",
    _from(lambda c: [cited(c, "stirling", a + b), *(cited(c, "log-factorial-below", x) for x in (a, b))]),
)
_lemma(
    "log-binomial-below-all",
    "binomial(n, k) is at most 2^n",
    _from(lambda c: [cited(c, "log-binomial-below-entropy", a, b)]),
)
_lemma("log-binomial-above-top", "binomial(n, k) is at least n, for 0 < k < n", _upward(b, ONE))
_lemma("log-binomial-above-power", "binomial(n, k) is at least (n/k)^k", _upward(a, ONE))
