"""Bounds on `log E exp(scale*quantity)` that take the quantity as a whole: from the givens, or from its range."""

from collections.abc import Callable, Iterator
from functools import partial
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, eq, rebuild
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import absolute, exp, log
from symbolic.numerics.polynomials import times
from symbolic.provers.moves.closing import about, facts_on
from symbolic.provers.moves.normal import normal
from symbolic.provers.moves.order import slopes
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.topics.chances import Draw, converted, deduced, law_of, means_in, tidy
from symbolic.provers.moves.topics.extents import extent, scaled
from symbolic.provers.moves.topics.solving import cancelled, is_zero, logarithm, root
from symbolic.provers.moves.topics.told import Told, told
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms, is_atom


class Moment(NamedTuple):
    """`E exp(exponent) <= exp(value)`. Most are thrown away, so each is proved only when it serves."""

    exponent: Term
    value: Term
    prove: Callable[[Draw], Theorem]
    """Where the needs can be shown. The draw has the same variables as the one for which this was found."""
    needs: tuple[Term, ...] = ()

    def claim(self, draw: Draw) -> Term:
        return draw.mean(exp(self.exponent)) <= exp(self.value)

    def restated(self, exponent: Term) -> "Moment":
        """For an exponent that differs from this one by a constant, and by algebra."""

        def prove(draw: Draw) -> Theorem:
            found = self.prove(draw)
            if shift is not ZERO:
                found = draw.cite("mgf/shift", found, X=self.exponent, c=shift, v=self.value)
            return converted(draw.place, new.claim(draw), found)

        shift = cancelled(exponent - self.exponent)
        new = Moment(exponent, self.value if shift is ZERO else tidy(shift + self.value), prove, self.needs)
        return self if exponent is self.exponent else new

    def rewritten(self, equation: Theorem | None) -> "Moment":
        """The equation is about the value."""
        if equation is None:
            return self
        same = rewriting.congruent(exp(self.value), {0: equation})
        return self._replace(
            value=equation.conclusion.args[1], prove=lambda draw: rewriting.transitive(self.prove(draw), same)
        )

    def weakened(self, value: Term) -> "Moment":
        def prove(draw: Draw) -> Theorem:
            slope = next(slopes(draw.place, exp(self.value), 0))
            return rewriting.chained(self.prove(draw), slope.carry(draw.place.require(self.value <= value)))

        return self if value is self.value else self._replace(value=value, prove=prove)


def known_value(draw: Draw, term: Term) -> Theorem | None:
    """`term = other`, with each mean replaced by its value if the facts or the laws give one."""
    if not is_atom(term):
        equations = {k: found for k, arg in enumerate(term.args) if (found := known_value(draw, arg))}
        return rewriting.congruent(term, equations) if equations else None
    if law_of(term) != draw.law:
        return None
    return draw.place.guarded(("value", term), None, lambda: _value_of(draw, term))


def _value_of(draw: Draw, term: Term) -> Theorem | None:
    def facts() -> Iterator[Theorem | None]:
        yield from (fact for f, fact in draw.place.facts.items() if f.op == "=" and term in f.args)
        yield from about(draw.place, term)
        if plain := normal(draw.place, term):
            more = known_value(draw, plain.conclusion.args[1])
            yield rewriting.transitive(plain, more) if more else plain

    for fact in filter(None, facts()):
        if fact.conclusion.op == "=" and term in fact.conclusion.args:
            fact = fact if fact.conclusion.args[0] is term else rewriting.symmetric(fact)
            if not means_in(draw.law, value := tidy(fact.conclusion.args[1])):
                return algebra(eq(term, value), fact)
    return None


def evaluated(draw: Draw, term: Term) -> Term:
    return found.conclusion.args[1] if (found := known_value(draw, term)) else term


def _with_values(draw: Draw, moment: Moment) -> Moment:
    return moment.rewritten(known_value(draw, moment.value))


def uniform(place: Place, moment: Moment, *variables: Term) -> list[Moment]:
    """With each part that holds one of the variables at a bound that does not, if there are such; and as it is."""
    if moment.value.free & {*variables} and not (plain := cancelled(moment.value)).free & {*variables}:
        return [moment.weakened(plain)]
    bounds: dict[Term, Term] = {}
    for atom in (atom for atom in atoms(moment.value) if atom.free & {*variables}):
        formulas = (fact.conclusion for fact in facts_on(place, [atom]) if fact.conclusion.op in ("<", "<="))
        sides = ((f.args[0], f.args[1]) for f in formulas if not f.args[1].free & {*variables})
        tops = [top for small, top in sides if small in (atom, absolute(atom))]
        bounds |= {atom: max(tops, key=lambda top: len(top.free))} if tops else {}
    value = _with_atoms(moment.value, bounds)
    return [moment.weakened(value), moment] if bounds and place.plausible(moment.value <= value) else [moment]


def _with_atoms(term: Term, new: dict[Term, Term]) -> Term:
    return new.get(term, term) if is_atom(term) else rebuild(term, [_with_atoms(arg, new) for arg in term.args])


def told_multiples(draw: Draw, quantity: Term) -> Iterator[tuple[Told, Term]]:
    """The facts about the exponential of a constant plus a multiple of the quantity, each with that factor."""
    for fact in told(draw, quantity):
        if (body := fact.subject.args[-1](draw.outcome)).op == "exp":
            _, scale, own = draw.affine(body.args[0])
            if not draw.varies(ratio := ONE if own is quantity else cancelled(own / quantity)):
                yield fact, times([ratio, scale])


def told_exponents(draw: Draw, exponent: Term) -> Iterator[tuple[Told, Term]]:
    """The facts about the exponential of what differs from this exponent by a constant, each with its own."""
    _, scale, quantity = draw.affine(exponent)
    for fact, factor in told_multiples(draw, quantity) if scale is not ZERO else ():
        if fact.parameter is not None and (value := root(factor - scale, fact.parameter)) is not None:
            fact = fact.at(value)
        elif fact.parameter is not None or not is_zero(factor - scale):
            continue
        yield fact, fact.subject.args[-1](draw.outcome).args[0]


def _from_told(fact: Told, value: Term, draw: Draw) -> Theorem:
    return deduced(draw.place, fact.subject <= exp(value), fact.prove(draw.place))


def given_moments(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    for fact, exponent in told_exponents(draw, scale * quantity):
        formula, mean = fact.formula, fact.subject
        for small, large in (formula.args[::way] for way in (1, -1)[: is_comparison(formula) + (formula.op == "=")]):
            if small in (mean, log(mean)):
                value = logarithm(large) if small is mean else large
                moment = Moment(exponent, value, partial(_from_told, fact, value), fact.premises)
                yield _with_values(draw, moment.restated(scale * quantity))


def _cited(name: str, exponent: Term, value: Term, *needs: Term, **values: Term) -> Moment:
    def prove(draw: Draw) -> Theorem:
        return deduced(draw.place, moment.claim(draw), draw.cite(name, **values))

    moment = Moment(exponent, value, prove, needs)
    return moment


def _hoeffding(draw: Draw, t: Term, X: Term) -> Iterator[Moment]:
    a, b = extent(draw, X)
    if a is not None and b is not None:
        yield _cited("mgf/hoeffding", t * X, t * draw.mean(X) + t**2 * (b - a) ** 2 / 8, X=X, t=t, a=a, b=b)


def _tops(draw: Draw, t: Term, X: Term) -> list[Term]:
    """Upper bounds on t*X. Papers bound a centred quantity by the width of its range, which holds no mean."""
    low, high = scaled(draw, t, extent(draw, X))
    if high is None:
        return []
    return [tidy(high - low), high] if low is not None and means_in(draw.law, high) else [high]


def _bernstein(draw: Draw, t: Term, X: Term) -> Iterator[Moment]:
    for b in _tops(draw, t, X):
        value = t * draw.mean(X) + t**2 * draw.mean(X**2) / (2 * (1 - b / 3))
        yield _cited("mgf/bernstein", t * X, value, b < 3, X=X, t=t, b=b)


def _bennett(draw: Draw, t: Term, X: Term) -> Iterator[Moment]:
    t, X = (-t, -X) if draw.place.prove(t <= 0) else (t, X)
    for b in (top for top in _tops(draw, ONE, X) if top is not ZERO):
        value = t * draw.mean(X) + draw.mean(X**2) * (exp(t * b) - 1 - t * b) / b**2
        yield _cited("mgf/bennett", t * X, value, ZERO <= t, ZERO < b, X=X, t=t, b=b)


def _relative(draw: Draw, t: Term, X: Term) -> Iterator[Moment]:
    """In [0, 1], the second moment in Bernstein's bound is at most the mean."""
    second, first = draw.mean(X**2), draw.mean(X)

    def prove(moment: Moment, there: Draw) -> Theorem:
        return moment.prove(Draw.at(there.place.knowing(there.place.require(second <= first)), there.law))

    for moment in _bernstein(draw, t, X) if tuple(extent(draw, X)) == (ZERO, ONE) else ():
        weaker = moment.weakened(_with_atoms(moment.value, {second: first}))
        yield weaker._replace(prove=partial(prove, weaker))


def _coin(draw: Draw, t: Term, X: Term) -> Iterator[Moment]:
    if tuple(extent(draw, X)) == (ZERO, ONE):
        yield _cited("mgf/poisson", t * X, draw.mean(X) * (exp(t) - 1), X=X, t=t)
        yield _cited("mgf/bernoulli", t * X, log(1 - draw.mean(X) + draw.mean(X) * exp(t)), X=X, t=t)


def range_moments(draw: Draw, scale: Term, quantity: Term) -> Iterator[Moment]:
    """The lemmas of Hoeffding, Bernstein and Bennett, for the quantity and for it centred."""
    centred = quantity - draw.mean(quantity)
    raw = ((rule, quantity) for rule in (_coin, _bernstein, _bennett))
    usual = ((_hoeffding, quantity), (_relative, quantity), (_bernstein, centred), (_bennett, centred))
    for rule, X in (*usual, *raw):
        yield from (_with_values(draw, moment.restated(scale * quantity)) for moment in rule(draw, scale, X))
