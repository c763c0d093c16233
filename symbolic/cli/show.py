"""Show one claim: statement, verdict, proof outline, values and cross-checks."""

import os
from argparse import ArgumentParser, Namespace
from pathlib import Path

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import print_json
from symbolic.system.text import suggestion


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "id", metavar="ID", help="the id of a certificate, a definition or an item of the ledger, or a file"
    )
    parser.add_argument("--full", action="store_true", help="print every step of the proof, and long tables whole")


def run(arguments: Namespace) -> Status:
    from symbolic.kernel.replay import shipped_path
    from symbolic.report import claim
    from symbolic.settling.replaying import replay
    from symbolic.system.terminal import console

    path, beside = shipped_path(arguments.id), []
    if path is None and os.path.isfile(arguments.id):
        path = Path(arguments.id)
        beside = sorted(path.parent.glob("*.json"))
    if path is None:
        return Status.OK if _show_definition(arguments) else _show_item(arguments)
    (result,) = replay([path], beside)
    found = claim.record(result, arguments.full)
    if arguments.json:
        print_json(found)
    else:
        claim.print_claim(console(), found, arguments.full)
    return Status.OK if result.checked else Status.FALSE


def _show_definition(arguments: Namespace) -> bool:
    from symbolic.report import claim
    from symbolic.settling.explaining.definitions import by_name
    from symbolic.system.terminal import console

    if not (defined := [one.record() for one in by_name(arguments.id.removeprefix("library/"))]):
        return False
    found = {"id": f"library/{defined[-1]['name']}", **defined[-1], "definitions": defined[:-1]}
    if arguments.json:
        print_json(found)
    else:
        claim.print_definition(console(), found)
    return True


def _show_item(arguments: Namespace) -> Status:
    from symbolic.kernel.shipped import library
    from symbolic.report import claim, ledger
    from symbolic.settling.replaying import shipped_ids
    from symbolic.system.terminal import console

    try:
        items = {item.id: item for item in ledger.read()}
    except ledger.BadLedger as error:
        raise Failure(f"no certificate or file is named {arguments.id!r}, and {error}") from None
    if arguments.id not in items:
        near = suggestion(arguments.id, [*shipped_ids(), *items, *(f"library/{name}" for name in library())])
        raise Failure(f"no claim or file is named {arguments.id!r}.{near or ' `boundcert ledger` lists the ids.'}")
    (standing,) = ledger.replayed([items[arguments.id]])
    if arguments.json:
        print_json(standing.record())
    else:
        claim.print_item(console(), standing.record())
    return Status.FALSE if "invalid" in standing.related.values() else Status.OK
