"""The textbook meaning of the operations, on finite laws. `None` is "no value".

A number is a Fraction, or a float once it is irrational. A law is a dict from values to their positive masses.
"""

import itertools
import math
from collections import defaultdict
from fractions import Fraction

INFINITE = object()


class Unclear(Exception):
    """Rounding could change the answer, or the language does not fix it."""


def sign(x):
    if isinstance(x, float) and abs(x) < 1e-5:
        raise Unclear
    return (x > 0) - (x < 0)


def log(x):
    return None if sign(x) <= 0 else Fraction(0) if x == 1 and isinstance(x, Fraction) else math.log(x)


def exp(x):
    if abs(x) > 10:
        raise Unclear
    return math.exp(x) if x else 1 + x


def sqrt(x):
    if sign(x) < 0:
        return None
    if isinstance(x, Fraction) and (root := Fraction(math.isqrt(x.numerator), math.isqrt(x.denominator))) ** 2 == x:
        return root
    return math.sqrt(x)


def quotient(x, y):
    return x / y if sign(y) else None


def binary_kl(p, q):
    if min(sign(p), sign(q), sign(1 - p), sign(1 - q)) < 0:
        return None
    value = kl(bernoulli(p), bernoulli(q))
    return None if value is INFINITE else value


def total(values):
    return sum(values, Fraction(0))


def both(truths):
    """One false part decides it, though another has no value."""
    truths = list(truths)
    return False if False in truths else None if None in truths else True


def negated(truth):
    return None if truth is None else not truth


def either(truths):
    return negated(both(map(negated, truths)))


def law(weighted):
    """The law of values with weights. It has no value if one of positive weight has none, or if none has weight."""
    masses = defaultdict(Fraction)
    for value, weight in weighted:
        if weight:
            masses[value] += weight
    whole = sum(masses.values())
    return {x: mass / whole for x, mass in masses.items()} if masses and None not in masses else None


def image(P, function):
    return law((function(x), mass) for x, mass in P.items())


def bernoulli(p):
    return law([(Fraction(1), p), (Fraction(0), 1 - p)]) if 0 <= p <= 1 else None


def product(*laws):
    return {xs: math.prod(P[x] for P, x in zip(laws, xs, strict=True)) for xs in itertools.product(*laws)}


def mixture(weights, laws):
    if any(P is None and weight == 0 for weight, P in zip(weights, laws, strict=True)):
        raise Unclear
    if None in weights or None in laws or min(weights) < 0 or sum(weights) != 1:
        return None
    return law((x, weight * mass) for weight, P in zip(weights, laws, strict=True) for x, mass in P.items())


def mean(P):
    return total(x * mass for x, mass in P.items())


def vector_mean(P):
    return tuple(map(total, zip(*([x * mass for x in vector] for vector, mass in P.items()), strict=True)))


def variance(P):
    return total(x * x * mass for x, mass in P.items()) - mean(P) ** 2


def covariance(P):
    x, y = vector_mean(P)
    return total(a * b * mass for (a, b), mass in P.items()) - x * y


def probability(P):
    return P.get(True, Fraction(0))


def dot(u, v):
    return total(x * y for x, y in zip(u, v, strict=True))


def dominated(P, Q):
    return P.keys() <= Q.keys()


def kl(P, Q):
    return total(p * log(p / Q[x]) for x, p in P.items()) if dominated(P, Q) else INFINITE


def chi2(P, Q):
    return total(q * (P.get(x, 0) / q - 1) ** 2 for x, q in Q.items()) if dominated(P, Q) else INFINITE


def renyi(a, P, Q):
    shared = P.keys() & Q.keys()
    if a == 0 or (a == 1 and not shared):
        raise Unclear
    if a == 1:
        return None
    if not shared or (a > 1 and not dominated(P, Q)) or (a < 0 and not dominated(Q, P)):
        return INFINITE
    return math.log(sum(Q[x] * (P[x] / Q[x]) ** a for x in shared)) / (a - 1)


def total_variation(P, Q):
    return total(abs(P.get(x, 0) - Q.get(x, 0)) for x in P | Q) / 2


def hellinger2(P, Q):
    return sum((math.sqrt(P.get(x, 0)) - math.sqrt(Q.get(x, 0))) ** 2 for x in P | Q)


def density(P, Q, x):
    return P.get(x, 0) / Q[x] if x in Q else None


def marginal(P, *places):
    return image(P, lambda xs: tuple(xs[k] for k in places))


def entropy(P):
    return -total(p * log(p) for p in P.values())


def independent(P):
    """Are the coordinates mutually independent?"""
    return product(*(image(P, lambda xs, k=k: xs[k]) for k in range(len(next(iter(P)))))) == P


def information(P):
    """Between the two coordinates."""
    return Fraction(0) if independent(P) else entropy(marginal(P, 0)) + entropy(marginal(P, 1)) - entropy(P)


def cells(P):
    """For the law of a pair: the mass of each second value, with the law of the first given it."""
    found = defaultdict(list)
    for (x, key), mass in P.items():
        found[key].append((x, mass))
    return {key: (sum(mass for _, mass in rows), law(rows)) for key, rows in found.items()}


def markov(P):
    """Is each coordinate independent of all earlier ones, given the one just before it?"""
    for k in range(1, len(next(iter(P))) - 1):
        split = image(P, lambda xs, k=k: ((xs[:k], xs[k + 1]), xs[k]))
        if not all(independent(cell) for _, cell in cells(split).values()):
            return False
    return True
