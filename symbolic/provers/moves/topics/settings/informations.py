"""What a setting tells the linear program: which parts are independent, its Markov chain, and the bits' entropies."""

from collections.abc import Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import assume, discharge, generalize, logic
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, conjuncts, eq, fn, fresh, implies, negation, num, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import log, pair
from symbolic.language.probability import N, number, restricted, size
from symbolic.provers.context import gap
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, ROUTINE, head, move
from symbolic.provers.moves.topics.chances import cite, tidy
from symbolic.provers.moves.topics.determination import together
from symbolic.provers.moves.topics.divergences.offers import rewritten
from symbolic.provers.moves.topics.finite import Sum
from symbolic.provers.moves.topics.information.bits import SELECTED, unselected
from symbolic.provers.moves.topics.information.comparing import by_entropies, by_known_numbers, is_flat
from symbolic.provers.moves.topics.information.dependence import dependence
from symbolic.provers.moves.topics.information.facts import Problem, knowledge
from symbolic.provers.moves.topics.information.quantities import (
    I,
    Quantity,
    components,
    entropy,
    outcome_for,
    quantities,
    quantity,
)
from symbolic.provers.moves.topics.information.things import Agreed, Rule, Things
from symbolic.provers.moves.topics.settings.setting import Drawn, Setting, positions, setting_of, shown
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.tactics import substituted


def others(k: Term) -> Term:
    i = fresh("i", N, [k])
    return fn(i, negation(eq(i, k)))


@dependence("restricted")
def of_restriction(things: Things, term: Term) -> Iterator[Rule]:
    """It holds its members and the smaller restrictions, and with the one member that it lacks it is the whole."""
    family, subset = term.args
    if things.here in subset.free:
        return
    place, own = things.place, things.mask([term])
    both = {"x": family, "y": things.moved(family)}

    def by(name: str, needs: list[Term], facts: list[Theorem], values: dict[str, Term], agreed: Agreed) -> Theorem:
        return cite(place, f"restricted-{name}", *(agreed[thing] for thing in needs), *facts, **both, **values)

    for other in things.terms:
        if other.op == "@" and other.args[0] is family and things.here not in (k := other.args[1]).free:
            if inside := shown(place, subset(k)):
                yield Rule(own, other, partial(by, "member", [term], [inside], {"u": subset, "k": k}))
            elif subset is others(k) and family in things.terms:
                yield Rule(things.mask([term, other]), family, partial(by, "others", [term, other], [], {"k": k}))
        elif head(other) == "restricted" and other is not term and other.args[0] is family:
            within = _within(place, other.args[1], subset)
            if within:
                yield Rule(own, other, partial(by, "within", [term], [within], {"u": subset, "t": other.args[1]}))


@dependence("restricted")
def of_selected(things: Things, term: Term) -> Iterator[Rule]:
    sample, subset = term.args
    needs = [restricted(part, subset) for part in sample.args] if head(sample) == "selected" else [things.here]

    def prove(agreed: Agreed) -> Theorem:
        values = dict(zip("TJtv", (*sample.args, *things.moved(sample).args), strict=True))
        return cite(things.place, "restricted-selected", *(agreed[part] for part in needs), u=subset, **values)

    if all(part in things.terms for part in needs):
        yield Rule(things.mask(needs), term, prove)


def _denied(place: Place, condition: Term) -> Theorem | None:
    """Its negation, if one of its parts fails by a constant, or routinely."""
    for part in conjuncts(condition):
        is_constant = is_comparison(part) and tidy(gap(part)).op == "num"
        if found := place.prove(negation(part), DIRECT if is_constant else ROUTINE):
            return logic(negation(condition), [found])
    return None


def _within(place: Place, part: Term, subset: Term) -> Theorem | None:
    i, inner = place.point(N)
    formula = implies(part(i), subset(i))
    left_out = subset(i).args[0].args[1] if subset(i).op == "not" and subset(i).args[0].op == "=" else i
    if subset is not others(left_out):
        found = inner.prove(formula)
    elif outside := _denied(place, part(left_out)):
        there = substituted(assume(part(i)), assume(eq(i, left_out)), part)
        found = logic(formula, [discharge(part(i), discharge(eq(i, left_out), there)), outside])
    else:
        found = None
    return found and generalize(i, found)


@knowledge("standard supersample", rank=15)
def independent_positions(problem: Problem) -> None:
    things, place = problem.things, problem.place
    setting, seen = Setting(problem.space, problem.space), [*things.terms]
    families = [family.members(things.here) for family in setting.families()]
    own = [positions(seen, whole) for whole in families]
    for family, whole, read in zip(setting.families(), families, own, strict=True):
        is_split = len(read) > 1 or any(head(thing) == "restricted" and thing.args[0] is whole for thing in seen)
        if own[0] and any(own[1:]):  # A selected example meets its pair or its bit.
            read, is_split = own[0][:1], True
            things.mask([whole])
        for k in (k for k in read if is_split and things.here not in k.free):
            apart = Quantity(setting.weight, *(fn(things.here, x) for x in (restricted(whole, others(k)), whole(k))))
            outside = algebra(negation(others(k)(k)))
            problem.unrelated(
                apart, partial(setting.of_family, place, family, "independent", outside, u=others(k), k=k)
            )


@knowledge("supersample", rank=16)
def pairs_and_bits(problem: Problem) -> None:
    things, place = problem.things, problem.place
    setting, o, seen = Setting(problem.space, problem.space), things.here, [*things.terms]
    T, J, S, W = setting.T(o), setting.J(o), setting.S(o), setting.W(o)
    if not any(
        part in (T, J) for thing in seen for part in subterms([replace(thing, {S: fresh("s", S.type, [thing])})])
    ):
        return
    _by_either_name(problem, setting, seen)
    identity = {name: fn(x, x) for name, x in (("h", fresh("x", J.type, [])), ("g", fresh("x", T.type, [])))}
    problem.unrelated(
        Quantity(setting.weight, fn(o, J), fn(o, T)), partial(setting.cite, place, "bits-independent", **identity)
    )
    if things.weight is not setting.weight:
        return

    def H(thing: Term) -> Term:
        return entropy(setting.weight, fn(o, thing))

    if W in subterms(seen) and T not in seen and not any(thing.args[:1] == (T,) for thing in seen):
        _apart_from_training(problem, setting, seen)
    if {S, W} <= {*subterms(things.terms)}:
        chain = eq(H(pair(W, pair(T, J))) - H(pair(T, J)), H(pair(W, S)) - H(S))
        problem.know(chain, partial(setting.cite, place, "setting/markov"))
    if J in seen:
        problem.know(eq(H(J), size(N) * log(num(2))), partial(setting.cite, place, "setting/bits-entropy"))
    for i in (i for i in positions(seen, J) if J(i) in seen and o not in i.free):
        problem.know(eq(H(J(i)), log(num(2))), partial(setting.cite, place, "setting/bit-entropy", i=i))


def _apart_from_training(problem: Problem, setting: Setting, seen: list[Term]) -> None:
    """Where no pair is known, the bits and the unused examples say nothing of the sample and the hypothesis."""
    o, cite_own = problem.things.here, partial(setting.cite, problem.place)
    T, J, trained = setting.T(o), setting.J(o), fn(o, pair(setting.S(o), setting.W(o)))
    if any(J in (thing, *thing.args[:1]) for thing in seen) and not positions(seen, T):
        problem.unrelated(Quantity(setting.weight, fn(o, J), trained), partial(cite_own, "setting/bits-hidden"))
    for i in positions(seen, T):
        if (unused := T(i, negation(J(i)))) in seen:
            apart = Quantity(setting.weight, fn(o, unused), trained)
            problem.unrelated(apart, partial(cite_own, "setting/ghost-independent", i=i))


def _by_either_name(problem: Problem, setting: Setting, seen: list[Term]) -> None:
    """`Z[i]` is `T[i, J[i]]`."""
    o = problem.things.here
    names = {setting.T(o)(i, setting.J(o)(i)): setting.S(o)(i) for i in positions(seen, setting.T(o))}

    def same(equation: Term, outcome: Term) -> Theorem:
        return algebra(replace(equation, {o: outcome}), unfolding=SELECTED)

    for thing in seen:
        for other in (replace(thing, names), *([unselected(thing)] if positions([thing], setting.S(o)) else [])):
            if other is not thing:
                problem.equate(eq(thing, other), partial(same, eq(thing, other)))


def _reads(total: Term, family: Drawn) -> bool:
    """Whether the information that is summed is about the family's members."""
    i = fresh("i", N, [total])
    own, o = quantity(total.args[0](i)), outcome_for(family.members, total)
    return own is not None and family.members(o, i) in (*components(own.first(o)), *components(own.second(o)))


def _families(total: Term, target: Quantity) -> Iterator[tuple[Setting, Drawn, Term]]:
    """Each that the sum reads, with the rest of the target's things."""
    if setting := setting_of(target.weight):
        o = fresh("v", target.weight.type.parts[0], [target.term])
        parts = dict.fromkeys(fn(o, thing) for part in target.parts for thing in components(part(o)))
        for family in (family for family in setting.families() if _reads(total, family)):
            yield setting, family, together([part for part in parts if part is not family.members], o.type)


def _together(place: Place, total: Term, target: Quantity) -> Iterator[Theorem]:
    """The sum is at most what the rest tells about the family."""
    i, inner = inside = Sum(N).inside(place)
    for setting, family, X in _families(total, target):
        o = outcome_for(family.members, total)
        if each := inner.prove(total.args[0](i) <= I(target.weight, X, fn(o, family.members(o, i))), DIRECT):
            whole = setting.of_family(place, family, "superadditive", X=X)
            yield rewriting.chained(Sum(N).compared(place, inside, each), whole)


def _in_order(place: Place, total: Term, target: Quantity) -> Iterator[Theorem]:
    """The sum is compared with the same, term by term with the chain rule."""
    i, inner = inside = Sum(N).inside(place)
    for _, family, X in _families(total, target):
        rule = cite(place, "positions/chain-rule", mu=target.weight, X=X, V=family.members, number=number)
        own, gain = total.args[0](i), rule.conclusion.args[0].args[0](i)
        found = (inner.prove(goal, DIRECT) for goal in (eq(own, gain), own <= gain, gain <= own))
        if each := next(filter(None, found), None):
            yield rule if own is gain else rewritten(Sum(N).compared(place, inside, each), rule)


def _with_sum(place: Place, goal: Term, fact: Theorem, target: Term) -> Theorem | None:
    if is_flat(gap(goal)):
        return by_entropies(place.knowing(fact), goal, DIRECT)
    below = by_entropies(place.knowing(fact), fact.conclusion.args[0] <= target, DIRECT)
    return below and by_known_numbers(place.knowing(below), goal)


@move("< <= =", rank=34, effort=DIRECT)
def member_by_member(place: Place, goal: Term, effort: int) -> Theorem | None:
    """By superadditivity, or by the chain rule if the terms look at the order of the positions."""
    sums = [atom for atom in atoms(goal) if atom.op == "sum" and atom.args[0].type.parts[0] == N]
    for total in (total for total in sums if quantity(total.args[0](fresh("i", N, [total])))):
        for target in quantities(goal):
            facts = (_in_order if number in total.free else _together)(place, total, target)
            found = (_with_sum(place, goal, fact, target.term) for fact in facts)
            if result := next(filter(None, found), None):
                return result
    return None
