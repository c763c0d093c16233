"""A claim that ships, such as a pasted statement, is settled by a copy of its certificate."""

import json
import re
from collections.abc import Iterable, Iterator

from symbolic.kernel.certificate import read_claim
from symbolic.kernel.replay import SHIPPED
from symbolic.language.sameness import meaning
from symbolic.language.writer import Writer, dumps
from symbolic.settling.certifying import certificate_id
from symbolic.settling.reading import Reading
from symbolic.settling.replaying import find
from symbolic.system.budget import tick


def copies(reading: Reading) -> Iterator[str]:
    variables, wanted = _outline(map(Writer([]).term, reading.claim.variables)), meaning(reading.claim)
    for path in find([SHIPPED])[0]:
        tick()
        data = json.loads(path.read_bytes())
        if (
            _outline(data["claim"].get("variables", ())) == variables
            and meaning(read_claim(data["claim"])[0]) == wanted
        ):
            head = {"format": data["format"], "id": certificate_id(reading), "about": {"copy_of": data["id"]}}
            yield dumps(head | {"claim": data["claim"], "proof": data["proof"]})


def _outline(variables: Iterable[str]) -> list[str]:
    """Without the names of tables of numbers, since a statement leaves that of its weight out."""
    return sorted(re.sub(r"\A\(: \S+ (\(-> .* Real\))\)\Z", r"\1", variable) for variable in variables)
