"""The variables and the words in which the lemmas about laws are written."""

from symbolic.kernel.terms import Operand, Term, eq, fn, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import total
from symbolic.language.probability import dist
from symbolic.provers.steps.notation import A, E

p, q, f = (var(name, arrow(A, REAL)) for name in ("P", "Q", "f"))
x = var("x", A)


def law(table: Term) -> Term:
    g = var("#g", table.type)
    return fn(g, E(table, g))


def sampled(weight: Term, value: Term) -> Term:
    """The law of a random variable."""
    return WORDS["law_of"](law(weight), value)


def word(name: str, *arguments: Term) -> Term:
    """`finite_name`, where a table stands for its law."""
    return WORDS[f"finite_{name}"](*(law(a) if a.type.parts and a.type.parts[0].finite else a for a in arguments))


def mean(table: Term, body: Operand) -> Term:
    """Of a quantity in which `x` is free."""
    return E(table, fn(x, body))


def summed(body: Operand) -> Term:
    return total(x, body)


mass = WORDS["mass"]
KL, TV, CHI2, HELLINGER, DOMINATED = (word(name, p, q) for name in ("KL", "TV", "chi2", "hellinger2", "dominated"))
LAWS = (dist(p), dist(q))
FINITE = (*LAWS, DOMINATED)
RATIO = p(x) / q(x)
NONE = (eq(p(x), 0), eq(q(x), 0))
"""The cases at one point."""
MASS = ("mass", "law_of")
SPELLED = (*MASS, "finite_KL", "finite_TV", "finite_chi2", "finite_hellinger2", "finite_dominated")
"""What to unfold, to reach the tables."""
