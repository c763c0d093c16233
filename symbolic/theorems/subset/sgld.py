"""SGLD whose iterates are rounded to a finite set `H`, and the facts about Gaussian noise that its bounds assume.

`step[m, sigma]` is the law of m + sigma eps after rounding, and `point[h]` is the parameter that `h` stands for. The
variable `aux` holds the batches `V[aux, t]` and the first iterate `start[aux]`. A path `x` holds the other iterates.
"""

from collections.abc import Mapping

from symbolic.kernel.claims import Instance
from symbolic.kernel.evaluator import Table
from symbolic.kernel.terms import (
    ONE,
    TRUE,
    ZERO,
    Definition,
    Operand,
    Term,
    conjunction,
    eq,
    fn,
    forall,
    implies,
    negation,
    num,
    replace,
    var,
)
from symbolic.kernel.types import BOOL, REAL, Type, arrow
from symbolic.language.functions import both, choose, erfc, indicator, sqrt, total
from symbolic.language.probability import SAMPLE, H, N, Q, Z, count, dist, i, loss, p, s, w, z
from symbolic.language.probability import divergence as D
from symbolic.provers.steps.argument import Argument, Chain
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import a, b
from symbolic.provers.steps.statements import Statement, Theorems
from symbolic.theorems.library.independence import updated
from symbolic.theorems.library.positive_tables import positive
from symbolic.theorems.library.trajectories import PATH, STEP, causal, h, last, path, same_past, t, time, x, y
from symbolic.theorems.subset.iterative import NUMBERED, J, S, for_all, function_of, output, quantity
from symbolic.theorems.subset.setting import AUX, aux, rho

ENTRIES = Theorems()
AXIS = Type("Axis")
VECTOR = arrow(AXIS, REAL)
d = var("d", AXIS)
point, grad = var("point", arrow(H, VECTOR)), var("grad", arrow(H, Z, VECTOR))
eta, sigma = var("eta", arrow(STEP, REAL)), var("sigma", arrow(STEP, REAL))
V, start, previous = (
    var("V", arrow(AUX, STEP, N, BOOL)),
    var("start", arrow(AUX, H)),
    var("previous", arrow(STEP, STEP)),
)
step = var("step", arrow(VECTOR, REAL, H, REAL))
before, mean = var("before", arrow(AUX, STEP, PATH, H)), var("mean", arrow(SAMPLE, AUX, STEP, H, VECTOR))
L, BATCH = var("L"), var("K")

THETA, BATCH_SIZE, IN_BATCH = before(aux, t, x), count(i, V(aux, t, i)), indicator(V(aux, t, J))
"""The iterate before step t, the paper's |V_t|, and whether t is in its T_J."""
_BEFORE = choose(eq(time(t), 1), start(aux), x(previous(t)))
_UPDATE = point(h, d) - eta(t) / BATCH_SIZE * total(i, indicator(V(aux, t, i)) * grad(h, s(i), d))


def noisy(centre: Term) -> Term:
    return step(centre, sigma(t))


def steps(sample: Term) -> Term:
    """(13), as a process."""
    return function_of((t, x), noisy(mean(sample, aux, t, THETA)))


def norm_squared(coordinate: Term) -> Term:
    return total(d, coordinate**2)


PREVIOUS = forall(t, implies(negation(eq(time(t), 1)), eq(time(previous(t)), time(t) - 1)))
BEFORE = for_all((aux, t, x), eq(THETA, _BEFORE))
UPDATE = for_all((s, aux, t, h, d), eq(mean(s, aux, t, h, d), _UPDATE))
SCALES = (forall(t, ZERO < sigma(t)), for_all((aux, t), ZERO < BATCH_SIZE))
LEARNER = for_all((s, w), eq(Q(s, w), output(steps(s))))
GRADIENT_STEP = ENTRIES.abbreviate(
    "gradient_step",
    "(13) without its noise: mean is the iterate, less eta[t] times the mean gradient over the batch V[aux, t].",
    UPDATE,
)
_SGLD_PARTS = (
    ENTRIES.abbreviate(
        "previous_iterate",
        "On the trajectory, before is the iterate of the previous step, or start[aux] at the first step.",
        both(PREVIOUS, BEFORE),
    ),
    *SCALES,
    GRADIENT_STEP,
    ENTRIES.abbreviate(
        "returns_last_iterate",
        "The learner Q draws aux from rho, draws each iterate from step[mean, sigma[t]], and returns the last.",
        LEARNER,
    ),
)
ENTRIES.abbreviate(
    "sgld",
    "The learner is SGLD (13) with iterates rounded to the finite set H: aux holds the batches V, which are not empty, "
    "and the first iterate, and step[m, sigma] is the law of the rounded m + sigma eps.",
    conjunction([dist(rho), NUMBERED, *_SGLD_PARTS]),
)
_v = var("v", VECTOR)
squared_norm: Definition = ENTRIES.abbreviate("squared_norm", "The squared Euclidean norm.", norm_squared(_v(d))).data
batch_size = quantity(
    ENTRIES, "batch_size", "The paper's |V_t|: how many examples the batch of step t has.", BATCH_SIZE
)
trajectory = ENTRIES.abbreviate(
    "trajectory", "The law of the iterates of SGLD on the sample s, given the batches.", path(steps(s)), s, aux
)
P_2 = quantity(
    ENTRIES,
    "P_2",
    "The law of the iterates, given the batches and the sample that the bits U select from the supersample.",
    replace(trajectory, {s: S}),
)
LIPSCHITZ = (
    ZERO <= L,
    for_all((h, z), squared_norm(grad(h, z)) <= L**2),
    ZERO < BATCH,
    for_all((aux, t), eq(batch_size, BATCH)),
)
ENTRIES.abbreviate(
    "steps_positive",
    "Each step of SGLD is a distribution that gives every rounded iterate a positive probability, as a Gaussian does.",
    for_all((s, aux, t, h), positive(noisy(mean(s, aux, t, h)))),
)
_m, _m2, _scale = var("m", VECTOR), var("m2", VECTOR), var("scale")
_like_gaussians: Definition = ENTRIES.abbreviate(
    "kl_as_gaussians",
    "The steps around the means m and m2 diverge by at most what Gaussians do; rounding can only lower a divergence.",
    D(step(_m, _scale), step(_m2, _scale)) <= norm_squared(_m(d) - _m2(d)) / (2 * _scale**2),
    _m,
    _m2,
    _scale,
).data


def gaussian_kl(first: Term, second: Term) -> Term:
    return _like_gaussians(step, first, second, sigma(t))


def within_gaussian_kl(P: Argument, first: Term, second: Term) -> Chain:
    """The divergence of the step around one mean from that around another, up to the bound that is assumed."""
    divergence, bound = P.term(gaussian_kl(first, second)).args
    return P.calc(divergence).le(bound, by=P.given("gaussian-kl"))


AS_PROCESS = {"K": function_of((s, aux), steps(s)), "time": time, "last": last, "rho": rho}
AS_PROCESS |= {"p": p, "Q": Q, "loss": loss, "a": a, "b": b}
"""The variables of the bounds in `iterative`."""

ROUNDED = (
    "The iterates are rounded to any finite set; the limit to real iterates is not checked. step[m, sigma] is the law "
    "of the rounded m + sigma eps, and the Gaussian facts are assumed at the means that occur. grad is any vector "
    "field, such as the gradient of the loss. aux holds the batches V and theta_0, so a random theta_0 is averaged "
    "outside the root, which can only lower the bound."
)


def example(values: Mapping[Term, Table] | None = None, n: int = 1, length: int = 2) -> Instance:
    """True Gaussian steps, rounded to their sign. The examples are fair signs, and the loss is (1 - z theta)/2."""
    centre, scale, half = var("centre", VECTOR), var("scale"), num(1) / 2
    sign = total(d, point(h, d))
    tables: dict[Term, Table] = {
        p: (half, half),
        loss: ((ZERO, ONE), (ONE, ZERO)),
        a: ZERO,
        b: ONE,
        L: half,
        BATCH: num(n),
        rho: (ONE,),
        V: function_of((aux, t, i), TRUE),
        start: (0,),
        time: tuple(num(k + 1) for k in range(length)),
        last: length - 1,
        previous: tuple(max(k - 1, 0) for k in range(length)),
        point: ((-ONE,), (ONE,)),
        grad: (((half,), (-half,)),) * 2,
        eta: fn(t, 2),
        sigma: fn(t, 1),
        step: function_of((centre, scale, h), (1 + sign * (1 - erfc(total(d, centre(d)) / (scale * sqrt(2))))) / 2),
        before: function_of((aux, t, x), _BEFORE),
        mean: function_of((s, aux, t, h, d), _UPDATE),
        Q: function_of((s, w), output(steps(s))),
    }
    return Instance({**tables, **(values or {})}, {"N": n, "Z": 2, "H": 2, "T": length, "Axis": 1, "Aux": 1})


@ENTRIES.state(
    "subset/eq-13/past",
    "(13)",
    "the iterate before a step is part of its past",
    example=Instance({time: fn(t, 1)}),
    of="subset/prop-6",
)
def past_iterate(P: Argument) -> None:
    """
    for all finite Aux, H, T; table time in T -> Real; table previous in T -> T;
        table before in Aux -> T -> (T -> H) -> H; table start in Aux -> H; element t in T; table x, y in T -> H;
        element aux in Aux
    given forall v in T: not (time[v] = 1) => time[previous[v]] = time[v] - 1
    given forall v in Aux: forall x1 in T: forall s in (T -> H): before[v, x1, s]
        = (if time[x1] = 1 then start[v] else s[previous[x1]])
    given forall v in T: time[v] < time[t] => x[v] = y[v]
    before[aux, t, x] = before[aux, t, y]
    """
    with P.assuming(negation(eq(time(t), 1))):
        P.show(time(previous(t)) < time(t), by=P.given(PREVIOUS))
        same = P.show(eq(x(previous(t)), y(previous(t))))
    spelled = P.show(eq(_BEFORE, fn(x, _BEFORE)(y)), by=same, cases=[eq(time(t), 1)])
    P.calc(THETA).rewrite(P.given(BEFORE)).rewrite(spelled).eq(before(aux, t, y), by=P.given(BEFORE))


def same_iterate(P: Argument) -> Lemma:
    """To be used while the paths `x` and `y` are assumed to have the same past."""
    return P.apply(past_iterate(time=time, previous=previous, before=before, start=start, aux=aux, t=t, x=x, y=y))


def is_causal(P: Argument, kernel: Term, *by: Lemma) -> Lemma:
    """For a kernel that reads the path through the last iterate, and through what these lemmas are about."""
    with P.assuming(same_past(t)):
        alike = P.calc(kernel(t, x, w)).rewrite(same_iterate(P), *(P.apply(lemma) for lemma in by))
    return P.show(causal(time, kernel), by=alike, unfold=causal)


_SHIFT = IN_BATCH * eta(t) / BATCH_SIZE * (grad(h, z, d) - grad(h, s(J), d))


@ENTRIES.state(
    "subset/eq-13/shift",
    "(13)",
    "how the mean of a step moves when one example is replaced",
    example=example(),
    of="subset/prop-6",
)
def shift(P: Argument) -> None:
    """
    for all finite Aux, Axis, H, N, T, Z; table mean in (N -> Z) -> Aux -> T -> H -> Axis -> Real;
        table point in H -> Axis -> Real; table eta in T -> Real; table V in Aux -> T -> N -> Bool;
        table grad in H -> Z -> Axis -> Real; element J in N; element z in Z; table s in N -> Z; element aux in Aux;
        element t in T; element h in H; element d in Axis
    given forall u in (N -> Z): forall x in Aux: forall y in T: forall w in H: forall v in Axis: mean[u, x, y, w, v]
        = point[w, v] - eta[y]/sum(ind(V[x, y, i]), i in N)*sum(ind(V[x, y, i])*grad[w, u[i], v], i in N)
    mean[(i in N -> if i = J then z else s[i]), aux, t, h, d] = mean[s, aux, t, h, d]
        - ind(V[aux, t, J])*eta[t]/sum(ind(V[aux, t, i]), i in N)*(grad[h, z, d] - grad[h, s[J], d])
    """
    change = indicator(eq(i, J)) * (grad(h, z, d) - grad(h, s(J), d))
    one = P.show(eq(grad(h, updated(s, J, z)(i), d), grad(h, s(i), d) + change), cases=[eq(i, J)])
    chain = P.calc(P.claim.conclusion.args[0]).rewrite(P.given(UPDATE)).rewrite(one).eq(_UPDATE - _SHIFT)
    chain.eq(P.claim.conclusion.args[1], by=P.given(UPDATE))


def cited(P: Argument, statement: Statement, *by: Lemma, **values: Operand) -> Lemma:
    """A statement about the same setting: its variables are themselves, except those named."""
    return P.apply(statement(**{variable.data: variable for variable in statement.claim.variables} | values), by=by)
