"""Means under independence: products split, and one thing may be frozen while the mean is taken over another."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, generalize
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import Term, eq, fn, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import normal, within
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move, rewrite
from symbolic.provers.moves.topics.conditional_means import Mean, dropping, in_atoms, opened_mean, pulled_out
from symbolic.provers.moves.topics.determination import (
    Agreement,
    components,
    is_determined,
    members_of,
    moved,
    together,
)
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import Condition, condition_of
from symbolic.provers.moves.topics.independence import Rules, has_independence, independence, things_in
from symbolic.provers.moves.topics.sources import indices_in
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import transitive, transported

MAX_PARTS = 5


def halves(parts: Sequence[Term]) -> Iterator[tuple[tuple[Term, ...], tuple[Term, ...]]]:
    """Each way to divide the parts in two. Equal ones stay together."""
    different = [*dict.fromkeys(parts)]
    for size in range(1, len(different) // 2 + 1 if len(different) <= MAX_PARTS else 2):
        for chosen in combinations(different, size):
            if 2 * size < len(different) or different[0] in chosen:
                yield tuple(x for x in parts if x in chosen), tuple(x for x in parts if x not in chosen)


@rewrite("E", rank=62)
def product_split(place: Place, term: Term) -> Theorem | None:
    if not has_independence(place):
        return None
    mean = opened_mean(place, term)
    for first, second in halves(mean.factors):
        f, g = mean.product(first), mean.product(second)
        if apart := independence(place, mean.condition, f, g):
            return mean.starting(cited(place, "independence/product", apart(), mu=term.args[0], f=f, g=g))
    return None


@rewrite("E", rank=62)
def mean_of_product(place: Place, term: Term) -> Theorem | None:
    """Over a range, if each factor is independent of those before it."""
    body = term.args[1].args[0] if term.args[1].op == "fn" else term
    if body.op != "product" or body.args[1].loose or body.args[2].loose or not has_independence(place):
        return None
    o = place.point(term.args[0].type.parts[0])[0]
    family, a, b = term.args[1](o).args
    return cited(place, "independence/mean-of-product", mu=term.args[0], X=fn(o, family), a=a, b=b)


def conditions_of_facts(mean: Mean) -> list[Term]:
    """What things are said to be conditionally independent given."""
    o, inner = Weighted(mean.condition.mu).inside(mean.place)
    facts = Rules(inner, mean.condition.mu, o).facts(indices_in(mean.term))
    return [known for known in dict.fromkeys(known for _, known in facts) if components(known)]


@rewrite("E", rank=64)
def through_a_condition(place: Place, term: Term) -> Theorem | None:
    """A factor that meets the others and the mean's condition only through something is conditioned on that."""
    if not has_independence(place):
        return None
    mean = opened_mean(place, term)
    v, (mu, coarse, _) = mean.inside.x, mean.condition
    for known in conditions_of_facts(mean):
        for factor in dict.fromkeys(mean.divided(known)[1]):
            own, kept = (tuple(x for x in mean.factors if (x is factor) == side) for side in (True, False))
            finer = together([known, coarse, mean.thing(*kept)], v.type)
            if is_determined(place, known, finer) or is_determined(place, coarse, known) or _is_given(factor, known):
                continue
            f, inner = mean.product(own), mean.inside.place
            if apart := independence(inner, Condition(mu, known, v), f, finer):
                less = cited(inner, "independence/given-condition", apart(), mu=mu, K=finer, G=known, f=f, o=v)
                return mean.through(finer, kept, f, less)
    return None


def _is_given(term: Term, known: Term) -> bool:
    return any(uses(part, "given") and part.args[1] is known for part in subterms([term]))


def freezings(place: Place, term: Term, outer: Sequence[Term] = ()) -> Iterator[tuple[Term, Callable[[], Theorem]]]:
    """The mean as an iterated one, in each way that divides its sources into independent halves.

    If some sources are named, they are the half that is outside. Otherwise members of families tend to be inside.
    """
    mean = opened_mean(place, term)
    v, weight = mean.inside.x, term.args[0]
    w, inner = mean.inside.place.point(v.type)
    u = inner.point(v.type)[0]
    things = sorted(things_in(place, mean.condition.mu, term.args[1]), key=lambda x: members_of(x) is not None)
    for first, second in [(outer, [x for x in things if x not in outer])] if outer else halves(things):
        X, Y = together(first, v.type), together(second, v.type)
        if second and (apart := independence(place, mean.condition, X, Y)):
            body = moved(place, Y, moved(place, X, term.args[1](v), v, w), v, u)
            if v not in body.free:
                new = Weighted(weight).of(fn(w, Weighted(weight).of(fn(u, body))))
                yield new, partial(_frozen, place, term, (X, Y), fn(w, fn(u, body)), apart)


def _frozen(place: Place, term: Term, things: tuple[Term, Term], F: Term, apart: Callable[[], Theorem]) -> Theorem:
    (X, Y), outcomes = things, F.type.parts[0]
    o, inner = place.point(outcomes)
    w, inner = inner.point(outcomes)
    v, inner = inner.point(outcomes)
    same = eq(make("pair", X(o), Y(o)), make("pair", X(w), Y(v)))
    each = Agreement(together(things, outcomes), o, assume(same)).equal(inner, term.args[1](o), F(w, v))
    everywhere = generalize(o, generalize(w, generalize(v, discharge(same, each))))
    return cited(place, "independence/freezing", apart(), everywhere, mu=term.args[0], X=X, Y=Y, f=term.args[1], F=F)


def all_frozen(place: Place, term: Term) -> Theorem | None:
    """`term = other`, where no mean is over two independent things."""
    if not term.args or term.type.parts:
        return None
    first = place.attempt(lambda: within(place, term, all_frozen))
    current = first.conclusion.args[1] if first else term
    step = _frozen_at_root(place, current) if uses(current, "E") else None
    for later in (step, step and all_frozen(place, step.conclusion.args[1])):
        first = transitive(first, later) if first and later else first or later
    return first


def _frozen_at_root(place: Place, term: Term) -> Theorem | None:
    o = condition_of(term.args[0]).o
    if o is not None and (pulled := pulled_out(place, term)):
        return pulled
    if o is not None and (prove := dropping(place, term, together([], o.type))):
        return prove()
    return next((prove() for _, prove in freezings(place, term)), None)


def _shared_outside(place: Place, goal: Term) -> Theorem | None:
    """`goal = other`, where the sources that all its means share are outermost."""
    means = [atom for atom in atoms(goal) if uses(atom, "E")]
    things = [things_in(place, condition_of(atom.args[0]).mu, atom.args[1]) for atom in means]
    found = {}
    for atom, own in zip(means, things, strict=True):
        others = [together(each, atom.args[0].type.parts[0]) for each in things if each is not own]
        shared = [x for x in own if others and all(is_determined(place, other, x) for other in others)]
        if way := next(freezings(place, atom, shared), None) if shared else None:
            found[atom] = way[1]()
    return in_atoms(goal, found)


def _with_one_order(goal: Term) -> Iterator[Theorem]:
    """`goal = other`, where iterated means that differ only in their order are written alike."""
    sums, found = Sums(), atoms(goal)
    for choices in (found, found[::-1]):
        chosen = {sums.key(atom): atom for atom in choices}
        yield algebra(eq(goal, replace(goal, {atom: chosen[sums.key(atom)] for atom in found})))


def _iterated(place: Place, goal: Term) -> Iterator[Theorem]:
    if goal.op != "=" and (outside := place.attempt(lambda: _shared_outside(place, goal))):
        yield outside
    if frozen := all_frozen(place, goal):
        plain = transitive(frozen, more) if (more := normal(place, frozen.conclusion.args[1])) else frozen
        yield from (transitive(plain, last) for last in _with_one_order(plain.conclusion.args[1]))


@move("< <= =", rank=52, effort=DIRECT)
def as_iterated_means(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal) or not has_independence(place):
        return None
    for equation in place.remembered(("iterated", goal), lambda: [*_iterated(place, goal)]):
        if found := deepening(place, equation.conclusion.args[1], effort):
            return transported(found, equation)
    return None
