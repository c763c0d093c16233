"""What goes into `symbolic.bounds` and what comes out. Only plain Python types, so that this loads at once."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from decimal import Decimal
from fractions import Fraction
from typing import Any

TRUTHS = {"abs(gap)": "gap", "gap": "gap", "gap_squared": "gap_squared"}
"""What a bound may bound, and the quantity that this comes from."""
DEFAULT_DELTA = "1/20"
DEFAULT_BUDGET = 45.0


@dataclass(frozen=True)
class Quantity:
    """An entry of your own: a formula, or a function of the problem. `bounds` is `gap`, `abs(gap)` or `gap_squared`.

    The function returns a formula, a rational, a pair (lo, hi) that encloses the value, or a float.
    """

    name: str
    formula: str | Callable[[Any], object]
    bounds: str | None = None
    description: str = ""
    source: str = ""


@dataclass(frozen=True)
class Enclosure:
    """Decimals with `lo` <= the value <= `hi`."""

    lo: Decimal
    hi: Decimal
    exact: Fraction | None = None

    def __float__(self) -> float:
        return float(self.exact) if self.exact is not None and abs(self.hi) < 1e300 else _middle(self.lo, self.hi)

    def record(self) -> dict[str, str]:
        ends = {"lo": _decimal_text(self.lo), "hi": _decimal_text(self.hi)}
        if self.exact is None:
            return ends
        top, bottom = (f"{Decimal(part):f}" for part in self.exact.as_integer_ratio())  # `str` stops at 4,300 digits.
        return ends | {"exact": top if bottom == "1" else f"{top}/{bottom}"}


def _middle(lo: Decimal, hi: Decimal) -> float:
    return float(lo) / 2 + float(hi) / 2


def _decimal_text(number: Decimal) -> str:
    return str(number).lower().replace("infinity", "inf")


@dataclass(frozen=True)
class Row:
    """One quantity. It has a `value`, or else `skipped` says why not."""

    name: str
    value: Enclosure | None = None
    skipped: str | None = None
    bounds: str | None = None
    holds: bool | None = None
    """Whether a bound is at least what it bounds. None if the enclosures do not tell."""
    replayed: bool = False
    """Whether the kernel checked the value. If not, it was only enclosed."""
    method: str = ""
    description: str = ""
    kind: str = "catalogue"
    """`catalogue`, `not a bound`, `tail` or `defined`."""
    applies: bool = True
    """False if it was skipped because the problem does not meet its conditions."""
    not_replayed: str | None = None
    """Why the certificate leaves it out."""

    def __float__(self) -> float:
        if self.value is None:
            raise ValueError(f"{self.name} was skipped: {self.skipped}")
        return float(self.value)

    def record(self) -> dict[str, Any]:
        bound = {"bounds": self.bounds} if self.bounds else {}
        if self.value is None:
            return {"skipped": self.skipped, **bound}
        record: dict[str, Any] = {**self.value.record(), **bound, **({"holds": self.holds} if bound else {})}
        record |= {"replayed": self.replayed, "method": self.method}
        return record | ({"not_replayed": self.not_replayed} if self.not_replayed else {})


Law = tuple[tuple[Enclosure, Enclosure], ...]
"""Values in rising order, each with its probability."""


@dataclass(frozen=True, repr=False)
class Bounds(Mapping[str, Row]):
    """The rows of `boundcert bounds`, by name."""

    rows: Mapping[str, Row]
    truths: Mapping[str, Enclosure]
    """What the bounds bound, as far as it was within reach."""
    about: str
    delta: Fraction
    laws: Mapping[str, Law] = field(default_factory=dict)
    """`single_draw` is the law of R - r_S, and `given_sample` that of E[R - r_S | S]."""
    laws_skipped: str | None = None
    certificate: str | None = None

    def __getitem__(self, name: str) -> Row:
        return self.rows[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.rows)

    def __len__(self) -> int:
        return len(self.rows)

    def __repr__(self) -> str:
        return f"<Bounds: {len(self)} quantities for {self.about}>"

    def _repr_html_(self) -> str:
        from symbolic.learning.notebook import bounds_html

        return bounds_html(self)

    def record(self) -> dict[str, Any]:
        """What `bounds --json` prints."""
        tails: dict[str, Any] = {"delta": str(self.delta)}
        for name, law in self.laws.items():
            tails[name] = [{"value": value.record(), "probability": chance.record()} for value, chance in law]
        if self.laws_skipped:
            tails["skipped"] = self.laws_skipped
        return {"quantities": {name: row.record() for name, row in self.rows.items()}, "tails": tails}
