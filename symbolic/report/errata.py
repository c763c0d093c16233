"""The errata that replayed certificates support, as Markdown and LaTeX to paste into a review."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import dataclass
from itertools import groupby
from typing import Any

from symbolic.report.ledger import supported, supports
from symbolic.report.markup import Prose, Text, latex_text, markdown_text
from symbolic.report.quoting import PLACE, quoted
from symbolic.settling.explaining.identity import PAPERS
from symbolic.settling.replaying import Result
from symbolic.system.text import SIDES, assignments, listed, shortened, side_text
from symbolic.theorems.corrections import ASSUMPTIONS, FALSE, QUESTION, Correction, Passage

Details = Mapping[str, Any]
"""What `show --json` prints of a certificate. Empty if that is past the limits."""

EXTRACTION = (
    "Our copies of both papers are text extractions. What may be damage from extraction is left out of the errata: in"
    ' the random-subset paper, the "+" after the constant in (12), (14) and (15), which we read as a product, and sigma'
    " where we read sigma^2; in the sample-wise paper, the extent of the root in (50)."
)
"""For the reader of the report. It is not part of the text to paste."""

_COPY = Prose(
    "We worked from a text extraction of one version of the paper, and apologise if a point below comes from our copy"
    " or has since been corrected. Each names the boundcert certificates that it rests on."
)
_OWN = Prose("Each of these rests on a file that does not ship with boundcert.")
_NONE = "The replayed certificates support no erratum."
NO_VALUE = "a side with no value"
_LONGEST, _LONGEST_TABLE = 2000, 300


@dataclass(frozen=True)
class Erratum:
    paper: str
    """A key of `PAPERS`, or empty for a certificate that does not ship."""
    place: str
    severity: str
    problem: Text
    repair: Text
    limits: Text
    certificates: Mapping[str, Result]
    """By a shipped id, or by the name of a file."""
    items: Sequence[str] = ()
    """The ids in the ledger that it is about."""


def of_papers(shipped: Mapping[str, Result], details: Mapping[str, Details]) -> list[Erratum]:
    """For each paper, the gravest first. Both mappings are by id, and hold only certificates that ship."""
    return [_worded(correction, shipped, details) for correction in supported(shipped)]


def _sentences(texts: Iterable[str]) -> Text:
    joined = " ".join(dict.fromkeys(filter(None, texts)))
    return Text([Prose(joined)] if joined else [])


def _worded(correction: Correction, shipped: Mapping[str, Result], details: Mapping[str, Details]) -> Erratum:
    def text(passage: Passage) -> str:
        first = next(iter(correction.needs(passage)))
        checked = shipped[first].checked
        return quoted(passage.text, checked, details[first]) if checked and PLACE.search(passage.text) else passage.text

    problem, repair = (
        [passage for passage in passages if supports(shipped, correction.needs(passage))]
        for passages in (correction.problem, correction.repair)
    )
    sources = {id_: shipped[id_] for passage in problem + repair for id_ in correction.needs(passage)}
    assumes = {id_: result.checked.claim.assumes for id_, result in sources.items() if result.checked}
    limits = [passage.limit for passage in problem + repair]
    if source := correction.quoted_from:
        limits.insert(0, f"The paper only quotes this result from {source}, which we did not check.")
    if assumed := sorted({name for names in assumes.values() for name in names}):
        facts = "; ".join(f"{ASSUMPTIONS[name]} ({name})" if name in ASSUMPTIONS else name for name in assumed)
        conditional = listed(id_.partition("/")[2] for id_, names in assumes.items() if names)
        limits.append(f"Assumed without proof in {conditional}: {facts}.")
    said, repaired = (_sentences(map(text, passages)) for passages in (problem, repair))
    place = Prose(correction.place)
    unchecked = _sentences(limits)
    return Erratum(correction.paper, place, correction.severity, said, repaired, unchecked, sources, correction.items)


def _on_one_line(statement: str) -> str:
    """A long table or setting is cut, so that the conclusion is always there."""
    *setting, conclusion = re.split(r"\n(?!and )", statement)
    lines = (shortened(line, _LONGEST_TABLE) if line.startswith("with ") else line for line in setting)
    return "; ".join(shortened(part, _LONGEST) for part in ("; ".join(lines), conclusion.replace("\n", " ")) if part)


def of_claim(result: Result, details: Details, name: str, place: str = "", read_as: str = "") -> Erratum | None:
    """For a file that does not ship, from the kernel's reading alone: what it says about itself is not checked."""
    checked = result.checked
    if checked is None or result.ships or checked.verdict not in ("refuted", "undefined"):
        return None
    refuted, claim = checked.verdict == "refuted", checked.claim
    text: list[str] = []

    def say(words: str, code: str = "") -> None:
        text.extend([Prose(words), shortened(code, _LONGEST)] if code else [Prose(words)])

    if claim.types and read_as and read_as != checked.statement:
        say("The text was read as ", read_as)
        say(". ")
    text += [Prose("The claim "), _on_one_line(checked.statement)]
    say(" has a side with no value" if not refuted else " does not hold" if claim.large is None else " fails")
    if claim.large is not None:
        say(" for all large ", claim.large.data)
    if point := assignments(details.get("witness", {})):
        say(" at ", point)
    say(".")
    if outcome := assignments(details.get("outcome", {})):
        say(" It fails at ", outcome)
        say(".")
    for side in details.get("sides", ()):
        say(f" {SIDES[side['label']].capitalize()}: ", side_text({k: v for k, v in side.items() if k != "label"}))
        say(".")
    return Erratum("", place or name, FALSE if refuted else NO_VALUE, Text(text), Text(), Text(), {name: result})


def _paragraphs(erratum: Erratum) -> Iterator[tuple[str, Text]]:
    ids = [piece for id_ in erratum.certificates for piece in (Prose(", "), id_)][1:]
    holds = "What holds." if erratum.severity == QUESTION else "Repair."
    parts = {"": erratum.problem, holds: erratum.repair, "Limits.": erratum.limits, "Certificates.": Text(ids)}
    return ((label, text) for label, text in parts.items() if text)


def _sections(found: Sequence[Erratum]) -> Iterator[tuple[Prose, str, list[Erratum]]]:
    for paper, group in groupby(found, lambda erratum: erratum.paper):
        title = f"Comments on: {PAPERS[paper]}" if paper else "Claims that do not hold as stated"
        yield Prose(title), _COPY if paper else _OWN, list(group)


def markdown(found: Sequence[Erratum]) -> str:
    blocks = []
    for title, preface, group in _sections(found):
        blocks += [f"## {markdown_text(title)}", markdown_text(preface)]
        for number, erratum in enumerate(group, 1):
            blocks.append(f"### {number}. {markdown_text(erratum.place)} ({erratum.severity})")
            for label, text in _paragraphs(erratum):
                blocks.append((label and f"**{label}** ") + "".join(map(markdown_text, text)))
    return "\n\n".join(blocks or [_NONE]) + "\n"


def latex(found: Sequence[Erratum]) -> str:
    """A fragment for the body of a document. It needs no package."""
    blocks = []
    for title, preface, group in _sections(found):
        blocks += [rf"\subsection*{{\raggedright {latex_text(title)}}}", latex_text(preface)]
        blocks.append(r"\begin{enumerate}\raggedright")
        for erratum in group:
            blocks.append(rf"\item \textbf{{{latex_text(erratum.place)}}} ({erratum.severity})")
            for label, text in _paragraphs(erratum):
                blocks.append((label and rf"\emph{{{label}}} ") + "".join(map(latex_text, text)))
        blocks.append(r"\end{enumerate}")
    return "\n\n".join(blocks or [_NONE]) + "\n"
