"""Carries a theorem about means from finite spaces to all spaces, by the law `mean-atoms`."""

from collections.abc import Callable, Sequence
from functools import partial

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import assume, at_types, discharge, generalize, law, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, TRUE, Term, eq, fn, fresh, make, negation, replace, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL, Type, arrow, product
from symbolic.language.functions import fst, pair, snd
from symbolic.provers.moves import words
from symbolic.provers.moves.index import spelled
from symbolic.provers.moves.matches import concluded
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.proving import shown
from symbolic.provers.moves.table import SHORT
from symbolic.provers.moves.topics.cases import branch
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument, By
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.rewriting import symmetric
from symbolic.provers.tactics import substituted


def transfer(argument: Argument, goal: Term | str | None = None, by: By = ()) -> Lemma:
    """Shows the goal, or the claim's conclusion, by the search on a finite space, with the lemmas named.

    The facts about means that have no quantifier hold there too. All these means must be routinely integrable.
    """
    formula = argument.term(argument.claim.conclusion if goal is None else goal)
    place, lemmas = place_of(argument, formula), [*map(spelled, argument.read(by))]

    def prove(there: Place, finite: Term) -> Theorem:
        direct = (there.attempt(partial(concluded, there, lemma, finite)) for lemma in lemmas)
        return next(filter(None, direct), None) or shown(there.with_lemmas(*lemmas), finite, SHORT)

    facts = [fact for f, fact in place.facts.items() if f.op in ("<", "<=", "=") and _means([f])]
    found = on_atoms(place, words.plain(formula), facts, prove)
    return argument.keep(words.folded(formula, found))


def on_atoms(place: Place, goal: Term, facts: Sequence[Theorem], prove: Callable[[Place, Term], Theorem]) -> Theorem:
    """The goal, from what `prove` gives for it where each mean in it and in the facts is a weighted sum."""
    means = _means([goal, *(fact.conclusion for fact in facts)])
    space, index = means[0].args[0].type.parts[0], _index_type(len(means))
    i, atoms = fresh("i", index, place.fixed), arrow(index, BOOL)
    weight, points = fresh("weight", arrow(atoms, REAL), place.fixed), fresh("point", arrow(atoms, space), place.fixed)
    family = _family(i, [place.require(make("integrable", mean.args[0])) for mean in means])
    rule = use(at_types(law("mean-atoms"), {"A": index, "'A": space}), [fn(i, family.conclusion.args[0]), goal])
    case = rule.conclusion.args[1].args[0].args[0](weight).args[0](points)
    is_law, matched, o = case.args[0], case.args[1].args[0], var("o#", atoms)
    stages, finite = [], goal
    for k, mean in enumerate(means):
        weighted = DEFINITIONS["E"](weight, fn(o, mean.args[0](points(o))))
        equation = algebra(eq(mean, weighted), use(assume(matched), [_position(k, len(means))]))
        facts = [substituted(fact, equation, _pattern(fact.conclusion, mean)) for fact in facts]
        stages.append((symmetric(equation), _pattern(finite, mean)))
        finite = replace(finite, {mean: weighted})
    found = prove(
        place.knowing(algebra(DEFINITIONS["dist"](weight), assume(is_law), unfolding=["dist"]), *facts), finite
    )
    for stage in reversed(stages):
        found = substituted(found, *stage)
    always = generalize(weight, generalize(points, discharge(is_law, discharge(matched, found))))
    return use(rule, facts=[generalize(i, family), always])


def _means(formulas: Sequence[Term]) -> list[Term]:
    """Each comes before those that are within it."""
    return sorted((t for t in subterms(formulas) if t.op == "mean" and not t.loose), key=lambda t: -t.depth)


def _pattern(formula: Term, part: Term) -> Term:
    x = fresh("x", part.type, [formula])
    return fn(x, replace(formula, {part: x}))


def _index_type(count: int) -> Type:
    """A row of bits, of which the first that is set says which function is meant."""
    return product(BOOL, _index_type(count - 1)) if count > 1 else BOOL


def _position(k: int, count: int) -> Term:
    return pair(FALSE if k else TRUE, _position(max(k - 1, 0), count - 1)) if count > 1 else TRUE


def _family(i: Term, integrable: Sequence[Theorem]) -> Theorem:
    """Whichever of the functions the index picks is integrable."""
    if len(integrable) == 1:
        return integrable[0]
    parts = (integrable[0], _family(snd(i), integrable[1:]))
    choice = make("if", fst(i), *(part.conclusion.args[0] for part in parts))
    f = var("f", choice.type)
    cases = [
        discharge(side, substituted(part, symmetric(branch(choice, assume(side))), fn(f, make("integrable", f))))
        for side, part in zip((fst(i), negation(fst(i))), parts, strict=True)
    ]
    return logic(make("integrable", choice), cases)
