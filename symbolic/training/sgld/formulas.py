"""A typed expression as a list of NumPy operations, with its gradient by the chain rule. No text is executed."""

import re
from collections.abc import Collection, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from symbolic.kernel.terms import Term
from symbolic.language.reading import Unreadable, read_term
from symbolic.numerics.arrays import OPERATORS, Values, times
from symbolic.system.fields import BadProblem, refuse, shown

_KNOWN = [name for name, row in OPERATORS.items() if row.slopes]


class _Step(NamedTuple):
    op: str
    arguments: tuple[int, ...]
    """Positions of earlier steps."""
    leaf: str | float = 0.0


@dataclass(frozen=True)
class Formula:
    """Outside its domain a formula gives NaN or an infinity, without a warning."""

    steps: tuple[_Step, ...]

    @property
    def names(self) -> list[str]:
        return [str(step.leaf) for step in self.steps if step.op == "var"]

    @cached_property
    def numbers(self) -> list[float | None]:
        """The value of each step that holds no variable."""
        fixed: list[bool] = []
        for step in self.steps:
            fixed.append(step.op != "var" and all(fixed[k] for k in step.arguments))
        values = self._forward(dict.fromkeys(self.names, np.float64(0)))
        return [float(value) if known else None for value, known in zip(values, fixed, strict=True)]

    def needed(self, at: int, given: Collection[int]) -> list[int]:
        """The steps that this one rests on, itself included, in order. Those that are `given` rest on none."""
        found = {at}
        for k in range(at, -1, -1):
            if k in found and k not in given:
                found.update(self.steps[k].arguments)
        return sorted(found)

    def value(self, variables: Mapping[str, Values]) -> Values:
        return self._forward(variables)[-1]

    def gradient(self, variables: Mapping[str, Values], names: Sequence[str]) -> tuple[Values, list[Values]]:
        """The value, and the derivative in each of `names`."""
        values = self._forward(variables)
        varies: list[bool] = []
        for step in self.steps:
            varies.append(step.leaf in names or any(varies[k] for k in step.arguments))
        slopes: dict[int, Values] = {len(values) - 1: np.float64(1)}
        with np.errstate(all="ignore"):
            for at, (op, arguments, _) in reversed(list(enumerate(self.steps))):
                for position, k in enumerate(arguments):
                    if varies[k]:
                        own = OPERATORS[op].slopes[position](*(values[j] for j in arguments), values[at])
                        part = times(slopes[at], own)  # A flat or unused branch adds nothing.
                        slopes[k] = slopes[k] + part if k in slopes else part
        found = {step.leaf: slopes.get(at, 0.0) for at, step in enumerate(self.steps) if step.op == "var"}
        return values[-1], [found.get(name, 0.0) for name in names]

    def _forward(self, variables: Mapping[str, Values]) -> list[Values]:
        values: list[Values] = []
        with np.errstate(all="ignore"):
            for op, arguments, leaf in self.steps:
                if arguments:
                    values.append(OPERATORS[op].value(*(values[k] for k in arguments)))
                else:
                    values.append(variables[leaf] if isinstance(leaf, str) else np.float64(leaf))
        return values


def read_formula(text: object, key: str) -> Formula:
    """Read in the syntax of claims."""
    if not isinstance(text, str) or not text.strip():
        refuse(key, f"expected an expression in quotes, and found {shown(text)}")
    if re.search("[=<>≤≥≠]", text):
        refuse(key, "type an expression alone, without `=`, `<` or `>`; use min and max for cases")
    try:
        expression = read_term(text).term
    except Unreadable as error:
        raise BadProblem(str(error).replace("the expression", key, 1)) from None
    steps: dict[Term, tuple[int, _Step]] = {}

    def place(term: Term) -> int:
        if term not in steps:
            step = _Step(term.op, tuple(map(place, term.args))) if term.op in _KNOWN else _leaf(term, key)
            steps[term] = len(steps), step
        return steps[term][0]

    place(expression)
    return Formula(tuple(step for _, step in steps.values()))


def _leaf(term: Term, key: str) -> _Step:
    if term.op == "var":
        return _Step("var", (), term.data)
    if term.op in OPERATORS and not term.args:
        return _Step("num", (), float(OPERATORS[term.op].value()))
    if term.op != "num":
        known = ", ".join(op for op in _KNOWN if op.isalnum() and op != "neg")
        refuse(key, f"`{term}` cannot be used here; the functions are {known}")
    if abs(term.data) > 10**300:
        refuse(key, "a number is too large for floating point")
    return _Step("num", (), int(term.data.p) / int(term.data.q))
