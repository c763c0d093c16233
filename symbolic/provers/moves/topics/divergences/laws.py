"""The shapes that a law can have, and the functions whose means it takes."""

from collections.abc import Callable, Sequence
from functools import lru_cache

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.logic import unfold
from symbolic.kernel.notation import uses
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, fresh, make, replace, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL, Type, arrow
from symbolic.provers.moves.normal import within
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import ROUTINE, move, rewrite
from symbolic.provers.moves.topics.cases import after, branch
from symbolic.provers.moves.topics.chances import cite
from symbolic.provers.moves.topics.finite import Weighted
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.rewriting import extensional, reflexive, transitive
from symbolic.provers.tactics import last_conjunct, substituted

E = DEFINITIONS["E"]
_WORDS = ("coin_law", "scaled_law", "added_laws", "mixed_law")


def points(law: Term) -> Type:
    return law.type.parts[0].parts[0]


def probe(law: Term) -> Term:
    """A new function, whose mean shows the shape of the law."""
    return fresh("#g", law.type.parts[0], [law])


def law_from(weight: Term, value: Term | None = None) -> Term:
    """That of a table, or of a random variable under it."""
    o = fresh("#o", weight.type.parts[0], [weight] if value is None else [weight, value])
    point = o if value is None else value(o)
    g = fresh("#g", arrow(point.type, REAL), [weight, point])
    return fn(g, E(weight, fn(o, g(point))))


def drawn(law: Term) -> tuple[Term, Term] | None:
    """The weight and the random variable, if it is the law of one."""
    body = law(g := probe(law))
    if not uses(body, "E"):
        return None
    weight, o = body.args[0], fresh("#o", body.args[0].type.parts[0], [body])
    inner = body.args[1](o)
    return (weight, fn(o, inner.args[1])) if inner.op == "@" and inner.args[0] is g else None


def table_of(law: Term) -> Term | None:
    body = law(g := probe(law))
    return body.args[0] if uses(body, "E") and body.args[1] is g else None


def _is_link(term: Term) -> bool:
    return uses(term, "E") or (term.op == "@" and uses(term.args[0], *_WORDS))


def draws_of(law: Term) -> tuple[list[tuple[Term, Term]], Term] | None:
    """The laws from which it draws one after another, each with a variable, and the point that it makes of those."""
    body, found = law(g := probe(law)), list[tuple[Term, Term]]()
    while _is_link(body):
        x = fresh(f"#d{len(found)}", body.args[1].type.parts[0], [body])
        found.append((law_from(body.args[0]) if body.op == "def" else body.args[0], x))
        body = body.args[1](x)
    return (found, body.args[1]) if body.op == "@" and body.args[0] is g else None


def _joined(draws: Sequence[tuple[Term, Term]], point: Term) -> Term:
    g = fresh("#g", arrow(point.type, REAL), [point, *(law for law, _ in draws)])
    body = g(point)
    for law, x in reversed(draws):
        body = law(fn(x, body))
    return fn(g, body)


def product(first: Term, second: Term) -> Term:
    x, y = (fresh(stem, points(law), [first, second]) for stem, law in (("#x", first), ("#y", second)))
    return _joined([(first, x), (second, y)], make("pair", x, y))


def image(law: Term, function: Term) -> Term:
    x = fresh("#x", points(law), [law, function])
    return _joined([(law, x)], function(x))


@lru_cache(maxsize=2**10)
def factors(law: Term) -> tuple[Term, Term] | None:
    """The two laws of which it is the product."""
    draws, point = draws_of(law) or ([], ZERO)
    for cut in range(1, len(draws)) if point.op == "pair" else ():
        first, second = _joined(draws[:cut], point.args[0]), _joined(draws[cut:], point.args[1])
        if first.free | second.free <= law.free and product(first, second) is law:
            return first, second
    return None


def as_function_of(term: Term, point: Term) -> Term:
    """The function that gives the term at the point. It holds the point's variables if the term needs more."""
    y = fresh("#y", point.type, [term, point])

    def places(part: Term, there: Term) -> dict[Term, Term]:
        inner = zip(part.args, ("fst", "snd"), strict=True) if part.op == "pair" else ()
        return {old: new for arg, op in inner for old, new in places(arg, make(op, there)).items()} | {part: there}

    return fn(y, replace(term, {part: there for part, there in places(point, y).items() if part.free}))


@lru_cache(maxsize=2**12)
def integrand(law: Term, term: Term) -> Term | None:
    """The function of which the term is the mean under the law."""
    (draws, point), body = draws_of(law) or ([], ZERO), term
    for _, x in draws:
        if not _is_link(body) or body.args[1].type.parts[0] != x.type:
            return None
        body = body.args[1](x)
    function = as_function_of(body, point)
    fits = draws and function.free.isdisjoint(x for _, x in draws) and law(function) is term
    return function if fits else None


def _frozen(law: Term, mean: Term) -> Term:
    """Under a weight that is given the value of a random thing, that value may stand for the thing."""
    sampled = drawn(law)
    if not (sampled and uses(mean, "E") and mean.args[0] is sampled[0] and uses(sampled[0], "given")):
        return mean
    (_, known, value), o = sampled[0].args, fresh("#o", sampled[0].type.parts[0], [mean])
    return E(sampled[0], fn(o, as_function_of(mean.args[1](o), known(o))(value)))


def thawed(law: Term, mean: Term) -> Term:
    """A mean under a weight that is given the value of a random thing, with the thing in place of that value."""
    sampled = drawn(law)
    if not (sampled and uses(sampled[0], "given") and uses(mean, "E")):
        return mean
    (_, known, value), o = sampled[0].args, fresh("#o", sampled[0].type.parts[0], [mean])
    written = E(sampled[0], fn(o, replace(mean.args[1](o), {value: known(o)})))
    return written if _frozen(law, written) is mean else mean


def function_under(law: Term, mean: Term) -> Term | None:
    """As `integrand`, but the two means may differ in form. `as_mean` shows that they are equal."""
    return integrand(law, _frozen(law, mean))


def as_mean(place: Place, law: Term, mean: Term) -> Theorem:
    """`mean = law(function_under(law, mean))`. May raise `Stuck`."""
    if (frozen := _frozen(law, mean)) is mean:
        return reflexive(mean)
    average, (_, known, value) = Weighted(mean.args[0]), mean.args[0].args
    inside = average.inside(place)
    body, same = mean.args[1](inside.x), inside.place.require(eq(known(inside.x), value))
    function = as_function_of(body, known(inside.x))
    own = at_function(same, function)
    return average.compared(place, inside, algebra(eq(body, frozen.args[1](inside.x)), own))


def recalled(place: Place, formula: Term, prove: Callable[[], Theorem]) -> Theorem:
    """The proof is made once for the whole search."""
    if not (found := place.known(formula)):
        place.shared.proved.setdefault(formula, []).append(found := prove())
    return found


def at_argument(equation: Theorem, argument: Term) -> Theorem:
    """From `F = G` conclude `F(argument) = G(argument)`."""
    function = equation.conclusion.args[0]
    other = fresh("#f", function.type, [function, argument])
    return substituted(reflexive(function(argument)), equation, fn(other, eq(function(argument), other(argument))))


def at_function(equation: Theorem, function: Term) -> Theorem:
    """From `a = b` conclude `function(a) = function(b)`."""
    a = equation.conclusion.args[0]
    other = fresh("#b", a.type, [function, a])
    return substituted(reflexive(function(a)), equation, fn(other, eq(function(a), function(other))))


def _opened(place: Place, term: Term) -> Theorem | None:
    """One step toward a mean without the words for mixtures. May raise `Stuck`."""
    if uses(term, "weighed"):
        return last_conjunct(cite(place, "laws/weight", a=term.args[0], b=term.args[1]))
    if term.op != "@" or not uses(term.args[0], *_WORDS):
        return None
    step = at_argument(unfold(term.args[0]), term.args[1])
    if uses(term.args[0], "mixed_law"):
        choice = step.conclusion.args[1]
        return transitive(step, branch(choice, place.require(choice.args[0])))
    return step


@lru_cache(maxsize=2**14)
def _has_words(term: Term) -> bool:
    return any(uses(t, "weighed") or (t.op == "@" and uses(t.args[0], *_WORDS)) for t in subterms([term]))


def _spelled(place: Place, term: Term) -> Theorem | None:
    if term.type.parts or not _has_words(term):
        return None
    step = _opened(place, term) or within(place, term, _spelled)
    rest = step and _spelled(place, step.conclusion.args[1])
    return transitive(step, rest) if step and rest else step


def linear_form(place: Place, law: Term) -> Theorem:
    """`law = the same law`, written with sums, multiples and `E` alone. May raise `Stuck`."""

    def compute() -> Theorem:
        g, inner = place.point(law.type.parts[0])
        found = _spelled(inner, law(g))
        return extensional(g, found) if found else reflexive(law)

    return place.remembered(("linear form", law), compute) if _has_words(law(probe(law))) else reflexive(law)


@rewrite("@ weighed")
def mixture_mean(place: Place, term: Term) -> Theorem | None:
    return _spelled(place, term) if uses(term, "weighed") or uses(term.args[0], *_WORDS) else None


@move("< <= =", rank=9)
def by_mixture_means(place: Place, goal: Term, effort: int) -> Theorem | None:
    """A mean under a mixture or a Bernoulli law gives way to its value, unless a divergence may need it as it is."""
    if not _has_words(goal) or (
        effort > ROUTINE and any(t.op == "def" and "finite_" in t.data.name for t in atoms(goal))
    ):
        return None
    mean = next((atom for atom in atoms(goal) if atom.op == "@" and uses(atom.args[0], *_WORDS)), None)
    equation = None if mean is None else _spelled(place, mean)
    return equation and after(place, goal, equation, effort)
