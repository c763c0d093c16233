"""The library's definitions that a statement only names, each with the sentence that explains it."""

from functools import cache
from typing import NamedTuple

from symbolic.kernel.claims import Claim
from symbolic.kernel.printed import Printed
from symbolic.kernel.printer import own_definitions
from symbolic.kernel.shipped import is_shipped, library
from symbolic.kernel.statements import library_lines
from symbolic.kernel.terms import eq
from symbolic.provers.steps.abbreviations import shipped_definitions


class Defined(NamedTuple):
    name: str
    definition: Printed
    about: str

    def record(self) -> dict[str, str]:
        return self._asdict()


def _name(body: Printed) -> str:
    head = body.parts[0]
    return (head.parts[0] if head.parts else head).strip('"')


def definitions(claim: Claim) -> list[Defined]:
    """With those that they use, each after what it uses."""
    if not any(map(is_shipped, own_definitions(claim.formulas))):
        return []
    found = {_name(line.body): line.body for line in library_lines(claim)}
    return [
        Defined(name, body, shipped_definitions()[name]["about"]) for name, body in found.items() if name in library()
    ]


@cache
def by_name(name: str) -> list[Defined]:
    """One definition, after those that it uses. Empty if the library has none of that name."""
    if (definition := library().get(name)) is None:
        return []
    use = definition(*definition.parameters)
    return definitions(Claim(eq(use, use), definition.parameters))
