"""Turns a candidate into a refutation: it is shrunk, and the kernel replays a certificate for it."""

from collections.abc import Callable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field, replace
from typing import Any

from symbolic.kernel.documents import parse
from symbolic.kernel.limits import MAX_WORK, Rejected
from symbolic.kernel.replay import Verifier
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import certificate, dumps
from symbolic.learning.expressions import printing
from symbolic.learning.expressions.tree import Node
from symbolic.learning.kernel_claims import claim_of, instance_of
from symbolic.learning.problems.reading import problem_from
from symbolic.learning.values import Skipped
from symbolic.refuters.problems import exactly, structured
from symbolic.refuters.problems.candidates import Candidate
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.shrinking import Data, shrunk, within_family
from symbolic.refuters.problems.typed import lookup
from symbolic.system import clock
from symbolic.system.children import Child, EngineStopped

ID = "search/counterexample"
SHRINKING_SECONDS = 8.0
"""Of processor time."""
QUICK_SECONDS = 0.5
"""A problem whose exact evaluation is estimated to take longer is left to the kernel."""
MEMORY = 2**30


@dataclass(frozen=True)
class Witness:
    problem: dict[str, Any]
    """In the format of a problem file."""
    certificate: str = field(repr=False)
    """JSON text, which the kernel has replayed as `refuted`."""
    statement: str
    """The kernel's text of the refuted claim."""
    failure: exactly.Failure | None = None
    """None if there was no time to compute the sides."""


def confirmed(
    relation: Node, candidate: Candidate, restrictions: Restrictions, seconds: float, typed: str | None = None
) -> Witness | None:
    """`relation` is inlined, and `seconds` are of processor time. The certificate records `typed`, its text."""

    def work(send: Callable[[Witness], None]) -> None:
        for witness in _witnesses(relation, candidate.problem, restrictions, typed):
            send(witness)

    found = None
    with suppress(EngineStopped), Child(work, seconds, MEMORY) as child:
        for found in child.messages():  # noqa: B007
            pass
    return found


def _witnesses(relation: Node, data: Data, restrictions: Restrictions, typed: str | None) -> Iterator[Witness]:
    """The witness as soon as the kernel has accepted it, and then again with its sides."""

    def keeps(data: Data) -> bool:
        try:
            problem = problem_from(data)
        except ValueError:
            return False
        return exactly.meets(problem, restrictions) and exactly.breaks(relation, problem, QUICK_SECONDS) is True

    until = clock.now() + SHRINKING_SECONDS
    trail = [data, *within_family(data, relation, restrictions, until)]
    if exactly.breaks(relation, problem_from(trail[-1]), QUICK_SECONDS):
        trail += shrunk(trail[-1], any(node.op == "prior" for node in relation.walk()), keeps, until)
    # The simplest problems are the likeliest to hold a tie or an infinite part that the kernel does not accept.
    for place in sorted({max(0, len(trail) - 2**k) for k in range(len(trail).bit_length() + 1)}, reverse=True):
        problem, member = problem_from(trail[place]), structured.member_of(trail[place])
        if member and member.work(relation) > 2 * MAX_WORK:
            continue
        if exactly.breaks(relation, problem, QUICK_SECONDS) is False or not exactly.meets(problem, restrictions):
            continue
        if witness := replayed(relation, trail[place], typed):
            yield witness
            with suppress(Skipped, Rejected):
                yield replace(witness, failure=exactly.failure(relation, problem))
            return


def replayed(relation: Node, data: Data, typed: str | None = None) -> Witness | None:
    """The only source of a `Witness`: the kernel reads the certificate's text, and finds the general claim refuted."""
    try:
        claim = claim_of(relation, lookup)
        proof = Proof("counterexample", witness=instance_of(problem_from(data), claim))
        text = dumps(certificate(ID, claim, proof, {"typed": typed or printing.text(relation)}))
        checked = Verifier().document(parse(text))
    except (Skipped, Rejected):
        return None
    return Witness(data, text, checked.statement) if checked.verdict == "refuted" else None
