"""Tensorisation: the divergences between two lists of independent members."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.domains import over_range
from symbolic.kernel.logic import assume, at_types, law, use
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import FALSE, ONE, ZERO, Term, eq, fn, make, negation, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import indicator, integer, log, product, series, sqrt
from symbolic.language.probability import dist
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.topics.determination import ELSEWHERE
from symbolic.provers.moves.written import settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.lemmas import law as named
from symbolic.provers.steps.notation import MU, VX, O, Pr, mu, o
from symbolic.provers.steps.rewriting import symmetric, transported
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.conditioning import probability_positive
from symbolic.theorems.library.laws.notation import SPELLED, mass, sampled, word
from symbolic.theorems.library.laws.notation import law as law_of
from symbolic.theorems.library.laws.products import know_support
from symbolic.theorems.library.laws.support import dominated
from symbolic.theorems.library.means import possible
from symbolic.theorems.library.series import along_the_range

ENTRIES = Theorems(uses=[])
m, n, k, j = map(var, "mnkj")
F, G = (var(name, arrow(REAL, VX)) for name in "FG")
X, Y = (var(name, arrow(O, REAL, VX)) for name in "XY")
_point = var(ELSEWHERE, VX)
_EXAMPLE = Instance({_point: 0} | dict.fromkeys((F, G), fn(k, _point)) | dict.fromkeys((X, Y), fn(o, fn(k, _point))))
_WITHIN = integer(j), m <= j, j <= n
_UNFOLDED = (*SPELLED, "Pr")
congruent, mean_of_product = lemma("series/product-congruent"), lemma("independence/mean-of-product")


def _list(entries: Term) -> Term:
    return make("list", entries, m, n)


def _over(body: Term) -> Term:
    """The product over the range, of a term in j."""
    return product(body, j, m, n)


def _independent(family: Term) -> Term:
    return WORDS["finite_indep_among"](law_of(mu), family, m, n)


@ENTRIES.state(
    "library/laws/list-indicator",
    "Lists",
    "the indicator that two are equal is the product of those of their entries",
    eq(indicator(eq(_list(F), _list(G))), _over(indicator(eq(F(j), G(j))))),
    integers=[m, n],
    example=_EXAMPLE,
)
def list_indicator(P: Argument) -> None:
    same, flags = eq(_list(F), _list(G)), _over(indicator(eq(F(j), G(j))))
    ends = [assume(integer(end)) for end in (m, n, m, n)]
    meaning = use(at_types(law("list-equal"), {"'A": VX}), [F, m, n, G, m, n], ends)
    meaning = P.keep(algebra(eq(same, over_range(j, m, n, eq(F(j), G(j)))), meaning)).theorem
    with P.assuming(same):
        P.keep(transported(assume(same), symmetric(meaning)))
        with P.assuming(*_WITHIN):
            P.show(eq(indicator(eq(F(j), G(j))), 1), by=P.show(eq(F(j), G(j))))
        ones = P.calc(flags).eq(_over(ONE), by=congruent).eq(1, by=along_the_range(P, formula=eq(_over(ONE), 1)))
        P.calc(indicator(same)).eq(1, cases=[same]).eq(flags, by=ones)
    with P.assuming(negation(eq(flags, 0))):
        with P.assuming(*_WITHIN):
            split = P.apply(lemma("series/product-split")(m=m, j=j, n=n, a=flags.args[0]))
            last = P.apply(named("product-last")(f=flags.args[0], m=m, n=j))
            with P.assuming(negation(eq(F(j), G(j)))) as other:
                P.show(FALSE, by=P.calc(flags).rewrite(split).rewrite(last).eq(0, by=other))
            P.show(eq(F(j), G(j)))
        P.keep(transported(P.show(meaning.conclusion.args[1]).theorem, meaning))
    with P.assuming(negation(same)) as other:
        P.calc(indicator(same)).eq(0, by=other).eq(flags, by=P.show(eq(flags, 0), cases=[eq(flags, 0)]))
    P.show(P.claim.conclusion, cases=[same])


def _member(family: Term) -> Term:
    return fn(o, family(o, j))


def _sample(family: Term) -> Term:
    return fn(o, _list(family(o)))


def _split(P: Argument, body: Term) -> Lemma:
    """The mean of the product over j of a function of the member j of X."""
    family = fn(o, fn(j, body))
    settle(P, _independent(family), effort=DIRECT)
    return P.apply(mean_of_product(mu=mu, X=family, a=m, b=n))


@ENTRIES.state(
    "library/laws/sample-mass",
    "Independent family",
    "the probability of a list of values is the product of those of its entries",
    eq(Pr(mu, _sample(X), _list(F)), _over(Pr(mu, _member(X), F(j)))),
    [dist(mu), _independent(X)],
    integers=[m, n],
    example=_EXAMPLE,
)
def sample_mass(P: Argument) -> None:
    flag = indicator(eq(X(o, j), F(j)))
    chain = P.calc(P.claim.conclusion.args[0]).eq(MU.Pr(eq(_list(X(o)), _list(F))), unfold=Pr)
    chain.eq(MU.E(_over(flag)), by=list_indicator).rewrite(_split(P, flag)).eq(P.claim.conclusion.args[1], unfold=Pr)


_SAMPLES = sampled(mu, _sample(X)), sampled(mu, _sample(Y))
_MEMBERS = sampled(mu, _member(X)), sampled(mu, _member(Y))
_LAWS = [dist(mu), _independent(X), _independent(Y)]
_FINITE = [*_LAWS, over_range(j, m, n, word("dominated", *_MEMBERS))]
_own, _other = (Pr(mu, _member(family), X(o, j)) for family in (X, Y))
_OWN, _OTHER = (Pr(mu, _sample(family), _list(X(o))) for family in (X, Y))


def _masses(P: Argument, is_finite: bool) -> list[Lemma]:
    """Those of the value of the sample are products."""
    with P.assuming(*_WITHIN):
        if is_finite:
            know_support(P, mu, _member(X), mu, _member(Y), o)
        with P.assuming(possible):
            P.show(ZERO < _own, by=probability_positive(mu=mu, X=_member(X), o=o))
    return [P.apply(sample_mass(mu=mu, X=family, F=X(o), m=m, n=n)) for family in (X, Y)]


def _is_positive(P: Argument, factor: Term) -> Lemma:
    return P.show(ZERO < _over(factor), by=lemma("series/product-positive"))


@ENTRIES.state(
    "library/laws/dominated-sample",
    "Tensorisation",
    "absolute continuity passes from independent members to their list",
    word("dominated", *_SAMPLES),
    _FINITE,
    integers=[m, n],
    example=_EXAMPLE,
)
def dominated_sample(P: Argument) -> None:
    masses = _masses(P, is_finite=True)
    with P.assuming(possible):
        chain = P.calc(0).lt(_over(_other), by=_is_positive(P, _other)).eq(_OTHER, by=masses[1])
        chain.eq(mass(_SAMPLES[1], _list(X(o))), unfold=_UNFOLDED)
    P.apply(dominated(mu=mu, nu=mu, X=_sample(X), Y=_sample(Y)))


def _quotient(P: Argument, top: Term, bottom: Term) -> Lemma:
    """Of two products, at a possible outcome. The factors below are positive."""
    with P.assuming(*_WITHIN):
        P.show(eq(top, top / bottom * bottom))
    chain = P.calc(_over(top)).eq(_over(top / bottom * bottom), by=congruent)
    chain.eq(_over(top / bottom) * _over(bottom), by=lemma("series/product-of-products"))
    _is_positive(P, bottom)
    return P.calc(_over(top) / _over(bottom)).eq(chain.last / _over(bottom), by=chain).eq(_over(top / bottom))


@ENTRIES.state(
    "library/laws/kl-sample",
    "Tensorisation",
    "the KL divergence adds over independent members",
    eq(word("KL", *_SAMPLES), series(word("KL", *_MEMBERS), j, m, n)),
    _FINITE,
    integers=[m, n],
    example=_EXAMPLE,
)
def kl_sample(P: Argument) -> None:
    masses, logs = _masses(P, is_finite=True), series(log(_own / _other), j, m, n)
    with P.assuming(possible):
        each = P.calc(log(_OWN / _OTHER)).rewrite(*masses).rewrite(_quotient(P, _own, _other))
        each.eq(logs, by=lemma("series/log-of-product"))
    chain = P.calc(word("KL", *_SAMPLES)).eq(MU.E(log(_OWN / _OTHER)), unfold=_UNFOLDED).eq(MU.E(logs), by=each)
    chain.eq(series(MU.E(log(_own / _other)), j, m, n), by=lemma("series/swap-weighted"))
    chain.eq(P.claim.conclusion.args[1], unfold=_UNFOLDED)


@ENTRIES.state(
    "library/laws/chi2-sample",
    "Tensorisation",
    "one plus the chi-squared divergence multiplies over independent members",
    eq(word("chi2", *_SAMPLES), _over(1 + word("chi2", *_MEMBERS)) - 1),
    _FINITE,
    integers=[m, n],
    example=_EXAMPLE,
)
def chi2_sample(P: Argument) -> None:
    masses = _masses(P, is_finite=True)
    with P.assuming(possible):
        each = P.calc(_OWN / _OTHER).rewrite(*masses).rewrite(_quotient(P, _own, _other))
    chain = P.calc(word("chi2", *_SAMPLES)).eq(MU.E(_OWN / _OTHER) - 1, unfold=_UNFOLDED)
    chain.eq(MU.E(_over(_own / _other)) - 1, by=each)
    chain.rewrite(_split(P, _own / _other)).eq(P.claim.conclusion.args[1], unfold=_UNFOLDED)


@ENTRIES.state(
    "library/laws/hellinger-sample",
    "Tensorisation",
    "the Hellinger affinity multiplies over independent members",
    eq(word("hellinger2", *_SAMPLES), 2 - 2 * _over(1 - word("hellinger2", *_MEMBERS) / 2)),
    _LAWS,
    integers=[m, n],
    example=_EXAMPLE,
)
def hellinger_sample(P: Argument) -> None:
    masses, root = _masses(P, is_finite=False), sqrt(_other / _own)
    with P.assuming(possible):
        with P.assuming(*_WITHIN):
            P.show(eq(_other / _own, root * root))
            P.show(ZERO <= root)
        square = P.calc(_over(_other / _own)).eq(_over(root * root), by=congruent)
        square.eq(_over(root) * _over(root), by=lemma("series/product-of-products"))
        each = P.calc(sqrt(_OTHER / _OWN)).rewrite(*masses).rewrite(_quotient(P, _other, _own)).rewrite(square)
        each.eq(_over(root), by=P.show(ZERO <= _over(root), by=lemma("series/product-nonnegative")))
    chain = P.calc(word("hellinger2", *_SAMPLES)).eq(2 - 2 * MU.E(sqrt(_OTHER / _OWN)), unfold=_UNFOLDED)
    chain.eq(2 - 2 * MU.E(_over(root)), by=each)
    chain.rewrite(_split(P, root)).eq(P.claim.conclusion.args[1], unfold=_UNFOLDED)
