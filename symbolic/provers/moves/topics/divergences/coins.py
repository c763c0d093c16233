"""A divergence between two Bernoulli laws is a formula in their parameters."""

from collections.abc import Iterator

from symbolic.kernel.logic import assume, discharge, logic, unfold, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, make, negation, replace
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import log, maximum, reals, sqrt
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence, rewrite
from symbolic.provers.moves.topics.divergences.laws import mixture_mean
from symbolic.provers.moves.topics.divergences.offers import rewritten
from symbolic.provers.moves.topics.divergences.reading import divergence
from symbolic.provers.moves.topics.divergences.support import mass_value, supports
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import symmetric, transitive
from symbolic.provers.tactics import substituted

_p, _q, _hole = reals("p q #hole")
_SUMMANDS = {
    "KL": (_p * log(_p / _q), _p * log(_p) - _p * log(_q)),
    "TV": (_p * maximum(0, 1 - _q / _p), maximum(0, _p - _q)),
    "hellinger2": (_p * sqrt(_q / _p), sqrt(_p * _q)),
}
"""What each point adds in the definition, and its usual form."""


def _usual_summand(place: Place, kind: str, own: Term, other: Term) -> Theorem:
    """The two forms are equal at these masses. May raise `Stuck`."""
    values, general = {_p: own, _q: other}, eq(*_SUMMANDS[kind])
    needed = ZERO < _q if kind == "KL" else ZERO <= _q
    possible, goal = ZERO < own, replace(general, values)
    inside = cited(place.assuming(possible), scalar_rule(general, ZERO < _p, needed), p=own, q=other)
    none = logic(eq(own, 0), [place.require(ZERO <= own), assume(negation(possible))])
    at_zero = substituted(
        place.require(replace(general, {_p: ZERO, _q: other})),
        symmetric(none),
        fn(_hole, replace(general, {_p: _hole, _q: other})),
    )
    return logic(goal, [discharge(possible, inside), discharge(negation(possible), at_zero)])


def _spelled(place: Place, term: Term) -> Theorem:
    """The definition, with the value of each mean and mass."""
    found = unfold(term)
    while words := [
        t for t in atoms(found.conclusion.args[1]) if uses(t, "mass") or (t.op == "@" and uses(t.args[0], "coin_law"))
    ]:
        value = mass_value(place, *words[0].args) if words[0].op == "def" else mixture_mean(place, words[0])
        assert value is not None
        found = rewritten(found, value)
    return found


def _value(kind: str, p: Term, q: Term) -> Term:
    if kind == "KL":
        return expand(make("kl", p, q))
    if kind == "TV":
        return maximum(0, p - q) + maximum(0, q - p)
    return 2 - 2 * sqrt(p * q) - 2 * sqrt((1 - p) * (1 - q))


@rewrite("finite_KL finite_TV finite_chi2 finite_hellinger2", rank=15)
def between_coins(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    if not own or not all(uses(law, "coin_law") for law in own.laws):
        return None
    (p, q), spelled = (law.args[0] for law in own.laws), _spelled(place, term)
    if own.kind not in _SUMMANDS:
        return spelled
    halves = [_usual_summand(place, own.kind, *masses) for masses in ((p, q), (1 - p, 1 - q))]
    return rearranged(place, eq(term, _value(own.kind, p, q)), spelled, *halves)


@consequence("finite_dominated")
def supports_of_coins(place: Place, fact: Theorem) -> Iterator[Theorem]:
    if all(uses(law, "coin_law") for law in fact.conclusion.args):
        for x in (ONE, ZERO):
            own, other = (mass_value(place, law, x) for law in fact.conclusion.args)
            possible, general = ZERO < own.conclusion.args[1], next(iter(supports(place, fact)))
            found = use(general, [x], [transitive(assume(possible), symmetric(own))])
            yield discharge(possible, transitive(found, other))
