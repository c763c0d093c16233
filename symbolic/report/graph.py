"""Which results rest on which, from the citations in replayed proofs, as inline SVG.

Each result has a row, below all that it rests on. A line falls from it, with a dot in each row that uses it.
"""

import re
from collections import Counter
from collections.abc import Callable, Iterable, Mapping
from dataclasses import dataclass
from pathlib import Path

from symbolic.kernel.verdicts import Checked
from symbolic.report.charts import BLUE, GREY, ORANGE, RED, element, label, picture
from symbolic.settling.replaying import Result
from symbolic.system.text import counted, natural, plain, shortened

CAPTION = (
    "Computed from the citations in the replayed proofs, which can differ from the printed ones. Follow a row to the"
    " left: each small dot lies on the line that falls from a result that it rests on, directly or through certificates"
    " that are not drawn. A link that others imply is left out. Drawn are up to 60 results, and the 16 library theorems"
    " with the most results above them times lemmas beneath them. Blue is proved, orange conditional, red fails, and"
    " grey is the library."
)
_NUMBERED = re.compile(r"[a-z]+/(thm|lemma|prop|cor)-[A-Z0-9.]+(/repaired)?")
_MOST_RESULTS, _MOST_LEMMAS = 60, 16
_ROW, _LANE, _LETTER = 21, 11, 7

Key = tuple[str, str]
"""An id and a claim's hash: a user's certificate may have the id of another."""
Cites = Mapping[Path, Iterable[Key]]
"""What the checked steps of each file cite."""


@dataclass(frozen=True)
class Node:
    id: str
    result: Result
    library: bool
    uses: tuple[int, ...]
    """The places of earlier nodes."""


def _key(checked: Checked) -> Key:
    return checked.id, checked.hash


def _beneath(start: Key, citations: Mapping[Key, set[Key]]) -> set[Key]:
    found: set[Key] = set()
    edge = citations[start]
    while edge:
        found |= edge
        edge = {cited for key in edge for cited in citations.get(key, ())} - found
    return found - {start}


def nodes(results: Iterable[Result], cites: Cites) -> list[Node]:
    """What is drawn, in order, transitively reduced. Only certificates among the results are, since nodes are links."""
    ours_last = sorted(results, key=lambda result: result.ships)
    by_key = {_key(result.checked): result for result in ours_last if result.checked}
    citations = {key: set(cites.get(result.path, ())) for key, result in by_key.items()}
    cited = set[Key]().union(*citations.values())
    own = {key for key, result in by_key.items() if not result.ships}
    library = {key for key in by_key.keys() - own if key[0].startswith("library/")}
    chosen = [key for key in by_key.keys() - library if key in own or _NUMBERED.fullmatch(key[0])]
    chosen = sorted((key for key in chosen if citations[key] or key in cited), key=lambda key: (key not in own, key))
    beneath = {key: _beneath(key, citations) for key in chosen[:_MOST_RESULTS]}
    users = Counter(key for below in beneath.values() for key in below & library)
    lemmas = {key: _beneath(key, citations) for key in users}
    # By users alone, only the most elementary lemmas would be drawn.
    ranked = sorted(users, key=lambda key: (-users[key] * (1 + len(lemmas[key])), key))
    beneath |= {key: lemmas[key] for key in ranked[:_MOST_LEMMAS]}
    beneath = {key: below & beneath.keys() for key, below in beneath.items()}
    places: dict[Key, int] = {}
    found = []
    while waiting := beneath.keys() - places.keys():
        key = min(waiting, key=lambda k: (bool(beneath[k] & waiting), k not in library, natural(k[0]), k))
        below = beneath[key] & places.keys()
        direct = below.difference(*(beneath[other] for other in below))
        found.append(
            Node(str(by_key[key].id), by_key[key], key in library, tuple(sorted(places[other] for other in direct)))
        )
        places[key] = len(places)
    return found


def _colour(node: Node) -> str:
    return GREY if node.library else {"proved": BLUE, "conditional": ORANGE}.get(node.result.verdict, RED)


def svg(results: Iterable[Result], href: Callable[[Result], str], cites: Cites) -> str:
    """Empty if nothing rests on anything."""
    rows = nodes(results, cites)
    last_use = {used: place for place, node in enumerate(rows) for used in node.uses}
    if not last_use:
        return ""
    xs = [10 + _LANE * sum(used < place for used in last_use) for place in range(len(rows))]
    ys = [14 + _ROW * place for place in range(len(rows))]
    names = [
        shortened(plain(node.id), 48) + f" ({node.result.verdict})" * (node.result.verdict != "proved") for node in rows
    ]
    lines, marks = [], []
    for place, (node, x, y) in enumerate(zip(rows, xs, ys, strict=True)):
        if place in last_use:
            lines.append(element("path", d=f"M{x} {y}V{ys[last_use[place]]}", stroke=_colour(node), opacity=0.55))
        if node.uses:
            lines.append(element("path", d=f"M{xs[node.uses[0]]} {y}H{x}", stroke="currentColor", opacity=0.3))
        marks += [element("circle", cx=xs[used], cy=y, r=3, fill=_colour(rows[used])) for used in node.uses]
        uses = ", ".join(rows[used].id for used in node.uses) or "nothing that is drawn"
        parts = (
            label("title", f"{node.id}: {node.result.verdict}; rests on {uses}"),
            element("circle", cx=x, cy=y, r=5.5, fill=_colour(node)),
            label("text", names[place], x=x + 11, y=y + 4),
        )
        marks.append(element("a", *parts, href=href(node.result)))
    width = max(x + 11 + _LETTER * len(name) for x, name in zip(xs, names, strict=True))
    return picture(width, ys[-1] + 14, f"What {counted(len(rows), 'result')} rest on", lines + marks, role="group")
