"""Exponential moments in a setting, where the hypothesis is fixed: of sums over the positions, and Maurer's."""

from collections.abc import Iterator
from functools import partial
from itertools import islice

from symbolic.kernel.logic import generalize
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, fresh, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, snd, sqrt
from symbolic.language.probability import H, N, empirical_risk, loss, n, risk
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves import words
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.linearity import Gathered, gathered
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import applied, concluded
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, SHORT, Step, estimate, head, move, source
from symbolic.provers.moves.topics.chances import Draw, cite, converted, deduced
from symbolic.provers.moves.topics.divergences.binary import kl
from symbolic.provers.moves.topics.events import covered
from symbolic.provers.moves.topics.finite import Sum, Weighted
from symbolic.provers.moves.topics.information.bits import SELECTED, unselected
from symbolic.provers.moves.topics.markov import at_level, markov_bounds
from symbolic.provers.moves.topics.moment_bounds import Moment, uniform
from symbolic.provers.moves.topics.moments import composite, exponent_of, moments
from symbolic.provers.moves.topics.settings.setting import Drawn, Setting, abstracted, setting_of
from symbolic.provers.moves.topics.solving import cancelled
from symbolic.provers.moves.topics.surely import bounded
from symbolic.provers.moves.topics.tails import rule
from symbolic.provers.scalar.methods.divergence import kl_parts
from symbolic.provers.steps import rewriting
from symbolic.provers.tactics import substituted

_MAURER = 2 * sqrt(n)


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


def _summand(whole: Gathered, i: Term) -> Term:
    return plus([times([cancelled(c), f(i)]) for c, f in whole.parts])


def _means_needed(moment: Moment) -> int:
    """The bounds by the risk alone are the usual ones here, and come before those by a variance."""
    return sum(head(part) == "E" for part in subterms([moment.value]))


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
        if (term := abstracted(_summand(whole, i), draw.outcome, family.members(draw.outcome)(i))) is None:
            continue
        for moment in sorted(moments(one, term(one.outcome)), key=_means_needed):
            for each in uniform(one.place, moment, i):
                each = each.rewritten(_as_sums(each.value))
                if not any(i in part.free for part in (each.value, *each.needs)):
                    prove = partial(_over_draws, setting, family, fn(i, term), scale * quantity, each)
                    yield Moment(scale * quantity, n * each.value, prove, each.needs)
        return


def _with_pairs_fixed(draw: Draw, setting: Setting, exponent: Term) -> Theorem:
    """Given the pairs, the moment equals the one that has their value in place of them."""
    pairs, value = setting.T(draw.outcome), setting.weight.args[2]
    x = fresh("x", pairs.type, [exponent, value])
    pattern = fn(x, eq(exp(exponent), exp(replace(exponent, {pairs: x}))))
    same = substituted(rewriting.reflexive(exp(exponent)), draw.inside.require(eq(pairs, value)), pattern)
    return draw.law.compared(draw.place, draw.law.inside(draw.place), same)


@move("<=", rank=32, effort=DIRECT)
def bit_by_bit(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Given the pairs, the bits are independent coins, and each term of a sum may take its share of the bound."""
    small, large = goal.args
    if loss not in goal.free or not (large is ONE or large.op == "exp") or not (found := exponent_of(place, small)):
        return None
    draw, setting = found[0], _setting(found[0])
    if (
        not setting
        or setting.weight is setting.base
        or setting.weight.args[1] is not draw.function(setting.T(draw.outcome))
    ):
        return None
    fixed, (bits,) = _with_pairs_fixed(draw, setting, found[1]), setting.families()
    moment, (i, one) = fixed.conclusion.args[1], _of_one_term(draw, bits)
    whole = gathered(draw.body(moment).args[0], Sum(N))
    term = abstracted(
        unselected(_summand(whole, i)) + cancelled(whole.rest / n), draw.outcome, setting.J(draw.outcome)(i)
    )
    if term is None or not whole.parts:
        return None
    share = ZERO if large is ONE else cancelled(large.args[0] / n)
    each = deepening(one.place, one.mean(exp(term(one.outcome))) <= exp(share), max(effort, SHORT))
    if each is None:
        return None
    bound = setting.of_family(place, bits, "moment-of-sum", generalize(i, each), G=fn(i, term), c=share)
    same = algebra(eq(moment, bound.conclusion.args[0]), unfolding=SELECTED)
    return deduced(place, goal, fixed, same, bound)


@move("<=", rank=34, effort=DIRECT)
def given_the_pairs(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A bound on a moment that holds for each value of the pairs holds on average."""
    small, large = goal.args
    is_own = head(small) == "E" and head(small.args[0]) == "supersample" and loss not in large.free
    if not is_own or not (found := exponent_of(place, small)):
        return None
    draw, setting = found[0], Setting(small.args[0], small.args[0])
    tower = cite(place, "tower", mu=setting.weight, G=draw.function(setting.T(draw.outcome)), f=small.args[1])
    outer = tower.conclusion.args[0]
    if not (each := draw.inside.prove(draw.body(outer) <= large, effort)):
        return None
    return rewriting.chained(rewriting.symmetric(tower), bounded(place, outer, draw.law.inside(place), each))


def _fixed_hypothesis(draw: Draw, exponent: Term) -> Term | None:
    reads = {part.args[1] for part in subterms([exponent]) if part.op == "@" and part.args[0] is loss}
    w = reads.pop() if len(reads) == 1 else None
    return None if w is None or w.loose or draw.varies(w) else w


def _by_pinsker(place: Place, exponent: Term, a: Term, b: Term) -> Theorem:
    pinsker = applied(place, "laws/binary-pinsker", a=a, b=b)
    larger = next(slopes(place, n * pinsker.conclusion.args[0], 1)).carry(pinsker)
    return rewriting.chained(deduced(place, exponent <= larger.conclusion.args[0]), larger)


@move("<=", rank=32, effort=DIRECT)
def by_maurer(place: Place, goal: Term, effort: int) -> Theorem | None:
    """An exponent that is at most `n*kl(r_S(w), R(w))`, as a multiple of the squared gap may be."""
    if loss not in goal.free or not (found := exponent_of(place, goal.args[0])):
        return None
    draw, exponent = found
    setting, w = _setting(draw), _fixed_hypothesis(draw, exponent)
    if not setting or setting.is_super or w is None or all(part.op == "sum" for _, part in draw.parts(exponent)[1]):
        return None
    a, b = map(words.plain, (empirical_risk(loss, setting.S(draw.outcome), w), risk(setting.values["p"], loss, w)))
    below, rest = exponent <= n * kl(a, b), place.require(_MAURER <= goal.args[1])
    pointwise = rearranged(draw.inside, below) or _by_pinsker(draw.inside, exponent, a, b)
    means = draw.law.compared(place, draw.law.inside(place), next(slopes(place, exp(exponent), 0)).carry(pointwise))
    maurer = setting.cite(place, "pac-bayes/kl-moment-of-risks", loss=loss, w=w)
    return rewriting.chained(rewriting.chained(means, maurer), rest)


def _swapped(place: Place, term: Term) -> Theorem | None:
    """A mean over the sample of one under a prior is that under the prior of the mean over the sample.

    The prior may also be the law of `W` in an independent copy.
    """
    if loss not in term.free or not setting_of(term.args[0]):
        return None
    draw = Draw.at(place, Weighted(term.args[0]))
    inner = draw.body(term)
    if head(inner) != "E" or draw.varies(inner.args[0]):
        return None
    w, _ = draw.inside.point(inner.args[0].type.parts[0])
    if w.type != H and (w.type != draw.outcome.type or abstracted(inner.args[1](w), w, snd(w)) is None):
        return None
    return algebra(eq(term, Weighted(inner.args[0]).of(fn(w, draw.mean(inner.args[1](w))))))


@estimate("E")
def prior_outermost(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if equation := _swapped(place, term):
        yield Step(equation.conclusion.args[1], "=", lambda: equation, 0.5)


@move("<=", rank=32, effort=DIRECT)
def for_each_hypothesis(place: Place, goal: Term, effort: int) -> Theorem | None:
    small, large = goal.args
    if head(small) != "E" or loss in large.free or not (equation := _swapped(place, small)):
        return None
    outer = equation.conclusion.args[1]
    w, inner = inside = Weighted(outer.args[0]).inside(place)
    each = deepening(inner, outer.args[1](w) <= large, effort)
    return each and rewriting.chained(equation, bounded(place, outer, inside, each))


@move("<=", rank=32, effort=DIRECT)
def log_moment_under_a_prior(place: Place, goal: Term, effort: int) -> Theorem | None:
    """By Jensen's inequality, the logarithm goes outside."""
    small, large = goal.args
    if head(small) != "E" or loss not in small.free or not setting_of(small.args[0]):
        return None
    draw = Draw.at(place, Weighted(small.args[0]))
    if (body := draw.body(small)).op != "log" or not _swapped(place, moment := draw.mean(body.args[0])):
        return None
    rest = place.require(log(moment) <= large)
    positive = draw.surely(draw.inside.require(ZERO < body.args[0]))
    return rewriting.chained(concluded(place, "jensen/finite-logarithm", small <= log(moment), DIRECT, positive), rest)


@source("E")
def moment_under_a_prior(place: Place, term: Term) -> Iterator[Theorem]:
    """It keeps a bound that holds for each hypothesis."""
    if not (equation := _swapped(place, term)):
        return
    outer = equation.conclusion.args[1]
    w, inner = inside = Weighted(outer.args[0]).inside(place)
    if found := exponent_of(inner, each := outer.args[1](w)):
        levels = (cancelled(moment.value) for moment in moments(*found))
        usual = (exp(level) for level in levels if w not in level.free)
        for bound in (*islice(usual, 1), ONE, _MAURER):
            if inner.plausible(each <= bound) and (fact := inner.prove(each <= bound, DIRECT)):
                yield rewriting.chained(equation, bounded(place, outer, inside, fact))
                return


@rule("< <=", rank=15)
def by_markov(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """A moment under a prior is exponential already, so its own mean serves whatever the level looks like."""
    for moment in draw.random_atoms(event) if _setting(draw) else ():
        if _swapped(draw.place, draw.mean(moment)):
            yield from islice(markov_bounds(draw, event, draw.mean(moment)), 1)


@rule("< <=", rank=16)
def by_maurers_moment(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    """For the relative entropy of the two risks of a fixed hypothesis."""
    if wanted is not None and _setting(draw) and _fixed_hypothesis(draw, event) is not None:
        for part, _, _ in islice(kl_parts(event.args[1]), 1):
            yield from at_level(draw, event, exp(n * part), _MAURER, wanted)


@rule("= <=", rank=12)
def without_an_error(draw: Draw, event: Term, wanted: Term | None) -> Iterator[Step]:
    setting, w = _setting(draw), _fixed_hypothesis(draw, event)
    if setting and not setting.is_super and w is not None and event.args[1] is ZERO:
        perfect = eq(words.plain(empirical_risk(loss, setting.S(draw.outcome), w)), 0)
        value = (1 - words.plain(risk(setting.values["p"], loss, w))) ** n
        prove = partial(setting.cite, draw.place, "pac-bayes/no-error", loss=loss, w=w)
        if event.args[0] is perfect.args[0]:
            yield covered(draw, event, (perfect, Step(value, "<=", prove)))
