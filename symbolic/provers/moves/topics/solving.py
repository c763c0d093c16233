"""Formal algebra that finds values for parameters. Nothing here is proved: a wrong value only costs time."""

from symbolic.kernel.terms import ONE, ZERO, Term, eq, negation, num, rebuild, replace, subterms
from symbolic.language.functions import log
from symbolic.numerics.polynomials import Algebra, coefficients, over, power, times
from symbolic.provers.moves.closing import algebra_at
from symbolic.provers.moves.normal import polynomial, tidied
from symbolic.provers.moves.place import Place
from symbolic.provers.steps.arithmetic import atoms, is_atom


def _field(term: Term) -> Algebra:
    """In which no denominator of the term is 0."""
    bottoms = (part.args[1] for part in subterms([term]) if part.op == "/" and not part.args[1].loose)
    return Algebra(negation(eq(bottom, 0)) for bottom in sorted(bottoms, key=lambda bottom: bottom.depth))


def _in_factors(ring: Algebra, term: Term) -> Term:
    unit, factors = ring.factors(ring.of(term))
    top, bottom = ([power(ring.term(f), abs(e)) for f, e in factors if (e > 0) == side] for side in (True, False))
    return over(times([num(unit), *top]), times(bottom)) if unit else ZERO


def cancelled(term: Term) -> Term:
    return _in_factors(_field(term), term)


def factored(place: Place, term: Term) -> Term:
    """The term is equal to this by the algebra of the place."""
    return _in_factors(Algebra(fact.conclusion for fact in algebra_at(place, term).facts), term)


def is_zero(term: Term) -> bool:
    return bool(_field(term).of(term).top.is_zero())


def root(term: Term, x: Term) -> Term | None:
    """Where it is 0, if its numerator is linear in x or in the exponential of a multiple of x."""
    ring = _field(term)
    top = ring.of(term).top
    moving = [(index, atom) for index, atom in ring.atoms(top).items() if x in atom.free]
    if len(moving) != 1:
        return None
    ((index, atom),) = moving
    parts = [*map(ring.term, coefficients(top, index))]
    if len(parts) != 2:
        return None
    value = cancelled(-parts[0] / parts[1])
    if atom.op == "exp" and value is not ZERO:
        return root(atom.args[0] - logarithm(value), x)
    return value if atom is x else None


def logarithm(term: Term) -> Term:
    """Of a product with exponentials or powers in it, taken apart."""
    op, args = term.op, term.args
    if not any(part.op == "exp" or (part.op == "^" and part.args[1].free) for part in subterms([term])):
        return ZERO if term is ONE else log(term)
    if op in ("*", "/"):
        return logarithm(args[0]) + logarithm(args[1]) if op == "*" else logarithm(args[0]) - logarithm(args[1])
    return args[0] if op == "exp" else args[1] * logarithm(args[0]) if op == "^" else log(term)


def without_inverses(term: Term) -> Term:
    """With no square of a root, and no exponential of a logarithm."""
    if is_atom(term):
        return term
    term = rebuild(term, [*map(without_inverses, term.args)])
    if term.op == "^" and term.args[1] is num(2):
        roots = {part: num(1) for part in _factors(term.args[0]) if part.op == "sqrt"}
        return times([replace(term.args[0], roots) ** 2, *(part.args[0] for part in roots)]) if roots else term
    for inner in (part for part in subterms([term]) if part.op == "log" and not part.loose) if term.op == "exp" else ():
        if is_zero(term.args[0] + inner):
            return cancelled(1 / inner.args[0])
        if is_zero(term.args[0] - inner):
            return inner.args[0]
    return term


def _factors(term: Term) -> list[Term]:
    return [part for arg in term.args for part in _factors(arg)] if term.op == "*" else [term]


def solved_for(comparison: Term, atom: Term) -> tuple[bool, Term] | None:
    """Whether it bounds the atom from above, and by what. The atom must have a number for its coefficient."""
    a, b = comparison.args
    if atom in (a, b) and atom not in atoms(b if a is atom else a):
        return (True, b) if a is atom else (False, a)
    parts = tidied(polynomial(b - a, lambda part: atom in atoms(part)))
    if parts.keys() - {()} != {(atom,)} or (c := parts[atom,]).op != "num":
        return None
    return c.data < 0, Algebra().tidy(-parts.get((), ZERO) / c)
