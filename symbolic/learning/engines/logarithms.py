"""Values that are known to be a rational plus rational multiples of logarithms, so that they can cancel exactly."""

from collections import defaultdict
from collections.abc import Iterable, Mapping
from dataclasses import dataclass, field
from functools import lru_cache

from flint import arb, fmpq, fmpz

from symbolic.learning.values import Value, working_precision

Form = Mapping[int, fmpq]
"""The multiple of the logarithm of each whole number above 1, and under the key 1 the rational part."""


@dataclass(frozen=True, eq=False)
class Logarithms(Value):
    form: Form = field(default_factory=dict)


def form_of(value: Value) -> Form | None:
    if isinstance(value, Logarithms):
        return value.form
    return None if value.exact is None else {1: value.exact} if value.exact else {}


def combination(terms: Iterable[tuple[fmpq, Form]]) -> Value:
    sums: defaultdict[int, fmpq] = defaultdict(fmpq)
    for factor, form in terms:
        for base, multiple in form.items():
            sums[base] += factor * multiple
    result = {base: multiple for base, multiple in sums.items() if multiple}
    if result.keys() <= {1}:
        return Value.of(sums[1])
    with working_precision():
        ball = sum((c * (arb(base).log() if base > 1 else arb(1)) for base, c in result.items()), arb(0))
    return Logarithms(ball, None, result)


@lru_cache(maxsize=2**14)
def _factors(whole: fmpz) -> Form:
    """A large factor may stay composite, which can only hide a cancellation."""
    found = whole.factor() if whole.bit_length() <= 80 else whole.factor(trial_limit=1000)
    return {int(base): fmpq(power) for base, power in found}


def sum_of_logs(terms: Iterable[tuple[fmpq, fmpq]]) -> Value:
    """The sum of c log(x) over pairs (c, x), for x > 0."""
    return combination(part for c, x in terms for part in ((c, _factors(x.p)), (-c, _factors(x.q))))


def operate(op: str, *values: Value) -> Value | None:
    """The result, if the operation stays within such values and the operands are such."""
    forms = [form for value in values if (form := form_of(value)) is not None]
    if not values or len(forms) < len(values):
        return None
    one, a, b, x, y = fmpq(1), forms[0], forms[-1], values[0].exact, values[-1].exact
    if op in ("+", "-"):
        return combination([(one, a), (one if op == "+" else -one, b)])
    if op == "neg" or (op == "abs" and values[0].ball < 0):
        return combination([(-one, a)])
    if op == "abs" and values[0].ball > 0:
        return values[0]
    if op == "*" and (x is not None or y is not None):
        return combination([(x, b) if x is not None else (y, a)])
    if op == "/" and y:
        return combination([(1 / y, a)])
    if op == "/" and (values[1].ball > 0 or values[1].ball < 0) and a.keys() == b.keys():
        ratios = {a[base] / b[base] for base in b}
        return Value.of(ratios.pop()) if len(ratios) == 1 else None
    if op == "log" and x is not None and x > 0:
        return sum_of_logs([(one, x)])
    if op == "exp" and 1 not in a and all(c.q == 1 and abs(c) * base.bit_length() < 10**4 for base, c in a.items()):
        for base, c in a.items():
            one *= fmpq(base) ** int(c.p)
        return Value.of(one)
    return None
