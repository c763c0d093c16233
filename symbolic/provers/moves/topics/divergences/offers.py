"""The lemmas about tables, for any laws. A formula is offered first, and is proved only if it serves."""

from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from functools import cache, partial, reduce
from typing import NamedTuple

from symbolic.kernel.logic import assume, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import Term, conjuncts, fn, fresh, implies, rebuild, replace, retype, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type, arrow, match
from symbolic.provers.moves import words
from symbolic.provers.moves.estimates import oriented
from symbolic.provers.moves.index import lemma
from symbolic.provers.moves.place import Place, discharged
from symbolic.provers.moves.table import DIRECT, Step
from symbolic.provers.moves.topics.divergences.laws import points
from symbolic.provers.moves.topics.divergences.reading import Divergence, divergences, near
from symbolic.provers.moves.topics.divergences.tables import Chart, chart
from symbolic.provers.steps.instances import used
from symbolic.provers.steps.lemmas import UNKNOWN, Lemma
from symbolic.provers.steps.matching import Match
from symbolic.provers.steps.rewriting import symmetric
from symbolic.provers.tactics import substituted

_TABLES = ("P", "Q", "M")
"""What the lemmas call their laws. These are on the type `A`."""
_FINITE, _ANY = Type("A" + UNKNOWN), Type("'A" + UNKNOWN)


class Offer(NamedTuple):
    formula: Term
    prove: Callable[[], Theorem]
    """May raise `Stuck`."""
    premises: tuple[Term, ...] = ()


class _General(NamedTuple):
    """A lemma with a variable for each law in place of its table."""

    lemma: Lemma
    variables: dict[str, Term]
    premises: tuple[Term, ...]
    conclusion: Term


def _conclusion(chosen: Lemma) -> Term:
    """With the unknowns of its shape."""
    formula = chosen.theorem.conclusion
    formula = retype(formula, {name: Type(name + UNKNOWN) for name in chosen.shape.types})
    for x in chosen.shape.unknowns:
        formula = formula.args[0](x)
    return reduce(lambda rest, _: rest.args[1], chosen.shape.premises, formula)


@cache
def _general(name: str) -> _General:
    shipped = lemma(f"laws/{name}")
    spelled = Lemma(words.opened(shipped.theorem, ["subgaussian"]), shipped.names, shipped.label)
    unknowns = dict(zip(spelled.names, spelled.shape.unknowns, strict=False))
    laws = {x: var(x.data, arrow(x.type, REAL)) for key, x in unknowns.items() if key in _TABLES}

    def freed(term: Term) -> Term:
        if uses(term, "E") and term.args[0] in laws:
            return laws[term.args[0]](freed(term.args[1]))
        return rebuild(term, [*map(freed, term.args)])

    def general(term: Term) -> Term:
        return retype(freed(term), {_FINITE.name: _ANY})

    premises = tuple(general(premise) for premise in spelled.shape.premises if not uses(premise, "dist"))
    variables = {key: general(laws.get(x, x)) for key, x in unknowns.items()}
    return _General(spelled, variables, premises, general(_conclusion(spelled)))


def rewritten(fact: Theorem, equation: Theorem) -> Theorem:
    """With the right side of the equation wherever the left side stands."""
    old = equation.conclusion.args[0]
    hole = fresh("#hole", old.type, [fact.conclusion, equation.conclusion])
    return substituted(fact, equation, fn(hole, replace(fact.conclusion, {old: hole})))


def restored(fact: Theorem, goal: Term, equations: Iterable[Theorem]) -> Theorem:
    """The goal, from the fact that it becomes with the right side of each equation for the left."""
    distinct = {e.conclusion.args[0]: e for e in equations if e.conclusion.args[0] is not e.conclusion.args[1]}
    current = {old: equation.conclusion.args[1] for old, equation in distinct.items()}
    for old, equation in distinct.items():
        current[old] = hole = fresh("#hole", old.type, [goal, fact.conclusion])
        fact = substituted(fact, symmetric(equation), fn(hole, replace(goal, current)))
        del current[old]
    return fact


def _filler(general: _General, values: Mapping[str, Term]) -> Callable[[Term], Term]:
    types: dict[str, Type] = {}
    for key, x in general.variables.items():
        match(x.type, values[key].type, types)
    new = {retype(x, types): values[key] for key, x in general.variables.items()}
    return lambda term: replace(retype(term, types), new)


def _for_tables(tables: Chart, general: _General, values: Mapping[str, Term]) -> Theorem:
    """The lemma at the tables, with every premise but that they are distributions."""
    own = {key: tables.tables[law] for key, law in values.items() if key in _TABLES}
    pulled = {
        key: tables.pulled(x) if general.variables[key].type.parts else x for key, x in values.items() if key not in own
    }
    instance = Match(general.lemma(**pulled, **{key: table.weight for key, table in own.items()}))
    known = {table.is_law.conclusion: table.is_law for table in own.values()}
    premises = [*map(instance.filled, instance.shape.premises)]
    found = used(instance, [known.get(premise) or assume(premise) for premise in premises])
    left = [
        filled for premise, filled in zip(instance.shape.premises, premises, strict=True) if not uses(premise, "dist")
    ]
    return discharged(found, *left)


def _transferred(place: Place, general: _General, values: Mapping[str, Term]) -> Theorem:
    """`premises => conclusion`, for the laws themselves."""
    laws = {key: law for key, law in values.items() if key in _TABLES}
    tables = chart(place, [*laws.values()])
    found = _for_tables(tables, general, values)
    statement, fill = implies(*general.premises, general.conclusion), _filler(general, values)
    if found.conclusion is fill(statement):
        return found
    holes = {law: var(f"#law{k}", law.type) for k, law in enumerate(dict.fromkeys(laws.values()))}
    pattern = _filler(general, {**values, **{key: holes[law] for key, law in laws.items()}})(statement)
    if not points(next(iter(holes))).finite:
        for word in [t for t in subterms([pattern]) if t.op == "def" and t.args[-1] in holes.values()]:
            own = replace(word, {hole: law for law, hole in holes.items()})
            found, pattern = rewritten(found, symmetric(tables.word(own))), replace(pattern, {word: own})
    means = {hole: tables.means(law) for law, hole in holes.items()}
    current = {hole: equation.conclusion.args[1] for hole, equation in means.items()}
    for law, hole in holes.items():
        others = {other: value for other, value in current.items() if other is not hole}
        found, current[hole] = substituted(found, symmetric(means[hole]), fn(hole, replace(pattern, others))), law
    return tables.closed(found)


def offers(place: Place, name: str, effort: int = DIRECT, /, **values: Term) -> list[Offer]:
    """Each conjunct of `library/laws/name`, at these laws and values."""
    general = _general(name)
    fill = _filler(general, values)
    premises, conclusion = tuple(map(fill, general.premises)), fill(general.conclusion)

    @cache
    def whole() -> Theorem:
        facts = [place.require(premise, effort) for premise in premises]
        return use(_transferred(place, general, values), facts=facts) if facts else _transferred(place, general, values)

    def part(formula: Term) -> Theorem:
        return whole() if formula is conclusion else logic(formula, [whole()])

    return [Offer(formula, partial(part, formula), premises) for formula in conjuncts(conclusion)]


def _spelling(place: Place, word: Divergence, written: Divergence) -> Theorem:
    """`word = written`, for two spellings of one divergence."""
    if word.laws == written.laws:
        return symmetric(written.as_word())
    return offers(place, f"{word.stem}-symmetric", P=word.laws[0], Q=word.laws[1])[0].prove()


def as_written(place: Place, offer: Offer, seen: Iterable[Divergence] = ()) -> Offer:
    """With each divergence spelled as one of these is, or else as a claim would spell it."""
    spellings: dict[Divergence, Divergence] = {}
    for word in divergences([offer.formula]):
        alike = [d for d in seen if (d.kind, d.order) == (word.kind, word.order) and word.laws in d.orientations]
        written = next((d for d in alike if d.laws == word.laws), alike[0] if alike else word.usual)
        if written.term is not word.term and word.term is word.word:
            spellings[word] = written

    def prove() -> Theorem:
        return reduce(rewritten, (_spelling(place, *pair) for pair in spellings.items()), offer.prove())

    new = replace(offer.formula, {word.term: written.term for word, written in spellings.items()})
    return Offer(new, prove, offer.premises) if spellings else offer


def offered(place: Place, name: str, own: Divergence, laws: Sequence[Term] = (), **values: Term) -> list[Offer]:
    """For the laws of a divergence, or these in their stead. They are spelled as it is, and as those near it are."""
    found = offers(place, name, **dict(zip(_TABLES, laws or own.laws, strict=False)), **values)
    return [as_written(place, offer, [own, *near(place)]) for offer in found]


def with_equal(place: Place, offer: Offer, equation: Term) -> Offer:
    """With the right side of the equation for the left. That has a direct proof."""
    old, new = equation.args
    formula = replace(offer.formula, {old: new})
    return Offer(formula, lambda: rewritten(offer.prove(), place.require(equation)), offer.premises)


def is_hopeful(place: Place, offer: Offer) -> bool:
    return all(place.known(premise) or place.plausible(premise) for premise in offer.premises)


def steps_from(place: Place, term: Term, up: bool, found: Iterable[Offer], cost: float = 1.0) -> Iterator[Step]:
    """By the offers that have the term as one side."""
    for offer in found:
        sides, op = offer.formula.args, offer.formula.op
        if term in sides and (op == "=" or sides.index(term) != up) and is_hopeful(place, offer):
            side = sides.index(term)
            yield Step(sides[1 - side], op, partial(_from_side, offer, side), cost)


def _from_side(offer: Offer, side: int) -> Theorem:
    return oriented(offer.prove(), side)
