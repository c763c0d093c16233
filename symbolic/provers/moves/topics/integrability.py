"""Goals that a function is integrable, and the linear relations among means whose monomials are not."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from itertools import islice, product
from typing import NamedTuple

from symbolic.kernel.logic import use
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, is_whole, make, negation, num, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.language.functions import absolute, exp
from symbolic.numerics.polynomials import plus, times
from symbolic.provers.moves.binders import Average, Inside, binder_of
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.closing import algebra_at
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.normal import Polynomial, polynomial, product_of, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, move, rewrite
from symbolic.provers.moves.topics.majorants import Majorant, a, b, c, majorant, majorants
from symbolic.provers.moves.topics.means import Mean
from symbolic.provers.moves.topics.survey import factors_of
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.lemmas import law
from symbolic.provers.tactics import substituted
from symbolic.system.budget import Stuck

_CONSTANT, _LINEAR, _ABSOLUTE = (law(f"integrable-{name}") for name in ("constant", "linear", "absolute"))
MAX_INSTANCES = 9
MAX_DEGREE = 8
Parts = list[tuple[Term, Term]]
"""Multiples of terms."""


class Known(NamedTuple):
    """An integrable term."""

    body: Term
    prove: Callable[[], Theorem]


class Space:
    """The integrable functions at one place, as terms in one variable."""

    def __init__(self, place: Place, mean: Mean) -> None:
        self.place, self.mean, self.x = place, mean, place.point(mean.type)[0]
        self._monomials: dict[tuple[Term, ...], Theorem | None] = {}

    @staticmethod
    def of(place: Place, function: Term) -> "Space":
        mean = Mean(function.type.parts[0])
        return place.remembered(("integrable", mean), lambda: Space(place, mean))

    @property
    def inside(self) -> Inside:
        return self.mean.inside(self.place)

    def goal(self, body: Term) -> Term:
        return make("integrable", fn(self.x, body))

    def integrable(self, body: Term) -> Theorem | None:
        return self.place.prove(self.goal(body))

    def varies(self, term: Term) -> bool:
        return self.x in term.free

    def expanded(self, body: Term) -> Polynomial:
        return self.place.remembered(("expanded", self.x, body), lambda: tidied(polynomial(body, self.varies)))

    def restated(self, body: Term, fact: Theorem) -> Theorem:
        """From the same of another form of the body. May raise `Stuck`."""
        goal = self.goal(body)
        found = algebra_at(self.place).step(goal, fact)
        if not (found := found or algebra_at(self.place, goal, fact.conclusion).step(goal, fact)):
            raise Stuck("the two are not forms of one function")
        return found

    def combination(self, body: Term, parts: Parts) -> Theorem | None:
        """The body is, by algebra, this combination. None unless each of its terms is integrable."""
        if not all(self.integrable(term) for _, term in parts):
            return None
        found = concluded(self.place, _CONSTANT, self.goal(ZERO), ROUTINE)
        for scale, term in parts:
            found = cited(self.place, _LINEAR, found, p=found.conclusion.args[0], q=fn(self.x, term), x=1, y=scale)
        return self.restated(body, found)

    def dominated(self, factor: Term, bound: Majorant, rest: Term = ONE) -> Theorem | None:
        """The product of the factor and the rest is integrable, if those of the rest with the bound's parts are."""
        if not all(self.integrable(part * rest) for part in bound.parts):
            return None
        certain = self.mean.surely(self.place, self.inside, bound.proof(self.inside))
        values = dict(zip("XYUV", (fn(self.x, term) for term in (factor, rest, *bound.parts)), strict=True))
        return cited(self.place, "integrable/dominated-factor", certain, **values)

    def known(self, body: Term) -> list[Known]:
        """The facts, those about families at the indices in the body, and the lower powers of each."""
        parts = (t.args[1] for t in subterms([body]) if t.op == "@" and t.args[1].type in (REAL, *_finite(t)))
        indices = tuple(dict.fromkeys(k for k in parts if not k.loose and not self.varies(k)))

        def collect() -> list[Known]:
            facts = [each for fact in self.place.facts.values() for each in self._instances(fact, indices)]
            facts += [power for known in facts for power in self._in_the_exponent(known)]
            return [*facts, *(lower for known in facts for lower in self._lower(known))]

        return self.place.remembered(("known integrable", self.x, indices), collect)

    def _instances(self, fact: Theorem, indices: Sequence[Term]) -> Iterator[Known]:
        formula, types = fact.conclusion, list[Type]()
        while formula.op in ("forall", "=>", "fn"):
            types += formula.type.parts[:1]
            formula = formula.args[-1]
        if formula.op != "integrable" or formula.args[0].type.parts[0] != self.x.type:
            return
        for values in islice(product(*([k for k in indices if k.type == type_] for type_ in types)), MAX_INSTANCES):
            if found := self._at(fact, values):
                yield Known(found.conclusion.args[0](self.x), partial(_itself, found))

    def _at(self, fact: Theorem, values: Sequence[Term]) -> Theorem | None:
        """None unless each guard is routine."""
        if fact.conclusion.op == "forall":
            return self._at(use(fact, values[:1]), values[1:])
        if fact.conclusion.op == "=>":
            guard = self.place.prove(fact.conclusion.args[0])
            return guard and self._at(use(fact, facts=[guard]), values)
        return fact

    def _in_the_exponent(self, known: Known) -> Iterator[Known]:
        """A nonnegative quantity with an exponential moment."""
        factors = factors_of(known.body.args[0]) if known.body.op == "exp" else []
        own, scale = (times(f for f in factors if self.varies(f) == varies) for varies in (True, False))
        if factors and self.place.prove(ZERO < scale) and self.inside.place.prove(ZERO <= own):
            values = {a: own, b: known.body.args[0], c: scale}
            bound = majorant(a, (exp(b) / c, ZERO), values, ZERO <= a, ZERO < c, c * a <= b)
            yield Known(own, partial(self._from, known, own, bound))

    def _lower(self, known: Known) -> Iterator[Known]:
        base, exponent = known.body.args if known.body.op == "^" else (known.body, ONE)
        root, shape = (base.args[0], absolute(a)) if base.op == "abs" else (base, a)
        for k in range(1, MAX_DEGREE + 1) if self.varies(root) and root is not known.body else ():
            lower, values = a**k if k > 1 else a, {a: root, b: exponent}
            if exponent.op == "num" and is_whole(exponent) and k <= exponent.data:
                bound = majorant(lower, (ONE, shape if exponent is ONE else shape**exponent), values)
            elif exponent.op != "num" and shape is not a and self.place.prove(num(k) <= exponent):
                bound = majorant(lower, (ONE, shape**b), values, num(k) <= b)
            else:
                return
            yield Known(term := root**k if k > 1 else root, partial(self._from, known, term, bound))

    def _from(self, known: Known, term: Term, bound: Majorant) -> Theorem:
        self._keep(fact := known.prove())
        if known.body.op != "exp":
            self._keep(self.restated(bound.parts[1] * ONE, fact))
        if not (found := self.dominated(term, bound)):
            raise Stuck("the term is not dominated")
        return self.restated(term, found)

    def _keep(self, fact: Theorem) -> None:
        self.place.shared.proved.setdefault(fact.conclusion, []).append(fact)

    def monomial(self, factors: tuple[Term, ...]) -> Theorem | None:
        if factors not in self._monomials:
            self._monomials[factors] = None
            if found := self.place.attempt(lambda: self._monomial(factors)):
                self._monomials[factors] = found = self.restated(product_of(factors), found)
                self._keep(found)
        return self._monomials[factors]

    def _monomial(self, factors: tuple[Term, ...]) -> Theorem | None:
        body = product_of(factors)
        if not factors:
            return self.integrable(ONE)
        if found := self.integrable(body) if self.x.type == REAL else self.place.known(self.goal(body)):
            return found
        for known in self.known(body):
            if self._expanded(known) == {factors: ONE}:
                return known.prove()
        for k, factor in enumerate(factors):
            if found := self._by_factor(factor, product_of(factors[:k] + factors[k + 1 :])):
                return found
        if len({*factors}) == 1 or len(factors) > MAX_DEGREE // 2:
            return None
        for k in range(1, len(factors)):
            halves = [product_of(half) for half in (factors[:k], factors[k:])]
            if all(self.integrable(half**2) for half in halves):
                return cited(self.place, "integrable/product", X=fn(self.x, halves[0]), Y=fn(self.x, halves[1]))
        return None

    def _by_factor(self, factor: Term, rest: Term) -> Theorem | None:
        if factor.op in ("series", "sum"):
            return self._by_terms(factor, rest)
        if factor.op == "if" and factor.args[1:] == (ONE, ZERO):
            return self._on_event(factor, rest)
        found = (self.dominated(factor, bound, rest) for bound in majorants(self.inside, factor))
        return next(filter(None, found), None)

    def _by_terms(self, total: Term, rest: Term) -> Theorem | None:
        """The rest goes into the sum."""
        average, there = binder_of(total), self.place.point(self.x.type)[1]
        if rest is ONE or not isinstance(average, Average):
            return self.integrable(total)
        k, terms = average.inside(there).x, average.body(total)
        if not (found := self.integrable(average.of(inner := fn(k, rest * terms(k))))):
            return None
        equation = rewriting.extensional(self.x, average.combined(there, inner, [(rest, terms)]))
        f = var("f", found.conclusion.args[0].type)
        return substituted(found, equation, fn(f, make("integrable", f)))

    def _on_event(self, flag: Term, rest: Term) -> Theorem | None:
        event = fn(self.x, flag.args[0])
        if rest is ONE:
            return cited(self.place, "integrable/indicator", A=event)
        return self.integrable(rest) and cited(self.place, "integrable/on-event", A=event, X=fn(self.x, rest))

    def _expanded(self, known: Known) -> Polynomial:
        return self.place.attempt(lambda: self.expanded(known.body)) or {}

    def decomposed(self, body: Term) -> Parts | None:
        """As a combination of integrable monomials, and of known terms that take the other monomials away."""
        left, parts = self.expanded(body), Parts()
        rows: list[tuple[tuple[Term, ...], Polynomial, Parts]] = []
        for known in self.known(body) if self._first_open(left) is not None else ():
            row, made = _reduced(self._expanded(known), [(ONE, known.body)], rows)
            pivot = self._first_open(row) if row.keys() & left.keys() or rows else None
            if pivot is not None and (row[pivot].op == "num" or self.place.prove(negation(eq(row[pivot], 0)))):
                rows.append((pivot, row, made))
                left, parts = _reduced(left, parts, rows[-1:])
                if self._first_open(left) is None:
                    break
        if self._first_open(left) is not None:
            return None
        used = tidied({(term,): -plus([k for k, other in parts if other is term]) for _, term in parts})
        for known in self.known(body) if used else ():
            if (known.body,) in used and not self.place.known(self.goal(known.body)):
                self._keep(known.prove())
        return [*((k, term) for (term,), k in used.items()), *((k, product_of(m)) for m, k in left.items())]

    def _first_open(self, row: Polynomial) -> tuple[Term, ...] | None:
        return next((m for m in sorted(row, key=len, reverse=True) if not self.monomial(m)), None)


def _finite(application: Term) -> tuple[object, ...]:
    return (application.args[1].type,) if application.args[1].type.finite else ()


def _itself(fact: Theorem) -> Theorem:
    return fact


def _reduced(
    row: Polynomial, made: Parts, rows: Sequence[tuple[tuple[Term, ...], Polynomial, Parts]]
) -> tuple[Polynomial, Parts]:
    """Gaussian elimination. `made` records the multiples of known terms that went into a row."""
    for pivot, other, its in rows:
        if pivot in row:
            scale = -row[pivot] / other[pivot]
            keys = [m for m in {**row, **other} if m != pivot]
            row = tidied({m: row.get(m, ZERO) + scale * other.get(m, ZERO) for m in keys})
            made = [*made, *((scale * k, term) for k, term in its)]
    return row, made


def _summands(space: Space, body: Term) -> Parts:
    """As far as the body is written as a linear combination."""
    op, args = body.op, body.args
    if not space.varies(body):
        return [(body, ONE)]
    if op in ("+", "-", "neg"):
        return [*[(ONE, args[0])] * (op != "neg"), (ONE if op == "+" else -ONE, args[-1])]
    if op in ("*", "/") and not space.varies(args[1]):
        return [(args[1] if op == "*" else 1 / args[1], args[0])]
    return [(args[0], args[1])] if op == "*" and not space.varies(args[0]) else []


@move("integrable", rank=22)
def by_structure(place: Place, goal: Term, effort: int) -> Theorem | None:
    space = Space.of(place, goal.args[0])
    body = goal.args[0](space.x)
    if not space.varies(body):
        return concluded(place, _CONSTANT, goal, ROUTINE)
    if body.op == "abs":
        return space.integrable(body.args[0]) and concluded(place, _ABSOLUTE, goal, ROUTINE)
    if (parts := _summands(space, body)) and (found := space.combination(body, parts)):
        return found
    if body.op == "*" and (found := _by_either_factor(space, body)):
        return found
    combination = space.decomposed(body)
    if combination is not None and [scale for scale, _ in combination] == [ONE]:
        return space.restated(body, place.require(space.goal(combination[0][1]), ROUTINE))
    return None if combination is None else space.combination(body, combination)


def _by_either_factor(space: Space, body: Term) -> Theorem | None:
    """Before a product is multiplied out: an indicator times something that is known."""
    for factor, rest in (body.args, body.args[::-1]):
        if factor.op == "if" and factor.args[1:] == (ONE, ZERO) and space.integrable(rest):
            values = {"A": fn(space.x, factor.args[0]), "X": fn(space.x, rest)}
            return space.restated(body, cited(space.place, "integrable/on-event", **values))
    return None


@rewrite("mean")
def by_known_means(place: Place, term: Term) -> Theorem | None:
    """A mean that cannot be multiplied out may yet be a combination of others that exist."""
    space = Space.of(place, term.args[0])
    body = term.args[0](space.x)
    parts = None if len(space.expanded(body)) < 2 else space.decomposed(body)
    if parts is None or any(other is body for _, other in parts):
        return None
    pairs = [(scale, fn(space.x, other)) for scale, other in parts]
    whole = fn(space.x, plus([times(pair) for pair in parts]))
    found = space.mean.combined(place, whole, pairs)
    return algebra_at(place, term, whole).step(eq(term, found.conclusion.args[1]), found)
