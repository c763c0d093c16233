"""The typeset parts of a certificate's card."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from symbolic.kernel.printed import Printed
from symbolic.kernel.shipped import is_shipped
from symbolic.kernel.statements import Line, lines
from symbolic.kernel.terms import subterms
from symbolic.kernel.verdicts import Checked
from symbolic.language.printed import nodes
from symbolic.language.typeset import Typesetter, parted
from symbolic.report.page.notation import NO_VALUES, Note, notes
from symbolic.settling.explaining.definitions import Defined, by_name, definitions
from symbolic.settling.explaining.sentences import Citation
from symbolic.settling.notebook import sentence_html
from symbolic.system.text import SIDES, side_values

_ORDER = ("given", "assuming", "for all", "for", "with", "where")
_ELSEWHERE = ("the library defines", NO_VALUES)
"""The card links to these instead."""


@dataclass(frozen=True)
class Card:
    """Each string is markup, unless it is said to be text."""

    conclusion: str
    setting: str
    """The statement's other lines, the givens first."""
    shared: str
    """The lines that define its setting, which the page shows once."""
    named: Sequence[str]
    """The library's definitions that the statement names, as text."""
    in_outline: Sequence[str]
    notes: Sequence[Note]
    witness: str
    sides: Sequence[tuple[str, str, str, str]]
    """The label as text, the side, its exact value, and a decimal as text."""
    outline: Sequence[Sequence[str | Citation]]


def named(formulas: Sequence[Printed], among: Sequence[Defined]) -> list[str]:
    names = {node.strip('"') for node in nodes(formulas) if node.form == "name"}
    return [found.name for found in among if found.name in names]


def _defines_the_setting(line: Line) -> bool:
    forms = (line.body.form, *(part.form for part in line.body.parts[:1])) if line.keyword == "where" else ()
    return any(sign in form for form in forms for sign in ("the setting gives", "has weight", "Z[i] is"))


def card(checked: Checked, details: Mapping[str, Any]) -> Card:
    """`details` is what `show --json` prints."""
    before, conclusion = parted(lines(checked.claim, checked.proof))
    bodies = [line.body for line in (*conclusion, *before)]
    told = [piece for step in details.get("steps", ()) for piece in step.pieces if isinstance(piece, Printed)]
    maths = Typesetter([*bodies, *told])
    sides = []
    for side in details.get("sides", ()):
        exact, about = side_values(side)
        sides.append((SIDES[side["label"]], maths.formula(side["side"]), exact and maths.formula(exact), about))
    own = named(bodies, definitions(checked.claim))
    cited = {
        t.data.name
        for t in subterms(step.conclusion for step in checked.proof.steps)
        if t.op == "def" and is_shipped(t.data)
    }
    in_outline = cited.intersection(node for node in nodes(told) if node.form == "name") - {*own}
    shared = [line for line in before if _defines_the_setting(line)]
    shown = [line for line in before if line not in shared and not line.body.form.startswith(_ELSEWHERE)]
    fails = checked.verdict in ("refuted", "undefined")
    return Card(
        maths.lines(conclusion),
        maths.lines(sorted(shown, key=lambda line: _ORDER.index(line.keyword))),
        Typesetter(line.body for line in shared).lines(shared) if shared else "",
        own,
        sorted(in_outline),
        notes(bodies),
        maths.values(details.get("witness", {})) if fails else "",
        sides,
        [sentence_html(step, maths) for step in details.get("steps", ())],
    )


@dataclass(frozen=True)
class Definition:
    name: str
    about: str
    markup: str
    uses: Sequence[str]


def shown_once(names: set[str]) -> list[Definition]:
    """These definitions, and those that they use."""
    every = sorted(
        {found.name: found for name in names for found in by_name(name)}.values(), key=lambda d: d.name.lower()
    )
    return [
        Definition(name, about, Typesetter([body]).lines([Line("", body)]), named(body.parts[1:], by_name(name)[:-1]))
        for name, body, about in every
    ]
