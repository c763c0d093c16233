"""Arithmetic on numbers, on vectors, and on laws, where it makes mixtures."""

from symbolic.kernel.terms import ONE, Term, make, num
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import VECTOR
from symbolic.language.lowering.core import Lowering
from symbolic.language.lowering.inference import points_of
from symbolic.language.lowering.laws import as_law, is_table
from symbolic.language.probability import kl_inverse
from symbolic.language.syntax.phrases import Phrase


def literal(lower: Lowering, phrase: Phrase) -> Term:
    return num(phrase.value)


def constant(lower: Lowering, phrase: Phrase) -> Term:
    return make(phrase.op)


def infinity(lower: Lowering, phrase: Phrase) -> Term:
    phrase.refuse("infinity is not a number; leave this bound out, or type a finite limit such as `n`")


def numeric(lower: Lowering, phrase: Phrase) -> Term:
    return make(phrase.value if phrase.op == "call" else phrase.op, *[lower.number(part) for part in phrase.parts])


def inverse_of_kl(lower: Lowering, phrase: Phrase) -> Term:
    return kl_inverse(*map(lower.number, phrase.parts))


def negative(lower: Lowering, phrase: Phrase) -> Term:
    term = lower.operand(phrase.parts[0])
    return lower.use("vector_negative", term) if term.type == VECTOR else -lower.fit(phrase.parts[0], term, REAL)


def _operand(lower: Lowering, phrase: Phrase) -> Term:
    """A statement declares a law on a finite type as its table."""
    term = lower.term(phrase)
    if lower.scope.explicit and is_table(lower, term):
        return as_law(lower, phrase, term)
    return lower.as_operand(phrase, term)


def addition(lower: Lowering, phrase: Phrase) -> Term:
    left, right = _operand(lower, phrase.parts[0]), _operand(lower, phrase.parts[1])
    if left.type == right.type == REAL:
        return make(phrase.op, left, right)
    if VECTOR in (left.type, right.type):
        word = "vector_sum" if phrase.op == "+" else "vector_difference"
    elif phrase.op == "+" and REAL not in (left.type, right.type):
        word = "added_laws"
    else:
        phrase.refuse("laws can only be mixed; type `t*P + (1-t)*Q`, with the given `distribution P, Q`")
    return lower.use(word, *lower.alike(phrase.parts, [left, right]))


def _has_dot(product: Phrase) -> bool:
    first, second = (part.place for part in product.parts)
    return any(dot in first.source.text[first.end : second.start] for dot in (r"\cdot", "·", "⋅"))


def multiplication(lower: Lowering, phrase: Phrase) -> Term:
    left, right = _operand(lower, phrase.parts[0]), _operand(lower, phrase.parts[1])
    if left.type == right.type == REAL:
        return left * right
    if left.type == right.type == VECTOR and _has_dot(phrase):
        return lower.use("inner_product", left, right)
    factor, scaled = (left, right) if left.type == REAL else (right, left)
    if factor.type != REAL:
        meant = "dot(u, v)" if factor.type == VECTOR else "product(P, Q)"
        phrase.refuse(f"only a number can be a factor of a vector or a law; type `{meant}`")
    return lower.use("vector_multiple" if scaled.type == VECTOR else "scaled_law", factor, scaled)


def division(lower: Lowering, phrase: Phrase) -> Term:
    top, bottom = _operand(lower, phrase.parts[0]), _operand(lower, phrase.parts[1])
    if points_of(top.type) and points_of(bottom.type):
        phrase.refuse("laws cannot be divided; type `density(P, Q, x)`")
    bottom = lower.fit(phrase.parts[1], bottom, REAL)
    if top.type == REAL:
        return top / bottom
    return (
        lower.use("vector_quotient", top, bottom) if top.type == VECTOR else lower.use("scaled_law", ONE / bottom, top)
    )
