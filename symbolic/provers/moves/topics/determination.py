"""When a term is a function of a tuple or a list of random things.

A random thing is a function of the outcome. K determines T if outcomes with one value of K have one value of T.
"""

from collections.abc import Callable, Iterator, Sequence
from functools import lru_cache, partial
from typing import NamedTuple

from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import (
    FALSE,
    TRUE,
    Term,
    eq,
    fn,
    fresh,
    joined,
    make,
    negation,
    opened,
    rebuild,
    replace,
    var,
)
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.language.functions import choose, integer
from symbolic.provers.moves.binders import binder_of
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import move
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.indices import decided, is_decided
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.steps.rewriting import congruent, extensional, reflexive, symmetric, transitive
from symbolic.provers.tactics import substituted
from symbolic.system.budget import Stuck

_RANGES, ELSEWHERE = ("series", "product", "list"), "elsewhere"
Guards = tuple[Term, ...]
"""What holds of the bound variables at a place in a term."""


def together(things: Sequence[Term], outcomes: Type) -> Term:
    """As one tuple, which is constant if there are none."""
    o = fresh("o", outcomes, things)
    return fn(o, joined("pair", [thing(o) for thing in things], TRUE))


def either(formulas: Sequence[Term]) -> Term:
    return joined("or", formulas, FALSE)


def entries_of(term: Term) -> list[Term]:
    return [entry for arg in term.args for entry in entries_of(arg)] if term.op == "pair" else [term]


@lru_cache(maxsize=2**12)
def components(thing: Term) -> tuple[Term, ...]:
    """The entries of a tuple that are random."""
    o, value = opened(thing, "o")
    return tuple(dict.fromkeys(fn(o, entry) for entry in entries_of(value) if o in entry.free))


def in_range(first: Term, last: Term, k: Term) -> Term:
    return joined("and", Series(first, last).guards(k), TRUE)


class Members(NamedTuple):
    """Those members of a random family whose indices meet a condition."""

    family: Term
    condition: Term

    @property
    def thing(self) -> Term:
        """The family, with one arbitrary value at the other indices."""
        o, k = fresh("o", self.family.type.parts[0], self), fresh("k", REAL, self)
        member = self.family(o, k)
        return fn(o, fn(k, choose(self.condition(k), member, var(ELSEWHERE, member.type))))


@lru_cache(maxsize=2**12)
def members_of(component: Term) -> Members | None:
    """For a list, for one member, and for the `thing` of some members."""
    o, value = opened(component, "o")
    k = fresh("k", REAL, [value])
    if value.op == "list" and o not in value.args[1].free | value.args[2].free:
        return Members(fn(o, value.args[0]), fn(k, in_range(value.args[1], value.args[2], k)))
    if value.op == "@" and value.args[1].type == REAL and o not in value.args[1].free:
        return Members(fn(o, value.args[0]), fn(k, eq(k, value.args[1])))
    if value.op == "fn" and value.type.parts[0] == REAL and value(k).op == "if" and value(k).args[2].data == ELSEWHERE:
        return Members(fn(o, fn(k, value(k).args[1])), fn(k, value(k).args[0]))
    return None


def index_in(members: Term, term: Term) -> Term | None:
    """The index at which a function has the term as its value, or as an entry of its value."""
    k = fresh("k", REAL, [members, term])
    for entry in entries_of(members(k)):
        pattern, part = entry, term
        while pattern is not k and k in pattern.free and (pattern.op, len(pattern.args)) == (part.op, len(part.args)):
            pattern, part = next((p, q) for p, q in zip(pattern.args, part.args, strict=True) if k in p.free)
        if pattern is k and part.type == REAL and not part.loose and replace(entry, {k: part}) is term:
            return part
    return None


def mapped(
    place: Place, term: Term, o: Term, visit: Callable[[Term, Guards], Term | None], guards: Guards = ()
) -> Term:
    """From the outside in, each part that holds the outcome gives way to what `visit` has for it, if anything."""
    if o not in term.free:
        return term
    if (new := visit(term, guards)) is not None:
        return new
    op, args, inner = term.op, term.args, partial(mapped, place, o=o, visit=visit, guards=guards)
    if op == "if" and o not in args[0].free:
        sides = zip(args[1:], (args[0], negation(args[0])), strict=True)
        return choose(args[0], *(inner(arg, guards=(*guards, case)) for arg, case in sides))
    if op not in (*_RANGES, "sup", "fn"):
        return rebuild(term, [*map(inner, args)])
    function = term if op == "fn" else args[0]
    x = fresh("k", function.type.parts[0], [term, *guards, *place.fixed])
    own = () if op == "fn" else (args[1](x),) if op == "sup" else Series(*args[1:]).guards(x)
    function = fn(x, inner(function(x), guards=(*guards, *own)))
    return function if op == "fn" else rebuild(term, [function, *map(inner, args[1:])])


def holding(known: Term, term: Term, o: Term) -> Iterator[tuple[Term, Term, Term]]:
    """Each component that may have the term among its members, with the index and the condition for that."""
    for component in components(known):
        if (members := members_of(component)) and (index := index_in(members.family(o), term)) is not None:
            yield component, index, members.condition(index)


def moved(place: Place, known: Term, term: Term, o: Term, other: Term) -> Term:
    """The term with another outcome for `o` in the components of what is known, and in their members."""
    entries = {component(o) for component in components(known)}

    def visit(part: Term, guards: Guards) -> Term | None:
        if uses(part, "given"):  # Its value stays that of one outcome.
            value = mapped(place, part.args[2], o, visit, guards)
            return part if o in value.free else replace(part, {o: other})
        cases = [] if part in entries else [condition for _, _, condition in holding(known, part, o)]
        is_known = part in entries or (bool(cases or guards) and is_decided(place, either(cases), guards))
        return replace(part, {o: other}) if is_known else None

    return place.remembered(("moved", known, term, o, other), lambda: mapped(place, term, o, visit))


def is_determined(place: Place, known: Term, thing: Term) -> bool:
    """Whether `determination` would succeed."""
    o = fresh("o", thing.type.parts[0], [known, thing])
    return o not in moved(place, known, thing(o), o, var("other", o.type)).free


def _in_entry(equation: Theorem, left: Term) -> Theorem | None:
    """From an equation of tuples, that of the entries at the place where the first has this one."""
    whole = equation.conclusion.args[0]
    if whole is left or whole.op != "pair":
        return equation if whole is left else None
    k = int(left not in entries_of(whole.args[0]))
    x = fresh("x", whole.type, [whole])
    pattern = fn(x, eq(whole.args[k], make(("fst", "snd")[k], x)))
    return _in_entry(substituted(reflexive(whole.args[k]), equation, pattern), left)


def _at_index(place: Place, equation: Theorem, index: Term, condition: Term) -> Theorem:
    """From the equation of two values of a component, that of their members at an index that meets its condition."""
    a, b = equation.conclusion.args
    x = fresh("x", REAL, [a, b])
    if a.op == "@":
        return substituted(equation, symmetric(assume(condition)), fn(x, eq(a.args[0](x), b.args[0](x))))
    if a.op == "list":
        first, last = a.args[1:]
        rule = at_types(law("list-entry"), {"'A": a.args[0].type.parts[1]})
        facts = [place.require(integer(first)), place.require(integer(last))]
        facts += [logic(guard, [assume(condition)]) for guard in Series(first, last).guards(index)]
        ends = [use(rule, [*side.args, index], facts) for side in (a, b)]
        y = fresh("y", a.type, [a, b, index])
        return transitive(
            symmetric(substituted(ends[0], equation, fn(y, replace(ends[0].conclusion, {a: y})))), ends[1]
        )
    y = fresh("y", a.type, [a, b, index])
    ends = [branch(side(index), assume(condition)) for side in (a, b)]
    return transitive(symmetric(substituted(ends[0], equation, fn(y, eq(y(index), a(index).args[1])))), ends[1])


class Agreement(NamedTuple):
    """A random thing has one value at two outcomes."""

    known: Term
    o: Term
    equation: Theorem
    """With its value at `o` on the left."""

    def equal(self, place: Place, a: Term, b: Term) -> Theorem:
        """`a = b`, where b is a with the other outcome in some of what is known. May raise `Stuck`."""
        if a is b:
            return reflexive(a)
        if found := self._directly(place, a, b):
            return found
        if a.type.name == "->" and "fn" in (a.op, b.op):
            x, inner = place.point(a.type.parts[0])
            return extensional(x, self.equal(inner, a(x), b(x)))
        if a.op != b.op or not a.args:
            raise Stuck("a term depends on more than is known")
        if a.op in (*_RANGES, "sup") and a.args[1:] == b.args[1:]:
            return self._under(place, a, b)
        if a.op == "if" and a.args[0] is b.args[0]:
            return self._by_cases(place, a, b)
        pairs = enumerate(zip(a.args, b.args, strict=True))
        return congruent(a, {k: self.equal(place, x, y) for k, (x, y) in pairs if x is not y})

    def _directly(self, place: Place, a: Term, b: Term) -> Theorem | None:
        if (found := _in_entry(self.equation, a)) and found.conclusion.args[1] is b:
            return found
        cases = {}
        for component, index, condition in holding(self.known, a, self.o):
            whole = _in_entry(self.equation, component(self.o))
            found = whole and _in_entry(_at_index(place, whole, index, condition), a)
            if found and found.conclusion.args[1] is b:
                cases[condition] = discharge(condition, found)
        cover = either([*cases])
        return logic(eq(a, b), [decided(place, cover), *cases.values()]) if is_decided(place, cover) else None

    def _under(self, place: Place, a: Term, b: Term) -> Theorem:
        if not self.equation.hypotheses <= place.hypotheses:
            place = place.remembered(self.equation.conclusion, partial(place.knowing, self.equation))
        operator = binder_of(a) or Series(*a.args[1:])
        k, inner = inside = operator.inside(place)
        each = self.equal(inner, a.args[0](k), b.args[0](k))
        if a.op != "list":
            return operator.compared(place, inside, each)
        rule = at_types(law("list-equal"), {"'A": a.args[0].type.parts[1]})
        rule = use(rule, [*a.args, *b.args], [place.require(integer(end)) for end in a.args[1:] * 2])
        everywhere = generalize(k, discharged(each, *Series(*a.args[1:]).guards(k)))
        x = var("x", TRUE.type)
        return substituted(algebra(rule.conclusion.args[1], everywhere), symmetric(rule), fn(x, x))

    def _by_cases(self, place: Place, a: Term, b: Term) -> Theorem:
        cases = []
        for k, case in ((1, a.args[0]), (2, negation(a.args[0]))):
            inside = self.equal(place.assuming(case), a.args[k], b.args[k])
            ends = [branch(side, assume(case)) for side in (a, b)]
            cases.append(discharge(case, transitive(transitive(ends[0], inside), symmetric(ends[1]))))
        return logic(eq(a, b), cases)


def determination(place: Place, known: Term, thing: Term) -> Theorem:
    """`forall o, v: known(o) = known(v) => thing(o) = thing(v)`. May raise `Stuck`."""
    o, inner = place.point(known.type.parts[0])
    v, inner = inner.point(o.type)
    same = eq(known(o), known(v))
    found = Agreement(known, o, assume(same)).equal(inner, thing(o), thing(v))
    return generalize(o, generalize(v, discharge(same, found)))


@move("forall", rank=4)
def by_determination(place: Place, goal: Term, effort: int) -> Theorem | None:
    o, inner = opened(goal.args[0], "o")
    if inner.op != "forall" or inner.args[0].type.parts[0] != o.type:
        return None
    v = fresh("v", o.type, [goal, o])
    body = inner.args[0](v)
    if body.op != "=>" or any(part.op != "=" or v in part.args[0].free for part in body.args):
        return None
    known, thing = (fn(o, part.args[0]) for part in body.args)
    is_own = [part.args[1] for part in body.args] == [known(v), thing(v)]
    return determination(place, known, thing) if is_own and is_determined(place, known, thing) else None
