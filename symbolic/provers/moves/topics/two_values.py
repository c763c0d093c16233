"""The mean of a function of a sign or a coin, on any space. `equal_laws` does more on finite ones."""

from collections.abc import Iterator

from symbolic.kernel.terms import Term, fn, fresh, replace
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import WORDS
from symbolic.provers.moves import words
from symbolic.provers.moves.citing import cited
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import head, source


@source("mean")
def by_its_law(place: Place, term: Term) -> Iterator[Theorem]:
    for formula in (formula for formula in place.facts if head(formula) == "any_same"):
        own, law = formula.args
        if law.type.parts[0].parts[0] != REAL:
            continue
        drawn = own(marker := fresh("f", law.type.parts[0], [formula]))
        if drawn.op != "mean" or drawn.args[0].type != term.args[0].type:
            continue
        o, x = fresh("o", drawn.args[0].type.parts[0], [term, formula]), fresh("x", REAL, [term])
        if (value := drawn.args[0](o)).op != "@" or value.args[0] is not marker:
            continue
        X, g = fn(o, value.args[1]), fn(x, replace(term.args[0](o), {value.args[1]: x}))
        if o not in g.free and head(law) == "coin_law":
            yield cited(place, "same-law/any-coin", X=X, g=g, p=law.args[0])
        elif o not in g.free and law is words.plain(WORDS["sign_law"]()):
            yield cited(place, "same-law/any-sign", X=X, g=g)
