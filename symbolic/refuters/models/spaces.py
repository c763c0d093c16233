"""Probability spaces that meet the givens about independence and laws by the way they are built.

A member is a random variable, or one of a family. Each that such a given names is a node of a Bayesian network, with a
label as its state. An outcome labels every node. All other members are free: they have a cell for each outcome.
"""

import math
from collections.abc import Iterator
from dataclasses import dataclass, field
from itertools import accumulate, combinations, pairwise
from random import Random
from typing import NamedTuple, TypeAlias

from symbolic.kernel.terms import Term, subterms
from symbolic.kernel.types import REAL
from symbolic.refuters.models import laws
from symbolic.refuters.models.conditions import parts
from symbolic.refuters.models.elements import Unclear, Value, Weights, is_discrete
from symbolic.refuters.models.floats import Env, compiled, value, word_of
from symbolic.refuters.models.kinds import Kinds, arguments
from symbolic.refuters.models.worlds import OUTCOMES, SIZE, Engine, Style, World

Member: TypeAlias = tuple[Term, tuple[float, ...]]
MAX_OUTCOMES = 64
"""The kernel takes too long over independence in a larger space."""
_ABOUT_LAWS = ("indep", "iid", "same")


class Independence(NamedTuple):
    first: tuple[Member, ...]
    second: tuple[Member, ...]
    given: tuple[Member, ...]


@dataclass
class _Probe:
    """A space of one outcome, which notes the members that are read."""

    blank: World
    """It gives the values, so that the world in hand is not taken to depend on them."""
    weights: Weights = field(default_factory=lambda: Weights({0: 1.0}))
    factors: list[tuple[float, ...]] = field(default_factory=lambda: [()])
    read: dict[Member, None] = field(default_factory=dict)

    def member(self, world: World, x: Term, outcome: int, indices: tuple[float, ...]) -> Value:
        self.read[x, indices] = None
        return self.blank.entry(x, (outcome, *indices))


class Demands:
    """What the givens ask of the members, at the world's integers."""

    def __init__(self, world: World) -> None:
        self.independent: dict[Independence, None] = {}
        self.alike: dict[Member, Member] = {}
        """Members that have the law of an earlier one."""
        self.beside: dict[Member, tuple[Member, ...]] = {}
        """Those with which a member must have that law jointly."""
        self.prescribed: dict[Member, list[tuple[Value, float]]] = {}
        self._probe = _Probe(new_world(world.kinds, Style("zero", 1, 1), 0))
        self._world = world.on(self._probe)
        for formula in filter(_is_about_laws, world.kinds.givens):
            for condition, env in parts(formula, True)(self._world, ()):
                self._note(condition.formula, env)
        named = [member for statement in self.independent for group in statement for member in group]
        self.members = [*dict.fromkeys([*self.prescribed, *self.alike.values(), *self.alike, *named])]

    def _read(self, term: Term, env: Env) -> tuple[Member, ...]:
        """The members that a random variable or a law depends on."""
        self._probe.read.clear()
        self._world.memory.clear()
        found = compiled(term)(self._world, env)
        if term.type.parts[0].name == "->":
            for x, _ in laws.points_of(found):
                self._world.key(x, term.type.parts[0].parts[0])
        else:
            self._world.key(found(0), term.type.parts[1])
        return tuple(self._probe.read)

    def _note(self, formula: Term, env: Env) -> None:
        if word_of(formula) == "indep":
            given, first, second = (self._read(arg, env) for arg in formula.args)
            self.independent[Independence(first, second, given)] = None
        elif word_of(formula) == "same":
            first, second = (self._read(arg, env) for arg in formula.args)
            if len(first) == len(second):
                self._identify(first, second)
            elif len(first) + len(second) == 1:
                self.prescribed[(first + second)[0]] = laws.points_of(
                    compiled(formula.args[len(first)])(self._world, env)
                )

    def _identify(self, first: tuple[Member, ...], second: tuple[Member, ...]) -> None:
        common = tuple(member for member in first if member in second)
        for pair in zip(first, second, strict=True):
            a, b = map(self.model, pair)
            if a != b and _value_type(a) == _value_type(b):
                self.alike[a] = b
                self.beside |= dict.fromkeys(pair, common)

    def model(self, member: Member) -> Member:
        """The one whose law it has."""
        return self.model(self.alike[member]) if member in self.alike else member

    def law(self, member: Member) -> list[tuple[Value, float]] | None:
        return next((law for other, law in self.prescribed.items() if self.model(other) == self.model(member)), None)

    def is_bound(self, member: Member) -> bool:
        """Whether a given fixes its law, or ties it to another's."""
        return member in self.prescribed or member in self.alike or member in self.alike.values()


def _is_about_laws(formula: Term) -> bool:
    return any(word_of(term).startswith(_ABOUT_LAWS) for term in subterms([formula]) if term.op == "def")


def _value_type(member: Member) -> Value:
    type_ = member[0].type
    for _ in range(1 + len(member[1])):
        type_ = type_.parts[1]
    return type_


def _separates(parents: dict[Member, list[Member]], statement: Independence) -> bool:
    """Whether the conditions cut every path between the two groups, in the moral graph of their ancestors."""
    ancestors = [*{*statement.first, *statement.second, *statement.given}]
    for member in ancestors:
        ancestors += [parent for parent in parents[member] if parent not in ancestors]
    families = [{member, *parents[member]}.difference(statement.given) for member in ancestors]
    reached = set(statement.first).difference(statement.given)
    while wider := [family for family in families if family & reached and not family <= reached]:
        reached = reached.union(*wider)
    return reached.isdisjoint(statement.second)


def _network(demands: Demands, random: Random) -> dict[Member, list[Member]]:
    """The parents of each member, in order: as many as the givens allow, less a few."""
    conditions = {member for common in demands.beside.values() for member in common}
    order = sorted(demands.members, key=lambda m: (m not in conditions, not demands.is_bound(m), random.random()))
    parents = {member: [*demands.beside.get(member, ())] for member in order}
    edges = [(a, b) for a, b in combinations(order, 2) if not demands.is_bound(b) or _may_couple(demands, a, b)]
    for a, b in random.sample(edges, len(edges)):
        most = 1 + len(demands.beside.get(b, ())) if demands.is_bound(b) else 3
        if len(parents[b]) < most and random.random() < 0.85:
            parents[b].append(a)
            if not all(_separates(parents, statement) for statement in demands.independent):
                parents[b].pop()
    return parents


def _may_couple(demands: Demands, a: Member, b: Member) -> bool:
    return demands.is_bound(a) and demands.beside.get(a, ()) == demands.beside.get(b, ())


def _coupled(first: Weights, label: int, second: dict[int, float]) -> dict[int, float]:
    """The law of the second label at this first one, if both are read off one uniform number, each in its order."""
    low = sum(mass for k, mass in first.items() if k < label)
    high, ends = low + first[label], [0.0, *accumulate(second.values())]
    overlaps = (max(0.0, min(high, b) - max(low, a)) for a, b in pairwise(ends))
    return {k: overlap / first[label] for k, overlap in zip(second, overlaps, strict=True)}


def _rank(forms: list[int]) -> int:
    basis: list[int] = []
    for form in forms:
        for other in basis:
            form = min(form, form ^ other)
        basis += [form] if form else []
    return len(basis)


def _parities(demands: Demands, random: Random) -> Iterator[tuple[int, dict[Member, int]]]:
    """A number of fair bits, and those whose parity is each member's label. So a pair can fix a third."""
    for bits in (1, 2, 2, 2, 2, 2, 2, *[3] * 30, *[4] * 30):
        forms = {member: random.randrange(1, 2**bits) for member in demands.members}

        def rank(*groups: tuple[Member, ...]) -> int:
            return _rank([forms[member] for group in groups for member in group])  # noqa: B023

        if all(rank(a, c) + rank(b, c) == rank(a, b, c) + rank(c) for a, b, c in demands.independent):
            yield bits, forms


class Product:
    def __init__(self, world: World) -> None:
        self._demands = demands = Demands(world)
        self._labels: list[dict[Member, int]] = [{}]
        self.factors: list[tuple[float, ...]] = [()]
        self._names: list[tuple[int, ...]] = [()]
        """An outcome keeps its name, and so its cells, when another loses its weight."""
        random = world.random("space")
        fair = demands.members and world.seed % 3 == 1 and next(_parities(demands, random), None)
        if fair:
            self._by_bits(*fair, random)
        else:
            for member, parents in _network(demands, random).items():
                self._split([self._row(world, member, parents, labels) for labels in self._labels], member)
        if not demands.members:
            self._split([world.masses((OUTCOMES,), tuple(range(world.read((SIZE, "O")))))])
        elif random.random() < 0.5 and self._has_free_variables(world):
            points = tuple(range(world.read((SIZE, "rest"))))
            self._split([world.masses(("rest", name), points) for name in self._names])
        self.weights = Weights({k: math.prod(factors) for k, factors in enumerate(self.factors)})
        self._models = {member: (demands.model(member), demands.law(member)) for member in demands.members}

    def _has_free_variables(self, world: World) -> bool:
        named = {x for x, _ in self._demands.members}
        return any(world.kinds.is_random(x) and x not in named for x in world.kinds.claim.variables)

    def _by_bits(self, bits: int, forms: dict[Member, int], random: Random) -> None:
        flips = {member: random.randrange(2) for member in forms}
        self._labels = [
            {m: ((form & k).bit_count() + flips[m]) % 2 for m, form in forms.items()} for k in range(2**bits)
        ]
        self.factors, self._names = [(0.5,) * bits] * 2**bits, [(k,) for k in range(2**bits)]

    def _row(self, world: World, member: Member, parents: list[Member], labels: dict[Member, int]) -> Weights:
        """The law of a member's label, given those of its parents."""
        common = [*self._demands.beside.get(member, ())]
        if not self._demands.is_bound(member) or parents == common:
            return self._law(world, member, parents, labels)
        own, other = (self._law(world, each, common, labels) for each in (member, parents[-1]))
        order = world.random("order", *member).sample([*own], len(own))
        coupled = _coupled(other, labels[parents[-1]], {k: own[k] for k in order})
        shares = world.masses(("coupling", *member), (True, False)) if world.seed % 2 else Weights({True: 1.0})
        mixed = {k: shares(True) * coupled[k] + shares(False) * mass for k, mass in own.items()}
        return Weights({k: mass for k, mass in mixed.items() if mass > 1e-9})

    def _law(self, world: World, member: Member, parents: list[Member], labels: dict[Member, int]) -> Weights:
        demands, type_ = self._demands, _value_type(member)
        if law := demands.law(member):
            return Weights({label: mass for label, (_, mass) in enumerate(law)})
        x, indices = demands.model(member)
        count = len(world.elements(type_)) if is_discrete(type_) else world.read((SIZE, f"values of {x.data}"))
        return world.masses((x, indices, *(labels[parent] for parent in parents)), tuple(range(count)))

    def _split(self, rows: list[Weights], member: Member | None = None) -> None:
        if sum(map(len, rows)) > MAX_OUTCOMES:
            raise Unclear
        old = [*zip(self._labels, self.factors, rows, strict=True)]
        self._names = [(*name, k) for name, row in zip(self._names, rows, strict=True) for k in row]
        self._labels = [labels | ({member: k} if member else {}) for labels, _, row in old for k in row]
        self.factors = [(*factors, mass) for _, factors, row in old for mass in row.values()]

    def member(self, world: World, x: Term, outcome: int, indices: tuple[float, ...]) -> Value:
        label = self._labels[outcome].get((x, indices))
        if label is None:
            return world.entry(x, (self._names[outcome], *indices))
        (x, indices), law = self._models[x, indices]
        if law:
            return law[label % len(law)][0]
        if arguments(x.type)[1] != REAL and is_discrete(type_ := _value_type((x, indices))):
            return (points := world.elements(type_))[label % len(points)]
        return world.entry(x, (label, *indices))


def new_world(kinds: Kinds, style: Style, seed: int) -> World:
    return World(kinds, style, seed, Engine(Product, value))
