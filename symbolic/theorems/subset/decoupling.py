"""Lemma 1, and the displays of its proof in Appendix A."""

from fractions import Fraction

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ONE, ZERO, Term, eq, fn, forall, replace, var
from symbolic.kernel.types import REAL, Type, arrow, product
from symbolic.language.functions import absolute, both, either, exp, fst, log, pair, snd, sqrt, total
from symbolic.language.probability import Space, dist, joint, numbers
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.notation import MU, A, B, E, O, Pr, independent, mu, o, sigma, t, v
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import change_of_measure
from symbolic.theorems.library.divergence import product_law
from symbolic.theorems.library.information import information_below_divergence
from symbolic.theorems.library.subgaussian import GAUSSIAN, best_tilt

ENTRIES = Theorems()
X, Y, f = var("X", arrow(O, A)), var("Y", arrow(O, B)), var("f", arrow(A, B, REAL))
q, x, y, xy = var("q", arrow(B, REAL)), var("x", A), var("y", B), var("x", product(A, B))

_APART = Space(independent(mu, mu))
_two = var("o", _APART.outcome.type)
_x, _y = X(fst(_two)), Y(snd(_two))
"""Under `_APART`, their law is the product of the laws of X and Y."""
_XY, _MEAN, _INFORMATION = pair(X(o), Y(o)), MU.E(f(X(o), Y(o))), MU.I(X(o), Y(o))


def _first(space: Space) -> Term:
    return forall(y, both(eq(space.E(f(X(o), y)), 0), space.subgaussian(f(X(o), y), sigma)))


def _second(space: Space) -> Term:
    return both(eq(space.E(f(_x, _y)), 0), space.subgaussian(f(_x, _y), sigma))


def _against(space: Space, table: Term) -> Term:
    """The divergence of the law of (X, Y) from the product of the law of X under `mu` and a table."""
    return space.KL(_XY, fn(xy, Pr(mu, X, fst(xy)) * table(snd(xy))))


def _density(space: Space) -> Term:
    weight = space.weight
    return log(Pr(weight, fn(o, _XY), _XY) / (Pr(weight, X, X(o)) * Pr(weight, Y, Y(o))))


_g = var("g", f.type)
_PRODUCT_MEAN = ENTRIES.abbreviate(
    "product_mean", "The mean of g[X, Y] under the product of the laws of X and Y.", _APART.E(_g(_x, _y)), _g
)
_PRODUCT_SUBGAUSSIAN = ENTRIES.abbreviate(
    "product_subgaussian",
    "g[X, Y] is sigma-subgaussian under the product of the laws of X and Y.",
    _APART.subgaussian(_g(_x, _y), sigma),
    _g,
    sigma,
)
_FIRST, _SECOND = _first(MU), replace(both(eq(_PRODUCT_MEAN, 0), _PRODUCT_SUBGAUSSIAN), {_g: f})
_BOUND = absolute(_MEAN) <= sqrt(2 * sigma**2 * _against(MU, q))
_EXAMPLE = Instance(
    {
        mu: numbers([Fraction(k, 8) for k in (3, 1, 1, 3)]),
        X: (0, 0, 1, 1),
        Y: (0, 1, 0, 1),
        f: (numbers([1, -1]), numbers([-1, 1])),
        q: numbers([Fraction(1, 2)] * 2),
        sigma: ONE,
        t: ONE,
    },
    {"O": 4, "A": 2, "B": 2},
)


def _example(*variables: Term) -> Instance:
    kept = {mu, X, Y, *variables}
    return Instance({key: value for key, value in _EXAMPLE.values.items() if key in kept}, _EXAMPLE.sizes)


_MOMENT = MU.E(E(mu, fn(v, exp(t * f(X(o), Y(v))))))


@ENTRIES.state(
    "subset/lemma-1/moment",
    "Lemma 1, proof",
    "either condition bounds the moment generating function under the product of the laws",
    example=_example(f, sigma, t),
    of="subset/lemma-1",
)
def moment(P: Argument) -> None:
    """
    for all finite A, B, O; distribution mu on O; table f in A -> B -> Real; table X in O -> A; real sigma, t;
        table Y in O -> B
    given (forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    E(E(exp(t*f[X[x], Y[y]]), y ~ mu), x ~ mu) <= exp(t^2*sigma^2/2)
    """
    with P.assuming(_FIRST):
        centred, condition = P.show(eq(MU.E(f(X(o), y)), 0)), P.show(MU.subgaussian(f(X(o), y), sigma))
        each = (
            P.calc(MU.E(exp(t * f(X(o), y))))
            .eq(MU.E(exp(t * (f(X(o), y) - MU.E(f(X(o), y))))), by=centred(y=y))
            .le(GAUSSIAN, by=condition(y=y), unfold="subgaussian")
        )
        first = P.calc(_MOMENT).eq(E(mu, fn(v, MU.E(exp(t * f(X(o), Y(v))))))).le(GAUSSIAN, by=each)
    with P.assuming(_SECOND) as both_parts:
        mean = _APART.E(f(_x, _y))
        second = (
            P.calc(_MOMENT)
            .eq(_APART.E(exp(t * (f(_x, _y) - 0))), unfold=joint)
            .eq(_APART.E(exp(t * (f(_x, _y) - mean))), by=both_parts)
            .le(GAUSSIAN, by=both_parts, unfold="subgaussian")
        )
    P.show(_MOMENT <= GAUSSIAN, by=[first, second], cases=[_FIRST])


def _exponent(first: Term, second: Term) -> Term:
    return t * f(first, second) - t**2 * sigma**2 / 2


@ENTRIES.state(
    "subset/eq-18",
    "(18)",
    "under the product of the laws, the tilted function has mean at most 1",
    example=_example(f, sigma, t),
    of="subset/lemma-1",
)
def eq_18(P: Argument) -> None:
    """
    for all finite A, B, O; distribution mu on O; table f in A -> B -> Real; table X in O -> A; real sigma, t;
        table Y in O -> B
    given (forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    E(exp(t*f[X[x], Y[y]] - t^2*sigma^2/2), (x, y) ~ joint(mu, (x in O -> mu))) <= 1
    """
    (
        P.calc(_APART.E(exp(_exponent(_x, _y))))
        .eq(_APART.E(exp(t * f(_x, _y)) / GAUSSIAN))
        .eq(_MOMENT / GAUSSIAN, unfold=joint)
        .le(1, by=moment(mu=mu, X=X, Y=Y, f=f, sigma=sigma, t=t))
    )


@ENTRIES.state(
    "subset/eq-19",
    "(19)",
    "the same on the support of the joint law",
    example=_example(f, sigma, t),
    of="subset/lemma-1",
)
def eq_19(P: Argument) -> None:
    """
    for all finite A, B, O; distribution mu on O; table f in A -> B -> Real; table X in O -> A; real sigma, t;
        table Y in O -> B
    given (forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    E(ind(0 < Pr(mu, (v in O -> (X[v], Y[v])), (X[x], Y[y])))*exp(t*f[X[x], Y[y]] - t^2*sigma^2/2),
        (x, y) ~ joint(mu, (x in O -> mu))) <= 1
    """
    P.calc(P.claim.conclusion.args[0]).le(_APART.E(exp(_exponent(_x, _y)))).le(1, by=eq_18)


@ENTRIES.state(
    "subset/eq-20",
    "(20)",
    "the same under the joint law, less the information density",
    example=_example(f, sigma, t),
    of="subset/lemma-1",
)
def eq_20(P: Argument) -> None:
    """
    for all finite A, B, O; distribution mu on O; table f in A -> B -> Real; table X in O -> A; real sigma, t;
        table Y in O -> B
    given (forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    E(exp(t*f[X[x], Y[x]] - t^2*sigma^2/2 - log(Pr(mu, (y in O -> (X[y], Y[y])), (X[x], Y[x]))/(Pr(mu, X, X[x])
        *Pr(mu, Y, Y[x])))), x ~ mu) <= 1
    """
    apart, tilted = fn(_two, pair(_x, _y)), fn(xy, exp(_exponent(fst(xy), snd(xy))))
    together, separately = Pr(mu, fn(o, _XY), _XY), Pr(mu, X, X(o)) * Pr(mu, Y, Y(o))
    (
        P.calc(P.claim.conclusion.args[0])
        .eq(MU.E(separately * tilted(_XY) / together))
        .eq(MU.E(Pr(_APART.weight, apart, _XY) * tilted(_XY) / together), by=product_law)
        .le(_APART.E(exp(_exponent(_x, _y))), by=change_of_measure(mu=mu, nu=_APART.weight, X=_XY, Y=apart, h=tilted))
        .le(1, by=eq_18)
    )


@ENTRIES.state(
    "subset/eq-21", "(21)", "the mean may move into the exponent", example=_example(f, sigma, t), of="subset/lemma-1"
)
def eq_21(P: Argument) -> None:
    """
    for all finite A, B; table f in A -> B -> Real; random X in A; real sigma, t; random Y in B
    given finite
    given (forall x in B: E(f[X, x]) = 0 and subgaussian(f[X, x], sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    exp(t*E(f[X, Y]) - t^2*sigma^2/2 - I(X; Y)) <= 1
    """
    exponent, a = _exponent(X(o), Y(o)) - _density(MU), var("a")
    tangent = P.show(a <= exp(a) - 1)
    (
        P.calc(t * _MEAN - t**2 * sigma**2 / 2 - _INFORMATION)
        .eq(MU.E(exponent), unfold=["I", "KL"])
        .le(MU.E(exp(exponent) - 1), by=tangent)
        .le(0, by=eq_20(mu=mu, X=X, Y=Y, f=f, sigma=sigma, t=t))
    )


@ENTRIES.state(
    "subset/eq-22",
    "(22)",
    "the mean is at most sqrt(2 sigma^2 I(X; Y))",
    example=_example(f, sigma),
    of="subset/lemma-1",
)
def eq_22(P: Argument) -> None:
    """
    for all finite A, B; table f in A -> B -> Real; random X in A; real sigma; random Y in B
    given finite
    given (forall x in B: E(f[X, x]) = 0 and subgaussian(f[X, x], sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    abs(E(f[X, Y])) <= sqrt(2*sigma^2*I(X; Y))
    """
    exponent = t * _MEAN - t**2 * sigma**2 / 2 - _INFORMATION
    P.show(t * _MEAN <= _INFORMATION + t**2 * sigma**2 / 2, by=P.show(exp(exponent) <= 1, by=eq_21))
    P.apply(best_tilt(a=_MEAN, b=_INFORMATION, sigma=sigma))


_NOTE = (
    "X and Y take finitely many values, and q is the paper's Q_Y. A divergence is never infinite here, so q is "
    "given to be positive wherever the law of Y is; otherwise the paper's bound is infinite."
)


@ENTRIES.state(
    "subset/lemma-1",
    "Lemma 1",
    "under (i) or (ii), the mean of f is at most sqrt(2 sigma^2 KL), for any distribution in place of the law of Y",
    example=_example(f, sigma, q),
    note=_NOTE,
)
def lemma_1(P: Argument) -> None:
    """
    for all finite A, B, O; distribution mu on O; table f in A -> B -> Real; table X in O -> A; real sigma;
        table Y in O -> B; distribution q on B
    given (forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma))
        or (product_mean(f) = 0 and product_subgaussian(f, sigma))
    given forall x in O: 0 < mu[x] => 0 < q[Y[x]]
    abs(E(f[X[x], Y[x]], x ~ mu))
        <= sqrt(2*sigma^2*KL(mu, (x in O -> (X[x], Y[x])), ((x, y) in (A * B) -> Pr(mu, X, x)*q[y])))
    """
    P.calc(absolute(_MEAN)).le(sqrt(2 * sigma**2 * _INFORMATION), by=eq_22).le(
        _BOUND.args[1], by=information_below_divergence(mu=mu, X=X, V=Y, q=q)
    )


@ENTRIES.state(
    "subset/lemma-1-i",
    "Lemma 1(i)",
    "the bound of Lemma 1 under condition (i)",
    example=_example(f, sigma, q),
    note=_NOTE,
)
def lemma_1_i(P: Argument) -> None:
    """
    for all finite A, B, O; table mu in O -> Real; table f in A -> B -> Real; table X in O -> A; real sigma;
        table q in B -> Real; table Y in O -> B
    given dist(mu)
    given forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma)
    given dist(q)
    given forall x in O: 0 < mu[x] => 0 < q[Y[x]]
    abs(E(f[X[x], Y[x]], x ~ mu))
        <= sqrt(2*sigma^2*KL(mu, (x in O -> (X[x], Y[x])), ((x, y) in (A * B) -> Pr(mu, X, x)*q[y])))
    """
    P.apply(lemma_1(mu=mu, X=X, Y=Y, f=f, sigma=sigma, q=q))


@ENTRIES.state(
    "subset/lemma-1-ii",
    "Lemma 1(ii)",
    "the bound of Lemma 1 under condition (ii)",
    example=_example(f, sigma, q),
    note=_NOTE,
)
def lemma_1_ii(P: Argument) -> None:
    """
    for all finite A, B, O; distribution mu on O; table X in O -> A; table Y in O -> B; table f in A -> B -> Real;
        real sigma; distribution q on B
    given product_mean(f) = 0 and product_subgaussian(f, sigma)
    given forall x in O: 0 < mu[x] => 0 < q[Y[x]]
    abs(E(f[X[x], Y[x]], x ~ mu))
        <= sqrt(2*sigma^2*KL(mu, (x in O -> (X[x], Y[x])), ((x, y) in (A * B) -> Pr(mu, X, x)*q[y])))
    """
    P.apply(lemma_1(mu=mu, X=X, Y=Y, f=f, sigma=sigma, q=q))


_Z, _z = var("Z", arrow(O, Type("C"))), var("z", Type("C"))
_GIVEN = MU.at(_Z(o), _z)
_INDEPENDENT = (dist(mu), ZERO < Pr(mu, _Z, _z), forall(x, eq(Pr(_GIVEN.weight, X, x), Pr(mu, X, x))))
_CONDITIONAL_NOTE = "It is stated at one possible value z of Z, given which X keeps its law."


def _with_z(*variables: Term) -> Instance:
    """Z is 1 at an outcome that has no weight."""
    plain = _example(*variables)
    longer = {mu: numbers([Fraction(k, 8) for k in (3, 1, 1, 3, 0)]), X: (0, 0, 1, 1, 0), Y: (0, 1, 0, 1, 0)}
    return Instance({**plain.values, **longer, _Z: (0, 0, 0, 0, 1), _z: 0}, {**plain.sizes, "O": 5, "C": 2})


@ENTRIES.state(
    "subset/information-density/independent",
    "Appendix A",
    "if X is independent of Z, the conditional information density may use the law of X itself",
    example=_with_z(),
    note=_CONDITIONAL_NOTE,
)
def independent_density(P: Argument) -> None:
    """
    for all finite A, B, C, O; distribution mu on O; table Z in O -> C; element z in C; table X in O -> A;
        table Y in O -> B; element o in O
    given 0 < Pr(mu, Z, z)
    given forall x in A: Pr(given(mu, Z, z), X, x) = Pr(mu, X, x)
    log(Pr(given(mu, Z, z), (x in O -> (X[x], Y[x])), (X[o], Y[o]))/(Pr(given(mu, Z, z), X, X[o])
        *Pr(given(mu, Z, z), Y, Y[o]))) = log(Pr(given(mu, Z, z), (x in O -> (X[x], Y[x])),
        (X[o], Y[o]))/(Pr(given(mu, Z, z), Y, Y[o])*Pr(mu, X, X[o])))
    """
    P.show(P.claim.conclusion, by=P.given(_INDEPENDENT[-1], "x")(x=X(o)))


_MIXED = Space(independent(mu, _GIVEN.weight))
_r = var("h", arrow(A, REAL))


@ENTRIES.state(
    "subset/eq-23",
    "(23)",
    "Lemma 1 given the value of a variable that is independent of X",
    example=_with_z(f, sigma, q),
    of="subset/lemma-1",
    note=f"{_CONDITIONAL_NOTE} Both f and q are those at z.",
)
def eq_23(P: Argument) -> None:
    """
    for all finite A, B, C, O; table mu in O -> Real; table Z in O -> C; element z in C; table X in O -> A;
        table f in A -> B -> Real; real sigma; table Y in O -> B; table q in B -> Real
    given dist(mu)
    given 0 < Pr(mu, Z, z)
    given forall x in A: Pr(given(mu, Z, z), X, x) = Pr(mu, X, x)
    given (forall x in B: E(f[X[y], x], y ~ mu) = 0 and subgaussian(mu, (y in O -> f[X[y], x]), sigma))
        or (E(f[X[x], Y[y]], (x, y) ~ joint(mu, (x in O -> given(mu, Z, z)))) = 0
        and subgaussian(joint(mu, (x in O -> given(mu, Z, z))), ((x, y) in (O * O) -> f[X[x], Y[y]]), sigma))
    given dist(q)
    given forall x in O: 0 < given(mu, Z, z)[x] => 0 < q[Y[x]]
    abs(E(f[X[x], Y[x]], x ~ given(mu, Z, z)))
        <= sqrt(2*sigma^2*KL(given(mu, Z, z), (x in O -> (X[x], Y[x])), ((x, y) in (A * B) -> Pr(mu, X, x)*q[y])))
    """
    same_law, weight = P.given(_INDEPENDENT[-1], "x"), _GIVEN.weight
    apart = Space(independent(weight, weight))
    same_mean = (
        P.calc(_GIVEN.E(_r(X(o))))
        .eq(total(x, Pr(weight, X, x) * _r(x)), unfold=Pr)
        .eq(total(x, Pr(mu, X, x) * _r(x)), by=same_law)
        .eq(MU.E(_r(X(o))), unfold=Pr)
    )
    g = var("g", f.type)
    same_pairs = (
        P.calc(apart.E(g(_x, _y)))
        .eq(_GIVEN.E(E(weight, fn(v, g(X(o), Y(v))))), unfold=joint)
        .eq(MU.E(E(weight, fn(v, g(X(o), Y(v))))), by=same_mean(h=fn(x, E(weight, fn(v, g(x, Y(v)))))))
        .eq(_MIXED.E(g(_x, _y)), unfold=joint)
    )
    first = P.show(eq(_first(_GIVEN), _FIRST), by=same_mean, unfold="subgaussian")
    second = P.show(eq(_second(apart), _second(_MIXED)), by=same_pairs, unfold="subgaussian")
    P.show(either(_first(_GIVEN), _second(apart)), by=[first, second])
    bound = P.apply(lemma_1(mu=weight, X=X, Y=Y, f=f, sigma=sigma, q=q))
    P.show(P.claim.conclusion, by=[bound, same_law.reversed])
