"""How long a part takes from a cold start, from counts alone. The constants are in units of half a microsecond."""

from math import exp, inf, lgamma, log

from symbolic.learning.engines.plain import parts
from symbolic.learning.engines.plain.slots import Slots

MAX_MASSES = 12_000_000
"""Numbers kept in memory, counting the overhead of a law as ten."""
MAX_PAIR_SLOTS = 150
"""The law of a key is found by a recursion that is as deep as the key has pair slots."""
_CAP = 200.0


def choose(n: float, k: float) -> float:
    """The binomial coefficient, roughly, and capped far beyond what can be enumerated."""
    return exp(min(_CAP, lgamma(n + 1) - lgamma(k + 1) - lgamma(n - k + 1))) if 0 <= k <= n else 0.0


def seconds(slots: Slots, hypotheses: int, part: str, size: int) -> float:
    if hypotheses > MAX_MASSES:
        return inf
    n, symbols = slots.n, len(slots.symbols)
    unequal = symbols * (symbols - 1) // 2
    pairs = symbols + unequal

    def draws(options: int, length: int) -> float:
        if not options:
            return float(not length)
        return choose(options + length - 1, length) if slots.order_free else exp(min(_CAP, length * log(options)))

    def subsets(length: int) -> float:
        return 1.0 if slots.order_free else choose(n, length)

    def keys(options: int) -> float:
        """With at most `size` slots that are not symbols."""
        lengths = range(min(size, MAX_PAIR_SLOTS) + 1)
        return sum(subsets(a) * draws(options, a) * draws(symbols, n - a) for a in lengths)

    samples, own, rest = draws(symbols, n), draws(symbols, size), draws(symbols, n - size)
    key = 1 + n / 35 if slots.order_free else 1.0
    mass = 1 + n / 150  # Rationals grow with n.
    mixing = 6 * key + hypotheses * mass  # One term of one mixture.
    entropy = 3 + 3.5 * hypotheses
    time = samples * (15 * key + hypotheses * (3 + min(n, symbols) / 2 * slots.order_free))
    laws, depth = samples, 0
    if part in parts.RISKS or part in (parts.FROM_PRIOR, parts.SAMPLE):
        time += samples * (mixing + entropy)
    elif part in (parts.SUBSET_GIVEN_REST, parts.FROM_REST):
        laws += rest if slots.order_free else subsets(size) * rest * 2
        terms = own * rest if slots.order_free else (laws - samples) * symbols
        time += terms * 2 * mixing + laws * entropy
        if part == parts.FROM_REST:
            time += subsets(size) * own * rest * (5 * key + hypotheses)
    elif part in parts.OF_SUBSETS_OF_BITS:
        laws, depth = keys(unequal), size
        time += laws * (4 * mixing + entropy)
        if part == parts.FROM_OTHER_BITS:
            time += keys(2 * unequal) * (5 * key + 0.6 * hypotheses)
    elif part in (parts.BIT_ALL, parts.LOSS_ALL, parts.LOSS_ALL_MEAN, parts.BITS_ALL, parts.LOSSES_ALL):
        laws, depth = draws(pairs, n), n
        terms = subsets(size) * (draws(pairs, size) - own) * draws(pairs, n - size)
        if "Lambda" in part:
            time += min(terms * 3, laws * draws(pairs, size)) * entropy / 2
        time += laws * (2 * mixing + entropy) + terms * 10 * size * key
    else:
        laws += own if slots.order_free else samples + subsets(size) * own * 2
        terms = own * rest + samples if slots.order_free else (laws - samples) * symbols
        time += terms * 1.5 * mixing + subsets(size) * own * (entropy + 5)
        if part in (parts.LOSS, parts.LOSSES):
            time += subsets(size) * hypotheses * (3 * symbols**size + 5 * min(symbols, 3) ** (2 * size))
        elif part in (*parts.OF_ONE_BIT, *parts.OF_TWO_BITS):
            laws += subsets(size) * draws(pairs, size)
            time += subsets(size) * draws(pairs, size) * (2 * mixing + entropy + 15 * size)
    if laws * (hypotheses * mass + 10 * key) > MAX_MASSES or (unequal and depth > MAX_PAIR_SLOTS):
        return inf
    return time / 2e6
