"""The exact engine for any learner."""

from collections.abc import Callable
from functools import cache, cached_property, partial

from flint import arb, fmpq

from symbolic.learning.engines.engine import Engine, Plan
from symbolic.learning.engines.plain import bits, costs, examples, parts
from symbolic.learning.engines.plain.channel import Channel
from symbolic.learning.engines.plain.slots import FREE, Key, Slots
from symbolic.learning.problems.learners import Row
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import ZERO, Value, root, working_precision

_GIVEN_WHOLE = (parts.BIT_ALL, parts.LOSS_ALL, parts.LOSS_ALL_MEAN, parts.BITS_ALL, parts.LOSSES_ALL)


class Plain(Engine):
    """Rational arithmetic for the laws and balls for the logarithms, so a vanishing information is exactly 0."""

    PARTS = parts.EVERY

    def __init__(self, problem: Problem) -> None:
        super().__init__(problem)
        self._losses = bits.Losses(problem)
        self._about = cache(examples.about)
        self._given_pairs = cache(bits.given_pairs)
        self._given_other_bits = cache(bits.GivenOtherBits)

    def plan(self, part: str, m: int) -> Plan | None:
        size = parts.size(part, m, self.problem.n)
        if part in parts.OVER_PAIRS and self.problem.n == 1:
            return Plan(0.0, lambda: ZERO, "an empty sum")
        if part not in self.PARTS or not 1 <= size <= self.problem.n:
            return None
        seconds = costs.seconds(self._slots, self.problem.hypothesis_count, part, size)
        return Plan(seconds, partial(self._run, part, size), "exact sums")

    @cached_property
    def _slots(self) -> Slots:
        return Slots(self.problem)

    @cached_property
    def _channel(self) -> Channel:
        slots = self._slots
        rows: dict[Key, Row] = {s: self.problem.learner.row(s) for _, s in slots.draws(slots.symbols, slots.n)}
        return Channel(slots, rows)

    @cached_property
    def _merged(self) -> Channel:
        return self._channel.merged()

    @cached_property
    def _risks(self) -> dict[str, Value]:
        return examples.risks(self.problem, self._channel)

    def _run(self, part: str, size: int) -> Value:
        n = self.problem.n
        with working_precision():
            if part in parts.RISKS:
                return self._risks[part]
            if part == parts.FROM_PRIOR:
                return examples.root_from_prior(self.problem, self._channel) / Value.of(2).sqrt()
            if part == parts.SAMPLE:
                return Value.of(self._merged.remaining((FREE,) * n))
            if part == parts.ALL_BITS:
                return Value.of(bits.all_bits(self._merged))
            if part in parts.OF_SUBSETS_OF_BITS:
                divergence = part == parts.FROM_OTHER_BITS
                factor = arb(fmpq(2, 1 if divergence else size)).sqrt()
                return Value.of(self._given_other_bits(self._merged, divergence).mean(size) * factor)
            subsets = self._slots.subsets(size)
            mean = sum(map(self._term(part, size), subsets)) / len(subsets)
            return Value.of(mean * (n * (n - 1)) if part in parts.OVER_PAIRS else mean)

    def _term(self, part: str, m: int) -> Callable[[Key], arb]:
        """What the part averages, as a function of the set of positions."""
        match part:
            case parts.ONE | parts.TWO:
                return lambda u: self._about(self._merged, u)
            case parts.ONE_ROOT | parts.SUBSET_HALF | parts.SUBSET | parts.TWO_ROOT:
                factor = {parts.TWO_ROOT: fmpq(2), parts.SUBSET: fmpq(1, m)}.get(part, fmpq(1, 2 * m))
                return lambda u: root(self._about(self._merged, u) * factor)
            case parts.SUBSET_GIVEN_REST:
                return lambda u: examples.root_given_rest(self._merged, u) / arb(2 * m).sqrt()
            case parts.FROM_REST:
                return lambda u: examples.root_from_rest(self._merged, u) / arb(2).sqrt()
            case parts.LOSS | parts.LOSSES:
                return lambda u: root(2 * self._losses.about_bits(self._channel, u))
        channel, losses = (self._channel, self._losses) if "Lambda" in part else (self._merged, None)

        def term(u: Key) -> arb:
            means = self._given_pairs(channel, u, losses, part in _GIVEN_WHOLE)
            if part == parts.LOSS_ALL_MEAN:
                return means.plain
            return root(2 * means.plain) if part == parts.BIT_OWN_MEAN else means.root * arb(2).sqrt()

        return term
