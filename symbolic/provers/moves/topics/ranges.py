"""Brings sums and products to one range: by peeling off their ends, splitting them, and shifting their index."""

from collections.abc import Callable, Iterable, Iterator
from functools import partial

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import law, use
from symbolic.kernel.sums import Sums
from symbolic.kernel.terms import Term, eq, fn, num, subterms
from symbolic.kernel.theorem import Theorem
from symbolic.language.functions import integer
from symbolic.provers.moves.logic import deepening
from symbolic.provers.moves.normal import within
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import DIRECT, move, rewrite
from symbolic.provers.moves.topics.cases import after
from symbolic.provers.moves.topics.members import offset, offsets, restated, tidy, with_tidy_indices
from symbolic.provers.moves.topics.series import cite
from symbolic.provers.steps import rewriting
from symbolic.provers.steps.arithmetic import atoms

Rule = Callable[[Place, Term], Theorem | None]
MAX_UNROLLED = 6
_PREFIX = {"series": "series/", "product": "series/product-"}


def ranged_parts(*terms: Term) -> list[Term]:
    """The sums and products in the terms, also under binders that their limits do not depend on."""
    return [t for t in subterms(terms) if t.op in _PREFIX and not t.args[1].loose and not t.args[2].loose]


def throughout(rule: Rule, place: Place, term: Term) -> Theorem | None:
    """`term = other`, by a rule for sums and products. It is used wherever it applies, and again on what it gives."""
    if term.type.parts or not any(part.op in _PREFIX for part in subterms([term])):
        return None
    if term.op in _PREFIX and (first := place.attempt(lambda: rule(place, term))):
        rest = throughout(rule, place, first.conclusion.args[1])
        return rewriting.transitive(first, rest) if rest else first
    return place.attempt(lambda: within(place, term, partial(throughout, rule)))


def _from(term: Term, equation: Theorem) -> Theorem:
    """The equation with this left side, and tidy indices on the right."""
    return restated(eq(term, with_tidy_indices(equation.conclusion.args[1])), equation)


def _by_law(place: Place, term: Term, name: str, order: Term) -> Theorem | None:
    facts = [place.prove(premise) for premise in (integer(term.args[1]), integer(term.args[2]), order)]
    return _from(term, use(law(f"{term.op}-{name}"), term.args, [*filter(None, facts)])) if all(facts) else None


def without_last(place: Place, term: Term) -> Theorem | None:
    return _by_law(place, term, "last", term.args[1] <= term.args[2])


def split_at(place: Place, term: Term, end: Term) -> Theorem:
    """`term = the part up to this end, with the rest`. May raise `Stuck`."""
    a, m, n = term.args
    return _from(term, cite(place, _PREFIX[term.op] + "split", a=a, j=tidy(end), m=m, n=n))


@rewrite("series product", rank=10)
def unrolled(place: Place, term: Term) -> Theorem | None:
    """One that is empty, or has just a few terms."""
    _, first, last = term.args
    if (length := offset(last + 1, first)) is not None and 0 < length <= MAX_UNROLLED:
        return without_last(place, term)
    return _by_law(place, term, "empty", last < first)


def _inner_end(place: Place, term: Term, other: Term) -> Term | None:
    """Where the other's range starts or stops, if that is well within this one."""
    _, first, last = term.args
    for end in (other.args[2], other.args[1] - 1):
        is_apart = offset(end, first) is None and offset(end, last) is None and end.free.isdisjoint(place.points)
        if is_apart and place.prove(first <= end + 1) and place.prove(end <= last):
            return end
    return None


def _shortened(others: Iterable[Term], place: Place, term: Term) -> Theorem | None:
    """Toward the range of one of the others."""
    if found := unrolled(place, term):
        return found
    body, first, last = term.args
    for other in others:
        front, back = offset(other.args[1], first), offset(last, other.args[2])
        is_alike = other.args[0] is body
        if back is not None and 0 < back <= 2 and (is_alike or front is not None):
            return without_last(place, term)
        if front is not None and 0 < front <= 2 and (is_alike or back is not None):
            return split_at(place, term, first)
        if is_alike and (end := _inner_end(place, term, other)) is not None:
            return split_at(place, term, end)
    return None


def _comparisons(place: Place) -> list[Term]:
    return [formula for formula in place.facts if is_comparison(formula)]


@move("< <= =", rank=39, effort=DIRECT)
def over_one_range(place: Place, goal: Term, effort: int) -> Theorem | None:
    """Of two ranges that nearly agree, the longer loses its ends. In a fact too."""
    own = ranged_parts(goal)
    told = [part for part in ranged_parts(*_comparisons(place)) if not part.loose] if own else []
    if len({part.args[1:] for part in (*own, *told)}) < 2:
        return None
    rewritten = partial(throughout, partial(_shortened, [*own, *told]), place)
    facts = [found for part in told if (found := rewritten(part)) and found.conclusion not in place.facts]
    inner = (
        place.remembered(("ends", *(f.conclusion for f in facts)), lambda: place.knowing(*facts)) if facts else place
    )
    if equation := rewritten(goal):
        found = deepening(inner, equation.conclusion.args[1], effort)
        return found and rewriting.transported(found, equation)
    return deepening(inner, goal, effort) if facts else None


def shifted(place: Place, term: Term, by: Term) -> Theorem:
    """`term = the same, with its limits higher by this much`. May raise `Stuck`."""
    (f, m, n), k = term.args, place.point(by.type)[0]
    return _from(term, cite(place, _PREFIX[term.op] + "shift", a=fn(k, f(k - by)), c=by, m=m, n=n))


def _reindexed(place: Place, term: Term, other: Term) -> Iterator[Theorem]:
    """So that it has the other's body, or its range and plain indices."""
    (f, m, n), (g, first, last), k = term.args, other.args, place.point(term.args[1].type)[0]
    key = Sums().key
    if key(f(k)) == key(g(k)):
        return
    for by in dict.fromkeys([tidy(first - m), num(1), num(-1)]):
        is_plain = {c for each in offsets(f(k - by), k).values() for c in each} == {0}
        fits = is_plain and offset(m + by, first) == 0 and offset(m, first) != 0
        if fits or key(f(k - by)) == key(g(k)):
            yield shifted(place, term, by)
    if term.op == "series" and key(f(m + last - k)) == key(g(k)):
        yield _from(term, cite(place, "series/reverse", a=g, c=tidy(m + last), m=m, n=n))


@move("< <= =", rank=38, effort=DIRECT)
def with_one_index(place: Place, goal: Term, effort: int) -> Theorem | None:
    own = [atom for atom in atoms(goal) if atom.op in _PREFIX]
    others = [*own, *(atom for atom in atoms(*_comparisons(place)) if atom.op in _PREFIX)] if own else []
    for term in sorted(own, key=lambda atom: -sum(1 for _ in subterms([atom.args[0]]))):
        for other in others:
            if other is not term and other.op == term.op and (equation := next(_reindexed(place, term, other), None)):
                return after(place, goal, equation, effort)
    return None
