"""Claims, and the formulas that a proof of one must reach."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from functools import cached_property, lru_cache
from typing import NamedTuple

from flint import fmpq

from symbolic.kernel.domains import as_written, conditions, conditions_if_true
from symbolic.kernel.evaluator import Table
from symbolic.kernel.limits import MAX_CLAIM_PARTS, Rejected, TooLarge, spend
from symbolic.kernel.logic import follows
from symbolic.kernel.meaning import expand
from symbolic.kernel.terms import Term, chain, conjunction, conjuncts, make, random_variables, subterms, type_variables
from symbolic.kernel.types import BOOL, REAL, Type

Symbol = Term | Type | str
"""A variable, a type variable, or the name of a random variable."""


def symbols(term: Term) -> set[Symbol]:
    return {*term.free, *map(Type, type_variables([term])), *random_variables([term])}


@lru_cache(maxsize=2**10)
def words_of(*terms: Term) -> frozenset[str]:
    """The operators and the definitions that the terms use, also within definitions."""
    inner = (words_of(t.data.body) | {t.data.name} if t.op == "def" else {t.op} for t in subterms(terms))
    return frozenset[str]().union(*inner)


class Distribution(NamedTuple):
    names: tuple[str, ...]
    law: Mapping[tuple[str, ...], fmpq]


@dataclass(frozen=True)
class Instance:
    """A value for each variable, a size for each type variable, and a law for the named random variables.

    With sizes, a value may use the variables before it, and those may include tables that the claim does not name.
    """

    values: Mapping[Term, Table] = field(default_factory=dict)
    sizes: Mapping[str, int] = field(default_factory=dict)
    distribution: Distribution | None = None
    weights: Mapping[str, tuple[fmpq, ...]] = field(default_factory=dict)
    """The probabilities of the elements of a type that starts with `'`. Without them it is uniform."""


def leaves(instance: Instance | None) -> list[Term]:
    """The variables of an instance, and the terms in their values."""
    todo: list[Table] = [] if instance is None else [x for pair in instance.values.items() for x in pair]
    for table in todo:
        todo += table if isinstance(table, tuple) else ()
    return [table for table in todo if isinstance(table, Term)]


@dataclass(frozen=True)
class Claim:
    """For all values of the variables that meet the givens and the named assumptions, the conclusion holds."""

    conclusion: Term
    variables: tuple[Term, ...] = ()
    given: tuple[Term, ...] = ()
    integers: tuple[Term, ...] = ()
    assumes: Mapping[str, Term] = field(default_factory=dict)
    large: Term | None = None
    """The claim is made only from some value of this variable on."""
    instance: Instance | None = None
    """The claim is made only about these sizes and values."""
    defined: bool | None = None
    """True: the givens and the conclusion have values, though a part that does not decide them may have none.

    False: the claim holds whatever a term without a value stands for. None is False in a claim with type variables.
    In any other it is True, with one more hypothesis for each part of a given: that it has a value.
    """
    functions: tuple[Term, ...] = ()
    """The variables whose last argument is printed in round brackets. This bears on nothing else."""
    bound: tuple[Term, ...] = field(default=(), compare=False)
    """Nor do these variables, whose names are tried first for bound ones of their types. An index has type Integer."""

    def __post_init__(self) -> None:
        if max(map(len, (self.variables, self.integers, self.functions, self.bound, self.formulas))) > MAX_CLAIM_PARTS:
            raise TooLarge(f"a claim has more than {MAX_CLAIM_PARTS} variables or formulas")
        if any(formula.type != BOOL for formula in self.formulas):
            raise Rejected("a given, an assumption and the conclusion must each be a formula")
        if any(v.op != "var" for v in self.variables) or len({v.data for v in self.variables}) != len(self.variables):
            raise Rejected("the variables must have different names")
        numbers = {*self.integers, *([] if self.large is None else [self.large])}
        for variable in numbers.union(self.functions, *(f.free for f in self.formulas)) - set(self.variables):
            raise Rejected(f"{variable} is not among the variables")
        names = {variable.data for variable in self.variables}
        for name in names.intersection(self.random):
            raise Rejected(f"{name} is both a variable and a named random variable")
        for name in {*self.random, *(() if self.large is None else names)}.intersection(self.types):
            raise Rejected(f"{name} is both a type and a variable")
        for name in names & {"pi", "e"}:
            if make(name) in subterms([*self.formulas, *leaves(self.instance)]):
                raise Rejected(f"{name} is both a variable and a constant")
        if any(variable.type != REAL for variable in numbers):
            raise Rejected("only a number can be an integer, or large")
        if self.instance is not None and not self.types:
            raise Rejected("only a claim about finite types has an instance")
        if self.instance is not None and (self.large is not None or self.random):
            raise Rejected("a claim about one instance can have no large variable and no named random variables")

    @property
    def formulas(self) -> tuple[Term, ...]:
        return (*self.given, *self.assumes.values(), self.conclusion)

    @cached_property
    def random(self) -> list[str]:
        return sorted(random_variables(self.formulas))

    @cached_property
    def types(self) -> list[str]:
        return sorted(type_variables([*self.variables, *self.formulas]))

    @cached_property
    def scope(self) -> str:
        """The axes `Dim` of vectors are no finite space, unless there is a table of weights."""
        if self.instance is not None:
            return "instance"
        words = words_of(*self.formulas)
        if self.random or any(Type(t).finite and (t != "Dim" or words & {"dist", "E"}) for t in self.types):
            return "general"
        return "universal" if self.types or words & {"mean", "integrable", "measurable"} else "scalar"

    @property
    def total(self) -> bool:
        """Does the claim hold whatever a term without a value stands for, and say nothing of having values?"""
        return bool(self.types) if self.defined is None else not self.defined

    @property
    def hypotheses(self) -> list[Term]:
        """What a proof may assume. Unless the claim is total, a given also says that it has a value."""
        found, total = [make("integer", n) for n in self.integers], self.total
        for formula in self.formulas[:-1]:
            found += () if total else conditions_if_true(formula) if self.defined else conditions(formula)
            found.append(expand(formula))
        return list(dict.fromkeys(found))

    @cached_property
    def unwritten(self) -> list[Term]:
        """The hypotheses that the givens do not evidently entail, as a reader takes them. They must be printed."""
        if self.total or self.defined:
            return []
        entailed = dict.fromkeys(replace(self, defined=True).hypotheses)
        strict = (c for formula in self.formulas[:-1] for c in conditions(formula, False, as_written))
        return [c for c in dict.fromkeys(strict) if expand(c) not in entailed and not follows(expand(c), [*entailed])]

    @cached_property
    def needed(self) -> tuple[Term, ...]:
        """When a reader takes the conclusion to have a value. If it is one chain, each of its sides needs one."""
        links = () if self.total else chain(self.conclusion) or [self.conclusion]
        return tuple(dict.fromkeys(condition for link in links for condition in conditions(link, True)))

    @property
    def domain(self) -> tuple[Term, ...]:
        """What a proof shows, so that the conclusion has a value."""
        return self.needed if self.total or self.defined else conditions(self.conclusion)

    @property
    def goal(self) -> Term:
        return conjunction([*self.domain, expand(self.conclusion)])

    @cached_property
    def varying(self) -> set[Symbol]:
        """The large variable, and all that is tied to it by sharing a conjunct of a given, or a type.

        These range together, after all else has been fixed. So a threshold may not use them.
        """
        if self.large is None:
            return set()
        parts = {*self.variables, *(part for formula in self.formulas[:-1] for part in conjuncts(formula))}
        groups, count = [symbols(part) for part in parts], 0
        tied: set[Symbol] = {self.large}
        while len(tied) > count:
            count = len(tied)
            spend(sum(1 + len(group) for group in groups))
            tied = tied.union(*(group for group in groups if group & tied))
        return tied

    @property
    def tied_to_large(self) -> set[Term]:
        return {symbol for symbol in self.varying if isinstance(symbol, Term)}
