"""The range of the loss: [0, 1], unless a given bounds it everywhere or makes it subgaussian."""

from collections.abc import Iterator
from dataclasses import dataclass

from symbolic.kernel.terms import ONE, ZERO, Term, num
from symbolic.language.lowering.core import Lowering
from symbolic.language.syntax.phrases import Phrase, Text

_ORDERS = ("<", "<=", "=", ">=", ">")
_MEANS = ("E", "Var", "Cov", "Pr", "I", "H", "law")


@dataclass(frozen=True)
class LossRange:
    default: bool = True
    low: Phrase | None = None
    high: Phrase | None = None

    def width(self, lower: Lowering, phrase: Phrase) -> Term:
        if self.default:
            return ONE
        if self.low is None or self.high is None:
            phrase.refuse(
                "this needs the width L of the loss's range, and the givens name none; type the given "
                f"`forall w, z: a <= loss(w, z) <= b`{', or `real L` for any number' * (phrase.op != 'named')}"
            )
        around, lower.bound, lower.within = (lower.bound, lower.within), [], ""
        low, high = lower.number(self.low), lower.number(self.high)
        lower.bound, lower.within = around
        return num(high.data - low.data) if low.op == high.op == "num" else high if low is ZERO else high - low


def _is_loss(phrase: Phrase) -> bool:
    return phrase.op == "apply" and phrase.parts[0].value == "loss"


def _losses(phrase: Phrase) -> Iterator[Phrase]:
    """Those that are not under a mean."""
    todo = [phrase]
    for part in todo:
        if _is_loss(part):
            yield part
        elif part.op != "call" or part.value not in _MEANS:
            todo += part.parts


def _names(phrase: Phrase) -> set[str]:
    return {part.value for part in phrase.walk() if part.op == "name"}


def _everywhere(given: Phrase, bound: frozenset[str], sure: bool) -> Iterator[tuple[Phrase, frozenset[str], bool]]:
    """The relations that no guard limits, each with the names bound around it and whether it holds by itself."""
    if given.op == "forall":
        binder = given.parts[0]
        yield from _everywhere(given.parts[1], bound | _names(binder), sure)
    elif given.op in ("and", "or"):
        for part in given.parts:
            yield from _everywhere(part, bound, sure and given.op == "and")
    elif given.op in _ORDERS:
        yield given, bound, sure


def _check_quantified(loss: Phrase, bound: frozenset[str], text: Text) -> None:
    """A bound at one hypothesis and one example, which the claim does not name, is seldom what is meant."""
    free = [part.value for part in loss.parts[1:] if part.op == "name" and part.value not in (*bound, "W")]
    if idle := [name for name in free if name not in text.declarations and name not in _names(text.claim)]:
        loss.refuse(f"this can be read in two ways, for one {idle[0]} or for all; type `forall {', '.join(idle)}: ...`")


def loss_range(text: Text, any_loss: bool) -> LossRange:
    calls = (part for given in text.givens for part in given.walk() if part.op == "call")
    limited = any(call.value == "subgaussian" and any(map(_is_loss, call.walk())) for call in calls)
    ends: dict[bool, Phrase] = {}
    for relation, bound, sure in (each for given in text.givens for each in _everywhere(given, frozenset(), True)):
        for k, side in enumerate(relation.parts):
            other, above = relation.parts[1 - k], (relation.op[0] == "<") == (k == 0)
            for loss in _losses(side):
                _check_quantified(loss, bound, text)
            general = [x for x in _losses(side) if all(a.op == "name" and a.value in bound for a in x.parts[1:])]
            if not general or {"loss", "R", "r_S"} & _names(other):
                continue
            limited = True
            if sure and relation.op != "=" and not bound & _names(other):
                if side in general:
                    ends.setdefault(above, other)
                elif above and (side.op, side.value) == ("call", "abs") and side.parts[0] in general:
                    ends = {True: other, False: Phrase("neg", (other,), None, other.place)} | ends
    return LossRange(not (limited or any_loss), ends.get(False), ends.get(True))
