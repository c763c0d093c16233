"""Random vectors: what is integrable, and the norm of a mean."""

from symbolic.kernel.terms import Term, fn, var
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.language.functions import absolute
from symbolic.provers.moves import words
from symbolic.provers.moves.index import spelled
from symbolic.provers.steps.argument import Argument
from symbolic.provers.steps.lemmas import law
from symbolic.provers.steps.statements import Theorems
from symbolic.theorems.library.vectors import DIM, coordinate, dot, j, norm

ENTRIES = Theorems(uses=[])
w = var("w", Type("'O"))
G = var("G", arrow(w.type, DIM, REAL))


def _dominated(P: Argument, part: Term, whole: Term) -> None:
    for given in P.claim.hypotheses:
        P.keep(words.opened(P.given(given).theorem))
    P.show(absolute(part) <= whole, by=P.apply(spelled(coordinate)(u=G(w), j=j)))
    P.apply(law("integrable-dominated")(p=fn(w, part), q=fn(w, whole)))


@ENTRIES.state("library/vector/integrable-square", "Random vector", "a second moment is one of each coordinate")
def integrable_square(P: Argument) -> None:
    """for all type 'O; random vector G; element j in Dim
    given measurable(G[j]^2)
    given integrable(dot(G, G))
    integrable(G[j]^2)
    """
    _dominated(P, G(w, j) ** 2, dot(G(w), G(w)))


@ENTRIES.state(
    "library/vector/integrable-coordinate", "Random vector", "if its norm has a mean, so has each coordinate"
)
def integrable_coordinate(P: Argument) -> None:
    """for all type 'O; random vector G; element j in Dim
    given measurable(G[j])
    given integrable(norm(G))
    integrable(G[j])
    """
    _dominated(P, G(w, j), norm(G(w)))
