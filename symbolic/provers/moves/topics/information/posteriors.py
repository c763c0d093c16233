"""The mean divergence of a conditional law from a coarser one is an information, and a rest that may be 0."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import discharge, generalize
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.provers.moves import words
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import normal, within
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import SHORT, Step, estimate, head, rewrite
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.information.quantities import I, conditioned_on
from symbolic.provers.moves.topics.means import certain_event
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms


def _golden(place: Place, term: Term, finer: Term) -> Theorem:
    """The second law does not move with the outcome."""
    weight, (mu, known, o) = term.args[0], condition_of(term.args[0])
    inside = v, inner = Weighted(weight).inside(place)
    body = term.args[1](v)
    _, X, q = body.args
    own = cited(inner, "probability-positive", mu=weight, X=X, o=v)
    positive = inner.attempt(lambda: algebra(ZERO < q(X(v)), own, unfolding=["Pr"])) or inner.require(ZERO < q(X(v)))
    everywhere = generalize(v, discharge(ZERO < weight(v), positive))
    found = cited(place, "laws/golden-formula", everywhere, mu=weight, q=q, X=X, G=finer)
    if o is None:
        return found
    twice = cited(inner, "conditioning/twice", mu=mu, o=o, G=known, v=v, K=finer)
    same = Weighted(weight).compared(place, inside, rewriting.congruent(body, {0: rewriting.symmetric(twice)}))
    return rewriting.transitive(same, found)


def _given_the_coarser(place: Place, term: Term, coarser: Term) -> Theorem | None:
    tower = rewriting.symmetric(cited(place, "tower", mu=term.args[0], G=coarser, f=term.args[1]))
    found = within(place, tower.conclusion.args[1], normal)
    is_done = found and any(head(part) == "I" for part in subterms([found.conclusion.args[1]]))
    return rewriting.transitive(tower, found) if found and is_done else None


@rewrite("E", rank=30)
def mean_divergence(place: Place, term: Term) -> Theorem | None:
    """A prior that is only a table is left as it is."""
    weight, function = term.args
    if function.op != "fn" or head(function.args[0]) != "KL":
        return None
    mu, v = condition_of(weight).mu, Weighted(weight).inside(place).x
    posterior, X, q = function(v).args
    if (finer := conditioned_on(posterior, mu, v)) is None or v in X.free or mu not in subterms([q]):
        return None
    if v not in q.free:
        return _golden(place, term, finer)
    conditions = (conditioned_on(part, weight, v) for part in subterms([q]) if not part.loose)
    coarser = next((known for known in conditions if known is not None), None)
    return None if coarser is None else _given_the_coarser(place, term, coarser)


@estimate("I")
def below_a_told_divergence(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """One of a conditional law, about which a fact says something almost surely."""
    average = Weighted(term.args[0])
    events = (event for event in map(certain_event, place.facts) if up and event is not None)
    for event in (event for event in events if event.type.parts[0] == term.args[0].type.parts[0]):
        o = average.inside(place).x
        for atom in atoms(event(o)) if is_comparison(event(o)) else ():
            if head(atom) == "KL" and conditioned_on(atom.args[0], term.args[0], o) is not None:
                mean = average.of(fn(o, atom))
                yield Step(mean, "<=", partial(deepening, place, term <= mean, SHORT))


def same_ratio(place: Place, mu: Term, o: Term, equation: Term, *things: Term) -> Theorem:
    """Two spellings of a density at a possible outcome, where these things' values have positive probabilities."""
    signs = [cited(place, "probability-positive", mu=mu, X=thing, o=o) for thing in things]
    return algebra(equation, None, signs, unfolding=["finite_density", "mass", "given", "Pr"])


@rewrite("E", rank=31)
def mean_log_density(place: Place, term: Term) -> Theorem | None:
    """That of a conditional law against the plain one is the information."""
    mu, function = term.args
    if function.op != "fn" or function.args[0].op != "log" or function.args[0].args[0].op != "/":
        return None
    o, inner = inside = Weighted(mu).inside(place)
    top = (ratio := function(o).args[0]).args[0]
    if head(top) != "Pr" or (Y := conditioned_on(top.args[0], mu, o)) is None or o in (X := top.args[1]).free:
        return None
    spelled = words.plain(I(mu, X, Y), ["I", "KL"])
    same = same_ratio(inner, mu, o, eq(ratio, spelled.args[1](o).args[0]), X, Y)
    means = Weighted(mu).compared(place, inside, rewriting.congruent(function(o), {0: same}))
    return rewriting.transitive(means, algebra(eq(spelled, I(mu, X, Y)), unfolding=["I", "KL"]))
