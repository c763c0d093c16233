"""Progress, on standard error."""

import sys
from collections.abc import Callable, Iterator
from contextlib import contextmanager

from symbolic.system.text import plain


@contextmanager
def progress(shown: bool = True, log: bool = False) -> Iterator[Callable[[str, int, int], None]]:
    """Gives a function of a name, a count and a total. A terminal gets a bar; else `log` asks for a line a call."""

    def line(name: str, done: int, total: int) -> None:
        if log:
            print(f"[{done}/{total}] {plain(name)}", file=sys.stderr)

    if not shown or not sys.stderr.isatty():
        yield line
        return

    from rich.console import Console
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, TextColumn

    columns = BarColumn(20), MofNCompleteColumn(), TextColumn("{task.description}", markup=False)
    with Progress(*columns, console=Console(stderr=True), transient=True, redirect_stdout=False) as bar:
        task = bar.add_task("", total=None)
        yield lambda name, done, total: bar.update(task, description=plain(name), completed=done, total=total)
