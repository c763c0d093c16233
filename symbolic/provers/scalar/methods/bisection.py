"""Split the range of the variables into boxes until intervals show the sign on each."""

from flint import fmpq

from symbolic.kernel.enclosure import Enclosure
from symbolic.kernel.intervals import Interval
from symbolic.kernel.scalar import has_sign
from symbolic.kernel.terms import Term, num
from symbolic.kernel.theorem import Theorem
from symbolic.numerics.numeric import Point
from symbolic.numerics.polynomials import variables
from symbolic.provers.context import Context, at_least_zero
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.system.budget import Stuck, tick

MAX_LEVELS = 48
PRECISION = 128


def cut(interval: Interval) -> fmpq:
    """A short number well inside the interval. An unbounded one is cut ever further out."""
    (low, lo, _), (high, hi, _) = interval
    if low or high:
        return (
            fmpq(0)
            if low and high
            else 4 * abs(lo) + 1
            if high and lo >= 0
            else -4 * abs(hi) - 1
            if low and hi <= 0
            else fmpq(0)
        )
    unit = fmpq(2) ** (int((hi - lo).p.bit_length()) - int((hi - lo).q.bit_length()) - 3)
    return ((lo + hi) / 2 / unit).round() * unit


def boxes(context: Context, term: Term, strict: bool, most: int) -> Theorem:
    unknowns, op = variables(term), "<" if strict else "<="
    facts = [fact.conclusion for fact in context.relevant(term)]
    splits: list[Term | None] = []
    todo: list[list[Term]] = [[]]
    while todo:
        tick()
        case = todo.pop()
        if has_sign(term, op, [*case, *facts], PRECISION, centred=bool(case)):
            splits.append(None)
            continue
        enclosure = Enclosure([*case, *facts])
        box = {x: enclosure.of(x) for x in unknowns}
        wide = [x for x in unknowns if box[x].value is None]
        centre = Point({x: cut(box[x]) if x in wide else box[x].lo[1] for x in unknowns})
        broken = centre.sign(term) < 0 and all(centre.truth(fact) for fact in facts)
        if broken or not wide or len(splits) > 2 * most or len(case) > MAX_LEVELS:
            raise Stuck(f"intervals do not show the sign of {term} near {list(centre.values.values())}")
        x = min(wide, key=lambda x: sum(x in split.free for split in case))
        splits.append(x <= num(centre.values[x]))
        todo += [[*case, num(centre.values[x]) < x], [*case, x <= num(centre.values[x])]]
    return context.sign(at_least_zero(term, strict), splits=splits, precision=PRECISION)


@method(80)
def by_boxes(goal: Goal) -> Theorem:
    if not 1 <= len(goal.variables) <= 3 or not goal.context.points(goal.term):
        raise Stuck("there are too many variables for boxes")
    form = goal.term if goal.written is None else goal.written
    return goal.context.convert(goal.formula, boxes(goal.context, form, goal.strict, 300))
