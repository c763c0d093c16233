"""The result of a search in Jupyter."""

from html import escape

from symbolic.language.typeset.cells import Html, maths, output, statement, table, tag, verdict
from symbolic.settling.searches.display import problem_file, unsettled
from symbolic.settling.searches.result import Search


def _lines(text: str) -> str:
    return tag("pre", Html(escape(text)))


def search_html(found: Search) -> str:
    parts: list[str] = [tag("p", "Read as: ", maths(found.read_as or "", expression=True))]
    parts += [tag("p", f"Warning: {warning}") for warning in found.warnings]
    if found.witness is None:
        first, *rest = unsettled(found)
        return output(tag("p", tag("strong", found.verdict)), *parts, tag("p", first), _lines("\n".join(rest)))
    parts.append(_lines(problem_file(found.witness)))
    if found.outcome:
        at = ", ".join(f"{name} = {value}" for name, value in found.outcome.items())
        parts.append(tag("p", f"At the outcome {at}, which has positive probability:"))
    sides = ((maths(s["side"], expression=True), maths(s.get("exact", "")), s["lo"], s["hi"]) for s in found.sides)
    parts.append(table(("Side", "Exactly", "At least", "At most"), sides))
    checked = [statement(found.statement)] if found.statement else []
    return output(tag("p", verdict(found.verdict), f", in {found.seconds:.1f} s"), *checked, *parts)
