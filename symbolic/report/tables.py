"""The tables of `verify` and `ledger`."""

from collections import Counter
from collections.abc import Iterable, Sequence

from rich.console import Console
from rich.text import Text

from symbolic.report.headlines import headlines
from symbolic.report.ledger import NOT_CHECKED, Standing
from symbolic.settling.explaining.identity import TITLES
from symbolic.settling.explaining.scope import scope
from symbolic.settling.replaying import Result
from symbolic.system.terminal import lines, table, text, verdict
from symbolic.system.text import counted, natural

_ROOM_FOR_IDS = 110


def _heading(out: Console, paper: str) -> None:
    out.print(text(f"{paper}/  {TITLES.get(paper, '')}" if paper else "Files that do not ship with boundcert", "bold"))


def _tally(results: Iterable[Result]) -> str:
    return ", ".join(f"{count} {name}" for name, count in Counter(r.verdict for r in results).most_common())


def _scope(result: Result) -> Text:
    return text(scope(result.checked.claim).brief if result.checked else "")


def _shipped_table(out: Console, results: Sequence[Result]) -> None:
    """In a narrow terminal the id goes under the statement, where it has room to stay in one piece."""
    roomy = out.width >= _ROOM_FOR_IDS
    wide = "Statement in brief" if roomy else "Statement in brief, id"
    made = table("Printed name", wide, "Verdict", "Scope", wide=wide)
    made.columns[0].max_width = 17
    if roomy:
        made.add_column("Id", max_width=36, overflow="fold")
    for result in results:
        id_, brief = text(str(result.id).partition("/")[2], "dim"), text(result.labels.get("summary", ""))
        if result.checked and result.checked.claim.assumes:
            brief.append(f" (assumes {', '.join(result.checked.claim.assumes)})", "yellow")
        cells = [brief if roomy else Text("\n").join([brief, id_]), verdict(result.verdict), _scope(result)]
        made.add_row(text(result.labels.get("name", "")), *cells, *([id_] if roomy else []))
    out.print(made)


def _files_table(out: Console, results: Sequence[Result]) -> None:
    """A file that does not ship is known by its path and by the kernel's statement, whatever it says of itself."""
    made = table("File", "Statement", "Verdict", "Scope", wide="Statement")
    for result in results:
        statement = lines(result.checked.statement) if result.checked else text("see below", "dim")
        made.add_row(text(str(result.path)), statement, verdict(result.verdict), _scope(result), end_section=True)
    out.print(made)


def print_results(out: Console, results: Sequence[Result], lemmas: bool) -> None:
    """Without `lemmas`, proved library lemmas that stand beside other certificates are only counted."""
    groups: dict[str, list[Result]] = {}
    for result in results:
        groups.setdefault(str(result.id).partition("/")[0] if result.ships else "", []).append(result)
    for paper in sorted(groups, key=lambda name: (not name, name == "library", name)):
        group = groups[paper]
        _heading(out, paper)
        if not paper:
            _files_table(out, group)
        elif paper == "library" and not lemmas and len(groups) > 1 and all(r.verdict == "proved" for r in group):
            out.print(f"{_tally(group)}; --all lists them.")
        else:
            _shipped_table(out, sorted(group, key=lambda result: natural(str(result.id))))
        out.print()
    for result in results:
        if result.checked is None:
            out.print(Text.assemble(verdict("invalid"), " ", text(result.message)), soft_wrap=True)
    if any(result.checked and result.checked.claim.scope == "general" for result in results):
        out.print("Alphabets are finite. A claim is about the sizes and values that its givens allow.")
    out.print(text(f"{counted(len(results), 'certificate')}: {_tally(results)}.", "bold"))


def print_ledger(out: Console, standings: Sequence[Standing]) -> None:
    for paper in dict.fromkeys(standing.item.id.partition("/")[0] for standing in standings):
        _heading(out, paper)
        subject = "Subject, and what is certified"
        made = table("Printed name, id", subject, "Statement", "Printed proof", wide=subject)
        for standing in (s for s in standings if s.item.id.startswith(f"{paper}/")):
            item, reason = standing.item, standing.record()["reason"]
            details = [
                text(item.subject),
                *(
                    [text(f"{'Not checked' if standing.status == NOT_CHECKED else 'Limits'}: {reason}.", "dim")]
                    if reason
                    else []
                ),
            ]
            if standing.settled and item.certificate != item.id:
                details.append(text(f"stated by {item.certificate.partition('/')[2]}"))
            details += [text(f"{found.severity}: {found.brief}.") for found in standing.findings]
            for status, ids in standing.open_steps.items():
                details.append(text(f"steps {status}: {'; '.join(standing.items[id_].name for id_ in ids)}"))
            for id_, name in standing.related.items():
                details.append(Text.assemble("related: ", text(id_.removeprefix(f"{paper}/")), ", ", verdict(name)))
            label = Text("\n").join([text(item.name), text(item.id.partition("/")[2], "dim")])
            word = verdict(standing.status) + text(standing.only and f", {standing.only}")
            made.add_row(label, Text("\n").join(details), word, text(standing.proof or ""))
        out.print(made)
        out.print()
    out.print("Alphabets are finite. `boundcert show ID` gives the exact statement of a certificate.")


def print_findings(out: Console, standings: Sequence[Standing]) -> None:
    """One line for each result with an erratum. A verdict on one certificate is not that of the result."""
    found_lines = [line for line in headlines(standings) if line.findings]
    if found_lines:
        made = table("Result", "Standing", "What the certificates show", wide="What the certificates show")
        made.columns[0].max_width = made.columns[1].max_width = out.width // 4
        for line in sorted(found_lines, key=lambda line: line.findings[0].paper):
            said = [f"{found.brief}{f' ({found.shown_by})' if found.shown_by else ''}." for found in line.findings]
            name = f"{line.standing.item.id.partition('/')[0]}: {line.standing.item.name}"
            made.add_row(text(name), text(line.word), text(" ".join([*said, line.statement]).strip()))
        out.print()
        out.print(made)
        out.print()
