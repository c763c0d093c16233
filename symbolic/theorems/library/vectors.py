"""Dot products and the Euclidean norm."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.terms import ZERO, Term, fn, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.language.functions import absolute, integer, series, sqrt, total
from symbolic.provers.moves import words
from symbolic.provers.moves.index import spelled
from symbolic.provers.steps.argument import Argument, By
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import series_inequalities
from symbolic.theorems.library.ranges import swap_finite
from symbolic.theorems.library.series import along_the_range, count, k, m, n
from symbolic.theorems.library.sums import term_below_sum

ENTRIES = Theorems(uses=[])
DIM = Type("Dim")
i, c, j, j2 = var("i"), var("c"), var("j", DIM), var("j2", DIM)
u, v, g = var("u", arrow(DIM, REAL)), var("v", arrow(DIM, REAL)), var("g", arrow(REAL, DIM, REAL))
_ZEROS = Instance({g: fn(i, fn(j, 0))})


def dot(first: Term, second: Term) -> Term:
    return total(j, first(j) * second(j))


def norm(vector: Term) -> Term:
    return sqrt(dot(vector, vector))


def conclude(P: Argument, by: By = ()) -> None:
    """The conclusion, with its vectors in coordinates."""
    goal = P.term(P.claim.conclusion)
    P.keep(words.folded(goal, P.show(words.plain(goal), by=by).theorem))


@ENTRIES.state("library/vector/square-nonnegative", "Dot product", "that of a vector with itself is nonnegative")
def square_nonnegative(P: Argument) -> None:
    """for all vector u
    0 <= dot(u, u)
    """
    conclude(P, P.calc(0).le(total(j, u(j) ** 2)))


@ENTRIES.state("library/vector/coordinate", "Norm", "it bounds each coordinate")
def coordinate(P: Argument) -> None:
    """for all vector u; element j in Dim
    u[j]^2 <= dot(u, u)
    """
    conclude(P, P.apply(term_below_sum(f=fn(j, u(j) ** 2), v=j)))


@ENTRIES.state("library/vector/cauchy-schwarz", "Cauchy-Schwarz", "for vectors")
def cauchy_schwarz(P: Argument) -> None:
    """for all vector u, v
    abs(dot(u, v)) <= norm(u)*norm(v)
    """
    minors = total(j, total(j2, (u(j) * v(j2) - u(j2) * v(j)) ** 2))
    squared = P.show(dot(u, v) ** 2 <= dot(u, u) * dot(v, v), by=P.show(ZERO <= minors))
    conclude(P, [squared, spelled(square_nonnegative)])


@ENTRIES.state("library/vector/triangle", "Triangle inequality", "for two vectors")
def triangle(P: Argument) -> None:
    """for all vector u, v
    norm(u + v) <= norm(u) + norm(v)
    """
    both = fn(j, u(j) + v(j))
    signs = [P.apply(spelled(square_nonnegative)(u=x)) for x in (u, v, both)]
    cross = P.show(dot(u, v) <= norm(u) * norm(v), by=P.apply(spelled(cauchy_schwarz)(u=u, v=v)))
    square = P.calc(dot(both, both)).eq(dot(u, u) + 2 * dot(u, v) + dot(v, v))
    square.le(dot(u, u) + 2 * norm(u) * norm(v) + dot(v, v), by=cross).eq((norm(u) + norm(v)) ** 2, by=signs[:2])
    conclude(P, P.calc(norm(both)).le(sqrt((norm(u) + norm(v)) ** 2), by=square).eq(norm(u) + norm(v)))


@ENTRIES.state("library/vector/homogeneous", "Norm", "that of a multiple")
def homogeneous(P: Argument) -> None:
    """for all real c; vector u
    norm(c*u) = abs(c)*norm(u)
    """
    P.apply(spelled(square_nonnegative)(u=u))
    conclude(P, P.calc(norm(fn(j, c * u(j)))).eq(sqrt(c**2 * dot(u, u))).eq(absolute(c) * norm(u)))


@ENTRIES.state("library/vector/combination", "Triangle inequality", "with a bounded multiple of one vector")
def combination(P: Argument) -> None:
    """for all real a, c; vector u, v
    given -a <= c <= a
    norm(c*u + v) <= a*norm(u) + norm(v)
    """
    P.apply(spelled(square_nonnegative)(u=u))
    parts = [P.apply(spelled(triangle)(u=fn(j, c * u(j)), v=v)), P.apply(spelled(homogeneous)(c=c, u=u))]
    conclude(P, [*parts, P.show(absolute(c) * norm(u) <= var("a") * norm(u))])


@ENTRIES.state("library/vector/null", "Norm", "only the zero vector has the norm 0")
def null(P: Argument) -> None:
    """for all vector u; element j in Dim
    given dot(u, u) <= 0
    u[j] = 0
    """
    given = P.keep(words.opened(P.given("dot(u, u) <= 0").theorem))
    conclude(P, [given, P.apply(spelled(coordinate)(u=u, j=j))])


def _summed(last: Term) -> Term:
    return fn(j, series(g(i, j), i, m, last))


@ENTRIES.state("library/vector/series-triangle", "Triangle inequality", "for a sum of vectors", example=_ZEROS)
def series_triangle(P: Argument) -> None:
    """for all vector g[i]; integer m, n
    norm(sum(g[i], i, m, n)) <= sum(norm(g[i]), i, m, n)
    """
    with P.assuming(integer(k), k < m):
        none = P.calc(norm(_summed(k))).rewrite(law("series-empty")).eq(0)
    with P.assuming(integer(k), m <= k):
        more = P.calc(norm(_summed(k))).rewrite(law("series-last"))
        more.le(norm(_summed(k - 1)) + norm(g(k)), by=spelled(triangle)(u=_summed(k - 1), v=g(k)))
    conclude(P, along_the_range(P, none(k=k), more(k=k), formula=words.plain(P.claim.conclusion)))


@ENTRIES.state("library/vector/series-square", "Jensen", "for the squared norm of a sum of vectors", example=_ZEROS)
def series_square(P: Argument) -> None:
    """for all vector g[i]; integer m, n
    given m <= n + 1
    dot(sum(g[i], i, m, n), sum(g[i], i, m, n)) <= (n - m + 1)*sum(dot(g[i], g[i]), i, m, n)
    """
    squares, size = series(g(i, j) ** 2, i, m, n), n - m + 1
    each = P.calc(_summed(n)(j) ** 2).le(series(1, i, m, n) * squares, by=series_inequalities.termwise)
    each.eq(size * squares, by=count)
    chain = P.calc(total(j, _summed(n)(j) ** 2)).le(total(j, size * squares), by=each).eq(size * total(j, squares))
    conclude(P, chain.rewrite(swap_finite))
