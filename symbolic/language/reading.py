"""Reads claims and terms from the text that users type. docs/language.md is the manual."""

from collections.abc import Callable, Sequence

from symbolic.kernel.claims import Claim
from symbolic.kernel.statements import statement
from symbolic.kernel.types import REAL
from symbolic.language.lowering.claims import Reading, lower_claim, lower_term
from symbolic.language.lowering.scopes import Defined, Scope, Space
from symbolic.language.statements import is_of_statement, is_statement, read_statement
from symbolic.language.syntax import Unreadable, parse_claim, parse_term
from symbolic.language.syntax.parsing import within_limits
from symbolic.language.syntax.phrases import Text

__all__ = ["Defined", "Reading", "Scope", "Space", "Unreadable", "read_as", "read_claim", "read_term"]


def _known(scope: Scope | None) -> dict[str, str]:
    """The kind of each name from outside, as far as its spelling depends on it."""
    if scope is None:
        return {}
    names = {name: term for space in scope.spaces for name, term in space.names.items()} | dict(scope.names)
    kinds = {"->": "function", REAL.name: "real"}
    known = {name: kinds.get(term.type.name, "element") for name, term in names.items()}
    for name, (definition, leading) in scope.definitions.items():
        known[name] = "function" if definition.parameters[len(leading) :] else "real"
    return known


def _scope(text: Text, outer: Scope | None, quantities: Callable[[], Scope] = Scope) -> Scope:
    if text.setting is None:
        return outer or Scope()
    from symbolic.language.lowering.setting import opened

    return opened(text, outer or quantities())


def read_claim(
    claim: str,
    given: Sequence[str] = (),
    integers: Sequence[str] = (),
    *,
    scope: Scope | None = None,
    quantities: Callable[[], Scope] = Scope,
) -> Claim:
    """Raises `Unreadable` unless the strings have exactly one reading.

    The claim may also be a whole statement, as the kernel prints it.
    Without a `scope`, a setting gets its named quantities from `quantities`, so that only such a claim loads them.
    """
    if is_statement(claim):
        if given or integers:
            raise Unreadable(
                "claim: a whole statement has all its givens; type each on a line that starts with `given`"
            )
        return read_statement(claim)
    try:
        text = parse_claim(claim, given, integers, known=_known(scope))
        result = lower_claim(text, _scope(text, scope, quantities))
    except Unreadable as error:
        if any(map(is_of_statement, given)):
            raise Unreadable(f"{error}. If these are the lines of a statement, paste it whole as the claim") from None
        raise
    with within_limits(text.claim.place.source):
        read_as(result)  # a claim that cannot be echoed is refused here
    return result


def read_term(
    text: str, given: Sequence[str] = (), *, scope: Scope | None = None, label: str = "the expression"
) -> Reading:
    """A term of any type, with its variables and its givens. Raises `Unreadable`."""
    parsed = parse_term(text, given, known=_known(scope), label=label)
    return lower_term(parsed, _scope(parsed, scope))


def read_as(claim: Claim) -> str:
    """The kernel's statement of the claim, with its variables and givens, on one line."""
    return statement(claim).replace("\n", "; ")
