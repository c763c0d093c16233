"""What can be seen from the shape of a term. Each answer is yes only if it is so."""

from collections.abc import Callable

from symbolic.kernel.terms import Term, is_whole, subterms
from symbolic.kernel.types import Type

_WHOLE = ("+", "-", "*", "neg", "abs", "min", "max", "factorial", "binomial")
_PARTIAL = ("log", "log2", "sqrt", "h", "kl", "factorial", "binomial", "sup")
_PARTIAL_WORDS = {"coin_law", "normal_law", "vector_normal_law", "mixed_law", "conditioned", "finite_density"}
_PARTIAL_WORDS |= {"vector_quotient", "infimum", "sum_where"}
_QUANTIFYING = ("some", "infimum", "sum_where", "bounded_", "has_", "any_", "convex", "concave", "is_", "lipschitz")


def is_word(term: Term, *names: str) -> bool:
    return term.op == "def" and term.data.name in names


def has_normal(*laws: Term) -> bool:
    return any(is_word(term, "normal_law", "vector_normal_law") for term in subterms(laws))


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
        return part.op in _PARTIAL or is_word(part, *_PARTIAL_WORDS)

    return not any(map(partial, subterms([term])))


def _has_diagonal(type_: Type) -> bool:
    """Whether equality is an event. It need not be in an arbitrary space, nor between functions of a real number."""
    if type_.name == "->" and not type_.parts[0].finite:
        return False
    return not type_.name.startswith("'") and all(map(_has_diagonal, type_.parts))


def is_measurable(function: Term) -> bool:
    """If the random things and the functions in it are."""

    def doubtful(part: Term) -> bool:
        if part.op in ("=", "!="):
            return not _has_diagonal(part.args[0].type)
        if part.op in ("forall", "sup"):
            return not part.args[0].type.parts[0].finite
        return part.op == "def" and part.data.name.startswith(_QUANTIFYING)

    return not any(part.loose and doubtful(part) for part in subterms([function]))
