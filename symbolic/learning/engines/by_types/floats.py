"""Divergences in floats, and the proof of their error.

Assumed: IEEE doubles for + - * / and sqrt, with u = 2^-53, and a `log` within `LOG_ULPS` ulps. Every law and weight is
made of sums and products of numbers that are not negative, so N roundings change it by a factor within exp(+-Nu).

The floor. `FLOOR` is added to each mass of each row, so no law underflows or is 0. Up to a rounding, that is the
learner whose output is replaced by a uniform one with probability g < 2^-260. No divergence between its laws exceeds
300 or grows by the replacement, and an information falls by at most g log(outcomes) + h(g) < 2^-250. So the root of an
information, and the mean root of the divergences that make it up, move by under 2^-125. Weights that underflow or are
dropped have a total under 2^-102, and move a root by under 2^-46. Both fit many times into the e below, >= 2^-41.

One divergence. K = KL(p, q) is the sum of q f(x), with x = p/q and f(x) = x log x - x + 1 >= 0. If x is off by a factor
exp(t), then q f(x) is off by at most |t| exp(|t|) p (|log x| + |t|). Evaluating f adds a few u times
p |log x| + |p - q|. Now sum p |log x| <= K + sum |p - q|, and sum |p - q| <= sqrt(2K) by Pinsker's inequality. So if e
bounds all these relative errors together, with those of q and of the sum, the computed K' has

    |K' - K| <= 1.01 e K + 3 e sqrt(K) + 2.02 e^2,    and hence    |sqrt(K') - sqrt(K)| <= 4 e (1 + sqrt(K)).

The error of a root is thus as small at K = 0 as anywhere. By Jensen's inequality both lines hold for a mean of
divergences, under weights of total at most 1, and the second holds for a mean of such roots. `ErrorBound.root` doubles
the 4, which covers the outer weights, the floor, what was dropped, and having K' for K on the right.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import TypeAlias

import numpy as np
from flint import arb
from numpy.typing import NDArray

from symbolic.learning.values import Skipped, Value, working_precision

Floats: TypeAlias = NDArray[np.float64]
Indices: TypeAlias = NDArray[np.int64]

FLOOR = 2.0**-300
LOG_ULPS = 16
_BLOCK = 256


def floored(mass: arb) -> float:
    """The mass plus `FLOOR`, within 3 roundings."""
    raised = mass + FLOOR
    if raised.rel_accuracy_bits() < 60:
        raise Skipped("the learner's probabilities are not known to the precision of a float")
    return float(raised)


def total(terms: Floats) -> Floats:
    """The sum over the last axis. No term meets more than 300 roundings, in whatever order NumPy adds."""
    while (length := terms.shape[-1]) > _BLOCK:
        half = (length + 1) // 2
        folded = terms[..., :half].copy()
        folded[..., : length - half] += terms[..., half:]
        terms = folded
    return np.asarray(terms.sum(axis=-1))


def mean(values: Floats, *weights: Floats) -> Floats:
    """The weighted sum over the last axes, with one array of weights for each."""
    for weight in reversed(weights):
        values = total(values * weight)
    return values


def divergence(p: Floats, q: Floats) -> Floats:
    """KL(p, q) along the first axis."""
    ratio = p / q
    terms = np.log(ratio)
    terms *= ratio
    ratio -= 1
    terms -= ratio
    np.maximum(terms, 0, out=terms)
    terms *= q
    return np.asarray(terms.sum(axis=0))


def information(laws: Sequence[Floats]) -> Floats:
    """The information about a uniform choice among at most four laws, which lie along the first axis."""
    mixture = sum(laws[1:], laws[0]) / len(laws)
    return np.asarray(sum(divergence(law, mixture) for law in laws) / len(laws))


def entropy(laws: Floats) -> Floats:
    terms = np.log(laws)
    terms *= laws
    return np.asarray(-terms.sum(axis=0))


@dataclass(frozen=True)
class ErrorBound:
    """Turns a computed float into an enclosure."""

    e: float

    @staticmethod
    def of(n: int, symbols: int, hypotheses: int) -> "ErrorBound":
        """Counts roundings.

        A law has at most symbols + 3 for each example averaged out, one for each hypothesis merged, and 16 more. It
        enters three times: as p, and twice as q. A recursion over pairs adds 3 a pair. A term meets at most five
        multinomial weights, eight calls of `total`, one sum over the hypotheses, a logarithm and 100 other steps.
        """
        law = (symbols + 3) * n + hypotheses + 16
        weight = 4 * (min(symbols**2, n) + 2)
        roundings = 3 * law + 3 * n + 5 * weight + 8 * 300 + hypotheses + 2 * LOG_ULPS + 100
        return ErrorBound(max(roundings, 4096) * 2.0**-53)

    def root(self, computed: float) -> Value:
        """For the root of a mean of divergences, or a mean of such roots."""
        return self._power(computed, 1)

    def mean(self, computed: float) -> Value:
        """For a mean of divergences."""
        return self._power(float(np.sqrt(computed)), 2)

    def entropy(self, computed: float) -> Value:
        """For a mean of entropies. A factor exp(t) on p moves p log p by at most |t| exp(|t|) p (|log p| + 1 + |t|)."""
        with working_precision():
            return Value(arb(computed, 2 * self.e * (1 + abs(computed))))

    def _power(self, root: float, exponent: int) -> Value:
        with working_precision():
            radius = 8 * arb(self.e) * (1 + arb(root))
            low, high = (root - radius).lower().max(arb(0)), (root + radius).upper()
            return Value((low**exponent).union(high**exponent))
