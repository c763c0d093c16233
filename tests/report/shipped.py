"""The papers' certificates with their claims and witnesses, and without the time that replaying them all takes."""

import json
from functools import cache

from symbolic.kernel.certificate import claim_hash, read_claim, read_proof
from symbolic.kernel.replay import SHIPPED
from symbolic.kernel.statements import statement
from symbolic.kernel.verdicts import VERDICTS, Checked
from symbolic.settling.replaying import Result, shipped_ids


@cache
def stored(id_):
    return json.loads((SHIPPED / f"{id_}.json").read_bytes())


@cache
def unreplayed():
    """Each has the verdict that it gets if it replays."""
    found = {}
    for id_ in shipped_ids():
        if not id_.startswith("library/"):
            claim, reader = read_claim(stored(id_)["claim"])
            written = {key: value for key, value in stored(id_)["proof"].items() if key != "steps"}
            refuted = written["method"] == "counterexample"
            proof = read_proof(written if refuted else {"method": written["method"]}, reader, None)
            verdict = "conditional" if claim.assumes and not refuted else VERDICTS[proof.method]
            checked = Checked(id_, claim_hash(stored(id_)["claim"]), claim, proof, verdict, statement(claim))
            found[id_] = Result(SHIPPED / f"{id_}.json", checked)
    return found
