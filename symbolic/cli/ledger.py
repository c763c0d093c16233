"""List every result and displayed formula of both papers, and how far it is checked."""

from argparse import ArgumentParser, Namespace

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import print_json, warn
from symbolic.system.text import suggestion


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("ids", nargs="*", metavar="ID", help="an item, or a prefix such as subset (default: all)")


def run(arguments: Namespace) -> Status:
    from symbolic.report import ledger
    from symbolic.report.tables import print_ledger
    from symbolic.system.terminal import console

    try:
        items = ledger.read()
    except ledger.BadLedger as error:
        raise Failure(str(error)) from None
    chosen = set()
    for id_ in arguments.ids:
        if not (found := {item.id for item in items if f"{item.id}/".startswith(f"{id_.rstrip('/')}/")}):
            raise Failure(f"the ledger has no item {id_!r}.{suggestion(id_, (item.id for item in items))}")
        chosen |= found
    standings = ledger.replayed([item for item in items if item.id in chosen or not chosen])
    if arguments.json:
        for standing in standings:
            print_json(standing.record())
    else:
        out = console()
        print_ledger(out, standings)
        out.print(ledger.coverage(standings))
    invalid = {result.message for standing in standings for result in standing.results.values() if not result.checked}
    for message in sorted(invalid):
        warn(message)
    return Status.FALSE if invalid else Status.OK
