"""Identities that need the defining equation of a root, which the kernel's normal form does not know."""

from flint import fmpq

from symbolic.kernel.logic import law, logic, use
from symbolic.kernel.terms import ZERO, Term, eq, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, sqrt
from symbolic.numerics.polynomials import coefficients, over, plus, times
from symbolic.provers.context import Context, gap, is_unequal
from symbolic.provers.scalar.signs import evident, require
from symbolic.provers.tactics import instance
from symbolic.system.budget import Stuck


def reversed_equation(equation: Theorem) -> Theorem:
    return logic(eq(*reversed(equation.conclusion.args)), [equation])


def one_of(context: Context, either: Term) -> Theorem:
    """A disjunction, one side of which is evident."""
    for side in either.args:
        strict = [a < b for a, b in (side.args[0].args, side.args[0].args[::-1])] if is_unequal(side) else []
        for found in (evident(context, option) for option in (side, *strict)):
            if found:
                return logic(either, [found])
    raise Stuck(f"no side of {either} is evident")


def _power_of_root(context: Context, u: Term, degree: int) -> Theorem:
    exponent = num(fmpq(1, degree)) * log(u)
    scaled, back = instance(context, "exp-times", degree, exponent), instance(context, "exp-log", u)
    return context.sign(eq(exp(exponent) ** degree, u), gap(back.conclusion) - gap(scaled.conclusion), [scaled, back])


def half_power(context: Context, u: Term) -> Theorem:
    """`exp(log(u)/2) = sqrt(u)`."""
    root = exp(num(fmpq(1, 2)) * log(u))
    square = _power_of_root(context, u, 2)
    return reversed_equation(use(law("sqrt-unique"), [u, root], [require(context, ZERO <= root), square]))


def log_of_root(context: Context, u: Term) -> Theorem:
    """`log(sqrt(u)) = log(u)/2`."""
    equations = [reversed_equation(half_power(context, u)), instance(context, "log-exp", log(u) / 2)]
    return context.sign(eq(log(sqrt(u)), log(u) / 2), ZERO, equations=equations)


def root_of_exp(context: Context, u: Term) -> Theorem:
    """`sqrt(exp(u)) = exp(u/2)`."""
    square = context.sign(eq(exp(u / 2) ** 2, exp(u)), ZERO, equations=[instance(context, "exp-times", 2, u / 2)])
    return use(law("sqrt-unique"), [exp(u), exp(u / 2)], [require(context, ZERO <= exp(u / 2)), square])


def root_of(atom: Term) -> tuple[int, Term] | None:
    """(q, u) if the atom is the q-th root of u, in the form that simplification gives it."""
    if atom.op == "sqrt":
        return 2, atom.args[0]
    if atom.op == "exp" and atom.args[0].op == "*":
        scale, inner = atom.args[0].args
        if scale.op == "num" and scale.data.p == 1 and scale.data.q <= 12 and inner.op == "log":
            return int(scale.data.q), inner.args[0]
    return None


def relation(context: Context, atom: Term) -> Theorem | None:
    """`atom^q = u`."""
    root = root_of(atom)
    if root is None or not evident(context, ZERO <= root[1] if atom.op == "sqrt" else ZERO < root[1]):
        return None
    degree, u = root
    return instance(context, "sqrt-square", u) if atom.op == "sqrt" else _power_of_root(context, u, degree)


def reduced(context: Context, term: Term) -> tuple[Term, Term, list[Theorem]]:
    """A term without needless powers of roots in its numerator; what the old one exceeds it by; why that is zero."""
    algebra, zeros, facts = context.algebra, [], []
    for _ in range(32):
        ratio = algebra.of(term)
        low = (
            (atom, root, fact)
            for index, atom in algebra.atoms(ratio.bottom).items()
            if not atom.free
            and (root := root_of(atom))
            and all(part.is_zero() for part in coefficients(ratio.bottom, index)[: root[0]])
            and (fact := relation(context, atom))
        )
        if divisor := next(low, None):
            atom, (q, u), fact = divisor
            zeros.append(times([algebra.tidy(term / u), u - atom**q]))
            facts.append(fact)
            term = algebra.tidy(term * atom**q / u)
            continue
        high = (
            (atom, parts, root)
            for index, atom in reversed(algebra.atoms(ratio.top).items())
            if (root := root_of(atom)) and len(parts := coefficients(ratio.top, index)) > root[0]
        )
        found = next(((*item, fact) for item in high if (fact := relation(context, item[0]))), None)
        if found is None:
            break
        atom, parts, (q, u), fact = found
        bottom = algebra.term(ratio.bottom)
        pieces = [(algebra.term(c) * atom ** (k % q), k // q) for k, c in enumerate(parts) if not c.is_zero()]
        multiplier = plus([c * atom ** (q * j) * u ** (m - 1 - j) for c, m in pieces for j in range(m)])
        zeros.append(times([algebra.tidy(over(-multiplier, bottom)), u - atom**q]))
        facts.append(fact)
        term = algebra.tidy(over(plus([c * u**m for c, m in pieces]), bottom))
    return term, plus(zeros), facts


def equal(context: Context, goal: Term) -> Theorem:
    """An equation that holds by algebra and the defining equations of roots."""
    rest, form, facts = reduced(context, goal.args[1] - goal.args[0])
    if not context.algebra.of(rest).top.is_zero():
        raise Stuck(f"the sides of {goal} differ by {rest}")
    return context.sign(goal, form, facts)
