"""Replayed certificates in Jupyter."""

from collections import Counter
from typing import Any

from symbolic.language.typeset.cells import folded, markup, output, statement, table, tag, verdict
from symbolic.system.text import counted

_MOST_TYPESET = 20


def theorem_html(id_: str, result: str, text: str) -> str:
    return output(_theorem(tag("code", id_), result, text))


def _theorem(title: str, result: str, text: str) -> str:
    body = tag("p", text) if result == "invalid" else statement(text)
    return markup(tag("p", title, ": ", verdict(result)), body)


def _title(record: dict[str, Any]) -> str:
    """A file that does not ship is known by its path, whatever id it gives itself."""
    return (
        markup(record["name"], " (", tag("code", record["id"]), ")") if record["ships"] else tag("code", record["path"])
    )


class Records(list[dict[str, Any]]):
    """The list that `symbolic.verify` gives."""

    def _repr_html_(self) -> str:
        counts = ", ".join(f"{count} {name}" for name, count in Counter(r["verdict"] for r in self).items())
        heading = tag("p", f"{counted(len(self), 'certificate')}: {counts or 'none'}.")
        if len(self) <= _MOST_TYPESET:
            return output(heading, *(_theorem(_title(r), r["verdict"], r["statement"] or r["message"]) for r in self))
        invalid = (tag("p", verdict("invalid"), ": ", r["message"]) for r in self if r["verdict"] == "invalid")
        rows = ((_title(r), r["verdict"], r["scope_text"] or "", ", ".join(r["assumes"])) for r in self)
        note = tag("p", f"Verify at most {_MOST_TYPESET} certificates to see their statements.")
        every = folded("Every certificate", table(("certificate", "verdict", "the claim is", "assumes"), rows), note)
        return output(heading, *invalid, every)
