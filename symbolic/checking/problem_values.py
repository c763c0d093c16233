"""A relation between quantities of one finite problem, settled by the kernel on that instance."""

from collections.abc import Generator, Iterator, Sequence
from contextlib import closing, suppress
from dataclasses import replace
from functools import partial
from typing import Any

from flint import fmpq

from symbolic.checking.entries import Entry, Finding
from symbolic.checking.folder import Stored
from symbolic.checking.inequalities import REPLAY_SECONDS
from symbolic.checking.searches import failure_details
from symbolic.kernel.claims import Claim
from symbolic.kernel.documents import parse
from symbolic.kernel.limits import Rejected, TooLarge
from symbolic.kernel.replay import Verifier
from symbolic.kernel.verdicts import Proof
from symbolic.language.writer import certificate, dumps
from symbolic.learning.catalogue.later.entries import ON_UNIT_RANGE
from symbolic.learning.catalogue.quantity import Quantity
from symbolic.learning.catalogue.selection import Selection
from symbolic.learning.certificates import MAX_EXAMPLES
from symbolic.learning.engines.planner import Planner
from symbolic.learning.expressions import printing
from symbolic.learning.expressions.reading import Unreadable, read_relation
from symbolic.learning.expressions.tree import Node, kind
from symbolic.learning.kernel_claims import high, instance_of, low, setting
from symbolic.learning.kernel_terms import inlined, translate
from symbolic.learning.problems.problem import Problem
from symbolic.learning.results import DEFAULT_DELTA
from symbolic.learning.values import Skipped
from symbolic.refuters.problems.typed import links
from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.settling.saving import hash_of
from symbolic.system import children, libraries

_UNDECIDED = "the kernel could not decide it: the sides may be equal and irrational, or a part may have no finite value"


def settle(entries: Sequence[Entry], stored: Stored, jobs: int) -> Generator[tuple[Entry, Finding], None, None]:
    libraries.expect(__name__)
    with closing(children.each(partial(_capped, stored), entries, jobs)) as results:
        for entry, found in zip(entries, results, strict=True):
            yield entry, found if isinstance(found, Finding) else Finding(details={"message": str(found)})


def _capped(stored: Stored, entry: Entry) -> Finding:
    """The verdict and the enclosures have a child each, so that either may be out of reach."""
    problem, timeout = entry.problem, entry.timeout or DEFAULT_TIMEOUT
    if problem is None:
        raise TypeError("a claim about values needs a problem")
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    try:
        relation = read_relation(entry.claim, selection)
    except Unreadable as error:
        return Finding("error", details={"message": str(error)})
    try:
        claim = _claim(relation, selection)
        found = children.run(partial(_replayed, claim, stored), REPLAY_SECONDS) if stored else None
        found = found or children.run(partial(_decided, entry, claim), timeout)
    except (Skipped, Rejected, children.EngineStopped) as error:
        found = Finding(details={"message": f"there is no certificate: {error}"})
    if found.verdict == "refuted" and relation.random:
        with suppress(Skipped, Rejected, children.EngineStopped):
            where = children.run(partial(_at_outcome, relation, selection), timeout)
            found = replace(found, details=found.details | where)
    sides: list[dict[str, str]] = []
    if found.verdict != "proved" and not found.details.get("sides"):
        with suppress(children.EngineStopped):
            work = children.Child(
                lambda send: [*map(send, _sides(relation, selection))], timeout, children.DEFAULT_MEMORY
            )
            with work as child:
                sides.extend(child.messages())
    return replace(found, read_as=printing.text(relation), details=found.details | ({"sides": sides} if sides else {}))


def _claim(relation: Node, selection: Selection) -> Claim:
    problem = selection.problem

    def lookup(name: str) -> Quantity:
        found = selection.lookup(name)
        if reason := found.skip(problem):
            raise Skipped(f"[{name}] does not apply to this problem: {reason}")
        return replace(found, formula=ON_UNIT_RANGE.get(name, found.formula)) if _on_unit_range(problem) else found

    if problem.n > MAX_EXAMPLES:
        raise Skipped(f"the kernel lists every training set, which needs n <= {MAX_EXAMPLES}")
    term, conditions = translate(inlined(relation, lookup), high - low)
    variables, given = setting([term, *conditions])
    general = Claim(term, variables, (*given, *conditions))
    return replace(general, instance=instance_of(problem, general))


def _on_unit_range(problem: Problem) -> bool:
    return tuple(problem.range) == (0, 1)


def _judged(text: str, claim: Claim) -> Finding:
    """Raises `Rejected` unless the certificate proves or refutes exactly this claim."""
    checked = Verifier().document(parse(text))
    if checked.hash != hash_of(claim) or checked.verdict not in ("proved", "refuted"):
        raise Rejected("the certificate does not settle this claim")
    return Finding(checked.verdict, details={"statement": checked.statement}, certificate=text)


def _replayed(claim: Claim, stored: Stored) -> Finding | None:
    for document in stored.get(hash_of(claim), ()):
        with suppress(Rejected):
            return replace(_judged(dumps(document), claim), replayed=True)
    return None


def _decided(entry: Entry, claim: Claim) -> Finding:
    for method in ("derivation", "counterexample"):
        try:
            return _judged(dumps(certificate(entry.id, claim, Proof(method), {"typed": entry.claim})), claim)
        except TooLarge as error:
            return Finding(details={"message": f"there is no certificate: {error}"})
        except Rejected:
            continue
    return Finding(details={"message": _UNDECIDED})


def _at_outcome(relation: Node, selection: Selection) -> dict[str, Any]:
    return failure_details(relation, inlined(relation, selection.lookup), selection.problem)


def _sides(relation: Node, selection: Selection) -> Iterator[dict[str, str]]:
    """Enclosures from the engines of `bounds`. They explain a verdict, and never give one."""
    planner = Planner(selection.problem, [*selection.tails.values()])
    sides = {printing.text(side): side for link in links(relation) for side in link.args}
    for text, side in sides.items():
        if side.random or kind(side) != "number" or all(node.op in ("num", "/", "neg") for node in side.walk()):
            continue
        try:
            value = planner.expression(side).run()
        except Skipped as skipped:
            yield {"side": text, "skipped": skipped.reason}
        else:
            yield {"side": text, "lo": value.lo, "hi": value.hi} | (
                {} if value.exact is None else {"exact": str(value.exact)}
            )
