"""A claim about all spaces may be readable only about finite ones. It must not then be settled for a cheap reason.

No finite space carries a Gaussian or an endless family of independent coins, and every finite law has an atom.
"""

from dataclasses import replace

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import ONE, TRUE, Term, opened, subterms, var
from symbolic.kernel.types import REAL

_NORMAL = ("normal_law", "vector_normal_law")
_AMONG, _ALL = (tuple(f"finite_{word}_{reach}" for word in ("indep", "iid")) for reach in ("among", "all"))


def _word(term: Term) -> str:
    return str(term.data.name) if term.op == "def" else term.op


def evaluates_better(claim: Claim) -> bool:
    """Whether it has a word that all spaces define by test functions, and finite ones by masses."""
    words = {_word(term) for term in subterms(claim.formulas)}
    return any(word.startswith("any_") and word != "any_subgaussian" for word in words) and words.isdisjoint(_NORMAL)


def objection(claim: Claim, method: str) -> str | None:
    """Why a proof by this method would say nothing about all spaces."""
    words = {_word(term) for term in subterms(claim.formulas)}
    if method == "contradiction":
        return "the givens may be met on a space that is not finite"
    if method == "derivation":
        if words.intersection(_NORMAL):
            return "a claim with Normal is proved for all spaces or not at all"
        return "no finite space carries a whole independent family" if words.intersection(_ALL) else None
    return None if _extends(claim) else "the counterexample is not shown to extend to the whole independent family"


def _extends(claim: Claim) -> bool:
    """The reader's interval holds every member that is named, so the others can be fresh copies of one.

    That needs the givens about a family to agree on the law and the interval, and nothing to be said of the whole.
    """
    said: dict[Term, set[tuple[Term, ...]]] = {}
    for term in subterms(claim.given):
        if _word(term) in _AMONG:
            law, members, *interval = term.args
            if not _are_alike(members, equal_laws="iid" in _word(term)):
                return False
            for x in members.free:
                said.setdefault(x, set()).add((law, *interval))
    whole = {x for term in subterms(claim.formulas) if _word(term) in _ALL for x in term.args[1].free}
    return all(len(ways) == 1 for ways in said.values()) and whole.isdisjoint(said)


def _are_alike(members: Term, equal_laws: bool) -> bool:
    """Whether they are made of random families alone, and for equal laws by one formula at every index."""
    if any(x.type.parts[:1] != members.type.parts[:1] for x in members.free):
        return False
    outcome, at_outcome = opened(members, "#outcome")
    index = var("#index")
    entries = {x(outcome)(index) for x in members.free if x.type.parts[1].parts[:1] == (REAL,)}
    rest = terms.replace(at_outcome(index), {entry: var("#entry", entry.type) for entry in entries})
    return not equal_laws or index not in rest.free


def as_proved(claim: Claim) -> Claim:
    """What a derivation shows. A strict relation may fail in the limit, so then it rests on the assumption `finite`."""
    return replace(claim, assumes={**claim.assumes, "finite": TRUE}) if _is_strict(claim.conclusion) else claim


def _is_strict(formula: Term, holds: bool = True) -> bool:
    word, args = _word(formula), formula.args
    if word == "not":
        return _is_strict(args[0], not holds)
    if word in ("and", "or"):
        return any(_is_strict(arg, holds) for arg in args)
    if word in ("<", ">", "!=", "some"):
        return holds
    if not holds:
        return True
    if word == "=>" and any(_word(term) == "E" for term in subterms(args[:1])) and _is_strict(args[0], False):
        return True  # no finite space need meet this premise
    if word in ("=>", "forall", "fn"):
        return _is_strict(args[-1])
    if word == "=" and args[1] is ONE and _word(args[0]) == "E" and args[0].args[1].op == "fn":
        body = args[0].args[1].args[0]  # of `Pr(C) = 1`
        return is_indicator(body) and _is_strict(body.args[0])
    return (
        word == "="
        and args[0].type == formula.type
        and any(_is_strict(arg, side) for arg in args for side in (True, False))
    )
