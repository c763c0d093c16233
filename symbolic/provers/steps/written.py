"""Proves a typed claim in one step, from the lemmas that its author names."""

from collections.abc import Mapping, Sequence
from contextlib import suppress

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.logic import assume, logic, use
from symbolic.kernel.meaning import expand
from symbolic.kernel.notation import uses
from symbolic.kernel.printer import own_definitions
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ONE, ZERO, Term, fresh, rebuild, subterms
from symbolic.kernel.verdicts import Checked, Proof, cite
from symbolic.kernel.vocabulary import FINITENESS
from symbolic.language.functions import indicator
from symbolic.language.probability import LAWS, loss_in
from symbolic.provers.steps.abbreviations import closed, for_proofs, opened
from symbolic.provers.steps.argument import Argument, Unproved
from symbolic.provers.steps.examples import example
from symbolic.provers.steps.foundations import argument_for
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.trimming import trimmed

_SPELLINGS = ((), ("r",), ("R",), ("R", "r"), ("joint",), ("subgaussian", "joint"))
"""The definitions that a step tries to spell out, in turn."""


def cited(checked: Checked, bound: Sequence[str] = ()) -> Lemma:
    """Only its conclusion, without that this has a value. `bound` names the variables that it starts by binding."""
    claim = checked.claim
    theorem = for_proofs(cite(checked), claim, working := opened(claim))
    if working.defined:
        whole = use(theorem, working.variables, [*map(assume, working.hypotheses)])
        fact = logic(expand(working.conclusion), [whole])
        plain = _with_indicators(fact.conclusion)
        theorem = closed(fact if plain is fact.conclusion else algebra(plain, fact), working)
    return Lemma(theorem, [*(x.data for x in claim.variables), *bound], checked.id)


def leading(claim: Claim, names: Sequence[str]) -> tuple[dict[str, Term], Term]:
    """The variables that the conclusion starts by binding, by the author's names, and what it says of them."""
    variables, body = dict[str, Term](), claim.conclusion
    for name in names:
        if body.op == "forall":
            variables[name] = fresh(name, body.args[0].type.parts[0], [*claim.variables, *variables.values()])
            body = body.args[0](variables[name])
    return variables, body


def derivation(claim: Claim, names: Sequence[str], by: Sequence[Lemma]) -> Proof:
    """`names` are as for `leading`. Raises `Unproved`, with the goal that was left."""
    argument, (variables, body) = argument_for(claim), leading(claim, names)
    here = {x.data: x for x in claim.variables} | variables
    lemmas = [found for lemma in by for found in _readings(lemma, here)]
    parts = [_shown(argument, expand(body), lemmas)]
    parts = [argument.show(expand(claim.conclusion), parts)]
    parts += [_shown(argument, condition, lemmas) for condition in claim.domain]
    witness, support = example(claim, Instance())
    return Proof("derivation", trimmed([*support, logic(claim.goal, [part.theorem for part in parts])]), witness)


def _readings(lemma: Lemma, here: Mapping[str, Term]) -> list[Lemma]:
    """With each open variable as its namesake here, as far as the types allow; and then as it is."""
    meant = lemma
    for name in lemma.names:
        if name in here and name not in lemma.values:
            with suppress(TypeError):
                meant = Match(meant(**{name: here[name]})).lemma
    return [meant] if meant is lemma or lemma.values else [meant, lemma]


def _with_indicators(term: Term) -> Term:
    """The library guards a term by a factor, where the language has `if`."""
    term = rebuild(term, [*map(_with_indicators, term.args)])
    guarded = term.op == "if" and term.args[2] is ZERO and term.args[1] is not ONE
    return indicator(term.args[0]) * term.args[1] if guarded else term


def _shown(argument: Argument, goal: Term, by: Sequence[Lemma]) -> Lemma:
    """The words of the language are spelled out. So are other definitions, and givens are used, if that is not enough."""
    if (plain := _with_indicators(goal)) is not goal:
        return argument.show(goal, _shown(argument, plain, by))
    givens = [argument.given(formula) for formula in argument.claim.given if _is_own(formula)]
    errors = []
    for lemmas in (by, [*by, *givens])[: 1 + bool(givens)]:
        used = [part.data for part in subterms([goal, *(x.theorem.conclusion for x in lemmas)]) if part.op == "def"]
        words = [d.name for d in own_definitions(d(*d.parameters) for d in used) if d not in FINITENESS]
        present = {d.name for d in used}
        for more in dict.fromkeys(tuple(name for name in names if name in present) for names in _SPELLINGS):
            try:
                return argument.show(goal, lemmas, [*(name for name in words if name not in ("R", "r")), *more])
            except Unproved as error:
                errors.append(error)
    raise errors[0]


def _is_own(given: Term) -> bool:
    """What a declaration or a setting gives is known to every step."""
    return given not in (*LAWS, loss_in(0, 1)) and not uses(given, "dist")
