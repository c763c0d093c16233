"""Small instances of a claim about sequences, vectors, functions and laws."""

from collections.abc import Iterator, Sequence
from contextlib import suppress
from functools import cached_property
from itertools import count, islice

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.terms import Term
from symbolic.kernel.verdicts import Proof
from symbolic.provers.steps.examples import example
from symbolic.refuters.models import exact
from symbolic.refuters.models.elements import FAILURES
from symbolic.refuters.models.kinds import Kinds
from symbolic.refuters.models.oracle import Oracle
from symbolic.refuters.models.repair import repaired
from symbolic.refuters.models.search import NO_VALUE, Search, Trial
from symbolic.refuters.models.shrinking import shrunk
from symbolic.refuters.models.spaces import new_world
from symbolic.refuters.models.support import supported
from symbolic.refuters.models.worlds import Style, World
from symbolic.system.budget import Stuck, limited, tick

_ROUNDS, _SECONDS = (12, 200, 2000), (0.3, 4.0, 60.0)
"""A search for a counterexample ends after either, for each effort."""
_EXAMPLES = (60, 300, 3000)
_DEGENERATE = [Style(numbers, 1, integer) for integer in (0, 1) for numbers in ("zero", "one")]
_DEGENERATE += [Style("zero", 1, 1, bowl) for bowl in (0, 1)]
_PLAIN = [Style("plain", 1, 1), Style("plain", 2, 1), Style("simple", 2, 1), Style("simple", 2, 2), Style("wide", 3, 2)]


class Models:
    def __init__(self, claim: Claim) -> None:
        self.claim = claim
        self._seeds = count()
        self._tried: set[str] = set()

    @cached_property
    def _kinds(self) -> Kinds:
        return Kinds(self.claim)

    @cached_property
    def _oracle(self) -> Oracle:
        return Oracle(self._kinds)

    @cached_property
    def _search(self) -> Search:
        return Search(self._kinds)

    def plausible(self, points: Sequence[Term], assumed: Sequence[Term], formula: Term) -> bool:
        """False only if it clearly fails at an instance of the givens, for values of the points that are assumed."""
        return self._oracle.plausible(points, assumed, formula)

    @property
    def has_instances(self) -> bool:
        """Whether some small instance seems to meet the givens."""
        return self._oracle.has_instances

    def counterexamples(self, effort: int) -> Iterator[Proof]:
        """Refutations, and instances at which the claim has no value, for the kernel to check. Effort is 0, 1 or 2."""
        rounds = iter(range(_ROUNDS[effort] if self.claim.large is None else 0))
        trials = (trial for _ in rounds for trial in self._search.round(effort))
        while trial := _first_failure(trials, _SECONDS[effort]):
            for each in shrunk(self._search, trial):
                if proof := self._proof("no-value" if each.margin == NO_VALUE else "counterexample", each.world):
                    yield proof
            if not effort and len(self._tried) > 6:
                return

    def examples(self, effort: int) -> Iterator[Proof]:
        """Derivations that have a witness of the givens, and only the steps that the witness needs."""
        for seed in islice(self._seeds, _EXAMPLES[effort] if self.claim.large is None else 0):
            tick()
            style = _DEGENERATE[seed] if seed < len(_DEGENERATE) else _PLAIN[seed % len(_PLAIN)]
            world = repaired(new_world(self._kinds, style, seed))
            if proof := world and self._proof("derivation", world):
                yield proof
        witness, steps = example(self.claim, Instance())
        yield Proof("derivation", steps, witness)

    def _proof(self, method: str, world: World) -> Proof | None:
        try:
            instance = exact.instance(world.reduced(self._search.read))
        except FAILURES:
            return None
        if (text := f"{method} {instance}") in self._tried:
            return None
        proof = supported(self.claim, method, instance)
        self._tried.add(text)  # not if the time ran out
        return proof


def _first_failure(trials: Iterator[Trial | None], seconds: float) -> Trial | None:
    with suppress(Stuck), limited(seconds):
        for trial in trials:
            if trial and trial.margin < 0:
                return trial
            tick()
    tick()
    return None
