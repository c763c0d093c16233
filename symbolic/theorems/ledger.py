"""The text of `ledger.toml`: each item of the papers, with the certificates that bear on it."""

import json
import re
from collections.abc import Iterable

from symbolic.provers.entries import Entry
from symbolic.theorems.items import ITEMS, ONLY, STATED_BY, STEPS


def _items_of(id_: str) -> set[str]:
    """The item with this id, or else the nearest one that it is a variant of. `eq-13-15` names three items."""
    if not id_ or id_ in ITEMS:
        return {id_} & ITEMS.keys()
    if run := re.fullmatch(r"(.*/eq)-([0-9]+)-([0-9]+)", id_):
        return {f"{run[1]}-{k}" for k in range(int(run[2]), int(run[3]) + 1)}
    return _items_of(id_.rpartition("/")[0])


def _with_parts(id_: str) -> set[str]:
    paper = id_.partition("/")[0]
    return {id_}.union(*(_with_parts(f"{paper}/{slug}") for slug in ITEMS[id_].parts.split()))


def text(entries: Iterable[Entry]) -> str:
    """An item's `certificate` has its id, or that of the claim which it repeats. The others are `related`."""
    homes = {entry.id: _items_of(entry.id) | _items_of(entry.of) for entry in entries}
    lines = ["# Written by `boundcert generate`. It holds no verdict: `boundcert ledger` replays the certificates."]
    for id_, item in ITEMS.items():
        family, own = _with_parts(id_), STATED_BY.get(id_, id_)
        fields = {
            "id": id_,
            "name": item.name,
            "subject": item.subject,
            "kind": item.kind,
            "reason": item.reason,
            "certificate": own if own in homes else "",
            "only": ONLY.get(own),
            "related": sorted(other for other in homes if other != own and homes[other] & family),
            "steps": STEPS.get(id_),
        }
        lines += ["", "[[item]]", *(f"{key} = {json.dumps(value)}" for key, value in fields.items() if value)]
    return "\n".join(lines) + "\n"
