"""Where the summands f of (14) and g of (16) cross, when the estimate is 1/2."""

from collections.abc import Callable

import sympy as sp

from symbolic.kernel.claims import Claim
from symbolic.kernel.logic import assume, discharge, logic
from symbolic.kernel.terms import ZERO, Term, conjunction, eq, fn, make, num
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import exp, log, reals, sqrt
from symbolic.numerics.sympy_bridge import to_term
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import prove, solve
from symbolic.provers.tactics import instance, substituted
from symbolic.theorems import evidence
from symbolic.theorems.derivations import gaussian
from symbolic.theorems.scalar_steps import concluded, exactly_when, regardless

ENTRIES = Entries()

x, t, z = reals("x t z")
_Relation = Callable[[Term, Term], Term]
_RELATIONS: tuple[_Relation, ...] = (lambda a, b: a < b, eq, lambda a, b: a > b)


def _cubic(y: Term) -> Term:
    return to_term(gaussian.crossover_polynomial(), {gaussian.y: y})


def _summands() -> dict[str, sp.Expr]:
    return {name: form.subs(gaussian.r, sp.S.Half) for name, form in (("f", gaussian.f()), ("g", gaussian.g()))}


def _is_root() -> Theorem:
    """The radical form solves the cubic, whose value there depends only on the cube of the cube root."""
    root = gaussian.crossover_root()
    (radicand,) = {power.base for power in root.atoms(sp.Pow) if power.exp.q == 3}
    cube, inside, value = sp.Dummy(positive=True), to_term(radicand), _cubic(to_term(root))
    c = to_term(sp.cbrt(radicand))
    reduced = sp.expand(gaussian.crossover_polynomial().subs(gaussian.y, root.subs(radicand, cube)))
    pattern = fn(z, eq(value, to_term(reduced, {cube: z})))
    by_cube = regardless([prove(c > 0)], pattern(c**3), c)
    by_radicand = substituted(by_cube, regardless([prove(inside > 0)], eq(c**3, inside), inside), pattern)
    return substituted(by_radicand, prove(eq(by_radicand.conclusion.args[1], 0)), fn(z, eq(value, z)))


def _ordered(context: Context, related: _Relation, f: Term, g: Term) -> Theorem:
    """4 log t is to x as g is to f. With y = exp(x/4), exp(-g) - exp(-f) is a positive multiple of the cubic at y."""
    y, inside, case = exp(x / 4), g.args[0].args[0], related(4 * log(t), x)
    above_one = [solve(Context().assuming(x > 0), y > 1), context.facts[t > 1]]
    logs = regardless([assume(case)], related(log(t), x / 4), log(t))
    powers = regardless([logs], related(exp(log(t)), y), log(t), x / 4)
    bases = substituted(powers, instance(context, "exp-log", t), fn(z, related(z, y)))
    cubics = regardless([*above_one, bases], related(_cubic(t), _cubic(y)), y)
    sign = substituted(cubics, context.facts[eq(_cubic(t), 0)], fn(z, related(z, _cubic(y))))
    multiple = (y - 1) * _cubic(y) / (2 * y**4)
    scaled = regardless([above_one[0], sign], related(ZERO, multiple), _cubic(y), y)
    difference = substituted(scaled, prove(eq(multiple, inside - exp(-f))), fn(z, related(ZERO, z)))
    sides = regardless([difference], related(exp(-f), inside), inside, exp(-f))
    facts = [sides, prove(inside > 0), prove(exp(-f) > 0)]
    logarithms = regardless(facts, related(log(exp(-f)), log(inside)), inside, exp(-f))
    negated = substituted(logarithms, instance(context, "log-exp", -f), fn(z, related(z, log(inside))))
    return discharge(case, regardless([negated], related(g, f), log(inside)))


def _rounded(context: Context, low: Term, high: Term, threshold: Term) -> list[Theorem]:
    """The cubic increases beyond 1, so its signs at two decimals put the root between them."""
    digits = int(gaussian.crossover_root() * 10**6)
    below, above = num(digits) / 10**6, num(digits + 1) / 10**6
    zero, cubic = context.facts[eq(_cubic(t), 0)], _cubic(t)
    bounds = []
    for outside, sign in ((t <= below, cubic < 0), (above <= t, cubic > 0)):
        excluded = discharge(outside, solve(Context().assuming(t > 1, outside), sign))
        bounds.append(logic(make("<", *outside.args[::-1]), [excluded, zero]))
    return [prove(formula, bounds) for formula in (low < threshold, threshold < high)]


@ENTRIES.add(
    "subset/crossover",
    "after Proposition 7",
    "at pi = 1/2, the summand of (16) is the smaller exactly when x > 4 log t, and sqrt(8 log t) rounds to 2.21",
    of="subset/prop-7",
    note="x is eta^2 |zeta|^2 / (2 sigma^2 K^2), and t is the tribonacci constant. So x > 4 log t says that "
    "eta |zeta| / (sigma K) > sqrt(8 log t). The summand of (14) is x/4. At x = 0 both summands are 0.",
)
def crossover() -> Built:
    forms = _summands()
    f, g = map(to_term, forms.values())
    threshold, low, high = sqrt(8 * log(t)), num(22079) / 10**4, num(22080) / 10**4
    orders = [exactly_when(related(g, f), related(4 * log(t), x)) for related in _RELATIONS[:2]]
    claim = Claim(conjunction([*orders, low < threshold, threshold < high]), (x, t), (x > 0, t > 1, eq(_cubic(t), 0)))
    context = Context().assuming(*claim.hypotheses)
    parts = [solve(Context().assuming(x > 0, t > 1), formula) for formula in claim.domain]
    parts += [_ordered(context, related, f, g) for related in _RELATIONS]
    parts += _rounded(context, low, high, threshold)
    parts += [regardless([], make("or", a <= b, b <= a), a, b) for a, b in ((f, g), (x, 4 * log(t)))]
    constants = {"t": gaussian.crossover_root(), "x": gaussian.crossover_x(), "threshold": gaussian.crossover()}
    at_crossing = {f"{name} there": form.subs(gaussian.x, constants["x"]) for name, form in forms.items()}
    records = {
        "derivation": evidence.derivation(forms | {"cubic": gaussian.crossover_polynomial()} | constants),
        "values": evidence.values(constants | at_crossing, {}),
    }
    return concluded(claim, {x: num(1), t: to_term(constants["t"])}, parts, records, [_is_root()])
