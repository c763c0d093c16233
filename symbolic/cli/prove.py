"""Prove or refute an inequality or an identity, or each one in a file."""

from argparse import ArgumentParser, Namespace
from collections import Counter
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import NoReturn

from symbolic.cli.outcome import Failure, Status
from symbolic.cli.output import add_force, print_json, saved_first, warn
from symbolic.settling.answer import DEFAULT_TIMEOUT
from symbolic.system import kinds
from symbolic.system.outputs import Outputs

_STATUSES = {
    "error": Status.BAD_INPUT,
    "refuted": Status.FALSE,
    "undefined": Status.FALSE,
    "vacuous": Status.FALSE,
    "unknown": Status.UNSETTLED,
    "conditional": Status.UNSETTLED,
    "proved": Status.OK,
}
"""A file gets the status of the first of these that any line has."""


def configure(parser: ArgumentParser) -> None:
    parser.add_argument("claim", nargs="?", metavar="CLAIM", help="in plain text, LaTeX or Unicode")
    parser.add_argument("--given", action="append", default=[], metavar="G", help="a hypothesis; may be repeated")
    parser.add_argument("--integers", action="append", default=[], metavar="n,m", help="the integer variables")
    parser.add_argument("--by", action="append", default=[], metavar="ID", help="a lemma that ships; may be repeated")
    parser.add_argument("--file", type=Path, metavar="CLAIMS.jsonl", help="one JSON object a line, in place of CLAIM")
    parser.add_argument("--timeout", type=float, default=DEFAULT_TIMEOUT, metavar="S", help="a claim (default: 10)")
    parser.add_argument("--out", type=Path, metavar="PATH", help="the certificate's file; with --file, a folder")
    parser.add_argument("--jobs", type=int, metavar="N", help="claims at a time (default: one a core, up to 8)")
    parser.add_argument("--scheduler", metavar="ADDRESS", help="with --file, search on this scheduler's Dask cluster")
    add_force(parser)
    parser.epilog = "Example: boundcert prove 'log(1+x) <= x' --given 'x > -1'"


def check_limits(arguments: Namespace) -> None:
    from symbolic.settling.runner import check_timeout

    if arguments.jobs is not None and arguments.jobs < 1:
        raise Failure("--jobs must be at least 1")
    try:
        check_timeout(arguments.timeout)
    except ValueError as error:
        raise Failure(f"--timeout: {error}") from None


def run(arguments: Namespace) -> Status:
    from symbolic.system.cluster import WorkersError

    if (arguments.claim is None) == (arguments.file is None):
        raise Failure("give either a claim or --file, as in: boundcert prove 'log(1+x) <= x' --given 'x > -1'")
    if arguments.file and (arguments.given or arguments.integers):
        raise Failure('with --file, put "given" and "integers" in each line of the file')
    if arguments.file and arguments.by:
        raise Failure("--by is for one claim; to name lemmas for several, `check` a .proof file")
    if arguments.scheduler is not None and not arguments.file:
        raise Failure("--scheduler needs --file: one claim runs on one machine")
    check_limits(arguments)
    try:
        return _file(arguments) if arguments.file else _claim(arguments)
    except WorkersError as error:
        raise Failure(str(error)) from None


def _refuse_by(cause: str) -> NoReturn:
    raise Failure(f"--by: {cause}")


def _claim(arguments: Namespace) -> Status:
    from symbolic.settling.display import in_full
    from symbolic.settling.questions import Question
    from symbolic.settling.runner import answer

    out, outputs = arguments.out, Outputs(force=arguments.force)
    if out is not None:
        if out.is_dir():
            raise Failure(f"--out {out}: for one claim, name a file, such as proof.json")
        outputs.reserve(out, kinds.CERTIFICATE)
    question = Question.of(out.stem if out else "claim", arguments.claim, arguments.given, arguments.integers)
    if arguments.by:
        from symbolic.language.proofs import read_uses

        question = replace(question, by=tuple(use for text in arguments.by for use in read_uses(text, (), _refuse_by)))
    found = answer(question, arguments.timeout)
    with saved_first(outputs, {out: found.certificate} if out and found.certificate else {}):
        if found.verdict == "error":
            warn(str(found.message))
        if arguments.json:
            print_json(found.record())
        elif found.verdict != "error":
            print(in_full(found))
    if out is not None and not found.certificate:
        earlier = "; it still holds what an earlier run left" if out.is_file() and out.stat().st_size else ""
        warn(f"there is no certificate, so {out} was not written{earlier}")
    return _STATUSES[found.verdict]


def _file(arguments: Namespace) -> Status:
    from symbolic.settling import runner
    from symbolic.settling.display import in_brief
    from symbolic.settling.questions import read_file
    from symbolic.settling.saving import Certificates

    try:
        questions = read_file(arguments.file)
    except ValueError as error:
        raise Failure(str(error)) from None
    folder = arguments.out and Certificates(arguments.file, questions, arguments.out, arguments.force)
    if folder:
        folder.drop_unread()
    counts = Counter[str]()
    save = folder.save if folder else None  # at once, and not behind a slow line
    results = runner.answers(questions, arguments.timeout, arguments.jobs, save, arguments.scheduler)
    with closing(results):
        for index, found in enumerate(results):
            counts[found.verdict] += 1
            record = found.record()
            if folder and found.certificate:
                path = record["path"] = str(folder.paths[index])
                if folder.paths[index].name != f"{found.id}.json":
                    warn(f"the id {found.id!r} is repeated or is no plain file name; its certificate is {path}")
            if arguments.json:
                print_json(record)
            else:
                print(in_brief(found), flush=True)
    for stale in folder.deleted if folder else ():
        warn(f"deleted {stale}, since its line no longer states the claim that it settles")
    if not arguments.json:
        print(f"\n{', '.join(f'{counts[verdict]} {verdict}' for verdict in reversed(_STATUSES) if counts[verdict])}.")
    return next(status for verdict, status in _STATUSES.items() if counts[verdict])
