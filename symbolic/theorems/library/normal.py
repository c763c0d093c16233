"""The standard normal law, which is that of the type `Real`."""

from symbolic.kernel.logic import at_types, logic, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, conjunction, eq, fn, make, var
from symbolic.kernel.types import REAL
from symbolic.language.functions import exp
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.notation import a, b
from symbolic.provers.steps.rewriting import congruent, extensional, transported
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import any_means

ENTRIES = Theorems(uses=[])
y = var("y")


def integrable(body: Term) -> Term:
    return make("integrable", fn(y, body))


def mean(body: Term) -> Term:
    return make("mean", fn(y, body))


def _density(shift: Term) -> Term:
    return exp(shift * y - shift**2 / 2)


@ENTRIES.state(
    "library/normal/moment",
    "Gaussian moment generating function",
    "the mean of the exponential of an affine function of a standard normal variable",
    conjunction([integrable(exp(a * y + b)), eq(mean(exp(a * y + b)), exp(b + a**2 / 2))]),
    total=True,
)
def moment(P: Argument) -> None:
    value, function = exp(b + a**2 / 2), exp(a * y + a**2 + b)
    flat = extensional(y, use(P.show(eq(function * _density(-a), value)).theorem, [y]))
    constant = P.keep(use(at_types(law("integrable-constant").theorem, {"'A": REAL}), [value]))
    exists = transported(constant.theorem, congruent(integrable(function * _density(-a)), {0: flat}))
    shifted = use(law("normal-shift").theorem, [fn(y, function), -a], [exists])
    is_integrable, same = (logic(part, [shifted]) for part in shifted.conclusion.args)
    P.keep(algebra(integrable(exp(a * y + b)), is_integrable))
    chain = P.calc(mean(exp(a * y + b))).eq(mean(function * _density(-a)), by=P.keep(same))
    chain.eq(mean(value), by=P.keep(congruent(chain.last, {0: flat}))).eq(value, by=any_means.constant)
