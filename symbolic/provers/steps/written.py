"""Proves a typed claim in one step, from the lemmas that its author names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from symbolic.kernel.certificate import claim_hash, read_claim
from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import assume, logic, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.notation import uses
from symbolic.kernel.printer import own_definitions
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, fresh, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.vocabulary import FINITENESS
from symbolic.language.probability import LAWS, loss_in
from symbolic.language.writer import Document
from symbolic.provers.steps.abbreviations import closed, for_proofs, opened
from symbolic.provers.steps.argument import Argument, Unproved
from symbolic.provers.steps.foundations import argument_for, promised
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.unfolding import with_indicators

_SPELLINGS = ((), ("r",), ("R",), ("R", "r"), ("joint",), ("subgaussian", "joint"))
"""The definitions that a step tries to spell out, in turn."""


def cited(id_: str, data: Document, bound: Sequence[str] = ()) -> Lemma:
    """The conclusion of a certificate's claim. `bound` names the variables that it starts by binding."""
    claim = read_claim(data)[0]
    theorem = for_proofs(promised(id_, claim_hash(data), claim), claim, working := opened(claim))
    if working.defined:
        whole = use(theorem, working.variables, [*map(assume, working.hypotheses)])
        fact = logic(expand(working.conclusion), [whole])
        plain = with_indicators(fact.conclusion)
        theorem = closed(fact if plain is fact.conclusion else algebra(plain, fact), working)
    return Lemma(theorem, [*(x.data for x in claim.variables), *bound], id_)


def leading(claim: Claim, names: Sequence[str]) -> tuple[dict[str, Term], Term]:
    """The variables that the conclusion starts by binding, by the author's names, and what it says of them."""
    variables, body = dict[str, Term](), claim.conclusion
    for name in names:
        if body.op == "forall":
            variables[name] = fresh(name, body.args[0].type.parts[0], [*claim.variables, *variables.values()])
            body = body.args[0](variables[name])
    return variables, body


def derived(
    claim: Claim, names: Sequence[str], by: Sequence[Lemma], earlier: Sequence[Lemma], left: list[Unproved]
) -> Theorem:
    """The claim's goal. `names` are as for `leading`. `left` gets the failures on the part in hand."""
    argument, (variables, body) = argument_for(claim), leading(claim, names)
    here = {x.data: x for x in claim.variables} | variables
    named, others = ([found for lemma in each for found in _readings(lemma, here)] for each in (by, earlier))
    givens = [argument.given(formula) for formula in claim.given if _is_own(formula)]
    choices = [named, *([[*named, *givens]] if givens else []), *([[*named, *others]] if others else [])]
    parts = [_shown(argument, condition, choices, left) for condition in claim.domain]
    parts.append(argument.show(expand(claim.conclusion), _shown(argument, expand(body), choices, left)))
    return logic(claim.goal, [part.theorem for part in parts])


def _readings(lemma: Lemma, here: Mapping[str, Term]) -> list[Lemma]:
    """With each open variable as its namesake here, as far as the types allow; and then as it is."""
    meant = lemma
    for name in lemma.names:
        if name in here and name not in lemma.values:
            with suppress(TypeError):
                meant = Match(meant(**{name: here[name]})).lemma
    return [meant] if meant is lemma or lemma.values else [meant, lemma]


def _shown(argument: Argument, goal: Term, choices: Sequence[Sequence[Lemma]], left: list[Unproved]) -> Lemma:
    """By the first list of lemmas that serves. The words of the language are spelled out, and others if need be."""
    if (plain := with_indicators(goal)) is not goal:
        return argument.show(goal, _shown(argument, plain, choices, left))
    left.clear()
    for lemmas in choices:
        used = [part.data for part in subterms([goal, *(x.theorem.conclusion for x in lemmas)]) if part.op == "def"]
        words = [d.name for d in own_definitions(d(*d.parameters) for d in used) if d not in FINITENESS]
        present = {d.name for d in used}
        for more in dict.fromkeys(tuple(name for name in names if name in present) for names in _SPELLINGS):
            try:
                return argument.show(goal, lemmas, [*(name for name in words if name not in ("R", "r")), *more])
            except Unproved as error:
                left.append(error)
    raise left[0]


def _is_own(given: Term) -> bool:
    """What a declaration or a setting gives is known to every step."""
    return given not in (*LAWS, loss_in(0, 1)) and not uses(given, "dist")
