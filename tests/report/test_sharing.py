import os

import pytest

from symbolic.system import children
from symbolic.system.pool import from_both_ends


@pytest.fixture(autouse=True)
def two_cores(monkeypatch):
    monkeypatch.setattr(children, "cores", lambda: 2)


@pytest.mark.forks
def test_results_come_in_order_and_the_last_from_the_child():
    parent, (waiting, done) = os.getpid(), os.pipe()

    def function(item):
        if item == 0 and os.getpid() == parent:
            os.read(waiting, 1)
        elif item == 0:  # The child has written all the others.
            os.write(done, b".")
            os._exit(0)
        return item, os.getpid() == parent

    results = list(from_both_ends(function, range(5)))
    assert [item for item, _ in results] == [0, 1, 2, 3, 4]
    assert results[0][1] and not any(in_parent for _, in_parent in results[1:])


def test_a_child_that_dies_loses_nothing():
    parent = os.getpid()
    assert list(from_both_ends(lambda k: k if os.getpid() == parent else os._exit(1), range(4))) == [0, 1, 2, 3]
