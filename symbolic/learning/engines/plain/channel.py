"""The law of the hypothesis given each key of slots, and informations between such laws.

An information is a difference of remembered entropies. Where that is too small to trust, it is summed term by term,
which also gives an exact 0 if rational laws agree. All of this must run at the working precision.
"""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cached_property
from operator import mul

from flint import arb, fmpq

from symbolic.learning.engines.laws import is_zero, relative_entropy
from symbolic.learning.engines.plain.slots import Key, Slots
from symbolic.learning.problems.learners import Row

Groups = tuple[tuple[int, ...], ...]
"""The hypotheses, split into classes that an observer cannot tell apart."""
_SMALL = arb(2) ** -120


class Masses:
    """One law. A ball that reaches 0 leaves its logarithm, and so the entropy, undetermined."""

    def __init__(self, row: Row) -> None:
        self.row = row
        self._images: dict[Groups, Masses] = {}

    @cached_property
    def balls(self) -> list[arb]:
        return [arb(mass) for mass in self.row]

    def logs(self) -> list[arb]:
        return [ball if ball.is_zero() else ball.log() for ball in self.balls]

    @cached_property
    def entropy(self) -> arb:
        return -sum(ball * ball.log() for ball in map(arb, self.row) if not ball.is_zero())

    def image(self, groups: Groups) -> "Masses":
        if len(groups) == len(self.row):
            return self
        if groups not in self._images:
            self._images[groups] = Masses([sum(map(self.row.__getitem__, group)) for group in groups])
        return self._images[groups]

    def divergence(self, mean: "Masses", logs: Sequence[arb]) -> arb:
        """KL from a mixture that this law is part of, whose `logs` are given."""
        found = -self.entropy - sum(map(mul, self.balls, logs))
        return found if found > _SMALL else self.term_by_term(mean)

    def term_by_term(self, other: "Masses") -> arb:
        return arb(0) if self.row == other.row else relative_entropy(zip(self.row, other.row, strict=True)).ball


def information(parts: Sequence[tuple[fmpq, Masses]], mean: Masses) -> arb:
    """The information between an outcome and the part of the mixture `mean` that it is drawn from."""
    if len(parts) == 1 or len(mean.row) == 1:
        return arb(0)
    found = mean.entropy
    for weight, part in parts:
        found -= part.entropy * weight
    return found if found > _SMALL else sum(part.term_by_term(mean) * weight for weight, part in parts)


class Channel:
    def __init__(self, slots: Slots, rows: Mapping[Key, Row]) -> None:
        """`rows` has the law for each training set."""
        self.slots, self._rows = slots, rows
        self._laws = {sample: Masses(row) for sample, row in rows.items()}
        self._remaining: dict[Key, arb] = dict.fromkeys(rows, arb(0))

    def law(self, key: Key) -> Masses:
        found = self._laws.get(key)
        if found is None:
            weights, keys = zip(*self.slots.step(key), strict=True)
            columns = zip(*[self.law(child).row for child in keys], strict=True)
            found = self._laws[key] = Masses([sum(map(mul, column, weights)) for column in columns])
        return found

    def remaining(self, key: Key) -> arb:
        """The information between W and the training set, given the key, by the chain rule."""
        found = self._remaining.get(key)
        if found is None:
            step = self.slots.step(key)
            found = information([(weight, self.law(child)) for weight, child in step], self.law(key))
            for weight, child in step:
                found += self.remaining(child) * weight
            self._remaining[key] = found
        return found

    def merged(self) -> "Channel":
        """The channel with proportional columns added up, which changes no information and no divergence."""
        rows = self._rows.values()
        if not all(isinstance(mass, fmpq) for row in rows for mass in row):
            return self
        classes = defaultdict(list)
        for w, column in enumerate(zip(*rows, strict=True)):
            if not is_zero(total := sum(column)):
                classes[tuple(str(mass / total) if mass else "" for mass in column)].append(w)
        if len(classes) == len(next(iter(rows))):
            return self
        groups = classes.values()
        return Channel(self.slots, {s: [sum(row[w] for w in g) for g in groups] for s, row in self._rows.items()})
