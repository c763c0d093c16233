"""The operators of the kernel's terms as Python functions, for writing claims and proofs."""

from collections.abc import Callable
from functools import partial

from symbolic.kernel.terms import Operand, Term, as_term, conjunction, fn, make, var


def _function(op: str) -> Callable[..., Term]:
    return partial(make, op)


exp, log, sqrt, erfc, floor = map(_function, ("exp", "log", "sqrt", "erfc", "floor"))
absolute, minimum, maximum = map(_function, ("abs", "min", "max"))
factorial, binomial, integer, kl = map(_function, ("factorial", "binomial", "integer", "kl"))
pair, fst, snd, choose = map(_function, ("pair", "fst", "snd", "if"))
both, either = map(_function, ("and", "or"))
# As a claim is written. In a proof, `a >= b` is `b <= a`, and `a != b` is `negation(eq(a, b))`.
at_least, above, differs = map(_function, (">=", ">", "!="))
PI = make("pi")


def reals(names: str) -> list[Term]:
    return [var(name) for name in names.split()]


def between(low: Operand, term: Term, high: Operand) -> Term:
    return conjunction([as_term(low) <= term, term <= high])


def indicator(formula: Term) -> Term:
    return choose(formula, 1, 0)


def total(variable: Term, body: Operand) -> Term:
    """The sum over a finite type."""
    return make("sum", fn(variable, body))


def series(body: Operand, k: Term, first: Operand, last: Operand) -> Term:
    return make("series", fn(k, body), first, last)


def product(body: Operand, k: Term, first: Operand, last: Operand) -> Term:
    return make("product", fn(k, body), first, last)
