"""The auxiliary variable R and the data-dependent priors of Propositions 2, 4 and 5 and of (11).

R takes the value `aux` with probability `rho[aux]`, independently of the data and of the subset `u`. Given that value,
the learner is `learner[aux]`, so a bound is proved for a fixed learner `Q` first and averaged over R last.
"""

from symbolic.kernel.terms import ZERO, Definition, Term, conjunction, eq, fn, forall, implies, replace, var
from symbolic.kernel.types import BOOL, REAL, Type, arrow, product
from symbolic.language.functions import binomial, choose, either, fst, indicator, snd, total
from symbolic.language.probability import (
    SAMPLE,
    STANDARD,
    SUBSET,
    H,
    N,
    Q,
    Space,
    Z,
    count,
    dist,
    i,
    iid,
    joint,
    loss,
    n,
    p,
    s,
    subgaussian,
    u,
    w,
)
from symbolic.provers.steps.notation import E, sigma
from symbolic.provers.steps.statements import Theorems

ENTRIES = Theorems()
AUX = Type("Aux")
aux, rho, learner = var("aux", AUX), var("rho", arrow(AUX, REAL)), var("learner", arrow(AUX, Q.type))
ENTRIES.abbreviate(
    "standard_with_R",
    "The examples are drawn from p. The paper's R is aux, drawn independently from rho, and learner[aux, s] is the law "
    "of the hypothesis given R and the sample.",
    conjunction([dist(p), dist(rho), forall(aux, forall(s, dist(learner(aux, s))))]),
)
ABOUT_R = "R takes its values in Aux with the law rho, and is the learner's first argument."

M = var("M")
OF_SIZE_M = eq(count(i, u(i)), M)

pairs, bits = var("pairs", arrow(N, BOOL, Z)), var("bits", SUBSET)
"""Values of the supersample and of the paper's U."""
sample_prior = var("prior", arrow(AUX, SUBSET, SAMPLE, H, REAL))
"""`prior[aux, u, s]` is the paper's Q of W given R and the examples outside J = u."""
bits_prior = var("prior", arrow(AUX, SUBSET, pairs.type, bits.type, H, REAL))
"""`prior[aux, u, pairs, bits]` is the paper's Q of W given R, the supersample and the bits outside J = u."""


def given_R(term: Term) -> Term:
    """A term or formula about the learner `Q`, at the value `aux` of R."""
    return replace(term, {Q: learner(aux)})


def over_R(term: Term) -> Term:
    """The mean over R of a number about the learner `Q`."""
    return E(rho, fn(aux, given_R(term)))


def for_each_R_and_J(formula: Term) -> Term:
    """At each possible value `aux` of R, and each subset `u` of size M."""
    return forall(aux, forall(u, implies(ZERO < rho(aux), OF_SIZE_M, given_R(formula))))


def is_prior(table: Term, data: Term) -> tuple[Term, Term]:
    """`table[data]` is a distribution of W, and does not look at the entries of `data` in `u`."""
    other = var("other", data.type)
    same_outside = forall(i, either(u(i), eq(data(i), other(i))))
    blind = forall(data, forall(other, implies(same_outside, eq(table(data), table(other)))))
    return forall(data, dist(table(data))), blind


def dominates(table: Term, posterior: Term) -> Term:
    """Absolute continuity of one distribution of W with respect to `table`."""
    return forall(w, implies(ZERO < posterior(w), ZERO < table(w)))


EXPECTED_GAP = ENTRIES.abbreviate(
    "expected_gen",
    "The expected generalization error: the mean of the population risk less the empirical risk, over R, S and W.",
    over_R(STANDARD.E(STANDARD.gap)),
)
ENTRIES.abbreviate("P_S", "The law of the sample; the learner only fixes its size.", fn(s, iid(p, s)), learner)
_draw = var("o", product(SUBSET, AUX))
_PARTS = {u: fst(_draw), aux: snd(_draw)}
ENTRIES.abbreviate(
    "P_JR",
    "The law of a uniform subset J of M positions and of R, which are independent; the learner only fixes n.",
    fn(_draw, replace(indicator(OF_SIZE_M) / binomial(n, M) * rho(aux), _PARTS)),
    learner,
)


redrawn = var("fresh", SAMPLE)
given_the_rest = Definition(
    "P_W_given_rest", (p, Q, u, s), fn(w, total(redrawn, iid(p, redrawn) * Q(fn(i, choose(u(i), redrawn(i), s(i))), w)))
)
ENTRIES.explain(given_the_rest, "The law of W given that the examples outside u are those of s.")


def drawn_apart(first: Term, second: Term) -> tuple[Space, Term, Term]:
    """The product of a law of the hypothesis and another law, and its two coordinates."""
    space = Space(joint(first, fn(w, second)))
    return space, fst(space.outcome), snd(space.outcome)


CONDITION_I = forall(w, subgaussian(p, loss(w), sigma))


def condition_ii(hypothesis: Term) -> Term:
    """The loss is subgaussian when W has this law and the example is independent of it."""
    space, W, example = drawn_apart(hypothesis, p)
    return space.subgaussian(loss(W, example), sigma)
