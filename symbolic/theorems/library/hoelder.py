"""The inequalities of Cauchy and Schwarz, Hoelder, Lyapunov and Minkowski, on finite spaces and on all."""

from symbolic.kernel.terms import ZERO, eq
from symbolic.language.functions import absolute, reals
from symbolic.provers.moves.citing import scalar_rule
from symbolic.provers.moves.matches import applied
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma, law
from symbolic.provers.steps.notation import MU, mu, o
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.any_means import named
from symbolic.theorems.library.jensen import all_zero, at_outcome, averaged, power
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[])
x, y, z, r, s, t = reals("x y z r s t")


@twins(ENTRIES, "library/mean/split-square", "Cauchy-Schwarz inequality", "where a square is at most a product")
def split_square(P: Argument) -> None:
    """for all type 'O; random X, Y, Z
    given X >= 0 almost surely
    given Y >= 0 almost surely
    given Z^2 <= X*Y almost surely
    given integrable(X)
    given integrable(Y)
    given integrable(Z)
    E(Z)^2 <= E(X)*E(Y)
    """
    X, Y, Z = named(P, "X", "Y", "Z")
    with P.assuming(ZERO <= x, ZERO <= y, z**2 <= x * y):
        plain = P.show(2 * z <= x + y)
    with P.assuming(ZERO <= x, ZERO <= y, z**2 <= x * y):
        P.calc((r * s * z) ** 2).eq((r * s) ** 2 * z**2).le((r * s) ** 2 * (x * y)).eq(r**2 * x * (s**2 * y))
        form = P.apply(plain(x=r**2 * x, y=s**2 * y, z=r * s * z))
    a, b, c = (MU.E(f(o)) for f in (X, Y, Z))
    line = 2 * (r * s * Z(o)) <= r**2 * X(o) + s**2 * Y(o)
    general = averaged(P, line, form(x=X(o), y=Y(o), z=Z(o), r=r, s=s))
    for mean in (a, b):
        settle(P, ZERO <= mean)
    first, second = (
        P.show(2 * u * w * c <= u**2 * a + w**2 * b, by=general(r=u, s=w)) for u, w in ((b, c), (c, a + 1))
    )
    with P.assuming(ZERO < b):
        P.show(P.claim.conclusion, by=first)
    with P.assuming(b <= 0):
        P.show(P.claim.conclusion, by=P.show(c**2 <= 0, by=second))
    P.show(P.claim.conclusion, cases=[ZERO < b])


@twins(ENTRIES, "library/mean/cauchy-schwarz", "Cauchy-Schwarz inequality", "for the mean of a product")
def cauchy_schwarz(P: Argument) -> None:
    """for all type 'O; random X, Y
    given integrable(X^2)
    given integrable(Y^2)
    E(X*Y)^2 <= E(X^2)*E(Y^2)
    """
    X, Y = (f(o) for f in named(P, "X", "Y"))
    settle(P, P.claim.conclusion, split_square.finite(X=X**2, Y=Y**2, Z=X * Y))


@ENTRIES.state(
    "library/weighted-means", "Inequality of the means", "a weighted geometric mean is at most the arithmetic one"
)
def weighted_means(P: Argument) -> None:
    """for all real x, y, a
    given x >= 0
    given y >= 0
    given 0 < a
    given a < 1
    x^a*y^(1 - a) <= a*x + (1 - a)*y
    """
    P.show(P.claim.conclusion)


@ENTRIES.state("library/geometric-tangent", "Geometric mean", "it lies below its tangent planes")
def geometric_tangent(P: Argument) -> None:
    """for all real x, y, r, s, a
    given x >= 0
    given y >= 0
    given r > 0
    given s > 0
    given 0 < a
    given a < 1
    x^a*y^(1 - a) <= r^a*s^(1 - a)*(a*(x/r) + (1 - a)*(y/s))
    """
    (a,) = named(P, "a")
    scaled = scalar_rule(eq(x**t, r**t * (x / r) ** t), ZERO <= x, ZERO < r, ZERO < t)
    parts = [P.apply(scaled(x=x, r=r, t=a)), P.apply(scaled(x=y, r=s, t=1 - a))]
    chain = P.calc(x**a * y ** (1 - a)).eq(r**a * s ** (1 - a) * ((x / r) ** a * (y / s) ** (1 - a)), by=parts)
    chain.le(P.claim.conclusion.args[1], by=P.apply(weighted_means(x=x / r, y=y / s, a=a)))


@twins(ENTRIES, "library/mean/geometric", "Hoelder's inequality", "for what is at most a weighted geometric mean")
def geometric(P: Argument) -> None:
    """for all type 'O; real a; random X, Y, Z
    given 0 < a
    given a < 1
    given X >= 0 almost surely
    given Y >= 0 almost surely
    given Z <= X^a*Y^(1 - a) almost surely
    given integrable(X)
    given integrable(Y)
    given integrable(Z)
    E(Z) <= E(X)^a*E(Y)^(1 - a)
    """
    X, Y, Z, a = named(P, "X", "Y", "Z", "a")
    first, second, conclusion = MU.E(X(o)), MU.E(Y(o)), P.term(P.claim.conclusion)
    product = X(o) ** a * Y(o) ** (1 - a)
    with P.assuming(possible):
        *_, below = (at_outcome(P, event) for event in (ZERO <= X(o), ZERO <= Y(o), Z(o) <= product))
    with P.assuming(ZERO < first, ZERO < second):
        with P.assuming(possible):
            plane = P.apply(geometric_tangent(x=X(o), y=Y(o), r=first, s=second, a=a))
        chain = P.calc(MU.E(Z(o))).le(MU.E(product), by=below)
        chain.le(MU.E(conclusion.args[1] * (a * (X(o) / first) + (1 - a) * (Y(o) / second))), by=plane)
        chain.eq(conclusion.args[1])
    for mean, f, weight in ((first, X, a), (second, Y, 1 - a)):
        with P.assuming(mean <= 0):
            zeros = [*all_zero(P, f), P.apply(law("power-zero")(y=weight))]
            P.calc(MU.E(Z(o))).le(MU.E(product), by=below).eq(MU.E(0), by=zeros).eq(conclusion.args[1], by=zeros)
    P.show(conclusion, cases=[first <= 0, second <= 0])


def _root_of_power() -> Lemma:
    return scalar_rule(eq((x**t) ** (1 / t), x), ZERO <= x, ZERO < t)


@twins(ENTRIES, "library/mean/hoelder", "Hoelder's inequality", "for conjugate exponents", role="estimate")
def hoelder(P: Argument) -> None:
    """for all type 'O; real p, q; random X, Y
    given 1/p + 1/q = 1
    given p > 1
    given q > 1
    given integrable(abs(X)^p)
    given integrable(abs(Y)^q)
    given integrable(abs(X*Y))
    E(abs(X*Y)) <= E(abs(X)^p)^(1/p)*E(abs(Y)^q)^(1/q)
    """
    X, Y, p, q = named(P, "X", "Y", "p", "q")
    f, g, h = absolute(X(o)) ** p, absolute(Y(o)) ** q, absolute(X(o) * Y(o))
    roots = [P.apply(_root_of_power()(x=absolute(u(o)), t=n)) for u, n in ((X, p), (Y, q))]
    each = P.calc(h).le(absolute(X(o)) * absolute(Y(o))).eq(f ** (1 / p) * g ** (1 / q), by=roots)
    rest = P.show(eq(1 / q, 1 - 1 / p))
    each.eq(f ** (1 / p) * g ** (1 - 1 / p), by=rest)
    P.show(1 / p < 1)
    P.show(P.claim.conclusion, by=[rest, P.keep(applied(place_of(P), geometric.finite, mu=mu, X=f, Y=g, Z=h, a=1 / p))])


@twins(ENTRIES, "library/mean/lyapunov", "Lyapunov's inequality", "a norm grows with its exponent", role="estimate")
def lyapunov(P: Argument) -> None:
    """for all type 'O; real p, q; random X
    given 0 < p
    given p <= q
    given integrable(abs(X)^p)
    given integrable(abs(X)^q)
    E(abs(X)^p)^(1/p) <= E(abs(X)^q)^(1/q)
    """
    X, p, q = named(P, "X", "p", "q")
    size, low, high = absolute(X(o)), MU.E(absolute(X(o)) ** p), MU.E(absolute(X(o)) ** q)
    with P.assuming(ZERO <= x):
        raised = P.show(eq((x**p) ** (q / p), x**q))
    for mean in (low, high):
        settle(P, ZERO <= mean)
    convex = settle(P, low ** (q / p) <= MU.E((size**p) ** (q / p)), [power.finite, P.show(1 <= q / p)], effort=1)
    P.calc(low ** (q / p)).le(MU.E((size**p) ** (q / p)), by=convex).eq(high, by=P.apply(raised(x=size)))
    with P.assuming(ZERO <= x, x ** (q / p) <= y):
        rooted = P.calc(x ** (1 / p)).eq((x ** (q / p)) ** (1 / q)).le(y ** (1 / q))
    P.apply(rooted(x=low, y=high))
