"""Exponential moments in a setting, where the hypothesis is fixed: of sums over the positions, and Maurer's."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import generalize, law, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, sqrt
from symbolic.language.probability import N, empirical_risk, loss, n, risk
from symbolic.provers.moves import words
from symbolic.provers.moves.linearity import gathered
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import head, move
from symbolic.provers.moves.topics.chances import Draw, cite, converted, deduced
from symbolic.provers.moves.topics.divergences.binary import kl
from symbolic.provers.moves.topics.finite import Sum, Weighted
from symbolic.provers.moves.topics.moment_bounds import Moment, uniform
from symbolic.provers.moves.topics.moments import composite, moments
from symbolic.provers.moves.topics.settings.setting import Drawn, Setting, abstracted, setting_of
from symbolic.provers.steps import rewriting


def _setting(draw: Draw) -> Setting | None:
    return setting_of(draw.law.weight) if isinstance(draw.law, Weighted) else None


def _of_one_term(draw: Draw, family: Drawn) -> tuple[Term, Draw]:
    """A position, and the draw of the family's member there."""
    i, place = draw.place.point(N)
    return i, Draw.at(place, Weighted(family.table))


def _as_sums(value: Term) -> Theorem | None:
    """A moment has the risk as a mean, and a goal has it as a sum."""
    plain = words.plain(value, ["E"])
    return None if plain is value else algebra(eq(value, plain), unfolding=["E"])


def _over_draws(setting: Setting, family: Drawn, terms: Term, exponent: Term, each: Moment, draw: Draw) -> Theorem:
    i, one = _of_one_term(draw, family)
    always = generalize(i, each.prove(one))
    bound = setting.of_family(draw.place, family, "moment-of-sum", always, G=terms, c=each.value)
    return converted(draw.place, draw.mean(exp(exponent)) <= exp(n * each.value), bound)


@composite("sum + -", rank=30)
def of_a_sample(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """Each term of the sum reads one member of a family that the setting draws."""
    if not (setting := _setting(draw)):
        return
    whole = gathered(scale * quantity, Sum(N))
    for family in setting.families() if whole.parts and whole.rest is ZERO else ():
        i, one = _of_one_term(draw, family)
        if (term := abstracted(whole.at(i), draw.outcome, family.members(draw.outcome)(i))) is None:
            continue
        for moment in moments(one, term(one.outcome)):
            for each in uniform(one.place, moment, i):
                each = each.rewritten(_as_sums(each.value))
                if not any(i in part.free for part in (each.value, *each.needs)):
                    prove = partial(_over_draws, setting, family, fn(i, term), scale * quantity, each)
                    yield Moment(scale * quantity, n * each.value, prove, each.needs)
        return


def _fixed_hypothesis(draw: Draw, quantity: Term) -> Term | None:
    reads = {part.args[1] for part in subterms([quantity]) if part.op == "@" and part.args[0] is loss}
    w = reads.pop() if len(reads) == 1 else None
    return None if w is None or w.loose or draw.varies(w) else w


def _by_maurer(setting: Setting, w: Term, below: Theorem, draw: Draw) -> Theorem:
    slope = next(slopes(draw.inside, exp(below.conclusion.args[0]), 0))
    means = draw.law.compared(draw.place, draw.law.inside(draw.place), slope.carry(below))
    bound = rewriting.chained(means, setting.cite(draw.place, "pac-bayes/kl-moment-of-risks", loss=loss, w=w))
    size = bound.conclusion.args[1]
    same = use(law("exp-log"), [size], [draw.place.require(ZERO < size)])
    return converted(draw.place, bound.conclusion.args[0] <= exp(log(size)), bound, same)


@composite(rank=60)
def below_kl(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """An exponent that is at most `n*kl(r_S(w), R(w))`, as a multiple of the squared gap may be."""
    setting = _setting(draw)
    if not setting or setting.is_super or (w := _fixed_hypothesis(draw, quantity)) is None:
        return
    if all(part.op == "sum" for _, part in draw.parts(quantity)[1]):
        return
    risks = empirical_risk(loss, setting.S(draw.outcome), w), risk(setting.values["p"], loss, w)
    a, b = map(words.plain, risks)
    if draw.inside.plausible(goal := scale * quantity <= n * kl(a, b)):

        def prove(there: Draw) -> Theorem:
            pinsker = cite(there.inside, "laws/binary-pinsker", a=a, b=b)
            return _by_maurer(setting, w, deduced(there.inside, goal, pinsker), there)

        yield Moment(scale * quantity, log(2 * sqrt(n)), prove)


@move("or", rank=4)
def kl_of_risks_has_a_value(place: Place, goal: Term, effort: int) -> Theorem | None:
    """`0 < R(w) or r_S(w) = 0`, and the same at 1."""
    inside, end = goal.args
    if loss not in goal.free or (inside.op, end.op) != ("<", "=") or head(end.args[0]) != "/":
        return None
    return concluded(place, "pac-bayes/kl-of-risks-finite", goal, effort) if end.args[1] in inside.args else None
