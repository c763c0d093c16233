"""A claim about one learning problem: how it is read, and the values of its sides."""

from collections.abc import Iterator
from dataclasses import replace

from flint import fmpq

from symbolic.kernel.claims import Claim
from symbolic.kernel.limits import Rejected
from symbolic.kernel.terms import chain
from symbolic.kernel.types import REAL
from symbolic.learning import formulas
from symbolic.learning.catalogue.selection import Selection
from symbolic.learning.certificates import MAX_EXAMPLES
from symbolic.learning.engines.planner import Planner
from symbolic.learning.engines.shapes import is_random
from symbolic.learning.kernel_claims import has_unit_range, instance_of, scope_of
from symbolic.learning.problems.problem import Problem
from symbolic.learning.results import DEFAULT_DELTA
from symbolic.learning.values import Skipped
from symbolic.system.budget import Stuck


def read(text: str, problem: Problem) -> Claim:
    """Raises `Stuck` if the kernel cannot list the problem, or has no formula for a part."""
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    formulas.relation(text, selection)  # bad text is an error, whatever the problem is
    try:
        if problem.n > MAX_EXAMPLES:
            raise Skipped(f"the kernel lists every training set, which needs n <= {MAX_EXAMPLES}")
        general = formulas.claim_of(text, scope_of(problem, selection.lookup, selection), has_unit_range(problem))
        return replace(general, instance=instance_of(problem, general))
    except (Skipped, Rejected) as error:
        raise Stuck(str(error)) from None


def enclosures(text: str, problem: Problem) -> Iterator[dict[str, str]]:
    """The sides of a chain, from the engines of `bounds`. They never give a verdict."""
    selection = Selection(problem, [], [], fmpq(DEFAULT_DELTA))
    links, planner = chain(formulas.relation(text, selection)), Planner(problem, [*selection.tails.values()])
    sides = [*(link.args[0] for link in links[:1]), *(link.args[1] for link in links)]
    for side, label in zip(sides, ["left", *["middle"] * (len(links) - 1), "right"], strict=False):
        if is_random(side) or side.type != REAL or side.op == "num":
            continue
        named = {"side": formulas.printed(side), "label": label}
        try:
            value = planner.expression(side).run()
        except Skipped as skipped:
            yield named | {"skipped": skipped.reason}
        else:
            exact = {} if value.exact is None else {"exact": str(value.exact)}
            yield named | {"lo": value.lo, "hi": value.hi} | exact
