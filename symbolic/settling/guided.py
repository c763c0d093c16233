"""One step of a user's own proof, by the search, which instances of the givens guide as they do in `prove`."""

from dataclasses import replace

from symbolic.kernel.logic import generalize, use
from symbolic.kernel.terms import ZERO, Term, forall, implies, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, arrow
from symbolic.numerics.polynomials import variables
from symbolic.provers.moves import words
from symbolic.provers.moves.index import spelled
from symbolic.provers.moves.place import Shared
from symbolic.provers.moves.proving import shown
from symbolic.provers.moves.table import LONG, head
from symbolic.provers.moves.written import place_of
from symbolic.provers.steps.argument import Argument, By
from symbolic.refuters.models import Models


def _searched(proof: Argument, formula: Term, by: By) -> Theorem:
    lemmas, claim = [*map(spelled, proof.read(by))], proof.claim
    place = place_of(proof, formula, *(value for lemma in lemmas for value in lemma.values.values()))
    assumed = tuple(sorted(map(words.plain, place.hypotheses - {*claim.hypotheses}), key=str))
    points = tuple(x for x in variables(formula, *assumed) if x not in claim.variables)
    guided = replace(place, shared=Shared(Models(claim).plausible), points=points, assumed=assumed)
    place = guided if guided.plausible(words.plain(formula)) else place
    return shown(place.with_lemmas(*lemmas), formula, LONG)


def _possible(proof: Argument, outcome: Term) -> list[Term]:
    """That the outcome has a positive weight in the claim's own space."""
    parts = subterms(map(proof.term, (proof.claim.conclusion, *proof.claim.hypotheses)))
    weights = (part for part in parts if part.type == arrow(outcome.type, REAL) and not part.loose)
    own = [weight for weight in weights if head(weight) in ("standard", "supersample") or weight.data == "mu"]
    return [ZERO < weight(outcome) for weight in own[:1]]


def settled(proof: Argument, formula: Term, by: By) -> Theorem:
    """A random formula has the outcome `o` free, and the search needs that bound. Raises `Stuck` without a proof."""
    o = next((x for x in formula.free if x.data == "o" and x.type != REAL), None)
    if o is None:
        return _searched(proof, formula, by)
    is_fixed = o in proof.scope.fixed
    facts = [fact.theorem for fact in proof.scope.facts if o in fact.theorem.conclusion.free]
    for premise in (*([] if is_fixed else _possible(proof, o)), *(fact.conclusion for fact in reversed(facts))):
        formula = implies(premise, formula)
    found = use(_searched(proof, forall(o, formula), by), [o], facts)
    return found if is_fixed else generalize(o, found)
