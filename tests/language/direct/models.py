"""Small random models: a probability space, and a value for each name that a drawn claim can use."""

import itertools
import math
import os
from dataclasses import dataclass
from fractions import Fraction

from tests.language.direct import values

DRAWS = int(os.environ.get("BOUNDCERT_DRAWS", 1))
"""A multiple of the usual number of claims."""
GRID = tuple(map(Fraction, (-1, 0, "1/2", 1, 2)))
"""The points of every space. They are numbers, so it does not matter if a name is taken for a number or a point."""
DIMENSION = 2
PERIOD = 3
"""A family repeats itself after this many members."""

DECLARATIONS = {
    "random": "X Y Z U V C Answer",
    "event": "A B",
    "vector": "u v d",
    "random vector": "G",
    "function": "f g loss phi",
    "vector function": "field",
    "distribution": "P Q K M N L",
}


@dataclass(frozen=True)
class Family:
    members: tuple

    def __getitem__(self, index):
        return self.members[int(index) % PERIOD]


@dataclass(frozen=True)
class Random:
    """A value for each outcome."""

    values: dict


@dataclass(frozen=True)
class Sampled:
    """A law, as a value for each seed. All laws of a model share their seeds, and yet their draws are independent."""

    values: tuple


@dataclass(frozen=True)
class Polynomial:
    """A function of any number of arguments, in which each place has a role of its own."""

    coefficients: tuple

    def __call__(self, *xs):
        constant, square, *slopes = self.coefficients
        return sum((x * slope for x, slope in zip(xs, slopes, strict=False)), xs[0] * xs[-1] * square + constant)


def weights(rng, size, zeros=0.15):
    counts = [0 if rng.random() < zeros else rng.randint(1, 5) for _ in range(size)]
    return [Fraction(count, sum(counts)) for count in counts] if any(counts) else weights(rng, size, zeros)


class Model:
    """An outcome has coordinates, often independent ones, and each random thing looks at only some of them."""

    points = GRID

    def __init__(self, rng):
        self.rng = rng
        self.shape = rng.choice([(3,), (4,), (2, 2), (2, 2), (2, 3), (2, 2, 2)])
        outcomes = list(itertools.product(*map(range, self.shape)))
        rows = [weights(rng, size, 0.1) for size in self.shape]
        masses = [math.prod(row[k] for row, k in zip(rows, outcome, strict=True)) for outcome in outcomes]
        self.weights = dict(zip(outcomes, masses if rng.random() < 0.6 else weights(rng, len(outcomes)), strict=True))
        self.seeds = weights(rng, 5, 0.1)
        support = rng.choice([GRID[1::2], GRID[2:], GRID[::3], rng.sample(GRID, 2), rng.sample(GRID, 3)])

        def number():
            return rng.choice(GRID)

        def point():
            return rng.choice(support)

        def vector():
            return tuple(number() for _ in range(DIMENSION))

        def truth():
            return rng.random() < 0.6

        def family(member):
            return Family(tuple(member() for _ in range(PERIOD)))

        def sampled():
            return Sampled(tuple(point() for _ in self.seeds))

        def polynomial():
            return Polynomial(tuple(rng.sample([-3, -2, -1, 1, 2, 3, 5], 6)))

        makers = {
            "s t z": number,
            "k n": lambda: Fraction(rng.choice([0, 1, 1, 2, 2, 2])),
            "a": lambda: family(number),
            "b": lambda: family(lambda: family(number)),
            "X U V": lambda: self.random(point),
            "Y": lambda: self.random(number),
            "Z C": lambda: family(lambda: self.random(point)),
            "A": lambda: self.random(truth),
            "B": lambda: family(lambda: self.random(truth)),
            "u v": vector,
            "d": lambda: family(vector),
            "G": lambda: self.random(vector),
            "f g loss phi field": polynomial,
            "P Q M N": sampled,
            "K L": lambda: family(sampled),
        }
        self.names = {name: make() for names, make in makers.items() for name in names.split()}

    def random(self, value):
        seen = self.rng.sample(range(len(self.shape)), self.rng.choice([1, 1, len(self.shape)]))
        table = {}
        return Random({o: table.setdefault(tuple(o[k] for k in seen), value()) for o in self.weights})

    def meaning(self, value, outcome):
        if isinstance(value, Sampled):
            return values.law(zip(value.values, self.seeds, strict=True))
        return value.values[outcome] if isinstance(value, Random) else value
