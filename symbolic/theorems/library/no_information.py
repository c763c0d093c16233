"""Two things are independent exactly when they share no information, and things with one law have one entropy."""

from symbolic.kernel.terms import ZERO, Term, eq, fn, num, var
from symbolic.kernel.types import product
from symbolic.language.functions import absolute, between, indicator, log, pair, sqrt
from symbolic.language.probability import dist
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, VX, VY, E, G, I, Pr, X, Y, given, mu, nu, o, r, t, v, x, y
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.any_means import surely_finite
from symbolic.theorems.library.conditional_means import w
from symbolic.theorems.library.conditioning import Y as Y_NU
from symbolic.theorems.library.entropy import chance, conditional, determined
from symbolic.theorems.library.equal_laws import by_masses, law_under, restated, same, same_means
from symbolic.theorems.library.independent_things import apart, indep, split
from symbolic.theorems.library.information import data_processing_first, information_independent
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.shannon import HERE, UG, WITHIN, XY, H, as_surprise, conditioned_twice, information
from symbolic.theorems.library.subgaussian import decoupling_bounded
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
_a, _b = var("a", VX), var("b", VY)


@ENTRIES.state(
    "library/entropy/independent",
    "Mutual information",
    "independent things share none",
    eq(I(mu, X, Y), 0),
    [dist(mu), indep(X, Y)],
)
def independent(P: Argument) -> None:
    means = P.apply(split(X, Y, indicator(eq(pair(_a, _b), pair(x, y))), _a, _b))
    P.show(eq(Pr(mu, XY, pair(x, y)), Pr(mu, X, x) * Pr(mu, Y, y)), by=means(x=x, y=y), unfold=Pr)
    P.apply(information_independent(mu=mu, X=X, Y=Y))


_SURELY_APART = MU.surely(indep(X, Y, HERE))


@ENTRIES.state(
    "library/entropy/independent-given",
    "Conditional mutual information",
    "conditionally independent things share none",
    eq(conditional(X, Y, G), 0),
    [dist(mu), _SURELY_APART],
)
def independent_given(P: Argument) -> None:
    with P.assuming(possible):
        P.apply(surely_finite(mu=mu, A=fn(o, indep(X, Y, HERE)), o=o))
        each = P.apply(independent(mu=HERE, X=X, Y=Y))
    P.calc(conditional(X, Y, G)).eq(MU.E(0), by=each).eq(0)


def _chance_in_unit(P: Argument, chance: Term) -> list[Lemma]:
    return [P.show(ZERO <= chance, unfold=Pr), P.show(chance <= 1, unfold=Pr)]


@ENTRIES.state(
    "library/entropy/no-information",
    "Independence",
    "it holds of two things that share no information",
    indep(X, Y),
    [dist(mu), I(mu, X, Y) <= ZERO],
)
def no_information(P: Argument) -> None:
    point, half = var("u", product(VX, VY)), num(1) / 2
    masses = [Pr(mu, XY, point), apart(indicator(eq(pair(X(w), Y(v)), point)))]
    equal, none = [], P.show(eq(I(mu, X, Y), 0))
    with P.assuming(absolute(t) <= sqrt(2 * half**2 * 0)):
        vanishes = P.show(eq(t, 0))
    for mass in (fn(point, each) for each in masses):
        P.show(between(0, mass(point), 0 + 2 * half), by=_chance_in_unit(P, mass(point)))
        moved = P.apply(decoupling_bounded(mu=mu, X=X, Y=Y, F=fn(x, fn(y, mass(pair(x, y)))), low=fn(x, 0), sigma=half))
        size = moved.theorem.conclusion.args[0]
        small = P.calc(size).le(sqrt(2 * half**2 * I(mu, X, Y)), by=moved).eq(sqrt(2 * half**2 * 0), by=none)
        unmoved = P.apply(vanishes(t=size.args[0]), by=small)
        equal.append(P.show(eq(MU.E(mass(XY(o))), apart(mass(pair(X(w), Y(v))))), by=unmoved))
    test = fn(point, masses[0] - masses[1])
    tested = P.show(eq(MU.E(test(XY(o))), apart(test(pair(X(w), Y(v))))), by=equal)
    restated(P, indep(X, Y), tested, "finite_indep")


@ENTRIES.state(
    "library/entropy/none-given",
    "Conditional mutual information",
    "if there is none on average, there is none at any value of the condition",
    WITHIN <= ZERO,
    [dist(mu), possible, conditional(X, Y, UG) <= ZERO],
)
def none_given(P: Argument) -> None:
    part = fn(o, mu(o) * WITHIN)
    with P.assuming(ZERO < mu(w)):
        P.show(ZERO <= part(w), by=P.show(ZERO <= fn(o, WITHIN)(w)))
    with P.assuming(mu(w) <= ZERO):
        P.show(ZERO <= part(w), by=P.show(eq(mu(w), 0)))
    P.show(ZERO <= part(w), cases=[ZERO < mu(w)])
    small = P.calc(part(o)).le(MU.E(WITHIN), by=term_below_sum(f=part, v=o))
    P.show(P.claim.conclusion, by=small.eq(conditional(X, Y, UG), by=conditioned_twice).le(0))


@ENTRIES.state(
    "library/entropy/same-law",
    "Entropy",
    "it depends only on the law",
    eq(H(X), H(Y_NU, nu)),
    [dist(mu), dist(nu), same(law_under(mu, X), law_under(nu, Y_NU))],
)
def same_law(P: Argument) -> None:
    means = same_means(mu=mu, nu=nu, X=X, Y=Y_NU)
    masses = P.show(eq(Pr(mu, X, x), Pr(nu, Y_NU, x)), by=means(h=fn(_a, indicator(eq(_a, x)))), unfold=Pr)
    (
        P.calc(H(X))
        .eq(-MU.E(log(chance(X))), by=as_surprise)
        .eq(-MU.E(log(Pr(nu, Y_NU, X(o)))), by=masses)
        .eq(-E(nu, fn(r, log(Pr(nu, Y_NU, Y_NU(r))))), by=means(h=fn(x, log(Pr(nu, Y_NU, x)))))
        .eq(H(Y_NU, nu), by=as_surprise)
    )


@ENTRIES.state(
    "library/entropy/same-given",
    "Disintegrated mutual information",
    "a condition that tells nothing about the two things leaves it as it is",
    eq(I(HERE, X, Y), I(mu, X, Y)),
    [dist(mu), possible, I(mu, XY, G) <= ZERO],
)
def same_given(P: Argument) -> None:
    entropies = []
    for part in (X, Y, XY):
        value, each, seen = var("z", part.type.parts[1]), var("a", part.type.parts[1]), var("b", G.type.parts[1])
        if part is not XY:
            determined(P, XY, part)
            P.calc(I(mu, part, G)).le(I(mu, XY, G), by=data_processing_first).le(0)
        P.apply(no_information(mu=mu, X=part, Y=G))
        both = indicator(eq(each, value)) * indicator(eq(seen, G(o)))
        masses = P.calc(Pr(HERE, part, value))
        masses.eq(E(mu, fn(w, fn(each, fn(seen, both))(part(w), G(w)))) / chance(G), unfold=[Pr, given])
        masses.eq(Pr(mu, part, value) * chance(G) / chance(G), by=split(part, G, both, each, seen), unfold=Pr)
        masses.eq(Pr(mu, part, value))
        P.apply(by_masses(mu=HERE, X=part, nu=mu, Y=part))
        entropies.append(P.apply(same_law(mu=HERE, X=part, nu=mu, Y=part)))
    P.show(P.claim.conclusion, by=[*entropies, *(information(mu=each, X=X, Y=Y) for each in (mu, HERE))])
