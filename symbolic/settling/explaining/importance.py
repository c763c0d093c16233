"""Which lemma a step of a proof uses, and how much that lemma tells a reader."""

from collections.abc import Iterable
from weakref import WeakKeyDictionary

from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import ONE, ZERO, Term, conjuncts
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.verdicts import Checked
from symbolic.settling.explaining.arithmetic import origin
from symbolic.settling.explaining.identity import library_topic

ROUTINE, PLAIN, NAMED, OWN = range(4)
"""How much a lemma tells a reader. The last is for a paper's certificate, or a user's."""
_TOPICS = dict.fromkeys(("Order", "Size", "Indicator", "Distribution", "Sign", "Linearity"), ROUTINE)
_TOPICS |= dict.fromkeys(("Integrability", "Almost surely", "Absolute continuity", "Monotonicity", "Values"), ROUTINE)
_TOPICS |= dict.fromkeys(("Mean", "Sum", "Product", "Probability", "Sum over a range", "Product over a range"), PLAIN)
_beneath: WeakKeyDictionary[Checked, dict[str, int]] = WeakKeyDictionary()


def cited_in(steps: Iterable[Theorem]) -> list[Checked]:
    return list(dict.fromkeys(step.arguments["cited"] for step in steps if step.rule == "cite"))


def restated(step: Theorem) -> Theorem | None:
    """If the step only says a lemma again with its abbreviations spelled out, the use of the lemma within it."""
    inner = step
    while inner.rule in ("generalize", "discharge", "algebra") and inner.arguments.get("premise"):
        inner = inner.arguments["premise"]
    source, terms, _ = origin(inner)
    is_generic = source.rule == "cite" and [*source.arguments["cited"].claim.variables] == terms
    return inner if step.rule == "generalize" and is_generic else None


def lemma_of(step: Theorem) -> Checked | None:
    """The lemma of which the step is an instance."""
    source = origin(step)[0]
    return origin(restated(source) or source)[0].arguments.get("cited")


def _sizes(checked: Checked) -> dict[str, int]:
    """The number of steps of its proof, and of each that it rests on."""
    if checked not in _beneath:
        found = {checked.hash: len(checked.proof.steps)}
        for cited in cited_in(checked.proof.steps):
            found |= _sizes(cited)
        _beneath[checked] = found
    return _beneath[checked]


def is_side_condition(formula: Term) -> bool:
    """Does it only say that something is at least 0 or 1, or is of some kind, such as a law or an integer?"""
    parts = conjuncts(formula)
    kinds = (part.op in ("integer", "measurable", "integrable", "def") for part in parts)
    is_kind = all(kinds) and "subgaussian" not in getattr(formula.data, "name", "")
    return is_kind or any(part.op in ("<", "<=") and part.args[0] in (ZERO, ONE) for part in parts[:2])


def importance(lemma: Checked) -> tuple[int, int]:
    """How much it tells a reader, and then how deep it is."""
    topic = library_topic(lemma)
    rank = ROUTINE if is_side_condition(expand(lemma.claim.conclusion)) else NAMED if topic else OWN
    return min(rank, _TOPICS.get(topic, rank)), sum(_sizes(lemma).values())
