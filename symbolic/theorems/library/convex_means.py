"""Jensen's inequality for any convex function on any space, from that on finite spaces."""

from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, ONE, TRUE, Term, eq, fn, make, negation, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL, Type, arrow, product
from symbolic.language.functions import fst, pair, snd
from symbolic.language.probability import dist
from symbolic.provers.moves.place import discharged
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.convex_functions import LINE, VECTORS, Space
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import E
from symbolic.provers.steps.rewriting import symmetric, transitive
from symbolic.provers.steps.statements import Theorems
from symbolic.provers.tactics import substituted
from symbolic.theorems.library.convex_functions import ON_FINITE_SPACES

ENTRIES = Theorems(uses=[])
_ANY, _AXES = Type("'O"), VECTORS.type.parts[0]
o = var("o", _ANY)


def _either_integrable(choice: Term, facts: list[Theorem]) -> Theorem:
    g, sides = var("g", choice.type), (choice.args[0], negation(choice.args[0]))
    cases = [
        discharge(side, substituted(fact, symmetric(branch(choice, assume(side))), fn(g, make("integrable", g))))
        for side, fact in zip(sides, facts, strict=True)
    ]
    return logic(make("integrable", choice), cases)


def _state(space: Space, finite: Lemma) -> None:
    f, X, y = var("f", arrow(space.type, REAL)), var("X", arrow(_ANY, space.type)), var("y", space.type)
    values, axes = fn(o, f(X(o))), BOOL if space is LINE else _AXES
    j, i = var("j", axes), var("i", product(BOOL, axes))

    def at(point: Term, axis: Term) -> Term:
        return point if space is LINE else point(axis)

    def on_axis(fact: Theorem, axis: Term) -> Theorem:
        return fact if space is LINE else use(fact, [axis])

    exists = make("integrable", fn(o, at(X(o), j)))
    exists = exists if space is LINE else make("forall", fn(j, exists))
    centred = space.everywhere(eq, space.mean(lambda g: make("mean", g), o, ONE, X(o)), y)

    @ENTRIES.state(
        f"library/jensen/mean{space.suffix}",
        "Jensen's inequality",
        f"for a convex function of {'a number' if space is LINE else 'a vector'}, on any space",
        f(y) <= make("mean", values),
        [space.convex(f), exists, make("integrable", values), centred],
    )
    def on_any_space(P: Argument) -> None:
        family = make("if", fst(i), values, fn(o, at(X(o), snd(i))))
        each = _either_integrable(family, [assume(make("integrable", values)), on_axis(assume(exists), snd(i))])
        rule = use(at_types(law("mean-atoms"), {"A": i.type, "'A": _ANY}), [fn(i, family), P.claim.conclusion])
        atoms = arrow(i.type, BOOL)
        weight, point, atom = var("w", arrow(atoms, REAL)), var("point", arrow(atoms, _ANY)), var("a", atoms)
        case = rule.conclusion.args[1].args[0].args[0](weight).args[0](point)
        is_law, matched = case.args[0], case.args[1].args[0]

        def as_sum(function: Term, flag: Term) -> Theorem:
            goal = eq(E(weight, fn(atom, function(point(atom)))), make("mean", function))
            return algebra(goal, use(assume(matched), [pair(flag, j)]))

        centre = transitive(as_sum(fn(o, at(X(o), j)), FALSE), on_axis(assume(centred), j))
        named = {"f": f, "mu": weight, "X": fn(atom, X(point(atom))), "y": y}
        facts = [assume(space.convex(f)), algebra(dist(weight), assume(is_law), unfolding=["dist"])]
        facts.append(centre if space is LINE else generalize(j, centre))
        found = use(at_types(finite.theorem, {"O": atoms}), [named[name] for name in finite.names], facts)
        always = discharged(transitive(found, as_sum(values, TRUE)), is_law, matched)
        P.keep(use(rule, facts=[generalize(i, each), generalize(weight, generalize(point, always))]))


for _space, _finite in ON_FINITE_SPACES.items():
    _state(_space, _finite)
