"""Closed forms for where a term is zero or flat. They are guesses: some have no value, and some are not zeros."""

from contextlib import suppress
from functools import lru_cache

from flint import fmpq

from symbolic.kernel import analysis
from symbolic.kernel.exact import fold
from symbolic.kernel.limits import Rejected, metered
from symbolic.kernel.terms import ONE, ZERO, Term, eq, make, negation, num, subterms
from symbolic.numerics.polynomials import Algebra, coefficients

_WORK = 6000
_DEPTH = 3


def _apply(op: str, *args: Term) -> Term:
    """`make`, with rationals and neutral elements folded."""
    if all(arg.op == "num" for arg in args) and (exact := fold(op, *(arg.data for arg in args))) is not None:
        return num(exact)
    if (op in ("+", "-") and args[1] is ZERO) or (op in ("*", "/", "^") and args[1] is ONE):
        return args[0]
    if (op == "+" and args[0] is ZERO) or (op == "*" and args[0] is ONE):
        return args[1]
    if op in ("*", "/") and args[0] is ZERO:
        return ZERO
    if op == "/" and args[1].op == "/" and args[1].args[0] is ONE:
        return _apply("*", args[0], args[1].args[1])
    if op == "^" and args[1] is num(fmpq(1, 2)):
        return make("sqrt", args[0])
    return -args[1] if op == "-" and args[0] is ZERO else make(op, *args)


def _roots(value: Term, degree: Term) -> list[Term]:
    inverse = _apply("/", ONE, degree)
    root = _apply("^", value, inverse)
    if degree.op != "num" or degree.data.q != 1:
        return [root]
    return [root, _apply("neg", _apply("^", _apply("neg", value), inverse) if degree.data.p % 2 else root)]


def _arguments(term: Term, side: int, value: Term) -> list[Term]:
    """What one argument must be for the term to have the value."""
    op, other = term.op, term.args[-1 - side]
    if op in ("+", "*"):
        return [_apply("-" if op == "+" else "/", value, other)]
    if op in ("-", "/"):
        return [_apply(op, other, value) if side else _apply("+" if op == "-" else "*", value, other)]
    if op == "^":
        return [_apply("/", _apply("log", value), _apply("log", other))] if side else _roots(value, other)
    if op in ("neg", "exp", "log"):
        return [_apply({"neg": "neg", "exp": "log", "log": "exp"}[op], value)]
    if op == "sqrt":
        return [_apply("^", value, num(2))]
    if op == "abs":
        return [value, _apply("neg", value)]
    return [value] if op in ("min", "max", "floor") else []


def _solutions(term: Term, value: Term, x: Term, depth: int) -> list[Term]:
    if term is x:
        return [value]
    sides = [side for side, arg in enumerate(term.args) if x in arg.free]
    if len(sides) == 1 or term.op in ("min", "max"):
        inner = [(term.args[side], wanted) for side in sides for wanted in _arguments(term, side, value)]
        return [found for arg, wanted in inner for found in _solutions(arg, wanted, x, depth)]
    return _by_factors(_apply("-", term, value), x, depth - 1) if depth and sides else []


def _by_factors(term: Term, x: Term, depth: int) -> list[Term]:
    """Solve each factor that is a quadratic or a binomial in one atom."""
    divisors = [t.args[t.op == "/"] for t in subterms([term]) if t.op in ("/", "^") and not t.loose]
    algebra = Algebra(negation(eq(divisor, 0)) for divisor in divisors if divisor.free)
    found: list[Term] = []
    for factor, _ in algebra.of(term).top.factor()[1]:
        atoms = [(index, atom) for index, atom in algebra.atoms(factor).items() if x in atom.free]
        if len(atoms) != 1:
            continue
        atom, parts = atoms[0][1], coefficients(factor, atoms[0][0])
        if all(part.is_zero() for part in parts[1:-1]):
            value = _apply("/", algebra.term(-parts[0]), algebra.term(parts[-1]))
            values = _roots(value, num(len(parts) - 1)) if parts[2:] else [value]
        elif len(parts) == 3:
            root = _apply("sqrt", algebra.term(parts[1] ** 2 - 4 * parts[0] * parts[2]))
            values = [_apply("/", _apply(op, algebra.term(-parts[1]), root), algebra.term(2 * parts[2])) for op in "+-"]
        else:
            continue
        found += [root for value in values for root in _solutions(atom, value, x, depth)]
    return found


@lru_cache(maxsize=2**12)
def zeros(term: Term, x: Term) -> tuple[Term, ...]:
    """Terms without x."""
    with suppress(Rejected), metered(_WORK):
        return tuple(dict.fromkeys(_solutions(term, ZERO, x, _DEPTH)))
    return ()


def flat_points(term: Term, x: Term) -> tuple[Term, ...]:
    with suppress(Rejected), metered(_WORK):
        return zeros(analysis.derivative(term, x)[0], x) if analysis.differentiable(term, x) else ()
    return ()


def kinks(term: Term) -> list[Term]:
    """Terms at whose zeros this one has a corner, or a part of it vanishes."""
    parts = [part for part in subterms([term]) if part.free and not part.loose]
    inner = [part.args[0] for part in parts if part.op in ("abs", "^", "sqrt")]
    return [*inner, *(part.args[0] - part.args[1] for part in parts if part.op in ("min", "max"))]
