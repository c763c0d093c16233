"""A variance is the least mean square about a point. What is given of covariances is also known of moments."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.terms import ZERO, Term, fn, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.numerics.clouds import unknowns
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.matches import instance, matches
from symbolic.provers.moves.normal import normal_fact
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, Step, consequence, estimate, head, move, rewrite
from symbolic.provers.moves.topics.means import is_mean
from symbolic.provers.moves.topics.surely import mean_of
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import chained


def _is_centred(term: Term) -> bool:
    """Whether it is the mean of a product with a factor that is less a mean."""
    if not is_mean(term) or term.args[-1].op != "fn":
        return False
    body = term.args[-1].args[0]
    factors = body.args if body.op in ("*", "^") else ()
    return any(factor.op == "-" and is_mean(factor.args[1]) and not factor.args[1].loose for factor in factors)


@consequence("< <= =")
def as_moments(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """A fact with no quantifier needs none of this, since it is brought to normal form with each goal."""
    formula = fact.conclusion
    if is_comparison(formula) and formula not in place.facts and any(map(_is_centred, atoms(formula))):
        yield normal_fact(place, fact)


@rewrite("mean E", rank=70)
def given_mean(place: Place, term: Term) -> Theorem | None:
    """That of a member of a family, where a given has its value."""
    patterns = place.index.find("atom", term) if not term.free.isdisjoint(place.points) else []
    for pattern in patterns:
        part = pattern.part
        if pattern.role is None and part.op == "=" and part.args[0] is pattern.term and _is_plain(part.args[1]):
            for match in matches(place, pattern, term):
                if (found := instance(place, match, ROUTINE, part)) and found.conclusion.args[0] is term:
                    return found
    return None


def _is_plain(value: Term) -> bool:
    return all(atom.op == "var" for atom in atoms(value))


@estimate("mean E")
def about_another_centre(place: Place, term: Term, up: bool) -> Iterator[Step]:
    """The value that the quantity has at the means of the random numbers in it, or 0."""
    if not up or not _is_centred(term):
        return
    mean = mean_of(term)
    x = mean.inside(place).x
    gap, exponent = mean.body(term)(x).args
    if exponent is not num(2) or gap.args[1] is not mean.of(fn(x, quantity := gap.args[0])):
        return
    means = {u: mean.of(fn(x, u)) for u in _random_numbers(quantity, x)}
    for centre in (replace(quantity, means), ZERO):
        if x not in centre.free:
            new = mean.of(fn(x, (quantity if centre is ZERO else quantity - centre) ** 2))
            yield Step(new, "<=", partial(place.require, term <= new), 0.9)


def _random_numbers(term: Term, x: Term) -> Iterator[Term]:
    """Also those inside an unknown function of a number."""
    for part in unknowns([term]):
        is_function = part.op == "@" and x not in part.args[0].free and part.args[1].type == REAL
        if x in part.free and part.type == REAL:
            yield from _random_numbers(part.args[1], x) if is_function else [part]


@move("<=", rank=30, effort=DIRECT)
def by_the_second_moment(place: Place, goal: Term, effort: int) -> Theorem | None:
    """An information bounds the mean square, and so the variance."""
    small, large = goal.args
    if not _is_centred(small) or head(small) != "E" or all(head(part) != "I" for part in subterms([large])):
        return None
    for step in [*about_another_centre(place, small, True)][-1:]:
        rest = deepening(place, step.new <= large, effort)
        first = rest and step.prove()
        return chained(first, rest) if first and rest else None
    return None
