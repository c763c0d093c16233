"""Shares a long list of slow items with a second core."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, suppress
from functools import partial
from typing import TypeVar

from symbolic.system import children

_Item = TypeVar("_Item")
_Made = TypeVar("_Made")


def from_both_ends(function: Callable[[_Item], _Made], items: Sequence[_Item]) -> Iterator[_Made]:
    """The results in order. A child works back from the end, and this process goes on until it meets the child's work.

    Neighbouring items share work, so neither repeats much of the other's. If the child fails, nothing is lost.
    """
    last: list[_Made] = []
    child = None
    with ExitStack() as stack:
        with suppress(Exception):
            if children.cores() > 1:
                backwards = partial(_backwards, function, items)
                child = stack.enter_context(children.Child(backwards, children.LONGEST_SECONDS, None))
        for index, item in enumerate(items):
            with suppress(Exception):
                last += child.received() if child else []
            back = len(items) - 1 - index
            yield last[back] if back < len(last) else function(item)


def _backwards(function: Callable[[_Item], object], items: Sequence[_Item], send: children.Send) -> None:
    for item in reversed(items):
        send(function(item))
