"""Makes a checked problem from the keys of a problem file."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from flint import fmpq

from symbolic.learning.problems.learners import Erm, Function, Gibbs, Lazy, Learner, Matrix, Partition, Table
from symbolic.learning.problems.problem import Problem
from symbolic.learning.problems.structured import FITS, Memoriser, Mixture, Pure, Subset
from symbolic.system.fields import Axis, check_keys, items, names, nearest, number, refuse, shown, whole

MAX_N = 100_000
MAX_D = 16
MAX_POINTS, MAX_LOSSES = 1000, 5_000_000
KEYS = ("n", "learner", "p", "loss", "range", "prior", "symbols", "hypotheses")
_NOTES = ("id", "name", "description", "comment", "$schema")
"""Keys that are allowed and not read."""


@dataclass(frozen=True)
class Setting:
    """All of a problem but its learner."""

    n: int
    loss: Matrix
    prior: tuple[fmpq, ...]
    symbols: Axis
    hypotheses: Axis


def problem_from(data: Mapping[str, Any]) -> Problem:
    """Raises `BadProblem`, a `ValueError`, with the place and the cause."""
    if not isinstance(data, Mapping):
        refuse("", f"a problem is an object with the keys n, p, loss and learner, and this is {shown(data)}")
    optional = (*KEYS[2:], *_NOTES)
    check_keys(data, "", ("n", "learner"), optional)
    n = whole(data["n"], "n", 1, MAX_N)
    interval = _range(data.get("range", (0, 1)))
    learner = _described(data["learner"])
    if learner["kind"] in STRUCTURED:
        return _structured(data, learner, n, interval)
    if misplaced := [key for key in learner if key in optional and key not in _NOTES]:
        refuse("learner", f"the key {shown(misplaced[0])} belongs to the problem; in TOML, put it above [learner]")
    check_keys(data, "", ("n", "learner", "p", "loss"), optional)
    symbols = _axis(data, "symbols", "symbol", "p")
    hypotheses = _axis(data, "hypotheses", "hypothesis", "loss")
    p = symbols.distribution(data["p"], "p")
    loss = tuple(
        tuple(_loss(*entry, interval) for entry in symbols.entries(*row))
        for row in hypotheses.entries(data["loss"], "loss")
    )
    prior = hypotheses.distribution(data["prior"], "prior") if "prior" in data else _uniform(len(loss))
    made = KINDS[learner["kind"]](learner, Setting(n, loss, prior, symbols, hypotheses))
    return Problem(n, p, loss, interval, prior, made, symbols.names, hypotheses.names)


def _uniform(count: int) -> tuple[fmpq, ...]:
    return (fmpq(1, count),) * count


def _range(value: object) -> tuple[fmpq, fmpq]:
    ends = items(value, "range", 2, "the least and the greatest loss")
    a, b = (number(end, f"range[{index}]") for index, end in enumerate(ends))
    if a >= b:
        refuse("range", f"the first end, {shown(a)}, must be below the second, {shown(b)}")
    return a, b


def _loss(value: object, place: str, interval: tuple[fmpq, fmpq]) -> fmpq:
    found, (a, b) = number(value, place), interval
    if not a <= found <= b:
        refuse(place, f'{shown(value)} lies outside the range [{shown(a)}, {shown(b)}]; the key "range" sets another')
    return found


def _axis(data: Mapping[str, Any], key: str, noun: str, table: str) -> Axis:
    """The names are those under `key`, or else the keys of `table` if that is an object."""
    if key in data or isinstance(data[table], Mapping):
        known = names(data[key], key) if key in data else names(list(data[table]), table)
        return Axis(noun, len(known), known)
    return Axis(noun, len(items(data[table], table)), None)


def _described(value: Any, place: str = "learner") -> Mapping[str, Any]:
    """Any form of learner, as an object with a known `kind`."""
    if callable(value):
        return {"kind": "function", "function": value}
    if isinstance(value, str):
        value = {"kind": value}
    if not isinstance(value, Mapping):
        return {"kind": "table", "rows": value}
    kinds = [*KINDS, *STRUCTURED]
    if "kind" not in value:
        refuse(place, f"the key 'kind' is missing; {nearest('', kinds)}")
    kind = str(value["kind"]).strip().lower()
    if kind not in kinds:
        refuse(f"{place}.kind", f"unknown kind {shown(value['kind'])}; {nearest(value['kind'], kinds)}")
    return {**value, "kind": kind}


def _table(learner: Mapping[str, Any], setting: Setting) -> Learner:
    check_keys(learner, "learner", ("kind", "rows"))
    rows, n, size = items(learner["rows"], "learner"), setting.n, setting.symbols.length
    huge = size > 1 and n > 60
    if huge or len(rows) != size**n:
        count = f"{size}^{n}" + ("" if huge else f" = {size**n}")
        refuse("learner", f"expected {count} rows (one for each training set), and found {len(rows)}")
    read = (setting.hypotheses.distribution(row, f"learner[{index}]") for index, row in enumerate(rows))
    return Table(tuple(read), n, size)


def _erm(learner: Mapping[str, Any], setting: Setting) -> Learner:
    check_keys(learner, "learner", ("kind",))
    return Erm(setting.loss)


def _gibbs(learner: Mapping[str, Any], setting: Setting) -> Learner:
    check_keys(learner, "learner", ("kind", "beta"))
    return Gibbs(setting.loss, setting.prior, number(learner["beta"], "learner.beta"))


def _function(learner: Mapping[str, Any], setting: Setting) -> Learner:
    function, sorts, known = learner.get("function"), learner.get("order_free", False), setting.symbols.names
    if not callable(function):
        refuse("learner.function", "expected a Python function, which only symbolic.bounds can be given")
    check_keys(learner, "learner", ("kind", "function"), ("order_free",))
    if not isinstance(sorts, bool):
        refuse("learner.order_free", f"expected True or False, and found {shown(sorts)}")

    def checked(sample: tuple[int, ...]) -> tuple[fmpq, ...]:
        seen = tuple(known[z] for z in sample) if known else sample
        return setting.hypotheses.distribution(function(seen), f"learner({', '.join(map(str, seen[:20]))})")

    return Function(checked, sorts)


KINDS: dict[str, Callable[[Mapping[str, Any], Setting], Learner]] = {
    "erm": _erm,
    "gibbs": _gibbs,
    "table": _table,
    "function": _function,
}
"""The kinds in `STRUCTURED` are not among these, since they fix the data and the loss too."""


def _partition(described: Mapping[str, Any], place: str, n: int) -> Partition:
    check_keys(described, place, ("kind", "d"))
    d = whole(described["d"], f"{place}.d", 1, MAX_D)
    if n.bit_count() != 1 or n >= 1 << d:
        refuse("n", f"the partition learner needs a power of two below 2^d = {1 << d}, and found {n}")
    return Partition(n, d)


def _memoriser(described: Mapping[str, Any], place: str, n: int) -> Memoriser:
    check_keys(described, place, ("kind", "points"), ("keeps",))
    points = whole(described["points"], f"{place}.points", 1, MAX_POINTS)
    return Memoriser(n, points, whole(described.get("keeps", n), f"{place}.keeps", 1, n))


def _subset(described: Mapping[str, Any], place: str, _: int) -> Subset:
    check_keys(described, place, ("kind", "points", "size"), ("fit", "fixed"))
    points = whole(described["points"], f"{place}.points", 1, MAX_POINTS)
    size = whole(described["size"], f"{place}.size", 1, points)
    fit = str(described.get("fit", "best")).strip().lower()
    if fit not in FITS:
        refuse(f"{place}.fit", f"unknown fit {shown(described['fit'])}; {nearest(fit, FITS)}")
    return Subset(points, size, fit, whole(described.get("fixed", 0), f"{place}.fixed", 0, size))


_PURE: dict[str, Callable[[Mapping[str, Any], str, int], Pure]] = {
    "partition": _partition,
    "memoriser": _memoriser,
    "subset": _subset,
}
STRUCTURED = (*_PURE, "mixture")


def _structured(data: Mapping[str, Any], described: Mapping[str, Any], n: int, interval: tuple[fmpq, fmpq]) -> Problem:
    kind, inner, place = described["kind"], described, "learner"
    if kind == "mixture":
        check_keys(described, place, ("kind", "learner", "weight"), ("otherwise",))
        inner = _described(described["learner"], place := "learner.learner")
        if inner["kind"] not in _PURE:
            refuse(place, f"a mixture takes a learner of one of the kinds {', '.join(_PURE)}")
    pure = _PURE[inner["kind"]](inner, place, n)
    for key in ("p", "loss", "symbols", "hypotheses"):
        if key in data:
            refuse(key, f"the {kind} learner fixes its own data, hypotheses and loss; remove this key")
    if interval[0] > 0 or interval[1] < 1:
        refuse("range", f"the {kind} learner's loss is 0 or 1, so the range must hold both")
    points, count = 1 << pure.d if isinstance(pure, Partition) else pure.points, pure.count
    if kind != "partition" and count * points > MAX_LOSSES:
        refuse(place, f"its table of losses would pass the limit of {MAX_LOSSES:,} entries; use fewer points")
    if "prior" in data and count.bit_length() > 40:
        refuse("prior", "there are too many partitions to list a prior; remove this key")
    prior = (
        Axis("partition" if isinstance(pure, Partition) else "set", count, None).distribution(data["prior"], "prior")
        if "prior" in data
        else Lazy(count, lambda: _uniform(count))
    )
    learner = _mixture(described, pure, prior) if kind == "mixture" else pure
    return Problem(n, _uniform(points), Lazy(count, pure.losses), interval, prior, learner)


def _mixture(described: Mapping[str, Any], learner: Pure, prior: Sequence[fmpq]) -> Mixture:
    weight, otherwise = number(described["weight"], "learner.weight"), described.get("otherwise", "prior")
    if not 0 < weight < 1:
        refuse("learner.weight", f"expected a probability strictly between 0 and 1, and found {shown(weight)}")
    word = otherwise.strip().lower() if isinstance(otherwise, str) else ""
    if word.isalpha() and word != "prior":
        refuse("learner.otherwise", f'expected "prior" or the number of a hypothesis, and found {shown(otherwise)}')
    fallback = None if word == "prior" else whole(otherwise, "learner.otherwise", 0, learner.count - 1)
    return Mixture(learner, weight, fallback, prior)
