"""States a lemma about means twice: for finite spaces, where it is proved, and for all spaces, by transfer."""

import re
from collections.abc import Callable
from typing import NamedTuple

from symbolic.provers.moves.transfer import transfer
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.statements import Statement, Steps, Theorems


class Twins(NamedTuple):
    finite: Statement
    universal: Statement


def _on_a_finite_space(text: str) -> str:
    first, *others = (line.strip() for line in text.strip().splitlines())
    kept = [line for line in others if not re.match(r"given .*\bintegrable\(", line)]
    return "\n".join([first.replace("type 'O; ", ""), "given finite", *kept])


def twins(
    entries: Theorems, id_: str, name: str, summary: str, role: str = "", transferred: bool = True
) -> Callable[[Steps], Twins]:
    """Decorates the finite proof, whose docstring is the statement for all spaces, with what must be integrable.

    The finite twin of `library/topic/name` is `library/topic/finite-name`. Unless `transferred`, the same steps
    prove both.
    """

    def register(steps: Steps) -> Twins:
        def on_finite_spaces(P: Argument) -> None:
            steps(P)

        def on_all_spaces(P: Argument) -> None:
            if transferred:
                transfer(P, by=finite)
            else:
                steps(P)

        on_finite_spaces.__doc__, on_all_spaces.__doc__ = _on_a_finite_space(steps.__doc__ or ""), steps.__doc__
        topic, _, last = id_.rpartition("/")
        state = entries.state(f"{topic}/finite-{last}", name, f"{summary}, on a finite space", role=role)
        finite = state(on_finite_spaces)
        return Twins(finite, entries.state(id_, name, summary, role=role)(on_all_spaces))

    return register
