"""What holds only because a space is finite is not `proved`, and what no finite space can meet is not `vacuous`."""

from contextlib import suppress

import pytest

from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import generalize, logic
from symbolic.kernel.terms import TRUE, fn, make
from symbolic.provers.moves.table import DIRECT, SHORT
from symbolic.provers.moves.topics.existence import witnessed
from symbolic.provers.moves.topics.suprema import value_below
from symbolic.settling.certifying import first_certified
from symbolic.settling.general import General
from symbolic.settling.questions import Question
from symbolic.settling.reading import read
from symbolic.system.budget import Stuck, limited

COPIES = ("indep(X, Y)", "law(X) = law(Y)")
TOWER = "E(E(X | Y)) = E(X)"
ENDLESS = [
    (*COPIES, "Pr(X = Y) = 0"),
    ("forall t: Pr(X = t) = 0",),
    ("forall t: Pr(X > t) > 0",),
    ("X ~ Normal(0, 1)",),
]
"""Some space meets each of these, and no finite one does."""


class Search(General):
    def __init__(self, claim, *given):
        self.reading = read(Question("a", claim, ("random X, Y, Z", "function f", *given)))
        super().__init__(self.reading)

    def offers(self, effort):
        """A finite proof is offered only at the second asking."""
        for each in (DIRECT, effort):
            with suppress(Stuck):
                yield from self.proofs(each)
        with suppress(Stuck):
            yield self.contradiction(DIRECT)

    def verdict(self, effort=DIRECT):
        with suppress(Stuck, Rejected), limited(4):
            return first_certified(self.reading, self.offers(effort)).checked.verdict
        return "unknown"


@pytest.mark.parametrize(
    ("claim", "given"),
    [
        ("Pr(X = Y) > 0", COPIES),
        ("exists t: Pr(X = t) > 0", ()),
        ("exists c: Pr(abs(X) > c) = 0", ()),
        ("sup(f(w), w) < 1", ("forall w: f(w) < 1",)),
    ],
)
def test_a_claim_that_holds_only_on_finite_spaces_is_not_proved(claim, given):
    assert Search(claim, *given).verdict(SHORT) in ("conditional", "unknown")


@pytest.mark.parametrize(("said", "verdict"), [((), "conditional"), (("finite",), "proved")])
def test_a_finite_proof_that_every_function_is_bounded_rests_on_finiteness(said, verdict):
    """The search does not find this proof, so it is handed one: the bound is the largest value."""
    search = Search("exists c: forall w: f(w) <= c", "forall w: f(w) >= 0", *said)
    form = search.finite or search.own
    (f,) = form.claim.conclusion.free
    w, place = form.prover.place.point(f.type.parts[0])
    largest = make("sup", f, fn(w, TRUE))
    (condition,) = form.claim.conclusion.args
    bounded = witnessed(condition, largest, generalize(w, value_below(place, largest, w)))
    form.result = logic(form.claim.goal, [bounded])
    assert search.verdict() == verdict


def test_the_tower_property_is_proved_on_finite_spaces():
    assert Search(TOWER).verdict() == "proved"


@pytest.mark.parametrize("given", ENDLESS)
def test_a_finite_proof_counts_for_nothing_if_no_finite_space_meets_the_givens(given):
    search = Search(TOWER, *given)
    assert search.verdict() == "unknown"
    assert search.open_parts() == ["that some instance meets the givens"]


@pytest.mark.parametrize("given", ENDLESS)
def test_such_givens_do_not_give_a_false_claim_and_are_not_vacuous(given):
    assert Search("E(X^2) <= -1", *given).verdict() == "unknown"


def test_endless_coins_are_not_vacuous():
    search = Search("E(Z[1]) >= 1", "iid(Z[i])", "Z[1] ~ Rademacher", "forall i: Z[i] <= Y")
    assert search.verdict() == "unknown"


def test_givens_that_no_space_meets_are_vacuous():
    assert Search("E(X^2) <= -1", "E(X) > 1", "X <= 0").verdict() == "vacuous"
