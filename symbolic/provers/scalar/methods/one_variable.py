"""One real variable: cut its range where the term vanishes, and show that it is positive on each open piece."""

from contextlib import suppress

from symbolic.kernel.analysis import differentiable
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import logic
from symbolic.kernel.terms import FALSE, ZERO, Term, replace
from symbolic.kernel.theorem import Theorem
from symbolic.provers.context import Context, gap, is_unequal
from symbolic.provers.scalar.curves.pieces import Piece, by_parts, carried, position
from symbolic.provers.scalar.curves.positivity import Search
from symbolic.provers.scalar.curves.zeros import crossings, touches
from symbolic.provers.scalar.goals import Goal
from symbolic.provers.scalar.methods import method
from symbolic.provers.scalar.signs import evident
from symbolic.provers.tactics import instance
from symbolic.system.budget import Stuck

MAX_CUTS = 12


def _range(context: Context, x: Term) -> Piece:
    low, high = ([b.end for b in context.bounds(x, side) if not b.end.free] for side in (-1, 1))
    piece = Piece(x, max(low, key=position, default=None), min(high, key=position, default=None))
    if piece.low is not None and piece.high is not None and position(piece.low) >= position(piece.high):
        raise Stuck("the range is not an interval")
    return piece


def _plan(goal: Goal, whole: Piece) -> dict[Piece, Term]:
    """Pieces, each with a term that is positive on it: the goal's own, or one that a fact says is not."""
    x, reasons = whole.x, [goal.term]
    cuts = [*touches(whole, goal.term)] if whole.sign(goal.term) > 0 else []
    facts = [fact.conclusion for fact in goal.context.relevant(x) if x in fact.conclusion.free]
    for fact in facts:
        if is_unequal(fact) and differentiable(gap(fact.args[0]), x):
            cuts += crossings(whole, gap(fact.args[0]))
    if whole.sign(goal.term) <= 0 or not all(point.of(goal.term).is_finite() for point in whole.grid[20:-20]):
        gaps = [gap(fact) for fact in facts if is_comparison(fact) and differentiable(gap(fact), x)]
        reasons += [-term for term in gaps if whole.sign(term) <= 0]
        if len(reasons) == 1:
            raise Stuck("the term is not positive throughout the range")
        cuts += [cut for term in reasons[1:] for cut in crossings(whole, term)]
        cuts += touches(whole, goal.term)
    cuts += [ZERO] if whole.low is None and whole.high is None else []
    if len(cuts) > MAX_CUTS:
        raise Stuck("the range falls into too many pieces")
    plan = {}
    for piece in whole.parts([cut for _, cut in sorted({position(cut): cut for cut in cuts}.items())]):
        reason = next((term for term in reversed(reasons) if piece.sign(term) > 0), None)
        if reason is None:
            raise Stuck("the term is not positive throughout the range")
        plan[piece] = reason
    return plan


def _mirrored(piece: Piece, term: Term, done: dict[Piece, Theorem]) -> Theorem | None:
    """`0 < term`, if the term is symmetric and that is known on the piece's mirror image."""
    for other, theorem in done.items():
        if other.high is not None and piece.low is not None:
            image = other.high + piece.low - piece.x
            if piece.context.algebra.of(replace(gap(theorem.conclusion), {piece.x: image}) - term).top.is_zero():
                with suppress(Stuck, Rejected):
                    return piece.context.convert(ZERO < term, instance(piece.context, other.general(theorem), image))
    return None


@method(28)
def by_pieces(goal: Goal) -> Theorem:
    if len(goal.variables) != 1 or goal.depth < 0 or not differentiable(goal.term, goal.variables[0]):
        raise Stuck("this is not a smooth function of one variable")
    x = goal.variables[0]
    whole = _range(goal.context, x)
    plan = _plan(goal, whole)

    def by(context: Context, formula: Term) -> Theorem:
        return goal.solver(context, formula, goal.depth - 1)

    search, done = Search(by), dict[Piece, Theorem]()

    def positive(piece: Piece, term: Term) -> Theorem:
        done[piece] = _mirrored(piece, term, done) or search.positive(piece, term)
        return done[piece]

    def inside(context: Context, piece: Piece) -> Theorem:
        if piece not in plan:
            return by(context, goal.formula)
        shown = carried(context, piece, positive(piece, plan[piece]))
        if plan[piece] is goal.term:
            return context.sign(goal.formula, extra=[shown])
        return logic(goal.formula, [context.sign(FALSE, plan[piece] + plan[piece].args[0], [shown])])

    parts = list(plan)
    if whole.low is not None and not evident(goal.context, whole.low < x):
        parts.insert(0, Piece(x, None, whole.low))
    if whole.high is not None and not evident(goal.context, x < whole.high):
        parts.append(Piece(x, whole.high, None))
    return by_parts(goal.context, goal.formula, parts, inside, by)
