"""Means of functions of a variable with two values, such as a sign or a coin, on any space."""

from symbolic.kernel.claims import Instance
from symbolic.kernel.logic import use
from symbolic.kernel.terms import ZERO, Operand, Term, eq, fn, make, num, var
from symbolic.kernel.types import REAL, arrow
from symbolic.kernel.vocabulary import WORDS
from symbolic.language.functions import absolute, indicator
from symbolic.provers.moves import words
from symbolic.provers.moves.proving import shown
from symbolic.provers.moves.table import DIRECT
from symbolic.provers.moves.written import place_of, settle
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import Lemma
from symbolic.provers.steps.notation import MU, o
from symbolic.provers.steps.rewriting import congruent, transitive
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library import any_means, integrable, suprema
from symbolic.theorems.library.any_means import named, w
from symbolic.theorems.library.twins import twins

ENTRIES = Theorems(uses=[any_means.ENTRIES, integrable.ENTRIES, suprema.ENTRIES])
x = var("x")


@twins(ENTRIES, "library/mean/two-values", "Two values", "the mean of a function of a variable that has only these")
def two_values(P: Argument) -> None:
    """for all type 'O; real u, v, p; function g in Real -> Real; random X
    given integrable(g(X))
    given (X = u or X = v) almost surely
    given Pr(X = u) = p
    E(g(X)) = p*g(u) + (1 - p)*g(v)
    """
    X, g, u, v = named(P, "X", "g", "u", "v")
    linear = eq(g(X(o)), g(v) + (g(u) - g(v)) * indicator(eq(X(o), u)))
    for value in (u, v):
        with P.assuming(eq(X(o), value)) as is_value:
            P.keep(congruent(g(X(o)), {1: is_value.theorem}))
    with P.assuming(make("or", eq(X(o), u), eq(X(o), v))):
        P.show(linear, cases=[eq(X(o), u), eq(X(o), v)])
    settle(P, eq(MU.E(indicator(linear)), 1))
    settle(P, "E(g(X)) = E(g(v) + (g(u) - g(v))*ind(X = u))")
    settle(P, P.claim.conclusion)


def _chance(P: Argument, event: Term, value: Operand, *by: Lemma) -> None:
    """The law that is given shows the chance of this condition on the value x, since an indicator is a test function.

    The search must not see that law, or it would cite the lemma in hand.
    """
    f, law = fn(x, indicator(event)), P.given(P.claim.given[-1]).theorem
    P.show(absolute(f(x)) <= 1, cases=[event])
    place, is_test = place_of(P).without(words.plain(law.conclusion)), WORDS["test_function"](f)
    test = words.folded(is_test, shown(place, words.plain(is_test, ["test_function"]), DIRECT), ["test_function"])
    chance = use(words.opened(law, {*words.TRANSPARENT, "any_same", "coin_law"}), [f], [test])
    P.keep(transitive(chance, shown(place.with_lemmas(*by), eq(chance.conclusion.args[1], value), DIRECT)))


def _on_two_values(P: Argument, u: int, v: int, share: Term, *by: Lemma) -> None:
    _chance(P, make("or", eq(x, u), eq(x, v)), 1, *by)
    _chance(P, eq(x, u), share, *by)
    X, g = named(P, "X", "g")
    P.apply(two_values.universal(X=X, g=g, u=u, v=v, p=share))
    P.show(P.claim.conclusion)


@ENTRIES.state(
    "library/same-law/any-sign",
    "Rademacher sign",
    "the mean of a function of it, on any space",
    example=Instance({var("X", arrow(w.type, REAL)): (num(1), num(-1))}, {"'O": 2}),
)
def sign_means(P: Argument) -> None:
    """for all type 'O; function g in Real -> Real; random X
    given measurable(X)
    given integrable(g(X))
    given law(X) = Rademacher
    E(g(X)) = (g(1) + g(-1))/2
    """
    _on_two_values(P, 1, -1, num(1) / 2)


@ENTRIES.state("library/same-law/any-coin", "Bernoulli variable", "the mean of a function of it, on any space")
def coin_means(P: Argument) -> None:
    """for all type 'O; real p; function g in Real -> Real; random X
    given measurable(X)
    given integrable(g(X))
    given 0 <= p <= 1
    given law(X) = Bernoulli(p)
    E(g(X)) = p*g(1) + (1 - p)*g(0)
    """
    weighed, a, c = WORDS["weighed"], var("a"), var("c")
    with P.assuming(ZERO <= a):
        plain = P.show(eq(weighed(a, c), a * c), unfold=weighed, cases=[eq(a, 0), ZERO < a])
    _on_two_values(P, 1, 0, var("p"), plain)
