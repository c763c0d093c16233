"""What an `unknown` can say: the goal that was left, and the standard givens that might be missing."""

from collections.abc import Iterator
from itertools import combinations

from symbolic.kernel.claims import Claim
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import Term, subterms
from symbolic.kernel.types import REAL, Type
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.printed import claim_printer
from symbolic.provers.moves.place import Place
from symbolic.system.text import shortened

_LONGEST = 400


def goal_text(claim: Claim, goal: Term, place: Place | None = None) -> str:
    """With what was assumed on the way to it."""
    assumed = [formula for formula in place.assumed if formula.op != "integer"] if place else []
    printer = claim_printer(claim, goal, *assumed)
    where = f", where {' and '.join(map(printer.text, assumed))}" if assumed else ""
    return shortened(f"{printer.text(goal)}{where}", _LONGEST)


def _is_outcome(type_: Type) -> bool:
    return type_.name in ("O", "'O")


def standard_givens(claim: Claim) -> Iterator[str]:
    """Those about the variables of the conclusion, the weakest first. Some may not read beside the claim."""
    weights = {term.args[0] for term in subterms(claim.given) if uses(term, "dist")}
    used = [x for x in claim.variables if x in claim.conclusion.free and x not in weights]
    random = [x for x in used if x.type.parts and _is_outcome(x.type.parts[0])]
    families = [x for x in random if x.type.parts[1].parts[:1] == (REAL,)]
    for x in used:
        if x in claim.functions and x.type.parts[1] == REAL and x.type.parts[0] in (REAL, VECTOR):
            yield from (f"{word}({x.data})" for word in ("convex", "concave", "increasing"))
        elif x.type == REAL:
            yield from [f"{x.data} >= 1"] if x in claim.integers else (f"{x.data} {rest}" for rest in (">= 0", "> 0"))
        elif x.type.parts == (REAL, REAL):
            yield f"forall i: {x.data}[i] >= 0"
    yield from (f"{x.data} >= 0" for x in random if x.type.parts[1] == REAL)
    yield from (f"indep({x.data}, {y.data})" for x, y in combinations([x for x in random if x not in families], 2))
    yield from (f"{word}({x.data}[i])" for x in families for word in ("indep", "iid"))
    yield from (f"0 <= {x.data} <= 1" for x in random if x.type.parts[1] == REAL)
    yield from (f"0 < {x.data} < 1" for x in used if x.type == REAL and x not in claim.integers)
