"""When two claims say the same. They may differ in spelling, in the order of givens, and in what they abbreviate."""

from collections.abc import Hashable
from dataclasses import replace
from functools import lru_cache

from symbolic.kernel import terms
from symbolic.kernel.claims import Claim
from symbolic.kernel.declarations import Declarations
from symbolic.kernel.evaluator import Table
from symbolic.kernel.meaning import expand, unfolded
from symbolic.kernel.notation import uses
from symbolic.kernel.terms import ONE, ZERO, Term, conjunction, conjuncts, make, rebuild, var
from symbolic.kernel.vocabulary import FINITENESS


def same_claim(first: Claim, second: Claim) -> bool:
    return meaning(first) == meaning(second)


def meaning(claim: Claim) -> Hashable:
    """Claims with equal meanings have the same hypotheses, the same conclusion, and ask the same parts for values."""
    total, printer = claim.total, Declarations(claim).printer
    given, assumed = (*claim.given, *claim.unwritten), {name: _balanced(f) for name, f in claim.assumes.items()}
    claim = replace(claim, conclusion=_balanced(claim.conclusion), given=tuple(map(_balanced, given)), assumes=assumed)
    claim = replace(claim, defined=not total)
    weights = (x for x in (*printer.marks, printer.seed) if x is not None and x.op == "var")
    unnamed = {x: var(f"#{x.type}", x.type) for x in weights}

    def parts(*formulas: Term) -> frozenset[Term]:
        plain = (_plain(terms.replace(formula, unnamed), total) for formula in formulas)
        return frozenset(part for formula in plain for part in conjuncts(formula))

    def table(value: Table) -> Hashable:
        if isinstance(value, tuple):
            return tuple(map(table, value))
        return _plain(value, total) if isinstance(value, Term) else value

    instance = claim.instance and (
        frozenset(claim.instance.sizes.items()),
        frozenset((name, tuple(row)) for name, row in claim.instance.weights.items()),
        frozenset((x, table(value)) for x, value in claim.instance.values.items()),
    )
    assumes = frozenset((name, parts(formula)) for name, formula in claim.assumes.items())
    said = parts(*claim.hypotheses), parts(*claim.needed), parts(claim.conclusion)
    return total, said, assumes, claim.large, frozenset(claim.varying), instance


@lru_cache(maxsize=2**14)
def _balanced(term: Term) -> Term:
    """Where a conjunction has a value does not depend on its brackets, but the formula which says so does."""
    if term.op == "and":
        return terms.joined("and", [*map(_balanced, conjuncts(term))], term)
    return rebuild(term, [*map(_balanced, term.args)])


@lru_cache(maxsize=2**14)
def _plain(term: Term, total: bool) -> Term:
    """With definitions spelled out, `and` balanced, and a pair of the two parts of a pair as that pair."""
    if term.op == "def" and term.data not in FINITENESS and not uses(term, "E"):
        return _plain(unfolded(term), total)
    args = [_plain(arg, total) for arg in term.args]
    term = rebuild(term, args)
    if term.op == "and":
        return conjunction(conjuncts(term))
    if term.op == "pair" and (args[0].op, args[1].op) == ("fst", "snd") and args[0].args == args[1].args:
        return args[0].args[0]
    if total and term.op == "if" and args[2] is ZERO and args[1] is not ONE:
        return make("if", args[0], 1, 0) * args[1]
    if term.args and tuple(args) != term.args:  # an argument that was spelled out has been applied
        return _plain(term, total)
    return expand(term)
