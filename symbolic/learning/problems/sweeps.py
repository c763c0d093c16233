"""One problem at several values of n, beta or d."""

from collections.abc import Mapping
from typing import Any

from flint import fmpq

from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.reading import problem_from
from symbolic.system.fields import BadProblem, nearest, number, refuse, shown

MAX_POINTS = 1000
_LEARNERS = {"n": None, "beta": "gibbs", "d": "partition"}
"""The kind of learner that each parameter needs."""


def read_sweep(text: str) -> tuple[str, list[fmpq]]:
    """The parameter and its values, in rising order, from `n=1..20`, `n=10..100:10` or `beta=1/2,1,2`."""
    parameter, equals, items = (part.strip() for part in text.partition("="))
    if not equals:
        refuse("--sweep", "write the parameter and its values, as in n=1..20 or beta=1/2,1,2")
    if parameter not in _LEARNERS:
        refuse("--sweep", f"cannot sweep over {shown(parameter)}; {nearest(parameter, _LEARNERS)}")
    values: set[fmpq] = set()
    for item in items.split(","):
        if "..." in item:
            refuse("--sweep", "a range has two dots, as in n=1..20")
        start, dots, rest = item.partition("..")
        end, colon, stride = rest.partition(":")
        first, last, step = (number(x, "--sweep") for x in (start, end if dots else start, stride if colon else 1))
        if step <= 0 or last < first:
            refuse("--sweep", f"the range {shown(item)} must rise")
        count = int(((last - first) / step).floor()) + 1
        if len(values) + count > MAX_POINTS:
            refuse("--sweep", f"a sweep has at most {MAX_POINTS:,} points; FIRST..LAST:STEP takes fewer")
        values.update(first + k * step for k in range(count))
    return parameter, sorted(values)


def problem_at(data: Mapping[str, Any], parameter: str, value: fmpq) -> Problem:
    if kind := _LEARNERS[parameter]:
        learner = data.get("learner")
        learner = {"kind": learner} if isinstance(learner, str) else learner
        if not isinstance(learner, Mapping) or learner.get("kind") != kind:
            refuse("learner", f"a sweep over {parameter} needs the {kind} learner")
        changed = {"learner": {**learner, parameter: value}}
    else:
        changed = {parameter: value}
    try:
        return problem_from({**data, **changed})
    except BadProblem as error:
        refuse(f"at {parameter} = {value}", str(error))
