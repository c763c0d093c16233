"""The arithmetic operations keep the order. With these, a comparison is taken apart."""

from symbolic.kernel.terms import ZERO
from symbolic.language.functions import exp, log, sqrt
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import a, b, c, d
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems(before="library/order/sum")


def _evident(_: Argument) -> None:
    """The scalar prover needs no help."""


for _id, _conclusion, _given in (
    ("sum", a + b <= c + d, [a <= c, b <= d]),
    ("difference", a - b <= c - d, [a <= c, d <= b]),
    ("negative", -a <= -b, [b <= a]),
    ("times-left", c * a <= c * b, [ZERO <= c, a <= b]),
    ("times-right", a * c <= b * c, [ZERO <= c, a <= b]),
    ("quotient", a / c <= b / c, [ZERO < c, a <= b]),
    ("root", sqrt(a) <= sqrt(b), [ZERO <= a, a <= b]),
    ("exponential", exp(a) <= exp(b), [a <= b]),
    ("logarithm", log(a) <= log(b), [ZERO < a, a <= b]),
):
    ENTRIES.state(f"library/order/{_id}", "Order", f"the order and {_conclusion.args[0]}", _conclusion, _given)(
        _evident
    )
