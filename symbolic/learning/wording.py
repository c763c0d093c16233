"""Wording and order that the table of bounds, sweeps and plots share."""

from collections.abc import Iterable
from decimal import MAX_EMAX, MIN_EMIN, ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context, Decimal

from symbolic.learning.results import Enclosure, Row


def _rounded(number: Decimal, digits: int, rounding: str = ROUND_HALF_EVEN) -> str:
    if number.is_infinite():
        return "inf" if number > 0 else "-inf"
    if not number:
        return "0"
    context = Context(prec=digits, rounding=rounding, Emin=MIN_EMIN, Emax=MAX_EMAX)
    short = context.plus(number)
    return f"{short:f}" if -5 < short.adjusted() < digits else f"{short:e}"


def decimal(value: Enclosure, digits: int = 6) -> str:
    """The value to about that many digits, as far as its enclosure decides them. Below three, an interval."""
    # One more digit settles a tie, such as 0.125 at two digits.
    for count in (digits, digits + 1, *range(digits - 1, 2, -1)):
        lo, hi = _rounded(value.lo, count), _rounded(value.hi, count)
        if Decimal(lo) == Decimal(hi):
            return max(lo, hi, key=len)
    return f"[{_rounded(value.lo, 3, ROUND_FLOOR)}, {_rounded(value.hi, 3, ROUND_CEILING)}]"


def with_fraction(value: Enclosure) -> str:
    """The decimal, and the fraction too if it is short."""
    exact = value.record().get("exact", "")
    if not exact or len(exact) > 11:
        return decimal(value)
    return f"{decimal(value)} = {exact}" if "/" in exact else exact


def tightness(row: Row) -> Decimal:
    """A sort key. Values that agree to 12 digits keep their order, whatever the width of their enclosures."""
    return Decimal(_rounded(row.value.hi, 12)) if row.value else Decimal("inf")


def families(rows: Iterable[Row]) -> dict[str, list[Row]]:
    """The rows under each name without its `/m=SIZE`, the tightest first."""
    found: dict[str, list[Row]] = {}
    for row in rows:
        found.setdefault(row.name if row.kind == "defined" else row.name.partition("/m=")[0], []).append(row)
    return {name: sorted(members, key=tightness) for name, members in found.items()}
