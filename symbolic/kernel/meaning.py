"""The abbreviations of a claim as written, spelled out."""

from collections.abc import Callable, Iterable
from functools import lru_cache

from symbolic.kernel.terms import SHANNON, ZERO, Term, conjunction, eq, joined, make, negation, rebuild, shannon


def _xlog(x: Term, y: Term) -> Term:
    return x * make("log", y)  # exactly 0 at x = 0, whatever log(0) is


_ABBREVIATIONS: dict[str, Callable[..., Term]] = {
    ">": lambda a, b: b < a,
    ">=": lambda a, b: b <= a,
    "!=": lambda a, b: negation(eq(a, b)),
    "e": lambda: make("exp", 1),
    "log2": lambda x: make("log", x) / make("log", 2),
    "sinh": lambda x: (make("exp", x) - make("exp", -x)) / 2,
    "cosh": lambda x: (make("exp", x) + make("exp", -x)) / 2,
    "tanh": lambda x: 1 - 2 / (make("exp", 2 * x) + 1),
    "erf": lambda x: 1 - make("erfc", x),
    "ceil": lambda x: -make("floor", -x),
    "h": lambda p: -_xlog(p, p) - _xlog(1 - p, 1 - p),
    "kl": lambda p, q: _xlog(p, p) - _xlog(p, q) + _xlog(1 - p, 1 - p) - _xlog(1 - p, 1 - q),
}


def joint_entropy(*groups: Iterable[str]) -> Term:
    names = sorted({name for group in groups for name in group})
    return shannon("entropy", names) if names else ZERO


def information(a: Iterable[str], b: Iterable[str], given: Iterable[str] = ()) -> Term:
    """`I(A;B|C)` in joint entropies."""
    return joint_entropy(a, given) + joint_entropy(b, given) - joint_entropy(a, b, given) - joint_entropy(given)


def _shannon(op: str, groups: tuple[tuple[str, ...], ...]) -> Term:
    if op == "entropy":
        return joint_entropy(*groups) - joint_entropy(groups[1]) if groups[1:] else joint_entropy(*groups)
    if op == "information":
        return information(*groups)
    if op == "indep":
        return eq(joined("+", [joint_entropy(group) for group in groups], ZERO), joint_entropy(*groups))
    links = range(1, len(groups) - 1)
    return conjunction(eq(information(sum(groups[:k], ()), groups[k + 1], groups[k]), 0) for k in links)


@lru_cache(maxsize=2**16)
def expand(term: Term) -> Term:
    """Spell out every abbreviation. The rules know only what is left."""
    if term.op in SHANNON:
        return _shannon(term.op, term.data)
    args = [expand(arg) for arg in term.args]
    return _ABBREVIATIONS[term.op](*args) if term.op in _ABBREVIATIONS else rebuild(term, args)


def unfolded(term: Term) -> Term:
    """The body of the definition that `term` uses, at its arguments."""
    return term.data.function(term.args)(*term.args)  # type: ignore[no-any-return]
