"""Turns a claim and its proof into a certificate, and a certificate into a file."""

import inspect
import json
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from symbolic.kernel.certificate import FORMAT
from symbolic.kernel.claims import Claim, Instance, leaves
from symbolic.kernel.evaluator import Table
from symbolic.kernel.printer import bound_name, own_definitions
from symbolic.kernel.terms import BINDERS, SHANNON, Definition, Term, subterms, var
from symbolic.kernel.theorem import RULES, Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.kernel.verdicts import Checked, Proof

Document = dict[str, Any]
_SHARE_FROM = 32
"""A subterm of a proof that is used twice is written once, if its text is at least this long."""
_LINE = 118
_DEFAULTS = {name: {k: p.default for k, p in inspect.signature(r).parameters.items()} for name, r in RULES.items()}


def type_text(type_: Type) -> str:
    return f"({type_.name} {' '.join(map(type_text, type_.parts))})" if type_.parts else type_.name


class Writer:
    """The inverse of the kernel's `Reader`."""

    def __init__(self, variables: Iterable[Term], repeated: Iterable[Term] = ()) -> None:
        self.variables = {variable.data: variable for variable in variables}
        self.shared: list[str] = []
        self._repeated = set(repeated)
        self._references: dict[Term, str] = {}

    def term(self, term: Term) -> str:
        return self._text(term, self.variables)

    def _text(self, term: Term, scope: Mapping[str, Term]) -> str:
        if term not in self._repeated:
            return self._spell(term, scope)
        if term not in self._references:
            text = self._spell(term, self.variables)
            if len(text) >= _SHARE_FROM:
                self.shared.append(text)
                text = f"#{len(self.shared) - 1}"
            self._references[term] = text
        return self._references[term]

    def _spell(self, term: Term, scope: Mapping[str, Term]) -> str:
        op, args = term.op, list(term.args)
        if op in ("num", "pi", "e"):
            return str(term.data) if op == "num" else op
        if op == "var":
            plain = scope.get(term.data, var(term.data, REAL)) is term and term.data not in ("pi", "e")
            return str(term.data) if plain else f"(: {term.data} {type_text(term.type)})"
        if op in SHANNON:
            return f"({op} {' '.join('(' + ' '.join(group) + ')' for group in term.data)})"
        if op == "fn" or op in BINDERS:
            function = term if op == "fn" else args[0]
            type_, taken = function.type.parts[0], {*scope, *(variable.data for variable in term.free)}
            bound = var(bound_name(type_, taken, counter=len(args) > 1), type_)
            body = self._text(function(bound), {**scope, bound.data: bound})
            return f"({' '.join([op, bound.data, type_text(type_), body, *(self._text(a, scope) for a in args[1:])])})"
        while op == "@" and args[0].op == "@":
            args[:1] = args[0].args
        return f"({' '.join([term.data.name if op == 'def' else op, *(self._text(a, scope) for a in args)])})"

    def table(self, table: Table) -> Any:
        if isinstance(table, tuple):
            return [self.table(entry) for entry in table]
        return self._spell(table, dict(self.variables)) if isinstance(table, Term) else int(table)

    def instance(self, instance: Instance) -> Document:
        values = []
        for variable, table in instance.values.items():
            name = self.term(variable)
            self.variables[variable.data] = variable
            values.append({"variable": name, "value": self.table(table)})
        data: Document = {"sizes": dict(sorted(instance.sizes.items())), "values": values}
        data["weights"] = {name: [*map(str, row)] for name, row in sorted(instance.weights.items())}
        if instance.distribution is not None:
            table_ = {",".join(row): str(p) for row, p in instance.distribution.law.items()}
            data["distribution"] = {"variables": list(instance.distribution.names), "table": table_}
        return _filled(data)


def _filled(data: Document) -> Document:
    return {key: value for key, value in data.items() if value not in (None, [], {})}


def definition_entries(definitions: Iterable[Definition]) -> list[Document]:
    return [
        {"name": d.name, "parameters": [*map(Writer([]).term, d.parameters)], "body": Writer(d.parameters).term(d.body)}
        for d in definitions
    ]


def in_order(results: Sequence[Theorem]) -> list[Theorem]:
    """Every step that the results rest on, each after its premises."""
    done: dict[Theorem, None] = {}
    stack = list(results)[::-1]
    while stack:
        waiting = [premise for premise in stack[-1].premises if premise not in done]
        if waiting:
            stack += reversed(waiting)
        else:
            done[stack.pop()] = None
    return list(done)


def _terms_of(steps: Iterable[Theorem]) -> list[Term]:
    lists = (v if isinstance(v, list | tuple) else [v] for step in steps for v in step.arguments.values())
    return [item for items in lists for item in items if isinstance(item, Term)]


def _steps(theorems: Sequence[Theorem], writer: Writer) -> list[Document]:
    """A step that was made twice is written once, unless it is the last."""
    steps: list[Document] = []
    numbers: dict[Theorem, int] = {}
    seen: dict[str, int] = {}

    def encode(value: Any) -> Any:
        if isinstance(value, Theorem):
            return numbers[value]
        if isinstance(value, Term | Type):
            return writer.term(value) if isinstance(value, Term) else type_text(value)
        if isinstance(value, Checked):
            return {"id": value.id, "hash": value.hash}
        if isinstance(value, Mapping):
            return {key: encode(item) for key, item in value.items()}
        return [encode(item) for item in value] if isinstance(value, list | tuple) else value

    for theorem in theorems:
        step = {"rule": theorem.rule}
        for key, default in _DEFAULTS[theorem.rule].items():
            if key in theorem.arguments and (value := encode(theorem.arguments[key])) != encode(default):
                step[key] = value
        text = json.dumps(step)
        if text not in seen or theorem is theorems[-1]:
            seen[text] = len(steps)
            steps.append(step)
        numbers[theorem] = seen[text]
    return steps


def certificate(
    id_: str, claim: Claim, proof: Proof, about: Document | None = None, evidence: Document | None = None
) -> Document:
    """`proof.steps` need hold only the results: the steps that they rest on are added."""
    writer = Writer(claim.variables)
    own = own_definitions([*claim.formulas, *leaves(claim.instance)])
    claim_data = {
        "variables": [*map(Writer([]).term, claim.variables)],
        "integers": [*map(writer.term, claim.integers)],
        "functions": [*map(writer.term, claim.functions)],
        "bound": [*map(Writer([]).term, claim.bound)],
        "definitions": definition_entries(own),
        "given": [*map(writer.term, claim.given)],
        "assumes": {name: writer.term(formula) for name, formula in sorted(claim.assumes.items())},
        "large": None if claim.large is None else writer.term(claim.large),
        "defined": claim.defined,
        "conclusion": writer.term(claim.conclusion),
        "instance": claim.instance and writer.instance(claim.instance),
    }
    theorems = in_order(proof.steps)
    terms = _terms_of(theorems)
    uses = Counter([*terms, *(arg for term in subterms(terms) for arg in term.args)])
    writer = Writer(writer.variables.values(), [term for term, count in uses.items() if count > 1 and term.args])
    steps = _steps(theorems, writer)
    more = [*leaves(proof.witness), *proof.growth.values(), *([] if proof.threshold is None else [proof.threshold])]
    proof_data = {
        "method": proof.method,
        "definitions": definition_entries(d for d in own_definitions([*terms, *more]) if d not in own),
        "witness": proof.witness and writer.instance(proof.witness),
        "threshold": None if proof.threshold is None else writer.table(proof.threshold),
        "growth": {writer.term(x): writer.table(value) for x, value in proof.growth.items()},
        "terms": writer.shared,
        "steps": steps,
    }
    parts = {"about": about, "claim": _filled(claim_data), "proof": _filled(proof_data), "evidence": evidence}
    return {"format": FORMAT, "id": id_, **_filled(parts)}


def dumps(data: Any, indent: str = "") -> str:
    """JSON with one step a line."""
    flat = json.dumps(data)
    is_leaf = not isinstance(data, dict | list) or (isinstance(data, dict) and "rule" in data)
    if indent and (is_leaf or len(indent) + len(flat) <= _LINE):
        return flat
    inner = indent + " "
    if isinstance(data, dict):
        lines = [f"{inner}{json.dumps(key)}: {dumps(value, inner)}" for key, value in data.items()]
        return "{\n" + ",\n".join(lines) + f"\n{indent}}}" + ("" if indent else "\n")
    return "[\n" + ",\n".join(inner + dumps(value, inner) for value in data) + f"\n{indent}]"
