"""Risks, and informations about examples. Each function is about one set `u` of positions, or about all."""

from collections import Counter, defaultdict

from flint import arb, fmpq

from symbolic.learning.engines.laws import is_zero, relative_entropy
from symbolic.learning.engines.plain import parts
from symbolic.learning.engines.plain.channel import Channel, information
from symbolic.learning.engines.plain.slots import FREE, Key
from symbolic.learning.problems.problem import Problem
from symbolic.learning.values import INFINITY, Number, Value, root


def risks(problem: Problem, channel: Channel) -> dict[str, Value]:
    """Each of `parts.RISKS`."""
    slots = channel.slots
    by_type: defaultdict[Key, list[Number]] = defaultdict(lambda: [fmpq(0)] * problem.hypothesis_count)
    for weight, sample in slots.draws(slots.symbols, problem.n):
        key = tuple(sorted(sample))
        by_type[key] = [old + mass * weight for old, mass in zip(by_type[key], channel.law(sample).row, strict=True)]
    population = [sum(losses[z] * mass for z, mass in slots.symbols.items()) for losses in problem.loss]
    sums: dict[str, Number] = dict.fromkeys(parts.RISKS, fmpq(0))
    for sample, masses in by_type.items():
        counts = Counter(sample).items()
        for mass, losses, risk in zip(masses, problem.loss, population, strict=True):
            if not is_zero(mass):
                empirical = sum((losses[z] * count for z, count in counts), fmpq(0)) / problem.n
                gap = risk - empirical
                for part, term in zip(parts.RISKS, (gap, abs(gap), gap * gap, empirical, risk), strict=True):
                    if term:
                        sums[part] += mass * term
    return {part: Value.of(found) for part, found in sums.items()}


def about(channel: Channel, u: Key) -> arb:
    """I(W; Z[u])."""
    slots = channel.slots
    rest = (FREE,) * (slots.n - len(u))
    laws = [(weight, channel.law(slots.place(u, seen, rest))) for weight, seen in slots.draws(slots.symbols, len(u))]
    return information(laws, channel.law((FREE,) * slots.n))


def root_given_rest(channel: Channel, u: Key) -> arb:
    """E(sqrt(I(W; Z[u] @ Z[~u])))."""
    slots, free = channel.slots, (FREE,) * len(u)
    rests = slots.draws(slots.symbols, slots.n - len(u))
    return sum(root(channel.remaining(slots.place(u, free, rest))) * weight for weight, rest in rests)


def root_from_rest(channel: Channel, u: Key) -> arb:
    """E(sqrt(KL(W @ S || W @ Z[~u])))."""
    slots, found = channel.slots, arb(0)
    own = list(slots.draws(slots.symbols, len(u)))
    for weight, rest in slots.draws(slots.symbols, slots.n - len(u)):
        mean = channel.law(slots.place(u, (FREE,) * len(u), rest))
        logs = mean.logs()
        for mass, seen in own:
            found += root(channel.law(slots.place(u, seen, rest)).divergence(mean, logs)) * (weight * mass)
    return found


def root_from_prior(problem: Problem, channel: Channel) -> Value:
    """E(sqrt(KL(W @ S || prior))), for a channel that is not merged."""
    found = arb(0)
    for weight, sample in channel.slots.draws(channel.slots.symbols, problem.n):
        divergence = relative_entropy(zip(channel.law(sample).row, problem.prior, strict=True))
        if divergence.infinite:
            return INFINITY
        found += root(divergence.ball) * weight
    return Value.of(found)
