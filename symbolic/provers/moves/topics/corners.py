"""A sum of exponentials is convex in a bounded quantity of their exponents, so it is largest at an end of its range."""

from symbolic.kernel.terms import ONE, ZERO, Term, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, reals
from symbolic.provers.context import gap
from symbolic.provers.moves.citing import cited, scalar_rule
from symbolic.provers.moves.closing import facts_on
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move
from symbolic.provers.moves.topics.chances import converted, tidy
from symbolic.provers.moves.topics.summands import multiple_of
from symbolic.provers.steps.arithmetic import atoms

_x, _a, _b = reals("x a b")
_CHORD = exp((1 - _x) * _a + _x * _b) <= (1 - _x) * exp(_a) + _x * exp(_b)


def _exponentials(term: Term, x: Term) -> dict[Term, Term]:
    """Each with its coefficient, if the term is affine in x and in exponentials of affine functions of x."""

    def parts(whole: Term) -> dict[tuple[Term, ...], Term]:
        return tidied(polynomial(whole, lambda part: x in atoms(part)))

    others = {key: c for key, c in parts(term).items() if key not in ((), (x,))}
    is_own = all(len(key) == 1 and key[0].op == "exp" and parts(key[0].args[0]).keys() <= {(), (x,)} for key in others)
    return {key[0]: c for key, c in others.items()} if is_own else {}


def _ends(place: Place, x: Term) -> tuple[Term, Term] | None:
    """Two different numbers between which it is known to lie."""
    formulas = [fact.conclusion for fact in facts_on(place, [x]) if fact.conclusion.op == "<="]
    low, high = ([f.args[k] for f in formulas if f.args[1 - k] is x and not f.args[k].free] for k in (0, 1))
    return (low[0], high[0]) if low and high and low[0] is not high[0] else None


def _by_chords(place: Place, goal: Term, x: Term, ends: tuple[Term, Term], terms: dict[Term, Term]) -> Theorem:
    share = tidy((x - ends[0]) / (ends[1] - ends[0]))
    scaled = [(c, place.require(replace(goal, {x: end}))) for c, end in zip((ONE - share, share), ends, strict=True)]
    for term, c in terms.items():
        a, b = (replace(term.args[0], {x: end}) for end in ends)
        chord = cited(place, scalar_rule(_CHORD, ZERO <= _x, _x <= ONE), x=share, a=a, b=b)
        scaled.append((-c, chord))
    return converted(place, goal, *filter(None, (multiple_of(place, c, fact) for c, fact in scaled)))


@move("<=", rank=38, effort=DIRECT)
def at_the_ends(place: Place, goal: Term, effort: int) -> Theorem | None:
    for x in atoms(goal) if sum(part.op == "exp" for part in subterms([goal])) > 1 else ():
        terms = _exponentials(gap(goal), x)
        is_convex = len(terms) > 1 and all(place.prove(c <= 0) for c in terms.values())
        if is_convex and (ends := _ends(place, x)):
            return _by_chords(place, goal, x, ends, terms)
    return None
