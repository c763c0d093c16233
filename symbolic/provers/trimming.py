"""Makes a proof short: each step keeps only the facts that it needs, and nothing is proved twice."""

from collections.abc import Sequence
from contextlib import suppress
from typing import Any

from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import Term
from symbolic.kernel.theorem import RULES, Theorem
from symbolic.language.writer import in_order
from symbolic.system.budget import remaining

_OPTIONAL = {
    "sign": ("facts", "equations"),
    "convert": ("facts", "equations"),
    "logic": ("facts",),
    "whole": ("facts",),
}


def _lean(step: Theorem) -> dict[str, Any]:
    """The step's arguments, after dropping runs of premises of halving length. Out of time, it drops nothing."""
    arguments = dict(step.arguments)
    for key in _OPTIONAL.get(step.rule, ()) if len(arguments.get("splits", ())) <= 8 else ():
        kept = arguments[key] = list(arguments.get(key, ()))
        if len(once := list(dict.fromkeys(kept))) < len(kept):
            with suppress(Rejected):  # intervals go through the facts in turn, so a second mention may be needed
                RULES[step.rule](**{**arguments, key: once})
                kept = arguments[key] = once
        length = len(kept)
        while length:
            for end in range(len(kept), 0, -length):
                fewer = [*kept[: max(0, end - length)], *kept[end:]]
                try:
                    if remaining() > 0:
                        RULES[step.rule](**{**arguments, key: fewer})
                        kept = arguments[key] = fewer
                except Rejected:
                    continue
            length = min(length // 2, len(kept)) if length != 3 else 1
    return arguments


def trimmed(results: Sequence[Theorem]) -> list[Theorem]:
    needed, lean = set(results), {}
    for step in reversed(in_order(results)):
        if step in needed:
            lean[step] = _lean(step)
            needed.update(Theorem(step.hypotheses, step.conclusion, step.rule, lean[step]).premises)
    new: dict[Theorem, Theorem] = {}
    known: dict[Term, list[Theorem]] = {}

    def moved(value: Any) -> Any:
        if isinstance(value, list | tuple):
            return [moved(item) for item in value]
        return new[value] if isinstance(value, Theorem) else value

    for step in reversed(lean):
        made = RULES[step.rule](**{key: moved(value) for key, value in lean[step].items()})
        same = known.setdefault(made.conclusion, [])
        earlier = [other for other in same if other.hypotheses <= made.hypotheses and step not in results]
        new[step] = earlier[0] if earlier else made
        same.append(new[step])
    return [new[result] for result in results]
