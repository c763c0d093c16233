"""The risks of the partition learner, in closed form. N is the number of points, half of which are odd."""

from collections import defaultdict
from math import comb, inf, perm

from flint import fmpq, fmpz, fmpz_poly

from symbolic.learning.problems.learners import Partition
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import Skipped

ExactLaw = list[tuple[fmpq, fmpq]]
MAX_SECONDS = 20.0


def no_duplicates(points: int, draws: int, taken: int = 0) -> fmpq:
    """The chance that the draws differ from each other and from `taken` given points."""
    return fmpq(fmpz(points - taken - draws + 1).rising(draws), fmpz(points) ** draws)


def mean_sign(points: int, odd: int, draws: int) -> fmpq:
    """The mean of -1 to the number of odd points among draws without replacement."""
    if 2 * odd == points:
        sign = 0 if draws % 2 else (-1) ** (draws // 2)
        return fmpq(sign * fmpz.bin_uiui(odd, draws // 2), fmpz.bin_uiui(points, draws))
    # The signed counts of subsets are the coefficients of (1 - x)^odd (1 + x)^even, which obey a recurrence.
    before, now = fmpz(0), fmpz(1)
    for j in range(draws):
        before, now = now, ((points - 2 * odd) * now - (points - j + 1) * before) // (j + 1)
    return fmpq(now, fmpz.bin_uiui(points, draws))


def mean_risk(points: int, n: int) -> fmpq:
    """Both E(R) and E(r_S)."""
    return (1 - mean_sign(points, points // 2, n)) / 2


def gap_squared(points: int, n: int) -> fmpq:
    distinct = no_duplicates(points, n)
    spread = fmpq(points - n, 4 * points) * (1 - mean_sign(points, points // 2, 2 * n))
    return spread * (distinct + (1 - distinct * fmpq(points - n, points - 1)) / n)


def law_seconds(points: int, n: int) -> float:
    blocks, bits = points // n, points + n * points.bit_length()
    return blocks**2 * points * 4e-10 + points * (1e-5 + bits**1.5 * 4e-10) if points * bits < 2**31 else inf


def _odd_blocks(points: int, n: int) -> list[fmpq]:
    """The law of the number of odd blocks, from the mean sign of each union of blocks."""
    blocks, ways = points // n, fmpz.bin_uiui(points, points // 2)
    series, power = fmpz_poly([]), fmpz_poly([1])
    for i in range(blocks + 1):
        signed = (mean_sign(points, points // 2, n * i) * ways).p
        series = series * fmpz_poly([1, 1]) + power * (signed * fmpz.bin_uiui(blocks, i))
        power *= fmpz_poly([1, -1])
    return [fmpq(series[j], ways * 2**blocks) for j in range(blocks + 1)]


def _size(problem: Problem) -> tuple[int, int]:
    if not isinstance(problem.learner, Partition):
        raise TypeError("this closed form is for the partition learner")
    return 1 << problem.learner.d, problem.n


def partition_law(problem: Problem, duplicates: bool | None = None) -> ExactLaw:
    """The law of R - r_S, as increasing values with their positive probabilities. May raise `Skipped`.

    With `duplicates`, only the part from the samples that have some, or that have none.
    """
    points, n = _size(problem)
    if law_seconds(points, n) > MAX_SECONDS:
        raise Skipped(f"the law of the gap is out of reach for {points} points")
    blocks, distinct = points // n, perm(points, n)
    law: defaultdict[int, fmpq] = defaultdict(fmpq)
    for j, chance in enumerate(_odd_blocks(points, n)):
        odd, even = fmpz(j * n), fmpz(points - j * n)
        for t in range(n + 1 if chance else 0):
            # Given W, a sample with duplicates is as likely as ever, and the others are spread over W's blocks.
            different = (odd - t + 1).rising(t) * (even - n + t + 1).rising(n - t)
            samples = fmpq(fmpz.bin_uiui(n, t) * (odd**t * even ** (n - t) - different) * (duplicates is not False))
            if t in (0, n) and not duplicates:
                samples += fmpq(distinct * (j if t else blocks - j), blocks)
            law[j * n - t * blocks] += chance * samples
    scale = fmpz(points) ** n
    return [(fmpq(gap, points), mass / scale) for gap, mass in sorted(law.items()) if mass]


def partition_law_given_sample(problem: Problem, duplicates: bool | None = None) -> ExactLaw:
    """The law of E(R - r_S | S), in the same form. It is 0 for a sample with duplicates."""
    points, n = _size(problem)
    if n > 1024:
        raise Skipped(f"the law of the gap is out of reach for blocks of {n} points")
    distinct, half = no_duplicates(points, n), points // 2
    law: defaultdict[fmpq, fmpq] = defaultdict(fmpq, {fmpq(0): (1 - distinct) * (duplicates is not False)})
    for odd in range(0 if duplicates else n + 1):
        other_block = (1 - mean_sign(points - n, half - odd, n)) / 2
        chance = fmpq(comb(half, odd) * comb(half, n - odd), comb(points, n))
        law[fmpq(points - n, points) * (other_block - odd % 2)] += distinct * chance
    return sorted((gap, mass) for gap, mass in law.items() if mass)
