"""The one place where a verdict is given: from a claim, and the theorems and the witness offered for it."""

from collections.abc import Callable, Mapping, Sequence
from contextlib import suppress
from dataclasses import dataclass, field

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim, Instance, leaves, symbols
from symbolic.kernel.domains import conditions
from symbolic.kernel.enclosure import SIGNS, Enclosure, is_comparison, within
from symbolic.kernel.entropy import entropies
from symbolic.kernel.evaluator import Evaluator
from symbolic.kernel.limits import Rejected, spend
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import FALSE, ONE, Term, conjunction, conjuncts, forall, implies, make, negation, replace
from symbolic.kernel.theorem import Theorem, rule
from symbolic.kernel.types import REAL, Type
from symbolic.kernel.values import Undecided

VERDICTS = {"derivation": "proved", "counterexample": "refuted", "no-value": "undefined", "contradiction": "vacuous"}
"""What each method of proof shows, once it has been checked."""


@dataclass(frozen=True)
class Proof:
    """The last step of a derivation or a contradiction is its result. Other steps may help to check the witness."""

    method: str
    steps: Sequence[Theorem] = ()
    witness: Instance | None = None
    threshold: Term | None = None
    growth: Mapping[Term, Term] = field(default_factory=dict)
    """Sequences for the large variable and those tied to it, which meet the givens. Its name is their index."""


@dataclass(frozen=True, eq=False)
class Checked:
    """A certificate that replayed."""

    id: str
    hash: str
    claim: Claim
    proof: Proof
    verdict: str
    statement: str


@rule
def cite(cited: Checked) -> Term:
    """Another certificate's claim. Its givens and its named assumptions both become premises."""
    claim = cited.claim
    if cited.verdict not in ("proved", "conditional") or claim.instance is not None or claim.large is not None:
        raise Rejected(f"{cited.id} is not a proved claim about all values of its variables")
    formula = implies(*claim.hypotheses, claim.goal)
    for variable in reversed(claim.variables):
        formula = forall(variable, formula)
    return formula


def judge(claim: Claim, proof: Proof) -> str:
    if proof.method not in VERDICTS:
        raise Rejected(f"the method must be one of {', '.join(VERDICTS)}")
    beyond = _beyond_threshold(claim, proof)
    if proof.method in ("derivation", "contradiction") and claim.instance is None:
        goal = claim.goal if proof.method == "derivation" else FALSE
        if not proof.steps or proof.steps[-1].conclusion is not goal:
            raise Rejected(f"the proof does not end at {goal}")
        for hypothesis in proof.steps[-1].hypotheses - {*claim.hypotheses, *beyond}:
            raise Rejected(f"the proof assumes {hypothesis}, which the claim does not give")
        required = [*claim.hypotheses, *beyond] if proof.method == "derivation" else []
    else:
        required = obligations(claim, proof.method)
    for value in dict.fromkeys(() if claim.total else leaves(claim.instance)):
        spend(len(conditions(value, True)))
        required += conditions(value, True)
    required += _without_end(claim, proof)
    if required:
        holds = _witness(claim, proof)
        for formula in dict.fromkeys(required):
            if not holds(formula):
                raise Rejected(f"at the witness, {formula} is false")
        if proof.method == "no-value" and set(claim.needed) != set(claim.domain):
            with suppress(Undecided):  # if this is not clear, the statement still says which values are asked for
                if holds(conjunction(claim.needed)):
                    raise Rejected("at the witness, only a part that the conclusion does not need is without a value")
    return "conditional" if claim.assumes and proof.method == "derivation" else VERDICTS[proof.method]


def obligations(claim: Claim, method: str) -> list[Term]:
    """What must hold at the witness, or at the claim's own instance."""
    if method == "contradiction":
        return [negation(conjunction(claim.hypotheses))]
    if method == "no-value":
        return [*claim.hypotheses, negation(conjunction(claim.domain))]
    conclusion = expand(claim.conclusion)
    return [*claim.hypotheses, *claim.domain, negation(conclusion) if method == "counterexample" else conclusion]


def _beyond_threshold(claim: Claim, proof: Proof) -> list[Term]:
    if claim.large is None and proof.threshold is None:
        return []
    if claim.large is None or proof.threshold is None or proof.threshold.type != REAL:
        raise Rejected("a proof names a threshold exactly when the claim is about a large variable")
    if not symbols(proof.threshold) <= {*claim.variables, *map(Type, claim.types)} - claim.varying:
        raise Rejected(f"the threshold may use only variables that no given ties to {claim.large}")
    return [expand(proof.threshold) <= claim.large]


def along_growth(claim: Claim, proof: Proof) -> list[Term]:
    """What shows, at the witness, that the givens are met at arbitrarily large values."""
    n, tied = claim.large, claim.tied_to_large
    if n is None or proof.method != "derivation" or n not in proof.growth or not proof.growth.keys() <= tied:
        raise Rejected("only a derivation has a growth, for its large variable and for those tied to it")
    if not all(symbols(value) <= {n} for value in proof.growth.values()):
        raise Rejected(f"the values in a growth may use only {n}, which counts 1, 2, 3, ...")
    values = {x: expand(value) for x, value in proof.growth.items()}
    moved = [replace(formula, values) for formula in claim.hypotheses if formula.free & values.keys()]
    return [forall(n, implies(make("integer", n), ONE <= n, formula)) for formula in (n <= values[n], *moved)]


def _without_end(claim: Claim, proof: Proof) -> list[Term]:
    """What else must hold at the witness of a claim about a large variable."""
    if proof.growth:
        return along_growth(claim, proof)
    if claim.large is None or proof.threshold is None or met_without_end(claim, proof):
        return []
    if not Enclosure(part for formula in claim.hypotheses for part in conjuncts(formula)).of(claim.large).hi[0]:
        raise Rejected(f"the givens bound {claim.large}, so it cannot be large")
    return [*conditions(proof.threshold, True)]  # the threshold is printed as a given


def met_without_end(claim: Claim, proof: Proof) -> bool:
    """Once judged: is it known that the verdict does not come from givens that fail at all large values?

    A derivation shows that by a growth, unless intervals do as the large variable alone rises from the witness.
    """
    n = claim.large
    if n is None or proof.method != "derivation" or proof.growth:
        return True
    parts = [p for f in claim.hypotheses for p in conjuncts(f) if n in p.free and p is not make("integer", n)]
    if not parts:
        return True
    k = terms.fresh("k", REAL, claim.variables)
    start, *parts = (at_witness(claim, proof, f) for f in (n <= k, *(replace(part, {n: k}) for part in parts)))
    enclosure = Enclosure([start])

    def evident(formula: Term) -> bool:
        if formula.op == "not" and formula.args[0].op == "=" and is_comparison(formula.args[0]):
            return enclosure.of(formula.args[0].args[1] - formula.args[0].args[0]).nonzero
        return is_comparison(formula) and within(enclosure.of(formula.args[1] - formula.args[0]), SIGNS[formula.op])

    return all(map(evident, parts))


def evaluator_at(
    claim: Claim, instance: Instance, proved: Sequence[Term] = (), moving: Sequence[Term] = ()
) -> Evaluator:
    if sorted(instance.sizes) != claim.types or not set(claim.variables) <= {*instance.values, *moving}:
        raise Rejected("an instance must give a size to each type and a value to each variable")
    evaluator = Evaluator(instance.sizes, proved, weights=instance.weights)
    for variable, table in instance.values.items():
        if variable not in moving:
            evaluator.assign(variable, table)
    return evaluator


def _witness(claim: Claim, proof: Proof) -> Callable[[Term], bool]:
    instance = claim.instance or proof.witness or Instance()
    known = dict.fromkeys(step.conclusion for step in proof.steps if not step.hypotheses)
    n, values = _substituted(claim, proof)
    moving = [] if n is None else [n, *values]
    evaluator = evaluator_at(claim, instance, [*known], moving) if claim.types else Evaluator({}, known)

    def holds(formula: Term) -> bool:
        formula = _with_values(claim, proof, formula, n, values)
        if claim.types and claim.large is not None and formula.op == "forall" and formula not in known:
            numbers = [t for t in terms.subterms([formula]) if t.type == REAL and not t.loose and symbols(t)]
            formula = replace(formula, {t: terms.as_term(evaluator.value(t)) for t in numbers})
        return formula in known or evaluator.holds(formula)

    return holds


def _substituted(claim: Claim, proof: Proof) -> tuple[Term | None, dict[Term, Term]]:
    """The variable that a witness against `large` leaves free, and the witness's values that go into formulas.

    In a claim with types those are the values that move with that variable. The evaluator holds the others.
    """
    witness = proof.witness or Instance()
    n = claim.large if proof.method != "derivation" else None
    values = {x: value for x, value in witness.values.items() if isinstance(value, Term)}
    spend(len(witness.values) >> 2)
    if claim.types:
        values = {x: value for x, value in values.items() if n in value.free}
    if n in witness.values or (not claim.types and set(values) != set(claim.variables) - {n}):
        raise Rejected("the witness must give a term for each variable, and for nothing else")
    tied = claim.tied_to_large
    spend(len(values))
    for variable, value in values.items():
        if not value.free <= ({n} if variable in tied else set()) or terms.random_variables([value]):
            fixed = f", and no conjunct of a given ties it to {n}" if n in value.free and variable not in tied else ""
            raise Rejected(f"the witness's value for {variable} is not a constant{fixed}")
    return n, {x: expand(value) for x, value in values.items()}


def at_witness(claim: Claim, proof: Proof, formula: Term) -> Term:
    """An expanded formula, with the witness's numbers in it. Against `large(n)`, it must hold for all large n."""
    return _with_values(claim, proof, formula, *_substituted(claim, proof))


def _with_values(claim: Claim, proof: Proof, formula: Term, n: Term | None, values: dict[Term, Term]) -> Term:
    if claim.random:
        if proof.witness is None or proof.witness.distribution is None:
            raise Rejected("the witness has no distribution for the random variables")
        values = values | entropies([*claim.hypotheses, claim.goal, formula], *proof.witness.distribution)
    formula = replace(formula, values) if values else formula
    if n is None or n not in formula.free:
        return formula
    whole = [make("integer", n)] if n in claim.integers else []
    return forall(n, implies(*whole, replace(_beyond_threshold(claim, proof)[0], values), formula))
