from pathlib import Path

from symbolic.checking.display import in_full
from symbolic.checking.running import Run


def shown(**keys):
    row = {"id": "a", "kind": "value", "file": "c.toml", "line": 1, "label": None, "verdict": "refuted"}
    return in_full(Run({"displays": None}, [row | {"certificate": None} | keys]), Path("out"))


def test_the_kernels_statement_is_apart_from_the_reading():
    text = shown(read_as="[gap] <= 0", statement="for size(N) = 1\nE(R - r) <= 0")
    assert "read as: [gap] <= 0\n    the kernel checked:\n      for size(N) = 1\n      E(R - r) <= 0\n" in text


def test_sides_are_labelled_and_rounded_only_while_that_tells_them_apart():
    def sides(second):
        ends = {"a + b": "0.12345678901234", "a": second}
        labels = {"a + b": "left", "a": "right"}
        found = [{"side": s, "label": labels[s], "lo": f"{x}0", "hi": f"{x}1"} for s, x in ends.items()]
        return shown(read_as="a + b <= a", sides=found)

    assert "left side: a + b, about 0.123456789012\n    right side: a, about 0.111111111111" in sides(
        "0.11111111111111"
    )
    assert "right side: a lies in [0.123456789012330, 0.123456789012331]" in sides("0.12345678901233")
