"""Replayed certificates in Jupyter."""

from collections import Counter
from collections.abc import Iterable
from typing import Any

from symbolic.kernel.statements import Line, lines
from symbolic.kernel.verdicts import Checked
from symbolic.language.typeset.cells import folded, markup, output, statement, table, tag, verdict
from symbolic.settling.explaining.definitions import definitions
from symbolic.settling.explaining.identity import shown_id
from symbolic.settling.replaying import Result, without_steps
from symbolic.system.text import counted

_MOST_TYPESET = 20


def theorem_html(checked: Checked) -> str:
    return output(_theorem(tag("code", shown_id(checked)), checked))


def _theorem(title: str, checked: Checked) -> str:
    defined = (
        markup(tag("p", tag("code", found.name), f": {found.about}"), statement([Line("", found.definition)]))
        for found in definitions(checked.claim)
    )
    head = tag("p", title, ": ", verdict(checked.verdict))
    return markup(head, statement(lines(checked.claim, checked.proof)), folded("Definitions", *defined))


def _title(record: dict[str, Any]) -> str:
    """A file that does not ship is known by its path, whatever id it gives itself."""
    return (
        markup(record["name"], " (", tag("code", record["id"]), ")") if record["ships"] else tag("code", record["path"])
    )


class Records(list[dict[str, Any]]):
    """The list that `symbolic.verify` gives."""

    def __init__(self, results: Iterable[Result] = ()) -> None:
        kept = [*map(without_steps, results)]
        super().__init__(result.record() for result in kept)
        self._checked = {str(result.path): result.checked for result in kept if len(kept) <= _MOST_TYPESET}

    def _repr_html_(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in Counter(r["verdict"] for r in self).items())
        heading = tag("p", f"{counted(len(self), 'certificate')}: {counts or 'none'}.")
        invalid = (tag("p", verdict("invalid"), ": ", r["message"]) for r in self if r["verdict"] == "invalid")
        if self._checked:
            shown = (_theorem(_title(r), checked) for r in self if (checked := self._checked.get(r["path"])))
            return output(heading, *invalid, *shown)
        rows = ((_title(r), r["verdict"], r["scope_text"] or "", ", ".join(r["assumes"])) for r in self)
        note = tag("p", f"Verify at most {_MOST_TYPESET} certificates to see their statements.")
        every = folded("Every certificate", table(("certificate", "verdict", "the claim is", "assumes"), rows), note)
        return output(heading, *invalid, every)
