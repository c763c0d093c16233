"""Bounds for the one hypothesis that is drawn, by the density of the posterior at it."""

from symbolic.kernel.logic import assume, discharge, generalize
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, reals
from symbolic.language.probability import H, loss
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.estimates import oriented
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.normal import polynomial
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, head, move
from symbolic.provers.moves.topics.chances import Draw, cite, converted, opposite, tidy
from symbolic.provers.moves.topics.divergences.laws import table_of
from symbolic.provers.moves.topics.given import Pr
from symbolic.provers.moves.topics.information.posteriors import same_ratio
from symbolic.provers.moves.topics.information.quantities import GIVEN
from symbolic.provers.moves.topics.priors.in_probability import Cover, related
from symbolic.provers.moves.topics.priors.linear import each_moment, scaled, standard_draw
from symbolic.provers.moves.topics.settings.setting import Setting, abstracted
from symbolic.provers.moves.topics.solving import cancelled, solved_for
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained, transitive
from symbolic.system.budget import Stuck

_x, _y = reals("x y")


def _cited(draw: Draw, density: Term, name: str, exponent: Term, level: Term, effort: int, **values: Term) -> Theorem:
    """The prior is the density's second law if that is a table, and else the hypothesis's own law."""
    o, setting = draw.outcome, Setting(*[draw.mean(ZERO).args[0]] * 2)
    S, W, (w, _) = setting.S(o), setting.W(o), draw.inside.point(H)
    if (score := abstracted(exponent, o, S, W)) is None:
        raise Stuck("the score is no function of the sample and the hypothesis")
    table = table_of(density.args[1])
    values["q"] = fn(w, draw.chance(eq(W, w))) if table is None else table
    values |= {"X": draw.function(S), "V": draw.function(W), "D": draw.function(density)}
    moments = each_moment(draw, setting, score, level, effort)
    chance = Pr(GIVEN(setting.weight, values["X"], S), values["V"], W)
    same = same_ratio(draw.inside, setting.weight, o, eq(density, chance / values["q"](W)), values["X"], values["V"])
    facts = moments, generalize(o, discharge(ZERO < setting.weight(o), same))
    return cite(draw.place, f"pac-bayes/{name}", *facts, mu=setting.weight, F=score, B=exp(level), **values)


def _moment(draw: Draw, density: Term, goal: Term, effort: int) -> Theorem | None:
    """An exponential is divided by the density, or has its logarithm taken off inside."""
    place, body = draw.place, draw.body(goal.args[0])
    is_quotient = body.op == "/" and body.args[0].op == "exp" and body.args[1] is density
    if not is_quotient and body.op != "exp":
        return None
    exponent = body.args[0].args[0] if is_quotient else tidy(body.args[0] + log(density))
    level = goal.args[1].args[0] if goal.args[1].op == "exp" else ZERO if goal.args[1] is ONE else log(goal.args[1])
    bound = _cited(draw, density, "single-draw-moment", exponent, level, effort)
    if is_quotient:
        rule = scalar_rule(eq(exp(_x) / _y, exp(_x - log(_y))), ZERO < _y)
        same = applied(draw.inside, rule, x=exponent, y=density)
    else:
        same = converted(draw.inside, eq(body, draw.body(bound.conclusion.args[0])))
    means = draw.law.compared(place, draw.law.inside(place), same)
    return chained(chained(means, bound), place.require(exp(level) <= goal.args[1]))


def _cover(draw: Draw, density: Term, fails: Term, delta: Term, effort: int) -> Cover | None:
    """For an event that is linear in the log density."""
    parts = polynomial(-gap(fails), lambda part: density in atoms(part))
    if parts.keys() != {(), (log(density),)} or draw.varies(scale := parts[log(density),]):
        return None
    constant, varying = draw.parts(parts[()])
    exponent, room = plus([times([cancelled(-c / scale), x]) for c, x in varying]), cancelled(constant / scale)
    inside = draw.inside.knowing(draw.place.require(ZERO < scale)).assuming(fails)
    bound = _cited(draw, density, "single-draw", exponent, room + log(delta), effort, c=room)
    same = applied(draw.place, scalar_rule(eq(exp(_x + log(_y)) / exp(_x), _y), ZERO < _y), x=room, y=delta)
    wider = draw.body(bound.conclusion.args[0]).args[0]
    reached = converted(inside, wider, scaled(inside, oriented(assume(fails), 0), 1 / scale))
    return Cover(transitive(bound, same), discharge(fails, reached))


@move("<=", rank=29, effort=DIRECT)
def by_the_density(place: Place, goal: Term, effort: int) -> Theorem | None:
    for mean in atoms(goal) if loss in goal.free else ():
        draw = standard_draw(place, mean)
        found = {part for part in subterms([draw.body(mean)]) if head(part) == "finite_density"} if draw else set()
        if not draw or len(found) != 1 or (density := found.pop()).loose:
            continue
        if (own := draw.event(mean)) is None:
            return _moment(draw, density, goal, effort) if mean is goal.args[0] else None
        if own.op in ("<", "<=") and (solved := solved_for(goal, mean)):
            fails, delta = (own, solved[1]) if solved[0] else (opposite(own), tidy(1 - solved[1]))
            if cover := _cover(draw, density, fails, delta, effort):
                return converted(place, goal, related(draw, own, fails, cover), cover.bound)
    return None
