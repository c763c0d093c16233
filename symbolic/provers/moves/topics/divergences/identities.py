"""A divergence in normal form: between the simplest laws, and taken apart over a product."""

from collections.abc import Callable, Iterator, Sequence

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import assume, discharge, logic, use
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import Term, conjunction, conjuncts, eq, fn, fresh, implies, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.vocabulary import WORDS
from symbolic.numerics.polynomials import order
from symbolic.provers.moves.normal import normal
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import Step, consequence, estimate, move, rewrite
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.divergences.laws import (
    at_function,
    drawn,
    draws_of,
    factors,
    law_from,
    product,
)
from symbolic.provers.moves.topics.divergences.offers import Offer, offers, steps_from
from symbolic.provers.moves.topics.divergences.reading import (
    HEADS,
    SPELLINGS,
    SYMMETRIC,
    Divergence,
    divergence,
    divergences,
)
from symbolic.provers.moves.topics.divergences.tables import Sampler, sampler
from symbolic.provers.steps.rewriting import congruent, extensional, reflexive, symmetric, transitive, transported
from symbolic.provers.tactics import substituted

_KL, dominated = WORDS["finite_KL"], WORDS["finite_dominated"]
_LAW_FACTS = ("finite_same", "finite_indep", "finite_iid_among", "finite_indep_among")


def _tells_of_laws(place: Place) -> bool:
    return place.remembered("tells of laws", lambda: any(uses(t, *_LAW_FACTS) for t in subterms(place.facts)))


def _as_product(place: Place, weight: Term, value: Term, g: Term) -> Theorem | None:
    """The mean of g at a pair of independent things is the iterated mean."""
    o = fresh("#o", weight.type.parts[0], [weight, value])
    if (point := value(o)).op != "pair":
        return None
    X, Y = (fn(o, part) for part in point.args)
    independent = place.prove(WORDS["finite_indep"](law_from(weight), X, Y))
    return independent and cite(place, "independence/iterated", independent, mu=weight, X=X, Y=Y, h=g)


def _of_simplest(place: Place, law: Term) -> Theorem:
    """A product is that of the simplest forms of its factors."""
    first, second = factors(law) or (law, law)
    equations = [simplest(place, factor) or reflexive(factor) for factor in (first, second)]
    other = fresh("#m", first.type, [law]), fresh("#n", second.type, [law])
    half = at_function(equations[0], fn(other[0], product(other[0], second)))
    return transitive(half, at_function(equations[1], fn(other[1], product(equations[0].conclusion.args[1], other[1]))))


def simplest(place: Place, law: Term) -> Theorem | None:
    """`law = another`, by the givens: that of a declared name, of the first of a family, or a product."""
    if not _tells_of_laws(place) or not (sampled := drawn(law)) or uses(sampled[0], "given"):
        return None
    g, inner = place.point(law.type.parts[0])
    if apart := _as_product(inner, *sampled, g):
        return transitive(extensional(g, apart), _of_simplest(place, fn(g, apart.conclusion.args[1])))
    found = normal(inner, law(g))
    return extensional(g, found) if found and draws_of(fn(g, found.conclusion.args[1])) else None


def _between_simplest(place: Place, word: Term) -> Theorem | None:
    equations = {k: found for k, arg in enumerate(word.args) if arg.type.parts and (found := simplest(place, arg))}
    return congruent(word, equations) if equations else None


def about_term(own: Divergence, equation: Theorem) -> Theorem:
    """From an equation about the word, the same about the term, with its right side spelled as a claim would."""
    right = equation.conclusion.args[1]
    spelled = replace(right, {each.term: each.usual.term for each in divergences([right]) if each.term is each.word})
    found = equation if own.term is own.word else transitive(own.as_word(), equation)
    return found if spelled is right else transitive(found, algebra(eq(right, spelled), unfolding=SPELLINGS))


@rewrite(HEADS, rank=20)
def between_simplest(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    found = own and _between_simplest(place, own.word)
    return about_term(own, found) if own and found else None


@consequence("finite_dominated finite_has_renyi")
def for_simplest(place: Place, fact: Theorem) -> Iterator[Theorem]:
    if found := _between_simplest(place, fact.conclusion):
        yield transported(fact, symmetric(found))


@move("finite_dominated", rank=20)
def as_simplest(place: Place, goal: Term, effort: int) -> Theorem | None:
    found = _between_simplest(place, goal)
    return found and transported(place.require(found.conclusion.args[1], effort), found)


@rewrite(HEADS, rank=10)
def of_one_law(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    if not own or own.laws[0] is not own.laws[1]:
        return None
    found = next((offer for offer in offers(place, "same", P=own.laws[0]) if offer.formula.args[0] is own.word), None)
    return found and about_term(own, found.prove())


@rewrite("finite_TV finite_hellinger2", rank=60)
def in_order(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    if not own or order(own.laws[0]) <= order(own.laws[1]):
        return None
    return offers(place, f"{own.stem}-symmetric", P=own.laws[0], Q=own.laws[1])[0].prove()


def _for_laws(fact: Theorem, samplers: Sequence[Sampler], pattern: Callable[..., Term]) -> Theorem:
    """`pattern(*laws)`, from the same of the laws of their samplers."""
    current = [each.equation.conclusion.args[1] for each in samplers]
    for k, each in enumerate(samplers):
        if (law := each.equation.conclusion.args[0]) is not current[k]:
            hole = fresh("#law", law.type, [fact.conclusion, law])
            fact = substituted(fact, symmetric(each.equation), fn(hole, pattern(*current[:k], hole, *current[k + 1 :])))
            current[k] = law
    return fact


def _value(kind: str, first: Term, second: Term) -> Term:
    """What the lemmas say of a product, from the divergences of the factors."""
    if kind == "hellinger2":
        return 2 - 2 * (1 - first / 2) * (1 - second / 2)
    return {"KL": first + second, "chi2": (1 + first) * (1 + second) - 1, "TV": 1 - (1 - first) * (1 - second)}[kind]


def tensorised(place: Place, own: Divergence) -> Offer | None:
    first, second = map(factors, own.laws)
    if not (first and second) or own.kind == "renyi":
        return None
    laws = first[0], second[0], first[1], second[1]

    def pattern(p1: Term, q1: Term, p2: Term, q2: Term) -> Term:
        whole, value = (
            own.between(product(p1, p2), product(q1, q2)),
            _value(own.kind, own.between(p1, q1), own.between(p2, q2)),
        )
        return whole <= value if own.kind == "TV" else eq(whole, value)

    def prove() -> Theorem:
        found = [sampler(place, law) for law in laws]
        values = {
            f"{name}{1 + k // 2}": x
            for k, each in enumerate(found)
            for name, x in zip((("mu", "X"), ("nu", "Y"))[k % 2], each[:2], strict=True)
        }
        finite = [] if own.kind in SYMMETRIC else [_domination(place, *pair) for pair in (found[:2], found[2:])]
        return _for_laws(
            cite(place, f"laws/{own.stem}-product", *(each.is_law for each in found), *finite, **values), found, pattern
        )

    return Offer(pattern(*laws), prove)


def _domination(place: Place, first: Sampler, second: Sampler) -> Theorem:
    """Between the laws of two samplers."""
    fact = place.require(dominated(*(each.equation.conclusion.args[0] for each in (first, second))))
    return transported(fact, symmetric(congruent(fact.conclusion, {0: first.equation, 1: second.equation})))


@rewrite(HEADS, rank=30)
def over_a_product(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    offer = tensorised(place, own) if own and own.kind != "TV" else None
    return about_term(own, offer.prove()) if own and offer else None


@estimate("finite_TV")
def tv_over_a_product(place: Place, term: Term, up: bool) -> Iterator[Step]:
    if (own := divergence(term)) and (offer := tensorised(place, own)):
        yield from steps_from(place, term, up, [offer])


def _from_a_product(place: Place, joint: Term, prior: Term) -> list[Theorem]:
    """That each marginal is absolutely continuous, and the chain rule. Nothing if the laws have another shape."""
    sampled, parts = drawn(joint), factors(prior)
    if not (sampled and parts):
        return []
    mu, o = sampled[0], fresh("#o", sampled[0].type.parts[0], [joint])
    if (point := sampled[1](o)).op != "pair":
        return []
    X, Y, found = fn(o, point.args[0]), fn(o, point.args[1]), [sampler(place, law) for law in parts]
    if (law_from(mu, X), law_from(mu, Y)) == parts:
        return []

    def pattern(first: Term, second: Term) -> Term:
        pairs = (law_from(mu, X), first), (law_from(mu, Y), second)
        value = DEFINITIONS["I"](mu, X, Y) + _KL(*pairs[0]) + _KL(*pairs[1])
        rule = conjunction([*(dominated(*pair) for pair in pairs), eq(_KL(joint, product(first, second)), value)])
        return implies(dominated(joint, product(first, second)), rule)

    premise = pattern(*(each.equation.conclusion.args[1] for each in found)).args[0]
    values = {"nu1": found[0].weight, "Y1": found[0].value, "nu2": found[1].weight, "Y2": found[1].value}
    rule = cite(
        place, "laws/kl-from-product", assume(premise), *(each.is_law for each in found), mu=mu, X=X, Y=Y, **values
    )
    whole = use(_for_laws(discharge(premise, rule), found, pattern), facts=[place.require(dominated(joint, prior))])
    return [logic(part, [whole]) for part in conjuncts(whole.conclusion)]


@rewrite("finite_KL", rank=40)
def from_a_product(place: Place, term: Term) -> Theorem | None:
    own = divergence(term)
    found = _from_a_product(place, *own.laws) if own else []
    return about_term(own, found[-1]) if own and found else None


@consequence("finite_dominated")
def marginals(place: Place, fact: Theorem) -> Iterator[Theorem]:
    yield from _from_a_product(place, *fact.conclusion.args)[:-1]
