"""What `sgld` and `estimate` give: named estimates with confidence intervals. It is quick to import."""

import math
import textwrap
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal

DEFAULT_CONFIDENCE = 0.95

Interval = Literal["finite-sample", "exact"]
Block = str | Sequence[Sequence[str]]
"""A part of a display: lines of text, or a table whose first row is its head."""


def checked_confidence(confidence: float) -> float:
    if not 0 < confidence < 1:  # also taken for NaN
        hint = f"; for {confidence:g}%, write {confidence / 100:g}" if 1 < confidence < 100 else ""
        raise ValueError(f"confidence: expected a number between 0 and 1, such as 0.95, not {confidence:g}{hint}")
    return float(confidence)


@dataclass(frozen=True)
class Estimate:
    """One quantity. A skipped one has the reason and no numbers."""

    estimate: float | None = None
    lo: float | None = None
    hi: float | None = None
    interval: Interval = "finite-sample"
    skipped: str | None = None
    note: str = ""
    plug_in: float | None = None  # the usual estimator, which is biased and has no confidence level

    def record(self) -> dict[str, Any]:
        if self.skipped is not None:
            return {"skipped": self.skipped}
        found: dict[str, Any] = {name: _number(getattr(self, name)) for name in ("estimate", "lo", "hi")}
        found["interval"] = self.interval
        if self.plug_in is not None:
            found["biased_plug_in"] = _number(self.plug_in)
        return found | ({"note": self.note} if self.note else {})


@dataclass(frozen=True)
class Estimates(Mapping[str, Estimate]):
    """Estimates by name. They are statistical: an interval holds with the stated confidence, and is no proof."""

    quantities: Mapping[str, Estimate]
    confidence: float
    units: int  # how many independent units the intervals rest on
    notes: tuple[str, ...] = ()
    warnings: tuple[str, ...] = ()
    details: Mapping[str, Any] = field(default_factory=dict)  # further keys of the record

    def __getitem__(self, name: str) -> Estimate:
        return self.quantities[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self.quantities)

    def __len__(self) -> int:
        return len(self.quantities)

    def record(self) -> dict[str, Any]:
        """What `--json` prints."""
        return {
            "kind": "statistical",
            "confidence": self.confidence,
            "units": self.units,
            **self.details,
            "quantities": {name: found.record() for name, found in self.items()},
            "notes": list(self.notes),
            "warnings": list(self.warnings),
        }

    def __repr__(self) -> str:
        return blocks_text(self._blocks())

    def wrapped(self, width: int) -> str:
        """For a terminal. No row of a table, and no word or number, is ever split."""
        fill = textwrap.TextWrapper(width, subsequent_indent="  ", break_long_words=False, break_on_hyphens=False).fill
        return blocks_text(["\n".join(map(fill, b.split("\n"))) if isinstance(b, str) else b for b in self._blocks()])

    def _repr_html_(self) -> str:
        from symbolic.language.typeset.cells import blocks_html

        return blocks_html(self._blocks())

    def _blocks(self) -> list[Block]:
        """The table, then the notes, the reasons for what was skipped, and the warnings."""
        shown = {name: found for name, found in self.items() if found.skipped is None}
        rows = [["quantity", "estimate", "lo", "hi", "plug-in (biased)", "interval"]]
        for name, found in shown.items():
            numbers = [_digits(found.estimate), _digits(found.lo, -1), _digits(found.hi, 1), _digits(found.plug_in)]
            if found.interval == "exact":
                numbers[1:3] = numbers[0], numbers[0]
            rows.append([name, *numbers, "" if found.interval == "finite-sample" else found.interval])
        columns = [column for column in zip(*rows, strict=True) if any(column[1:])]
        units = f"{self.units:,} independent unit{'s' * (self.units != 1)}"
        reasons: dict[str, list[str]] = {}
        for name, found in self.items():
            if found.skipped is not None:
                reasons.setdefault(found.skipped, []).append(name)
        return [
            f"Statistical estimates at confidence {self.confidence:.12g}, from {units}.",
            list(zip(*columns, strict=True)),
            "\n".join([*self.notes, *(f"{name}: {found.note}" for name, found in shown.items() if found.note)]),
            "\n".join(f"Skipped ({reason}): {', '.join(names)}" for reason, names in reasons.items()),
            "\n".join(f"Warning: {warning}" for warning in self.warnings),
        ]


def blocks_text(blocks: Sequence[Block]) -> str:
    return "\n\n".join(block if isinstance(block, str) else _aligned(block) for block in blocks if block)


def _aligned(rows: Sequence[Sequence[str]]) -> str:
    first, *widths = (max(map(len, column)) for column in zip(*rows, strict=True))
    return "\n".join("  ".join([name.ljust(first), *map(str.rjust, cells, widths)]).rstrip() for name, *cells in rows)


def _number(value: float | None) -> float | str | None:
    """JSON has no infinity."""
    if value is None or math.isnan(value):
        return None
    return float(value) if math.isfinite(value) else str(float(value))


def _digits(value: float | None, direction: int = 0) -> str:
    """Four significant digits, rounded down, to nearest or up, so that a printed interval contains the computed one."""
    from decimal import ROUND_CEILING, ROUND_FLOOR, ROUND_HALF_EVEN, Context

    if value is None:
        return ""
    context = Context(prec=4, rounding=(ROUND_FLOOR, ROUND_HALF_EVEN, ROUND_CEILING)[direction + 1])
    return f"{float(context.create_decimal(repr(float(value)))):#.4g}".removesuffix(".") if value else "0"
