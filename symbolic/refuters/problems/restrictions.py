"""The class of problems that a search keeps to."""

from dataclasses import dataclass

ANY = range(1, 2**31)


@dataclass(frozen=True)
class Restrictions:
    n: range = ANY
    symbols: range = ANY
    hypotheses: range = ANY
    deterministic: bool = False
    """Each training set gives one hypothesis."""
    order_free: bool = False
    """The learner sees only how often each symbol occurs."""
    zero_one: bool = False
    """Each loss is 0 or 1."""
    interpolating: bool = False
    """The training error is 0 at every outcome of positive probability."""

    def __post_init__(self) -> None:
        for name, sizes in (("n", self.n), ("symbols", self.symbols), ("hypotheses", self.hypotheses)):
            if not sizes or sizes.start < 1 or sizes.step != 1:
                raise ValueError(f"{name}: expected sizes from a least, which is 1 or more, to a greatest")

    def allows(self, n: int, symbols: int, hypotheses: int) -> bool:
        return n in self.n and symbols in self.symbols and hypotheses in self.hypotheses
