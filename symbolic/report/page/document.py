"""Puts the parts of a report together, as the text of its files."""

from base64 import b64encode
from collections import Counter
from collections.abc import Sequence
from hashlib import sha256

from jinja2 import Environment, PackageLoader
from markupsafe import Markup

from symbolic.language.typeset import STYLE
from symbolic.report import errata, graph
from symbolic.report.figures import figures
from symbolic.report.markup import Prose, Text
from symbolic.report.page import free_text
from symbolic.report.page.cards import shown_once
from symbolic.report.page.entries import Anchors, Entry
from symbolic.report.page.links import Links
from symbolic.report.page.manuscripts import Manuscript, Record, manuscripts
from symbolic.report.page.notation import NOTES
from symbolic.report.page.papers import papers
from symbolic.report.page.tones import tone
from symbolic.settling.explaining.identity import TITLES
from symbolic.settling.explaining.scope import scope
from symbolic.settling.explaining.sentences import Citation
from symbolic.settling.replaying import Result
from symbolic.system.kinds import MARK
from symbolic.system.text import MEANINGS, assignments, counted, natural, plain, shortened
from symbolic.theorems.corrections import ASSUMPTIONS, FALSE

PAGE = "index.html"
_LONGEST_LINE = 5000


def _printable(value: object) -> object:
    """Control characters are spelt out, so that none can hide or reorder the text around it."""
    return value if isinstance(value, Markup) else "\n".join(map(plain, str(value).split("\n")))


def _templates() -> Environment:
    loader = PackageLoader("symbolic.report.page")
    made = Environment(loader=loader, autoescape=True, finalize=_printable, trim_blocks=True, lstrip_blocks=True)
    made.globals |= {"MEANINGS": MEANINGS, "TITLES": TITLES}
    made.globals["ASSUMPTIONS"] = {name: str(Text([Prose(text)])) for name, text in ASSUMPTIONS.items()}
    made.globals |= {"TYPESET_STYLE": STYLE, "EXTRACTION": errata.EXTRACTION, "GRAPH_CAPTION": graph.CAPTION}
    made.filters |= {"counted": counted, "tone": tone, "table": free_text.table, "evidence": free_text.evidence}
    made.filters |= {"scope": scope, "assignments": assignments}
    script = loader.get_source(made, "place.js")[0]  # the page's policy lets no other run
    made.globals |= {"SCRIPT": script, "SCRIPT_HASH": b64encode(sha256(script.encode()).digest()).decode()}
    made.tests["citation"] = lambda piece: isinstance(piece, Citation)
    made.filters["cut"] = lambda text: shortened(text, _LONGEST_LINE)
    return made


def _groups(entries: Sequence[Entry]) -> dict[str, list[Entry]]:
    """A user's files as they were given, then each paper's certificates and the library's by id."""
    groups: dict[str, list[Entry]] = {key: [] for key in ("files", *TITLES)}
    groups["files"] = [entry for entry in entries if not entry.result.ships]
    for entry in sorted((e for e in entries if e.result.ships), key=lambda e: natural(str(e.result.id))):
        groups.setdefault(str(entry.result.id).partition("/")[0], []).append(entry)
    return {key: group for key, group in groups.items() if group}


def _assumptions(results: Sequence[Result]) -> dict[str, list[Result]]:
    found: dict[str, list[Result]] = {}
    for result in results:
        for name in result.checked.claim.assumes if result.checked else ():
            found.setdefault(name, []).append(result)
    return found


def _own_errata(texts: Sequence[Manuscript], unlinked: Sequence[Entry], anchors: Anchors) -> list[errata.Erratum]:
    """A claim that was read without some of its words may not be the author's, and so gets none."""
    found = [
        errata.of_claim(entry.result, entry.details, anchors.name(entry.result), link.title, link.read_as)
        for text in texts
        for link in text.links
        if (entry := link.entry) and not link.ignored
    ]
    found += [errata.of_claim(entry.result, entry.details, anchors.name(entry.result)) for entry in unlinked]
    return sorted(filter(None, found), key=lambda erratum: erratum.severity != FALSE)


def report(entries: Sequence[Entry], records: Sequence[Record], version: str) -> dict[str, str]:
    """The text of each file, by its name. Raises `ledger.BadLedger`."""
    results = [entry.result for entry in entries]
    anchors = Anchors(results)
    found_papers = papers(results, anchors.shipped)
    texts = manuscripts(records, entries)
    linked = {link.entry.result.path for text in texts for link in text.links if link.entry}
    linked |= {result.path for text in texts for result in text.left_over}
    unlinked = [e for e in entries if e.result.checked and not e.result.ships and e.result.path not in linked]
    details = {str(entry.result.id): entry.details for entry in entries if entry.result.ships}
    found_errata = [*errata.of_papers(anchors.shipped, details), *_own_errata(texts, unlinked, anchors)]
    pasted = {"errata.md": errata.markdown(found_errata), "errata.tex": errata.latex(found_errata)}
    templates = _templates()
    cards = [entry.card for entry in entries if entry.card]
    defined = {found.name: found for found in shown_once({name for c in cards for name in (*c.named, *c.in_outline)})}
    templates.globals |= {"anchors": anchors, "links": Links(found_papers, found_errata, texts), "defined": defined}
    templates.globals["settings"] = list(dict.fromkeys(card.shared for card in cards if card.shared))
    page = templates.get_template(PAGE).render(
        version=version,
        count=len(results),
        tally=Counter(result.verdict for result in results),
        papers=found_papers,
        manuscripts=texts,
        groups=_groups(entries),
        invalid=[entry for entry in entries if not entry.result.checked],
        unlinked=unlinked,
        assumptions=_assumptions(results),
        notes=[note for note in NOTES if any(note in card.notes for card in cards)],
        errata=found_errata,
        pasted=pasted,
        figures=figures(results),
        graph=graph.svg(results, lambda result: f"#{anchors.of(result)}", {e.result.path: e.cites for e in entries}),
    )
    comments = {"errata.md": f"<!-- {MARK} {version} -->", "errata.tex": f"% {MARK} {version}"}
    return {name: f"{comments[name]}\n{text}" for name, text in pasted.items()} | {PAGE: page}
