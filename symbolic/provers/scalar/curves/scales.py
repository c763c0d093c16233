"""What to divide a term by, so that its derivative is simpler than itself."""

from collections.abc import Iterator

from symbolic.kernel.terms import ONE, Term, subterms
from symbolic.numerics.polynomials import Algebra, Poly, coefficients, monomials, power
from symbolic.provers.scalar.slopes import slope

_WEIGHTS = {"erfc": 8, "log": 3, "exp": 2, "sqrt": 1}


def functions(algebra: Algebra, poly: Poly, *ops: str) -> dict[int, Term]:
    """The atoms with one of these operators that are not constant, from the outermost in."""
    return {i: atom for i, atom in reversed(algebra.atoms(poly).items()) if atom.free and atom.op in ops}


def scales(algebra: Algebra, poly: Poly) -> Iterator[Term]:
    """The derivative removes a logarithm or an erfc whose coefficient is constant, and any constant summand."""
    yield ONE
    for index, atom in functions(algebra, poly, *_WEIGHTS).items():
        parts = coefficients(poly, index)
        if atom.op == "exp":
            for k, part in enumerate(parts):
                if not part.is_zero():
                    word = power(atom, k) if k else ONE
                    yield from (word, algebra.term(part) * word)
        else:
            yield algebra.term(parts[-1])
            if atom.op == "log" and not parts[0].is_zero():
                yield algebra.term(parts[0])


def difficulty(algebra: Algebra, term: Term, x: Term) -> tuple[int, int, int]:
    """Of the derivative: which functions it has, in how many products, and how long it is."""
    factors = [poly for poly, e in algebra.factors(algebra.of(slope(term, x)))[1] if e > 0 and len(poly) > 1]
    weight = words = 0
    for poly in factors:
        atoms = functions(algebra, poly, *_WEIGHTS)
        weight += sum(_WEIGHTS.get(t.op, 0) for t in subterms(atoms.values()) if t.free)
        weight += sum(int(poly.degrees()[i]) - 1 for i, atom in atoms.items() if atom.op in ("log", "erfc"))
        words += len({tuple(pair for pair in monomial if pair[0] in atoms) for monomial in monomials(poly)}) - 1
    return weight, words, sum(map(len, factors))
