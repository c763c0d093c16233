"""Terms about measures from text, and a tactic for the law `mean-atoms`."""

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, TRUE, eq, fn, implies, make, negation, var
from symbolic.kernel.text import Reader
from symbolic.kernel.types import BOOL, arrow, product
from symbolic.kernel.vocabulary import WORDS

INDEX = product(BOOL, BOOL)
ATOMS = arrow(INDEX, BOOL)


def reader(*declared):
    """Reads terms in which these variables, each `name TYPE`, and the words of the language may occur."""
    return Reader([Reader([], {}).term(f"(: {text})") for text in declared], {**DEFINITIONS, **WORDS}).term


def mean(function):
    return make("mean", function)


def integrable(function):
    return make("integrable", function)


def part(theorem, side):
    return logic(theorem.conclusion.args[side], [theorem])


def backwards(predicate, equation, theorem):
    """From `a = b` and `predicate(b)`, conclude `predicate(a)`."""
    a, b = equation.conclusion.args
    w = var("w", a.type)
    substitute = at_types(law("substitute"), {"'A": a.type})
    same = logic(implies(predicate(a), predicate(a)))
    return use(substitute, [fn(w, implies(predicate(w), predicate(a))), a, b], [equation, same, theorem])


def by_atoms(facts, finite):
    """`facts` call up to four functions integrable. `finite(weight, X, dist, equations)` proves the goal on points."""
    functions = [fact.conclusion.args[0] for fact in facts]
    space, i, o = functions[0].type.parts[0], var("i", INDEX), var("o", ATOMS)
    weight, X, f = var("mu", arrow(ATOMS, mean(functions[0]).type)), var("X", arrow(ATOMS, space)), (functions * 4)[:4]
    family = make("if", make("fst", i), make("if", make("snd", i), *f[:2]), make("if", make("snd", i), *f[2:]))

    def each(choice):
        if choice in functions:
            return facts[functions.index(choice)]
        cases = []
        for name, case, branch in zip(
            ("if-true", "if-false"), (choice.args[0], negation(choice.args[0])), choice.args[1:], strict=True
        ):
            equation = use(at_types(law(name), {"'A": choice.type}), choice.args, [assume(case)])
            cases.append(discharge(case, backwards(integrable, equation, each(branch))))
        return logic(integrable(choice), cases)

    atoms = at_types(law("mean-atoms"), {"A": INDEX, "'A": space})
    premise = use(atoms, [fn(i, family), TRUE]).conclusion.args[1].args[0].args[0](weight).args[0](X)
    dist, same = premise.args[0], premise.args[1].args[0]
    places = [make("pair", a, b) for a in (TRUE, FALSE) for b in (TRUE, FALSE)]
    equations = [
        algebra(eq(mean(g), DEFINITIONS["E"](weight, fn(o, g(X(o))))), use(assume(same), [place]))
        for g, place in zip(functions, places, strict=False)
    ]
    result = finite(weight, X, assume(dist), equations)
    for_all_points = generalize(weight, generalize(X, discharge(dist, discharge(same, result))))
    return use(atoms, [fn(i, family), result.conclusion], [generalize(i, each(family)), for_all_points])
