"""The standard bounds on logarithms of factorials. Each table has the upper bounds first, and then the lower."""

from collections.abc import Callable
from typing import NamedTuple

from symbolic.kernel.logic import law, use
from symbolic.kernel.terms import ONE, ZERO, Term
from symbolic.language.functions import PI, factorial, log


class Bound(NamedTuple):
    """A law or a lemma of the library, and what it says about integers that are at least 1."""

    name: str
    formula: Callable[..., Term]
    is_law: bool = False


def _law(name: str) -> Bound:
    return Bound(name, lambda n: use(law(name), [n]).conclusion.args[1].args[1], is_law=True)


def _log_factorial(n: Term) -> Term:
    return log(factorial(n))


def _log_binomial(a: Term, b: Term) -> Term:
    return _log_factorial(a + b) - _log_factorial(a) - _log_factorial(b)


def _entropy(a: Term, b: Term) -> Term:
    return (a + b) * log(a + b) - a * log(a) - b * log(b)


SINGLE = (
    [
        Bound("log-factorial-below-power", lambda n: _log_factorial(n) <= n * log(n)),
        Bound("log-factorial-below", lambda n: _log_factorial(n) <= (n + ONE / 2) * log(n) - n + 1),
        _law("stirling-above"),
    ],
    [
        Bound("log-factorial-nonnegative", lambda n: ZERO <= _log_factorial(n)),
        Bound("log-factorial-above", lambda n: n * log(n) - n + 1 <= _log_factorial(n)),
        Bound("stirling", lambda n: (n + ONE / 2) * log(n) - n + log(2 * PI) / 2 < _log_factorial(n)),
        _law("stirling-below"),
    ],
)
FALLING = (
    [Bound("log-falling-below", lambda m, n: _log_factorial(n) - _log_factorial(m) <= (n - m) * log(n))],
    [Bound("log-falling-above", lambda m, n: (n - m) * log(m + 1) <= _log_factorial(n) - _log_factorial(m))],
)
"""For m <= n."""
BINOMIAL = (
    [
        Bound("log-binomial-below-entropy", lambda a, b: _log_binomial(a, b) <= _entropy(a, b)),
        Bound("log-binomial-below-all", lambda a, b: _log_binomial(a, b) <= (a + b) * log(2)),
    ],
    [
        Bound("log-binomial-above-top", lambda a, b: log(a + b) <= _log_binomial(a, b)),
        Bound("log-binomial-above-power", lambda a, b: a * log((a + b) / a) <= _log_binomial(a, b)),
        Bound("log-binomial-above-entropy", lambda a, b: _entropy(a, b) - log(a + b + 1) <= _log_binomial(a, b)),
    ],
)
