"""An exact value as a person would write it: like terms collected, logarithms of primes, and a decimal beside it."""

from collections.abc import Mapping
from contextlib import suppress

from flint import arb, fmpq

from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, precision, spend
from symbolic.kernel.printer import show
from symbolic.kernel.terms import ONE, ZERO, Term, eq, is_whole, make, num, rebuild
from symbolic.settling.explaining.formulas import plain_form, printed

_BITS, _LONGEST_EXACT, _FACTORED_BITS, _HIGHEST_POWER = 512, 200, 64, 64

_Sum = Mapping[Term, fmpq]
"""Each term with its coefficient. The rational part is that of `ONE`."""


def _added(*parts: tuple[fmpq | int, _Sum]) -> _Sum:
    found: dict[Term, fmpq] = {}
    for scale, part in parts:
        spend(len(part))
        for term, coefficient in part.items():
            found[term] = found.get(term, fmpq()) + scale * coefficient
    return {term: coefficient for term, coefficient in found.items() if coefficient}


def _rational(total: _Sum) -> fmpq | None:
    return total.get(ONE, fmpq()) if total.keys() <= {ONE} else None


def _written(total: _Sum) -> Term:
    """What is added comes before what is taken away."""
    found = ZERO
    for term, coefficient in sorted(total.items(), key=lambda pair: pair[1] < 0):
        found = make("-" if coefficient < 0 else "+", found, num(abs(coefficient)) * term)
    return plain_form(found)


def _of_a_rational(op: str, value: fmpq) -> _Sum | None:
    if op == "abs":
        return _added((abs(value), {ONE: fmpq(1)}))
    if op == "sqrt" and value >= 0 and value.p.is_square() and value.q.is_square():
        return _added((fmpq(value.p.isqrt(), value.q.isqrt()), {ONE: fmpq(1)}))
    if op == "log" and value > 0 and value.height_bits() <= _FACTORED_BITS:
        powers = [(p, sign * k) for sign, whole in ((1, value.p), (-1, value.q)) for p, k in whole.factor()]
        return {make("log", num(fmpq(p))): fmpq(k) for p, k in powers}
    return None


def _combined(term: Term, parts: list[_Sum]) -> _Sum:
    op, a, b = term.op, parts[0], parts[-1]
    x, y = _rational(a), _rational(b)
    if op in ("+", "-", "neg"):
        return _added((1, {} if op == "neg" else a), (1 if op == "+" else -1, b))
    if op == "*" and x is not None:
        return _added((x, b))
    if op in ("*", "/") and y is not None and (y or op == "*"):
        return _added((y if op == "*" else 1 / y, a))
    if op == "/" and b and a.keys() == b.keys() and len({a[key] / b[key] for key in a}) == 1:
        return {ONE: next(a[key] / b[key] for key in a)}
    if len(parts) == 1 and x is not None and (found := _of_a_rational(op, x)) is not None:
        return found
    rest = plain_form(rebuild(term, [*map(_written, parts)]))
    if rest.op == "^" and is_whole(power := rest.args[1]) and 0 < power.data <= _HIGHEST_POWER:
        base, exponent = rest.args[0], power.data
        if base.op == "sqrt":
            base, exponent = base.args[0], exponent / 2
        if base.op == "num" and exponent.q == 1 and base.data.height_bits() <= _FACTORED_BITS:
            rest = num(base.data**exponent.p)
    return _added((rest.data, {ONE: fmpq(1)})) if rest.op == "num" else {rest: fmpq(1)}


def _collected(term: Term, done: dict[Term, _Sum]) -> _Sum:
    if term not in done:
        if term.op == "num":
            done[term] = _added((term.data, {ONE: fmpq(1)}))
        elif term.args and all(arg.type == term.type for arg in term.args):
            done[term] = _combined(term, [_collected(arg, done) for arg in term.args])
        else:
            done[term] = {term: fmpq(1)}
    return done[term]


def tidy(value: Term) -> Term:
    """The same number, in the shorter of its two forms."""
    return min(_written(_collected(value, {})), plain_form(value), key=lambda form: len(show(form)))


def decimal(value: Term, digits: int) -> str | None:
    lo, hi = Enclosure(precision=_BITS).of(value)
    if lo[0] or hi[0]:
        return None
    with precision(_BITS):
        text: str = arb(lo[1]).union(arb(hi[1])).str(digits, radius=False)
    return text if not text.startswith("0e") else "0" if text.startswith("0e-") else None


def number(value: Term, digits: int) -> dict[str, str]:
    """`exact` unless that is long, and `decimal` unless `exact` is one."""
    found: dict[str, str] = {}
    with suppress(Rejected):
        value = ZERO if Evaluator({}).holds(eq(value, ZERO)) else value
    with suppress(Rejected):
        value = tidy(value)
        if len(exact := printed(value)) <= _LONGEST_EXACT:
            found["exact"] = exact
    is_spelt_out = value.op == "num" and "/" not in found.get("exact", "/")
    if not is_spelt_out and (about := decimal(value, digits)):
        found["decimal"] = about
    return found
