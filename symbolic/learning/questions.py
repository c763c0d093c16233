"""A claim about all learning problems, in the form that the search for a problem takes."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from dataclasses import replace as changed
from functools import cached_property
from itertools import count

from symbolic.kernel.claims import Claim, Instance
from symbolic.kernel.notation import is_indicator
from symbolic.kernel.terms import (
    ONE,
    TRUE,
    Term,
    conjunction,
    conjuncts,
    eq,
    implies,
    num,
    replace,
    subterms,
    type_variables,
    var,
)
from symbolic.kernel.types import REAL
from symbolic.kernel.vocabulary import FINITENESS
from symbolic.language.probability import (
    LAWS,
    PROBLEM,
    SUPERSAMPLE,
    H,
    N,
    Z,
    dist,
    index_of,
    literal,
    loss_in,
    n,
    number,
    on_supersample,
    own_variables,
    position,
    prior,
)
from symbolic.language.reading import Unreadable
from symbolic.learning.engines.shapes import constant, value_of
from symbolic.learning.formulas import claim_of
from symbolic.learning.kernel_claims import instance_of
from symbolic.learning.problems.problem import Problem

NOT_SEARCHED = (
    "`search` takes only the names of a learning problem, numbers, positions and one prior; `prove` takes others too"
)
_POINTS = (constant(H, 0), constant(Z, 0))
_NO_ERROR = (SUPERSAMPLE.no_error, SUPERSAMPLE.surely(eq(SUPERSAMPLE.r, 0)))


@dataclass(frozen=True)
class Question:
    """Its terms are on the supersample's weight, in the variables of `language.probability`. They give no verdict."""

    claim: Claim
    roles: Mapping[Term, Term]
    """Each variable of the claim that a problem gives a value, and its usual name."""
    values: Mapping[Term, Term] = field(default_factory=dict)
    """Numbers for the claim's other variables."""
    tied: Mapping[Term, Term] = field(default_factory=dict)
    """The variables that a given sets to a formula, as `lam = sqrt(n)` does. No such formula holds one of them."""

    @property
    def parameters(self) -> tuple[Term, ...]:
        """The real variables that have no value yet."""
        return tuple(x for x in self.claim.variables if x not in {*self.roles, *self.values, *self.tied})

    @property
    def points(self) -> dict[Term, int]:
        """The free hypothesis, example and positions, by their numbers."""
        free = {x: value_of(usual) for x, usual in self.roles.items() if not index_of(x)}
        return {x: value for x, value in free.items() if value is not None}

    def at(self, values: Mapping[Term, Term]) -> "Question":
        return changed(self, values={**self.values, **values})

    def _usual(self, formula: Term) -> Term:
        return on_supersample(replace(replace(formula, self.tied), {**self.roles, **self.values}))

    @cached_property
    def relation(self) -> Term:
        """The conclusion. What it says almost surely stands here with the outcome free."""
        return conjunction(map(_at_each_outcome, conjuncts(self._usual(self.claim.conclusion))))

    @cached_property
    def given(self) -> tuple[Term, ...]:
        """Those that restrict a search. It passes over infinite parts and missing positions by itself."""
        own, last = (
            {*own_variables(self.roles.values())[1], loss_in(0, 1)},
            max(index_of(x) or 0 for x in self.roles.values()),
        )
        usual = [formula for formula in map(self._usual, self.claim.given) if formula not in own]
        kept = [formula for formula in usual if not is_finiteness(formula) and not _counts_positions(formula)]
        return (*([num(last) <= n] if last > 1 else []), *kept)

    @property
    def searched(self) -> Term:
        """False at a problem that refutes the claim."""
        return implies(conjunction(self.given), self.relation) if self.given else self.relation

    @property
    def interpolating(self) -> bool:
        """Whether a given says that there is no training error."""
        return any(formula in _NO_ERROR for formula in self.given)

    def instance(self, problem: Problem) -> Instance:
        """A witness, once there are no parameters. Raises `Skipped` if the problem is too small or too large."""
        found = instance_of(problem, Claim(TRUE, own_variables(self.roles.values())[0]))
        names, taken = {usual: own for own, usual in self.roles.items()}, {x.data for x in self.claim.variables}
        names |= {x: var(f"{x.data}''", x.type) for x in found.values if x not in names and x.data in taken}
        values = {names.get(x, x): replace(v, names) if isinstance(v, Term) else v for x, v in found.values.items()}
        points = {x: 0 for x in self.points if x.type != N}
        return Instance({**values, **points, **self.values, **self.tied}, found.sizes)


def question_of(claim: Claim) -> Question | None:
    """None unless the claim is about all learning problems, and perhaps some numbers.

    A claim's one distribution over the hypotheses is taken for the problem's prior. Its one free hypothesis or
    example is taken for the first, since any other could be renamed to that. Its free positions are taken for
    the first that it does not name.
    """
    if claim.types != ["H", "N", "Z"] or claim.instance or claim.large is not None or claim.random or claim.assumes:
        return None
    by_type = {x.type: x for x in (*PROBLEM, prior, number, position, *_POINTS)}
    others = [x for x in claim.variables if x.type != REAL]
    found = {x: literal(index) if (index := index_of(x)) else by_type.get(x.type) for x in others}
    unused = (literal(index) for index in count(1) if literal(index) not in {*found.values()})
    found |= {x: next(unused) for x in others if x.type == N and found[x] is None}
    roles = {x: usual for x, usual in found.items() if usual is not None}
    if len(set(roles.values())) < len(others) or not set(PROBLEM) <= set(roles.values()):
        return None
    laws = {*LAWS, *([dist(prior)] if prior in roles.values() else [])}
    is_about_problems = laws <= {replace(formula, roles) for formula in claim.given}
    return Question(claim, roles, tied=_tied(claim)) if is_about_problems else None


def _tied(claim: Claim) -> dict[Term, Term]:
    tied: dict[Term, Term] = {}
    for equation in (part for given in claim.given for part in conjuncts(given) if part.op == "="):
        sides = [replace(side, tied) for side in equation.args]
        for x, formula in (sides, sides[::-1]):
            if x.op == "var" and x.type == REAL and x not in formula.free and type_variables([formula]):
                tied = {y: replace(other, {x: formula}) for y, other in tied.items()} | {x: formula}
                break
    return tied


def typed(text: str, given: Sequence[str] = ()) -> Question:
    """The claim of a search. Raises `Unreadable`."""
    if (found := question_of(claim_of(text, given=given))) is None:
        raise Unreadable(f"the claim: {NOT_SEARCHED}")
    return found


def _at_each_outcome(formula: Term) -> Term:
    mean = formula.args[0] if formula.op == "=" and formula.args[1] is ONE else formula
    if mean.op == "def" and mean.args[:1] == (SUPERSAMPLE.weight,) and len(mean.args) == 2:
        body = mean.args[1](SUPERSAMPLE.outcome)
        if is_indicator(body) and mean is SUPERSAMPLE.Pr(body.args[0]):
            return body.args[0]
    return formula


def _counts_positions(formula: Term) -> bool:
    return formula.free.isdisjoint((*PROBLEM, prior)) and any(part.op == "forall" for part in subterms([formula]))


def is_finiteness(formula: Term) -> bool:
    return any(part.op == "def" and part.data in FINITENESS for part in subterms([formula]))
