"""Reads the text of a step, with the names and the setting of the claim that is being proved."""

import re
from contextlib import suppress
from dataclasses import replace

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim
from symbolic.kernel.printer import own_definitions
from symbolic.kernel.terms import Term, subterms, var
from symbolic.language.lowering.claims import lowered
from symbolic.language.lowering.setting import SETTINGS
from symbolic.language.probability import i, k, w, z
from symbolic.language.reading import Scope, Unreadable, read_term
from symbolic.language.statements import scope_of
from symbolic.language.syntax import parse_term
from symbolic.provers.steps.unfolding import with_indicators

_LABEL = "the step"


def read_step(text: str, claim: Claim) -> Term:
    """As `prove` reads it, or else as the kernel prints it. In a setting, i, k, w and z need no declaration."""
    printed, parts = scope_of(claim), set(subterms(claim.formulas))
    settings = [name for name, space in SETTINGS.items() if space.weight in parts]
    printed = replace(printed, names={**{x.data: x for x in (i, k, w, z) if settings}, **printed.names})
    used = {definition.name for definition in own_definitions(claim.formulas)}
    definitions = {name: defined for name, defined in printed.definitions.items() if name in used}
    scope: Scope = replace(printed, definitions=definitions, explicit=False, typed=False)
    given = []
    if len(settings) == 1 and not re.search(r"\b[pQ]\b", text):  # to `prove`, a typed p or Q is a new variable
        names = {name: term for name, term in printed.names.items() if name not in ("n", "loss")}
        scope, given = Scope(names, definitions, integers=claim.integers), [f"setting {settings[0]}"]
    try:
        term = read_term(text, given, scope=scope, label=_LABEL).term
    except Unreadable:
        with suppress(Unreadable):
            return _for_steps(lowered(parse_term(text, printed=True, label=_LABEL).claim, printed))
        raise
    return _for_steps(term)


def _for_steps(term: Term) -> Term:
    """The tactics call the outcome `o`."""
    return with_indicators(terms.replace(term, {x: var("o", x.type) for x in term.free if x.data == "#o"}))
