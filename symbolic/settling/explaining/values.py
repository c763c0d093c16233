"""The witness or the instance of a checked certificate, and what the kernel's evaluator finds there."""

from collections.abc import Callable
from contextlib import suppress
from typing import Any

from symbolic.kernel.claims import Instance, leaves
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.meaning import expand
from symbolic.kernel.printed import form, leaf
from symbolic.kernel.printer import Printer, own_definitions
from symbolic.kernel.terms import Term, as_term, num
from symbolic.kernel.values import Value
from symbolic.kernel.verdicts import Checked, at_witness, evaluator_at
from symbolic.language.printed import claim_printer
from symbolic.settling.explaining.failures import Failure, chains
from symbolic.settling.explaining.formulas import printed
from symbolic.settling.explaining.numbers import decimal, number
from symbolic.settling.explaining.tables import Tables

_DIGITS = (12, 25, 50, 100)


def witness(checked: Checked) -> dict[str, str]:
    """Each size, variable and probability of the proof's witness, and the definitions that these use."""
    instance = checked.proof.witness
    if instance is None or checked.claim.instance is not None:
        return {}
    if checked.claim.defined and instance.distribution is None and not own_definitions(leaves(instance)):
        return dict(Tables(checked.claim, instance).rows())
    printer = Printer(leaves(instance))
    sizes = sorted(instance.sizes.items())
    found: dict[str, str] = {form("size({})", leaf("type", name)): printer.table(size) for name, size in sizes}
    for name, weights in instance.weights.items():
        found[form("probabilities({})", leaf("type", name))] = printer.table(tuple(map(num, weights)))
    found |= {leaf("name", variable.data): printer.table(table) for variable, table in instance.values.items()}
    for definition in own_definitions(leaves(instance)):
        head = f"{definition.name}({', '.join(parameter.data for parameter in definition.parameters)})"
        found[head] = Printer(definition.parameters).text(definition.body)
    if instance.distribution is not None:
        names, law = instance.distribution
        found |= {f"Pr({','.join(names)} = {','.join(row)})": str(p) for row, p in law.items()}
    return found


def point(checked: Checked) -> dict[str, Any]:
    """The witness of a claim about numbers: an expression for each variable, and a table for the random variables."""
    instance = checked.proof.witness or Instance()
    if checked.claim.defined and any(x.type.parts for x in instance.values):
        return witness(checked)
    found: dict[str, Any] = {
        leaf("name", x.data): printed(value) for x, value in instance.values.items() if isinstance(value, Term)
    }
    if instance.distribution is not None:
        names, law = instance.distribution
        found[",".join(names)] = {",".join(row): str(p) for row, p in law.items()}
    return found


def _labelled(formula: Term, evaluate: Callable[[Term], Value], printer: Printer) -> list[dict[str, str]]:
    places = dict.fromkeys(
        (side, "left" if place == 0 else "right" if place == len(chain) - 1 else "middle")
        for chain in chains(formula)
        for place, side in enumerate(chain)
    )
    values, found = {}, []
    for side in dict.fromkeys(side for side, _ in places):
        with suppress(Rejected):
            values[side] = as_term(evaluate(side))
    digits = _DIGITS[0]
    with suppress(Rejected):  # as many as it takes to tell the sides apart
        digits = max(_DIGITS, key=lambda count: len({decimal(value, count) for value in values.values()}))
    for side, label in places:
        with suppress(Rejected):
            if side in values and (value := number(values[side], digits)):
                found.append({"side": printer.text(side), "label": label, **value})
    return found


def evaluated(checked: Checked) -> dict[str, Any]:
    """The `sides` of the conclusion's comparisons, at the counterexample or the instance that the claim is about.

    Of a refuted claim about finite types, they are those of the part that fails, and `outcome` says where it does.
    A side that has no one value there, or is out of reach, is left out.
    """
    claim, proof = checked.claim, checked.proof
    found: dict[str, Any] = {"sides": [], "outcome": {}}
    closed = claim.scope == "scalar" and not claim.variables
    at_a_point = closed or claim.instance is not None or checked.verdict == "refuted"
    if not at_a_point or claim.large is not None or checked.verdict in ("undefined", "vacuous"):
        return found
    with suppress(Rejected), metered():
        printer, formula, instance = claim_printer(claim), claim.conclusion, claim.instance or proof.witness
        if instance is None or not (claim.types or any(x.type.parts for x in claim.variables)):
            value = Evaluator({}).value
            found["sides"] = _labelled(formula, lambda term: value(at_witness(claim, proof, expand(term))), printer)
            return found
        evaluator = evaluator_at(claim, instance)
        if checked.verdict == "refuted":
            with suppress(Rejected):
                failure = Failure(formula, evaluator, printer)
                found["outcome"], formula = failure.at, failure.formula
        with metered():
            found["sides"] = _labelled(formula, evaluator.value, printer)
    return found
