"""The steps about real numbers inside Lemma 1 and Propositions 1 and 3. None proves the result that it is in."""

from symbolic.kernel.logic import assume, use
from symbolic.kernel.terms import num
from symbolic.language.functions import reals
from symbolic.language.reading import read_claim
from symbolic.provers.context import Context
from symbolic.provers.entries import Built, Entries
from symbolic.provers.scalar.auto import solve
from symbolic.theorems.scalar_steps import concluded, plain_step

ENTRIES = Entries()

m, sigma, D = reals("m sigma D")


@ENTRIES.add(
    "subset/eq-22/step",
    "(21) to (22)",
    "if the exponent of (21) is at most 0 for every lambda, then |m| <= sqrt(2 sigma^2 D)",
    of="subset/eq-22",
    note="m is the mean of f and D is the KL divergence. The proof takes lambda = m / sigma^2.",
)
def best_lambda() -> Built:
    claim = read_claim("abs(m) <= sqrt(2*sigma^2*D)", ["0 < sigma", "0 <= D", "forall t: t*m - t^2*sigma^2/2 - D <= 0"])
    *signs, every = claim.given
    context = Context().assuming(*signs).add(use(assume(every), [m / sigma**2]))
    return concluded(claim, {m: num(1), sigma: num(1), D: num(1)}, [solve(context, claim.goal)], {})


@ENTRIES.add("subset/eq-25/step", "(25), one step", "the triangle inequality, for two terms", of="subset/eq-25")
def triangle() -> Built:
    return plain_step("abs(u + v) <= abs(u) + abs(v)", [], u=1, v=-1)


@ENTRIES.add(
    "subset/prop-3/range", "Proposition 3, proof", "two losses in [a, b] differ by at most b - a", of="subset/prop-3"
)
def loss_range() -> Built:
    return plain_step("abs(u - v) <= b - a", ["a <= u <= b", "a <= v <= b"], a=0, b=1, u=0, v=1)


@ENTRIES.add(
    "subset/prop-3/fair-sign",
    "Proposition 3, proof",
    "a fair sign is 1-subgaussian",
    of="subset/prop-3",
    note="This is the case of Hoeffding's lemma that a difference of two losses needs when a fair bit picks its sign.",
)
def fair_sign() -> Built:
    return plain_step("(exp(s) + exp(-s))/2 <= exp(s^2/2)", [], s=1)
