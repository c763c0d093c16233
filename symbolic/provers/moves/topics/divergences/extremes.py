"""The two variational formulas: the best law for a function, and the best function for a law."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.logic import generalize, logic
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, Term, conjuncts, fn, fresh
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp, log
from symbolic.provers.moves.closing import rearranged
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, Step, estimate
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import table_of
from symbolic.provers.moves.topics.divergences.reading import Divergence, divergence, near
from symbolic.provers.moves.topics.divergences.tilts import Gathered, gathered
from symbolic.provers.moves.topics.suprema import value_below
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained, congruent


def _at_the_gibbs_law(place: Place, term: Term, prior: Term, found: Gathered, value: Term) -> Theorem | None:
    lemma = cite(place, "laws/gibbs", Q=prior, f=found.function)
    is_law, finite, attained = (logic(part, [lemma]) for part in conjuncts(lemma.conclusion))
    below = value_below(place.knowing(is_law, finite), term, is_law.conclusion.args[0])
    scaled = congruent(found.scale * attained.conclusion.args[0], {1: attained})
    return rearranged(place, value <= term, below, scaled)


def _over_laws(place: Place, term: Term, table: Term) -> Iterator[Step]:
    """Of a mean less a multiple of the divergence from a prior."""
    body = term.args[0](table)
    for own in filter(None, map(divergence, atoms(body))):
        first, prior = map(table_of, own.laws)
        found = gathered(-body, own) if own.kind == "KL" and first is table else None
        if found and prior is not None:
            y = fresh("#y", table.type.parts[0], [body])
            value = found.scale * (log(own.laws[1](fn(y, exp(found.function(y))))) - found.room)
            if table not in value.free:
                yield Step(value, "<=", partial(_at_the_gibbs_law, place, term, prior, found, value), 0.5)


def _by_all_tests(place: Place, term: Term, own: Divergence) -> Theorem | None:
    """`KL <= term`, if at each function f, or at f + 1, the body is at least the mean of f less its moment plus 1."""
    (f, inner), (first, second) = place.point(term.args[0].type.parts[0]), own.laws
    y = fresh("#y", f.type.parts[0], [term, f])
    least = first(f) - second(fn(y, exp(f(y)))) + 1
    for test in (f, fn(y, f(y) + 1)):
        if found := inner.prove(least <= term.args[0](test), DIRECT):
            tests = generalize(f, chained(found, value_below(inner, term, test)))
            return cite(place, "laws/kl-variational", tests, P=table_of(first), Q=table_of(second), c=term)
    return None


@estimate("sup")
def at_its_best(place: Place, term: Term, up: bool) -> Iterator[Step]:
    type_ = term.args[0].type.parts[0]
    if up or type_.name != "->" or type_.parts[1] != REAL or not type_.parts[0].finite:
        return
    x = place.point(type_)[0]
    yield from _over_laws(place, term, x)
    for own in near(place) if term.args[1](x) is TRUE else ():
        tables = [*map(table_of, own.laws)]
        if uses(own.term, "finite_KL") and all(table is not None and table.type == type_ for table in tables):
            yield Step(own.term, "<=", partial(_by_all_tests, place, term, own), 0.5)
