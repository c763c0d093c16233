"""Reads the claim and the proof of a certificate. Reading a step applies its rule."""

import hashlib
import inspect
import json
import re
from collections.abc import Callable
from typing import Any

from symbolic.kernel import entropy, logic, measure, scalar, sums  # noqa: F401  (importing them fills RULES)
from symbolic.kernel.claims import Claim, Distribution, Instance
from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.documents import at, expect, record
from symbolic.kernel.evaluator import Table
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term
from symbolic.kernel.text import Reader, quoted, read_name, read_number, read_tree, read_type
from symbolic.kernel.theorem import RULES, Theorem
from symbolic.kernel.verdicts import Checked, Proof

FORMAT = 1


def claim_hash(claim: Any) -> str:
    return hashlib.sha256(json.dumps(claim, sort_keys=True, separators=(",", ":")).encode()).hexdigest()


def _terms(reader: Reader, texts: Any) -> tuple[Term, ...]:
    return tuple(reader.term(expect(str, text)) for text in expect(list, texts))


def _names(names: Any) -> list[str]:
    return [read_name(expect(str, name)) for name in expect(list, names)]


def _define(reader: Reader, entries: Any) -> None:
    for index, entry in enumerate(expect(list, entries)):
        with at(f"definition {index}"):
            record(entry, "name parameters body")
            parameters = _terms(Reader([], {}), entry["parameters"])
            reader.define(expect(str, entry["name"]), parameters, expect(str, entry["body"]))


def _table(reader: Reader, value: Any) -> Table:
    if type(value) is list:
        return tuple(_table(reader, entry) for entry in value)
    return value if type(value) is int else reader.term(expect(str, value))


def _instance(reader: Reader, data: Any) -> Instance:
    record(data, "", "values sizes distribution weights")
    values: dict[Term, Table] = {}
    for entry in expect(list, data.get("values", [])):
        variable = reader.term(expect(str, record(entry, "variable value")["variable"]))
        if variable.op != "var" or reader.variables.setdefault(variable.data, variable) is not variable:
            raise Rejected(f"{variable} is not a variable with a name of its own")
        if variable in values:
            raise Rejected(f"{variable} has two values")
        with at(f"the value of {variable}"):
            values[variable] = _table(reader, entry["value"])
    distribution = None
    if "distribution" in data:
        table = record(data["distribution"], "variables table")
        law = {tuple(row.split(",")): read_number(expect(str, p)) for row, p in expect(dict, table["table"]).items()}
        distribution = Distribution(tuple(_names(table["variables"])), law)
    sizes = {name: expect(int, size) for name, size in expect(dict, data.get("sizes", {})).items()}
    rows = expect(dict, data.get("weights", {})).items()
    weights = {name: tuple(read_number(expect(str, p)) for p in expect(list, row)) for name, row in rows}
    return Instance(values, sizes, distribution, weights)


def read_claim(data: Any) -> tuple[Claim, Reader]:
    record(data, "conclusion", "variables integers definitions given assumes large instance defined functions bound")
    with at("variables"):
        variables = _terms(Reader([], {}), data.get("variables", []))
    reader = Reader([v for v in variables if v.op == "var"], DEFINITIONS)
    _define(reader, data.get("definitions", []))
    parts: dict[str, Any] = {}
    readers: dict[str, Callable[[Any], Any]] = {
        "conclusion": lambda text: reader.term(expect(str, text)),
        **dict.fromkeys(("given", "integers", "functions", "bound"), lambda texts: _terms(reader, texts)),
        "assumes": lambda named: {_assumption(k): reader.term(expect(str, v)) for k, v in expect(dict, named).items()},
        "large": lambda text: reader.term(expect(str, text)),
        "instance": lambda instance: _instance(reader, instance),
        "defined": lambda flag: expect(bool, flag),
    }
    for key in readers:
        if key in data:
            with at(key):
                parts[key] = readers[key](data[key])
    parts["assumes"] = dict(sorted(parts.get("assumes", {}).items()))
    return Claim(variables=variables, **parts), reader


def _assumption(name: str) -> str:
    if not re.fullmatch(r"[a-z][a-z0-9-]{0,63}", name):
        raise Rejected(f"{quoted(name)} cannot name an assumption: use lower-case letters, digits and hyphens")
    return name


def read_proof(data: Any, reader: Reader, find: Callable[[str, str], Checked]) -> Proof:
    """`find` replays the certificate that has an id and a claim's hash."""
    record(data, "method", "definitions terms steps witness threshold growth")
    _define(reader, data.get("definitions", []))
    for index, text in enumerate(expect(list, data.get("terms", []))):
        with at(f"term #{index}"):
            reader.shared[f"#{index}"] = reader.term(expect(str, text))
    steps: list[Theorem] = []

    def term(text: Any) -> Term:
        return reader.term(expect(str, text))

    def earlier(index: Any) -> Theorem:
        if not 0 <= expect(int, index) < len(steps):
            raise Rejected(f"{index} is not the number of an earlier step")
        return steps[index]  # type: ignore[no-any-return]

    kinds: dict[str, Callable[[Any], Any]] = {
        "goal form formula variable term function": term,
        "terms": lambda texts: _terms(reader, texts),
        "splits": lambda texts: [None if text is None else term(text) for text in expect(list, texts)],
        "premise": earlier,
        "facts equations": lambda indices: [earlier(index) for index in expect(list, indices)],
        "types": lambda types: {k: read_type(read_tree(expect(str, v))) for k, v in expect(dict, types).items()},
        "name": lambda name: expect(str, name),
        "precision": lambda bits: expect(int, bits),
        "strict": lambda flag: expect(bool, flag),
        "over others unfolding": _names,
        "copies": lambda new: dict(zip(_names([*expect(dict, new)]), _names([*new.values()]), strict=True)),
        "cited": lambda to: find(expect(str, record(to, "id hash")["id"]), expect(str, to["hash"])),
    }
    readers = {key: read for keys, read in kinds.items() for key in keys.split()}
    for index, step in enumerate(expect(list, data.get("steps", []))):
        with at(f"step {index}"):
            name = expect(str, expect(dict, step).get("rule"))
            if name not in RULES:
                raise Rejected(f"there is no rule {quoted(name)}")
        with at(f"step {index} ({name})"):
            record(step, *_KEYS[name])
            steps.append(RULES[name](**{key: readers[key](value) for key, value in step.items() if key != "rule"}))
    with at("witness"):
        witness = _instance(reader, data["witness"]) if "witness" in data else None
    with at("growth"):
        growth = {term(name): term(value) for name, value in expect(dict, data.get("growth", {})).items()}
    threshold = term(data["threshold"]) if "threshold" in data else None
    return Proof(expect(str, data["method"]), steps, witness, threshold, growth)


def _keys(step: Callable[..., Theorem]) -> tuple[str, str]:
    parameters = inspect.signature(step).parameters.values()
    required = [p.name for p in parameters if p.default is p.empty]
    return " ".join(["rule", *required]), " ".join(p.name for p in parameters if p.name not in required)


_KEYS = {name: _keys(step) for name, step in RULES.items()}
