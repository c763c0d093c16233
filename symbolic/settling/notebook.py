"""The outcome of `prove` or `search` in Jupyter."""

from collections.abc import Iterator
from html import escape
from typing import Any

from symbolic.kernel.printed import Printed
from symbolic.language.typeset import Typesetter
from symbolic.language.typeset.cells import Html, folded, items, markup, output, statement, table, tag, verdict
from symbolic.settling.explaining.sentences import Citation, Sentence
from symbolic.settling.outcome import Outcome
from symbolic.settling.searches.display import problem_file
from symbolic.system.text import SIDES, assignments

_VALUES = {"exact": "Exactly", "decimal": "About", "lo": "At least", "hi": "At most"}


def sentence_html(sentence: str, maths: Typesetter) -> list[str | Citation]:
    """Markup, apart from the citations, which are still text."""
    pieces, found = [*(sentence.pieces if isinstance(sentence, Sentence) else [sentence]), ""], list[str]()
    for at, piece in enumerate(pieces[:-1]):
        if isinstance(piece, Printed):
            mark = pieces[at + 1][:1] if pieces[at + 1][:1] in ",.:;" else ""
            pieces[at + 1] = pieces[at + 1][1:] if mark else pieces[at + 1]
            found.append(Html(maths.formula(piece, mark)))
        else:
            found.append(piece if isinstance(piece, Citation) else markup(pieces[at]))
    return found


def _point(title: str, point: dict[str, Any] | None, maths: Typesetter) -> str:
    def rows() -> Iterator[tuple[str, str]]:
        for name, value in (point or {}).items():
            if isinstance(value, dict):
                yield from ((f"Pr({name} = {row})", str(chance)) for row, chance in value.items())
            else:
                yield Html(maths.formula(name)), Html(maths.formula(value if isinstance(value, str) else str(value)))

    if point and isinstance(point.get("learner"), list | dict):
        return tag("pre", Html(escape(problem_file(point))))
    return table((title, "Value"), rows())


def _sides(sides: list[dict[str, str]], maths: Typesetter) -> str:
    keys = [key for key in _VALUES if any(key in side for side in sides)]
    rows = (
        (SIDES.get(side.get("label", ""), ""), *(Html(maths.formula(side.get(key, ""))) for key in ("side", *keys)))
        for side in sides
    )
    return table(("Side", "Term", *map(_VALUES.__getitem__, keys)), rows)


def outcome_html(found: Outcome, *remarks: str) -> str:
    maths = Typesetter(line.body for line in found.lines)
    steps = (markup(*sentence_html(step, maths)) for step in found.steps)
    notes = [found.message, *remarks, *(f"Warning: {warning}" for warning in found.warnings)]
    return output(
        tag("p", verdict(found.verdict), f", in {found.seconds:.2f} s"),
        statement(found.lines) if found.lines else tag("p", tag("code", found.read_as or "")),
        *(tag("p", note) for note in notes if note),
        tag("p", markup("Large means at least ", Html(maths.formula(found.threshold)))) if found.threshold else "",
        _point("Counterexample" if found.verdict == "refuted" else "A point with no value", found.witness, maths),
        tag("p", f"At the outcome {assignments(found.outcome)}:") if found.outcome else "",
        _sides(found.sides, maths),
        folded("Proof" if found.witness is None else "Why", items("ol", steps)),
        folded("The givens can be met", _point("Variable", found.example, maths)),
        folded("Still open", items("ul", found.open)),
        folded("It is proved with one more given", items("ul", found.suffices)),
        folded("Tried", items("ul", found.tried)),
    )
