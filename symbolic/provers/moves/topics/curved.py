"""Steps that take a convex or concave function of means inside one mean, where the comparison is pointwise."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, is_whole, make, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, exp, log, reals, sqrt
from symbolic.numerics.polynomials import power, times
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import by_scalars
from symbolic.provers.moves.estimates import steps
from symbolic.provers.moves.linearity import gathered, term_by_term
from symbolic.provers.moves.order import slopes, with_argument
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, Slope, Step, estimate, move
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.hoelder_means import split_square
from symbolic.provers.moves.topics.means import Mean, is_mean
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.moves.topics.survey import factors_of
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck

x, y = reals("x y")


def _means(*terms: Term) -> list[Term]:
    return [atom for atom in atoms(*terms) if is_mean(atom)]


def _as_one_mean(place: Place, term: Term, mean: Mean | Weighted) -> Term:
    """Raises `Stuck` unless the term is a constant plus multiples of means of this kind."""
    found, point = gathered(term, mean), mean.inside(place).x
    if any(_means(part) for part in (found.rest, *(c for c, _ in found.parts))):
        raise Stuck("the term is not linear in its means")
    return mean.of(fn(point, found.at(point) if found.rest is ZERO else found.at(point) + found.rest))


def _same(place: Place, term: Term, other: Term) -> Theorem:
    if found := term_by_term(place, eq(term, other), DIRECT):
        return found
    raise Stuck("the means do not gather")


def _joined(first: Theorem, second: Theorem, up: bool) -> Theorem:
    return rewriting.chained(first, second) if up else rewriting.chained(second, first)


def _curved_positions(term: Term) -> tuple[int, ...]:
    """The arguments that Jensen's inequality wants to be means."""
    if term.op in ("max", "min"):
        return (0, 1)
    if term.op == "/":
        return (1,) if term.args[0] is ONE else ()
    return (1,) if term.op == "@" else (0,)


@estimate("exp log sqrt abs ^ max min / @")
def after_gathering(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """Jensen's inequality, where an argument is not yet one mean."""
    positions = _curved_positions(term)
    means = [mean for k in positions for mean in _means(term.args[k])]
    scattered = [k for k in positions if not is_mean(term.args[k])]
    if not means or not scattered:
        return
    new = term
    for k in scattered:
        new = with_argument(new, k, _as_one_mean(place, term.args[k], mean_of(means[0])))

    def prove(step: Step) -> Theorem | None:
        same = rewriting.congruent(term, {k: _same(place, term.args[k], new.args[k]) for k in scattered})
        found = step.prove()
        return found and _joined(same if up else rewriting.symmetric(same), found, up)

    for step in steps(place, new, up):
        if is_mean(step.new) and step.op == "<=":
            yield Step(step.new, "<=", partial(prove, step), step.cost)


def _root(*bodies: Term) -> Term:
    """That of their product, with even powers and indicators outside the root sign."""
    outside, under = [], []
    for factor in (factor for body in bodies for factor in factors_of(body)):
        if factor.op == "^" and is_whole(n := factor.args[1]) and n.data > 0 and int(n.data) % 2 == 0:
            outside.append(power(absolute(factor.args[0]), int(n.data) // 2))
        elif factor is ONE or (factor.op == "if" and factor.args[1:] == (ONE, ZERO)):
            outside.append(factor)
        else:
            under.append(factor)
    return times([*outside, sqrt(times(under))] if under else outside)


@estimate("sqrt *")
def root_of_means(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """Cauchy-Schwarz from its larger side: the roots of two means, under one sign or two. The second may be 1."""
    factors = factors_of(term)
    roots = [factor for factor in factors if factor.op == "sqrt" and _means(factor)]
    under = [part for root in roots for part in factors_of(root.args[0])]
    own = [part for part in under if _means(part)]
    if up or len(own) not in (1, 2) or (term.op == "*" and len(roots) != 2):
        return
    mean = mean_of(_means(own[0])[0])
    sides = [times([*(part for part in under if not _means(part)), own[0]]), own[1] if own[1:] else ONE]
    ones = [_as_one_mean(place, side, mean) for side in sides]
    scale, point = times(factor for factor in factors if factor not in roots), mean.inside(place).x
    f, g = (side if side is ONE else mean.body(one)(point) for side, one in zip(sides, ones, strict=True))
    new = times([scale, mean.of(fn(point, h := _root(f, g)))])

    def prove() -> Theorem | None:
        squared = split_square(place, mean, h, f, g)
        pairs = zip(sides, squared.conclusion.args[1].args, strict=True)
        same = [_same(place, side, one) for side, one in pairs if side is not one]
        signs = [place.require(ZERO <= part) for part in (scale, *(root.args[0] for root in roots))]
        return by_scalars(place, new <= term, [squared, *same, *signs], SHORT)

    if (own[1:] or h.op != "sqrt") and place.prove(ZERO <= scale):
        yield Step(new, "<=", prove, 0.9)


@estimate("mean E")
def to_the_mean_square(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """For the size of a sum, whose square can be multiplied out."""
    mean = mean_of(term)
    body = mean.body(term)(point := mean.inside(place).x)
    if up and body.op == "abs" and _has_a_sum(body):
        square = mean.of(fn(point, body.args[0] ** 2))

        def prove() -> Theorem | None:
            squared = split_square(place, mean, body, body.args[0] ** 2, ONE)
            facts = [squared, mean.total(place), place.require(ZERO <= square)]
            return by_scalars(place, term <= sqrt(square), facts, SHORT)

        yield Step(sqrt(square), "<=", prove, 0.7)


def _has_a_sum(term: Term) -> bool:
    return any(part.op == "series" for part in subterms([term]))


@move("<=", rank=49, effort=DIRECT)
def by_squaring(place: Place, goal: Term, effort: int) -> Theorem | None:
    """The root of such a mean square, against a number."""
    root, bound = goal.args
    if root.op != "sqrt" or not _means(root) or not _has_a_sum(root) or _means(bound):
        return None
    facts = [place.require(ZERO <= side) for side in (root.args[0], bound)]
    rule = scalar_rule(sqrt(x) <= y, x <= y**2, ZERO <= x, ZERO <= y)
    square = times(factor if factor is ONE else _squared(factor) for factor in factors_of(bound))
    found = rewriting.chained(place.require(root.args[0] <= square, effort), place.require(square <= bound**2))
    return cited(place, rule, found, *facts, x=root.args[0], y=bound)


def _squared(factor: Term) -> Term:
    if factor.op == "/":
        return 1 / _squared(factor.args[1])
    return factor.args[0] if factor.op == "sqrt" else factor**2


@estimate("log exp")
def near_one(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The tangents of the logarithm at 1 and of the exponential at 0, which leave a goal linear in its means."""
    (inner,) = term.args
    if _means(inner) and up and term.op == "log":
        rule = partial(scalar_rule, log(x) <= x - 1, ZERO < x)
        yield Step(inner - 1, "<=", lambda: cited(place, rule(), place.require(ZERO < inner), x=inner), 1.2)
    elif _means(inner) and not up and term.op == "exp":
        yield Step(1 + inner, "<=", lambda: cited(place, scalar_rule(1 + x <= exp(x)), x=inner), 1.4)


def _is_linear(term: Term) -> bool:
    if term.op == "*":
        return not all(map(_means, term.args))
    return term.op in ("+", "-", "neg") or (term.op == "/" and not _means(term.args[1]))


def _is_new_mean(new: Term, old: Term) -> bool:
    own = [factor for factor in factors_of(new) if _means(factor)]
    return len(own) == 1 and is_mean(own[0]) and own[0] not in _means(old)


def _inward(place: Place, term: Term, up: bool) -> Step | None:
    """Each summand that has a step to a multiple of one mean takes it."""
    if is_mean(term) or not _means(term):
        return None
    if not _is_linear(term):
        return next((step for step in steps(place, term, up) if step.op == "<=" and _is_new_mean(step.new, term)), None)
    links = []
    for k, arg in enumerate(term.args):
        slope = next(slopes(place, term, k), None) if _means(arg) else None
        if slope and (step := _inward(place, arg, slope.rises == up)):
            term = with_argument(term, k, step.new)
            links.append((slope, step))
    return Step(term, "<=", partial(_one_after_another, links, up)) if links else None


def _one_after_another(links: list[tuple[Slope, Step]], up: bool) -> Theorem | None:
    found = None
    for slope, step in links:
        if not (inner := step.prove()):
            return None
        found = _joined(found, slope.carry(inner), up) if found else slope.carry(inner)
    return found


@move("< <=", rank=39, effort=SHORT)
def inside_one_mean(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Every curved part of the goal goes inside a mean at once."""
    left, right = _inward(place, goal.args[0], True), _inward(place, goal.args[1], False)
    new = make(goal.op, left.new if left else goal.args[0], right.new if right else goal.args[1])
    found = term_by_term(place, new, DIRECT) if new is not goal and place.plausible(new) else None
    for step, is_right in ((left, False), (right, True)):
        if found and step:
            link = step.prove()
            found = link and _joined(found, link, is_right)
    return found
