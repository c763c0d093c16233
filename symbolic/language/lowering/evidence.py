"""What can be seen from the shape of a term. Each answer is yes only if it is so."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass

from symbolic.kernel import measure
from symbolic.kernel.meaning import expand
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import TRUE, Term, conjuncts, is_whole, opened, subterms
from symbolic.kernel.types import REAL
from symbolic.language.functions import integer
from symbolic.language.probability import kl_inverse

_WHOLE = ("+", "-", "*", "neg", "abs", "min", "max", "factorial", "binomial")
_PARTIAL = ("log", "log2", "sqrt", "h", "kl", "factorial", "binomial", "sup")
_PARTIAL_WORDS = {"coin_law", "normal_law", "vector_normal_law", "mixed_law", "conditioned", "finite_density"}
_PARTIAL_WORDS |= {"vector_quotient", "infimum", "sum_where"}


def has_normal(*laws: Term) -> bool:
    return any(uses(term, "normal_law", "vector_normal_law") for term in subterms(laws))


def is_integer(term: Term, known: Callable[[Term], bool]) -> bool:
    """`known` tells of variables, and of members of families."""
    if is_whole(term) or term.op in ("floor", "ceil") or known(term):
        return True
    if term.op == "^":
        return is_integer(term.args[0], known) and is_whole(term.args[1]) and term.args[1].data >= 0
    parts = term.args[1:] if term.op == "if" else term.args if term.op in _WHOLE else ()
    return bool(parts) and all(is_integer(part, known) for part in parts)


def has_value(term: Term) -> bool:
    """Wherever its means and divergences are finite."""

    def partial(part: Term) -> bool:
        if part.op in ("/", "^"):
            last = part.args[1]
            return not (last.op == "num" and last.data != 0 if part.op == "/" else is_whole(last) and last.data >= 0)
        return part.op in _PARTIAL or uses(part, *_PARTIAL_WORDS) or (part.op == "def" and part.data == kl_inverse)

    return not any(map(partial, subterms([term])))


def has_few_values(condition: Term) -> bool:
    """Whether only finitely many points meet it."""
    x, body = opened(condition, "#x")
    facts = frozenset() if x.type != REAL else measure.evident(expand(body), True)
    return x.type.finite or (x.type == REAL and integer(x) in facts and all(measure.bounds(x, facts)))


def has_some_value(condition: Term) -> bool:
    """Whether some point evidently meets it: it asks nothing, or bounds a number on one side."""
    x, body = opened(condition, "#x")
    parts = [part for part in conjuncts(body) if part is not TRUE and (x.type != REAL or part is not integer(x))]
    bounds = [part for part in parts if part.op in ("<", "<=", ">=", ">") and x in part.args]
    return not parts or (parts == bounds[:1] and sum(x in side.free for side in parts[0].args) == 1)


@dataclass
class _Members:
    """Some variables, each with how many indices make it one function."""

    depths: Mapping[str, int]

    def __contains__(self, term: object) -> bool:
        depth = 0
        while isinstance(term, Term) and term.op == "@":
            term, depth = term.args[0], depth + 1
        return isinstance(term, Term) and term.op == "var" and self.depths.get(term.data) == depth


def is_measurable(function: Term, known: Mapping[str, int]) -> bool:
    """By the kernel's rule. `known` has the variables that are, each with the indices that it takes first."""
    return measure.is_measurable(expand(function), _Members(known), lambda type_: type_.finite)
