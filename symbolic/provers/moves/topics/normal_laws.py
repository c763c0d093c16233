"""Means under a normal law. Each is a mean over the type `Real`, whose law is the standard normal."""

from collections.abc import Iterator
from itertools import islice

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import law, logic, unfold
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, fresh, make, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import absolute
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import move, plainer, rewrite
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import at_argument
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import reflexive, transported
from symbolic.provers.tactics import substituted


def _standardised(mean: Term) -> Theorem:
    opened = at_argument(unfold(mean.args[0]), mean.args[1])
    return algebra(eq(mean, opened.conclusion.args[1].args[1]), opened)


@plainer("< <= =")
def by_the_standard_law(place: Place, formula: Term) -> Theorem | None:
    for atom in atoms(formula) if is_comparison(formula) else ():
        if atom.op == "@" and uses(atom.args[0], "normal_law"):
            hole = fresh("#hole", REAL, [formula])
            pattern = fn(hole, eq(formula, replace(formula, {atom: hole})))
            return substituted(reflexive(formula), _standardised(atom), pattern)
    return None


def _known(place: Place, function: Term) -> Iterator[Theorem]:
    """That it is integrable, and its mean, for the variable and for the exponential of an affine function of it."""
    if function.type.parts[0] != REAL:
        return
    body = function(y := fresh("#y", REAL, [function]))
    parts = tidied(polynomial(body.args[0], lambda part: y in part.free)) if body.op == "exp" else {}
    if body is y:
        both = law("normal-centred")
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
