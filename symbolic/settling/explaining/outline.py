"""An outline of a proof, from the steps that the kernel checked."""

from collections import Counter
from collections.abc import Callable
from itertools import islice
from typing import Any

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.printer import Printer, brief
from symbolic.kernel.statements import claim_printer
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Checked
from symbolic.settling.explaining.identity import shown_id
from symbolic.system.text import shortened

_MOST_STEPS, _LONGEST_STEP, _LONGEST_ON_SUMS = 12, 140, 260
_REASONS = {
    "assume": "a hypothesis",
    "logic": "propositional logic",
    "generalize": "generalization",
    "discharge": "discharging a hypothesis",
    "sign": "an identity and interval bounds",
    "convert": "equal normal forms",
    "algebra": "rearranging sums",
    "unfold": "a definition",
    "compute": "evaluation",
    "monotone": "the mean value theorem",
    "limit": "a limit at infinity",
    "shannon": "Shannon's inequalities",
    "copy": "the copy lemma",
}


def _source(step: Theorem) -> str:
    """The certificate or the law that a step quotes, if it does."""
    if step.rule == "cite":
        return shown_id(step.arguments["cited"])
    return f"the law {step.arguments['name']}" if step.rule == "law" else ""


def _origin(step: Theorem) -> Theorem:
    """Instances, rearrangements and halves of a fact are traced back to it."""
    while True:
        if step.rule in ("use", "at_types", "algebra") and step.arguments.get("premise"):
            step = step.arguments["premise"]
        elif step.rule == "logic" and [premise.conclusion.op for premise in step.premises] == ["and"]:
            step = step.premises[0]
        else:
            return step


def _reason(step: Theorem) -> str:
    """A use of a general fact is explained by where that fact came from."""
    step = _origin(step)
    return _source(step) or _REASONS.get(step.rule, step.rule)


def _printer(checked: Checked) -> Callable[[Term], str]:
    """With the statement's short forms, unless a variable of the step has one of their names."""
    short = claim_printer(checked.claim)

    def shown(term: Term) -> str:
        printer = Printer([term, *checked.claim.variables], short.marks, budget=300)
        if not short.names or printer.taken & set(short.names.values()):
            return brief(term)
        printer.names |= short.names
        return shortened(printer.text(term), 800)

    return shown


def _main_steps(steps: list[Theorem], shown: Callable[[Term], str], on_sums: bool) -> list[Theorem]:
    """The last step, and the comparisons that fit on a line or two and took the most steps to reach.

    A proof about sums is told by the lemmas that it uses, so those steps come first, the widest use of each.
    """
    effort: dict[Theorem, int] = {}
    first: dict[Term, Theorem] = {}
    for step in steps:
        effort[step] = min(len(steps), 1 + sum(effort.get(premise, 0) for premise in step.premises))
        if step.rule != "assume" and step.conclusion.free and is_comparison(step.conclusion):
            first.setdefault(step.conclusion, step)
    ranked = sorted(first.values(), key=lambda step: -effort[step])
    if on_sums:
        by_lemma = {_reason(step): step for step in reversed(ranked) if _origin(step).rule == "cite"}
        ranked.sort(key=lambda step: step not in by_lemma.values())
    longest = _LONGEST_ON_SUMS if on_sums else _LONGEST_STEP
    readable = (step for step in ranked if len(shown(step.conclusion)) <= longest)
    chosen = {*islice(readable, _MOST_STEPS - 1), *steps[-1:]}
    return [step for step in steps if step in chosen]


def outline(checked: Checked, whole: bool = False) -> dict[str, Any]:
    steps, shown = list(checked.proof.steps), _printer(checked)
    givens = set(checked.claim.hypotheses)
    numbers = {step: number for number, step in enumerate(steps)}
    return {
        "method": checked.proof.method,
        "rules": dict(Counter(step.rule for step in steps).most_common()),
        "uses": list(dict.fromkeys(filter(None, map(_source, steps)))),
        "steps": [
            {
                "step": numbers[step],
                "shows": shown(step.conclusion),
                "if": sorted(shown(h) for h in step.hypotheses - givens),
                "by": _reason(step),
                "from": [numbers[premise] for premise in step.premises if premise in numbers],
            }
            for step in (steps if whole else _main_steps(steps, shown, bool(checked.claim.types)))
        ],
    }
