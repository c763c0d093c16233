"""A claim about all spaces may be readable only about finite ones. It must not then be settled for a cheap reason.

No finite space carries a Gaussian or an endless family of independent coins, and every finite law has an atom.
"""

from dataclasses import replace

from symbolic.kernel.claims import Claim
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import ONE, TRUE, Term, subterms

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

    That needs the givens about a family to agree on the law and the interval, and its members to be random alone.
    """
    said: dict[Term, set[tuple[Term, ...]]] = {}
    for term in subterms(claim.given):
        if _word(term) in _AMONG:
            law, members, *interval = term.args
            for x in members.free:
                if x.type.parts[:1] != members.type.parts[:1]:
                    return False
                said.setdefault(x, set()).add((law, *interval))
    return all(len(ways) == 1 for ways in said.values())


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
