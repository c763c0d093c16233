"""Comparisons from a few facts, with sums and means as atoms: by a linear combination, or by the scalar prover."""

from collections.abc import Callable, Hashable, Iterable, Sequence
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property

from flint import fmpq

from symbolic.kernel.definitions import DEFINITIONS
from symbolic.kernel.enclosure import is_comparison
from symbolic.kernel.limits import Rejected
from symbolic.kernel.logic import discharge, generalize, use
from symbolic.kernel.normal_form import together
from symbolic.kernel.scalar import sign
from symbolic.kernel.sums import Sums, algebra
from symbolic.kernel.terms import ONE, ZERO, Term, make, num, rebuild, subterms, var
from symbolic.kernel.theorem import Theorem
from symbolic.kernel.types import BOOL, REAL
from symbolic.numerics.linear import combination
from symbolic.numerics.polynomials import monomials, plus, power, times
from symbolic.provers.context import Context, gap
from symbolic.provers.scalar import quantified
from symbolic.provers.scalar.memory import forget
from symbolic.provers.steps.messages import readable
from symbolic.provers.steps.scope import split
from symbolic.provers.steps.unfolding import unfolded
from symbolic.provers.tactics import Prover
from symbolic.provers.trimming import trimmed
from symbolic.system.budget import Stuck, counted, tick

SCALAR_SECONDS = 10
"""Only a guard against a search that would not end."""
Finder = Callable[[Term], Theorem | None]
_OPAQUE = ("var", "bound", "@", "def", "sum", "prod", "if", "fst", "snd", "forall", "series", "product")


def is_atom(term: Term) -> bool:
    return term.op in _OPAQUE or any(arg.type not in (REAL, BOOL) for arg in term.args)


def atoms(*terms: Term) -> list[Term]:
    """The largest parts that the scalar prover cannot read."""
    found = (atom for term in terms for atom in ([term] if is_atom(term) else atoms(*term.args)))
    return list(dict.fromkeys(found))


def _is_general(formula: Term) -> bool:
    return formula.op == "forall" and formula.args[0].op == "fn" and formula.args[0].type.parts[0] == REAL


def scalar_atoms(formula: Term) -> list[Term] | None:
    """Also under quantifiers over the reals. None if one is not a number, or holds a quantified variable."""
    found = []
    for atom in atoms(formula):
        inner = scalar_atoms(atom.args[0].args[0]) if _is_general(atom) else [atom] * (atom.op != "bound")
        if inner is None or any(part.type != REAL or part.loose for part in inner):
            return None
        found += inner
    return found


@dataclass(frozen=True)
class Algebra:
    """The kernel's `algebra`, with facts about denominators, total weights, and the definitions to spell out."""

    facts: tuple[Theorem, ...]
    equations: tuple[Theorem, ...]
    unfolding: tuple[str, ...]

    @cached_property
    def sums(self) -> Sums:
        facts, equations = ([theorem.conclusion for theorem in group] for group in (self.facts, self.equations))
        return Sums(facts, equations, self.unfolding)

    def step(self, goal: Term, premise: Theorem | None = None) -> Theorem | None:
        if premise is not None and premise.conclusion is goal:
            return premise
        if self.sums.key(goal) != self.sums.key(make("true") if premise is None else premise.conclusion):
            return None
        for facts, equations in dict.fromkeys([((), ()), (self.facts, ()), (self.facts, self.equations)]):
            with suppress(Rejected):
                return algebra(goal, premise, facts, equations, self.unfolding)
        return None

    def difference(self, goal: Term) -> list[str]:
        """What is left of each side of a comparison when the normal forms are subtracted."""
        form = self.sums.of(goal.args[1] - goal.args[0])
        sides: dict[str, list[str]] = {"left": [], "right": []}
        for monomial, c in monomials(form.top).items():
            factors = [power(self.sums.atoms[index], exponent) for index, exponent in monomial]
            sides["right" if c > 0 else "left"].append(readable(times([num(abs(c)), *factors])))
        scaled = "" if form.bottom.is_one() else ", without denominators"
        return [f"only on the {side}{scaled}: {' + '.join(terms[:6])}" for side, terms in sides.items() if terms]

    def linear(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        """A comparison whose gap is a combination of the facts' gaps with constant weights."""
        if goal.op == "<":
            return self._strictly(goal, facts) if self.linear(make("<=", *goal.args), facts) else None
        equations = [fact for fact in facts if fact.conclusion.op == "="]
        usable = equations if goal.op == "=" else [*equations, *(fact for fact in facts if fact not in equations)]
        gaps = [*(gap(fact.conclusion) for fact in usable), *([] if goal.op == "=" else [ONE])]
        forms = [self.sums.of(term) for term in (gap(goal), *gaps)]
        polynomials = together(*(part for form in forms for part in (form.top, form.bottom)))
        tops, bottoms, common = polynomials[::2], polynomials[1::2], polynomials[1]
        for bottom in bottoms:
            common = common * bottom / common.gcd(bottom)
        target, *columns = (monomials(top * (common / bottom)) for top, bottom in zip(tops, bottoms, strict=True))
        if not target.keys() <= {monomial for column in columns for monomial in column}:
            return None
        with suppress(Stuck, Rejected):
            weights: dict[int, fmpq] = combination(columns, target, len(equations))
            form = plus([times([num(weight), gaps[j]]) for j, weight in weights.items()])
            return self.step(goal, sign(make(goal.op, 0, form), facts=[usable[j] for j in weights if j < len(usable)]))
        return None

    def _strictly(self, goal: Term, facts: Sequence[Theorem]) -> Theorem | None:
        """One strict fact, or the number 1, must have a positive weight."""
        for fact in (None, *(fact for fact in facts if fact.conclusion.op == "<")):
            for share in (ONE, num(fmpq(1, 1024))):
                spare = share * (gap(fact.conclusion) if fact else ONE)
                if weak := self.linear(ZERO <= (rest := gap(goal) - spare), facts):
                    return self.step(goal, sign(ZERO < rest + spare, facts=[weak, *([fact] if fact else [])]))
        return None

    def scalar(
        self, goal: Term, facts: Sequence[Theorem], seconds: float = SCALAR_SECONDS, by: Prover = quantified.solve
    ) -> Theorem | None:
        """With a new variable for each atom. Atoms with one normal form share it."""
        named: dict[Hashable, tuple[Term, Term]] = {}

        def spelled(term: Term, side: int) -> Term:
            if not is_atom(term) or term.op in ("forall", "fn", "bound"):
                return rebuild(term, [spelled(arg, side) for arg in term.args])
            return named.setdefault(self.sums.key(term), (var(f"v{len(named)}"), term))[side]

        if any(atom.type != REAL for atom in atoms(goal)):
            return None
        readable = [fact for fact in facts if scalar_atoms(fact.conclusion) is not None]
        premises = {spelled(fact.conclusion, 0): fact for fact in readable}
        forget()
        try:
            with counted(seconds):
                theorem = by(Context().assuming(*premises), spelled(goal, 0))
        except Stuck:
            tick()  # If the claim's own time is up, the whole step ends.
            return None
        (theorem,) = trimmed([theorem])
        used = [premise for premise in premises if premise in theorem.hypotheses]
        for premise in reversed(used):
            theorem = discharge(premise, theorem)
        pairs = [pair for pair in named.values() if pair[0] in theorem.conclusion.free]
        for variable, _ in reversed(pairs):
            theorem = generalize(variable, theorem)
        given = [self.step(spelled(premises[premise].conclusion, 1), premises[premise]) for premise in used]
        return self.step(goal, use(theorem, [atom for _, atom in pairs], [fact for fact in given if fact]))


def algebra_about(terms: Iterable[Term], nonzero: Finder, prove: Finder, unfolding: tuple[str, ...] = ()) -> Algebra:
    """With what `nonzero` shows of the terms' denominators, and the totals of the weights that `prove` shows laws."""
    parts = [term for term in subterms(terms) if term.args]
    bottoms = dict.fromkeys(t.args[1] for t in parts if t.op == "/" and not t.args[1].loose)
    weights = [t.args[0] for t in parts if t.op == "def" and t.data.name == "E" and not t.args[0].loose]
    result = Algebra(tuple(filter(None, (nonzero(bottom) for bottom in bottoms if bottom.op != "num"))), (), unfolding)
    for law in filter(None, (prove(DEFINITIONS["dist"](weight)) for weight in dict.fromkeys(weights))):
        with suppress(Rejected):
            more = replace(result, equations=(*result.equations, split(unfolded(law, ("dist",)))[1]))
            result = more if more.sums else result
    return result


def by_intervals(goal: Term, facts: Iterable[Theorem]) -> Theorem | None:
    """The kernel reads facts in order, so those with a constant side come first, and the others twice."""
    comparisons = [fact for fact in facts if is_comparison(fact.conclusion)]
    others = [fact for fact in comparisons if not any(side.op == "num" for side in fact.conclusion.args)]
    with suppress(Rejected):
        return sign(goal, facts=[*(fact for fact in comparisons if fact not in others), *others, *others[:-1]])
    return None
