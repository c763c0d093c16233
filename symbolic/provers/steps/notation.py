"""The variables and operators in which the library is written."""

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.terms import FALSE, Operand, Term, eq, fn, fresh, make, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.language.functions import either, pair
from symbolic.language.probability import Space, joint

O, A, B = Type("O"), Type("A"), Type("B")
"""Outcomes, and two more finite types."""
VX, VY, VG = Type("'X"), Type("'Y"), Type("'G")
"""The values of random variables. They may be of any type, such as pairs of real losses."""

mu, o, v = var("mu", arrow(O, REAL)), var("o", O), var("v", O)
nu, r = var("nu", arrow(A, REAL)), var("r", A)
"""A second weight, on outcomes of its own."""
f, g = var("f", arrow(O, REAL)), var("g", arrow(O, REAL))
X, Y, G = var("X", arrow(O, VX)), var("Y", arrow(O, VY)), var("G", arrow(O, VG))
x, y = var("x", VX), var("y", VY)
a, b, c, d, t, sigma = map(var, ("a", "b", "c", "d", "t", "sigma"))
condition = var("C", BOOL)

E, Pr, given, KL, I = (DEFINITIONS[name] for name in ("E", "Pr", "given", "KL", "I"))
"""As the kernel defines them, on functions of the outcome."""
MU = Space(mu)
"""The same for quantities in which `o` is free, as in `MU.E(f(o)**2, given=G(o))`."""


def prod(variable: Term, body: Operand) -> Term:
    return make("prod", fn(variable, body))


def empty(type_: Type) -> Term:
    return fn(var("x", type_), FALSE)


def with_member(subset: Term, member: Term) -> Term:
    """In the form that the law `subset-induction` has."""
    element = fresh("x", member.type, [subset, member])
    return fn(element, either(eq(element, member), subset(element)))


def pairing(first: Term, second: Term) -> Term:
    """Two random variables as one."""
    outcome = fresh("o", first.type.parts[0], [first, second])
    return fn(outcome, pair(first(outcome), second(outcome)))


def independent(first: Term, second: Term) -> Term:
    """The weight of a pair of outcomes that are drawn independently."""
    return joint(first, fn(fresh("o", first.type.parts[0], [second]), second))
