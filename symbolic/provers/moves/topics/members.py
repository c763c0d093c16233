"""The members of families: their indices, and the givens that tie one member to the next."""

from collections.abc import Hashable, Iterator
from functools import lru_cache
from typing import NamedTuple

from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.logic import use
from symbolic.kernel.normal_form import Field
from symbolic.kernel.sums import algebra
from symbolic.kernel.terms import ZERO, Term, eq, fn, is_whole, num, opened, rebuild, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import REAL
from symbolic.language.functions import integer
from symbolic.numerics.polynomials import Algebra, monomials
from symbolic.provers.moves.normal import normal_fact
from symbolic.provers.moves.place import Place
from symbolic.provers.moves.table import consequence, rewrite, source
from symbolic.provers.steps.arithmetic import atoms
from symbolic.provers.steps.matching import spine
from symbolic.provers.steps.rewriting import chained

RANGED = ("series", "product", "list")
_INDEX = var("the index")


@lru_cache(maxsize=2**14)
def offset(index: Term, base: Term) -> int | None:
    """The whole number by which the index exceeds the base, if there is one."""
    value = Field().of(index - base).constant
    return int(value.p) if value is not None and value.q == 1 else None


@lru_cache(maxsize=2**14)
def tidy(index: Term) -> Term:
    """As one writes an index, with its constant last."""
    ring = Algebra()
    ratio = ring.of(index)
    if not ratio.bottom.is_one():
        return index
    constant = monomials(ratio.top).get((), 0)
    base = ring.term(ratio.top - constant)
    if base is ZERO or not constant:
        return num(constant) if base is ZERO else base
    return base + num(constant) if constant > 0 else base - num(-constant)


def _is_linear(term: Term) -> bool:
    return term.op == "var" or is_whole(term) or (term.op in ("+", "-") and all(map(_is_linear, term.args)))


@lru_cache(maxsize=2**14)
def with_tidy_indices(term: Term) -> Term:
    """Also the limits of ranges, and exponents. The kernel's `algebra` sees no difference."""
    if term.op == "fn":
        x, body = opened(term)
        return fn(x, with_tidy_indices(body))
    args = [*map(with_tidy_indices, term.args)]
    if term.op in ("@", "^", *RANGED):
        args[1:] = [tidy(arg) if arg.args and _is_linear(arg) else arg for arg in args[1:]]
    return rebuild(term, args)


def restated(formula: Term, fact: Theorem) -> Theorem:
    """The fact in a form that differs only by algebra."""
    return fact if fact.conclusion is formula else algebra(formula, fact)


@rewrite("@ series product", rank=5)
def tidy_indices(place: Place, term: Term) -> Theorem | None:
    return None if (new := with_tidy_indices(term)) is term else algebra(eq(term, new))


class Member(NamedTuple):
    """A sum or a product counts as a member of the family of its partial sums or products."""

    family: Hashable
    at: Term


@lru_cache(maxsize=2**14)
def members(term: Term) -> tuple[Member, ...]:
    """Those whose index is not bound in the term."""
    found = []
    for part in subterms([term]):
        if part.op == "@" and part.args[1].type == REAL and spine(part)[0].op == "var":
            found.append(Member(spine(part)[0], part.args[1]))
        elif part.op in RANGED:
            found.append(Member((part.op, *part.args[:2]), part.args[2]))
    return tuple(dict.fromkeys(member for member in found if not member.at.loose))


def offsets(term: Term, k: Term) -> dict[Hashable, list[int]]:
    """For each family, the c for which the term has its member k + c, in rising order."""
    found: dict[Hashable, set[int]] = {}
    for family, at in members(term):
        if k in at.free and (c := offset(at, k)) is not None:
            found.setdefault(family, set()).add(c)
    return {family: sorted(each) for family, each in found.items()}


@lru_cache(maxsize=2**12)
def offsets_in(formula: Term) -> dict[Hashable, list[int]]:
    """The offsets in a relation that is said of each integer in some range. There are none in another formula."""
    if formula.op != "forall" or formula.args[0].type.parts[0] != REAL:
        return {}
    body = formula.args[0](_INDEX)
    if body.op != "=>" or body.args[0] is not integer(_INDEX):
        return {}
    while body.op == "=>":
        body = body.args[1]
    return offsets(body, _INDEX) if body.op in ("<", "<=", "=") else {}


@lru_cache(maxsize=2**12)
def stated(formula: Term) -> Term:
    """What a fact says, under its quantifiers and guards. It may hold loose indices."""
    if formula.op == "forall" and formula.args[0].op == "fn":
        return stated(formula.args[0].args[0])
    return stated(formula.args[1]) if formula.op == "=>" else formula


def recurring(found: dict[Hashable, list[int]]) -> dict[Hashable, list[int]]:
    """The families that occur at more than one offset."""
    return {family: each for family, each in found.items() if len(each) > 1}


def recurrences(place: Place) -> list[Theorem]:
    """That a squared distance between neighbours is nonnegative, which their distance needs, is none."""
    found = (fact for formula, fact in place.facts.items() if recurring(offsets_in(formula)))
    return [fact for fact in found if (sides := stated(fact.conclusion).args)[0] is not ZERO or sides[1].op != "sum"]


def at_index(place: Place, fact: Theorem, index: Term) -> Theorem | None:
    """A fact about each integer in some range, if the index is routinely among them."""
    index, guards = tidy(index), []
    formula = fact.conclusion.args[0](index)
    while formula.op == "=>":
        if not (guard := place.prove(formula.args[0])):
            return None
        guards.append(guard)
        formula = formula.args[1]
    return restated(with_tidy_indices(formula), use(fact, [index], guards))


def instances(place: Place, fact: Theorem, term: Term) -> list[Theorem]:
    """Those of a fact about each integer that share a member with the term."""
    known = offsets_in(fact.conclusion)
    indices = dict.fromkeys(tidy(at - c) for family, at in members(term) for c in known.get(family, ()))
    return [found for index in indices if (found := at_index(place, fact, index))]


@source()
def at_shifted_indices(place: Place, atom: Term) -> Iterator[Theorem]:
    """Matching does not see that `a[n]` is `a[t + 1]` for some t."""
    for formula, fact in place.facts.items() if members(atom) else ():
        if any(each != [0] for each in offsets_in(formula).values()):
            yield from (found for found in instances(place, fact, atom) if is_comparison(found.conclusion))


@source("E mean sum")
def multiplied_out(place: Place, atom: Term) -> Iterator[Theorem]:
    """A given about the mean of a square for each index, in the normal form in which its atoms meet the goal's."""
    for formula, fact in place.facts.items() if members(atom) else ():
        if offsets_in(formula) and any(map(_is_square_of_a_sum, subterms([formula]))):
            for found in instances(place, fact, atom):
                if is_comparison(found.conclusion) and atom in atoms((plain := normal_fact(place, found)).conclusion):
                    yield plain


def _is_square_of_a_sum(term: Term) -> bool:
    return term.op == "^" and term.args[0].op in ("+", "-") and term.args[1] is num(2)


@consequence("<=")
def sign_of_a_bound(place: Place, fact: Theorem) -> Iterator[Theorem]:
    """Once a range has a first index, a constant that bounds a nonnegative member there is nonnegative."""
    first, last = fact.conclusion.args
    for formula, general in place.facts.items() if is_whole(first) and integer(last) in place.facts else ():
        body = stated(formula)
        if (
            offsets_in(formula)
            and body.op == "<="
            and body.args[1].op == "var"
            and not place.prove(ZERO <= body.args[1])
        ):
            found = at_index(place, general, first) or at_index(place, general, first - 1)
            if found and (sign := place.prove(ZERO <= found.conclusion.args[0])):
                yield chained(sign, found)
