"""Turns a candidate into the simplest problems that still seem to break the claim."""

from collections.abc import Iterator

from symbolic.kernel.limits import MAX_WORK
from symbolic.kernel.terms import Term
from symbolic.language.probability import prior
from symbolic.learning.problems.reading import problem_from
from symbolic.refuters.problems import exactly, structured
from symbolic.refuters.problems.restrictions import Restrictions
from symbolic.refuters.problems.shrinking import Data, shrunk, within_family
from symbolic.system import clock

SHRINKING_SECONDS = 8.0
"""Of processor time."""
QUICK_SECONDS = 0.5
"""A problem whose exact evaluation is estimated to take longer is left to the kernel."""


def simplest(
    relation: Term, data: Data, restrictions: Restrictions, seconds: float = SHRINKING_SECONDS
) -> Iterator[Data]:
    """Problems for the kernel to try: the candidate shrunk for that long, and then less and less shrunk."""

    def keeps(data: Data) -> bool:
        try:
            problem = problem_from(data)
        except ValueError:
            return False
        return exactly.meets(problem, restrictions) and exactly.breaks(relation, problem, QUICK_SECONDS) is True

    until = clock.now() + seconds
    trail = [data, *within_family(data, relation, restrictions, until)]
    if exactly.breaks(relation, problem_from(trail[-1]), QUICK_SECONDS):
        trail += shrunk(trail[-1], prior in relation.free, keeps, until)
    # The simplest problems are the likeliest to hold a tie or an infinite part that the kernel does not accept.
    for place in sorted({max(0, len(trail) - 2**k) for k in range(len(trail).bit_length() + 1)}, reverse=True):
        problem, member = problem_from(trail[place]), structured.member_of(trail[place])
        if member and member.work(relation) > 2 * MAX_WORK:
            continue
        if exactly.breaks(relation, problem, QUICK_SECONDS) is False or not exactly.meets(problem, restrictions):
            continue
        yield trail[place]
