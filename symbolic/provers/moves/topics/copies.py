"""Two means are equal if they differ only in independent terms of a sum, and these have one law term by term."""

from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import partial, reduce
from itertools import combinations

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, generalize, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, Term, eq, fn, fresh, joined, make, rebuild, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type
from symbolic.kernel.vocabulary import WORDS
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.determination import Agreement, together
from symbolic.provers.moves.topics.equal_laws import Drawn
from symbolic.provers.moves.topics.given import condition_of
from symbolic.provers.moves.topics.independence import things_in
from symbolic.provers.moves.topics.members import RANGED
from symbolic.provers.moves.topics.series import Series
from symbolic.provers.moves.topics.sources import facts_using
from symbolic.provers.steps.arithmetic import atoms
from symbolic.system.budget import Stuck


@dataclass
class _Template:
    """What two bodies have in common. A variable stands for the terms of each random sum, product or list."""

    o: Term
    taken: list[Term]
    ends: tuple[Term, ...] = ()
    holes: dict[Term, tuple[Term, Term]] = field(default_factory=dict)
    """The two families that each stands for. A member is a function of the variables that are bound around it."""

    def new(self, type_: Type) -> Term:
        self.taken.append(fresh("x", type_, self.taken))
        return self.taken[-1]

    def common(self, a: Term, b: Term, bound: tuple[Term, ...] = ()) -> Term:
        """May raise `Stuck`."""
        if a is b and self.o not in a.free:
            return a
        if a.op != b.op or a.data != b.data or [x.type for x in a.args] != [y.type for y in b.args]:
            raise Stuck("the bodies have other shapes")
        if a.op == "fn":
            x = self.new(a.type.parts[0])
            return fn(x, self.common(a(x), b(x), (*bound, x)))
        if a.op in RANGED and a.args[1:] == b.args[1:] and self.ends in ((), a.args[1:]):
            return self._hole(a, b, [x for x in bound if x in a.free | b.free])
        return rebuild(a, [self.common(x, y, bound) for x, y in zip(a.args, b.args, strict=True)])

    def _hole(self, a: Term, b: Term, bound: list[Term]) -> Term:
        if any(not end.free.isdisjoint([self.o, *bound]) for end in a.args[1:]):
            raise Stuck("the range varies")
        k, self.ends = self.new(REAL), a.args[1:]
        first, second = (reduce(lambda body, x: fn(x, body), [*bound[::-1], k, self.o], x.args[0](k)) for x in (a, b))
        self.holes[hole := self.new(first.type)] = first, second
        return rebuild(a, [fn(k, hole(self.o, k, *bound)), *self.ends])

    def family(self, families: Iterable[Term]) -> Term:
        """That of the tuples of their members."""
        k = fresh("k", REAL, self.taken)
        return fn(self.o, fn(k, joined("pair", [family(self.o, k) for family in families], TRUE)))

    def thing(self, families: Iterable[Term], rest: Term) -> Term:
        return together([fn(self.o, make("list", self.family(families)(self.o), *self.ends)), rest], self.o.type)


def _agreeing(place: Place, template: _Template, body: Term, rest: Term) -> Theorem:
    """The two bodies agree wherever their lists and the rest do. It is shown for any families, and then for these."""
    o, r, holes = template.o, template.new(template.o.type), [*template.holes]
    others = [template.new(hole.type) for hole in holes]
    first, second = template.thing(holes, rest), template.thing(others, rest)
    same = eq(first(o), second(r))
    other_body = replace(body, {o: r, **dict(zip(holes, others, strict=True))})
    found = discharge(same, Agreement(first, o, assume(same)).equal(place.knowing(assume(same)), body, other_body))
    general = reduce(lambda theorem, x: generalize(x, theorem), reversed([*holes, *others, o, r]), found)
    return use(general, [pair[side] for side in (0, 1) for pair in template.holes.values()])


def _same_lists(place: Place, mu: Term, families: list[Term], ends: tuple[Term, ...]) -> Theorem:
    span = Series(*ends)
    k, inner = span.inside(place)
    o = inner.point(mu.type.parts[0])[0]
    members = inner.require(WORDS["finite_same"](*(Drawn(mu, fn(o, family(o, k))).law for family in families)))
    values = dict(zip("XYab", (*families, *ends), strict=True))
    return cited(place, "same-law/families", span.everywhere(k, members), mu=mu, **values)


def member_by_member(place: Place, first: Term, second: Term) -> Theorem:
    """That two means under one weight are equal. May raise `Stuck`."""
    mu, o = first.args[0], place.point(first.args[0].type.parts[0])[0]
    template = _Template(o, [*place.fixed, o, first, second])
    body = template.common(first.args[1](o), second.args[1](o))
    if not template.holes or not place.plausible(eq(first, second)):
        raise Stuck("the means are not alike")
    own = things_in(place, condition_of(mu).mu, fn(o, body))
    rest = together([thing for thing in own if thing.free.isdisjoint(template.holes)], o.type)
    sides = [*zip(*template.holes.values(), strict=True)]
    things = [template.thing(side, rest) for side in sides]
    X, U = (fn(o, thing(o).args[0]) for thing in things)
    lists = _same_lists(place, mu, [*map(template.family, sides)], template.ends)
    same = cited(
        place, "same-law/pairs", lists, cited(place, "same-law/itself", mu=mu, X=rest), mu=mu, X=X, U=U, Y=rest, V=rest
    )
    values = {"X": things[0], "Y": things[1], "f": first.args[1], "g": second.args[1]}
    return cited(place, "same-law/coupled", same, _agreeing(place, template, body, rest), mu=mu, nu=mu, **values)


@move("< <= =", rank=34, effort=DIRECT)
def with_equal_means(place: Place, goal: Term, effort: int) -> Theorem | None:
    if not is_comparison(goal) or not facts_using(place, "finite_indep_among") or not facts_using(place, "finite_same"):
        return None
    for first, second in combinations([atom for atom in atoms(goal) if uses(atom, "E")], 2):
        prove = partial(place.attempt, partial(member_by_member, place, first, second))
        if first.args[0] is second.args[0] and (found := place.remembered(("alike", first, second), prove)):
            return after(place, goal, found, effort)
    return None
