"""Means under a normal law, and the divergence of two. The law of the type `Real` is the standard normal."""

from collections.abc import Iterator
from itertools import islice, product

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import generalize, logic, unfold
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import TRUE, ZERO, Term, conjuncts, eq, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence, move, plainer, rewrite
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import at_argument
from symbolic.provers.moves.topics.existence import witnessed
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.rewriting import reflexive, symmetric, transitive, transported
from symbolic.provers.tactics import substituted

_TEST, _DOMINATED = WORDS["test_function"], law("integrable-dominated")


def _standardised(mean: Term) -> Theorem:
    opened = at_argument(unfold(mean.args[0]), mean.args[1])
    return algebra(eq(mean, opened.conclusion.args[1].args[1]), opened)


@plainer("< <= = integrable")
def by_the_standard_law(place: Place, formula: Term) -> Theorem | None:
    if formula.op != "integrable" and not is_comparison(formula):
        return None
    means = (part for part in subterms([formula]) if part.op == "@" and not part.loose)
    for mean in (part for part in means if uses(part.args[0], "normal_law")):
        hole = fresh("#hole", REAL, [formula])
        pattern = fn(hole, eq(formula, replace(formula, {mean: hole})))
        first = substituted(reflexive(formula), _standardised(mean), pattern)
        rest = by_the_standard_law(place, first.conclusion.args[1])
        return transitive(first, rest) if rest else first
    return None


def _known(place: Place, function: Term) -> Iterator[Theorem]:
    """That it is integrable, and its mean, for the variable and for the exponential of an affine function of it."""
    if function.type.parts[0] != REAL:
        return
    body = function(y := fresh("#y", REAL, [function]))
    parts = tidied(polynomial(body.args[0], lambda part: y in part.free)) if body.op == "exp" else {}
    if body is y:
        both = law("normal-centred").theorem
    elif (y,) in parts and parts.keys() <= {(), (y,)}:
        both = cite(place, "normal/moment", a=parts[y,], b=parts.get((), ZERO))
    else:
        return
    exists, value = (logic(part, [both]) for part in both.conclusion.args)
    yield algebra(make("integrable", function), exists)
    yield algebra(eq(make("mean", function), value.conclusion.args[1]), value)


@move("integrable", rank=15)
def has_a_normal_mean(place: Place, goal: Term, effort: int) -> Theorem | None:
    return next(_known(place, goal.args[0]), None)


@rewrite("mean", rank=10)
def normal_mean(place: Place, term: Term) -> Theorem | None:
    return next(islice(_known(place, term.args[0]), 1, None), None)


@move("has_mean")
def by_its_size(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Each truncation has a mean that is at most that of the size."""
    own, function = goal.args
    if not uses(own, "normal_law"):
        return None
    meaning, y = unfold(goal), fresh("#y", REAL, [goal])
    is_measurable, is_bounded = meaning.conclusion.args[1].args
    size = _standardised(own(fn(y, absolute(function(y))))).conclusion.args[1]
    bounded = cite(place, "sup/bounded", f=is_bounded.args[0], C=is_bounded.args[1], c=size)
    return transported(logic(meaning.conclusion.args[1], [place.require(is_measurable), bounded]), meaning)


@consequence("test_function")
def of_a_test_function(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """It is measurable, and its size is at most the supremum of that."""
    spelled = transported(fact, symmetric(unfold(fact.conclusion)))
    is_measurable, is_bounded = (logic(part, [spelled]) for part in spelled.conclusion.args)
    size, everywhere = is_bounded.conclusion.args
    x, inner = place.point(size.type.parts[0])
    yield is_measurable
    yield generalize(x, cite(inner, "sup/above", is_bounded, f=size, C=everywhere, x=x))


def bounded_function(place: Place, goal: Term, x: Term, size: Theorem) -> Theorem:
    """That a function is integrable, from `abs(its value at x) <= c`. May raise `Stuck`."""
    bound = fn(x, size.conclusion.args[1])
    return cited(place, _DOMINATED, generalize(x, size), p=goal.args[0], q=bound)


@move("integrable", rank=15)
def value_of_a_test(place: Place, goal: Term, effort: int) -> Theorem | None:
    x, inner = place.point(goal.args[0].type.parts[0])
    body = goal.args[0](x)
    if body.op != "@" or body.args[0].op != "var" or _TEST(body.args[0]) not in place.facts:
        return None
    y = fresh("#y", body.args[1].type, [goal])
    largest = make("sup", fn(y, absolute(body.args[0](y))), fn(y, TRUE))
    return bounded_function(place, goal, x, inner.require(absolute(body) <= largest))


@move("test_function")
def is_a_test_function(place: Place, goal: Term, effort: int) -> Theorem:
    meaning = unfold(goal)
    return transported(place.require(meaning.conclusion.args[1], effort), meaning)


@move("some", rank=15)
def some_test_function(place: Place, goal: Term, effort: int) -> Theorem | None:
    f = fresh("#f", goal.args[0].type.parts[0], [goal])
    if not uses(goal.args[0](f), "test_function"):
        return None
    zero = fn(fresh("#y", f.type.parts[0], []), 0)
    return witnessed(goal.args[0], zero, place.require(goal.args[0](zero)))


def _divergence(place: Place, first: Term, second: Term) -> list[Theorem]:
    """That the supremum is finite, that the divergence is, and its value. Nothing for other laws."""
    if not all(uses(each, "normal_law") for each in (first, second)) or first.args[1] is not second.args[1]:
        return []
    found = cite(place, "normal/kl", a=first.args[0], b=second.args[0], v=first.args[1])
    return [logic(part, [found]) for part in conjuncts(found.conclusion)]


@rewrite("any_KL")
def between_normal_laws(place: Place, term: Term) -> Theorem | None:
    return next(reversed(_divergence(place, *term.args)), None)


@move("any_has_KL bounded_above", rank=15)
def is_finite(place: Place, goal: Term, effort: int) -> Theorem | None:
    laws = [part for part in subterms([goal]) if uses(part, "normal_law") and not part.loose]
    found = (fact for pair in product(laws, repeat=2) for fact in _divergence(place, *pair))
    return next((fact for fact in found if fact.conclusion is goal), None)
