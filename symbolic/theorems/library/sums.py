"""Indicators and finite sums."""

from symbolic.kernel.terms import ONE, ZERO, eq, fn, forall, implies
from symbolic.language.functions import absolute, between, indicator, total
from symbolic.language.probability import size
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import O, a, b, condition, f, o, v
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems(before="library/indicator-range")
_flag = indicator(condition)


@ENTRIES.state("library/indicator-range", "Indicator", "it lies in [0, 1]", between(0, _flag, 1))
def indicator_range(P: Argument) -> None:
    P.show(between(0, _flag, 1), cases=[condition])


@ENTRIES.state(
    "library/guarded-order",
    "Indicator",
    "an inequality is needed only where the indicator is 1",
    _flag * a <= _flag * b,
    [implies(condition, a <= b)],
)
def guarded_order(P: Argument) -> None:
    P.show(_flag * a <= _flag * b, cases=[condition])


@ENTRIES.state(
    "library/guarded-equation",
    "Indicator",
    "an equation is needed only where the indicator is 1",
    eq(_flag * a, _flag * b),
    [implies(condition, eq(a, b))],
)
def guarded_equation(P: Argument) -> None:
    P.show(eq(_flag * a, _flag * b), cases=[condition])


@ENTRIES.state(
    "library/sum-nonnegative",
    "Sum",
    "a sum of nonnegative terms is nonnegative",
    ZERO <= total(o, f(o)),
    [forall(o, ZERO <= f(o))],
)
def sum_nonnegative(P: Argument) -> None:
    P.calc(0).eq(total(o, 0)).le(total(o, f(o)))


@ENTRIES.state(
    "library/term-below-sum",
    "Sum",
    "a sum of nonnegative terms is at least each of them",
    f(v) <= total(o, f(o)),
    [forall(o, ZERO <= f(o))],
)
def term_below_sum(P: Argument) -> None:
    one = P.show(indicator(eq(o, v)) * f(o) <= f(o), cases=[eq(o, v)])
    P.calc(f(v)).eq(total(o, indicator(eq(o, v)) * f(o))).le(total(o, f(o)), by=one)


@ENTRIES.state("library/size-positive", "Size", "every type has an element", ONE <= size(O))
def size_positive(P: Argument) -> None:
    P.apply(term_below_sum(f=fn(o, 1), v=v))


@ENTRIES.state(
    "library/sum-triangle",
    "Sum",
    "the size of a sum is at most the sum of the sizes",
    absolute(total(o, f(o))) <= total(o, absolute(f(o))),
)
def sum_triangle(P: Argument) -> None:
    sizes = total(o, absolute(f(o)))
    above = P.show(total(o, f(o)) <= sizes)
    below = P.calc(-total(o, f(o))).eq(total(o, -f(o))).le(sizes)
    P.show(absolute(total(o, f(o))) <= sizes, by=[above, below])
