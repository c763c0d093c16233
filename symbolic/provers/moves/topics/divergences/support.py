"""Where a divergence has a value: totals, absolute continuity, and the signs of masses."""

from collections.abc import Iterator

from symbolic.kernel.logic import assume, discharge, generalize, logic, unfold, use
from symbolic.kernel.notation import uses
from symbolic.kernel.scalar import compute
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, conjuncts, eq, negation
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import reals
from symbolic.numerics.polynomials import Algebra
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence, move, rewrite, source
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import drawn, linear_form, points
from symbolic.provers.moves.topics.divergences.offers import rewritten
from symbolic.provers.moves.topics.divergences.tables import dist, mass_at, sampler
from symbolic.provers.moves.words import defined_as, plain
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import congruent, symmetric, transitive, transported

mass, dominated = WORDS["mass"], WORDS["finite_dominated"]
_a, _b = reals("a b")
_ABSURD = negation(eq(0, 0))
_FINITENESS = "finite_has_KL finite_has_chi2 finite_has_renyi"


def _decided(equation: Theorem) -> Theorem:
    """Without the indicators of equations between numbers on its right."""
    own, value = equation.conclusion.args
    flags = [atom for atom in atoms(value) if atom.op == "if" and not atom.free]
    for flag in flags:
        holds = flag.args[0].args[0] is flag.args[0].args[1]
        equation = rewritten(equation, branch(flag, compute(flag.args[0] if holds else negation(flag.args[0]))))
    return algebra(eq(own, Algebra().tidy(equation.conclusion.args[1])), equation) if flags else equation


def mass_value(place: Place, law: Term, x: Term) -> Theorem:
    """`mass(law, x) = its value`, in tables and probabilities. May raise `Stuck`."""
    form = linear_form(place, law)
    simpler = form.conclusion.args[1]
    value = _decided(algebra(eq(mass(simpler, x), mass_at(simpler, x)), unfolding=["mass", "Pr"]))
    return value if simpler is law else transitive(congruent(mass(law, x), {0: form}), value)


@rewrite("mass")
def plain_mass(place: Place, term: Term) -> Theorem:
    return mass_value(place, *term.args)


@rewrite("finite_density")
def plain_density(place: Place, term: Term) -> Theorem:
    return unfold(term)


@source("mass finite_density")
def sign_of_mass(place: Place, term: Term) -> Iterator[Theorem]:
    equation = mass_value(place, *term.args) if uses(term, "mass") else unfold(term)
    value = equation.conclusion.args[1]
    if sign := place.prove(ZERO < value) or place.prove(ZERO <= value):
        yield transitive(sign, symmetric(equation))


@source("@")
def sign_of_weight(place: Place, term: Term) -> Iterator[Theorem]:
    weight, x = term.args
    if weight.type.parts[1] == REAL and x.type.finite and (weight.op != "var" or dist(weight) in place.facts):
        yield cited(place, "weight-nonnegative", mu=weight, o=x)


@consequence(_FINITENESS)
def finiteness(place: Place, fact: Theorem) -> Iterator[Theorem]:
    spelled = transported(fact, symmetric(defined_as(fact.conclusion)))
    proper = unfold(spelled.conclusion.args[0])
    yield use(spelled, facts=[transported(place.require(proper.conclusion.args[1]), proper)])


@move(_FINITENESS)
def by_domination(place: Place, goal: Term, effort: int) -> Theorem:
    meaning = defined_as(goal)
    proper, needed = meaning.conclusion.args[1].args
    return transported(discharge(proper, place.require(needed, effort)), meaning)


def _with_samplers(place: Place, formula: Term) -> tuple[dict[str, Term], list[Theorem], list[Theorem]]:
    """For the two laws of a word: the values for a lemma about samplers, that they are laws, and their equations."""
    first, second = (sampler(place, law) for law in formula.args)
    values = {"mu": first.weight, "X": first.value, "nu": second.weight, "Y": second.value}
    return values, [first.is_law, second.is_law], [first.equation, second.equation]


@consequence("finite_dominated")
def supports(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """Where the first law has mass, so has the second. That is said in each way that a domain spells it."""
    (first, second), (x, inner) = fact.conclusion.args, place.point(points(fact.conclusion.args[0]))
    values, laws, equations = _with_samplers(place, fact.conclusion)
    same = transported(fact, symmetric(congruent(fact.conclusion, dict(enumerate(equations)))))
    before, after = (congruent(mass(law, x), {0: e}) for law, e in zip((first, second), equations, strict=True))
    premise = ZERO < mass(first, x)
    found = cite(inner, "laws/support", *laws, same, transitive(assume(premise), before), y=x, **values)
    positive = transitive(found, symmetric(after))
    yield generalize(x, discharge(premise, positive))
    if drawn(second):
        chance = transitive(positive, mass_value(inner, second, x))
        for formula in dict.fromkeys([chance.conclusion, plain(chance.conclusion, ["Pr"])]):
            yield generalize(x, discharge(premise, algebra(formula, chance, unfolding=["Pr"])))


def _positive_factors(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """Of a positive product of masses."""
    yield fact
    if (whole := fact.conclusion.args[1]).op == "*":
        for factor in (_a, _b):
            rule = scalar_rule(ZERO < factor, ZERO <= _a, ZERO <= _b, ZERO < _a * _b)
            yield from _positive_factors(place, cited(place, rule, fact, a=whole.args[0], b=whole.args[1]))


@move("finite_dominated")
def by_support(place: Place, goal: Term, effort: int) -> Theorem | None:
    values, laws, equations = _with_samplers(place, goal)
    o, inner = place.point(values["mu"].type.parts[0])
    possible, there = ZERO < values["mu"](o), mass(goal.args[1], values["X"](o))
    inner = inner.assuming(possible)
    if not (found := deepening(inner.knowing(*_positive_factors(inner, assume(possible))), ZERO < there, effort)):
        return None
    everywhere = generalize(o, discharge(possible, transitive(found, congruent(there, {0: equations[1]}))))
    return transported(
        cite(place, "laws/dominated", *laws, everywhere, **values), congruent(goal, dict(enumerate(equations)))
    )


@move("=>", rank=4)
def no_negative_weight(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A mixture has no value if a weight is negative or they do not add up to 1. That is said by `C => 0 != 0`."""
    if not any(part is _ABSURD for part in conjuncts(goal.args[1])):
        return None
    return logic(goal, [place.require(goal.args[0].args[0], effort)]) if goal.args[0].op == "not" else None
