"""List the lemmas that match some words or a pattern."""

from argparse import ArgumentParser, Namespace

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import print_json, warn

SHOWN = 20


def configure(parser: ArgumentParser) -> None:
    parser.add_argument(
        "queries",
        nargs="*",
        metavar="QUERY",
        help="a word, such as jensen, or a part of the conclusion with _ for any term, such as 'TV(P, Q) <= _'",
    )
    parser.add_argument("--all", action="store_true", help=f"list every match, and not only the first {SHOWN}")


def run(arguments: Namespace) -> Status:
    from symbolic.settling import lookup

    try:
        rows = lookup.found(arguments.queries)
    except ValueError as error:
        raise Failure(str(error)) from None
    for row in map(lookup.described, rows if arguments.all else rows[:SHOWN]):
        if arguments.json:
            print_json(row)
        else:
            print(f"{row['id']}  {row['name']}: {row['summary']}", *row["statement"].splitlines(), sep="\n    ")
    if not rows:
        warn("no lemma matches")
    elif len(rows) > SHOWN and not arguments.all:
        warn(f"{len(rows) - SHOWN} more match; add a word, or --all")
    return Status.OK
